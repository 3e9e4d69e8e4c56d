//! Building and finishing shaders, and simplifying the results.

use dxschema::builder::{Builder, Emit, Predicate, Resource, Stage, Type, Value};
use dxschema::container::PartType;
use dxschema::program::Program;
use dxschema::{Result, Shader};

use crate::measure::Process;
use crate::programs::counted_passes;

#[path = "../../../crates/builder/examples/three_shaders.rs"]
#[allow(dead_code, reason = "only one of its shaders is built")]
mod three_shaders;

/// The argument with which this program runs the work that callgrind counts. The name of a shader follows it.
pub const UNDER_CALLGRIND: &str = "--building-under-callgrind";

type Build = fn() -> Result<Shader>;

const SHADERS: [(&str, Build); 5] = [
    ("taps", taps),
    ("1,000 branches", || branches(1_000)),
    ("10,000 branches", || branches(10_000)),
    ("arithmetic", arithmetic),
    ("example", || three_shaders::sprite_pixel((6, 6))),
];

/// A compute shader that blurs with 100 taps, written out.
fn taps() -> Result<Shader> {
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
fn arithmetic() -> Result<Shader> {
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

/// A compute shader with ten instructions for each `if`. Every other condition is a constant.
fn branches(count: u32) -> Result<Shader> {
    let mut b = Builder::new(Stage::Compute { threads: [64, 1, 1] }, (6, 6))?;
    let numbers = b.resource("numbers", "u0", Resource::structured(Type::FLOAT))?;
    let (id, total) = (b.thread_id(0)?, b.variable(1.0)?);
    for turn in 0..count {
        let (index, constant) = (b.add(id, turn)?, b.add(turn, 1)?);
        let number = b.load(numbers.at(index))?;
        let is_small = b.compare(Predicate::UNSIGNED_LESS, if turn % 2 == 0 { constant } else { index }, 5)?;
        b.if_then(is_small, |b| {
            let next = b.get(total).and_then(|total| b.fmad(number, total, 2.0))?;
            b.mul(next, number).and_then(|next| b.set(total, next))
        })?;
    }
    let total = b.get(total)?;
    b.store(numbers.at(id), total)?;
    b.finish()
}

#[inline(never)]
fn counted_build(build: Build) -> Shader {
    build().unwrap()
}

pub fn under_callgrind(name: &str) {
    let (_, build) = SHADERS.into_iter().find(|&(own, _)| own == name).unwrap();
    counted_passes(&mut counted_build(build).module().unwrap().clone());
}

pub fn instructions() {
    for (name, build) in SHADERS {
        let shader = build().unwrap();
        let bytes = shader.container().unwrap().part(PartType::DXIL).unwrap().view::<Program>().unwrap().bitcode.len();
        let [build, simplify] = ["build", "passes"].map(|work| {
            Process::itself(UNDER_CALLGRIND).arg(name).instructions_in(&format!("counted_{work}")) / bytes as f64
        });
        println!(
            "{name}: {bytes} bytes of bitcode, {build:.0} instructions a byte to build, {simplify:.0} to simplify"
        );
    }
}
