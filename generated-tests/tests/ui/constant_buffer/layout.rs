use dxschema::ConstantBuffer;

#[derive(ConstantBuffer)]
struct Overlap {
    #[cbuffer(packoffset(c1))]
    tint: [f32; 4],
    #[cbuffer(packoffset(c1.z))]
    gain: f32,
}

#[derive(ConstantBuffer)]
struct CrossesRow {
    #[cbuffer(packoffset(c0.z))]
    normal: [f32; 3],
}

#[derive(ConstantBuffer)]
struct Misaligned {
    #[cbuffer(packoffset(c0.y))]
    weights: [f32; 8],
}

#[derive(ConstantBuffer)]
struct TooLarge {
    count: u32,
    samples: [f32; 4096],
}

#[derive(ConstantBuffer)]
struct NoMatrix {
    #[cbuffer(row_major)]
    origin: [f32; 3],
}

#[derive(ConstantBuffer)]
struct Wide {
    #[cbuffer(packoffset(c0.y))]
    time: f64,
}

fn main() {}
