//! What a DXIL module is made of, counted as DXC counts it for `dx.counters`.
//!
//! ```
//! use dxschema_dxil::Module;
//! use dxschema_reflect::counters::{Counter, Counters};
//!
//! let module = Module::parse("define float @square(float %x) { %y = fmul float %x, %x \n ret float %y }")?;
//! let counters = Counters::of(&module);
//! assert_eq!((counters[Counter::INSTRUCTIONS], counters[Counter::FLOATS]), (2, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

pub use dxschema_dxil::dx::counters::Counter;
use dxschema_dxil::dx::records::{self, NamedNode};
use dxschema_dxil::dx::{self, Reader, Writer};
use dxschema_dxil::operation::{Call, Operation};
use dxschema_dxil::{BinaryOperator, CastOperator, DataLayout, GlobalId, Instruction, InstructionId, Linkage};
use dxschema_dxil::{Module, Opcode, Type, TypeId, Value};

use crate::analysed::GROUP_SHARED;

/// A figure for each [`Counter`], by which it is indexed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counters([u32; Counter::values().len()]);

/// All that the table needs to know of an instruction.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Operation(Operation),
    Arithmetic(BinaryOperator),
    Cast(CastOperator),
    Other(Opcode),
}

/// The counters for the bytes of an array, and for its loads and stores.
type ArrayCounters = (Counter, Counter);

impl Counters {
    /// Counts the instructions and arrays of a module.
    pub fn of(module: &Module) -> Self {
        let (mut counters, mut kinds, layout) =
            (Self::default(), foldhash::HashMap::default(), DataLayout::new(module));
        let mut arrays = Arrays { module, known: BTreeMap::new() };
        for global in module.globals() {
            if let Some((bytes, _)) = arrays.of_global(global) {
                counters.add(bytes, layout.size_of(module[global].ty()));
            }
        }
        let blocks = module.functions().flat_map(|function| &module[function].blocks);
        blocks.clone().for_each(|block| counters.add(Counter::INSTRUCTIONS, block.instructions.len() as u64));
        for &id in blocks.flat_map(|block| &block.instructions) {
            let kind = match module[id] {
                Instruction::Binary { operator, .. } => Kind::Arithmetic(operator),
                Instruction::Cast { operator, .. } => Kind::Cast(operator),
                Instruction::Compare { predicate, .. } => {
                    counters.add(if predicate.float_name().is_some() { Counter::FLOATS } else { Counter::INTS }, 1);
                    continue;
                }
                Instruction::Allocate { ty, .. } if arrays.is_array(ty) => {
                    counters.add(Counter::LOCAL_ARRAY_BYTES, layout.size_of(ty));
                    continue;
                }
                Instruction::Load { pointer, .. }
                | Instruction::Store { pointer, .. }
                | Instruction::AtomicLoad { pointer, .. }
                | Instruction::AtomicStore { pointer, .. } => {
                    if let Some((_, accesses)) = arrays.behind(pointer) {
                        counters.add(accesses, 1);
                    }
                    continue;
                }
                ref other => {
                    Call::of(module, other).map_or(Kind::Other(other.code()), |it| Kind::Operation(it.operation))
                }
            };
            *kinds.entry(kind).or_insert(0) += 1;
        }
        for (kind, count) in kinds {
            Counter::values().iter().filter(|&&it| kind.counts_as(it)).for_each(|&it| counters.add(it, count));
        }
        counters
    }

    /// Those in a module's `dx.counters`, which DXC writes only into `STAT`. Unknown ones are skipped.
    pub fn stored(module: &Module) -> dx::Result<Option<Self>> {
        let (mut counters, reader) = (Self::default(), Reader::new(module));
        let Some(link) = reader.named(NamedNode::COUNTERS).next() else { return Ok(None) };
        for record in reader.run(link) {
            let records::Count { name, count, .. } = record?;
            if let Some(counter) = name.to_str().and_then(Counter::from_key_name) {
                counters[counter] = count;
            }
        }
        Ok(Some(counters))
    }

    /// Makes them a module's `dx.counters`.
    pub fn store(&self, module: &mut Module) {
        let record = |(counter, count): (Counter, u32)| {
            let mut record = records::Count::default();
            (record.name, record.count) = (counter.key_name().unwrap_or_default().into(), count);
            record
        };
        let records: Vec<_> = self.iter().filter(|&(_, count)| count != 0).map(record).collect();
        let mut writer = Writer::new(module);
        let link = (!records.is_empty()).then(|| writer.run(&records));
        writer.set_named(NamedNode::COUNTERS, link);
    }

    /// Every counter with its figure, zero or not.
    pub fn iter(&self) -> impl Iterator<Item = (Counter, u32)> {
        Counter::values().iter().map(|&counter| (counter, self[counter]))
    }

    fn add(&mut self, counter: Counter, count: u64) {
        let total = &mut self[counter];
        *total = total.saturating_add(count.try_into().unwrap_or(u32::MAX));
    }
}

impl Index<Counter> for Counters {
    type Output = u32;

    fn index(&self, counter: Counter) -> &u32 {
        self.0.get(counter.0 as usize).unwrap_or(&0)
    }
}

/// Panics for a counter that the table lacks.
impl IndexMut<Counter> for Counters {
    fn index_mut(&mut self, counter: Counter) -> &mut u32 {
        &mut self.0[counter.0 as usize]
    }
}

impl Kind {
    fn counts_as(self, counter: Counter) -> bool {
        match self {
            Self::Operation(operation) => counter.operations().contains(&operation),
            Self::Arithmetic(operator) => counter.arithmetic().contains(&operator),
            Self::Cast(operator) => counter.casts().contains(&operator),
            Self::Other(opcode) => counter.instructions().contains(&opcode),
        }
    }
}

/// Traces pointers to the arrays that they point into.
struct Arrays<'m> {
    module: &'m Module,
    /// Keeps a long chain of offsets from being followed twice, and a cycle from being followed for ever.
    known: BTreeMap<InstructionId, Option<ArrayCounters>>,
}

impl Arrays<'_> {
    fn is_array(&self, ty: TypeId) -> bool {
        matches!(self.module[ty], Type::Array { .. })
    }

    fn of_global(&self, id: GlobalId) -> Option<ArrayCounters> {
        let global = &self.module[id];
        match global.address_space() {
            _ if !self.is_array(global.ty()) => None,
            GROUP_SHARED => Some((Counter::SHARED_ARRAY_BYTES, Counter::SHARED_ARRAY_ACCESSES)),
            0 if !global.is_constant && global.symbol.linkage == Linkage::INTERNAL => {
                Some((Counter::STATIC_ARRAY_BYTES, Counter::STATIC_ARRAY_ACCESSES))
            }
            _ => None,
        }
    }

    fn behind(&mut self, mut pointer: Value) -> Option<ArrayCounters> {
        let mut path = Vec::new();
        let found = loop {
            match pointer {
                Value::Global(global) => break self.of_global(global),
                Value::Instruction(id) if self.known.contains_key(&id) => break self.known[&id],
                Value::Instruction(id) => {
                    self.known.insert(id, None);
                    path.push(id);
                }
                _ => {}
            }
            pointer = match self.module.definition(pointer) {
                Some(&(Instruction::ElementPointer { pointer, .. } | Instruction::Cast { value: pointer, .. })) => {
                    pointer
                }
                Some(&Instruction::Allocate { ty, .. }) if self.is_array(ty) => {
                    break Some((Counter::LOCAL_ARRAY_BYTES, Counter::LOCAL_ARRAY_ACCESSES));
                }
                _ => break None,
            };
        };
        self.known.extend(path.into_iter().map(|id| (id, found)));
        found
    }
}
