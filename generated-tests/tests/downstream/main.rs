//! Uses the libraries as a downstream crate does. One binary, because linking is the slow part.

mod bindings;
mod constant_buffers;
mod expect;
mod include;
mod packed;
mod pipeline;
mod schemas;
mod signatures;
mod stored;
mod structured;
#[rustfmt::skip]
mod tables;
mod upstream;
