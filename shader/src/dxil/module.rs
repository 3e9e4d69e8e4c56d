//! The module block: everything but the bodies of functions, which it only locates.

use dxschema::NameRef;

use super::Span;
use super::nodes::Nodes;
use super::types::{Type, TypeId, Types};
use super::values::{Value, ValueId, ValueKind, Values};
use crate::bitstream::{Block, BlockInfo, Entry, Extent, Record, Result, malformed};
use crate::generated::bitcode::{BlockId, Linkage, ModuleCode, SymbolCode};

pub(crate) struct Global {
    /// See [`Module::name`].
    pub name: Span,
    /// The type of what it holds. As a value it is a pointer to that.
    pub ty: TypeId,
    pub address_space: u32,
}

pub(crate) struct Function {
    /// See [`Module::name`].
    pub name: Span,
    /// Always a [`Type::Function`].
    pub ty: TypeId,
    pub linkage: Linkage,
    /// See [`Module::open`]. A declaration has none.
    pub body: Option<Extent>,
}

#[derive(Default)]
pub(crate) struct Module<'a> {
    pub bitcode: &'a [u8],
    /// Whether instructions number their operands backwards from themselves.
    pub relative_ids: bool,
    /// The alignments of types, in LLVM's notation. See [`Module::name`].
    pub data_layout: Span,
    pub types: Types,
    /// A body numbers its arguments, constants and instructions after these.
    pub values: Values,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    pub(super) nodes: Nodes,
    block_info: Option<BlockInfo>,
    names: Vec<u8>,
}

impl<'a> Module<'a> {
    pub fn parse(bitcode: &'a [u8]) -> Result<Self> {
        let extent = Extent::of_module(bitcode)?;
        let mut module = Self { bitcode, ..Self::default() };
        module.values.list.reserve(64);
        let mut block = Block::bare(bitcode, extent);
        let record = &mut Record { operands: Vec::with_capacity(128), ..Record::default() };
        let (mut defined, mut bodies) = (Vec::new(), Vec::new());
        loop {
            match block.next(record)? {
                Entry::Record => match ModuleCode(record.code) {
                    ModuleCode::VERSION => match record.first("the module's version")? {
                        [version @ (0 | 1)] => module.relative_ids = version == 1,
                        [version] => return Err(malformed!(record.bit, "module version {version} is not LLVM 3.7's")),
                    },
                    ModuleCode::DATA_LAYOUT => {
                        module.data_layout = Span::push_text(&mut module.names, &record.operands)
                    }
                    ModuleCode::GLOBAL_VARIABLE => module.add_global(record)?,
                    ModuleCode::FUNCTION => {
                        defined.extend(module.add_function(record)?);
                    }
                    ModuleCode::ALIAS => {
                        let [ty, target] = record.first("an alias")?;
                        let kind = ValueKind::Alias(ValueId::from_operand(target));
                        module.values.list.push(Value { ty: module.types.id(ty, record.bit)?, kind });
                    }
                    _ => {}
                },
                Entry::Block(body) if body.id == BlockId::FUNCTION => bodies.push(body),
                Entry::Block(nested) => module.read_block(nested, record)?,
                Entry::End => break,
            }
        }
        if defined.len() != bodies.len() {
            let (defined, bodies) = (defined.len(), bodies.len());
            return Err(malformed!(record.bit, "the module defines {defined} functions, but has {bodies} bodies"));
        }
        for (index, body) in defined.into_iter().zip(bodies) {
            module.functions[index].body = Some(body);
        }
        Ok(module)
    }

    /// A cursor over a function's body, or a block nested in one.
    pub fn open(&self, extent: Extent) -> Block<'_> {
        open(self.bitcode, extent, &self.block_info)
    }

    /// The name of a function or global variable. It is empty if the symbol table has none.
    pub fn name(&self, span: Span) -> NameRef<'_> {
        NameRef(span.of(&self.names))
    }

    fn read_block(&mut self, extent: Extent, record: &mut Record) -> Result<()> {
        let mut block = open(self.bitcode, extent, &self.block_info);
        match extent.id {
            // As in LLVM, only the first counts.
            BlockId::BLOCK_INFO if self.block_info.is_none() => {
                self.block_info = Some(BlockInfo::read(self.bitcode, extent, record)?);
            }
            BlockId::TYPES if self.types.all().is_empty() => self.types = Types::read(block, record)?,
            BlockId::TYPES => return Err(malformed!(extent.start, "the module has a second type table")),
            BlockId::CONSTANTS => self.values.read_constants(block, &self.types, record)?,
            BlockId::METADATA => self.nodes.read(block, record)?,
            BlockId::SYMBOL_TABLE => {
                while block.next_record(record)? {
                    if SymbolCode(record.code) != SymbolCode::VALUE {
                        continue;
                    }
                    let [id] = record.first("a symbol")?;
                    let name = Span::push_text(&mut self.names, &record.operands[1..]);
                    match self.values.get(ValueId::from_operand(id)).map(|value| value.kind) {
                        Some(ValueKind::Global(index)) => self.globals[index as usize].name = name,
                        Some(ValueKind::Function(index)) => self.functions[index as usize].name = name,
                        Some(_) => {}
                        None => return Err(malformed!(record.bit, "a symbol names value {id}, which does not exist")),
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn add_global(&mut self, record: &Record) -> Result<()> {
        let [ty, flags] = record.first("a global variable")?;
        let ty = self.types.id(ty, record.bit)?;
        // Bit 1 says that the type is the content's, and that the address space follows.
        let (ty, address_space) = match self.types[ty] {
            _ if flags & 2 != 0 => (ty, (flags >> 2) as u32),
            Type::Pointer { pointee, address_space } => (pointee, address_space),
            _ => return Err(malformed!(record.bit, "the type of a global variable is not a pointer")),
        };
        self.add_pointer(ty, address_space, ValueKind::Global(self.globals.len() as u32));
        self.globals.push(Global { name: Span::default(), ty, address_space });
        Ok(())
    }

    /// Returns its index if a body will follow.
    fn add_function(&mut self, record: &Record) -> Result<Option<usize>> {
        let [ty, _, is_declaration, linkage] = record.first("a function")?;
        let mut ty = self.types.id(ty, record.bit)?;
        if let Type::Pointer { pointee, .. } = self.types[ty] {
            ty = pointee;
        }
        if !matches!(self.types[ty], Type::Function { .. }) {
            return Err(malformed!(record.bit, "a function has type {}, which is not a function type", ty.0));
        }
        self.add_pointer(ty, 0, ValueKind::Function(self.functions.len() as u32));
        self.functions.push(Function { name: Span::default(), ty, linkage: Linkage(linkage as u32), body: None });
        Ok((is_declaration == 0).then_some(self.functions.len() - 1))
    }

    fn add_pointer(&mut self, pointee: TypeId, address_space: u32, kind: ValueKind) {
        let ty = self.types.add_pointer(pointee, address_space);
        self.values.list.push(Value { ty, kind });
    }
}

fn open<'a>(bitcode: &'a [u8], extent: Extent, info: &'a Option<BlockInfo>) -> Block<'a> {
    info.as_ref().map_or_else(|| Block::bare(bitcode, extent), |info| Block::open(bitcode, extent, info))
}
