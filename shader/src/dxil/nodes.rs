//! LLVM's metadata graph, before DXIL gives it a meaning.

use dxschema::NameRef;

use super::Span;
use super::module::Module;
use super::values::{Value, ValueId};
use crate::bitstream::{Block, Record, Result, malformed};
use crate::generated::bitcode::MetadataCode;

#[derive(Clone, Copy)]
enum Item {
    String(Span),
    Value(ValueId),
    Node { operands: Span, bit: usize },
    Debug,
}

#[derive(Default)]
pub(super) struct Nodes {
    items: Vec<Item>,
    /// Indices of items plus one, or 0 for null.
    operands: Vec<u32>,
    text: Vec<u8>,
    /// Name, operands and position.
    named: Vec<(Span, Span, usize)>,
}

/// A list of operands. Nodes may be shared and may form cycles.
#[derive(Clone, Copy)]
pub(crate) struct Node<'m> {
    pub module: &'m Module<'m>,
    operands: &'m [u32],
    /// Where its record starts, which also identifies it.
    pub bit: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Operand<'m> {
    Null,
    String(NameRef<'m>),
    Value(ValueId, &'m Value),
    Node(Node<'m>),
    /// Debug information, or a reference to nothing.
    Other,
}

impl Nodes {
    pub fn read(&mut self, mut block: Block<'_>, record: &mut Record) -> Result<()> {
        let (mut name, is_later_block) = (None, !self.named.is_empty());
        if self.items.is_empty() {
            // Room for a typical shader, so that most never grow.
            (self.items, self.operands) = (Vec::with_capacity(128), Vec::with_capacity(256));
            (self.text, self.named) = (Vec::with_capacity(512), Vec::with_capacity(12));
        }
        while block.next_record(record)? {
            let ids = record.operands.iter().map(|&id| u32::try_from(id).unwrap_or(u32::MAX));
            let item = match MetadataCode(record.code) {
                MetadataCode::STRING => Item::String(Span::push_text(&mut self.text, &record.operands)),
                MetadataCode::VALUE => Item::Value(ValueId::from_operand(record.first::<2>("a metadata value")?[1])),
                MetadataCode::NODE | MetadataCode::DISTINCT_NODE => {
                    Item::Node { operands: Span::push(&mut self.operands, ids), bit: record.bit }
                }
                MetadataCode::NAME => {
                    name = Some(Span::push_text(&mut self.text, &record.operands));
                    continue;
                }
                MetadataCode::NAMED_NODE => {
                    let name = name.take().ok_or_else(|| malformed!(record.bit, "a named node has no name"))?;
                    let operands = Span::push(&mut self.operands, ids.map(|id| id.saturating_add(1)));
                    self.named.push((name, operands, record.bit));
                    continue;
                }
                MetadataCode::LOCATION | MetadataCode::OLD_NODE | MetadataCode::OLD_FUNCTION_NODE => Item::Debug,
                code if (MetadataCode::GENERIC_DEBUG..=MetadataCode::DEBUG_MODULE).contains(&code) => Item::Debug,
                // LLVM writes the names of attachment kinds last, in a block of their own.
                MetadataCode::KIND if is_later_block => break,
                _ => continue,
            };
            self.items.push(item);
        }
        Ok(())
    }
}

impl Module<'_> {
    /// The named node, such as `dx.resources`.
    pub fn named(&self, name: &str) -> Option<Node<'_>> {
        let Nodes { named, text, operands, .. } = &self.nodes;
        let &(_, span, bit) = named.iter().find(|(own, ..)| own.of(text) == name.as_bytes())?;
        Some(Node { module: self, operands: span.of(operands), bit })
    }
}

impl<'m> Node<'m> {
    /// Stands for a null operand of the node at `bit`.
    pub fn empty(module: &'m Module<'m>, bit: usize) -> Self {
        Self { module, operands: &[], bit }
    }

    pub fn len(self) -> usize {
        self.operands.len()
    }

    #[inline]
    pub fn get(self, index: usize) -> Option<Operand<'m>> {
        self.operands.get(index).map(|&id| self.resolve(id))
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = Operand<'m>> + Clone {
        self.operands.iter().map(move |&id| self.resolve(id))
    }

    #[inline]
    fn resolve(self, id: u32) -> Operand<'m> {
        let module = self.module;
        let Some(index) = id.checked_sub(1) else { return Operand::Null };
        match module.nodes.items.get(index as usize) {
            Some(&Item::String(span)) => Operand::String(NameRef(span.of(&module.nodes.text))),
            Some(&Item::Value(id)) => module.values.get(id).map_or(Operand::Other, |value| Operand::Value(id, value)),
            Some(&Item::Node { operands, bit }) => {
                Operand::Node(Node { module, operands: operands.of(&module.nodes.operands), bit })
            }
            Some(Item::Debug) | None => Operand::Other,
        }
    }
}
