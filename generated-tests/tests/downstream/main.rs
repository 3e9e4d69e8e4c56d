//! Uses the libraries as a downstream crate does. One binary, because linking is the slow part.

mod assemble;
mod bindings;
mod bitcode;
mod constant_buffers;
mod digests;
mod expect;
mod flags;
mod include;
mod packed;
mod parts;
mod pdbs;
mod pipeline;
mod schemas;
mod signatures;
mod stored;
mod structured;
#[rustfmt::skip]
mod tables;
mod limits;
mod upstream;
