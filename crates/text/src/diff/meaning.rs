//! Compares what two shaders bind, read, write and need.

use dxschema_diagnostic::quoted;
use dxschema_runtime::Container;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::ResourceClass;
use dxschema_runtime::root_signature::{RootParameter, RootPayload, RootSignature};
use dxschema_runtime::shader_flags::FeatureFlags;
use dxschema_runtime::visit::{Value, Visit};
use dxschema_shader::Reflection;
use dxschema_shader::buffer::{Buffer, Element, Member};
use dxschema_shader::reflect::{Binding, EntryPoint, Function, Parameter, Record};
use serde_json::Value as Json;

use super::items::{Item, changes};
use super::report::{Report, Topic};
use crate::model::fields;
use crate::settings::{self, root_signature_in};
use crate::words::words;

/// Structs that share each other unfold into any number of members. Past this many, they are compared as wholes.
const MAX_NESTED_MEMBERS: u64 = 20_000;
const MAX_MEMBER_NAME: usize = 256;

type Describe<'a> = &'a dyn Fn(&Reflection) -> Item;

pub fn compare(old: &Container<'_>, new: &Container<'_>, report: &mut Report) {
    let mut reflect = |which: &str, container| {
        let warning = |error| format!("the {which} container: {error}; only the parts' fields are compared");
        Reflection::of(container).map_err(|error| report.warnings.push(warning(error))).ok()
    };
    if let (Some(old), Some(new)) = (reflect("earlier", old), reflect("later", new)) {
        reflections(old, new, report);
    }
}

fn reflections(mut old: Reflection, mut new: Reflection, report: &mut Report) {
    if old.names_stripped != new.names_stripped && old.source.is_some() && new.source.is_some() {
        let verb = if new.names_stripped { "are now" } else { "are no longer" };
        report.add(Topic::Bindings, [format!("the names of bindings and members {verb} stripped")]);
        [&mut old, &mut new].into_iter().for_each(strip_names);
    }
    let count = |shader: &Reflection| {
        let elements = shader.bindings.iter().filter_map(|binding| binding.element.as_ref());
        let all = shader.buffers.iter().chain(elements).chain(shader.records.iter().map(|record| &record.layout));
        all.fold(0, |count: u64, buffer| count.saturating_add(buffer.nested_member_count()))
    };
    let unfolds = count(&old).max(count(&new)) <= MAX_NESTED_MEMBERS;
    let topics: [(Topic, Describe<'_>); 7] = [
        (Topic::Target, &target),
        (Topic::Settings, &|shader| entry_points(shader, settings)),
        (Topic::Features, &|shader| with_features(Item::default(), shader.features)),
        (Topic::Bindings, &|shader| parent(shader.bindings.iter().map(|own| binding(shader, own, unfolds)))),
        (Topic::Signatures, &|shader| entry_points(shader, signatures)),
        (Topic::Library, &|shader| library(shader, unfolds)),
        (Topic::RootSignature, &|shader| parent(shader.root_signature.iter().map(root_signature))),
    ];
    for (topic, describe) in topics {
        let (mut before, mut after) = (describe(&old), describe(&new));
        // Whether a library's entry point exists is said with its functions.
        let is_library = [&old, &new].iter().any(|shader| shader.stage == Some(ShaderKind::LIBRARY));
        if is_library && matches!(topic, Topic::Settings | Topic::Signatures) {
            before.keep_children_named_in(&after);
            after.keep_children_named_in(&before);
        }
        report.explain(topic, changes(&before, &after));
    }
}

/// Leaves what a stripped shader still says.
fn strip_names(shader: &mut Reflection) {
    shader.buffers.clear();
    shader.records.clear();
    for binding in &mut shader.bindings {
        binding.name.clear();
        (binding.element_type, binding.element, binding.size) = (None, None, None);
    }
}

fn parent(children: impl IntoIterator<Item = Item>) -> Item {
    Item { children: children.into_iter().collect(), ..Item::default() }
}

fn target(shader: &Reflection) -> Item {
    let name = shader.entry_point().filter(|point| !point.name.is_empty()).map(|point| quoted(&point.name));
    (Item::default().with("the stage", shader.stage))
        .with("the shader model", shader.shader_model)
        .with("the entry point", name)
}

fn with_features(item: Item, features: FeatureFlags) -> Item {
    features.iter().fold(item, |item, flag| item.flag(&format!("required feature {flag}"), true))
}

/// A shader's one entry point needs no label.
fn entry_points(shader: &Reflection, describe: fn(&EntryPoint) -> Item) -> Item {
    let labelled = |point: &EntryPoint| Item { noun: "entry point", name: point.name.clone(), ..describe(point) };
    shader.entry_point().map_or_else(|| parent(shader.entry_points.iter().map(labelled)), describe)
}

fn settings(point: &EntryPoint) -> Item {
    let mut keys = settings::of_entry_point(point);
    keys.as_object_mut().map(|keys| keys.shift_remove("root_signature"));
    with_json(parent(point.root_signature.iter().map(root_signature)), "", &keys)
}

/// A property for each leaf of what `reflect` shows.
fn with_json(item: Item, path: &str, value: &Json) -> Item {
    let below = |key: &str| format!("{path} {}", key.replace('_', " ")).trim_start().to_owned();
    let plain = |value: &Json| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match value {
        Json::Object(keys) => keys.iter().fold(item, |item, (key, value)| with_json(item, &below(key), value)),
        Json::Array(values) if values.iter().all(Json::is_object) => {
            values.iter().enumerate().fold(item, |item, (at, value)| with_json(item, &format!("{path}[{at}]"), value))
        }
        Json::Array(values) => {
            let is_size = path.ends_with("group") || path.ends_with("grid");
            item.with(path, Some(values.iter().map(plain).collect::<Vec<_>>().join(if is_size { "x" } else { ", " })))
        }
        Json::Null => item,
        Json::Bool(is_set) => item.flag(path, *is_set),
        _ => item.with(path, Some(plain(value))),
    }
}

fn register(letter: Option<&str>, number: u32, space: u32) -> String {
    let letter = letter.unwrap_or("?");
    match (number, space) {
        (Binding::UNASSIGNED, _) => format!("an unassigned {letter} register"),
        (_, 0 | Binding::UNASSIGNED) => format!("{letter}{number}"),
        _ => format!("{letter}{number} in space {space}"),
    }
}

fn binding(shader: &Reflection, binding: &Binding, unfolds: bool) -> Item {
    let place = register(binding.class.register_name(), binding.register, binding.space);
    let buffer = binding.buffer.and_then(|at| shader.buffers.get(at)).or(binding.element.as_ref());
    let children = buffer.map(|buffer| members(buffer, unfolds)).unwrap_or_default();
    Item { children, ..Item::new("binding", &binding.name, place) }
        .with("kind", Some(binding.kind))
        .with("count", Some(binding.count.map_or_else(|| "unbounded".to_owned(), |count| count.to_string())))
        .with("element type", binding.element_type.clone().or(binding.component_type.map(|ty| ty.to_string())))
        .with("size", binding.size)
        .with("stride", binding.stride)
        .with("samples", binding.samples)
        .with("sampler kind", binding.sampler)
        .with("feedback", binding.feedback)
        .flag("a counter", binding.has_counter)
        .flag("globallycoherent", binding.globally_coherent)
        .flag("reordercoherent", binding.reorder_coherent)
        .flag("rasterizer order", binding.rasterizer_ordered)
        .flag("use by 64-bit atomics", binding.used_by_atomic64)
}

/// A `ConstantBuffer<T>` has the members of its `T`.
fn members(buffer: &Buffer, unfolds: bool) -> Vec<Item> {
    let members = buffer.wrapped_struct().filter(|_| unfolds).map_or(&buffer.members[..], |inner| inner.members());
    members.iter().map(|own| member(own, unfolds)).collect()
}

fn member(own: &Member, unfolds: bool) -> Item {
    // A shared struct's names are copied each time that it is used.
    let clipped = |name: &str| name.chars().take(MAX_MEMBER_NAME).collect::<String>();
    let mut ty = match &own.ty.element {
        Element::Numeric(numeric) => numeric.to_string(),
        Element::Struct(inner) => clipped(inner.name()),
    };
    ty.extend(own.ty.dimensions.iter().take(MAX_MEMBER_NAME).map(|length| format!("[{length}]")));
    let inner = own.ty.as_struct().filter(|_| unfolds).map_or(&[][..], |inner| inner.members());
    let children = inner.iter().map(|inner| member(inner, unfolds)).collect();
    Item { children, ..Item::new("member", clipped(&own.name), format!("offset {}", own.offset)) }
        .with("type", Some(quoted(&ty)))
        .with("size", own.ty.as_struct().filter(|_| !unfolds).map(|_| own.size))
        .with("bits", own.bits.map(|bits| format!("{}..{}", bits.offset, bits.offset + bits.width)))
}

fn signatures(point: &EntryPoint) -> Item {
    let third = if point.stage == ShaderKind::MESH { "primitive output" } else { "patch constant" };
    let all = [("input", &point.inputs), ("output", &point.outputs), (third, &point.patch_or_primitive)];
    parent(all.into_iter().flat_map(|(noun, rows)| rows.iter().map(move |row| parameter(noun, row))))
}

fn parameter(noun: &'static str, row: &Parameter) -> Item {
    let name = if row.index == 0 { row.semantic.clone() } else { format!("{}{}", row.semantic, row.index) };
    // Columns count from the element's first, so that a move is one change.
    let first = row.mask.0.trailing_zeros() % 8;
    let mut used = row.used_mask;
    used.0 >>= first;
    let mut place = row.register.map_or_else(|| "no register".to_owned(), |register| format!("register {register}"));
    place.extend((first > 0).then(|| format!(", column {first}")));
    place.extend((row.stream > 0).then(|| format!(" of stream {}", row.stream)));
    let scalar = row.min_precision.hlsl_name().or(row.component_type.hlsl_name());
    let scalar = scalar.map_or_else(|| row.component_type.to_string(), str::to_owned);
    let width = Some(row.mask.iter().count()).filter(|&width| width != 1).map(|width| width.to_string());
    Item::new(noun, name, place)
        .with("type", Some(quoted(&(scalar + &width.unwrap_or_default()))))
        .with("system value", Some(row.system_value))
        .with("interpolation", Some(row.interpolation))
        .with("use", if used.is_empty() { Some("none".to_owned()) } else { words(&used) })
}

fn library(shader: &Reflection, unfolds: bool) -> Item {
    let function = |function: &Function| {
        let item = Item::new("function", &function.name, "")
            .with("stage", Some(function.stage))
            .with("lowest shader model", function.min_shader_model);
        let used = function.bindings.iter().filter_map(|&at| shader.bindings.get(at));
        let item = used.fold(item, |item, binding| item.flag(&format!("use of {}", quoted(&binding.name)), true));
        let calls = function.dependencies.iter().map(|name| format!("call to {}", quoted(name)));
        with_features(calls.fold(item, |item, call| item.flag(&call, true)), function.features)
    };
    let subobjects = shader.subobjects.iter().map(|subobject| {
        let item = Item::new("subobject", subobject.name.to_string(), "").with("kind", Some(subobject.kind));
        match root_signature_in(&subobject.content).and_then(Result::ok) {
            Some(signature) => Item { children: vec![root_signature(&signature)], ..item },
            None => with_json(item, "", &settings::of_subobject(subobject).unwrap_or_default()),
        }
    });
    let records = shader.records.iter().map(|Record { kind, layout, .. }| {
        let item = Item::new("record", &layout.name, "").with("kind", Some(kind)).with("size", Some(layout.size));
        Item { children: members(layout, unfolds), ..item }
    });
    parent(shader.functions.iter().map(function).chain(subobjects).chain(records))
}

fn root_signature(signature: &RootSignature) -> Item {
    let parameters = signature.parameters.iter().enumerate().map(|(index, own)| root_parameter(index, own));
    let samplers = signature.static_samplers.iter().map(|sampler| {
        with_fields(Item::new("static sampler", "", register(Some("s"), sampler.register, sampler.space)), sampler)
    });
    let item = Item { noun: "root signature", ..parent(parameters.chain(samplers)) };
    signature
        .flags
        .iter()
        .fold(item.with("version", Some(signature.version)), |item, flag| item.flag(&format!("flag {flag}"), true))
}

/// A parameter has no name, so it is known by its type and its first register.
fn root_parameter(index: usize, parameter: &RootParameter) -> Item {
    let kind = parameter.parameter_type;
    let (first, item) = match &parameter.payload {
        RootPayload::Table(table) => {
            let ranges = table.ranges.iter().map(|range| {
                let item =
                    Item::new("range", "", register(range.class.register_name(), range.base_register, range.space));
                let or = |number: Option<u32>, none: &str| Some(number.map_or(none.to_owned(), |n| n.to_string()));
                (item.with("class", Some(range.class)).with("count", or(range.count, "unbounded")))
                    .with("flags", words(&range.flags))
                    .with("offset", or(range.table_offset, "append"))
            });
            let item = parent(ranges);
            (item.children.first().map(|range| range.place.clone()), item)
        }
        RootPayload::Constants(own) => {
            (Some(register(Some("b"), own.register, own.space)), Item::default().with("count", Some(own.count)))
        }
        RootPayload::Descriptor(own) => {
            let letter = ResourceClass::from_name(&kind.to_string()).and_then(|class| class.register_name());
            (Some(register(letter, own.register, own.space)), Item::default().with("flags", words(&own.flags)))
        }
        _ => (None, Item::default()),
    };
    let name = format!("{}({})", kind.hlsl_name().unwrap_or("Unknown"), first.unwrap_or_default());
    Item { noun: "parameter", name, place: format!("index {index}"), renaming: Some("became"), ..item }
        .with("visibility", Some(parameter.visibility))
}

/// A property for each field of a record, but for those that make up its place.
fn with_fields(item: Item, record: &dyn Visit) -> Item {
    let Value::Record(record) = record.value() else { return item };
    let own = fields(record).filter(|(field, _)| !matches!(field.name, "register" | "space"));
    own.fold(item, |item, (field, value)| item.with(&field.name.replace('_', " "), words(value)))
}
