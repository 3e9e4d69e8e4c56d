//! Builds `sm5.dxbc`, which has the reflection parts of a vertex shader in FXC's form, and awkward names.

use dxschema::ContainerBuf;
use dxschema::components::{ComponentMask, RegisterComponentType};
use dxschema::container::PartType;
use dxschema::definition_values::{BindingType, ProgramType, VariableClass};
use dxschema::resource_definitions::{
    BindingDefinition, BufferDefinition, MemberDefinition, ResourceDefinitions, TypeDefinition, VariableDefinition,
};
use dxschema::signature::{SignatureElement, SignaturePart};

fn with<T: Default>(edit: impl FnOnce(&mut T)) -> T {
    let mut value = T::default();
    edit(&mut value);
    value
}

fn floats(class: VariableClass, columns: u16, elements: u16) -> TypeDefinition {
    with(|ty: &mut TypeDefinition| (ty.class, ty.columns, ty.elements) = (class, columns, elements))
}

/// `struct Spot : Light { float angle; }; Spot spot; float grid[2][3];`, where `Light` has a `float3 tint`.
fn globals() -> BufferDefinition {
    let member = |name: &str, offset, ty| {
        with(|own: &mut MemberDefinition| (own.name, own.byte_offset, own.definition) = (name.into(), offset, ty))
    };
    let variable = |name: &str, offset, ty| {
        with(|own: &mut VariableDefinition| (own.name, own.byte_offset, own.definition) = (name.into(), offset, ty))
    };
    let mut spot = floats(VariableClass::STRUCT, 4, 0);
    spot.members = vec![
        member("Light::tint", 0, floats(VariableClass::VECTOR, 3, 0)),
        member("angle", 12, floats(VariableClass::SCALAR, 1, 0)),
    ];
    let variables = vec![variable("spot", 0, spot), variable("grid", 16, floats(VariableClass::SCALAR, 1, 6))];
    with(|own: &mut BufferDefinition| (own.name, own.size, own.variables) = ("$Globals".into(), 112, variables))
}

pub fn build() -> Vec<u8> {
    let bindings = [
        ("$Globals", BindingType::CBUFFER, 0),
        ("colorMap", BindingType::TEXTURE, 0),
        ("color_map", BindingType::TEXTURE, 1),
        ("BYTES", BindingType::TEXTURE, 2),
        ("\"]; x!(\n", BindingType::TEXTURE, 3),
    ]
    .map(|(name, ty, register)| {
        with(|own: &mut BindingDefinition| (own.name, own.binding_type, own.register) = (name.into(), ty, register))
    });
    let definitions = with(|own: &mut ResourceDefinitions| {
        (own.program_type, own.bindings, own.buffers) = (ProgramType::VERTEX, bindings.into(), vec![globals()]);
    });
    let position = with(|own: &mut SignatureElement| {
        (own.name, own.component_type) = ("Position".into(), RegisterComponentType::FLOAT32);
        (own.register, own.mask) = (Some(0), ComponentMask(0b111));
    });
    let mut container = ContainerBuf::new();
    // `vs_5_0`, and a length of two tokens.
    container.set_data(PartType::SHEX, [0x0001_0050, 2].map(u32::to_le_bytes).concat());
    container.set(&definitions).unwrap();
    container.set_as(PartType::ISGN, &with(|own: &mut SignaturePart| own.elements = vec![position])).unwrap();
    container.to_bytes().unwrap()
}
