//! Metadata: the roots, what is attached, and all that those lead to.

use foldhash::{HashSet, HashSetExt};

use super::{At, Checker, Problem, VerifyError, require, rules};
use crate::generated::debug::DebugPartRef;
use crate::model::DEBUG_VERSION;
use crate::print::explain;
use crate::{Attachment, AttachmentKind, DebugNode, InstructionId, Metadata, MetadataId, Value};

/// Tags and columns are stored in 16 bits.
const MAX_SHORT: u32 = 0xFFFF;

impl Checker<'_> {
    pub(super) fn roots(&mut self) -> Result<(), VerifyError> {
        let module = self.module;
        let refuse = |message: String| VerifyError::new(module, rules::LLVM_METADATA_INVALID, At::Module, message);
        let mut names = HashSet::with_capacity(module.named_metadata.len());
        for root in &module.named_metadata {
            let name = module.text(root.name);
            require(names.insert(name.0), "two roots have this name")
                .and_then(|()| root.nodes.iter().try_for_each(|&node| self.node(node)))
                .map_err(|error| refuse(format!("`!{name:.256}`: {}", explain(module, &error))))?;
        }
        if (self.has_location || module.declares_debug_information()) && module.debug_version() != Some(DEBUG_VERSION) {
            let flag = format!("the module flag `Debug Info Version` must be {DEBUG_VERSION}");
            return Err(refuse(format!("{flag}, or LLVM drops the debug information")));
        }
        Ok(())
    }

    pub(super) fn instruction_metadata(&mut self, id: InstructionId) -> Problem {
        let module = self.module;
        if let Some(location) = module.location_node(id) {
            self.has_location = true;
            if let Some(&DebugNode::Location { scope, inlined_at, .. }) = module.debug_node(location) {
                [scope, inlined_at].into_iter().flatten().try_for_each(|node| self.node(node))?;
            }
            self.node(location)?;
        }
        module.attachments(id).iter().try_for_each(|&attachment| self.attachment(attachment))
    }

    pub(super) fn attachment(&mut self, Attachment { kind, node }: Attachment) -> Problem {
        let has_name = kind == AttachmentKind::DEBUG || !self.module.attachment_name(kind).is_empty();
        require(has_name, "a kind of attachment must have a name from `attachment_kind`")?;
        self.node(node)
    }

    fn node(&mut self, id: MetadataId) -> Problem {
        require(self.module.is_node(id), "it has a string or value where a node is needed")?;
        if self.is_seen[id.index()] { Ok(()) } else { self.metadata(id) }
    }

    /// Any metadata that belongs to no function, and all that it leads to.
    pub(super) fn metadata(&mut self, root: MetadataId) -> Problem {
        let module = self.module;
        self.pending.push(root);
        while let Some(id) = self.pending.pop() {
            if std::mem::replace(&mut self.is_seen[id.index()], true) {
                continue;
            }
            match module.metadata(id) {
                // A global that was removed becomes `null`.
                Metadata::String(_) | Metadata::Value(Value::Global(_) | Value::Function(_)) => continue,
                Metadata::Value(value) => self.constant(value)?,
                Metadata::Debug(node) => self.debug_node(node)?,
                _ => {}
            }
            let start = self.pending.len();
            module.for_each_operand(id, |operand| self.pending.push(operand));
            let is_sound = module.is_distinct(id) || !self.pending[start..].contains(&id);
            require(is_sound, "a node that refers to itself must be distinct")?;
        }
        Ok(())
    }

    fn debug_node(&self, node: &DebugNode) -> Problem {
        let module = self.module;
        node.operands().try_for_each(|(_, field)| match field {
            DebugPartRef::Text(&Some(id)) => {
                require(module.string(id).is_some(), "a debug node's text must be a string")
            }
            DebugPartRef::Scope(&scope) => {
                require(scope.is_some_and(|id| module.is_node(id)), "a source location needs a node as its scope")
            }
            DebugPartRef::Tag(&tag) => require(tag <= MAX_SHORT, "the tag of a debug node is at most 65535"),
            _ => Ok(()),
        })?;
        match *node {
            DebugNode::Location { column, .. } => require(column <= MAX_SHORT, "a column is at most 65535"),
            DebugNode::Generic { version, .. } => require(version == 0, "a generic debug node has version 0"),
            _ => Ok(()),
        }
    }
}
