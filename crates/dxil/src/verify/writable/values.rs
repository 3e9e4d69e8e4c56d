//! Types, constants and attributes.

use super::{Checker, Problem, require};
use crate::generated::instructions::ExpressionCode;
use crate::{ArithmeticFlags, Attribute, AttributesId, Constant, ConstantId, Instruction, Type, TypeError, TypeId};
use crate::{Value, wide};

impl Checker<'_> {
    /// Parts come before what they are in, but for a structure that was read or parsed, which is sound.
    pub(super) fn find_bad_types(&mut self) {
        for id in self.module.types() {
            let own = self.module.type_problem(&self.module[id]).map(TypeError::plain);
            if let Some(error) = own.or_else(|| self.module[id].parts().find_map(|part| self.ty(part).err())) {
                self.bad_types.insert(id, error);
            }
        }
    }

    pub(super) fn find_bad_constants(&mut self) {
        for id in (0..self.module.constant_count()).map(ConstantId::new) {
            if let Err(error) = self.own_constant(self.module.type_of(id), &self.module[id]) {
                self.bad_constants.insert(id, error);
            }
        }
    }

    #[inline]
    pub(super) fn ty(&self, ty: TypeId) -> Problem {
        if self.bad_types.is_empty() { Ok(()) } else { self.bad_types.get(&ty).cloned().map_or(Ok(()), Err) }
    }

    /// A value that must belong to no function.
    #[inline]
    pub(super) fn constant(&self, value: Value) -> Problem {
        match value {
            Value::Constant(_) if self.bad_constants.is_empty() => Ok(()),
            Value::Constant(id) => self.bad_constants.get(&id).cloned().map_or(Ok(()), Err),
            Value::Function(id) => require(self.has_function[id.index()], "it uses a function that was removed"),
            Value::Global(id) => require(self.has_global[id.index()], "it uses a global variable that was removed"),
            Value::Alias(_) => Ok(()),
            Value::Instruction(_) | Value::Argument(_) => require(false, "it holds a value that belongs to a function"),
            Value::Metadata(_) | Value::Label(_) => require(false, "metadata or a label can only be an argument"),
        }
    }

    fn own_constant(&self, ty: TypeId, constant: &Constant) -> Problem {
        let module = self.module;
        self.ty(ty)?;
        module.check_constant(ty, constant)?;
        match constant {
            Constant::Aggregate { elements } => elements.iter().try_for_each(|&part| self.constant(part)),
            Constant::Expression { instruction } => self.expression(ty, instruction),
            Constant::WideInteger { words } => {
                // A negative number is stored in all of its type's words.
                let is_negative = words.last().is_some_and(|&last| (last as i64) < 0);
                let count =
                    if is_negative { module[ty].bits().unwrap_or(0).div_ceil(64) as usize } else { words.len() };
                require(count <= wide::MAX_WORDS, "an integer has more than the limit of 4096 bits")
            }
            &Constant::BlockAddress { function, block } => {
                self.constant(function.into())?;
                let exists = (1..module[function].blocks.len()).contains(&block.index());
                require(exists, "a constant is the address of an entry block, or of one that does not exist")
            }
            _ => Ok(()),
        }
    }

    fn expression(&self, ty: TypeId, instruction: &Instruction) -> Problem {
        let module = self.module;
        instruction.values().try_for_each(|part| self.constant(part))?;
        self.qualifiers(instruction, 0)?;
        let has_record = ExpressionCode::values().iter().any(|code| code.computes() == instruction.code());
        require(has_record, "a constant cannot hold this kind of instruction")?;
        match *instruction {
            Instruction::Binary { flags, .. } | Instruction::Compare { flags, .. } => {
                require(!flags.intersects(ArithmeticFlags::FAST_MATH), "a constant cannot have fast-math flags")
            }
            Instruction::Select { condition, .. } => {
                let is_alike = module.lanes(module.type_of(condition)) == module.lanes(ty);
                require(is_alike, "a constant `select` needs a condition as long as its values")
            }
            Instruction::Shuffle { mask, .. } => {
                require(module.scalar_type(module.type_of(mask)) == TypeId::I32, "a mask must be a vector of `i32`")
            }
            _ => Ok(()),
        }
    }

    #[inline]
    pub(super) fn attributes(&self, list: AttributesId) -> Problem {
        self.module[list].all().iter().try_for_each(|(_, attribute)| match attribute {
            Attribute::Known(kind, bytes) => require(
                kind.is_known() && kind.has_number() == (*bytes != 0),
                "an attribute is unknown, lacks its number, or has one that it does not take",
            ),
            Attribute::Text { key, value } => {
                require(!key.contains(&0) && !value.contains(&0), "the text of an attribute cannot hold a NUL")
            }
        })
    }

    /// Whether a type is one that values have, and not `void`, `label`, `metadata` or that of a function.
    #[inline]
    pub(super) fn value_type(&self, ty: TypeId) -> Problem {
        self.ty(ty)?;
        if Type::is_storable(&self.module[ty]) {
            Ok(())
        } else {
            Err(TypeError::new("no value can have this type", ty))
        }
    }
}
