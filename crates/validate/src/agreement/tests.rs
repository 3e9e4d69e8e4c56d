use dxschema_dxil::Module;
use dxschema_runtime::ContainerBuf;
use dxschema_runtime::pipeline_state::PipelineState;
use dxschema_runtime::shader_flags::ModuleFlags;

use super::*;

fn read(name: &str) -> Vec<u8> {
    std::fs::read(corpus::corpus().join("dxc").join(name)).unwrap()
}

fn module_of(bytes: &[u8]) -> Module {
    Module::read(Container::parse(bytes).unwrap().part(PartType::DXIL).unwrap().view::<Program>().unwrap().bitcode)
        .unwrap()
}

fn findings(bytes: &[u8]) -> Vec<Finding> {
    let container = Container::parse(bytes).unwrap();
    check(&container, &Analysed::new(&module_of(bytes), Some(&container)).unwrap())
}

/// The findings after a change to the model of one part.
fn after<T: Part>(name: &str, tag: PartType, change: impl FnOnce(&mut T)) -> Vec<String> {
    let bytes = read(name);
    let container = Container::parse(&bytes).unwrap();
    let mut model = container.part(tag).unwrap().decode::<T>().unwrap();
    change(&mut model);
    let mut edited = ContainerBuf::from(container);
    edited.set_as(tag, &model).unwrap();
    findings(&edited.to_bytes().unwrap())
        .iter()
        .map(|finding| format!("{} {}: {finding}", finding.severity, finding.rule))
        .collect()
}

/// Where the data of a part lies in its file.
fn place_of(bytes: &[u8], tag: &[u8; 4]) -> Option<std::ops::Range<usize>> {
    Container::parse(bytes).unwrap().part(tag).map(|part| part.end() - part.data().len()..part.end())
}

#[test]
fn compiler_output_agrees_with_its_module() {
    for (path, bytes) in corpus::containers() {
        if place_of(&bytes, b"DXIL").is_none() {
            continue;
        }
        let name = path.file_name().unwrap().to_str().unwrap();
        let expected: &[&str] = match name {
            // A preview of validator 1.8 wrote it, with other flags and other tables than the release.
            "LibRayMarch-7195cda.dxil" => &["module-flags-mismatch", "features-mismatch", "rdat-mismatch"],
            _ if ["CSSHCubeMap", "CSSHNormalize", "CSSHSum"].iter().any(|start| name.starts_with(start)) => {
                &["psv-revision-mismatch"]
            }
            _ if name.starts_with("triangle_") && name.contains("_1_8") => &["psv-revision-mismatch"],
            _ => &[],
        };
        let found = findings(&bytes);
        let mut rules: Vec<_> = found.iter().map(|finding| finding.rule).collect();
        rules.dedup();
        assert_eq!(rules, expected, "{path:?}: {found:#?}");
    }
}

#[test]
fn every_fault_that_dxv_refuses_is_an_error() {
    let faults: Vec<serde_json::Value> = serde_json::from_slice(&read("faults.json")).unwrap();
    for fault in faults.iter().filter(|fault| fault["part"] != "RTS0") {
        let mut bytes = read(fault["file"].as_str().unwrap());
        let part = place_of(&bytes, fault["part"].as_str().unwrap().as_bytes().try_into().unwrap()).unwrap();
        bytes[part][fault["offset"].as_u64().unwrap() as usize] ^= fault["xor"].as_u64().unwrap() as u8;
        assert!(findings(&bytes).iter().any(Finding::is_error), "{fault}");
    }
}

#[test]
fn every_flipped_bit_is_an_error_unless_it_only_renames_a_system_value() {
    let names = [
        "stages/gs_point_to_quad_val1_0",
        "stages/ms_triangles_viewid_val1_5",
        "flags/atomic64_heap",
        "flags/lib_noinline_callee_val1_8",
    ];
    // The quick run takes a sample, with a step that reaches every position within a word.
    let step = if corpus::whole_corpus().is_some() { 1 } else { 7 };
    for name in names {
        let original = read(&format!("{name}.dxil"));
        let container = Container::parse(&original).unwrap();
        let module = module_of(&original);
        let analysed = Analysed::new(&module, Some(&container)).unwrap();
        let without_names = |container: &Container<'_>| {
            let mut state = container.decode::<PipelineState>().unwrap().unwrap();
            let elements = state.inputs.iter_mut().chain(&mut state.outputs).chain(&mut state.patch_or_primitive);
            elements.filter(|element| element.kind.hlsl_name().is_some()).for_each(|element| element.name.0.clear());
            state
        };
        for tag in [b"SFI0", b"ISG1", b"OSG1", b"PSG1", b"PSV0", b"RDAT"] {
            for bit in place_of(&original, tag).map_or(0..0, |part| part.start * 8..part.end * 8).step_by(step) {
                let mut bytes = original.clone();
                bytes[bit / 8] ^= 1 << (bit % 8);
                let damaged = Container::parse(&bytes).unwrap();
                if !check(&damaged, &analysed).iter().any(Finding::is_error) {
                    assert_eq!(tag, b"PSV0", "bit {bit} of {name}");
                    assert_eq!(without_names(&damaged), without_names(&container), "bit {bit} of {name}");
                }
            }
        }
    }
}

#[test]
fn a_finding_names_the_subject_and_both_values() {
    assert_eq!(
        after("pipelines/lit_ps.dxil", PartType::PSV0, |state: &mut PipelineState| state.bindings[0].space = 7),
        ["error psv-mismatch: PSV0 bindings[0].space: the binding b0, space0 has space 7, but the module implies 0"]
    );
    assert_eq!(
        after("pipelines/lit_ps.dxil", PartType::ISG1, |part: &mut SignaturePart| part.elements[1].register = Some(9)),
        ["error signature-mismatch: ISG1 elements[1].register: POSITION0 has register 9, but the module implies 1"]
    );
    assert_eq!(
        after("flags/lib_derivatives_and_groups.dxil", PartType::RDAT, |data: &mut RuntimeData| data.functions[0]
            .features
            .0 = 1),
        [
            "error rdat-mismatch: RDAT functions[0].features: function `slope` has features Doubles, but the module implies UsesDerivatives"
        ]
    );
    assert_eq!(
        after("pipelines/lit_ps.dxil", PartType::DXIL, |program: &mut Program| program.minor_version = 9),
        ["error program-mismatch: DXIL: the header has shader model 6.9, but the module has 6.0"]
    );
}

#[test]
fn an_older_revision_is_a_warning_and_is_still_compared() {
    let found = after("pipelines/blur_cs.dxil", PartType::PSV0, |state: &mut PipelineState| {
        (state.group_shared_bytes, state.num_threads) = (None, Some([0; 3]));
        state.compact();
    });
    assert_eq!(
        found[0],
        "warning psv-revision-mismatch: PSV0: it has revision 3, but validator 1.10 calls for revision 4"
    );
    assert!(found[1].starts_with("error psv-mismatch: PSV0 num_threads[0]:"), "{found:?}");
}

#[test]
fn false_module_flags_are_named() {
    let bytes = read("flags/doubles_divide.dxil");
    let module = module_of(&bytes);
    let mut analysed = Analysed::new(&module, None).unwrap();
    analysed.metadata.flags = ModuleFlags::DOUBLES | ModuleFlags::ROVS | ModuleFlags::WAVE_OPS;
    let found: Vec<String> =
        module_flags(&analysed).iter().map(|it| format!("{}: {}", it.severity, it.message)).collect();
    assert!(
        found[0].starts_with("error: the module's flags lack DX11_1_DoubleExtensions, which instruction "),
        "{found:?}"
    );
    assert_eq!(found[1], "warning: the module's flags include ROVs, which nothing in it calls for");
    assert_eq!(found[2..], ["error: the module's flags include WaveOps, which nothing in it calls for"]);
}

#[test]
fn a_string_in_psv0_may_be_anywhere_but_must_be_used() {
    let bytes = read("pipelines/lit_ps.dxil");
    let container = Container::parse(&bytes).unwrap();
    let mut state = container.decode::<PipelineState>().unwrap().unwrap();
    state.inputs[0].name = "SV_Position".into();
    state.compact();
    let mut edited = ContainerBuf::from(container);
    edited.set(&state).unwrap();
    let mut bytes = edited.to_bytes().unwrap();
    assert_eq!(findings(&bytes), []);

    // The stride of the elements comes right before the offset of the first one's name.
    let part = place_of(&bytes, b"PSV0").unwrap();
    let stride = bytes[part.clone()].windows(8).position(|words| words == [16, 0, 0, 0, 1, 0, 0, 0]).unwrap();
    bytes[part.start + stride + 4] = 0;
    let [found] = &findings(&bytes)[..] else { panic!("one finding is expected") };
    assert!(found.rule == "psv-unused-entry" && found.message.ends_with("such as `SV_Position`"), "{found}");
}

#[test]
fn only_records_with_one_register_and_name_may_change_places() {
    let bytes = read("pipelines/lit_ps.dxil");
    let module = module_of(&bytes);
    let mut analysed = Analysed::new(&module, None).unwrap();
    let inputs = &mut analysed.metadata.entries[0].signatures[0];
    inputs[2] = inputs[1].clone();
    (inputs[2].indices, inputs[2].start_column, inputs[2].columns) = (vec![1], Some(3), 1);
    let shader = analysed.shader().unwrap().unwrap();
    let is_accepted = |first: usize| {
        let mut part = Signature::new(&shader, 0).part();
        part.elements.swap(first, first + 1);
        part.layout.offsets.swap(first + 1, first + 2);
        signature(&part.encode().unwrap(), &shader, 0).unwrap().is_empty()
    };
    assert!(is_accepted(1));
    assert!(!is_accepted(0));
}
