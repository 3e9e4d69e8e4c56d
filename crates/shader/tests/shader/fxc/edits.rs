//! Assembling and rebinding: an edit arrives whole, and changes nothing else.

use dxschema_runtime::container::PartType;
use dxschema_runtime::legacy::{Statistics, TokenProgram};
use dxschema_runtime::shader_flags::FeatureFlags;
use dxschema_runtime::{Container, DigestKind, Result};
use dxschema_shader::edit::Move;
use dxschema_shader::{Reflection, Shader};

use super::{broken_rules, files, fixture, listed, with_text};
use crate::case;

/// A listing of the cases, assembled into the shader `into`.
fn assembled(listing: &str, into: &[u8]) -> Result<Shader> {
    Shader::parse(into)?.with_program(&String::from_utf8(case(listing)).unwrap())
}

fn rebind(file: &[u8], moves: &[&str]) -> Result<Vec<u8>> {
    let moves: Vec<Move> = moves.iter().map(|step| step.parse().unwrap()).collect();
    Ok(Shader::parse(file)?.rebind(&moves)?.into_bytes())
}

fn tags(file: &[u8]) -> String {
    Container::parse(file).unwrap().parts().map(|part| part.tag().to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn an_edit_elsewhere_leaves_small_numbers_alone() {
    let edited = listed(&with_text(&fixture("ps_small_numbers"), "rsq r0.x", "sqrt r0.x"), true);
    assert!(
        ["l(1e-7)", "l(0.1328125, ", "l(0.33333334)", "sqrt r0.x"].iter().all(|text| edited.contains(text)),
        "{edited}"
    );
}

#[test]
fn the_features_follow_the_code() {
    let plain = case("defaults/fxc_feature_flags.dxbc");
    let doubled = assembled("defaults/fxc_feature_flags.asm", &plain).unwrap();
    assert_eq!(doubled.reflect().unwrap().features, FeatureFlags::DOUBLES);
    assert_eq!(tags(doubled.bytes()), tags(&plain).replace("SHEX", "SHEX SFI0"));
    assert_eq!(tags(doubled.with_program(&listed(&plain, false)).unwrap().bytes()), tags(&plain));
    // Only the source says that this UAV has several components.
    let longer = with_text(&fixture("typed_load_vector"), "ret ", "nop\nret");
    assert_eq!(Reflection::parse(&longer).unwrap().features, FeatureFlags::TYPED_UAV_LOAD_ADDITIONAL_FORMATS);
}

#[test]
fn counts_settings_and_used_flags_follow_the_code() {
    let statistics = |file: &[u8]| Container::parse(file).unwrap().decode::<Statistics>().unwrap().unwrap();
    let file = fixture("array_index_from_gs");
    let edited = with_text(&with_text(&file, "dcl_maxout 1", "dcl_maxout 2"), "ret ", "emit_stream m0\nret");
    let counts = |own: Statistics| (own.instructions, own.emit_instructions, own.max_vertex_count);
    assert_eq!([&file, &edited].map(|file| counts(statistics(file))), [(4, 1, 1), (5, 2, 2)]);

    let used = |file: &[u8]| {
        Reflection::parse(file).unwrap().buffers[0].members.iter().map(|own| own.used == Some(true)).collect::<Vec<_>>()
    };
    let file = fixture("terrain_hs");
    assert_eq!(used(&file), [false, true, false, false, true, false, false]);
    assert_eq!(used(&with_text(&file, "CB0[0][5].z", "CB0[0][4].w")), [false, true, true, false, false, false, false]);
}

#[test]
fn the_used_columns_of_a_signature_follow_the_declarations() {
    let file = fixture("lit_ps");
    let listing = listed(&file, false).replace(
        "dcl_input_ps linear v1.xyz",
        "dcl_input_ps_siv linear noperspective v0.xy, position\ndcl_input_ps linear v1.xyz",
    );
    let edited = Shader::parse(&file).unwrap().with_program(&listing).unwrap();
    assert_eq!(edited.reflect().unwrap().entry_points[0].inputs[0].used_mask.0, 0b11);
    // The listing's header is now out of date, which is no edit of it.
    assert!(edited.with_program(&listing).unwrap().bytes() == edited.bytes());
    assert!(edited.with_program(&listed(&file, false)).unwrap().bytes() == file);
}

#[test]
fn a_new_program_loses_its_debug_information_and_may_not_leave_a_direct3d_9_half_behind() {
    let edit = |shader: &Shader| shader.with_program(&listed(shader.bytes(), false).replace("\nret ", "\nnop\nret"));
    let both = Shader::parse(&fixture("ps_level9_debug")).unwrap();
    assert_eq!(edit(&both).unwrap_err().findings()[0].rule, "level-9-not-edited");

    let edited =
        edit(&both.strip(dxschema_shader::edit::Strip::Part(dxschema_runtime::Tag(*b"Aon9"))).unwrap()).unwrap();
    assert_eq!(tags(edited.bytes()), "SHDR STAT RDEF ISGN OSGN");
    assert_eq!(edited.notes().dropped, [PartType::SPDB.into()]);
    assert_eq!(edited.container().unwrap().digest_kind(), DigestKind::Retail);
}

#[test]
fn what_cannot_be_applied_or_would_not_run_is_refused() {
    let error =
        assembled("defaults/fxc_header_signature.asm", &case("defaults/fxc_header_signature.dxbc")).unwrap_err();
    assert!(error.to_string().ends_with("an edit of the header's `Input signature` cannot be assembled"), "{error}");
    let error = assembled("defaults/fxc_sampler_mode.asm", &case("defaults/fxc_sampler_mode.dxbc")).unwrap_err();
    assert_eq!(error.findings()[0].rule, "tokens-sampler-mode");

    let truncated = String::from_utf8(case("defaults/truncated.asm")).unwrap();
    let rules: Vec<_> = dxschema_fxc::Program::parse(&truncated).unwrap().check().iter().map(|own| own.rule).collect();
    assert_eq!(rules, ["tokens-unfinished"; 2]);

    let error = Shader::parse(&crate::fixture("pipelines/lit_vs")).unwrap().with_program(&truncated).unwrap_err();
    assert_eq!(error.to_string(), "the listing is FXC's, but the container holds DXIL");
}

#[test]
fn a_published_spelling_assembles() {
    let shader = assembled("engines/fxc_spelling.asm", &case("engines/fxc_spelling.dxbc")).unwrap();
    assert!(listed(shader.bytes(), true).contains("l(0x7f800000, 1.000000, "));
}

#[test]
fn a_librarys_function_can_grow_and_an_effects_shader_can_shrink() {
    let longer = with_text(&fixture("lib_functions"), "ret ", "nop\nret");
    assert!(listed(&longer, false).ends_with("nop \nret \n// Approximately 3 instruction slots used\n"));
    assert_eq!(broken_rules(&longer), [""; 0]);
    for effect in ["fx_4_glow", "fx_5_glow"].map(fixture) {
        let shorter = with_text(&effect, "ret \n", "");
        assert_eq!((shorter.len(), listed(&shorter, false).matches("Approximately 1 ").count()), (effect.len(), 2));
        assert_eq!(broken_rules(&shorter), [""; 0]);
        let error = Shader::parse(&effect)
            .unwrap()
            .with_program(&listed(&effect, true).replace("ret ", "nop\nret"))
            .unwrap_err();
        assert!(error.to_string().starts_with("in shader 0: it would have"), "{error}");
    }
}

#[test]
fn rebinding_moves_every_mention_and_can_be_undone() {
    type Texts = &'static [&'static str];
    let cases: &[(&str, Texts, Texts, Texts)] = &[
        (
            "ps_every_srv_kind",
            &["ramp=t1", "ramps=t0"],
            &["ramp=t0", "ramps=t1"],
            &["texture1d (float,float,float,float) t1", "t1.yzxw, s0"],
        ),
        (
            "ps_arrays_and_spaces",
            &["everything=t0,space7", "filters=s10", "tones=b0,space0"],
            &["everything=t16,space1000", "filters=s2,space3", "tones=b2,space1"],
            &["T2[0:*], space=7", "S0[10:13]", "T2[r0.x + 0].xyzw { nonuniform }", "S0[r0.y + 10]", "t0,space7"],
        ),
        ("ps_texture_array", &["layers=t7"], &["t7=t1"], &["t7.xyzw, s0", "t8.xyzw, s0"]),
        ("ps_resources_in_struct", &["layer.colour=t3"], &["t3=t0"], &["Texture:   t3, Sampler: s0"]),
        ("ps_level9_debug", &["b0=b3"], &["b3=b0"], &["// c0         cb3 "]),
        (
            "assembled/ps_linkage",
            &["b0=b4"],
            &["b4=b0"],
            &["// sun                            0  4 ", "cb[r0.x + 0][r0.y + 0]"],
        ),
        ("lib_functions", &["b0=b1"], &["b1=b0"], &["cb1[0].xxxx"]),
        ("fx_5_glow", &["SecretLook=b7"], &["b7=b0"], &["cb7[0].xyzw"]),
        ("typed_load_vector", &["u0=u8"], &["u8=u0"], &["64 UAV slots"]),
    ];
    for &(name, there, back, expected) in cases {
        let moved = rebind(&fixture(name), there).unwrap();
        let text = listed(&moved, true);
        assert!(expected.iter().all(|piece| text.contains(piece)), "{text}");
        assert_eq!(broken_rules(&moved), [""; 0], "{name}");
        assert!(rebind(&moved, back).unwrap() == fixture(name), "{name}");
    }
}

#[test]
fn rebinding_changes_no_word_but_registers() {
    let tokens = |file: &[u8]| Container::parse(file).unwrap().decode::<TokenProgram>().unwrap().unwrap().tokens;
    let mut tried = 0;
    for (path, file, _) in files() {
        let shader = Reflection::parse(&file).unwrap();
        let last = shader
            .bindings
            .iter()
            .filter(|own| own.class.register_name() == Some("t"))
            .max_by_key(|own| (own.space, own.register));
        let Some(last) = last.filter(|own| own.count == Some(1) && own.register < 100 && !own.name.ends_with(']'))
        else {
            continue;
        };
        let moved =
            rebind(&file, &[&format!("t{0},space{1}=t{2},space{1}", last.register, last.space, last.register + 20)]);
        let (before, after) = (tokens(&file), tokens(&moved.unwrap_or_else(|error| panic!("{path:?}: {error}"))));
        assert!(
            before.len() == after.len()
                && before.iter().zip(after).all(|(old, new)| [0, 20].contains(&new.wrapping_sub(*old))),
            "{path:?}"
        );
        tried += 1;
    }
    assert!(tried > 2);
    let padded = fixture("ps_any_sample_count");
    assert_eq!(listed(&rebind(&padded, &["frames=t4"]).unwrap(), true).matches(" @ ").count(), 1);
}

#[test]
fn an_array_moves_whole_with_its_gaps() {
    let file = case("defaults/fxc_array_rebind.dxbc");
    for step in ["layers=t5", "layers[0]=t5", "t0=t5"] {
        let moved = Reflection::parse(&rebind(&file, &[step]).unwrap()).unwrap();
        assert_eq!(["layers[0]", "layers[2]"].map(|name| moved.binding(name).unwrap().register), [5, 7]);
    }
    for step in ["layers[2]=t5", "t2=t5"] {
        assert!(rebind(&file, &[step]).unwrap_err().to_string().ends_with("moves only as a whole"), "{step}");
    }
    assert!(rebind(&file, &["layers=t126"]).unwrap_err().to_string().ends_with("ends at t127"));
    assert!(
        rebind(&file, &["layers=t0,space1"])
            .unwrap_err()
            .to_string()
            .starts_with("shader model 5.0 has no register spaces")
    );
}
