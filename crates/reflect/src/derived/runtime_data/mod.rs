//! `RDAT`, which describes a library's resources, functions and subobjects.

mod nodes;
mod pools;
mod rows;
mod stages;
mod subobjects;

use dxschema_dxil::dx::Reader;
use dxschema_dxil::operation::is_operation;
use dxschema_dxil::{FunctionId, Linkage, Value};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::ResourceClass;
use dxschema_runtime::runtime_data::{
    RuntimeData, RuntimeFunction, RuntimeFunctionFlags, RuntimeResource, RuntimeResourceFlags, ShaderKindMask, StageRow,
};
use dxschema_runtime::{Name, Part};

use self::pools::Pools;
use self::rows::Rows;
use super::pipeline_state::upper_bound;
use super::{Error, group_shared, model};
use crate::analysed::{Analysed, FunctionSurvey};
use crate::mangling::unmangled;
use crate::metadata::Resource;
use crate::validator::{Behaviour, Validator};

/// The part's data. DXC's validator compares it byte for byte, so everything is added in DXC's order.
pub fn encode(analysed: &Analysed<'_>) -> Result<Vec<u8>, Error> {
    let mut builder = Builder {
        analysed,
        validator: analysed.metadata.validator,
        data: RuntimeData::default(),
        pools: Pools::new(),
        rows: Rows::default(),
    };
    for (resource, &is_atomic) in analysed.metadata.resources.iter().zip(&analysed.survey.used_by_atomic64) {
        builder.add_resource(resource, is_atomic);
    }
    builder.add_functions()?;
    if builder.validator.has(Behaviour::RDAT_SUBOBJECTS) {
        builder.data.subobjects =
            analysed.metadata.subobjects.iter().map(|it| subobjects::pooled(it, &mut builder.pools)).collect();
    }
    builder.data.encode_with_pools(&builder.pools.into_entries())
}

struct Builder<'a> {
    analysed: &'a Analysed<'a>,
    validator: Validator,
    data: RuntimeData,
    pools: Pools,
    rows: Rows,
}

impl Builder<'_> {
    fn add_resource(&mut self, Resource { id, binding, .. }: &Resource, is_atomic: bool) {
        let properties = [
            (binding.globally_coherent, RuntimeResourceFlags::GLOBALLY_COHERENT),
            (binding.has_counter, RuntimeResourceFlags::HAS_COUNTER),
            (binding.rasterizer_ordered, RuntimeResourceFlags::RASTERIZER_ORDERED),
            (binding.reorder_coherent, RuntimeResourceFlags::REORDER_COHERENT),
            (is_atomic, RuntimeResourceFlags::USED_BY_ATOMIC64),
        ];
        let held = properties.into_iter().filter(|&(holds, _)| holds && binding.class == ResourceClass::UAV);
        self.data.resources.push(model!(RuntimeResource {
            class: binding.class,
            kind: binding.kind,
            id: *id,
            space: binding.space,
            lower_bound: binding.register,
            upper_bound: upper_bound(binding),
            name: self.pools.string(binding.name.as_bytes()),
            flags: held.fold(RuntimeResourceFlags::empty(), |flags, (_, flag)| flags | flag),
        }));
    }

    fn add_functions(&mut self) -> Result<(), Error> {
        let Analysed { module, metadata, calls, survey, .. } = self.analysed;
        let is_imported = |&function: &FunctionId| {
            !module[function].is_defined()
                && module[function].symbol.linkage == Linkage::EXTERNAL
                && !is_operation(module, function)
                && !module.name(function).0.starts_with(b"llvm.")
        };
        let mut imports_of = vec![Vec::new(); module.function_count()];
        for import in module.functions().filter(is_imported).filter(|&import| calls.callers(import).len() > 0) {
            self.pools.string(module.name(import).0);
            calls.callers(import).for_each(|caller| imports_of[caller.index()].push(module.name(import)));
        }

        // A global variable stands for one resource at most.
        let mut resource_of = vec![None; module.global_count()];
        for (resource, row) in metadata.resources.iter().zip(0..) {
            if let Value::Global(global) = resource.symbol {
                resource_of[global.index()] = Some(row);
            }
        }
        let group_shared_bytes = group_shared::bytes_by_function(self.analysed)?;
        // Any number of functions can call one with a long name.
        let allowance = Reader::new(module);
        for id in module.functions().filter(|&id| module[id].is_defined()) {
            let (index, name) = (id.index(), module.name(id));
            let (name, unmangled_name) = (self.pools.string(name.0), self.pools.string(unmangled(name).0));
            let function = &survey.functions[index];
            let mut resources: Vec<u32> = function.globals.iter().filter_map(|it| resource_of[it.index()]).collect();
            resources.sort_unstable();
            allowance.charge(imports_of[index].iter().map(|name| name.len()).sum())?;
            let imports: Vec<Name> = imports_of[index].iter().copied().map(Name::from).collect();
            // An empty list of these two is null, and takes no room.
            let mut record = model!(RuntimeFunction {
                name,
                unmangled_name,
                resources: if resources.is_empty() { resources } else { self.pools.list(resources) },
                dependencies: if imports.is_empty() { Vec::new() } else { self.pools.names(imports) },
            });
            self.describe(&mut record, function, group_shared_bytes[index]);
            self.data.functions.push(record);
        }
        Ok(())
    }

    fn describe(&mut self, record: &mut RuntimeFunction, function: &FunctionSurvey, group_shared_bytes: u32) {
        let metadata = &self.analysed.metadata;
        let entry = function.entry.map(|entry| &metadata.entries[entry]);
        let kind = entry.map_or(ShaderKind::LIBRARY, |entry| entry.point.stage);
        (record.kind, record.target_kind) = (kind, kind);
        record.features = function.combined.to_feature();
        record.stages = ShaderKindMask(function.target.stages);
        (record.min_major_version, record.min_minor_version) =
            (function.target.model.major as _, function.target.model.minor as _);
        if let Some(entry) = entry.filter(|_| kind.is_ray_tracing()) {
            record.payload_size = entry.point.payload_size.unwrap_or(0);
            record.attribute_size = entry.point.attribute_size.unwrap_or(0);
        }
        if !self.validator.has(Behaviour::RDAT_STAGE_ROWS) {
            return;
        }
        let lanes = entry.and_then(|entry| entry.point.wave_size).map_or((0, 0), |size| (size.min, size.max));
        (record.min_wave_lanes, record.max_wave_lanes) = (Some(lanes.0 as u8), Some(lanes.1 as u8));
        // The tables of the other stages are experimental.
        let is_experimental = self.validator.is_unbound()
            || (self.analysed.is_preview() && self.validator.has(Behaviour::RDAT_PREVIEW_STAGES));
        let mut flags = RuntimeFunctionFlags::empty();
        let row = match entry {
            Some(entry) if kind == ShaderKind::NODE => {
                Some(self.add_node(&entry.point, group_shared_bytes, &mut flags))
            }
            Some(entry) if is_experimental => self.add_stage(entry, function.combined, group_shared_bytes, &mut flags),
            _ => None,
        };
        record.flags = Some(flags);
        record.stage_row = Some(match kind {
            ShaderKind::NODE => StageRow::Node(row),
            ShaderKind::VERTEX => StageRow::Vertex(row),
            ShaderKind::PIXEL => StageRow::Pixel(row),
            ShaderKind::HULL => StageRow::Hull(row),
            ShaderKind::DOMAIN => StageRow::Domain(row),
            ShaderKind::GEOMETRY => StageRow::Geometry(row),
            ShaderKind::COMPUTE => StageRow::Compute(row),
            ShaderKind::MESH => StageRow::Mesh(row),
            ShaderKind::AMPLIFICATION => StageRow::Amplification(row),
            _ => StageRow::Unused(row),
        });
    }
}
