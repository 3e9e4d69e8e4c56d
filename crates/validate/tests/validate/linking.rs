//! Checks of consecutive stages. Most cases change one thing in the reflection of a real pipeline.

use dxschema_reflect::Reflection;
use dxschema_reflect::reflect::{EntryPoint, Parameter};
use dxschema_runtime::components::{ComponentMask, MinPrecision, RegisterComponentType};
use dxschema_runtime::semantics::InterpolationMode;
use dxschema_runtime::stages::{InputPrimitive, TessellatorDomain, TessellatorOutputPrimitive};
use dxschema_runtime::{Finding, Version};
use dxschema_shader::Shader;
use dxschema_validate::link::{Options, Stage, check};
use serde_json::Value;

const FITS: [&str; 0] = [];

fn shader(name: &str) -> Reflection {
    let folder = if name.contains('/') { "dxc" } else { "dxc/pipelines" };
    Reflection::parse(&std::fs::read(corpus::fixtures().join(format!("{folder}/{name}.dxil"))).unwrap()).unwrap()
}

fn changed(name: &str, change: impl FnOnce(&mut EntryPoint)) -> Reflection {
    let mut shader = shader(name);
    change(&mut shader.entry_points[0]);
    shader
}

fn link(shaders: &[&Reflection]) -> Vec<Finding> {
    check(&shaders.iter().map(|shader| Stage::new(shader)).collect::<Vec<_>>(), &Options::default())
}

fn rules(shaders: &[&Reflection]) -> Vec<&'static str> {
    link(shaders).iter().map(|finding| finding.rule).collect()
}

fn row(semantic: &str, register: u32, mask: u8) -> Parameter {
    let mut row = Parameter::default();
    (row.semantic, row.register, row.mask) = (semantic.to_owned(), Some(register), ComponentMask(mask));
    (row.component_type, row.used_mask) = (RegisterComponentType::FLOAT32, row.mask);
    row
}

/// A vertex and a pixel shader with these rows after the position.
fn between(outputs: &[Parameter], inputs: &[Parameter]) -> Vec<Finding> {
    let with_position = |rows: &[Parameter]| [&[row("SV_Position", 0, 15)], rows].concat();
    let vertex = changed("link_vs", |point| point.outputs = with_position(outputs));
    link(&[&vertex, &changed("link_ps_same", |point| point.inputs = with_position(inputs))])
}

#[track_caller]
fn assert_says(findings: &[Finding], rule: &str, words: &str) {
    let says = |finding: &Finding| finding.rule == rule && finding.message.contains(words);
    assert!(findings.iter().any(says), "{findings:#?}");
}

/// A geometry shader that passes on what `terrain_ds` writes.
fn geometry(input: InputPrimitive) -> Reflection {
    changed("stages/gs_point_to_quad_val1_0", |point| {
        point.outputs = shader("terrain_ds").entry_points.remove(0).outputs;
        point.inputs = point.outputs.clone();
        point.geometry.as_mut().unwrap().input = input;
    })
}

/// One pipeline for each rule. The tests below look at them more closely.
pub fn cases() -> Vec<crate::Outcome> {
    let [vertex, hull, domain, pixel] = ["terrain_vs", "terrain_hs", "terrain_ds", "terrain_ps"].map(shader);
    let with_domain = |change: fn(&mut EntryPoint)| link(&[&hull, &changed("terrain_ds", change)]);
    let (mut from_fxc, mut unwritten, mut integer) = (pixel.clone(), row("A", 1, 3), row("A", 1, 3));
    from_fxc.shader_model = Some(Version::new(5, 1));
    (unwritten.used_mask, integer.component_type) = (ComponentMask::X, RegisterComponentType::UINT32);
    let sender = crate::reflect("cases/operations/amplification_cull");
    let mut taker = shader("meshlet_ms");
    (taker.records, taker.entry_points[0].payload) = (sender.records.clone(), sender.entry_points[0].payload);
    taker.entry_points[0].payload_size = sender.entry_points[0].payload_size;
    taker.records[0].layout.members[0].offset += 4;
    vec![
        ("link-stage", link(&[&shader("blur_cs"), &pixel])),
        ("link-order", link(&[&pixel, &domain])),
        ("link-mixed-bytecode", link(&[&domain, &from_fxc])),
        ("link-missing-output", between(&[], &[row("A", 1, 3)])),
        ("link-register", between(&[row("A", 1, 3)], &[row("A", 2, 3)])),
        ("link-components", between(&[row("A", 1, 3)], &[row("A", 1, 7)])),
        ("link-type", between(&[integer], &[row("A", 1, 3)])),
        ("link-never-written", between(&[unwritten], &[row("A", 1, 3)])),
        ("link-missing-position", link(&[&vertex, &changed("terrain_ps", |point| point.inputs.clear())])),
        ("link-patch-constants", with_domain(|point| drop(point.patch_or_primitive.pop()))),
        ("link-control-points", with_domain(|point| point.tessellation.as_mut().unwrap().input_control_points = 9)),
        ("link-domain", with_domain(|point| point.tessellation.as_mut().unwrap().domain = TessellatorDomain::ISOLINE)),
        ("link-primitive", link(&[&hull, &domain, &geometry(InputPrimitive::POINT)])),
        ("link-payload", link(&[&shader("stages/as_payload"), &shader("meshlet_ms")])),
        ("link-payload-members", link(&[&sender, &taker])),
    ]
}

#[test]
fn a_member_of_a_payload_has_one_offset() {
    let [sender, taker] = ["cases/engines/amplify_as", "cases/engines/amplify_ms"].map(crate::open);
    let findings = Shader::link(&[&sender, &taker], &Options::default());
    assert_says(&findings, "link-payload-members", "sends `first` at offset 4");
}

/// These modules have no names for their members.
#[test]
fn payloads_of_one_size_must_have_the_same_scalars() {
    let assemble =
        |file: &str, edits: &[(&str, &str)]| Shader::assemble(&*crate::findings::edited(file, edits)).unwrap();
    let sender = assemble("listings/amplification.ll", &[("[4 x i32]", "float, i32"), ("i32 16}", "i32 8}")]);
    let linked = |members: &str| {
        let start = format!("%Taken = type {{ {members} }}\ndeclare %Taken* @dx.op.getMeshPayload.Taken(i32)\ndefine");
        let body = "%taken = call %Taken* @dx.op.getMeshPayload.Taken(i32 170)\nret void";
        let taker = assemble("listings/mesh.ll", &[("define", &start), ("ret void", body), ("i32 0}} ;", "i32 8}} ;")]);
        Shader::link(&[&sender, &taker], &Options::default())
    };
    assert_eq!(linked("[1 x float], i32"), []);
    assert_says(&linked("i32, float"), "link-payload-members", "sends a 32-bit float at offset 0");
}

#[test]
fn every_pair_gets_its_verdict() {
    let read = |name: &str| std::fs::read(corpus::corpus().join("dxc/pipelines").join(name)).unwrap();
    let pairs: Vec<Value> = serde_json::from_slice(&read("pairs.json")).unwrap();
    let pairs: Vec<&Value> = pairs.iter().filter(|pair| pair["kind"] == "link").collect();
    assert!(!pairs.is_empty());
    for pair in pairs {
        let [first, second] = [0, 1].map(|at| Reflection::parse(&read(pair["files"][at].as_str().unwrap())).unwrap());
        let findings = link(&[&first, &second]);
        assert_eq!(findings.is_empty(), pair["ok"], "{pair}: {findings:#?}");
    }
}

#[test]
fn stages_must_be_graphics_shaders_in_order() {
    let [vertex, hull, domain, pixel] = ["terrain_vs", "terrain_hs", "terrain_ds", "terrain_ps"].map(shader);
    assert_eq!(rules(&[&vertex, &hull, &domain, &geometry(InputPrimitive::TRIANGLE), &pixel]), FITS);
    assert_says(&link(&[&pixel, &domain]), "link-order", "in the other order");
    assert_says(&link(&[&hull, &pixel]), "link-order", "must be a domain shader");
    assert_says(&link(&[&pixel, &pixel]), "link-order", "nothing comes after");
    assert_eq!(rules(&[&vertex, &shader("meshlet_ms")]), ["link-order"]);
    for name in ["blur_cs", "terrain_root", "stages/lib_subobjects"] {
        assert_eq!(rules(&[&shader(name), &pixel]), ["link-stage"], "{name}");
    }
    let huge = changed("terrain_ps", |point| point.inputs = vec![row("A", 0, 1); 2000]);
    assert_eq!(rules(&[&domain, &huge]), ["link-stage"]);

    let mut from_fxc = pixel.clone();
    from_fxc.shader_model = Some(Version::new(5, 1));
    assert_eq!(rules(&[&domain, &from_fxc]), ["link-mixed-bytecode"]);
}

#[test]
fn a_misplaced_input_comes_with_its_cause() {
    let cause = |outputs: &[Parameter], inputs: &[Parameter], words| {
        assert_says(&between(outputs, inputs), "link-register", words);
    };
    let outputs = [row("A", 1, 15), row("B", 2, 15)];
    cause(&outputs, &[row("B", 1, 15)], "leaves out `A0`");
    cause(&outputs, &[row("B", 1, 15), row("A", 2, 15)], "different order");
    cause(&outputs, &[row("SV_IsFrontFace", 1, 1), row("A", 2, 15)], "declares `SV_IsFrontFace` earlier");

    let packed = [row("A", 1, 3), row("B", 1, 12)];
    cause(&packed, &[row("B", 1, 3)], "leaves out `A0`");
    cause(&packed, &[row("A", 1, 1), row("B", 1, 6)], "`A0` has another type");
    let interpolated = |mut row: Parameter, mode| {
        row.interpolation = mode;
        row
    };
    let linear = packed.map(|row| interpolated(row, InterpolationMode::LINEAR));
    let flat = interpolated(row("B", 2, 3), InterpolationMode::CONSTANT);
    cause(&linear, &[linear[0].clone(), flat], "`B0` is interpolated differently");
}

#[test]
fn inputs_have_the_index_type_and_components_of_their_outputs() {
    let with = |change: &dyn Fn(&mut Parameter)| {
        let mut row = row("A", 1, 3);
        change(&mut row);
        [row]
    };
    let plain = with(&|_| {});
    assert_says(&between(&plain, &with(&|row| row.index = 1)), "link-missing-output", "if `A0` is meant");
    assert_says(&between(&plain, &[row("A", 1, 7)]), "link-components", "as `float3`");
    let half_written = with(&|row| row.used_mask = ComponentMask::X);
    assert_says(&between(&half_written, &plain), "link-never-written", "reads .y of `A0`");
    assert!(between(&half_written, &half_written).is_empty());

    let from_fxc = with(&|row| row.min_precision = MinPrecision::FLOAT16);
    let native = with(&|row| row.component_type = RegisterComponentType::FLOAT16);
    let from_dxc =
        with(&|row| (row.component_type, row.min_precision) = (native[0].component_type, MinPrecision::FLOAT16));
    assert!(between(&from_fxc, &from_dxc).is_empty());
    assert_says(&between(&plain, &from_fxc), "link-type", "as `min16float2`");
    assert_says(&between(&native, &from_dxc), "link-type", "as `half2`");
}

#[test]
fn the_hardware_supplies_some_inputs_and_needs_a_position() {
    for name in ["SV_IsFrontFace", "sv_primitiveid", "SV_SampleIndex", "SV_ShadingRate"] {
        assert!(between(&[], &[row(name, 1, 1)]).is_empty(), "{name}");
        assert!(between(&[row("UNREAD", 1, 15)], &[row(name, 1, 1)]).is_empty(), "{name} over an output");
    }
    for name in ["SV_InstanceID", "SV_ClipDistance", "SV_RenderTargetArrayIndex"] {
        assert_says(&between(&[], &[row(name, 1, 1)]), "link-missing-output", name);
    }
    let numbered = |name| changed(name, |point| point.inputs.push(row("SV_PrimitiveID", 9, 1)));
    assert_eq!(rules(&[&geometry(InputPrimitive::TRIANGLE), &numbered("terrain_ps")]), ["link-missing-output"]);
    assert_eq!(rules(&[&shader("meshlet_ms"), &numbered("meshlet_ps")]), ["link-missing-output"]);

    let reads_nothing = changed("terrain_ps", |point| point.inputs.clear());
    assert_eq!(rules(&[&shader("terrain_vs"), &reads_nothing]), ["link-missing-position"]);
}

#[test]
fn only_the_rasterized_stream_reaches_the_pixel_shader() {
    let (mut geometry, pixel) = (geometry(InputPrimitive::TRIANGLE), shader("terrain_ps"));
    geometry.entry_points[0].outputs.iter_mut().for_each(|row| row.stream = 2);
    assert_says(&link(&[&geometry, &pixel]), "link-missing-output", "it is in stream 2");
    let mut options = Options::default();
    options.rasterized_stream = 2;
    assert!(check(&[Stage::new(&geometry), Stage::new(&pixel)], &options).is_empty());
}

#[test]
fn hull_and_domain_shaders_agree_on_the_patch() {
    let hull = shader("terrain_hs");
    let with_domain = |change: &dyn Fn(&mut EntryPoint)| rules(&[&hull, &changed("terrain_ds", change)]);
    assert_eq!(with_domain(&|point| point.patch_or_primitive.push(row("EXTRA", 9, 1))), ["link-missing-output"]);
    assert_eq!(with_domain(&|point| drop(point.patch_or_primitive.pop())), ["link-patch-constants"]);
    assert_eq!(
        with_domain(&|point| point.tessellation.as_mut().unwrap().input_control_points = 9),
        ["link-control-points"]
    );
    assert_eq!(
        with_domain(&|point| point.tessellation.as_mut().unwrap().domain = TessellatorDomain::ISOLINE),
        ["link-domain"]
    );

    let passes_through =
        changed("terrain_hs", |point| point.outputs.iter_mut().for_each(|row| row.used_mask = ComponentMask::empty()));
    assert_eq!(rules(&[&passes_through, &shader("terrain_ds")]), FITS);
}

#[test]
fn a_geometry_shader_takes_what_the_tessellator_emits() {
    let (hull, domain) = (shader("terrain_hs"), shader("terrain_ds"));
    let points = changed("terrain_hs", |point| {
        point.tessellation.as_mut().unwrap().output_primitive = Some(TessellatorOutputPrimitive::POINT);
    });
    assert_eq!(rules(&[&hull, &domain, &geometry(InputPrimitive::POINT)]), ["link-primitive"]);
    assert_eq!(rules(&[&points, &domain, &geometry(InputPrimitive::TRIANGLE)]), ["link-primitive"]);
    assert_eq!(rules(&[&points, &domain, &geometry(InputPrimitive::POINT)]), FITS);
    assert_eq!(rules(&[&domain, &geometry(InputPrimitive::POINT)]), FITS);
    assert_eq!(rules(&[&domain, &geometry(InputPrimitive::TRIANGLE_WITH_ADJACENCY)]), ["link-primitive"]);
}

#[test]
fn a_mesh_shader_links_by_name_and_takes_its_payload() {
    let mesh = changed("meshlet_ms", |point| point.patch_or_primitive.push(row("FACE", 0, 3)));
    let pixel = |mask| changed("meshlet_ps", |point| point.inputs.push(row("FACE", 3, mask)));
    assert_eq!(rules(&[&mesh, &pixel(12)]), FITS);
    assert_eq!(rules(&[&mesh, &pixel(7)]), ["link-components"]);
    assert_eq!(rules(&[&shader("meshlet_ms"), &pixel(3)]), ["link-missing-output"]);

    let amplification = shader("stages/as_payload");
    assert_eq!(rules(&[&amplification, &mesh]), ["link-payload"]);
    let fed = changed("meshlet_ms", |point| point.payload_size = amplification.entry_points[0].payload_size);
    assert_eq!(rules(&[&amplification, &fed, &shader("meshlet_ps")]), FITS);
}
