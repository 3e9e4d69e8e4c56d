//! Builds a compute shader, and a textured pair of a vertex and a pixel shader.
//!
//! `cargo run --example three_shaders -- 6.6` writes `blur_cs.dxil`, `sprite_vs.dxil` and `sprite_ps.dxil`.

use dxschema_builder::{
    Builder, CastOperator, Emit, Predicate, Resource, ResourceKind, Result, Stage, Type, TypeId, op,
};
use dxschema_shader::Shader;

/// Each thread averages `taps` neighbours.
pub fn blur(model: (u32, u32)) -> Result<Shader> {
    let mut b = Builder::new(Stage::Compute { threads: [64, 1, 1] }, model)?;
    let settings = b.constant_buffer("Settings", "b0", [("count", Type::UINT), ("taps", Type::UINT)])?;
    let source = b.resource("source", "t0", Resource::structured(Type::FLOAT))?;
    let target = b.resource("target", "u0", Resource::structured(Type::FLOAT))?;

    let id = b.thread_id(0)?;
    let [count, taps] = b.load_vector(&settings)?;
    let is_outside = b.compare(Predicate::UNSIGNED_GREATER_OR_EQUAL, id, count)?;
    b.if_then(is_outside, |b| b.ret())?;

    let sum = b.variable(0.0)?;
    b.for_range(0, taps, |b, tap| {
        let index = b.add(id, tap)?;
        let (so_far, value) = (b.get(sum)?, b.load(source.at(index))?);
        let next = b.add(so_far, value)?;
        b.set(sum, next)
    })?;
    let (total, divisor) = (b.get(sum)?, b.cast(CastOperator::UNSIGNED_TO_FLOAT, taps, TypeId::FLOAT)?);
    let mean = b.div(total, divisor)?;
    b.store(target.at(id), mean)?;
    b.finish()
}

/// Transforms a position, and passes the texture coordinates on.
pub fn sprite_vertex(model: (u32, u32)) -> Result<Shader> {
    let mut b = Builder::new(Stage::Vertex, model)?;
    let camera = b.constant_buffer("Camera", "b0", [("toClip", Type::FLOAT.row_major_matrix(4, 4))])?;
    let position = b.input("POSITION", Type::FLOAT.vector(3))?;
    let uv = b.input("TEXCOORD", Type::FLOAT.vector(2))?;
    let clip = b.output("SV_Position", Type::FLOAT.vector(4))?;
    let passed = b.output("TEXCOORD", Type::FLOAT.vector(2))?;

    let [x, y, z] = b.load_vector(&position)?;
    for row in 0..4 {
        let [mx, my, mz, mw] = b.load_vector(camera.member("toClip").at(row))?;
        let component = b.dot4(mx, my, mz, mw, x, y, z, 1.0)?;
        b.store(clip.at(row), component)?;
    }
    let coordinates = b.load_all(&uv)?;
    b.store_all(&passed, coordinates)?;
    b.finish()
}

/// Samples a texture, and discards what is nearly transparent.
pub fn sprite_pixel(model: (u32, u32)) -> Result<Shader> {
    let mut b = Builder::new(Stage::Pixel, model)?;
    let image = b.resource("image", "t0", Resource::texture(ResourceKind::TEXTURE_2D, Type::FLOAT.vector(4)))?;
    let smooth = b.resource("smooth", "s0", Resource::sampler())?;
    b.input("SV_Position", Type::FLOAT.vector(4))?;
    let uv = b.input("TEXCOORD", Type::FLOAT.vector(2))?;
    let target = b.output("SV_Target", Type::FLOAT.vector(4))?;

    let [u, v] = b.load_vector(&uv)?;
    let (image, smooth) = (b.handle(&image)?, b.handle(&smooth)?);
    let texel = b.emit(op::Sample::new(image, smooth, u).coord1(v).of(TypeId::FLOAT))?;
    let colour @ [.., alpha] = b.members::<4>(texel)?;
    let is_clear = b.compare(Predicate::ORDERED_LESS, alpha, 0.01)?;
    b.discard(is_clear)?;
    b.store_all(&target, colour)?;
    b.finish()
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let model = std::env::args().nth(1).unwrap_or_else(|| "6.6".into());
    let (major, minor) = model.split_once('.').ok_or("give a shader model, such as 6.6")?;
    let model = (major.parse()?, minor.parse()?);
    std::fs::write("blur_cs.dxil", blur(model)?.bytes())?;
    std::fs::write("sprite_vs.dxil", sprite_vertex(model)?.bytes())?;
    std::fs::write("sprite_ps.dxil", sprite_pixel(model)?.bytes())?;
    Ok(())
}
