//! Describes HLSL source as reflection describes a compiled shader.

use dxschema_runtime::Container;
use dxschema_runtime::resources::{ResourceClass, ResourceKind};
use dxschema_shader::buffer::Buffer;
use dxschema_shader::hlsl::{self, Resource, Sources};
use dxschema_shader::reflect::{self, Binding, EntryPoint};
use dxschema_shader::{Reflection, root_signature};

/// Whether `bytes` are for [`Reflection::parse`], and not HLSL source.
pub fn is_compiled(bytes: &[u8]) -> bool {
    // Text may start with the same four letters, but has no NUL, which a container's version does.
    Container::has_magic(bytes) && bytes.contains(&0) || reflect::is_separate(bytes) || dxschema_fxc::is_effect(bytes)
}

/// What source says of its buffers, bindings, thread groups and root signature, with the warnings about its layouts.
///
/// All that it declares outside structs is listed, used or not. A register that it does not state is
/// [`Binding::UNASSIGNED`]. It has a root signature only if exactly one is found and can be read, since any string
/// macro may be taken for one.
pub fn reflect_source(
    sources: &mut Sources,
    options: &hlsl::Options,
) -> Result<(Reflection, Vec<hlsl::Error>), hlsl::Error> {
    let mut options = options.clone();
    options.compiled_names = true;
    let declarations = hlsl::read_sources(sources, &options)?;
    let (mut shader, mut warnings) = (Reflection::default(), declarations.warnings());
    shader.stage = options.target.map(|target| target.stage);
    shader.buffers = declarations.constant_buffers()?;
    // `$Globals` comes first, and is no resource that the source declares.
    let mut buffers = shader.buffers.iter().filter(|buffer| !buffer.name.starts_with('$')).peekable();
    let mut buffer_of = |resource: &Resource| buffers.next_if(|buffer| buffer.name == resource.name);
    shader.bindings = declarations.resources()?.into_iter().map(|own| binding(buffer_of(&own), own)).collect();
    let left_out = |error: &hlsl::Error| error.clone().with_help("this thread group is left out");
    warnings.extend(declarations.thread_groups().iter().filter_map(|group| group.as_ref().err().map(left_out)));
    for group in declarations.thread_groups().iter().flatten() {
        let mut entry_point = EntryPoint::default();
        (entry_point.name, entry_point.thread_group) = (group.entry_point.clone(), Some(group.size));
        shader.entry_points.push(entry_point);
    }
    let mut root_options = root_signature::Options::default();
    root_options.source = options;
    shader.root_signature = root_signature::parse_sources(sources, &root_options).ok();
    // A text without any string is read as a bare root signature, and an empty one is valid.
    shader.root_signature.take_if(|root| root.parameters.is_empty() && root.static_samplers.is_empty());
    Ok((shader, warnings))
}

fn binding(buffer: Option<&Buffer>, resource: Resource) -> Binding {
    let mut binding = Binding::default();
    binding.kind = match (resource.class, buffer, &resource.element) {
        (ResourceClass::CBV, ..) => ResourceKind::CBUFFER,
        (ResourceClass::SAMPLER, ..) => ResourceKind::SAMPLER,
        (_, Some(_), _) => ResourceKind::TBUFFER,
        (.., Some(_)) => ResourceKind::STRUCTURED_BUFFER,
        _ => ResourceKind::INVALID,
    };
    (binding.name, binding.class, binding.count) = (resource.name, resource.class, resource.count);
    (binding.register, binding.space) = (resource.register.unwrap_or(Binding::UNASSIGNED), resource.space);
    (binding.size, binding.stride) = (buffer.map(|buffer| buffer.size), resource.element.as_ref().map(|own| own.size));
    binding.element = resource.element;
    binding
}
