//! `assemble`.

use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Container, DigestKind};
use snapbox::str;

use crate::harness::{fixtures, run, run_with_input, snapshot};

#[test]
fn bitcode_becomes_a_signed_container() {
    let bytes = std::fs::read(fixtures().join("dxc/pipelines/terrain_hs.dxil")).unwrap();
    let original = Container::parse(&bytes).unwrap();
    let bitcode = original.part(PartType::DXIL).unwrap().view::<Program>().unwrap().bitcode;
    let output = run_with_input(&[&"assemble", &"-", &"-o", &"-"], bitcode).expect(0);
    assert_eq!(output.stderr, "");
    let assembled = Container::parse(&output.bytes).unwrap();
    assert_eq!(assembled.digest_kind(), DigestKind::Retail);
    let parts = |it: &Container<'_>| {
        it.parts()
            .map(|part| (part.tag(), part.data().to_vec()))
            .filter(|part| part.0 != PartType::STAT.into())
            .collect::<Vec<_>>()
    };
    assert_eq!(parts(&assembled), parts(&original));
}

#[test]
fn anything_else_is_refused_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let target = folder.path().join("out.dxil");
    let container = run(&[&"assemble", &fixtures().join("dxc/pipelines/lit_ps.dxil"), &"-o", &target]).expect(1);
    snapshot(
        &container.stderr,
        str![[r#"
error: lit_ps.dxil is a container already; `dxschema extract --bitcode` gives its module

"#]],
    );
    let text = run_with_input(&[&"assemble", &"-", &"-o", &target], b"define void @main()").expect(1);
    snapshot(
        &text.stderr,
        str![[r#"
error: expected `{`, but the listing ends
 --> standard input:1:20
  |
1 | define void @main()
  |                    ^

"#]],
    );
    let noise = run_with_input(&[&"assemble", &"-", &"-o", &target], b"\x7fELF\0\0\x01").expect(1);
    snapshot(
        &noise.stderr,
        str![[r#"
error: standard input is neither LLVM bitcode nor a listing

"#]],
    );
    assert!(!target.exists());
}

fn listing(name: &str) -> String {
    run(&[&"disassemble", &fixtures().join(name)]).expect(0).stdout
}

#[test]
fn a_listing_gives_one_container_however_it_was_saved() {
    let text = listing("dxc/pipelines/lit_vs.dxil");
    let assemble = |input: &[u8]| run_with_input(&[&"assemble", &"-", &"--strict", &"-o", &"-"], input).expect(0).bytes;
    let plain = assemble(text.as_bytes());
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin = [b"; caf\xE9\n", text.as_bytes()].concat();
    for saved in [windows.as_bytes(), &utf16, &latin] {
        assert!(assemble(saved) == plain);
    }
    let garbled = [b"!dx.named = !{!999}\n!999 = !{!\"caf\xE9\"}\n", text.as_bytes()].concat();
    let refused = run_with_input(&[&"assemble", &"-", &"-o", &"-"], &garbled).expect(1).stderr;
    assert_eq!(refused, "error: standard input: line 2 is neither UTF-8 nor UTF-16; save the file in one of those\n");
    let again = run_with_input(&[&"disassemble", &"-"], &plain).expect(0).stdout;
    assert!(again.ends_with(&text[text.find("target datalayout").unwrap()..]));
}

#[test]
fn an_error_stops_it_unless_that_is_allowed() {
    let text = listing("dxc/pipelines/blur_cs.dxil");
    let group = text.lines().find_map(|line| line.strip_prefix("; NumThreads=(")?.strip_suffix(')')).unwrap();
    let too_many = text.replace(&format!("!{{i32 {}}}", group.replace(',', ", i32 ")), "!{i32 64, i32 64, i32 1}");
    let refused = run_with_input(&[&"assemble", &"-", &"-o", &"-"], too_many.as_bytes()).expect(1);
    assert!(refused.bytes.is_empty() && refused.stderr.starts_with("error["), "{}", refused.stderr);
    let forced = run_with_input(&[&"assemble", &"-", &"--allow-invalid", &"-o", &"-"], too_many.as_bytes()).expect(0);
    assert_eq!(Container::parse(&forced.bytes).unwrap().digest_kind(), DigestKind::Retail);
    snapshot(
        &forced.stderr,
        str![[r#"
error[thread-group-size]: DXIL: the thread group of 64 x 64 x 1 has 4096 threads, but the limit is 1024
    in `main`

"#]],
    );
    assert!(refused.stderr.starts_with(&forced.stderr));
}

#[test]
fn into_keeps_the_parts_that_still_apply() {
    let shader = fixtures().join("dxc/pipelines/lit_ps.dxil");
    let text = listing("dxc/pipelines/lit_ps.dxil").replacen("fmul fast", "fadd fast", 1);
    let output =
        run_with_input(&[&"assemble", &"-", &"--into", &shader, &"--strict", &"-o", &"-"], text.as_bytes()).expect(0);
    let bytes = std::fs::read(shader).unwrap();
    let [old, new] = [&bytes, &output.bytes].map(|bytes| Container::parse(bytes).unwrap());
    let same = |tag| old.part(tag).unwrap().data() == new.part(tag).unwrap().data();
    assert!(same(PartType::RTS0) && same(PartType::STAT) && !same(PartType::DXIL) && !same(PartType::HASH));
}

#[test]
fn a_shader_is_not_replaced_by_one_without_its_root_signature_or_subobjects() {
    for (name, what) in [("pipelines/lit_ps", "root signature"), ("stages/lib_subobjects", "subobjects")] {
        let (name, folder) = (format!("dxc/{name}.dxil"), tempfile::tempdir().unwrap());
        let (original, text) = (std::fs::read(fixtures().join(&name)).unwrap(), listing(&name));
        let path = &folder.path().join("shader.dxil");
        std::fs::write(path, &original).unwrap();
        let refused = run_with_input(&[&"assemble", &"-", &"-o", &path], text.as_bytes()).expect(2);
        assert!(
            refused.stderr.contains(&format!("it would lose its {what}")) && std::fs::read(path).unwrap() == original
        );
        run_with_input(&[&"assemble", &"-", &"--into", &path, &"-o", &path], text.as_bytes()).expect(0);
    }
}
