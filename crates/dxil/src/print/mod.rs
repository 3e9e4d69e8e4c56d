//! Prints a module as LLVM's text, byte for byte as `dxc -dumpbin` does after its header.

mod comments;
mod globals;
mod instructions;
mod metadata;
mod numbers;
mod text;
mod values;

use self::numbers::Numbers;
use self::text::Text;
use crate::{FunctionId, InstructionId, MAX_LISTING, MetadataId, Module, TypeError, TypeId, Value};

/// Where the text of one instruction, value, type or node is cut.
const MAX_PIECE: usize = 4096;

/// A listing would be longer than [`MAX_LISTING`]. Shared types and constants let a small module ask for that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the listing would be longer than the limit of {} MiB", MAX_LISTING >> 20)]
#[non_exhaustive]
pub struct TooLong;

impl Module {
    /// The module as text, from `target datalayout` on.
    ///
    /// # Errors
    /// If that is longer than [`MAX_LISTING`].
    pub fn listing(&self) -> Result<String, TooLong> {
        Printer::new(self).module()
    }
}

/// Prints parts of a module with the numbers that they have in its listing.
///
/// Making one walks the whole module. After that, each piece costs only its own length.
pub struct Printer<'m> {
    module: &'m Module,
    numbers: Numbers,
}

impl<'m> Printer<'m> {
    /// Numbers the values, blocks, structures, attributes and metadata of a module.
    pub fn new(module: &'m Module) -> Self {
        Self { module, numbers: Numbers::of(module) }
    }

    /// The whole listing.
    ///
    /// # Errors
    /// If it is longer than [`MAX_LISTING`].
    pub fn module(&self) -> Result<String, TooLong> {
        let guess = 2048 + self.module.instructions.len() * 96 + self.module.metadata.len() * 24;
        let mut text = Text::new(self.module, &self.numbers, MAX_LISTING, guess).with_caches();
        text.module();
        text.finish()
    }

    /// One function's definition or declaration, with the comment about its attributes.
    ///
    /// # Errors
    /// If it is longer than [`MAX_LISTING`].
    pub fn function(&self, function: FunctionId) -> Result<String, TooLong> {
        let mut text = Text::new(self.module, &self.numbers, MAX_LISTING, 256);
        text.function(function);
        text.finish()
    }

    /// An instruction of a function, with its comments and without its indent. Like the pieces below, it is cut at 4 KiB.
    pub fn instruction(&self, function: FunctionId, instruction: InstructionId) -> String {
        self.piece(Some(function), |text| text.instruction_line(instruction))
    }

    /// A value after its type, such as `float %3`. Only a label needs its function.
    pub fn value(&self, function: Option<FunctionId>, value: impl Into<Value>) -> String {
        self.piece(function, |text| text.typed(value.into()))
    }

    /// How a block of a function is referred to, such as `%12`.
    pub fn block(&self, function: FunctionId, block: crate::BlockId) -> String {
        self.piece(Some(function), |text| text.block(block))
    }

    /// A type, such as `%dx.types.Handle`.
    pub fn ty(&self, ty: TypeId) -> String {
        self.piece(None, |text| text.ty(ty))
    }

    /// The line that defines a node, such as `!3 = !{i32 1, i32 8}`, or a string or value as an operand.
    pub fn metadata(&self, id: MetadataId) -> String {
        self.piece(None, |text| match self.numbers.unique.get(id).filter(|&id| self.module.is_node(id)) {
            Some(node) => text.node_line(node),
            None => text.metadata(Some(id)),
        })
    }

    fn piece(&self, function: Option<FunctionId>, print: impl FnOnce(&mut Text<'_>)) -> String {
        piece(self.module, &self.numbers, function, print)
    }
}

fn piece(
    module: &Module,
    numbers: &Numbers,
    function: Option<FunctionId>,
    print: impl FnOnce(&mut Text<'_>),
) -> String {
    let mut text = Text::new(module, numbers, MAX_PIECE, 128);
    text.function = function;
    print(&mut text);
    text.finish_cut()
}

/// A type for a message about a module that is not whole yet.
pub(crate) fn type_text(module: &Module, ty: TypeId) -> String {
    piece(module, &Numbers::default(), None, |text| text.ty(ty))
}

/// What is wrong, with the types that are.
pub(crate) fn explain(module: &Module, error: &TypeError) -> String {
    match error.types.map(|ty| ty.map(|ty| type_text(module, ty))) {
        [Some(found), Some(wanted)] => format!("{error}: `{wanted}`, not `{found}`"),
        [Some(found), None] => format!("{error}, and the type is `{found}`"),
        _ => error.to_string(),
    }
}
