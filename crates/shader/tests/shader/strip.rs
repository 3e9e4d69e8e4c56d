//! `strip`.

use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Container, ContainerBuf};
use dxschema_shader::edit::{self, Strip};
use dxschema_shader::{Reflection, Residue};

use crate::{case, errors, fixture, module_text, valid_shaders};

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
