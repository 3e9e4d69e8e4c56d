//! Takes the resources that no code uses out of a module.

use std::collections::BTreeMap;

use dxschema_dxil::dx::records::{Cbv, EntryPoint, NamedNode, Resources, Sampler, Srv, Uav};
use dxschema_dxil::dx::{Link, Result, Writer};
use dxschema_dxil::operation::{self, Handle, HandleSource, Operation, Role};
use dxschema_dxil::{InstructionId, Module, TypeId, Value, op};
use dxschema_runtime::resources::ResourceClass;

use crate::metadata::{Metadata, Resource, ResourceIndex};

/// Removes each resource that no handle is made for, and says whether there was one.
///
/// The others keep their names and registers, and get new ids. Run it after `pass::remove_dead_code`, and before
/// `pass::remove_unused_declarations`, which removes the variables of a library's resources.
pub fn remove_unused_resources(module: &mut Module) -> Result<bool> {
    let resources = Metadata::read(module)?.resources;
    let Some(Usage { is_used, calls_by_id }) = Usage::of(module, &resources).filter(|it| it.is_used.contains(&false))
    else {
        return Ok(false);
    };
    let writer = &mut Writer::new(module);
    let (mut kept, mut ids) = (BTreeMap::<ResourceClass, Vec<Link>>::new(), vec![0; resources.len()]);
    for (place, resource) in resources.iter().enumerate().filter(|&(place, _)| is_used[place]) {
        let list = kept.entry(resource.binding.class).or_default();
        ids[place] = list.len() as u32;
        list.push(with_id(writer, resource, ids[place])?);
    }
    let (is_empty, mut lists) = (kept.is_empty(), Resources::default());
    let classes = [ResourceClass::SRV, ResourceClass::UAV, ResourceClass::CBV, ResourceClass::SAMPLER];
    [lists.srvs, lists.uavs, lists.cbvs, lists.samplers] =
        classes.map(|it| writer.list(kept.remove(&it).unwrap_or_default()));
    let link = (!is_empty).then(|| writer.record(&lists));
    writer.set_named(NamedNode::RESOURCES, link);
    let first = writer.reader().named(NamedNode::ENTRY_POINTS).next().unwrap_or_default();
    writer.update(first, |entry: &mut EntryPoint| entry.resources = link.unwrap_or_default())?;
    for (id, call, place) in calls_by_id {
        let range_id = module.add_integer(TypeId::I32, ids[place]);
        module.set_operands(id, op::CreateHandle { range_id, ..call });
    }
    Ok(true)
}

fn with_id(writer: &mut Writer<'_>, resource: &Resource, id: u32) -> Result<Link> {
    let link = writer.copy(resource.link);
    match resource.binding.class {
        ResourceClass::SRV => writer.update(link, |record: &mut Srv| record.id = id),
        ResourceClass::UAV => writer.update(link, |record: &mut Uav| record.id = id),
        ResourceClass::CBV => writer.update(link, |record: &mut Cbv| record.id = id),
        _ => writer.update(link, |record: &mut Sampler| record.id = id),
    }?;
    Ok(link)
}

struct Usage {
    is_used: Vec<bool>,
    /// The calls that name a resource by its id, each with that resource's place.
    calls_by_id: Vec<(InstructionId, op::CreateHandle, usize)>,
}

impl Usage {
    /// `None` if a call may mean any resource.
    fn of(module: &Module, resources: &[Resource]) -> Option<Self> {
        let index = ResourceIndex::new(resources);
        let mut usage = Self { is_used: vec![false; resources.len()], calls_by_id: Vec::new() };
        let names_one = |it: Operation| matches!(it.role(), Some(Role::HANDLE_FROM_ID | Role::HANDLE_FROM_BINDING));
        for (_, id, call) in operation::calls_where(module, names_one) {
            let place = index.find(module, Handle::of(module, id.into()).source)?;
            usage.is_used[place] = true;
            usage.calls_by_id.extend(call.view().map(|call| (id, call, place)));
        }
        if module.global_count() == 0 {
            return Some(usage);
        }
        // In a library any use of the variable counts, since what is loaded may be passed on before it is a handle.
        let operands = module.functions().flat_map(|it| module[it].instructions()).flat_map(|id| module[id].values());
        for value in operands.filter(|value| value.is_constant()) {
            if let Value::Global(global) = module.pointer_base(value) {
                let source = HandleSource::Global { loaded: value, global: Some(global), is_whole: true };
                index.find(module, source).into_iter().for_each(|place| usage.is_used[place] = true);
            }
        }
        Some(usage)
    }
}
