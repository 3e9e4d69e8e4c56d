//! Assembles the listing of either compiler.

use dxschema_diagnostic::ParseError;
use dxschema_dxil::Module;
use dxschema_fxc::Program;
use dxschema_runtime::Container;

use super::{Assembly, Error, build};
use crate::fxc::{self, Bundle, FxcError};

/// Like [`assemble`](super::assemble), for a listing as [`disassemble`](dxschema_reflect::listing::disassemble) or DXC prints it.
///
/// FXC's listing lacks the other parts, so it needs [`replace_listing`].
pub fn assemble_listing(listing: &str) -> Result<Assembly, Error> {
    if dxschema_fxc::is_listing(listing) {
        return Err(Error::Container("FXC's listing lacks the other parts, so it needs a container".to_owned()));
    }
    of_dxil(listing, None)
}

/// The container or effect `file`, with the program of `listing` in place of its own.
///
/// With a DXIL listing this is like [`replace_bitcode`](super::replace_bitcode). FXC's listing has a program for each
/// function of a library or shader of an effect, in order. The other parts then stay, and so does the kind of digest.
/// Where a program changes, `STAT` gets its counts of instructions and temporary registers, and debug information goes.
/// Use [`validate`](dxschema_validate) to learn whether `RDEF` and the signatures still agree with it.
///
/// ```
/// use dxschema_shader::{Reflection, assemble::replace_listing};
///
/// # let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/fxc");
/// # let (shader, listing) = (std::fs::read(format!("{folder}/cs_particles.dxbc"))?, std::fs::read_to_string(format!("{folder}/cs_particles.asm"))?);
/// let wider = listing.replace("dcl_thread_group 64, 1, 1", "dcl_thread_group 128, 1, 1");
/// let edited = Reflection::parse(&replace_listing(&shader, &wider)?.bytes)?;
/// assert_eq!(edited.entry_points[0].thread_group, Some([128, 1, 1]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn replace_listing(file: &[u8], listing: &str) -> Result<Assembly, Error> {
    let unreadable = |error: dxschema_runtime::Error| Error::Container(error.to_string());
    if !dxschema_fxc::is_listing(listing) {
        return of_dxil(listing, Some(&Container::parse(file).map_err(unreadable)?));
    }
    let unsuited = |error: FxcError| Error::Container(error.to_string());
    let bundle = Bundle::parse(file).map_err(unreadable)?;
    let programs =
        Program::parse_exactly(listing, bundle.shaders().map_err(unsuited)?.len()).map_err(Error::Listing)?;
    let bytes = fxc::replace_programs(bundle, programs).map_err(unsuited)?;
    Ok(Assembly { bytes, findings: Vec::new(), dropped: Vec::new(), module: None })
}

fn of_dxil(listing: &str, old: Option<&Container<'_>>) -> Result<Assembly, Error> {
    build(Module::parse(listing).map_err(Error::Listing)?, None, old).map_err(|error| match error {
        // The nodes of a parsed module know their place in its listing.
        Error::Bitcode(error) if error.bit() > 0 => {
            let start = (error.bit() / 8) as usize;
            let node = listing.get(start..).and_then(|rest| rest.lines().next()).unwrap_or_default();
            Error::Listing(ParseError::new(start..start + node.len(), error.message()))
        }
        error => error.without_bit(),
    })
}
