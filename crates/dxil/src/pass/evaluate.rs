//! What one of LLVM's instructions gives, where its operands tell.

use dxschema_runtime::shader_flags::ModuleFlags;

use super::{exact, operations};
use crate::dx::Reader;
use crate::dx::records::{EntryPoint, NamedNode};
use crate::dx::tags::Property;
use crate::operation::is_operation;
use crate::{ArithmeticFlags, BinaryOperator, CastOperator, Constant, Instruction, InstructionId, Module, Predicate};
use crate::{TypeId, Value};

pub(super) struct Evaluator {
    /// The module was compiled for strict IEEE rules, so everything is `precise`.
    is_strict: bool,
}

impl Evaluator {
    pub fn new(module: &Module) -> Self {
        let reader = Reader::new(module);
        let entry =
            reader.named(NamedNode::ENTRY_POINTS).next().and_then(|link| reader.record::<EntryPoint>(link).ok());
        let is_strict =
            |tag| matches!(tag, Ok(Property::Flags { flags }) if flags.contains(ModuleFlags::DISABLE_MATH_REFACTORING));
        Self { is_strict: entry.is_some_and(|entry| reader.tags(entry.properties).any(is_strict)) }
    }

    /// A constant or an operand that equals the result, once `best` has replaced the operands.
    pub fn evaluate(
        &self,
        module: &mut Module,
        id: InstructionId,
        mut best: impl FnMut(Value) -> Value,
    ) -> Option<Value> {
        use Instruction as I;
        let (mut instruction, ty) = (module[id].clone(), module.type_of(id));
        instruction.for_each_value_mut(|value| *value = best(*value));
        let is_precise = self.is_strict || module.attachment(id, "dx.precise").is_some();
        match instruction {
            I::Binary { left, right, operator, flags } if operator.is_float() => {
                let is_fast = flags.contains(ArithmeticFlags::FAST) && !is_precise;
                float_arithmetic(module, operator, left, right)
                    .or_else(|| float_identity(module, operator, left, right).filter(|_| is_fast))
            }
            I::Binary { left, right, operator, .. } => {
                integer_identity(module, operator, left, right).or_else(|| computed(module, ty, instruction))
            }
            I::Compare { left, right, predicate, .. } if predicate.float_name().is_some() => {
                exact::number(module, left).and(exact::number(module, right))?;
                computed(module, ty, instruction)
            }
            I::Compare { left, right, predicate, .. } => {
                let known = comparison_identity(module, predicate, left, right).filter(|_| ty == TypeId::I1);
                known.map(|holds| module.add_integer(ty, holds)).or_else(|| computed(module, ty, instruction))
            }
            I::Cast { value, to, .. } if module.type_of(value) == to => Some(value),
            I::Cast { value, to, operator } => cast(module, operator, value, to),
            I::Select { yes, no, .. } if yes == no => Some(yes),
            I::Select { yes, no, condition } => Some(if module.unsigned(condition)? == 1 { yes } else { no }),
            I::ExtractElement { .. } | I::ExtractValue { .. } => computed(module, ty, instruction),
            I::ElementPointer { pointer: Value::Global(_), ref indices, .. } => {
                let is_known = indices.iter().all(|&index| module.signed(index).is_some());
                is_known.then(|| module.add_constant(ty, Constant::Expression { instruction: Box::new(instruction) }))
            }
            I::Load { pointer, volatile: false, .. } => loaded(module, pointer),
            I::Call { callee: Value::Function(callee), .. } if is_operation(module, callee) => {
                operations::evaluate(module, &instruction, ty, is_precise)
            }
            _ => None,
        }
    }
}

/// What LLVM makes of an instruction on constants, if that is a number.
fn computed(module: &mut Module, ty: TypeId, instruction: Instruction) -> Option<Value> {
    if !instruction.values().all(|value| module.constant(value).is_some() && !module.is_undef(value)) {
        return None;
    }
    module.folded(ty, &instruction).filter(|&result| module.number_bits(result).is_some())
}

fn float_arithmetic(module: &mut Module, operator: BinaryOperator, left: Value, right: Value) -> Option<Value> {
    let (a, b) = (exact::number(module, left)?, exact::number(module, right)?);
    let result = match operator {
        BinaryOperator::FLOAT_ADD => exact::sum(a, b),
        BinaryOperator::FLOAT_SUB => exact::sum(a, -b),
        BinaryOperator::FLOAT_MUL => exact::product(a, b),
        // A GPU may multiply by the reciprocal.
        BinaryOperator::FLOAT_DIV if exact::logarithm(b.abs()).is_some() => {
            exact::product(a, exact::within(module.type_of(left), 1.0 / b)?)
        }
        _ => None,
    };
    exact::constant(module, module.type_of(left), result?)
}

/// These hold only if no operand is infinite or NaN, and the sign of zero does not matter.
fn float_identity(module: &Module, operator: BinaryOperator, left: Value, right: Value) -> Option<Value> {
    use BinaryOperator as B;
    let with_constant = |value: Value, constant: Value| match (operator, module.float(constant)?) {
        (B::FLOAT_ADD | B::FLOAT_SUB, 0.0) | (B::FLOAT_MUL | B::FLOAT_DIV, 1.0) => Some(value),
        (B::FLOAT_MUL, 0.0) => Some(constant),
        _ => None,
    };
    let commutes = matches!(operator, B::FLOAT_ADD | B::FLOAT_MUL);
    with_constant(left, right).or_else(|| with_constant(right, left).filter(|_| commutes))
}

fn integer_identity(module: &mut Module, operator: BinaryOperator, left: Value, right: Value) -> Option<Value> {
    use BinaryOperator as B;
    let commutes = matches!(operator, B::ADD | B::MUL | B::AND | B::OR | B::XOR);
    let (left, right) = if commutes && module.signed(left).is_some() { (right, left) } else { (left, right) };
    let shifts = matches!(operator, B::SHIFT_LEFT | B::LOGICAL_SHIFT_RIGHT | B::ARITHMETIC_SHIFT_RIGHT);
    let divides = matches!(operator, B::UNSIGNED_DIV | B::SIGNED_DIV | B::UNSIGNED_REM | B::SIGNED_REM);
    let number = match (operator, module.signed(right)) {
        // Direct3D gives all ones, and validation refuses the instruction.
        (_, Some(0)) if divides => -1,
        (B::MUL | B::AND, Some(0)) | (B::OR, Some(-1)) => return Some(right),
        (_, Some(0)) | (B::MUL | B::UNSIGNED_DIV | B::SIGNED_DIV, Some(1)) | (B::AND, Some(-1)) => return Some(left),
        (B::UNSIGNED_REM | B::SIGNED_REM, Some(1)) => 0,
        _ if shifts && module.signed(left) == Some(0) => 0,
        _ => return None,
    };
    Some(module.add_integer(module.type_of(left), number))
}

/// No unsigned number is below zero.
fn comparison_identity(module: &Module, predicate: Predicate, left: Value, right: Value) -> Option<bool> {
    match (predicate, module.signed(left), module.signed(right)) {
        (Predicate::UNSIGNED_LESS, _, Some(0)) | (Predicate::UNSIGNED_GREATER, Some(0), _) => Some(false),
        (Predicate::UNSIGNED_GREATER_OR_EQUAL, _, Some(0)) | (Predicate::UNSIGNED_LESS_OR_EQUAL, Some(0), _) => {
            Some(true)
        }
        _ => None,
    }
}

fn cast(module: &mut Module, operator: CastOperator, value: Value, to: TypeId) -> Option<Value> {
    use CastOperator as C;
    let whole = |number: i128| Some(number as f64).filter(|&near| near as i128 == number);
    let number = match operator {
        C::FLOAT_TRUNCATE | C::FLOAT_EXTEND => exact::number(module, value)?,
        C::SIGNED_TO_FLOAT => whole(module.signed(value)?.into())?,
        C::UNSIGNED_TO_FLOAT => whole(module.unsigned(value)?.into())?,
        C::FLOAT_TO_SIGNED | C::FLOAT_TO_UNSIGNED => {
            let (number, count) =
                (exact::number(module, value)? as i128, 1 << module[to].bits().filter(|&bits| bits <= 64)?);
            let range = if operator == C::FLOAT_TO_SIGNED { -count / 2..count / 2 } else { 0..count };
            return range.contains(&number).then(|| module.add_integer(to, number as i64));
        }
        _ => return computed(module, to, Instruction::Cast { value, to, operator }),
    };
    exact::constant(module, to, number)
}

/// An element of a constant table.
fn loaded(module: &mut Module, pointer: Value) -> Option<Value> {
    let (global, indices) = match (pointer, module.definition(pointer)) {
        (Value::Global(global), _) => (global, Vec::new()),
        (
            Value::Constant(_),
            Some(&Instruction::ElementPointer { pointer: Value::Global(global), ref indices, .. }),
        ) => {
            let (&first, rest) = indices.split_first()?;
            (global, (module.signed(first)? == 0).then(|| rest.to_vec())?)
        }
        _ => return None,
    };
    // DXC's own tables, such as `dx.break.cond`, are there to keep code from being folded.
    let is_table = module[global].is_constant
        && module[global].symbol.linkage.is_local()
        && !module.name(global).0.starts_with(b"dx.");
    let whole = module[global].initializer.filter(|_| is_table)?;
    let element = indices.into_iter().try_fold(whole, |outer, index| module.element(outer, module.unsigned(index)?))?;
    module.number_bits(element).map(|_| element)
}
