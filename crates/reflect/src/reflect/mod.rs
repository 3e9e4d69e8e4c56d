//! What a compiled shader binds, reads and writes, whether DXC or FXC made it.
//!
//! Start at [`Reflection::parse`].

mod heap;
mod read;
mod separate;

pub use dxschema_runtime::Error;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::shader_flags::FeatureFlags;
use dxschema_runtime::subobjects::Subobject;
use dxschema_runtime::{Container, Version};
pub use heap::{HeapAccess, heap_accesses};
#[doc(hidden)]
pub use read::of_module;
#[doc(hidden)]
pub use read::scalar;
pub(crate) use read::{declared_entry_point, program, shared_counters, stored_signatures};
#[doc(hidden)]
pub use separate::container as container_of_separate;
pub use separate::is_separate;

use crate::counters::Counters;
pub use crate::generated::records::RecordKind;
pub use crate::interface::{
    Binding, DispatchGrid, EntryPoint, Geometry, Mesh, Node, NodeId, NodeIo, Parameter, Tessellation, WaveSize,
};
use dxschema_layout::buffer::Buffer;

/// All that a container says about its shader. What the file does not hold is `None` or empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reflection {
    /// The part that the bindings come from: the most telling one that the container has.
    pub source: Option<PartType>,
    /// The stage, or `LIBRARY`. A lone root signature and an effect have none.
    pub stage: Option<ShaderKind>,
    /// The shader model. DXC's offline library profile, `lib_6_x`, is 6.15.
    pub shader_model: Option<Version>,
    /// Whether the names of bindings or the members of buffers were removed, as `-Qstrip_reflect` does.
    pub names_stripped: bool,
    /// Whether a buffer or a structured buffer's element lacks its members. They were stripped, or never stored, as
    /// by DXC's linker and by Mesa.
    pub members_missing: bool,
    /// Its resources, in the compiler's order.
    pub bindings: Vec<Binding>,
    /// The layout of each `cbuffer` and `tbuffer`. One that was stripped has a size and no members.
    pub buffers: Vec<Buffer>,
    /// The ray payloads, hit attributes, mesh payloads and node records whose members the file has.
    pub records: Vec<Record>,
    /// One for a shader, and any number for a library.
    pub entry_points: Vec<EntryPoint>,
    /// What a library exports, entry points included.
    pub functions: Vec<Function>,
    /// The parts of a ray tracing pipeline that a library declares.
    pub subobjects: Vec<Subobject>,
    /// The optional features that a device needs to run it.
    pub features: FeatureFlags,
    /// The bytes of all its `groupshared` variables. It needs the program.
    pub group_shared_bytes: Option<u32>,
    /// What the compiler counted, which is stored in `STAT`. FXC has only some of these counters.
    pub counters: Option<Counters>,
    /// The shader's hash, by which debuggers find its PDB. It is not the container's digest, and FXC stores none.
    pub hash: Option<[u8; 16]>,
    /// The root signature that it holds.
    pub root_signature: Option<RootSignature>,
    /// The functions of an FXC library or the shaders of an effect, each of which is a container of its own.
    pub embedded: Vec<Reflection>,
}

/// A struct that shaders pass to each other. It is laid out like the element of a structured buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// What it is passed as. A struct with two uses is listed twice.
    pub kind: RecordKind,
    /// Its name, size and members.
    pub layout: Buffer,
}

/// A function that a library exports.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// Its name in HLSL.
    pub name: String,
    /// The name that tells overloads apart.
    pub mangled_name: String,
    /// Its stage, or `LIBRARY` if it is not an entry point.
    pub stage: ShaderKind,
    /// The places in [`Reflection::bindings`] of what it uses. This and the fields below need an `RDAT` part.
    pub bindings: Vec<usize>,
    /// The mangled names of the functions that it calls and the library does not define.
    pub dependencies: Vec<String>,
    /// The optional features that it needs.
    pub features: FeatureFlags,
    /// The lowest shader model that can run it.
    pub min_shader_model: Option<Version>,
}

impl Reflection {
    /// Reflects the bytes of a container, of an `fx_5_0` effect, or of a file from DXC's `-Fre`. No function body is decoded.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        if dxschema_fxc::is_effect(bytes) {
            return read::effect(bytes);
        }
        if is_separate(bytes) {
            return Self::of(&Container::parse(&separate::container(bytes)?)?);
        }
        Self::of(&Container::parse(bytes)?)
    }

    /// Reflects a container that is already parsed.
    pub fn of(container: &Container<'_>) -> Result<Self, Error> {
        read::with_embedded(container)
    }

    /// Whether the file is a shader or embeds any. A root signature alone is none.
    pub fn holds_shader(&self) -> bool {
        self.stage.is_some() || !self.embedded.is_empty()
    }

    /// The entry point of a shader that is not a library.
    pub fn entry_point(&self) -> Option<&EntryPoint> {
        self.entry_points.first().filter(|_| self.stage != Some(ShaderKind::LIBRARY))
    }

    /// The binding with this name.
    pub fn binding(&self, name: &str) -> Option<&Binding> {
        self.bindings.iter().find(|binding| binding.name == name)
    }

    /// The `cbuffer` or `tbuffer` with this name.
    pub fn buffer(&self, name: &str) -> Option<&Buffer> {
        self.buffers.iter().find(|buffer| buffer.name == name)
    }
}
