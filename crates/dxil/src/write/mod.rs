//! Writes a module as bitcode, laid out as LLVM 3.7 does. What nothing refers to is left out.

mod abbreviations;
mod body;
mod constants;
mod declarations;
mod metadata;
mod numbering;

use self::abbreviations::Abbreviations;
use self::numbering::Numbering;
use crate::bitstream::Emitter;
use crate::generated::bitcode::{BlockCode, ModuleCode, SymbolCode};
use crate::verify::writable;
use crate::{Module, Value, VerifyError};

/// An edit has left the module in a state that bitcode cannot hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct WriteError(VerifyError);

impl WriteError {
    /// What is wrong, and where.
    pub fn fault(&self) -> &VerifyError {
        &self.0
    }
}

impl Module {
    /// The module as bitcode. It may be encoded differently from what was read, but LLVM reads the same module.
    ///
    /// Types, constants, attributes, metadata and names that nothing refers to any more are left out.
    ///
    /// # Errors
    /// If it would not read back the same: a type does not fit, something uses what was removed, two names clash, and so
    /// on. What only LLVM's verifier refuses is written; [`verify`](Self::verify) finds that too.
    pub fn write(&self) -> Result<Vec<u8>, WriteError> {
        writable::check(self).map_err(WriteError)?;
        let numbering = Numbering::of(self);
        let mut writer = Writer {
            module: self,
            abbreviations: Abbreviations::new(numbering.types.order.len()),
            numbering,
            emitter: Emitter::new(1024 + self.instructions.len() * 10 + self.text.len() * 2),
            operands: Vec::with_capacity(128),
        };
        writer.module();
        Ok(writer.emitter.finish())
    }
}

/// It writes a module that has been checked, and so cannot fail.
struct Writer<'m> {
    module: &'m Module,
    numbering: Numbering,
    abbreviations: Abbreviations,
    emitter: Emitter,
    /// Those of the next record.
    operands: Vec<u64>,
}

impl Writer<'_> {
    fn module(&mut self) {
        let module = self.module;
        self.enter(BlockCode::MODULE);
        self.record(ModuleCode::VERSION.0, [1]);
        self.abbreviations.write_block_info(&mut self.emitter);
        self.attributes();
        self.types();
        self.declarations();
        self.constants(0);
        self.metadata();
        self.attachment_kinds();
        let globals = module.globals().map(Value::from).chain(module.functions().map(Value::from));
        self.symbols(globals.chain(module.aliases().map(Value::from)), []);
        module.functions().filter(|&id| module[id].is_defined()).for_each(|id| self.body(id))
    }

    fn enter(&mut self, block: BlockCode) {
        self.abbreviations.enter(&mut self.emitter, block);
    }

    #[inline]
    fn push(&mut self, operand: impl Into<u64>) {
        self.operands.push(operand.into());
    }

    fn push_text(&mut self, text: &[u8]) {
        self.operands.extend(text.iter().map(|&byte| u64::from(byte)));
    }

    /// Writes the operands that have been pushed as a record.
    #[inline]
    fn flush(&mut self, code: u32) {
        self.emitter.record(code, &self.operands);
        self.operands.clear();
    }

    fn record<const N: usize>(&mut self, code: u32, operands: [u64; N]) {
        self.emitter.record(code, &operands);
    }

    fn text_record(&mut self, code: u32, text: &[u8]) {
        self.push_text(text);
        self.flush(code);
    }

    /// The number of a value in the module, or in the function that is being written.
    #[inline(always)]
    fn number(&self, value: Value) -> u32 {
        self.numbering.value(value)
    }

    /// The names of those values and blocks that have one. The blocks come with their numbers.
    fn symbols<'n>(&mut self, values: impl Iterator<Item = Value>, blocks: impl IntoIterator<Item = (u32, &'n [u8])>) {
        let module = self.module;
        let mut values = values.filter(|&value| !module.name(value).is_empty()).peekable();
        let mut blocks = blocks.into_iter().filter(|(_, name)| !name.is_empty()).peekable();
        if values.peek().is_none() && blocks.peek().is_none() {
            return;
        }
        self.enter(BlockCode::SYMBOL_TABLE);
        for value in values {
            self.push(self.number(value));
            self.text_record(SymbolCode::VALUE.0, module.name(value).0);
        }
        for (number, name) in blocks {
            self.push(number);
            self.text_record(SymbolCode::BASIC_BLOCK.0, name);
        }
        self.emitter.end();
    }
}
