//! Shows what checks have found.

use dxschema_runtime::{Finding, Place};
use serde_json::{Value, json};

use crate::text::{ERROR, WARNING, paint, printable};

/// Whether none is an error.
pub fn are_ok(findings: &[Finding]) -> bool {
    !findings.iter().any(Finding::is_error)
}

/// `error[rule]: PART field: message`. A finding about code has its place in further lines, which are indented.
pub fn line(finding: &Finding) -> String {
    let style = if finding.is_error() { ERROR } else { WARNING };
    let title = paint(style, format_args!("{}[{}]:", finding.severity, finding.rule));
    let below = finding.place.iter().flat_map(|place| place_lines(place)).flatten();
    let below: String = below.map(|line| format!("\n    {}", printable(&line))).collect();
    format!("{title} {}{below}", printable(&finding.to_string()))
}

fn place_lines(place: &Place) -> [Option<String>; 2] {
    let numbers: String = place.line.iter().chain(&place.column).map(|number| format!(":{number}")).collect();
    let source = place.file.as_ref().map(|file| format!(" at {file}{numbers}")).unwrap_or_default();
    let function = place.function.as_ref().map(|function| format!("in `{function}`{source}"));
    [function, place.instruction.clone()]
}

/// A list of objects. Each message starts with its location in the container, which `part` and `field` repeat.
pub fn json(findings: &[Finding]) -> Value {
    let object = |finding: &Finding| {
        let place = finding.place.as_deref().cloned().unwrap_or_default();
        json!({
            "rule": finding.rule,
            "severity": finding.severity.to_string(),
            "message": finding.to_string(),
            "dxv": finding.dxv,
            "part": finding.part.map(|tag| tag.to_string()),
            "field": Some(&finding.field).filter(|field| !field.is_empty()),
            "function": place.function,
            "instruction": place.instruction,
            "source": place.file.map(|file| json!({ "file": file, "line": place.line, "column": place.column })),
        })
    };
    findings.iter().map(object).collect()
}
