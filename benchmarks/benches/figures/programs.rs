//! Printing, assembling, validating, measuring, simplifying and building DXIL programs.

use std::fs;
use std::hint::black_box;

use dxschema::builder::{Builder, Emit, Resource, Stage, Type, Value};
use dxschema::container::PartType;
use dxschema::program::Program;
use dxschema::{Container, Shader, dxil};

use crate::measure::Process;

#[path = "../../../crates/builder/examples/three_shaders.rs"]
#[allow(dead_code, reason = "only one of its shaders is built")]
mod three_shaders;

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
fn counted_passes(module: &mut dxil::Module) {
    black_box(dxil::pass::simplify(module));
}

/// A compute shader that blurs with 100 taps, written out.
#[inline(never)]
fn counted_build_taps() -> dxschema::Result<Shader> {
    let mut b = Builder::new(Stage::Compute { threads: [64, 1, 1] }, (6, 6))?;
    let settings = b.constant_buffer("Settings", "b0", [("step", Type::UINT), ("gain", Type::FLOAT)])?;
    let source = b.resource("source", "t0", Resource::structured(Type::FLOAT))?;
    let target = b.resource("target", "u0", Resource::structured(Type::FLOAT))?;
    let id = b.thread_id(0)?;
    let [step, gain] = b.load_vector(&settings)?;
    let (mut index, mut sum) = (id, gain);
    for _ in 0..100 {
        index = b.add(index, step)?;
        let value = b.load(source.at(index))?;
        sum = b.fmad(value, gain, sum)?;
    }
    b.store(target.at(id), sum)?;
    b.finish()
}

/// A pixel shader of 2,250 multiplications, additions and sines, most of which take only four bytes.
#[inline(never)]
fn counted_build_arithmetic() -> dxschema::Result<Shader> {
    let mut b = Builder::new(Stage::Pixel, (6, 0))?;
    let (input, target) = (b.input("COLOR", Type::FLOAT.vector(4))?, b.output("SV_Target", Type::FLOAT.vector(4))?);
    let mut values: [Value; 4] = b.load_vector(&input)?;
    for turn in 0..1000 {
        let product = b.mul(values[turn % 4], values[(turn + 1) % 4])?;
        let sum = b.add(product, (turn % 16) as f32)?;
        values[turn % 4] = if turn % 4 == 0 { b.sin(sum)? } else { sum };
    }
    b.store_all(&target, values)?;
    b.finish()
}

#[inline(never)]
fn counted_build_example() -> dxschema::Result<Shader> {
    three_shaders::sprite_pixel((6, 6))
}

type Build = fn() -> dxschema::Result<Shader>;

const BUILDS: [(&str, Build); 3] =
    [("taps", counted_build_taps), ("arithmetic", counted_build_arithmetic), ("example", counted_build_example)];

pub fn under_callgrind() {
    for file in shaders() {
        counted_assemble(&counted_disassemble(&file));
        counted_validate(&file);
        counted_stats(&file);
        counted_passes(&mut Shader::parse(&file).unwrap().module().unwrap().clone());
    }
    for (_, build) in BUILDS {
        build().unwrap();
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
    let counted = |work: &str| {
        let count = Process::itself(UNDER_CALLGRIND).instructions(&[&format!("--toggle-collect=*counted_{work}")]);
        assert!(count > 0.0, "callgrind has not found the function");
        count
    };
    for work in ["disassemble", "assemble", "validate", "stats", "passes"] {
        let count = counted(work);
        let [of_bitcode, of_file] = [bitcode, whole].map(|bytes| count / bytes as f64);
        println!("{work}: {of_bitcode:.0} instructions a byte of that bitcode, {of_file:.0} a byte of container");
    }
    for (name, build) in BUILDS {
        let (count, bytes) = (counted(&format!("build_{name}")), printed(&build().unwrap().into_bytes()));
        println!("build, {name}: {:.0} instructions a byte of its {bytes} bytes of bitcode", count / bytes as f64);
    }
}
