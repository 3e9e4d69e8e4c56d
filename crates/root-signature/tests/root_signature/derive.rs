//! Root signatures that are derived from shaders, and the slots that bindings get.

use dxschema_reflect::Reflection;
use dxschema_reflect::reflect::Binding;
use dxschema_root_signature::{self as root_signature, Slot};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::{ResourceClass, ResourceKind};
use dxschema_runtime::root_signature_values::RootSignatureFlags as Flags;
use dxschema_runtime::shader_flags::FeatureFlags;

use crate::text::parse;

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
        DescriptorTable(SRV(t0, numDescriptors=4), SRV(t9), visibility=SHADER_VISIBILITY_PIXEL),
        DescriptorTable(Sampler(s2), visibility=SHADER_VISIBILITY_PIXEL)";
    assert_eq!(root, parse(expected));
    let places = root_signature::slots(&root, &pixel).into_iter().flatten();
    let places: Vec<_> = places.map(|slot| (slot.parameter().unwrap(), slot.table_offset())).collect();
    assert_eq!(places, [(0, None), (2, None), (4, Some(0)), (4, Some(3)), (4, Some(4)), (5, Some(0))]);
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
