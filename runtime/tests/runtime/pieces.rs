//! The small hand-written pieces of the runtime. What generated code calls is tested through that code.

use dxschema_runtime::container::ShaderHash;
use dxschema_runtime::message::{Message, same_text};
use dxschema_runtime::part::Context;
use dxschema_runtime::program::Program;
use dxschema_runtime::shader_models::{Capability, ShaderModel};
use dxschema_runtime::support::Reader;
use dxschema_runtime::{Part, Version};

#[test]
fn a_message_is_formatted_in_a_constant() {
    const MESSAGE: Message = Message::new("member ").name("größe").text(" at ").number(0).text("..").number(65_536);
    assert_eq!(MESSAGE.as_str(), "member `größe` at 0..65536");
    assert!(same_text("ab", "ab") && !same_text("ab", "abc") && !same_text("ab", "ac"));
}

#[test]
fn a_long_message_is_cut_between_characters() {
    let long = "ö".repeat(1000);
    assert_eq!(Message::new("x").text(&long).as_str().len(), 1023);
    assert!(Message::new("").name(&long).text(" end").as_str().ends_with("ö...` end"));
}

#[test]
fn a_hash_is_populated_by_any_byte() {
    let mut hash = ShaderHash::default();
    assert!(!hash.is_populated());
    hash.digest[15] = 1;
    let data = hash.encode().unwrap();
    assert!(hash.is_populated() && ShaderHash::view(&data, Context::new(b"HASH")).unwrap().is_populated());
}

#[test]
fn a_program_has_two_versions() {
    let data = b"\x6a\0\0\0\x06\0\0\0DXIL\x05\x01\0\0\x10\0\0\0\0\0\0\0";
    let program = Program::view(data, Context::new(b"DXIL")).unwrap();
    assert_eq!((program.shader_model(), program.dxil_version()), (Version::new(6, 10), Version::new(1, 5)));
}

#[test]
fn shader_models_are_in_order() {
    assert!(ShaderModel::values().is_sorted_by_key(|model| model.version()) && ShaderModel::values().is_sorted());
    assert!(ShaderModel::NEWEST >= ShaderModel::MODEL_6_10 && ShaderModel::NEWEST.dxil_version().is_some());
    assert_eq!(ShaderModel::of(Capability::WIDE_ATOMICS.since()), Some(ShaderModel(0x66)));
    assert_eq!(ShaderModel::of(Version::new(5, 2)), None);
}

#[test]
fn the_first_nul_is_found_among_any_bytes() {
    let length_of = |bytes: &[u8]| Reader::new(bytes, None, 0).cstr().ok().map(|name| name.len());
    for (filler, length) in [0x01, 0x7F, 0x80, 0x81, 0xFF].into_iter().flat_map(|it| (0..20).map(move |n| (it, n))) {
        let mut bytes = vec![filler; length];
        assert_eq!(length_of(&bytes), None);
        for at in (0..length).rev().step_by(2) {
            bytes[at] = 0;
            assert_eq!(length_of(&bytes), Some(at));
        }
    }
}
