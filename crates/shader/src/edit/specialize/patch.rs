//! Puts constants in the place of what a program reads.

use std::collections::HashMap;

use dxschema_dxil::operation::Input;
use dxschema_dxil::{BinaryOperator, CastOperator, Constant, Instruction, InstructionId, Module, Predicate};
use dxschema_dxil::{Type, TypeId, Value};
use dxschema_reflect::metadata::Resource;
use dxschema_runtime::{Error, Result};

use super::members::Slot;
use super::reads::{Read, Reads};

/// A scalar of a buffer, with its value.
pub(super) struct Fixed {
    /// The buffer's place among the resources.
    pub resource: usize,
    /// Which buffer of an array, or `None` for all.
    pub element: Option<u32>,
    pub slot: Slot,
    pub bits: u64,
}

impl Fixed {
    /// Its first bit in the buffer, and how many it has.
    fn span(&self) -> (u64, u32) {
        let (skipped, width) = self.slot.field.map_or((0, 8 * self.slot.scalar.size()), |it| (it.offset, it.width));
        (8 * u64::from(self.slot.offset) + u64::from(skipped), width.clamp(1, 64))
    }
}

/// Makes each read that may reach a fixed scalar test whether it does. Folding decides the tests on constants.
pub(super) fn replace(module: &mut Module, reads: &Reads, resources: &[Resource], mut fixed: Vec<Fixed>) -> Result<()> {
    fixed.sort_by_key(|it| (it.resource, it.span()));
    refuse_overlaps(&fixed)?;
    let mut added: HashMap<InstructionId, Vec<InstructionId>> = HashMap::new();
    for read in &reads.0 {
        let mut patch =
            Patch { module, read, first_register: resources[read.resource].binding.register, added: Vec::new() };
        let mut value = None;
        for scalar in fixed.iter().filter(|it| it.resource == read.resource) {
            value = patch.apply(scalar, value)?.or(value);
        }
        if let Some(value) = value {
            added.insert(read.id, patch.added);
            // The read keeps its id, and so its users. It now only passes the value on.
            module[read.id] =
                Instruction::Select { yes: value, no: value, condition: module.add_integer(TypeId::I1, 1) };
        }
    }
    for function in module.functions().collect::<Vec<_>>() {
        for block in &mut module[function].blocks {
            let with_patch = |&id: &InstructionId| added.remove(&id).into_iter().flatten().chain([id]);
            block.instructions = block.instructions.iter().flat_map(with_patch).collect();
        }
    }
    Ok(())
}

fn refuse_overlaps(sorted: &[Fixed]) -> Result<()> {
    for (place, one) in sorted.iter().enumerate() {
        let end = one.span().0 + u64::from(one.span().1);
        let mut later = sorted[place + 1..].iter().take_while(|it| it.resource == one.resource && it.span().0 < end);
        if later.any(|other| one.element.zip(other.element).is_none_or(|(a, b)| a == b)) {
            return Err(Error::invalid(format_args!("the constant at byte {} is set twice", one.slot.offset)));
        }
    }
    Ok(())
}

/// The instructions that go before one read.
struct Patch<'a> {
    module: &'a mut Module,
    read: &'a Read,
    first_register: u32,
    added: Vec<InstructionId>,
}

impl Patch<'_> {
    fn add(&mut self, instruction: Instruction) -> Result<Value> {
        let id = self.module.add_instruction(instruction)?;
        self.added.push(id);
        Ok(id.into())
    }

    /// What the read gives once `fixed` counts, if it can reach that. `before` is what earlier scalars have made of it.
    fn apply(&mut self, fixed: &Fixed, before: Option<Value>) -> Result<Option<Value>> {
        let (read, (first, width)) = (self.read, fixed.span());
        let own_position = u64::from(fixed.slot.offset / read.unit);
        let Some(position) = self.module.unsigned(read.position).or(fixed.slot.may_be_indexed.then_some(own_position))
        else {
            return Ok(None);
        };
        let moved = |bits: u64| match i128::from(first) - i128::from(8 * read.start(position)) {
            left @ 0..64 => bits << left,
            right @ -63..0 => bits >> -right,
            _ => 0,
        };
        let whole = u64::MAX >> (64 - 8 * read.size.min(8));
        let (mask, bits) = (moved(u64::MAX >> (64 - width)) & whole, moved(fixed.bits) & whole);
        if mask == 0 {
            return Ok(None);
        }
        let old = before.map_or_else(|| self.add(self.module[read.id].clone()), Ok)?;
        let mut new = if mask == whole { self.constant(bits) } else { self.merged(old, mask, bits)? };
        new = self.if_equal(read.position, position as u32, new, old)?;
        if let Some(element) = fixed.element {
            let register = read
                .register
                .ok_or_else(|| Error::unsupported("in a library, all buffers of an array must be set alike"))?;
            new = self.if_equal(register, self.first_register.wrapping_add(element), new, old)?;
        }
        Ok(Some(new))
    }

    fn constant(&mut self, bits: u64) -> Value {
        let ty = self.module.type_of(self.read.id);
        // A `half` of minimum precision is stored as a `float`.
        let stored = Input::Float(f32::from_bits(bits as u32).into());
        let narrowed = (ty == TypeId::HALF && self.read.size == 4).then(|| stored.to_value(self.module, ty)).flatten();
        narrowed.unwrap_or_else(|| match self.module[ty].is_float() {
            true => self.module.add_constant(ty, Constant::Float { bits, high: 0 }),
            false => self.module.add_integer(ty, bits as i64),
        })
    }

    /// `old` with some of its bits replaced, as for a bit field.
    fn merged(&mut self, old: Value, mask: u64, bits: u64) -> Result<Value> {
        let ty = self.module.type_of(old);
        let word = self.module.add_type(Type::Integer { bits: self.module[ty].bits().unwrap_or(32) });
        let mut left = self.add(Instruction::Cast { value: old, to: word, operator: CastOperator::BITCAST })?;
        for (operator, number) in [(BinaryOperator::AND, !mask), (BinaryOperator::OR, bits)] {
            let right = self.module.add_integer(word, number as i64);
            left = self.add(Instruction::Binary { left, right, operator, flags: Default::default() })?;
        }
        self.add(Instruction::Cast { value: left, to: ty, operator: CastOperator::BITCAST })
    }

    fn if_equal(&mut self, left: Value, number: u32, yes: Value, no: Value) -> Result<Value> {
        let right = self.module.add_integer(self.module.type_of(left), number);
        let condition =
            self.add(Instruction::Compare { left, right, predicate: Predicate::EQUAL, flags: Default::default() })?;
        self.add(Instruction::Select { yes, no, condition })
    }
}
