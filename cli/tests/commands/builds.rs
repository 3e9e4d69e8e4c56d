//! The commands that take a whole build: `diff`, `reflect` and `flags` on folders, and `scan`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use snapbox::{file, str};
use tempfile::TempDir;

use crate::harness::{Run, cases, fixtures, run, run_in, snapshot};

/// A folder in which each name holds the fixture `dxc/FIXTURE.dxil`.
fn build(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("notes.txt"), folder.path().to_str().unwrap()).unwrap();
    for (name, fixture) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, fs::read(fixtures().join(format!("dxc/{fixture}.dxil"))).unwrap()).unwrap();
    }
    folder
}

fn lines(run: &Run) -> Vec<Value> {
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn name_of(line: &Value) -> &str {
    Path::new(line["file"].as_str().unwrap()).file_name().unwrap().to_str().unwrap()
}

#[test]
fn two_builds_are_matched_by_path() {
    let (lit, same, wider) = ("pipelines/lit_ps", "pipelines/link_ps_same", "pipelines/link_ps_wider");
    let old = build(&[("kept.bin", lit), ("deep/edited.dxil", same), ("gone.dxil", lit)]);
    let new = build(&[("kept.bin", lit), ("deep/edited.dxil", wider), ("new.cso", lit)]);
    let text = run(&[&"diff", &old.path(), &new.path()]).expect(1).stdout.replace(std::path::MAIN_SEPARATOR, "/");
    snapshot(&text, file!["../snapshots/builds/two_builds_are_matched_by_path.txt"]);
    assert!(text.ends_with("gone.dxil was removed\nnew.cso was added\ndifferent: 3 of 4 files\n"), "{text}");
    assert_eq!(run(&[&"diff", &old.path(), &old.path()]).expect(0).stdout, "same: 3 files compared\n");

    let lines = lines(&run(&[&"diff", &old.path(), &new.path(), &"--json"]).expect(1));
    let statuses: Vec<_> = lines.iter().map(|line| (name_of(line), line["status"].as_str().unwrap())).collect();
    let expected =
        [("edited.dxil", "changed"), ("gone.dxil", "removed"), ("kept.bin", "identical"), ("new.cso", "added")];
    assert_eq!(statuses, expected);
    let [old_file, new_file] = [&old, &new].map(|folder| folder.path().join("deep/edited.dxil"));
    let alone = run(&[&"diff", &old_file, &new_file, &"--json"]).expect(1).json();
    assert_eq!(json!([alone["same"], alone["changes"][0]["topic"]]), json!([false, "signatures"]));
    assert_eq!(alone["changes"], lines[0]["changes"]);

    run(&[&"diff", &old.path(), &new_file]).expect(2);
    run(&[&"diff", &build(&[]).path(), &build(&[]).path()]).expect(2);
    run(&[&"diff", &old.path(), &new.path(), &"-o", &new_file]).expect(2);
}

#[test]
fn a_damaged_file_hides_no_other() {
    let [sound, damaged] = [(); 2].map(|()| build(&[("a.dxil", "pipelines/lit_ps"), ("b.dxil", "pipelines/lit_ps")]));
    fs::write(damaged.path().join("a.dxil"), "DXBC").unwrap();
    for run in [
        run(&[&"reflect", &damaged.path(), &"--json"]),
        run(&[&"flags", &damaged.path(), &"--json"]),
        run(&[&"diff", &sound.path(), &damaged.path(), &"--json"]),
    ] {
        let failed: Vec<_> = lines(&run).iter().map(|line| line["error"].is_string()).collect();
        assert_eq!(failed, [true, false], "{}", run.stdout);
        assert_eq!(run.expect(1).stderr.matches("a.dxil").count(), 1);
    }
    let absent = run(&[&"reflect", &sound.path().join("absent"), &sound.path(), &"--json"]).expect(2);
    assert_eq!(lines(&absent).len(), 3);
}

#[test]
fn a_line_for_a_folder_is_the_document_for_its_file() {
    let folder = build(&[("a.dxil", "pipelines/lit_ps"), ("b/c.dxil", "stages/lib_subobjects")]);
    for command in ["reflect", "flags"] {
        let all = lines(&run(&[&command, &folder.path(), &"--json"]).expect(0));
        assert_eq!(all.len(), 2);
        for mut line in all {
            let file = line.as_object_mut().unwrap().remove("file").unwrap();
            assert_eq!(line, run(&[&command, &file.as_str().unwrap(), &"--json"]).expect(0).json());
        }
        assert!(run(&[&command, &folder.path()]).expect(0).stdout.contains("c.dxil: "));
        run(&[&command, &build(&[]).path()]).expect(2);
    }
}

#[test]
fn one_command_says_which_shaders_need_a_feature() {
    let folder = build(&[("lit.dxil", "pipelines/lit_ps"), ("wide.dxil", "flags/atomic64_heap")]);
    let all = run(&[&"flags", &folder.path()]).expect(0).stdout;
    assert!(all.contains("lit.dxil: none\n") && all.contains("wide.dxil: Int64Ops"), "{all}");
    let needing = lines(&run(&[&"flags", &folder.path(), &"--needs", &"doubles,int64", &"--json"]).expect(0));
    assert_eq!(needing.iter().map(name_of).collect::<Vec<_>>(), ["wide.dxil"]);
    assert_eq!(needing[0]["needs"][0], "Int64Ops");
    assert_eq!(run(&[&"flags", &folder.path(), &"--needs", &"doubles"]).expect(0).stdout, "");
}

#[test]
fn scan_lists_and_writes_what_it_finds() {
    let (header, folder) = (cases().join("reports/files/embedded.h"), TempDir::new().unwrap());
    let shader = fs::read(cases().join("reports/files/unused_constant.dxil")).unwrap();
    let (archive, out) = (folder.path().join("game.pak"), folder.path().join("found/here"));
    fs::write(&archive, [b"PAK", &shader[..], &shader[..100]].concat()).unwrap();

    let listed = run(&[&"scan", &archive]).expect(0);
    assert!(listed.stdout.contains("game.pak  at 3") && listed.stdout.contains(" bytes  ps_6_"), "{}", listed.stdout);
    snapshot(
        &listed.stderr,
        str![[r#"
warning: game.pak: the container at 3067 is damaged: field parts[2].size, offset 96: the part OSG1 needs 52 bytes, but the file is cut short at 100 of 3064 bytes

"#]],
    );
    assert!(!out.exists());
    let found = lines(&run(&[&"scan", &header, &archive, &archive, &"-o", &out, &"--json"]).expect(0));
    assert_eq!(json!([found[1]["offset"], found[1]["size"], found[1]["array"]]), json!([3, shader.len(), null]));
    assert_eq!((found.len(), fs::read_dir(&out).unwrap().count()), (3, 3));
    assert!(found.iter().all(|line| fs::read(line["output"].as_str().unwrap()).unwrap() == shader));

    let refused = run(&[&"scan", &archive, &out, &"-o", &out]).expect(2);
    snapshot(
        &refused.stderr,
        str![[r#"
error: cannot write game.3.dxil: this command reads it; name another file with -o

"#]],
    );
    run(&[&"scan", &build(&[]).path()]).expect(1);
    run(&[&"scan", &archive, &folder.path().join("absent")]).expect(2);
}

#[test]
fn scan_reads_a_file_in_pieces() {
    let (file, shader) =
        (tempfile::NamedTempFile::new().unwrap(), fs::read(fixtures().join("dxc/pipelines/lit_vs.dxil")).unwrap());
    // A container may lie across the border of two pieces.
    let offset = (3 << 20) - 100;
    fs::write(&file, [&vec![0; offset][..], &shader].concat()).unwrap();
    let found = lines(&run(&[&"scan", &file.path(), &"--json"]).expect(0));
    assert_eq!(json!([found.len(), found[0]["offset"], found[0]["size"]]), json!([1, offset, shader.len()]));
}

#[test]
fn sign_takes_folders_and_keeps_their_shape() {
    let input = build(&[
        ("a.dxil", "stages/unsigned_valid"),
        ("deep/b.bin", "pipelines/lit_ps"),
        ("c.dxil", "stages/unsigned_invalid"),
    ]);
    let (input, output) = (input.path(), input.path().join("signed"));
    for _ in 0..2 {
        assert_eq!(run(&[&"sign", &input, &"-o", &output]).expect(1).stdout, "wrote 2 of 3 files\n");
    }
    run(&[&"validate", &output.join("a.dxil"), &output.join("deep/b.bin")]).expect(0);
    assert_eq!(fs::read_dir(&output).unwrap().count(), 2);

    run(&[&"sign", &input]).expect(2);
    let twice = run(&[&"sign", &input.join("a.dxil"), &output, &"-o", &input.join("both")]).expect(2);
    snapshot(
        &twice.stderr,
        str![[r#"
error: a.dxil and a.dxil would both be written to a.dxil

"#]],
    );
    assert!(!input.join("both").exists());
    run(&[&"sign", &input.join("a.dxil"), &"-o", &input]).expect(0);
    run(&[&"validate", &input.join("a.dxil")]).expect(0);
}

#[test]
fn strip_takes_a_folder_in_place() {
    let folder = build(&[("a.dxil", "pipelines/lit_ps"), ("deep/b.dxil", "pipelines/lit_vs")]);
    let files = ["a.dxil", "deep/b.dxil"].map(|name| folder.path().join(name));
    let alone = files.each_ref().map(|file| run(&[&"strip", file, &"--names"]).expect(0).bytes);
    assert_eq!(
        run(&[&"strip", &folder.path(), &"--names", &"-o", &folder.path()]).expect(0).stdout,
        "wrote 2 of 2 files\n"
    );
    assert!(files.map(|file| fs::read(file).unwrap()) == alone);
}

#[test]
fn the_help_has_every_command_once_under_a_heading() {
    let help = run(&[&"--help"]).expect(0).stdout;
    let script = run(&[&"completions", &"elvish"]).expect(0).stdout;
    let commands = script.lines().filter_map(|line| line.trim().strip_prefix("&'dxschema;")?.strip_suffix("'= {"));
    let commands: Vec<_> = commands.filter(|name| !name.contains(';') && *name != "help").collect();
    assert!(commands.len() > 20 && help.contains("\nCheck:\n  validate "), "{help}");
    for name in commands {
        assert_eq!(help.matches(&format!("\n  {name} ")).count(), 1, "{name}");
    }
}

#[test]
fn a_path_that_ends_in_a_slash_is_a_folder_for_outputs_even_if_it_is_new() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(fixtures().join("dxc/pipelines/lit_ps.dxil"), folder.path().join("a.dxil")).unwrap();
    run_in(folder.path(), "strip a.dxil --names -o shipped/").expect(0);
    run_in(folder.path(), "validate shipped/a.dxil").expect(0);
}
