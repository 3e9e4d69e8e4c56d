use dxschema::ConstantBuffer;

#[derive(ConstantBuffer)]
struct Byte {
    level: u8,
}

#[derive(ConstantBuffer)]
struct BadRegister {
    #[cbuffer(packoffset(c1.q))]
    gain: f32,
}

fn main() {}
