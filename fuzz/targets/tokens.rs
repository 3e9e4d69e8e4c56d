//! Lists, checks and assembles FXC's programs, from a container, an effect or a listing.

#![no_main]

use dxschema_fxc::tables::rules::TOKENS_PROFILE;
use dxschema_fxc::{Program, Style};
use dxschema_runtime::Container;
use dxschema_runtime::legacy::TokenProgram;
use dxschema_shader::assemble::replace_listing;
use dxschema_shader::{Reflection, listing, validate};

/// Whatever can be read comes back bit for bit, from the model and from an exact listing.
fn survives(data: &[u8]) {
    let Ok(program) = Program::read(data) else { return };
    assert_eq!(program.to_bytes().expect("what was read can be written"), data);
    let _ = program.listing(Style::Fxc);
    if !program.check().iter().any(|finding| finding.rule == TOKENS_PROFILE.id) {
        let again = Program::parse(&program.listing(Style::Exact)).expect("an exact listing can be assembled");
        assert_eq!(again.to_bytes().expect("what was assembled can be written"), data);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = str::from_utf8(bytes) {
        match Program::parse(text) {
            Ok(program) => survives(&program.to_bytes().expect("what was assembled can be written")),
            Err(error) => assert!(text.get(error.span()).is_some(), "{error:?} points nowhere"),
        }
    }
    if let Some(part) = Container::parse(bytes).ok().and_then(|container| container.find::<TokenProgram>()) {
        survives(part.data());
    }
    let _ = (Reflection::parse(bytes), validate::check(bytes, &validate::Options::default()));
    if let Ok(text) = listing::disassemble(bytes, &listing::Options::default()) {
        let _ = replace_listing(bytes, &text);
    }
});
