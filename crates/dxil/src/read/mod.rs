//! Reads the records of a module into the model. It takes what LLVM 3.7's reader takes, and refuses what that refuses.

mod attributes;
mod body;
mod constants;
mod fields;
mod globals;
mod instructions;
mod metadata;
mod symbols;
mod types;

use std::cell::OnceCell;

use self::attributes::AttributeGroups;
use self::globals::Pending;
use self::metadata::MetadataState;
use self::symbols::Names;
use crate::bitstream::{BlockInfo, Cursor, Extent, Next, Record, Result, malformed, unwrap_bitcode};
use crate::generated::bitcode::BlockCode;
use crate::model::{Argument, DEBUG_VERSION};
use crate::{ArgumentId, AttributesId, BitcodeError, FunctionId, InstructionId, MAX_NESTING, Module, TypeId, Value};

/// More irregularities than this say nothing new.
const MAX_IRREGULARITIES: usize = 16;

impl Module {
    /// Reads bitcode, wrapped or not, such as that of a container's `DXIL`, `ILDB` or `STAT` part.
    ///
    /// # Errors
    /// If LLVM 3.7 would not read it either, or its types or constants nest deeper than [`MAX_NESTING`].
    pub fn read(bitcode: &[u8]) -> std::result::Result<Self, BitcodeError> {
        Reader::new(false).read(bitcode)
    }

    /// Reads only what reflection needs, at a fraction of the cost: types, globals, declarations and plain metadata.
    ///
    /// Bodies, attributes and debug information are stepped over, and the types of constants are not checked. Equal
    /// types or constants may have different ids. The result cannot be written.
    ///
    /// # Errors
    /// If what it reads is damaged.
    pub fn read_declarations(bitcode: &[u8]) -> std::result::Result<Self, BitcodeError> {
        Reader::new(true).read(bitcode)
    }
}

/// A use of a value that is defined later. Until then an argument past the real ones stands in for it.
struct Forward {
    number: u32,
    bit: usize,
}

#[derive(Default)]
struct Reader {
    module: Module,
    /// Whether instructions number their operands backwards from themselves.
    relative: bool,
    /// By their numbers in the file.
    types: Vec<Option<TypeId>>,
    /// By their numbers in the file, with their types.
    values: Vec<(Value, TypeId)>,
    forwards: Vec<Forward>,
    /// The instructions that have a forward use.
    forward_users: Vec<InstructionId>,
    attribute_groups: AttributeGroups,
    attribute_lists: Vec<AttributesId>,
    metadata: MetadataState,
    pending: Pending,
    global_names: Names,
    /// The function whose body is being read.
    function: Option<FunctionId>,
    /// How many blocks it has.
    block_count: usize,
    /// How many blocks all functions have so far.
    declared_blocks: u64,
}

impl Reader {
    fn new(is_partial: bool) -> Self {
        let mut reader = Self::default();
        reader.module.is_partial = is_partial;
        reader
    }

    fn read(mut self, file: &[u8]) -> Result<Module> {
        let stream = unwrap_bitcode(file)?;
        if !file.len().is_multiple_of(4) {
            return Err(malformed!(stream.len() * 8, "bitcode is whole words, but this has {} bytes", file.len()));
        }
        self.reserve(stream.len());
        let record = &mut Record { operands: Vec::with_capacity(128), ..Record::default() };
        let mut outer = Cursor::outer(stream);
        let extent = loop {
            match outer.next(record)? {
                Next::Block(extent) if extent.code == BlockCode::MODULE => break extent,
                Next::Block(other) => self.skip_unknown(&mut outer, other)?,
                _ => return Err(malformed!(record.bit, "the bitcode has no module block")),
            }
        };
        let mut cursor = outer.open(extent, None);
        self.read_module(stream, &mut cursor, record)?;
        if cursor.left() > 0 || stream.len() < file.len() {
            self.irregular(cursor.position(), format_args!("there are bytes outside the module"));
        }
        if self.module.upgrade() {
            self.irregular(0, format_args!("debug information was dropped, since its version is not {DEBUG_VERSION}"));
        }
        Ok(self.module)
    }

    /// Makes room for a typical shader of this size, so that most arenas never grow.
    fn reserve(&mut self, bytes: usize) {
        let (module, room) = (&mut self.module, (bytes / 32).clamp(64, 4096));
        module.text.reserve(1024);
        module.functions.reserve(16);
        module.function_order.reserve(16);
        module.constants.reserve(if module.is_partial { 64 } else { room });
        self.values.reserve(if module.is_partial { 96 } else { room * 2 });
    }

    fn read_module(&mut self, stream: &[u8], cursor: &mut Cursor<'_>, record: &mut Record) -> Result<()> {
        let (info, mut bodies) = (OnceCell::new(), Vec::new());
        loop {
            let extent = match cursor.next(record)? {
                Next::Record => {
                    self.read_module_record(record)?;
                    continue;
                }
                Next::Block(extent) => extent,
                Next::End => break,
            };
            let (mut nested, is_partial) = (cursor.open(extent, info.get()), self.module.is_partial);
            match extent.code {
                // As in LLVM, only the first counts.
                BlockCode::BLOCK_INFO if info.get().is_none() => {
                    let read = BlockInfo::read(&mut nested, record)?;
                    info.get_or_init(|| read);
                }
                BlockCode::ATTRIBUTE_GROUPS if !is_partial => self.read_attribute_groups(&mut nested, record)?,
                BlockCode::ATTRIBUTES if !is_partial => self.read_attribute_lists(&mut nested, record)?,
                BlockCode::TYPES => self.read_types(&mut nested, record)?,
                BlockCode::CONSTANTS => self.read_constants(&mut nested, record)?,
                BlockCode::METADATA if !is_partial || !self.has_only_kinds(cursor.open(extent, info.get()), record) => {
                    self.read_metadata(&mut nested, record)?;
                }
                BlockCode::SYMBOL_TABLE => self.read_symbols(&mut nested, record)?,
                BlockCode::USE_LISTS if !is_partial => self.read_use_lists(&mut nested, record)?,
                code => {
                    if code == BlockCode::FUNCTION {
                        bodies.push(extent);
                    }
                    if code.is_known() && code != BlockCode::MODULE && code != BlockCode::METADATA_ATTACHMENTS {
                        cursor.skip(extent)?;
                    } else {
                        self.skip_unknown(cursor, extent)?;
                    }
                    continue;
                }
            }
            cursor.resume_after(&nested);
        }
        self.finish_metadata()?;
        self.resolve_forwards(0)?;
        let defined = self.finish_globals()?;
        if defined.len() != bodies.len() {
            let (defined, bodies) = (defined.len(), bodies.len());
            return Err(malformed!(record.bit, "the module defines {defined} functions, but has {bodies} bodies"));
        }
        if !self.module.is_partial {
            let bytes: usize = bodies.iter().map(|body| body.bytes(stream)).sum();
            self.module.instructions.reserve(bytes.min(stream.len()) / 4);
            for (function, extent) in defined.into_iter().zip(bodies) {
                self.read_body(function, &mut cursor.open(extent, info.get()), info.get(), record)?;
            }
            self.check_block_addresses(record.bit)?;
        }
        if self.module.has_too_deep_constant() {
            return Err(malformed!(Limit: record.bit, "constants nest deeper than the limit of {MAX_NESTING}"));
        }
        Ok(())
    }

    #[cold]
    fn irregular(&mut self, bit: usize, message: std::fmt::Arguments<'_>) {
        if self.module.irregularities.len() < MAX_IRREGULARITIES {
            self.module.irregularities.push(BitcodeError::new(bit, message));
        }
    }

    #[cold]
    fn skip_unknown(&mut self, cursor: &mut Cursor<'_>, extent: Extent) -> Result<()> {
        self.irregular(extent.start, format_args!("block {} has no meaning here", extent.code.0));
        cursor.skip(extent)
    }

    /// Reads the next record of a block that has no use for nested ones. False at its end.
    #[inline]
    fn next_record(&mut self, cursor: &mut Cursor<'_>, record: &mut Record) -> Result<bool> {
        loop {
            match cursor.next(record)? {
                Next::Record => return Ok(true),
                Next::Block(extent) => self.skip_unknown(cursor, extent)?,
                Next::End => return Ok(false),
            }
        }
    }

    /// The value with this number, which must have this type. It may be defined later.
    #[inline(always)]
    fn value(&mut self, number: u32, ty: TypeId, bit: usize) -> Result<Value> {
        match self.values.get(number as usize) {
            Some(&(value, own)) if own == ty && ty != TypeId::METADATA => Ok(value),
            _ => self.unusual_value(number, ty, bit),
        }
    }

    #[inline(never)]
    fn unusual_value(&mut self, number: u32, ty: TypeId, bit: usize) -> Result<Value> {
        match self.values.get(number as usize) {
            _ if ty == TypeId::METADATA => self.defined_metadata(number.into(), bit).map(Value::Metadata),
            Some(&(value, _)) if self.module.is_partial => Ok(value),
            Some(&(_, own)) => Err(self.wrong_type(number, own, ty, bit)),
            None => {
                self.forwards.push(Forward { number, bit });
                let stand_in = Argument { name: Default::default(), ty, function: FunctionId::default(), index: 0 };
                self.module.arguments.push(stand_in);
                Ok(ArgumentId::new(self.module.arguments.len() - 1).into())
            }
        }
    }

    #[cold]
    fn wrong_type(&self, number: u32, found: TypeId, wanted: TypeId, bit: usize) -> BitcodeError {
        let [found, wanted] = [found, wanted].map(|ty| crate::print::type_text(&self.module, ty));
        malformed!(bit, "value {number} has type `{found}`, but is used as `{wanted}`")
    }

    /// Puts the real values in the place of those that stood in, in instructions and in metadata from `first_item` on.
    fn resolve_forwards(&mut self, first_item: usize) -> Result<()> {
        if self.forwards.is_empty() {
            return Ok(());
        }
        let first = self.module.arguments.len() - self.forwards.len();
        for (&Forward { number, bit }, stand_in) in self.forwards.iter().zip(&self.module.arguments[first..]) {
            match self.values.get(number as usize) {
                Some(&(_, ty)) if ty == stand_in.ty || self.module.is_partial => {}
                Some(&(_, ty)) => return Err(self.wrong_type(number, ty, stand_in.ty, bit)),
                None => return Err(malformed!(bit, "value {number} is used, but never defined")),
            }
        }
        let real = |index: usize| self.values[self.forwards[index].number as usize].0;
        self.module.replace_stand_ins(first, &self.forward_users, first_item, real);
        self.forwards.clear();
        self.forward_users.clear();
        Ok(())
    }
}
