//! The type table.

use super::Reader;
use super::fields::Fields;
use super::symbols::Names;
use crate::bitstream::{Cursor, MAX_RECORDS, Record, Result, malformed};
use crate::generated::types::{TypeAside, TypeCode, TypePartMut};
use crate::model::Span;
use crate::{MAX_NESTING, NameId, Type, TypeId};

impl Reader {
    /// The type with this number.
    #[inline]
    pub(super) fn ty(&self, number: u64, bit: usize) -> Result<TypeId> {
        let found = self.types.get(number as u32 as usize).copied().flatten();
        found.ok_or_else(|| malformed!(bit, "there is no type {number}"))
    }

    /// Inside the table, a later number is a named structure.
    #[inline]
    fn part(&mut self, number: u64, bit: usize) -> Result<TypeId> {
        match self.types.get_mut(number as u32 as usize) {
            Some(Some(ty)) => Ok(*ty),
            Some(later) => Ok(*later.insert(self.module.add_type(Type::Opaque { name: Some(NameId::default()) }))),
            None => Err(malformed!(bit, "there is no type {number}")),
        }
    }

    pub(super) fn read_types(&mut self, cursor: &mut Cursor<'_>, record: &mut Record) -> Result<()> {
        if !self.types.is_empty() {
            return Err(malformed!(cursor.position(), "the module has a second type table"));
        }
        let (mut count, mut name, mut names) = (0, NameId::default(), Names::default());
        let mut has_forward = false;
        while self.next_record(cursor, record)? {
            let mut is_named = true;
            let code = match TypeAside(record.code) {
                TypeAside::COUNT => {
                    let [claimed] = record.first("the number of types")?;
                    if claimed > MAX_RECORDS.min(cursor.left() / 2) as u64 || claimed < self.types.len() as u64 {
                        return Err(malformed!(record.bit, "the type table cannot have {claimed} types"));
                    }
                    self.types.resize(claimed as usize, None);
                    continue;
                }
                TypeAside::NAME => {
                    name = NameId(Span::push(&mut self.module.text, record.bytes(0)));
                    continue;
                }
                TypeAside::LITERAL_STRUCT => {
                    is_named = false;
                    TypeCode::STRUCT
                }
                TypeAside::OLD_FUNCTION => {
                    record.first::<3>("a function type")?;
                    record.operands.remove(1);
                    TypeCode::FUNCTION
                }
                _ => TypeCode(record.code),
            };
            let ty = self.read_type(code, record, is_named.then_some(&mut name))?;
            let Some(&promised) = self.types.get(count) else {
                return Err(malformed!(record.bit, "the type table has more than the {count} types that it claims"));
            };
            has_forward |= promised.is_some();
            self.types[count] = Some(match promised {
                _ if ty.name().is_some() => self.define_struct(ty, promised, &mut names),
                None => self.module.add_type(ty),
                Some(_) => return Err(malformed!(record.bit, "only a named structure may be used before its record")),
            });
            count += 1;
        }
        if count != self.types.len() {
            return Err(malformed!(record.bit, "the type table claims {} types, but has {count}", self.types.len()));
        }
        // Without a structure that is used before its record, each type is at most one deeper than those before it.
        match (has_forward || count > MAX_NESTING).then(|| self.module.too_deep_type()).flatten() {
            Some(_) => {
                Err(malformed!(record.bit, "a type contains itself, or nests deeper than the limit of {MAX_NESTING}"))
            }
            None => Ok(()),
        }
    }

    #[inline]
    fn read_type(&mut self, code: TypeCode, record: &Record, mut name: Option<&mut NameId>) -> Result<Type> {
        let bit = record.bit;
        let mut ty = Type::new(code).ok_or_else(|| malformed!(bit, "{} is not the code of a type", code.0))?;
        let mut fields = Fields::of(record);
        for index in 0..code.operands().len() {
            match ty.operand_mut(index) {
                // A pointer may leave its address space out.
                Some(TypePartMut::Number(_)) if code == TypeCode::POINTER && fields.rest.len() != 1 => {}
                Some(TypePartMut::Number(number)) => *number = fields.next()?.try_into().unwrap_or(u32::MAX),
                Some(TypePartMut::Length(length)) => *length = fields.next()?,
                Some(TypePartMut::Flag(flag)) => *flag = fields.next()? != 0,
                Some(TypePartMut::Type(part)) => *part = self.part(fields.next()?, bit)?,
                Some(TypePartMut::Types(parts)) => {
                    parts.reserve_exact(fields.rest.len());
                    for &number in fields.take_rest() {
                        parts.push(self.part(number, bit)?);
                    }
                }
                Some(TypePartMut::Name(own)) => *own = name.take().map(std::mem::take),
                None => {}
            }
        }
        let is_odd = code == TypeCode::OPAQUE && fields.rest.len() != 1;
        match self.module.type_problem(&ty).or(is_odd.then_some("an opaque type needs exactly one operand")) {
            Some(problem) => Err(malformed!(bit, "{problem}")),
            None => Ok(ty),
        }
    }

    /// DXC merges a structure with an earlier one of the same name and members, and renames it if only the name is equal.
    fn define_struct(&mut self, mut ty: Type, promised: Option<TypeId>, names: &mut Names) -> TypeId {
        let module = &mut self.module;
        let id = promised.unwrap_or(TypeId::new(module.types.len()));
        if !module.is_partial
            && let Type::Struct { name: Some(name), .. } | Type::Opaque { name: Some(name) } = &mut ty
            && let Some(earlier) = names.claim(module, name, id.index(), b".")
            && let (Type::Struct { packed, members, .. }, None) = (&ty, promised)
            && let Type::Struct { packed: other_packed, members: other_members, .. } = &module[TypeId::new(earlier)]
            && (packed, members) == (other_packed, other_members)
        {
            // The renamed one keeps its id, which its new name refers to.
            module.add_type(ty);
            return TypeId::new(earlier);
        }
        match promised {
            Some(id) => *module.types.unshared_mut(id.index()) = ty,
            None => _ = module.add_type(ty),
        }
        id
    }
}
