//! `dxschema generate`.

use std::fs;
use std::path::Path;

use snapbox::str;
use tempfile::TempDir;

use crate::harness::snapshot;
use crate::harness::*;

const ENGINE: &str = "import = ['builtin:program']
record.Variant.fields = [{ name = 'class', type = 'u8', as = 'ShaderKind' }]
part.Material = { tags = ['MATL'], fields = [{ name = 'name', type = 'cstr' }] }";

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<String> =
        fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name().display().to_string()).collect();
    names.sort();
    names
}

#[test]
fn a_schema_past_the_limit_is_refused_from_a_file_or_a_pipe() {
    let large = "#".repeat(40 << 20);
    let folder = folder_with(&[("large.toml", &large)]);
    let runs = [
        run(&[&"generate", &folder.path().join("large.toml")]),
        run_with_input(&[&"generate", &"-"], large.as_bytes()),
    ];
    for run in runs {
        assert!(run.expect(1).stderr.contains("limit of 16 MiB"));
    }
}

#[test]
fn a_header_has_what_it_imports_and_says_what_it_left_out() {
    let folder = folder_with(&[("engine.toml", ENGINE)]);
    let run = run(&[&"generate", &folder.path().join("engine.toml"), &"--lang", &"c"]).expect(0);
    for expected in
        ["typedef struct engine_variant {", "uint8_t class_;", "#define DX_SHADER_KIND_PIXEL", "`Material` is left out"]
    {
        assert!(run.stdout.contains(expected), "{expected}");
    }
    assert_eq!(run.stderr, "`Material` is left out: the place or size of `name` varies.\n");
}

#[test]
fn the_built_in_header_goes_to_a_file_or_into_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    for output in [folder.path().join("dx.h"), folder.path().to_owned()] {
        run(&[&"generate", &"--builtin", &"--lang", &"c", &"-o", &output]).expect(0);
    }
    assert_eq!(names_in(folder.path()), ["dx.h", "dxschema.h"]);
}

#[test]
fn text_from_a_schema_stays_text_in_c() {
    let schema =
        r#"enum.E = { doc = "*/ abort(); /*/ ??/", rows = [{ value = 0, name = "A", doc = "\"); é ??/ \\" }] }"#;
    let header = run_with_input(&[&"generate", &"-", &"--lang", &"c"], schema.as_bytes()).expect(0).stdout;
    assert!(header.contains("/* * / abort(); / * / ? ?/ */"), "{header}");
    assert!(header.contains(r#"X(UINT32_C(0), A, "\"); \303\251 \?\?/ \\")"#), "{header}");
}

#[test]
fn names_that_collide_in_c_are_a_mistake() {
    let schema = "enum.A.rows = [{ value = 0, name = 'BigOne' }]\nenum.ABig.rows = [{ value = 0, name = 'One' }]";
    let run = run_with_input(&[&"generate", &"-", &"--lang", &"c"], schema.as_bytes()).expect(1);
    snapshot(
        &run.stderr,
        str![[r#"
error: two things need the C name `STANDARD_INPUT_A_BIG_ONE`
 --> standard input:2:39
  |
1 | enum.A.rows = [{ value = 0, name = 'BigOne' }]
  |                                    -------- first used here
2 | enum.ABig.rows = [{ value = 0, name = 'One' }]
  |                                       ^^^^^
  |
  = help: rename one of them

"#]],
    );
    assert!(run.stdout.is_empty());
}

#[test]
fn a_folder_gives_a_file_for_each_schema() {
    let (schemas, out) = (cases().join("reports/schemas"), tempfile::tempdir().unwrap());
    let stems = ["aligned_target", "array_default", "ktx2", "mips", "mod", "spirv"];
    for (language, extension) in [("rust", "rs"), ("c", "h")] {
        let target = out.path().join(language);
        run(&[&"generate", &schemas, &"--lang", &language, &"-o", &target]).expect(0);
        let stems = stems.iter().filter(|&&stem| stem != "mod" || language == "rust");
        assert_eq!(names_in(&target), stems.map(|stem| format!("{stem}.{extension}")).collect::<Vec<_>>());
    }
    snapshot(
        &run(&[&"generate", &schemas]).expect(2).stderr,
        str![[r#"
error: a folder of schemas writes several files; name a folder with -o

"#]],
    );
}

#[test]
fn a_folder_with_mistakes_shows_them_all_and_writes_nothing() {
    let says = |files: &[(&str, &str)], phrases: &[&str]| {
        let folder = folder_with(files);
        let run = run(&[&"generate", &folder.path(), &"-o", &folder.path().join("out")]).expect(1);
        assert!(phrases.iter().all(|phrase| run.stderr.contains(phrase)), "{}", run.stderr);
        assert!(!folder.path().join("out").exists());
    };
    says(&[("a.toml", "enum.A = {}"), ("b.toml", "record.B = {}"), ("good.toml", ENGINE)], &["a.toml:1", "b.toml:1"]);
    says(&[("a-b.toml", ""), ("a_b.toml", "")], &["both need the name `a_b`"]);
    says(&[("mod.toml", "")], &["need the name `mod`"]);
    says(&[("._a.toml", "\0"), ("notes.txt", "")], &["has no .toml file"]);
}
