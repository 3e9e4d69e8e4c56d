//! What follows from a module's code: control flow, dominators, loops, uses and calls.
//!
//! Nothing here recurses, and everything takes time close to linear. An analysis describes the module as it was, so
//! make it again after an edit.
//!
//! ```
//! use dxschema_dxil::Module;
//! use dxschema_dxil::analysis::Analyses;
//!
//! let module = Module::parse(
//!     "define void @spin(i1 %again) {
//!        br label %top
//!      top:
//!        br i1 %again, label %top, label %end
//!      end:
//!        ret void
//!      }",
//! )?;
//! let spin = module.function("spin").unwrap();
//! let loops = Analyses::new(&module).outermost_loops(spin);
//! assert_eq!(module.text(module[spin][loops[0].header].name), "top");
//! assert!(loops[0].has_exit);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod calls;
mod chains;
mod dominators;
mod effects;
mod flow;
mod graph;
mod liveness;
mod loops;
mod nesting;
mod uses;

use std::sync::OnceLock;

pub use self::calls::CallGraph;
pub use self::chains::Chains;
pub use self::dominators::Dominators;
pub use self::flow::ControlFlow;
pub use self::loops::Loop;
pub use self::nesting::Nesting;
pub use self::uses::Uses;
use crate::{BlockId, FunctionId, InstructionId, Module, Position};

/// The analyses of one module. Each is computed when it is first asked for, and then kept.
#[derive(Clone, Debug)]
pub struct Analyses<'m> {
    module: &'m Module,
    positions: OnceLock<Vec<Option<Position>>>,
    uses: OnceLock<Uses>,
    flows: Vec<OnceLock<ControlFlow>>,
    dominators: Vec<OnceLock<Dominators>>,
}

impl<'m> Analyses<'m> {
    /// Computes nothing yet.
    pub fn new(module: &'m Module) -> Self {
        Self {
            module,
            positions: OnceLock::new(),
            uses: OnceLock::new(),
            flows: vec![OnceLock::new(); module.function_count()],
            dominators: vec![OnceLock::new(); module.function_count()],
        }
    }

    /// The module that is analysed.
    pub fn module(&self) -> &'m Module {
        self.module
    }

    /// Where an instruction stands, if it is in a function.
    #[inline]
    pub fn position(&self, instruction: InstructionId) -> Option<Position> {
        self.positions.get_or_init(|| positions(self.module))[instruction.index()]
    }

    /// What uses each value.
    pub fn uses(&self) -> &Uses {
        self.uses.get_or_init(|| Uses::of(self.module))
    }

    /// The edges between the blocks of a function.
    pub fn flow(&self, function: FunctionId) -> &ControlFlow {
        self.flows[function.index()].get_or_init(|| ControlFlow::of(self.module, function))
    }

    /// The dominators of a function's blocks.
    #[inline]
    pub fn dominators(&self, function: FunctionId) -> &Dominators {
        self.dominators[function.index()].get_or_init(|| Dominators::of(self.flow(function)))
    }

    /// Whether every path to `later` passes `earlier` first. That holds for any place that no path reaches.
    pub fn dominates(&self, earlier: Position, later: Position) -> bool {
        if earlier.function != later.function {
            false
        } else if earlier.block == later.block {
            earlier.index < later.index || !self.dominators(later.function).reaches(later.block)
        } else {
            self.dominators(later.function).dominates(earlier.block, later.block)
        }
    }

    /// The loops of a function that are in no other. Only a cycle with a single way in counts as a loop.
    pub fn outermost_loops(&self, function: FunctionId) -> Vec<Loop> {
        let flow = self.flow(function);
        if flow.only_goes_forward() { Vec::new() } else { loops::outermost(flow, self.dominators(function)) }
    }

    /// An edge in a cycle with several ways in, even in dead code. If there is none, the function is reducible.
    pub fn irreducible_edge(&self, function: FunctionId) -> Option<(BlockId, BlockId)> {
        let flow = self.flow(function);
        if flow.only_goes_forward() { None } else { loops::irreducible_edge(flow, self.dominators(function)) }
    }
}

fn positions(module: &Module) -> Vec<Option<Position>> {
    let mut positions = vec![None; module.instruction_count()];
    for function in module.functions() {
        for block in module[function].block_ids() {
            for (index, instruction) in module[function][block].instructions.iter().enumerate() {
                positions[instruction.index()] = Some(Position { function, block, index });
            }
        }
    }
    positions
}
