//! Fills a [`Reflection`] from the best parts that a container has.

mod annotated;
mod counters;
mod definitions;
mod embedded;
mod module;
mod pipeline_state;
mod records;
mod runtime_data;
mod runtime_nodes;
mod signatures;
#[cfg(test)]
mod tests;
mod tokens;

use dxschema_runtime::Container;
use dxschema_runtime::components::ComponentType;
use dxschema_runtime::container::{PartType, ShaderHash};
use dxschema_runtime::program::{Program, ShaderKind};
use dxschema_runtime::resources::ResourceKind;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::shader_flags::FeatureInfo;

pub(crate) use self::counters::shared_counters;
pub(super) use self::embedded::effect;
pub(crate) use self::signatures::stored_signatures;
pub(crate) use self::tokens::declared_entry_point;
use super::{Binding, Error, Reflection};
use dxschema_layout::buffer::{Buffer, Element, Member, Packing, Scalar, Type};

type Result<T> = std::result::Result<T, Error>;

/// DXC moves names and annotations from `DXIL` to `STAT`. `ILDB` keeps them too, but is far larger.
const PROGRAMS: [PartType; 3] = [PartType::STAT, PartType::ILDB, PartType::DXIL];

pub(super) fn with_embedded(container: &Container<'_>) -> Result<Reflection> {
    let mut reflection = shader(container)?;
    embedded::read(container, &mut reflection)?;
    Ok(reflection)
}

/// What the module that reflection reads says by itself, without what the other parts add.
pub fn of_module(container: &Container<'_>) -> Result<Reflection> {
    let mut reflection = Reflection::default();
    if let Some((tag, part)) = program(container) {
        module::read(tag, part.view::<Program>()?.bitcode, true, &mut reflection, &mut signatures::Modes::default())?;
    }
    Ok(reflection)
}

/// FXC's `STAT` is a list of counters.
pub(crate) fn program<'a>(container: &Container<'a>) -> Option<(PartType, dxschema_runtime::RawPart<'a>)> {
    PROGRAMS.into_iter().find_map(|tag| Some((tag, container.part(tag).filter(|part| part.is::<Program>())?)))
}

fn shader(container: &Container<'_>) -> Result<Reflection> {
    let mut reflection = Reflection::default();
    let mut modes = signatures::Modes::default();
    let mut resource_ids = None;
    if let Some((tag, part)) = program(container) {
        let signed = signatures::are_in(container);
        resource_ids = Some(module::read(tag, part.view::<Program>()?.bitcode, signed, &mut reflection, &mut modes)?);
    } else {
        pipeline_state::read(container, &mut reflection, &mut modes)?;
        tokens::read(container, &mut reflection, &mut modes)?;
        definitions::read(container, &mut reflection)?;
        reflection.counters = counters::of_fxc(container)?;
    }
    runtime_data::read(container, resource_ids, &mut reflection)?;
    signatures::read(container, modes, &mut reflection)?;
    if let Some(features) = container.view::<FeatureInfo>()? {
        reflection.features = features.flags;
    }
    if let Some(root_signature) = container.decode::<RootSignature>()? {
        reflection.root_signature = Some(root_signature);
    }
    reflection.hash = container.view::<ShaderHash>()?.map(|hash| hash.digest);
    note_what_is_missing(&mut reflection);
    Ok(reflection)
}

fn note_what_is_missing(reflection: &mut Reflection) {
    let (bindings, buffers) = (&reflection.bindings, &reflection.buffers);
    let lacks_members = |binding: &Binding| match binding.kind {
        ResourceKind::STRUCTURED_BUFFER => binding.element.is_none() && binding.stride != Some(0),
        ResourceKind::CBUFFER | ResourceKind::TBUFFER => {
            binding.buffer.is_none_or(|at| buffers[at].members.is_empty()) && binding.size != Some(0)
        }
        _ => false,
    };
    reflection.members_missing = bindings.iter().any(lacks_members);
    // Stripping takes every name, except from a library, which only loses its members along with `STAT`.
    let is_bare_library = reflection.stage == Some(ShaderKind::LIBRARY) && reflection.source == Some(PartType::DXIL);
    reflection.names_stripped = (is_bare_library && reflection.members_missing)
        || (!bindings.is_empty() && bindings.iter().all(|binding| binding.name.is_empty()));
}

fn add_buffer(buffers: &mut Vec<Buffer>, binding: &mut Binding, size: u32, members: Vec<Member>) {
    (binding.size, binding.buffer) = (Some(size), Some(buffers.len()));
    buffers.push(Buffer::new(&binding.name, size, members));
}

/// A member that ends with its last element, or `None` if that lies past 4 GiB.
fn member(name: String, offset: u32, ty: Type) -> Option<Member> {
    let last = match &ty.element {
        Element::Numeric(numeric) if ty.packing == Packing::Structured => numeric.data_size(),
        Element::Numeric(numeric) => numeric.size(),
        Element::Struct(structure) => structure.size(),
    };
    let size = match ty.element_count().checked_sub(1) {
        Some(others) => others.checked_mul(ty.element_stride())?.checked_add(last.into())?.try_into().ok()?,
        None => 0,
    };
    offset.checked_add(size)?;
    Some(Member::new(name, offset, size, ty))
}

fn packed(element: Element, dimensions: Vec<u32>, packing: Packing) -> Type {
    let mut ty = Type::new(element, dimensions);
    ty.packing = packing;
    ty
}

fn end_of(members: &[Member]) -> u32 {
    members.iter().map(|member| member.offset + member.size).max().unwrap_or(0)
}

fn text(name: &dxschema_runtime::Name) -> String {
    String::from_utf8_lossy(name.as_bytes()).into_owned()
}

/// 16-bit types are the `min16` ones. See [`Scalar::native`].
pub fn scalar(ty: ComponentType) -> Option<Scalar> {
    Some(match ty {
        ComponentType::I1 => Scalar::Bool,
        ComponentType::I16 => Scalar::Min16Int,
        ComponentType::U16 => Scalar::Min16Uint,
        ComponentType::I32 => Scalar::Int,
        ComponentType::U32 | ComponentType::PACKED_S8X32 | ComponentType::PACKED_U8X32 => Scalar::Uint,
        ComponentType::I64 => Scalar::Int64,
        ComponentType::U64 => Scalar::Uint64,
        ComponentType::F16 | ComponentType::SNORM_F16 | ComponentType::UNORM_F16 => Scalar::Min16Float,
        ComponentType::F32 | ComponentType::SNORM_F32 | ComponentType::UNORM_F32 => Scalar::Float,
        ComponentType::F64 | ComponentType::SNORM_F64 | ComponentType::UNORM_F64 => Scalar::Double,
        _ => return None,
    })
}
