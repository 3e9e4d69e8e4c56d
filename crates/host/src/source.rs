//! Describes HLSL source as reflection describes a compiled shader.

use std::collections::{HashMap, HashSet, VecDeque};

use dxschema_layout::buffer::Buffer;
use dxschema_runtime::Container;
use dxschema_runtime::resources::ResourceKind;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::root_signature_values::RootSignatureFlags;
use dxschema_shader::hlsl::{self, Declarations, Resource, Sources, Span};
use dxschema_shader::reflect::{self, Binding, EntryPoint};
use dxschema_shader::{Reflection, root_signature};

/// Whether `bytes` are for [`Reflection::parse`], and not HLSL source.
pub fn is_compiled(bytes: &[u8]) -> bool {
    // Text may start with the same four letters, but has no NUL, which a container's version does.
    Container::has_magic(bytes) && bytes.contains(&0) || reflect::is_separate(bytes) || dxschema_fxc::is_effect(bytes)
}

/// What source says of its buffers, bindings, thread groups and root signature, with the warnings about them.
///
/// All that it declares is listed, used or not. A register that it does not state is [`Binding::UNASSIGNED`]. It has a
/// root signature if DXC would compile exactly one with it that is not local.
pub fn reflect_source(
    sources: &mut Sources,
    options: &hlsl::Options,
) -> Result<(Reflection, Vec<hlsl::Error>), hlsl::Error> {
    reflect(&read(sources, options.clone())?, options)
}

pub(crate) fn read(sources: &mut Sources, mut options: hlsl::Options) -> Result<Declarations, hlsl::Error> {
    options.compiled_names = true;
    hlsl::read_sources(sources, &options)
}

pub(crate) fn reflect(
    declarations: &Declarations,
    options: &hlsl::Options,
) -> Result<(Reflection, Vec<hlsl::Error>), hlsl::Error> {
    let (mut shader, mut warnings) = (Reflection::default(), declarations.warnings());
    shader.stage = options.target.map(|target| target.stage);
    shader.buffers = declarations.constant_buffers()?;
    let mut buffers = HashMap::<&str, VecDeque<&Buffer>>::new();
    shader.buffers.iter().for_each(|buffer| buffers.entry(&buffer.name).or_default().push_back(buffer));
    let mut buffer_of = |resource: &Resource| match resource.kind {
        ResourceKind::CBUFFER | ResourceKind::TBUFFER => buffers.get_mut(&*resource.name)?.pop_front(),
        _ => None,
    };
    shader.bindings = declarations.resources()?.into_iter().map(|own| binding(buffer_of(&own), own)).collect();
    for group in declarations.thread_groups() {
        let mut entry_point = EntryPoint::default();
        (entry_point.name, entry_point.thread_group) = (group.entry_point.clone(), group.size.clone().ok());
        shader.entry_points.push(entry_point);
    }
    let unknown = declarations.thread_groups().iter().find_map(|group| group.size.clone().err());
    warnings.extend(unknown.map(|error| {
        let left_out = hlsl::Error::new(error.span(), format!("this thread group is left out: {error}"));
        error.help().into_iter().fold(left_out, hlsl::Error::with_help)
    }));
    shader.root_signature = global_root_signature(declarations, options, &mut warnings)?;
    Ok((shader, warnings))
}

/// The only one that is not local. Any that is malformed is an error, as it is to DXC.
fn global_root_signature(
    declarations: &Declarations,
    source: &hlsl::Options,
    warnings: &mut Vec<hlsl::Error>,
) -> Result<Option<RootSignature>, hlsl::Error> {
    let (mut options, mut seen) = (root_signature::Options::default(), HashSet::new());
    options.version = source.root_signature_version;
    let (mut first, mut rival) = (None, None);
    for text in declarations.root_signatures()?.iter().filter(|text| seen.insert((text.text(), text.is_local()))) {
        let root = root_signature::parse(text.text(), &options).map_err(|error| text.locate(error))?;
        if !text.is_local() && !root.flags.contains(RootSignatureFlags::LOCAL_ROOT_SIGNATURE) {
            let differs = *first.get_or_insert_with(|| root.clone()) != root;
            rival = rival.or(differs.then_some(text));
        }
    }
    warnings.extend(rival.map(|text| {
        let warning = hlsl::Error::new(Span::default(), "the file has several root signatures, so none is taken");
        text.locate(warning.with_help("choose an entry point with `-E`, or name one with `--root-signature`"))
    }));
    Ok(first.filter(|_| rival.is_none()))
}

fn binding(buffer: Option<&Buffer>, resource: Resource) -> Binding {
    let mut binding = Binding::default();
    (binding.name, binding.class, binding.kind) = (resource.name, resource.class, resource.kind);
    [binding.register, binding.space] = [resource.register, resource.space].map(|it| it.unwrap_or(Binding::UNASSIGNED));
    (binding.size, binding.stride) = (buffer.map(|buffer| buffer.size), resource.element.as_ref().map(|own| own.size));
    (binding.count, binding.element) = (resource.count, resource.element);
    binding
}
