//! `RootSignature`.

use dxschema_runtime::container::PartType;
use dxschema_runtime::part::Context;
use dxschema_runtime::root_signature::{self, DescriptorRange, RootParameter, RootPayload, StaticSampler};
use dxschema_runtime::root_signature_values::RootParameterType;
use dxschema_runtime::{Part, RawPart};

use super::body::{Body, Refusal};
use super::keys::Keys;
use super::values::{Named, Signed};
use super::warnings::Warnings;
use crate::yaml::mistake::Result;

/// The stored versions that gave flags to descriptors and ranges, and to samplers.
const FIRST_WITH_FLAGS: u32 = 2;
const FIRST_WITH_SAMPLER_FLAGS: u32 = 3;

#[derive(Default)]
pub struct RootSignature {
    model: root_signature::RootSignature,
    parameters_offset: Option<u32>,
    samplers_offset: Option<u32>,
    /// When writing: the offset of each parameter's payload, followed for a table by that of its ranges.
    inner_offsets: Vec<u64>,
}

/// The data of `model` in a new layout, which is also LLVM's, and the offsets in it.
fn laid_out(model: &root_signature::RootSignature) -> dxschema_runtime::Result<(Vec<u8>, Vec<u64>)> {
    let data = model.encode()?;
    let offsets = root_signature::RootSignature::decode(&data, Context::new(PartType::RTS0))?.layout.offsets;
    Ok((data, offsets))
}

/// A count that yaml2obj demands and then ignores.
fn count(keys: &mut Keys<'_>, key: &'static str, actual: usize) -> Result<()> {
    keys.required(key, &mut (actual as u32))
}

impl Body for RootSignature {
    const KEY: &'static str = "RootSignature";
    const PARTS: &'static [PartType] = &[PartType::RTS0];

    fn keys(&mut self, keys: &mut Keys<'_>) -> Result<()> {
        let model = &mut self.model;
        keys.required("Version", &mut model.version.0)?;
        count(keys, "NumRootParameters", model.parameters.len())?;
        keys.optional("RootParametersOffset", &mut self.parameters_offset)?;
        count(keys, "NumStaticSamplers", model.static_samplers.len())?;
        keys.optional("StaticSamplersOffset", &mut self.samplers_offset)?;
        let (version, mut offsets) = (model.version.0, self.inner_offsets.iter().map(|&offset| offset as u32));
        keys.mappings("Parameters", &mut model.parameters, |keys, it| parameter(keys, it, version, &mut offsets))?;
        if keys.has("Samplers") || !model.static_samplers.is_empty() {
            keys.mappings("Samplers", &mut model.static_samplers, |keys, it| sampler(keys, it, version))?;
        }
        keys.set_flags(&mut model.flags, "None")
    }

    fn decode(raw: RawPart<'_>, warnings: &mut Warnings) -> dxschema_runtime::Result<Option<Self>> {
        let mut model: root_signature::RootSignature = raw.decode()?;
        model.compact();
        model.parameters.retain(|parameter| {
            let is_known = parameter.parameter_type.llvm_name().is_some();
            if !is_known {
                warnings.add(format_args!("a parameter of the unknown type {} is dropped", parameter.parameter_type));
            }
            is_known
        });
        // yaml2obj refuses any offsets but those of its own layout.
        let (_, offsets) = laid_out(&model)?;
        let [parameters_offset, samplers_offset] = [offsets.first(), offsets.last()].map(|it| it.map(|&it| it as u32));
        let inner_offsets = offsets.into_iter().skip(1).collect();
        Ok(Some(Self { model, parameters_offset, samplers_offset, inner_offsets }))
    }

    fn encode(&self) -> Result<Vec<u8>, Refusal> {
        let (data, offsets) = laid_out(&self.model)?;
        let stated = [("RootParametersOffset", self.parameters_offset), ("StaticSamplersOffset", self.samplers_offset)];
        for ((key, stated), actual) in stated.into_iter().zip([offsets.first(), offsets.last()]) {
            if let Some((_, actual)) = stated.zip(actual).filter(|(stated, actual)| u64::from(*stated) != **actual) {
                return Err(Refusal::new(key, format!("{key} must be {actual}, or be left out")));
            }
        }
        Ok(data)
    }
}

/// Flags that are stored only from some version on. LLVM reads their keys in every version.
fn flags<T: Named>(keys: &mut Keys<'_>, flags: &mut Option<T>, none: &'static str, is_stored: bool) -> Result<()> {
    let mut given = flags.unwrap_or_default();
    keys.set_flags(&mut given, none)?;
    if !is_stored && given.number() != 0 {
        keys.warnings.add(format_args!("this version has no room for the flag {given}, so it is ignored"));
    }
    *flags = is_stored.then_some(given);
    Ok(())
}

fn parameter(
    keys: &mut Keys<'_>,
    parameter: &mut RootParameter,
    version: u32,
    offsets: &mut impl Iterator<Item = u32>,
) -> Result<()> {
    keys.required("ParameterType", &mut parameter.parameter_type)?;
    keys.required("ShaderVisibility", &mut parameter.visibility)?;
    if keys.node().is_some() {
        parameter.payload = match parameter.parameter_type {
            RootParameterType::DESCRIPTOR_TABLE => RootPayload::Table(Default::default()),
            RootParameterType::CONSTANTS => RootPayload::Constants(Default::default()),
            _ => RootPayload::Descriptor(Default::default()),
        };
    }
    // No key holds the offset of the payload itself.
    offsets.next();
    match &mut parameter.payload {
        RootPayload::Table(table) => keys.mapping("Table", |keys| {
            count(keys, "NumRanges", table.ranges.len())?;
            keys.optional("RangesOffset", &mut offsets.next())?;
            keys.mappings("Ranges", &mut table.ranges, |keys, it| range(keys, it, version))
        }),
        RootPayload::Constants(constants) => keys.mapping("Constants", |keys| {
            keys.required("Num32BitValues", &mut constants.count)?;
            keys.required("RegisterSpace", &mut constants.space)?;
            keys.required("ShaderRegister", &mut constants.register)
        }),
        RootPayload::Descriptor(descriptor) => keys.mapping("Descriptor", |keys| {
            keys.required("RegisterSpace", &mut descriptor.space)?;
            keys.required("ShaderRegister", &mut descriptor.register)?;
            flags(keys, &mut descriptor.flags, "NONE", version >= FIRST_WITH_FLAGS)
        }),
        _ => Ok(()),
    }
}

fn range(keys: &mut Keys<'_>, range: &mut DescriptorRange, version: u32) -> Result<()> {
    let mut count = Signed(range.count.unwrap_or(u32::MAX));
    keys.required("RangeType", &mut range.class)?;
    keys.required("NumDescriptors", &mut count)?;
    range.count = Some(count.0).filter(|&count| count != u32::MAX);
    keys.required("BaseShaderRegister", &mut range.base_register)?;
    keys.required("RegisterSpace", &mut range.space)?;
    keys.nullable("OffsetInDescriptorsFromTableStart", &mut range.table_offset)?;
    flags(keys, &mut range.flags, "NONE", version >= FIRST_WITH_FLAGS)
}

/// The model's defaults are also LLVM's.
fn sampler(keys: &mut Keys<'_>, sampler: &mut StaticSampler, version: u32) -> Result<()> {
    keys.defaulted("Filter", &mut sampler.filter)?;
    keys.defaulted("AddressU", &mut sampler.address_u)?;
    keys.defaulted("AddressV", &mut sampler.address_v)?;
    keys.defaulted("AddressW", &mut sampler.address_w)?;
    keys.defaulted("MipLODBias", &mut sampler.mip_lod_bias)?;
    keys.defaulted("MaxAnisotropy", &mut sampler.max_anisotropy)?;
    keys.defaulted("ComparisonFunc", &mut sampler.comparison_func)?;
    keys.defaulted("BorderColor", &mut sampler.border_color)?;
    keys.defaulted("MinLOD", &mut sampler.min_lod)?;
    keys.defaulted("MaxLOD", &mut sampler.max_lod)?;
    keys.required("ShaderRegister", &mut sampler.register)?;
    keys.required("RegisterSpace", &mut sampler.space)?;
    keys.required("ShaderVisibility", &mut sampler.visibility)?;
    flags(keys, &mut sampler.flags, "SAMPLER_FLAG_NONE", version >= FIRST_WITH_SAMPLER_FLAGS)
}
