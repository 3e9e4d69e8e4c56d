//! The registers that each part of a root signature binds.

use std::fmt;

use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::ResourceClass;
use dxschema_runtime::root_signature::{DescriptorTable, RootPayload, RootSignature};
use dxschema_runtime::root_signature_values::{RootSignatureFlags, ShaderVisibility};

use dxschema_reflect::reflect::Binding;

/// A run of registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Registers {
    pub class: ResourceClass,
    pub space: u32,
    pub first: u32,
    /// `u32::MAX` if unbounded.
    pub last: u32,
}

impl Registers {
    /// Those of a binding, unless a library leaves them to the linker.
    pub fn of(binding: &Binding) -> Option<Self> {
        let Binding { class, space, register: first, .. } = *binding;
        (first != Binding::UNASSIGNED).then(|| Self { class, space, first, last: binding.last_register() })
    }

    pub fn is_unbounded(self) -> bool {
        self.last == u32::MAX
    }

    /// How messages call a binding that has these registers.
    pub fn of_binding(self, name: Option<&str>) -> String {
        match name {
            Some(name) => format!("{} ({self})", dxschema_diagnostic::quoted(name)),
            None => format!("the {} binding ({self})", self.class),
        }
    }

    pub fn letter(self) -> &'static str {
        self.class.register_name().unwrap_or_default()
    }
}

/// `t0 to t3, space 1`.
impl fmt::Display for Registers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { space, first, last, .. } = *self;
        let letter = self.letter();
        match last {
            _ if last == first => write!(formatter, "{letter}{first}, space {space}"),
            u32::MAX => write!(formatter, "{letter}{first} and up, space {space}"),
            _ => write!(formatter, "{letter}{first} to {letter}{last}, space {space}"),
        }
    }
}

/// Where an entry is. The order is that of the part.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Parameter(usize, Payload),
    StaticSampler(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Payload {
    Constants,
    Descriptor,
    Range(usize),
}

impl Place {
    /// The path for a finding.
    pub fn field(self) -> String {
        match self {
            Self::Parameter(parameter, Payload::Range(range)) => {
                format!("parameters[{parameter}].payload.table.ranges[{range}]")
            }
            Self::Parameter(parameter, _) => format!("parameters[{parameter}]"),
            Self::StaticSampler(sampler) => format!("static_samplers[{sampler}]"),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Parameter(parameter, Payload::Range(range)) => {
                write!(formatter, "range {range} of root parameter {parameter}")
            }
            Self::Parameter(parameter, _) => write!(formatter, "root parameter {parameter}"),
            Self::StaticSampler(sampler) => write!(formatter, "static sampler {sampler}"),
        }
    }
}

/// A range, root descriptor, set of constants or static sampler.
#[derive(Clone, Copy)]
pub struct Entry {
    pub registers: Registers,
    pub visibility: ShaderVisibility,
    pub place: Place,
}

impl Entry {
    /// Whether some stage sees both this entry and one that has `visibility`.
    pub fn meets(&self, visibility: ShaderVisibility) -> bool {
        self.visibility == visibility || [self.visibility, visibility].contains(&ShaderVisibility::ALL)
    }
}

pub fn is_local(signature: &RootSignature) -> bool {
    signature.flags.contains(RootSignatureFlags::LOCAL_ROOT_SIGNATURE)
}

/// The offset of each range. One that is appended to an unbounded range has none.
pub fn range_starts(table: &DescriptorTable) -> Vec<Option<u32>> {
    let starts = table.ranges.iter().scan(Some(0), |next: &mut Option<u32>, range| {
        let start = range.table_offset.or(*next);
        *next = start.zip(range.count).and_then(|(start, count)| start.checked_add(count));
        Some(start)
    });
    starts.collect()
}

/// The entries in order, without those that are empty or of an unknown type or visibility: each of them already
/// breaks a rule of its own record.
pub fn entries(signature: &RootSignature) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut add = |place, visibility: ShaderVisibility, class: ResourceClass, space, first: u32, count: Option<u32>| {
        if class.is_known() && visibility.is_known() && count != Some(0) {
            let last = count.map_or(u32::MAX, |count| first.saturating_add(count - 1));
            entries.push(Entry { registers: Registers { class, space, first, last }, visibility, place });
        }
    };
    for (index, parameter) in signature.parameters.iter().enumerate() {
        let (place, visibility) = (|payload| Place::Parameter(index, payload), parameter.visibility);
        match (&parameter.payload, parameter.parameter_type.class()) {
            (RootPayload::Table(table), _) => {
                for (index, range) in table.ranges.iter().enumerate() {
                    add(
                        place(Payload::Range(index)),
                        visibility,
                        range.class,
                        range.space,
                        range.base_register,
                        range.count,
                    );
                }
            }
            (RootPayload::Constants(constants), Some(class)) => {
                add(place(Payload::Constants), visibility, class, constants.space, constants.register, Some(1));
            }
            (RootPayload::Descriptor(descriptor), Some(class)) => {
                add(place(Payload::Descriptor), visibility, class, descriptor.space, descriptor.register, Some(1));
            }
            _ => {}
        }
    }
    for (index, sampler) in signature.static_samplers.iter().enumerate() {
        add(
            Place::StaticSampler(index),
            sampler.visibility,
            ResourceClass::SAMPLER,
            sampler.space,
            sampler.register,
            Some(1),
        );
    }
    entries
}

/// The visibility that names a stage alone, or `ALL` for a stage that sees nothing else.
pub fn visibility_of(stage: ShaderKind) -> ShaderVisibility {
    let own = ShaderVisibility::values().iter().find(|visibility| visibility.shader_kind() == Some(stage));
    own.copied().unwrap_or(ShaderVisibility::ALL)
}

/// Entries sorted by group and first register. None ends before an earlier one of its group, so the last that starts
/// at or before a register reaches furthest from it.
pub struct Index {
    entries: Vec<Entry>,
    group: fn(Registers) -> (ResourceClass, u32),
}

impl Index {
    pub fn new(mut entries: Vec<Entry>, group: fn(Registers) -> (ResourceClass, u32)) -> Self {
        entries.sort_by_key(|entry| (group(entry.registers), entry.registers.first));
        entries.dedup_by(|next, kept| {
            group(next.registers) == group(kept.registers) && next.registers.last <= kept.registers.last
        });
        Self { entries, group }
    }

    pub fn by_space(entries: Vec<Entry>) -> Self {
        Self::new(entries, |registers| (registers.class, registers.space))
    }

    /// The entry that holds the first of `registers`, and the most after it.
    pub fn at_first_of(&self, registers: Registers) -> Option<&Entry> {
        self.overlapping(Registers { last: registers.first, ..registers })
    }

    /// An entry that holds any of `registers`.
    pub fn overlapping(&self, registers: Registers) -> Option<&Entry> {
        let group = (self.group)(registers);
        let starts_before =
            |Entry { registers: own, .. }: &Entry| ((self.group)(*own), own.first) <= (group, registers.last);
        let entry = self.entries[..self.entries.partition_point(starts_before)].last()?;
        ((self.group)(entry.registers) == group && entry.registers.last >= registers.first).then_some(entry)
    }
}
