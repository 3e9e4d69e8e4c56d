//! Which optional features a shader needs, worked out from its bitcode by DXC's rules.

pub(crate) mod calls;
mod cause;
mod declarations;
mod handles;
mod scan;
mod survey;
mod target;

pub use cause::{Cause, Source};
use dxschema::Version;
use dxschema::shader_flags::{FeatureFlags, ModuleFlags};
pub(crate) use scan::OPERATION_PREFIX;
pub(crate) use survey::{FunctionSurvey, Survey, unmangled};

use crate::BitcodeError;
use crate::dxil::metadata::Metadata;
use crate::dxil::module::Module;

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
    /// Analyses bare bitcode.
    pub fn of_bitcode(bitcode: &[u8]) -> Result<Self, BitcodeError> {
        let module = Module::parse(bitcode)?;
        let metadata = Metadata::read(&module)?;
        Ok(Self::new(&module, &metadata, Survey::new(&module, &metadata, None)?))
    }

    fn new(module: &Module<'_>, metadata: &Metadata, survey: Survey) -> Self {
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
