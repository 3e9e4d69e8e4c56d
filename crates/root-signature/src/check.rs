//! The checks of a root signature on its own. Those written out here are the ones that DXC makes too.

use std::collections::BTreeMap;

use dxschema_runtime::container::PartType;
use dxschema_runtime::resources::ResourceClass;
use dxschema_runtime::root_signature::{DescriptorTable, RootPayload, RootSignature};
use dxschema_runtime::root_signature_values::ShaderVisibility;
use dxschema_runtime::{Finding, Part};

use super::direct3d;
use super::entries::{Entry, Payload, Place, entries};
use crate::generated::root_signature_rules as rules;

/// All that DXC or Direct3D has against a root signature on its own: the rules of its single records, which the model's
/// own `check` runs, and those of [`check()`].
pub fn check_whole(signature: &RootSignature) -> Vec<Finding> {
    [signature.check(), check(signature)].concat()
}

/// The same finding with `subject` at its start, where it is not about the `RTS0` part of the file being checked.
pub fn about(subject: &str, mut finding: Finding) -> Finding {
    finding.part = None;
    finding.message = format!("{subject}: {finding}");
    finding.at("")
}

/// The checks that span records, such as mixed tables, overlapping registers and the total size.
pub fn check(signature: &RootSignature) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, parameter) in signature.parameters.iter().enumerate() {
        if let RootPayload::Table(table) = &parameter.payload {
            findings.extend(mixed_classes(index, table));
            findings.extend(appended_ranges(index, table));
        }
    }
    findings.extend(overlaps(entries(signature)));
    findings.extend(direct3d::check(signature));
    findings.into_iter().map(|finding| finding.in_part(PartType::RTS0)).collect()
}

fn mixed_classes(parameter: usize, table: &DescriptorTable) -> Option<Finding> {
    let mut ranges = table.ranges.iter().enumerate().filter(|(_, range)| range.class.is_known());
    let first = ranges.next()?.1.class;
    let is_sampler = |class| class == ResourceClass::SAMPLER;
    let (index, odd) = ranges.find(|(_, range)| is_sampler(range.class) != is_sampler(first))?;
    let message = format!(
        "the table of root parameter {parameter} mixes {first} and {} ranges; give the samplers a table of their own",
        odd.class
    );
    Some(rules::ROOT_TABLE_MIXED.finding(message).at(Place::Parameter(parameter, Payload::Range(index)).field()))
}

fn appended_ranges(parameter: usize, table: &DescriptorTable) -> Vec<Finding> {
    const OFFSETS: u64 = 1 << 32;
    // Where the next range goes, which is unknown after an unbounded one.
    let (mut findings, mut next) = (Vec::new(), Some(0));
    for (index, range) in table.ranges.iter().enumerate() {
        let place = Place::Parameter(parameter, Payload::Range(index));
        let start = match (range.table_offset, next) {
            (Some(offset), _) => offset.into(),
            (None, Some(start)) if start + u64::from(range.count.unwrap_or(1)) <= OFFSETS => start,
            (None, Some(start)) => {
                let message =
                    format!("{place} is appended at offset {start}, and passes the last one; give it an `offset`");
                findings.push(rules::ROOT_RANGE_APPEND_OVERFLOW.finding(message).at(place.field()));
                0
            }
            (None, None) => {
                let message =
                    format!("{place} follows an unbounded range; give it an `offset`, or put the unbounded range last");
                findings.push(rules::ROOT_RANGE_AFTER_UNBOUNDED.finding(message).at(place.field()));
                0
            }
        };
        next = range.count.map(|count| start + u64::from(count));
    }
    findings
}

/// Sweeps the entries by first register, keeping for each visibility the one that reaches furthest.
fn overlaps(mut entries: Vec<Entry>) -> impl Iterator<Item = Finding> {
    let group = |entry: &Entry| (entry.registers.class, entry.registers.space);
    entries.sort_by_key(|entry| (group(entry), entry.registers.first));
    let mut pairs = Vec::new();
    for same_space in entries.chunk_by(|left, right| group(left) == group(right)) {
        let mut furthest: BTreeMap<ShaderVisibility, Entry> = BTreeMap::new();
        for &entry in same_space {
            let meets = |other: &&Entry| other.meets(entry.visibility) && other.registers.last >= entry.registers.first;
            if let Some(&other) = furthest.values().find(meets) {
                pairs.push(if other.place < entry.place { (other, entry) } else { (entry, other) });
            }
            let reach = furthest.entry(entry.visibility).or_insert(entry);
            if entry.registers.last > reach.registers.last {
                *reach = entry;
            }
        }
    }
    pairs.sort_by_key(|(_, later)| later.place);
    pairs.into_iter().map(|(earlier, later)| {
        let message = format!(
            "{} ({}) overlaps {} ({}); change a register or space, or make them visible to different stages",
            later.place, later.registers, earlier.place, earlier.registers
        );
        rules::ROOT_REGISTERS_OVERLAP.finding(message).at(later.place.field())
    })
}
