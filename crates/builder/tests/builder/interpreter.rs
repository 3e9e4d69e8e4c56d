//! Runs the integer code of a shader, to see what it computes and which addresses it uses.

use std::collections::HashMap;

use dxschema_dxil::operation::{Call, Operation};
use dxschema_dxil::{BinaryOperator, BlockId, Instruction, Module, Predicate, Value};

/// Each call that the thread with this id makes to `traced`, with its integer operands. All that it loads is 0.
pub fn trace(module: &Module, thread: u32, traced: Operation) -> Vec<Vec<u32>> {
    let main = &module[module.function("main").unwrap()];
    let (mut values, mut calls) = (HashMap::<Value, u32>::new(), Vec::new());
    let (mut block, mut before) = (BlockId::default(), BlockId::default());
    loop {
        // All `phi`s of a block read their values at once.
        let (on_entry, current) = (values.clone(), block);
        for &id in &main[current].instructions {
            let read =
                |from: &HashMap<_, _>, value| module.unsigned(value).map(|it| it as u32).or(from.get(&value).copied());
            let get = |value| read(&values, value).unwrap();
            let result = match &module[id] {
                Instruction::Phi { incoming, .. } => {
                    read(&on_entry, incoming.iter().find(|it| it.block == before).unwrap().value)
                }
                &Instruction::Binary { left, right, operator, .. } => Some(match operator {
                    BinaryOperator::ADD => get(left).wrapping_add(get(right)),
                    BinaryOperator::MUL => get(left).wrapping_mul(get(right)),
                    BinaryOperator::AND => get(left) & get(right),
                    BinaryOperator::LOGICAL_SHIFT_RIGHT => get(left) >> get(right),
                    other => panic!("no test computes {other}"),
                }),
                &Instruction::Compare { left, right, predicate, .. } => Some(u32::from(match predicate {
                    Predicate::EQUAL => get(left) == get(right),
                    Predicate::UNSIGNED_LESS => get(left) < get(right),
                    other => panic!("no test compares for {other}"),
                })),
                Instruction::ExtractValue { .. } => Some(0),
                Instruction::Return { .. } => return calls,
                other if other.ends_block() => {
                    before = current;
                    block = match other {
                        &Instruction::Branch { yes, no, condition } => [no, yes][get(condition) as usize],
                        Instruction::Switch { value, otherwise, cases } => cases
                            .iter()
                            .find(|case| get(case.value) == get(*value))
                            .map_or(*otherwise, |case| case.target),
                        jump => jump.successors().next().unwrap(),
                    };
                    None
                }
                other => {
                    let call = Call::of(module, other).unwrap();
                    if call.operation == traced {
                        calls.push(call.arguments.iter().filter_map(|&value| read(&values, value)).collect());
                    }
                    (call.operation == Operation::THREAD_ID).then_some(thread)
                }
            };
            values.extend(result.map(|result| (id.into(), result)));
        }
    }
}
