//! The Rust for every example in `docs/schema-language.md` and for random schemas. That it compiles without a warning is
//! the first test; the others run it.
//!
//! `DXSCHEMA_SCHEMA_SEEDS=0..200 cargo test -p language-tests` tries more random schemas.

#![no_std]
#![deny(warnings)]

extern crate alloc;

use alloc::format;
use alloc::vec::Vec;

use dxschema::codec::NumberCodec;
use dxschema::part::PartSchema;
use dxschema::visit::Visit;
use dxschema::{Error, Record, Result};

/// Something to do with records of any type.
pub trait EachRecord {
    /// Does it with `T`, of the schema named `schema`.
    fn record<T: Record + Visit + Clone + Default>(&mut self, schema: &str);
}

/// The manual's codec of the user's own: octal digits up to a NUL.
pub struct Octal;

impl NumberCodec<u32> for Octal {
    fn decode(stored: &[u8]) -> Result<(u32, usize)> {
        let digits = core::ffi::CStr::from_bytes_until_nul(stored).map_err(Error::truncated)?;
        let number = u32::from_str_radix(digits.to_str().map_err(Error::malformed)?, 8);
        Ok((number.map_err(Error::malformed)?, digits.count_bytes() + 1))
    }

    fn encode(number: u32) -> Result<Vec<u8>> {
        Ok(format!("{number:o}\0").into_bytes())
    }
}

include!(concat!(env!("OUT_DIR"), "/schemas.rs"));
