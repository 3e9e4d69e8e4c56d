//! Writes a model as a tree of objects, one for the part and one behind each offset, and then places them.

mod arrange;
mod covered;
mod extents;
mod graph;
mod links;
mod lists;
mod numbers;
mod replay;

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

pub use covered::{Mark, Span};
pub use extents::Opened;
use graph::{Graph, Object};
pub use graph::{PoolShape, Target};
pub use lists::widest;
use numbers::Numbers;
pub(crate) use replay::Encoder;

use super::check::Path;
use super::measure::Origin;
use super::{Codec, Integer, Measure, Plain, Slot, num};
use crate::coding::{Layout, PoolSize, Record};
use crate::{Error, Name, Result};

/// Most records and many parts have no more bytes.
const USUAL_SIZE: usize = 112;

/// Writes what is within a size or behind an offset. As a trait object it keeps the code around it from being compiled
/// again for every field of a schema.
type Content<'c, 'l> = &'c mut dyn FnMut(&mut Writer<'l>) -> Result<()>;

/// Appends fields to the current object.
#[derive(Debug)]
pub struct Writer<'l> {
    graph: Graph,
    current: usize,
    /// The field being written, for errors.
    field: &'static str,
    path: Path,
    numbers: Numbers<'l>,
    /// Where the current record starts, for `align`.
    start: usize,
    room: Room,
    /// The number that bit fields go into.
    word: Slot,
    /// The length of the part with and without padding that its source left out, if nothing follows.
    unpadded: Option<(usize, usize)>,
    depth: usize,
    /// Whether only the size of the current object matters, so that offsets are not followed.
    is_measuring: bool,
    fill: u8,
    layout: &'l Layout,
    pool_sizes: &'l [PoolSize],
    streams_written: usize,
    zeros_filled: usize,
    /// The kind and object of each section.
    sections: Vec<(u32, usize)>,
    /// The kinds of the sections that were left out for being empty.
    omitted: Vec<u32>,
}

/// Where the current content must end, if that is settled already.
#[derive(Clone, Copy, Debug, Default)]
struct Room {
    end: Option<usize>,
    /// Whether a size bounds it, be that known yet or not.
    is_sized: bool,
    is_union: bool,
}

impl<'l> Writer<'l> {
    fn new(fill: u8, layout: &'l Layout, pool_sizes: &'l [PoolSize]) -> Self {
        let root = Object { bytes: Vec::with_capacity(USUAL_SIZE), ..Object::default() };
        Self {
            graph: Graph { objects: alloc::vec![root], ..Graph::default() },
            current: 0,
            field: "",
            path: Path::new(),
            numbers: Numbers::default(),
            start: 0,
            room: Room::default(),
            word: Slot::default(),
            unpadded: None,
            depth: 0,
            is_measuring: false,
            fill,
            layout,
            pool_sizes,
            streams_written: 0,
            zeros_filled: 0,
            sections: Vec::new(),
            omitted: Vec::new(),
        }
    }

    fn finish(mut self) -> Graph {
        if let Some((_, short)) = self.unpadded.filter(|&(padded, _)| padded == self.position()) {
            self.out().truncate(short);
        }
        Graph { spellings: self.numbers.unusual, ..self.graph }
    }

    #[inline]
    fn out(&mut self) -> &mut Vec<u8> {
        &mut self.graph.objects[self.current].bytes
    }

    #[inline]
    fn position(&self) -> usize {
        self.graph.objects[self.current].bytes.len()
    }

    #[cold]
    fn error(&self, reason: fmt::Arguments<'_>) -> Error {
        Error::invalid(reason).within(self.field)
    }

    fn reserve(&mut self, slot: Slot) -> Slot {
        self.out().resize(slot.at + usize::from(slot.width), 0);
        slot
    }

    /// Leaves room for `measure` if it is a prefix.
    fn prepare(&mut self, measure: Measure) -> Origin {
        match measure.0 {
            Origin::Prefix { width, is_big_endian, .. } => {
                Origin::Earlier(self.reserve(Slot::new(self.current, self.position(), width, is_big_endian)))
            }
            Origin::Coded(speller) => Origin::Earlier(self.reserve_coded(speller)),
            origin => origin,
        }
    }

    /// Stores or verifies a measure that `prepare` has seen.
    fn settle(&mut self, origin: Origin, what: &str, value: usize) -> Result<()> {
        match origin {
            Origin::Given(stated) if stated != value => {
                Err(self.error(format_args!("its {what} is {value}, but other fields call for {stated}")))
            }
            Origin::Earlier(slot) if !slot.holds(value as u64) => {
                Err(self.error(format_args!("its {what} of {value} does not fit in {} bytes", slot.width)))
            }
            Origin::Earlier(slot) => self.store(slot, value as u64),
            Origin::Solved(equation) => {
                let text = equation.text;
                let unsolved = || self.error(format_args!("its {what} is {value}, which `{text}` cannot give"));
                let number = equation.solve(self.load(equation.slot), value).ok_or_else(unsolved)?;
                self.store(equation.slot, number)
            }
            _ => Ok(()),
        }
    }

    /// Names the field that is written next.
    #[inline]
    pub fn field(&mut self, name: &'static str) -> &mut Self {
        self.field = name;
        self
    }

    /// Refuses a value in a field that is not stored because `condition` does not hold.
    pub fn absent(&mut self, is_set: bool, condition: &str) -> Result<()> {
        if is_set { Err(self.error(format_args!("it is set, but has a place only if `{condition}`"))) } else { Ok(()) }
    }

    /// Appends bytes.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.out().extend_from_slice(bytes);
        Ok(())
    }

    /// Appends a number, a tag or an array of them.
    #[inline]
    pub fn plain<P: Plain>(&mut self, value: P::Value) -> Result<()> {
        P::put(value, self)
    }

    /// Appends an integer that may be too wide.
    pub fn integer<P: Plain<Value: TryFrom<i128>>>(&mut self, value: impl Integer) -> Result<()> {
        match num(value).0.try_into() {
            Ok(value) => P::put(value, self),
            Err(_) => {
                Err(self.error(format_args!("{} does not fit in {} bits", num(value), size_of::<P::Value>() * 8)))
            }
        }
    }

    /// Appends a number that is `null` when it is absent.
    pub fn nullable<P: Plain<Value: TryFrom<i128>>>(
        &mut self,
        value: Option<impl Integer>,
        null: impl Integer,
    ) -> Result<()> {
        match value.map(num) {
            Some(value) if value == null => Err(self.error(format_args!("{value} is how an absent value is stored"))),
            value => self.integer::<P>(value.unwrap_or(num(null))),
        }
    }

    /// Leaves room for a size or an offset.
    pub fn slot<P: Plain>(&mut self) -> Slot {
        match P::SPELLER {
            Some(speller) => self.reserve_coded(speller),
            None => self.reserve(self.next_slot::<P>()),
        }
    }

    /// The place of the number that is written next, which later content may correct.
    pub fn next_slot<P: Plain>(&self) -> Slot {
        let fixed = || Slot::new(self.current, self.position(), P::SIZE as u8, P::IS_BIG_ENDIAN);
        if P::SPELLER.is_some() { self.coded_slot() } else { fixed() }
    }

    /// The place of the bits `range` of the last word, which later content may correct.
    pub fn bit_slot(&self, range: Range<u32>) -> Slot {
        self.word.narrowed(range)
    }

    /// Appends a zero for bit fields to go into.
    pub fn word<P: Plain>(&mut self) {
        self.word = self.slot::<P>();
    }

    /// Sets the bits `range` of the last word.
    pub fn bits(&mut self, range: Range<u32>, value: impl Integer) -> Result<()> {
        match u64::try_from(num(value).0) {
            Ok(value) if num(value) >> range.len() == 0 => self.other_bits(u64::MAX, value << range.start),
            _ => Err(self.error(format_args!("{} does not fit in {} bits", num(value), range.len()))),
        }
    }

    /// Sets those bits of the last word that belong to no field, which are `mask`.
    pub fn other_bits(&mut self, mask: u64, bits: impl Into<u64>) -> Result<()> {
        let (word, bits) = (self.word, bits.into());
        if bits & !mask != 0 {
            return Err(self.error(format_args!("the bits {:#x} belong to other fields", bits & !mask)));
        }
        self.store(word, bits | self.load(word))
    }

    /// Appends a string with no NUL.
    pub fn text(&mut self, name: &Name) -> Result<()> {
        self.bytes(&name.0)
    }

    /// Appends a string and a NUL.
    pub fn cstr(&mut self, name: &Name) -> Result<()> {
        if name.0.contains(&0) {
            return Err(self.error(format_args!("the string has a NUL in it, which would end it")));
        }
        self.whole_cstr(name)
    }

    /// Appends a string whose size is stored, and a NUL.
    pub fn whole_cstr(&mut self, name: &Name) -> Result<()> {
        self.out().reserve(name.0.len() + 1);
        self.bytes(&name.0)?;
        self.bytes(&[0])
    }

    /// Pads to a multiple of `multiple` from the record's start, with `padding` if that still fits.
    pub fn align(&mut self, multiple: usize, padding: Option<&[u8]>) -> Result<()> {
        self.padding(multiple, self.fill, padding)
    }

    /// The same, where the usual padding is `fill`.
    pub fn padding(&mut self, multiple: usize, fill: u8, padding: Option<&[u8]>) -> Result<()> {
        let here = self.position();
        let end = here + (here - self.start).wrapping_neg() % multiple;
        self.bytes(padding.filter(|padding| here + padding.len() <= end).unwrap_or_default())?;
        let is_top_level = self.current == 0 && self.depth == 0;
        if is_top_level && padding.is_some_and(|padding| here + padding.len() < end) {
            self.unpadded = Some((end, self.position()));
        }
        self.out().resize(end, fill);
        Ok(())
    }

    /// Writes a record with errors that leave out the field that holds it.
    fn nested(&mut self, content: Content<'_, 'l>) -> Result<()> {
        let outer = (self.field, self.start);
        (self.field, self.start) = ("", self.position());
        let result = content(self);
        (self.field, self.start) = outer;
        result
    }

    /// Appends a record or a union.
    pub fn record<T: Codec>(&mut self, model: &T::Model, params: T::Params) -> Result<()> {
        self.named_record(&mut |w| T::write(model, w, params))
    }

    fn named_record(&mut self, content: Content<'_, 'l>) -> Result<()> {
        self.path.push((self.field, None));
        self.nested(content).map_err(|error| error.within(self.field))?;
        self.path.pop();
        Ok(())
    }

    /// Appends a file within this one.
    pub fn file<T: Record>(&mut self, model: &T) -> Result<()> {
        self.bytes(&model.encode().map_err(|error| error.within(self.field))?)
    }

    /// Refuses a union that holds no variant, and that only a variant could give a length.
    pub fn no_variant(&mut self) -> Result<()> {
        Err(self.error(format_args!("its selector names no variant, so no reader could find its end")))
    }

    /// Refuses the variant `name` unless it is the one selected, or there is no selector.
    pub fn variant<E: PartialEq + fmt::Display>(
        &mut self,
        name: &'static str,
        selector: Option<E>,
        when: &[E],
    ) -> Result<&mut Self> {
        match selector.filter(|selector| !when.contains(selector)) {
            Some(other) => Err(self.field("").error(format_args!("it holds `{name}`, but its selector is {other}"))),
            None => Ok(self.field(name)),
        }
    }

    /// Appends a union's bytes that no variant explains.
    pub fn unknown_variant(&mut self, bytes: &[u8]) -> Result<()> {
        if self.current != 0 && !self.room.is_sized {
            // Its extent is unknown, so its bytes are among the layout's filler.
            self.graph.has_unknown = true;
            return self.absent(!bytes.is_empty(), "the union has a size");
        }
        self.tail(bytes)
    }
}
