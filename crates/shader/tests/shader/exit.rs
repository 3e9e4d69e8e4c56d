//! What stops an edit, what it is not blamed for, and the digest that it gets.

use dxschema_runtime::container::PartType;
use dxschema_runtime::{Container, ContainerBuf, DigestKind, ErrorKind, Finding, Result};
use dxschema_shader::edit::Strip;
use dxschema_shader::{Shader, Strictness};

use crate::{bitcode_of, cases, errors, fixture, lenient, text, valid_shaders};

fn rules(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(|finding| finding.rule).collect()
}

fn digest(shader: &Shader) -> DigestKind {
    shader.container().unwrap().digest_kind()
}

fn with_digest(file: &[u8], kind: DigestKind) -> Shader {
    let mut parts = ContainerBuf::from(Container::parse(file).unwrap());
    parts.digest = [7; 16];
    parts.sign(kind).unwrap();
    Shader::from_vec(parts.to_bytes().unwrap()).unwrap()
}

/// The listing of a compute shader with more threads than Direct3D allows.
fn too_many_threads() -> String {
    let listing = text(&fixture("pipelines/blur_cs"));
    let group = listing.lines().find_map(|line| line.strip_prefix("; NumThreads=(")?.strip_suffix(')')).unwrap();
    listing.replace(&format!("!{{i32 {}}}", group.replace(',', ", i32 ")), "!{i32 64, i32 64, i32 1}")
}

#[test]
fn only_what_dxv_accepts_is_signed() {
    for (path, bytes, answer) in cases("verdicts").step_by(3).chain(cases("mesa")) {
        let signed = Shader::parse(&bytes).unwrap().sign();
        assert!(answer["ok"] == true || signed.is_err(), "{path:?}");
        assert_eq!(signed.is_ok(), errors(&bytes, true).is_empty(), "{path:?}");
    }
}

#[test]
fn a_pdb_is_not_signed() {
    let pdb = std::fs::read(corpus::fixtures().join("dxc/stages/debug_slim_pdb.pdb.dxbc")).unwrap();
    assert_eq!(Shader::parse(&pdb).unwrap().sign().unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(digest(&lenient(&pdb).sign().unwrap()), DigestKind::Retail);
}

#[test]
fn a_refusal_carries_its_findings_unless_invalid_results_are_allowed() {
    let (file, listing) = (fixture("pipelines/blur_cs"), too_many_threads());
    for refused in [Shader::assemble(&listing), Shader::parse(&file).unwrap().with_program(&listing)] {
        let error = refused.unwrap_err();
        assert_eq!((error.kind(), error.findings().len()), (ErrorKind::Invalid, 1));
        assert_eq!(error.to_string(), format!("the result would not be valid: {}", error.findings()[0]));
    }
    let forced = lenient(&file).with_program(&listing).unwrap();
    assert_eq!((digest(&forced), forced.strictness()), (DigestKind::Retail, Strictness::AllowInvalid));
    assert!(forced.notes().findings.len() == 1 && forced.notes().findings == forced.validate());
}

#[test]
fn strictness_stops_at_a_warning() {
    let shader = Shader::parse(&std::fs::read(corpus::fixtures().join("fxc/ps_texture_array.dxbc")).unwrap()).unwrap();
    let warned = shader.set_part(b"ENGN", *b"mine").unwrap();
    assert_eq!(rules(&warned.notes().findings), ["part-unknown"]);
    let refused = shader.with_strictness(Strictness::Strict).set_part(b"ENGN", *b"mine").unwrap_err();
    assert_eq!(rules(refused.findings()), ["part-unknown"]);
    assert!(warned.with_strictness(Strictness::Strict).set_part(b"PRIV", *b"more").is_ok());
}

#[test]
fn an_edit_is_not_blamed_for_its_input_and_does_not_vouch_for_it() {
    let listing = too_many_threads();
    let invalid = Shader::assemble_with(&listing, Strictness::AllowInvalid).unwrap().into_bytes();
    for kind in [DigestKind::Retail, DigestKind::Unsigned, DigestKind::Wrong] {
        let input = with_digest(&invalid, kind);
        for edited in [input.strip(Strip::Names), input.with_program(&listing.replace("fmul fast", "fmul"))] {
            let edited = edited.unwrap();
            assert_eq!((digest(&edited), edited.notes().findings.len(), edited.notes().inherited.len()), (kind, 0, 1));
        }
        assert_eq!(rules(input.set_part(b"ENGN", *b"mine").unwrap_err().findings()), ["part-forbidden"]);
        assert!(input.sign().is_err() && input.bypass().is_err());
        let mended = input.with_program(bitcode_of(&fixture("pipelines/blur_cs"))).unwrap();
        assert_eq!((digest(&mended), mended.validate()), (DigestKind::Retail, vec![]));
    }
}

#[test]
fn edits_keep_the_kind_of_digest() {
    use DigestKind::{Bypass, Debug, PreviewBypass, Retail, Unsigned, Wrong};
    let edits: [fn(&Shader) -> Result<Shader>; 5] = [
        |shader| shader.strip(Strip::Names),
        |shader| shader.set_part(PartType::PRIV, *b"abc"),
        |shader| shader.edit_module(|_| Ok(())),
        |shader| shader.rebind(&["u0=u0".parse()?]),
        Shader::compact,
    ];
    for kind in [Retail, Debug, Bypass, PreviewBypass, Unsigned, Wrong] {
        let input = with_digest(&fixture("pipelines/blur_cs"), kind);
        assert_eq!(edits.map(|edit| digest(&edit(&input).unwrap())), [kind; 5]);
        assert_eq!([input.sign(), input.bypass()].map(|it| digest(&it.unwrap())), [Retail, Bypass]);
    }
    assert_eq!(digest(&with_digest(&fixture("stages/cs_preview_model"), Unsigned).sign().unwrap()), PreviewBypass);
}

#[test]
fn compacting_keeps_a_valid_shader_valid() {
    for (path, file) in valid_shaders() {
        let compact = Shader::parse(&file).unwrap().compact().unwrap_or_else(|error| panic!("{path:?}: {error}"));
        assert_eq!(errors(compact.bytes(), true), [""; 0], "{path:?}");
    }
}

#[test]
fn the_other_parts_follow_a_new_program_part() {
    let (shader, other) = (Shader::parse(&fixture("flags/doubles_divide")).unwrap(), fixture("pipelines/blur_cs"));
    let other = Container::parse(&other).unwrap();
    let edited = shader.set_part(PartType::DXIL, other.part(PartType::DXIL).unwrap().data()).unwrap();
    for tag in [PartType::DXIL, PartType::HASH, PartType::PSV0, PartType::SFI0] {
        assert_eq!(edited.container().unwrap().part(tag).unwrap().data(), other.part(tag).unwrap().data(), "{tag}");
    }
}
