//! Tests of validation and linking. One binary, because linking it is the slow part.

mod code_rules;
mod containers;
mod findings;
mod linking;
mod pipelines;
mod roots;
mod rules;
mod state_objects;
mod verdicts;
mod work_graphs;

use dxschema_runtime::Finding;
use dxschema_shader::Shader;

/// The rules that are expected, joined by spaces, and what was found.
type Outcome = (&'static str, Vec<Finding>);

fn open(fixture: &str) -> Shader {
    Shader::from_vec(std::fs::read(corpus::fixtures().join(fixture).with_extension("dxil")).unwrap()).unwrap()
}

fn reflect(fixture: &str) -> dxschema_reflect::Reflection {
    (*open(fixture).reflect().unwrap()).clone()
}

fn rule_ids(findings: &[Finding]) -> String {
    findings.iter().map(|finding| finding.rule).collect::<Vec<_>>().join(" ")
}
