//! Reflection as JSON, for the command, C and Python alike.

mod budget;
mod buffers;
mod defaults;
#[doc(hidden)]
pub mod properties;

#[doc(hidden)]
pub use budget::Budget;
pub use buffers::buffers;
#[doc(hidden)]
pub use defaults::default_value;
use dxschema_runtime::Result;
use dxschema_runtime::program::ShaderKind;
use dxschema_shader::Shader;
use dxschema_shader::counters::Counters;
use dxschema_shader::reflect::{Binding, EntryPoint, Function, HeapAccess, Parameter, Record, Reflection};
use dxschema_shader::root_signature::to_text;
use serde_json::{Value, json};

use self::buffers::buffer;
use self::properties::{name, present};
use crate::words::Hex;

/// What `dxschema reflect --json` prints.
pub fn json(shader: &Shader) -> Result<Value> {
    reflection(&*shader.reflect()?, shader.heap_accesses()?.as_deref(), &mut Budget::default())
}

fn reflection(shader: &Reflection, heap: Option<&[HeapAccess]>, budget: &mut Budget) -> Result<Value> {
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
        "group_shared_bytes": shader.group_shared_bytes,
        "hash": shader.hash.map(|hash| name(Hex(&hash))),
        "counters": shader.counters.as_ref().map(counters),
        "entry_points": shader.entry_points.iter().map(entry_point).collect::<Value>(),
        "bindings": shader.bindings.iter().map(|own| binding(own, budget)).collect::<Result<Value>>()?,
        "heap_accesses": heap.map(|heap| heap.iter().map(heap_access).collect::<Value>()),
        "cbuffers": shader.buffers.iter().map(|own| buffer(own, budget)).collect::<Result<Value>>()?,
        "records": shader.records.iter().map(|own| record(own, budget)).collect::<Result<Value>>()?,
        "functions": shader.functions.iter().map(function).collect::<Value>(),
        "subobjects": subobjects.collect::<Result<Value>>()?,
        "root_signature": shader.root_signature.as_ref().map(to_text),
        "embedded": shader.embedded.iter().map(|own| reflection(own, Some(&[]), budget)).collect::<Result<Value>>()?,
    }))
}

/// A stage in lower case, as HLSL's `shader` attribute names it.
#[doc(hidden)]
pub fn stage(kind: ShaderKind) -> String {
    kind.stage_name().map_or_else(|| kind.to_string().to_lowercase(), str::to_owned)
}

fn joined(mut object: Value, more: Value) -> Value {
    if let (Value::Object(keys), Value::Object(more)) = (&mut object, more) {
        keys.extend(more);
    }
    object
}

fn counters(counters: &Counters) -> Value {
    counters.iter().filter_map(|(counter, count)| Some((counter.key_name()?, count))).collect()
}

fn record(record: &Record, budget: &mut Budget) -> Result<Value> {
    Ok(joined(json!({"kind": name(record.kind)}), buffer(&record.layout, budget)?))
}

fn heap_access(access: &HeapAccess) -> Value {
    let always = json!({
        "function": access.function,
        "class": access.resource.class.short_name(),
        "kind": name(access.resource.kind),
        "index": access.index,
        "non_uniform": access.is_non_uniform,
    });
    joined(always, traits(&access.resource, None))
}

fn binding(binding: &Binding, budget: &mut Budget) -> Result<Value> {
    let always = json!({
        "name": binding.name,
        "class": binding.class.short_name(),
        "kind": name(binding.kind),
        "space": binding.space,
        "register": binding.register,
        "count": binding.count,
    });
    let element = binding.element.as_ref().map(|element| buffer(element, budget)).transpose()?;
    Ok(joined(always, traits(binding, element)))
}

/// What only some resources have.
fn traits(binding: &Binding, element: Option<Value>) -> Value {
    present(json!({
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
    }))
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
