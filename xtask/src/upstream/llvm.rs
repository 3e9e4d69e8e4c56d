//! What LLVM's DirectX target knows: a part of the operations, and the constants of the container.

use std::path::Path;

use anyhow::Result;

use super::enums::List;
use super::operations::{Operation, quoted};
use super::text::{self, after, number, until, word};

pub const CONSTANTS: &str = "llvm/include/llvm/BinaryFormat/DXContainerConstants.def";
pub const OPERATIONS: &str = "llvm/lib/Target/DirectX/DXIL.td";

/// How a macro's arguments give a row.
#[derive(Clone, Copy)]
enum Arguments {
    /// A number first, and the name last.
    Value,
    /// The number of a bit and the name, at these places.
    Bit(usize, usize),
    Tag,
}

/// Our tables, each with a macro that lists rows of it.
const MACROS: [(&str, &str, Arguments); 22] = [
    ("PartType", "CONTAINER_PART(", Arguments::Tag),
    ("FeatureFlags", "SHADER_FEATURE_FLAG(", Arguments::Bit(0, 2)),
    ("ModuleFlags", "SHADER_FEATURE_FLAG(", Arguments::Bit(1, 2)),
    ("ModuleFlags", "DXIL_MODULE_FLAG(", Arguments::Bit(0, 1)),
    ("ResourceFlags", "RESOURCE_FLAG(", Arguments::Bit(0, 1)),
    ("RootDescriptorFlags", "ROOT_DESCRIPTOR_FLAG(", Arguments::Value),
    ("DescriptorRangeFlags", "DESCRIPTOR_RANGE_FLAG(", Arguments::Value),
    ("StaticSamplerFlags", "STATIC_SAMPLER_FLAG(", Arguments::Value),
    ("RootSignatureFlags", "ROOT_SIGNATURE_FLAG(", Arguments::Value),
    ("RootParameterType", "ROOT_PARAMETER(", Arguments::Value),
    ("ShaderVisibility", "SHADER_VISIBILITY(", Arguments::Value),
    ("SamplerFilter", "FILTER(", Arguments::Value),
    ("TextureAddressMode", "TEXTURE_ADDRESS_MODE(", Arguments::Value),
    ("ComparisonFunc", "COMPARISON_FUNC(", Arguments::Value),
    ("StaticBorderColor", "STATIC_BORDER_COLOR(", Arguments::Value),
    ("SemanticKind", "SEMANTIC_KIND(", Arguments::Value),
    ("RegisterComponentType", "COMPONENT_TYPE(", Arguments::Value),
    ("MinPrecision", "COMPONENT_PRECISION(", Arguments::Value),
    ("InterpolationMode", "INTERPOLATION_MODE(", Arguments::Value),
    ("ResourceType", "RESOURCE_TYPE(", Arguments::Value),
    ("ResourceKind", "RESOURCE_KIND(", Arguments::Value),
    ("SystemValue", "D3D_SYSTEM_VALUE(", Arguments::Value),
];

/// An older LLVM lacks some of the macros, so those that are absent are left out.
pub fn lists(checkout: &Path) -> Result<Vec<List>> {
    let code = text::code(&text::read(checkout, CONSTANTS)?);
    let list = |(table, source, form): (&'static str, &'static str, Arguments)| {
        let row = |call: &str| {
            let arguments: Vec<&str> = until(call, ")").split(',').map(str::trim).collect();
            let (name, value) = match form {
                Arguments::Value => (*arguments.last()?, number(arguments[0])?),
                Arguments::Bit(bit, name) => (*arguments.get(name)?, number(&format!("1 << {}", arguments.get(bit)?))?),
                Arguments::Tag => (arguments[0], text::tag(arguments[0])?),
            };
            Some((name.to_owned(), value))
        };
        List { table, source, rows: after(&code, source).into_iter().filter_map(row).collect() }
    };
    Ok(MACROS.into_iter().map(list).filter(|list| !list.rows.is_empty() || list.table == "PartType").collect())
}

/// LLVM has its own names for operations and operands, so only the class is compared.
pub fn operations(checkout: &Path) -> Result<Vec<Operation>> {
    let code = text::code(&text::read(checkout, OPERATIONS)?);
    let operation = |definition: &str| {
        let (name, rest) = until(definition, ">").split_once(':')?;
        let (value, class) = rest.trim().strip_prefix("DXILOp<")?.split_once(',')?;
        Some(Operation {
            value: number(value)?,
            name: word(name).to_owned(),
            cells: vec![("class", quoted(word(class)))],
        })
    };
    Ok(after(&code, "def ").into_iter().filter_map(operation).collect())
}
