//! Lets a file's root signatures follow its bindings, so that the host still sets each binding in the same slot.

use dxschema_dxil::Module;
use dxschema_dxil::dx::Writer;
use dxschema_dxil::dx::records::{EntryPoint, NamedNode};
use dxschema_dxil::dx::tags::Property;
use dxschema_runtime::container::PartType;
use dxschema_runtime::part::Context;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::ResourceClass;
use dxschema_runtime::root_signature::{DescriptorRange, RootPayload, RootSignature};
use dxschema_runtime::root_signature_values::ShaderVisibility;
use dxschema_runtime::runtime_data::RuntimeData;
use dxschema_runtime::subobjects::SubobjectContent;
use dxschema_runtime::{ContainerBuf, Part, Result};

use crate::relocation::Relocation;

/// One past the last register.
const END: u64 = 1 << 32;

/// Moves the registers in `RTS0` and in a library's subobjects. What cannot be read stays, for validation to judge.
pub(super) fn follow(parts: &mut ContainerBuf, stage: Option<ShaderKind>, moves: &[Relocation]) -> Result<()> {
    if let Some(data) = parts.part(PartType::RTS0).map(|data| followed(data, stage, moves)).transpose()?.flatten() {
        parts.set_data(PartType::RTS0, data);
    }
    let library = parts.part(PartType::RDAT).map(|data| RuntimeData::decode(data, parts.context(PartType::RDAT)));
    let Some(Ok(mut library)) = library else { return Ok(()) };
    let mut has_changed = false;
    for subobject in &mut library.subobjects {
        if let SubobjectContent::RootSignature(root) = &mut subobject.content
            && let Some(data) = followed(&root.data, stage, moves)?
        {
            (root.data, has_changed) = (data, true);
        }
    }
    if has_changed { parts.set(&library) } else { Ok(()) }
}

/// Moves the registers in the root signatures that a library's entry points have in its module.
pub(super) fn follow_in_module(module: &mut Module, moves: &[Relocation]) -> Result<()> {
    let mut writer = Writer::new(module);
    for link in writer.reader().named(NamedNode::ENTRY_POINTS).collect::<Vec<_>>() {
        let properties = writer.reader().record::<EntryPoint>(link)?.properties;
        let root = writer.reader().tags(properties).find_map(|tag| match tag {
            Ok(Property::RootSignature { bytes }) => Some(bytes),
            _ => None,
        });
        if let Some(bytes) = root.map(|data| followed(&data, None, moves)).transpose()?.flatten() {
            let properties = writer.with_tag(properties, &Property::RootSignature { bytes });
            writer.update(link, |entry: &mut EntryPoint| entry.properties = properties)?;
        }
    }
    Ok(())
}

/// A serialized root signature after `moves`, or `None` if it stays as it is.
///
/// It does not follow a binding to registers that it already binds. The binding then takes the slot that has them.
fn followed(data: &[u8], stage: Option<ShaderKind>, moves: &[Relocation]) -> Result<Option<Vec<u8>>> {
    let Ok(original) = RootSignature::decode(data, Context::nested(PartType::RTS0)) else { return Ok(None) };
    let mut moves = moves.to_vec();
    moves.sort_by_key(|it| it.from_register);
    loop {
        let (mut root, mut mover) = (original.clone(), Mover { stage, moves: &moves, pieces: Vec::new() });
        mover.root_signature(&mut root);
        let blocked = mover.blocked();
        if blocked.is_empty() {
            return (root != original).then(|| root.encode()).transpose();
        }
        moves.retain(|it| !blocked.contains(it));
    }
}

/// The registers `first..end` that one entry binds.
#[derive(Clone, Copy)]
struct Run {
    class: ResourceClass,
    visibility: ShaderVisibility,
    space: u32,
    first: u64,
    end: u64,
}

impl Run {
    fn overlaps(&self, other: &Self) -> bool {
        let visibilities = [self.visibility, other.visibility];
        (self.class, self.space) == (other.class, other.space)
            && (visibilities[0] == visibilities[1] || visibilities.contains(&ShaderVisibility::ALL))
            && self.first < other.end
            && other.first < self.end
    }
}

struct Mover<'a> {
    stage: Option<ShaderKind>,
    /// In the order of their first registers.
    moves: &'a [Relocation],
    /// All that the new root signature binds, each with what has moved it there.
    pieces: Vec<(Run, Option<Relocation>)>,
}

impl Mover<'_> {
    fn root_signature(&mut self, root: &mut RootSignature) {
        for parameter in &mut root.parameters {
            let visibility = parameter.visibility;
            match (&mut parameter.payload, parameter.parameter_type.class()) {
                (RootPayload::Table(table), _) => {
                    table.ranges = table.ranges.iter().flat_map(|range| self.range(range, visibility)).collect();
                }
                (RootPayload::Constants(it), Some(class)) => {
                    self.one(class, visibility, &mut it.space, &mut it.register)
                }
                (RootPayload::Descriptor(it), Some(class)) => {
                    self.one(class, visibility, &mut it.space, &mut it.register)
                }
                _ => {}
            }
        }
        for it in &mut root.static_samplers {
            self.one(ResourceClass::SAMPLER, it.visibility, &mut it.space, &mut it.register);
        }
    }

    fn one(&mut self, class: ResourceClass, visibility: ShaderVisibility, space: &mut u32, register: &mut u32) {
        let first = u64::from(*register);
        let moved = self.split(Run { class, visibility, space: *space, first, end: first + 1 })[0];
        (*space, *register) = (moved.space, moved.first as u32);
    }

    /// The ranges that hold the descriptors of `range`, in the same order.
    fn range(&mut self, range: &DescriptorRange, visibility: ShaderVisibility) -> Vec<DescriptorRange> {
        let first = u64::from(range.base_register);
        let end = range.count.map_or(END, |count| first + u64::from(count));
        let runs = self.split(Run { class: range.class, visibility, space: range.space, first, end });
        let piece = |(at, run): (usize, &Run)| {
            let mut piece = range.clone();
            (piece.space, piece.base_register) = (run.space, run.first as u32);
            piece.count = (range.count.is_some() || at + 1 < runs.len()).then_some((run.end - run.first) as u32);
            piece.table_offset = range.table_offset.filter(|_| at == 0);
            piece
        };
        runs.iter().enumerate().map(piece).collect()
    }

    /// `run` cut where bindings leave it, with each piece in its new registers.
    fn split(&mut self, run: Run) -> Vec<Run> {
        // A library's resources are those of all its stages.
        let is_seen = run.visibility == ShaderVisibility::ALL
            || self
                .stage
                .is_none_or(|stage| stage == ShaderKind::LIBRARY || run.visibility.shader_kind() == Some(stage));
        let (mut pieces, mut next) = (Vec::new(), run.first);
        for it in self.moves.iter().filter(|it| is_seen && (it.class, it.from_space) == (run.class, run.space)) {
            let from = u64::from(it.from_register);
            let (first, end) = (from.max(next), it.count.map_or(END, |count| from + u64::from(count)).min(run.end));
            if first < end {
                pieces.extend((next < first).then_some((Run { first: next, end: first, ..run }, None)));
                let moved = |register: u64| register - from + u64::from(it.to_register);
                let new_end = if it.count.is_none() && end == END { END } else { moved(end) };
                pieces.push((Run { space: it.to_space, first: moved(first), end: new_end, ..run }, Some(*it)));
                next = end;
            }
        }
        pieces.extend((next < run.end || pieces.is_empty()).then_some((Run { first: next, ..run }, None)));
        let mut runs: Vec<Run> = pieces.iter().map(|piece| piece.0).collect();
        runs.dedup_by(|later, earlier| {
            let continues = (later.space, later.first) == (earlier.space, earlier.end);
            earlier.end = if continues { later.end } else { earlier.end };
            continues
        });
        self.pieces.extend(pieces);
        runs
    }

    /// The moves whose new registers are bound by something that stays.
    fn blocked(&self) -> Vec<Relocation> {
        let is_taken = |run: &Run| self.pieces.iter().any(|(other, by)| by.is_none() && other.overlaps(run));
        self.pieces.iter().filter_map(|(run, by)| by.filter(|_| is_taken(run))).collect()
    }
}

#[cfg(test)]
mod tests {
    use dxschema_root_signature::parse;

    use super::*;

    /// Whether a pixel shader's moves of textures, each `(from, count, to)`, make `after` of `before`.
    #[track_caller]
    fn check(before: &str, moves: &[(u32, Option<u32>, u32)], after: &str) {
        let [before, after] = [before, after].map(|text| parse(text, &Default::default()).unwrap().encode().unwrap());
        let relocation = |&(from_register, count, to_register): &(u32, Option<u32>, u32)| Relocation {
            class: ResourceClass::SRV,
            from_space: 0,
            from_register,
            count,
            to_space: 0,
            to_register,
        };
        let moves: Vec<Relocation> = moves.iter().map(relocation).collect();
        let moved = followed(&before, Some(ShaderKind::PIXEL), &moves).unwrap().unwrap_or(before);
        let [moved, after] =
            [moved, after].map(|data| RootSignature::decode(&data, Context::new(PartType::RTS0)).unwrap());
        assert_eq!(moved, after);
    }

    #[test]
    fn a_range_is_cut_so_that_every_descriptor_keeps_its_offset() {
        check(
            "DescriptorTable(SRV(t0, numDescriptors = 8, offset = 4), UAV(u2))",
            &[(2, Some(3), 20)],
            "DescriptorTable(SRV(t0, numDescriptors = 2, offset = 4), SRV(t20, numDescriptors = 3), SRV(t5, numDescriptors = 3), UAV(u2))",
        );
        check(
            "DescriptorTable(SRV(t0, numDescriptors = 2))",
            &[(1, Some(1), 6), (0, Some(1), 5)],
            "DescriptorTable(SRV(t5, numDescriptors = 2))",
        );
        check(
            "DescriptorTable(SRV(t4, numDescriptors = unbounded))",
            &[(5, None, 9)],
            "DescriptorTable(SRV(t4), SRV(t9, numDescriptors = unbounded))",
        );
        check(
            "DescriptorTable(SRV(t4, numDescriptors = unbounded))",
            &[(4, Some(1), 0)],
            "DescriptorTable(SRV(t0), SRV(t5, numDescriptors = unbounded))",
        );
    }

    #[test]
    fn bindings_that_change_places_keep_their_slots() {
        check("SRV(t0), SRV(t1), CBV(b0)", &[(0, Some(1), 1), (1, Some(1), 0)], "SRV(t1), SRV(t0), CBV(b0)");
    }

    #[test]
    fn what_binds_the_new_registers_or_belongs_to_another_stage_stays() {
        check("SRV(t0), SRV(t1), SRV(t2)", &[(0, Some(1), 1), (1, Some(1), 2)], "SRV(t0), SRV(t1), SRV(t2)");
        let stages = |pixel: u32| {
            format!(
                "SRV(t0, visibility = SHADER_VISIBILITY_VERTEX), SRV(t{pixel}, visibility = SHADER_VISIBILITY_PIXEL)"
            )
        };
        check(&stages(0), &[(0, Some(1), 3)], &stages(3));
    }
}
