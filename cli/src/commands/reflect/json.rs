//! Reflection as JSON.

use anyhow::Result;
use dxschema_runtime::program::ShaderKind;
use dxschema_shader::buffer::Buffer;
use dxschema_shader::reflect::{Binding, EntryPoint, Function, Parameter, Record, Reflection};
use dxschema_shader::root_signature::to_text;
use serde_json::{Value, json};

use super::properties::{self, name, present};
use crate::buffers;

pub fn shader(shader: &Reflection) -> Result<Value> {
    let subobjects = shader.subobjects.iter().map(|subobject| {
        let heading = json!({"name": name(&subobject.name), "kind": name(subobject.kind)});
        Ok(joined(heading, properties::of_subobject(subobject)?))
    });
    Ok(json!({
        "stage": shader.stage.map(stage),
        "shader_model": shader.shader_model.map(name),
        "source": shader.source.map(name),
        "names_stripped": shader.names_stripped,
        "members_missing": shader.members_missing,
        "features": shader.features.iter().map(name).collect::<Value>(),
        "thread_group": shader.entry_point().and_then(|point| point.thread_group),
        "entry_points": shader.entry_points.iter().map(entry_point).collect::<Value>(),
        "bindings": bindings(&shader.bindings)?,
        "cbuffers": buffers::json(&shader.buffers)?,
        "records": records(&shader.records)?,
        "functions": shader.functions.iter().map(function).collect::<Value>(),
        "subobjects": subobjects.collect::<Result<Value>>()?,
        "root_signature": shader.root_signature.as_ref().map(to_text),
        "embedded": shader.embedded.iter().map(self::shader).collect::<Result<Value>>()?,
    }))
}

pub fn stage(kind: ShaderKind) -> String {
    kind.stage_name().map_or_else(|| kind.to_string().to_lowercase(), str::to_owned)
}

fn joined(mut object: Value, more: Value) -> Value {
    if let (Value::Object(keys), Value::Object(more)) = (&mut object, more) {
        keys.extend(more);
    }
    object
}

fn bindings(bindings: &[Binding]) -> Result<Value> {
    let mut elements = layouts(bindings.iter().filter_map(|binding| binding.element.as_ref()))?;
    Ok(bindings.iter().map(|own| binding(own, own.element.as_ref().and_then(|_| elements.next()))).collect())
}

fn records(records: &[Record]) -> Result<Value> {
    let layouts = layouts(records.iter().map(|record| &record.layout))?;
    Ok(records.iter().zip(layouts).map(|(record, layout)| joined(json!({"kind": name(record.kind)}), layout)).collect())
}

/// All in one call, so that they share one limit on the output.
fn layouts<'a>(buffers: impl Iterator<Item = &'a Buffer>) -> Result<impl Iterator<Item = Value>> {
    let mut list = buffers::json(&buffers.cloned().collect::<Vec<_>>())?;
    Ok(list.as_array_mut().map(std::mem::take).unwrap_or_default().into_iter())
}

fn binding(binding: &Binding, element: Option<Value>) -> Value {
    let always = json!({
        "name": binding.name,
        "class": binding.class.short_name(),
        "kind": name(binding.kind),
        "space": binding.space,
        "register": binding.register,
        "count": binding.count,
    });
    let optional = json!({
        "element_type": binding.element_type,
        "component_type": binding.component_type.map(name),
        "stride": binding.stride,
        "element": element,
        "size": binding.size,
        "cbuffer": binding.buffer,
        "samples": binding.samples,
        "sampler": binding.sampler.map(name),
        "feedback": binding.feedback.map(name),
        "has_counter": binding.has_counter,
        "globally_coherent": binding.globally_coherent,
        "reorder_coherent": binding.reorder_coherent,
        "rasterizer_ordered": binding.rasterizer_ordered,
        "used_by_atomic64": binding.used_by_atomic64,
    });
    joined(always, present(optional))
}

fn entry_point(point: &EntryPoint) -> Value {
    let signature = |rows: &[Parameter]| rows.iter().map(parameter).collect::<Value>();
    let records = present(json!({"payload": point.payload, "attributes": point.attributes}));
    let signatures = json!({
        "inputs": signature(&point.inputs),
        "outputs": signature(&point.outputs),
        "patch_or_primitive": signature(&point.patch_or_primitive),
    });
    let heading = json!({"name": point.name, "stage": stage(point.stage)});
    [properties::of_entry_point(point), records, signatures].into_iter().fold(heading, joined)
}

fn parameter(row: &Parameter) -> Value {
    json!({
        "semantic": row.semantic,
        "index": row.index,
        "system_value": name(row.system_value),
        "component_type": name(row.component_type),
        "min_precision": name(row.min_precision),
        "register": row.register,
        "mask": row.mask.0,
        "used_mask": row.used_mask.0,
        "stream": row.stream,
        "interpolation": name(row.interpolation),
    })
}

fn function(function: &Function) -> Value {
    json!({
        "name": function.name,
        "mangled_name": function.mangled_name,
        "stage": stage(function.stage),
        "bindings": function.bindings,
        "dependencies": function.dependencies,
        "features": function.features.iter().map(name).collect::<Value>(),
        "min_shader_model": function.min_shader_model.map(name),
    })
}
