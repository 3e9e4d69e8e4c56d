//! [`Shader::assemble`] and [`Shader::with_program`], from bytes to bytes.

use dxschema_dxil::Module;
use dxschema_runtime::{Container, Finding, Result, Tag};

use crate::shader::Shader;

/// A file that has left an edit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assembly {
    /// The file.
    pub bytes: Vec<u8>,
    /// The warnings that the edit has brought.
    pub findings: Vec<Finding>,
    /// The parts that were left out because they describe a program that was replaced.
    pub dropped: Vec<Tag>,
    inherited: Vec<Finding>,
}

impl Assembly {
    /// Its warnings, and what is still wrong of all that was wrong with the input.
    pub fn validate(&self) -> Vec<Finding> {
        [&self.findings[..], &self.inherited].concat()
    }
}

impl From<Shader> for Assembly {
    fn from(shader: Shader) -> Self {
        let notes = shader.notes().clone();
        Self {
            bytes: shader.into_bytes(),
            findings: notes.findings,
            dropped: notes.dropped,
            inherited: notes.inherited,
        }
    }
}

/// [`Shader::assemble`] for bitcode.
pub fn assemble(bitcode: &[u8]) -> Result<Assembly> {
    Shader::assemble(bitcode).map(Assembly::from)
}

/// [`Shader::assemble`] for a listing.
pub fn assemble_listing(listing: &str) -> Result<Assembly> {
    Shader::assemble(listing).map(Assembly::from)
}

/// [`Shader::assemble`] for a module.
pub fn assemble_module(module: Module) -> Result<Assembly> {
    Shader::assemble(module).map(Assembly::from)
}

/// [`Shader::with_program`] for bitcode.
pub fn replace_bitcode(container: &Container<'_>, bitcode: &[u8]) -> Result<Assembly> {
    Shader::parse(container.bytes())?.with_program(bitcode).map(Assembly::from)
}

/// [`Shader::with_program`] for the listing of either compiler.
pub fn replace_listing(file: &[u8], listing: &str) -> Result<Assembly> {
    Shader::parse(file)?.with_program(listing).map(Assembly::from)
}

/// [`Shader::with_program`] for a module.
pub fn replace_module(container: &Container<'_>, module: Module) -> Result<Assembly> {
    Shader::parse(container.bytes())?.with_program(module).map(Assembly::from)
}
