//! The records of the module block: the target, global variables, functions and aliases.

use super::Reader;
use super::fields::{Fields, alignment};
use crate::bitstream::{Record, Result, malformed};
use crate::generated::bitcode::ModuleCode;
use crate::generated::qualifiers::OldLinkage;
use crate::model::Span;
use crate::{Alias, AliasId, Comdat, Constant, Convention, DllStorage, FunctionId, GlobalId, Linkage, NameId};
use crate::{Selection, Symbol, ThreadLocal, Type, Visibility};

/// Where a constant goes once it has been read.
enum Slot {
    Initializer(GlobalId),
    Target(AliasId),
    Prologue(FunctionId),
    Prefix(FunctionId),
    Personality(FunctionId),
}

/// What the module's records refer to by number, or leave for later.
#[derive(Default)]
pub(super) struct Pending {
    sections: Vec<NameId>,
    collectors: Vec<NameId>,
    constants: Vec<(Slot, u32, usize)>,
    defined: Vec<FunctionId>,
}

/// The fields that end a record, and that older writers leave out.
fn optional<const N: usize>(record: &Record, start: usize) -> [u64; N] {
    std::array::from_fn(|index| record.operands.get(start + index).copied().unwrap_or(0))
}

/// An item of a list that counts from 1, or the default for 0.
fn listed(list: &[NameId], number: u64, what: &str, bit: usize) -> Result<NameId> {
    let Some(index) = number.checked_sub(1) else { return Ok(NameId::default()) };
    let found = usize::try_from(index).ok().and_then(|index| list.get(index));
    found.copied().ok_or_else(|| malformed!(bit, "there is no {what} {number}"))
}

fn symbol(linkage: u64, visibility: u64, dll_storage: u64, thread_local: u64, unnamed_address: u64) -> Symbol {
    let linkage = match Linkage(linkage as u32) {
        known if known.is_known() => known,
        Linkage(old) if OldLinkage(old).is_known() => OldLinkage(old).becomes(),
        _ => Linkage::EXTERNAL,
    };
    let visibility = Some(Visibility(visibility as u32)).filter(|known| known.is_known() && !linkage.is_local());
    let thread_local = Some(ThreadLocal(thread_local as u32)).filter(|known| known.is_known());
    Symbol {
        linkage,
        visibility: visibility.unwrap_or_default(),
        dll_storage: Some(DllStorage(dll_storage as u32)).filter(|known| known.is_known()).unwrap_or_default(),
        thread_local: thread_local.unwrap_or(ThreadLocal::GENERAL_DYNAMIC),
        unnamed_address: unnamed_address != 0,
        ..Symbol::default()
    }
}

impl Reader {
    pub(super) fn read_module_record(&mut self, record: &Record) -> Result<()> {
        let module = &mut self.module;
        let mut name = || NameId(Span::push(&mut module.text, record.bytes(0)));
        match ModuleCode(record.code) {
            ModuleCode::VERSION => match record.first("the module's version")? {
                [version @ (0 | 1)] => self.relative = version == 1,
                [version] => return Err(malformed!(record.bit, "module version {version} is not LLVM 3.7's")),
            },
            ModuleCode::TRIPLE => module.triple = record.bytes(0).collect(),
            ModuleCode::DATA_LAYOUT => module.data_layout = record.bytes(0).collect(),
            ModuleCode::ASSEMBLY => module.assembly = record.bytes(0).collect(),
            ModuleCode::SECTION_NAME => self.pending.sections.push(name()),
            ModuleCode::COLLECTOR_NAME => self.pending.collectors.push(name()),
            ModuleCode::COMDAT => {
                let mut fields = Fields::of(record);
                let selection = Some(Selection(fields.next()? as u32)).filter(|known| known.is_known());
                let name = module.add_name(fields.counted_text()?);
                module.comdats.push(Comdat { name, selection: selection.unwrap_or(Selection::ANY) });
            }
            ModuleCode::GLOBAL_VARIABLE => self.read_global(record)?,
            ModuleCode::FUNCTION => self.read_function(record)?,
            ModuleCode::ALIAS => self.read_alias(record)?,
            ModuleCode::PURGE_VALUES => match record.first("a purge of values")? {
                [kept] if kept <= self.values.len() as u64 => self.values.truncate(kept as usize),
                [kept] => return Err(malformed!(record.bit, "there are fewer than the {kept} values to keep")),
            },
            _ => {}
        }
        Ok(())
    }

    /// Adds what only global variables and functions have.
    fn placed(&self, symbol: Symbol, [align, section, comdat]: [u64; 3], bit: usize) -> Result<Symbol> {
        if comdat as u32 as usize > self.module.comdats.len() {
            return Err(malformed!(bit, "there is no comdat {comdat}"));
        }
        let section = listed(&self.pending.sections, section, "section", bit)?;
        Ok(Symbol { alignment: alignment(align, bit)?, section, comdat: (comdat as u32).checked_sub(1), ..symbol })
    }

    /// `number` counts from 1, and 0 is none.
    fn await_constant(&mut self, slot: Slot, number: u64, bit: usize) {
        if let Some(number) = (number as u32).checked_sub(1) {
            self.pending.constants.push((slot, number, bit));
        }
    }

    fn read_global(&mut self, record: &Record) -> Result<()> {
        let bit = record.bit;
        let [ty, flags, initializer, linkage, align, section] = record.first("a global variable")?;
        let [visibility, thread_local, unnamed_address, externally_initialized, dll_storage, comdat] =
            optional(record, 6);
        let ty = self.ty(ty, bit)?;
        // Bit 1 says that the type is the content's, and that the address space follows.
        let (ty, address_space) = match self.module[ty] {
            _ if flags & 2 != 0 => (ty, (flags >> 2) as u32),
            Type::Pointer { pointee, address_space } => (pointee, address_space),
            _ => return Err(malformed!(bit, "the type of a global variable is not a pointer")),
        };
        if !self.module[ty].is_storable() {
            return Err(malformed!(bit, "a global variable cannot have this type"));
        }
        let symbol = symbol(linkage, visibility, dll_storage, thread_local, unnamed_address);
        let symbol = self.placed(symbol, [align, section, comdat], bit)?;
        let id = self.module.add_global("", ty, address_space);
        let global = &mut self.module[id];
        (global.symbol, global.is_constant) = (symbol, flags & 1 != 0);
        global.externally_initialized = externally_initialized != 0;
        self.values.push((id.into(), global.pointer));
        self.await_constant(Slot::Initializer(id), initializer, bit);
        Ok(())
    }

    fn read_function(&mut self, record: &Record) -> Result<()> {
        let bit = record.bit;
        let [ty, convention, is_declaration, linkage, attributes, align, section, visibility] =
            record.first("a function")?;
        let [collector, unnamed_address, prologue, dll_storage, comdat, prefix, personality] = optional(record, 8);
        let ty = self.ty(ty, bit)?;
        let ty = self.module[ty].pointee().unwrap_or(ty);
        if !matches!(self.module[ty], Type::Function { .. }) {
            return Err(malformed!(bit, "the type of a function is not a function type"));
        }
        let symbol =
            self.placed(symbol(linkage, visibility, dll_storage, 0, unnamed_address), [align, section, comdat], bit)?;
        let collector = listed(&self.pending.collectors, collector, "garbage collector", bit)?;
        let (attributes, pointer) = (self.attributes(attributes), self.module.pointer_type(ty, 0));
        let id = self.module.new_function(ty, pointer);
        self.module.function_order.push(id);
        let function = &mut self.module[id];
        (function.symbol, function.attributes, function.collector) = (symbol, attributes, collector);
        function.convention = Convention(convention as u32 & Convention::MAX);
        function.is_unread = is_declaration == 0;
        if is_declaration == 0 {
            self.pending.defined.push(id);
        }
        self.values.push((id.into(), pointer));
        self.await_constant(Slot::Prologue(id), prologue, bit);
        self.await_constant(Slot::Prefix(id), prefix, bit);
        self.await_constant(Slot::Personality(id), personality, bit);
        Ok(())
    }

    fn read_alias(&mut self, record: &Record) -> Result<()> {
        let [ty, target, linkage] = record.first("an alias")?;
        let [visibility, dll_storage, thread_local, unnamed_address] = optional(record, 3);
        let ty = self.ty(ty, record.bit)?;
        if !self.module[ty].is_pointer() {
            return Err(malformed!(record.bit, "the type of an alias is not a pointer"));
        }
        let id = AliasId::new(self.module.aliases.len());
        let symbol = symbol(linkage, visibility, dll_storage, thread_local, unnamed_address);
        self.module.aliases.push(Alias { symbol, target: id.into(), ty });
        self.values.push((id.into(), ty));
        self.pending.constants.push((Slot::Target(id), target as u32, record.bit));
        Ok(())
    }

    /// Gives globals their constants, and returns the functions whose bodies follow.
    pub(super) fn finish_globals(&mut self) -> Result<Vec<FunctionId>> {
        let module = &mut self.module;
        for (slot, number, bit) in self.pending.constants.drain(..) {
            let Some(&(value, ty)) = self.values.get(number as usize) else {
                return Err(malformed!(bit, "a global refers to value {number}, which does not exist"));
            };
            match slot {
                Slot::Initializer(id) => module[id].initializer = Some(value),
                Slot::Target(id) if module[id].ty == ty || module.is_partial => module[id].target = value,
                Slot::Target(_) => return Err(malformed!(bit, "an alias and its target have different types")),
                Slot::Prologue(id) => module[id].prologue = Some(value),
                Slot::Prefix(id) => module[id].prefix = Some(value),
                Slot::Personality(id) => module[id].personality = Some(value),
            }
        }
        Ok(std::mem::take(&mut self.pending.defined))
    }

    pub(super) fn check_block_addresses(&self, bit: usize) -> Result<()> {
        let is_wrong = |(_, constant): &(_, Constant)| match *constant {
            Constant::BlockAddress { function, block } => {
                !(1..self.module[function].blocks.len()).contains(&block.index())
            }
            _ => false,
        };
        if self.module.constants.iter().any(is_wrong) {
            return Err(malformed!(bit, "a constant is the address of an entry block, or of one that does not exist"));
        }
        Ok(())
    }
}
