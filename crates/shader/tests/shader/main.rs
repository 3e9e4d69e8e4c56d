//! Tests of reflection, flags, listings and edits on the cases. One binary, because linking is the slow part.

mod assemble;
mod causes;
mod derived_parts;
mod exit;
mod fxc;
mod listings;
mod masks;
mod mesa;
mod opening;
mod rebind;
mod sources;
mod specialize;
mod statistics;
mod stats;
mod strip;
mod structured;

use std::path::{Path, PathBuf};

use dxschema_runtime::Container;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_shader::assemble::{Assembly, Source};
use dxschema_shader::dxil::Module;
use dxschema_shader::{Shader, Strictness, listing, validate};
use serde_json::Value;

/// Each container in a folder of the cases, with its bytes and its entry in `expected.json`.
fn cases(folder: &str) -> impl Iterator<Item = (PathBuf, Vec<u8>, Value)> {
    let answers: Value = serde_json::from_slice(&case(&format!("{folder}/expected.json"))).unwrap();
    corpus::case_files(folder, &["dxil"]).into_iter().map(move |path| {
        let answer = answers[path.file_name().unwrap().to_str().unwrap()].clone();
        assert!(answer.is_object(), "{path:?} has no answer");
        let bytes = case(&path);
        (path, bytes, answer)
    })
}

/// A container that DXC wrote, from the fixtures.
fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(corpus::fixtures().join(format!("dxc/{name}.dxil"))).unwrap()
}

/// A shader whose edits are not stopped by their errors.
fn lenient(file: &[u8]) -> Shader {
    Shader::parse(file).unwrap().with_strictness(Strictness::AllowInvalid)
}

/// A container around a program that may be invalid.
fn forced<'a>(source: impl Into<Source<'a>>) -> Assembly {
    Shader::assemble_with(source, Strictness::AllowInvalid).unwrap().into()
}

fn bitcode_of(container: &[u8]) -> &[u8] {
    Container::parse(container).unwrap().part(PartType::DXIL).unwrap().view::<Program>().unwrap().bitcode
}

/// The module of a container after a change to its listing.
fn edited(container: &[u8], from: &str, to: &str) -> Module {
    let listing = Module::read(bitcode_of(container)).unwrap().listing().unwrap();
    assert!(listing.contains(from), "{listing}");
    Module::parse(&listing.replace(from, to)).unwrap()
}

fn errors(container: &[u8], allow_unsigned: bool) -> Vec<String> {
    let mut options = validate::Options::default();
    options.allow_unsigned = allow_unsigned;
    validate::check(container, &options).iter().filter(|it| it.is_error()).map(ToString::to_string).collect()
}

fn case(path: &(impl AsRef<Path> + ?Sized)) -> Vec<u8> {
    std::fs::read(corpus::cases().join(path)).unwrap()
}

/// Shaders of DXC's and Mesa's that dxv accepts.
fn valid_shaders() -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
    let accepted = cases("operations").chain(cases("mesa")).filter(|(.., answer)| answer["ok"] == true);
    let stages = corpus::corpus_files("dxc/stages", &["dxil"]).into_iter();
    let stages = stages.filter(|path| !path.ends_with("unsigned_invalid.dxil")).map(|path| (path.clone(), case(&path)));
    let has_program = |file: &[u8]| Container::parse(file).unwrap().part(PartType::DXIL).is_some();
    accepted.map(|(path, bytes, _)| (path, bytes)).chain(stages.filter(move |(_, file)| has_program(file)))
}

fn text(file: &[u8]) -> String {
    listing::disassemble(file, &listing::Options::default()).unwrap()
}

/// The listing without its header.
fn module_text(file: &[u8]) -> String {
    let text = text(file);
    text[text.find("target datalayout").unwrap()..].to_owned()
}
