//! Validation of single containers.

use std::collections::BTreeSet;

use dxschema_root_signature as root_signature;
use dxschema_runtime::container::{ContainerHeader, PartType};
use dxschema_runtime::legacy::TokenProgram;
use dxschema_runtime::pipeline_state::PipelineState;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::runtime_data::RuntimeData;
use dxschema_runtime::shader_flags::{FeatureFlags, FeatureInfo};
use dxschema_runtime::signature::SignaturePart;
use dxschema_runtime::{Container, ContainerBuf, DigestKind, Finding, Part, PartBuf, Record, Tag, Version};
use dxschema_validate::{Options, check, features_named};
use serde_json::Value;

const SHADER: &str = "pipelines/lit_ps.dxil";
const LIBRARY: &str = "flags/lib_derivatives_and_groups.dxil";

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(corpus::fixtures().join("dxc").join(name)).unwrap()
}

fn of_corpus(name: &Value) -> Vec<u8> {
    std::fs::read(corpus::corpus().join("dxc").join(name.as_str().unwrap())).unwrap()
}

fn signed(mut container: ContainerBuf) -> Vec<u8> {
    container.sign(DigestKind::Retail).unwrap();
    container.to_bytes().unwrap()
}

fn edited(bytes: &[u8], edit: impl FnOnce(&mut ContainerBuf)) -> Vec<u8> {
    let mut container = ContainerBuf::from(Container::parse(bytes).unwrap());
    edit(&mut container);
    signed(container)
}

fn data(container: &mut ContainerBuf, tag: impl Into<Tag>) -> &mut Vec<u8> {
    let tag = tag.into();
    &mut container.parts.iter_mut().find(|part| part.tag == tag).unwrap().data
}

fn options(edit: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    edit(&mut options);
    options
}

fn against(root: &str) -> Options {
    options(|options| options.root_signature = Some(root_signature::parse(root, &Default::default()).unwrap()))
}

fn rules(findings: &[Finding]) -> Vec<&'static str> {
    findings.iter().map(|finding| finding.rule).collect()
}

fn breaches(bytes: &[u8]) -> Vec<&'static str> {
    rules(&check(bytes, &Options::default()))
}

fn is_valid(bytes: &[u8], options: &Options) -> bool {
    !check(bytes, options).iter().any(Finding::is_error)
}

fn breaches_after(name: &str, edit: impl FnOnce(&mut ContainerBuf)) -> Vec<&'static str> {
    breaches(&edited(&fixture(name), edit))
}

/// A shader model 5 pixel shader that declares `cb2[1]`, with the signatures of a real one.
fn fxc_shader() -> Vec<u8> {
    let model = fixture(SHADER);
    let model = Container::parse(&model).unwrap();
    let mut container = ContainerBuf::new();
    for tag in [PartType::ISG1, PartType::OSG1] {
        container.set_data(tag, model.part(tag).unwrap().data().to_vec());
    }
    let mut program = TokenProgram::default();
    (program.kind, program.tokens) = (ShaderKind::PIXEL, vec![0x0400_0059, 0x0020_8E46, 2, 1]);
    container.set_as(PartType::SHEX, &program).unwrap();
    signed(container)
}

/// The rules about a whole file, and those that take options.
pub fn cases() -> Vec<crate::Outcome> {
    let plain = |bytes: &[u8]| check(bytes, &Options::default());
    let after = |edit: fn(&mut ContainerBuf)| plain(&edited(&fixture(SHADER), edit));
    let with_digest = |byte| {
        let mut bytes = fixture(SHADER);
        bytes[4..20].fill(byte);
        plain(&bytes)
    };
    let doubles = |edit: fn(&mut Options)| check(&fixture("flags/doubles_divide.dxil"), &options(edit));
    let mut huge = ContainerHeader::default();
    huge.file_size = u32::MAX;
    let mut library = RuntimeData::default();
    library.subobjects.push(Default::default());
    library.functions.push(Default::default());
    (library.subobjects[0].kind.0, library.functions[0].kind.0) = (99, 99);
    let old_state = Container::parse(&fixture("stages/vs_sweep_val1_4.dxil")).unwrap().decode::<PipelineState>();
    let mut older = old_state.unwrap().unwrap();
    (older.stage, older.uses_view_id, older.stage_extra, older.input_vectors, older.output_vectors) =
        Default::default();
    (older.inputs, older.outputs, older.input_to_outputs, older.layout) = Default::default();
    vec![
        ("container-malformed", plain(b"not a shader")),
        ("container-version", after(|file| file.major_version = 2)),
        ("container-not-contiguous", after(|file| file.parts[2].gap = vec![0; 4])),
        ("container-not-contiguous", after(|file| file.slack = vec![0; 4])),
        ("container-trailing-bytes", after(|file| file.trailing = vec![0; 4])),
        ("container-too-large", Record::check(&huge)),
        ("rdat-function-kind rdat-subobject-kind", library.check()),
        ("digest-unsigned", with_digest(0)),
        ("digest-wrong", with_digest(9)),
        ("part-unknown", plain(&edited(&fxc_shader(), |file| file.parts.push(PartBuf::new(b"MINE", vec![1; 4]))))),
        (
            "psv-revision-mismatch",
            plain(&edited(&fixture("stages/vs_sweep_val1_4.dxil"), |file| file.set(&older).unwrap())),
        ),
        ("feature-denied", doubles(|options| options.denied_features = FeatureFlags::DOUBLES)),
        ("shader-model-denied", doubles(|options| options.max_shader_model = Some(Version::new(5, 1)))),
    ]
}

#[test]
fn compilers_write_valid_containers() {
    let lenient = options(|options| options.allow_unsigned = true);
    // The first declares a flag that DXC no longer sets. The second writes half of its position.
    let refused_by_dxv = ["LibRayMarch-7195cda", "unsigned_invalid"];
    for (path, bytes) in corpus::containers() {
        let findings = check(&bytes, &lenient);
        let is_refused = refused_by_dxv.iter().any(|name| path.file_stem().unwrap() == *name);
        assert_eq!(findings.iter().any(Finding::is_error), is_refused, "{}: {findings:#?}", path.display());
    }
    assert_eq!(breaches(&fixture("stages/debug_slim_pdb.pdb")), [""; 0]);
    assert_eq!(breaches(&fxc_shader()), [""; 0]);
}

#[test]
fn every_fault_that_dxv_refuses_is_an_error() {
    let faults: Vec<Value> = serde_json::from_slice(&of_corpus(&"faults.json".into())).unwrap();
    assert!(!faults.is_empty());
    for fault in faults {
        let faulty = edited(&of_corpus(&fault["file"]), |container| {
            let part = data(container, Tag::from_text(fault["part"].as_str().unwrap()).unwrap());
            part[fault["offset"].as_u64().unwrap() as usize] ^= fault["xor"].as_u64().unwrap() as u8;
        });
        assert!(!is_valid(&faulty, &Options::default()), "{fault}");
    }
}

#[test]
fn root_signatures_get_dxcs_verdicts() {
    let pairs: Vec<Value> = serde_json::from_slice(&of_corpus(&"pipelines/pairs.json".into())).unwrap();
    let pairs: Vec<&Value> = pairs.iter().filter(|pair| pair["kind"] == "rootsig").collect();
    assert!(!pairs.is_empty());
    for pair in pairs {
        let [shader, root] = [0, 1].map(|at| format!("pipelines/{}", pair["files"][at].as_str().unwrap()).into());
        let root = Container::parse(&of_corpus(&root)).unwrap().decode().unwrap();
        let verdict = is_valid(&of_corpus(&shader), &options(|options| options.root_signature = root));
        assert_eq!(verdict, pair["ok"], "{pair}");
    }
}

#[test]
fn no_truncated_file_is_valid() {
    let lenient = options(|options| options.allow_unsigned = true);
    for name in [SHADER, "stages/rootsig_1_1_mixed.dxil", "stages/debug_slim_pdb.pdb"] {
        let bytes = fixture(name);
        for size in 0..bytes.len() {
            assert!(!is_valid(&bytes[..size], &lenient), "{name} cut to {size} bytes");
        }
    }
}

#[test]
fn each_kind_of_container_has_its_own_parts() {
    let without = |name, tag: PartType| breaches_after(name, |file| assert!(file.remove(tag)));
    for tag in [PartType::SFI0, PartType::ISG1, PartType::OSG1, PartType::PSV0] {
        assert_eq!(without(SHADER, tag), ["part-missing"], "{tag}");
    }
    assert_eq!(without("stages/hs_quad_viewid.dxil", PartType::PSG1), ["part-missing"]);
    assert_eq!(without(LIBRARY, PartType::RDAT), ["part-missing"]);
    assert_eq!(without(LIBRARY, PartType::SFI0), [""; 0]);
    for name in [SHADER, LIBRARY, "stages/debug_slim_pdb.dxil"] {
        assert_eq!(without(name, PartType::DXIL), ["container-no-program"], "{name}");
    }
    assert_eq!(breaches(&signed(ContainerBuf::new())), ["container-no-program"]);

    let with = |name, tag: PartType, donor, donors_tag: PartType| {
        let data = Container::parse(&fixture(donor)).unwrap().part(donors_tag).unwrap().data().to_vec();
        breaches_after(name, |file| file.set_data(tag, data)).contains(&"part-forbidden")
    };
    assert!(with(SHADER, PartType::RDAT, LIBRARY, PartType::RDAT));
    assert!(with(SHADER, PartType::VERS, LIBRARY, PartType::VERS));
    assert!(with(SHADER, PartType::PSG1, SHADER, PartType::ISG1));
    assert!(with(SHADER, PartType::SRCI, "stages/debug_slim_pdb.pdb.dxbc", PartType::SRCI));
    assert!(with(LIBRARY, PartType::ISG1, SHADER, PartType::ISG1));
    assert!(!with(SHADER, PartType::PRIV, SHADER, PartType::ISG1));

    let unknown = |file: &mut ContainerBuf| file.parts.push(PartBuf::new(b"MINE", vec![1; 4]));
    assert_eq!(breaches_after(SHADER, unknown), ["part-forbidden"]);
    assert_eq!(breaches(&edited(&fxc_shader(), unknown)), ["part-unknown"]);
}

#[test]
fn the_digest_and_the_hash_must_be_true() {
    let lenient = options(|options| options.allow_unsigned = true);
    for marker in [0, 1, 2] {
        let mut bytes = fixture(SHADER);
        bytes[4..20].fill(marker);
        assert_eq!(breaches(&bytes), ["digest-unsigned"]);
        assert!(is_valid(&bytes, &lenient));
    }
    let mut bytes = fixture(SHADER);
    bytes[4] ^= 1;
    assert_eq!(rules(&check(&bytes, &lenient)), ["digest-wrong"]);

    assert_eq!(breaches_after(SHADER, |file| data(file, PartType::HASH)[9] ^= 1), ["hash-mismatch"]);
    let covers_source = |file: &mut ContainerBuf| data(file, PartType::HASH)[..5].copy_from_slice(&[1, 0, 0, 0, 7]);
    assert_eq!(breaches_after(SHADER, covers_source), [""; 0]);
}

#[test]
fn programs_must_be_whole() {
    assert_eq!(breaches_after(SHADER, |file| data(file, PartType::DXIL)[6] = 1), ["program-size-too-large"]);
    let not_bitcode = breaches_after(SHADER, |file| data(file, PartType::DXIL)[24] = 0);
    assert_eq!(not_bitcode, ["hash-mismatch", "module-malformed"]);
    let debug_copy = |damage| {
        breaches_after(SHADER, |file| {
            let mut copy = data(file, PartType::DXIL).clone();
            copy[24] ^= damage;
            file.set_data(PartType::ILDB, copy);
        })
    };
    assert_eq!((debug_copy(0), debug_copy(1)), (vec![], vec!["module-malformed"]));
    let unsigned = options(|options| options.allow_unsigned = true);
    assert_eq!(
        rules(&check(&fixture("stages/unsigned_invalid.dxil"), &unsigned)),
        ["output-partly-written", "output-position-incomplete"]
    );
}

#[test]
fn an_unreadable_part_hides_no_other() {
    let found = breaches_after(SHADER, |file| {
        data(file, PartType::ISG1).truncate(20);
        data(file, PartType::SFI0)[0] ^= 1;
        data(file, PartType::HASH).push(0);
    });
    assert_eq!(found, ["part-unreadable", "hash-trailing-bytes", "features-mismatch"]);
}

#[test]
fn a_finding_names_the_binding_and_both_values() {
    let bytes = fixture("pipelines/blur_cs.dxil");
    let mut state: PipelineState = Container::parse(&bytes).unwrap().decode().unwrap().unwrap();
    state.bindings[0].space = 7;
    let findings = check(&edited(&bytes, |file| file.set(&state).unwrap()), &Options::default());
    assert_eq!(rules(&findings), ["psv-mismatch"]);
    assert_eq!(findings[0].field, "bindings[0].space");
}

#[test]
fn bindings_are_checked_against_both_root_signatures() {
    let findings = check(&fixture("pipelines/blur_cs.dxil"), &against(""));
    assert!(findings.iter().any(|finding| finding.message.starts_with("`target` (u0, space 0)")), "{findings:#?}");

    let embed = |text: &str| {
        let root = root_signature::parse(text, &Default::default()).unwrap();
        move |file: &mut ContainerBuf| file.set(&root).unwrap()
    };
    let found: BTreeSet<_> = breaches_after("pipelines/blur_cs.dxil", embed("CBV(b9), CBV(b9)")).into_iter().collect();
    assert_eq!(found, ["root-binding-uncovered", "root-registers-overlap"].into());
    assert_eq!(breaches_after("stages/rootsig_1_1_mixed.dxil", embed("CBV(b9), CBV(b9)")), ["root-registers-overlap"]);

    assert_eq!(breaches(&edited(&fxc_shader(), embed("CBV(b2)"))), [""; 0]);
    assert_eq!(breaches(&edited(&fxc_shader(), embed("CBV(b1)"))), ["root-binding-uncovered"]);
    let hidden = against("CBV(b2, visibility=SHADER_VISIBILITY_VERTEX)");
    assert_eq!(rules(&check(&fxc_shader(), &hidden)), ["root-binding-invisible"]);
    assert_eq!(rules(&check(&fxc_shader(), &against("CBV(b2), CBV(b2)"))), ["root-registers-overlap"]);

    let of_library = crate::open("cases/engines/rays_local").validate_with(&against(""));
    assert_eq!(rules(&of_library), ["root-library-binding-uncovered"; 2]);
    assert!(!of_library.iter().any(Finding::is_error));
}

#[test]
fn fxc_shaders_get_the_checks_that_apply() {
    let after = |edit: &dyn Fn(&mut ContainerBuf)| breaches(&edited(&fxc_shader(), edit));
    assert_eq!(after(&|file| assert!(file.remove(PartType::OSG1))), ["part-missing"]);
    assert_eq!(after(&|file| data(file, PartType::SHEX)[11] = 0x7F), ["tokens-malformed"]);
    let overlap = after(&|file| {
        let context = file.context(PartType::ISG1);
        let mut inputs = SignaturePart::decode(data(file, PartType::ISG1), context).unwrap();
        inputs.elements[1].register = Some(0);
        file.set_as(PartType::ISG1, &inputs).unwrap();
    });
    assert_eq!(overlap, ["signature-overlap"]);
}

#[test]
fn a_denied_feature_comes_with_its_cause() {
    let messages = |bytes: &[u8], denied| {
        let findings = check(bytes, &options(|options| options.denied_features = denied));
        assert!(findings.iter().all(|finding| finding.rule == "feature-denied"), "{findings:#?}");
        findings.into_iter().map(|finding| finding.message).collect::<Vec<_>>()
    };
    let doubles = fixture("flags/doubles_divide.dxil");
    assert!(messages(&doubles, FeatureFlags::DOUBLE_EXTENSIONS)[0].ends_with("(fdiv) of `main`"));
    assert!(messages(&doubles, FeatureFlags::WAVE_OPS).is_empty());
    assert!(messages(&fixture(LIBRARY), FeatureFlags::USES_DERIVATIVES)[0].contains("the function `"));

    let mut info = FeatureInfo::default();
    info.flags = FeatureFlags::DOUBLES;
    let fxc = edited(&fxc_shader(), |file| file.set(&info).unwrap());
    let findings = check(&fxc, &options(|options| options.denied_features = FeatureFlags::DOUBLES));
    let denied = findings.iter().find(|finding| finding.rule == "feature-denied");
    assert!(denied.is_some_and(|finding| finding.message.ends_with("its SFI0 part lists it")), "{findings:#?}");
}

#[test]
fn features_have_many_spellings() {
    for &feature in FeatureFlags::values() {
        for name in [feature.name(), feature.llvm_name(), feature.description()].into_iter().flatten() {
            assert_eq!(features_named(name), Some(feature), "{name}");
        }
    }
    for (name, feature) in [
        ("double", FeatureFlags::DOUBLES),
        ("wave-ops", FeatureFlags::WAVE_OPS),
        ("int64", FeatureFlags::INT64_OPS),
        ("MAX_64_UAVS", FeatureFlags::MAX_64_UAVS),
        ("D3D_SHADER_REQUIRES_64_UAVS", FeatureFlags::MAX_64_UAVS),
        ("D3D_SHADER_REQUIRES_11_1_DOUBLE_EXTENSIONS", FeatureFlags::DOUBLE_EXTENSIONS),
        ("D3D_SHADER_REQUIRES_NATIVE_16BIT_OPS", FeatureFlags::NATIVE_LOW_PRECISION),
        ("low precision", FeatureFlags::MINIMUM_PRECISION | FeatureFlags::NATIVE_LOW_PRECISION),
    ] {
        assert_eq!(features_named(name), Some(feature), "{name}");
    }
    assert_eq!((features_named(""), features_named("dubles")), (None, None));
}
