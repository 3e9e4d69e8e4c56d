//! The metadata graph, before DXIL gives it a meaning.

use std::ops::DerefMut;

use dxschema_runtime::NameRef;
use smallvec::SmallVec;

use super::{DebugNode, InstructionId, MetadataId, Module, NameId, Span, Value};
use crate::generated::debug::{DebugPartMut, DebugPartRef};
use crate::generated::qualifiers::AttachmentKind;
use dxschema_runtime::operand::Piece;

/// A piece of metadata. Nodes may be shared, and may form cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metadata<'m> {
    /// `!"text"`.
    String(NameRef<'m>),
    /// A constant or global such as `i32 1`. As the argument of a call it may be local.
    Value(Value),
    /// `!{...}`, in which `None` is `null`.
    Tuple(&'m [Option<MetadataId>]),
    /// A node of debug information.
    Debug(&'m DebugNode),
    /// Debug information that [`Module::read_declarations`] left out.
    Unread,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Item {
    String(NameId),
    Value(Value),
    /// `bit` is where it was read.
    Tuple {
        operands: Span,
        is_distinct: bool,
        bit: u32,
    },
    Debug {
        index: u32,
        is_distinct: bool,
    },
    Unread,
}

/// A root of the metadata graph, such as `!dx.version = !{!1}`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NamedMetadata {
    /// Its name, without the `!`.
    pub name: NameId,
    /// Tuples or debug nodes.
    pub nodes: SmallVec<[MetadataId; 4]>,
    pub(crate) bit: u32,
}

impl NamedMetadata {
    /// Where it starts in the bitcode that it was read from, or else 0.
    pub const fn bit(&self) -> u64 {
        self.bit as u64
    }
}

/// A node on an instruction or function, such as `!dx.precise !7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attachment {
    /// See [`Module::attachment_name`].
    pub kind: AttachmentKind,
    /// A tuple or debug node.
    pub node: MetadataId,
}

/// The place in the source that an instruction came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location<'m> {
    /// The file's name as the compiler was given it. It is empty if the scope names none.
    pub file: NameRef<'m>,
    /// From 1, or 0 if unknown.
    pub line: u32,
    /// From 1, or 0 if unknown.
    pub column: u32,
}

impl Attachment {
    /// Puts it into a sorted list, in the place of one of its kind.
    pub(crate) fn put<L: DerefMut<Target = [Self]>>(self, list: &mut L, insert: impl FnOnce(&mut L, usize, Self)) {
        match list.binary_search_by_key(&self.kind, |other| other.kind) {
            Ok(at) => list[at] = self,
            Err(at) => insert(list, at, self),
        }
    }
}

impl DebugNode {
    /// Calls `visit` with all metadata that it refers to, strings included.
    pub fn for_each_operand(&self, mut visit: impl FnMut(MetadataId)) {
        for (_, field) in self.operands() {
            field.metadata().iter().flatten().for_each(|&id| visit(id));
        }
    }

    /// Lets `change` replace all metadata that it refers to.
    pub fn for_each_operand_mut(&mut self, mut change: impl FnMut(&mut Option<MetadataId>)) {
        for index in 0..self.code().fields().len() {
            match self.operand_mut(index) {
                Some(DebugPartMut::Node(id) | DebugPartMut::Scope(id) | DebugPartMut::Text(id)) => change(id),
                Some(DebugPartMut::Nodes(ids)) => ids.iter_mut().for_each(&mut change),
                _ => {}
            }
        }
    }

    /// The metadata in the field with this name, such as `file` or `scope`.
    pub fn field(&self, name: &str) -> Option<MetadataId> {
        *self.operands().find(|(field, _)| field.name == name)?.1.metadata().first()?
    }

    /// What it refers to, strings aside, in the order that LLVM walks it.
    pub(crate) fn links(&self) -> impl DoubleEndedIterator<Item = MetadataId> {
        let field = |piece: &Piece<_>| match *piece {
            Piece::Operand(index, _) => self.operand(index).map_or(&[][..], DebugPartRef::metadata),
            _ => &[],
        };
        self.code().links().iter().flat_map(field).flatten().copied()
    }
}

impl crate::DebugField {
    /// Its name in a listing.
    pub(crate) fn spelled(&self) -> &'static str {
        self.label.unwrap_or(self.name)
    }
}

impl<'m> DebugPartRef<'m> {
    fn metadata(self) -> &'m [Option<MetadataId>] {
        match self {
            Self::Node(id) | Self::Scope(id) | Self::Text(id) => std::slice::from_ref(id),
            Self::Nodes(ids) => ids,
            _ => &[],
        }
    }
}

impl Module {
    /// What a piece of metadata is.
    #[inline]
    pub fn metadata(&self, id: MetadataId) -> Metadata<'_> {
        match self.metadata[id.index()] {
            Item::String(text) => Metadata::String(self.text(text)),
            Item::Value(value) => Metadata::Value(value),
            Item::Tuple { operands, .. } => Metadata::Tuple(&self.tuple_operands[operands.range()]),
            Item::Debug { index, .. } => Metadata::Debug(&self.debug_nodes[index as usize]),
            Item::Unread => Metadata::Unread,
        }
    }

    /// One more than the highest [`MetadataId::index`], for sizing a table.
    pub fn metadata_count(&self) -> usize {
        self.metadata.len()
    }

    /// The operands of a tuple, if it is one.
    #[inline]
    pub fn tuple(&self, id: MetadataId) -> Option<&[Option<MetadataId>]> {
        match self.metadata(id) {
            Metadata::Tuple(operands) => Some(operands),
            _ => None,
        }
    }

    /// The text of a string, if it is one.
    #[inline]
    pub fn string(&self, id: MetadataId) -> Option<NameRef<'_>> {
        match self.metadata(id) {
            Metadata::String(text) => Some(text),
            _ => None,
        }
    }

    /// The value that metadata wraps, if it does.
    #[inline]
    pub fn wrapped_value(&self, id: MetadataId) -> Option<Value> {
        match self.metadata[id.index()] {
            Item::Value(value) => Some(value),
            _ => None,
        }
    }

    /// A node of debug information, if it is one.
    pub fn debug_node(&self, id: MetadataId) -> Option<&DebugNode> {
        match self.metadata(id) {
            Metadata::Debug(node) => Some(node),
            _ => None,
        }
    }

    /// Whether it is a tuple or debug node, and not a string or value.
    #[inline]
    pub fn is_node(&self, id: MetadataId) -> bool {
        !matches!(self.metadata[id.index()], Item::String(_) | Item::Value(_))
    }

    /// Whether a node is never merged with an equal one.
    pub fn is_distinct(&self, id: MetadataId) -> bool {
        matches!(
            self.metadata[id.index()],
            Item::Tuple { is_distinct: true, .. } | Item::Debug { is_distinct: true, .. }
        )
    }

    /// The bit at which a tuple starts in the bitcode or listing that it came from, or else 0.
    pub fn bit_of(&self, id: MetadataId) -> u64 {
        match self.metadata[id.index()] {
            Item::Tuple { bit, .. } => bit.into(),
            _ => 0,
        }
    }

    /// The root with this name, such as `dx.resources`.
    pub fn named(&self, name: impl AsRef<[u8]>) -> Option<&NamedMetadata> {
        self.named_metadata.iter().find(|named| self.text(named.name).0 == name.as_ref())
    }

    /// Replaces the nodes of a root, or adds it after the others.
    pub fn set_named(&mut self, name: impl AsRef<[u8]>, nodes: impl IntoIterator<Item = MetadataId>) {
        let nodes = nodes.into_iter().collect();
        match self.named_metadata.iter().position(|named| self.text(named.name).0 == name.as_ref()) {
            Some(at) => self.named_metadata[at].nodes = nodes,
            None => {
                let name = self.add_name(name);
                self.named_metadata.push(NamedMetadata { name, nodes, bit: 0 });
            }
        }
    }

    /// Takes a root out of the module.
    pub fn remove_named(&mut self, name: impl AsRef<[u8]>) -> Option<NamedMetadata> {
        let at = self.named_metadata.iter().position(|named| self.text(named.name).0 == name.as_ref())?;
        Some(self.named_metadata.remove(at))
    }

    /// Adds a string. Equal metadata is merged when the module is written or printed.
    pub fn add_string(&mut self, text: impl AsRef<[u8]>) -> MetadataId {
        let text = self.add_name(text);
        self.add_item(Item::String(text))
    }

    /// Wraps a value as metadata.
    pub fn wrap_value(&mut self, value: impl Into<Value>) -> MetadataId {
        self.add_item(Item::Value(value.into()))
    }

    /// Adds a tuple.
    pub fn add_tuple(&mut self, operands: impl IntoIterator<Item = Option<MetadataId>>) -> MetadataId {
        let operands = Span::push(&mut self.tuple_operands, operands);
        self.add_item(Item::Tuple { operands, is_distinct: false, bit: 0 })
    }

    /// Adds a node of debug information.
    pub fn add_debug_node(&mut self, node: DebugNode) -> MetadataId {
        self.debug_nodes.push(node);
        self.add_item(Item::Debug { index: self.debug_nodes.len() as u32 - 1, is_distinct: false })
    }

    /// Says whether a node may be merged with an equal one.
    pub fn set_distinct(&mut self, id: MetadataId, distinct: bool) {
        if let Item::Tuple { is_distinct, .. } | Item::Debug { is_distinct, .. } = &mut self.metadata[id.index()] {
            *is_distinct = distinct;
        }
    }

    /// The operands of a tuple, to change. All that share the tuple see the change; else make one with `add_tuple`.
    pub fn tuple_mut(&mut self, id: MetadataId) -> Option<&mut [Option<MetadataId>]> {
        let Item::Tuple { operands, .. } = self.metadata[id.index()] else { return None };
        Some(&mut self.tuple_operands[operands.range()])
    }

    /// Gives a tuple other operands, of any number.
    pub fn set_tuple(&mut self, id: MetadataId, new: impl IntoIterator<Item = Option<MetadataId>>) {
        if let Item::Tuple { operands, .. } = &mut self.metadata[id.index()] {
            *operands = Span::push(&mut self.tuple_operands, new);
        }
    }

    /// A node of debug information, to change.
    pub fn debug_node_mut(&mut self, id: MetadataId) -> Option<&mut DebugNode> {
        let Item::Debug { index, .. } = self.metadata[id.index()] else { return None };
        Some(&mut self.debug_nodes[index as usize])
    }

    #[inline]
    pub(crate) fn add_item(&mut self, item: Item) -> MetadataId {
        self.metadata.push(item);
        MetadataId::new(self.metadata.len() - 1)
    }

    /// The nodes on an instruction, sorted by kind. Its [`location_node`](Self::location_node) is not among them.
    #[inline]
    pub fn attachments(&self, instruction: InstructionId) -> &[Attachment] {
        &self.instructions[instruction.index()].attachments
    }

    /// The node of one kind on an instruction, such as `dx.precise`.
    pub fn attachment(&self, instruction: InstructionId, kind: impl AsRef<[u8]>) -> Option<MetadataId> {
        let is_wanted = |attachment: &&Attachment| self.attachment_name(attachment.kind).0 == kind.as_ref();
        self.attachments(instruction).iter().find(is_wanted).map(|attachment| attachment.node)
    }

    /// Puts a node on an instruction, or takes the one of that kind off. The kind `DEBUG` is its location.
    pub fn attach(&mut self, instruction: InstructionId, kind: AttachmentKind, node: Option<MetadataId>) {
        let placed = &mut self.instructions[instruction.index()];
        match node {
            _ if kind == AttachmentKind::DEBUG => placed.location = node,
            Some(node) => Attachment { kind, node }.put(&mut placed.attachments, SmallVec::insert),
            None => placed.attachments.retain(|attachment| attachment.kind != kind),
        }
    }

    /// The name of a kind of attachment, without the `!`.
    pub fn attachment_name(&self, kind: AttachmentKind) -> NameRef<'_> {
        let own = || self.attachment_kinds.get(kind.0 as usize - AttachmentKind::values().len()).copied();
        kind.keyword_name().map_or_else(|| self.text(own().unwrap_or_default()), |name| NameRef(name.as_bytes()))
    }

    /// The kind of attachment with this name, which is added if the module lacks it.
    pub fn attachment_kind(&mut self, name: impl AsRef<[u8]>) -> AttachmentKind {
        let known = self.all_attachment_kinds().find(|&kind| self.attachment_name(kind).0 == name.as_ref());
        known.unwrap_or_else(|| {
            let name = self.add_name(name);
            self.new_attachment_kind(name)
        })
    }

    pub(crate) fn all_attachment_kinds(&self) -> impl Iterator<Item = AttachmentKind> + use<> {
        (0..(AttachmentKind::values().len() + self.attachment_kinds.len()) as u32).map(AttachmentKind)
    }

    pub(crate) fn new_attachment_kind(&mut self, name: NameId) -> AttachmentKind {
        self.attachment_kinds.push(name);
        AttachmentKind((AttachmentKind::values().len() + self.attachment_kinds.len() - 1) as u32)
    }

    /// An instruction's `!dbg`, which is a [`DebugNode::Location`].
    #[inline]
    pub fn location_node(&self, instruction: InstructionId) -> Option<MetadataId> {
        self.instructions[instruction.index()].location
    }

    /// The place in the source that an instruction came from, if the module has debug information.
    pub fn location(&self, instruction: InstructionId) -> Option<Location<'_>> {
        let &DebugNode::Location { line, column, scope, .. } = self.debug_node(self.location_node(instruction)?)?
        else {
            return None;
        };
        let file = || {
            let scope = self.debug_node(scope?)?;
            let file = if let DebugNode::File { .. } = scope { scope } else { self.debug_node(scope.field("file")?)? };
            self.string(file.field("filename")?)
        };
        Some(Location { file: file().unwrap_or(NameRef(b"")), line, column })
    }
}
