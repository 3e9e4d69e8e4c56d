//! The commands on FXC's shaders, libraries and effects.

use std::path::PathBuf;

use snapbox::str;

use crate::harness::snapshot;
use crate::harness::*;

fn fixture(name: &str) -> PathBuf {
    fixtures().join("fxc").join(name)
}

#[test]
fn a_listing_is_edited_and_assembled_without_changing_a_constant() {
    let shader = fixture("ps_small_numbers.dxbc");
    let listing = run(&[&"disassemble", &shader]).expect(0).stdout.replace("rsq", "sqrt");
    let edited =
        run_with_input(&[&"assemble", &"-", &"--into", &shader, &"-o", &"-"], listing.as_bytes()).expect(0).bytes;
    let exact = run(&[&"disassemble", &shader, &"--exact"]).expect(0).stdout;
    assert_eq!(
        run_with_input(&[&"disassemble", &"-", &"--exact"], &edited).expect(0).stdout,
        exact.replace("rsq", "sqrt")
    );
}

#[test]
fn a_mistake_in_a_listing_has_its_line_and_column() {
    let arguments: [&dyn AsRef<_>; 6] = [&"assemble", &"-", &"--into", &fixture("lit_ps.dxbc"), &"-o", &"-"];
    let said = run_with_input(&arguments, b"ps_4_0\r\nmov r0.x, q1\r\n").expect(1).stderr;
    snapshot(
        &said,
        str![[r#"
error: `q` is no kind of register
 --> standard input:2:11
  |
2 | mov r0.x, q1
  |           ^
  |
  = help: its form is `mov RESULT, VALUE`

"#]],
    );
}

#[test]
fn an_fx_5_0_effect_is_no_container_but_its_shaders_are_read() {
    let effect = fixture("fx_5_glow.fxo");
    let reflection = run(&[&"reflect", &effect, &"--json"]).expect(0).json();
    assert_eq!(reflection["embedded"][1]["cbuffers"][0]["name"], "SecretLook");
    let moved = run(&[&"rebind", &effect, &"--move=SecretLook=b7", &"-o", &"-"]).expect(0).bytes;
    run_with_input(&[&"validate", &"-"], &moved).expect(0);
    assert!(run(&[&"strip", &effect, &"--names", &"-o", &"-"]).expect(1).bytes.is_empty());
}

#[test]
fn inspect_shows_a_librarys_header() {
    let report = run(&[&"inspect", &fixture("lib_functions.dxbc"), &"--json"]).expect(0).json();
    assert_eq!(report["parts"][2]["decoded"]["functions"][0]["name"], "brighten");
}
