//! The masks at the end of `PSV0`, which say what each output depends on.
//!
//! `dx.viewIdState` holds the same masks, but sizes them by scalars where `PSV0` rounds up to whole rows.

use dxschema_runtime::pipeline_state::PipelineState;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::stage_info::StageExtra;

/// Fills in the masks of `state`, whose signatures are there already. Where `recorded` has none they are zero. Says
/// what is wrong if it is not empty, and does not fit.
pub(super) fn add(state: &mut PipelineState, stage: ShaderKind, recorded: &[u32]) -> Option<String> {
    let mut words = Words { rest: (!recorded.is_empty()).then_some(recorded), flaw: None };
    // The view ID is like one more input, with a mask of its own.
    let view_id = Side { scalars: 1, room: usize::from(state.uses_view_id.unwrap_or(0)) };
    let output_vectors = state.output_vectors.unwrap_or_default();
    let inputs = words.side(state.input_vectors.unwrap_or(0));
    let mut first_stream = Side::default();
    for (stream, &vectors) in output_vectors.iter().enumerate().take(if stage == ShaderKind::GEOMETRY { 4 } else { 1 })
    {
        let outputs = words.side(vectors);
        state.view_id_outputs[stream] = words.masks(view_id, outputs);
        state.input_to_outputs[stream] = words.masks(inputs, outputs);
        if stream == 0 {
            first_stream = outputs;
        }
    }
    let others = match &state.stage_extra {
        Some(StageExtra::Patch(patch)) => words.side(patch.vectors),
        Some(StageExtra::Mesh(mesh)) => words.side(mesh.vectors),
        _ => return words.flaw,
    };
    if stage == ShaderKind::DOMAIN {
        state.patch_to_outputs = words.masks(others, first_stream);
    } else {
        state.view_id_patch_or_primitive = words.masks(view_id, others);
        state.input_to_patch = words.masks(inputs, others);
    }
    words.flaw
}

/// The inputs or the outputs of a table.
#[derive(Clone, Copy, Default)]
struct Side {
    /// How many the module counts.
    scalars: usize,
    /// How many `PSV0` has room for.
    room: usize,
}

struct Words<'a> {
    /// What is left of `dx.viewIdState`, if the module has it.
    rest: Option<&'a [u32]>,
    flaw: Option<String>,
}

impl Words<'_> {
    /// As many as there are.
    fn take(&mut self, count: usize) -> &[u32] {
        let Some(words) = &mut self.rest else { return &[] };
        words.split_off(..count).unwrap_or_else(|| {
            self.flaw.get_or_insert_with(|| "`dx.viewIdState` ends before the masks of the last signature".to_owned());
            std::mem::take(words)
        })
    }

    fn side(&mut self, vectors: u8) -> Side {
        let scalars = self.take(1).first().map_or(0, |&scalars| scalars as usize);
        Side { scalars, room: 4 * usize::from(vectors) }
    }

    /// For each of `from`, one bit for each of `to`.
    fn masks(&mut self, from: Side, to: Side) -> Vec<u32> {
        let size = from.room * to.room.div_ceil(32);
        // A count that is too large does no harm while nothing is copied for it. DXC lets this one wrap.
        let words = ((to.scalars as u32).wrapping_add(3) / 4).div_ceil(8) as usize;
        let count = if size == 0 { 0 } else { from.scalars.saturating_mul(words) };
        if count > size {
            let (from, to) = (from.scalars, to.scalars);
            self.flaw.get_or_insert(format!("`dx.viewIdState` has {from} by {to} scalars, more than the signatures"));
        }
        let mut masks = self.take(count).to_vec();
        masks.resize(size, 0);
        masks
    }
}
