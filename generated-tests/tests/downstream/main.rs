//! Uses the libraries as a downstream crate does. One binary, because linking is the slow part.

mod assemble;
mod bindings;
mod bitcode;
mod checks;
mod constant_buffers;
mod digests;
mod expect;
mod flags;
mod include;
mod linking;
mod packed;
mod parts;
mod pdbs;
mod pipeline;
mod root_signature_checks;
mod root_signature_text;
mod schemas;
mod signatures;
mod structured;
#[rustfmt::skip]
mod tables;
mod limits;
mod upstream;
