//! What moves out of a module when it is assembled, and what stays in a container whose program is replaced.

use dxschema_runtime::container::PartType;
use dxschema_runtime::{Container, ContainerBuf, Tag};
use dxschema_shader::Reflection;
use dxschema_shader::assemble::{Assembly, assemble_module, replace_bitcode, replace_module};
use dxschema_shader::dxil::Module;

use crate::{bitcode_of, case, cases, edited, errors, fixture, forced};

fn report(name: &str) -> Assembly {
    forced(&case(&format!("reports/files/{name}.bc")))
}

fn tags(container: &[u8]) -> String {
    Container::parse(container).unwrap().parts().map(|part| part.tag().to_string()).collect::<Vec<_>>().join(" ")
}

fn module_of(container: &[u8]) -> Module {
    Module::read(bitcode_of(container)).unwrap()
}

#[test]
fn a_root_signature_and_subobjects_move_into_their_parts() {
    for (name, key) in [("rootsig", "dx.rootSignature"), ("subobject", "dx.subobjects")] {
        let Assembly { bytes, findings, .. } = report(name);
        assert_eq!((findings, errors(&bytes, false)), (vec![], vec![]), "{name}");
        assert!(module_of(&bytes).named(key).is_none(), "{name}");
        let shader = Reflection::parse(&bytes).unwrap();
        assert_eq!(
            (shader.root_signature.is_some(), shader.subobjects.is_empty()),
            (name == "rootsig", name == "rootsig")
        );
    }
}

#[test]
fn what_is_wrong_with_them_is_a_finding() {
    assert_eq!(report("rootsig_garbage").findings[0].part, Some(PartType::RTS0.into()));
    assert_eq!(report("subobject_badkind").findings[0].rule, "moved-metadata-flawed");
}

#[test]
fn a_wrapper_is_taken_off() {
    let bytes = report("wrapped").bytes;
    assert!(bitcode_of(&bytes).starts_with(b"BC"));
    assert_eq!(errors(&bytes, false), [""; 0]);
}

#[test]
fn a_parsed_module_gets_the_parts_of_its_bitcode() {
    for (path, bytes, _) in cases("operations") {
        let parsed = Module::parse(&module_of(&bytes).listing().unwrap()).unwrap();
        let assembly = replace_module(&Container::parse(&bytes).unwrap(), parsed).unwrap();
        let (old, new) = (Container::parse(&bytes).unwrap(), Container::parse(&assembly.bytes).unwrap());
        for part in old.parts().filter(|part| ![PartType::DXIL, PartType::HASH].contains(&part.tag().into())) {
            let is_same = new.part(part.tag()).is_some_and(|new| new.data() == part.data());
            assert!(is_same || PartType::from(part.tag()).is_debug(), "{} of {path:?}", part.tag());
        }
    }
}

#[test]
fn a_container_is_unchanged_by_its_own_bitcode() {
    for (path, bytes, _) in cases("operations") {
        let assembly = replace_bitcode(&Container::parse(&bytes).unwrap(), bitcode_of(&bytes)).unwrap();
        assert!(assembly.bytes == bytes && assembly.dropped.is_empty(), "{path:?}");
    }
}

#[test]
fn parts_about_the_old_program_are_dropped() {
    let mut old = ContainerBuf::from(Container::parse(&fixture("flags/doubles_divide")).unwrap());
    old.set_data(PartType::PRIV, b"mine".to_vec());
    old.set_data(Tag(*b"XTRA"), b"more".to_vec());
    old.set_data(PartType::ILDN, b"\0\0\x03\0pdb\0".to_vec());
    let bytes = old.to_bytes().unwrap();
    let replace = |module| replace_module(&Container::parse(&bytes).unwrap(), module).unwrap();

    let same_interface = replace(edited(&bytes, "fdiv fast", "fdiv"));
    assert_eq!(tags(&same_interface.bytes), "SFI0 ISG1 OSG1 PSV0 STAT HASH DXIL XTRA PRIV");
    assert_eq!(same_interface.dropped, [Tag(*b"ILDN")]);

    let another = replace(module_of(&fixture("pipelines/blur_cs")));
    assert_eq!(tags(&another.bytes), "SFI0 ISG1 OSG1 PSV0 HASH DXIL XTRA PRIV");
    assert!(another.dropped.contains(&Tag(*b"STAT")));
}

#[test]
fn a_root_signature_stays_with_a_shader_but_not_with_a_library() {
    let bytes = report("rootsig").bytes;
    let old = Container::parse(&bytes).unwrap();
    assert_eq!(replace_module(&old, module_of(&bytes)).unwrap().dropped, []);
    assert!(!tags(&assemble_module(module_of(&bytes)).unwrap().bytes).contains("RTS0"));
    let library = replace_module(&old, module_of(&fixture("stages/lib_work_graph"))).unwrap();
    assert_eq!(tags(&library.bytes), "SFI0 RDAT HASH DXIL");
}

#[test]
fn unknown_flags_of_a_node_reach_the_runtime_data() {
    let module = edited(&fixture("stages/lib_work_graph"), "!{i32 1, i32 65,", "!{i32 1, i32 1089,");
    let bytes = forced(module).bytes;
    let data: dxschema_runtime::runtime_data::RuntimeData =
        Container::parse(&bytes).unwrap().decode().unwrap().unwrap();
    assert!(data.node_ios.iter().any(|io| io.kind_reserved == 1024));
}

#[test]
fn what_is_neither_input_nor_output_has_no_limit_of_records() {
    let limits = |kind: &str| {
        let module = edited(&fixture("stages/lib_work_graph"), "!{i32 1, i32 65,", &format!("!{{i32 1, i32 {kind},"));
        let bytes = forced(module).bytes;
        let data: dxschema_runtime::runtime_data::RuntimeData =
            Container::parse(&bytes).unwrap().decode().unwrap().unwrap();
        data.node_io_attributes.iter().filter(|it| it.value.as_max_records() == Some(&16)).count()
    };
    assert_eq!((limits("65"), limits("64")), (1, 0));
}

#[test]
fn the_debug_program_keeps_no_copy_of_the_root_signature() {
    let words = [2u32, 0, 24, 0, 24, 0].map(u32::to_le_bytes).concat();
    let bytes: String = words.iter().map(|byte| format!("\\{byte:02X}")).collect();
    let listing = crate::text(&fixture("stages/debug_embedded"));
    let listing = format!("{listing}\n!dx.rootSignature = !{{!9000}}\n!9000 = !{{[24 x i8] c\"{bytes}\"}}\n");
    let assembled = forced(&listing).bytes;
    assert!(tags(&assembled).contains("RTS0") && tags(&assembled).contains("ILDB"));
    assert!(!crate::text(&assembled).contains("dx.rootSignature"));
}
