//! `disassemble`, `rebind` and `strip --names`.

use std::fs;

use crate::harness::{fixtures, run, run_with_input};

#[test]
fn a_listing_is_what_dxc_prints() {
    let shader = fixtures().join("dxc/pipelines/lit_ps.dxil");
    let expected = fs::read_to_string(fixtures().join("cases/listings/dxc/pipelines/lit_ps.ll")).unwrap();
    assert_eq!(run(&[&"disassemble", &shader]).expect(0).stdout, expected);
    let main = run(&[&"disassemble", &shader, &"--function", &"pixelMain"]).expect(0).stdout;
    assert!(main.starts_with("define void @pixelMain()") && expected.contains(&main), "{main}");
    assert!(
        run(&[&"disassemble", &shader, &"--function", &"other"]).expect(1).stderr.contains("it defines `pixelMain`")
    );
    run_with_input(&[&"disassemble", &"-"], b"no shader at all, but long enough for a header").expect(1);
}

#[test]
fn rebinding_says_what_the_root_signature_has_lost() {
    let shader = fixtures().join("dxc/pipelines/lit_ps.dxil");
    let moved = run(&[&"rebind", &shader, &"--move", &"shadowMap=t40,space7"]).expect(0);
    assert!(moved.stderr.contains("no longer covers `shadowMap` (t40,space7)"), "{}", moved.stderr);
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
