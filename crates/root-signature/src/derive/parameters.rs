//! Turns demands into root parameters and static samplers.

use std::collections::BTreeMap;

use dxschema_hlsl::lexer;
use dxschema_runtime::resources::{ResourceClass, SamplerKind};
use dxschema_runtime::root_signature::{
    DescriptorRange, DescriptorTable, RootConstants, RootDescriptor, RootParameter, RootPayload, RootSignature,
    StaticSampler,
};
use dxschema_runtime::root_signature_values::{
    DescriptorRangeFlags, RootDescriptorFlags, RootParameterType, RootSignatureVersion, ShaderVisibility,
};
use dxschema_runtime::samplers::SamplerFilter;
use dxschema_runtime::{Error, Result};

use super::demands::Demand;
use super::options::{DeriveOptions, Placement};
use crate::entries::{Entry, Index, Place, Registers};
use crate::parse;

/// The most unused registers in a row that a range spans. Each costs a descriptor in every copy of the table.
const MAX_GAP: u32 = 128;

/// What is given up to save words. Each includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Thrift {
    None,
    BuffersInTables,
    SharedUnboundedTables,
}

impl Thrift {
    pub const ALL: [Self; 3] = [Self::None, Self::BuffersInTables, Self::SharedUnboundedTables];
}

/// What the ranges of a table have in common, besides their visibility.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Table {
    Views,
    Samplers,
    /// No range can follow an unbounded one, and only ranges of one class can start together.
    Unbounded(usize, ResourceClass),
}

/// Appends root constants, then root descriptors, then tables. No range spans a register that is `taken`.
pub fn added_to(
    mut root: RootSignature,
    demands: &[Demand<'_>],
    taken: &[Entry],
    thrift: Thrift,
    options: &DeriveOptions,
) -> Result<RootSignature> {
    let has_flags = root.version >= RootSignatureVersion::V1_1;
    let (occupied, mut parameters) = (Occupied::new(demands, taken), Vec::new());
    let mut tables: BTreeMap<(Table, ShaderVisibility), DescriptorTable> = BTreeMap::new();
    for (number, demand) in demands.iter().enumerate() {
        let Demand { registers, visibility, .. } = *demand;
        let is_lone_buffer = registers.class == ResourceClass::CBV && registers.first == registers.last;
        let usual = (thrift == Thrift::None && is_lone_buffer).then_some(&Placement::View);
        if demand.placement.is_some() && registers.first != registers.last {
            return Err(Error::invalid(format_args!("{demand} is an array, so only a table can hold it")));
        }
        match demand.placement.or(usual) {
            Some(Placement::Constants) => parameters.push(constants(demand)?),
            Some(Placement::View) => parameters.push(view(demand, has_flags.then(|| view_flags(registers, options)))?),
            Some(Placement::StaticSampler(settings)) => {
                root.static_samplers.push(static_sampler(demand, settings, root.version)?);
            }
            None => {
                let table = match registers.class {
                    class if registers.is_unbounded() => {
                        Table::Unbounded(if thrift == Thrift::SharedUnboundedTables { 0 } else { number }, class)
                    }
                    ResourceClass::SAMPLER => Table::Samplers,
                    _ => Table::Views,
                };
                let flags = has_flags.then(|| range_flags(registers, options));
                append(tables.entry((table, visibility)).or_default(), demand, flags, &occupied);
            }
        }
    }
    parameters.sort_by_key(|parameter| parameter.parameter_type != RootParameterType::CONSTANTS);
    let table = |((_, visibility), table)| {
        parameter(RootParameterType::DESCRIPTOR_TABLE, visibility, RootPayload::Table(table))
    };
    root.parameters.extend(parameters.into_iter().chain(tables.into_iter().map(table)));
    Ok(root)
}

/// For each visibility, the registers that an entry with it must keep clear of.
struct Occupied(BTreeMap<ShaderVisibility, Index>);

impl Occupied {
    fn new(demands: &[Demand<'_>], taken: &[Entry]) -> Self {
        // Only the registers count here, not the place.
        let entry = |&Demand { registers, visibility, .. }: &Demand<'_>| Entry {
            registers,
            visibility,
            place: Place::StaticSampler(0),
        };
        let all = demands.iter().map(entry).chain(taken.iter().copied());
        let seen = |visibility| Index::by_space(all.clone().filter(|entry| entry.meets(visibility)).collect());
        Self(ShaderVisibility::values().iter().map(|&visibility| (visibility, seen(visibility))).collect())
    }

    /// Whether `range` can grow over the unused registers between it and `next`.
    fn can_join(&self, range: &DescriptorRange, next: &Demand<'_>) -> bool {
        let Registers { class, space, first: end, .. } = next.registers;
        let Some(first) = range.count.and_then(|count| range.base_register.checked_add(count)) else { return false };
        let is_free =
            || self.0[&next.visibility].overlapping(Registers { class, space, first, last: end - 1 }).is_none();
        (range.class, range.space) == (class, space) && (end == first || (end - first <= MAX_GAP && is_free()))
    }
}

fn append(table: &mut DescriptorTable, demand: &Demand<'_>, flags: Option<DescriptorRangeFlags>, occupied: &Occupied) {
    let Registers { class, space, first, last } = demand.registers;
    let mut range = DescriptorRange::default();
    (range.class, range.space, range.base_register, range.flags) = (class, space, first, flags);
    if demand.registers.is_unbounded() {
        (range.count, range.table_offset) = (None, Some(0));
    } else if let Some(before) = table.ranges.last_mut().filter(|before| occupied.can_join(before, demand)) {
        return before.count = Some(last - before.base_register + 1);
    } else {
        range.count = Some(last - first + 1);
    }
    table.ranges.push(range);
}

fn has_static_data(registers: Registers, options: &DeriveOptions) -> bool {
    options.static_data && registers.class != ResourceClass::UAV
}

/// No flags would be a promise too: that descriptors are static, and that data is while it is set.
fn range_flags(registers: Registers, options: &DeriveOptions) -> DescriptorRangeFlags {
    use DescriptorRangeFlags as Flags;
    // Static descriptors must all be valid, which those of an unbounded array seldom are.
    let is_static = options.static_descriptors && !registers.is_unbounded();
    let descriptors = if is_static { Flags::empty() } else { Flags::DESCRIPTORS_VOLATILE };
    if registers.class == ResourceClass::SAMPLER {
        return descriptors;
    }
    let data = if has_static_data(registers, options) {
        Flags::DATA_STATIC_WHILE_SET_AT_EXECUTE
    } else {
        Flags::DATA_VOLATILE
    };
    data | if is_static { Flags::DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS } else { descriptors }
}

fn view_flags(registers: Registers, options: &DeriveOptions) -> RootDescriptorFlags {
    match has_static_data(registers, options) {
        true => RootDescriptorFlags::DATA_STATIC_WHILE_SET_AT_EXECUTE,
        false => RootDescriptorFlags::DATA_VOLATILE,
    }
}

fn parameter(kind: RootParameterType, visibility: ShaderVisibility, payload: RootPayload) -> RootParameter {
    let mut parameter = RootParameter::default();
    (parameter.parameter_type, parameter.visibility, parameter.payload) = (kind, visibility, payload);
    parameter
}

fn constants(demand: &Demand<'_>) -> Result<RootParameter> {
    if demand.registers.class != ResourceClass::CBV {
        return Err(Error::invalid(format_args!("{demand} is no constant buffer, so it cannot be root constants")));
    }
    if demand.size == 0 {
        return Err(Error::invalid(format_args!("{demand} has no known size, so it cannot be root constants")));
    }
    let mut constants = RootConstants::default();
    (constants.register, constants.space) = (demand.registers.first, demand.registers.space);
    constants.count = demand.size.div_ceil(4);
    Ok(parameter(RootParameterType::CONSTANTS, demand.visibility, RootPayload::Constants(constants)))
}

fn view(demand: &Demand<'_>, flags: Option<RootDescriptorFlags>) -> Result<RootParameter> {
    let is_view = |kind: &&RootParameterType| {
        **kind != RootParameterType::CONSTANTS && kind.class() == Some(demand.registers.class)
    };
    let kind = RootParameterType::values().iter().find(is_view);
    let Some(&kind) = kind.filter(|_| demand.binding.resource_type().fits_root_descriptor()) else {
        let problem = "cannot be a root view, which holds only a constant, raw or structured buffer without a counter";
        return Err(Error::invalid(format_args!("{demand} {problem}")));
    };
    let mut descriptor = RootDescriptor::default();
    (descriptor.register, descriptor.space, descriptor.flags) = (demand.registers.first, demand.registers.space, flags);
    Ok(parameter(kind, demand.visibility, RootPayload::Descriptor(descriptor)))
}

fn static_sampler(demand: &Demand<'_>, settings: &str, version: RootSignatureVersion) -> Result<StaticSampler> {
    let Registers { class, space, first, .. } = demand.registers;
    if class != ResourceClass::SAMPLER {
        return Err(Error::invalid(format_args!("{demand} is no sampler, so it cannot be a static one")));
    }
    let text = format!("(s{first}, space={space}, {settings})");
    let parsed = lexer::tokens(&text).and_then(|tokens| parse::lone_sampler(&tokens, text.len(), version));
    let mut sampler = parsed.map_err(|error| {
        let help = error.help().map(|help| format!("; {help}")).unwrap_or_default();
        Error::invalid(format_args!("in the settings of {demand}: {error}{help}"))
    })?;
    sampler.visibility = demand.visibility;
    let compares = demand.binding.sampler.map(|kind| kind == SamplerKind::COMPARISON);
    if compares == Some(true) && sampler.filter == StaticSampler::default().filter {
        sampler.filter = SamplerFilter::COMPARISON_ANISOTROPIC;
    }
    if compares.is_some_and(|compares| compares != sampler.filter.is_comparison()) {
        let needed =
            if sampler.filter.is_comparison() { "a filter that does not compare" } else { "a comparison filter" };
        return Err(Error::invalid(format_args!("{demand} needs {needed}")));
    }
    Ok(sampler)
}
