//! `assemble` against the containers that DXC wrote.

use dxschema_runtime::container::{PartType, ShaderHash};
use dxschema_runtime::pipeline_state::PipelineState;
use dxschema_runtime::program::Program;
use dxschema_runtime::runtime_data::RuntimeData;
use dxschema_runtime::{Container, DigestKind};
use dxschema_shader::assemble::Assembly;
use dxschema_shader::{Shader, Strictness};

/// The parts are derived for an invalid module too.
fn assemble(bitcode: &[u8]) -> dxschema_runtime::Result<Assembly> {
    Shader::assemble_with(bitcode, Strictness::AllowInvalid).map(Assembly::from)
}

/// Shipped files whose `PSV0` is a revision older than their validator version calls for.
const OLDER_REVISION: [&str; 4] = ["CSSHCubeMap", "CSSHNormalize", "CSSHSum", "_1_8"];

fn bitcode_of(name: &str) -> Vec<u8> {
    let bytes = std::fs::read(corpus::fixtures().join(format!("dxc/{name}.dxil"))).unwrap();
    Container::parse(&bytes).unwrap().decode::<Program>().unwrap().unwrap().bitcode
}

#[test]
fn the_derived_parts_are_those_of_dxc() {
    let mut count = 0;
    for (path, bytes) in corpus::containers() {
        let original = Container::parse(&bytes).unwrap();
        let Some(program) = original.part(PartType::DXIL) else { continue };
        let assembly = assemble(program.view::<Program>().unwrap().bitcode).unwrap();
        let assembled = Container::parse(&assembly.bytes).unwrap();
        let name = path.file_name().unwrap().to_str().unwrap();
        // A preview of validator 1.8 wrote this library, with other flags and other tables than the release.
        let is_from_preview = name.starts_with("LibRayMarch-7195cda");
        let has_wrong_flags = assembly.findings.iter().any(|finding| finding.rule == "module-flags-mismatch");
        assert_eq!(has_wrong_flags, is_from_preview, "{path:?}");
        if is_from_preview {
            continue;
        }

        let mut tags = vec![PartType::SFI0, PartType::ISG1, PartType::OSG1, PartType::PSG1, PartType::DXIL];
        if path.starts_with(corpus::corpus().join("public")) && OLDER_REVISION.iter().any(|part| name.contains(part)) {
            let [ours, theirs] = [&assembled, &original]
                .map(|it| it.decode::<PipelineState>().unwrap().map(|it| (it.stage_info, it.outputs)));
            assert_eq!(ours, theirs, "{path:?}");
        } else {
            tags.push(PartType::PSV0);
        }
        // DXC strips subobjects from the bitcode, and may hash the source instead of it.
        if original.decode::<RuntimeData>().unwrap().is_none_or(|data| data.subobjects.is_empty()) {
            tags.push(PartType::RDAT);
        }
        if original.decode::<ShaderHash>().unwrap().is_none_or(|hash| hash.flags.is_empty()) {
            tags.push(PartType::HASH);
        }
        for tag in tags {
            let [ours, theirs] = [&assembled, &original].map(|container| container.part(tag).map(|part| part.data()));
            assert_eq!(ours, theirs, "{tag} of {path:?}");
        }
        let order = |it: &Container<'_>| {
            it.parts().map(|part| part.tag()).filter(|&tag| assembled.part(tag).is_some()).collect::<Vec<_>>()
        };
        assert_eq!(order(&assembled), order(&original), "{path:?}");
        count += 1;
    }
    assert!(count > 20);
}

#[test]
fn the_digest_is_the_one_that_dxc_chooses() {
    let digest = |name| Container::parse(&assemble(&bitcode_of(name)).unwrap().bytes).unwrap().digest_kind();
    assert_eq!(digest("stages/unsigned_valid"), DigestKind::Retail);
    assert_eq!(digest("stages/cs_preview_model"), DigestKind::PreviewBypass);
    assert_eq!(digest("stages/lib_offline"), DigestKind::Unsigned);
}

#[test]
fn damaged_bitcode_gives_an_error_or_a_readable_container() {
    for name in ["stages/gs_three_streams_viewid", "stages/hs_quad_viewid", "stages/lib_work_graph"] {
        let mut bitcode = bitcode_of(name);
        assert!(
            assemble(&bitcode[..bitcode.len() - 4])
                .unwrap_err()
                .cause::<dxschema_shader::dxil::BitcodeError>()
                .is_some()
        );
        for bit in (0..bitcode.len() * 8).step_by(73) {
            bitcode[bit / 8] ^= 1 << (bit % 8);
            if let Ok(assembly) = assemble(&bitcode) {
                for part in Container::parse(&assembly.bytes).unwrap().parts() {
                    part.decode_any().unwrap_or_else(|error| panic!("bit {bit} of {name}: {error}"));
                }
            }
            bitcode[bit / 8] ^= 1 << (bit % 8);
        }
    }
}
