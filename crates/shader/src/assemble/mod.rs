//! Builds a container around a program, with the parts that DXC would write for it.
//!
//! [`Shader::assemble`] starts from nothing, and [`Shader::with_program`] keeps what still applies of a shader:
//!
//! ```
//! use dxschema_shader::Shader;
//!
//! # let bytes = std::fs::read(corpus::fixtures().join("dxc/pipelines/lit_ps.dxil"))?;
//! let shader = Shader::parse(&bytes)?;
//! let precise = shader.with_program(&shader.disassemble()?.replace("fmul fast", "fmul"))?;
//! assert!(precise.reflect()?.root_signature.is_some() && precise.notes().dropped.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The functions here are the same two, from bytes to bytes.

mod container;
mod finishing;
mod kept;
mod parts;
mod shorthands;
mod source;
mod statistics;

use dxschema_dxil::Module;
use dxschema_runtime::{Error, Result};
pub(crate) use finishing::Masks;
pub(crate) use parts::{derived, store};
pub use shorthands::*;
pub use source::Source;

use crate::blame::Strictness;
use crate::exit::{Digest, Draft, Input};
use crate::shader::Shader;

impl Shader {
    /// A signed container around a DXIL listing, bitcode or a [`Module`], with every part that its validator version
    /// calls for.
    ///
    /// Its flags and masks are derived from its code, unless it comes from another compiler than DXC.
    /// As in DXC, `dx.rootSignature` and `dx.subobjects` move into their parts, and debug information into `ILDB`.
    /// Bitcode that needs no change is stored as it is. A shader model in preview gets the preview marker instead of a
    /// digest, and the offline profile `lib_6_x` gets none.
    ///
    /// For a mistake in a listing, the error's [cause](Error::cause) is a [`ParseError`](dxschema_dxil::ParseError).
    pub fn assemble<'a>(source: impl Into<Source<'a>>) -> Result<Self> {
        Self::assemble_with(source, Strictness::default())
    }

    /// Like [`assemble`](Self::assemble), but stopped by more or by less.
    pub fn assemble_with<'a>(source: impl Into<Source<'a>>, strictness: Strictness) -> Result<Self> {
        let source = source.into();
        if source.fxc_listing().is_some() {
            return Err(Error::unsupported("FXC's listing lacks the other parts, so it needs a container"));
        }
        Draft { digest: Digest::Signed, ..source.build(None, masks(strictness))? }.release(Input::None, strictness)
    }

    /// Like [`assemble`](Self::assemble), for a module that names its resources and annotates their members. As in DXC,
    /// those move into a `STAT` part, beside the counters.
    pub fn assemble_with_reflection(module: Module) -> Result<Self> {
        let draft = container::build_with_statistics(module)?;
        Draft { digest: Digest::Signed, ..draft }.release(Input::None, Strictness::default())
    }

    /// This shader with another program.
    ///
    /// With DXIL this is like [`assemble`](Self::assemble), but the root signature, the subobjects, the reflection and
    /// private data stay as far as they still apply. [`notes`](Self::notes) names the parts that do not.
    ///
    /// FXC's listing has a program for each function of a library or shader of an effect, in order. The kind of digest
    /// then stays.
    pub fn with_program<'a>(&self, source: impl Into<Source<'a>>) -> Result<Self> {
        self.expect_whole()?;
        let source = source.into();
        self.release(match source.fxc_listing() {
            Some(listing) => crate::fxc::replace_programs(self.bytes(), listing)?,
            None => {
                Draft { digest: Digest::Signed, ..source.build(Some(&self.container()?), masks(self.strictness()))? }
            }
        })
    }

    /// This shader after `edit` has changed its [`module`](Self::module). It keeps its kind of digest.
    ///
    /// ```
    /// # let bytes = std::fs::read(corpus::fixtures().join("dxc/pipelines/blur_cs.dxil"))?;
    /// let anonymous = dxschema_shader::Shader::parse(&bytes)?.edit_module(|module| {
    ///     module.remove_named("llvm.ident");
    ///     Ok(())
    /// })?;
    /// assert!(!anonymous.disassemble()?.contains("llvm.ident"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn edit_module(&self, edit: impl FnOnce(&mut Module) -> Result<()>) -> Result<Self> {
        let mut module = self.module()?.clone();
        edit(&mut module)?;
        self.release(Source::from(module).build(Some(&self.container()?), Masks::Derived)?)
    }
}

/// Whoever allows an invalid shader gets the metadata that they wrote.
fn masks(strictness: Strictness) -> Masks {
    if strictness == Strictness::AllowInvalid { Masks::AsGiven } else { Masks::Derived }
}
