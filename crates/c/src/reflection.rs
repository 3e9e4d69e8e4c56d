//! Reflection

use std::collections::HashMap;
use std::ffi::c_char;
use std::ptr;
use std::sync::Arc;

use dxschema::Shader;
use dxschema::shader::{buffer, reflect};

use crate::enums::*;
use crate::error::{Error, Out, answer, required};
use crate::memory::{Arena, List, Text};

/// The count of an unbounded array, and a register or space that is not assigned.
pub const NONE: u32 = 0xFFFF_FFFF;

/// A member of a buffer or a struct.
#[repr(C)]
pub struct Member {
    /// Its name.
    pub name: *const c_char,
    /// Bytes from the start of the buffer or struct that declares it.
    pub offset: u32,
    /// Bytes to the end of its last component.
    pub size: u32,
    /// Its type as HLSL, such as `float3[2]`.
    pub type_name: *const c_char,
    /// The type of each component, such as `float`. It is null for a struct.
    pub scalar: *const c_char,
    /// The rows of a matrix, and 1 for a scalar or a vector.
    pub rows: u32,
    /// The columns of a matrix or a vector, and 1 for a scalar.
    pub columns: u32,
    /// Whether it is a `row_major` matrix.
    pub is_row_major: bool,
    /// Whether the compiler says that the shader never reads it.
    pub is_unused: bool,
    /// The product of an array's dimensions, or 0 if it is none.
    pub count: u64,
    /// The bytes from one element of an array to the next.
    pub stride: u64,
    /// Where a bit field starts in its unit.
    pub bit_offset: u32,
    /// The bits of a bit field, or 0 if it is none.
    pub bit_width: u32,
    /// The bytes of its initializer, or null. Only FXC stores them.
    pub default_value: *const u8,
    /// How many there are.
    pub default_size: usize,
    /// The members of a struct.
    pub members: *const *const Member,
    /// How many there are.
    pub member_count: usize,
}

/// A constant buffer, or the element of a structured buffer.
#[repr(C)]
pub struct Buffer {
    /// Its name.
    pub name: *const c_char,
    /// The end of its last member, or an element's stride.
    pub size: u32,
    /// Its members.
    pub members: *const *const Member,
    /// How many there are.
    pub member_count: usize,
}

/// A resource or an array of them.
#[repr(C)]
pub struct Binding {
    /// Its name, which is empty if names were stripped.
    pub name: *const c_char,
    /// The kind of register.
    pub resource_class: ResourceClass,
    /// Its shape.
    pub kind: ResourceKind,
    /// Its register space.
    pub space: u32,
    /// Its first register.
    pub first_register: u32,
    /// How many registers it takes, or `DXSCHEMA_NONE`.
    pub count: u32,
    /// The format of a texture or a typed buffer.
    pub component_type: ComponentType,
    /// The bytes of a structured buffer's element, or 0.
    pub stride: u32,
    /// Whether it needs a hidden counter.
    pub has_counter: bool,
    /// What stands between its angle brackets in HLSL, or null.
    pub element_type: *const c_char,
    /// The layout of a constant buffer or of a structured buffer's element, or null.
    pub buffer: *const Buffer,
}

/// One row of an input or output.
#[repr(C)]
pub struct Parameter {
    /// Its semantic, without the index.
    pub semantic: *const c_char,
    /// Its semantic index.
    pub index: u32,
    /// What it means to the pipeline.
    pub system_value: SystemValue,
    /// The type of each component.
    pub component_type: RegisterComponentType,
    /// The least precision that a driver may give it.
    pub min_precision: MinPrecision,
    /// Its register, or `DXSCHEMA_NONE`.
    pub row: u32,
    /// The columns that it takes.
    pub mask: ComponentMask,
    /// The columns that the shader reads or writes.
    pub used_mask: ComponentMask,
    /// The geometry shader stream that it belongs to.
    pub stream: u32,
    /// How it is interpolated.
    pub interpolation: InterpolationMode,
}

/// A function that the pipeline runs.
#[repr(C)]
pub struct EntryPoint {
    /// Its name. FXC stores none.
    pub name: *const c_char,
    /// Its stage.
    pub stage: ShaderKind,
    /// Its `numthreads`, or zeros.
    pub thread_group: [u32; 3],
    /// The bytes of a mesh payload, a ray's payload or a callable's parameter, or 0.
    pub payload_size: u32,
    /// The bytes of a hit's attributes, or 0.
    pub attribute_size: u32,
    /// What it reads from the stage before.
    pub inputs: *const *const Parameter,
    /// How many there are.
    pub input_count: usize,
    /// What it writes.
    pub outputs: *const *const Parameter,
    /// How many there are.
    pub output_count: usize,
    /// Its patch constants, or what a mesh shader writes for each primitive.
    pub patch_or_primitive: *const *const Parameter,
    /// How many there are.
    pub patch_or_primitive_count: usize,
}

/// What a shader binds, reads and writes. It means the same for DXC and FXC.
#[repr(C)]
pub struct Reflection {
    /// Its stage. It is `INVALID` for a lone root signature or an effect.
    pub stage: ShaderKind,
    /// The two numbers of its shader model, or zeros.
    pub shader_model: [u32; 2],
    /// The optional features that a device needs to run it.
    pub features: FeatureFlags,
    /// Whether the names were removed.
    pub names_stripped: bool,
    /// Whether a buffer lacks its members.
    pub members_missing: bool,
    /// The bytes of all its `groupshared` variables.
    pub group_shared_bytes: u32,
    /// The 16 bytes by which debuggers find its PDB, or null.
    pub hash: *const u8,
    /// Its resources.
    pub bindings: *const *const Binding,
    /// How many there are.
    pub binding_count: usize,
    /// One for a shader, and any number for a library.
    pub entry_points: *const *const EntryPoint,
    /// How many there are.
    pub entry_point_count: usize,
}

/// Reflects a shader without decoding its code.
#[unsafe(no_mangle)]
pub extern "C" fn dxschema_shader_reflect(shader: Option<&Shader>, reflection: Out<Reflection>) -> *mut Error {
    answer(reflection, |arena| {
        let own = required(shader, "shader")?.reflect()?;
        let mut structs = Structs { arena, known: HashMap::new() };
        let (bindings, binding_count) = arena.list(own.bindings.iter().map(|it| binding(it, &own, &mut structs)));
        let (entry_points, entry_point_count) = arena.list(own.entry_points.iter().map(|it| entry_point(it, arena)));
        Ok(Reflection {
            stage: own.stage.unwrap_or(dxschema::program::ShaderKind::INVALID).0,
            shader_model: own.shader_model.map_or([0; 2], |model| [model.major, model.minor]),
            features: own.features.0,
            names_stripped: own.names_stripped,
            members_missing: own.members_missing,
            group_shared_bytes: own.group_shared_bytes.unwrap_or(0),
            hash: own.hash.map_or(ptr::null(), |hash| arena.array(&hash)),
            bindings,
            binding_count,
            entry_points,
            entry_point_count,
        })
    })
}

/// What `dxschema reflect --json` prints: all of the above, and also counters, heap accesses, the settings of each
/// stage, records, subobjects and a library's functions.
#[unsafe(no_mangle)]
pub extern "C" fn dxschema_shader_reflect_json(shader: Option<&Shader>, json: Out<Text>) -> *mut Error {
    answer(json, |arena| {
        Ok(Text::new(&dxschema::text::reflection::json(required(shader, "shader")?)?.to_string(), arena))
    })
}

fn binding(own: &reflect::Binding, shader: &reflect::Reflection, structs: &mut Structs<'_>) -> Binding {
    let arena = structs.arena;
    let buffer = own.buffer.map(|at| &shader.buffers[at]).or(own.element.as_ref()).map(|buffer| {
        let (members, member_count) = structs.members(&buffer.members);
        arena.value(Buffer { name: arena.text(&buffer.name), size: buffer.size, members, member_count })
    });
    Binding {
        name: arena.text(&own.name),
        resource_class: own.class.0,
        kind: own.kind.0,
        space: own.space,
        first_register: own.register,
        count: own.count.unwrap_or(NONE),
        component_type: own.component_type.unwrap_or_default().0,
        stride: own.stride.unwrap_or(0),
        has_counter: own.has_counter,
        element_type: arena.text_or_null(own.element_type.as_ref()),
        buffer: buffer.unwrap_or(ptr::null()),
    }
}

/// Copies each struct once, since a few that share each other unfold into any number of members.
struct Structs<'a> {
    arena: &'a Arena,
    known: HashMap<*const buffer::Struct, List<Member>>,
}

impl Structs<'_> {
    fn members(&mut self, members: &[buffer::Member]) -> List<Member> {
        self.arena.list(members.iter().map(|member| self.member(member)))
    }

    fn member(&mut self, own: &buffer::Member) -> Member {
        let (members, member_count) = own.ty.as_struct().map_or((ptr::null(), 0), |inner| {
            let list = self.known.get(&Arc::as_ptr(inner)).copied().unwrap_or_else(|| self.members(inner.members()));
            *self.known.entry(Arc::as_ptr(inner)).or_insert(list)
        });
        let (numeric, default) = (own.ty.as_numeric(), own.default.as_deref().unwrap_or_default());
        let [rows, columns] = numeric.map_or([0; 2], |numeric| numeric.rows_and_columns().map(u32::from));
        let is_array = !own.ty.dimensions.is_empty();
        Member {
            name: self.arena.text(&own.name),
            offset: own.offset,
            size: own.size,
            type_name: self.arena.text(own.ty.to_string()),
            scalar: self.arena.text_or_null(numeric.map(|numeric| numeric.scalar.name())),
            rows,
            columns,
            is_row_major: numeric.and_then(|numeric| numeric.order()) == Some(buffer::Order::RowMajor),
            is_unused: own.used == Some(false),
            count: if is_array { own.ty.element_count() } else { 0 },
            stride: if is_array { own.ty.element_stride() } else { 0 },
            bit_offset: own.bits.map_or(0, |bits| bits.offset),
            bit_width: own.bits.map_or(0, |bits| bits.width),
            default_value: self.arena.array(default),
            default_size: default.len(),
            members,
            member_count,
        }
    }
}

fn entry_point(own: &reflect::EntryPoint, arena: &Arena) -> EntryPoint {
    let [(inputs, input_count), (outputs, output_count), (patch_or_primitive, patch_or_primitive_count)] =
        [&own.inputs, &own.outputs, &own.patch_or_primitive]
            .map(|rows| arena.list(rows.iter().map(|row| parameter(row, arena))));
    EntryPoint {
        name: arena.text(&own.name),
        stage: own.stage.0,
        thread_group: own.thread_group.unwrap_or_default(),
        payload_size: own.payload_size.unwrap_or(0),
        attribute_size: own.attribute_size.unwrap_or(0),
        inputs,
        input_count,
        outputs,
        output_count,
        patch_or_primitive,
        patch_or_primitive_count,
    }
}

fn parameter(own: &reflect::Parameter, arena: &Arena) -> Parameter {
    Parameter {
        semantic: arena.text(&own.semantic),
        index: own.index,
        system_value: own.system_value.0,
        component_type: own.component_type.0,
        min_precision: own.min_precision.0,
        row: own.register.unwrap_or(NONE),
        mask: own.mask.0,
        used_mask: own.used_mask.0,
        stream: own.stream,
        interpolation: own.interpolation.0,
    }
}
