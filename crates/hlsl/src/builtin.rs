//! The type names that HLSL predefines.

use dxschema_layout::cbuffer::{Numeric, Rules, Scalar, Shape};
use dxschema_runtime::resources::ResourceClass;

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

/// Names for `uint` that come with the constants of ray tracing and barriers.
const ENUMS: &str = "RAY_FLAG RAYQUERY_FLAG COMMITTED_STATUS CANDIDATE_TYPE MEMORY_TYPE_FLAG BARRIER_SEMANTIC_FLAG";

/// The structs, with the name and the number of `float`s of each member.
pub const STRUCTS: [(&str, &[(&str, u8)]); 3] = [
    ("RayDesc", &[("Origin", 3), ("TMin", 1), ("Direction", 3), ("TMax", 1)]),
    ("BuiltInTriangleIntersectionAttributes", &[("barycentrics", 2)]),
    ("BuiltInTrianglePositions", &[("p0", 3), ("p1", 3), ("p2", 3)]),
];

/// Shader resource views, or with one of [`WRITABLE_PREFIXES`] unordered access views.
const RESOURCES: &str = "Buffer ByteAddressBuffer StructuredBuffer Texture1D Texture1DArray Texture2D Texture2DArray \
    Texture2DMS Texture2DMSArray Texture3D TextureCube TextureCubeArray RaytracingAccelerationStructure";

const WRITABLE_PREFIXES: [&str; 5] = ["RW", "RasterizerOrdered", "Feedback", "Append", "Consume"];

const SAMPLERS: &str = "SamplerState SamplerComparisonState sampler";

const OTHER_OBJECTS: &str = "string sampler1D sampler2D sampler3D samplerCUBE texture Texture texture1D texture2D \
    texture3D textureCUBE BlendState DepthStencilState RasterizerState DepthStencilView RenderTargetView StateBlock \
    ComputeShader DomainShader GeometryShader HullShader PixelShader VertexShader pixelfragment vertexfragment \
    SubpassInput SubpassInputMS RayQuery \
    StateObjectConfig GlobalRootSignature LocalRootSignature SubobjectToExportsAssociation RaytracingShaderConfig \
    RaytracingPipelineConfig RaytracingPipelineConfig1 TriangleHitGroup ProceduralPrimitiveHitGroup";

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

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

fn object(name: &str) -> Option<Type> {
    let mut without_prefix = WRITABLE_PREFIXES.iter().filter_map(|prefix| name.strip_prefix(prefix));
    let class = match name {
        _ if is_among(RESOURCES, name) => Some(ResourceClass::SRV),
        _ if without_prefix.any(|rest| is_among(RESOURCES, rest)) => Some(ResourceClass::UAV),
        _ if is_among(SAMPLERS, name) => Some(ResourceClass::SAMPLER),
        _ if is_among(OTHER_OBJECTS, name) => None,
        _ => return None,
    };
    Some(Type { class, ..Element::Object.into() })
}

fn numeric(name: &str, rules: Rules) -> Option<Numeric> {
    if is_among(ENUMS, name) {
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
