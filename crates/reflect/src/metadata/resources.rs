//! The resources of the first entry point, which are those of the module.

use dxschema_dxil::dx::records::{Cbv, Resources, Sampler, Srv, Uav};
use dxschema_dxil::dx::tags::{CbvTag, ViewTag};
use dxschema_dxil::dx::{Link, Reader, Result};
use dxschema_dxil::{Instruction, Module, Type, TypeId, Value};
use dxschema_runtime::resources::{ResourceClass, ResourceKind, SamplerFeedbackType, SamplerKind};

use super::{given, string};
use crate::interface::Binding;

/// The order of `PSV0` and `RDAT`.
pub(super) const CLASSES: [ResourceClass; 4] =
    [ResourceClass::CBV, ResourceClass::SAMPLER, ResourceClass::SRV, ResourceClass::UAV];

#[derive(Clone, Debug)]
pub struct Resource {
    /// Its record. All classes have `name`, `space` and `register` in the same places.
    pub link: Link,
    /// The number by which instructions refer to it, within its class.
    pub id: u32,
    /// In a library, the global variable that instructions load. Elsewhere it is undefined.
    pub symbol: Value,
    /// Its HLSL type, with the dimensions of an array. `None` if its symbol is no pointer.
    pub pointee: Option<TypeId>,
    /// The same without the dimensions.
    pub ty: Option<TypeId>,
    /// All but `element_type` and `buffer`, which need annotations.
    pub binding: Binding,
}

pub(super) fn read(reader: &Reader<'_>, link: Link) -> Result<Vec<Resource>> {
    if link.node().is_none() {
        return Ok(Vec::new());
    }
    let Resources { srvs, uavs, cbvs, samplers, .. } = reader.record(link)?;
    let lists = [cbvs, samplers, srvs, uavs];
    let count: usize = lists.iter().map(|&list| reader.operands(list).len()).sum();
    reader.charge(count.saturating_mul(size_of::<Resource>()))?;
    let mut resources = Vec::with_capacity(count);
    for (class, list) in CLASSES.into_iter().zip(lists) {
        for link in reader.list(list) {
            resources.push(Resource::read(reader, class, link?)?);
        }
    }
    Ok(resources)
}

impl Resource {
    fn read(reader: &Reader<'_>, class: ResourceClass, link: Link) -> Result<Self> {
        /// The records of all classes start with the same operands.
        macro_rules! resource {
            ($record:ident { $($field:ident: $value:expr),* $(,)? }) => {{
                let (space, register, count) = ($record.space, $record.register, given($record.count));
                let name = string($record.name);
                let binding = Binding { name, class, space, register, count, $($field: $value,)* ..Binding::default() };
                Self::new(reader.module(), link, $record.id, $record.symbol, binding)
            }};
        }
        match class {
            ResourceClass::CBV => {
                let (cbv, mut kind): (Cbv, _) = (reader.record(link)?, ResourceKind::CBUFFER);
                for tag in reader.tags(cbv.tags) {
                    if let CbvTag::IsTextureBuffer { is_texture_buffer: true } = tag? {
                        kind = ResourceKind::TBUFFER;
                    }
                }
                Ok(resource!(cbv { kind: kind, size: Some(cbv.size) }))
            }
            ResourceClass::SAMPLER => {
                let sampler: Sampler = reader.record(link)?;
                Ok(resource!(sampler { kind: ResourceKind::SAMPLER, sampler: Some(SamplerKind(sampler.kind)) }))
            }
            ResourceClass::SRV => {
                let srv: Srv = reader.record(link)?;
                let samples = Some(srv.samples).filter(|&samples| samples != 0);
                resource!(srv { kind: srv.kind, samples: samples }).with_tags(reader, srv.tags)
            }
            _ => {
                let uav: Uav = reader.record(link)?;
                let resource = resource!(uav {
                    kind: uav.kind,
                    globally_coherent: uav.globally_coherent,
                    has_counter: uav.has_counter,
                    rasterizer_ordered: uav.rasterizer_ordered,
                });
                resource.with_tags(reader, uav.tags)
            }
        }
    }

    fn new(module: &Module, link: Link, id: u32, symbol: Value, binding: Binding) -> Self {
        let pointee = module[module.type_of(symbol)].pointee();
        let inner = |&ty: &TypeId| if let Type::Array { element, .. } = module[ty] { Some(element) } else { None };
        let ty = std::iter::successors(pointee, inner).last();
        // From shader model 6.6 a library's globals are handles, and the record casts them back to their type.
        let symbol = match module.definition(symbol) {
            Some(&Instruction::Cast { value, .. }) => value,
            _ => symbol,
        };
        Self { link, id, symbol, pointee, ty, binding }
    }

    fn with_tags(mut self, reader: &Reader<'_>, tags: Link) -> Result<Self> {
        let binding = &mut self.binding;
        for tag in reader.tags::<ViewTag>(tags) {
            let tag = tag?;
            if binding.class == ResourceClass::SRV && tag.code().uav_only() {
                reader.note_tag(tags, format_args!("an SRV has the tag {}, which only a UAV can have", tag.code()));
            }
            match tag {
                ViewTag::ComponentType { component_type } => binding.component_type = Some(component_type),
                ViewTag::Stride { bytes } => binding.stride = Some(bytes),
                ViewTag::Feedback { feedback } => binding.feedback = Some(SamplerFeedbackType(feedback.into())),
                ViewTag::UsedByAtomic { used } => binding.used_by_atomic64 = used,
                ViewTag::ReorderCoherent { coherent } => binding.reorder_coherent = coherent,
                _ => {}
            }
        }
        Ok(self)
    }
}
