//! Blocks of metadata, and the attachments of a function.

use foldhash::HashMap;

use super::Reader;
use super::fields::Fields;
use crate::bitstream::{Cursor, Next, Record, Result, malformed};
use crate::generated::bitcode::MetadataCode;
use crate::generated::debug::{DebugCode, DebugPartMut};
use crate::model::{Item, Span};
use crate::{Attachment, AttachmentKind, DebugNode, InstructionId, MetadataId, NameId, NamedMetadata, TypeId, Value};

/// The module's metadata has its numbers for ids. That of a function is numbered after it.
#[derive(Default)]
pub(super) struct MetadataState {
    /// How much the module has, once that is all read.
    module_count: Option<usize>,
    pub locals: Vec<MetadataId>,
    /// The highest id that was referred to before its record, and where.
    furthest: Option<(MetadataId, usize)>,
    /// Operands of old tuples that are values, by their place in the arena. They have no number of their own.
    old_values: Vec<(usize, Value)>,
    kinds: HashMap<u32, AttachmentKind>,
    own_kinds: HashMap<Vec<u8>, AttachmentKind>,
    /// How many of the module's roots have been checked.
    checked_roots: usize,
}

impl Reader {
    /// Whether a block starts as the one does that DXC writes last, with only the names of attachment kinds.
    pub(super) fn has_only_kinds(&self, mut cursor: Cursor<'_>, record: &mut Record) -> bool {
        !self.module.named_metadata.is_empty()
            && matches!(cursor.next(record), Ok(Next::Record) if MetadataCode(record.code) == MetadataCode::KIND)
    }

    /// The id that this number has, or will have when the current block has been read.
    #[inline(always)]
    fn metadata_id(&self, number: u64) -> MetadataId {
        let number = (number as u32).min(u32::MAX / 2) as usize;
        let Some(local) = self.metadata.module_count.and_then(|count| number.checked_sub(count)) else {
            return MetadataId::new(number);
        };
        let later = || MetadataId::new(self.module.metadata.len() + (local - self.metadata.locals.len()));
        self.metadata.locals.get(local).copied().unwrap_or_else(later)
    }

    /// Metadata that may be defined later.
    #[inline(always)]
    fn any_metadata(&mut self, number: u64, bit: usize) -> MetadataId {
        let id = self.metadata_id(number);
        if id.index() >= self.module.metadata.len() {
            self.metadata.furthest = self.metadata.furthest.max(Some((id, bit)));
        }
        id
    }

    /// The same, from a number that is one higher, so that 0 is null.
    #[inline(always)]
    fn optional_metadata(&mut self, number: u64, bit: usize) -> Option<MetadataId> {
        (number as u32).checked_sub(1).map(|number| self.any_metadata(number.into(), bit))
    }

    pub(super) fn defined_metadata(&self, number: u64, bit: usize) -> Result<MetadataId> {
        let id = Some(self.metadata_id(number)).filter(|id| id.index() < self.module.metadata.len());
        id.ok_or_else(|| malformed!(bit, "there is no metadata {number}"))
    }

    pub(super) fn defined_node(&self, number: u64, bit: usize) -> Result<MetadataId> {
        let id = Some(self.defined_metadata(number, bit)?).filter(|&id| self.module.is_node(id));
        id.ok_or_else(|| malformed!(bit, "metadata {number} is a string or value, where a node is needed"))
    }

    pub(super) fn read_metadata(&mut self, cursor: &mut Cursor<'_>, record: &mut Record) -> Result<()> {
        if self.module.metadata.is_empty() {
            // Room for a typical shader, so that most never grow.
            self.module.metadata.reserve(128);
            self.module.tuple_operands.reserve(256);
            self.module.named_metadata.reserve(12);
        }
        while self.next_record(cursor, record)? {
            let bit = record.bit;
            let item = match MetadataCode(record.code) {
                MetadataCode::STRING => Item::String(NameId(Span::push(&mut self.module.text, record.bytes(0)))),
                MetadataCode::VALUE => match record.operands[..] {
                    [ty, number] => Item::Value(self.wrapped(ty, number, bit)?),
                    _ => return Err(malformed!(bit, "a metadata value needs exactly 2 operands")),
                },
                code @ (MetadataCode::TUPLE | MetadataCode::DISTINCT_TUPLE) => {
                    let mut arena = std::mem::take(&mut self.module.tuple_operands);
                    let operands = Span::push(
                        &mut arena,
                        record.operands.iter().map(|&number| self.optional_metadata(number, bit)),
                    );
                    self.module.tuple_operands = arena;
                    Item::Tuple { operands, is_distinct: code == MetadataCode::DISTINCT_TUPLE, bit: bit as u32 }
                }
                code @ (MetadataCode::OLD_TUPLE | MetadataCode::OLD_LOCAL_VALUE) => {
                    self.read_old_tuple(code, record)?
                }
                MetadataCode::NAME => {
                    self.read_root(cursor, record)?;
                    continue;
                }
                MetadataCode::KIND => {
                    self.read_kind(record)?;
                    continue;
                }
                _ => match DebugNode::new(DebugCode(record.code)) {
                    Some(_) if self.module.is_partial => Item::Unread,
                    Some(node) => self.read_debug_node(node, record)?,
                    None => continue,
                },
            };
            let id = self.module.add_item(item);
            if self.metadata.module_count.is_some() {
                self.metadata.locals.push(id);
            }
            if self.metadata.furthest.is_some_and(|(furthest, _)| furthest >= id) {
                self.module.distinguish_if_cyclic(id);
            }
        }
        Ok(())
    }

    /// Checks that all metadata that was referred to has been defined.
    pub(super) fn finish_metadata(&mut self) -> Result<()> {
        let (module, state) = (&mut self.module, &mut self.metadata);
        if let Some((_, bit)) = state.furthest.take().filter(|(id, _)| id.index() >= module.metadata.len()) {
            return Err(malformed!(bit, "this refers to metadata that is never defined"));
        }
        for root in &module.named_metadata[std::mem::replace(&mut state.checked_roots, module.named_metadata.len())..] {
            if !root.nodes.iter().all(|&id| module.is_node(id)) {
                return Err(malformed!(root.bit as usize, "named metadata holds a string or value, and not a node"));
            }
        }
        state.module_count.get_or_insert(module.metadata.len());
        for (place, value) in state.old_values.drain(..) {
            module.tuple_operands[place] = Some(module.wrap_value(value));
        }
        Ok(())
    }

    #[inline]
    fn wrapped(&mut self, ty: u64, number: u64, bit: usize) -> Result<Value> {
        match self.ty(ty, bit)? {
            TypeId::VOID | TypeId::METADATA => Err(malformed!(bit, "a metadata value cannot be `void` or `metadata`")),
            ty => self.value(number as u32, ty, bit),
        }
    }

    fn read_root(&mut self, cursor: &mut Cursor<'_>, record: &mut Record) -> Result<()> {
        let name = NameId(Span::push(&mut self.module.text, record.bytes(0)));
        if !matches!(cursor.next(record)?, Next::Record) || MetadataCode(record.code) != MetadataCode::NAMED_NODE {
            return Err(malformed!(record.bit, "the name of metadata is not followed by its nodes"));
        }
        let nodes = record.operands.iter().map(|&number| self.any_metadata(number, record.bit)).collect();
        self.module.named_metadata.push(NamedMetadata { name, nodes, bit: record.bit as u32 });
        Ok(())
    }

    fn read_kind(&mut self, record: &Record) -> Result<()> {
        let [number, _] = record.first("a kind of attachment")?;
        let (module, state) = (&mut self.module, &mut self.metadata);
        // LLVM's own kinds come with their own numbers, unless another writer made the module.
        let same_number = AttachmentKind(number as u32);
        let has_name = |kind: &AttachmentKind| kind.keyword_name().is_some_and(|name| name.bytes().eq(record.bytes(1)));
        let known =
            Some(same_number).filter(has_name).or_else(|| AttachmentKind::values().iter().copied().find(has_name));
        let kind = known.unwrap_or_else(|| {
            *state.own_kinds.entry(record.bytes(1).collect()).or_insert_with_key(|name| {
                let name = module.add_name(name);
                module.new_attachment_kind(name)
            })
        });
        if state.kinds.is_empty() {
            state.kinds.reserve(28);
        }
        match state.kinds.insert(number as u32, kind) {
            Some(_) => Err(malformed!(record.bit, "two kinds of attachment have the number {number}")),
            None => Ok(()),
        }
    }

    /// Before LLVM 3.6, a tuple held pairs of a type and a value.
    fn read_old_tuple(&mut self, code: MetadataCode, record: &Record) -> Result<Item> {
        let (bit, mut operands) = (record.bit, Vec::new());
        let (pairs, []) = record.operands.as_chunks() else {
            return Err(malformed!(bit, "a tuple ends in half a pair"));
        };
        match (code, pairs) {
            (MetadataCode::OLD_TUPLE, _) => {
                for &[ty, number] in pairs {
                    let kind = self.ty(ty, bit)?;
                    if !matches!(kind, TypeId::METADATA | TypeId::VOID) {
                        let entry = (self.module.tuple_operands.len() + operands.len(), self.wrapped(ty, number, bit)?);
                        self.metadata.old_values.push(entry);
                    }
                    operands.push((kind == TypeId::METADATA).then(|| self.any_metadata(number, bit)));
                }
            }
            (_, &[[ty, number]]) if !matches!(self.ty(ty, bit)?, TypeId::METADATA | TypeId::VOID) => {
                return Ok(Item::Value(self.wrapped(ty, number, bit)?));
            }
            _ => {}
        }
        Ok(Item::Tuple {
            operands: Span::push(&mut self.module.tuple_operands, operands),
            is_distinct: false,
            bit: bit as u32,
        })
    }

    fn read_debug_node(&mut self, mut node: DebugNode, record: &Record) -> Result<Item> {
        use DebugPartMut as Slot;
        let (mut fields, bit) = (Fields::of(record), record.bit);
        let is_distinct = fields.next()? != 0;
        for (index, field) in node.code().fields().iter().enumerate() {
            match node.operand_mut(index) {
                _ if field.optional && fields.rest.is_empty() => {}
                Some(Slot::Node(id)) => *id = self.optional_metadata(fields.next()?, bit),
                Some(Slot::Scope(id)) => *id = Some(self.any_metadata(fields.next()?, bit)),
                Some(Slot::Text(id)) => {
                    *id = self.optional_metadata(fields.next()?, bit);
                    if id.is_some_and(|id| !matches!(self.module.metadata.get(id.index()), Some(Item::String(_)))) {
                        return Err(malformed!(bit, "the `{}` of a debug node is not an earlier string", field.name));
                    }
                }
                Some(Slot::Nodes(ids)) => {
                    *ids = fields.take_rest().iter().map(|&number| self.optional_metadata(number, bit)).collect()
                }
                Some(Slot::Number(number) | Slot::Flags(number) | Slot::Language(number)) => {
                    *number = fields.next()? as u32
                }
                Some(Slot::Encoding(number) | Slot::Virtuality(number)) => *number = fields.next()? as u32,
                Some(Slot::Tag(tag)) => *tag = (fields.next()? as u16).into(),
                Some(Slot::Size(size)) => *size = fields.next()?,
                Some(Slot::Count(count)) => *count = fields.next()? as i64,
                Some(Slot::Signed(number)) => {
                    *number = fields.next().map(|stored| (stored >> 1) as i64 ^ -((stored & 1) as i64))?
                }
                Some(Slot::Flag(flag)) => *flag = fields.next()? != 0,
                Some(Slot::Steps(steps)) => *steps = fields.take_rest().into(),
                None => {}
            }
        }
        match &mut node {
            // Older writers add where it was inlined.
            DebugNode::LocalVariable { .. } => _ = fields.optional(),
            DebugNode::Generic { version: 1.., .. } => {
                return Err(malformed!(bit, "a generic debug node must have version 0"));
            }
            DebugNode::Location { column: column @ 0x1_0000.., .. } => *column = 0,
            _ => {}
        }
        fields.finish()?;
        self.module.debug_nodes.push(node);
        Ok(Item::Debug { index: self.module.debug_nodes.len() as u32 - 1, is_distinct })
    }

    /// `first` is the index of the function's first instruction.
    pub(super) fn read_attachments(
        &mut self,
        first: usize,
        cursor: &mut Cursor<'_>,
        record: &mut Record,
    ) -> Result<()> {
        let mut attachments = Vec::new();
        while self.next_record(cursor, record)? {
            if MetadataCode(record.code) != MetadataCode::ATTACHMENT {
                continue;
            }
            let ([number], bit) = (record.first("an attachment")?, record.bit);
            // With an even number of operands, it is about the function.
            let (instruction, pairs) = record.operands.as_rchunks::<2>();
            if !instruction.is_empty() && number >= (self.module.instructions.len() - first) as u64 {
                return Err(malformed!(bit, "metadata is attached to instruction {number}, which does not exist"));
            }
            for &[kind, node] in pairs {
                let Some(&kind) = self.metadata.kinds.get(&(kind as u32)) else {
                    return Err(malformed!(bit, "there is no kind of attachment {kind}"));
                };
                attachments.push(Attachment { kind, node: self.defined_node(node, bit)? });
            }
            // In order, so that each goes to the end of its list.
            attachments.sort_by_key(|attachment| attachment.kind);
            for attachment in attachments.drain(..) {
                match instruction {
                    [] => attachment.put(&mut self.module[self.function.unwrap_or_default()].attachments, Vec::insert),
                    _ => self.module.attach(
                        InstructionId::new(first + number as usize),
                        attachment.kind,
                        Some(attachment.node),
                    ),
                }
            }
        }
        Ok(())
    }
}
