//! The declarations of resources.

use std::collections::BTreeMap;

use dxschema_dxil::Type;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::ResourceClass;
use dxschema_runtime::shader_flags::ModuleFlags;
use dxschema_runtime::{Finding, Record};

use super::spans::Spans;
use super::{Declarations, Report};
use crate::generated::resource_rules::{self as rules, SamplerDeclaration, View};
use dxschema_reflect::interface::Binding;
use dxschema_reflect::metadata::Resource;

impl Declarations<'_> {
    pub(super) fn resources(&self, report: &mut Report) {
        let mut taken = BTreeMap::<_, Spans<usize>>::new();
        let mut next_id = (ResourceClass::CBV, 0);
        for (at, resource) in self.metadata.resources.iter().enumerate() {
            let Binding { class, space, register, count, .. } = resource.binding;
            let mut findings = match class {
                ResourceClass::CBV => Vec::new(),
                ResourceClass::SAMPLER => {
                    SamplerDeclaration { kind: resource.binding.sampler.unwrap_or_default() }.check()
                }
                _ => self.view(resource),
            };
            let id = if next_id.0 == class { next_id.1 } else { 0 };
            next_id = (class, id + 1);
            if resource.id != id {
                let message = format!("has the id {}, but is number {id} in the list of its class", resource.id);
                findings.push(rules::RESOURCE_ID.finding(message));
            }
            if register != Binding::UNASSIGNED || self.metadata.kind != ShaderKind::LIBRARY {
                // For a range that is empty or passes the last register, DXC takes the count as its end.
                let count = count.unwrap_or(u32::MAX);
                let last = Some(register.wrapping_add(count).wrapping_sub(1)).filter(|&last| last >= register);
                let spans = taken.entry((class, space)).or_default();
                if let Err(other) = spans.claim(register.into(), last.unwrap_or(count).into(), at) {
                    let message = format!("shares a register with {}; move one of them", self.resource(other));
                    findings.push(rules::RESOURCE_OVERLAP.finding(message));
                }
            }
            self.report_resource(at, findings, report);
        }
    }

    fn view(&self, resource: &Resource) -> Vec<Finding> {
        let binding = &resource.binding;
        let texel = resource.ty.and_then(|ty| match &self.module[ty] {
            Type::Struct { members, .. } => members.first().copied(),
            _ => None,
        });
        let texel_size = texel.filter(|_| binding.kind.is_typed()).map_or(0, |ty| self.size_of(ty));
        let view = View {
            profile: self.metadata.kind,
            minor: self.metadata.shader_model.minor,
            class: binding.class,
            kind: binding.kind,
            component_type: binding.component_type.unwrap_or_default(),
            feedback: binding.feedback.unwrap_or_default(),
            samples: binding.samples.unwrap_or(0),
            stride: binding.stride.unwrap_or(0),
            texel_size: texel_size.try_into().unwrap_or(u32::MAX),
            has_counter: binding.has_counter,
            globally_coherent: binding.globally_coherent,
            reorder_coherent: binding.reorder_coherent,
            rasterizer_ordered: binding.rasterizer_ordered,
            native_16bit: self.metadata.flags.contains(ModuleFlags::NATIVE_LOW_PRECISION_MODE),
            ..View::default()
        };
        let mut findings = view.check();
        if binding.kind.is_typed() && texel.is_none() {
            let message = format!("is a {}, so its symbol must point to a struct that holds a texel", binding.kind);
            findings.push(rules::RESOURCE_SYMBOL.finding(message));
        }
        findings
    }

    /// Reports findings whose messages follow the name of a resource.
    pub(super) fn report_resource(&self, at: usize, findings: impl IntoIterator<Item = Finding>, report: &mut Report) {
        let named = |mut finding: Finding| {
            finding.message = format!("{} {}", self.resource(at), finding.message);
            finding
        };
        report.extend(None, findings.into_iter().map(named));
    }

    /// ``the SRV `albedo` (t3, space 1)``.
    fn resource(&self, at: usize) -> String {
        let Binding { ref name, class, space, register, .. } = self.metadata.resources[at].binding;
        let is_same = |other: &&Binding| (other.class, other.space, other.register) == (class, space, register);
        let name =
            if name.is_empty() { (self.named)().get(at).filter(is_same).map_or("", |it| &it.name) } else { name };
        let name = if name.is_empty() { String::new() } else { format!(" `{name:.256}`") };
        let letter = class.register_name().unwrap_or_default();
        let place = if register == Binding::UNASSIGNED {
            String::new()
        } else {
            format!(" ({letter}{register}, space {space})")
        };
        format!("the {class}{name}{place}")
    }
}
