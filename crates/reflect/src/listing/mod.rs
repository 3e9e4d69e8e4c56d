//! Prints a program as `dxc -dumpbin` or `fxc /dumpbin` does, with the header of comments that describes it.
//!
//! ```
//! use dxschema_reflect::listing::{self, Options};
//!
//! # let bytes = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/dxc/pipelines/lit_vs.dxil"))?;
//! let text = listing::disassemble(&bytes, &Options::default())?;
//! assert!(text.contains("; Input signature:") && text.contains("target triple = \"dxil-ms-dx\""));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bindings;
mod buffers;
mod comments;
mod dxil;
mod fxc;
mod parts;
mod signatures;
mod subobjects;
mod view_id;

#[doc(hidden)]
pub use dxil::of_module;
use dxschema_runtime::Error;
use dxschema_runtime::legacy::TokenProgram;

use crate::fxc::Bundle;

/// What to print.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Prints only the functions of a DXIL module that have this name, mangled or not, and no header.
    pub function: Option<String>,
    /// Also prints what FXC's listing rounds or leaves out. A DXIL listing loses nothing in any case.
    pub exact: bool,
}

/// The listing of a container, an effect, a PDB, a `DXIL` part's data or bare bitcode.
///
/// As in DXC, the module with debug information is preferred, and the header takes its names from `STAT`.
pub fn disassemble(file: &[u8], options: &Options) -> Result<String, Error> {
    let unwrapped = dxschema_runtime::pdb::container(file)?;
    let file = unwrapped.as_deref().unwrap_or(file);
    if let Some(bitcode) = dxil::bare_bitcode(file) {
        return dxil::of_bitcode(bitcode, options);
    }
    match Bundle::parse(file)? {
        Bundle::Shader(container) if container.find::<TokenProgram>().is_none() => {
            dxil::of_container(&container, options)
        }
        _ if options.function.is_some() => Err(Error::unsupported("only a DXIL module has functions to choose from")),
        _ => Ok(fxc::listing(file, options.exact)?),
    }
}
