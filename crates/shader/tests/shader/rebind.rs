//! `rebind`.

use dxschema_root_signature::Slot;
use dxschema_runtime::Container;
use dxschema_runtime::part::Context;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::{Part, container::PartType};
use dxschema_shader::Reflection;
use dxschema_shader::assemble::Assembly;
use dxschema_shader::edit::{self, Move, Register};
use dxschema_shader::reflect::Binding;

use crate::{case, errors, fixture, module_text, text, valid_shaders};

fn rebind(file: &[u8], moves: &[&str]) -> Result<Assembly, String> {
    let moves: Result<Vec<Move>, _> = moves.iter().map(|text| text.parse()).collect();
    moves.and_then(|moves| edit::rebind(file, &moves)).map_err(|error| error.to_string())
}

fn place(binding: &Binding, registers: u32, spaces: u32) -> Register {
    Register { class: binding.class, number: binding.register + registers, space: binding.space + spaces }
}

/// Where each of a shader's root signatures has each of its bindings.
fn slots(shader: &Reflection) -> Vec<Vec<Option<Slot>>> {
    let nested = shader.subobjects.iter().filter_map(|it| it.content.as_root_signature());
    let nested = nested.map(|root| RootSignature::decode(&root.data, Context::nested(PartType::RTS0)).unwrap());
    let of_entries = shader.entry_points.iter().filter_map(|entry| entry.root_signature.clone());
    shader
        .root_signature
        .iter()
        .cloned()
        .chain(nested)
        .chain(of_entries)
        .map(|root| dxschema_root_signature::slots(&root, shader))
        .collect()
}

#[test]
fn every_binding_moves_and_moves_back() {
    for (path, file) in valid_shaders() {
        let before = Reflection::parse(&file).unwrap();
        let bound = || before.bindings.iter().filter(|binding| binding.register != Binding::UNASSIGNED);
        let there: Vec<Move> = bound().map(|it| Move::by_register(place(it, 0, 0), place(it, 5, 100))).collect();
        let moved = edit::rebind(&file, &there).unwrap_or_else(|error| panic!("{}: {error}", path.display()));

        let mut expected = before.bindings.clone();
        for binding in expected.iter_mut().filter(|binding| binding.register != Binding::UNASSIGNED) {
            (binding.register, binding.space) = (binding.register + 5, binding.space + 100);
        }
        assert_eq!(Reflection::parse(&moved.bytes).unwrap().bindings, expected, "{}", path.display());
        let container = Container::parse(&moved.bytes).unwrap();
        assert_eq!(container.digest_kind(), Container::parse(&file).unwrap().digest_kind());
        assert_eq!(errors(&moved.bytes, true), [""; 0], "{}", path.display());
        assert_eq!(slots(&Reflection::parse(&moved.bytes).unwrap()), slots(&before), "{}", path.display());

        let back: Vec<Move> = bound().map(|it| Move::by_register(place(it, 5, 100), place(it, 0, 0))).collect();
        let returned = edit::rebind(&moved.bytes, &back).unwrap().bytes;
        let mut returned = Reflection::parse(&returned).unwrap();
        assert_eq!(slots(&returned), slots(&before), "{}", path.display());
        // A range that was cut stays in pieces.
        (returned.root_signature, returned.subobjects) = (before.root_signature.clone(), before.subobjects.clone());
        let entries = returned.entry_points.iter_mut().zip(&before.entry_points);
        entries.for_each(|(entry, before)| entry.root_signature = before.root_signature.clone());
        // The bitcode was written again.
        returned.hash = before.hash;
        assert_eq!(returned, before, "{}", path.display());
    }
}

/// A shader whose `Texture2D a[4] : register(t2)` is indexed by a constant, a sum used once, and a sum used twice.
#[test]
fn indices_follow_their_array() {
    let listing = r#"
        target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
        target triple = "dxil-ms-dx"
        %dx.types.Handle = type { i8* }
        %struct.ByteAddressBuffer = type { i32 }
        define void @main() {
          %id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
          %once = add i32 %id, 2
          %twice = add i32 %id, 3
          %square = mul i32 %twice, 7
          %a = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 4, i1 false)
          %b = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 %once, i1 false)
          %c = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 %twice, i1 false)
          ret void
        }
        declare i32 @dx.op.threadId.i32(i32, i32) nounwind readnone
        declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1) nounwind readonly
        !dx.version = !{!0}
        !dx.valver = !{!0}
        !dx.shaderModel = !{!1}
        !dx.resources = !{!2}
        !dx.entryPoints = !{!5}
        !0 = !{i32 1, i32 0}
        !1 = !{!"cs", i32 6, i32 0}
        !2 = !{!3, null, null, null}
        !3 = !{!4}
        !4 = !{i32 0, [4 x %struct.ByteAddressBuffer]* undef, !"a", i32 0, i32 2, i32 4, i32 11, i32 0, null}
        !5 = !{void ()* @main, !"main", null, !2, !6}
        !6 = !{i32 0, i64 16, i32 4, !7}
        !7 = !{i32 1, i32 1, i32 1}
    "#;
    let file = crate::forced(listing).bytes;
    let moved = module_text(&rebind(&file, &["a=t12"]).unwrap().bytes);
    for expected in [
        "i32 14, i1 false",
        "%once = add i32 %id, 12",
        "%twice = add i32 %id, 3",
        "%1 = add i32 %twice, 10",
        "i32 %1, i1 false",
    ] {
        assert!(moved.contains(expected), "no `{expected}` in {moved}");
    }
    assert_eq!(rebind(&file, &["t3=t9"]).unwrap_err(), "t3 is inside `a` (t2), which moves only as a whole");
    assert!(rebind(&file, &["a=t4294967293"]).unwrap_err().ends_with("it would pass the last register"));
}

#[test]
fn ranges_move_from_shader_model_6_6_on() {
    let file = case("operations/structured_inheritance.dxil");
    let moved = text(&rebind(&file, &["t0=t40,space3"]).unwrap().bytes);
    assert!(moved.contains("%dx.types.ResBind { i32 40, i32 40, i32 3, i8 0 }, i32 40, i1 false)"), "{moved}");
}

#[test]
fn moves_that_make_no_sense_are_refused() {
    let file = fixture("pipelines/lit_ps");
    let before = Reflection::parse(&file).unwrap();
    let refusal = |moves: &[&str]| rebind(&file, moves).unwrap_err();
    assert!(refusal(&["t0=t6"]).ends_with("would both be bound to t8"));
    assert!(refusal(&["t0=t50", "t8=t52"]).ends_with("would both be bound to t52"));
    assert!(refusal(&["t0=t50", "t0,space0=t60"]).ends_with("is moved twice"));
    assert!(refusal(&["t0=u0"]).ends_with("that is another kind of register"));
    assert!(refusal(&["t0=t0,space4294967295"]).ends_with("Direct3D reserves that space"));
    assert_eq!(refusal(&["t99=t0"]), "nothing is bound to t99");
    assert_eq!(refusal(&["shadowmap=t50"]), "no binding is named `shadowmap`; did you mean `shadowMap`?");
    assert_eq!(refusal(&["t0=x1"]), "`x1` is no register such as `t3` or `t3,space1`");
    assert!(refusal(&["t0"]).starts_with("a move is FROM=TO"));

    let swapped = Reflection::parse(&rebind(&file, &["t0=t8", " T8 = t0, Space0"]).unwrap().bytes).unwrap();
    let name_at = |shader: &Reflection, text: &str| {
        let register: Register = text.parse().unwrap();
        shader.bindings.iter().find(|it| place(it, 0, 0) == register).unwrap().name.clone()
    };
    assert_eq!([name_at(&swapped, "t0"), name_at(&swapped, "t8")], [name_at(&before, "t8"), name_at(&before, "t0")]);
}
