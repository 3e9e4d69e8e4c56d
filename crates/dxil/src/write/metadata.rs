//! Blocks of metadata, the kinds of attachments, and the attachments of a function.

use super::Writer;
use super::abbreviations::Abbreviations;
use super::numbering::location;
use crate::generated::bitcode::{BlockCode, MetadataCode};
use crate::generated::debug::DebugPartRef;
use crate::{Attachment, AttachmentKind, DebugNode, FunctionId, InstructionId, Metadata, MetadataId};

impl Writer<'_> {
    pub(super) fn metadata(&mut self) {
        let module = self.module;
        if self.numbering.metadata.order.is_empty() && module.named_metadata.is_empty() {
            return;
        }
        self.enter(BlockCode::METADATA);
        Abbreviations::define_metadata_text(&mut self.emitter);
        self.metadata_records(0);
        for root in &module.named_metadata {
            self.text_record(MetadataCode::NAME.0, module.text(root.name).0);
            for &node in &root.nodes {
                self.push(self.numbering.metadata_number(node));
            }
            self.flush(MetadataCode::NAMED_NODE.0);
        }
        self.emitter.end();
    }

    /// Writes the metadata that is listed from `start` on.
    pub(super) fn metadata_records(&mut self, start: usize) {
        let module = self.module;
        for index in start..self.numbering.metadata.order.len() {
            let id = self.numbering.metadata.order[index];
            let code = match module.metadata(id) {
                Metadata::String(text) => {
                    self.push_text(text.0);
                    MetadataCode::STRING.0
                }
                Metadata::Value(value) => {
                    self.push_absolute(value);
                    MetadataCode::VALUE.0
                }
                Metadata::Tuple(operands) => {
                    self.push_metadata(operands);
                    if module.is_distinct(id) { MetadataCode::DISTINCT_TUPLE.0 } else { MetadataCode::TUPLE.0 }
                }
                Metadata::Debug(node) => {
                    self.push(module.is_distinct(id));
                    self.debug_fields(node);
                    node.code().0
                }
                Metadata::Unread => unreachable!("a module without its bodies is not written"),
            };
            self.flush(code);
        }
    }

    pub(super) fn push_metadata(&mut self, ids: &[Option<MetadataId>]) {
        self.operands.extend(ids.iter().map(|&id| u64::from(self.numbering.optional_metadata(id))));
    }

    fn debug_fields(&mut self, node: &DebugNode) {
        use DebugPartRef as Is;
        for (_, field) in node.operands() {
            match field {
                Is::Node(&id) | Is::Text(&id) => self.push_metadata(&[id]),
                Is::Scope(&id) => self.operands.extend(id.map(|id| u64::from(self.numbering.metadata_number(id)))),
                Is::Nodes(ids) => self.push_metadata(ids),
                Is::Number(&number) | Is::Flags(&number) | Is::Tag(&number) => self.push(number),
                Is::Language(&number) | Is::Encoding(&number) | Is::Virtuality(&number) => self.push(number),
                Is::Size(&size) => self.push(size),
                Is::Count(&count) => self.push(count as u64),
                Is::Signed(&number) => self.push((number << 1 ^ number >> 63) as u64),
                Is::Flag(&flag) => self.push(flag),
                Is::Steps(steps) => self.operands.extend(steps),
            }
        }
    }

    /// LLVM's own kinds, and those of the module's that are used.
    pub(super) fn attachment_kinds(&mut self) {
        let own = std::mem::take(&mut self.numbering.kinds).into_iter().filter(|kind| !kind.is_known());
        self.enter(BlockCode::METADATA);
        for kind in AttachmentKind::values().iter().copied().chain(own) {
            self.push(kind.0);
            self.text_record(MetadataCode::KIND.0, self.module.attachment_name(kind).0);
        }
        self.emitter.end();
    }

    /// `attached` are the function's instructions that have metadata, each with its place among them all.
    pub(super) fn attachments(&mut self, function: FunctionId, attached: &[(InstructionId, u64)]) {
        let module = self.module;
        let mut is_open = false;
        let mut write = |index: Option<u64>, first: Option<Attachment>, rest: &[Attachment]| {
            if !std::mem::replace(&mut is_open, true) {
                self.enter(BlockCode::METADATA_ATTACHMENTS);
            }
            self.operands.extend(index);
            for attachment in first.iter().chain(rest) {
                self.operands
                    .extend([attachment.kind.0, self.numbering.metadata_number(attachment.node)].map(u64::from));
            }
            self.flush(MetadataCode::ATTACHMENT.0);
        };
        if !module[function].attachments.is_empty() {
            write(None, None, &module[function].attachments);
        }
        for &(id, index) in attached {
            // A `!dbg` that is no location has no record of its own.
            let odd = module.location_node(id).filter(|_| location(module, id).is_none());
            if odd.is_some() || !module.attachments(id).is_empty() {
                let odd = odd.map(|node| Attachment { kind: AttachmentKind::DEBUG, node });
                write(Some(index), odd, module.attachments(id));
            }
        }
        if is_open {
            self.emitter.end();
        }
    }
}
