//! `rebuild`, `sign`, `strip`, `extract` and `set-part`.

use std::fs;

use dxschema_runtime::program::Program;
use dxschema_runtime::signature::SignaturePart;
use snapbox::str;

use super::*;
use crate::harness::{containers, run, snapshot, whole_corpus};

fn set_part(bytes: &[u8], tag: &str, data: &[u8]) -> Run {
    set_part_with(bytes, tag, data, "--output=-")
}

fn set_part_with(bytes: &[u8], tag: &str, data: &[u8], option: &str) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, data).unwrap();
    run_with_input(&[&"set-part", &"-", &tag, &file.path(), &option], bytes)
}

fn is_end_to_end(bytes: &[u8]) -> bool {
    let mut closed = ContainerBuf::from(parse(bytes));
    closed.close_gaps();
    closed.to_bytes().unwrap() == bytes
}

#[test]
fn rebuilding_gives_the_same_bytes_and_compacting_the_same_meaning() {
    let original = tempfile::NamedTempFile::new().unwrap();
    for (path, bytes) in containers().into_iter().chain([("odd".into(), odd_container())]) {
        assert!(piped("rebuild -", &bytes).expect(0).bytes == bytes, "{path:?}");
        let compact = piped("rebuild - --compact", &bytes).expect(0).bytes;
        assert!(is_end_to_end(&compact), "{path:?}");
        if compact != bytes {
            assert_eq!(parse(&compact).digest_kind(), parse(&bytes).digest_kind(), "{path:?}");
            let models = |bytes: &[u8]| -> Vec<_> {
                let document = piped("inspect - --json", bytes).expect(0).json();
                document["parts"].as_array().unwrap().iter().map(|part| part["decoded"].clone()).collect()
            };
            assert!(models(&compact) == models(&bytes), "{path:?}");
            fs::write(&original, &bytes).unwrap();
            let said = run_with_input(&[&"diff", &original.path(), &"-"], &compact).expect(0).stdout;
            assert!(said.starts_with("The meaning is the same. Only the layout differs: "), "{path:?}: {said}");
        }
    }
}

#[test]
fn compacting_drops_spare_padding_but_not_unknown_content() {
    let bytes = shader("pipelines/lit_ps");
    let padded = edited(&bytes, |container| container.parts[1].data.extend([0; 8]));
    assert!(piped("rebuild -", &padded).expect(0).bytes == padded);
    assert!(piped("rebuild - --compact", &padded).expect(0).bytes == bytes);

    let longer = with_model(&bytes, PartType::PSV0, |state: &mut dxschema_runtime::pipeline_state::PipelineState| {
        // Later revisions take the first bytes, and the rest is beyond them all.
        state.info_tail = vec![9; 256];
        state.compact();
    });
    let run = piped("rebuild - --compact", &longer).expect(0);
    assert!(run.stderr.starts_with("warning: PSV0 keeps its layout"), "{}", run.stderr);
    assert_eq!(parse(&run.bytes).part(b"PSV0").unwrap().data(), parse(&longer).part(b"PSV0").unwrap().data());
}

#[test]
fn signing_restores_the_compilers_digest() {
    let signed: Vec<_> =
        containers().into_iter().filter(|(_, bytes)| parse(bytes).digest_kind() == DigestKind::Retail).collect();
    assert!(signed.len() > 20);
    for (path, bytes) in signed {
        let mut zeroed = bytes.clone();
        zeroed[4..20].fill(0);
        let signed = piped("sign -", &zeroed);
        assert!(
            signed.bytes == bytes || (signed.bytes.is_empty() && piped("validate -", &bytes).status == 1),
            "{path:?}"
        );
    }
    let mut marked = odd_container();
    marked[4..20].fill(1);
    assert!(piped("sign - --bypass", &odd_container()).expect(1).bytes.is_empty());
    assert_eq!(piped("sign - --bypass --allow-invalid", &odd_container()).expect(0).bytes, marked);
}

#[test]
fn edits_keep_the_kind_of_digest() {
    use DigestKind::*;
    for kind in [Retail, Debug, Bypass, PreviewBypass, Unsigned, Wrong] {
        let mut container = ContainerBuf::from(parse(&odd_container()));
        container.digest = [7; 16];
        container.sign(kind).unwrap();
        let bytes = container.to_bytes().unwrap();
        let lines = ["strip - --reflection", "strip - --private", "extract - --root-signature", "rebuild - --compact"];
        for run in lines.map(|line| piped(line, &bytes)).into_iter().chain([set_part(&bytes, "PRIV", b"abc")]) {
            assert_eq!(run.stderr.contains("digest is wrong"), kind == Wrong);
            assert_eq!(parse(&run.expect(0).bytes).digest_kind(), kind);
        }
    }
}

#[test]
fn undoing_an_unsigned_edit_does_not_vouch_for_the_file() {
    let mut container = ContainerBuf::from(parse(&shader("pipelines/lit_ps")));
    container.set_data(PartType::PRIV, vec![1]);
    let stripped = piped("strip - --private", &container.to_bytes().unwrap()).expect(0).bytes;
    assert_eq!(parse(&stripped).digest_kind(), DigestKind::Wrong);
}

#[test]
fn stripping_leaves_the_other_parts_end_to_end() {
    let is_removed = |tag: &str| "ILDB ILDN SRCI PDBI SDBG SPDB STAT RDEF PRIV RTS0".contains(tag);
    let shaders = containers().into_iter().filter(|(_, bytes)| parse(bytes).part(b"FX10").is_none());
    for (path, bytes) in shaders.chain([("odd".into(), odd_container())]) {
        let run = piped("strip - --debug --reflection --private --root-signature", &bytes).expect(0);
        assert!(!run.stderr.contains("cannot be read"), "{path:?}: {}", run.stderr);
        let (before, after) = (parse(&bytes), parse(&run.bytes));
        let kept = before.parts().filter(|part| !is_removed(&part.tag().to_string()));
        // These can hold more to strip.
        let data = |part: dxschema_runtime::RawPart<'_>| {
            (part.tag(), (!"Aon9 LIBF RDAT".contains(&part.tag().to_string())).then(|| part.data().to_vec()))
        };
        assert!(kept.map(data).eq(after.parts().map(data)), "{path:?}");
        assert!(is_end_to_end(&run.bytes) && before.digest_kind() == after.digest_kind(), "{path:?}");
        assert_eq!(before.trailing_bytes(), after.trailing_bytes());
    }
}

#[test]
fn each_option_strips_its_own_parts() {
    let bytes = shader("pipelines/lit_ps");
    for (options, left) in [
        ("--reflection", "SFI0 ISG1 OSG1 PSV0 RTS0 HASH DXIL"),
        ("--root-signature", "SFI0 ISG1 OSG1 PSV0 STAT HASH DXIL"),
        ("--part HASH --part STAT --debug", "SFI0 ISG1 OSG1 PSV0 RTS0 DXIL"),
    ] {
        assert_eq!(tags(&piped(&format!("strip - {options}"), &bytes).expect(0).bytes), left);
    }
    let run = piped("strip - --part hash", &bytes).expect(0);
    snapshot(
        &run.stderr,
        str![[r#"
warning: standard input has no hash part; it has SFI0, ISG1, OSG1, PSV0, RTS0, STAT, HASH, DXIL

"#]],
    );
    assert!(run.bytes == bytes);
    assert!(piped("strip - --part PSV0", &bytes).expect(1).bytes.is_empty());
    for misuse in
        ["strip -", "strip - --part TOOLONG", "extract -", "extract - --bitcode --part DXIL", "set-part - PRIV -"]
    {
        piped(misuse, &bytes).expect(2);
    }
}

#[test]
fn stripping_removes_all_or_says_why_not() {
    let bytes = shader("pipelines/lit_ps");
    assert_eq!(piped("strip - --debug --root-signature", &bytes).expect(0).stderr, "");
    assert_eq!(
        piped("strip - --reflection --strict", &bytes).expect(0).stderr,
        "warning[strip-remainder]: DXIL: it still holds names such as `Camera`; stripping the names removes them\n"
    );
    let pdb = fs::read(fixtures().join("dxc/stages/debug_slim_pdb.pdb")).unwrap();
    assert!(
        piped("strip - --debug", &edited(&bytes, |container| container.set_data(b"PRIV", pdb))).expect(0).bytes
            == bytes
    );
    let garbled = with_model(&bytes, PartType::DXIL, |program: &mut Program| program.bitcode.fill(0));
    assert!(piped("strip - --debug", &garbled).expect(1).bytes.is_empty());
}

#[test]
fn extracting_gives_data_bitcode_or_a_root_signature() {
    let private = fs::read(fixtures().join("dxc/stages/private_data.bin")).unwrap();
    assert_eq!(piped("extract - --part PRIV", &shader("stages/private_data")).expect(0).bytes, private);

    let bytes = shader("pipelines/lit_ps");
    assert_eq!(piped("extract - --bitcode", &bytes).expect(0).bytes, parse(&bytes).part(b"DXIL").unwrap().data()[24..]);
    assert_eq!(tags(&piped("extract - --root-signature", &bytes).expect(0).bytes), "RTS0");
    // DXC's own standalone container is the right answer for itself.
    let root = shader("pipelines/terrain_root");
    assert_eq!(piped("extract - --root-signature", &root).expect(0).bytes, root);

    snapshot(
        &piped("extract - --bitcode", &root).expect(1).stderr,
        str![[r#"
error: standard input has no bitcode: it has neither a DXIL nor an ILDB part

"#]],
    );
    snapshot(
        &piped("extract - --part ILDB", &root).expect(1).stderr,
        str![[r#"
error: standard input has no ILDB part; it has RTS0

"#]],
    );
    if let Some(corpus) = whole_corpus() {
        let bitcode = run(&[&"extract", &corpus.join("dxc/stages/debug_full_pdb.pdb"), &"--bitcode"]).expect(0).bytes;
        assert!(bitcode.starts_with(b"BC\xC0\xDE"));
    }
}

#[test]
fn setting_a_part_adds_or_replaces_it() {
    let bytes = shader("stages/private_data");
    let private = parse(&bytes).part(b"PRIV").unwrap().data();
    let bare = piped("strip - --private", &bytes).expect(0).bytes;
    assert_eq!(set_part(&bare, "PRIV", private).expect(0).bytes, bytes);

    assert!(set_part(&bytes, "ENGN", b"1234").expect(1).stderr.starts_with("error[part-forbidden]"));
    let added = set_part_with(&bytes, "ENGN", b"1234", "--allow-invalid").expect(0);
    assert!(tags(&added.bytes).ends_with("DXIL ENGN PRIV"));
    let replaced = set_part(&added.bytes, "ENGN", b"").expect(0).bytes;
    assert!(tags(&replaced) == tags(&added.bytes) && parse(&replaced).part(b"ENGN").unwrap().data().is_empty());
}

#[test]
fn data_that_does_not_fit_is_stored_only_if_that_is_allowed() {
    let bytes = shader("pipelines/lit_ps");
    let said = |tag: &str, data: &[u8]| {
        let refused = set_part(&bytes, tag, data).expect(1);
        let forced = set_part_with(&bytes, tag, data, "--allow-invalid").expect(0).bytes;
        assert_eq!(parse(&forced).part(dxschema_runtime::Tag::from_text(tag).unwrap()).unwrap().data(), data);
        assert!(refused.bytes.is_empty());
        refused.stderr
    };
    assert!(said("ISG1", &SignaturePart::default().encode().unwrap()).starts_with("error[signature-mismatch]"));
    assert!(said("ISG1", b"\x09\0\0\0\x08\0\0\0").starts_with("error[part-unreadable]: ISG1"));
    assert!(said("DXIL", b"BC\xC0\xDE").starts_with("error[part-unreadable]: DXIL"));
    snapshot(
        &said("RTS0", &shader("pipelines/terrain_root")),
        str![[r#"
warning: temporary is a whole container; `dxschema extract --part RTS0` gives the data of its part
error[part-unreadable]: RTS0 parameters: it points to offset 2097694000, outside the 284 bytes of the part (at offset 8)
error: standard input: nothing was written, because of 1 error; --allow-invalid overrides that

"#]],
    );
}

#[test]
fn the_output_may_be_the_input_and_a_failure_leaves_it_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("shader.dxil");
    fs::write(&file, shader("pipelines/lit_ps")).unwrap();
    run(&[&"strip", &file, &"--reflection", &"-o", &file]).expect(0);
    assert_eq!(tags(&fs::read(&file).unwrap()), "SFI0 ISG1 OSG1 PSV0 RTS0 HASH DXIL");

    fs::write(&file, damaged_container()).unwrap();
    snapshot(
        &run(&[&"rebuild", &file, &"-o", &file]).expect(1).stderr,
        str![[r#"
error: shader.dxil: part ISG1, field elements, offset 8: 5 elements of 24 bytes do not fit in the 12 that are left

"#]],
    );
    run(&[&"extract", &file, &"--part", &"PRIV", &"-o", &folder.path().join("out")]).expect(1);
    run(&[&"set-part", &file, &"PRIV", &folder.path().join("absent"), &"-o", &file]).expect(2);
    run_with_input(&[&"sign", &"-", &"-o", &file], b"DXBC").expect(1);
    assert_eq!(fs::read(&file).unwrap(), damaged_container());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_pdb_is_never_overwritten() {
    let pdb = fs::read(fixtures().join("dxc/stages/debug_slim_pdb.pdb")).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path();
    fs::write(path, &pdb).unwrap();
    for refused in [
        run(&[&"sign", &path, &"--allow-invalid", &"-o", &path]),
        run(&[&"rebuild", &path, &"-o", &path]),
        run(&[&"inspect", &path, &"-o", &path]),
        run(&[&"extract", &path, &"--part", &"HASH", &"-o", &path]),
        run(&[&"set-part", &path, &"PRIV", &"-", &"-o", &path]),
        run_with_input(&[&"strip", &"-", &"--private", &"-o", &path], &pdb),
    ] {
        assert!(refused.expect(2).stderr.contains("is a PDB, which this output would destroy"));
    }
    assert_eq!(fs::read(path).unwrap(), pdb);
}

#[test]
fn rebuild_counts_the_bytes_that_it_only_copies() {
    let bytes = edited(&shader("pipelines/lit_ps"), |container| {
        container.parts[0].data.extend(b"tail");
        container.parts[1].data.extend(b"a secret");
    });
    let run = piped("rebuild -", &bytes).expect(0);
    let warning = |what: &str| format!("warning: part {what} bytes copied, unexplained by any field\n");
    assert_eq!((run.bytes, run.stderr), (bytes, warning("SFI0: 4") + &warning("ISG1: 8")));
}

#[test]
fn a_new_part_goes_where_dxc_puts_it() {
    let whole = shader("pipelines/lit_ps");
    let root = parse(&whole).part(PartType::RTS0).unwrap().data();
    assert!(set_part(&piped("strip - --root-signature", &whole).bytes, "RTS0", root).expect(0).bytes == whole);
}

#[test]
fn what_loses_something_never_replaces_its_input() {
    let (file, bytes) = (tempfile::NamedTempFile::new().unwrap(), shader("pipelines/lit_ps"));
    fs::write(&file, &bytes).unwrap();
    for [command, option] in [["extract", "--bitcode"], ["extract", "--root-signature"], ["to-yaml", "--llvm"]] {
        run(&[&command, &file.path(), &option, &"-o", &file.path()]).expect(2);
        assert!(fs::read(&file).unwrap() == bytes);
    }
}
