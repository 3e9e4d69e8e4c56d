//! What the parts of a container from FXC must agree on. Each rule has a file that breaks it.

use std::collections::BTreeSet;

use dxschema_runtime::container::PartType;
use dxschema_runtime::definition_values::{ProgramType, ResourceDimension, ResourceReturnType};
use dxschema_runtime::legacy::{LibraryHeader, TokenProgram};
use dxschema_runtime::resource_definitions::ResourceDefinitions;
use dxschema_runtime::shader_flags::{FeatureFlags, FeatureInfo};
use dxschema_runtime::{Container, ContainerBuf};
use dxschema_shader::{Reflection, validate};

use super::{broken_rules, fixture, signed, with_part, with_text};

fn without(name: &str, tag: PartType) -> Vec<u8> {
    let mut parts = ContainerBuf::from(Container::parse(&fixture(name)).unwrap());
    assert!(parts.remove(tag));
    signed(parts)
}

fn broken_files() -> Vec<(&'static str, Vec<u8>)> {
    let rdef = |name: &str, edit: &dyn Fn(&mut ResourceDefinitions)| with_part(&fixture(name), edit);
    let text = |name: &str, from: &str, to: &str| with_text(&fixture(name), from, to);
    let mut nested = ContainerBuf::from(Container::parse(&fixture("lib_functions")).unwrap());
    nested.set_data(PartType::LIBF, fixture("fx_4_glow"));
    vec![
        ("rdef-variable-outside", rdef("lit_vs", &|own| own.buffers[0].variables[0].byte_offset = 100_000)),
        (
            "rdef-variable-outside",
            rdef("lit_vs", &|own| own.buffers[0].variables[0].definition.members[1].byte_offset = 300),
        ),
        (
            "rdef-type-shape rdef-variable-size",
            rdef("lit_vs", &|own| own.buffers[1].variables[0].definition.rows = 999),
        ),
        ("rdef-variable-size", rdef("lit_vs", &|own| own.buffers[1].variables[0].definition.elements = 9)),
        ("rdef-type-unknown", rdef("lit_vs", &|own| own.buffers[1].variables[2].definition.class.0 = 99)),
        ("rdef-program-mismatch", rdef("lit_vs", &|own| own.program_type = ProgramType::PIXEL)),
        ("rdef-program-mismatch", rdef("ps_level9_debug", &|own| own.minor_version = 1)),
        ("rdef-program-type", rdef("lit_vs", &|own| own.program_type.0 = 7)),
        ("rdef-record-sizes", rdef("lit_vs", &|own| own.member_size = Some(16))),
        ("rdef-buffer-size", rdef("lit_vs", &|own| own.buffers[1].size = 120)),
        ("rdef-buffer-missing", rdef("lit_vs", &|own| own.buffers[0].name = "Other".into())),
        ("rdef-binding-missing", rdef("ps_texture_array", &|own| own.bindings[3].register = 2)),
        ("rdef-binding-type rdef-binding-missing", rdef("lit_ps", &|own| own.bindings[3].binding_type.0 = 99)),
        ("rdef-binding-mismatch", rdef("lit_ps", &|own| own.bindings[1].comparison_sampler = false)),
        ("rdef-binding-mismatch", rdef("lit_ps", &|own| own.bindings[2].dimension = ResourceDimension::TEXTURE_CUBE)),
        ("rdef-binding-mismatch", rdef("lit_ps", &|own| own.bindings[2].return_type = ResourceReturnType::UINT)),
        ("rdef-binding-mismatch", rdef("ps_arrays_and_spaces", &|own| own.bindings[3].count = 5)),
        ("rdef-binding-mismatch", rdef("cs_every_uav_kind", &|own| own.bindings[7].samples = 32)),
        ("rdef-binding-mismatch", text("lit_vs", "CB1[1:1][7]", "CB1[1:1][8]")),
        ("tokens-signature-missing", text("lit_vs", "dcl_input v0.xyz", "dcl_input v0.xyzw")),
        ("tokens-signature-missing", text("lit_ps", "dcl_temps 7", "dcl_output oMask\ndcl_temps 7\nmov oMask, l(1)")),
        ("tokens-signature-missing", text("assembled/gs_streams", "dcl_output o0.x", "dcl_output o0.xy")),
        ("tokens-signature-missing", text("terrain_hs", "dcl_input vpc1.x", "dcl_input vpc1.xy")),
        ("tokens-signature-mismatch", text("terrain_hs", "finalQuadUInside", "finalTriInside")),
        ("tokens-feature-missing", without("stencil_ref", PartType::SFI0)),
        (
            "tokens-feature-unneeded",
            with_part(&fixture("rov"), |own: &mut FeatureInfo| own.flags |= FeatureFlags::DOUBLES),
        ),
        (
            "tokens-size tokens-malformed",
            with_part(&fixture("lit_vs"), |own: &mut TokenProgram| own.size_in_words = Some(1)),
        ),
        (
            "tokens-malformed",
            with_part(&fixture("ps_small_numbers"), |own: &mut TokenProgram| own.tokens[0] = 0x7F00_0059),
        ),
        (
            "library-functions",
            with_part(&fixture("lib_functions"), |own: &mut LibraryHeader| own.functions.push(Default::default())),
        ),
        ("library-functions", signed(nested)),
        ("container-malformed", fixture("fx_5_glow")[..200].to_vec()),
    ]
}

#[test]
fn each_file_breaks_just_its_rules_and_each_rule_has_a_file() {
    let mut tested = BTreeSet::from_iter(dxschema_fxc::RULES.iter().map(|rule| rule.id));
    for (at, (rules, file)) in broken_files().into_iter().enumerate() {
        assert_eq!(broken_rules(&file).join(" "), rules, "case {at}");
        tested.extend(rules.split(' '));
    }
    let is_fxcs = |id: &&str| ["rdef-", "tokens-", "library-functions"].iter().any(|start| id.starts_with(start));
    assert_eq!(validate::rules().map(|rule| rule.id).filter(is_fxcs).find(|id| !tested.contains(id)), None);
}

#[test]
fn a_finding_in_a_library_names_its_function_and_its_instruction() {
    let findings = validate::check(&with_text(&fixture("lib_functions"), "ret ", "endif"), &Default::default());
    assert_eq!(findings[0].to_string(), "SHEX instructions[5]: in shader 0: it is in no `if`");
    assert_eq!(findings[0].place.as_ref().unwrap().instruction.as_deref(), Some("endif"));
}

#[test]
fn the_reported_files_get_their_findings() {
    if corpus::whole_corpus().is_none() {
        return corpus::skipped("DXSCHEMA_CORPUS");
    }
    for (name, rule) in
        [("offset", "rdef-variable-outside"), ("rows", "rdef-type-shape"), ("stage", "rdef-program-mismatch")]
    {
        assert!(broken_rules(&crate::case(&format!("reports/files/rdef_{name}.dxbc"))).contains(&rule), "{name}");
    }
}

#[test]
fn declarations_reflect_without_rdef() {
    for name in
        ["ps_arrays_and_spaces", "ps_every_srv_kind", "cs_every_uav_kind", "rov", "terrain_hs", "assembled/gs_streams"]
    {
        let [whole, stripped] =
            [fixture(name), without(name, PartType::RDEF)].map(|file| Reflection::parse(&file).unwrap());
        let bindings = |shader: &Reflection| {
            let own = shader.bindings.iter().map(|own| {
                (own.class, own.space, own.register, own.count, own.stride, own.samples, own.rasterizer_ordered)
            });
            own.collect::<BTreeSet<_>>()
        };
        assert_eq!((bindings(&stripped), &stripped.entry_points), (bindings(&whole), &whole.entry_points), "{name}");
    }
    let declared = |name: &str| Reflection::parse(&without(name, PartType::RDEF)).unwrap();
    let uavs = declared("cs_every_uav_kind").bindings;
    assert!(uavs[2].globally_coherent && uavs[8].has_counter);
    let geometry = declared("assembled/gs_streams").entry_points.swap_remove(0).geometry.unwrap();
    assert_eq!((geometry.streams.0, geometry.instances, geometry.max_vertices), (3, Some(2), Some(2)));
    let hull = declared("terrain_hs").entry_points.swap_remove(0).tessellation.unwrap();
    assert_eq!((hull.input_control_points, hull.output_control_points), (4, Some(4)));
}
