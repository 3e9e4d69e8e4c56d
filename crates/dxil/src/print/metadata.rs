//! Metadata: roots, tuples, and debug nodes as their rows list the fields.

use super::text::Text;
use crate::generated::debug::{DebugField, DebugPartRef};
use crate::generated::dwarf::{DebugFlag, DwarfEncoding, DwarfLanguage, DwarfOperation, DwarfTag, DwarfVirtuality};
use crate::{AttachmentKind, DebugNode, Metadata, MetadataId, NamedMetadata};
use dxschema_runtime::operand::Piece;

impl Text<'_> {
    /// Metadata as an operand.
    pub fn metadata(&mut self, id: Option<MetadataId>) {
        let Some(id) = self.numbers.unique.get(id) else { return self.put("null") };
        match self.module.metadata(id) {
            Metadata::String(text) => {
                self.put("!");
                self.quoted(text.0);
            }
            Metadata::Value(value) => self.typed(value),
            _ => self.slot("!", self.numbers.nodes.get(id.index())),
        }
    }

    pub fn attachment(&mut self, separator: &str, kind: AttachmentKind, node: MetadataId) {
        self.put(separator);
        self.metadata_name(self.module.attachment_name(kind).0);
        self.put(" ");
        self.metadata(Some(node));
    }

    pub fn root(&mut self, root: &NamedMetadata) {
        self.metadata_name(self.module.text(root.name).0);
        self.put(" = !{");
        self.list(root.nodes.iter().copied().map(Some), Self::metadata);
        self.put("}");
    }

    pub fn node_line(&mut self, id: MetadataId) {
        self.slot("!", self.numbers.nodes.get(id.index()));
        self.put(" = ");
        self.node(id);
    }

    pub fn node(&mut self, id: MetadataId) {
        self.word_before(self.module.is_distinct(id).then_some("distinct"));
        match self.module.metadata(id) {
            _ if self.is_full() => {}
            Metadata::Debug(node) => self.debug_node(node),
            _ => {
                self.put("!{");
                self.list(self.module.tuple(id).unwrap_or_default().iter().copied(), Self::metadata);
                self.put("}");
            }
        }
    }

    fn debug_node(&mut self, node: &DebugNode) {
        let code = node.code();
        self.put("!");
        self.put(code.keyword_name().unwrap_or_default());
        self.put("(");
        let mut separator = "";
        for piece in code.listing() {
            if let Piece::Operand(index, _) = *piece
                && let (field, Some(part)) = (&code.fields()[index], node.operand(index))
                && self.is_shown(node, field, &part)
            {
                self.put(std::mem::replace(&mut separator, ", "));
                if !matches!(part, DebugPartRef::Steps(_)) {
                    self.put(field.spelled());
                    self.put(": ");
                }
                self.debug_field(part);
            }
        }
        self.put(")");
    }

    #[inline]
    fn is_shown(&self, node: &DebugNode, field: &DebugField, part: &DebugPartRef<'_>) -> bool {
        use DebugPartRef as Is;
        field.shown
            || match *part {
                Is::Node(id) | Is::Scope(id) => self.numbers.unique.get(*id).is_some(),
                Is::Text(id) => id.and_then(|id| self.module.string(id)).is_some_and(|text| !text.is_empty()),
                Is::Nodes(ids) => !ids.is_empty(),
                // A parameter shows its place even when that is 0.
                Is::Number(0) => {
                    field.name == "arg"
                        && matches!(*node, DebugNode::LocalVariable { tag, .. } if DwarfTag(tag) != DwarfTag::AUTO_VARIABLE)
                }
                Is::Tag(&number) => number != field.default.unwrap_or(0),
                Is::Flags(0) | Is::Language(0) | Is::Encoding(0) | Is::Virtuality(0) => false,
                Is::Size(0) | Is::Count(0) | Is::Signed(0) => false,
                _ => true,
            }
    }

    fn debug_field(&mut self, part: DebugPartRef<'_>) {
        use DebugPartRef as Is;
        match part {
            Is::Node(&id) | Is::Scope(&id) => self.metadata(id),
            Is::Text(id) => self.quoted(id.and_then(|id| self.module.string(id)).map_or(&[], |text| text.0)),
            Is::Nodes(ids) => {
                self.put("{");
                self.list(ids.iter().copied(), Self::metadata);
                self.put("}");
            }
            Is::Number(&number) => self.number(number),
            Is::Size(&size) => self.number(size),
            Is::Count(&number) | Is::Signed(&number) => self.number(number),
            Is::Flag(&flag) => self.put(if flag { "true" } else { "false" }),
            Is::Flags(&flags) => self.debug_flags(flags),
            Is::Tag(&number) => self.word_or(DwarfTag(number).keyword_name(), number),
            Is::Language(&number) => self.word_or(DwarfLanguage(number).keyword_name(), number),
            Is::Encoding(&number) => self.word_or(DwarfEncoding(number).keyword_name(), number),
            Is::Virtuality(&number) => self.word_or(DwarfVirtuality(number).keyword_name(), number),
            Is::Steps(steps) => self.steps(steps),
        }
    }

    fn word_or(&mut self, word: Option<&str>, number: impl itoa::Integer) {
        match word {
            Some(word) => self.put(word),
            None => self.number(number),
        }
    }

    fn debug_flags(&mut self, mut flags: u32) {
        let mut separator = "";
        for flag in DebugFlag::values() {
            let mask = if *flag <= DebugFlag::PUBLIC { DebugFlag::PUBLIC.0 } else { flag.0 };
            if flags & mask == flag.0 {
                self.put(std::mem::replace(&mut separator, " | "));
                self.put(flag.keyword_name().unwrap_or_default());
                flags &= !mask;
            }
        }
        if flags != 0 {
            self.slot(separator, Some(flags));
        }
    }

    /// Operations have their names only if the whole expression is valid.
    fn steps(&mut self, steps: &[u64]) {
        let (is_valid, mut next_operation) = (DwarfOperation::are_valid(steps), 0);
        self.list(steps.iter().enumerate(), |text, (index, &step)| {
            let operation = (is_valid && index == next_operation).then_some(DwarfOperation(step as u32));
            next_operation += operation.and_then(DwarfOperation::arguments).map_or(0, |count| 1 + usize::from(count));
            text.word_or(operation.and_then(DwarfOperation::keyword_name), step);
        });
    }
}
