//! The Rust for every example in `docs/schema-language.md` and for random schemas. That it compiles without a warning is
//! the first test; the others run it.
//!
//! `DXSCHEMA_SCHEMA_SEEDS=0..200 cargo test -p language-tests` tries more random schemas.

#![no_std]
#![deny(warnings)]

use dxschema::Record;
use dxschema::part::PartSchema;
use dxschema::visit::Visit;

/// Something to do with records of any type.
pub trait EachRecord {
    /// Does it with `T`, of the schema named `schema`.
    fn record<T: Record + Visit + Clone + Default>(&mut self, schema: &str);
}

include!(concat!(env!("OUT_DIR"), "/schemas.rs"));
