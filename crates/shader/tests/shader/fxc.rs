//! FXC's shaders, libraries and effects: their listings, assembling them, and checking them.

use std::path::{Path, PathBuf};

use dxschema_runtime::container::PartType;
use dxschema_runtime::definition_values::{ProgramType, ResourceDimension, ResourceReturnType};
use dxschema_runtime::legacy::{LibraryHeader, Statistics};
use dxschema_runtime::resource_definitions::ResourceDefinitions;
use dxschema_runtime::{Container, ContainerBuf, DigestKind, Part};
use dxschema_shader::assemble::replace_listing;
use dxschema_shader::{Reflection, listing, validate};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(corpus::fixtures().join("fxc").join(name).with_extension("dxbc")).unwrap()
}

fn fixtures() -> Vec<PathBuf> {
    corpus::files_below(&corpus::fixtures().join("fxc"), &["dxbc"])
}

/// The files that FXC wrote, which only the whole corpus has.
fn real(test: &str) -> Vec<PathBuf> {
    if corpus::whole_corpus().is_none() {
        eprintln!("{test} skipped the files from FXC: DXSCHEMA_CORPUS is not set");
        return Vec::new();
    }
    corpus::corpus_files("public", &["dxbc"])
}

fn listed(file: &[u8], exact: bool) -> String {
    let mut options = listing::Options::default();
    options.exact = exact;
    listing::disassemble(file, &options).unwrap()
}

fn broken_rules(file: &[u8]) -> Vec<&'static str> {
    validate::check(file, &validate::Options::default()).iter().map(|finding| finding.rule).collect()
}

fn signed(mut parts: ContainerBuf) -> Vec<u8> {
    parts.sign(DigestKind::Retail).unwrap();
    parts.to_bytes().unwrap()
}

fn with_part<T: Part>(file: &[u8], edit: impl FnOnce(&mut T)) -> Vec<u8> {
    let container = Container::parse(file).unwrap();
    let (mut parts, mut model) = (ContainerBuf::from(container), container.decode().unwrap().unwrap());
    edit(&mut model);
    parts.set(&model).unwrap();
    signed(parts)
}

fn with_text(file: &[u8], from: &str, to: &str) -> Vec<u8> {
    let listing = listed(file, true);
    assert!(listing.contains(from), "{from}");
    crate::lenient(file).with_program(&listing.replace(from, to)).unwrap().into_bytes()
}

/// An older effect and an `fx_5_0` one, each with these shaders among other data.
fn effects(shaders: &[&[u8]]) -> [Vec<u8>; 2] {
    let sized = |shader: &&[u8]| [b"DXBC in a name\0", &(shader.len() as u32).to_le_bytes()[..], shader].concat();
    let heap: Vec<u8> = shaders.iter().flat_map(sized).collect();
    let mut header = [0; 24];
    (header[0], header[8]) = (0xFEFF_2001, heap.len() as u32);
    let bare = header.iter().flat_map(|word| word.to_le_bytes()).chain(heap.clone()).chain([0; 8]).collect();
    let mut older = ContainerBuf::new();
    older.set_data(PartType::FX10, heap);
    [signed(older), bare]
}

#[test]
fn each_fixture_has_the_listing_beside_it_and_no_finding() {
    for path in fixtures() {
        let file = std::fs::read(&path).unwrap();
        assert_eq!(listed(&file, true), std::fs::read_to_string(path.with_extension("asm")).unwrap(), "{path:?}");
        assert_eq!(broken_rules(&file), [""; 0], "{path:?}");
    }
}

/// The lines that are instructions, without comments, spacing and case. A float keeps four decimals.
fn instructions(listing: &str) -> Vec<String> {
    let is_code = |line: &&str| !line.is_empty() && !line.starts_with(['#', '/']);
    let lines = listing.lines().map(|line| line.split("  //").next().unwrap().trim()).filter(is_code);
    let short = |piece: &str| match piece.bytes().take_while(u8::is_ascii_digit).count() {
        digits @ 5.. => [&piece[..4], &piece[digits..]].concat(),
        _ => piece.to_owned(),
    };
    lines.map(|line| line.to_lowercase().replace(' ', "").split('.').map(short).collect()).collect()
}

#[test]
fn listings_are_those_of_fxc() {
    // docs/differences.md gives the reason for each.
    let other_spelling = ["generic-idPS", "ps4-HDAO", "ps5-twoSideDepthWrite"];
    let other_comments_or_digits = ["DebugTest", "PBREffect_PSTexturedEmissiveVelocity", "indexabletemp6"];
    for path in real("listings_are_those_of_fxc") {
        let beside = corpus::cases().join("listings").join(path.strip_prefix(corpus::corpus()).unwrap());
        let Ok(expected) = std::fs::read_to_string(beside.with_extension("asm")) else { continue };
        let (file, name) = (std::fs::read(&path).unwrap(), path.file_stem().unwrap().to_str().unwrap());
        let ours = listed(&file, false);
        assert_eq!(instructions(&ours) != instructions(&expected), other_spelling.contains(&name), "{path:?}");
        if !expected.contains("Compiler 9.") && !expected.contains("Compiler 6.") {
            // Some projects drop the spaces at the ends of lines.
            let is_same = ours == expected || ours.lines().map(str::trim_end).eq(expected.lines());
            assert_eq!(!is_same, other_comments_or_digits.contains(&name), "{path:?}");
        }
        let again = replace_listing(&file, &expected).unwrap_or_else(|error| panic!("{path:?}: {error}")).bytes;
        assert!(!validate::check(&again, &Default::default()).iter().any(|finding| finding.is_error()), "{path:?}");
    }
}

#[test]
fn every_file_survives_an_exact_listing_and_has_no_error() {
    let has_programs = |path: &Path| {
        let shader = Reflection::parse(&std::fs::read(path).unwrap()).unwrap();
        shader.stage.is_some() || !shader.embedded.is_empty()
    };
    for path in real("the round trip").into_iter().chain(fixtures()).filter(|path| has_programs(path)) {
        let file = std::fs::read(&path).unwrap();
        assert!(replace_listing(&file, &listed(&file, true)).unwrap().bytes == file, "{path:?}");
        let findings = validate::check(&file, &Default::default());
        assert!(!findings.iter().any(|finding| finding.is_error()), "{path:?}: {findings:?}");
    }
}

#[test]
fn assembling_counts_again_and_drops_stale_debug_information() {
    let mut parts = ContainerBuf::from(Container::parse(&fixture("vs_skinning")).unwrap());
    parts.set_data(PartType::SPDB, vec![1; 4]);
    let file = signed(parts);
    let edited = with_text(&file, "vs_4_0\n", "vs_5_0\nnop\n");
    let (before, after) = (Container::parse(&file).unwrap(), Container::parse(&edited).unwrap());
    let count = |container: Container<'_>| container.decode::<Statistics>().unwrap().unwrap().instructions;
    assert_eq!((count(after), after.digest_kind()), (count(before) + 1, DigestKind::Retail));
    assert_eq!(
        after.parts().map(|part| part.tag().to_string()).collect::<Vec<_>>(),
        ["RDEF", "ISGN", "OSGN", "SHEX", "STAT"]
    );
}

#[test]
fn a_listing_goes_only_where_it_fits() {
    let listing = listed(&fixture("ps_level9"), true);
    let dxil = std::fs::read(corpus::fixtures().join("dxc/pipelines/lit_vs.dxil")).unwrap();
    assert_eq!(
        replace_listing(&dxil, &listing).unwrap_err().to_string(),
        "the listing is FXC's, but the container holds DXIL"
    );
    let mistaken = listing.replace("mov o0.w", "mob o0.w");
    let error = replace_listing(&fixture("ps_level9"), &mistaken).unwrap_err();
    let error = error.cause::<dxschema_dxil::ParseError>().unwrap();
    assert_eq!((&mistaken[error.span()], error.help()), ("mob", Some("did you mean `mov`?")));
}

#[test]
fn a_library_function_can_grow() {
    let edited = with_text(&fixture("lib_exposure"), "ret ", "nop\nret");
    assert!(listed(&edited, false).ends_with("nop \nret \n// Approximately 3 instruction slots used\n"));
    assert_eq!(broken_rules(&edited), [""; 0]);
    let findings = validate::check(&with_text(&edited, "ret ", "endif"), &Default::default());
    assert_eq!(findings[0].to_string(), "SHDR instructions[5]: in shader 0: it is in no `if`");
    assert_eq!(findings[0].place.as_ref().unwrap().instruction.as_deref(), Some("endif"));
    let two = with_part(&edited, |header: &mut LibraryHeader| header.functions.push(Default::default()));
    assert_eq!(broken_rules(&two), ["library-functions"]);
}

#[test]
fn the_shaders_of_an_effect_are_reflected_checked_and_edited_in_place() {
    for effect in effects(&[&fixture("vs_skinning"), &fixture("ps_material")]) {
        let reflection = Reflection::parse(&effect).unwrap();
        let names: Vec<&str> = reflection.embedded.iter().map(|shader| shader.bindings[0].name.as_str()).collect();
        assert_eq!((names, broken_rules(&effect)), (vec!["Frame", "smooth"], vec![]));
        assert_eq!(broken_rules(&with_text(&effect, "mov oDepth, r2.x", "mov oDepth, r9.x")), ["tokens-undeclared"]);
        let longer = replace_listing(&effect, &listed(&effect, true).replace("endloop", "nop\nendloop")).unwrap_err();
        assert!(longer.to_string().starts_with("in shader 1: it would have"), "{longer}");
        assert!(Reflection::parse(&effect[..200]).is_err());
        assert_eq!(broken_rules(&effect[..200]), ["container-malformed"]);
    }
}

#[test]
fn effects_and_libraries_are_entered_only_once() {
    let [inner, _] = effects(&[&fixture("ps_level9")]);
    let mut library = ContainerBuf::from(Container::parse(&fixture("lib_exposure")).unwrap());
    library.set_data(PartType::LIBF, inner);
    assert_eq!(broken_rules(&signed(library)), ["library-functions"]);
}

#[test]
fn rdef_must_agree_with_itself_and_with_the_program() {
    let check = |name: &str, rules: &[&str], edit: &dyn Fn(&mut ResourceDefinitions)| {
        assert_eq!(broken_rules(&with_part(&fixture(name), edit)), rules);
    };
    check("vs_skinning", &["rdef-variable-outside"], &|own| own.buffers[0].variables[0].byte_offset = 100_000);
    check("vs_skinning", &["rdef-type-shape", "rdef-variable-size"], &|own| {
        own.buffers[0].variables[0].definition.rows = 999
    });
    check("vs_skinning", &["rdef-variable-outside"], &|own| {
        own.buffers[0].variables[1].definition.members[1].byte_offset = 110
    });
    check("vs_skinning", &["rdef-variable-size"], &|own| own.buffers[1].variables[0].definition.elements = 9);
    check("vs_skinning", &["rdef-type-unknown"], &|own| own.buffers[0].variables[2].definition.class.0 = 99);
    check("vs_skinning", &["rdef-program-mismatch"], &|own| own.program_type = ProgramType::PIXEL);
    check("vs_skinning", &["rdef-program-mismatch"], &|own| own.minor_version = 1);
    check("vs_skinning", &["rdef-buffer-size"], &|own| own.buffers[0].size = 120);
    check("vs_skinning", &["rdef-buffer-missing"], &|own| own.buffers[0].name = "Other".into());
    check("vs_skinning", &["rdef-binding-missing"], &|own| own.bindings[1].register = 2);
    let mismatch = &["rdef-binding-mismatch"];
    check("ps_material", mismatch, &|own| own.bindings[1].comparison_sampler = false);
    check("ps_material", mismatch, &|own| own.bindings[2].dimension = ResourceDimension::TEXTURE_CUBE);
    check("ps_material", mismatch, &|own| own.bindings[2].return_type = ResourceReturnType::UINT);
    check("ps_bindless", mismatch, &|own| own.bindings[0].count = 5);
    check("cs_particles", mismatch, &|own| own.bindings[0].samples = 32);
    assert_eq!(broken_rules(&with_text(&fixture("ps_material"), "CB2[2]", "CB2[3]")), mismatch);
}

#[test]
fn the_reported_files_get_their_findings() {
    if real("the reported files").is_empty() {
        return;
    }
    for (name, rule) in
        [("offset", "rdef-variable-outside"), ("rows", "rdef-type-shape"), ("stage", "rdef-program-mismatch")]
    {
        assert!(broken_rules(&crate::case(&format!("reports/files/rdef_{name}.dxbc"))).contains(&rule), "{name}");
    }
}

#[test]
fn declarations_must_agree_with_the_signatures() {
    for (name, from, to, rule) in [
        ("vs_skinning", "dcl_input v0.xyz", "dcl_input v0.xyzw", "missing"),
        ("vs_skinning", "instance_id", "vertex_id", "mismatch"),
        ("ps_material", "dcl_output oDepth", "dcl_output oDepth\ndcl_output oMask", "missing"),
        ("gs_streams", "dcl_output o0.x", "dcl_output o0.xy", "missing"),
        ("hs_patch", "finalTriInside", "finalQuadUInside", "mismatch"),
        ("hs_patch", "dcl_input vpc0.x", "dcl_input vpc0.xy", "missing"),
    ] {
        assert_eq!(broken_rules(&with_text(&fixture(name), from, to)), [format!("tokens-signature-{rule}")], "{to}");
    }
}

#[test]
fn a_program_that_cannot_be_read_is_one_finding() {
    let damaged = with_part(&fixture("ps_level9"), |program: &mut dxschema_runtime::legacy::TokenProgram| {
        program.tokens[0] = 0x7F00_0059
    });
    assert_eq!(broken_rules(&damaged), ["tokens-malformed"]);
}

#[test]
fn declarations_reflect_without_rdef() {
    let stripped = |name| {
        let mut parts = ContainerBuf::from(Container::parse(&fixture(name)).unwrap());
        parts.remove(PartType::RDEF);
        Reflection::parse(&signed(parts)).unwrap()
    };
    let bindless = stripped("ps_bindless");
    let places: Vec<_> =
        bindless.bindings.iter().map(|own| (own.space, own.register, own.count, own.rasterizer_ordered)).collect();
    assert_eq!(places, [(2, 5, Some(1), false), (0, 2, Some(4), false), (1, 8, None, false), (0, 1, Some(1), true)]);
    assert!(bindless.entry_points[0].early_depth_stencil && bindless.buffers[0].size == 16);
    let particles = stripped("cs_particles").bindings;
    assert!(particles[0].stride == Some(16) && particles[1].has_counter && particles[2].globally_coherent);
    assert_eq!(stripped("ps_material").bindings[5].samples, Some(4));
    let geometry = stripped("gs_streams").entry_points.swap_remove(0).geometry.unwrap();
    assert_eq!((geometry.streams.0, geometry.instances, geometry.max_vertices), (3, Some(2), Some(2)));
    let hull = stripped("hs_patch").entry_points.swap_remove(0).tessellation.unwrap();
    assert_eq!((hull.input_control_points, hull.output_control_points, hull.max_factor), (3, Some(3), Some(15.0)));
}
