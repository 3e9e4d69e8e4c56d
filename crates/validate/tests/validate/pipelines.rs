//! Whole pipelines: their stages, root signatures, input layouts and targets.

use dxschema_reflect::Reflection;
use dxschema_runtime::Finding;
use dxschema_runtime::components::VertexFormat;
use dxschema_runtime::root_signature_values::RootSignatureFlags;
use dxschema_validate::link::{Description, Format, InputElement, Options, Stage, check};

use crate::Outcome;

fn shader(name: &str) -> Reflection {
    crate::reflect(&format!("dxc/pipelines/{name}"))
}

fn pipeline(shaders: &[Reflection], describe: impl FnOnce(&mut Description)) -> Vec<Finding> {
    let mut options = Options::default();
    describe(options.description.insert(Description::default()));
    check(&shaders.iter().map(Stage::new).collect::<Vec<_>>(), &options)
}

fn lit() -> [Reflection; 2] {
    ["lit_vs", "lit_ps"].map(shader)
}

fn layout() -> Vec<InputElement> {
    let element = |semantic: &str| {
        let mut element = InputElement::default();
        (element.semantic, element.format) = (semantic.to_owned(), VertexFormat::R16G16B16A16_FLOAT);
        element
    };
    ["POSITION", "normal", "TANGENT", "TEXCOORD"].map(element).into()
}

fn with_layout(change: impl FnOnce(&mut Vec<InputElement>)) -> Vec<Finding> {
    pipeline(&lit(), |description| change(description.input_layout.insert(layout())))
}

fn format(name: &str) -> Format {
    Format::names().find(|&(own, _)| own == name).unwrap().1
}

fn with_targets(names: &[&str]) -> Vec<Finding> {
    pipeline(&lit(), |description| description.render_targets = Some(names.iter().map(|name| format(name)).collect()))
}

pub fn cases() -> Vec<Outcome> {
    let of = |names: &[&str]| pipeline(&names.iter().map(|name| shader(name)).collect::<Vec<_>>(), |_| {});
    let with_depth = |name| pipeline(&lit(), |description| description.depth_stencil = Some(format(name)));
    let without_flags = |mut shader: Reflection| {
        shader.root_signature.as_mut().unwrap().flags = RootSignatureFlags::empty();
        shader
    };
    let [vertex, pixel] = lit();
    vec![
        ("", of(&["blur_cs"])),
        ("pipeline-stages", of(&["lit_ps"])),
        ("pipeline-stages", of(&["terrain_vs", "terrain_hs"])),
        ("pipeline-stages", pipeline(&[shader("meshlet_ms")], |it| it.input_layout = Some(layout()))),
        ("pipeline-root-signature", pipeline(&[vertex, without_flags(pixel)], |_| {})),
        ("root-input-flag-missing", pipeline(&lit().map(without_flags), |it| it.input_layout = Some(layout()))),
        ("", with_layout(|_| {})),
        ("pipeline-input-missing", with_layout(|layout| layout[3].index = 1)),
        ("pipeline-input-type", with_layout(|layout| layout[0].format = VertexFormat::R32G32_UINT)),
        ("pipeline-input-alignment", with_layout(|layout| layout[3].offset = Some(26))),
        ("pipeline-input-limit", with_layout(|layout| layout[3].slot = 32)),
        ("pipeline-input-conflict", with_layout(|layout| layout[3].per_instance = true)),
        ("pipeline-input-conflict", with_layout(|layout| layout.push(layout[1].clone()))),
        ("", with_targets(&["R8G8B8A8_UNORM_SRGB", "UNKNOWN"])),
        ("pipeline-target-type", with_targets(&["R32_UINT"])),
        ("pipeline-target-format", with_targets(&["D32_FLOAT"])),
        ("pipeline-target-unwritten", with_targets(&["R8_UNORM", "R8_UNORM"])),
        ("pipeline-output-unused", with_targets(&[])),
        ("", with_depth("D24_UNORM_S8_UINT")),
        ("pipeline-target-format", with_depth("R32_FLOAT")),
    ]
}
