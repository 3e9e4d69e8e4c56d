//! Places the members of a `cbuffer` or a struct.

use super::footprint::{Fit, Precision};
use super::{Footprint, LayoutError, MAX_ELEMENT_SIZE, MAX_SIZE, Packing, Problem, ROW_SIZE, larger, round_up};

/// A member to be placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Declaration<'a> {
    name: &'a str,
    footprint: Footprint,
    packoffset: Option<u32>,
    may_overlap: bool,
    bit_width: Option<u32>,
    is_base: bool,
    is_large: bool,
}

impl<'a> Declaration<'a> {
    /// An ordinary member. Its name is used in errors.
    pub const fn new(name: &'a str, footprint: Footprint) -> Self {
        Self { name, footprint, packoffset: None, may_overlap: false, bit_width: None, is_base: false, is_large: false }
    }

    /// Gives a member of a `cbuffer` a `packoffset`, in bytes: `c2.z` is 40.
    pub const fn at(self, offset: u32) -> Self {
        Self { packoffset: Some(offset), ..self }
    }

    /// Gives a loose constant a `register`, in bytes. Unlike a `packoffset`, it may overlap others.
    pub const fn at_register(self, offset: u32) -> Self {
        Self { may_overlap: true, ..self.at(offset) }
    }

    /// Makes a member of a struct a bit field. A width of zero only ends the current storage unit.
    pub const fn bit_field(self, width: u32) -> Self {
        Self { bit_width: Some(width), ..self }
    }

    /// Makes a member of a struct one of its bases, which are declared first.
    pub const fn base(self) -> Self {
        Self { is_base: true, ..self }
    }

    /// Lets it end past [`MAX_SIZE`], up to [`MAX_ELEMENT_SIZE`], as it may in a `tbuffer`.
    pub const fn large(self) -> Self {
        Self { is_large: true, ..self }
    }

    /// Where it must end, and the problem if it does not.
    const fn limit(&self) -> (u32, Problem<'a>) {
        if self.is_large { (MAX_ELEMENT_SIZE, Problem::ElementTooLarge) } else { (MAX_SIZE, Problem::TooLarge) }
    }

    /// Checks what can be known about this member of a `cbuffer` without looking at the others.
    pub const fn check_in_buffer(&self) -> Result<(), Problem<'a>> {
        if self.is_base || self.bit_width.is_some() {
            return Err(Problem::OnlyInStruct);
        }
        let Some(offset) = self.packoffset else { return Ok(()) };
        match self.footprint.components {
            _ if offset.saturating_add(self.footprint.size) > self.limit().0 => Err(self.limit().1),
            _ if offset > MAX_SIZE => Err(Problem::TooLarge),
            _ if offset % ROW_SIZE == 0 => Ok(()),
            // DXC counts components as four bytes each, whatever their size.
            Some(components) if offset % 4 == 0 => {
                if components * 4 > ROW_SIZE - offset % ROW_SIZE {
                    Err(Problem::CrossesRow { components })
                } else {
                    Ok(())
                }
            }
            _ => Err(Problem::Misaligned),
        }
    }

    const fn error(&self, index: usize, offset: u32, problem: Problem<'a>) -> LayoutError<'a> {
        LayoutError { index, name: self.name, offset, problem }
    }

    /// The end of the bytes that no other member may use. If all members have a `packoffset`, DXC also keeps them
    /// out of the padding that C would put at the end of a struct.
    const fn reach(&self, offset: u32, all_placed: bool) -> u32 {
        let Footprint { size, c_size, .. } = self.footprint;
        if self.may_overlap {
            return offset;
        }
        offset.saturating_add(if all_placed && size > 0 { larger(size, c_size) } else { size })
    }
}

/// Where a member lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// Bytes from the start of the buffer or struct.
    pub offset: u32,
    /// Bytes to the end of the last component. For a bit field, the size of its storage unit.
    pub size: u32,
    /// A bit field's part of its storage unit.
    pub bits: Option<Bits>,
}

impl Place {
    /// A value to fill an array with before layout.
    pub const EMPTY: Self = Self::new(0, 0);

    const fn new(offset: u32, size: u32) -> Self {
        Self { offset, size, bits: None }
    }

    /// The first byte after the member.
    pub const fn end(&self) -> u32 {
        self.offset.saturating_add(self.size)
    }
}

/// The bits of a bit field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bits {
    /// The lowest one, counted from the least significant bit of the storage unit.
    pub offset: u32,
    /// How many there are.
    pub width: u32,
}

/// Places the members of a `cbuffer` that have no `packoffset`, one after another.
#[derive(Clone, Copy, Debug)]
pub struct BufferCursor {
    end: u32,
    row_has_min_precision: bool,
}

impl BufferCursor {
    /// Starts at `end`, the highest end of any member with a `packoffset`.
    pub const fn after(end: u32) -> Self {
        Self { end, row_has_min_precision: false }
    }

    /// Places the next member.
    pub const fn place(&mut self, footprint: Footprint) -> Place {
        if footprint.size == 0 && footprint.shortfall == 0 {
            return Place::new(self.end, 0);
        }
        let has_min_precision = match footprint.precision {
            Precision::Full => false,
            Precision::Minimum => true,
            Precision::Unchanged => self.row_has_min_precision,
        };
        let fit = if has_min_precision == self.row_has_min_precision { footprint.in_buffer } else { Fit::FRESH_ROW };
        let place = Place::new(fit.after(self.end), footprint.size);
        *self = Self { end: place.end().saturating_sub(footprint.shortfall), row_has_min_precision: has_min_precision };
        place
    }

    /// The end of the last member.
    pub const fn end(&self) -> u32 {
        self.end
    }
}

/// Lays out a `cbuffer` into `places`, in the order of `members`, and returns the end of its last member.
///
/// Members without a `packoffset` follow the highest end of those with one.
///
/// # Panics
///
/// If `places` is shorter than `members`.
pub const fn lay_out_buffer<'a>(members: &[Declaration<'a>], places: &mut [Place]) -> Result<u32, LayoutError<'a>> {
    let (mut end, mut placed, mut index) = (0, 0, 0);
    while index < members.len() {
        let member = &members[index];
        if let Some(offset) = member.packoffset {
            places[index] = Place::new(offset, member.footprint.size);
            end = larger(end, places[index].end());
            placed += 1;
        } else {
            places[index] = Place::EMPTY;
        }
        if let Err(problem) = member.check_in_buffer() {
            return Err(member.error(index, places[index].offset, problem));
        }
        index += 1;
    }
    if placed > 1
        && let Some(error) = find_overlap(members, placed == members.len())
    {
        return Err(error);
    }
    let (mut cursor, mut index) = (BufferCursor::after(end), 0);
    while index < members.len() {
        if members[index].packoffset.is_none() {
            places[index] = cursor.place(members[index].footprint);
            let (limit, too_large) = members[index].limit();
            if cursor.end > limit {
                return Err(members[index].error(index, places[index].offset, too_large));
            }
        }
        index += 1;
    }
    Ok(cursor.end)
}

/// Finds the first member whose `packoffset` collides with an earlier one, in linear time.
const fn find_overlap<'a>(members: &[Declaration<'a>], all_placed: bool) -> Option<LayoutError<'a>> {
    // One bit for each four bytes, since no `packoffset` starts between them.
    let mut taken = [0u64; MAX_SIZE as usize / 4 / 64];
    let mut index = 0;
    while index < members.len() {
        if let Some(offset) = members[index].packoffset {
            let (mut bit, end) = (offset / 4, members[index].reach(offset, all_placed).div_ceil(4));
            while bit < end && bit < MAX_SIZE / 4 {
                let count = if end - bit < 64 - bit % 64 { end - bit } else { 64 - bit % 64 };
                let mask = u64::MAX >> (64 - count) << (bit % 64);
                if taken[bit as usize / 64] & mask != 0 {
                    return name_overlap(members, index, offset, all_placed);
                }
                taken[bit as usize / 64] |= mask;
                bit += count;
            }
        }
        index += 1;
    }
    None
}

const fn name_overlap<'a>(
    members: &[Declaration<'a>],
    index: usize,
    offset: u32,
    all_placed: bool,
) -> Option<LayoutError<'a>> {
    let (end, mut earlier) = (members[index].reach(offset, all_placed), 0);
    while earlier < index {
        let other = &members[earlier];
        if let Some(other_offset) = other.packoffset {
            let other_end = other.reach(other_offset, all_placed);
            if other_offset < other_end && offset < other_end && other_offset < end {
                let end = if other_offset <= offset { other_end } else { end };
                let problem = Problem::Overlap { other: other.name, other_offset, end };
                return Some(members[index].error(index, offset, problem));
            }
        }
        earlier += 1;
    }
    None
}

/// Places the members of a struct, one after another.
#[derive(Clone, Copy, Debug)]
pub struct StructCursor {
    end: u32,
    c_end: u32,
    c_alignment: u32,
    previous: Place,
    packing: Packing,
}

impl StructCursor {
    /// The start of a struct in a constant buffer.
    const START: Self = Self::new(Packing::Constant);

    /// The start of a struct.
    pub const fn new(packing: Packing) -> Self {
        Self { end: 0, c_end: 0, c_alignment: 1, previous: Place::EMPTY, packing }
    }

    /// The end of the last member.
    pub const fn end(&self) -> u32 {
        self.end
    }

    pub(super) const fn place_all<'a>(
        mut self,
        members: &[Declaration<'a>],
        places: &mut [Place],
    ) -> Result<Footprint, LayoutError<'a>> {
        let mut index = 0;
        while index < members.len() {
            let offset = self.end;
            match self.place(&members[index]) {
                Ok(place) => places[index] = place,
                Err(problem) => return Err(members[index].error(index, offset, problem)),
            }
            index += 1;
        }
        Ok(self.footprint())
    }

    /// Places the next member.
    pub const fn place<'a>(&mut self, member: &Declaration<'a>) -> Result<Place, Problem<'a>> {
        let (footprint, (limit, too_large)) = match self.packing {
            Packing::Constant => (member.footprint, member.limit()),
            Packing::Structured => (member.footprint.structured(), member.large().limit()),
        };
        if member.packoffset.is_some() {
            return Err(Problem::PackOffsetInStruct);
        }
        self.previous = match (member.bit_width, self.previous.bits) {
            (None, _) if member.is_base && footprint.size == 0 => Place::new(self.end, 0),
            (None, _) => self.append(footprint),
            (Some(width), _) if !matches!(footprint.components, Some(1)) || width > footprint.size * 8 => {
                return Err(Problem::BadBitField);
            }
            (Some(0), _) => Place::new(self.end, 0),
            // As in Microsoft's C++, bit fields share a unit only if their types have the same size.
            (Some(width), Some(last))
                if self.previous.size == footprint.size && last.offset + last.width + width <= footprint.size * 8 =>
            {
                Place { bits: Some(Bits { offset: last.offset + last.width, width }), ..self.previous }
            }
            (Some(width), _) => Place { bits: Some(Bits { offset: 0, width }), ..self.append(footprint) },
        };
        if self.end > limit { Err(too_large) } else { Ok(self.previous) }
    }

    const fn append(&mut self, footprint: Footprint) -> Place {
        let place = Place::new(footprint.in_struct.after(self.end), footprint.size);
        self.end = larger(self.end, place.end().saturating_sub(footprint.shortfall));
        self.c_end = round_up(self.c_end, footprint.c_alignment).saturating_add(footprint.c_size);
        self.c_alignment = larger(self.c_alignment, footprint.c_alignment);
        place
    }

    /// The footprint of a struct with the members so far. In a constant buffer it has no padding at its end.
    pub const fn footprint(&self) -> Footprint {
        let footprint = Footprint::structure(self.end, round_up(self.c_end, self.c_alignment), self.c_alignment);
        if matches!(self.packing, Packing::Structured) { footprint.structured() } else { footprint }
    }
}

/// Lays out a struct into `places`, in the order of `members`, and returns its footprint.
///
/// # Panics
///
/// If `places` is shorter than `members`.
pub const fn lay_out_struct<'a>(
    members: &[Declaration<'a>],
    places: &mut [Place],
) -> Result<Footprint, LayoutError<'a>> {
    StructCursor::START.place_all(members, places)
}

/// Lays out a struct as the element of a structured buffer, like [`lay_out_struct`]. The size of the result is the
/// buffer's stride.
///
/// # Panics
///
/// If `places` is shorter than `members`.
pub const fn lay_out_element<'a>(
    members: &[Declaration<'a>],
    places: &mut [Place],
) -> Result<Footprint, LayoutError<'a>> {
    StructCursor::new(Packing::Structured).place_all(members, places)
}
