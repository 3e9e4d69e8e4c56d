//! Fixes constants or the thread group, and removes the code that this makes dead.

mod assignment;
mod members;
mod numbers;
mod patch;
mod reads;
mod thread_group;

use dxschema_dxil::{Module, pass};
use dxschema_reflect::Reflection;
use dxschema_reflect::finish::remove_unused_resources;
use dxschema_reflect::metadata::Metadata;
use dxschema_runtime::{Error, Result};

pub use self::assignment::Assignment;
use self::reads::Reads;
use crate::shader::Shader;

/// What [`Shader::specialize`] fixes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Specialization {
    /// Members of constant buffers, each with its value.
    pub constants: Vec<Assignment>,
    /// The new `numthreads`.
    pub thread_group: Option<[u32; 3]>,
}

impl Shader {
    /// This DXIL shader with constants in the place of members of its constant buffers, or with another thread group.
    ///
    /// What then follows is folded, as far as that is [exact](pass::fold_constants), and dead code is removed with the
    /// resources that only it used. All other bindings keep their names and registers, and buffers keep their layout.
    ///
    /// ```
    /// use dxschema_shader::Shader;
    /// use dxschema_shader::edit::Specialization;
    ///
    /// # let bytes = std::fs::read(corpus::fixtures().join("cases/engines/patch_me.dxil"))?;
    /// let wanted = Specialization { constants: vec!["fancy=0".parse()?], thread_group: Some([16, 4, 1]) };
    /// let plain = Shader::parse(&bytes)?.specialize(&wanted)?;
    /// assert!(!plain.disassemble()?.contains("Sin("));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn specialize(&self, wanted: &Specialization) -> Result<Self> {
        if !self.is_dxil() {
            return Err(Error::unsupported("only a DXIL program can be specialized"));
        }
        let reflection = self.reflect()?;
        self.edit_module(|module| {
            if let Some(size) = wanted.thread_group {
                thread_group::set(module, size)?;
            }
            fix(module, &reflection, &wanted.constants)?;
            pass::simplify(module);
            if remove_unused_resources(module)? {
                pass::remove_unused_declarations(module);
            }
            Ok(())
        })
    }
}

fn fix(module: &mut Module, reflection: &Reflection, assignments: &[Assignment]) -> Result<()> {
    // The passes rely on this, and the program may come from anywhere.
    module.verify().map_err(|error| Error::invalid(format_args!("the program is not well-formed: {error}")))?;
    if assignments.is_empty() {
        return Ok(());
    }
    // Code that was compiled without optimisation computes even the rows that are constant.
    pass::fold_constants(module);
    let resources = Metadata::read(module)?.resources;
    let reads = Reads::of(module, &resources)?;
    let mut fixed = Vec::new();
    for assignment in assignments {
        let scalars = assignment.scalars(module, reflection, &resources, &reads);
        fixed.extend(scalars.map_err(|error| error.context(format_args!("cannot set `{}`", assignment.target())))?);
    }
    patch::replace(module, &reads, &resources, fixed)
}
