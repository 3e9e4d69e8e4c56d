//! `dx.viewIdState`: which outputs depend on which inputs, and on the view.

use dxschema_dxil::operation::{Call, Operation, Purpose};
use dxschema_dxil::{BlockId, FunctionId, Instruction, Module, Value};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::shader_flags::ModuleFlags;

use super::accesses::{Access, INPUTS, OUTPUTS, PATCH_OR_PRIMITIVE};
use super::influence::Influence;
use crate::analysed::Analysed;
use crate::elements::Element;
use crate::metadata::Entry;

/// The components of a signature's 32 rows.
const SCALARS: usize = 128;
const STREAMS: usize = 4;

/// What a value depends on.
#[derive(Clone, Copy, Default, PartialEq)]
struct Sources {
    inputs: u128,
    patch_constants: u128,
    view: bool,
}

/// The words of the state. `None` if an element lies outside its signature or a block is missing, which is reported later.
pub(super) fn state(analysed: &Analysed<'_>, functions: &[FunctionId], entry: &Entry) -> Option<Vec<u32>> {
    let stage = entry.point.stage;
    let [inputs, outputs, others] = [INPUTS, OUTPUTS, PATCH_OR_PRIMITIVE].map(|at| extents(&entry.signatures[at]));
    let (inputs, outputs, others) = (inputs?[0], outputs?, others?[0]);
    if (inputs, outputs, others) == (0, [0; STREAMS], 0) {
        return Some(Vec::new());
    }
    if !functions.iter().all(|&function| has_its_blocks(analysed.module, function)) {
        return None;
    }
    let sources = sources_of_outputs(analysed, functions, entry);
    let uses_view = analysed.flags().contains(ModuleFlags::VIEW_ID);
    let mut words = vec![inputs as u32];
    let mut add_table = |outputs: &[Sources]| {
        words.push(outputs.len() as u32);
        words.extend(mask(outputs, |it| it.view).filter(|_| uses_view));
        words.extend((0..inputs).flat_map(|input| mask(outputs, move |it| it.inputs >> input & 1 != 0)));
    };
    let of_stream = |stream: usize| &sources[stream * SCALARS..][..outputs[stream]];
    (0..if stage == ShaderKind::GEOMETRY { STREAMS } else { 1 }).for_each(|stream| add_table(of_stream(stream)));
    match stage {
        ShaderKind::HULL | ShaderKind::MESH => add_table(&sources[STREAMS * SCALARS..][..others]),
        ShaderKind::DOMAIN => {
            words.push(others as u32);
            words.extend((0..others).flat_map(|at| mask(of_stream(0), move |it| it.patch_constants >> at & 1 != 0)));
        }
        _ => {}
    }
    Some(words)
}

/// A module that was edited by hand may name a block that its function lacks.
fn has_its_blocks(module: &Module, function: FunctionId) -> bool {
    let exists = |block: BlockId| block.index() < module[function].blocks.len();
    module[function].instructions().all(|id| match &module[id] {
        Instruction::Phi { incoming, .. } => incoming.iter().all(|it| exists(it.block)),
        other => !other.ends_block() || other.successors().all(exists),
    })
}

/// For each stream, one more than the last scalar that an element takes.
fn extents(elements: &[Element]) -> Option<[usize; STREAMS]> {
    let mut ends = [0; STREAMS];
    for element in elements {
        let (Some(row), Some(column)) = (element.start_row, element.start_column) else { continue };
        let last_row = u64::from(row) + u64::from(element.rows.checked_sub(1)?);
        let end = usize::try_from(4 * last_row + u64::from(column) + u64::from(element.columns)).ok()?;
        let longest = ends.get_mut(element.stream as usize).filter(|_| end <= SCALARS)?;
        *longest = end.max(*longest);
    }
    Some(ends)
}

/// The scalars that an access may touch.
fn scalars(access: Access, element: &Element) -> impl Iterator<Item = usize> {
    let rows = access.row.map_or(0..element.rows, |row| row..element.rows.min(row.saturating_add(1)));
    let start = element.start_row.zip(element.start_column);
    let first = start.map(|(row, column)| 4 * row as usize + usize::from(column) + usize::from(access.column));
    rows.map_while(move |row| Some(first? + 4 * row as usize).filter(|&scalar| scalar < SCALARS))
}

/// For each scalar of each stream, and then of the patch constants or primitives.
fn sources_of_outputs(analysed: &Analysed<'_>, functions: &[FunctionId], entry: &Entry) -> Vec<Sources> {
    let module = analysed.module;
    let mut graph = Influence::of(&analysed.analyses, functions);
    let (first_output, mut loads) = (graph.add_nodes((STREAMS + 1) * SCALARS), Vec::new());
    for &function in functions {
        for block in module[function].block_ids() {
            for &id in &module[function][block].instructions {
                let Some(call) = Call::of(module, &module[id]) else { continue };
                if call.operation == Operation::VIEW_ID {
                    loads.push((id.index(), Sources { view: true, ..Sources::default() }));
                }
                let Some(access) = Access::of(module, call, entry) else { continue };
                let element = access.element(entry);
                let table = if access.signature == OUTPUTS { element.stream as usize } else { STREAMS };
                let outputs = scalars(access, element).map(|scalar| first_output + table * SCALARS + scalar);
                let bits = scalars(access, element).fold(0, |bits, scalar| bits | 1 << scalar);
                match (call.operand(Purpose::STORED).map(|stored| stored.value), access.signature) {
                    // DXC leaves out what chooses the row or the vertex.
                    (Some(value), _) => outputs.for_each(|output| {
                        graph.add_edge(graph.control(function, block), output);
                        if let Value::Instruction(value) = value {
                            graph.add_edge(value.index(), output);
                        }
                    }),
                    (None, INPUTS) => loads.push((id.index(), Sources { inputs: bits, ..Sources::default() })),
                    (None, OUTPUTS) => outputs.for_each(|output| graph.add_edge(output, id.index())),
                    (None, _) => loads.push((id.index(), Sources { patch_constants: bits, ..Sources::default() })),
                }
            }
        }
    }
    let merge = |left: Sources, right: Sources| Sources {
        inputs: left.inputs | right.inputs,
        patch_constants: left.patch_constants | right.patch_constants,
        view: left.view | right.view,
    };
    graph.spread(&loads, merge).split_off(first_output)
}

/// A bit for each output.
fn mask(outputs: &[Sources], depends: impl Fn(&Sources) -> bool) -> impl Iterator<Item = u32> {
    outputs.chunks(32).map(move |word| word.iter().rev().fold(0, |bits, output| bits << 1 | u32::from(depends(output))))
}
