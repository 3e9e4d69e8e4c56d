use dxschema::Packed;

#[derive(Packed)]
#[packed(size = 16)]
struct WrongSize(u8, [f32; 3]);

#[derive(Packed)]
struct NarrowType(#[packed(type = u8, bits = 0..2)] bool);

#[derive(Packed)]
#[repr(u8)]
enum Level {
    High = 4,
}

#[derive(Packed)]
struct FewBits(#[packed(type = u8, bits = 0..2)] Level);

fn main() {}
