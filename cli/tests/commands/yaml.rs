//! `to-yaml` and `from-yaml`. The forms themselves are tested with their library.

use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Container, ContainerBuf, DigestKind};
use snapbox::str;

use crate::harness::{fixtures, run, run_with_input, snapshot};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(fixtures().join("dxc").join(name)).unwrap()
}

fn describe(file: &[u8]) -> String {
    run_with_input(&[&"to-yaml", &"-"], file).expect(0).stdout
}

fn build(text: &str) -> Vec<u8> {
    run_with_input(&[&"from-yaml", &"-", &"-o", &"-"], text.as_bytes()).expect(0).bytes
}

#[test]
fn options_choose_a_document_set_macros_and_sign() {
    let llvm = run(&[&"to-yaml", &"--llvm", &fixtures().join("dxc/pipelines/lit_ps.dxil")]).expect(0);
    snapshot(
        &llvm.stderr,
        str![[r#"
warning: lit_ps.dxil: part RTS0: MaxLOD 3.4028235e38 is rounded to 3.40282e+38, as by obj2yaml
warning: lit_ps.dxil: LLVM 22 has no keys for the data of STAT, which will come back as zeros
warning: lit_ps.dxil: LLVM's form does not keep the layout, padding or reserved bits of PSV0
warning: lit_ps.dxil: the Hash will not be the digest of what is built from this; `from-yaml --sign` computes a new one

"#]],
    );
    let text = format!(
        "{0}{1}CHECK: [ not YAML",
        llvm.stdout,
        llvm.stdout.replace("ShaderKind:      0", "ShaderKind: [[KIND]]")
    );
    let built = run_with_input(
        &[&"from-yaml", &"-", &"-o-", &"--docnum=2", &"-DKIND=5", &"--sign", &"--allow-invalid"],
        text.as_bytes(),
    )
    .expect(0);
    let kinds = |file: &[u8]| {
        let container = Container::parse(file).unwrap();
        (container.view::<Program>().unwrap().unwrap().kind.0, container.digest_kind())
    };
    assert_eq!([kinds(&built.bytes), kinds(&build(&text))], [(5, DigestKind::Retail), (0, DigestKind::Wrong)]);
}

#[test]
fn a_wrong_digest_is_kept_with_a_warning_until_it_is_signed() {
    let signed = fixture("pipelines/link_vs.dxil");
    let mut file = signed.clone();
    file[4] ^= 1;
    let text = describe(&file);
    let kept = run_with_input(&[&"from-yaml", &"-", &"-o", &"-"], text.as_bytes()).expect(0);
    snapshot(
        &kept.stderr,
        str![[r#"
warning: standard input: the digest given is not that of the container; `digest: retail` or --sign computes it

"#]],
    );
    assert!(kept.bytes == file);
    let mended = run_with_input(&[&"from-yaml", &"-", &"-o", &"-", &"--sign"], text.as_bytes()).expect(0);
    assert!(mended.bytes == signed && mended.stderr.is_empty());
    assert_eq!(Container::parse(&build("digest: bypass\nparts: []")).unwrap().digest_kind(), DigestKind::Bypass);
}

#[test]
fn a_damaged_part_is_written_raw_with_a_warning() {
    let mut container = ContainerBuf::new();
    container.set_data(PartType::ISG1, vec![9, 0, 0, 0, 8, 0, 0, 0]);
    let file = container.to_bytes().unwrap();
    let described = run_with_input(&[&"to-yaml", &"-"], &file).expect(0);
    snapshot(
        &described.stderr,
        str![[r#"
warning: standard input: part ISG1, field elements, offset 8: 9 elements of 24 bytes do not fit in the 0 that are left; the part is written as raw bytes

"#]],
    );
    assert!(described.stdout.contains("raw: '0900000008000000'"));
    assert!(build(&described.stdout) == file);
}

#[test]
fn a_pdb_is_described_by_its_container() {
    let text = run(&[&"to-yaml", &fixtures().join("dxc/stages/debug_slim_pdb.pdb")]).expect(0).stdout;
    assert!(build(&text) == fixture("stages/debug_slim_pdb.pdb.dxbc"));
}

#[test]
fn a_mistake_leaves_the_output_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out.dxil");
    std::fs::write(&output, "before").unwrap();
    let failed = run_with_input(&[&"from-yaml", &"-", &"-o", &output], b"parts: 7").expect(1);
    snapshot(
        &failed.stderr,
        str![[r#"
error: expected a list, found `7`
 --> standard input:1:8
  |
1 | parts: 7
  |        ^

"#]],
    );
    assert_eq!(std::fs::read(&output).unwrap(), b"before");
}

fn built_with(text: &str, option: &str) -> crate::harness::Run {
    run_with_input(&[&"from-yaml", &"-", &"-o", &"-", &option], text.as_bytes())
}

#[test]
fn an_edit_is_validated_whatever_its_digest() {
    for name in ["pipelines/lit_vs.dxil", "stages/unsigned_valid.dxil"] {
        let text = describe(&fixture(name));
        let broken = text.replacen("  - tag: SFI0", "  - tag: XTRA\n    raw: '00000000'\n  - tag: SFI0", 1);
        let refused = built_with(&broken, "--docnum=1").expect(1);
        assert!(refused.bytes.is_empty() && refused.stderr.starts_with("error[part-forbidden]"), "{}", refused.stderr);
        assert!(refused.stderr.starts_with(&built_with(&broken, "--allow-invalid").expect(0).stderr));
    }
    let sharper = describe(&fixture("pipelines/lit_ps.dxil")).replace("max_anisotropy: 8", "max_anisotropy: 16");
    assert!(built_with(&sharper, "--strict").expect(0).bytes != fixture("pipelines/lit_ps.dxil"));
}

#[test]
fn an_invalid_file_comes_back_and_can_be_edited_but_not_signed() {
    let unsigned = fixture("stages/unsigned_invalid.dxil");
    let mut parts = ContainerBuf::from(Container::parse(&unsigned).unwrap());
    parts.sign(DigestKind::Retail).unwrap();
    for file in [&unsigned, &parts.to_bytes().unwrap()] {
        let text = describe(file);
        assert!(built_with(&text, "--strict").expect(0).bytes == *file);
        assert!(build(&format!("{text}  - tag: PRIV\n    raw: '01'\n")).ends_with(b"PRIV\x01\0\0\0\x01"));
        built_with(&text, "--sign").expect(1);
    }
    built_with(&describe(&unsigned).replacen("digest: unsigned", "digest: retail", 1), "--docnum=1").expect(1);
}

#[test]
fn a_text_saved_by_powershell_gives_the_same_container() {
    let file = fixture("pipelines/link_vs.dxil");
    let text = format!("\u{feff}{}", describe(&file).replace('\n', "\r\n"));
    let saved: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(run_with_input(&[&"from-yaml", &"-", &"-o", &"-"], &saved).expect(0).bytes == file);
}
