//! FXC's programs in their containers: shaders, libraries and effects.

mod bundle;
mod declared;

pub use bundle::{Bundle, program_of};
pub use declared::{DeclaredColumns, declared_binding, declared_columns};
