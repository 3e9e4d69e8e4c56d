//! FXC's programs in their containers: shaders, libraries and effects.

mod assemble;
mod bundle;
mod declared;
mod error;
mod rebind;

pub(crate) use assemble::replace_programs;
pub(crate) use bundle::{Bundle, program_of};
pub(crate) use declared::declared_binding;
pub(crate) use error::FxcError;
pub(crate) use rebind::rebind;
