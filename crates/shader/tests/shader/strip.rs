//! `strip`.

use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Container, ContainerBuf, ErrorKind};
use dxschema_shader::dxil::Module;
use dxschema_shader::edit::{self, Strip};
use dxschema_shader::{Reflection, Residue, Shader};

use crate::{case, errors, fixture, fxc, module_text, valid_shaders};

fn strip(file: &[u8], what: Strip) -> Vec<u8> {
    edit::strip(&Container::parse(file).unwrap(), what).unwrap().bytes
}

/// The file with its debug module as its program, if it has one.
fn with_debug_program(file: &[u8]) -> Vec<u8> {
    let container = Container::parse(file).unwrap();
    let mut parts = ContainerBuf::from(container);
    if let Some(debug) = container.part(PartType::ILDB) {
        parts.set_data(PartType::DXIL, debug.data().to_vec());
    }
    parts.sign_like(&container).unwrap();
    parts.to_bytes().unwrap()
}

fn residue(file: &[u8]) -> Residue {
    Residue::of(Container::parse(file).unwrap().part(PartType::DXIL).unwrap().view::<Program>().unwrap().bitcode)
        .unwrap()
}

#[test]
fn a_shader_without_names_is_valid_and_binds_the_same() {
    for (path, file) in valid_shaders() {
        let (stripped, path) = (strip(&file, Strip::Names), path.display());
        assert_eq!(errors(&stripped, true), [""; 0], "{path}");
        assert!(strip(&stripped, Strip::Names) == stripped, "{path}");
        let [before, after] = [&file, &stripped].map(|file| Reflection::parse(file).unwrap());
        let places =
            |shader: &Reflection| shader.bindings.iter().map(|it| (it.kind, it.space, it.register)).collect::<Vec<_>>();
        assert_eq!(places(&after), places(&before), "{path}");
        let interface = |shader: &Reflection| {
            shader
                .entry_points
                .iter()
                .map(|it| (it.name.clone(), it.inputs.clone(), it.outputs.clone()))
                .collect::<Vec<_>>()
        };
        assert_eq!(interface(&after), interface(&before), "{path}");
        let left = residue(&strip(&with_debug_program(&file), Strip::Names));
        assert_eq!([left.resource_names, left.other_names].concat(), [""; 0], "{path}");
    }
}

#[test]
fn no_name_of_a_type_resource_or_member_is_left() {
    for name in ["debug_templates", "structured_inheritance", "constant_buffer_types", "amplification_cull"] {
        let file = with_debug_program(&case(&format!("operations/{name}.dxil")));
        let shader = Reflection::parse(&file).unwrap();
        let members = shader.buffers.iter().flat_map(|buffer| &buffer.members).map(|member| member.name.clone());
        let mut secrets: Vec<String> =
            shader.bindings.iter().map(|binding| binding.name.clone()).chain(members).collect();
        secrets.extend(residue(&file).other_names);
        secrets.retain(|secret| !secret.is_empty());
        assert!(!secrets.is_empty(), "{name}");
        let stripped = strip(&file, Strip::Names);
        let listing = module_text(&stripped);
        let code: String = listing.lines().flat_map(|line| [line.split(" ; ").next().unwrap(), "\n"]).collect();
        let words: Vec<&str> = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
        secrets.retain(|secret| words.contains(&secret.as_str()));
        assert_eq!(secrets, [""; 0], "{name}");
        let left: Vec<_> =
            Container::parse(&stripped).unwrap().parts().map(|part| PartType::from(part.tag())).collect();
        assert!(!left.iter().any(|kind| kind.is_debug() || kind.is_reflection()), "{name}");
    }
}

#[test]
fn debug_information_leaves_the_program() {
    let file = fixture("stages/debug_embedded");
    let program = |file: &[u8]| Container::parse(file).unwrap().part(PartType::DXIL).unwrap().data().to_vec();
    assert!(program(&strip(&file, Strip::Debug)) == program(&file));

    let merged = with_debug_program(&file);
    assert!(residue(&merged).has_debug_info && residue(&merged).has_source);
    let stripped = strip(&merged, Strip::Debug);
    assert!(
        !residue(&stripped).has_debug_info && !residue(&stripped).has_source && !module_text(&stripped).contains("!DI")
    );
    assert_eq!(errors(&stripped, true), [""; 0]);
    assert!(program(&stripped).len() < program(&merged).len() * 2 / 3);
}

fn stripped(file: &[u8], what: Strip) -> dxschema_runtime::Result<Vec<u8>> {
    Ok(Shader::parse(file)?.strip(what)?.into_bytes())
}

/// Whether a word is anywhere in a file, in any case. Bitcode packs its strings, so its listing is searched too.
fn spells(file: &[u8], word: &str) -> bool {
    let modules = Container::parse(file).into_iter().flat_map(|own| own.parts()).filter(|part| part.is::<Program>());
    let listings =
        modules.map(|part| Module::read(part.view::<Program>().unwrap().bitcode).unwrap().listing().unwrap());
    listings.chain([String::from_utf8_lossy(file).into_owned()]).any(|text| text.to_lowercase().contains(word))
}

fn with_data(file: &[u8], tag: &[u8; 4], data: Vec<u8>) -> Vec<u8> {
    let mut parts = ContainerBuf::from(Container::parse(file).unwrap());
    parts.set_data(tag, data);
    fxc::signed(parts)
}

#[test]
fn no_planted_name_or_path_is_left_anywhere() {
    for file in [case("defaults/secret_source.dxil"), fxc::fixture("ps_level9_debug"), fxc::fixture("lib_functions")] {
        let shipped = stripped(&file, Strip::Names).unwrap();
        assert!(spells(&file, "secret"));
        assert_eq!(["secret", "game", "colour", ".hlsl"].map(|word| spells(&shipped, word)), [false; 4]);
        assert_eq!(errors(&shipped, false), [""; 0]);
        assert!(stripped(&shipped, Strip::Names).unwrap() == shipped);
    }
    let level_9 = stripped(&fxc::fixture("ps_level9_debug"), Strip::Debug).unwrap();
    assert!(
        !spells(&level_9, "game")
            && spells(&level_9, "secrettint")
            && crate::text(&level_9).contains("    mul r0, t0, c0\n")
    );
    let library = Reflection::parse(&stripped(&fxc::fixture("lib_functions"), Strip::Reflection).unwrap()).unwrap();
    assert_eq!((&*library.functions[0].name, library.embedded[0].buffers[0].members[0].size), ("brighten", 4));
}

#[test]
fn no_shader_from_fxc_keeps_a_path() {
    for (path, file, _) in fxc::files() {
        let shipped = stripped(&file, Strip::Debug).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        assert_eq!([".hlsl", ".fx"].map(|word| spells(&shipped, word)), [false; 2], "{path:?}");
    }
}

#[test]
fn an_effect_loses_its_debug_information_but_cannot_lose_its_names() {
    let shader = fxc::fixture("ps_level9_debug");
    let mut header = [0; 25];
    (header[0], header[8], header[24]) = (0xFEFF_2001, 4 + shader.len() as u32, shader.len() as u32);
    let effect: Vec<u8> = header.iter().flat_map(|word| word.to_le_bytes()).chain(shader.clone()).collect();
    let (shipped, alone) = (stripped(&effect, Strip::Debug).unwrap(), stripped(&shader, Strip::Debug).unwrap());
    assert!(
        shipped[96..]
            == [&(alone.len() as u32).to_le_bytes()[..], &alone, &vec![0; shader.len() - alone.len()]].concat()
    );
    for name in ["fx_4_glow", "fx_5_glow"] {
        assert_eq!(stripped(&fxc::fixture(name), Strip::Names).unwrap_err().kind(), ErrorKind::Unsupported);
    }
}

#[test]
fn what_is_hidden_among_an_applications_data_stops_it() {
    let secret = case("defaults/secret_source.dxil");
    let pdb = Container::parse(&secret).unwrap().part(PartType::PRIV).unwrap().data();
    let plain = fixture("pipelines/lit_ps");
    for data in [pdb, &fixture("stages/debug_embedded")] {
        let hiding = with_data(&plain, b"PRIV", [b"mine", data].concat());
        assert!(stripped(&hiding, Strip::Debug).unwrap_err().to_string().starts_with("the PRIV part holds a "));
        assert!(Shader::parse(&hiding).unwrap().strip([Strip::Debug, Strip::Private]).unwrap().bytes() == plain);
    }
    let own = with_data(&plain, b"PRIV", b"mine".to_vec());
    assert!(stripped(&own, Strip::Debug).unwrap() == own);
}

#[test]
fn a_rewritten_program_keeps_the_hash_of_its_pdb() {
    let file = fixture("pipelines/lit_ps");
    let (before, shipped) =
        (Shader::parse(&file).unwrap(), Shader::parse(&stripped(&file, Strip::Names).unwrap()).unwrap());
    assert!(crate::bitcode_of(shipped.bytes()) != crate::bitcode_of(&file));
    assert_eq!((shipped.hash(), shipped.validate()), (before.hash(), vec![]));
    let other_hash = shipped.set_part(PartType::HASH, [vec![0; 4], vec![7; 16]].concat());
    assert_eq!(other_hash.unwrap_err().findings()[0].rule, "hash-mismatch");
}

#[test]
fn libraries_give_a_shared_type_and_resource_the_same_placeholder() {
    let lights = ["a", "b"].map(|name| {
        let listing =
            module_text(&stripped(&case(&format!("defaults/shares_lights_{name}.dxil")), Strip::Names).unwrap());
        let types = listing.lines().filter(|line| line.ends_with("= type { <3 x float>, float }"));
        let globals = listing.lines().filter(|line| line.starts_with('@'));
        types.chain(globals).map(str::to_owned).collect::<Vec<_>>()
    });
    assert!(lights[0].len() == 2 && lights[0].iter().all(|line| lights[1].contains(line)), "{lights:?}");
}

#[test]
fn a_library_loses_every_root_signature() {
    for file in [
        case("operations/subobjects_all_kinds.dxil"),
        case("engines/library_root_signature.dxil"),
        fixture("stages/lib_subobjects"),
    ] {
        let shipped = stripped(&file, Strip::RootSignature).unwrap();
        let [before, after] = [&file, &shipped].map(|file| Reflection::parse(file).unwrap());
        let roots: Vec<_> = before.subobjects.iter().filter(|own| own.content.as_root_signature().is_some()).collect();
        assert!(!roots.is_empty() && !after.subobjects.iter().any(|own| own.content.as_root_signature().is_some()));
        for root in roots {
            let data = &root.content.as_root_signature().unwrap().data;
            assert!(!shipped.windows(data.len()).any(|window| window == data));
        }
        let groups =
            |shader: &Reflection| shader.subobjects.iter().filter(|own| own.content.as_hit_group().is_some()).count();
        assert_eq!((groups(&after), errors(&shipped, true)), (groups(&before), vec![]));
        assert!(after.entry_points.iter().all(|entry| entry.root_signature.is_none()));
    }
}
