//! The type names that HLSL predefines.

use dxschema_layout::cbuffer::{Numeric, Rules, Scalar, Shape};
use dxschema_runtime::resources::{ResourceClass, ResourceKind};

use super::{Element, Error, Result, Span, Type};
use crate::generated::language::Names;

const SCALARS: [Scalar; 15] = {
    use Scalar::*;
    [
        Bool, Int, Uint, Float, Double, Int64, Uint64, Int16, Uint16, Float16, Min16Float, Min16Int, Min16Uint,
        Min10Float, Min12Int,
    ]
};

const ALIASES: [(&str, Scalar); 7] = [
    ("dword", Scalar::Uint),
    ("int32_t", Scalar::Int),
    ("uint32_t", Scalar::Uint),
    ("float32_t", Scalar::Float),
    ("float64_t", Scalar::Double),
    ("int8_t4_packed", Scalar::Uint),
    ("uint8_t4_packed", Scalar::Uint),
];

/// The structs, with the name and the number of `float`s of each member.
pub const STRUCTS: [(&str, &[(&str, u8)]); 3] = [
    ("RayDesc", &[("Origin", 3), ("TMin", 1), ("Direction", 3), ("TMax", 1)]),
    ("BuiltInTriangleIntersectionAttributes", &[("barycentrics", 2)]),
    ("BuiltInTrianglePositions", &[("p0", 3), ("p1", 3), ("p2", 3)]),
];

impl Names {
    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.words().unwrap_or_default().split(' ')
    }

    pub fn has(self, name: &str) -> bool {
        self.iter().any(|known| known == name)
    }
}

/// The type that `name` means without template arguments, if it is predefined.
pub fn find(name: &str, span: Span, rules: Rules) -> Option<Result<Type>> {
    let Some(numeric) = numeric(name, rules) else { return object(name).map(Ok) };
    if numeric.scalar.size() == 2 && !rules.native_16bit {
        let error = Error::new(span, format!("`{name}` exists only when 16-bit types are enabled"));
        return Some(Err(error.with_help("pass `--enable-16bit-types`")));
    }
    Some(Ok(Element::Numeric(numeric).into()))
}

/// What DXC calls a scalar in the name of a template's instance.
pub fn compiled_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Uint => "unsigned int",
        Scalar::Int64 => "long long",
        Scalar::Uint64 => "unsigned long long",
        Scalar::Float16 => "half",
        other => other.name(),
    }
}

fn object(name: &str) -> Option<Type> {
    let view = |name: &str| {
        // `cbuffer` and `tbuffer` are keywords.
        let is_type = |kind: &&ResourceKind| kind.hlsl_name() == Some(name) && name.starts_with(char::is_uppercase);
        ResourceKind::values().iter().find(is_type).copied()
    };
    let writable = || Names::WRITABLE_PREFIXES.iter().find_map(|prefix| view(name.strip_prefix(prefix)?));
    let resource = match view(name) {
        _ if Names::SAMPLERS.has(name) => Some((ResourceClass::SAMPLER, ResourceKind::SAMPLER)),
        Some(kind) => Some((if kind.is_feedback() { ResourceClass::UAV } else { ResourceClass::SRV }, kind)),
        None if Names::OTHER_OBJECTS.has(name) => None,
        None => Some((ResourceClass::UAV, writable()?)),
    };
    Some(Type { resource, ..Element::Object.into() })
}

fn numeric(name: &str, rules: Rules) -> Option<Numeric> {
    if Names::ENUMS.has(name) {
        return Some(Numeric::scalar(Scalar::Uint));
    }
    let half = ("half", if rules.native_16bit { Scalar::Float16 } else { Scalar::Float });
    let mut names = SCALARS.iter().map(|&scalar| (scalar.name(), scalar)).chain(ALIASES).chain([half]);
    names.find_map(|(prefix, scalar)| {
        let shape = match *name.strip_prefix(prefix)?.as_bytes() {
            [] => Shape::Scalar,
            [length @ b'1'..=b'4'] => Shape::Vector(length - b'0'),
            [rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
                Shape::Matrix { rows: rows - b'0', columns: columns - b'0', order: rules.default_order }
            }
            _ => return None,
        };
        Some(Numeric::new(scalar, shape))
    })
}
