use dxschema::Signature;
use dxschema_include::include_shader;

#[derive(Signature)]
#[signature(point = VSIn)]
struct Flat {
    #[signature(semantic = "POSITION")]
    position: [f32; 2],
}

#[derive(Signature)]
#[signature(point = VSIn)]
struct Missing {
    #[signature(semantic = "POSITION")]
    position: [f32; 3],
}

#[derive(Signature)]
#[signature(point = VSIn)]
struct Misspelt {
    #[signature(semantic = "POSITION")]
    position: [f32; 3],
    #[signature(semantic = "COLOUR")]
    colour: [f32; 4],
}

#[derive(Signature)]
#[signature(point = PSIn)]
struct Fragment {
    #[signature(skip)]
    id: usize,
    #[signature(semantic = "SV_Position")]
    position: [f32; 4],
    #[signature(semantic = "COLOR", centroid)]
    colour: [f32; 4],
    #[signature(semantic = "NORMAL")]
    normal: [f32; 3],
    #[signature(semantic = "OBJECT")]
    object: u32,
    #[signature(semantic = "FOG")]
    fog: [f32; 2],
}

include_shader!(mod a = "../../../../fixtures/dxc/pipelines/link_vs.dxil", inputs = Flat, outputs = Fragment);
include_shader!(mod b = "../../../../fixtures/dxc/pipelines/link_vs.dxil", inputs = Missing);
include_shader!(mod c = "../../../../fixtures/dxc/pipelines/link_vs.dxil", inputs = Misspelt);
include_shader!(mod d = "../../../../fixtures/dxc/pipelines/link_vs.dxil", inputs = Fragment);
include_shader!("../../../../fixtures/dxc/pipelines/link_ps_swapped.dxil", inputs = Fragment);
include_shader!("../../../../fixtures/dxc/pipelines/link_ps_same.dxil", inputs = Fragment);
include_shader!("../../../../fixtures/dxc/pipelines/link_ps_subset.dxil", inputs = Flat);

fn main() {}
