//! Debug information that is left in the program. DXC moves it to `ILDB`, which no validator looks into.
//!
//! LLVM resolves the identifiers of types and measures pieces of variables only if there is `llvm.dbg.cu`. DXIL forbids
//! that, so neither is done here.

mod code;
mod nodes;

use std::collections::{BTreeSet, HashSet};

use super::Verifier;
use crate::analysis::Chains;
use crate::generated::debug_links::NodeKinds;
use crate::generated::llvm_rules as rules;
use crate::verify::{At, Findings};
use crate::{FunctionId, Metadata, MetadataId, Module, Value};

struct DebugInfo<'a, 'm> {
    module: &'m Module,
    findings: &'a Findings<'m>,
    /// Lists whose elements were already compared with these kinds.
    checked_lists: HashSet<(MetadataId, NodeKinds)>,
    /// The functions that a node describes.
    described: BTreeSet<FunctionId>,
    /// Of scopes, and of inlined locations.
    chains: [Chains<MetadataId>; 2],
}

impl Verifier<'_, '_> {
    pub(super) fn debug_information(&self) {
        let module = self.module;
        let is_plain = |index| match module.metadata(MetadataId::new(index)) {
            Metadata::Value(value) => value.is_constant(),
            other => !matches!(other, Metadata::Debug(_)),
        };
        if self.debug_calls.is_empty() && (0..module.metadata_count()).all(is_plain) {
            return;
        }
        let mut info = DebugInfo {
            module,
            findings: self.findings,
            checked_lists: HashSet::new(),
            described: BTreeSet::new(),
            chains: Default::default(),
        };
        info.walk(self.roots());
        info.described.iter().for_each(|&function| info.locations(function));
        self.debug_calls.iter().for_each(|&(function, call)| info.call(function, call));
    }

    /// Where LLVM starts to look at nodes.
    fn roots(&self) -> Vec<MetadataId> {
        let module = self.module;
        let mut roots: Vec<_> = module.named_metadata.iter().flat_map(|named| named.nodes.iter().copied()).collect();
        for function in module.functions() {
            roots.extend(module[function].attachments.iter().map(|attachment| attachment.node));
            for id in module[function].instructions() {
                roots.extend(module.location_node(id));
                module[id].for_each_value(|value| {
                    roots.extend(if let Value::Metadata(id) = value { Some(id) } else { None })
                });
            }
        }
        roots
    }
}

impl DebugInfo<'_, '_> {
    fn invalid(&self, at: At, message: impl ToString) {
        self.findings.add(rules::LLVM_DEBUG_INFO_INVALID, at, message);
    }

    fn walk(&mut self, mut pending: Vec<MetadataId>) {
        let module = self.module;
        let mut seen = vec![false; module.metadata_count()];
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut seen[id.index()], true) {
                continue;
            }
            let start = pending.len();
            match module.metadata(id) {
                Metadata::Tuple(operands) => pending.extend(operands.iter().flatten()),
                Metadata::Debug(node) => {
                    self.node(node);
                    node.for_each_operand(|operand| pending.push(operand));
                }
                _ => {}
            }
            if pending[start..]
                .iter()
                .filter_map(|&operand| module.wrapped_value(operand))
                .any(|value| !value.is_constant())
            {
                self.findings.add(
                    rules::LLVM_METADATA_INVALID,
                    At::Module,
                    "a node holds a value that belongs to one function",
                );
            }
        }
    }
}
