use dxschema::Packed;

#[derive(Packed)]
struct Ranges {
    #[packed(bits = 0)]
    homeless: bool,
    #[packed(type = u8, bits = 0..4)]
    low: u8,
    #[packed(bits = 3..6)]
    overlapping: u8,
    #[packed(bits = 6..9)]
    outside: u8,
    #[packed(bits = 5..5)]
    empty: u8,
    #[packed(type = f32)]
    float: u8,
    #[packed(bit = 1)]
    misspelt: bool,
}

#[derive(Packed)]
enum NoWidth {
    One = 1,
}

#[derive(Packed)]
#[repr(u8)]
enum Variants {
    Unnumbered,
    Data(u8),
    #[packed(other)]
    Forgetful,
}

fn main() {}
