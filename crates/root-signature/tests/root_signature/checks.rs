//! Checks of root signatures, alone and against shaders.

use std::fs;

use dxschema_root_signature::pieces::as_embedded;
use dxschema_root_signature::{Binding, check, check_bindings, check_embedded, check_whole};
use dxschema_runtime::container::PartType;
use dxschema_runtime::pipeline_state::PipelineState;
use dxschema_runtime::program::{Program, ShaderKind};
use dxschema_runtime::resources::ResourceType;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::{Container, Finding};
use serde_json::Value;

use crate::text::parse;

fn stage_and_bindings(shader: &Container<'_>) -> Option<(ShaderKind, Vec<Binding<'static>>)> {
    let stage = shader.view::<Program>().unwrap()?.kind;
    Some((stage, shader.decode::<PipelineState>().unwrap()?.bindings.iter().map(Binding::from).collect()))
}

/// Whether a container's root signature is unreadable or breaks a rule of dxv, alone or against the shader beside it.
fn is_refused(bytes: &[u8]) -> bool {
    let container = Container::parse(bytes).unwrap();
    let Ok(signature) = container.decode::<RootSignature>() else { return true };
    let Some(signature) = signature else { return false };
    let mut findings = check_whole(&signature);
    if let Some((stage, bindings)) = stage_and_bindings(&container) {
        findings.extend(check_embedded(&signature, stage, &bindings));
    }
    findings.into_iter().map(as_embedded).any(|finding| finding.is_error())
}

fn with_fault(mut bytes: Vec<u8>, offset: usize, xor: u8) -> Vec<u8> {
    let data = Container::parse(&bytes).unwrap().part(PartType::RTS0).unwrap().data();
    let at = data.as_ptr().addr() - bytes.as_ptr().addr() + offset;
    bytes[at] ^= xor;
    bytes
}

fn read(file: &str) -> Vec<u8> {
    fs::read(corpus::corpus().join("dxc").join(file)).unwrap()
}

fn records(file: &str, key: &str, value: &str) -> Vec<Value> {
    let mut records: Vec<Value> = serde_json::from_slice(&read(file)).unwrap();
    records.retain(|record| record[key] == value);
    assert!(!records.is_empty());
    records
}

#[test]
fn real_root_signatures_pass() {
    for (path, bytes) in corpus::containers() {
        assert!(!is_refused(&bytes), "{}", path.display());
    }
}

#[test]
fn the_faults_that_dxc_refuses_are_refused() {
    for fault in records("faults.json", "part", "RTS0") {
        let (offset, xor) = (fault["offset"].as_u64().unwrap(), fault["xor"].as_u64().unwrap());
        assert!(is_refused(&with_fault(read(fault["file"].as_str().unwrap()), offset as usize, xor as u8)), "{fault}");
    }
}

#[test]
fn each_pair_gets_the_verdict_of_dxc() {
    for pair in records("pipelines/pairs.json", "kind", "rootsig") {
        let [shader, root] = [0, 1].map(|side| read(&format!("pipelines/{}", pair["files"][side].as_str().unwrap())));
        let (stage, bindings) = stage_and_bindings(&Container::parse(&shader).unwrap()).unwrap();
        let signature = Container::parse(&root).unwrap().decode::<RootSignature>().unwrap().unwrap();
        let findings = check_bindings(&signature, stage, &bindings);
        assert_eq!(pair["ok"], !findings.iter().any(Finding::is_error), "{pair}: {findings:?}");
    }
}

pub fn rules(findings: &[Finding]) -> String {
    findings.iter().map(|finding| finding.rule).collect::<Vec<_>>().join(" ")
}

#[test]
fn rules_that_span_records() {
    const PIXEL: &str = "visibility=SHADER_VISIBILITY_PIXEL";
    const MESH: &str = "visibility=SHADER_VISIBILITY_MESH";
    for (text, expected) in [
        ("DescriptorTable(SRV(t0), Sampler(s0), Sampler(s1))", "root-table-mixed"),
        ("DescriptorTable(SRV(t0, numDescriptors=unbounded), UAV(u0), CBV(b0))", "root-range-after-unbounded"),
        ("DescriptorTable(SRV(t0, numDescriptors=unbounded), SRV(t0, space=1, offset=0), SRV(t0, space=2))", ""),
        ("DescriptorTable(SRV(t0, offset=4294967294), UAV(u0))", ""),
        ("DescriptorTable(SRV(t0, offset=4294967294), UAV(u0, numDescriptors=2))", "root-range-append-overflow"),
        (
            "DescriptorTable(SRV(t0, offset=4294967294), UAV(u0), CBV(b0, numDescriptors=unbounded))",
            "root-range-append-overflow",
        ),
        ("CBV(b0), RootConstants(b0, num32BitConstants=1)", "root-registers-overlap"),
        ("CBV(b0), CBV(b0, space=1), SRV(t0), DescriptorTable(SRV(t1, numDescriptors=2), SRV(t3))", ""),
        (
            "SRV(t9), SRV(t5), DescriptorTable(SRV(t1, numDescriptors=unbounded))",
            "root-registers-overlap root-registers-overlap",
        ),
        (&format!("CBV(b0, {PIXEL}), CBV(b0, {MESH})"), ""),
        (&format!("CBV(b0, {PIXEL}), CBV(b0, {MESH}), CBV(b0, {PIXEL})"), "root-registers-overlap"),
        (
            &format!("DescriptorTable(Sampler(s0, numDescriptors=2)), StaticSampler(s1, {MESH})"),
            "root-registers-overlap",
        ),
        ("RootConstants(b0, num32BitConstants=62), SRV(t0)", ""),
        ("RootConstants(b0, num32BitConstants=63), SRV(t0)", "root-too-large"),
        ("RootFlags(LOCAL_ROOT_SIGNATURE), RootConstants(b0, num32BitConstants=99)", ""),
    ] {
        assert_eq!(rules(&check(&parse(text))), expected, "{text}");
    }
    assert_eq!(
        check(&parse("SRV(t2), DescriptorTable(SRV(t0, numDescriptors=3))"))[0].to_string(),
        "RTS0 parameters[1].payload.table.ranges[0]: range 0 of root parameter 1 (t0 to t2, space 0) overlaps root \
         parameter 0 (t2, space 0); change a register or space, or make them visible to different stages"
    );
}

#[test]
fn entries_that_all_overlap_give_one_finding_each() {
    assert_eq!(check(&parse(&format!("DescriptorTable({})", "SRV(t0),".repeat(2000)))).len(), 1999);
}

#[test]
fn findings_about_bindings_say_what_to_fix() {
    let signature = parse(
        "DescriptorTable(SRV(t0, numDescriptors=2), SRV(t2)), SRV(t8), UAV(u0), StaticSampler(s0, space=1),
         CBV(b0, visibility=SHADER_VISIBILITY_VERTEX)",
    );
    let message = |stage, resource_type, first, last| {
        let findings = check_bindings(&signature, stage, &[Binding::new(resource_type, 0, first, last).named("x")]);
        findings.iter().map(|finding| finding.message.as_str()).collect::<String>()
    };
    let pixel = |resource_type, first, last| message(ShaderKind::PIXEL, resource_type, first, last);
    assert_eq!(pixel(ResourceType::SRV_TYPED, 0, 1), "");
    assert_eq!(pixel(ResourceType::SRV_TYPED, 2, u32::MAX), "");
    assert_eq!(pixel(ResourceType::SRV_STRUCTURED, 8, 8), "");
    assert_eq!(message(ShaderKind::VERTEX, ResourceType::CBV, 0, 0), "");
    for (found, expected) in [
        (
            pixel(ResourceType::SRV_TYPED, 3, 4),
            "`x` (t3 to t4, space 0) is not in the root signature; add `DescriptorTable(SRV(t3, numDescriptors=2))`",
        ),
        (pixel(ResourceType::SRV_TYPED, 1, 2), "ranges are not joined; give that range `numDescriptors=3`"),
        (pixel(ResourceType::SRV_RAW, 8, 9), "is an array, but root parameter 1 binds one register"),
        (
            pixel(ResourceType::SRV_TYPED, 8, 8),
            "is a texture or typed buffer, but root parameter 1 is a root descriptor",
        ),
        (pixel(ResourceType::UAV_STRUCTURED_WITH_COUNTER, 0, 0), "has a counter"),
        (pixel(ResourceType::SAMPLER, 0, 0), "if static sampler 0 is meant, change its space from 1"),
        (pixel(ResourceType::CBV, 0, 0), "or add an entry with SHADER_VISIBILITY_PIXEL"),
        (
            message(ShaderKind::COMPUTE, ResourceType::CBV, 0, 0),
            "hidden from the compute shader; give it SHADER_VISIBILITY_ALL",
        ),
    ] {
        assert!(found.contains(expected), "{found}");
    }
}

#[test]
fn a_deny_flag_matters_only_to_its_stage_with_bindings() {
    let signature = parse("RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS), CBV(b0)");
    let bindings = [Binding::new(ResourceType::CBV, 0, 0, 0)];
    assert_eq!(rules(&check_bindings(&signature, ShaderKind::PIXEL, &bindings)), "root-stage-denied");
    assert_eq!(check_bindings(&signature, ShaderKind::PIXEL, &[]), []);
    assert_eq!(check_bindings(&signature, ShaderKind::VERTEX, &bindings), []);
}

#[test]
fn what_only_direct3d_knows_is_an_error_only_inside_a_shader() {
    for text in ["// rootsig_1_2\n", "StaticSampler(s0, filter=FILTER_MIN_MAG_ANISOTROPIC_MIP_POINT)"] {
        let signature = parse(text);
        assert!(!check_whole(&signature).iter().any(Finding::is_error));
        assert_eq!(check_bindings(&signature, ShaderKind::PIXEL, &[]), []);
        assert_eq!(rules(&check_embedded(&signature, ShaderKind::PIXEL, &[])), "root-not-embeddable");
    }
}

#[test]
fn dxc_cannot_read_an_empty_table_at_the_end() {
    let embedded = |text| rules(&check_embedded(&parse(text), ShaderKind::PIXEL, &[]));
    assert_eq!(embedded("DescriptorTable(), CBV(b0)"), "root-not-embeddable");
    assert_eq!(embedded("DescriptorTable(), CBV(b0), CBV(b1)"), "");
}
