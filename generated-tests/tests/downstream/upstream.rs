//! Compares the tables with LLVM's `DXContainerConstants.def`, in both directions.

use std::collections::BTreeSet;

use dxschema::components::{MinPrecision, RegisterComponentType};
use dxschema::container::PartType;
use dxschema::resources::{ResourceFlags, ResourceKind, ResourceType};
use dxschema::root_signature_values::{
    DescriptorRangeFlags, RootDescriptorFlags, RootParameterType, RootSignatureFlags, ShaderVisibility,
};
use dxschema::samplers::{ComparisonFunc, SamplerFilter, StaticBorderColor, StaticSamplerFlags, TextureAddressMode};
use dxschema::semantics::{InterpolationMode, SemanticKind, SystemValue};
use dxschema::shader_flags::{FeatureFlags, ModuleFlags};

const DEFINITIONS: &str = "/usr/include/llvm-22/llvm/BinaryFormat/DXContainerConstants.def";

/// The rows of LLVM's that we leave out: a type, their name, and why. The tables mark what only we have.
const LEFT_OUT: &[(&str, &str, &str)] = &[
    ("FeatureFlags", "NextUnusedBit", "a marker, not a flag"),
    ("ModuleFlags", "NextUnusedBit", "a marker, on the bit that DXC gives to UsesDerivatives"),
    ("SemanticKind", "Invalid", "LLVM gives it 30, which is CullPrimitive"),
    ("RootSignatureFlags", "None", NO_BITS),
    ("RootDescriptorFlags", "NONE", NO_BITS),
    ("DescriptorRangeFlags", "NONE", NO_BITS),
    ("StaticSamplerFlags", "SAMPLER_FLAG_NONE", NO_BITS),
];
const NO_BITS: &str = "no bits are `empty()`, not a flag";

/// A type of ours, a value and LLVM's name for it.
type LlvmRow<'a> = (&'static str, u64, &'a str);

/// Every row of the tables that LLVM also has: its type and value, and LLVM's name if it has the row too.
fn our_rows() -> Vec<(&'static str, u64, Option<&'static str>)> {
    macro_rules! rows {
        ($($table:ident)*) => {
            [$({
                let describe = |row: &$table| (stringify!($table), row.0.into(), row.llvm_name());
                $table::values().iter().map(describe).collect::<Vec<_>>()
            }),*].concat()
        };
    }
    rows! {
        PartType FeatureFlags ModuleFlags RootSignatureFlags RootDescriptorFlags DescriptorRangeFlags StaticSamplerFlags
        RootParameterType ShaderVisibility SamplerFilter TextureAddressMode ComparisonFunc StaticBorderColor
        SemanticKind RegisterComponentType MinPrecision InterpolationMode ResourceType ResourceKind ResourceFlags
        SystemValue
    }
}

/// The rows that one macro call stands for.
fn llvm_rows<'a>(list: &str, arguments: &[&'a str]) -> Result<Vec<LlvmRow<'a>>, String> {
    let number = |text: &str| match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).unwrap(),
        None => text.parse().unwrap(),
    };
    let table = match (list, arguments) {
        ("CONTAINER_PART", &[tag]) => {
            return Ok(vec![("PartType", u32::from_le_bytes(tag.as_bytes().try_into().unwrap()).into(), tag)]);
        }
        ("SHADER_FEATURE_FLAG", &[feature, module, name, ..]) => {
            let numberings = [("FeatureFlags", feature), ("ModuleFlags", module)].into_iter();
            return Ok(numberings.filter(|row| row.1 != "-1").map(|row| (row.0, 1 << number(row.1), name)).collect());
        }
        ("DXIL_MODULE_FLAG", &[bit, name, ..]) => return Ok(vec![("ModuleFlags", 1 << number(bit), name)]),
        ("RESOURCE_FLAG", &[bit, name]) => return Ok(vec![("ResourceFlags", 1 << number(bit), name)]),
        // The third argument is the spelling in LLVM's YAML.
        ("ROOT_DESCRIPTOR_FLAG", [_, _, _]) => "RootDescriptorFlags",
        ("DESCRIPTOR_RANGE_FLAG", [_, _, _]) => "DescriptorRangeFlags",
        ("STATIC_SAMPLER_FLAG", [_, _, _]) => "StaticSamplerFlags",
        ("ROOT_SIGNATURE_FLAG", [_, _]) => "RootSignatureFlags",
        ("ROOT_PARAMETER", [_, _]) => "RootParameterType",
        ("SHADER_VISIBILITY", [_, _]) => "ShaderVisibility",
        ("FILTER", [_, _]) => "SamplerFilter",
        ("TEXTURE_ADDRESS_MODE", [_, _]) => "TextureAddressMode",
        ("COMPARISON_FUNC", [_, _]) => "ComparisonFunc",
        ("STATIC_BORDER_COLOR", [_, _]) => "StaticBorderColor",
        ("SEMANTIC_KIND", [_, _]) => "SemanticKind",
        ("COMPONENT_TYPE", [_, _]) => "RegisterComponentType",
        ("COMPONENT_PRECISION", [_, _]) => "MinPrecision",
        ("INTERPOLATION_MODE", [_, _]) => "InterpolationMode",
        ("RESOURCE_TYPE", [_, _]) => "ResourceType",
        ("RESOURCE_KIND", [_, _]) => "ResourceKind",
        ("D3D_SYSTEM_VALUE", [_, _]) => "SystemValue",
        _ => return Err(format!("{list} with {} arguments is a list that this test does not know", arguments.len())),
    };
    Ok(vec![(table, number(arguments[0]), arguments[arguments.len() - 1])])
}

/// What is wrong between the tables, `LEFT_OUT` and the text of LLVM's file.
fn complaints(definitions: &str) -> Vec<String> {
    let (mut complaints, mut theirs) = (Vec::new(), BTreeSet::new());
    let is_call = |line: &&str| !line.is_empty() && !line.starts_with("//") && !line.starts_with('#');
    for line in definitions.lines().map(str::trim).filter(is_call) {
        let (list, arguments) = line.strip_suffix(')').and_then(|call| call.split_once('(')).expect(line);
        match llvm_rows(list, &arguments.split(',').map(str::trim).collect::<Vec<_>>()) {
            Ok(rows) => theirs.extend(rows),
            Err(complaint) => complaints.push(complaint),
        }
    }

    for (table, value, llvm_name) in our_rows() {
        let Some(name) = llvm_name else { continue };
        if !theirs.remove(&(table, value, name)) {
            complaints.push(format!("LLVM has no {table} {name} = {value:#x}"));
        }
    }
    for &(table, name, reason) in LEFT_OUT {
        match theirs.iter().copied().find(|row| (row.0, row.2) == (table, name)) {
            Some(row) => _ = theirs.remove(&row),
            None => complaints.push(format!("{table} {name} is no longer only in LLVM ({reason})")),
        }
    }
    let unlisted =
        theirs.into_iter().map(|(table, value, name)| format!("{table} {name} = {value:#x} is only in LLVM"));
    complaints.into_iter().chain(unlisted).collect()
}

fn definitions() -> Option<String> {
    match std::fs::read_to_string(DEFINITIONS) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            corpus::skipped(&format!("{DEFINITIONS} (Debian: llvm-22-dev)"));
            None
        }
        text => Some(text.unwrap()),
    }
}

#[test]
fn the_tables_differ_from_llvm_only_on_purpose() {
    let Some(text) = definitions() else { return };
    assert_eq!(complaints(&text), [""; 0]);

    for (old, new, expected) in [
        ("FILTER(0x55,", "FILTER(0x56,", "LLVM has no SamplerFilter Anisotropic = 0x55"),
        ("#undef FILTER", "FILTER(0x99, Cubic)", "SamplerFilter Cubic = 0x99 is only in LLVM"),
        ("#undef FILTER", "CONTAINER_PART(RDAT)", "PartType RDAT = 0x54414452 is only in LLVM"),
        ("SEMANTIC_KIND(30, Invalid)", "", "SemanticKind Invalid is no longer only in LLVM"),
        ("#undef FILTER", "NEW_LIST(0, Row)", "NEW_LIST with 2 arguments is a list that this test does not know"),
    ] {
        let noticed = complaints(&text.replace(old, new));
        assert!(noticed.iter().any(|complaint| complaint.starts_with(expected)), "{noticed:?}");
    }
}
