//! The stages that a shader can be built for, with their settings.

use dxschema_dxil::FunctionId;
use dxschema_dxil::dx::tags::Property;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::stages::{
    InputPrimitive, MeshOutputTopology, PrimitiveTopology, StreamMask, TessellatorDomain, TessellatorOutputPrimitive,
    TessellatorPartitioning,
};

use crate::node::{Launch, NodeRecord};
use crate::types::Type;

/// What a shader is for. A ray tracing stage or a node becomes a library with that one entry point.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Stage {
    /// Transforms a vertex.
    Vertex,
    /// Shades a fragment.
    Pixel,
    /// Runs in thread groups outside the graphics pipeline.
    Compute {
        /// Its `numthreads`.
        threads: [u32; 3],
    },
    /// Turns one primitive into any number of them.
    Geometry {
        /// What one run receives.
        input: InputPrimitive,
        /// What it emits.
        output: PrimitiveTopology,
        /// Its `maxvertexcount`.
        max_vertices: u32,
        /// How often it runs for each primitive.
        instances: u32,
    },
    /// Produces a patch's control points and, in its [patch constant function](crate::Builder::per_patch), its factors.
    Hull {
        /// The shape that is subdivided.
        domain: TessellatorDomain,
        /// How factors become segments.
        partitioning: TessellatorPartitioning,
        /// What the tessellator emits.
        output: TessellatorOutputPrimitive,
        /// The control points that it reads.
        input_points: u32,
        /// The control points that it writes.
        output_points: u32,
        /// Its `maxtessfactor`, which is at most 64.
        max_factor: f32,
    },
    /// Evaluates a tessellated vertex.
    Domain {
        /// The shape that is subdivided.
        domain: TessellatorDomain,
        /// The control points that it reads.
        input_points: u32,
    },
    /// Launches mesh shader groups.
    Amplification {
        /// Its `numthreads`.
        threads: [u32; 3],
        /// The struct that it hands them.
        payload: Type,
    },
    /// Emits vertices and primitives from a thread group.
    Mesh {
        /// Its `numthreads`.
        threads: [u32; 3],
        /// What it emits.
        output: MeshOutputTopology,
        /// The most vertices from one group.
        max_vertices: u32,
        /// The most primitives from one group.
        max_primitives: u32,
        /// The struct that an amplification shader hands it.
        payload: Option<Type>,
    },
    /// Starts rays.
    RayGeneration,
    /// Finds the hits in a procedural primitive.
    Intersection,
    /// Accepts or ignores a hit.
    AnyHit {
        /// The struct that the ray carries.
        payload: Type,
        /// The struct that describes the hit.
        attributes: Type,
    },
    /// Shades the nearest hit.
    ClosestHit {
        /// The struct that the ray carries.
        payload: Type,
        /// The struct that describes the hit.
        attributes: Type,
    },
    /// Shades a ray that hits nothing.
    Miss {
        /// The struct that the ray carries.
        payload: Type,
    },
    /// Runs when another ray tracing shader calls it.
    Callable {
        /// The struct that it is called with.
        payload: Type,
    },
    /// A node of a work graph.
    Node {
        /// How records become threads.
        launch: Launch,
        /// What it receives, unless its records hold no data.
        input: Option<NodeRecord>,
    },
}

impl Stage {
    /// Its kind, without the settings.
    pub const fn kind(&self) -> ShaderKind {
        match self {
            Self::Vertex => ShaderKind::VERTEX,
            Self::Pixel => ShaderKind::PIXEL,
            Self::Compute { .. } => ShaderKind::COMPUTE,
            Self::Geometry { .. } => ShaderKind::GEOMETRY,
            Self::Hull { .. } => ShaderKind::HULL,
            Self::Domain { .. } => ShaderKind::DOMAIN,
            Self::Amplification { .. } => ShaderKind::AMPLIFICATION,
            Self::Mesh { .. } => ShaderKind::MESH,
            Self::RayGeneration => ShaderKind::RAY_GENERATION,
            Self::Intersection => ShaderKind::INTERSECTION,
            Self::AnyHit { .. } => ShaderKind::ANY_HIT,
            Self::ClosestHit { .. } => ShaderKind::CLOSEST_HIT,
            Self::Miss { .. } => ShaderKind::MISS,
            Self::Callable { .. } => ShaderKind::CALLABLE,
            Self::Node { .. } => ShaderKind::NODE,
        }
    }

    /// Its payload and then its attributes, as far as it has them.
    pub(crate) fn records(&self) -> Vec<&Type> {
        match self {
            Self::Mesh { payload, .. } => payload.iter().collect(),
            Self::Amplification { payload, .. } | Self::Miss { payload } | Self::Callable { payload } => vec![payload],
            Self::AnyHit { payload, attributes } | Self::ClosestHit { payload, attributes } => {
                vec![payload, attributes]
            }
            _ => Vec::new(),
        }
    }

    /// What the metadata says of it, given the sizes of its [`records`](Self::records).
    pub(crate) fn properties(&self, sizes: &[u32], patch_constant_function: Option<FunctionId>) -> Vec<Property> {
        let payload_size = sizes.first().copied().unwrap_or(0);
        vec![match *self {
            Self::Vertex | Self::Pixel => return Vec::new(),
            Self::Compute { threads } => Property::ThreadGroup { size: threads },
            Self::Geometry { input, output, max_vertices, instances } => Property::Geometry {
                input: input.0,
                max_vertices,
                streams: StreamMask::STREAM_0.0,
                output: output.0,
                instances,
            },
            Self::Hull { domain, partitioning, output, input_points, output_points, max_factor } => Property::Hull {
                patch_constant_function,
                input_control_points: input_points,
                output_control_points: output_points,
                domain,
                partitioning: partitioning.0,
                output_primitive: output.0,
                max_factor,
            },
            Self::Domain { domain, input_points } => Property::Domain { domain, input_control_points: input_points },
            Self::Amplification { threads, .. } => Property::Amplification { thread_group: threads, payload_size },
            Self::Mesh { threads, output, max_vertices, max_primitives, .. } => {
                Property::Mesh { thread_group: threads, max_vertices, max_primitives, topology: output.0, payload_size }
            }
            Self::Node { launch, .. } => {
                return [vec![Property::Stage { stage: self.kind() }], launch.properties()].concat();
            }
            _ => {
                let payload = sizes.first().map(|&bytes| Property::PayloadSize { bytes });
                let attributes = sizes.get(1).map(|&bytes| Property::AttributeSize { bytes });
                return [Some(Property::Stage { stage: self.kind() }), payload, attributes]
                    .into_iter()
                    .flatten()
                    .collect();
            }
        }]
    }
}
