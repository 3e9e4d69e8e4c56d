//! `inspect --schema` and `inspect --hex`.

use std::fs;
use std::path::{Path, PathBuf};

use dxschema_runtime::{ContainerBuf, Tag};
use serde_json::json;
use snapbox::str;

use crate::harness::*;

const NOTE: &str = "file.Note.fields = [
  { name = 'id', type = 'u16' },
  { name = 'text', type = 'cstr', offset = 'u8' },
  { name = 'words', type = '[u16]', count_prefix = 'u8' },
]
rule.note-id = { on = 'Note', require = 'id > 0', message = 'the note {text} has no id' }";

fn example(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/formats").join(path)
}

fn inspect(schema: &str, file: &[u8], options: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("schema.toml");
    fs::write(&path, schema).unwrap();
    let mut arguments: Vec<&dyn AsRef<std::ffi::OsStr>> = vec![&"inspect", &"-", &"--schema", &path];
    arguments.extend(options.iter().map(|option| option as &dyn AsRef<_>));
    run_with_input(&arguments, file)
}

/// What follows the title.
fn body(run: &Run) -> &str {
    run.stdout.split_once('\n').unwrap().1
}

#[test]
fn a_file_gives_its_outline_its_json_and_its_findings() {
    let file = b"\0\0\x08\x01\x09\0??hi\0";
    let outline = "  id     0\n  text   hi\n  words  9\n\nerror[note-id]: the note hi has no id\n";
    assert_eq!(body(&inspect(NOTE, file, &[]).expect(1)), outline);
    let document = inspect(NOTE, file, &["--json"]).expect(1).json();
    assert_eq!(document["decoded"], json!({ "id": 0, "text": "hi", "words": [9] }));
    assert_eq!(document["findings"][0]["rule"], "note-id");
}

#[test]
fn bytes_stand_beside_their_fields() {
    let lines = "\
00000000  07 00                                            id = 7
00000002  08                                               text = offset 8
00000003  01                                               words = count 1
00000004  09 00                                            words = [9]
00000006  3f 3f                                            unclaimed: 2 bytes in no field
00000008  1b 69 00                                         text = \\u{1b}i
";
    assert_eq!(body(&inspect(NOTE, b"\x07\0\x08\x01\x09\0??\x1bi\0", &["--hex"]).expect(0)), lines);
}

#[test]
fn a_file_that_does_not_fit_is_shown_up_to_the_fault() {
    let run = inspect(NOTE, b"\x07\0\x01\x03\x09\0\x08\0\x07", &["--json"]).expect(1);
    assert_eq!(run.json()["decoded"], json!({ "id": 7, "text": "", "words": [9, 8] }));
    assert_eq!((&run.json()["error"]["field"], &run.json()["error"]["offset"]), (&json!("words[2]"), &json!(8)));
}

#[test]
fn a_private_part_is_found_by_its_probe() {
    let schema = "part.Own = { tags = ['PRIV'], probe = { at = 0, is = 'MINE' }, fields = [
        { name = 'magic', magic = 'MINE' }, { name = 'name', type = 'cstr' }] }";
    let container = |data: &[u8]| {
        let mut container = ContainerBuf::new();
        container.set_data(Tag(*b"PRIV"), data.to_vec());
        container.to_bytes().unwrap()
    };
    let document = inspect(schema, &container(b"MINEabc\0"), &["--json"]).expect(0).json();
    assert_eq!(document["parts"][0]["decoded"], json!({ "name": "abc" }));
    assert_eq!(inspect(schema, &container(b"MINEabc\0"), &[]).expect(0).stdout, "PRIV  Own\n  name  abc\n");
    snapshot(
        &inspect(schema, &container(b"else"), &[]).expect(1).stderr,
        str![[r#"
error: standard input: the schema describes none of its parts, which are PRIV

"#]],
    );
}

#[test]
fn a_schema_with_two_files_needs_a_choice() {
    let schema = "file.A.fields = [{ name = 'a', type = 'u8' }]\nfile.B.fields = [{ name = 'b', type = 'u8' }]";
    snapshot(
        &inspect(schema, b"\x01", &[]).expect(2).stderr,
        str![[r#"
error: say with --as what to read: `A` or `B`

"#]],
    );
    assert_eq!(body(&inspect(schema, b"\x01", &["--as", "B"]).expect(0)), "  b  1\n");
}

/// The runs of `inspect --hex --json`, which must cover the file from its first byte to its last.
#[track_caller]
fn unclaimed(run: Run, size: u64) -> u64 {
    let (document, mut end, mut unclaimed) = (run.expect(0).json(), 0, 0);
    for run in document["bytes"].as_array().unwrap() {
        let [offset, size] = ["offset", "size"].map(|key| run[key].as_u64().unwrap());
        assert!(offset <= end, "{run}");
        (end, unclaimed) = (end.max(offset + size), unclaimed + if run["field"].is_null() { size } else { 0 });
    }
    assert_eq!(end, size);
    unclaimed
}

#[test]
fn every_byte_of_the_example_formats_and_of_a_container_is_shown() {
    for (schema, file) in [("png", "dot.png"), ("zip", "notes.zip"), ("wasm", "add.wasm"), ("gltf", "triangle.glb")] {
        let (schema, file) = (example(&format!("src/{schema}.toml")), example(&format!("tests/files/{file}")));
        let run = run(&[&"inspect", &file, &"--schema", &schema, &"--hex", &"--json"]);
        assert_eq!(unclaimed(run, file.metadata().unwrap().len()), 0, "{}", file.display());
    }
    let font = run(&[&"inspect", &example("tests/files/block.ttf"), &"--schema", &example("src/truetype.toml")]);
    assert!(font.expect(0).stderr.contains("`crate::truetype::Adjustment` is Rust"));
    let shader = example("../../fixtures/dxc/pipelines/lit_ps.dxil");
    assert!(unclaimed(run(&[&"inspect", &shader, &"--hex", &"--json"]), shader.metadata().unwrap().len()) < 32);
}

#[test]
fn the_language_is_described_for_editors() {
    let described = run(&[&"generate", &"--json-schema"]).expect(0).json();
    assert_eq!(described["definitions"]["rule"]["properties"]["severity"]["enum"], json!(["error", "warning"]));
}
