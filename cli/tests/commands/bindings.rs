//! `dxschema bindings`. The crate `dxschema-host` tests the code that it writes.

use std::fs;

use snapbox::str;

use crate::harness::snapshot;
use crate::harness::*;

#[test]
fn shaders_and_source_give_code_in_both_languages() {
    let [vertex, pixel] = ["lit_vs.dxil", "lit_ps.hlsl"].map(|name| fixtures().join("dxc/pipelines").join(name));
    let header =
        run(&[&"bindings", &vertex, &pixel, &"--lang", &"cpp", &"--namespace", &"engine::gpu"]).expect(0).stdout;
    assert_eq!(header.matches("struct Frame {").count(), 1);
    let shadow_map = header.split_once("namespace shadowMap {").unwrap().1.split_once('}').unwrap().0;
    assert!(
        header.contains("namespace engine::gpu {")
            && shadow_map.contains("RootParameter = 3,")
            && shadow_map.contains("TableOffset = 3;")
    );
    let rust = run(&[&"bindings", &vertex, &pixel, &"--lang", &"rust"]).expect(0).stdout;
    assert!(rust.contains("pub mod lit_vs {") && rust.contains("pub const SHADOW_MAP: Binding"), "{rust}");
}

#[test]
fn a_derived_root_signature_gives_the_root_parameters() {
    let folder = tempfile::tempdir().unwrap();
    let (shader, root) = (fixtures().join("cases/operations/structured_padding.dxil"), folder.path().join("root.rts"));
    assert!(!run(&[&"bindings", &shader, &"--lang=cpp"]).expect(0).stdout.contains("RootParameter"));
    run(&[&"root-signature", &"derive", &shader, &"-o", &root]).expect(0);
    let run = run(&[&"bindings", &shader, &"--lang=cpp", &"--root-signature", &root]).expect(0);
    assert_eq!(
        (run.stdout.matches("RootParameter").count(), &*run.stderr),
        (run.stdout.matches("Register = ").count(), "")
    );
}

#[test]
fn a_thread_group_that_cannot_be_evaluated_is_only_left_out() {
    let source = "[numthreads(asuint(4), 1, 1)] void a() {} [numthreads(2, 3, 4)] void b() {}\0";
    let run = run_with_input(&[&"bindings", &"-", &"--lang=cpp"], source.as_bytes()).expect(0);
    assert!(run.stdout.contains(" b[3] = {2, 3, 4}") && !run.stdout.contains("ThreadGroup"), "{}", run.stdout);
    snapshot(
        &run.stderr,
        str![[r#"
warning: this thread group is left out: `asuint` cannot be evaluated as part of a constant
 --> standard input:1:13
  |
1 | [numthreads(asuint(4), 1, 1)] void a() {} [numthreads(2, 3, 4)] void b() {}
  |             ^^^^^^

"#]],
    );
}

#[test]
fn a_namespace_must_compile_and_an_empty_shader_is_no_source() {
    for namespace in ["a b", "size_t", "uint32_t", "a::class"] {
        run_with_input(&[&"bindings", &"-", &"--lang=cpp", &"--namespace", &namespace], b"").expect(2);
    }
    let empty = tempfile::NamedTempFile::with_suffix(".dxil").unwrap();
    run(&[&"bindings", &empty.path(), &"--lang=cpp"]).expect(1);
    run(&[&"layout", &empty.path()]).expect(1);
}

#[test]
fn a_mistake_writes_nothing_and_no_input_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second, header, out] = ["a.hlsl", "b.hlsl", "a.h", "out.h"].map(|name| folder.path().join(name));
    fs::write(&first, "#include \"a.h\"").unwrap();
    fs::write(&header, "cbuffer Frame { float time; };").unwrap();
    fs::write(&second, "cbuffer Frame { flaot time; };").unwrap();
    let stderr = run(&[&"bindings", &first, &second, &"--lang=cpp", &"-o", &out]).expect(1).stderr;
    snapshot(
        &stderr,
        str![[r#"
error: the type `flaot` is not declared
 --> b.hlsl:1:17
  |
1 | cbuffer Frame { flaot time; };
  |                 ^^^^^

"#]],
    );
    assert!(!out.exists());
    run(&[&"bindings", &first, &"--lang=cpp", &"-o", &header]).expect(2);
    assert_eq!(fs::read_to_string(header).unwrap(), "cbuffer Frame { float time; };");
}

#[test]
fn structs_come_from_the_source_beside_a_compiled_shader_and_never_from_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let copy = |name: &str| fs::copy(fixtures().join("cases/engines").join(name), folder.path().join(name)).unwrap();
    let structs = |options: &str| {
        let code = run_in(folder.path(), &format!("bindings . --lang rust {options}")).expect(0).stdout;
        assert_eq!(code.matches("\npub mod ").count(), 1, "{code}");
        code.lines()
            .filter_map(|line| line.strip_prefix("pub struct ")?.strip_suffix(" {"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    copy("heap_struct.dxil");
    assert_eq!(
        run_in(folder.path(), "bindings . --lang rust --all-structs").expect(1).stderr,
        "error: all structs are asked for, but only HLSL source has them; add the source\n"
    );
    copy("heap_struct.hlsl");
    assert_eq!(["", "--struct Mesh", "--all-structs"].map(structs), ["Indices", "Indices Mesh", "Indices Lamp Mesh"]);
}
