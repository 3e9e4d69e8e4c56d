//! Walks nodes as records, lists and tags.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::fmt;

use super::error::Details;
use super::operands::{DxKind, DxOperand, DxShape};
use super::records::{NamedNode, Record};
use super::{Error, Result, Tag};
use crate::{Constant, ConstantId, MetadataId, Module};

/// Any number of records can share one string or list, so what is copied out of a module has a bound. A library whose
/// every entry point shares two full signatures needs about a third of it.
const BYTES_FOR_ANY_MODULE: usize = 1 << 20;
const BYTES_PER_ITEM: usize = 256;

/// What to count for looking at one operand.
const VISIT: usize = 8;

/// Operands that have not been read yet: those of a node, or its last ones. The default, like null, has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Link {
    pub(super) node: Option<MetadataId>,
    pub(super) start: u32,
}

impl Link {
    /// The node, unless the link is null.
    pub const fn node(self) -> Option<MetadataId> {
        self.node
    }
}

/// The operands that a row is read from.
#[derive(Clone, Copy)]
pub(super) struct Source<'m> {
    pub link: Link,
    pub operands: &'m [Option<MetadataId>],
    /// What they describe, for messages.
    pub noun: &'static str,
}

impl Source<'_> {
    #[inline]
    pub fn skip(self, count: usize) -> Self {
        let link = Link { start: self.link.start + count as u32, ..self.link };
        Self { link, operands: self.operands.get(count..).unwrap_or_default(), ..self }
    }

    #[inline]
    pub fn get(self, index: usize) -> Option<MetadataId> {
        *self.operands.get(index)?
    }
}

impl From<MetadataId> for Link {
    fn from(node: MetadataId) -> Self {
        Self { node: Some(node), start: 0 }
    }
}

/// Reads the `dx.*` metadata of a module.
#[derive(Debug)]
pub struct Reader<'m> {
    pub(super) module: &'m Module,
    spent: Cell<usize>,
    /// It grows to the module's own when the first is spent, since that takes time to work out.
    limit: Cell<usize>,
    flaws: RefCell<BTreeSet<Error>>,
}

impl<'m> Reader<'m> {
    /// A reader that has read nothing.
    pub fn new(module: &'m Module) -> Self {
        Self { module, spent: Cell::new(0), limit: Cell::new(BYTES_FOR_ANY_MODULE), flaws: RefCell::default() }
    }

    /// The module that it reads.
    pub const fn module(&self) -> &'m Module {
        self.module
    }

    /// The operands of a named node. There are none if the module lacks it.
    pub fn named(&self, name: NamedNode) -> impl ExactSizeIterator<Item = Link> + use<'m> {
        let named = name.key_name().and_then(|key| self.module.named(key));
        let nodes = named.map_or(&[][..], |named| &named.nodes);
        if name.is_single() && named.is_some() && nodes.len() != 1 {
            let key = name.key_name().unwrap_or_default();
            self.note(Link::default(), format_args!("`{key}` has {} operands instead of one", nodes.len()));
        }
        nodes.iter().map(|&node| node.into())
    }

    /// The record in a named node that has one, such as `dx.shaderModel`.
    pub fn single<R: Record>(&self, name: NamedNode) -> Result<Option<R>> {
        self.named(name).next().map(|link| self.record(link)).transpose()
    }

    /// Reads a node as a record.
    #[inline]
    pub fn record<R: Record>(&self, link: Link) -> Result<R> {
        let (mut record, source) = (R::default(), self.source(link, R::CODE.noun()));
        self.count(source, R::CODE.operands(), DxShape::EXACT)?;
        for (index, operand) in R::CODE.operands().iter().enumerate() {
            self.fill(source, index, operand, record.operand_mut(index))?;
        }
        Ok(record)
    }

    /// Reads records that follow each other within one node.
    pub fn run<R: Record>(&self, link: Link) -> impl Iterator<Item = Result<R>> {
        let (all, size) = (self.source(link, R::CODE.noun()), R::CODE.operands().len());
        (0..all.operands.len()).step_by(size).map(move |start| {
            let (mut record, source) = (R::default(), all.skip(start));
            self.count(source, R::CODE.operands(), DxShape::OPEN)?;
            for (index, operand) in R::CODE.operands().iter().enumerate() {
                self.fill(source, index, operand, record.operand_mut(index))?;
            }
            Ok(record)
        })
    }

    /// The nodes that a node lists.
    pub fn list(&self, link: Link) -> impl ExactSizeIterator<Item = Result<Link>> {
        let source = self.source(link, "a list");
        (0..source.operands.len()).map(move |index| {
            self.charge(VISIT)?;
            self.link(source, index, None)
        })
    }

    /// One node of a list, unless the list is shorter.
    #[inline]
    pub fn item(&self, link: Link, index: usize) -> Result<Option<Link>> {
        let source = self.source(link, "a list");
        (index < source.operands.len()).then(|| self.link(source, index, None)).transpose()
    }

    /// The operands behind a link, as they are.
    #[inline]
    pub fn operands(&self, link: Link) -> &'m [Option<MetadataId>] {
        let all = link.node.and_then(|node| self.module.tuple(node)).unwrap_or_default();
        all.get(link.start as usize..).unwrap_or_default()
    }

    /// Reads a list of tags, without those that are unknown.
    #[inline]
    pub fn tags<T: Tag>(&self, link: Link) -> impl Iterator<Item = Result<T>> {
        self.placed_tags(link).map(|tag| tag.map(|(_, tag)| tag))
    }

    /// The same, each with the place of its value in the link's node.
    #[inline]
    pub fn placed_tags<T: Tag>(&self, link: Link) -> impl Iterator<Item = Result<(usize, T)>> {
        let source = self.source(link, T::NOUN);
        (0..source.operands.len()).step_by(2).filter_map(move |at| {
            let tag = self.tag(source.skip(at)).transpose()?;
            Some(tag.map(|tag| (link.start as usize + at + 1, tag)))
        })
    }

    /// Reads one tag whose operands follow it in its own node, as a subobject's do. `None` if it is unknown.
    pub fn variant<T: Tag>(&self, link: Link) -> Result<Option<T>> {
        let source = self.source(link, T::NOUN);
        let Some((tag, _, operands)) = self.blank(source)? else { return Ok(None) };
        self.filled(tag, source.skip(1), operands, DxShape::OPEN).map(Some)
    }

    /// Counts bytes that are about to be copied out of the module, and fails once they pass the bound.
    #[inline]
    pub fn charge(&self, bytes: usize) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(bytes));
        if self.spent.get() <= self.limit.get() { Ok(()) } else { self.raise_limit() }
    }

    /// An error about a node.
    #[cold]
    pub fn error(&self, link: Link, message: impl fmt::Display) -> Error {
        let bit = link.node.map_or(0, |node| self.module.bit_of(node));
        Error(Box::new(Details {
            node: link.node,
            bit,
            message: message.to_string(),
            is_unknown_tag: false,
            kind: Default::default(),
        }))
    }

    /// Keeps a flaw in a node that does not stop the reading.
    #[cold]
    pub fn note(&self, link: Link, message: impl fmt::Display) {
        self.flaws.borrow_mut().insert(self.error(link, message));
    }

    /// Keeps, as a flaw, a tag that is not known in its place.
    #[cold]
    pub fn note_tag(&self, link: Link, message: impl fmt::Display) {
        let mut error = self.error(link, message);
        error.0.is_unknown_tag = true;
        self.flaws.borrow_mut().insert(error);
    }

    /// What it has stepped over since the last call, each thing once. DXC refuses a module that has any.
    pub fn take_flaws(&self) -> Vec<Error> {
        self.flaws.take().into_iter().collect()
    }

    #[inline]
    pub(super) fn source(&self, link: Link, noun: &'static str) -> Source<'m> {
        Source { link, operands: self.operands(link), noun }
    }

    #[inline]
    fn tag<T: Tag>(&self, source: Source<'m>) -> Result<Option<T>> {
        if source.operands.len() < 2 {
            return Err(self.error(source.link, format_args!("in {}, the last tag has no value", source.noun)));
        }
        let Some((mut tag, shape, operands)) = self.blank::<T>(source)? else { return Ok(None) };
        if let (DxShape::BARE, [operand]) = (shape, operands) {
            self.fill(source, 1, operand, tag.slot(0))?;
            return Ok(Some(tag));
        }
        let value = self.source(self.link(source, 1, None)?, source.noun);
        self.filled(tag, value, operands, shape).map(Some)
    }

    #[inline]
    fn blank<T: Tag>(&self, source: Source<'m>) -> Result<Option<(T, DxShape, &'static [DxOperand])>> {
        self.charge(2 * VISIT)?;
        let number = self.integer(source, 0, None)? as u32;
        let row = T::blank(number);
        if row.is_none() {
            self.note_tag(source.link, format_args!("in {}, the tag {number} is unknown", source.noun));
        }
        Ok(row)
    }

    fn filled<T: Tag>(&self, mut tag: T, source: Source<'m>, operands: &[DxOperand], shape: DxShape) -> Result<T> {
        self.count(source, operands, shape)?;
        for (index, operand) in operands.iter().enumerate() {
            self.fill(source, index, operand, tag.slot(index))?;
        }
        Ok(tag)
    }

    /// Checks that a node has the operands of a row.
    #[inline]
    fn count(&self, source: Source<'m>, operands: &[DxOperand], shape: DxShape) -> Result<()> {
        let has_rest = operands.last().is_some_and(|last| last.kind == DxKind::REST);
        let (needed, found) = (operands.len() - usize::from(has_rest), source.operands.len());
        if found < needed || (found > needed && !has_rest && shape == DxShape::EXACT) {
            let message = format_args!("in {}, a node has {found} operands instead of {needed}", source.noun);
            if found < needed {
                return Err(self.error(source.link, message));
            }
            self.note(source.link, message);
        }
        self.charge(needed * VISIT)
    }

    #[cold]
    fn raise_limit(&self) -> Result<()> {
        if self.limit.get() == BYTES_FOR_ANY_MODULE {
            let module = self.module;
            let length = |index| match &module[ConstantId::new(index)] {
                Constant::Data { elements } => elements.len(),
                _ => 1,
            };
            let numbers: usize = (0..module.constant_count()).map(length).sum();
            let metadata = module.metadata.len() + module.tuple_operands.len();
            let items = 1 + numbers + metadata + module.text.len() + 32 * module.function_count();
            self.limit.set(items.saturating_mul(BYTES_PER_ITEM).saturating_add(BYTES_FOR_ANY_MODULE));
        }
        let message = "shared strings and lists would expand to more than 256 times the metadata's size";
        if self.spent.get() <= self.limit.get() {
            Ok(())
        } else {
            Err(self.error(Link::default(), message).past_limit())
        }
    }
}
