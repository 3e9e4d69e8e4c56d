//! The graph of what influences what in a shader: values, memory, and whether a block runs. It follows DXC's rules.

use std::collections::HashMap;

use dxschema_dxil::analysis::{Analyses, Dominators};
use dxschema_dxil::{BlockId, FunctionId, Incoming, Instruction, InstructionId, Module, Value};

use crate::propagation::propagate;

/// Walks through the dominator trees can be quadratic. Past this many steps, each branch influences its whole function.
const MAX_STEPS: usize = 1 << 22;

/// Its first nodes are the module's instructions, by their indices.
pub(super) struct Influence<'m> {
    module: &'m Module,
    /// For each node, its latest edge.
    latest: Vec<Option<u32>>,
    /// The node that is influenced, and the edge before it from the same node.
    edges: Vec<(u32, Option<u32>)>,
    /// For each function, the node for what it returns. Those for whether each of its blocks runs follow it.
    functions: Vec<usize>,
    /// For each pointer, the node for all that is stored through it.
    memories: HashMap<Value, usize>,
    steps: usize,
}

impl<'m> Influence<'m> {
    pub fn of(analyses: &Analyses<'m>, functions: &[FunctionId]) -> Self {
        let module = analyses.module();
        let mut graph = Self {
            module,
            latest: vec![None; module.instruction_count()],
            edges: Vec::with_capacity(4 * module.instruction_count()),
            functions: vec![0; module.function_count()],
            memories: HashMap::new(),
            steps: 0,
        };
        for &function in functions {
            graph.functions[function.index()] = graph.add_nodes(1 + module[function].blocks.len());
        }
        for &function in functions {
            graph.add_control(analyses, function);
            for block in module[function].block_ids() {
                for &id in &module[function][block].instructions {
                    graph.add_instruction(analyses, function, block, id);
                }
            }
            if graph.steps > MAX_STEPS {
                graph.add_every_branch(function);
            }
        }
        graph
    }

    /// Returns the first of them.
    pub fn add_nodes(&mut self, count: usize) -> usize {
        self.latest.resize(self.latest.len() + count, None);
        self.latest.len() - count
    }

    pub fn add_edge(&mut self, from: usize, to: usize) {
        let before = self.latest[from].replace(self.edges.len() as u32);
        self.edges.push((to as u32, before));
    }

    /// The node for whether a block runs.
    pub fn control(&self, function: FunctionId, block: BlockId) -> usize {
        self.functions[function.index()] + 1 + block.index()
    }

    /// For each node, its own set merged with those of all that influence it.
    pub fn spread<T: Copy + Default + PartialEq>(&self, own: &[(usize, T)], merge: impl Fn(T, T) -> T) -> Vec<T> {
        let mut sets = vec![T::default(); self.latest.len()];
        own.iter().for_each(|&(node, set)| sets[node] = set);
        let edge = |index: Option<u32>| Some(self.edges[index? as usize]);
        let heirs = |node: usize| {
            std::iter::successors(edge(self.latest[node]), |&(_, before)| edge(before)).map(|(to, _)| to as usize)
        };
        propagate(&mut sets, heirs, merge);
        sets
    }

    /// A branch decides whether the blocks run that lie between it and where its ways meet again.
    fn add_control(&mut self, analyses: &Analyses<'_>, function: FunctionId) {
        if self.module[function].blocks.len() < 2 {
            return;
        }
        let flow = analyses.flow(function);
        let post = Dominators::post(flow);
        for block in self.module[function].block_ids().filter(|&block| flow.successors(block).len() > 1) {
            let Some(branch) = self.module[function][block].instructions.last() else { continue };
            for next in flow.successors(block) {
                let way = std::iter::successors(Some(next), |&on| post.immediate(on));
                for decided in way.take_while(|&on| Some(on) != post.immediate(block)) {
                    if !self.step() {
                        return;
                    }
                    self.add_edge(branch.index(), self.control(function, decided));
                }
            }
        }
    }

    fn add_every_branch(&mut self, function: FunctionId) {
        let any_branch = self.add_nodes(1);
        for block in self.module[function].block_ids() {
            if let Some(last) = self.module[function][block].instructions.last() {
                self.add_edge(last.index(), any_branch);
            }
            self.add_edge(any_branch, self.control(function, block));
        }
    }

    fn add_instruction(&mut self, analyses: &Analyses<'_>, function: FunctionId, block: BlockId, id: InstructionId) {
        let (module, node) = (self.module, id.index());
        let is_pointer = |value: Value| module[module.type_of(value)].is_pointer();
        // Nothing decides whether the only block of a function runs.
        if module[function].blocks.len() > 1 {
            self.add_edge(self.control(function, block), node);
        }
        module[id].for_each_value(|operand| {
            if let Value::Instruction(operand) = operand {
                self.add_edge(operand.index(), node);
            }
        });
        let (pointer, reads, writes) = match module[id] {
            Instruction::Load { pointer, .. } | Instruction::AtomicLoad { pointer, .. } => (pointer, true, false),
            Instruction::Store { pointer, .. } | Instruction::AtomicStore { pointer, .. } => (pointer, false, true),
            Instruction::AtomicUpdate { pointer, .. } | Instruction::CompareExchange { pointer, .. } => {
                (pointer, true, true)
            }
            Instruction::Return { .. } => return self.add_edge(node, self.functions[function.index()]),
            Instruction::Call { callee: Value::Function(callee), .. } => {
                if module[callee].is_defined() {
                    self.add_edge(self.functions[callee.index()], node);
                }
                return;
            }
            ref other => {
                if let Instruction::Phi { incoming, .. } = other {
                    self.add_choice(analyses, function, block, node, incoming);
                }
                if is_pointer(id.into()) {
                    for base in other.values().filter(|&operand| is_pointer(operand)) {
                        let (own, base) = (self.memory(id.into()), self.memory(base));
                        self.add_edge(own, base);
                        self.add_edge(base, own);
                    }
                }
                return;
            }
        };
        let memory = self.memory(pointer);
        if reads {
            self.add_edge(memory, node);
        }
        if writes {
            self.add_edge(node, memory);
        }
    }

    fn memory(&mut self, mut pointer: Value) -> usize {
        while let (Value::Constant(_), Some(expression)) = (pointer, self.module.definition(pointer)) {
            let Some(base) = expression.values().next() else { break };
            pointer = base;
        }
        let new = self.latest.len();
        let node = *self.memories.entry(pointer).or_insert(new);
        self.add_nodes(usize::from(node == new));
        node
    }

    /// A constant stands in no block, so a `phi` takes it from the highest block that leads to no other value.
    fn add_choice(
        &mut self,
        analyses: &Analyses<'_>,
        function: FunctionId,
        block: BlockId,
        phi: usize,
        incoming: &[Incoming],
    ) {
        if !incoming.iter().any(|it| it.value.is_constant()) {
            return;
        }
        let tree = analyses.dominators(function);
        let Some(top) = tree.immediate(block) else { return };
        let above = |on: BlockId| tree.immediate(on).filter(|_| on != top);
        // The value that leaves each block for the `phi`, or `None` if there are several.
        let mut leaving: HashMap<BlockId, Option<Value>> =
            incoming.iter().map(|it| (it.block, Some(it.value))).collect();
        for &Incoming { value, block: from } in incoming {
            let home = match value {
                Value::Instruction(id) => analyses.position(id).map(|at| at.block),
                _ => None,
            };
            let mut on = from;
            while let Some(next) = above(on).filter(|_| Some(on) != home && self.step()) {
                on = next;
                let Some(marked) = leaving.get_mut(&on) else {
                    leaving.insert(on, Some(value));
                    continue;
                };
                // Of two constants, the first keeps the block.
                marked.take_if(|other| *other != value && !(other.is_constant() && value.is_constant()));
                break;
            }
        }
        for &Incoming { value, block: from } in incoming.iter().filter(|it| it.value.is_constant()) {
            let mut on = from;
            while let Some(next) = above(on).filter(|next| leaving.get(next) == Some(&Some(value)) && self.step()) {
                on = next;
            }
            // A constant that holds all the way to the top might as well stand in the entry block.
            if on != top || leaving.get(&top) != Some(&Some(value)) {
                self.add_edge(self.control(function, on), phi);
            }
        }
    }

    fn step(&mut self) -> bool {
        self.steps += 1;
        self.steps <= MAX_STEPS
    }
}
