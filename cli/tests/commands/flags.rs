//! `flags`.

use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Container, ContainerBuf};
use serde_json::json;
use snapbox::{file, str};

use crate::harness::{fixtures, run, run_with_input, snapshot};

fn doubles() -> Vec<u8> {
    std::fs::read(fixtures().join("dxc/flags/doubles_divide.dxil")).unwrap()
}

fn with_features(flags: u64) -> ContainerBuf {
    let mut container = ContainerBuf::from(Container::parse(&doubles()).unwrap());
    container.set_data(PartType::SFI0, flags.to_le_bytes().to_vec());
    container
}

#[test]
fn right_flags_are_shown_with_their_causes() {
    let report = run_with_input(&[&"flags", &"-", &"--json"], &doubles()).expect(0).json();
    assert_eq!(report["stored"], json!({"feature": 33, "module": 68}));
    assert_eq!(report["computed"], report["stored"]);
    let text = run_with_input(&[&"flags", &"-"], &doubles()).expect(0).stdout;
    let row = text.lines().find(|line| line.contains("DX11_1_DoubleExtensions")).unwrap();
    let instruction = report["feature_flags"][1]["instruction"].as_str().unwrap();
    assert!(instruction.contains(" = fdiv fast double %"), "{instruction}");
    assert!(row.ends_with(&format!("(fdiv) of `main`: {instruction}")), "{text}");
}

#[test]
fn each_mismatch_is_named() {
    let bytes = with_features(1 | 1 << 14 | 1 << 60).to_bytes().unwrap();
    let report = run_with_input(&[&"flags", &"-", &"--json"], &bytes).expect(1).json();
    assert_eq!(report["computed"], json!({"feature": 33, "module": 68}));
    assert_eq!(report["mismatches"].as_array().unwrap().len(), 3);
    let text = run_with_input(&[&"flags", &"-"], &bytes).expect(1).stdout;
    snapshot(&text, file!["../snapshots/flags/each_mismatch_is_named.txt"]);
}

#[test]
fn without_bitcode_only_the_stored_features_are_shown() {
    let mut container = with_features(8);
    container.remove(PartType::DXIL);
    let bytes = container.to_bytes().unwrap();
    let report = run_with_input(&[&"flags", &"-", &"--json"], &bytes).expect(0).json();
    assert_eq!(report["stored"], json!({"feature": 8, "module": null}));
    assert_eq!(report["computed"], json!({"feature": null, "module": null}));
    snapshot(
        &run_with_input(&[&"flags", &"-"], &bytes).expect(0).stdout,
        file!["../snapshots/flags/without_bitcode_only_the_stored_features_are_shown.txt"],
    );
}

#[test]
fn bare_bitcode_is_analysed_and_damage_has_a_position() {
    let bitcode = Container::parse(&doubles()).unwrap().decode::<Program>().unwrap().unwrap().bitcode;
    let report = run_with_input(&[&"flags", &"-", &"--json"], &bitcode).expect(0).json();
    assert_eq!(report["stored"], json!({"feature": null, "module": 68}));
    snapshot(
        &run_with_input(&[&"flags", &"-"], &bitcode[..200]).expect(1).stderr,
        str![[r#"
error: standard input: bit 1595 of the bitcode: a record runs past the end of the bitcode

"#]],
    );
}

#[test]
fn a_library_lists_its_functions() {
    let text = run(&[&"flags", &fixtures().join("dxc/flags/lib_derivatives_and_groups.dxil")]).expect(0).stdout;
    assert!(text.lines().any(|line| line.contains("slope") && line.contains("UsesDerivatives")), "{text}");
}
