//! Which optional features a shader needs, worked out from its bitcode by DXC's rules.
//!
//! ```no_run
//! use dxschema_runtime::Container;
//! use dxschema_runtime::shader_flags::FeatureFlags;
//! use dxschema_reflect::flags::Analysis;
//!
//! let bytes = std::fs::read("blur.dxil")?;
//! let analysis = Analysis::of(&Container::parse(&bytes)?)?.ok_or("not DXIL")?;
//! if let Some(cause) = analysis.cause_of(FeatureFlags::DOUBLES) {
//!     println!("a double slipped into {cause}");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::cell::LazyCell;

use dxschema_dxil::Module;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::shader_flags::{FeatureFlags, FeatureInfo, ModuleFlags};
use dxschema_runtime::{Container, Version};

use crate::analysed::{Analysed, FunctionSurvey, cause_of};
pub use crate::analysed::{Cause, Flag, Mismatch, Source};
use crate::mangling::unmangled;
use crate::metadata::Metadata;
use crate::reflect::Error;
use dxschema_dxil::BitcodeError;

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
    /// The features in `SFI0`, which count as none if the part is missing. Bare bitcode and PDBs need no such part.
    pub stored_features: Option<FeatureFlags>,
    /// Where `stored_features` and `stored` are wrong, as `validate` reports it.
    pub mismatches: Vec<Mismatch>,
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
        let damaged = |error: BitcodeError| Error::from(error).in_part(tag);
        let module = Module::read(part.view::<Program>()?.bitcode).map_err(damaged)?;
        let analysed = Analysed::new(&module, Some(container)).map_err(|error| damaged(error.into()))?;
        Ok(Some(Self::of_analysed(&analysed, Some(container))?))
    }

    /// Analyses bare bitcode.
    pub fn of_bitcode(bitcode: &[u8]) -> Result<Self, BitcodeError> {
        Ok(Self::new(Analysed::new(&Module::read(bitcode)?, None)?, None))
    }

    /// The same for a module that has been analysed, and the container that holds it.
    #[doc(hidden)]
    pub fn of_analysed(analysed: &Analysed<'_>, container: Option<&Container<'_>>) -> dxschema_runtime::Result<Self> {
        let mut analysed = analysed.clone();
        let Some(container) = container else { return Ok(Self::new(analysed, None)) };
        name_resources(&mut analysed.survey.causes, container);
        let features = container.view::<FeatureInfo>()?.map(|info| info.flags);
        Ok(Self::new(analysed, features.or(container.part(PartType::DXIL).map(|_| FeatureFlags::empty()))))
    }

    fn new(mut analysed: Analysed<'_>, stored_features: Option<FeatureFlags>) -> Self {
        analysed.quote_instructions();
        let of_features = stored_features.into_iter().flat_map(|stored| analysed.feature_mismatches(stored));
        let mismatches = of_features.chain(analysed.module_mismatches()).collect();
        let Analysed { module, metadata, survey, .. } = analysed;
        let functions = module.functions().filter(|&function| module[function].is_defined()).map(|function| {
            let FunctionSurvey { own, combined, .. } = survey.functions[function.index()];
            FunctionFlags { name: unmangled(module.name(function)).to_string(), own, combined }
        });
        let functions = functions.collect();
        Self {
            validator_version: metadata.validator.0,
            stored: metadata.flags,
            computed: survey.flags,
            causes: survey.causes,
            stored_features,
            mismatches,
            functions,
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

/// DXC keeps the names of a shader's resources in `STAT` only. Without it, registers identify them well enough.
fn name_resources(causes: &mut [Cause], container: &Container<'_>) {
    let read = || {
        Metadata::read(
            &Module::read_declarations(container.part(PartType::STAT)?.view::<Program>().ok()?.bitcode).ok()?,
        )
        .ok()
    };
    let named = LazyCell::new(|| read().map(|metadata| metadata.resources).unwrap_or_default());
    for cause in causes {
        let Source::Resource { name, class, space, register } = &mut cause.source else { continue };
        if name.is_empty() {
            let mut bindings = named.iter().map(|resource| &resource.binding);
            let same = bindings
                .find(|binding| (binding.class, binding.space, binding.register) == (*class, *space, *register));
            *name = same.map(|binding| binding.name.clone()).unwrap_or_default();
        }
    }
}
