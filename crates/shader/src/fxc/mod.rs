//! Edits of FXC's programs, in shaders, libraries and effects.

mod assemble;
mod rebind;

pub(crate) use assemble::replace_programs;
pub(crate) use dxschema_reflect::fxc::{Bundle, FxcError};
pub(crate) use rebind::rebind;
