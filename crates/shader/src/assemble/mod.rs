//! Builds a container around a DXIL module, with the parts that DXC would write for it.
//!
//! ```no_run
//! let assembly = dxschema_shader::assemble::assemble(&std::fs::read("blur.bc")?)?;
//! std::fs::write("blur.dxil", assembly.bytes)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To change a shader, read its module, edit that, and put it back:
//!
//! ```
//! use dxschema_runtime::{Container, container::PartType, program::Program};
//! use dxschema_shader::{assemble, dxil::Module};
//!
//! # let bytes = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/dxc/pipelines/blur_cs.dxil"))?;
//! let container = Container::parse(&bytes)?;
//! let mut module = Module::read(container.part(PartType::DXIL).ok_or("not DXIL")?.view::<Program>()?.bitcode)?;
//! module.remove_named("llvm.ident");
//! let assembly = assemble::replace_module(&container, module)?;
//! assert!(assembly.dropped.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod kept;
mod listing;
mod parts;

use dxschema_dxil::{Module, unwrap_bitcode};
use dxschema_runtime::Part;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Container, ContainerBuf, Finding, Tag};
pub use listing::{assemble_listing, replace_listing};
pub(crate) use parts::store;

use dxschema_reflect::debug_info;
pub use dxschema_reflect::derived::Error;
use dxschema_validate as validate;

/// A container that was built around a module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assembly {
    /// The container.
    pub bytes: Vec<u8>,
    /// Where the flags in the module's metadata are wrong, which is not corrected, and what is wrong with a root
    /// signature or subobjects that were moved. [`validate`](Self::validate) finds all else.
    pub findings: Vec<Finding>,
    /// The parts of the old container that were left out, because they describe the program that was replaced.
    pub dropped: Vec<Tag>,
    /// What was written, if the container holds no other program.
    module: Option<Module>,
}

impl Assembly {
    /// Its own findings, and all that [`validate::check`] finds in the container as it was built. That the container may
    /// be unsigned is none.
    pub fn validate(&self) -> Vec<Finding> {
        let mut options = validate::Options::default();
        options.allow_unsigned = true;
        let checked = match &self.module {
            Some(module) => validate::check_assembled(&self.bytes, module, &options),
            None => validate::check(&self.bytes, &options),
        };
        let own: Vec<Finding> = self.findings.iter().filter(|own| !checked.contains(own)).cloned().collect();
        [own, checked].concat()
    }
}

/// Derives every part that the module's validator version calls for, and signs the result.
///
/// As in DXC, `dx.rootSignature` and `dx.subobjects` move into their parts, and debug information into `ILDB`. Bitcode
/// without any of them is stored as it is, less LLVM's wrapper. A shader model in preview gets the preview marker
/// instead of a digest, and the offline profile `lib_6_x` gets none.
pub fn assemble(bitcode: &[u8]) -> Result<Assembly, Error> {
    build(Module::read(bitcode)?, Some(unwrap_bitcode(bitcode)?), None)
}

/// Like [`assemble`], for a module that was parsed, built or edited.
pub fn assemble_module(module: Module) -> Result<Assembly, Error> {
    build(module, None, None).map_err(Error::without_bit)
}

/// Like [`assemble`], but keeps what still applies of `container`.
///
/// That is its root signature and subobjects unless the module has its own, its compiler version, private and unknown
/// parts, `STAT` if the resources and entry points are the same, and the debug parts if the bitcode is.
pub fn replace_bitcode(container: &Container<'_>, bitcode: &[u8]) -> Result<Assembly, Error> {
    build(Module::read(bitcode)?, Some(unwrap_bitcode(bitcode)?), Some(container))
}

/// Like [`replace_bitcode`], for a module that was parsed, built or edited.
pub fn replace_module(container: &Container<'_>, module: Module) -> Result<Assembly, Error> {
    build(module, None, Some(container)).map_err(Error::without_bit)
}

/// `bitcode` is what `module` was read from, if it has not changed since.
fn build(mut module: Module, bitcode: Option<&[u8]>, old: Option<&Container<'_>>) -> Result<Assembly, Error> {
    let mut container = ContainerBuf::new();
    let whole = || bitcode.map_or_else(|| module.write(), |bitcode| Ok(bitcode.to_vec()));
    let for_debuggers = debug_info::is_in(&module).then(whole).transpose()?;
    let is_stripped = for_debuggers.is_some() && debug_info::strip(&mut module);
    let stored = parts::write(&mut container, &mut module, bitcode.filter(|_| !is_stripped), old)?;
    if let (Some(bitcode), Some(program)) = (for_debuggers, container.part(PartType::DXIL)) {
        let mut program = Program::decode(program, container.context(PartType::DXIL))?;
        program.bitcode = bitcode;
        container.set_as(PartType::ILDB, &program)?;
    }
    let has_own_root = container.parts.iter().any(|part| part.tag == PartType::RTS0.into());
    let dropped = old.map(|old| kept::carry_over(old, &stored, &mut container)).unwrap_or_default();
    // Parts that DXC does not write go before the private one, which it demands last.
    let private = PartType::PRIV.dxc_order();
    container.parts.sort_by_key(|part| PartType::from(part.tag).dxc_order().map_or((private, 0), |it| (Some(it), 1)));
    container.sign(stored.digest)?;
    let (bytes, mut findings) = (container.to_bytes()?, stored.findings);
    if has_own_root {
        let is_of_root = |finding: &Finding| finding.is_error() && finding.part == Some(PartType::RTS0.into());
        findings.extend(validate::check(&bytes, &validate::Options::default()).into_iter().filter(is_of_root));
    }
    let module = Some(module).filter(|module| old.is_none() && module.irregularities().is_empty());
    Ok(Assembly { bytes, findings, dropped, module })
}
