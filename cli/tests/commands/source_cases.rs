//! HLSL that once got a wrong answer by default, and HLSL as engines write it.

use serde_json::Value;

use crate::harness::*;

fn defaults(line: &str) -> Run {
    run_in(&cases().join("defaults"), line)
}

fn engines(line: &str) -> Run {
    run_in(&cases().join("engines"), line)
}

#[track_caller]
fn assert_has(text: &str, pieces: &[&str]) {
    pieces.iter().for_each(|piece| assert!(text.contains(piece), "{piece:?} is not in\n{text}"));
}

/// Those of the buffers in `used`, since DXC lists no others.
fn offsets(run: Run, used: &Value) -> Value {
    let name = |value: &Value| value["name"].as_str().unwrap().to_owned();
    let members = |buffer: &Value| -> Value {
        buffer["members"].as_array().unwrap().iter().map(|member| (name(member), member["offset"].clone())).collect()
    };
    let document = run.expect(0).json();
    let buffers = document["cbuffers"].as_array().unwrap().iter().filter(|buffer| used.get(name(buffer)).is_some());
    buffers.map(|buffer| (name(buffer), members(buffer))).collect()
}

#[test]
fn with_the_options_of_dxc_the_offsets_are_its_own() {
    for folder in ["defaults", "engines"].map(|name| cases().join(name)) {
        let expected: Value = serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
        for (file, case) in expected.as_object().unwrap() {
            let layout = |options: &str| run_in(&folder, &format!("layout {file} --json {options}"));
            assert_eq!(offsets(layout(case["dxc"].as_str().unwrap()), &case["offsets"]), case["offsets"], "{file}");
            let bare = layout("");
            if bare.status == 0 || case["needs_options"] != true {
                assert_eq!(offsets(bare, &case["offsets"]), case["offsets"], "{file}");
            }
        }
    }
}

#[test]
fn what_dxc_would_not_answer_is_an_error() {
    for (line, message) in [
        ("layout missing_order.hlsl", "`order.hlsli` is not found"),
        ("layout missing_globals.hlsl", "`knobs.hlsli` is not found"),
        ("layout angle_dx.hlsl", "`dx/engine.hlsli` is not found"),
        ("layout stage_macro.hlsl", "pass the profile with `-T`"),
        ("layout shift_jis_comment.hlsl", "depends on the code page"),
        ("layout legacy_pasting.hlsl", "found `bSLOT_FOG`"),
        ("bindings --lang cpp legacy_pasting.hlsl", "-flegacy-macro-expansion"),
        ("bindings --lang cpp broken_root.hlsl", "broken_root.hlsl:2:25"),
    ] {
        let run = defaults(line).expect(1);
        assert!(run.stdout.is_empty() && run.stderr.contains(message), "{line}: {}", run.stderr);
    }
    assert_has(
        &defaults("bindings --lang cpp legacy_pasting.hlsl -flegacy-macro-expansion").expect(0).stdout,
        &["Register = 3,"],
    );
}

#[test]
fn a_name_keeps_its_meaning() {
    let code = |line: &str| defaults(&format!("bindings {line}")).expect(0).stdout;
    assert_has(&code("underscore.hlsl --lang cpp"), &["offsetof(Tuning, _Gain) == 0", "offsetof(Tuning, Gain) == 4"]);
    assert_has(&code("underscore.hlsl --lang rust"), &["pub _gain: f32, // offset 0", "pub gain: f32, // offset 4"]);
    assert_has(&code("namespaced.hlsl --lang cpp"), &["float tint[4];"]);
    let both = code("clash_a.hlsl clash_b.hlsl --lang cpp");
    assert_has(
        &both,
        &["namespace clash_a {\nstruct Draw {\n    float tint", "namespace clash_b {\nstruct Draw {\n    float fade"],
    );
    assert_eq!(both, code("clash_b.hlsl clash_a.hlsl --lang cpp"));
}

#[test]
fn thread_groups_and_root_parameters_belong_to_their_owners() {
    let code = |line: &str| defaults(&format!("bindings --lang cpp {line}")).expect(0).stdout;
    assert_has(&code("float_threads.hlsl"), &["big[3] = {8, 1, 1}", "small_[3] = {2, 1, 1}"]);
    assert_has(&code("float_threads.hlsl -E big"), &["ThreadGroup[3] = {8, 1, 1}"]);
    assert!(!code("local_root.hlsl").contains("RootParameter"));
}

#[test]
fn source_gives_what_no_binding_names() {
    let code = |line: &str| engines(&format!("bindings --lang cpp {line}")).expect(0).stdout;
    let structs = |line: &str| ["struct Lamp {", "struct Mesh {"].map(|name| code(line).contains(name));
    assert_eq!(structs("heap_struct.hlsl"), [false, false]);
    assert_eq!(structs("heap_struct.hlsl using_base.hlsl --struct Mesh"), [false, true]);
    assert_eq!(structs("heap_struct.hlsl --all-structs"), [true, true]);
    assert_has(
        &engines("bindings --lang cpp heap_struct.hlsl --struct Lam").expect(1).stderr,
        &["did you mean `Lamp`?"],
    );
    assert_has(&code("using_base.hlsl"), &["offsetof(Pass, gain) == 4"]);
    assert_has(&code("source_records.hlsl"), &["offsetof(Job, grid) == 4", "offsetof(Job, flags) == 12"]);
    let resources = [
        "ground_albedo { inline constexpr std::uint32_t Register = 4,",
        "ground_smp { inline constexpr std::uint32_t Register = 1,",
    ];
    assert_has(&code("struct_resources.hlsl"), &resources);
}
