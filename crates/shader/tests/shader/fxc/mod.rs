//! FXC's shaders, libraries and effects.

mod edits;
mod listings;
mod rules;

use std::path::PathBuf;

use dxschema_runtime::{Container, ContainerBuf, DigestKind, Part};
use dxschema_shader::{Shader, listing, validate};

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(corpus::fixtures().join("fxc").join(name).with_extension(if name == "fx_5_glow" {
        "fxo"
    } else {
        "dxbc"
    }))
    .unwrap()
}

/// Each file with a program, and the listing that FXC printed for it, if there is one.
pub fn files() -> Vec<(PathBuf, Vec<u8>, Option<String>)> {
    let mut paths = corpus::files_below(&corpus::fixtures().join("fxc"), &["dxbc", "fxo"]);
    if corpus::whole_corpus().is_some() {
        paths.extend([corpus::case_files("fxc", &["dxbc"]), corpus::corpus_files("public", &["dxbc"])].concat());
    }
    let read = |path: PathBuf| {
        let public = path
            .strip_prefix(corpus::corpus().join("public"))
            .map(|inner| corpus::cases().join("listings/public").join(inner));
        let listing = std::fs::read_to_string(public.as_ref().unwrap_or(&path).with_extension("asm")).ok();
        let file = std::fs::read(&path).unwrap();
        (path, file, listing.filter(|listing| !listing.contains("// FX Version")))
    };
    let has_programs = |file: &[u8]| {
        let shader = Shader::parse(file).unwrap().reflect().unwrap();
        shader.holds_shader()
    };
    paths.into_iter().map(read).filter(|(_, file, _)| has_programs(file)).collect()
}

fn listed(file: &[u8], exact: bool) -> String {
    let mut options = listing::Options::default();
    options.exact = exact;
    listing::disassemble(file, &options).unwrap()
}

fn broken_rules(file: &[u8]) -> Vec<&'static str> {
    validate::check(file, &validate::Options::default()).iter().map(|finding| finding.rule).collect()
}

pub fn signed(mut parts: ContainerBuf) -> Vec<u8> {
    parts.sign(DigestKind::Retail).unwrap();
    parts.to_bytes().unwrap()
}

fn with_part<T: Part>(file: &[u8], edit: impl FnOnce(&mut T)) -> Vec<u8> {
    let container = Container::parse(file).unwrap();
    let (mut parts, mut model) = (ContainerBuf::from(container), container.decode().unwrap().unwrap());
    edit(&mut model);
    parts.set(&model).unwrap();
    signed(parts)
}

/// The file after an edit of its listing, valid or not.
fn with_text(file: &[u8], from: &str, to: &str) -> Vec<u8> {
    let listing = listed(file, false);
    assert!(listing.contains(from), "{from}");
    crate::lenient(file).with_program(&listing.replace(from, to)).unwrap().into_bytes()
}
