//! Removes the source's identifiers from a module.
//!
//! What must still differ from its neighbours gets a number. All else becomes nameless.

use std::collections::{BTreeSet, HashMap, HashSet};

use dxschema_dxil::dx::Reader;
use dxschema_dxil::dx::records::{self, AnnotationSubject, NamedNode, ParameterAnnotation, RecordCode};
use dxschema_dxil::dx::tags::FieldTag;
use dxschema_dxil::{
    AttachmentKind, FunctionId, Linkage, MetadataId, Module, NameId, Symbol, TypeId, Value, dx, operation,
};
use dxschema_runtime::program::ShaderKind;

use dxschema_reflect::mangling;
use dxschema_reflect::metadata::Metadata;
use dxschema_reflect::metadata::annotations::Annotations;
use dxschema_runtime::Error;

/// Hints about aliasing, which quote the names of types and parameters. A program means the same without them.
const HINTS: [AttachmentKind; 4] =
    [AttachmentKind::TBAA, AttachmentKind::TBAA_STRUCT, AttachmentKind::ALIAS_SCOPE, AttachmentKind::NO_ALIAS];

/// Says whether there were any.
pub(super) fn remove(module: &mut Module) -> Result<bool, Error> {
    let metadata = Metadata::read(module)?;
    let names = module.types().filter_map(|ty| module[ty].name()).map(|name| module.text(name).0);
    let symbols = module.globals().map(|it| module.name(it).0).chain(module.functions().map(|it| module.name(it).0));
    let words = names.chain(symbols).flat_map(mangling::pieces);
    let taken = words.filter(|(word, _)| word.starts_with(b"_")).map(|(word, _)| word.to_vec()).collect();
    let mut remover = Remover {
        module,
        numbers: HashMap::new(),
        taken,
        next: 0,
        is_library: metadata.kind == ShaderKind::LIBRARY,
        has_changed: false,
    };
    remover.types();
    remover.symbols(&metadata);
    remover.locals();
    remover.annotations()?;
    Ok(remover.has_changed)
}

struct Remover<'m> {
    module: &'m mut Module,
    /// The placeholder of each identifier so far.
    numbers: HashMap<Vec<u8>, String>,
    /// What the module has already that may look like a placeholder.
    taken: HashSet<Vec<u8>>,
    next: u64,
    is_library: bool,
    has_changed: bool,
}

impl Remover<'_> {
    fn placeholder(&mut self, identifier: &[u8]) -> Vec<u8> {
        if mangling::is_placeholder(identifier) {
            return identifier.to_vec();
        }
        self.has_changed = true;
        if self.is_library {
            return linkable(identifier);
        }
        let fresh = || loop {
            let placeholder = mangling::placeholder(self.next);
            self.next += 1;
            if !self.taken.contains(placeholder.as_bytes()) {
                break placeholder;
            }
        };
        self.numbers.entry(identifier.to_vec()).or_insert_with(fresh).clone().into_bytes()
    }

    /// Renames the structs, and the operations that are overloaded on one, such as `dx.op.traceRay.struct.Payload`.
    fn types(&mut self) {
        let mut renamed: HashMap<Vec<u8>, Vec<u8>> = HashMap::new();
        for ty in self.module.types().collect::<Vec<TypeId>>() {
            let Some(old) = self.module[ty].name().map(|name| self.module.text(name).0.to_vec()) else { continue };
            let piece = |(piece, is_identifier): (&[u8], bool)| {
                if is_identifier { self.placeholder(piece) } else { piece.to_vec() }
            };
            let new: Vec<u8> = mangling::pieces(&old).flat_map(piece).collect();
            self.module.set_struct_name(ty, &new);
            renamed.insert(old, new);
        }
        for function in
            self.functions().into_iter().filter(|&it| operation::is_operation(self.module, it)).collect::<Vec<_>>()
        {
            let old = self.module.name(function).0;
            let overload = old.splitn(4, |&byte| byte == b'.').nth(3).unwrap_or_default();
            if let Some(new) = renamed.get(overload) {
                self.module.set_name(function, [&old[..old.len() - overload.len()], new].concat());
            }
        }
    }

    fn symbols(&mut self, metadata: &Metadata) {
        let is_library = self.is_library;
        for resource in &metadata.resources {
            if let (Some(record), Some(place)) = (resource.link.node(), RecordCode::SRV.place("name")) {
                let name = if is_library { linkable(resource.binding.name.as_bytes()) } else { Vec::new() };
                self.set_string(record, place, &name);
            }
        }
        let module = &*self.module;
        let entries: BTreeSet<FunctionId> = metadata.entries.iter().filter_map(|entry| entry.function).collect();
        let is_linked = |symbol: Symbol| is_library && symbol.linkage != Linkage::INTERNAL;
        let stays =
            |it: &FunctionId| !module[*it].is_defined() || is_linked(module[*it].symbol) || entries.contains(it);
        let functions = module.functions().filter(|it| !stays(it)).map(Value::from);
        let globals = module.globals().filter(|&it| !module.name(it).0.starts_with(b"llvm."));
        for symbol in functions.chain(globals.map(Value::from)).collect::<Vec<_>>() {
            let old = self.module.name(symbol).0.to_vec();
            let new = self.placeholder(&old);
            self.module.set_name(symbol, new);
        }
    }

    fn locals(&mut self) {
        for function in self.functions() {
            let module = &mut *self.module;
            for block in &mut module[function].blocks {
                self.has_changed |= std::mem::take(&mut block.name) != NameId::default();
            }
            let instructions: Vec<_> = module[function].instructions().collect();
            for value in module[function].arguments().map(Value::from).chain(instructions.iter().map(|&it| it.into())) {
                self.has_changed |= !module.name(value).is_empty();
                module.set_name(value, "");
            }
            for instruction in instructions {
                self.has_changed |= module.attachments(instruction).iter().any(|it| HINTS.contains(&it.kind));
                HINTS.into_iter().for_each(|kind| module.attach(instruction, kind, None));
            }
        }
    }

    /// Drops what describes the members of structs, and the names of parameters.
    fn annotations(&mut self) -> dx::Result<()> {
        let reader = Reader::new(self.module);
        let (mut kept, mut names): (Vec<MetadataId>, Vec<(MetadataId, usize)>) = (Vec::new(), Vec::new());
        let groups = reader.named(NamedNode::TYPE_ANNOTATIONS);
        let count = groups.len();
        for group in groups {
            let records::Annotations { subject, .. } = reader.record(group)?;
            kept.extend(group.node().filter(|_| AnnotationSubject(subject) != AnnotationSubject::STRUCTS));
        }
        for function in Annotations::read(&reader)?.functions() {
            for parameter in reader.list(function?.1) {
                let ParameterAnnotation { tags, .. } = reader.record(parameter?)?;
                for tag in reader.placed_tags(tags) {
                    if let (place, FieldTag::Name { .. }) = tag? {
                        names.extend(tags.node().map(|node| (node, place)));
                    }
                }
            }
        }
        names.into_iter().for_each(|(node, place)| self.set_string(node, place, b""));
        let root = NamedNode::TYPE_ANNOTATIONS.key_name().unwrap_or_default();
        self.has_changed |= kept.len() != count;
        if kept.is_empty() {
            self.module.remove_named(root);
        } else {
            self.module.set_named(root, kept);
        }
        Ok(())
    }

    fn set_string(&mut self, node: MetadataId, place: usize, text: &[u8]) {
        let new = self.module.add_string(text);
        let old = self.module.tuple_mut(node).and_then(|operands| operands.get_mut(place)?.replace(new));
        self.has_changed |= old.and_then(|old| self.module.string(old)).is_some_and(|old| old.0 != text);
    }

    fn functions(&self) -> Vec<FunctionId> {
        self.module.functions().collect()
    }
}

/// A placeholder that the name gets in every library, since a linker joins their variables and types by name.
pub(super) fn linkable(name: &[u8]) -> Vec<u8> {
    let number = u128::from_le_bytes(dxschema_runtime::md5(name)) as u64;
    if mangling::is_placeholder(name) { name.to_vec() } else { mangling::placeholder(number).into_bytes() }
}
