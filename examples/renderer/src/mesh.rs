//! What a mesh gives the vertex shader, `shaders/lit_vs.hlsl`.

use dxschema::cbuffer::Half;
use dxschema::include_shader;
use dxschema::{ConstantBuffer, Signature};

#[derive(ConstantBuffer)]
pub struct Object {
    #[cbuffer(row_major)]
    pub to_world: [[f32; 4]; 3],
    pub normal_to_world: [[f32; 3]; 3], // padded to 16 bytes a column on writing
    pub uv_scale: [f32; 2],
}

#[derive(Signature)]
#[signature(point = VSIn)]
#[repr(C)]
#[rustfmt::skip]
pub struct Vertex {
    #[signature(semantic = "POSITION")] pub position: [f32; 3],
    #[signature(semantic = "NORMAL")]   pub normal: [Half; 4], // the shader takes three of them
    #[signature(semantic = "TANGENT")]  pub tangent: [Half; 4],
    #[signature(semantic = "TEXCOORD")] pub uv: [f32; 2],
}

include_shader!(pub mod vertex = "../shaders/lit_vs.dxil", inputs = Vertex, buffers = { Object });
