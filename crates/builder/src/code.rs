//! The order of blocks and instructions while a shader is built. Both are linked lists, so any insertion takes one step.

use std::fmt;

use dxschema_dxil::analysis::{ControlFlow, Dominators};
use dxschema_dxil::{BlockId, FunctionId, Instruction, InstructionId, Module, NameId};
use dxschema_runtime::{Error, Result};

/// A run of instructions that ends in a jump, a branch or a return.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block(pub(crate) BlockId);

/// Blocks are numbered in the order that they were made.
impl fmt::Display for Block {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "block {}", self.0.index())
    }
}

/// Where code goes next. It stays valid through every edit. A [`Block`] converts to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cursor {
    /// Before all that a block holds.
    Start(Block),
    /// After all that a block holds.
    End(Block),
    /// Right before an instruction.
    Before(InstructionId),
    /// Right after an instruction.
    After(InstructionId),
}

impl From<Block> for Cursor {
    fn from(block: Block) -> Self {
        Self::End(block)
    }
}

/// The gap before an instruction, or at the end of a block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    pub block: Block,
    pub before: Option<InstructionId>,
}

#[derive(Clone, Copy, Debug)]
struct Links {
    block: Block,
    previous: Option<InstructionId>,
    next: Option<InstructionId>,
}

#[derive(Debug)]
struct Run {
    function: FunctionId,
    name: NameId,
    first: Option<InstructionId>,
    last: Option<InstructionId>,
    /// A block gets its place when the cursor first enters it, right after the one that the cursor leaves.
    is_placed: bool,
    next: Option<Block>,
}

#[derive(Debug)]
struct Body {
    function: FunctionId,
    entry: Block,
    /// What goes before all other code, such as handles.
    prologue: Vec<InstructionId>,
}

/// Until it is [closed](Self::close), instructions number the blocks of all functions together.
#[derive(Debug, Default)]
pub(crate) struct Code {
    links: Vec<Option<Links>>,
    blocks: Vec<Run>,
    bodies: Vec<Body>,
}

impl Code {
    /// Takes over the body of a function, or starts one. Returns its entry block.
    pub fn adopt(&mut self, module: &mut Module, function: FunctionId) -> Block {
        if module[function].blocks.is_empty() {
            module.add_block(function);
        }
        let first = self.blocks.len();
        for index in module[function].block_ids() {
            let block = self.add_block(function);
            if index.index() > 0 {
                self.place(block, Block(BlockId::new(block.0.index() - 1)));
            }
            self.run(block).name = module[function][index].name;
            for id in std::mem::take(&mut module[function][index].instructions) {
                module[id].for_each_block_mut(|target| *target = BlockId::new(first + target.index()));
                self.insert(Gap { block, before: None }, id);
            }
        }
        let entry = Block(BlockId::new(first));
        self.run(entry).is_placed = true;
        self.bodies.push(Body { function, entry, prologue: Vec::new() });
        entry
    }

    pub fn add_block(&mut self, function: FunctionId) -> Block {
        self.blocks.push(Run {
            function,
            name: NameId::default(),
            first: None,
            last: None,
            is_placed: false,
            next: None,
        });
        Block(BlockId::new(self.blocks.len() - 1))
    }

    /// Puts a block after another, or last if that is in another function, unless it has its place.
    pub fn place(&mut self, block: Block, after: Block) {
        if !std::mem::replace(&mut self.run(block).is_placed, true) {
            let function = self.run(block).function;
            let own_last =
                || self.bodies.iter().filter(|it| it.function == function).flat_map(|it| self.order(it)).last();
            let after =
                Some(after).filter(|&it| self.function(it) == Some(function)).or_else(own_last).unwrap_or(after);
            self.run(block).next = self.run(after).next.replace(block);
        }
    }

    pub fn function(&self, block: Block) -> Option<FunctionId> {
        Some(self.blocks.get(block.0.index())?.function)
    }

    /// The gap at a cursor, moved past any `phi`. `None` if it is in no block.
    pub fn gap(&self, module: &Module, cursor: Cursor) -> Option<Gap> {
        let (block, next) = match cursor {
            Cursor::Start(block) => (block, self.blocks.get(block.0.index())?.first),
            Cursor::End(block) => (self.function(block).and(Some(block))?, None),
            Cursor::Before(id) => (self.links(id)?.block, Some(id)),
            Cursor::After(id) => self.links(id).map(|links| (links.block, links.next))?,
        };
        Some(Gap { block, before: self.from(next).find(|&id| !matches!(module[id], Instruction::Phi { .. })) })
    }

    /// The instruction before a gap.
    #[inline]
    pub fn previous(&self, gap: Gap) -> Option<InstructionId> {
        gap.before.map_or(self.blocks[gap.block.0.index()].last, |id| self.links(id)?.previous)
    }

    pub fn insert(&mut self, gap: Gap, id: InstructionId) {
        let previous = self.previous(gap);
        if self.links.len() <= id.index() {
            self.links.resize(2 * id.index() + 1, None);
        }
        self.links[id.index()] = Some(Links { block: gap.block, previous, next: gap.before });
        self.join(gap.block, previous, Some(id));
        self.join(gap.block, Some(id), gap.before);
    }

    pub fn add_to_prologue(&mut self, function: FunctionId, id: InstructionId) {
        self.bodies.iter_mut().filter(|body| body.function == function).for_each(|body| body.prologue.push(id));
    }

    /// Moves all that follows a gap into a new block.
    pub fn split(&mut self, module: &mut Module, gap: Gap) -> Block {
        let rest = self.add_block(self.blocks[gap.block.0.index()].function);
        let moved: Vec<InstructionId> = self.from(gap.before).collect();
        let Some(&last) = moved.last() else { return rest };
        self.place(rest, gap.block);
        self.join(gap.block, self.previous(gap), None);
        moved.into_iter().for_each(|id| self.insert(Gap { block: rest, before: None }, id));
        for successor in module[last].successors() {
            for id in self.from(self.blocks[successor.index()].first) {
                let Instruction::Phi { incoming, .. } = &mut module[id] else { break };
                incoming.iter_mut().filter(|it| it.block == gap.block.0).for_each(|it| it.block = rest.0);
            }
        }
        rest
    }

    /// Every instruction outside the prologues, in order.
    pub fn instructions(&self) -> impl Iterator<Item = InstructionId> {
        self.bodies
            .iter()
            .flat_map(|body| self.order(body))
            .flat_map(|block| self.from(self.blocks[block.0.index()].first))
    }

    /// Hands the bodies back to the module, and lists their functions. The last block of each returns if it is open.
    pub fn close(self, module: &mut Module) -> Result<Vec<FunctionId>> {
        let mut numbers = vec![BlockId::default(); self.blocks.len()];
        for body @ &Body { function, .. } in &self.bodies {
            let mut order: Vec<&Run> = self.order(body).map(|block| &self.blocks[block.0.index()]).collect();
            let last = BlockId::new(order.len() - 1);
            self.order(body).zip(0..).for_each(|(block, number)| numbers[block.0.index()] = BlockId::new(number));
            for (index, run) in
                self.blocks.iter().enumerate().filter(|(_, it)| it.function == function && !it.is_placed)
            {
                numbers[index] = BlockId::new(order.len());
                order.push(run);
            }
            module[function].blocks.clear();
            let mut open = Vec::new();
            for run in order {
                let block = module.add_block(function);
                let prologue = if block == BlockId::default() { &body.prologue[..] } else { &[] };
                let mut instructions = Vec::with_capacity(prologue.len() + self.from(run.first).count() + 1);
                instructions.extend(prologue);
                instructions.extend(self.from(run.first));
                for &id in &instructions {
                    module[id].for_each_block_mut(|target| *target = numbers[target.index()]);
                }
                if !run.last.is_some_and(|id| module[id].ends_block()) {
                    open.extend((block != last).then_some(block));
                    let end =
                        if block == last { Instruction::Return { value: None } } else { Instruction::Unreachable };
                    instructions.push(module.add_instruction(end)?);
                }
                (module[function][block].name, module[function][block].instructions) = (run.name, instructions);
            }
            let paths = (!open.is_empty()).then(|| Dominators::of(&ControlFlow::of(module, function)));
            if let Some(block) = open.into_iter().find(|&block| paths.as_ref().is_some_and(|it| it.reaches(block))) {
                let own =
                    self.blocks.iter().zip(&numbers).position(|(run, &it)| run.function == function && it == block);
                let block = Block(BlockId::new(own.unwrap_or_default()));
                return Err(Error::invalid(format_args!("{block} can run, but ends in no jump, branch or return")));
            }
        }
        Ok(self.bodies.iter().map(|body| body.function).collect())
    }

    fn run(&mut self, block: Block) -> &mut Run {
        &mut self.blocks[block.0.index()]
    }

    fn links(&self, id: InstructionId) -> Option<Links> {
        *self.links.get(id.index())?
    }

    fn from(&self, first: Option<InstructionId>) -> impl Iterator<Item = InstructionId> {
        std::iter::successors(first, |&id| self.links(id)?.next)
    }

    fn order(&self, body: &Body) -> impl Iterator<Item = Block> + use<'_> {
        std::iter::successors(Some(body.entry), |block| self.blocks[block.0.index()].next)
    }

    /// Makes two instructions neighbours. `None` is an end of the block.
    #[inline(always)]
    fn join(&mut self, block: Block, previous: Option<InstructionId>, next: Option<InstructionId>) {
        match previous.and_then(|id| self.links[id.index()].as_mut()) {
            Some(links) => links.next = next,
            None => self.run(block).first = next,
        }
        match next.and_then(|id| self.links[id.index()].as_mut()) {
            Some(links) => links.previous = previous,
            None => self.run(block).last = previous,
        }
    }
}
