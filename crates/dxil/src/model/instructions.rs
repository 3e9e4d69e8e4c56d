//! Walking an instruction's operands, as its row lists them.

use smallvec::SmallVec;

use super::{Attachment, BlockId, FunctionId, Instruction, InstructionId, MetadataId, Module, NameId, TypeId, Value};
use crate::generated::instructions::{OperandKindMut, OperandKindRef};

/// A path into nested structures and arrays. It derefs to a slice, and is made with `collect` or `from_slice`.
pub type Indices = SmallVec<[u32; 4]>;

/// One arm of a switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    /// An integer constant.
    pub value: Value,
    /// Where the switch goes for it.
    pub target: BlockId,
}

/// One input of a phi.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Incoming {
    /// What the phi gives.
    pub value: Value,
    /// The predecessor for which it does.
    pub block: BlockId,
}

/// An instruction with what the module knows about it.
#[derive(Clone, Debug)]
pub(crate) struct Placed {
    pub instruction: Instruction,
    pub ty: TypeId,
    pub name: NameId,
    pub location: Option<MetadataId>,
    /// Sorted by kind.
    pub attachments: SmallVec<[Attachment; 2]>,
}

#[allow(clippy::derivable_impls, reason = "the enum is generated")]
impl Default for Instruction {
    fn default() -> Self {
        Self::Unreachable
    }
}

impl Instruction {
    /// A plain call.
    pub fn call(callee: FunctionId, arguments: impl Into<Vec<Value>>) -> Self {
        Self::Call {
            attributes: Default::default(),
            tail: Default::default(),
            convention: Default::default(),
            callee: callee.into(),
            arguments: arguments.into(),
        }
    }

    /// The function and arguments of a direct call.
    #[inline]
    pub fn as_call(&self) -> Option<(FunctionId, &[Value])> {
        match self {
            Self::Call { callee: Value::Function(callee), arguments, .. } => Some((*callee, arguments)),
            _ => None,
        }
    }

    /// Its word in a listing, such as `fadd` or `call`.
    pub fn mnemonic(&self) -> &'static str {
        let word = match self {
            Self::Binary { operator, .. } => operator.keyword_name(),
            Self::Cast { operator, .. } => operator.keyword_name(),
            Self::Compare { predicate, .. } => Some(if predicate.float_name().is_some() { "fcmp" } else { "icmp" }),
            _ => self.code().mnemonic(),
        };
        word.unwrap_or("unknown")
    }

    /// Whether it is a terminator: the last instruction of its block.
    #[inline]
    pub const fn ends_block(&self) -> bool {
        self.code().ends_block()
    }

    /// Whether it has successors, or is a phi.
    #[inline]
    pub fn names_blocks(&self) -> bool {
        let is_block = |(_, operand)| {
            use OperandKindRef as Is;
            matches!(operand, Is::Block(_) | Is::Blocks(_) | Is::Cases(_) | Is::Incoming(_))
        };
        matches!(self, Self::Phi { .. } | Self::Jump { .. } | Self::Branch { .. })
            || self.ends_block() && self.operands().any(is_block)
    }

    /// Calls `visit` with each value that it uses, the callee included, in the order of its row.
    #[inline(always)]
    pub fn for_each_value(&self, mut visit: impl FnMut(Value)) {
        // The bulk of every shader, without the cost of asking the row. `visit` has one call, so it is inlined.
        let listed;
        let (mut value, mut rest) = match self {
            Self::Call { callee, arguments, .. } => (callee, arguments.as_slice()),
            Self::Binary { left, right, .. } | Self::Compare { left, right, .. } => (left, std::slice::from_ref(right)),
            Self::ExtractValue { aggregate: only, .. }
            | Self::Cast { value: only, .. }
            | Self::Branch { condition: only, .. } => (only, &[][..]),
            Self::Jump { .. } => return,
            _ => {
                listed = self.listed_values();
                let Some(values) = listed.split_first() else { return };
                values
            }
        };
        loop {
            visit(*value);
            let Some(next) = rest.split_off_first() else { break };
            value = next;
        }
    }

    /// The values of [`for_each_value`](Self::for_each_value), which is faster.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + use<> {
        self.listed_values().into_iter()
    }

    fn listed_values(&self) -> SmallVec<[Value; 12]> {
        let mut all = SmallVec::new();
        for (_, operand) in self.operands() {
            match operand {
                OperandKindRef::Value(value) | OperandKindRef::OptionalValue(Some(value)) => all.push(*value),
                OperandKindRef::Values(values) | OperandKindRef::Clauses(values) => all.extend_from_slice(values),
                OperandKindRef::Cases(cases) => all.extend(cases.iter().map(|case| case.value)),
                OperandKindRef::Incoming(inputs) => all.extend(inputs.iter().map(|input| input.value)),
                _ => {}
            }
        }
        all
    }

    /// Lets `change` replace each value that it uses.
    pub fn for_each_value_mut(&mut self, mut change: impl FnMut(&mut Value)) {
        // The bulk of every shader, without the cost of asking the row.
        match self {
            Self::Call { callee, arguments, .. } => return std::iter::once(callee).chain(arguments).for_each(change),
            Self::Binary { left, right, .. } | Self::Compare { left, right, .. } => {
                return [left, right].into_iter().for_each(change);
            }
            Self::ExtractValue { aggregate: only, .. }
            | Self::Cast { value: only, .. }
            | Self::Branch { condition: only, .. } => return change(only),
            Self::Jump { .. } => return,
            _ => {}
        }
        for index in 0..self.code().operands().len() {
            match self.operand_mut(index) {
                Some(OperandKindMut::Value(value) | OperandKindMut::OptionalValue(Some(value))) => change(value),
                Some(OperandKindMut::Values(values) | OperandKindMut::Clauses(values)) => {
                    values.iter_mut().for_each(&mut change);
                }
                Some(OperandKindMut::Cases(cases)) => cases.iter_mut().for_each(|case| change(&mut case.value)),
                Some(OperandKindMut::Incoming(inputs)) => inputs.iter_mut().for_each(|input| change(&mut input.value)),
                _ => {}
            }
        }
    }

    /// The blocks that it may go to, once for each way there.
    #[inline]
    pub fn successors(&self) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator + use<> {
        match *self {
            Self::Jump { target } => SmallVec::from_slice(&[target]),
            Self::Branch { yes, no, .. } => SmallVec::from_slice(&[yes, no]),
            _ => self.listed_successors(),
        }
        .into_iter()
    }

    fn listed_successors(&self) -> SmallVec<[BlockId; 4]> {
        let mut blocks = SmallVec::new();
        for (_, operand) in self.operands() {
            match operand {
                OperandKindRef::Block(block) => blocks.push(*block),
                OperandKindRef::Blocks(targets) => blocks.extend_from_slice(targets),
                OperandKindRef::Cases(cases) => blocks.extend(cases.iter().map(|case| case.target)),
                _ => {}
            }
        }
        blocks
    }

    /// Lets `change` replace each block that it names: its successors, or the predecessors of a phi.
    #[inline]
    pub fn for_each_block_mut(&mut self, mut change: impl FnMut(&mut BlockId)) {
        if !self.names_blocks() {
            return;
        }
        for index in 0..self.code().operands().len() {
            match self.operand_mut(index) {
                Some(OperandKindMut::Block(block)) => change(block),
                Some(OperandKindMut::Blocks(blocks)) => blocks.iter_mut().for_each(&mut change),
                Some(OperandKindMut::Cases(cases)) => cases.iter_mut().for_each(|case| change(&mut case.target)),
                Some(OperandKindMut::Incoming(inputs)) => inputs.iter_mut().for_each(|input| change(&mut input.block)),
                _ => {}
            }
        }
    }
}

impl Module {
    /// One more than the highest [`InstructionId::index`], for sizing a table.
    pub fn instruction_count(&self) -> usize {
        self.instructions.len()
    }

    /// The last instruction of a block, if it is a terminator.
    pub fn terminator(&self, function: FunctionId, block: BlockId) -> Option<&Instruction> {
        self[function][block].instructions.last().map(|&id| &self[id]).filter(|last| last.ends_block())
    }

    /// The phis at the start of a block.
    pub fn phis(&self, function: FunctionId, block: BlockId) -> impl Iterator<Item = InstructionId> {
        self[function][block].instructions.iter().copied().take_while(|&id| matches!(self[id], Instruction::Phi { .. }))
    }

    /// Stores an instruction whose type is known.
    #[inline]
    pub(crate) fn place(&mut self, instruction: Instruction, ty: TypeId) -> InstructionId {
        let placed = Placed { instruction, ty, name: NameId::default(), location: None, attachments: SmallVec::new() };
        self.instructions.push(placed);
        InstructionId::new(self.instructions.len() - 1)
    }
}

impl Module {
    /// Every jump of a function as its target and source: by target, and then in the order that a listing shows them.
    pub(crate) fn jumps(&self, function: FunctionId) -> Vec<(BlockId, BlockId)> {
        let mut jumps = Vec::new();
        for source in self[function].block_ids().rev() {
            let targets = self.terminator(function, source).map(Instruction::successors);
            jumps.extend(targets.into_iter().flatten().map(|target| (target, source)));
        }
        jumps.sort_by_key(|&(target, _)| target);
        for same in jumps.chunk_by_mut(|a, b| a.0 == b.0) {
            let block = self[function].blocks.get(same[0].0.index());
            if let Some(block) = block.filter(|block| block.use_order.len() == same.len()) {
                let mut ranked: Vec<_> = block.use_order.iter().zip(same.iter().copied()).collect();
                ranked.sort_by_key(|&(rank, _)| rank);
                same.iter_mut().zip(ranked).for_each(|(slot, (_, jump))| *slot = jump);
            }
        }
        jumps
    }
}
