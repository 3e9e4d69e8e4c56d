//! Prints a root signature as HLSL text.

use dxschema_runtime::root_signature::{RootPayload, RootSignature};
use dxschema_runtime::root_signature_values::RootSignatureVersion;

use super::fields::{self, Field, Key, ROOT_FLAGS, STATIC_SAMPLER, UNKNOWN_PARAMETER, UNKNOWN_RANGE};
use super::values::version_text;

const LINE_WIDTH: usize = 112;
const INDENT: &str = "    ";

/// The root signature in HLSL's syntax, with every field, as lines of ASCII. [`parse`](super::parse()) reads it back.
///
/// A version other than 1.1 is named in a comment on the first line. A value without a name is a number.
pub fn to_text(signature: &RootSignature) -> String {
    // The lists of fields borrow mutably, because the parser shares them.
    let mut signature = signature.clone();
    let version = signature.version;
    let mut clauses =
        vec![format!("{ROOT_FLAGS}({})", fields::of_root_flags(&mut signature.flags).text().unwrap_or_default())];
    for parameter in &mut signature.parameters {
        let name = parameter.parameter_type.hlsl_name().unwrap_or(UNKNOWN_PARAMETER);
        let own = arguments(fields::of_parameter(parameter, version));
        clauses.push(match &mut parameter.payload {
            RootPayload::Table(table) => {
                let ranges = table.ranges.iter_mut().map(|range| {
                    let name = range.class.hlsl_name().unwrap_or(UNKNOWN_RANGE);
                    clause(INDENT, name, arguments(fields::of_range(range, version))) + ",\n"
                });
                format!("{name}(\n{}{INDENT}{})", ranges.collect::<String>(), own.join(", "))
            }
            _ => clause("", name, own),
        });
    }
    for sampler in &mut signature.static_samplers {
        clauses.push(clause("", STATIC_SAMPLER, arguments(fields::of_sampler(sampler, version))));
    }
    let comment =
        if version == RootSignatureVersion::V1_1 { String::new() } else { format!("// {}\n", version_text(version)) };
    format!("{comment}{}\n", clauses.join(",\n"))
}

fn arguments(fields: Vec<Field<'_>>) -> Vec<String> {
    let argument = |field: Field<'_>| {
        field.value.text().map(|value| match field.key {
            Key::Name(name) => format!("{name}={value}"),
            Key::Register(letter) => format!("{letter}{value}"),
        })
    };
    fields.into_iter().filter_map(argument).collect()
}

/// `name(arguments)`, wrapped between arguments.
fn clause(indent: &str, name: &str, arguments: Vec<String>) -> String {
    let (mut text, mut line_start) = (format!("{indent}{name}("), 0);
    for (position, argument) in arguments.iter().enumerate() {
        if position > 0 && text.len() - line_start + argument.len() + ", ),".len() > LINE_WIDTH {
            text.push_str(",\n");
            line_start = text.len();
            text.extend([indent, INDENT]);
        } else if position > 0 {
            text.push_str(", ");
        }
        text.push_str(argument);
    }
    text + ")"
}
