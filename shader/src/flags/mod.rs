//! Which optional features a shader needs, worked out from its bitcode by DXC's rules.
//!
//! ```no_run
//! use dxschema::Container;
//! use dxschema::shader_flags::FeatureFlags;
//! use dxschema_shader::flags::Analysis;
//!
//! let bytes = std::fs::read("blur.dxil")?;
//! let analysis = Analysis::of(&Container::parse(&bytes)?)?.ok_or("not DXIL")?;
//! if let Some(cause) = analysis.cause_of(FeatureFlags::DOUBLES) {
//!     println!("a double slipped into {cause}");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod calls;
mod cause;
mod declarations;
mod handles;
mod scan;
mod survey;
mod target;

use std::cell::LazyCell;

pub use cause::{Cause, Source};
use dxschema::container::PartType;
use dxschema::program::Program;
use dxschema::shader_flags::{FeatureFlags, ModuleFlags};
use dxschema::{Container, Version};
pub(crate) use survey::{FunctionSurvey, Survey, unmangled};

use crate::BitcodeError;
use crate::assemble::Implied;
use crate::dxil::metadata::Metadata;
use crate::dxil::module::Module;
use crate::reflect::Error;

/// The flags that a module should have, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The validator version that the module is meant for. Several rules depend on it.
    pub validator_version: Version,
    /// The flags in the module's metadata.
    pub stored: ModuleFlags,
    /// The flags that belong there. Only compiler options are taken from `stored`.
    pub computed: ModuleFlags,
    /// One for each flag of `computed`, in the order of their bits.
    pub causes: Vec<Cause>,
    /// The functions that the module defines, in its order.
    pub functions: Vec<FunctionFlags>,
}

/// The flags of one function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionFlags {
    /// Its name, without mangling.
    pub name: String,
    /// What its own instructions and signatures need.
    pub own: ModuleFlags,
    /// What `RDAT` records. From validator 1.8 on, that includes the needs of every function that it can reach.
    pub combined: ModuleFlags,
}

impl Analysis {
    /// Analyses a container's `DXIL` part, or else its `ILDB`. `None` if it has neither, like a shader from FXC.
    pub fn of(container: &Container<'_>) -> Result<Option<Self>, Error> {
        let mut parts =
            [PartType::DXIL, PartType::ILDB].into_iter().filter_map(|tag| Some((tag, container.part(tag)?)));
        let Some((tag, part)) = parts.next() else { return Ok(None) };
        let implied = Implied::new(part.view::<Program>()?.bitcode, Some(container));
        let mut analysis = Self::new(implied.map_err(|error| Error::Bitcode(tag, error))?);
        analysis.name_resources(container);
        Ok(Some(analysis))
    }

    /// Analyses bare bitcode.
    pub fn of_bitcode(bitcode: &[u8]) -> Result<Self, BitcodeError> {
        Implied::new(bitcode, None).map(Self::new)
    }

    fn new(Implied { module, metadata, survey }: Implied<'_>) -> Self {
        let defined = module.functions.iter().zip(survey.functions).filter(|(function, _)| function.body.is_some());
        let functions = defined.map(|(function, FunctionSurvey { own, combined, .. })| FunctionFlags {
            name: unmangled(module.name(function.name)).to_string(),
            own,
            combined,
        });
        Self {
            validator_version: metadata.validator_version,
            stored: metadata.flags,
            computed: survey.flags,
            causes: survey.causes,
            functions: functions.collect(),
        }
    }

    /// DXC keeps the names of a shader's resources in `STAT` only. Without it, registers identify them well enough.
    fn name_resources(&mut self, container: &Container<'_>) {
        let read = || {
            Metadata::read(&Module::parse(container.part(PartType::STAT)?.view::<Program>().ok()?.bitcode).ok()?).ok()
        };
        let named = LazyCell::new(|| read().map(|metadata| metadata.resources).unwrap_or_default());
        for cause in &mut self.causes {
            let Source::Resource { name, class, space, register } = &mut cause.source else { continue };
            if name.is_empty() {
                let mut bindings = named.iter().map(|resource| &resource.binding);
                let same = bindings
                    .find(|binding| (binding.class, binding.space, binding.register) == (*class, *space, *register));
                *name = same.map(|binding| binding.name.clone()).unwrap_or_default();
            }
        }
    }

    /// The flags that belong in `SFI0`.
    pub fn features(&self) -> FeatureFlags {
        self.computed.to_feature()
    }

    /// Why the shader needs a single feature, or `None` if it does not.
    pub fn cause_of(&self, feature: FeatureFlags) -> Option<&Cause> {
        cause_of(feature, self.computed, &self.causes)
    }
}

/// The cause of a single feature among those of `flags`.
pub(crate) fn cause_of(feature: FeatureFlags, flags: ModuleFlags, causes: &[Cause]) -> Option<&Cause> {
    let behind = feature.to_module().difference(flags_where(ModuleFlags::is_option));
    causes.iter().find(|cause| behind.contains(cause.flag)).filter(|_| flags.to_feature().contains(feature))
}

/// The flags for which a column of the table holds.
pub(crate) fn flags_where(holds: impl Fn(ModuleFlags) -> bool) -> ModuleFlags {
    ModuleFlags::values().iter().filter(|&&flag| holds(flag)).fold(ModuleFlags::empty(), |all, &flag| all | flag)
}

/// A module's validator version, where 0.0 is newer than all others.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Validator(Version);

impl Validator {
    pub fn of(metadata: &Metadata) -> Self {
        Self(metadata.validator_version)
    }

    /// Whether it is older than 1.`minor`.
    pub fn is_before(self, minor: u32) -> bool {
        self.0.major == 1 && self.0.minor < minor
    }

    /// Whether it is 1.`minor`.
    pub fn is(self, minor: u32) -> bool {
        self.0 == Version::new(1, minor)
    }
}
