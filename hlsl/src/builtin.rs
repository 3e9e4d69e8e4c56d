//! The type names that HLSL predefines.

use dxschema::cbuffer::{Numeric, Rules, Scalar, Shape};

use super::{Element, Error, Result, Span, Type};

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

/// These may also have a prefix that gives the kind of access.
const RESOURCES: &str = "Buffer ByteAddressBuffer StructuredBuffer Texture1D Texture1DArray Texture2D Texture2DArray \
    Texture2DMS Texture2DMSArray Texture3D TextureCube TextureCubeArray";

const ACCESS_PREFIXES: [&str; 6] = ["", "RW", "RasterizerOrdered", "Feedback", "Append", "Consume"];

const OTHER_OBJECTS: &str = "SamplerState SamplerComparisonState RaytracingAccelerationStructure string sampler \
    sampler1D sampler2D sampler3D samplerCUBE texture Texture texture1D texture2D texture3D textureCUBE \
    BlendState DepthStencilState RasterizerState SubpassInput SubpassInputMS \
    StateObjectConfig GlobalRootSignature LocalRootSignature SubobjectToExportsAssociation RaytracingShaderConfig \
    RaytracingPipelineConfig RaytracingPipelineConfig1 TriangleHitGroup ProceduralPrimitiveHitGroup";

/// The type that `name` means without template arguments, if it is predefined.
pub fn find(name: &str, span: Span, rules: Rules) -> Option<Result<Type>> {
    let Some(numeric) = numeric(name, rules) else { return is_object(name).then(|| Ok(Element::Object.into())) };
    if numeric.scalar.size() == 2 && !rules.native_16bit {
        let error = Error::new(span, format!("`{name}` exists only when 16-bit types are enabled"));
        return Some(Err(error.with_help("pass `--enable-16bit-types`")));
    }
    Some(Ok(Element::Numeric(numeric).into()))
}

fn is_object(name: &str) -> bool {
    let is_among = |names: &str, name| names.split(' ').any(|known| known == name);
    let mut without_prefix = ACCESS_PREFIXES.iter().filter_map(|prefix| name.strip_prefix(prefix));
    without_prefix.any(|rest| is_among(RESOURCES, rest)) || is_among(OTHER_OBJECTS, name)
}

fn numeric(name: &str, rules: Rules) -> Option<Numeric> {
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
