//! What a program is assembled from.

use dxschema_diagnostic::ParseError;
use dxschema_dxil::{BitcodeError, Module, dx, unwrap_bitcode};
use dxschema_runtime::{Container, Error, Result};

use super::container::build;
use super::finishing::Masks;
use crate::exit::Draft;
use crate::mistake::mistake;

/// A program in one of its forms. Text, bytes and a [`Module`] each convert to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Source<'a> {
    /// A listing as `disassemble`, DXC or FXC prints it.
    Listing(&'a str),
    /// LLVM 3.7 bitcode, wrapped or not.
    Bitcode(&'a [u8]),
    /// A module that was parsed, built or edited.
    Module(Box<Module>),
}

impl<'a> Source<'a> {
    /// Bitcode, or else a listing in UTF-8. A byte-order mark and the NUL that ends a saved blob do not count.
    pub fn of(bytes: &'a [u8]) -> Result<Self> {
        if dxschema_dxil::is_bitcode(bytes) {
            return Ok(Self::Bitcode(bytes));
        }
        let text = str::from_utf8(bytes).map(|text| text.trim_start_matches('\u{feff}').trim_end_matches('\0'));
        let listing = text.ok().filter(|text| !text.contains('\0')).map(Self::Listing);
        listing.ok_or_else(|| Error::malformed("it is neither LLVM bitcode nor a listing in UTF-8"))
    }

    pub(super) fn fxc_listing(&self) -> Option<&'a str> {
        match *self {
            Self::Listing(listing) if dxschema_fxc::is_listing(listing) => Some(listing),
            _ => None,
        }
    }

    /// The container around a DXIL program, with what still applies of `old`.
    pub(crate) fn build(self, old: Option<&Container<'_>>, masks: Masks) -> Result<Draft> {
        // A fault in the metadata knows where its node was read from: a bit of the bitcode, or eight times a byte of text.
        let place = |error: &Error| error.cause::<dx::Error>().cloned().map(BitcodeError::from);
        match self {
            Self::Module(module) => build(*module, None, old, masks),
            Self::Bitcode(bitcode) => build(Module::read(bitcode)?, Some(unwrap_bitcode(bitcode)?), old, masks)
                .map_err(|error| place(&error).map_or(error, Error::from)),
            Self::Listing(listing) => {
                let module = Module::parse(listing).map_err(|error| mistake(listing, error))?;
                build(module, None, old, masks).map_err(|error| {
                    let Some(fault) = place(&error).filter(|fault| fault.bit() > 0) else { return error };
                    let start = (fault.bit() / 8) as usize;
                    let node = listing.get(start..).and_then(|rest| rest.lines().next()).unwrap_or_default();
                    mistake(listing, ParseError::new(start..start + node.len(), fault.message()))
                })
            }
        }
    }
}

impl<'a> From<&'a str> for Source<'a> {
    fn from(listing: &'a str) -> Self {
        Self::Listing(listing)
    }
}

impl<'a> From<&'a String> for Source<'a> {
    fn from(listing: &'a String) -> Self {
        Self::Listing(listing)
    }
}

impl<'a> From<&'a [u8]> for Source<'a> {
    fn from(bitcode: &'a [u8]) -> Self {
        Self::Bitcode(bitcode)
    }
}

impl<'a> From<&'a Vec<u8>> for Source<'a> {
    fn from(bitcode: &'a Vec<u8>) -> Self {
        Self::Bitcode(bitcode)
    }
}

impl From<Module> for Source<'_> {
    fn from(module: Module) -> Self {
        Self::Module(Box::new(module))
    }
}
