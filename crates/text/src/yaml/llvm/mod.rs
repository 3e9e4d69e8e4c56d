//! LLVM's form, as obj2yaml and yaml2obj of LLVM 22 write and read it.

mod body;
mod container;
mod debug_info;
mod keys;
mod macros;
mod part;
mod pipeline_state;
mod program;
mod root_signature;
mod signature;
mod stage_info;
mod values;
mod warnings;

pub use container::{build, describe};
pub use macros::expand_macros;

/// The tag of its documents.
pub const TAG: &str = "!dxcontainer";
