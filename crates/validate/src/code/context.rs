//! What all rules about code know of the module, and of the instruction at hand.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Deref;

use dxschema_dxil::analysis::Analyses;
use dxschema_dxil::operation::Precision;
use dxschema_dxil::verify::{At, Findings};
use dxschema_dxil::{ConstantId, DataLayout, FunctionId, Instruction, InstructionId, Module, Opcode, TypeId, Value};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::shader_flags::ModuleFlags;
use dxschema_runtime::{Rule, Version};

use dxschema_reflect::analysed::Analysed;
use dxschema_reflect::metadata::{Entry, Metadata};

pub(super) struct Code<'m> {
    pub module: &'m Module,
    pub analysed: &'m Analysed<'m>,
    pub metadata: &'m Metadata,
    pub analyses: &'m Analyses<'m>,
    pub findings: Findings<'m>,
    pub is_library: bool,
    pub precision: Precision,
    /// For each function, the place of its entry point in the metadata. Of several, DXC keeps the last.
    entries: Vec<Option<usize>>,
    /// Patch constant functions with the places of their hull shaders, sorted.
    hulls: Vec<(FunctionId, usize)>,
    layout: OnceCell<DataLayout<'m>>,
    stored: OnceCell<BTreeSet<FunctionId>>,
}

impl<'m> Code<'m> {
    pub fn new(analysed: &'m Analysed<'m>) -> Self {
        let (module, metadata) = (analysed.module, &analysed.metadata);
        let (mut entries, mut hulls) = (vec![None; module.function_count()], Vec::new());
        for (index, entry) in metadata.entries.iter().enumerate() {
            if let Some(function) = entry.function {
                entries[function.index()] = Some(index);
            }
            let patch_constants = entry.patch_constant_function.filter(|_| entry.point.stage == ShaderKind::HULL);
            hulls.extend(patch_constants.map(|function| (function, index)));
        }
        hulls.sort_unstable();
        let is_native = metadata.flags.contains(ModuleFlags::NATIVE_LOW_PRECISION_MODE);
        Self {
            module,
            analysed,
            metadata,
            analyses: &analysed.analyses,
            findings: Findings::new(module),
            is_library: metadata.kind == ShaderKind::LIBRARY,
            precision: if is_native { Precision::Native } else { Precision::Minimum },
            entries,
            hulls,
            layout: OnceCell::new(),
            stored: OnceCell::new(),
        }
    }

    /// Whether the module's shader model is this one or a later.
    pub fn has(&self, model: Version) -> bool {
        self.metadata.shader_model >= model
    }

    /// The place in the metadata of the entry point that a function is.
    pub fn entry_index(&self, function: FunctionId) -> Option<usize> {
        self.entries[function.index()]
    }

    pub fn entry(&self, function: FunctionId) -> Option<&'m Entry> {
        Some(&self.metadata.entries[self.entry_index(function)?])
    }

    /// The places of the hull shaders whose patch constants a function computes.
    pub fn hulls(&self, function: FunctionId) -> impl Iterator<Item = usize> + Clone {
        let from_here = &self.hulls[self.hulls.partition_point(|&(own, _)| own < function)..];
        from_here.iter().take_while(move |(own, _)| *own == function).map(|&(_, index)| index)
    }

    /// The stage whose operations a function may call. Outside libraries that is the module's for all of them.
    pub fn stage(&self, function: FunctionId) -> ShaderKind {
        match self.entry(function) {
            _ if !self.is_library => self.metadata.kind,
            Some(entry) => entry.point.stage,
            None if self.hulls(function).next().is_some() => ShaderKind::HULL,
            None => ShaderKind::LIBRARY,
        }
    }

    pub fn layout(&self) -> &DataLayout<'m> {
        self.layout.get_or_init(|| DataLayout::new(self.module))
    }

    /// The name of a struct. It is empty for any other type.
    pub fn type_name(&self, ty: TypeId) -> &'m [u8] {
        self.module.text(self.module[ty].name().unwrap_or_default()).0
    }

    /// Where to report a user of some value. Only an instruction has a place.
    pub fn place(&self, user: Value) -> At {
        let Value::Instruction(id) = user else { return At::Module };
        self.analyses.position(id).map_or(At::Module, |position| At::Instruction(position.function, id))
    }

    /// Whether anything but a call uses a function.
    pub fn is_stored(&self, function: FunctionId) -> bool {
        self.stored.get_or_init(|| stored_functions(self.module)).contains(&function)
    }
}

fn stored_functions(module: &Module) -> BTreeSet<FunctionId> {
    let mut stored = BTreeSet::new();
    let mut note = |value: Value| {
        if let Value::Function(function) = value {
            stored.insert(function);
        }
    };
    (0..module.constant_count()).for_each(|index| module[ConstantId::new(index)].for_each_value(&mut note));
    module.globals().filter_map(|id| module[id].initializer).for_each(&mut note);
    module.aliases().for_each(|id| note(module[id].target));
    for function in module.functions().map(|id| &module[id]) {
        function.constants().for_each(&mut note);
        // Arithmetic and `extractvalue`, which are most of the others, take no pointer.
        let may_store = |it: &&Instruction| !matches!(it.code(), Opcode::CALL | Opcode::BINARY | Opcode::EXTRACT_VALUE);
        let others = function.instructions().map(|id| &module[id]).filter(may_store);
        others.for_each(|instruction| instruction.for_each_value(&mut note));
    }
    stored
}

/// One instruction, in the [`Code`] that it derefs to.
#[derive(Clone, Copy)]
pub(super) struct Site<'c, 'm> {
    pub code: &'c Code<'m>,
    pub function: FunctionId,
    pub id: InstructionId,
    /// See [`Code::stage`].
    pub stage: ShaderKind,
}

impl<'m> Deref for Site<'_, 'm> {
    type Target = Code<'m>;

    fn deref(&self) -> &Code<'m> {
        self.code
    }
}

impl Site<'_, '_> {
    pub fn at(self) -> At {
        At::Instruction(self.function, self.id)
    }

    #[cold]
    pub fn report(self, rule: Rule, message: impl ToString) {
        self.findings.add(rule, self.at(), message);
    }

    /// Reports that `what` needs a later shader model, if it does.
    pub fn needs(self, model: Version, rule: Rule, what: &str) {
        if !self.has(model) {
            self.report(
                rule,
                format!("{what} needs shader model {model}, but the module has {}", self.metadata.shader_model),
            );
        }
    }
}
