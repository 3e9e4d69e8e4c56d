//! The commands that show, edit and compare containers.

mod diff;
mod edits;
mod inspect;

use std::ffi::OsStr;

use dxschema_runtime::container::PartType;
use dxschema_runtime::{Container, ContainerBuf, DigestKind, Part, PartBuf};

use crate::harness::{Run, fixtures, run_with_input};

/// The fixture `dxc/NAME.dxil`.
fn shader(name: &str) -> Vec<u8> {
    std::fs::read(fixtures().join(format!("dxc/{name}.dxil"))).unwrap()
}

/// Runs a command line, split at spaces, on standard input.
fn piped(line: &str, input: &[u8]) -> Run {
    let words: Vec<&str> = line.split(' ').collect();
    run_with_input(&words.iter().map(|word| word as &dyn AsRef<OsStr>).collect::<Vec<_>>(), input)
}

fn parse(bytes: &[u8]) -> Container<'_> {
    Container::parse(bytes).unwrap()
}

fn tags(bytes: &[u8]) -> String {
    parse(bytes).parts().map(|part| part.tag().to_string()).collect::<Vec<_>>().join(" ")
}

/// A changed copy, signed.
fn edited(bytes: &[u8], edit: impl FnOnce(&mut ContainerBuf)) -> Vec<u8> {
    let mut container = ContainerBuf::from(parse(bytes));
    edit(&mut container);
    container.sign(DigestKind::Retail).unwrap();
    container.to_bytes().unwrap()
}

/// A copy in which the model of one part is changed, signed.
fn with_model<T: Part>(bytes: &[u8], tag: PartType, edit: impl FnOnce(&mut T)) -> Vec<u8> {
    let mut model: T = parse(bytes).part(tag).unwrap().decode().unwrap();
    edit(&mut model);
    edited(bytes, |container| container.set_as(tag, &model).unwrap())
}

/// A signed shader with gaps, an unknown part, unaligned parts in reverse order, and bytes after the last part and
/// past the stated size.
fn odd_container() -> Vec<u8> {
    edited(&shader("pipelines/lit_ps"), |container| {
        container.parts.insert(1, PartBuf::new(b"Odd\x1b", b"seven!!".to_vec()));
        container.parts[2].gap = b"gap".to_vec();
        container.file_order = (0..container.parts.len()).rev().collect();
        container.slack = b"slack".to_vec();
        container.trailing = b"trailing".to_vec();
    })
}

/// A shader whose input signature is cut short.
fn damaged_container() -> Vec<u8> {
    edited(&shader("pipelines/lit_ps"), |container| container.parts[1].data.truncate(20))
}

const READERS: [&str; 7] = [
    "inspect -",
    "inspect - --json",
    "rebuild -",
    "rebuild - --compact",
    "sign -",
    "strip - --debug",
    "extract - --bitcode",
];

#[test]
fn what_is_no_container_gets_one_sentence() {
    for (line, input) in READERS.iter().flat_map(|line| [(line, &b""[..]), (line, b"float4 main();")]) {
        let run = piped(line, input).expect(1);
        assert_eq!(run.stderr, "error: standard input: this is not a DXContainer: it does not start with `DXBC`\n");
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn truncation_and_a_second_program_are_errors_with_a_place() {
    let whole = shader("pipelines/lit_ps");
    let mut twice = whole.clone();
    let at = parse(&whole).part(PartType::STAT).unwrap().offset();
    twice[at..at + 4].copy_from_slice(b"DXIL");
    for line in READERS {
        for size in [4, 31, 40, 100, whole.len() - 1] {
            let run = piped(line, &whole[..size]).expect(1);
            assert!(run.stdout.is_empty() && run.stderr.contains("offset"), "{size}: {}", run.stderr);
        }
        let run = piped(line, &whole[..whole.len() - 1]);
        assert!(run.stderr.contains("the part DXIL needs") && run.stderr.contains("cut short"), "{}", run.stderr);
        assert!(piped(line, &twice).expect(1).stderr.contains("a second DXIL part"));
    }
}

#[test]
fn a_pdb_reads_as_its_container() {
    let read = |name: &str| std::fs::read(fixtures().join("dxc/stages").join(name)).unwrap();
    let (pdb, inner) = (read("debug_slim_pdb.pdb"), read("debug_slim_pdb.pdb.dxbc"));
    for line in ["inspect -", "rebuild -", "sign - --allow-invalid", "strip - --part SRCI", "extract - --part SRCI"] {
        assert_eq!(piped(line, &pdb).expect(0).bytes, piped(line, &inner).expect(0).bytes, "{line}");
    }
}

#[test]
fn a_direct3d_9_shader_is_named_with_its_profile() {
    let old = std::fs::read(fixtures().join("cases/engines/direct3d9.pso")).unwrap();
    let said = "this is a Direct3D 9 shader (ps_3_0), not a DXContainer of shader model 4 or later";
    for line in READERS.into_iter().chain(["reflect -", "flags -", "disassemble -", "to-yaml -", "layout -"]) {
        assert_eq!(piped(line, &old).expect(1).stderr, format!("error: standard input: {said}\n"), "{line}");
    }
    assert_eq!(piped("validate - --json", &old).expect(1).json()["findings"][0]["message"], said);
}

#[test]
fn the_data_of_a_program_part_is_reflected() {
    let part = std::fs::read(fixtures().join("cases/engines/bare_program.bin")).unwrap();
    assert_eq!(piped("reflect - --json", &part).expect(0).json()["source"], "DXIL");
    piped("sign -", &part).expect(1);
}
