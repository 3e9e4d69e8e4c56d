//! What Direct3D 12's reflection interfaces say about a shader, for code that was written against them.
//!
//! The answers are those of Microsoft's libraries, quirks included: DXC's for DXIL, and FXC's for its own output. New
//! code is better served by [`Reflection`](crate::Reflection), which means the same for both compilers.

mod bindings;
mod definitions;
mod description;
mod module;
mod types;
mod usage;

pub use description::{Buffer, Description, Program, Type, Variable, input_flags};
use dxschema_runtime::Container;

use crate::reflect::{self, Error};

impl Description {
    /// Describes the shader or library in a container. It is `None` if there is neither, as in an effect.
    pub fn of(container: &Container<'_>) -> Result<Option<Self>, Error> {
        match reflect::program(container) {
            Some((tag, part)) => module::describe(container, tag, part).map(Some),
            None => definitions::describe(container),
        }
    }
}
