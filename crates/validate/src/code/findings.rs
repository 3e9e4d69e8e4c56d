//! Where the rules about code put what they find.

use std::cell::{OnceCell, RefCell};

use dxschema_dxil::{BlockId, FunctionId, InstructionId, Module, Printer, TypeId, Value};
use dxschema_runtime::Rule;

use crate::report::Report;

/// What a finding is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum At {
    Module,
    Function(FunctionId),
    Instruction(FunctionId, InstructionId),
}

/// Takes findings through a shared reference, and spells types and values for their messages.
pub(super) struct Findings<'m> {
    module: &'m Module,
    printer: OnceCell<Printer<'m>>,
    found: RefCell<Vec<(Rule, At, String)>>,
}

impl<'m> Findings<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self { module, printer: OnceCell::new(), found: RefCell::default() }
    }

    #[cold]
    pub fn add(&self, rule: Rule, at: At, message: impl ToString) {
        self.found.borrow_mut().push((rule, at, message.to_string()));
    }

    pub fn count(&self) -> usize {
        self.found.borrow().len()
    }

    /// Hands everything on. True if there was nothing.
    pub fn finish(self, report: &mut Report) -> bool {
        let found = self.found.into_inner();
        let is_clean = found.is_empty();
        for (rule, at, message) in found {
            match at {
                At::Module => report.module(rule, message),
                At::Function(function) => report.function(rule, function, message),
                At::Instruction(function, instruction) => report.instruction(rule, function, instruction, message),
            }
        }
        is_clean
    }

    /// A type as a listing has it, in backticks.
    pub fn ty(&self, ty: TypeId) -> String {
        format!("`{}`", self.printer().ty(ty))
    }

    /// A value as a listing has it, in backticks.
    pub fn value(&self, at: At, value: impl Into<Value>) -> String {
        let function = match at {
            At::Module => None,
            At::Function(function) | At::Instruction(function, _) => Some(function),
        };
        format!("`{}`", self.printer().value(function, value))
    }

    /// A block as a listing has it, in backticks.
    pub fn block(&self, function: FunctionId, block: BlockId) -> String {
        format!("`{}`", self.printer().block(function, block))
    }

    fn printer(&self) -> &Printer<'m> {
        self.printer.get_or_init(|| Printer::new(self.module))
    }
}

/// `A`, `A or B`, `A, B or C`.
pub(super) fn one_of(choices: impl IntoIterator<Item = impl ToString>) -> String {
    let mut choices: Vec<String> = choices.into_iter().map(|choice| choice.to_string()).collect();
    let last = choices.pop().unwrap_or_default();
    if choices.is_empty() { last } else { format!("{} or {last}", choices.join(", ")) }
}
