//! Direct3D's descriptions
//!
//! These serve `dxschema_d3d12.hpp`. A field without a comment is the one of `d3d12shader.h` that it is named after,
//! and has the value that Microsoft's libraries give.

#![allow(missing_docs)]

use std::ffi::c_char;

use dxschema::legacy::{FunctionParameter, Level9Stages, Statistics};
use dxschema::resource_definitions::BindingDefinition;
use dxschema::shader::d3d12;
use dxschema::signature::SignatureElement;
use dxschema::{Name, Shader};

use crate::error::{Error, Out, answer, required};
use crate::memory::Arena;

/// `D3D12_SHADER_TYPE_DESC`. It refers to other types by their places in the description.
#[repr(C)]
pub struct D3d12Type {
    pub name: *const c_char,
    /// The name of the member that has this type.
    pub member_name: *const c_char,
    pub variable_class: u32,
    pub variable_type: u32,
    pub rows: u32,
    pub columns: u32,
    pub elements: u32,
    pub offset: u32,
    /// The members stand together from here on.
    pub first_member: usize,
    pub member_count: usize,
    /// So do the interfaces.
    pub first_interface: usize,
    pub interface_count: usize,
    /// A place, or `SIZE_MAX`.
    pub sub_type: usize,
    /// A place, or `SIZE_MAX`.
    pub base_class: usize,
}

/// `D3D12_SHADER_VARIABLE_DESC`.
#[repr(C)]
pub struct D3d12Variable {
    pub name: *const c_char,
    pub start_offset: u32,
    pub size: u32,
    pub flags: u32,
    pub start_texture: u32,
    pub texture_size: u32,
    pub start_sampler: u32,
    pub sampler_size: u32,
    pub default_value: *const u8,
    /// The place of its type in the description.
    pub variable_type: usize,
}

/// `D3D12_SHADER_BUFFER_DESC`.
#[repr(C)]
pub struct D3d12Buffer {
    pub name: *const c_char,
    pub buffer_type: u32,
    pub size: u32,
    pub flags: u32,
    pub variables: *const *const D3d12Variable,
    pub variable_count: usize,
}

/// `D3D12_SHADER_INPUT_BIND_DESC`.
#[repr(C)]
pub struct D3d12Binding {
    pub name: *const c_char,
    pub input_type: u32,
    pub bind_point: u32,
    pub bind_count: u32,
    pub flags: u32,
    pub return_type: u32,
    pub dimension: u32,
    pub samples: u32,
    pub space: u32,
    pub id: u32,
}

/// `D3D12_SIGNATURE_PARAMETER_DESC`.
#[repr(C)]
pub struct D3d12SignatureParameter {
    pub semantic_name: *const c_char,
    pub semantic_index: u32,
    pub register_index: u32,
    pub system_value: u32,
    pub component_type: u32,
    pub stream: u32,
    pub min_precision: u32,
    pub mask: u8,
    pub read_write_mask: u8,
}

/// `D3D12_PARAMETER_DESC`.
#[repr(C)]
pub struct D3d12Parameter {
    pub name: *const c_char,
    pub semantic_name: *const c_char,
    pub variable_type: u32,
    pub variable_class: u32,
    pub rows: u32,
    pub columns: u32,
    pub interpolation: u32,
    pub flags: u32,
    pub first_in_register: u32,
    pub first_in_component: u32,
    pub first_out_register: u32,
    pub first_out_component: u32,
}

/// The counters and settings of `D3D12_SHADER_DESC` and `D3D12_FUNCTION_DESC`.
#[repr(C)]
pub struct D3d12Statistics {
    pub instructions: u32,
    pub temp_registers: u32,
    pub temp_arrays: u32,
    pub defines: u32,
    pub declarations: u32,
    pub texture_samples: u32,
    pub texture_loads: u32,
    pub texture_comparisons: u32,
    pub texture_biases: u32,
    pub texture_gradients: u32,
    pub float_instructions: u32,
    pub int_instructions: u32,
    pub uint_instructions: u32,
    pub static_flow_control: u32,
    pub dynamic_flow_control: u32,
    pub macro_instructions: u32,
    pub array_instructions: u32,
    pub cut_instructions: u32,
    pub emit_instructions: u32,
    pub moves: u32,
    pub conditional_moves: u32,
    pub conversions: u32,
    pub max_vertex_count: u32,
    pub sample_frequency: u32,
    pub bitwise_instructions: u32,
    pub geometry_instances: u32,
    pub control_points: u32,
    pub barriers: u32,
    pub atomics: u32,
    pub texture_stores: u32,
    pub input_primitive: u32,
    pub output_topology: u32,
    pub output_primitive: u32,
    pub partitioning: u32,
    pub domain: u32,
}

/// A shader, or a function of a library.
#[repr(C)]
pub struct D3d12Program {
    pub name: *const c_char,
    pub creator: *const c_char,
    pub version: u32,
    pub flags: u32,
    pub min_feature_level: u32,
    pub interface_slots: u32,
    pub required_features: u64,
    pub thread_group: [u32; 3],
    pub has_level_9_vertex_shader: bool,
    pub has_level_9_pixel_shader: bool,
    pub statistics: *const D3d12Statistics,
    /// Places in the description.
    pub bindings: *const usize,
    pub binding_count: usize,
    /// Places in the description.
    pub buffers: *const usize,
    pub buffer_count: usize,
    pub inputs: *const *const D3d12SignatureParameter,
    pub input_count: usize,
    pub outputs: *const *const D3d12SignatureParameter,
    pub output_count: usize,
    pub patch_constants: *const *const D3d12SignatureParameter,
    pub patch_constant_count: usize,
    /// The result, and then the parameters. Only FXC stores them.
    pub parameters: *const *const D3d12Parameter,
    pub parameter_count: usize,
}

/// A shader, which is its only program, or a library.
#[repr(C)]
pub struct D3d12Description {
    pub is_library: bool,
    pub is_dxil: bool,
    pub creator: *const c_char,
    pub flags: u32,
    pub programs: *const *const D3d12Program,
    pub program_count: usize,
    pub bindings: *const *const D3d12Binding,
    pub binding_count: usize,
    pub buffers: *const *const D3d12Buffer,
    pub buffer_count: usize,
    pub types: *const *const D3d12Type,
    pub type_count: usize,
}

/// All that Direct3D's reflection interfaces say about a shader or a library.
#[unsafe(no_mangle)]
pub extern "C" fn dxschema_shader_describe(shader: Option<&Shader>, description: Out<D3d12Description>) -> *mut Error {
    answer(description, |arena| {
        let shader = required(shader, "shader")?;
        let own = shader.describe()?;
        let (programs, program_count) = arena.list(own.programs.iter().map(|own| program(own, arena)));
        let (bindings, binding_count) = arena.list(own.bindings.iter().map(|own| binding(own, arena)));
        let (buffers, buffer_count) = arena.list(own.buffers.iter().map(|own| buffer(own, arena)));
        let (types, type_count) = arena.list(own.types.iter().map(|own| ty(own, arena)));
        Ok(D3d12Description {
            is_library: own.is_library,
            is_dxil: shader.is_dxil(),
            creator: name_or_null(&own.creator, arena),
            flags: own.flags.0,
            programs,
            program_count,
            bindings,
            binding_count,
            buffers,
            buffer_count,
            types,
            type_count,
        })
    })
}

fn name_or_null(name: &Option<Name>, arena: &Arena) -> *const c_char {
    arena.text_or_null(name.as_ref().map(Name::as_bytes))
}

fn program(own: &d3d12::Program, arena: &Arena) -> D3d12Program {
    let [(inputs, input_count), (outputs, output_count), (patch_constants, patch_constant_count)] =
        own.signatures.each_ref().map(|rows| arena.list(rows.iter().map(|row| signature_parameter(row, arena))));
    let (parameters, parameter_count) = arena.list(own.parameters.iter().map(|own| parameter(own, arena)));
    D3d12Program {
        name: arena.text(own.name.as_bytes()),
        creator: name_or_null(&own.creator, arena),
        version: own.version,
        flags: own.flags.0,
        min_feature_level: own.min_feature_level,
        interface_slots: own.interface_slots,
        required_features: own.requires,
        thread_group: own.thread_group,
        has_level_9_vertex_shader: own.level_9_stages.contains(Level9Stages::VERTEX),
        has_level_9_pixel_shader: own.level_9_stages.contains(Level9Stages::PIXEL),
        statistics: arena.value(statistics(&own.statistics)),
        bindings: arena.array(&own.bindings),
        binding_count: own.bindings.len(),
        buffers: arena.array(&own.buffers),
        buffer_count: own.buffers.len(),
        inputs,
        input_count,
        outputs,
        output_count,
        patch_constants,
        patch_constant_count,
        parameters,
        parameter_count,
    }
}

fn statistics(own: &Statistics) -> D3d12Statistics {
    D3d12Statistics {
        instructions: own.instructions,
        temp_registers: own.temp_registers,
        temp_arrays: own.temp_arrays,
        defines: own.defines,
        declarations: own.declarations,
        texture_samples: own.texture_samples,
        texture_loads: own.texture_loads,
        texture_comparisons: own.texture_comparisons,
        texture_biases: own.texture_biases,
        texture_gradients: own.texture_gradients,
        float_instructions: own.float_instructions,
        int_instructions: own.int_instructions,
        uint_instructions: own.uint_instructions,
        static_flow_control: own.static_flow_control,
        dynamic_flow_control: own.dynamic_flow_control,
        macro_instructions: own.macro_instructions,
        array_instructions: own.array_instructions,
        cut_instructions: own.cut_instructions,
        emit_instructions: own.emit_instructions,
        moves: own.moves,
        conditional_moves: own.conditional_moves,
        conversions: own.conversions,
        max_vertex_count: own.max_vertex_count,
        sample_frequency: own.sample_frequency,
        bitwise_instructions: own.unknown,
        geometry_instances: own.geometry_instances.unwrap_or(0),
        control_points: own.control_points.unwrap_or(0),
        barriers: own.barriers.unwrap_or(0),
        atomics: own.atomics.unwrap_or(0),
        texture_stores: own.texture_stores.unwrap_or(0),
        input_primitive: own.input_primitive.0,
        output_topology: own.output_topology.0,
        output_primitive: own.output_primitive.unwrap_or_default().0,
        partitioning: own.partitioning.unwrap_or_default().0,
        domain: own.domain.unwrap_or_default().0,
    }
}

fn signature_parameter(own: &SignatureElement, arena: &Arena) -> D3d12SignatureParameter {
    D3d12SignatureParameter {
        semantic_name: arena.text(own.name.as_bytes()),
        semantic_index: own.semantic_index,
        register_index: own.register.unwrap_or(u32::MAX),
        system_value: own.system_value.0,
        component_type: own.component_type.0,
        stream: own.stream.unwrap_or(0),
        min_precision: own.min_precision.unwrap_or_default().0,
        mask: own.mask.0,
        read_write_mask: own.exclusive_mask.0,
    }
}

fn parameter(own: &FunctionParameter, arena: &Arena) -> D3d12Parameter {
    D3d12Parameter {
        name: arena.text(own.name.as_bytes()),
        semantic_name: name_or_null(&own.semantic, arena),
        variable_type: own.base_type.0.into(),
        variable_class: own.class.0.into(),
        rows: own.rows,
        columns: own.columns,
        interpolation: own.interpolation.0,
        flags: own.direction.0,
        first_in_register: own.input_register.unwrap_or(u32::MAX),
        first_in_component: own.input_component.unwrap_or(u32::MAX),
        first_out_register: own.output_register.unwrap_or(u32::MAX),
        first_out_component: own.output_component.unwrap_or(u32::MAX),
    }
}

fn binding(own: &BindingDefinition, arena: &Arena) -> D3d12Binding {
    D3d12Binding {
        name: arena.text(own.name.as_bytes()),
        input_type: own.binding_type.0,
        bind_point: own.register,
        bind_count: own.count,
        flags: d3d12::input_flags(own),
        return_type: own.return_type.0,
        dimension: own.dimension.0,
        samples: own.samples,
        space: own.space.unwrap_or(0),
        id: own.id.unwrap_or(0),
    }
}

fn buffer(own: &d3d12::Buffer, arena: &Arena) -> D3d12Buffer {
    let (variables, variable_count) = arena.list(own.variables.iter().map(|own| D3d12Variable {
        name: arena.text(own.name.as_bytes()),
        start_offset: own.offset,
        size: own.size,
        flags: own.flags.0,
        start_texture: own.textures[0],
        texture_size: own.textures[1],
        start_sampler: own.samplers[0],
        sampler_size: own.samplers[1],
        default_value: arena.array(&own.default_value),
        variable_type: own.ty,
    }));
    let (name, buffer_type) = (arena.text(own.name.as_bytes()), own.buffer_type.0);
    D3d12Buffer { name, buffer_type, size: own.size, flags: own.flags.0, variables, variable_count }
}

fn ty(own: &d3d12::Type, arena: &Arena) -> D3d12Type {
    D3d12Type {
        name: name_or_null(&own.name, arena),
        member_name: arena.text(own.member_name.as_bytes()),
        variable_class: own.class.0.into(),
        variable_type: own.base_type.0.into(),
        rows: own.rows,
        columns: own.columns,
        elements: own.elements,
        offset: own.offset,
        first_member: own.members.start,
        member_count: own.members.len(),
        first_interface: own.interfaces.start,
        interface_count: own.interfaces.len(),
        sub_type: own.pointee.unwrap_or(usize::MAX),
        base_class: own.base_class.unwrap_or(usize::MAX),
    }
}
