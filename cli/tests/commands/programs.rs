//! `disassemble`, `rebind` and `strip --names`.

use std::fs;

use snapbox::str;

use crate::harness::{fixtures, run, run_with_input, snapshot};

#[test]
fn a_listing_is_what_dxc_prints() {
    let shader = fixtures().join("dxc/pipelines/lit_ps.dxil");
    let expected = fs::read_to_string(fixtures().join("cases/listings/dxc/pipelines/lit_ps.ll")).unwrap();
    assert_eq!(run(&[&"disassemble", &shader]).expect(0).stdout, expected);
    let main = run(&[&"disassemble", &shader, &"--function", &"pixelMain"]).expect(0).stdout;
    assert!(main.starts_with("define void @pixelMain()") && expected.contains(&main), "{main}");
    snapshot(
        &run(&[&"disassemble", &shader, &"--function", &"other"]).expect(1).stderr,
        str![[r#"
error: lit_ps.dxil: the module has no function `other`; it defines `pixelMain`

"#]],
    );
    run_with_input(&[&"disassemble", &"-"], b"no shader at all, but long enough for a header").expect(1);
}

#[test]
fn the_root_signature_follows_a_binding() {
    let shader = fixtures().join("dxc/pipelines/lit_ps.dxil");
    let moved = run(&[&"rebind", &shader, &"--move", &"shadowMap=t40,space7"]).expect(0);
    assert_eq!(moved.stderr, "");
    run_with_input(&[&"validate", &"-", &"--deny-warnings"], &moved.bytes).expect(0);
    let reflected = run_with_input(&[&"reflect", &"-", &"--json"], &moved.bytes).expect(0).json();
    let binding = reflected["bindings"].as_array().unwrap().iter().find(|it| it["name"] == "shadowMap").unwrap();
    assert_eq!((binding["register"].as_u64(), binding["space"].as_u64()), (Some(40), Some(7)));

    assert!(run(&[&"rebind", &shader, &"--move", &"t0=t8"]).expect(1).bytes.is_empty());
    run(&[&"rebind", &shader, &"--move", &"t0"]).expect(2);
}

#[test]
fn a_shader_without_names_gets_no_warning() {
    let stripped = run(&[&"strip", &fixtures().join("dxc/pipelines/lit_ps.dxil"), &"--names"]).expect(0);
    assert_eq!(stripped.stderr, "");
    run_with_input(&[&"validate", &"-"], &stripped.bytes).expect(0);
    assert_eq!(run_with_input(&[&"strip", &"-", &"--reflection"], &stripped.bytes).expect(0).stderr, "");
}

#[test]
fn a_listing_may_end_as_a_blob_does_and_its_comments_tell_whose_it_is() {
    let shader = fixtures().join("fxc/ps_texture_array.dxbc");
    let listing = run(&[&"disassemble", &shader, &"--exact"]).expect(0).stdout;
    let assemble = |text: &str| run_with_input(&[&"assemble", &"-", &"--into", &shader, &"-o", &"-"], text.as_bytes());
    assert!(assemble(&format!("{listing}\0")).expect(0).bytes == fs::read(&shader).unwrap());
    let stderr = assemble(&listing.replace("\nps_5_0\n", "\n")).expect(1).stderr;
    snapshot(
        &stderr,
        str![[r#"
error: expected a profile such as `ps_5_0`, but found `dcl_globalFlags`
  --> standard input:40:1
   |
40 | dcl_globalFlags refactoringAllowed
   | ^^^^^^^^^^^^^^^

"#]],
    );
}

#[test]
fn json_escapes_what_a_terminal_would_obey() {
    let folder = tempfile::tempdir().unwrap();
    let shader = folder.path().join("é\u{9b}\u{202e}.dxil");
    fs::copy(fixtures().join("dxc/pipelines/lit_ps.dxil"), &shader).unwrap();
    let line = run(&[&"validate", &shader, &"--json"]).expect(0);
    assert!(line.stdout.contains(r"é\u009b\u202e.dxil") && line.json()["file"] == shader.to_str().unwrap());

    let listing = run(&[&"disassemble", &shader]).expect(0).stdout.replace("!\"pixelMain\"", r#"!"é\C2\9B""#);
    let renamed = run_with_input(&[&"assemble", &"-", &"-o", &"-"], listing.as_bytes()).expect(0).bytes;
    assert!(run_with_input(&[&"reflect", &"-", &"--json"], &renamed).expect(0).stdout.contains(r#""é\u009b""#));
}
