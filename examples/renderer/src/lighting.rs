//! What the pixel shader, `shaders/lit_ps.hlsl`, reads.

use dxschema::include_shader;
use dxschema::{ConstantBuffer, Signature};

#[derive(ConstantBuffer, Default)]
pub struct Frame {
    pub camera: Camera,
    pub sun: Sun,
    pub lamps: [Lamp; 4],
    pub lamp_count: u32,
}

#[derive(ConstantBuffer, Default)]
pub struct Camera {
    pub world_to_clip: [[f32; 4]; 4],
    pub position: [f32; 3],
    pub exposure: f32,
}

#[derive(ConstantBuffer, Default)]
pub struct Sun {
    pub direction: [f32; 3],
    pub colour: [f32; 3],
    pub world_to_shadow: [[f32; 4]; 4],
}

#[derive(ConstantBuffer, Default)]
pub struct Lamp {
    pub position: [f32; 3],
    pub radius: f32,
    pub colour: [f32; 3],
}

/// The `T` of a `ConstantBuffer<T>`.
#[derive(ConstantBuffer, Default)]
#[cbuffer(as_struct)]
pub struct Material {
    pub tint: [f32; 4],
    pub coats: [Finish; 2],
    pub glow: [f32; 3],
    pub cutoff: f32,
    pub bumpy: bool,
}

#[derive(ConstantBuffer, Default)]
pub struct Finish {
    pub gloss: f32,
    pub strength: f32,
}

/// What passes between the two stages.
#[derive(Signature)]
#[signature(point = PSIn)]
pub struct Surface {
    #[signature(semantic = "SV_Position")]
    pub clip: [f32; 4],
    #[signature(semantic = "POSITION")]
    pub world: [f32; 3],
    #[signature(semantic = "NORMAL")]
    pub normal: [f32; 3],
    #[signature(semantic = "TANGENT")]
    pub tangent: [f32; 4],
    #[signature(semantic = "TEXCOORD")]
    pub uv: [f32; 2],
}

include_shader!(pub mod pixel = "../shaders/lit_ps.dxil", inputs = Surface, buffers = { Frame, material: Material });

// Since one type matches both shaders, they link, and they can share one `Frame`.
include_shader!("../shaders/lit_vs.dxil", outputs = Surface, buffers = { Frame });
