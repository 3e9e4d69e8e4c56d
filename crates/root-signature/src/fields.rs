//! The arguments of each clause, listed once for both printing and parsing.

use dxschema_runtime::resources::ResourceClass;
use dxschema_runtime::root_signature::{DescriptorRange, RootParameter, RootPayload, StaticSampler};
use dxschema_runtime::root_signature_values::{
    DescriptorRangeFlags, RootDescriptorFlags, RootSignatureFlags, RootSignatureVersion, ShaderVisibility,
};
use dxschema_runtime::samplers::{
    ComparisonFunc, SamplerFilter, StaticBorderColor, StaticSamplerFlags, TextureAddressMode,
};

use super::values::Value;

pub const ROOT_FLAGS: &str = "RootFlags";
pub const STATIC_SAMPLER: &str = "StaticSampler";
/// HLSL has no clause for a parameter or range of an unknown type, so these two are ours.
pub const UNKNOWN_PARAMETER: &str = "UnknownParameter";
pub const UNKNOWN_RANGE: &str = "UnknownRange";

pub struct Field<'a> {
    pub key: Key,
    pub value: Value<'a>,
    pub is_required: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    /// `name = value`.
    Name(&'static str),
    /// This letter, directly followed by a number.
    Register(&'static str),
}

fn optional<'a>(name: &'static str, value: Value<'a>) -> Field<'a> {
    Field { key: Key::Name(name), value, is_required: false }
}

fn required<'a>(name: &'static str, number: &'a mut u32) -> Field<'a> {
    Field { key: Key::Name(name), value: Value::Number(number), is_required: true }
}

fn register(class: ResourceClass, number: &mut u32) -> Field<'_> {
    let key = class.register_name().map_or(Key::Name("register"), Key::Register);
    Field { key, value: Value::Number(number), is_required: true }
}

fn space(number: &mut u32) -> Field<'_> {
    optional("space", Value::Number(number))
}

/// The `hlsl` column of a table.
macro_rules! spellings {
    ($table:ident) => {
        || $table::values().iter().filter_map(|row| Some((row.hlsl_name()?, row.0))).collect()
    };
}

macro_rules! choice {
    ($name:literal, $table:ident, $place:expr) => {
        optional($name, Value::Choice(&mut $place.0, spellings!($table)))
    };
}

/// The `flags` of a record that has them from the version `$since` on.
macro_rules! flags {
    ($table:ident, $place:expr, $version:expr, $since:ident) => {
        optional(
            "flags",
            match $version >= RootSignatureVersion::$since {
                true => Value::Flags(&mut $place.get_or_insert_default().0, spellings!($table)),
                false => Value::NeedsVersion(RootSignatureVersion::$since),
            },
        )
    };
}

pub fn of_root_flags(flags: &mut RootSignatureFlags) -> Value<'_> {
    Value::Flags(&mut flags.0, spellings!(RootSignatureFlags))
}

/// The fields of a parameter, apart from a table's ranges.
pub fn of_parameter(parameter: &mut RootParameter, version: RootSignatureVersion) -> Vec<Field<'_>> {
    let mut fields = match (&mut parameter.payload, parameter.parameter_type.class()) {
        (RootPayload::Table(_), _) => Vec::new(),
        (RootPayload::Constants(constants), Some(class)) => vec![
            required("num32BitConstants", &mut constants.count),
            register(class, &mut constants.register),
            space(&mut constants.space),
        ],
        (RootPayload::Descriptor(descriptor), Some(class)) => vec![
            register(class, &mut descriptor.register),
            space(&mut descriptor.space),
            flags!(RootDescriptorFlags, descriptor.flags, version, V1_1),
        ],
        _ => vec![required("type", &mut parameter.parameter_type.0)],
    };
    fields.push(choice!("visibility", ShaderVisibility, parameter.visibility));
    fields
}

pub fn of_range(range: &mut DescriptorRange, version: RootSignatureVersion) -> Vec<Field<'_>> {
    let class = range.class;
    let mut fields = Vec::from_iter((!class.is_known()).then(|| required("type", &mut range.class.0)));
    fields.extend([
        register(class, &mut range.base_register),
        optional("numDescriptors", Value::NumberOr(&mut range.count, "unbounded")),
        space(&mut range.space),
        optional("offset", Value::NumberOr(&mut range.table_offset, "DESCRIPTOR_RANGE_OFFSET_APPEND")),
        flags!(DescriptorRangeFlags, range.flags, version, V1_1),
    ]);
    fields
}

pub fn of_sampler(sampler: &mut StaticSampler, version: RootSignatureVersion) -> Vec<Field<'_>> {
    vec![
        register(ResourceClass::SAMPLER, &mut sampler.register),
        space(&mut sampler.space),
        choice!("filter", SamplerFilter, sampler.filter),
        choice!("addressU", TextureAddressMode, sampler.address_u),
        choice!("addressV", TextureAddressMode, sampler.address_v),
        choice!("addressW", TextureAddressMode, sampler.address_w),
        optional("mipLODBias", Value::Float(&mut sampler.mip_lod_bias)),
        optional("maxAnisotropy", Value::Number(&mut sampler.max_anisotropy)),
        choice!("comparisonFunc", ComparisonFunc, sampler.comparison_func),
        choice!("borderColor", StaticBorderColor, sampler.border_color),
        optional("minLOD", Value::Float(&mut sampler.min_lod)),
        optional("maxLOD", Value::Float(&mut sampler.max_lod)),
        choice!("visibility", ShaderVisibility, sampler.visibility),
        flags!(StaticSamplerFlags, sampler.flags, version, V1_2),
    ]
}
