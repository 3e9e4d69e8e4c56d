//! `assemble`.

use dxschema::container::PartType;
use dxschema::program::Program;
use dxschema::{Container, DigestKind};

use crate::harness::{fixtures, run, run_with_input};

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
    assert!(container.stderr.contains("is a container already"), "{}", container.stderr);
    let text = run_with_input(&[&"assemble", &"-", &"-o", &target], b"define void @main()").expect(1);
    assert!(text.stderr.contains("this is not LLVM bitcode"), "{}", text.stderr);
    assert!(!target.exists());
}
