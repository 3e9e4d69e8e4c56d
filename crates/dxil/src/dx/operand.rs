//! Reads one operand as the kind that its row gives it.

use dxschema_runtime::Name;

use super::operands::{DxKind, DxKindMut, DxOperand};
use super::reader::Source;
use super::{Error, Link, Reader, Result};
use crate::{Constant, Type, TypeId, Value};

impl<'m> Reader<'m> {
    #[inline(always)]
    pub(super) fn fill(
        &self,
        source: Source<'m>,
        index: usize,
        operand: &DxOperand,
        slot: Option<DxKindMut<'_>>,
    ) -> Result<()> {
        let integer = || self.integer(source, index, Some(operand));
        let wrong = || self.expected(source, index, Some(operand), operand.kind);
        let value = || self.value(source, index);
        match slot {
            Some(DxKindMut::Flag(flag)) => *flag = integer()? != 0,
            Some(DxKindMut::Byte(number)) => *number = integer()? as u8,
            Some(DxKindMut::Number(number)) => *number = integer()? as u32,
            Some(DxKindMut::Wide(number)) => *number = integer()?,
            Some(DxKindMut::ShaderKind(kind)) => kind.0 = integer()? as u32,
            Some(DxKindMut::ModuleFlags(flags)) => flags.0 = integer()?,
            Some(DxKindMut::ComponentType(ty)) => ty.0 = integer()? as u32,
            Some(DxKindMut::ResourceKind(kind)) => kind.0 = integer()? as u32,
            Some(DxKindMut::TessellatorDomain(domain)) => domain.0 = integer()? as u32,
            Some(DxKindMut::Text(text)) => *text = self.text(source, index, Some(operand))?,
            Some(DxKindMut::Constant(constant)) => *constant = value().ok_or_else(wrong)?,
            Some(DxKindMut::Type(ty)) => *ty = self.module.type_of(value().ok_or_else(wrong)?),
            Some(DxKindMut::Node(link)) => *link = self.link(source, index, Some(operand))?,
            Some(DxKindMut::NodeOrNull(_) | DxKindMut::Function(_)) if source.get(index).is_none() => {}
            Some(DxKindMut::NodeOrNull(link)) => *link = self.link(source, index, Some(operand))?,
            Some(DxKindMut::NodeIfRead(link)) => link.node = source.get(index),
            Some(DxKindMut::Rest(link)) => *link = source.skip(index).link,
            Some(DxKindMut::Ignored) | None => {}
            Some(slot) => self.fill_rare(source, index, operand, slot)?,
        }
        Ok(())
    }

    /// The kinds that are not worth a copy in the reader of each record.
    fn fill_rare(&self, source: Source<'m>, index: usize, operand: &DxOperand, slot: DxKindMut<'_>) -> Result<()> {
        let wrong = || self.expected(source, index, Some(operand), operand.kind);
        let node = || Ok(self.source(self.link(source, index, Some(operand))?, source.noun));
        match (slot, self.value(source, index)) {
            (DxKindMut::Function(function), Some(Value::Function(id))) => *function = Some(id),
            (DxKindMut::Float(number), Some(value)) => *number = self.module.float(value).ok_or_else(wrong)? as f32,
            (DxKindMut::Grid(sizes), _) => {
                let node = node()?;
                for (axis, size) in sizes.iter_mut().enumerate() {
                    *size = self.integer(node, axis, None)? as u32;
                }
            }
            (DxKindMut::Numbers(numbers), _) => {
                *numbers = self.each(node()?, |node, at| Ok(self.integer(node, at, None)? as u32))?;
            }
            (DxKindMut::Texts(texts), _) => *texts = self.each(node()?, |node, at| self.text(node, at, None))?,
            (DxKindMut::Bytes(bytes), Some(value)) => {
                *bytes = self.array(value, TypeId::I8, |byte| byte as u8)?.ok_or_else(wrong)?;
                if bytes.iter().all(|&byte| byte == 0) {
                    bytes.clear();
                    self.note(source.link, format_args!("{} has only zeros", source.noun));
                }
            }
            (DxKindMut::Words(words), Some(value)) => {
                *words = self.array(value, TypeId::I32, |word| word as u32)?.ok_or_else(wrong)?;
            }
            _ => return Err(wrong()),
        }
        Ok(())
    }

    #[inline]
    fn value(&self, source: Source<'m>, index: usize) -> Option<Value> {
        self.module.wrapped_value(source.get(index)?)
    }

    #[inline]
    pub(super) fn integer(&self, source: Source<'m>, index: usize, operand: Option<&DxOperand>) -> Result<u64> {
        // DXC takes the lowest word of a wider number.
        let lowest_word = |value: Value| match self.module.constant(value)? {
            Constant::WideInteger { words } => words.first().copied(),
            _ => None,
        };
        let number = self.value(source, index).and_then(|it| self.module.unsigned(it).or_else(|| lowest_word(it)));
        number.ok_or_else(|| self.expected(source, index, operand, DxKind::NUMBER))
    }

    /// Null is read as an empty node, and is a flaw.
    #[inline]
    pub(super) fn link(&self, source: Source<'m>, index: usize, operand: Option<&DxOperand>) -> Result<Link> {
        match source.get(index) {
            Some(node) if self.module.tuple(node).is_some() => Ok(node.into()),
            Some(_) => Err(self.expected(source, index, operand, DxKind::NODE)),
            None => {
                self.note(source.link, self.expected(source, index, operand, DxKind::NODE));
                Ok(Link::default())
            }
        }
    }

    fn text(&self, source: Source<'m>, index: usize, operand: Option<&DxOperand>) -> Result<Name> {
        let text = source.get(index).and_then(|id| self.module.string(id));
        let text = text.ok_or_else(|| self.expected(source, index, operand, DxKind::TEXT))?;
        self.charge(text.0.len())?;
        Ok(Name(text.0.to_vec()))
    }

    fn each<T>(&self, node: Source<'m>, read: impl Fn(Source<'m>, usize) -> Result<T>) -> Result<Vec<T>> {
        self.charge(node.operands.len().saturating_mul(size_of::<T>()))?;
        let mut items = Vec::with_capacity(node.operands.len());
        for at in 0..node.operands.len() {
            items.push(read(node, at)?);
        }
        Ok(items)
    }

    /// The numbers of a constant array of `element`.
    fn array<T>(&self, value: Value, element: TypeId, convert: fn(u64) -> T) -> Result<Option<Vec<T>>> {
        let module = self.module;
        let has_type = matches!(module[module.type_of(value)], Type::Array { element: own, .. } if own == element);
        Ok(match module.constant(value) {
            Some(Constant::Null) => {
                let length = module[module.type_of(value)].length().filter(|_| has_type).unwrap_or(0);
                let length = usize::try_from(length).unwrap_or(usize::MAX);
                self.charge(length.saturating_mul(size_of::<T>()))?;
                Some((0..length).map(|_| convert(0)).collect())
            }
            Some(Constant::Data { elements }) if has_type => {
                self.charge(elements.len().saturating_mul(size_of::<T>()))?;
                Some(elements.iter().copied().map(convert).collect())
            }
            // Mesa lists each number as a constant of its own.
            Some(Constant::Aggregate { elements }) if has_type => {
                self.charge(elements.len().saturating_mul(size_of::<T>()))?;
                elements.iter().map(|&number| module.unsigned(number).map(convert)).collect()
            }
            _ => None,
        })
    }

    #[cold]
    fn expected(&self, source: Source<'m>, index: usize, operand: Option<&DxOperand>, kind: DxKind) -> Error {
        let (noun, place, expected) = (source.noun, source.link.start as usize + index, kind.expected());
        let name = operand.map(|operand| format!(" ({})", operand.name.replace('_', " "))).unwrap_or_default();
        self.error(source.link, format_args!("in {noun}, operand {place}{name} is not {expected}"))
    }
}
