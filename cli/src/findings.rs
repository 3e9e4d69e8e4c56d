//! Shows what checks have found.

use dxschema::Finding;
use serde_json::{Value, json};

use crate::text::{ERROR, WARNING, paint, printable};

/// Whether none is an error.
pub fn are_ok(findings: &[Finding]) -> bool {
    !findings.iter().any(Finding::is_error)
}

/// `error[rule]: PART field: message`.
pub fn line(finding: &Finding) -> String {
    let style = if finding.is_error() { ERROR } else { WARNING };
    let title = paint(style, format_args!("{}[{}]:", finding.severity, finding.rule));
    format!("{title} {}", printable(&finding.to_string()))
}

/// A list of objects. Each message starts with its location, which `part` and `field` repeat.
pub fn json(findings: &[Finding]) -> Value {
    let object = |finding: &Finding| {
        json!({
            "rule": finding.rule,
            "severity": finding.severity.to_string(),
            "message": finding.to_string(),
            "part": finding.part.map(|tag| tag.to_string()),
            "field": Some(&finding.field).filter(|field| !field.is_empty()),
        })
    };
    findings.iter().map(object).collect()
}
