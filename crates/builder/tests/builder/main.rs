//! Tests of the crate, as one binary.

#[path = "../../examples/count_samples.rs"]
#[allow(dead_code, reason = "its `main` is not run")]
mod count_samples;
#[path = "../../examples/three_shaders.rs"]
#[allow(dead_code, reason = "its `main` is not run")]
mod three_shaders;

mod behaviour;
mod declarations;
mod generator;
mod interpreter;
mod mistakes;
mod nodes;
mod opening;
mod random;
mod shapes;

use dxschema_builder::{Builder, Result, Stage};

const MODELS: [(u32, u32); 3] = [(6, 0), (6, 6), (6, 8)];

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T>, message: &str) {
    assert_eq!(result.unwrap_err().to_string(), message);
}

fn compute() -> Builder {
    Builder::new(Stage::Compute { threads: [8, 1, 1] }, (6, 2)).unwrap()
}
