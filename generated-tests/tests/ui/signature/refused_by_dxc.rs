use dxschema::Signature;

#[derive(Signature)]
#[signature(point = VSIn)]
struct Vertex {
    #[signature(semantic = "POSITION")]
    position: [f32; 3],
    #[signature(semantic = "SV_Depth")]
    depth: f32,
}

#[derive(Signature)]
#[signature(point = PSIn)]
struct Fragment {
    #[signature(semantic = "TEXCOORD")]
    uvs: [[f32; 2]; 2],
    #[signature(semantic = "TEXCOORD1")]
    lightmap: [f32; 2],
}

#[derive(Signature)]
#[signature(point = VSOut)]
struct Unnamed {
    normal: [f32; 3],
}

fn main() {}
