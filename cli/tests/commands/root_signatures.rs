//! `root-signature derive` and `compile`.

use dxschema_runtime::Container;
use dxschema_shader::root_signature;

use crate::harness::{corpus_files, fixtures, run, run_with_input};

#[test]
fn derived_text_compiles_to_the_derived_container() {
    let [vertex, pixel] =
        ["lit_vs.dxil", "lit_ps.dxil"].map(|name| fixtures().join("../examples/renderer/shaders").join(name));
    let container = run(&[&"root-signature", &"derive", &vertex, &pixel]).expect(0).bytes;
    let text = run(&[&"root-signature", &"derive", &vertex, &pixel, &"--text"]).expect(0).stdout;
    assert!(text.contains("ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT"), "{text}");
    let saved = format!("\u{feff}// ours\n{text}").replace('\n', "\r\n");
    assert_eq!(run_with_input(&[&"root-signature", &"compile", &"-"], saved.as_bytes()).expect(0).bytes, container);
    let report = run_with_input(&[&"validate", &vertex, &pixel, &"--root-signature", &"-"], &container).expect(0);
    assert_eq!(report.stdout, "ok: 2 files checked\n");
    let refused = run_with_input(&[&"root-signature", &"derive", &"-"], &container).expect(1);
    assert!(refused.stderr.contains("holds no shader"));
}

#[test]
fn compiling_gives_the_bytes_that_dxc_gives() {
    let mut compared = 0;
    for path in corpus_files("dxc", &["dxil"]) {
        let bytes = std::fs::read(&path).unwrap();
        let Some(part) = Container::parse(&bytes).unwrap().part(b"RTS0") else { continue };
        let text = root_signature::to_text(&part.decode().unwrap());
        let alone = run(&[&"extract", &path, &"--root-signature"]).expect(0).bytes;
        let compiled = run_with_input(&[&"root-signature", &"compile", &"-"], text.as_bytes()).expect(0).bytes;
        assert_eq!(compiled[20..], alone[20..], "{path:?}");
        compared += 1;
    }
    assert!(compared > 0);
}

#[test]
fn compiling_refuses_mistakes_and_writes_nothing() {
    let compile = |text: &str| run_with_input(&[&"root-signature", &"compile", &"-"], text.as_bytes());
    let misspelt = compile("CBV(b0),\n  DescriptorTabel(SRV(t0))").expect(1);
    assert!(misspelt.stderr.contains(":2:3") && misspelt.stderr.contains("DescriptorTable"), "{}", misspelt.stderr);
    let overlapping = compile("CBV(b0), CBV(b0)").expect(1);
    assert!(overlapping.stderr.contains("root-registers-overlap") && overlapping.bytes.is_empty());
    assert!(compile("").expect(0).stderr.contains("is empty"));
    assert!(compile("RootConstants(num32BitConstants=65, b0)").expect(0).stderr.contains("root-too-large"));
}
