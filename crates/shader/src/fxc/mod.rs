//! Edits of FXC's programs, in shaders, libraries and effects.

mod arrays;
mod assemble;
mod derived;
mod parts;
mod rebind;

pub(crate) use arrays::whole_arrays;
pub(crate) use assemble::replace_programs;
pub(crate) use dxschema_reflect::fxc::Bundle;
pub(crate) use parts::edit_each;
pub(crate) use rebind::rebind;
