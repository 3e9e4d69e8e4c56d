//! The names of values and blocks, and the order of the jumps to a block.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::Reader;
use crate::bitstream::{Cursor, Record, Result, malformed};
use crate::generated::bitcode::SymbolCode;
use crate::model::Span;
use crate::{BlockId, Module, NameId};

/// The names that are taken in one scope, each with a number that says who has it.
#[derive(Default)]
pub(super) struct Names {
    table: HashTable<(NameId, usize)>,
    hasher: foldhash::fast::RandomState,
    next_suffix: u32,
}

impl Names {
    /// Takes a name for `owner`. If another has it, returns that one, and makes `name` unique as LLVM does: with a number.
    pub fn claim(&mut self, module: &mut Module, name: &mut NameId, owner: usize, separator: &[u8]) -> Option<usize> {
        let (wanted, mut earlier) = (*name, None);
        if self.table.capacity() == 0 {
            self.table = HashTable::with_capacity(28);
        }
        while !name.is_empty() {
            let hash = |name| self.hasher.hash_one(module.text(name).0);
            let is_equal = |&(other, _): &(NameId, usize)| module.text(other) == module.text(*name);
            match self.table.entry(hash(*name), is_equal, |&(other, _)| hash(other)) {
                Entry::Occupied(entry) => earlier = earlier.or(Some(entry.get().1)),
                Entry::Vacant(entry) => {
                    entry.insert((*name, owner));
                    break;
                }
            }
            *name =
                module.add_name([module.text(wanted).0, separator, self.next_suffix.to_string().as_bytes()].concat());
            self.next_suffix += 1;
        }
        earlier
    }
}

impl Reader {
    pub(super) fn read_symbols(&mut self, cursor: &mut Cursor<'_>, record: &mut Record) -> Result<()> {
        let mut local_names = Names::default();
        while self.next_record(cursor, record)? {
            let code = SymbolCode(record.code);
            if !code.is_known() {
                continue;
            }
            let [number] = record.first("a symbol")?;
            let mut name = NameId(Span::push(&mut self.module.text, record.bytes(1)));
            if code == SymbolCode::BASIC_BLOCK {
                let (block, function) = (self.block(number, record.bit)?, self.function.unwrap_or_default());
                local_names.claim(&mut self.module, &mut name, 0, b".");
                self.module[function][block].name = name;
                continue;
            }
            let Some(&(value, _)) = self.values.get(number as u32 as usize) else {
                return Err(malformed!(record.bit, "a symbol names value {number}, which does not exist"));
            };
            if !self.module.is_partial {
                let names = if value.is_local() { &mut local_names } else { &mut self.global_names };
                names.claim(&mut self.module, &mut name, 0, b".");
            }
            self.module.give_name(value, name);
        }
        Ok(())
    }

    /// Only the order for blocks is kept, since only that shows in a listing.
    pub(super) fn read_use_lists(&mut self, cursor: &mut Cursor<'_>, record: &mut Record) -> Result<()> {
        while self.next_record(cursor, record)? {
            if SymbolCode(record.code).is_known() {
                record.first::<3>("a use list")?;
            }
            if let (SymbolCode::BASIC_BLOCK, [order @ .., number]) = (SymbolCode(record.code), &record.operands[..]) {
                let block = self.block(*number, record.bit)?;
                let function = self.function.unwrap_or_default();
                self.module[function][block].use_order = order.iter().map(|&place| place as u32).collect();
            }
        }
        Ok(())
    }

    /// The block of the current function with this number.
    #[inline]
    pub(super) fn block(&self, number: u64, bit: usize) -> Result<BlockId> {
        match number as u32 as usize {
            index if index < self.block_count => Ok(BlockId::new(index)),
            _ => Err(malformed!(bit, "there is no basic block {number}")),
        }
    }
}
