//! Our own form.

use dxschema_runtime::container::PartType;
use dxschema_runtime::pipeline_state::PipelineState;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::signature::SignaturePart;
use dxschema_runtime::{Container, DigestKind};
use dxschema_text::yaml;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{build, edited, try_build};
use corpus::{containers, fixtures};

const VERSION_1: &str = include_str!("version_1.yaml");
const VERSION_1_BYTES: &[u8] = include_bytes!("version_1.dxil");

fn describe(file: &[u8]) -> String {
    yaml::from_container(file, &Default::default()).unwrap().output
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(fixtures().join("dxc").join(name)).unwrap()
}

#[test]
fn every_container_survives_and_every_known_part_is_spelt_out() {
    for (path, file) in containers() {
        let described = yaml::from_container(&file, &Default::default()).unwrap();
        assert_eq!(described.warnings, [""; 0], "{}", path.display());
        let known = Container::parse(&file).unwrap().parts().filter(|part| part.schema().is_some()).count();
        assert_eq!(described.output.matches("\n    content:").count(), known, "{}", path.display());
        assert!(build(&described.output) == file, "{}", path.display());
    }
}

/// Never change these two files. Documents that people have written depend on the same keys and defaults.
#[test]
fn a_version_1_document_keeps_its_meaning() {
    assert!(build(VERSION_1) == VERSION_1_BYTES);
    assert!(build(&describe(VERSION_1_BYTES)) == VERSION_1_BYTES);

    let container = Container::parse(VERSION_1_BYTES).unwrap();
    assert_eq!((container.digest_kind(), container.trailing_bytes()), (DigestKind::Debug, &b"\xEE"[..]));
    let inputs: SignaturePart = container.part(PartType::ISG1).unwrap().decode().unwrap();
    assert_eq!(inputs.elements[1].name.as_bytes(), b"\xFF\xFEA");
    assert_eq!((inputs.elements[1].system_value.0, inputs.elements[1].mask.0), (999, 0x81));
    let root: RootSignature = container.decode().unwrap().unwrap();
    assert_eq!(root.static_samplers[0].mip_lod_bias.to_bits(), 0xFFC0_0123);
}

#[test]
fn a_stored_document_opens_unless_dxv_would_refuse_what_it_signs() {
    let stored = |file: &[u8]| {
        let text = describe(file);
        format!("{}{}", &text[..text.find("input:").unwrap()], &text[text.find("parts:").unwrap()..])
    };
    let stale = std::fs::read(fixtures().join("cases/defaults/stale_hash.dxil")).unwrap();
    let opened = try_build(&stored(&stale)).unwrap();
    assert!(opened.output == stale && opened.warnings.len() == 1);
    assert!(try_build(&edited(&stored(&stale), "format_version: 1\n", "")).is_err());

    let renamed = edited(&stored(&fixture("pipelines/lit_vs.dxil")), "name: POSITION", "name: PLACE");
    let refusal = yaml::to_container(&renamed, &Default::default()).unwrap_err();
    assert_eq!(refusal.as_refusal().unwrap().findings()[0].rule, "signature-mismatch");
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let saved = format!("\u{feff}# A comment.\n---\n{VERSION_1}...\n").replace('\n', "\r\n");
    assert!(build(&saved) == VERSION_1_BYTES);
}

#[test]
fn a_renamed_semantic_is_laid_out_again() {
    let (mut renamed, mut with_layout) = (0, 0);
    for (path, file) in containers() {
        let before = Container::parse(&file).unwrap();
        let Some(inputs) = before.decode::<SignaturePart>().unwrap() else { continue };
        let Some(old) = inputs
            .elements
            .iter()
            .map(|it| it.name.to_string())
            .find(|it| it.len() > 3 && it.chars().all(char::is_alphabetic))
        else {
            continue;
        };
        let text = describe(&file);
        for new in ["Q", "A_MUCH_LONGER_SEMANTIC"] {
            let mut options = yaml::Options::default();
            options.strictness = dxschema_shader::Strictness::AllowInvalid;
            let text = text.replace(&format!(" name: {old}\n"), &format!(" name: {new}\n"));
            let built = yaml::to_container(&text, &options).unwrap().output;
            let after = Container::parse(&built).unwrap();
            let mut expected = inputs.clone();
            expected.elements.iter_mut().filter(|it| it.name == &*old).for_each(|it| it.name = new.into());
            assert_eq!(after.decode::<SignaturePart>().unwrap(), Some(expected), "{}", path.display());
            assert_eq!(after.digest_kind(), before.digest_kind());
            if let Some(state) = after.decode::<PipelineState>().unwrap() {
                assert!(state.inputs.iter().all(|it| it.name != &*old), "{}", path.display());
            }
        }
        renamed += 1;
        with_layout += usize::from(text.contains("layout:"));
    }
    assert!(renamed > 10 && with_layout > 0, "{renamed} files, {with_layout} with a layout");
}

#[test]
fn a_file_from_a_current_compiler_needs_no_layout() {
    let text = describe(&fixture("pipelines/lit_ps.dxil"));
    assert!(text.starts_with("format_version: 1\ndigest: retail\ninput:\n  digest: retail\nparts:\n  - tag: SFI0\n"));
    assert!(text.contains("mask: [X, Y, Z]\n") && text.contains("- tag: STAT\n    type: Program\n"));
    assert!(!text.contains("layout:") && !text.contains("padding:") && !text.contains("null"), "{text}");
}

#[test]
fn a_short_document_is_enough() {
    let file = build("parts:\n- tag: OSG1\n  content:\n    elements: [{name: SV_Target, register: 0}]\n- tag: SFI0\n");
    let container = Container::parse(&file).unwrap();
    assert_eq!(container.digest_kind(), DigestKind::Retail);
    assert_eq!(
        container.parts().map(|part| (part.offset(), part.data().len())).collect::<Vec<_>>(),
        [(40, 52), (100, 8)]
    );
    let outputs: SignaturePart = container.decode().unwrap().unwrap();
    assert_eq!((outputs.elements[0].name.to_str(), outputs.elements[0].mask.0), (Some("SV_Target"), 15));
}

#[test]
fn the_first_pipeline_state_takes_its_stage_from_a_program_anywhere() {
    let state = "- {tag: PSV0, content: {stage_info: {hull: {input_control_points: 7}}}}\n";
    let program = "- {tag: DXIL, content: {kind: Hull}}\n";
    for parts in [[state, program], [program, state]].map(|parts| format!("parts:\n{}", parts.concat())) {
        assert!(describe(&build(&parts)).contains("input_control_points: 7"));
        assert!(try_build(&edited(&parts, "Hull", "Pixel")).err().unwrap().contains("its selector is Pixel"));
    }
}

#[test]
fn flags_are_read_as_the_outline_shows_them() {
    let with_mask = |mask: &str| build(&format!("parts:\n- tag: ISG1\n  content:\n    elements:\n    - mask: {mask}"));
    for (shown, listed) in
        [("xyz", "[X, Y, Z]"), ("W", "[W]"), ("xy | 0x10", "[X, Y, 16]"), ("'-'", "[]"), ("[xz]", "5")]
    {
        assert_eq!(with_mask(shown), with_mask(listed), "{shown}");
    }
    let features = |flags: &str| build(&format!("parts: [{{tag: SFI0, content: {{flags: {flags}}}}}]"));
    assert_eq!(features("Doubles | WaveOps"), features("[Doubles, WaveOps]"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 300, ..Default::default() })]

    #[test]
    fn whatever_parses_survives(changes in prop::collection::vec((0..VERSION_1_BYTES.len(), any::<u8>()), 1..6)) {
        let mut file = VERSION_1_BYTES.to_vec();
        changes.into_iter().for_each(|(at, byte)| file[at] = byte);
        if let Ok(described) = yaml::from_container(&file, &Default::default()) {
            prop_assert!(build(&described.output) == file);
            // LLVM's form loses much, but what is written must still be read.
            build(&yaml::from_container_as_llvm(&file).unwrap().output);
        }
    }
}
