//! Direct3D's descriptions. The expected values are what DXC's and FXC's libraries say. `.ci/c` compares all of them.

use dxschema_reflect::d3d12::{Description, Type, input_flags};
use dxschema_runtime::Container;
use dxschema_runtime::definition_values::VariableFlags;

fn describe(path: &str) -> Description {
    let bytes = std::fs::read(corpus::fixtures().join(path)).unwrap();
    Description::of(&Container::parse(&bytes).unwrap()).unwrap().unwrap()
}

#[test]
fn each_compiler_keeps_its_order_its_flags_and_its_counts() {
    let summary = |path| {
        let Description { bindings, programs, .. } = describe(path);
        let bindings: Vec<_> = bindings.iter().map(|own| format!("{} {}", own.name, input_flags(own))).collect();
        (bindings.join(", "), programs[0].version, programs[0].thread_group, programs[0].statistics.instructions)
    };
    assert_eq!(
        summary("dxc/pipelines/blur_cs.dxil"),
        ("Blur 1, source 12, target 12".into(), 0x50060, [64, 1, 1], 471)
    );
    assert_eq!(summary("fxc/blur_cs.dxbc"), ("source 13, target 13, Blur 1".into(), 0x50050, [64, 1, 1], 55));
}

#[test]
fn bit_fields_are_members_of_their_unit() {
    let Description { buffers, types, .. } = describe("cases/operations/structured_bit_fields.dxil");
    let first = |outer: &Type| &types[outer.members.start];
    let unit = first(first(&types[buffers[0].variables[0].ty]));
    let fields = types[unit.members.clone()].iter().map(|own| (own.member_name.to_str(), own.offset, own.columns));
    assert_eq!(Vec::from_iter(fields), [(Some("visible"), 0, 1), (Some("layer"), 1, 7), (Some("bias"), 8, 12)]);
}

#[test]
fn a_root_signature_has_no_description() {
    let bytes = std::fs::read(corpus::fixtures().join("dxc/stages/rootsig_1_1_mixed.dxil")).unwrap();
    assert!(Description::of(&Container::parse(&bytes).unwrap()).unwrap().is_none());
}

/// Before validator 1.5 only the code says what is used.
#[test]
fn use_is_found_in_old_code() {
    let listing = r#"
        %dx.types.Handle = type { i8* }
        %dx.types.CBufRet.f32 = type { float, float, float, float }
        %Look = type { float, float, float }
        define void @main() {
          %h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)
          %row = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %h, i32 0)
          %second = extractvalue %dx.types.CBufRet.f32 %row, 1
          ret void
        }
        declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
        declare %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32, %dx.types.Handle, i32)
        !dx.shaderModel = !{!0}
        !dx.entryPoints = !{!1}
        !dx.typeAnnotations = !{!4}
        !0 = !{!"ps", i32 6, i32 0}
        !1 = !{void ()* @main, !"main", null, !2, null}
        !2 = !{null, null, !{!3}, null}
        !3 = !{i32 0, %Look* undef, !"Look", i32 0, i32 0, i32 1, i32 12, null}
        !4 = !{i32 0, %Look undef, !{i32 12, !{i32 6, !"a", i32 3, i32 0, i32 7, i32 9},
               !{i32 6, !"b", i32 3, i32 4, i32 7, i32 9}, !{i32 6, !"c", i32 3, i32 8, i32 7, i32 9}}}
    "#;
    let mut program = dxschema_runtime::program::Program::default();
    program.bitcode = dxschema_dxil::Module::parse(listing).unwrap().write().unwrap();
    let mut file = dxschema_runtime::ContainerBuf::new();
    file.set_as(dxschema_runtime::container::PartType::DXIL, &program).unwrap();
    let description = Description::of(&Container::parse(&file.to_bytes().unwrap()).unwrap()).unwrap().unwrap();
    let used = description.buffers[0].variables.iter().map(|own| own.flags.contains(VariableFlags::USED));
    assert_eq!(Vec::from_iter(used), [false, true, false]);
}
