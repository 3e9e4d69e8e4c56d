use dxschema_include::include_shader;

include_shader!("../../../../fixtures/dxc/pipelines/lit_vs.dxil", buffers = { Objekt });
include_shader!("../../../../fixtures/dxc/stages/strip_reflection.dxil", buffers = { Fade });
include_shader!("../../../../fixtures/dxc/pipelines/blur_cs.dxil", inputs = Vertex);
include_shader!("../../../../fixtures/dxc/stages/lib_work_graph.dxil", inputs = Vertex);
include_shader!("../../../../fixtures/dxc/pipelines/lit_ps.hlsl");
include_shader!("lit.dxil", input = Vertex);
include_shader!("lit.dxil", inputs = Vertex, inputs = Vertex);
include_shader!(lit.dxil);

fn main() {}
