//! Enums and `static const` values.

use dxschema_layout::buffer::Scalar;
use dxschema_shader::hlsl;

use super::types::scalar_name;
use crate::names::{Label, Names, Style};
use crate::types::Value;
use crate::values;

/// The names that it declares. Those of an enumerator count unless the enum is scoped.
pub fn labels(value: Value<'_>) -> Vec<Label> {
    match value {
        Value::Constant(constant) => vec![Label::new(&constant.name, Style::Cpp).yielding(true)],
        Value::Enumeration(own) => {
            let prefix = own.name.rfind("::").map_or("", |at| &own.name[..at + 2]);
            let outside = own.enumerators.iter().filter(|_| !own.is_scoped);
            let outside = outside.map(|(name, _)| Label::new(format!("{prefix}{name}"), Style::Cpp).yielding(true));
            [Label::new(&own.name, Style::Cpp)].into_iter().chain(outside).collect()
        }
    }
}

/// Its declaration, with an identifier for each of its [`labels`].
pub fn source(value: Value<'_>, names: &[String]) -> String {
    let name = &names[0];
    match value {
        Value::Constant(constant) => {
            let scalar = constant.ty.scalar;
            let ty = if scalar == Scalar::Bool { "bool".to_owned() } else { scalar_name(scalar) };
            let lengths: String = values::lengths(constant).iter().map(|length| format!("[{length}]")).collect();
            let initializer = values::initializer(constant, ['{', '}'], |value| literal(value, scalar));
            format!("inline constexpr {ty} {name}{lengths} = {initializer};\n")
        }
        Value::Enumeration(own) => {
            let labels: Vec<_> = own.enumerators.iter().map(|(name, _)| Label::new(name, Style::Cpp)).collect();
            let inside = if own.is_scoped { Names::default().add_all(&labels) } else { names[1..].to_vec() };
            let line = |(name, &(_, value)): (&String, &(String, i128))| format!("    {name} = {},\n", integer(value));
            let lines: String = inside.iter().zip(&own.enumerators).map(line).collect();
            let keyword = if own.is_scoped { "enum class" } else { "enum" };
            format!("{keyword} {name} : {} {{\n{lines}}};\n", scalar_name(own.scalar))
        }
    }
}

fn literal(value: hlsl::Value, scalar: Scalar) -> String {
    match (value, scalar) {
        (hlsl::Value::Integer(value), Scalar::Bool) => (value != 0).to_string(),
        (hlsl::Value::Integer(value), _) => integer(value),
        (hlsl::Value::Float(value), Scalar::Double) => format!("{value:?}"),
        (hlsl::Value::Float(value), _) => format!("{:?}f", value as f32),
    }
}

fn integer(value: i128) -> String {
    match i64::try_from(value) {
        // C++ has no negative literals.
        Ok(i64::MIN) => "INT64_MIN".to_owned(),
        Ok(_) => value.to_string(),
        Err(_) => format!("{value}u"),
    }
}
