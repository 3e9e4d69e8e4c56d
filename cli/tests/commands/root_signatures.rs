//! `root-signature derive` and `compile`.

use std::path::PathBuf;

use dxschema_runtime::Container;
use dxschema_shader::root_signature;
use snapbox::{file, str};

use crate::harness::{corpus_files, fixtures, run, run_with_input, snapshot};

#[test]
fn derived_text_compiles_to_the_derived_container() {
    let [vertex, pixel] =
        ["lit_vs.dxil", "lit_ps.dxil"].map(|name| fixtures().join("../examples/renderer/shaders").join(name));
    let container = run(&[&"root-signature", &"derive", &vertex, &pixel]).expect(0).bytes;
    let text = run(&[&"root-signature", &"derive", &vertex, &pixel, &"--text"]).expect(0).stdout;
    snapshot(&text, file!["../snapshots/root_signatures/derived_text_compiles_to_the_derived_container.txt"]);
    let saved = format!("\u{feff}// ours\n{text}").replace('\n', "\r\n");
    assert_eq!(run_with_input(&[&"root-signature", &"compile", &"-"], saved.as_bytes()).expect(0).bytes, container);
    let report = run_with_input(&[&"validate", &vertex, &pixel, &"--root-signature", &"-"], &container).expect(0);
    assert_eq!(report.stdout, "ok: 2 files checked\n");
    let refused = run_with_input(&[&"root-signature", &"derive", &"-"], &container).expect(1);
    snapshot(
        &refused.stderr,
        str![[r#"
error: standard input holds no shader

"#]],
    );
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
    snapshot(
        &misspelt.stderr,
        str![[r#"
error: expected `DescriptorTable`, `RootConstants`, `CBV`, `SRV`, `UAV`, `StaticSampler` or `RootFlags`, found `DescriptorTabel`
 --> standard input:2:3
  |
2 |   DescriptorTabel(SRV(t0))
  |   ^^^^^^^^^^^^^^^
  |
  = help: did you mean `DescriptorTable`?

"#]],
    );
    let overlapping = compile("CBV(b0), CBV(b0)").expect(1);
    snapshot(
        &overlapping.stderr,
        str![[r#"
error[root-registers-overlap]: RTS0 parameters[1]: root parameter 1 (b0, space 0) overlaps root parameter 0 (b0, space 0); change a register or space, or make them visible to different stages
error: standard input: nothing was written, because of 1 error; --allow-invalid overrides that

"#]],
    );
    assert!(overlapping.bytes.is_empty());
    snapshot(
        &compile("// to do\n").expect(1).stderr,
        str![[r#"
error: there is no root signature in this file
 --> standard input:1:1
  |
1 | // to do
  | ^
  |
  = help: for an empty one, write `RootFlags(0)`

"#]],
    );
    compile("RootFlags(0)").expect(0);
}

fn root_file(name: &str) -> PathBuf {
    fixtures().join(format!("cases/defaults/roots/{name}.txt"))
}

#[test]
fn what_direct3d_forbids_is_not_compiled() {
    let forbidden =
        "local_too_large local_visibility local_with_flags too_large uint_border unnormalized volatile_and_static";
    for name in forbidden.split(' ') {
        assert_eq!(run(&[&"root-signature", &"compile", &root_file(name)]).expect(1).bytes, b"", "{name}");
    }
    let forced = run(&[&"root-signature", &"compile", &root_file("too_large"), &"--allow-invalid"]).expect(0).bytes;
    snapshot(
        &run_with_input(&[&"validate", &"-"], &forced).expect(1).stdout,
        file!["../snapshots/root_signatures/what_direct3d_forbids_is_not_compiled.txt"],
    );
    let text = run(&[&"root-signature", &"compile", &root_file("version_comment"), &"--text"]).expect(0).stdout;
    assert!(text.starts_with("RootFlags"), "{text}");
}

#[test]
fn bindings_refuses_what_validate_refuses() {
    for (root, shader, reason) in
        [("addresses", "blur_cs", "is a root descriptor"), ("denied", "lit_ps", "deny it access")]
    {
        let (root, shader) = (root_file(root), fixtures().join(format!("dxc/pipelines/{shader}.dxil")));
        assert!(run(&[&"validate", &shader, &"--root-signature", &root]).expect(1).stdout.contains(reason));
        let refused = run(&[&"bindings", &shader, &"--root-signature", &root, &"--lang=cpp"]).expect(1);
        assert!(refused.stderr.contains(reason) && refused.bytes.is_empty(), "{}", refused.stderr);
    }
}

#[test]
fn a_librarys_subobject_serves_as_a_root_signature() {
    let library = fixtures().join("cases/engines/library_root_signature.dxil");
    let compiled = run_with_input(&[&"root-signature", &"compile", &"-"], b"DescriptorTable(UAV(u0))").expect(0).bytes;
    assert_eq!(run(&[&"extract", &library, &"--root-signature"]).expect(0).bytes, compiled);
    run(&[&"validate", &library, &"--root-signature", &library, &"--deny-warnings"]).expect(0);
}

#[test]
fn derive_takes_a_base_and_places_for_bindings() {
    let shader = fixtures().join("dxc/pipelines/lit_ps.dxil");
    let options =
        "root-signature derive --text --base - --root-constants material --static-sampler s0(maxAnisotropy=2)";
    let words: Vec<&str> = options.split(' ').collect();
    let arguments: Vec<&dyn AsRef<_>> = words.iter().map(|word| word as _).chain([&shader as _]).collect();
    let text = run_with_input(&arguments, b"CBV(b0)").expect(0).stdout;
    let root = root_signature::parse(&text, &Default::default()).unwrap();
    let kinds: Vec<_> = root.parameters.iter().filter_map(|it| it.parameter_type.hlsl_name()).collect();
    assert_eq!(kinds, ["CBV", "RootConstants", "DescriptorTable", "DescriptorTable"]);
    assert_eq!(root.static_samplers[0].max_anisotropy, 2);
}

#[test]
fn a_buffer_that_is_indexed_at_run_time_is_not_made_root_constants() {
    let shader = fixtures().join("cases/defaults/indexed_constants.dxil");
    let refused = run(&[&"root-signature", &"derive", &shader, &"--root-constants", &"Eyes"]).expect(1);
    snapshot(
        &refused.stderr,
        str![[r#"
error: the shader indexes `Eyes` (b0, space 0) at run time, which root constants do not allow; bind it as a `CBV`

"#]],
    );
    assert!(refused.bytes.is_empty());
}
