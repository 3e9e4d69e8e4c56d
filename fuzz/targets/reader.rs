//! Reads a file by the schemas of the example formats, as `inspect --schema` does.

#![no_main]

use std::sync::LazyLock;

use dxschema_codegen::Schema;
use dxschema_interpret::{Interpreter, Root};
use dxschema_text::{Json, outline};

static ROOTS: LazyLock<Vec<Root>> = LazyLock::new(|| {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/formats/src")).unwrap();
    let paths = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "toml"));
    paths.flat_map(|path| Interpreter::new(Schema::load(path).unwrap()).with_claims().outermost()).collect()
});

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    // All but one stop at their magic number.
    for root in ROOTS.iter() {
        let reading = root.read(file, None);
        assert!(reading.claims.iter().all(|claim| file.get(claim.bytes.clone()).is_some()), "a claim lies outside");
        let _ = (outline::styled(reading.model()), reading.error.as_ref().map(ToString::to_string));
        serde_json::to_writer(std::io::sink(), &Json(reading.model())).expect("a model has JSON");
    }
});
