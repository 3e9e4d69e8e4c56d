//! Parses a listing, and checks that what is accepted survives being printed, written and assembled.

#![no_main]

use dxschema_dxil::Module;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let module = match Module::parse(text) {
        Ok(module) => module,
        Err(error) => return assert!(text.get(error.span()).is_some(), "a mistake lies within the listing"),
    };
    let (Ok(listing), Ok(bitcode)) = (module.listing(), module.write()) else { return };
    let again = Module::read(&bitcode).expect("a written module can be read");
    assert_eq!(again.listing(), Ok(listing));
    let _ = dxschema_shader::assemble::assemble(&bitcode);
});
