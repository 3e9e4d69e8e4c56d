//! The answers, in the records of FXC's parts, from which Direct3D's descriptions were copied.

use std::ops::Range;

use dxschema_runtime::definition_values::{
    BufferFlags, BufferType, CompileFlags, VariableClass, VariableFlags, VariableType,
};
use dxschema_runtime::legacy::{FunctionParameter, Level9Stages, Statistics};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resource_definitions::BindingDefinition;
use dxschema_runtime::shader_flags::FeatureFlags;
use dxschema_runtime::signature::SignatureElement;
use dxschema_runtime::{Name, Version};

/// A shader or a library. Its records refer to each other by their places in these lists.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Description {
    /// Whether `ID3D12LibraryReflection` answers for it, and not `ID3D12ShaderReflection`.
    pub is_library: bool,
    /// The compiler that a library names.
    pub creator: Option<Name>,
    /// The options of a library.
    pub flags: CompileFlags,
    /// The shader, or each function of a library.
    pub programs: Vec<Program>,
    /// The resources of all programs. Each has its `space` and `id`.
    pub bindings: Vec<BindingDefinition>,
    /// The constant buffers and the structured buffers' elements of all programs.
    pub buffers: Vec<Buffer>,
    /// Every type, after all that it refers to.
    pub types: Vec<Type>,
}

/// A shader, or a function of a library.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Program {
    /// A function's name, which DXC mangles.
    pub name: Name,
    /// Its stage in the upper half, and its shader model in the lowest two groups of four bits.
    pub version: u32,
    /// The compiler's name and version.
    pub creator: Option<Name>,
    /// FXC's options.
    pub flags: CompileFlags,
    /// The `D3D_SHADER_REQUIRES_` flags.
    pub requires: u64,
    /// The lowest `D3D_FEATURE_LEVEL` that runs it.
    pub min_feature_level: u32,
    /// Its `numthreads`, or zeros.
    pub thread_group: [u32; 3],
    /// Its slots for interface pointers.
    pub interface_slots: u32,
    /// Its counters, and the settings of its stage.
    pub statistics: Statistics,
    /// Its places in [`Description::bindings`].
    pub bindings: Vec<usize>,
    /// Its places in [`Description::buffers`].
    pub buffers: Vec<usize>,
    /// A shader's inputs, its outputs, and its patch constants or primitive outputs.
    pub signatures: [Vec<SignatureElement>; 3],
    /// The result and then the parameters of a function from FXC.
    pub parameters: Vec<FunctionParameter>,
    /// The programs for feature level 9 that such a function has.
    pub level_9_stages: Level9Stages,
}

/// A list of variables.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Buffer {
    /// Its name.
    pub name: Name,
    /// What it describes.
    pub buffer_type: BufferType,
    /// Its bytes, which for a constant buffer are whole rows.
    pub size: u32,
    /// How it was declared.
    pub flags: BufferFlags,
    /// Its variables.
    pub variables: Vec<Variable>,
}

/// A variable of a buffer.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Variable {
    /// Its name.
    pub name: Name,
    /// Where it starts in the buffer.
    pub offset: u32,
    /// Its bytes.
    pub size: u32,
    /// How it is declared and used.
    pub flags: VariableFlags,
    /// Its initializer, or nothing.
    pub default_value: Vec<u8>,
    /// The first register and the number of the textures inside it.
    pub textures: [u32; 2],
    /// The same for samplers.
    pub samplers: [u32; 2],
    /// Its place in [`Description::types`].
    pub ty: usize,
}

/// The type of a variable or member.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Type {
    /// Its name, which FXC stores from shader model 5 on.
    pub name: Option<Name>,
    /// The name of the member that has it.
    pub member_name: Name,
    /// Where that member starts in its struct. A bit field counts bits from the start of its unit.
    pub offset: u32,
    /// Its form.
    pub class: VariableClass,
    /// The type of each component.
    pub base_type: VariableType,
    /// The rows of a matrix.
    pub rows: u32,
    /// The columns of a matrix or vector, all the components of a struct, or the width of a bit field.
    pub columns: u32,
    /// The product of an array's dimensions, or 0.
    pub elements: u32,
    /// The places of a struct's members, or of the bit fields in an integer.
    pub members: Range<usize>,
    /// The places of the interfaces that a class implements.
    pub interfaces: Range<usize>,
    /// The place of the interface that a pointer points to.
    pub pointee: Option<usize>,
    /// The place of the class that it derives from.
    pub base_class: Option<usize>,
}

/// The `D3D_SIF_` flags of a binding.
pub fn input_flags(binding: &BindingDefinition) -> u32 {
    u32::from(binding.user_packed)
        | u32::from(binding.comparison_sampler) << 1
        | u32::from(binding.extra_components) << 2
        | u32::from(binding.unused) << 4
}

/// Appends `more`, and returns its places.
pub(super) fn append<T>(list: &mut Vec<T>, more: impl IntoIterator<Item = T>) -> Range<usize> {
    let start = list.len();
    list.extend(more);
    start..list.len()
}

pub(super) fn version(stage: ShaderKind, model: Version) -> u32 {
    stage.0 << 16 | model.major << 4 | model.minor
}

/// Direct3D gives `earlydepthstencil` the bit that a container uses for compute shaders of shader model 4.
pub(super) fn requires(features: FeatureFlags, early_depth_stencil: bool) -> u64 {
    const EARLY_DEPTH_STENCIL: u64 = 1 << 1;
    features.0 & !EARLY_DEPTH_STENCIL | if early_depth_stencil { EARLY_DEPTH_STENCIL } else { 0 }
}

/// `D3D_FEATURE_LEVEL_11_1` is `feature_level(11, 1)`.
pub(super) const fn feature_level(major: u32, minor: u32) -> u32 {
    major << 12 | minor << 8
}
