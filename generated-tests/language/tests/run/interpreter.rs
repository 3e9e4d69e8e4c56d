//! Holds the interpreter to the generated code, which tests both.

use dxschema::part::Context;
use dxschema::visit::Visit;
use dxschema::{ErrorKind, Finding, Result};
use dxschema_codegen::Schema;
use dxschema_interpret::{Interpreter, Root};
use dxschema_text::Json;

/// The record or part of one of the tested schemas that has the Rust name `name`.
pub fn root(schema: &str, name: &str) -> Root {
    let (_, text) = language_tests::SOURCES.iter().find(|(own, _)| *own == schema).unwrap();
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let interpreter = Interpreter::new(Schema::from_text(schema, text).unwrap()).with_claims();
    interpreter.roots().find(|root| plain(root.name()) == plain(name)).unwrap()
}

/// The interpreter makes of `bytes` what generated code has: the same model and findings, or an error.
#[track_caller]
pub fn assert_agrees(
    root: Root,
    bytes: &[u8],
    context: Option<Context>,
    generated: Result<(&dyn Visit, Vec<Finding>)>,
) {
    let (reading, place) = (root.read(bytes, context), || format!("{} of {bytes:02x?}", root.name()));
    let json = |model: &dyn Visit| serde_json::to_string(&Json(model)).unwrap();
    let sorted = |findings: &[Finding]| {
        let mut lines: Vec<String> = findings.iter().map(|it| format!("{} {} {it}", it.severity, it.rule)).collect();
        lines.sort();
        lines
    };
    assert!(reading.claims.iter().all(|claim| claim.bytes.end <= bytes.len()), "{}", place());
    match (generated, &reading.error) {
        (Ok((model, findings)), None) => {
            assert_eq!(json(reading.model()), json(model), "{}", place());
            assert_eq!(sorted(&reading.findings), sorted(&findings), "{}", place());
        }
        (Ok(_), Some(error)) => assert!(error.reason().contains("crate::Octal"), "{}: {error}", place()),
        // Decoding also refuses what it could not write back, and has limits of its own.
        (Err(error), None) => {
            assert!(!matches!(error.kind(), ErrorKind::Truncated | ErrorKind::Malformed), "{}: {error}", place());
        }
        // What it has read so far can be shown.
        (Err(_), Some(_)) => drop(json(reading.model())),
    }
}
