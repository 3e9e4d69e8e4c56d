//! FXC's programs in their containers: shaders, libraries and effects.

mod bundle;
mod declared;

pub use bundle::{Bundle, program_of};
pub use declared::declared_binding;
