//! The formats of a pipeline's targets against its pixel shader.

use std::fmt;

use dxschema_reflect::reflect::Parameter;
use dxschema_runtime::Finding;
use dxschema_runtime::components::{ComponentType, VertexFormat};
use dxschema_runtime::semantics::SystemValue;

use super::rules::{self, TargetFormat};
use crate::link::rows;

const MAX_TARGETS: usize = 8;

/// The `DXGI_FORMAT` of a render target or a depth buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Format(pub u32);

impl Format {
    /// No target.
    pub const UNKNOWN: Self = Self(0);

    /// Every format that has a name, which is that of `DXGI_FORMAT` without its prefix.
    pub fn names() -> impl Iterator<Item = (&'static str, Self)> {
        let numbers = VertexFormat::values().iter().map(|it| it.0).chain(TargetFormat::values().iter().map(|it| it.0));
        numbers.filter_map(|number| Some((Self(number).name()?, Self(number))))
    }

    fn name(self) -> Option<&'static str> {
        VertexFormat(self.0).name().or(TargetFormat(self.0).name())
    }

    /// What a pixel shader writes to it and how many of them, or `None` if it holds no colour.
    fn colour(self) -> Option<(ComponentType, u8)> {
        let (plain, other) = (VertexFormat(self.0), TargetFormat(self.0));
        plain.component_type().zip(plain.components()).or(other.components().map(|count| (ComponentType::F32, count)))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => formatter.write_str(name),
            None => write!(formatter, "format {}", self.0),
        }
    }
}

/// `outputs` are those of the pixel shader, if there is one.
pub(super) fn colours(formats: &[Format], outputs: Option<&[Parameter]>) -> Vec<Finding> {
    if formats.len() > MAX_TARGETS {
        let message = format!("it has {} render targets, but the limit is {MAX_TARGETS}", formats.len());
        return vec![rules::PIPELINE_TARGET_FORMAT.finding(message)];
    }
    let written = || outputs.into_iter().flatten().filter(|row| row.system_value == SystemValue::TARGET);
    let mut findings = Vec::new();
    for (&format, index) in formats.iter().zip(0..).filter(|&(&format, _)| format != Format::UNKNOWN) {
        let (rule, problem) = match (format.colour(), written().find(|row| row.index == index)) {
            (None, _) => (rules::PIPELINE_TARGET_FORMAT, "that is no colour format".to_owned()),
            (_, None) if outputs.is_none() => continue,
            (_, None) => (rules::PIPELINE_TARGET_UNWRITTEN, format!("the pixel shader has no `SV_Target{index}`")),
            (Some((ty, _)), Some(row)) if rows::misreads(row, Some(ty)) => {
                (rules::PIPELINE_TARGET_TYPE, format!("the pixel shader writes {} to it", rows::type_name(row)))
            }
            (Some((_, count)), Some(row)) if rows::width(row) < count.into() => (
                rules::PIPELINE_TARGET_UNWRITTEN,
                format!("the pixel shader writes only {} to it", rows::type_name(row)),
            ),
            _ => continue,
        };
        findings.push(rule.finding(format!("render target {index} is {format}, but {problem}")));
    }
    let is_unused = |row: &&Parameter| formats.get(row.index as usize).is_none_or(|&format| format == Format::UNKNOWN);
    findings.extend(written().filter(is_unused).map(|row| unused(row, "no such render target")));
    findings
}

pub(super) fn depth(format: Format, outputs: &[Parameter]) -> Vec<Finding> {
    use SystemValue as Value;
    let target = TargetFormat(format.0);
    if format != Format::UNKNOWN && !target.has_depth() {
        return vec![
            rules::PIPELINE_TARGET_FORMAT.finding(format!("the depth buffer is {format}, but that is no depth format")),
        ];
    }
    let lacking = |row: &Parameter| match row.system_value {
        Value::DEPTH | Value::DEPTH_GREATER_EQUAL | Value::DEPTH_LESS_EQUAL if !target.has_depth() => {
            Some(unused(row, "no depth buffer"))
        }
        Value::STENCIL_REF if !target.has_stencil() => Some(unused(row, "no stencil buffer")),
        _ => None,
    };
    outputs.iter().filter_map(lacking).collect()
}

fn unused(row: &Parameter, lack: &str) -> Finding {
    rules::PIPELINE_OUTPUT_UNUSED
        .finding(format!("the pixel shader writes {}, but the pipeline has {lack}", rows::name(row)))
}
