//! Printing, assembling and validating DXIL programs.

use std::fs;
use std::hint::black_box;

use dxschema::Container;
use dxschema::container::PartType;
use dxschema::program::Program;
use dxschema_shader::{assemble, listing, validate};

use crate::measure::Process;

/// The argument with which this program runs the work that callgrind counts.
pub const UNDER_CALLGRIND: &str = "--programs-under-callgrind";

fn shaders() -> Vec<Vec<u8>> {
    corpus::case_files("operations", &["dxil"]).into_iter().map(|path| fs::read(path).unwrap()).collect()
}

#[inline(never)]
fn counted_disassemble(file: &[u8]) -> String {
    listing::disassemble(file, &listing::Options::default()).unwrap()
}

#[inline(never)]
fn counted_assemble(text: &str) {
    black_box(assemble::assemble_listing(text).unwrap().validate());
}

#[inline(never)]
fn counted_validate(file: &[u8]) {
    black_box(validate::check(file, &validate::Options::default()));
}

pub fn under_callgrind() {
    for file in shaders() {
        counted_assemble(&counted_disassemble(&file));
        counted_validate(&file);
    }
}

pub fn instructions() {
    let files = shaders();
    let printed = |file: &Vec<u8>| {
        let container = Container::parse(file).unwrap();
        let part = container.part(PartType::ILDB).or(container.part(PartType::DXIL)).unwrap();
        part.view::<Program>().unwrap().bitcode.len()
    };
    let (bitcode, whole): (usize, usize) = (files.iter().map(printed).sum(), files.iter().map(Vec::len).sum());
    println!("{} containers of {whole} bytes, whose listings show {bitcode} bytes of bitcode", files.len());
    for work in ["disassemble", "assemble", "validate"] {
        let count = Process::itself(UNDER_CALLGRIND).instructions(&[&format!("--toggle-collect=*counted_{work}")]);
        assert!(count > 0.0, "callgrind has not found the function");
        let [of_bitcode, of_file] = [bitcode, whole].map(|bytes| count / bytes as f64);
        println!("{work}: {of_bitcode:.0} instructions a byte of that bitcode, {of_file:.0} a byte of container");
    }
}
