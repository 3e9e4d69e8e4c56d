//! Writes lists, whose count and stride are stored or given, or whose elements say where they end.

use alloc::vec::Vec;

use super::{Numbers, Writer};
use crate::Result;
use crate::coding::measure::Origin;
use crate::coding::read::Packing;
use crate::coding::{Codec, Layout, MAX_DEPTH, Measure, Plain, too_deep};

/// A list without its type, so that the code that writes it is compiled once.
trait Elements {
    fn count(&self) -> usize;
    fn min_size(&self) -> usize;
    fn is_plain(&self) -> bool;
    fn write(&self, w: &mut Writer<'_>, index: usize) -> Result<()>;
}

struct Typed<'m, T: Codec>(&'m [T::Model], T::Params);

impl<T: Codec> Elements for Typed<'_, T> {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn min_size(&self) -> usize {
        T::MIN_SIZE
    }

    fn is_plain(&self) -> bool {
        T::IS_PLAIN
    }

    fn write(&self, w: &mut Writer<'_>, index: usize) -> Result<()> {
        T::write(&self.0[index], w, self.1)
    }
}

/// The size of the largest element, if there is any.
pub fn widest<T: Codec>(models: &[T::Model], params: T::Params) -> Option<usize> {
    widest_of(&Typed::<T>(models, params))
}

fn widest_of(list: &dyn Elements) -> Option<usize> {
    if list.count() == 0 {
        return None;
    }
    let layout = Layout::default();
    let mut scratch = Writer { is_measuring: true, ..Writer::new(0, &layout, &[]) };
    let size = |index| {
        scratch.numbers = Numbers::default();
        for _ in 0..MAX_DEPTH {
            scratch.out().clear();
            // An element that cannot be written is reported when its turn comes.
            let _ = scratch.nested(&mut |w| list.write(w, index));
            if !scratch.numbers.restart() {
                break;
            }
        }
        scratch.position().max(list.min_size())
    };
    (0..list.count()).map(size).max()
}

impl Writer<'_> {
    /// Appends a stride. With no elements to measure it is what the layout remembers, or else `usual`.
    pub fn stride<P: Plain>(&mut self, widest: Option<usize>, usual: usize) -> Result<()> {
        let slot = self.slot::<P>();
        self.settle_stride(Origin::Earlier(slot), widest, usual)
    }

    fn settle_stride(&mut self, origin: Origin, widest: Option<usize>, usual: usize) -> Result<()> {
        if let (Origin::Earlier(slot), None) = (origin, widest) {
            self.free(slot, usual as u64);
        }
        self.settle(origin, "stride", widest.unwrap_or(usual))
    }

    /// Appends a list.
    pub fn list<T: Codec>(
        &mut self,
        models: &[T::Model],
        count: Measure,
        stride: Measure,
        params: T::Params,
    ) -> Result<()> {
        self.counted(&Typed::<T>(models, params), count, stride)
    }

    fn counted(&mut self, list: &dyn Elements, count: Measure, stride: Measure) -> Result<()> {
        let count = self.prepare(count);
        let is_blank =
            list.count() == 0 && list.is_plain() && !self.graph.objects[self.current].is_bare(self.position());
        if let (Some(count), true) = (self.stated(count), is_blank) {
            // Numbers that are left out are zeros.
            if let Some(size) = usize::try_from((count * list.min_size()).0).ok().filter(|&size| self.may_fill(size)) {
                return self.bytes(&alloc::vec![0; size]);
            }
        }
        self.settle(count, "count", list.count())?;
        let stride = match self.prepare(stride) {
            origin @ Origin::Earlier(_) => {
                let widest = widest_of(list);
                self.settle_stride(origin, widest, list.min_size())?;
                Some(Measure::is(widest))
            }
            origin @ Origin::Given(_) => Some(Measure(origin)),
            _ => None,
        };
        self.elements(list, stride, &mut |_, _, _| {})
    }

    /// Appends elements, and after each calls `written` with its index and where it starts.
    fn elements(
        &mut self,
        list: &dyn Elements,
        stride: Option<Measure>,
        written: &mut dyn FnMut(&mut Self, usize, usize),
    ) -> Result<()> {
        if list.count() > 0 && self.path.iter().filter(|(_, element)| element.is_some()).count() >= MAX_DEPTH {
            return Err(too_deep().within(self.field));
        }
        let (field, room) = (core::mem::take(&mut self.field), core::mem::take(&mut self.room));
        for index in 0..list.count() {
            let (start, element) = (self.position(), &mut |w: &mut Self| list.write(w, index));
            self.path.push((field, Some(index)));
            match stride {
                Some(size) => self.sized(size, |w| w.nested(element)),
                None => self.nested(element),
            }
            .map_err(|error| error.within_element(field, index))?;
            self.path.pop();
            written(self, index, start);
        }
        (self.field, self.room) = (field, room);
        Ok(())
    }

    /// Appends a row of lists. `count` gives the length that each must have.
    pub fn lists<T: Codec>(
        &mut self,
        lists: &[Vec<T::Model>],
        count: impl Fn(usize) -> Measure,
        params: T::Params,
    ) -> Result<()> {
        let field = core::mem::take(&mut self.field);
        for (index, models) in lists.iter().enumerate() {
            self.list::<T>(models, count(index), Measure::NONE, params)
                .map_err(|error| error.within_element(field, index))?;
        }
        self.field = field;
        Ok(())
    }

    /// Appends a list, through a codec if there is any `packing`.
    pub fn compressed<T: Codec>(
        &mut self,
        models: &[T::Model],
        packing: impl Packing,
        plain_size: Measure,
        count: Measure,
        params: T::Params,
    ) -> Result<()> {
        let start = self.position();
        self.list::<T>(models, count, Measure::NONE, params)?;
        self.settle(plain_size.0, "size before compression", self.position() - start)?;
        let Some(packer) = packing.packer() else { return Ok(()) };
        let plain = self.out().split_off(start);
        // No two compressors agree, so unchanged content keeps its stream.
        let holds_plain = |stream: &&Vec<u8>| (packer.unpack)(stream, plain.len() + 1).is_ok_and(|old| old == plain);
        let original = self.layout.streams.get(self.streams_written).filter(holds_plain);
        self.streams_written += 1;
        match original {
            Some(stream) => self.bytes(stream),
            None => self.bytes(&(packer.pack)(&plain).map_err(|error| error.within(self.field))?),
        }
    }

    /// Appends a list and the `marker` that ends it.
    pub fn list_before<T: Codec>(&mut self, models: &[T::Model], marker: &[u8], params: T::Params) -> Result<()> {
        let mut starts = Vec::with_capacity(models.len());
        self.elements(&Typed::<T>(models, params), None, &mut |_, _, start| starts.push(start))?;
        self.bytes(marker)?;
        match starts.into_iter().position(|start| self.out()[start..].starts_with(marker)) {
            Some(index) => {
                Err(self.error(format_args!("its element {index} would be read as the marker that ends it")))
            }
            None => Ok(()),
        }
    }

    /// Appends a list of which just the last element `is_last`.
    pub fn list_until<T: Codec>(
        &mut self,
        models: &[T::Model],
        is_last: impl Fn(&T::Model) -> bool,
        params: T::Params,
    ) -> Result<()> {
        match models.iter().position(is_last) {
            Some(last) if last + 1 == models.len() => {
                self.elements(&Typed::<T>(models, params), None, &mut |_, _, _| {})
            }
            Some(last) => Err(self.error(format_args!("its element {last} ends it, but more follow"))),
            None => Err(self.error(format_args!("it has no element that ends it"))),
        }
    }

    /// Appends a list, with the bit `mask` set in the byte `at` of every element but the last.
    pub fn list_while<T: Codec>(&mut self, models: &[T::Model], at: usize, mask: u8, params: T::Params) -> Result<()> {
        if models.is_empty() {
            return Err(self.error(format_args!("it needs at least one element")));
        }
        self.elements(&Typed::<T>(models, params), None, &mut |w, index, start| {
            let byte = &mut w.out()[start + at];
            *byte = if index + 1 < models.len() { *byte | mask } else { *byte & !mask };
        })
    }
}
