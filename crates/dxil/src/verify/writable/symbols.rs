//! Global variables, functions and aliases, and the names that must differ.

use foldhash::{HashSet, HashSetExt};

use super::{At, Checker, Problem, VerifyError, alignment, require, rules};
use crate::print::explain;
use crate::{AliasId, Convention, FunctionId, GlobalId, Symbol, Type, TypeId, Value};

impl Checker<'_> {
    pub(super) fn symbols(&mut self) -> Result<(), VerifyError> {
        let module = self.module;
        let refuse = |message: String| Err(VerifyError::new(module, rules::LLVM_GLOBAL_INVALID, At::Module, message));
        let mut names = HashSet::with_capacity(module.globals().len() + module.functions().len());
        let globals = module.globals().map(Value::from).chain(module.functions().map(Value::from));
        for value in globals.chain(module.aliases().map(Value::from)) {
            let name = module.name(value);
            let outcome = match value {
                _ if !name.is_empty() && !names.insert(name.0) => require(false, "two globals have this name"),
                Value::Global(id) => self.variable(id),
                Value::Function(id) => self.function(id),
                Value::Alias(id) => self.alias(id),
                _ => Ok(()),
            };
            outcome.or_else(|error| refuse(format!("`@{name:.256}`: {}", explain(module, &error))))?;
        }
        // The arena may hold an old structure beside its replacement, so only if names repeat does use matter.
        let repeated = |types: &mut dyn Iterator<Item = TypeId>| {
            let mut names = HashSet::with_capacity(16);
            let named = types.filter_map(|ty| module[ty].name()).filter(|name| !name.is_empty());
            named.map(|name| module.text(name)).find(|name| !names.insert(name.0))
        };
        match repeated(&mut module.types()).and_then(|_| repeated(&mut module.used_structs().into_iter())) {
            Some(name) => refuse(format!("two structures are named `%{name:.256}`")),
            None => Ok(()),
        }
    }

    /// Arguments, instructions and blocks share one set of names.
    pub(super) fn local_names(&self, id: FunctionId) -> Result<(), VerifyError> {
        let (module, function) = (self.module, &self.module[id]);
        let mut names = HashSet::new();
        let mut is_repeated = |name| !crate::NameId::is_empty(name) && !names.insert(module.text(name).0);
        let refuse = |at, message: String| Err(VerifyError::new(module, rules::LLVM_OPERAND_TYPE, at, message));
        let others = function.arguments().map(|id| module[id].name).chain(function.blocks.iter().map(|it| it.name));
        if let Some(name) = others.into_iter().find(|&name| is_repeated(name)) {
            return refuse(At::Function(id), format!("two arguments or blocks are named `{:.256}`", module.text(name)));
        }
        for instruction in function.instructions() {
            let (placed, at) = (&module.instructions[instruction.index()], At::Instruction(id, instruction));
            if !placed.name.is_empty() && placed.ty == TypeId::VOID {
                return refuse(at, "it has a name, but gives no value".into());
            }
            if is_repeated(placed.name) {
                return refuse(at, "something else in the function has its name".into());
            }
        }
        Ok(())
    }

    fn variable(&self, id: GlobalId) -> Problem {
        let global = &self.module[id];
        self.symbol(global.symbol)?;
        self.value_type(global.ty())?;
        global.initializer.map_or(Ok(()), |value| self.constant(value))
    }

    fn function(&mut self, id: FunctionId) -> Problem {
        let (module, function) = (self.module, &self.module[id]);
        self.symbol(function.symbol)?;
        self.ty(function.ty())?;
        require(matches!(module[function.ty()], Type::Function { .. }), "a function needs a function type")?;
        require(function.symbol.thread_local == Default::default(), "a function cannot be thread-local")?;
        require(function.convention.0 <= Convention::MAX, "LLVM has no such calling convention")?;
        self.attributes(function.attributes)?;
        let has_own = module.intrinsic_attributes(id).is_none_or(|own| own == module[function.attributes]);
        require(has_own, "an intrinsic must have the attributes that LLVM gives it")?;
        function.constants().try_for_each(|value| self.constant(value))?;
        if function.is_defined() {
            let types = function.arguments().map(|argument| module[argument].ty);
            let fits = types.eq(module.signature(id).1.iter().copied());
            require(fits, "its arguments must match its parameters, as those that `add_block` makes do")?;
        }
        require(function.is_defined() || function.attachments.is_empty(), "only a function with a body has metadata")?;
        require(function.attachments.is_sorted_by(|a, b| a.kind < b.kind), "its metadata must be sorted by kind")?;
        function.attachments.iter().try_for_each(|&attachment| self.attachment(attachment))
    }

    fn alias(&self, id: AliasId) -> Problem {
        let (module, alias) = (self.module, &self.module[id]);
        self.symbol(alias.symbol)?;
        let is_placed =
            alias.symbol.alignment != 0 || !alias.symbol.section.is_empty() || alias.symbol.comdat.is_some();
        require(!is_placed, "an alias has no alignment, section or comdat")?;
        self.constant(alias.target)?;
        module.expect(alias.target, module.type_of(id), "an alias must have its target's type")
    }

    fn symbol(&self, symbol: Symbol) -> Problem {
        let Symbol { linkage, visibility, dll_storage, thread_local, .. } = symbol;
        let is_known = linkage.is_known() && visibility.is_known() && dll_storage.is_known() && thread_local.is_known();
        require(is_known, "LLVM has no such linkage, visibility or storage")?;
        require(!linkage.is_local() || visibility == Default::default(), "what is local has the default visibility")?;
        let is_comdat = |index: u32| self.module.comdats.get(index as usize).is_some_and(|it| it.selection.is_known());
        require(symbol.comdat.is_none_or(is_comdat), "its comdat does not exist, or is of an unknown kind")?;
        alignment(symbol.alignment)
    }
}
