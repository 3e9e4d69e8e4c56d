//! Finds the structures that a module uses, in the order that a listing defines them.

use super::{Metadata, MetadataId, Module, Type, TypeId, Value};

struct Finder<'m> {
    module: &'m Module,
    structs: Vec<TypeId>,
    seen_types: Vec<bool>,
    seen_constants: Vec<bool>,
    seen_metadata: Vec<bool>,
    types: Vec<TypeId>,
    metadata: Vec<MetadataId>,
}

impl Module {
    /// The structures that globals, functions, instructions and metadata use, in the order that LLVM finds them.
    pub fn used_structs(&self) -> Vec<TypeId> {
        let mut finder = Finder {
            module: self,
            structs: Vec::with_capacity(16),
            seen_types: vec![false; self.types.len()],
            seen_constants: vec![false; self.constants.len()],
            seen_metadata: vec![false; self.metadata.len()],
            types: Vec::with_capacity(16),
            metadata: Vec::with_capacity(64),
        };
        for global in self.globals() {
            finder.ty(self.type_of(global));
            self[global].initializer.into_iter().for_each(|value| finder.value(value));
        }
        for alias in self.aliases() {
            finder.ty(self.type_of(alias));
            finder.value(self[alias].target);
        }
        for function in self.functions() {
            finder.ty(self.type_of(function));
            self[function].constants().for_each(|value| finder.value(value));
            self[function].instructions().for_each(|id| {
                finder.ty(self.type_of(id));
                self[id].for_each_value(|value| finder.value(value));
                self.attachments(id).iter().for_each(|attachment| finder.node(attachment.node));
            });
        }
        self.named_metadata.iter().flat_map(|named| &named.nodes).for_each(|&node| finder.node(node));
        finder.structs
    }

    /// Pushes what a node refers to onto a stack, so that it comes off in the order that LLVM walks it.
    #[inline]
    pub(crate) fn push_links(&self, node: MetadataId, stack: &mut Vec<MetadataId>) {
        match self.metadata(node) {
            Metadata::Tuple(operands) => stack.extend(operands.iter().rev().flatten()),
            Metadata::Debug(node) => stack.extend(node.links().rev()),
            _ => {}
        }
    }
}

impl Finder<'_> {
    #[inline]
    fn ty(&mut self, ty: TypeId) {
        if !std::mem::replace(&mut self.seen_types[ty.index()], true) {
            self.new_type(ty);
        }
    }

    fn new_type(&mut self, ty: TypeId) {
        self.types.push(ty);
        while let Some(ty) = self.types.pop() {
            if let Type::Struct { .. } | Type::Opaque { .. } = self.module[ty] {
                self.structs.push(ty);
            }
            self.module[ty].parts().rev().for_each(|part| {
                if !std::mem::replace(&mut self.seen_types[part.index()], true) {
                    self.types.push(part);
                }
            });
        }
    }

    #[inline]
    fn value(&mut self, value: Value) {
        match value {
            Value::Constant(id) if !std::mem::replace(&mut self.seen_constants[id.index()], true) => self.constant(id),
            Value::Metadata(id) => self.node(id),
            _ => {}
        }
    }

    fn constant(&mut self, id: super::ConstantId) {
        let module = self.module;
        self.ty(module.type_of(id));
        module[id].for_each_value(|part| self.value(part));
    }

    fn node(&mut self, root: MetadataId) {
        self.metadata.push(root);
        while let Some(id) = self.metadata.pop() {
            if !std::mem::replace(&mut self.seen_metadata[id.index()], true) {
                match self.module.wrapped_value(id) {
                    Some(Value::Metadata(inner)) => self.metadata.push(inner),
                    Some(value) => self.value(value),
                    None => self.module.push_links(id, &mut self.metadata),
                }
            }
        }
    }
}

impl Module {
    /// The indices of the comdats that functions and then global variables are in.
    pub(crate) fn used_comdats(&self) -> Vec<u32> {
        let mut is_seen = vec![false; self.comdats.len()];
        let symbols = self.functions().map(|id| &self[id].symbol).chain(self.globals().map(|id| &self[id].symbol));
        let is_first =
            |&index: &u32| is_seen.get_mut(index as usize).is_some_and(|seen| !std::mem::replace(seen, true));
        symbols.filter_map(|symbol| symbol.comdat).filter(is_first).collect()
    }
}
