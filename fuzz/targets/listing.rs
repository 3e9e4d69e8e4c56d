//! Parses a listing, and checks that what is accepted survives being printed, written and assembled.

#![no_main]

use dxschema_dxil::Module;
use dxschema_shader::assemble::assemble_listing;
use dxschema_shader::validate;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let module = match Module::parse(text) {
        Ok(module) => module,
        Err(error) => return assert!(text.get(error.span()).is_some(), "a mistake lies within the listing"),
    };
    let (Ok(listing), Ok(bitcode)) = (module.listing(), module.write()) else { return };
    let again = Module::read(&bitcode).expect("a written module can be read");
    // Bitcode has no place to say that an instruction's location is `distinct`.
    let mut instructions = module.functions().flat_map(|function| module[function].instructions());
    if !instructions.any(|id| module.location_node(id).is_some_and(|node| module.is_distinct(node))) {
        assert_eq!(again.listing(), Ok(listing));
    }
    if let Ok(assembly) = assemble_listing(text) {
        let mut options = validate::Options::default();
        options.allow_unsigned = true;
        let error = validate::check(&assembly.bytes, &options).into_iter().find(|it| it.is_error());
        assert_eq!(error, None, "only what is valid is assembled");
    }
});
