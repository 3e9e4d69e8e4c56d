//! How instructions use debug information: their locations, and the calls that track variables.

use super::DebugInfo;
use crate::generated::debug_links::NodeKinds;
use crate::verify::At;
use crate::{DebugNode, FunctionId, InstructionId, Metadata, MetadataId, Value};

/// A way from node to node.
#[derive(Clone, Copy)]
enum Chain {
    /// From a location or a block to the function around it.
    Scope,
    /// From a location to the call that it was inlined into.
    Inlining,
}

impl DebugInfo<'_, '_> {
    /// Once inlining is undone, every location in a function lies in the node that describes it.
    pub(super) fn locations(&self, function: FunctionId) {
        let module = self.module;
        for id in module[function].instructions() {
            let Some(location) = module.location_node(id) else { continue };
            let outermost = self.end(Chain::Inlining, location);
            let scope = self.end(Chain::Scope, outermost);
            let Some(&DebugNode::Subprogram { function: own, name, linkage_name, .. }) = module.debug_node(scope)
            else {
                continue;
            };
            let name =
                [linkage_name, name].into_iter().filter_map(|text| module.string(text?)).find(|text| !text.is_empty());
            if own.and_then(|own| module.wrapped_value(own)) != Some(function.into())
                && name != Some(module.name(function))
            {
                return self.invalid(At::Instruction(function, id), "its location lies in another function");
            }
        }
    }

    /// A call to `llvm.dbg.declare` or `llvm.dbg.value`.
    pub(super) fn call(&self, function: FunctionId, id: InstructionId) {
        let (module, at) = (self.module, At::Instruction(function, id));
        let Some((_, &[Value::Metadata(value), .., Value::Metadata(variable), Value::Metadata(expression)])) =
            module[id].as_call()
        else {
            return self.invalid(at, "its arguments must be metadata");
        };
        if !matches!(module.metadata(value), Metadata::Value(_) | Metadata::Tuple([]))
            || !self.kinds(Some(variable)).contains(NodeKinds::LOCAL_VARIABLE)
            || !self.kinds(Some(expression)).contains(NodeKinds::EXPRESSION)
        {
            return self.invalid(at, "it needs a value or `!{}`, a local variable and an expression");
        }
        let Some(location) = module.location_node(id) else { return self.invalid(at, "it needs a location") };
        let scopes = [variable, location].map(|start| self.end(Chain::Scope, start));
        if scopes[0] != scopes[1] && scopes.iter().all(|&scope| self.kinds(Some(scope)).contains(NodeKinds::SUBPROGRAM))
        {
            self.invalid(at, "its variable and its location lie in different functions");
        }
    }

    fn next(&self, chain: Chain, id: MetadataId) -> Option<MetadataId> {
        use DebugNode as Node;
        match (chain, self.module.metadata(id)) {
            (Chain::Inlining, Metadata::Debug(Node::Location { inlined_at, .. })) => *inlined_at,
            (
                Chain::Scope,
                Metadata::Debug(
                    Node::Location { scope, .. }
                    | Node::LocalVariable { scope, .. }
                    | Node::LexicalBlock { scope, .. }
                    | Node::LexicalBlockFile { scope, .. },
                ),
            ) => *scope,
            _ => None,
        }
    }

    fn end(&self, chain: Chain, start: MetadataId) -> MetadataId {
        self.chains[chain as usize].end(start, |id| self.next(chain, id))
    }
}
