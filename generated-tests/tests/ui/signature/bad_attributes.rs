use dxschema::Signature;

#[derive(Signature)]
#[signature(point = VSIn)]
struct NoFormat {
    #[signature(semantic = "COLOR")]
    colour: [u8; 3],
}

#[derive(Signature)]
#[signature(point = VSIn)]
struct WrongFormat {
    #[signature(semantic = "COLOR", format = R8G8B8A8_UNORM)]
    colour: [f32; 4],
}

#[derive(Signature)]
#[signature(point = PSIn)]
struct Misspelled {
    #[signature(semantic = "UV", centriod)]
    uv: [f32; 2],
}

#[derive(Signature)]
#[signature(pack_optimized)]
struct NoPoint {}

fn main() {}
