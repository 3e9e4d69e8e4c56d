//! Moves the registers in the instructions that make handles.
//!
//! Before shader model 6.6 such an instruction names its resource by id, and from then on by its range. Its index counts
//! from register 0 either way. A library's instructions name a global variable, and need no change.

use std::collections::BTreeMap;

use dxschema_dxil::operation::{BoundRange, Call, Role};
use dxschema_dxil::{BinaryOperator, BlockId, Constant, FunctionId, Instruction, InstructionId, Module, TypeId, Value};
use dxschema_runtime::resources::ResourceClass;

use super::Error;
use crate::relocation::Relocation;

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
                let new_index = shifted(module, index, distance, uses, &mut instructions)?;
                let new_range = range.map(|range| moved_range(module, range, &relocation, distance));
                set_argument(module, id, "index", new_index);
                new_range.into_iter().for_each(|range| set_argument(module, id, "bind", range));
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
    ) -> Result<Option<(Relocation, Option<Value>, Value)>, Error> {
        let Some(call) = Call::of(module, &module[id]) else { return Ok(None) };
        let unknown =
            || Error::new(format_args!("a call of {} does not name its resource by a constant", call.operation));
        let number =
            |name: &str| call.argument(name).and_then(|it| module.unsigned(it)).map(|it| it as u32).ok_or_else(unknown);
        let range = call.argument("bind");
        let relocation = match call.operation.role() {
            Some(Role::HANDLE_FROM_ID) => {
                self.by_id.get(&(ResourceClass(number("resourceClass")?), number("rangeId")?))
            }
            Some(Role::HANDLE_FROM_BINDING) => {
                let range = range.and_then(|range| BoundRange::of(module, range)).ok_or_else(unknown)?;
                self.by_range.get(&(range.class, range.space, range.first))
            }
            _ => None,
        };
        Ok(relocation.zip(call.argument("index")).map(|(relocation, index)| (*relocation, range, index)))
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
    let id = module.add_instruction(instruction).map_err(Error::new)?;
    instructions.push(id);
    Ok(id.into())
}

fn moved_range(module: &mut Module, range: Value, relocation: &Relocation, distance: u32) -> Value {
    let old_last = BoundRange::of(module, range).map_or(u32::MAX, |range| range.last);
    let last = if relocation.count.is_some() { old_last.wrapping_add(distance) } else { old_last };
    let numbers = [relocation.to_register, last, relocation.to_space, relocation.class.0];
    let ty = module.type_of(range);
    let members: Vec<TypeId> = module[ty].parts().collect();
    let elements = members.into_iter().zip(numbers).map(|(ty, number)| module.add_integer(ty, number)).collect();
    module.add_constant(ty, Constant::Aggregate { elements })
}

fn set_argument(module: &mut Module, id: InstructionId, name: &str, value: Value) {
    let operands = Call::of(module, &module[id]).map(|call| call.operation.operands()).unwrap_or_default();
    if let (Some(place), Instruction::Call { arguments, .. }) =
        (operands.iter().position(|it| it.name == name), &mut module[id])
    {
        // The opcode comes first.
        arguments[1 + place] = value;
    }
}
