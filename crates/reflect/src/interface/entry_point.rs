//! Entry points and the settings of their stages.

use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::stages::{
    InputPrimitive, MeshOutputTopology, PrimitiveTopology, StreamMask, TessellatorDomain, TessellatorOutputPrimitive,
    TessellatorPartitioning,
};

use super::{Node, Parameter};

/// A function that the pipeline runs. What does not belong to its stage, or is not in the file, is `None` or empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name. FXC stores one only for the functions of a library.
    pub name: String,
    /// Its stage.
    pub stage: ShaderKind,
    /// What it reads from the stage before.
    pub inputs: Vec<Parameter>,
    /// What it writes.
    pub outputs: Vec<Parameter>,
    /// What a hull shader writes or a domain shader reads once per patch, or a mesh shader writes per primitive.
    pub patch_or_primitive: Vec<Parameter>,
    /// Its `numthreads`.
    pub thread_group: Option<[u32; 3]>,
    /// The lane counts that it accepts.
    pub wave_size: Option<WaveSize>,
    /// The most bytes of group-shared memory that it may use, if it raises the limit.
    pub group_shared_limit: Option<u32>,
    /// The bytes of a mesh payload, a ray's payload or a callable's parameter.
    pub payload_size: Option<u32>,
    /// The place in [`Reflection::records`](crate::Reflection::records) of that payload or parameter.
    pub payload: Option<usize>,
    /// The bytes of a hit's attributes.
    pub attribute_size: Option<u32>,
    /// The place in [`Reflection::records`](crate::Reflection::records) of those attributes.
    pub attributes: Option<usize>,
    /// Whether a pixel shader has `earlydepthstencil`.
    pub early_depth_stencil: bool,
    /// A geometry shader's settings.
    pub geometry: Option<Geometry>,
    /// A hull or domain shader's settings.
    pub tessellation: Option<Tessellation>,
    /// A mesh shader's settings.
    pub mesh: Option<Mesh>,
    /// A work graph node's settings.
    pub node: Option<Node>,
    /// The root signature of an entry point in a library. A shader's is in its [`Reflection`](crate::Reflection).
    pub root_signature: Option<RootSignature>,
}

/// The lanes of a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WaveSize {
    /// The fewest.
    pub min: u32,
    /// The most, which is `min` if there is no choice.
    pub max: u32,
    /// The best.
    pub preferred: Option<u32>,
}

impl WaveSize {
    /// Files store zero for what is not given.
    pub fn new(min: u32, max: u32, preferred: u32) -> Option<Self> {
        (min != 0).then_some(Self { min, max: max.max(min), preferred: Some(preferred).filter(|&lanes| lanes != 0) })
    }
}

/// The settings of a geometry shader.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Geometry {
    /// What one run receives.
    pub input: InputPrimitive,
    /// What it emits.
    pub output: PrimitiveTopology,
    /// The streams that it writes.
    pub streams: StreamMask,
    /// Its `maxvertexcount`.
    pub max_vertices: Option<u32>,
    /// How often it runs for each primitive.
    pub instances: Option<u32>,
}

/// The settings of a hull shader. A domain shader has only the first two.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tessellation {
    /// The shape that is subdivided.
    pub domain: TessellatorDomain,
    /// The control points that it reads.
    pub input_control_points: u32,
    /// The control points that it writes.
    pub output_control_points: Option<u32>,
    /// How factors become segments.
    pub partitioning: Option<TessellatorPartitioning>,
    /// What the tessellator emits.
    pub output_primitive: Option<TessellatorOutputPrimitive>,
    /// Its `maxtessfactor`.
    pub max_factor: Option<f32>,
    /// The name of its `patchconstantfunc`.
    pub patch_constant_function: Option<String>,
}

/// The settings of a mesh shader.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mesh {
    /// What it emits.
    pub topology: MeshOutputTopology,
    /// The most vertices from one thread group.
    pub max_vertices: u32,
    /// The most primitives from one thread group.
    pub max_primitives: u32,
}
