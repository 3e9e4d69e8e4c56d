//! Project files, and what checking them finds.

use std::fs;
use std::path::Path;

use dxschema_project::{Error, Project, Report};

/// A project beside the fixtures.
fn parse(text: &str) -> Result<Project, Error> {
    Project::parse(text.as_bytes(), corpus::fixtures().join("dxschema.toml"))
}

fn check(text: &str) -> Report {
    parse(&format!("version = 1\n{text}")).unwrap().check()
}

/// Each finding as `file:line severity rule`.
fn findings(report: &Report) -> Vec<String> {
    let name = |path: &Path| path.file_name().unwrap().to_string_lossy().into_owned();
    let of = |file: &Path, finding: &dxschema_runtime::Finding| {
        let place = finding
            .place
            .as_ref()
            .and_then(|place| Some(format!("{}:{}", name(place.file.as_ref()?.as_ref()), place.line?)));
        format!("{} {} {}", place.unwrap_or_else(|| name(file)), finding.severity, finding.rule)
    };
    report.checked.iter().flat_map(|it| it.findings.iter().map(|finding| of(&it.file, finding))).collect()
}

#[test]
fn the_example_is_read_however_it_was_saved_and_has_no_findings() {
    let path = corpus::fixtures().join("../examples/renderer/dxschema.toml");
    let text = fs::read_to_string(&path).unwrap();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n").replace("shaders/", r"shaders\\"));
    let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), windows.into_bytes(), wide] {
        let report = Project::parse(&bytes, &path).unwrap().check();
        let pipelines: Vec<_> = report.checked.iter().map(|checked| checked.pipeline.as_deref()).collect();
        assert_eq!((pipelines, findings(&report)), (vec![None, None, Some("lit")], Vec::new()));
    }
}

#[test]
fn each_pipeline_is_checked_as_a_whole_and_reported_at_its_line() {
    let report = check(
        r#"[pipeline.zebra]
        stages = ["dxc/pipelines/link_vs.dxil", "dxc/pipelines/link_ps_other_type.dxil"]
        [pipeline.blur]
        stages = ["dxc/pipelines/blur_cs.dxil"]
        root-signature = "dxc/pipelines/blur_root_wrong_space.hlsl"
        [pipeline.lit]
        stages = ["dxc/pipelines/lit_vs.dxil", "./dxc/../dxc/pipelines/lit_ps.dxil"]
        input-layout = [{ semantic = "position0", format = "DXGI_FORMAT_R32G32B32_SINT" }]
        render-targets = ["r32_uint"]
        allow = ["pipeline-input-missing"]
        [pipeline.unbuilt]
        stages = ["absent.dxil"]
        allow = ["file-unreadable"]
        [pipeline.misspelt]
        stages = ["dxc/pipelines/lit_ps.dxil"]
        root-signature = "cases/engines/amplify.hlsl"
        root-signature-name = "ROOT""#,
    );
    let expected = [
        "dxschema.toml:2 error link-type",
        "dxschema.toml:4 error root-binding-uncovered",
        "dxschema.toml:7 error pipeline-input-type",
        "dxschema.toml:7 error pipeline-target-type",
        "dxschema.toml:12 error file-unreadable",
        "amplify.hlsl:1 error pipeline-root-signature",
    ];
    assert_eq!(findings(&report), expected);
    assert_eq!(report.checked.iter().filter(|checked| checked.pipeline.is_none()).count(), 5);
    assert!(!report.is_ok() && report.files.iter().any(|path| path.ends_with("blur_root_wrong_space.hlsl")));
}

#[test]
fn the_policy_holds_for_shaders_and_a_linked_library_is_reported_once() {
    let shaders = r#"shaders = ["cases/reports/files/no_heap_flag.dxil", "cases/engines/library_config.dxil"]"#;
    let warnings =
        ["no_heap_flag.dxil warning root-heap-flag-missing", "library_config.dxil warning state-payload-too-large"];
    assert_eq!(findings(&check(shaders)), warnings);
    let strict = r#"policy = { deny-warnings = true, max-shader-model = "6.5", allow = ["Root-Heap-Flag-Missing"] }
        pipeline.rays.stages = ["cases/engines/library_config.dxil"]"#;
    let errors = ["no_heap_flag.dxil error shader-model-denied", "dxschema.toml:4 error state-payload-too-large"];
    assert_eq!(findings(&check(&format!("{shaders}\n{strict}"))), errors);
}

#[test]
fn a_shader_over_its_budget_fails_unless_its_pipeline_raises_that() {
    let project = r#"shaders = ["dxc/pipelines/lit_ps.dxil", "dxc/pipelines/blur_cs.dxil", "dxc/pipelines/terrain_root.dxil"]
        budget = { instructions = 400, samples = 2, live-values = 34 }"#;
    assert_eq!(findings(&check(project)), ["lit_ps.dxil error budget-exceeded", "blur_cs.dxil error budget-exceeded"]);
    let raised = r#"pipeline.blur = { stages = ["dxc/pipelines/blur_cs.dxil"], budget = { instructions = 500 } }"#;
    assert_eq!(findings(&check(&format!("{project}\n{raised}"))), ["lit_ps.dxil error budget-exceeded"]);
}

#[test]
fn a_folder_without_shaders_fails() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("built")).unwrap();
    assert!(matches!(Project::open(folder.path()), Err(Error::Unreadable { .. })));
    fs::write(folder.path().join(Project::FILE_NAME), "version = 1\nshaders = ['built', 'absent']").unwrap();
    let found = findings(&Project::open(folder.path()).unwrap().check());
    assert_eq!(found, ["absent error file-unreadable", "built error file-unreadable"]);
    assert_eq!(findings(&check("bindings.shaders = ['dxc']")), ["dxschema.toml error file-unreadable"]);
}

#[test]
fn a_mistake_is_shown_in_its_place() {
    let top = |line: &str| format!("version = 1\nshaders = ['a']\n{line}");
    let pipeline = |line: &str| top(&format!("[pipeline.a]\nstages = ['a.dxil']\n{line}"));
    for (text, marked, expected) in [
        ("shaders = ['a']".to_owned(), "", "start it with `version = 1`"),
        ("version = 2\nfuture = true".to_owned(), "2", "reads only version 1"),
        ("version = 1".to_owned(), "", "declares no shaders"),
        (top("shader = []"), "shader", "unknown field `shader`"),
        (top("hlsl-options = ['-Zpq']"), "['-Zpq']", "is not an option of DXC"),
        (top("policy.max-shader-model = 6.10"), "6.10", "expected a string"),
        (top("policy.max-shader-model = 'six'"), "'six'", "such as 6.6"),
        (top("policy.deny-features = ['dubles']"), "'dubles'", "did you mean `Doubles`?"),
        (top("policy.allow = ['link-typ']"), "'link-typ'", "did you mean `link-type`?"),
        (top("budget.sampels = 3"), "sampels", "did you mean `samples`?"),
        (top("budget = { samples = 1, tex_norm = 9 }"), "tex_norm", "limits the samples twice"),
        (top("hlsl-options = ['-I a -Zpr']"), "['-I a -Zpr']", "holds several options"),
        (top("pipeline.a.stages = []"), "[]", "at least one stage"),
        (top(r#"pipeline.a.stages = ["out\blur.dxil"]"#), r#""out\blur.dxil""#, "control character"),
        (pipeline("render-targets = ['R8G8B8A8_UNROM']"), "'R8G8B8A8_UNROM'", "did you mean `R8G8B8A8_UNORM`?"),
        (pipeline("input-layout = [{ semantic = 'A', format = 'D32_FLOAT' }]"), "'D32_FLOAT'", "cannot hold"),
        (pipeline("input-layout = [{ semantic = '7', format = 'R32_FLOAT' }]"), "'7'", "such as `TEXCOORD1`"),
        (pipeline("root-signature-name = 'A'"), "'A'", "needs a `root-signature`"),
        (pipeline("stream = 4"), "4", "0 to 3"),
    ] {
        let Err(Error::Mistake(mistake)) = parse(&text) else { panic!("{text}") };
        assert_eq!(&text[mistake.error().span()], marked, "{mistake}");
        assert!(mistake.to_string().contains(expected) && mistake.to_string().contains("dxschema.toml:"), "{mistake}");
    }
}
