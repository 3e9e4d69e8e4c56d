//! Enums and `static const` values.

use dxschema_layout::buffer::Scalar;
use dxschema_shader::hlsl;

use super::structs::scalar;
use crate::names::{Label, Names, Style};
use crate::types::Value;
use crate::values;

pub fn label(value: Value<'_>) -> Label {
    match value {
        Value::Constant(constant) => Label::new(&constant.name, Style::RustConstant).yielding(true),
        Value::Enumeration(enumeration) => Label::new(&enumeration.name, Style::RustType),
    }
}

/// An enum becomes a set of integers, since a field of its type is one.
pub fn source(value: Value<'_>, name: &str) -> String {
    let constant = |name: &str, ty: Scalar, value| {
        format!("pub const {name}: {} = {};\n", scalar(ty).unwrap_or_default(), literal(value, ty))
    };
    match value {
        Value::Constant(own) => {
            let element = scalar(own.ty.scalar).unwrap_or_default().to_owned();
            let ty = values::lengths(own).iter().rfold(element, |inner, length| format!("[{inner}; {length}]"));
            let initializer = values::initializer(own, ['[', ']'], |value| literal(value, own.ty.scalar));
            format!("pub const {name}: {ty} = {initializer};\n")
        }
        Value::Enumeration(own) => {
            let labels: Vec<_> =
                own.enumerators.iter().map(|(name, _)| Label::new(name, Style::RustConstant)).collect();
            let each = Names::default().add_all(&labels).into_iter().zip(&own.enumerators);
            let lines = each
                .map(|(name, &(_, value))| format!("    {}", constant(&name, own.scalar, hlsl::Value::Integer(value))));
            format!("pub enum {name} {{}}\n\n{}impl {name} {{\n{}}}\n", super::ALLOW, lines.collect::<String>())
        }
    }
}

fn literal(value: hlsl::Value, ty: Scalar) -> String {
    match (value, ty) {
        (hlsl::Value::Integer(value), Scalar::Bool) => (value != 0).to_string(),
        (hlsl::Value::Integer(value), _) => value.to_string(),
        (hlsl::Value::Float(value), Scalar::Double) => format!("{value:?}"),
        (hlsl::Value::Float(value), _) => format!("{:?}", value as f32),
    }
}
