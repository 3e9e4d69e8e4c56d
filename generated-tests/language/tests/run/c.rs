//! Headers compile as C and as C++ with warnings denied, and programs that use them agree with the Rust views.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use dxschema::program::Program;
use dxschema::signature::SignaturePart;
use dxschema::{Container, Part, Record};
use dxschema_codegen::project::Tables;
use tempfile::TempDir;

const WARNINGS: [&str; 6] = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"];
const C: &[&str] = &["cc", "-x", "c", "-std=c11"];
const CPP: &[&str] = &["c++", "-x", "c++", "-std=c++11"];

/// A folder that holds the header of the built-in tables, unless there is no compiler to give it to.
fn workshop() -> Option<TempDir> {
    if [C, CPP].iter().any(|compiler| Command::new(compiler[0]).arg("--version").output().is_err()) {
        corpus::skipped("cc and c++");
        return None;
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("dxschema.h"), Tables::builtin().unwrap().c().unwrap().text()).unwrap();
    Some(folder)
}

#[track_caller]
fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Builds a program of `tests/c`, which may include the built-in header and that of any schema.
fn build(compiler: &[&str], name: &str, folder: &TempDir) -> PathBuf {
    let (source, program) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/c").join(name), folder.path().join("program"));
    let mut command = Command::new(compiler[0]);
    command.args(&compiler[1..]).args(WARNINGS).args(["-I", env!("OUT_DIR"), "-I"]).arg(folder.path());
    output(command.arg(source).arg("-o").arg(&program));
    program
}

/// What `parts.c` should print.
fn listing(container: &Container<'_>) -> String {
    let mut text = String::new();
    for part in container.parts() {
        writeln!(
            text,
            "{} {}",
            dxschema::container::PartType::from(part.tag()).name().unwrap_or("?"),
            part.data().len()
        )
        .unwrap();
        if part.tag().0 == *b"DXIL" {
            let program = part.view::<Program>().unwrap();
            writeln!(text, "  {} {}.{}", program.kind, program.major_version, program.minor_version).unwrap();
        }
        let elements =
            SignaturePart::TAGS.contains(&part.tag()).then(|| part.view::<SignaturePart>().unwrap().elements);
        for element in elements.into_iter().flatten().map(Result::unwrap) {
            let (name, index, value) =
                (element.name, element.semantic_index, element.system_value.name().unwrap_or("?"));
            let (row, stream) = (element.register.map_or(-1, i64::from), element.stream.unwrap_or(0));
            writeln!(text, "  {name}{index} {value} row {row} mask {} stream {stream}", element.mask.0).unwrap();
        }
    }
    text
}

#[test]
fn a_c_program_reads_parts_and_signatures_as_the_views_do() {
    let Some(folder) = workshop() else { return };
    let containers = corpus::containers();
    let expected: String = containers.iter().map(|(_, bytes)| listing(&Container::parse(bytes).unwrap())).collect();
    assert!(expected.contains("ISG1") && expected.contains("SV_Position0 Position row 0 mask 15"));
    for compiler in [C, CPP] {
        let program = build(compiler, "parts.c", &folder);
        assert_eq!(output(Command::new(program).args(containers.iter().map(|(path, _)| path))), expected);
    }
}

#[test]
fn every_documented_and_random_header_compiles_and_c_writes_what_rust_reads() {
    let Some(folder) = workshop() else { return };
    for compiler in [C, CPP] {
        let printed = output(&mut Command::new(build(compiler, "examples.c", &folder)));
        let [header, chunk] = printed.lines().map(crate::hex::bytes).collect::<Vec<_>>().try_into().unwrap();
        let header = language_tests::records_and_parts::Header::decode(&header).unwrap();
        assert_eq!((header.magic.0, header.lod, header.skinned, header.lod_reserved), (*b"ENGN", 5, true, 0));
        assert_eq!((header.fallback.name(), header.scale), (Some("High"), [0.0, 0.0, 1.5]));
        let chunk = language_tests::byte_order_and_magic_values::Chunk::decode(&chunk).unwrap();
        assert_eq!((chunk.level, chunk.packed, chunk.checksum, &chunk.samples[..]), (0x123, true, 7, &[-2][..]));
    }
}
