//! Root signatures that are derived from shaders, and the slots that bindings get.

use dxschema_reflect::Reflection;
use dxschema_reflect::reflect::Binding;
use dxschema_root_signature::{self as root_signature, DeriveOptions, Placement, Slot, derive, derive_with};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::{ResourceClass, ResourceKind};
use dxschema_runtime::root_signature::{RootPayload, RootSignature};
use dxschema_runtime::root_signature_values::RootSignatureFlags as Flags;
use dxschema_runtime::shader_flags::FeatureFlags;

use crate::text::parse;
use crate::{reflect, set_root};

/// With the flags of every range and root descriptor cleared, so that expected texts stay short.
fn without_flags(mut root: RootSignature) -> RootSignature {
    for parameter in &mut root.parameters {
        match &mut parameter.payload {
            RootPayload::Table(table) => {
                table.ranges.iter_mut().for_each(|range| range.flags = Some(Default::default()))
            }
            RootPayload::Descriptor(descriptor) => descriptor.flags = Some(Default::default()),
            _ => {}
        }
    }
    root
}

#[track_caller]
fn assert_parameters(root: RootSignature, expected: &str) {
    let (root, expected) = (without_flags(root), parse(expected));
    assert_eq!((root.parameters, root.static_samplers), (expected.parameters, expected.static_samplers));
}

fn options(edit: impl FnOnce(&mut DeriveOptions)) -> DeriveOptions {
    let mut options = DeriveOptions::default();
    edit(&mut options);
    options
}

/// A shader with bindings such as `("albedo", "t3", 0, Some(2))`: name, register, space and count.
fn shader(stage: ShaderKind, bindings: &[(&str, &str, u32, Option<u32>)]) -> Reflection {
    let mut shader = Reflection::default();
    shader.stage = Some(stage);
    for &(name, register, space, count) in bindings {
        let mut binding = Binding::default();
        binding.class = ResourceClass::from_register_name(&register[..1]).unwrap();
        binding.kind =
            if binding.class == ResourceClass::CBV { ResourceKind::CBUFFER } else { ResourceKind::TEXTURE_2D };
        (binding.name, binding.register) = (name.to_owned(), register[1..].parse().unwrap());
        (binding.space, binding.count) = (space, count);
        shader.bindings.push(binding);
    }
    shader
}

#[test]
fn stages_share_a_register_only_if_they_name_one_resource() {
    let one = Some(1);
    let vertex =
        shader(ShaderKind::VERTEX, &[("Frame", "b0", 0, one), ("Skin", "b1", 0, one), ("bones", "t0", 0, one)]);
    let pixel = [("Frame", "b0", 0, one), ("Look", "b1", 0, one), ("maps", "t0", 0, Some(3)), ("shadow", "t3", 0, one)];
    let pixel = shader(ShaderKind::PIXEL, &[&pixel[..], &[("far", "t9", 0, one), ("linear", "s2", 0, one)]].concat());
    let root = root_signature::derive([&vertex, &pixel]).unwrap();
    let expected = "RootFlags(DENY_HULL_SHADER_ROOT_ACCESS | DENY_DOMAIN_SHADER_ROOT_ACCESS
            | DENY_GEOMETRY_SHADER_ROOT_ACCESS),
        CBV(b0), CBV(b1, visibility=SHADER_VISIBILITY_VERTEX), CBV(b1, visibility=SHADER_VISIBILITY_PIXEL),
        DescriptorTable(SRV(t0), visibility=SHADER_VISIBILITY_VERTEX),
        DescriptorTable(SRV(t0, numDescriptors=10), visibility=SHADER_VISIBILITY_PIXEL),
        DescriptorTable(Sampler(s2), visibility=SHADER_VISIBILITY_PIXEL)";
    assert_eq!(without_flags(root.clone()), parse(expected));
    let places = root_signature::slots(&root, &pixel).into_iter().flatten();
    let places: Vec<_> = places.map(|slot| (slot.parameter().unwrap(), slot.table_offset())).collect();
    assert_eq!(places, [(0, None), (2, None), (4, Some(0)), (4, Some(3)), (4, Some(9)), (5, Some(0))]);
}

#[test]
fn a_stage_that_only_indexes_a_heap_is_not_denied() {
    let mut pixel = shader(ShaderKind::PIXEL, &[]);
    pixel.features = FeatureFlags::SAMPLER_DESCRIPTOR_HEAP_INDEXING;
    let flags = root_signature::derive([&shader(ShaderKind::MESH, &[]), &pixel]).unwrap().flags;
    assert!(flags.contains(Flags::SAMPLER_HEAP_DIRECTLY_INDEXED | Flags::DENY_MESH_SHADER_ROOT_ACCESS));
    assert!((flags & (Flags::DENY_PIXEL_SHADER_ROOT_ACCESS | Flags::CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED)).is_empty());
    assert!(root_signature::derive([&shader(ShaderKind::COMPUTE, &[])]).unwrap().flags.is_empty());
}

#[test]
fn many_bindings_still_fit_64_words() {
    let parameters = |register, count, spaces: u32| {
        let bindings: Vec<_> = (0..spaces).map(|space| ("x", register, space, count)).collect();
        let shader = shader(ShaderKind::COMPUTE, &bindings);
        let root = root_signature::derive([&shader]).unwrap();
        assert!(root_signature::slots(&root, &shader).iter().all(Option::is_some));
        root.parameters.len()
    };
    assert_eq!([32, 33].map(|spaces| parameters("b0", Some(1), spaces)), [32, 1]);
    assert_eq!([64, 65].map(|spaces| parameters("t0", None, spaces)), [64, 1]);
    let reserved = shader(ShaderKind::COMPUTE, &[("x", "u0", 0xFFFF_FFF0, Some(1))]);
    assert!(root_signature::derive([&reserved]).unwrap_err().to_string().contains("reserved"));
}

#[test]
fn slots_follow_offsets_and_visibility() {
    let root = parse(
        "RootConstants(num32BitConstants=4, b0), SRV(t0, visibility=SHADER_VISIBILITY_VERTEX), StaticSampler(s1),
         DescriptorTable(UAV(u0, numDescriptors=2, offset=10), SRV(t4, numDescriptors=unbounded))",
    );
    let one = Some(1);
    let bindings =
        [("", "b0", 0, one), ("", "t0", 0, one), ("", "s1", 0, one), ("", "t7", 0, None), ("", "u1", 0, Some(2))];
    let expected = [
        Some(Slot::Constants { parameter: 0 }),
        None,
        Some(Slot::StaticSampler { index: 0 }),
        Some(Slot::Table { parameter: 2, offset: 15 }),
        None,
    ];
    assert_eq!(root_signature::slots(&root, &shader(ShaderKind::PIXEL, &bindings)), expected);
}
#[test]
fn two_different_buffers_never_share_a_slot() {
    let [vertex, pixel] = ["cases/defaults/globals_vs", "cases/defaults/globals_ps"].map(reflect);
    let apart = "CBV(b0, visibility=SHADER_VISIBILITY_VERTEX), CBV(b0, visibility=SHADER_VISIBILITY_PIXEL)";
    assert_parameters(derive([&vertex, &pixel]).unwrap(), apart);

    let named = |mut shader: Reflection| {
        shader.bindings[0].name = "Pass".to_owned();
        shader
    };
    let (vertex, pixel) = (named(vertex), named(pixel));
    assert_parameters(derive([&vertex, &pixel]).unwrap(), apart);
    let mut twin = vertex.clone();
    twin.stage = Some(ShaderKind::PIXEL);
    assert_parameters(derive([&vertex, &twin]).unwrap(), "CBV(b0)");

    let compute = shader(ShaderKind::COMPUTE, &[("Work", "b0", 0, Some(1))]);
    assert_parameters(derive([&vertex, &compute]).unwrap(), "CBV(b0)");
    assert!(derive([&vertex, &pixel, &compute]).unwrap_err().to_string().contains("would share a slot"));

    let mut rays = reflect("cases/engines/rays_local");
    rays.subobjects.clear();
    let mut other = rays.clone();
    assert!(derive([&rays, &other]).is_ok());
    other.bindings[0].name = "Sky".to_owned();
    assert!(derive([&rays, &other]).unwrap_err().to_string().contains("one state object uses both"));
}

#[test]
fn nothing_is_promised_unless_asked() {
    let bindless = reflect("cases/defaults/bindless");
    let expected = |data: &str, descriptors: &str| {
        let flags = format!("flags={data} | {descriptors}");
        let text = format!(
            "CBV(b0, flags={data}, visibility=SHADER_VISIBILITY_PIXEL),
             DescriptorTable(SRV(t0, numDescriptors=4096, {flags}), SRV(t0, space=1, {flags}), visibility=SHADER_VISIBILITY_PIXEL)"
        );
        parse(&text).parameters
    };
    assert_eq!(derive([&bindless]).unwrap().parameters, expected("DATA_VOLATILE", "DESCRIPTORS_VOLATILE"));
    let promises = options(|it| (it.static_data, it.static_descriptors) = (true, true));
    assert_eq!(
        derive_with([&bindless], &promises).unwrap().parameters,
        expected("DATA_STATIC_WHILE_SET_AT_EXECUTE", "DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS")
    );
}

#[test]
fn what_a_local_root_signature_binds_is_left_out() {
    let mut rays = reflect("cases/engines/rays_local");
    assert_parameters(derive([&rays]).unwrap(), "DescriptorTable(SRV(t0), UAV(u0))");
    // The ray generation shader needs t0 from the global one, and the hit group has it in its own.
    set_root(&mut rays, "local", "RootFlags(LOCAL_ROOT_SIGNATURE), CBV(b0, space=1), SRV(t0)");
    assert!(derive([&rays]).unwrap_err().to_string().contains("overlaps"));
}

#[test]
fn a_range_spans_unused_registers_unless_they_are_taken_or_too_many() {
    let one = Some(1);
    let pixel = [("a", "t0", 0, one), ("b", "t3", 0, one), ("c", "t6", 0, one), ("d", "t900", 0, one)];
    let (vertex, pixel) =
        (shader(ShaderKind::VERTEX, &[("a", "t0", 0, one), ("c", "t6", 0, one)]), shader(ShaderKind::PIXEL, &pixel));
    assert_parameters(
        derive([&pixel]).unwrap(),
        "DescriptorTable(SRV(t0, numDescriptors=7), SRV(t900), visibility=SHADER_VISIBILITY_PIXEL)",
    );
    assert_parameters(
        derive([&vertex, &pixel]).unwrap(),
        "DescriptorTable(SRV(t0), SRV(t6)), DescriptorTable(SRV(t3), SRV(t900), visibility=SHADER_VISIBILITY_PIXEL)",
    );
}

#[test]
fn a_base_stays_and_gains_only_what_it_lacks() {
    let one = Some(1);
    let bindings = [("Frame", "b0", 0, one), ("a", "t0", 0, one), ("b", "t2", 0, one), ("c", "t4", 0, one)];
    let (vertex, pixel) = (shader(ShaderKind::VERTEX, &bindings[..1]), shader(ShaderKind::PIXEL, &bindings));
    let from = |base: &str| derive_with([&vertex, &pixel], &options(|it| it.base = Some(parse(base))));

    let base = "DescriptorTable(SRV(t2)), UAV(u7), CBV(b0, visibility=SHADER_VISIBILITY_VERTEX)";
    let root = from(&format!("RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS | ALLOW_STREAM_OUTPUT), {base}")).unwrap();
    assert_eq!(root.flags, Flags::ALLOW_STREAM_OUTPUT);
    assert_eq!(root.parameters[..3], parse(base).parameters);
    let added = "CBV(b0, visibility=SHADER_VISIBILITY_PIXEL), DescriptorTable(SRV(t0), SRV(t4), visibility=SHADER_VISIBILITY_PIXEL)";
    assert_parameters(root.clone(), &format!("{base}, {added}"));
    assert_eq!(from(&root_signature::to_text(&root)).unwrap(), root);

    let old = from("// rootsig_1_0\nCBV(b0)").unwrap();
    assert_eq!(parse(&root_signature::to_text(&old)), old);
    assert!(from("SRV(t0)").unwrap_err().to_string().contains("is a texture"));
    assert!(from("RootConstants(num32BitConstants=64, b9)").unwrap_err().to_string().contains("words"));
}

#[test]
fn named_bindings_become_constants_views_and_static_samplers() {
    let placing = |shader: &str, placements: &[(&str, Placement)]| {
        let placements = placements.iter().map(|(name, placement)| (name.to_string(), placement.clone())).collect();
        derive_with([&reflect(shader)], &options(|it| it.placements = placements))
    };
    assert_parameters(
        placing("cases/defaults/bindless", &[("items", Placement::View), ("B0", Placement::Constants)]).unwrap(),
        "RootConstants(num32BitConstants=1, b0, visibility=SHADER_VISIBILITY_PIXEL),
         SRV(t0, space=1, visibility=SHADER_VISIBILITY_PIXEL),
         DescriptorTable(SRV(t0, numDescriptors=4096), visibility=SHADER_VISIBILITY_PIXEL)",
    );
    let sampler = |settings: &str| Placement::StaticSampler(settings.to_owned());
    let root = placing("dxc/pipelines/lit_ps", &[("s0", sampler("maxAnisotropy=4")), ("s1", sampler(""))]).unwrap();
    let expected = "StaticSampler(s0, maxAnisotropy=4, visibility=SHADER_VISIBILITY_PIXEL),
        StaticSampler(s1, filter=FILTER_COMPARISON_ANISOTROPIC, visibility=SHADER_VISIBILITY_PIXEL)";
    assert_eq!(root.static_samplers, parse(expected).static_samplers);

    for (name, placement, expected) in [
        ("Frame", Placement::Constants, "words, but Direct3D allows 64"),
        ("Frme", Placement::Constants, "did you mean `Frame`?"),
        ("shadowMap", Placement::Constants, "is no constant buffer"),
        ("shadowMap", Placement::View, "cannot be a root view"),
        ("shadowMap", sampler(""), "is no sampler"),
        ("t0", Placement::View, "is an array"),
        ("s1", sampler("filter=FILTER_MIN_MAG_MIP_POINT"), "needs a comparison filter"),
        ("s0", sampler("filtre=0"), "did you mean `filter`?"),
        ("s0", sampler("), CBV(b7"), "expected the end"),
    ] {
        let error = placing("dxc/pipelines/lit_ps", &[(name, placement)]).unwrap_err().to_string();
        assert!(error.contains(expected), "{name}: {error}");
    }
}

#[test]
fn a_resource_without_a_register_is_never_left_out() {
    let mut library = shader(ShaderKind::LIBRARY, &[("scene", "t0", 0, Some(1)), ("sky", "t1", 0, Some(1))]);
    library.bindings[1].register = Binding::UNASSIGNED;
    assert!(
        derive([&library]).unwrap_err().to_string().starts_with("`sky` has no register until its library is linked")
    );
}

#[test]
fn nothing_is_derived_from_what_holds_no_shader() {
    let (pixel, lone_root) = (shader(ShaderKind::PIXEL, &[]), Reflection::default());
    assert_eq!([derive([]), derive([&pixel, &lone_root]), derive([&pixel])].map(|it| it.is_ok()), [false, false, true]);
}
