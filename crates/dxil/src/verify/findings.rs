//! Where the rules about code put what they find.

use std::cell::{OnceCell, RefCell};

use dxschema_runtime::Rule;

use crate::{BlockId, FunctionId, InstructionId, Module, Printer, TypeId, Value};

/// What a finding is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum At {
    /// The module as a whole, or something that the message names.
    Module,
    /// A function.
    Function(FunctionId),
    /// An instruction, with its function.
    Instruction(FunctionId, InstructionId),
}

/// Takes findings through a shared reference, and spells types and values for their messages.
pub struct Findings<'m> {
    module: &'m Module,
    printer: OnceCell<Printer<'m>>,
    found: RefCell<Vec<(Rule, At, String)>>,
}

impl<'m> Findings<'m> {
    /// None so far.
    pub fn new(module: &'m Module) -> Self {
        Self { module, printer: OnceCell::new(), found: RefCell::default() }
    }

    /// Notes a broken rule. The message need not repeat the place.
    #[cold]
    pub fn add(&self, rule: Rule, at: At, message: impl ToString) {
        self.found.borrow_mut().push((rule, at, message.to_string()));
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.found.borrow().len()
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

impl IntoIterator for Findings<'_> {
    type Item = (Rule, At, String);
    type IntoIter = std::vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.found.into_inner().into_iter()
    }
}
