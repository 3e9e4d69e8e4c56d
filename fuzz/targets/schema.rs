//! Checks a schema, and generates its Rust and C if it has no mistakes.

#![no_main]

use dxschema_codegen::{Options, Schema};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = str::from_utf8(bytes) else { return };
    if may_import_files(text) {
        return;
    }
    match Schema::from_text("fuzz.toml", text) {
        Ok(schema) => drop((schema.rust(&Options::default()), schema.c())),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});

/// A mutated path could name any file on the machine.
fn may_import_files(text: &str) -> bool {
    let (table, _) = toml::de::DeTable::parse_recoverable(text);
    let Some(imports) = table.get_ref().get("import") else { return false };
    let is_builtin = |name: &str| name == "builtin" || name.starts_with("builtin:");
    let names = imports.get_ref().as_array();
    !names.is_some_and(|names| names.iter().all(|name| name.get_ref().as_str().is_some_and(is_builtin)))
}
