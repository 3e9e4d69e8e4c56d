//! The limits that a pipeline declares, and the shaders against them.

use std::collections::{BTreeMap, HashMap};

use dxschema_diagnostic::quoted;
use dxschema_dxil::dx::Reader;
use dxschema_dxil::dx::records::NamedNode;
use dxschema_dxil::{DataLayout, Module, op, operation};
use dxschema_reflect::analysed::Analysed;
use dxschema_reflect::associations::{Setting, class};
use dxschema_root_signature::pieces::about;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::shader_models::Capability;
use dxschema_runtime::subobjects::{Subobject, SubobjectContent, SubobjectKind};
use dxschema_runtime::{Finding, Record};

use super::rules::{self, RayLimits};
use super::{Export, ROOT_SIGNATURES, StateObject};

pub(super) fn check(state: &StateObject<'_>) -> Vec<Finding> {
    let (mut findings, mut first) = (Vec::new(), BTreeMap::<SubobjectKind, Setting<'_>>::new());
    for &setting in state.associations.settings.iter().filter(|it| !ROOT_SIGNATURES.contains(&it.subobject.kind)) {
        let (own, earlier) = (setting.subobject, first.entry(class(setting.subobject)).or_insert(setting));
        let attribute_size = own.content.as_shader_config().map_or(0, |config| config.max_attribute_size);
        let limits = RayLimits { depth: depth(own).unwrap_or(0), attribute_size, ..RayLimits::default() };
        findings.extend(limits.check().into_iter().map(|finding| about(&name(own), finding)));
        if earlier.meaning != setting.meaning {
            let (one, other) = (name(earlier.subobject), name(own));
            let message = format!("{one} and {other} differ, but a state object has one such configuration");
            findings.push(rules::STATE_CONFIG_MISMATCH.finding(message));
        }
    }
    let code = state.libraries.iter().map(|library| library.code.filter(|_| !first.is_empty()));
    let traces: Vec<_> = code.map(|code| code.map(|code| traces(code.module)).unwrap_or_default()).collect();
    for export in state.exports.iter().filter(|export| export.function.stage.is_ray_tracing()) {
        // One configuration holds for the whole pipeline, whatever it is associated with.
        let config = |kind| {
            let applied = state.associations.applied(kind, export.library, export.function).map(|it| it.setting);
            applied.or_else(|| first.get(&kind).copied()).map(|setting| setting.subobject)
        };
        let sent = traces[export.library].get(export.function.mangled_name.as_bytes()).copied();
        if let Some(config) = config(SubobjectKind::RAYTRACING_SHADER_CONFIG) {
            let is_limited = !state.libraries[export.library].code.is_some_and(sizes_its_payloads);
            findings.extend(payload(export, sent, config).filter(|_| is_limited));
            findings.extend(attributes(export, config));
        }
        let config = config(SubobjectKind::RAYTRACING_PIPELINE_CONFIG).filter(|_| sent.is_some());
        findings.extend(config.and_then(|config| recursion(export, config)));
    }
    findings
}

fn name(subobject: &Subobject) -> String {
    quoted(subobject.name.as_bytes())
}

fn depth(config: &Subobject) -> Option<u32> {
    match &config.content {
        SubobjectContent::PipelineConfig(config) => Some(config.max_recursion_depth),
        SubobjectContent::PipelineConfig1(config) => Some(config.max_recursion_depth),
        _ => None,
    }
}

/// The largest payload of each function that traces rays, by its mangled name.
fn traces(module: &Module) -> HashMap<&[u8], u64> {
    let (layout, mut traces) = (DataLayout::new(module), HashMap::new());
    for (function, _, call) in operation::calls(module) {
        let payload = call.view().map(|op::TraceRay { payload, .. }| payload);
        if let Some(payload) = payload.or_else(|| call.view().map(|op::HitObjectTraceRay { payload, .. }| payload)) {
            let size = module[module.type_of(payload)].pointee().map_or(0, |ty| layout.size_of(ty));
            let largest = traces.entry(module.name(function).0).or_insert(0);
            *largest = size.max(*largest);
        }
    }
    traces
}

fn sizes_its_payloads(code: &Analysed<'_>) -> bool {
    code.metadata.shader_model >= Capability::SELF_SIZED_PAYLOADS.since()
        && Reader::new(code.module).named(NamedNode::PAYLOAD_ANNOTATIONS).len() > 0
}

fn payload(export: &Export<'_>, sent: Option<u64>, config: &Subobject) -> Option<Finding> {
    let limit = config.content.as_shader_config()?.max_payload_size;
    let taken = export.point.filter(|point| point.stage != ShaderKind::CALLABLE).and_then(|point| point.payload_size);
    let size = taken.map(u64::from).max(sent).filter(|&size| size > limit.into())?;
    let (function, config) = (quoted(&export.function.name), name(config));
    let message =
        format!("{function} has a payload of {size} bytes, but {config} allows {limit}; raise that to {size}");
    Some(rules::STATE_PAYLOAD_TOO_LARGE.finding(message))
}

fn attributes(export: &Export<'_>, config: &Subobject) -> Option<Finding> {
    let limit = config.content.as_shader_config()?.max_attribute_size;
    let size = export.point?.attribute_size.filter(|&size| size > limit)?;
    let (function, config) = (quoted(&export.function.name), name(config));
    let message = format!("{function} has attributes of {size} bytes, but {config} allows {limit}");
    Some(rules::STATE_ATTRIBUTES_TOO_LARGE.finding(message))
}

/// For a function that traces rays. Any but a ray generation shader is already at depth 1.
fn recursion(export: &Export<'_>, config: &Subobject) -> Option<Finding> {
    let needed = if export.function.stage == ShaderKind::RAY_GENERATION { 1 } else { 2 };
    let depth = depth(config).filter(|&depth| depth < needed)?;
    let (function, config) = (quoted(&export.function.name), name(config));
    let message =
        format!("{function} traces rays, which needs a recursion depth of {needed}, but {config} has {depth}");
    Some(rules::STATE_RECURSION_TOO_SHALLOW.finding(message))
}
