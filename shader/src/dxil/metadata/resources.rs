//! `dx.resources`.

use dxschema::components::ComponentType;
use dxschema::resources::{ResourceClass, ResourceKind, SamplerFeedbackType, SamplerKind};

use super::field::Field;
use crate::allowance::ITEM;
use crate::bitstream::Result;
use crate::dxil::module::Module;
use crate::dxil::types::{Type, TypeId};
use crate::dxil::values::{ValueId, ValueKind};
use crate::generated::metadata::ResourceTag;
use crate::interface::Binding;

/// How deeply arrays may nest.
pub(crate) const MAX_DIMENSIONS: usize = 32;

#[derive(Debug)]
pub(crate) struct Resource {
    /// The number by which instructions refer to it, within its class.
    pub id: u32,
    /// In a library, the global variable that instructions load. Elsewhere it is undefined.
    pub symbol: Option<ValueId>,
    /// Its HLSL type, without the dimensions of an array.
    pub ty: Option<TypeId>,
    /// All but `element_type` and `buffer`, which need annotations.
    pub binding: Binding,
}

pub(super) fn read(module: &Module<'_>, lists: Field<'_>) -> Result<Vec<Resource>> {
    let [srvs, uavs, buffers, samplers] = lists.list("the lists of resources")?.first()?;
    let mut resources = Vec::new();
    for (class, records) in [
        (ResourceClass::CBV, buffers),
        (ResourceClass::SAMPLER, samplers),
        (ResourceClass::SRV, srvs),
        (ResourceClass::UAV, uavs),
    ] {
        for record in records.list("a list of resources")?.iter() {
            resources.push(Resource::read(module, class, record)?);
        }
    }
    Ok(resources)
}

impl Resource {
    fn read(module: &Module<'_>, class: ResourceClass, record: Field<'_>) -> Result<Self> {
        let record = record.list("a resource")?;
        record.charge(2 * ITEM)?;
        let [id, symbol, name, space, register, count, first] = record.first()?;
        let mut binding = Binding {
            name: name.text()?,
            class,
            space: space.u32()?,
            register: register.u32()?,
            count: Some(count.u32()?).filter(|&count| count != u32::MAX),
            ..Binding::default()
        };
        match class {
            ResourceClass::CBV => (binding.kind, binding.size) = (ResourceKind::CBUFFER, Some(first.u32()?)),
            ResourceClass::SAMPLER => {
                (binding.kind, binding.sampler) = (ResourceKind::SAMPLER, Some(SamplerKind(first.u32()?)));
            }
            ResourceClass::SRV => {
                let [.., samples, tags] = record.first::<9>()?;
                binding.kind = ResourceKind(first.u32()?);
                binding.samples = Some(samples.u32()?).filter(|&samples| samples != 0);
                read_tags(&mut binding, tags)?;
            }
            _ => {
                let [.., coherent, counter, ordered, tags] = record.first::<11>()?;
                binding.kind = ResourceKind(first.u32()?);
                binding.globally_coherent = coherent.bool()?;
                binding.has_counter = counter.bool()?;
                binding.rasterizer_ordered = ordered.bool()?;
                read_tags(&mut binding, tags)?;
            }
        }
        let symbol = symbol.value();
        Ok(Self {
            id: id.u32()?,
            // From shader model 6.6 a library's globals are handles, and the record casts them back to their type.
            symbol: symbol.map(|(id, value)| if let ValueKind::Cast(global) = value.kind { global } else { id }),
            ty: symbol.and_then(|(_, value)| element_of(module, value.ty)),
            binding,
        })
    }
}

fn read_tags(binding: &mut Binding, tags: Field<'_>) -> Result<()> {
    for (tag, value) in tags.list("a resource's tags")?.pairs(0)? {
        match ResourceTag(tag.u32()?) {
            ResourceTag::COMPONENT_TYPE => binding.component_type = Some(ComponentType(value.u32()?)),
            ResourceTag::STRIDE => binding.stride = Some(value.u32()?),
            ResourceTag::FEEDBACK => binding.feedback = Some(SamplerFeedbackType(value.u32()?)),
            ResourceTag::USED_BY_ATOMIC => binding.used_by_atomic64 = value.bool()?,
            ResourceTag::REORDER_COHERENT => binding.reorder_coherent = value.bool()?,
            _ => {}
        }
    }
    Ok(())
}

fn element_of(module: &Module<'_>, pointer: TypeId) -> Option<TypeId> {
    let Type::Pointer { pointee, .. } = module.types[pointer] else { return None };
    let inner = |&ty: &TypeId| if let Type::Array { element, .. } = module.types[ty] { Some(element) } else { None };
    std::iter::successors(Some(pointee), inner).take(MAX_DIMENSIONS + 1).last()
}
