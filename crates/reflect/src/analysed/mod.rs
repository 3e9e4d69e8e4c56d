//! A module with all that is worked out from it, each thing once. Flags, derived parts, rules and edits start here.

mod cause;
mod constants;
mod declarations;
mod handles;
mod mismatch;
mod scan;
mod survey;
mod target;

pub use cause::{Cause, Source};
pub use constants::ConstantRead;
use dxschema_dxil::analysis::{Analyses, CallGraph};
use dxschema_dxil::{Module, Printer, dx};
use dxschema_runtime::Container;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::runtime_data::RuntimeData;
use dxschema_runtime::shader_flags::{FeatureFlags, ModuleFlags};
use dxschema_runtime::subobjects::{StateObjectFlags, Subobject, SubobjectContent as Content};
pub use mismatch::{Flag, Mismatch};
pub use survey::{FunctionSurvey, Survey};

use crate::metadata::Metadata;
use crate::validator::Behaviour;

/// The address space of `groupshared` variables.
pub const GROUP_SHARED: u32 = 3;

/// The address space of a node's records.
pub const NODE_RECORD: u32 = 6;

/// A module that has been read and analysed.
#[derive(Clone)]
pub struct Analysed<'m> {
    pub module: &'m Module,
    pub metadata: Metadata,
    pub calls: CallGraph,
    /// Control flow, dominators and uses, which are computed on demand.
    pub analyses: Analyses<'m>,
    pub survey: Survey,
}

/// What an analysis has found in a module's code. It still holds after the module's flags, masks, names or annotations
/// have been brought up to date.
pub struct Surveyed {
    calls: CallGraph,
    survey: Survey,
}

impl<'m> Analysed<'m> {
    /// `container` is the one that holds the module, if any. Only its `RDAT` still has a library's subobjects.
    pub fn new(module: &'m Module, container: Option<&Container<'_>>) -> dx::Result<Self> {
        Self::resume(module, container, None)
    }

    /// The same, but the code is not read again if it has been surveyed.
    pub fn resume(module: &'m Module, container: Option<&Container<'_>>, known: Option<Surveyed>) -> dx::Result<Self> {
        let mut metadata = Metadata::read(module)?;
        if let Some(container) =
            container.filter(|_| metadata.kind == ShaderKind::LIBRARY && metadata.subobjects.is_empty())
        {
            // A damaged `RDAT` is reported where it is compared.
            let data = container
                .find::<RuntimeData>()
                .filter(|part| part.view::<RuntimeData>().is_ok_and(|it| !it.subobjects.is_empty()));
            metadata.subobjects =
                data.and_then(|part| part.decode_content::<RuntimeData>().ok()).unwrap_or_default().subobjects;
        }
        let Surveyed { calls, survey } = known.unwrap_or_else(|| {
            let tier_1_1 = metadata.subobjects.iter().find(|it| needs_tier_1_1(it)).map(|it| it.name.to_string());
            let calls = CallGraph::of(module);
            Surveyed { survey: Survey::new(module, &metadata, &calls, tier_1_1.as_deref()), calls }
        });
        Ok(Self { module, metadata, calls, analyses: Analyses::new(module), survey })
    }

    /// Lets go of the module, so that its metadata can be changed.
    pub fn suspend(self) -> (Metadata, Surveyed) {
        (self.metadata, Surveyed { calls: self.calls, survey: self.survey })
    }

    /// Gives each cause that is an instruction its text, which is only worth printing for a report.
    pub fn quote_instructions(&mut self) {
        let mut printer = None;
        for cause in &mut self.survey.causes {
            if let (Source::Instruction { text, .. }, Some((function, id))) = (&mut cause.source, cause.place) {
                *text = Some(quotation(
                    &printer.get_or_insert_with(|| Printer::new(self.module)).instruction(function, id),
                ));
            }
        }
    }

    /// The features that belong in `SFI0`.
    pub fn features(&self) -> FeatureFlags {
        // DXC's validator takes the flags that it does not check from the module's metadata.
        let unchecked = flags_where(ModuleFlags::validator_ignores);
        (self.flags().difference(unchecked) | (self.metadata.flags & unchecked)).to_feature()
    }

    /// The module's flags as a validator accepts them.
    pub fn flags(&self) -> ModuleFlags {
        // The subobject that set the flag may since have been stripped.
        let is_trusted = self.metadata.validator.has(Behaviour::SUBOBJECTS_SET_TIER);
        self.survey.flags
            | if is_trusted { self.metadata.flags & ModuleFlags::RAYTRACING_TIER_1_1 } else { ModuleFlags::empty() }
    }
}

/// The first line of an instruction, without its comments.
fn quotation(listed: &str) -> String {
    listed.lines().flat_map(|line| line.split(" ; ")).next().unwrap_or_default().trim().to_owned()
}

/// Whether a subobject needs ray tracing tier 1.1.
fn needs_tier_1_1(subobject: &Subobject) -> bool {
    match &subobject.content {
        Content::StateObjectConfig(config) => config.flags.contains(StateObjectFlags::ALLOW_STATE_OBJECT_ADDITIONS),
        content => matches!(content, Content::PipelineConfig1(_)),
    }
}

/// The cause of a single feature among those of `flags`.
pub fn cause_of(feature: FeatureFlags, flags: ModuleFlags, causes: &[Cause]) -> Option<&Cause> {
    let behind = feature.to_module().difference(flags_where(ModuleFlags::is_option));
    causes.iter().find(|cause| behind.contains(cause.flag)).filter(|_| flags.to_feature().contains(feature))
}

/// The flags for which a column of the table holds.
pub fn flags_where(holds: impl Fn(ModuleFlags) -> bool) -> ModuleFlags {
    ModuleFlags::values().iter().filter(|&&flag| holds(flag)).fold(ModuleFlags::empty(), |all, &flag| all | flag)
}
