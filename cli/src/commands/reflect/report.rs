//! Reflection for people.

use std::fmt::Write;

use anyhow::Result;
use dxschema_runtime::components::ComponentMask;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::{ResourceClass, ResourceKind};
use dxschema_runtime::semantics::SystemValue;
use dxschema_shader::Shader;
use dxschema_shader::buffer::Buffer;
use dxschema_shader::reflect::{Binding, EntryPoint, HeapAccess, Parameter, Record, Reflection};
use dxschema_shader::root_signature::to_text;
use dxschema_text::reflection::{properties, stage};
use serde_json::{Value, json};

use crate::buffers;
use crate::text::{FAINT, HEADING, NAME, Table, WARNING, counted, paint, printable};

/// The text is styled.
pub fn shader(shader: &Shader) -> Result<String> {
    reflection(&*shader.reflect()?, &shader.heap_accesses()?.unwrap_or_default())
}

fn reflection(shader: &Reflection, heap: &[HeapAccess]) -> Result<String> {
    let mut out = title(shader);
    if shader.names_stripped {
        writeln!(
            out,
            "{} Reflect the shader before stripping, or its PDB, to see them.",
            paint(WARNING, "Names were stripped.")
        )?;
    } else if shader.members_missing {
        writeln!(
            out,
            "{} Whatever wrote the shader did not store them.",
            paint(WARNING, "Buffer members are missing.")
        )?;
    }
    let mut own = shader.entry_point().map_or_else(|| json!({}), properties::of_entry_point);
    if let Some(bytes) = shader.group_shared_bytes.filter(|&bytes| bytes > 0) {
        own["group_shared"] = counted(bytes as usize, "byte").into();
    }
    settings(&mut out, &own, 2);
    if !shader.features.is_empty() {
        heading(&mut out, "Required features");
        for flag in shader.features.iter() {
            writeln!(out, "  {}", flag.description().map_or_else(|| flag.to_string(), str::to_owned))?;
        }
    }
    bindings(&mut out, &shader.bindings);
    heap_accesses(&mut out, heap);
    if let Some(point) = shader.entry_point() {
        signatures(&mut out, point, 0);
    } else {
        for point in shader.entry_points.iter().filter(|point| point.stage != ShaderKind::LIBRARY) {
            writeln!(out, "\n{} {}", paint(HEADING, kind_of(point.stage)), named(&point.name))?;
            settings(&mut out, &properties::of_entry_point(point), 2);
            signatures(&mut out, point, 2);
        }
    }
    functions(&mut out, shader);
    for subobject in &shader.subobjects {
        writeln!(out, "\n{} {}", paint(HEADING, subobject.kind), named(&subobject.name.to_string()))?;
        settings(&mut out, &properties::of_subobject(subobject)?, 2);
    }
    layouts(&mut out, shader)?;
    if let Some(signature) = &shader.root_signature {
        if shader.source.is_some() {
            heading(&mut out, "Root signature");
        }
        indented(&mut out, &to_text(signature), 2);
    }
    for inner in &shader.embedded {
        out.push('\n');
        indented(&mut out, &reflection(inner, &[])?, 2);
    }
    Ok(out)
}

/// Constant buffers, then elements and records, each under a name that says whose it is.
fn layouts(out: &mut String, shader: &Reflection) -> Result<()> {
    let renamed = |layout: &Buffer, role: String| {
        let mut layout = layout.clone();
        layout.name = if layout.name.is_empty() { role } else { format!("{} ({role})", layout.name) };
        layout
    };
    let element = |own: &Binding| Some(renamed(own.element.as_ref()?, format!("element of {}", own.name)));
    let record = |own: &Record| renamed(&own.layout, own.kind.label().unwrap_or_default().to_owned());
    let constant: Vec<_> = shader.buffers.iter().filter(|buffer| !buffer.members.is_empty()).cloned().collect();
    let structured = shader.bindings.iter().filter_map(element).chain(shader.records.iter().map(record)).collect();
    for group in [constant, structured].iter().filter(|group| !group.is_empty()) {
        write!(out, "\n{}", buffers::draw(group)?)?;
    }
    Ok(())
}

fn title(shader: &Reflection) -> String {
    let fxc_function = shader.entry_points.iter().find(|point| point.stage == ShaderKind::LIBRARY);
    let what = match shader.stage {
        Some(ShaderKind::LIBRARY) if fxc_function.is_some() => "Function".to_owned(),
        Some(stage) => kind_of(stage),
        None if shader.source == Some(PartType::FX10) => {
            format!("Effect with {}", counted(shader.embedded.len(), "shader"))
        }
        None if !shader.entry_points.is_empty() => "Shader of unknown stage".to_owned(),
        None if shader.root_signature.is_some() => "Root signature".to_owned(),
        None => "No shader and no root signature".to_owned(),
    };
    let mut title = paint(HEADING, what);
    let own = shader.entry_point().or(fxc_function);
    title.extend(own.filter(|point| !point.name.is_empty()).map(|point| format!(" {}", named(&point.name))));
    title.extend(shader.shader_model.map(|model| match model.minor {
        15 => format!(", shader model {}.x", model.major),
        _ => format!(", shader model {model}"),
    }));
    // An `fx_5_0` effect has no parts.
    let source = shader.source.filter(|&part| part != PartType::FX10);
    title.extend(source.map(|part| paint(FAINT, format_args!(" (from {part})"))));
    title + "\n"
}

fn kind_of(stage: ShaderKind) -> String {
    if matches!(stage, ShaderKind::LIBRARY | ShaderKind::NODE) { stage.to_string() } else { format!("{stage} shader") }
}

fn named(name: &str) -> String {
    if name.is_empty() { paint(FAINT, "(no name)") } else { paint(NAME, printable(name)) }
}

fn heading(out: &mut String, text: &str) {
    out.extend(["\n", &paint(HEADING, text), "\n"]);
}

fn indented(out: &mut String, text: &str, indent: usize) {
    for line in text.lines() {
        out.extend([&" ".repeat(if line.is_empty() { 0 } else { indent }), line, "\n"]);
    }
}

/// A line for each key. Those of a stage's own object count as the entry point's.
fn settings(out: &mut String, object: &Value, indent: usize) {
    let mut table = Table::new(&[]);
    let own = object.as_object().into_iter().flatten();
    let keys = own.flat_map(|(key, value)| match value {
        Value::Object(inner) if key != "wave_size" => inner.iter().collect(),
        _ => vec![(key, value)],
    });
    for (key, value) in keys {
        let lines = match value {
            Value::Array(items) if key.ends_with("_group") || key.ends_with("_grid") => {
                vec![items.iter().map(inline).collect::<Vec<_>>().join(" × ")]
            }
            Value::Array(items) if items.iter().all(Value::is_object) => items.iter().map(inline).collect(),
            Value::String(text) if key == "root_signature" => text.lines().map(printable).collect(),
            _ => vec![inline(value)],
        };
        let labels = std::iter::once(paint(FAINT, key.replace('_', " "))).chain(std::iter::repeat(String::new()));
        labels.zip(lines).for_each(|(label, line)| table.row([label, line]));
    }
    table.write(out, indent);
}

fn inline(value: &Value) -> String {
    let phrase = |(key, value): (&String, &Value)| match value {
        Value::Bool(_) => key.replace('_', " "),
        Value::Object(inner) if !inner.contains_key("name") => format!("{} ({})", key.replace('_', " "), inline(value)),
        _ if key == "kind" => inline(value),
        _ => format!("{} {}", key.replace('_', " "), inline(value)),
    };
    match value {
        Value::Bool(_) => "yes".to_owned(),
        Value::String(text) => printable(text),
        Value::Array(items) => items.iter().map(inline).collect::<Vec<_>>().join(", "),
        Value::Object(id) if id.contains_key("name") => format!("{}[{}]", inline(&value["name"]), value["index"]),
        Value::Object(keys) => keys.iter().map(phrase).collect::<Vec<_>>().join(", "),
        number => number.to_string(),
    }
}

fn bindings(out: &mut String, bindings: &[Binding]) {
    if bindings.is_empty() {
        return;
    }
    heading(out, "Bindings");
    let mut table = Table::new(&["register", "space", "name", "type"]);
    for binding in bindings {
        let space = if binding.space == Binding::UNASSIGNED { "-".to_owned() } else { binding.space.to_string() };
        let array = match binding.count {
            Some(1) => String::new(),
            count => format!("[{}]", count.map(|count| count.to_string()).unwrap_or_default()),
        };
        let name = named(&binding.name) + &array;
        let remarks = Some(remarks(binding)).filter(|text| !text.is_empty()).map(|text| paint(FAINT, text));
        table.row([registers(binding), space, name, hlsl_type(binding)].into_iter().chain(remarks));
    }
    table.write(out, 2);
}

fn heap_accesses(out: &mut String, accesses: &[HeapAccess]) {
    if accesses.is_empty() {
        return;
    }
    heading(out, "Heap accesses");
    let mut table = Table::new(&["function", "index", "type"]);
    for HeapAccess { function, index, is_non_uniform, resource, .. } in accesses {
        let varies = if *is_non_uniform { "non-uniform" } else { "dynamic" };
        let index = index.map_or_else(|| varies.to_owned(), |index| index.to_string());
        let remarks = Some(remarks(resource)).filter(|text| !text.is_empty()).map(|text| paint(FAINT, text));
        table.row([named(function), index, hlsl_type(resource)].into_iter().chain(remarks));
    }
    table.write(out, 2);
}

fn registers(binding: &Binding) -> String {
    let (letter, first) = (binding.class.register_name().unwrap_or("?"), binding.register);
    match binding.count {
        _ if first == Binding::UNASSIGNED => format!("{letter}?"),
        Some(0 | 1) => format!("{letter}{first}"),
        Some(_) => format!("{letter}{first}-{letter}{}", binding.last_register()),
        None => format!("{letter}{first} and up"),
    }
}

fn hlsl_type(binding: &Binding) -> String {
    let access = match binding.class {
        ResourceClass::UAV if binding.rasterizer_ordered => "RasterizerOrdered",
        ResourceClass::UAV if !binding.kind.is_feedback() => "RW",
        _ => "",
    };
    let Some(base) = binding.sampler.and_then(|kind| kind.hlsl_name()).or(binding.kind.hlsl_name()) else {
        return format!("{} of unknown shape", binding.class);
    };
    let format = binding.component_type.filter(|_| binding.kind != ResourceKind::TBUFFER);
    let format = format.and_then(|ty| ty.hlsl_name()).or(binding.feedback.and_then(|ty| ty.hlsl_name()));
    let Some(element) = binding.element_type.as_deref().or(format) else { return format!("{access}{base}") };
    let samples = binding.samples.map(|samples| format!(", {samples}")).unwrap_or_default();
    format!("{access}{base}<{}{samples}>", printable(element))
}

fn remarks(binding: &Binding) -> String {
    let sizes = [
        binding.size.map(|size| counted(size as usize, "byte")),
        binding.stride.map(|stride| format!("stride {stride}")),
    ];
    let flags = [
        (binding.has_counter, "counter"),
        (binding.globally_coherent, "globallycoherent"),
        (binding.reorder_coherent, "reordercoherent"),
        (binding.used_by_atomic64, "64-bit atomics"),
    ];
    let flags = flags.into_iter().filter(|&(is_set, _)| is_set).map(|(_, text)| text.to_owned());
    sizes.into_iter().flatten().chain(flags).collect::<Vec<_>>().join(", ")
}

fn signatures(out: &mut String, point: &EntryPoint, indent: usize) {
    let third = if point.stage == ShaderKind::MESH { "Primitive outputs" } else { "Patch constants" };
    for (title, rows) in [("Inputs", &point.inputs), ("Outputs", &point.outputs), (third, &point.patch_or_primitive)] {
        if rows.is_empty() {
            continue;
        }
        let skip = usize::from(rows.iter().all(|row| row.stream == 0));
        let titles = ["stream", "register", "mask", "used", "semantic", "type", "system value", "interpolation"];
        let mut table = Table::new(&titles[skip..]);
        rows.iter().for_each(|row| table.row(cells(row).into_iter().skip(skip)));
        heading(out, &format!("{:indent$}{title}", ""));
        table.write(out, indent + 2);
    }
}

fn cells(row: &Parameter) -> [String; 8] {
    let columns = |mask: ComponentMask| -> String {
        let letter = |&column: &ComponentMask| column.hlsl_name().filter(|_| mask.contains(column)).unwrap_or("·");
        ComponentMask::values().iter().map(letter).collect()
    };
    let scalar = row.min_precision.hlsl_name().or(row.component_type.hlsl_name()).unwrap_or("unknown");
    let width = row.mask.iter().count();
    let is_arbitrary = row.system_value == SystemValue::UNDEFINED;
    [
        row.stream.to_string(),
        row.register.map_or_else(|| "-".to_owned(), |register| register.to_string()),
        columns(row.mask),
        columns(row.used_mask),
        named(&if row.index == 0 { row.semantic.clone() } else { format!("{}{}", row.semantic, row.index) }),
        if width > 1 { format!("{scalar}{width}") } else { scalar.to_owned() },
        if is_arbitrary { String::new() } else { row.system_value.to_string() },
        row.interpolation.hlsl_name().unwrap_or_default().to_owned(),
    ]
}

fn functions(out: &mut String, shader: &Reflection) {
    if shader.functions.is_empty() {
        return;
    }
    heading(out, "Functions");
    let mut table = Table::new(&["name", "stage", "needs", "uses"]);
    for function in &shader.functions {
        let model = function.min_shader_model.map(|model| model.to_string());
        let needs: Vec<_> = model.into_iter().chain(function.features.iter().map(|flag| flag.to_string())).collect();
        // Any number of functions can use one binding, so a long name must not be repeated in full.
        let name = |&index: &usize| shader.bindings[index].name.chars().take(64).collect::<String>();
        let uses: Vec<_> = function.bindings.iter().map(name).chain(function.dependencies.iter().cloned()).collect();
        table.row([named(&function.name), stage(function.stage), needs.join(", "), printable(&uses.join(", "))]);
    }
    table.write(out, 2);
}
