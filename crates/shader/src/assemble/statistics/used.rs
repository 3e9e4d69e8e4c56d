//! The marks that say which members of a constant buffer the code reads.

use std::ops::Range;

use dxschema_dxil::dx::records::NamedNode;
use dxschema_dxil::dx::tags::FieldTag;
use dxschema_dxil::dx::{self, Link, Reader, Writer};
use dxschema_dxil::{MetadataId, Module};
use dxschema_reflect::analysed::Analysed;
use dxschema_reflect::metadata::Resource;
use dxschema_reflect::metadata::annotations::{Annotations, FieldAnnotation};

use super::matching::Match;

/// A member of a constant buffer, in an annotation.
struct Member {
    /// The struct's node, and the member's place among its operands.
    place: (MetadataId, usize),
    tags: Link,
    offset: u32,
    is_marked: bool,
}

/// Changes the marks in `statistics` of the members that only one of `old` and `new` reads. Says whether there are any.
///
/// DXC sets its marks before its last passes, so those of other members stay as they are.
pub(super) fn follow(
    statistics: &mut Module,
    old: &Analysed<'_>,
    new: &Analysed<'_>,
    matches: &[Option<Match<'_>>],
) -> dx::Result<bool> {
    let (before, after, mut changes) = (reads(old), reads(new), Vec::new());
    let reader = Reader::new(statistics);
    let annotations = Annotations::read(&reader)?;
    for (found, after) in matches.iter().zip(&after) {
        let Some(found) = found.as_ref().filter(|found| found.has_same_type && before[found.old] != *after) else {
            continue;
        };
        let members = members(&annotations, found.stored)?;
        let (was_read, is_read) = (are_read(&members, &before[found.old]), are_read(&members, after));
        let changed = members.into_iter().zip(was_read.into_iter().zip(is_read));
        changes.extend(changed.filter(|(member, (was, is))| was != is && member.is_marked != *is).map(|it| it.0));
    }
    Ok(toggle(statistics, &changes))
}

/// Marks the members that a module with annotations of its own reads, if it has such marks at all.
pub(in crate::assemble) fn mark_reads(module: &mut Module) -> dx::Result<()> {
    if Reader::new(module).named(NamedNode::TYPE_ANNOTATIONS).len() == 0 {
        return Ok(());
    }
    let analysed = Analysed::new(module, None)?;
    // Validation reports annotations that cannot be read.
    let members = members_read(module, &analysed.metadata.resources, &analysed).unwrap_or_default();
    if members.iter().any(|member| member.is_marked) {
        mark(module, members);
    }
    Ok(())
}

/// Marks the members that `program` reads in `statistics`, whose `resources` stand for the program's.
pub(super) fn mark_reads_of(statistics: &mut Module, resources: &[Resource], program: &Analysed<'_>) -> dx::Result<()> {
    let members = members_read(statistics, resources, program)?;
    mark(statistics, members);
    Ok(())
}

fn members_read(module: &Module, resources: &[Resource], program: &Analysed<'_>) -> dx::Result<Vec<Member>> {
    let (reader, mut all) = (Reader::new(module), Vec::new());
    let annotations = Annotations::read(&reader)?;
    for (resource, reads) in resources.iter().zip(reads(program)).filter(|(_, reads)| !reads.is_empty()) {
        let members = members(&annotations, resource)?;
        let is_read = are_read(&members, &reads);
        all.extend(members.into_iter().zip(is_read).filter_map(|(member, is_read)| is_read.then_some(member)));
    }
    Ok(all)
}

fn mark(module: &mut Module, mut members: Vec<Member>) {
    members.retain(|member| !member.is_marked);
    toggle(module, &members);
}

/// The bytes that are read of each resource.
fn reads(analysed: &Analysed<'_>) -> Vec<Vec<Range<u64>>> {
    let mut reads = vec![Vec::new(); analysed.metadata.resources.len()];
    for read in analysed.constant_reads() {
        read.buffer.into_iter().for_each(|buffer| reads[buffer].push(read.bytes.clone()));
    }
    reads
}

/// In the order of their offsets. DXC does not mark a lone member, which is used if its buffer is.
fn members(annotations: &Annotations<'_>, buffer: &Resource) -> dx::Result<Vec<Member>> {
    let reader = annotations.reader;
    let count = buffer.ty.and_then(|ty| reader.module()[ty].length()).filter(|&count| count > 1);
    let (Some(count), Some(annotation)) = (count, buffer.ty.map(|ty| annotations.of(ty)).transpose()?.flatten()) else {
        return Ok(Vec::new());
    };
    let mut members = Vec::new();
    for (index, tags) in reader.list(annotation.fields).take(count as usize).enumerate() {
        let (tags, Some(node)) = (tags?, annotation.fields.node()) else { break };
        let FieldAnnotation { offset, used, .. } = FieldAnnotation::read(reader, tags)?;
        // The struct's size comes first.
        members.push(Member { place: (node, 1 + index), tags, offset, is_marked: used == Some(true) });
    }
    members.sort_by_key(|member| member.offset);
    Ok(members)
}

/// A member reaches to the next one.
fn are_read(members: &[Member], reads: &[Range<u64>]) -> Vec<bool> {
    let mut is_read = vec![false; members.len()];
    let started_by = |byte: u64| members.partition_point(|member| u64::from(member.offset) <= byte);
    for read in reads.iter().filter(|read| !read.is_empty()) {
        is_read[started_by(read.start).saturating_sub(1)..started_by(read.end - 1)].fill(true);
    }
    is_read
}

/// Says whether there was anything to change.
fn toggle(module: &mut Module, members: &[Member]) -> bool {
    let mark = FieldTag::Used { is_used: true };
    for &Member { place: (node, operand), tags, is_marked, .. } in members {
        let mut writer = Writer::new(module);
        let tags = if is_marked { writer.without_tag(tags, &mark) } else { writer.with_tag(tags, &mark) };
        module.tuple_mut(node).into_iter().for_each(|operands| operands[operand] = tags.node());
    }
    !members.is_empty()
}
