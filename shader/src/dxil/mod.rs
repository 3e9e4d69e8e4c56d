//! A DXIL module, read from its bitcode.

// Parts of the module are read only by analyses that are still being connected.
#![allow(dead_code)]

mod arena;
pub(crate) mod body;
pub(crate) mod metadata;
pub(crate) mod module;
pub(crate) mod nodes;
pub(crate) mod sizes;
pub(crate) mod types;
pub(crate) mod values;

pub(crate) use arena::Span;
