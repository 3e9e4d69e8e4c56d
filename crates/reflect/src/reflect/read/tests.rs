//! Modules that no compiler writes, and types that the test files lack.

use dxschema_dxil::Module;
use dxschema_runtime::container::PartType;

use super::signatures::Modes;
use super::{Result, module};
use crate::reflect::Reflection;
use dxschema_layout::buffer::Member;

const HEADER: &str = r#"
    !dx.shaderModel = !{!0}
    !0 = !{!"cs", i32 6, i32 0}
"#;

fn reflect(listing: &str) -> Result<Reflection> {
    let bitcode = Module::parse(&format!("{HEADER}{listing}")).unwrap().write().unwrap();
    let mut reflection = Reflection::default();
    module::read(PartType::STAT, &bitcode, false, &mut reflection, &mut Modes::default()).map(|_| reflection)
}

#[track_caller]
fn fails_with(listing: &str, message: &str) {
    let error = reflect(listing).unwrap_err().to_string();
    assert!(error.starts_with("part STAT: bit ") && error.contains(message), "{error}");
}

/// Declares `copies` constant buffers that share one record.
fn buffers(name: &str, ty: &str, copies: usize) -> String {
    let list = vec!["!2"; copies].join(", ");
    format!(
        r#"!dx.resources = !{{!1}}
           !1 = !{{null, null, !{{{list}}}, null}}
           !2 = !{{i32 0, {ty}* undef, !"{name}", i32 0, i32 0, i32 1, i32 4, null}}
        "#
    )
}

/// `structs` has an undefined value and an annotation for each.
fn annotations(structs: &str) -> String {
    format!("!dx.typeAnnotations = !{{!3}}\n!3 = !{{i32 0, {structs}}}\n")
}

/// A buffer whose struct holds two of the struct before, `levels` times.
fn doubling(levels: usize) -> String {
    let types = (1..=levels).map(|level| format!("%s{level} = type {{ %s{0}, %s{0} }}\n", level - 1));
    let structs: Vec<_> = (0..=levels).map(|level| format!("%s{level} undef, !4")).collect();
    let pair = "!4 = !{i32 4, !5, !5}\n!5 = !{i32 6, !\"half\", i32 3, i32 0, i32 7, i32 5}\n";
    let rest = [buffers("Pairs", &format!("%s{levels}"), 1), annotations(&structs.join(", ")), pair.to_owned()];
    std::iter::once("%s0 = type { i32, i32 }\n".to_owned()).chain(types).chain(rest).collect()
}

#[test]
fn a_shared_struct_is_described_once() {
    assert_eq!(reflect(&doubling(60)).unwrap().buffers[0].nested_member_count(), (1 << 62) - 2);
}

#[test]
fn nesting_is_bounded() {
    assert!(reflect(&doubling(64)).is_ok());
    fails_with(&doubling(65), "deeper than the limit of 64");
}

#[test]
fn a_node_that_holds_itself_is_refused() {
    fails_with(&format!("!dx.resources = !{{!1}}\n!1 = !{{{}}}", ["!1"; 12].join(", ")), "is not an integer");
}

#[test]
fn a_shared_name_cannot_multiply_memory() {
    fails_with(&buffers(&"n".repeat(10_000), "i32", 10_000), "would expand");
}

#[test]
fn an_array_of_zeros_is_not_trusted_for_its_length() {
    fails_with("!dx.rootSignature = !{!1}\n!1 = !{[1125899906842624 x i8] zeroinitializer}", "would expand");
}

#[test]
fn members_get_back_their_hlsl_types() {
    let types = r#"
        %"class.RWTexture2D<float>" = type { i32 }
        %hostlayout.struct.Light.12 = type { i32 }
        %Frame = type {
            [4 x [2 x <3 x i32>]], [2 x <3 x i32>], [3 x i32], %"class.RWTexture2D<float>", i32, %hostlayout.struct.Light.12
        }
    "#;
    let fields = r#"
        !4 = !{i32 176, !5, !6, !7, !8, !9, !10}
        !5 = !{i32 6, !"bones", i32 3, i32 0, i32 7, i32 9, i32 2, !{i32 2, i32 3, i32 1}}
        !6 = !{i32 6, !"lines", i32 3, i32 128, i32 7, i32 9, i32 2, !{i32 1, i32 3, i32 1}}
        !7 = !{i32 6, !"cell", i32 3, i32 160, i32 7, i32 5, i32 13, i32 3, i32 9, i1 true}
        !8 = !{i32 6, !"image", i32 3, i32 172}
        !9 = !{i32 3, i32 172, i32 7, i32 5, i32 11, !{!11, !12}}
        !10 = !{i32 6, !"light", i32 3, i32 176}
        !11 = !{i32 6, !"low", i32 3, i32 0, i32 7, i32 5, i32 12, i32 3}
        !12 = !{i32 6, !"high", i32 3, i32 3, i32 7, i32 5, i32 12, i32 3}
        ; An empty template has its list of arguments where the first field would be.
        !13 = !{i32 0, !{i32 0, !{}}}
    "#;
    let structs = annotations("%Frame undef, !4, %hostlayout.struct.Light.12 undef, !13");
    let shader = reflect(&[types, &buffers("Frame", "%Frame", 1), &structs, fields].concat()).unwrap();

    let members = &shader.buffers[0].members;
    let describe = |own: &Member| format!("{} {} {}+{}", own.ty, own.name, own.offset, own.size);
    let expected = [
        "row_major float2x3[4] bones 0+124",
        "row_major float1x3[2] lines 128+28",
        "uint3 cell 160+12",
        "uint low 172+4",
        "uint high 172+4",
        "Light light 176+0",
    ];
    assert_eq!(members.iter().map(describe).collect::<Vec<_>>(), expected);
    assert_eq!(members[4].bits.map(|bits| (bits.offset, bits.width)), Some((3, 3)));
    assert_eq!((members[1].used, members[2].used), (None, Some(true)), "shader model 6.0 need not mark what it uses");
}
