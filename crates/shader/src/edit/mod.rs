//! What [`Shader`]'s edits take: the [`Move`]s of [`Shader::rebind`], and what [`Shader::strip`] removes.

mod compact;
mod handles;
mod moves;
mod parts;
mod programs;
mod rebind;
mod roots;
mod specialize;
mod strip;

pub use dxschema_reflect::finish::remove_unused_resources;
use dxschema_runtime::{Container, Error};
pub use moves::{Move, Register};
pub use specialize::{Assignment, Specialization};
pub use strip::Strip;

use crate::assemble::Assembly;
use crate::shader::Shader;

/// [`Shader::rebind`], from bytes to bytes.
pub fn rebind(file: &[u8], moves: &[Move]) -> Result<Assembly, Error> {
    Shader::parse(file)?.rebind(moves).map(Assembly::from)
}

/// [`Shader::strip`], from bytes to bytes.
pub fn strip(container: &Container<'_>, what: Strip) -> Result<Assembly, Error> {
    Shader::from_vec([container.bytes(), container.trailing_bytes()].concat())?.strip(what).map(Assembly::from)
}
