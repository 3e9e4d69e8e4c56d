//! Reads views out of a part's data, without allocating.
//!
//! Optimized builds force the steps inline. Their arguments are mostly constants, and a reader whose address no call
//! takes stays in registers, so little more than a load and a comparison is left of each field.

mod compressed;
mod directory;
mod endings;
mod lazy;

use core::fmt;

pub use compressed::{Compressed, Packing};
pub use directory::Directory;
pub use lazy::{Iter, Lazy, List};

use super::measure::{Origin, big_endian, little_endian};
use super::{Codec, Integer, Measure, Num, Plain, Shown, Speller, num, revision_at};
use crate::{Error, ErrorKind, NameRef, Result, Tag};

/// A position in a part, and the bytes that may be read from there.
#[derive(Clone, Copy, Debug)]
pub struct Reader<'a> {
    part: &'a [u8],
    /// Always a piece of `part`.
    rest: &'a [u8],
    /// The field being read, for errors.
    field: &'static str,
    /// Where the current record starts, for `align`.
    start: u32,
    tag: Option<Tag>,
    fill: u8,
    bound: Bound,
    /// How many lists around this place are being stepped over.
    depth: u8,
}

/// What ends a reader's bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Bound {
    Part,
    Size,
    /// The size of a union, which is filled up with zeros.
    Union,
    /// Nothing of its own: an offset led here.
    Unknown,
    /// The same, but within a record, where more fields may follow.
    Within,
    /// There are none: a null offset, a missing section or a block that is not stored.
    Absent,
}

/// The place of a pool in its part. The default is a pool that the part lacks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pool {
    start: u32,
    pub(crate) size: u32,
    unit: u8,
}

/// What an offset is relative to.
#[derive(Clone, Copy, Debug)]
pub struct Source {
    pool: Option<Pool>,
    base: Num,
    is_from_record: bool,
    null: Option<u64>,
}

impl Source {
    /// The start of the part's data.
    pub const PART: Self = Self { pool: None, base: Num(0), is_from_record: false, null: None };
    /// The start of the record that holds the offset.
    pub const RECORD: Self = Self { is_from_record: true, ..Self::PART };

    /// The start of a pool.
    #[inline]
    pub const fn pool(pool: Pool) -> Self {
        Self { pool: Some(pool), ..Self::PART }
    }

    /// Adds `base` to the offset.
    #[inline]
    pub fn base(self, base: impl Integer) -> Self {
        Self { base: num(base), ..self }
    }

    /// Lets the offset `null` stand for nothing.
    #[inline]
    pub const fn null(self, null: u64) -> Self {
        Self { null: Some(null), ..self }
    }
}

impl<'a> Reader<'a> {
    /// Reads the first 4 GiB of `data`, which is as far as the format's offsets reach.
    #[inline]
    pub fn new(data: &'a [u8], tag: Option<Tag>, fill: u8) -> Self {
        let part = &data[..data.len().min(u32::MAX as usize)];
        Self { part, rest: part, field: "", start: 0, tag, fill, bound: Bound::Part, depth: 0 }
    }

    /// The offset of the next byte.
    #[inline]
    pub fn position(&self) -> usize {
        self.rest.as_ptr().addr() - self.part.as_ptr().addr()
    }

    /// The bytes that are left.
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Puts `error` at this place. The reader comes by value, so that the fast path can keep it in registers.
    #[cold]
    pub fn locate(self, error: Error) -> Error {
        self.tag.into_iter().fold(error.at(self.position()).within(self.field), Error::in_part)
    }

    #[cold]
    fn error(self, reason: fmt::Arguments<'_>) -> Error {
        self.locate(Error::new(reason))
    }

    /// The error for a union that only its variant could give a length.
    #[cold]
    pub fn no_variant(self, selector: Option<impl fmt::Display>) -> Error {
        self.locate(Error::unsupported(format_args!(
            "{} selects no variant, so its length is unknown",
            Shown(selector)
        )))
    }

    #[cold]
    fn too_short(self, needed: Num) -> Error {
        match (self.bound, self.rest.len()) {
            _ if needed < 0 => self.error(format_args!("its size comes out as {needed}")),
            (Bound::Absent, _) => self.error(format_args!("it needs {needed} bytes, but its offset is null")),
            (_, left) => self
                .error(format_args!("it needs {needed} bytes, and only {left} are left"))
                .of_kind(ErrorKind::Truncated),
        }
    }

    /// Takes `size` bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take(&mut self, size: Num) -> Result<&'a [u8]> {
        let split = usize::try_from(size.0).ok().and_then(|size| self.rest.split_at_checked(size));
        let Some((taken, rest)) = split else { return Err(self.too_short(size)) };
        self.rest = rest;
        Ok(taken)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn split(&mut self, size: Num, bound: Bound) -> Result<Self> {
        let rest = self.take(size)?;
        Ok(Self { rest, bound, ..*self })
    }

    /// Reads a number that a codec stores.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn coded(&mut self, speller: Speller) -> Result<u64> {
        let (number, width) = (speller.read)(self.rest).map_err(|error| self.locate(error))?;
        self.take(num(width)).map(|_| number)
    }

    /// The value of a size, count, stride or offset, which is read if it is a prefix.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn measure(&mut self, measure: Measure) -> Result<Option<Num>> {
        Ok(match measure.0 {
            Origin::Nowhere | Origin::Earlier(_) | Origin::Solved(_) => None,
            Origin::Given(value) => Some(value),
            Origin::Prefix { .. } | Origin::Coded(_) if self.bound == Bound::Absent => Some(num(0)),
            Origin::Coded(speller) => Some(num(self.coded(speller)?)),
            Origin::Prefix { width, inclusive, is_big_endian } => {
                let bytes = self.take(num(width))?;
                let stored = if is_big_endian { big_endian(bytes) } else { little_endian(bytes) };
                Some(num(stored) - if inclusive { width } else { 0 })
            }
        })
    }

    /// Names the field that is read next.
    #[inline]
    pub fn field(&mut self, name: &'static str) -> &mut Self {
        self.field = name;
        self
    }

    /// A reader with nothing in it, for a block that is not stored.
    #[inline]
    pub fn absent(&self) -> Self {
        Self { rest: &self.rest[..0], bound: Bound::Absent, ..*self }
    }

    /// This reader, unless a null offset led to it.
    #[inline]
    pub fn present(self) -> Option<Self> {
        (self.bound != Bound::Absent).then_some(self)
    }

    /// Splits off a reader for the next `size` bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn sized(&mut self, size: Measure) -> Result<Self> {
        if self.bound == Bound::Absent {
            return Ok(*self);
        }
        let size = self.measure(size)?.unwrap_or(num(self.rest.len()));
        self.split(size, Bound::Size)
    }

    /// Splits off a reader for all but the last `size` bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn leaving(&mut self, size: usize) -> Result<Self> {
        let Some(own) = self.rest.len().checked_sub(size) else { return Err(self.too_short(num(size))) };
        self.split(num(own), Bound::Size)
    }

    /// Splits off a reader for a union of `size` bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn union(&mut self, size: usize) -> Result<Self> {
        self.split(num(size), Bound::Union)
    }

    /// Steps over `size` bytes, and returns a reader for them to use once later fields are known.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn defer(&mut self, size: usize) -> Result<Self> {
        self.split(num(size), Bound::Size)
    }

    /// A reader at the place that an offset points to.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn follow(&mut self, offset: Measure, source: Source) -> Result<Self> {
        // Keeping the whole reader for the error would copy it to the stack each time.
        let here = self.rest;
        let offset = self.measure(offset)?.unwrap_or_default();
        if source.null.is_some_and(|null| offset == null) {
            return Ok(self.absent());
        }
        let (area, unit) = match source.pool {
            Some(pool) => (&self.part[pool.start as usize..][..pool.size as usize], pool.unit.max(1)),
            None => (self.part, 1),
        };
        let start = offset + source.base + if source.is_from_record { self.start } else { 0 };
        let start = u64::try_from(start.0).ok().and_then(|at| at.checked_mul(unit.into()));
        match start.and_then(|start| area.get(usize::try_from(start).ok()?..)) {
            Some(rest) => Ok(Self { rest, bound: Bound::Unknown, ..*self }),
            None => Err(Self { rest: here, ..*self }.stray(offset, source, area.len())),
        }
    }

    /// A reader at the last place that starts with `marker` and has at least `size` bytes.
    pub fn last(&self, marker: &[u8], size: usize) -> Result<Self> {
        let missing = || Error::truncated(format_args!("no {size} bytes at the end start with {marker:02X?}"));
        let start = last_start(self.part, marker, size).ok_or_else(|| self.locate(missing()))?;
        Ok(Self { rest: &self.part[start..], bound: Bound::Unknown, ..*self })
    }

    #[cold]
    fn stray(self, offset: Num, source: Source, size: usize) -> Error {
        let whole = if self.tag.is_some() { "the part" } else { "the file" };
        let area = if source.pool.is_some() { "its pool" } else { whole };
        self.error(format_args!("it points to offset {offset}, outside the {size} bytes of {area}"))
    }

    /// Reads a number, a tag or an array of them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn plain<P: Plain>(&mut self) -> Result<P::Value> {
        P::take(self)
    }

    /// Steps over `magic`, which must be here.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn magic(&mut self, magic: &[u8]) -> Result<()> {
        let Some(rest) = self.rest.strip_prefix(magic) else { return Err(self.wrong_magic(magic)) };
        self.rest = rest;
        Ok(())
    }

    #[cold]
    fn wrong_magic(self, magic: &[u8]) -> Error {
        match self.rest.get(..magic.len()) {
            Some(found) => self.error(format_args!("it must hold the bytes {magic:02X?}, and holds {found:02X?}")),
            None => self.too_short(num(magic.len())),
        }
    }

    /// Reads a number that is absent when it is `null`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn nullable<P: Plain<Value: Integer>>(&mut self, null: impl Integer) -> Result<Option<P::Value>> {
        Ok(Some(self.plain::<P>()?).filter(|&value| num(value) != null))
    }

    /// Takes all that is left.
    #[inline]
    pub fn bytes(&mut self) -> &'a [u8] {
        let (all, none) = self.rest.split_at(self.rest.len());
        self.rest = none;
        all
    }

    /// Takes all that is left, as a string.
    #[inline]
    pub fn text(&mut self) -> NameRef<'a> {
        NameRef(self.bytes())
    }

    /// Reads a string up to its NUL.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn cstr(&mut self) -> Result<NameRef<'a>> {
        let Some(length) = first_nul(self.rest) else {
            return Err(self.error(format_args!("the string has no NUL to end it")));
        };
        let (text, rest) = self.rest.split_at(length);
        self.rest = &rest[1..];
        Ok(NameRef(text))
    }

    /// Takes all that is left, as a string and its NUL.
    pub fn whole_cstr(&mut self) -> Result<NameRef<'a>> {
        let [text @ .., 0] = self.rest else {
            return Err(self.error(format_args!("the string does not end in a NUL")));
        };
        self.bytes();
        Ok(NameRef(text))
    }

    /// Takes the bytes past the last known field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn tail(&mut self) -> &'a [u8] {
        let bytes = self.bytes();
        match self.bound {
            Bound::Unknown | Bound::Within => &bytes[..0],
            Bound::Union => &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)],
            _ => bytes,
        }
    }

    /// As [`align`](Self::align), where the usual padding is `fill`.
    #[inline]
    pub fn padding(&mut self, multiple: usize, fill: u8) -> Result<Option<&'a [u8]>> {
        let outer = core::mem::replace(&mut self.fill, fill);
        self.align(multiple).inspect(|_| self.fill = outer)
    }

    /// Steps to a multiple of `multiple` from the record's start. Returns the padding unless it is the usual.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn align(&mut self, multiple: usize) -> Result<Option<&'a [u8]>> {
        let needed = (self.position() - self.start as usize).wrapping_neg() % multiple;
        // Some writers leave a part's last padding out.
        let padding = self.take(num(if self.bound == Bound::Part { needed.min(self.rest.len()) } else { needed }))?;
        Ok((padding.len() != needed || padding.iter().any(|&byte| byte != self.fill)).then_some(padding))
    }

    /// The highest revision that fits in what is left, given the size of each.
    #[inline]
    pub fn revision(&self, sizes: &[u32]) -> u32 {
        revision_at(sizes, self.rest.len())
    }

    /// Lets `read` take a record that starts here. Its errors leave out the field that holds it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn enter<V>(&mut self, read: impl FnOnce(&mut Self) -> Result<V>) -> Result<V> {
        let mut inner = self.inside();
        read(&mut inner).inspect(|_| self.rest = inner.rest)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn inside(&self) -> Self {
        let bound = if self.bound == Bound::Unknown { Bound::Within } else { self.bound };
        Self { field: "", start: self.position() as u32, bound, ..*self }
    }

    /// Reads `T` with errors that leave out the field that holds it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn nested<T: Codec>(&mut self, params: T::Params, pools: T::Pools) -> Result<T::View<'a>> {
        let mut inner = self.inside();
        let view = T::read(&mut inner, params, pools)?;
        self.rest = inner.rest;
        Ok(view)
    }

    /// Reads a record or a union.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn record<T: Codec>(&mut self, params: T::Params, pools: T::Pools) -> Result<T::View<'a>> {
        let field = self.field;
        self.nested::<T>(params, pools).map_err(move |error| error.within(field))
    }

    /// Takes a pool of `count` elements of `unit` bytes, or else all that is left.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn pool(&mut self, unit: u8, count: Measure) -> Result<Pool> {
        let size = self.measure(count)?.map_or(num(self.rest.len()), |count| count * unit);
        let start = self.position() as u32;
        Ok(Pool { start, size: self.take(size)?.len() as u32, unit })
    }
}

pub(super) fn last_start(bytes: &[u8], marker: &[u8], size: usize) -> Option<usize> {
    (0..=bytes.len().checked_sub(size)?).rfind(|&at| bytes[at..].starts_with(marker))
}

/// Looks at eight bytes at a time, which settles most names in one or two steps.
#[inline]
fn first_nul(bytes: &[u8]) -> Option<usize> {
    const LOW_BITS: u64 = u64::from_le_bytes([1; 8]);
    let mut rest = bytes;
    while let Some((&word, after)) = rest.split_first_chunk() {
        let word = u64::from_le_bytes(word);
        // The lowest bit of this is in the first byte that is zero.
        let zeros = word.wrapping_sub(LOW_BITS) & !word & (LOW_BITS << 7);
        if zeros != 0 {
            return Some(bytes.len() - rest.len() + zeros.trailing_zeros() as usize / 8);
        }
        rest = after;
    }
    Some(bytes.len() - rest.len() + rest.iter().position(|&byte| byte == 0)?)
}
