//! Reflection from FXC's `RDEF`.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use dxschema_runtime::container::PartType;
use dxschema_runtime::definition_values::{BindingType, BufferType, VariableClass, VariableFlags, VariableType};
use dxschema_runtime::resource_definitions::{
    BindingDefinition, BufferDefinition, MemberDefinition, ResourceDefinitions, TypeDefinition,
};
use dxschema_runtime::resources::{ResourceKind, SamplerKind};
use dxschema_runtime::{Container, Name, Version};

use super::{Result, add_buffer, end_of, member, packed, scalar, text};
use crate::reflect::{Binding, Error, Reflection};
use dxschema_layout::buffer::{
    Buffer, Element, MAX_DEPTH, Member, Numeric, Order, Packing, Scalar, Shape, Struct, Type,
};

/// Replaces the bindings that the program's declarations gave, keeping what only those know.
pub(super) fn read(container: &Container<'_>, reflection: &mut Reflection) -> Result<()> {
    let Some(definitions) = container.decode::<ResourceDefinitions>()? else { return Ok(()) };
    reflection.source = Some(PartType::RDEF);
    reflection.stage = reflection.stage.or(definitions.program_type.shader_kind());
    reflection
        .shader_model
        .get_or_insert(Version::new(definitions.major_version.into(), definitions.minor_version.into()));
    let place = |binding: &Binding| (binding.class, binding.space, binding.register);
    let declared: BTreeMap<_, _> = reflection.bindings.drain(..).map(|binding| (place(&binding), binding)).collect();
    reflection.buffers.clear();

    // FXC lets buffers share a name. Those of one type then come in the order of their bindings.
    let mut layouts = BTreeMap::<_, Vec<&BufferDefinition>>::new();
    for buffer in definitions.buffers.iter().rev() {
        layouts.entry((buffer.buffer_type, &buffer.name)).or_default().push(buffer);
    }
    let mut structs = Structs::default();
    for stored in &definitions.bindings {
        let Some(mut binding) = binding(stored) else { continue };
        if let Some(declared) = declared.get(&place(&binding)) {
            binding.globally_coherent = declared.globally_coherent;
            binding.rasterizer_ordered = declared.rasterizer_ordered;
        }
        let mut layout = |buffer_type| layouts.get_mut(&(buffer_type, &stored.name))?.pop();
        match binding.kind {
            ResourceKind::CBUFFER | ResourceKind::TBUFFER => {
                let is_cbuffer = binding.kind == ResourceKind::CBUFFER;
                if let Some(buffer) = layout(if is_cbuffer { BufferType::CBUFFER } else { BufferType::TBUFFER }) {
                    let mut members = structs.variables(buffer)?;
                    // FXC describes the `T` of an array of `ConstantBuffer<T>` as an array of one.
                    if let ([only], false) = (members.as_mut_slice(), binding.count == Some(1)) {
                        only.ty.dimensions.pop_if(|length| *length == 1);
                    }
                    add_buffer(&mut reflection.buffers, &mut binding, end_of(&members), members);
                }
            }
            ResourceKind::STRUCTURED_BUFFER => {
                let element = layout(BufferType::RESOURCE_BIND_INFO).and_then(|buffer| buffer.variables.first());
                let ty = element.map(|own| structs.ty(&own.definition, 0, Packing::Structured)).transpose()?.flatten();
                binding.element_type = ty.as_ref().map(Type::to_string);
                binding.element = ty.map(|ty| Buffer::element(ty, stored.samples));
            }
            _ => {}
        }
        reflection.bindings.push(binding);
    }
    Ok(())
}

fn binding(stored: &BindingDefinition) -> Option<Binding> {
    let mut binding = Binding {
        name: text(&stored.name),
        class: stored.binding_type.class()?,
        space: stored.space.unwrap_or(0),
        register: stored.register,
        count: Some(stored.count).filter(|count| (1..u32::MAX).contains(count)),
        ..Binding::default()
    };
    match stored.binding_type {
        BindingType::CBUFFER => binding.kind = ResourceKind::CBUFFER,
        BindingType::TBUFFER => binding.kind = ResourceKind::TBUFFER,
        BindingType::BYTE_ADDRESS | BindingType::RW_BYTE_ADDRESS => binding.kind = ResourceKind::RAW_BUFFER,
        BindingType::ACCELERATION_STRUCTURE => binding.kind = ResourceKind::RT_ACCELERATION_STRUCTURE,
        BindingType::SAMPLER => {
            binding.kind = ResourceKind::SAMPLER;
            binding.sampler =
                Some(if stored.comparison_sampler { SamplerKind::COMPARISON } else { SamplerKind::DEFAULT });
        }
        BindingType::TEXTURE | BindingType::RW_TYPED | BindingType::FEEDBACK_TEXTURE => {
            binding.kind = stored.dimension.kind().unwrap_or(ResourceKind::TYPED_BUFFER);
            binding.samples = Some(stored.samples).filter(|count| (1..u32::MAX).contains(count));
            binding.component_type = stored.return_type.component_type();
            let shape =
                if stored.extra_components == 0 { Shape::Scalar } else { Shape::Vector(stored.extra_components + 1) };
            binding.element_type =
                binding.component_type.and_then(scalar).map(|own| Numeric::new(own, shape).to_string());
        }
        structured => {
            binding.kind = ResourceKind::STRUCTURED_BUFFER;
            binding.stride = Some(stored.samples);
            binding.has_counter = !matches!(structured, BindingType::STRUCTURED | BindingType::RW_STRUCTURED);
        }
    }
    Some(binding)
}

/// The struct last seen under each name, so that the uses of one type share a description.
#[derive(Default)]
struct Structs(HashMap<String, Arc<Struct>>);

impl Structs {
    fn variables(&mut self, buffer: &BufferDefinition) -> Result<Vec<Member>> {
        let mut members = Vec::new();
        for own in &buffer.variables {
            if let Some(mut member) = self.member(&own.name, own.byte_offset, &own.definition, Packing::Constant)? {
                member.used = Some(own.flags.contains(VariableFlags::USED));
                member.default = Some(own.default_value.clone()).filter(|bytes| !bytes.is_empty());
                members.push(member);
            }
        }
        Ok(members)
    }

    fn member(
        &mut self,
        name: &Name,
        offset: u32,
        stored: &TypeDefinition,
        packing: Packing,
    ) -> Result<Option<Member>> {
        let too_large = || Error::malformed(format!("{name:?} ends past 4 GiB")).in_part(PartType::RDEF);
        self.ty(stored, offset, packing)?.map(|ty| member(text(name), offset, ty).ok_or_else(too_large)).transpose()
    }

    /// `None` for what takes no room in a buffer, such as a texture or an interface. Decoding bounded the depth.
    fn ty(&mut self, stored: &TypeDefinition, offset: u32, packing: Packing) -> Result<Option<Type>> {
        let element = if matches!(stored.class, VariableClass::STRUCT | VariableClass::INTERFACE_CLASS) {
            // FXC counts the members of some class instances from the start of the buffer.
            let is_absolute = stored.members.iter().map(|own| own.byte_offset).min() == Some(offset);
            let start = if is_absolute { offset } else { 0 };
            let read = |own: &MemberDefinition| {
                self.member(&own.name, own.byte_offset - start, &own.definition, packing).transpose()
            };
            let members = stored.members.iter().filter_map(read).collect::<Result<Vec<_>>>()?;
            let name = stored.name.as_ref().map(text).filter(|name| name != "<unnamed>").unwrap_or_default();
            let structure = Struct::new(&name, size_of_struct(&members, packing), members);
            if structure.depth() > MAX_DEPTH {
                return Err(
                    Error::limit(format!("structs nest deeper than the limit of {MAX_DEPTH}")).in_part(PartType::RDEF)
                );
            }
            let known = self.0.entry(name).or_insert_with(|| Arc::new(structure.clone()));
            if **known != structure {
                *known = Arc::new(structure);
            }
            Some(Element::Struct(Arc::clone(known)))
        } else {
            numeric(stored).map(Element::Numeric)
        };
        // FXC multiplies the dimensions of an array into one.
        let dimensions = Some(stored.elements.into()).filter(|&length| length > 0).into_iter().collect();
        Ok(element.map(|element| packed(element, dimensions, packing)))
    }
}

/// In an element, a struct is padded to its widest scalar.
fn size_of_struct(members: &[Member], packing: Packing) -> u32 {
    let end = end_of(members);
    let padded = (packing == Packing::Structured).then(|| Struct::structured("", members.to_vec())).flatten();
    padded.map_or(end, |padded| padded.size().max(end))
}

fn numeric(stored: &TypeDefinition) -> Option<Numeric> {
    let (rows @ 1..=4, columns @ 1..=4) = (stored.rows, stored.columns) else { return None };
    let matrix = |order| Shape::Matrix { rows: rows as u8, columns: columns as u8, order };
    let shape = match stored.class {
        VariableClass::SCALAR => Shape::Scalar,
        VariableClass::VECTOR => Shape::Vector(columns as u8),
        VariableClass::MATRIX_ROWS => matrix(Order::RowMajor),
        VariableClass::MATRIX_COLUMNS => matrix(Order::ColumnMajor),
        _ => return None,
    };
    let widest = scalar(stored.base_type.component_type()?)?;
    let scalar = match stored.base_type {
        VariableType::MIN10_FLOAT => Scalar::Min10Float,
        VariableType::MIN12_INT => Scalar::Min12Int,
        VariableType::INT16 | VariableType::UINT16 | VariableType::FLOAT16 => widest.native(),
        _ => widest,
    };
    Some(Numeric::new(scalar, shape))
}
