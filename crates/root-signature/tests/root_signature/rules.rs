//! Each rule about root signatures has a case that breaks it.

use std::collections::BTreeSet;

use dxschema_reflect::Reflection;
use dxschema_root_signature::pieces::{Needs, Reading, check_embeddable, check_libraries};
use dxschema_root_signature::{check_own, check_shader, check_whole, held_by};
use dxschema_runtime::Finding;

use crate::checks::rules;
use crate::text::parse;
use crate::{case_text, reflect, set_data, set_root};

/// The rules that a text breaks, all of them.
#[rustfmt::skip]
const ALONE: &[(&str, &str)] = &[
    ("root-unknown-version", "// rootsig_0x9\n"),
    ("root-version-1-2", "// rootsig_1_2\n"),
    ("root-unknown-flags", "RootFlags(0x1000)"),
    ("root-parameter-type", "UnknownParameter(type=7)"),
    ("root-parameter-visibility", "CBV(b0, visibility=9)"),
    ("root-range-type", "DescriptorTable(UnknownRange(type=5, register=0))"),
    ("root-range-empty", "DescriptorTable(SRV(t0, numDescriptors=0))"),
    ("root-range-register-overflow", "DescriptorTable(SRV(t4294967295, numDescriptors=2))"),
    ("root-range-offset-overflow", "DescriptorTable(SRV(t0, numDescriptors=3, offset=4294967294))"),
    ("root-range-unknown-flags", "DescriptorTable(SRV(t0, flags=0x100))"),
    ("root-range-data-flags", "DescriptorTable(SRV(t0, flags=DATA_STATIC | DATA_VOLATILE))"),
    ("root-range-sampler-data", "DescriptorTable(Sampler(s0, flags=DATA_VOLATILE))"),
    ("root-range-static-data-volatile-descriptors", "DescriptorTable(SRV(t0, flags=DATA_STATIC | DESCRIPTORS_VOLATILE))"),
    ("root-range-reserved-space", "DescriptorTable(SRV(t0, space=0xFFFFFFF0))"),
    ("root-constants-reserved-space", "RootConstants(num32BitConstants=1, b0, space=0xFFFFFFF0)"),
    ("root-descriptor-unknown-flags", "CBV(b0, flags=1)"),
    ("root-descriptor-data-flags", "CBV(b0, flags=DATA_STATIC | DATA_VOLATILE)"),
    ("root-descriptor-reserved-space", "CBV(b0, space=0xFFFFFFF0)"),
    ("root-sampler-filter", "StaticSampler(s0, filter=2)"),
    ("root-sampler-new-filter", "StaticSampler(s0, filter=FILTER_MIN_MAG_ANISOTROPIC_MIP_POINT)"),
    ("root-sampler-address-mode", "StaticSampler(s0, addressW=0)"),
    ("root-sampler-bias", "StaticSampler(s0, mipLODBias=16)"),
    ("root-sampler-anisotropy", "StaticSampler(s0, maxAnisotropy=17)"),
    ("root-sampler-comparison", "StaticSampler(s0, filter=FILTER_COMPARISON_ANISOTROPIC, comparisonFunc=0)"),
    ("root-sampler-lod", "StaticSampler(s0, minLOD=asfloat(0x7FC00000))"),
    ("root-sampler-border-color", "StaticSampler(s0, borderColor=5)"),
    ("root-sampler-visibility", "StaticSampler(s0, visibility=9)"),
    ("root-version-1-2 root-sampler-unknown-flags", "// rootsig_1_2\nStaticSampler(s0, flags=4)"),
    ("root-version-1-2", "// rootsig_1_2\nStaticSampler(s0, flags=UINT_BORDER_COLOR, borderColor=STATIC_BORDER_COLOR_OPAQUE_WHITE_UINT)"),
    ("root-version-1-2", "// rootsig_1_2\nStaticSampler(s0, flags=NON_NORMALIZED_COORDINATES, filter=0, addressU=3, addressV=4, maxLOD=0)"),
    ("root-sampler-reserved-space", "StaticSampler(s0, space=0xFFFFFFF0)"),
    ("root-table-mixed", "DescriptorTable(SRV(t0), Sampler(s0))"),
    ("root-range-after-unbounded", "DescriptorTable(SRV(t0, numDescriptors=unbounded), UAV(u0))"),
    ("root-range-append-overflow", "DescriptorTable(SRV(t0, offset=4294967294), UAV(u0, numDescriptors=2))"),
    ("root-registers-overlap", "CBV(b0), CBV(b0)"),
    ("root-visible-and-denied", "RootFlags(DENY_HULL_SHADER_ROOT_ACCESS), CBV(b0, visibility=SHADER_VISIBILITY_HULL)"),
    ("root-ranges-share-descriptors", "DescriptorTable(SRV(t0, numDescriptors=4), UAV(u0, offset=3))"),
    ("", "DescriptorTable(SRV(t0, numDescriptors=4), SRV(t0, space=1, offset=0), UAV(u0, offset=4))"),
    ("root-unbounded-ranges-share-descriptors", "DescriptorTable(SRV(t0, numDescriptors=unbounded), UAV(u0, offset=9))"),
    ("", "RootFlags(LOCAL_ROOT_SIGNATURE), RootConstants(b0, num32BitConstants=1016)"),
    // An address is aligned to 8 bytes.
    ("root-too-large", "RootFlags(LOCAL_ROOT_SIGNATURE), RootConstants(b0, num32BitConstants=1), SRV(t0), RootConstants(b1, num32BitConstants=1013)"),
    ("root-local-visibility", "RootFlags(LOCAL_ROOT_SIGNATURE), StaticSampler(s0, visibility=SHADER_VISIBILITY_PIXEL)"),
];

/// The files in `defaults/roots` that DXC accepts and Direct3D does not.
const FORBIDDEN: &[(&str, &str)] = &[
    ("root-too-large", "too_large"),
    ("root-too-large", "local_too_large"),
    ("root-local-visibility", "local_visibility"),
    ("root-local-flags", "local_with_flags"),
    ("root-range-descriptor-flags", "volatile_and_static"),
    ("root-sampler-uint-border", "uint_border"),
    (
        "root-sampler-unnormalized-filter root-sampler-unnormalized-lod root-sampler-unnormalized-address",
        "unnormalized",
    ),
];

fn root_file(name: &str) -> String {
    case_text(&format!("defaults/roots/{name}.txt"))
}

fn rays(edit: impl FnOnce(&mut Reflection)) -> Vec<Finding> {
    let mut library = reflect("cases/engines/rays_local");
    edit(&mut library);
    check_libraries(&[&library], None)
}

fn cases() -> Vec<(&'static str, Vec<Finding>)> {
    let mut cases: Vec<_> = ALONE.iter().map(|&(rules, text)| (rules, check_whole(&parse(text)))).collect();
    let errors = |name| check_whole(&parse(&root_file(name))).into_iter().filter(Finding::is_error).collect();
    cases.extend(FORBIDDEN.iter().map(|&(rules, name)| (rules, errors(name))));
    let samplers = |bias: fn(u32) -> u32| {
        (0..2033).map(|at| format!("StaticSampler(s{at}, minLOD={}),", bias(at))).collect::<String>()
    };
    let against = |shader, text: &str| check_shader(&parse(text), &reflect(shader));
    let blur = |text: &str| against("dxc/pipelines/blur_cs", &format!("{text}, DescriptorTable(SRV(t0), UAV(u0))"));
    let local = |text: &str| format!("RootFlags(LOCAL_ROOT_SIGNATURE), CBV(b0, space=1), {text}");
    let shader = reflect("dxc/pipelines/blur_cs");
    let indexing = Needs { reading: Box::new(|_| Reading { end: 4, is_indexed: true }), ..Needs::of(&shader).unwrap() };
    cases.extend([
        (
            "root-constants-indexed",
            indexing.check(&parse("RootConstants(num32BitConstants=1, b0), DescriptorTable(SRV(t0), UAV(u0))")),
        ),
        ("root-too-many-samplers", check_whole(&parse(&samplers(|at| at)))),
        ("", check_whole(&parse(&samplers(|at| at / 2)))),
        ("root-not-embeddable", check_embeddable(&parse("// rootsig_1_2\n"))),
        (
            "root-binding-needs-table root-binding-needs-table",
            against("dxc/pipelines/blur_cs", &root_file("addresses")),
        ),
        ("root-stage-denied", against("dxc/pipelines/lit_ps", &root_file("denied"))),
        ("", blur("CBV(b0)")),
        ("root-binding-uncovered", blur("CBV(b1)")),
        ("root-binding-invisible", blur("CBV(b0, visibility=SHADER_VISIBILITY_PIXEL)")),
        ("root-constants-too-few", blur("RootConstants(num32BitConstants=1, b0)")),
        ("root-local-misused", blur("RootFlags(LOCAL_ROOT_SIGNATURE), CBV(b0)")),
        ("root-heap-flag-missing", check_own(&reflect("cases/reports/files/no_heap_flag"))),
        ("root-input-flag-missing", check_own(&reflect("cases/reports/files/no_input_assembler_flag"))),
        ("", rays(|_| {})),
        ("", against("cases/engines/rays_local", "SRV(t0), DescriptorTable(UAV(u0))")),
        ("root-library-binding-uncovered", rays(|it| set_root(it, "global", "SRV(t0)"))),
        ("root-local-overlap", rays(|it| set_root(it, "local", &local("SRV(t0)")))),
        ("root-local-misused", rays(|it| set_root(it, "local", "CBV(b0, space=1)"))),
        ("root-subobject-unreadable", rays(|it| set_data(it, "global", vec![2; 4]))),
        (
            "root-local-samplers-differ",
            rays(|library| {
                let mut other = library.subobjects.iter().find(|it| it.name.to_str() == Some("local")).unwrap().clone();
                other.name = "other".into();
                library.subobjects.push(other);
                set_root(library, "local", &local("StaticSampler(s0)"));
                set_root(library, "other", &local("StaticSampler(s0, maxLOD=0)"));
            }),
        ),
    ]);
    cases
}

#[test]
fn each_rule_has_a_case_that_breaks_it() {
    let cases = cases();
    for (expected, findings) in &cases {
        assert_eq!(rules(findings), *expected, "{findings:#?}");
    }
    let broken: BTreeSet<&str> = cases.iter().flat_map(|(rules, _)| rules.split(' ')).collect();
    let all = dxschema_runtime::RULES.iter().chain(dxschema_root_signature::generated::RULES).map(|rule| rule.id);
    let without: Vec<_> = all.filter(|id| id.starts_with("root-") && !broken.contains(id)).collect();
    assert_eq!(without, [""; 0], "these have no case");
}

#[test]
fn what_only_direct3d_forbids_is_an_error_when_named_and_a_warning_when_embedded() {
    let mut shader = reflect("cases/reports/files/no_heap_flag");
    let mut root = shader.root_signature.clone().unwrap();
    root.parameters.extend(parse("RootConstants(b9, num32BitConstants=65)").parameters);
    shader.root_signature = Some(root.clone());
    let (named, embedded) = (check_shader(&root, &shader), check_own(&shader));
    assert_eq!([rules(&named), rules(&embedded)], ["root-too-large root-heap-flag-missing"; 2]);
    assert!(named.iter().all(Finding::is_error) && !embedded.iter().any(Finding::is_error));
}

#[test]
fn a_library_holds_root_signatures_in_its_subobjects() {
    let one = reflect("cases/engines/library_root_signature");
    assert_eq!(held_by(&one, None).unwrap(), parse("DescriptorTable(UAV(u0))"));
    let mut rays = reflect("cases/engines/rays_local");
    assert_eq!(held_by(&rays, None).unwrap(), parse("SRV(t0), DescriptorTable(UAV(u0))"));
    assert_eq!(held_by(&rays, Some("local")).unwrap().parameters.len(), 1);
    assert!(held_by(&rays, Some("other")).unwrap_err().to_string().contains("`global`"));
    rays.subobjects.extend(one.subobjects);
    assert!(held_by(&rays, None).unwrap_err().to_string().contains("several"));
}
