//! Whether all that an entry point runs suits its stage, its thread group and the shader model.

use dxschema_dxil::FunctionId;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::shader_flags::ModuleFlags;
use dxschema_runtime::shader_models::Capability;
use dxschema_runtime::stages::NodeLaunchType;
use dxschema_runtime::{Rule, Version};

use super::{Declarations, Report};
use crate::generated::module_rules as rules;
use dxschema_reflect::analysed::FunctionSurvey;
use dxschema_reflect::interface::EntryPoint;
use dxschema_reflect::mangling::unmangled;
use dxschema_reflect::metadata::Entry;

/// How many calls are followed to the function at fault. It also ends the walk around a recursion.
const DEEPEST_CALL: usize = 64;

/// A way in which a function can be unfit for an entry point.
#[derive(Clone, Copy)]
enum Conflict {
    Stage,
    Model,
    DerivativesInModel,
    DerivativesInLaunch,
    DerivativesInGroup,
    NoGroup,
}

impl Declarations<'_> {
    pub(super) fn compatibility(&self, function: FunctionId, entry: &Entry, report: &mut Report) {
        use Conflict::*;
        let needs = |id: FunctionId| &self.survey.functions[id.index()];
        let (point, model) = (&entry.point, self.metadata.shader_model);
        let mut blamed = Vec::new();
        for conflict in [Stage, Model, DerivativesInModel, DerivativesInLaunch, DerivativesInGroup, NoGroup] {
            let has_it = |&id: &FunctionId| self.module[id].is_defined() && conflict.holds(point, model, needs(id));
            let chain = std::iter::successors(Some(function).filter(has_it), |&id| self.calls.callees(id).find(has_it));
            let Some(culprit) = chain.take(DEEPEST_CALL).last() else { continue };
            if !blamed.contains(&culprit) {
                blamed.push(culprit);
                if culprit == function {
                    report.function(
                        rules::ENTRY_INCOMPATIBLE_CODE,
                        function,
                        "its code does not suit this entry point",
                    );
                } else {
                    let name = unmangled(self.module.name(culprit));
                    let message = format!("it calls `{name:.256}`, which does not suit this entry point");
                    report.function(rules::ENTRY_INCOMPATIBLE_CALLEE, function, message);
                }
            }
            let (rule, message) = conflict.explain(point, model, needs(culprit));
            report.function(rule, culprit, message);
        }
    }
}

impl Conflict {
    fn holds(self, point: &EntryPoint, model: Version, needs: &FunctionSurvey) -> bool {
        let (stage, derives) = (point.stage, needs.combined.contains(ModuleFlags::USES_DERIVATIVES));
        let launch = point.node.as_ref().filter(|_| stage == ShaderKind::NODE).map(|node| node.launch);
        let is_one_thread = launch == Some(NodeLaunchType::THREAD);
        match self {
            Self::Stage => needs.target.stages.checked_shr(stage.0).unwrap_or(0) & 1 == 0,
            Self::Model => needs.target.model > model,
            Self::DerivativesInModel => {
                derives
                    && stage.has_thread_group()
                    && stage != ShaderKind::NODE
                    && model < Capability::GROUP_DERIVATIVES.since()
            }
            Self::DerivativesInLaunch => derives && is_one_thread,
            Self::DerivativesInGroup => {
                let has_quads = match point.thread_group.unwrap_or_default() {
                    [x, 1, 1] => x % 4 == 0,
                    [x, y, _] => x % 2 == 0 && y % 2 == 0,
                };
                derives && stage.has_thread_group() && !has_quads
            }
            Self::NoGroup => {
                needs.combined.contains(ModuleFlags::REQUIRES_GROUP) && (is_one_thread || !stage.has_thread_group())
            }
        }
    }

    fn explain(self, point: &EntryPoint, model: Version, needs: &FunctionSurvey) -> (Rule, String) {
        let (stage, [x, y, z]) = (point.stage, point.thread_group.unwrap_or_default());
        let entry =
            format!("the {stage} shader `{:.256}`", unmangled(dxschema_runtime::NameRef(point.name.as_bytes())));
        match self {
            Self::Stage => (rules::CALL_STAGE, format!("it uses what the stage of {entry} lacks")),
            Self::Model => (
                rules::CALL_SHADER_MODEL,
                format!("it needs shader model {}, but the module has {model}", needs.target.model),
            ),
            Self::DerivativesInModel => (
                rules::CALL_DERIVATIVES_MODEL,
                format!(
                    "it takes derivatives, for which {entry} needs shader model {}, not {model}",
                    Capability::GROUP_DERIVATIVES.since()
                ),
            ),
            Self::DerivativesInLaunch => (
                rules::CALL_DERIVATIVES_LAUNCH,
                format!("it takes derivatives, but {entry} is launched one thread at a time"),
            ),
            Self::DerivativesInGroup => (
                rules::CALL_DERIVATIVES_QUADS,
                format!(
                    "it takes derivatives, but the {x} x {y} x {z} threads of {entry} do not divide into quads; use a \
                     row of a multiple of 4, or an even X and Y"
                ),
            ),
            Self::NoGroup => (
                rules::CALL_NEEDS_GROUP,
                format!("it uses group-shared memory or a barrier for a group, but {entry} has no thread group"),
            ),
        }
    }
}
