//! Moves the registers in the instructions that make handles.
//!
//! Before shader model 6.6 such an instruction names its resource by id, and from then on by its range. Its index counts
//! from register 0 either way. A library's instructions name a global variable, and need no change.

use std::collections::BTreeMap;

use dxschema_dxil::operation::{BoundRange, Call, Handle, HandleSource, Role};
use dxschema_dxil::{BinaryOperator, BlockId, FunctionId, Instruction, InstructionId, Module, Value, op};
use dxschema_runtime::resources::ResourceClass;

use crate::relocation::Relocation;
use dxschema_runtime::Error;

/// The relocations of one module, by each way to name a resource.
#[derive(Default)]
pub(super) struct Moved {
    by_id: BTreeMap<(ResourceClass, u32), Relocation>,
    by_range: BTreeMap<(ResourceClass, u32, u32), Relocation>,
}

impl Moved {
    pub fn insert(&mut self, id: u32, relocation: Relocation) {
        self.by_id.insert((relocation.class, id), relocation);
        self.by_range.insert((relocation.class, relocation.from_space, relocation.from_register), relocation);
    }

    pub fn apply(&self, module: &mut Module) -> Result<(), Error> {
        let uses = count_uses(module);
        for function in module.functions().collect::<Vec<FunctionId>>() {
            module[function].block_ids().try_for_each(|block| self.apply_to_block(module, function, block, &uses))?;
        }
        Ok(())
    }

    fn apply_to_block(
        &self,
        module: &mut Module,
        function: FunctionId,
        block: BlockId,
        uses: &[u32],
    ) -> Result<(), Error> {
        let mut instructions: Vec<InstructionId> = Vec::new();
        for id in std::mem::take(&mut module[function][block].instructions) {
            if let Some((relocation, range, index)) = self.relocation_of(module, id)? {
                let distance = relocation.to_register.wrapping_sub(relocation.from_register);
                let index = shifted(module, index, distance, uses, &mut instructions)?;
                let bind = range.map(|range| moved_range(range, &relocation, distance).add_to(module));
                let call = Call::of(module, &module[id]);
                if let Some((old, bind)) = call.and_then(Call::view).zip(bind) {
                    module.set_operands(id, op::CreateHandleFromBinding { bind, index, ..old });
                } else if let Some(old) = call.and_then(Call::view) {
                    module.set_operands(id, op::CreateHandle { index, ..old });
                }
            }
            instructions.push(id);
        }
        module[function][block].instructions = instructions;
        Ok(())
    }

    /// If the instruction makes a handle of a resource that moves: how it moves, its range if it has one, and its index.
    fn relocation_of(
        &self,
        module: &Module,
        id: InstructionId,
    ) -> Result<Option<(Relocation, Option<BoundRange>, Value)>, Error> {
        let Some(call) = Call::of(module, &module[id]) else { return Ok(None) };
        if !matches!(call.operation.role(), Some(Role::HANDLE_FROM_ID | Role::HANDLE_FROM_BINDING)) {
            return Ok(None);
        }
        let unknown = || {
            Error::unsupported(format_args!("a call of {} does not name its resource by a constant", call.operation))
        };
        let (relocation, range, index) = match Handle::of(module, id.into()).source {
            HandleSource::Id { class, id, index } => {
                (self.by_id.get(&(class, module.unsigned(id).ok_or_else(unknown)? as u32)), None, index)
            }
            HandleSource::Range { range, index } => {
                (self.by_range.get(&(range.class, range.space, range.first)), Some(range), index)
            }
            _ => return Err(unknown()),
        };
        Ok(relocation.map(|relocation| (*relocation, range, index)))
    }
}

/// How often each instruction's result is used, by debug information too.
fn count_uses(module: &Module) -> Vec<u32> {
    let mut uses = vec![0; module.instruction_count()];
    for id in module.functions().flat_map(|function| module[function].instructions()) {
        module[id].for_each_value(|value| {
            let wrapped =
                if let Value::Metadata(wrapper) = value { module.wrapped_value(wrapper) } else { Some(value) };
            if let Some(Value::Instruction(used)) = wrapped {
                uses[used.index()] += 1;
            }
        });
    }
    uses
}

/// `index + distance`. Compilers add the first register to a dynamic index, and if nothing else uses that sum it is
/// changed in place. Otherwise a new sum joins `instructions`.
fn shifted(
    module: &mut Module,
    index: Value,
    distance: u32,
    uses: &[u32],
    instructions: &mut Vec<InstructionId>,
) -> Result<Value, Error> {
    let ty = module.type_of(index);
    let sum = |module: &mut Module, left: Value, number: u32| {
        let right = module.add_integer(ty, number);
        Instruction::Binary { left, right, operator: BinaryOperator::ADD, flags: Default::default() }
    };
    if distance == 0 {
        return Ok(index);
    }
    if let Some(number) = module.unsigned(index) {
        return Ok(module.add_integer(ty, (number as u32).wrapping_add(distance)));
    }
    if let Value::Instruction(id) = index
        && let Instruction::Binary { left, right, operator: BinaryOperator::ADD, .. } = module[id]
        && let (Some(first), Some(1)) = (module.unsigned(right), uses.get(id.index()))
    {
        module[id] = sum(module, left, (first as u32).wrapping_add(distance));
        return Ok(index);
    }
    let instruction = sum(module, index, distance);
    let id = module.add_instruction(instruction)?;
    instructions.push(id);
    Ok(id.into())
}

fn moved_range(range: BoundRange, relocation: &Relocation, distance: u32) -> BoundRange {
    let last = if relocation.count.is_some() { range.last.wrapping_add(distance) } else { range.last };
    BoundRange { first: relocation.to_register, last, space: relocation.to_space, ..range }
}
