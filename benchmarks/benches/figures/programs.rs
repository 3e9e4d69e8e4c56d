//! Printing, assembling, validating, measuring and simplifying DXIL programs.

use std::fs;
use std::hint::black_box;

use dxschema::container::PartType;
use dxschema::program::Program;
use dxschema::{Container, Shader, dxil};

use crate::measure::Process;

/// The argument with which this program runs the work that callgrind counts.
pub const UNDER_CALLGRIND: &str = "--programs-under-callgrind";

fn shaders() -> Vec<Vec<u8>> {
    corpus::case_files("operations", &["dxil"]).into_iter().map(|path| fs::read(path).unwrap()).collect()
}

#[inline(never)]
fn counted_disassemble(file: &[u8]) -> String {
    Shader::parse(file).unwrap().disassemble().unwrap()
}

#[inline(never)]
fn counted_assemble(text: &str) {
    black_box(Shader::assemble(text).unwrap());
}

#[inline(never)]
fn counted_validate(file: &[u8]) {
    black_box(Shader::parse(file).unwrap().validate());
}

#[inline(never)]
fn counted_stats(file: &[u8]) {
    black_box(Shader::parse(file).unwrap().stats().unwrap());
}

#[inline(never)]
pub fn counted_passes(module: &mut dxil::Module) {
    black_box(dxil::pass::simplify(module));
}

pub fn under_callgrind() {
    for file in shaders() {
        counted_assemble(&counted_disassemble(&file));
        counted_validate(&file);
        counted_stats(&file);
        counted_passes(&mut Shader::parse(&file).unwrap().module().unwrap().clone());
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
    for work in ["disassemble", "assemble", "validate", "stats", "passes"] {
        let count = Process::itself(UNDER_CALLGRIND).instructions_in(&format!("counted_{work}"));
        let [of_bitcode, of_file] = [bitcode, whole].map(|bytes| count / bytes as f64);
        println!("{work}: {of_bitcode:.0} instructions a byte of that bitcode, {of_file:.0} a byte of container");
    }
}
