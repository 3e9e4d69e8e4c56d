//! The sizes and alignments of types, by a module's data layout.

use std::cell::Cell;

use crate::{Module, Type, TypeId};

/// What LLVM assumes where the data layout is silent: the class, the width and the alignment, both in bits.
const DEFAULTS: [Scalar; 9] = [
    Scalar { class: b'i', bits: 1, alignment: 8 },
    Scalar { class: b'i', bits: 8, alignment: 8 },
    Scalar { class: b'i', bits: 16, alignment: 16 },
    Scalar { class: b'i', bits: 32, alignment: 32 },
    Scalar { class: b'i', bits: 64, alignment: 32 },
    Scalar { class: b'f', bits: 16, alignment: 16 },
    Scalar { class: b'f', bits: 32, alignment: 32 },
    Scalar { class: b'f', bits: 64, alignment: 64 },
    Scalar { class: b'f', bits: 128, alignment: 128 },
];

/// DXIL has eight scalar types, so further entries are ignored rather than searched for every type.
const MAX_SCALARS: usize = 64;

/// An entry such as `f16:32`.
#[derive(Clone, Copy, Debug)]
struct Scalar {
    class: u8,
    bits: u32,
    alignment: u32,
}

#[derive(Clone, Copy, Debug)]
struct Footprint {
    /// With padding to the alignment.
    size: u64,
    alignment: u64,
}

/// Measures the types of a module as DXC does, which unlike LLVM lays a vector out as an array.
///
/// All results are bytes, and stop growing at `u64::MAX`. A type that memory cannot hold has the size 0.
#[derive(Clone, Debug)]
pub struct DataLayout<'m> {
    module: &'m Module,
    scalars: Vec<Scalar>,
    pointer: Footprint,
    /// Each type is measured once, however often others hold it.
    known: Vec<Cell<Option<Footprint>>>,
}

impl<'m> DataLayout<'m> {
    /// Reads [`Module::data_layout`]. Entries that make no sense are left out.
    pub fn new(module: &'m Module) -> Self {
        let (mut scalars, mut pointer) = (DEFAULTS.to_vec(), Footprint::of_bits(64, 64));
        // `p:32:32` has no number for its address space, which is 0.
        let number = |text: &[u8]| if text.is_empty() { Some(0) } else { str::from_utf8(text).ok()?.parse().ok() };
        for entry in module.data_layout.split(|&byte| byte == b'-') {
            let Some((&class, numbers)) = entry.split_first() else { continue };
            let mut numbers = numbers.split(|&byte| byte == b':').map(number);
            match (class, std::array::from_fn(|_| numbers.next().flatten())) {
                (b'p', [Some(0), Some(bits), Some(alignment)]) => pointer = Footprint::of_bits(bits, alignment),
                (class @ (b'i' | b'f'), [Some(bits), Some(alignment), _]) if scalars.len() < MAX_SCALARS => {
                    scalars.retain(|earlier| (earlier.class, earlier.bits) != (class, bits));
                    scalars.push(Scalar { class, bits, alignment });
                }
                _ => {}
            }
        }
        Self { module, scalars, pointer, known: vec![Cell::new(None); module.types().len()] }
    }

    /// The distance from one value of the type to the next in an array.
    pub fn size_of(&self, ty: TypeId) -> u64 {
        self.footprint(ty).size
    }

    /// What the address of a value of the type is a multiple of.
    pub fn alignment_of(&self, ty: TypeId) -> u64 {
        self.footprint(ty).alignment
    }

    /// Where each member of a structure starts. Any other type has none.
    pub fn offsets(&self, ty: TypeId) -> impl ExactSizeIterator<Item = u64> {
        let (members, packed) = match &self.module[ty] {
            Type::Struct { members, packed, .. } => (&members[..], *packed),
            _ => (&[][..], false),
        };
        let mut end = 0;
        members.iter().map(move |&member| {
            let Footprint { size, alignment } = self.footprint(member);
            let start = Footprint::padded(end, if packed { 1 } else { alignment }).size;
            end = start.saturating_add(size);
            start
        })
    }

    fn footprint(&self, ty: TypeId) -> Footprint {
        let known = &self.known[ty.index()];
        known.get().unwrap_or_else(|| {
            let footprint = self.measure(ty);
            known.set(Some(footprint));
            footprint
        })
    }

    fn measure(&self, ty: TypeId) -> Footprint {
        let repeated = |element, length| {
            let element = self.footprint(element);
            Footprint { size: element.size.saturating_mul(length), ..element }
        };
        match &self.module[ty] {
            &Type::Array { element, length } => repeated(element, length),
            &Type::Vector { element, length } => repeated(element, length.into()),
            Type::Struct { members, packed, .. } => {
                let last = self.offsets(ty).last().zip(members.last());
                let end = last.map_or(0, |(start, &member)| start.saturating_add(self.size_of(member)));
                let widest = members.iter().map(|&member| self.alignment_of(member)).max();
                Footprint::padded(end, widest.filter(|_| !packed).unwrap_or(1))
            }
            Type::Pointer { .. } => self.pointer,
            &Type::Integer { bits } => {
                // One without an entry is aligned like the next wider one, or else like the widest.
                let integers = self.scalars.iter().filter(|scalar| scalar.class == b'i');
                let nearest = integers.min_by_key(|scalar| (scalar.bits < bits, scalar.bits.abs_diff(bits)));
                Footprint::of_bits(bits, nearest.map_or(8, |scalar| scalar.alignment))
            }
            other => {
                let bits = other.bits().unwrap_or(0);
                let listed = self.scalars.iter().find(|scalar| (scalar.class, scalar.bits) == (b'f', bits));
                Footprint::of_bits(bits, listed.map_or(bits.next_power_of_two(), |scalar| scalar.alignment))
            }
        }
    }
}

impl Footprint {
    fn of_bits(bits: u32, alignment: u32) -> Self {
        Self::padded(bits.div_ceil(8).into(), (alignment / 8).max(1).into())
    }

    fn padded(size: u64, alignment: u64) -> Self {
        Self { size: size.checked_next_multiple_of(alignment).unwrap_or(u64::MAX), alignment }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The offsets and the size of `{ i16, <3 x half>, i1, i64, i16 }`.
    fn measured(data_layout: &str, packed: bool) -> (Vec<u64>, u64) {
        let mut module = Module { data_layout: data_layout.into(), ..Module::default() };
        let vector = module.add_type(Type::Vector { length: 3, element: TypeId::HALF });
        let members = vec![TypeId::I16, vector, TypeId::I1, TypeId::I64, TypeId::I16];
        let ty = module.add_type(Type::Struct { name: None, packed, members });
        let layout = DataLayout::new(&module);
        (layout.offsets(ty).collect(), layout.size_of(ty))
    }

    #[test]
    fn minimum_precision_widens_small_scalars() {
        assert_eq!(measured("e-p:32:32-i1:32-i16:32-i64:64-f16:32", false), (vec![0, 4, 16, 24, 32], 40));
        assert_eq!(measured("e-p:32:32-i1:32-i16:16-i64:64-f16:16", false), (vec![0, 2, 8, 16, 24], 32));
    }

    #[test]
    fn what_the_layout_does_not_say_is_as_in_llvm() {
        assert_eq!(measured("", false), (vec![0, 2, 8, 12, 20], 24));
        assert_eq!(measured("é-i:-i16:x--f16", true), (vec![0, 2, 8, 9, 17], 19));
    }
}
