//! Lists and records that are read when they are asked for.

use core::fmt;

use super::{Bound, Reader};
use crate::coding::{Codec, MAX_DEPTH, Measure, Num, Record, num, too_deep};
use crate::{ErrorKind, Result};

/// A list in a view. Its elements are read as they are asked for, so each comes as a `Result`.
pub struct List<'a, T: Codec> {
    reader: Reader<'a>,
    count: usize,
    /// 0 if each element starts where the last one ends.
    stride: usize,
    params: T::Params,
    pools: T::Pools,
}

/// The elements of a [`List`]. It ends after an error.
pub struct Iter<'a, T: Codec> {
    list: List<'a, T>,
    next: usize,
}

/// A record behind an offset, or a file within a file, in a view.
pub struct Lazy<'a, T: Codec> {
    reader: Reader<'a>,
    params: T::Params,
    pools: T::Pools,
}

impl<'a> Reader<'a> {
    /// Takes a list of `count` elements, or of as many as are left.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn list<T: Codec>(
        &mut self,
        count: Measure,
        stride: Measure,
        params: T::Params,
        pools: T::Pools,
    ) -> Result<List<'a, T>> {
        let (count, stride) = (self.measure(count)?, self.measure(stride)?);
        let mut list = List { reader: *self, count: 0, stride: 0, params, pools };
        if count.map_or(self.rest.is_empty(), |count| count == 0) {
            return Ok(list);
        }
        // No element is smaller than this, so a false count is refused before anything depends on it.
        let least = stride.unwrap_or(num(T::MIN_SIZE));
        let step = usize::try_from(least.0).ok().filter(|&step| step >= T::MIN_SIZE.max(1));
        let Some(step) = step else { return Err(self.narrow_stride(least, T::MIN_SIZE)) };
        let wanted = count.map_or(Some(self.rest.len().div_ceil(step)), |count| usize::try_from(count.0).ok());
        let size = wanted.and_then(|wanted| wanted.checked_mul(step)).filter(|&size| size <= self.rest.len());
        let is_uniform = stride.is_some() || T::IS_FIXED;
        list.stride = if stride.is_some() { step } else { 0 };
        match (wanted.zip(size), count) {
            (_, None) if !is_uniform => list = self.step_over(params, pools, |_, rest, _| !rest.is_empty())?,
            (None, _) => return Err(self.too_many(count.unwrap_or(num(wanted)), step)),
            (Some((wanted, size)), _) if is_uniform => (list.count, self.rest) = (wanted, &self.rest[size..]),
            (Some((wanted, _)), _) if self.bound == Bound::Unknown => list.count = wanted,
            (Some((wanted, _)), _) => list = self.step_over(params, pools, |taken, _, _| taken < wanted)?,
        }
        Ok(list)
    }

    #[cold]
    fn narrow_stride(self, stride: Num, needed: usize) -> crate::Error {
        self.error(format_args!("its elements are {stride} bytes apart, but each needs {needed}"))
    }

    #[cold]
    fn too_many(self, count: Num, size: usize) -> crate::Error {
        match (self.bound, self.rest.len()) {
            (Bound::Absent, _) => self.error(format_args!("it has {count} elements, but its offset is null")),
            (_, left) => self
                .error(format_args!("{count} elements of {size} bytes do not fit in the {left} that are left"))
                .of_kind(ErrorKind::Truncated),
        }
    }

    /// Takes `N` lists in a row. `count` gives the length of each.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lists<T: Codec, const N: usize>(
        &mut self,
        count: impl Fn(usize) -> Measure,
        params: T::Params,
        pools: T::Pools,
    ) -> Result<[List<'a, T>; N]> {
        let mut lists = [List { reader: *self, count: 0, stride: 0, params, pools }; N];
        for (index, list) in lists.iter_mut().enumerate() {
            *list = self.list(count(index), Measure::NONE, params, pools)?;
        }
        Ok(lists)
    }

    /// Takes elements one by one for as long as `goes_on` says so. That gets how many have been taken, the bytes that are
    /// left, and the latest element with the bytes from its start on.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn step_over<T: Codec>(
        &mut self,
        params: T::Params,
        pools: T::Pools,
        mut goes_on: impl FnMut(usize, &'a [u8], Option<(&T::View<'a>, &'a [u8])>) -> bool,
    ) -> Result<List<'a, T>> {
        // An offset can lead back to a list that is being stepped over.
        if usize::from(self.depth) > MAX_DEPTH {
            return Err(self.locate(too_deep()));
        }
        let (mut reader, mut count) = (Self { depth: self.depth + 1, ..*self }, 0);
        let mut has_more = goes_on(count, reader.rest, None);
        while has_more {
            let (field, start) = (reader.field, reader.rest);
            let view = reader.nested::<T>(params, pools).map_err(move |error| error.within_element(field, count))?;
            count += 1;
            has_more = goes_on(count, reader.rest, Some((&view, start)));
        }
        let list = List { reader: *self, count, stride: 0, params, pools };
        self.rest = reader.rest;
        Ok(list)
    }

    /// A list with no elements, for one that is not stored.
    #[inline]
    pub fn no_list<T: Codec>(&self, params: T::Params, pools: T::Pools) -> List<'a, T> {
        List { reader: self.absent(), count: 0, stride: 0, params, pools }
    }

    /// Keeps this place for reading a record later.
    #[inline]
    pub fn lazy<T: Codec>(&self, params: T::Params, pools: T::Pools) -> Lazy<'a, T> {
        Lazy { reader: *self, params, pools }
    }

    /// Takes all that is left as a file of its own, from whose start its offsets count.
    #[inline]
    pub fn file<T: Record>(&mut self) -> Lazy<'a, T> {
        Reader { field: self.field, ..Reader::new(self.bytes(), None, T::FILL) }.lazy((), ())
    }
}

impl<'a, T: Codec> List<'a, T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The elements in order.
    #[inline]
    pub fn iter(&self) -> Iter<'a, T> {
        Iter { list: *self, next: 0 }
    }

    /// The element at `index`. If elements differ in size, this reads all before it.
    pub fn get(&self, index: usize) -> Option<Result<T::View<'a>>> {
        let step = if T::IS_FIXED { self.stride.max(T::MIN_SIZE) } else { self.stride };
        let mut elements = self.iter();
        if step > 0 && index < self.count {
            (elements.next, elements.list.reader.rest) = (index, &self.reader.rest[index * step..]);
            return elements.next();
        }
        (index < self.count).then(|| elements.take(index + 1).last())?
    }

    /// The stored stride, or 0.
    #[doc(hidden)]
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// Whether it has a place in the part, even if it is empty.
    #[doc(hidden)]
    pub fn is_stored(&self) -> bool {
        self.reader.bound != Bound::Absent
    }

    pub(crate) fn field(&self) -> &'static str {
        self.reader.field
    }
}

impl<'a, T: Codec> Iterator for Iter<'a, T> {
    type Item = Result<T::View<'a>>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<Self::Item> {
        let List { reader, count, stride, params, pools } = &mut self.list;
        let index = self.next;
        if index >= *count {
            return None;
        }
        let mut element = *reader;
        if *stride > 0 {
            // The list was made only if all its strides fit.
            (element.rest, reader.rest) = reader.rest.split_at(*stride);
            element.bound = Bound::Size;
        }
        let view = element.nested::<T>(*params, *pools);
        if *stride == 0 {
            reader.rest = element.rest;
        }
        self.next = if view.is_ok() { index + 1 } else { *count };
        let field = reader.field;
        Some(view.map_err(move |error| error.within_element(field, index)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.list.count - self.next;
        (left.min(1), Some(left))
    }
}

impl<'a, T: Codec> IntoIterator for List<'a, T> {
    type Item = Result<T::View<'a>>;
    type IntoIter = Iter<'a, T>;

    #[inline]
    fn into_iter(self) -> Iter<'a, T> {
        self.iter()
    }
}

impl<'a, T: Codec> IntoIterator for &List<'a, T> {
    type Item = Result<T::View<'a>>;
    type IntoIter = Iter<'a, T>;

    #[inline]
    fn into_iter(self) -> Iter<'a, T> {
        self.iter()
    }
}

impl<'a, T: Codec> Lazy<'a, T> {
    /// Reads the record.
    #[inline]
    pub fn get(&self) -> Result<T::View<'a>> {
        { self.reader }.record::<T>(self.params, self.pools)
    }

    pub(crate) fn field(&self) -> &'static str {
        self.reader.field
    }

    pub(crate) fn bytes(&self) -> &'a [u8] {
        self.reader.part
    }
}

/// Deriving these would demand them of `T`, and showing the content could go on for ever.
macro_rules! handle_traits {
    ($($handle:ident),*) => {$(
        impl<T: Codec> Copy for $handle<'_, T> {}

        impl<T: Codec> Clone for $handle<'_, T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T: Codec> fmt::Debug for $handle<'_, T> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(formatter, "{} at offset {}", stringify!($handle), self.reader.position())
            }
        }
    )*};
}

handle_traits!(List, Lazy);

impl<T: Codec> fmt::Debug for Iter<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Iter at element {} of {}", self.next, self.list.count)
    }
}
