//! A module with all that is worked out from it, each thing once. Flags, derived parts, rules and edits start here.

pub(crate) mod calls;
mod cause;
mod declarations;
mod handles;
mod mismatch;
mod scan;
mod survey;
mod target;

pub use cause::{Cause, Source};
use dxschema::Container;
use dxschema::program::ShaderKind;
use dxschema::runtime_data::RuntimeData;
use dxschema::shader_flags::{FeatureFlags, ModuleFlags};
use dxschema::subobjects::{StateObjectFlags, Subobject, SubobjectContent as Content};
pub use mismatch::{Flag, Mismatch};
pub(crate) use survey::{FunctionSurvey, Survey};

use crate::bitstream::Result;
use crate::dxil::metadata::Metadata;
use crate::dxil::module::Module;
use crate::validator::Behaviour;

/// A module that has been read and analysed.
pub(crate) struct Analysed<'a> {
    pub module: Module<'a>,
    pub metadata: Metadata,
    pub survey: Survey,
}

impl<'a> Analysed<'a> {
    /// `container` is the one that holds `bitcode`, if any. Only its `RDAT` still has a library's subobjects.
    pub fn new(bitcode: &'a [u8], container: Option<&Container<'_>>) -> Result<Self> {
        let module = Module::parse(bitcode)?;
        let mut metadata = Metadata::read(&module)?;
        if let Some(container) =
            container.filter(|_| metadata.kind == ShaderKind::LIBRARY && metadata.subobjects.is_empty())
        {
            // A damaged `RDAT` is reported where it is compared.
            let data = container
                .find::<RuntimeData>()
                .filter(|part| part.view::<RuntimeData>().is_ok_and(|it| !it.subobjects.is_empty()));
            metadata.subobjects =
                data.and_then(|part| part.decode::<RuntimeData>().ok()).unwrap_or_default().subobjects;
        }
        let tier_1_1 = metadata.subobjects.iter().find(|it| needs_tier_1_1(it)).map(|it| it.name.to_string());
        let survey = Survey::new(&module, &metadata, tier_1_1.as_deref())?;
        Ok(Self { module, metadata, survey })
    }

    /// The module's flags as a validator accepts them.
    pub fn flags(&self) -> ModuleFlags {
        // The subobject that set the flag may since have been stripped.
        let is_trusted = self.metadata.validator.has(Behaviour::SUBOBJECTS_SET_TIER);
        self.survey.flags
            | if is_trusted { self.metadata.flags & ModuleFlags::RAYTRACING_TIER_1_1 } else { ModuleFlags::empty() }
    }
}

/// Whether a subobject needs ray tracing tier 1.1.
fn needs_tier_1_1(subobject: &Subobject) -> bool {
    match &subobject.content {
        Content::StateObjectConfig(config) => config.flags.contains(StateObjectFlags::ALLOW_STATE_OBJECT_ADDITIONS),
        content => matches!(content, Content::PipelineConfig1(_)),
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
