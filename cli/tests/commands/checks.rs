//! `validate` and `link`.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use snapbox::{file, str};

use crate::harness::{Run, fixtures, run, run_with_input, snapshot};

fn pipeline(name: &str) -> PathBuf {
    fixtures().join("dxc/pipelines").join(name)
}

fn lines(run: &Run) -> Vec<Value> {
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_folder_is_searched_in_order_and_a_bad_file_stops_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let good = fs::read(pipeline("blur_root_exact.dxil")).unwrap();
    fs::create_dir(folder.path().join("b")).unwrap();
    let mut expected = vec![("a.dxil".to_owned(), &good[..40]), ("a2.CSO".to_owned(), &[])];
    // More than one batch.
    expected.extend((0..600).map(|number| (format!("b/{number:03}.blob"), &good[..])));
    expected.push(("c".to_owned(), &good));
    for (name, bytes) in &expected {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    fs::write(folder.path().join("b/notes.txt"), "no shader").unwrap();

    let parallel = run(&[&"validate", &folder.path(), &"--json", &"--jobs", &"3"]).expect(1);
    assert_eq!(parallel.stderr, "");
    let found: Vec<_> = lines(&parallel)
        .iter()
        .map(|line| (PathBuf::from(line["file"].as_str().unwrap()), line["ok"] == true))
        .collect();
    let expected: Vec<_> = expected.iter().map(|(name, bytes)| (folder.path().join(name), **bytes == good)).collect();
    assert_eq!(found, expected);
    assert_eq!(lines(&parallel)[0]["findings"][0]["rule"], "container-malformed");

    let report = folder.path().join("report.json");
    run(&[&"validate", &folder.path(), &"--json", &"--jobs", &"1", &"-o", &report]).expect(1);
    assert_eq!(fs::read_to_string(report).unwrap(), parallel.stdout);
    assert!(run(&[&"validate", &folder.path()]).expect(1).stdout.ends_with("failed: 2 of 603 files\n"));
}

#[test]
fn what_cannot_be_read_gives_status_2_after_the_rest() {
    let result = run(&[&"validate", &"--json", &pipeline("absent.dxil"), &pipeline("lit_vs.dxil")]).expect(2);
    let lines = lines(&result);
    assert_eq!((&lines[0]["findings"][0]["rule"], &lines[1]["ok"]), (&"file-unreadable".into(), &true.into()));
    assert!(result.stderr.contains("cannot read"));

    let empty = tempfile::tempdir().unwrap();
    snapshot(
        &run(&[&"validate", &empty.path()]).expect(2).stderr,
        str![[r#"
error: there is no container to check in the folders given

"#]],
    );
}

#[test]
fn an_unsigned_container_passes_only_on_request() {
    let bytes = fs::read(fixtures().join("dxc/stages/unsigned_valid.dxil")).unwrap();
    let refused = run_with_input(&[&"validate", &"-"], &bytes).expect(1);
    assert!(refused.stdout.starts_with("standard input: error[digest-unsigned]: "), "{}", refused.stdout);
    assert_eq!(
        run_with_input(&[&"validate", &"-", &"--allow-unsigned"], &bytes).expect(0).stdout,
        "ok: 1 file checked\n"
    );
}

#[test]
fn a_root_signature_is_a_container_or_text() {
    let validate = |root: PathBuf| run(&[&"validate", &pipeline("blur_cs.dxil"), &"--root-signature", &root]);
    for extension in ["dxil", "hlsl"] {
        validate(pipeline("blur_root_exact").with_extension(extension)).expect(0);
        let uncovered = validate(pipeline("blur_root_wrong_space").with_extension(extension)).expect(1);
        assert!(uncovered.stdout.contains("`target` (u0, space 0)"), "{}", uncovered.stdout);
    }
    snapshot(
        &validate(pipeline("link_vs.dxil")).expect(1).stderr,
        str![[r#"
error: link_vs.dxil: it holds no root signature

"#]],
    );
    validate(pipeline("absent.hlsl")).expect(2);

    let from_input = |text: &str, name: &str| {
        let shader = pipeline("link_vs.dxil");
        let arguments: [&dyn AsRef<_>; 6] =
            [&"validate", &shader, &"--root-signature", &"-", &"--root-signature-name", &name];
        run_with_input(&arguments, text.as_bytes())
    };
    let source = "\u{feff}#define GOOD \"CBV(b0)\"\r\n#define BAD \"CBX(b0)\"\r\n";
    from_input(source, "GOOD").expect(0);
    snapshot(
        &from_input(source, "BAD").expect(1).stderr,
        str![[r#"
error: expected `DescriptorTable`, `RootConstants`, `CBV`, `SRV`, `UAV`, `StaticSampler` or `RootFlags`, found `CBX`
 --> standard input:2:14
  |
2 | #define BAD "CBX(b0)"
  |              ^^^
  |
  = help: did you mean `CBV`?

"#]],
    );
}

#[test]
fn a_denied_feature_fails_and_a_misspelt_one_is_bad_usage() {
    let deny =
        |name: &str| run(&[&"validate", &fixtures().join("dxc/flags/doubles_divide.dxil"), &"--deny-feature", &name]);
    deny("wave-ops").expect(0);
    snapshot(
        &deny("int64,double").expect(1).stdout,
        file!["../snapshots/checks/a_denied_feature_fails_and_a_misspelt_one_is_bad_usage.txt"],
    );
    snapshot(
        &deny("dubles").expect(2).stderr,
        str![[r#"
error: invalid value 'dubles' for '--deny-feature <NAME>': no feature has this name; did you mean `Doubles`?

For more information, try '--help'.

"#]],
    );
}

fn report(name: &str) -> PathBuf {
    fixtures().join("cases/reports/files").join(name)
}

/// Each finding as `severity rule: message`.
fn findings(result: &Run) -> Vec<String> {
    let text = |finding: &Value| ["severity", "rule", "message"].map(|key| finding[key].as_str().unwrap().to_owned());
    let findings = result.json()["findings"].as_array().unwrap().clone();
    findings.iter().map(text).map(|[severity, rule, message]| format!("{severity} {rule}: {message}")).collect()
}

#[test]
fn what_dxv_accepts_but_fails_elsewhere_is_one_warning() {
    for (name, start, words) in [
        (
            "few_root_constants.dxil",
            "root-constants-too-few",
            "reads 8 words of b0 in space 0, but root parameter 0 has 4",
        ),
        ("no_heap_flag.dxil", "root-heap-flag-missing", "CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED"),
        ("no_input_assembler_flag.dxil", "root-input-flag-missing", "ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT"),
        ("geometry_without_input.dxil", "psv-input-primitive", ""),
        ("hs_partial_position.dxil", "", "SV_Position"),
        ("future_psv.dxil", "psv-unknown-revision", "4 bytes"),
        ("bad_stat.dxil", "debug-part-unreadable", "STAT"),
        ("bad_ildb.pdb", "debug-part-unreadable", "ILDB"),
        ("bad_srci.dxbc", "debug-part-unreadable", "SRCI"),
    ] {
        let found = findings(&run(&[&"validate", &"--json", &"--allow-unsigned", &report(name)]).expect(0));
        let is_right = |finding: &str| finding.starts_with(&format!("warning {start}")) && finding.contains(words);
        assert!(matches!(&found[..], [only] if is_right(only)), "{name}: {found:#?}");
    }
}

#[test]
fn an_unwritten_factor_and_unreadable_annotations_are_errors() {
    let first = |name| {
        run(&[&"validate", &"--json", &"--allow-unsigned", &report(name)]).expect(1).json()["findings"][0].clone()
    };
    let unwritten = first("hs_unwritten_factor.dxil");
    assert_eq!((&unwritten["dxv"], &unwritten["function"]), (&"Sm.UndefinedOutput".into(), &"main".into()));
    assert_eq!(first("bad_annotations.dxil")["rule"], "module-malformed");
}

#[test]
fn the_given_root_signature_is_checked_on_its_own_too() {
    let (shader, root) = (pipeline("link_ps_same.dxil"), report("root_of_102_words.txt"));
    let found = findings(&run(&[&"validate", &"--json", &shader, &"--root-signature", &root]).expect(1));
    assert!(matches!(&found[..], [only] if only.starts_with("error root-too-large: the given")), "{found:#?}");
}

#[test]
fn findings_come_in_the_forms_of_other_programs() {
    let (warned, vertex, pixel) =
        (report("no_heap_flag.dxil"), pipeline("link_vs.dxil"), pipeline("link_ps_other_type.dxil"));
    let validate = |form: &str| run(&[&"validate", &warned, &vertex, &"--format", &form]).expect(0);
    let link = |form: &str| run(&[&"link", &vertex, &pixel, &"--format", &form]).expect(1);
    for (command, rule, level) in
        [(&validate as &dyn Fn(&str) -> Run, "root-heap-flag-missing", "warning"), (&link, "link-type", "error")]
    {
        let result = &command("sarif").json()["runs"][0]["results"][0];
        assert_eq!([&result["ruleId"], &result["level"]], [rule, level]);
        let (github, msbuild) = (command("github").stdout, command("msbuild").stdout);
        assert!(
            github.lines().all(|line| line.starts_with(&format!("::{level} file="))) && github.contains(rule),
            "{github}"
        );
        assert!(
            msbuild.lines().all(|line| line.contains(&format!(".dxil: {level} {rule}: "))) && !msbuild.is_empty(),
            "{msbuild}"
        );
    }
}

#[test]
fn link_takes_libraries_as_one_state_object() {
    let library = |name: &str| fixtures().join(format!("cases/engines/{name}.dxil"));
    assert_eq!(run(&[&"link", &library("rays_local")]).expect(0).stdout, "ok: the state object is whole\n");
    let both = findings(&run(&[&"link", &library("rays_local"), &library("library_config"), &"--json"]).expect(1));
    assert!(both[0].starts_with("error state-config-mismatch: `sizes` and `config` differ"), "{both:#?}");
    run(&[&"link", &library("library_config"), &"--allow", &"state-payload-too-large"]).expect(0);
}

#[test]
fn a_project_can_deny_warnings_and_allow_rules() {
    let warned = report("no_heap_flag.dxil");
    let denied = findings(&run(&[&"validate", &"--json", &warned, &"--deny-warnings"]).expect(1));
    assert!(denied[0].starts_with("error root-heap-flag-missing"), "{denied:#?}");
    let allowed = run(&[&"validate", &warned, &"--deny-warnings", &"--allow", &"root-heap-flag-missing"]).expect(0);
    assert_eq!(allowed.stdout, "ok: 1 file checked\n");

    let (shader, root) = (pipeline("blur_cs.dxil"), pipeline("blur_root_wrong_space.dxil"));
    let allowing = |rule: &str| run(&[&"validate", &"--json", &shader, &"--root-signature", &root, &"--allow", &rule]);
    let refused = allowing("digest-wrong").expect(1).json();
    assert_eq!(refused["findings"][0]["dxv"], "Container.RootSignatureIncompatible");
    allowing("digest-wrong,root-binding-uncovered").expect(0);
    allowing("Container.RootSignatureIncompatible").expect(0);
    snapshot(
        &allowing("root-binding-uncoverd").expect(2).stderr,
        str![[r#"
error: invalid value 'root-binding-uncoverd' for '--allow <RULE>': no rule has this name; did you mean `root-binding-uncovered`?

For more information, try '--help'.

"#]],
    );
}

#[test]
fn a_later_shader_model_than_the_limit_fails() {
    let limited = |model: &str| run(&[&"validate", &report("no_heap_flag.dxil"), &"--max-shader-model", &model]);
    snapshot(
        &limited("6.5").expect(1).stdout,
        file!["../snapshots/checks/a_later_shader_model_than_the_limit_fails.txt"],
    );
    for model in ["6.6", "6_6", "6.10"] {
        limited(model).expect(0);
    }
    limited("six").expect(2);
}

#[test]
fn link_names_the_files_and_the_cause() {
    let terrain = ["vs", "hs", "ds", "ps"].map(|stage| pipeline(&format!("terrain_{stage}.dxil")));
    let whole = run(&[&"link", &terrain[0], &terrain[1], &terrain[2], &terrain[3]]).expect(0);
    assert_eq!(whole.stdout, "ok: 4 stages fit together\n");

    let swapped =
        run(&[&"link", &pipeline("link_vs.dxil"), &pipeline("link_ps_swapped.dxil"), &"--json"]).expect(1).json();
    let finding = &swapped["findings"][0];
    assert_eq!(
        [&swapped["ok"], &finding["rule"], &finding["severity"]],
        [&Value::from(false), &"link-register".into(), &"error".into()]
    );
    let message = finding["message"].as_str().unwrap();
    snapshot(
        message,
        str![
            "the pixel shader link_ps_swapped.dxil takes `NORMAL0` from register 1.xyz, but the vertex shader link_vs.dxil puts it in register 2.xyz: it and `COLOR0` are declared in a different order; use the same order in both"
        ],
    );
}

#[test]
fn link_refuses_what_is_no_pipeline() {
    let vertex = pipeline("link_vs.dxil");
    run(&[&"link", &vertex]).expect(2);
    run(&[&"link", &vertex, &pipeline("absent.dxil")]).expect(2);
    let damaged = run(&[&"link", &vertex, &pipeline("link_vs.hlsl"), &"--json"]).expect(1).json();
    assert_eq!(damaged["findings"][0]["rule"], "link-stage");
}

#[test]
fn check_takes_a_project_file_or_its_folder() {
    let example = fixtures().join("../examples/renderer");
    assert_eq!(run(&[&"check", &example]).expect(0).stdout, "ok: 2 shaders and 1 pipeline checked\n");

    let folder = tempfile::tempdir().unwrap();
    let project = folder.path().join("game.toml");
    let check = |text: &str, option: &str| {
        fs::write(&project, text).unwrap();
        run(&[&"check", &project, &option])
    };
    let [vertex, pixel] =
        ["link_vs.dxil", "link_ps_other_type.dxil"].map(|name| std::path::absolute(pipeline(name)).unwrap());
    let text = format!("version = 1\n[pipeline.odd]\nstages = [{vertex:?}, {pixel:?}]");
    let report = check(&text, "--jobs=2").expect(1).stdout;
    assert!(report.starts_with(&format!("{}:2: error[link-type]: pipeline `odd`: ", project.display())), "{report}");
    assert_eq!(report.lines().last(), Some("failed: 0 of 2 shaders and 1 of 1 pipeline"));
    assert_eq!(lines(&check(&text, "--json").expect(1))[2]["pipeline"], "odd");
    check(&text, "--allow=link-type").expect(0);
    check(&text, &format!("--output={}", project.display())).expect(2);
    snapshot(
        &check("version = 1\nshader = []", "--json").expect(1).stderr,
        str![[r#"
error: unknown field `shader`, expected one of `version`, `shaders`, `hlsl-options`, `policy`, `budget`, `pipeline`, `bindings`
 --> game.toml:2:1
  |
2 | shader = []
  | ^^^^^^

"#]],
    );
    check("version = 1\nshaders = ['absent']", "--json").expect(2);
    run(&[&"check", &folder.path()]).expect(2);
}
