//! `root-signature derive` and `compile`, and the slots that bindings get.

use dxschema_runtime::Container;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::{ResourceClass, ResourceKind};
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::root_signature_values::RootSignatureFlags as Flags;
use dxschema_runtime::shader_flags::FeatureFlags;
use dxschema_shader::reflect::Binding;
use dxschema_shader::root_signature::{self, Slot};
use dxschema_shader::{Reflection, validate};

use crate::harness::{case_files, corpus_files, fixtures, run, run_with_input};

fn parsed(text: &str) -> RootSignature {
    root_signature::parse(text, &Default::default()).unwrap()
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
fn every_shader_validates_against_what_is_derived_from_it() {
    let mut paths = case_files("operations", &["dxil"]);
    paths.extend(corpus_files("dxc/stages", &["dxil"]));
    for path in paths {
        let bytes = std::fs::read(&path).unwrap();
        let shader = Reflection::parse(&bytes).unwrap();
        let root = root_signature::derive([&shader]).unwrap();
        let mut options = validate::Options::default();
        assert_eq!(validate::check(&root_signature::to_container(&root).unwrap(), &options), [], "{path:?}");
        for (binding, slot) in shader.bindings.iter().zip(root_signature::slots(&root, &shader)) {
            assert_eq!(slot.is_none(), binding.register == Binding::UNASSIGNED, "{path:?}: {binding:?}");
        }
        options.root_signature = Some(root);
        let mut findings = validate::check(&bytes, &options);
        findings.retain(|finding| finding.rule.starts_with("root-"));
        assert_eq!(findings, [], "{path:?}");
    }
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
    assert_eq!(root, parsed(expected));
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
    let root = parsed(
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
fn derived_text_compiles_to_the_derived_container() {
    let [vertex, pixel] =
        ["lit_vs.dxil", "lit_ps.dxil"].map(|name| fixtures().join("../examples/renderer/shaders").join(name));
    let container = run(&[&"root-signature", &"derive", &vertex, &pixel]).expect(0).bytes;
    let text = run(&[&"root-signature", &"derive", &vertex, &pixel, &"--text"]).expect(0).stdout;
    assert!(text.contains("ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT"), "{text}");
    let saved = format!("\u{feff}// ours\n{text}").replace('\n', "\r\n");
    assert_eq!(run_with_input(&[&"root-signature", &"compile", &"-"], saved.as_bytes()).expect(0).bytes, container);
    let report = run_with_input(&[&"validate", &vertex, &pixel, &"--root-signature", &"-"], &container).expect(0);
    assert_eq!(report.stdout, "ok: 2 files checked\n");
    let refused = run_with_input(&[&"root-signature", &"derive", &"-"], &container).expect(1);
    assert!(refused.stderr.contains("holds no shader"));
}

#[test]
fn compiling_gives_the_bytes_that_dxc_gives() {
    let mut compared = 0;
    for path in corpus_files("dxc", &["dxil"]) {
        let bytes = std::fs::read(&path).unwrap();
        let Some(part) = Container::parse(&bytes).unwrap().part(b"RTS0") else { continue };
        let text = root_signature::to_text(&part.decode().unwrap());
        let alone = run(&[&"extract", &path, &"--root-signature"]).expect(0).bytes;
        let compiled = run_with_input(&[&"root-signature", &"compile", &"-"], text.as_bytes()).expect(0).bytes;
        assert_eq!(compiled[20..], alone[20..], "{path:?}");
        compared += 1;
    }
    assert!(compared > 0);
}

#[test]
fn compiling_refuses_mistakes_and_writes_nothing() {
    let compile = |text: &str| run_with_input(&[&"root-signature", &"compile", &"-"], text.as_bytes());
    let misspelt = compile("CBV(b0),\n  DescriptorTabel(SRV(t0))").expect(1);
    assert!(misspelt.stderr.contains(":2:3") && misspelt.stderr.contains("DescriptorTable"), "{}", misspelt.stderr);
    let overlapping = compile("CBV(b0), CBV(b0)").expect(1);
    assert!(overlapping.stderr.contains("root-registers-overlap") && overlapping.bytes.is_empty());
    assert!(compile("").expect(0).stderr.contains("is empty"));
    assert!(compile("RootConstants(num32BitConstants=65, b0)").expect(0).stderr.contains("root-too-large"));
}
