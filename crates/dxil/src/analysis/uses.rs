//! What uses each value.

use super::graph::Graph;
use crate::{AliasId, ArgumentId, ConstantId, FunctionId, GlobalId, InstructionId, Module, Value};

/// The users of every value: instructions, constants, and the globals, functions and aliases that refer to it.
///
/// As in LLVM, metadata is no user, and a constant is one even if nothing uses it in turn. Plain constants, such as
/// numbers, are shared too widely for their users to mean anything, and have none here.
#[derive(Clone, Debug)]
pub struct Uses {
    users: Graph,
    numbering: Numbering,
}

impl Uses {
    /// Walks the module once.
    pub fn of(module: &Module) -> Self {
        let numbering = Numbering::of(module);
        let mut is_compound = vec![false; module.constant_count()];
        for (index, is_compound) in is_compound.iter_mut().enumerate() {
            module[ConstantId::new(index)].for_each_value(|_| *is_compound = true);
        }
        let mut edges = Vec::with_capacity(3 * module.instruction_count());
        let tracked = |used: Value| match used {
            Value::Instruction(id) => Some(id.index() as u32),
            Value::Constant(id) if !is_compound[id.index()] => None,
            _ => numbering.node(used),
        };
        for function in module.functions() {
            module[function].instructions().for_each(|id| {
                module[id].for_each_value(|used| {
                    if let Some(used) = tracked(used) {
                        edges.push((used, id.index() as u32));
                    }
                });
            });
        }
        let mut note = |used: Value, user: Value| edges.extend(tracked(used).zip(numbering.node(user)));
        for id in (0..module.constant_count()).filter(|&index| is_compound[index]).map(ConstantId::new) {
            module[id].for_each_value(|used| note(used, id.into()));
        }
        for id in module.functions() {
            module[id].constants().for_each(|used| note(used, id.into()));
        }
        for id in module.globals() {
            module[id].initializer.into_iter().for_each(|used| note(used, id.into()));
        }
        module.aliases().for_each(|id| note(module[id].target, id.into()));
        Self { users: Graph::new(numbering.end as usize, &edges), numbering }
    }

    /// Each user, once for each of its operands that is this value. Instructions come first, in the module's order.
    pub fn users(&self, value: impl Into<Value>) -> impl ExactSizeIterator<Item = Value> + Clone {
        let users = self.numbering.node(value.into()).map_or(&[][..], |node| self.users.targets(node));
        users.iter().map(|&user| self.numbering.value(user))
    }
}

/// Where the numbers of each kind of value start. Those of instructions start at 0.
#[derive(Clone, Copy, Debug)]
struct Numbering {
    constants: u32,
    arguments: u32,
    globals: u32,
    functions: u32,
    aliases: u32,
    end: u32,
}

impl Numbering {
    fn of(module: &Module) -> Self {
        let constants = module.instruction_count() as u32;
        let arguments = constants + module.constant_count() as u32;
        let globals = arguments + module.argument_count() as u32;
        let functions = globals + module.global_count() as u32;
        let aliases = functions + module.function_count() as u32;
        Self { constants, arguments, globals, functions, aliases, end: aliases + module.aliases().len() as u32 }
    }

    #[inline]
    fn node(self, value: Value) -> Option<u32> {
        let (start, index) = match value {
            Value::Instruction(id) => (0, id.index()),
            Value::Constant(id) => (self.constants, id.index()),
            Value::Argument(id) => (self.arguments, id.index()),
            Value::Global(id) => (self.globals, id.index()),
            Value::Function(id) => (self.functions, id.index()),
            Value::Alias(id) => (self.aliases, id.index()),
            Value::Metadata(_) | Value::Label(_) => return None,
        };
        Some(start + index as u32)
    }

    fn value(self, node: u32) -> Value {
        let after = |start: u32| (node - start) as usize;
        match node {
            _ if node < self.constants => InstructionId::new(after(0)).into(),
            _ if node < self.arguments => ConstantId::new(after(self.constants)).into(),
            _ if node < self.globals => ArgumentId::new(after(self.arguments)).into(),
            _ if node < self.functions => GlobalId::new(after(self.globals)).into(),
            _ if node < self.aliases => FunctionId::new(after(self.functions)).into(),
            _ => AliasId::new(after(self.aliases)).into(),
        }
    }
}
