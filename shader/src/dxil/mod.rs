//! A DXIL module, read from its bitcode.

mod arena;
pub(crate) mod body;
pub(crate) mod metadata;
pub(crate) mod module;
pub(crate) mod nodes;
pub(crate) mod sizes;
pub(crate) mod types;
pub(crate) mod values;

pub(crate) use arena::Span;
