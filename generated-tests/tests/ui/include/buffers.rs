use dxschema::ConstantBuffer;
use dxschema_include::include_shader;

#[derive(ConstantBuffer)]
struct Swapped {
    size: [i32; 2],
    axis: [i32; 2],
}

#[derive(ConstantBuffer)]
struct Unsigned {
    axis: [u32; 2],
}

#[derive(ConstantBuffer)]
struct Missing {
    axis: [i32; 2],
    size: [i32; 2],
}

#[derive(ConstantBuffer)]
struct Renamed {
    direction: [i32; 2],
}

#[derive(ConstantBuffer)]
struct Weights<const N: usize> {
    axis: [i32; 2],
    size: [i32; 2],
    #[cbuffer(vector)]
    weights: [[f32; 4]; N],
    radius: f32,
}

include_shader!("../../../../fixtures/dxc/pipelines/blur_cs.dxil", buffers = {
    Blur: Swapped,
    Blur: Unsigned,
    Blur: Missing,
    Blur: Renamed,
    Blur: Weights<3>,
    Blur: Weights<2>,
});

#[derive(ConstantBuffer)]
struct Object {
    to_world: [[f32; 3]; 4],
}

include_shader!("../../../../fixtures/dxc/pipelines/lit_vs.dxil", buffers = { Object });

#[derive(ConstantBuffer)]
struct Material<T> {
    tint: [f32; 4],
    coats: [T; 2],
}

#[derive(ConstantBuffer)]
struct Shifted {
    gloss: f32,
    _padding: f32,
    strength: f32,
}

#[derive(ConstantBuffer)]
struct Long {
    gloss: f32,
    strength: f32,
    _padding: [f32; 4],
}

include_shader!("../../../../fixtures/dxc/pipelines/lit_ps.dxil", buffers = {
    material: Material<Shifted>,
    material: Material<Long>,
});

#[derive(ConstantBuffer)]
struct Globals {
    spot: Spot,
}

#[derive(ConstantBuffer)]
struct Spot {
    tint: [f32; 3],
    #[cbuffer(bits = 4)]
    angle: u32,
}

include_shader!("../../downstream/include/sm5.dxbc", buffers = { "$Globals": Globals });

fn main() {}
