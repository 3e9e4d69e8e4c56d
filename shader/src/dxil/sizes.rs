//! How much group-shared memory a module's variables take.

use super::module::Module;
use super::types::{Type, TypeId};

/// The address space of `groupshared` variables.
pub(crate) const GROUP_SHARED: u32 = 3;

#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    /// With padding to the alignment.
    pub size: u64,
    pub alignment: u64,
}

impl Module<'_> {
    /// The index and the size in bytes of each group-shared variable.
    pub fn group_shared_variables(&self) -> Vec<(usize, u32)> {
        let mut variables =
            self.globals.iter().enumerate().filter(|(_, global)| global.address_space == GROUP_SHARED).peekable();
        let footprints = if variables.peek().is_some() { self.footprints() } else { Vec::new() };
        let size = |ty: TypeId| footprints[ty.0 as usize].size.try_into().unwrap_or(u32::MAX);
        variables.map(|(index, global)| (index, size(global.ty))).collect()
    }

    /// One for each type. Members come before what holds them, so one pass is enough.
    pub fn footprints(&self) -> Vec<Footprint> {
        let alignments = self.scalar_alignments();
        let scalar = |class: char, bits: u32| {
            let bytes = u64::from(bits.div_ceil(8));
            let listed = alignments.iter().find(|entry| (entry.0, entry.1) == (class, bits));
            padded(bytes, listed.map_or(bytes, |entry| entry.2))
        };
        let mut all: Vec<Footprint> = Vec::with_capacity(self.types.all().len());
        for (index, &ty) in self.types.all().iter().enumerate() {
            all.push(match ty {
                Type::Integer { bits } => scalar('i', bits),
                Type::Half => scalar('f', 16),
                Type::Float => scalar('f', 32),
                Type::Double => scalar('f', 64),
                // Unlike LLVM, DXC lays a vector out as an array.
                Type::Array { element, length } | Type::Vector { element, length } => {
                    let element = all[element.0 as usize];
                    Footprint { size: element.size.saturating_mul(length), ..element }
                }
                Type::Struct { fields, .. } => {
                    let is_packed = self.types.is_packed(TypeId(index as u32));
                    let (mut end, mut widest) = (0, 1);
                    for field in self.types.list(fields).iter().map(|field| all[field.0 as usize]) {
                        let alignment = if is_packed { 1 } else { field.alignment };
                        end = padded(end, alignment).size.saturating_add(field.size);
                        widest = alignment.max(widest);
                    }
                    padded(end, widest)
                }
                _ => padded(4, 4),
            });
        }
        all
    }

    /// The class, width in bits and alignment in bytes of entries such as `f16:32`.
    fn scalar_alignments(&self) -> Vec<(char, u32, u64)> {
        /// DXIL has eight scalar types.
        const MAX_ENTRIES: usize = 32;
        let entry = |text: &str| {
            let mut numbers = text.strip_prefix(['i', 'f'])?.split(':').map(|number| number.parse::<u32>().ok());
            Some((text.chars().next()?, numbers.next()??, u64::from(numbers.next()?? / 8).max(1)))
        };
        let layout = self.name(self.data_layout).to_str().unwrap_or_default();
        layout.split('-').filter_map(entry).take(MAX_ENTRIES).collect()
    }
}

fn padded(size: u64, alignment: u64) -> Footprint {
    Footprint { size: size.checked_next_multiple_of(alignment).unwrap_or(u64::MAX), alignment }
}
