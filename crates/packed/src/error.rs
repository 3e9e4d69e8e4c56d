//! Errors that name a field without allocating: they keep an offset, and look it up in the layout when shown.

use core::any::type_name;
use core::fmt;

use super::Packed;
use crate::message::Message;

/// The layout of a type, as far as messages need it.
#[derive(Debug, PartialEq, Eq)]
pub enum Shape {
    /// It has no parts with names.
    Scalar,
    /// Elements of this size and shape.
    Array(usize, &'static Shape),
    /// Fields, in order.
    Struct(&'static [Member]),
}

/// A field's name, size and shape. A number that holds bit fields has the name of the first.
#[derive(Debug, PartialEq, Eq)]
pub struct Member(pub &'static str, pub usize, pub &'static Shape);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Problem {
    TooFewBytes(usize),
    NoSuchValue { number: i128, of: &'static str },
    StrayBits(u64),
    DoesNotFit { number: i128, mask: u64 },
}

impl Problem {
    pub(super) fn no_such_value<T>(number: i128) -> Self {
        Self::NoSuchValue { number, of: type_name::<T>() }
    }
}

/// An error before it is known which type it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    offset: usize,
    bit_field: Option<&'static str>,
    problem: Problem,
}

impl Fault {
    #[cold]
    pub(super) fn new(offset: usize, problem: Problem) -> Self {
        Self { offset, bit_field: None, problem }
    }

    pub(super) fn in_bit_field(self, name: &'static str) -> Self {
        Self { bit_field: Some(name), ..self }
    }
}

/// Why a [`Packed`] value could not be read or written.
#[derive(Clone, PartialEq, Eq)]
pub struct PackedError {
    fault: Fault,
    shape: &'static Shape,
    size: usize,
}

impl PackedError {
    pub(super) fn within<T: Packed>(fault: Fault) -> Self {
        Self { fault, shape: T::__SHAPE, size: T::SIZE }
    }

    /// Where the field starts, in bytes. For a bit field, where its number starts.
    pub fn offset(&self) -> usize {
        self.fault.offset
    }

    /// The path to the field, such as `lights[2].kind`. It is empty for a value that has no fields.
    pub fn field(&self) -> impl fmt::Display {
        Path(self)
    }
}

struct Path<'a>(&'a PackedError);

impl fmt::Display for Path<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut shape, mut offset, mut dot) = (self.0.shape, self.0.fault.offset, "");
        loop {
            match *shape {
                Shape::Scalar | Shape::Array(0, _) | Shape::Struct([]) => return Ok(()),
                Shape::Array(size, element) => {
                    write!(formatter, "[{}]", offset / size)?;
                    (shape, offset) = (element, offset % size);
                }
                Shape::Struct(mut members) => {
                    while members.len() > 1 && offset >= members[0].1 {
                        (offset, members) = (offset - members[0].1, &members[1..]);
                    }
                    shape = members[0].2;
                    let bit_field = self.0.fault.bit_field.filter(|_| *shape == Shape::Scalar);
                    write!(formatter, "{dot}{}", bit_field.unwrap_or(members[0].0))?;
                }
            }
            dot = ".";
        }
    }
}

impl fmt::Display for PackedError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self.shape != Shape::Scalar {
            write!(formatter, "{} at offset {}: ", self.field(), self.offset())?;
        }
        match self.fault.problem {
            Problem::TooFewBytes(found) => write!(formatter, "the buffer has only {found} of {} bytes", self.size),
            Problem::NoSuchValue { number, of } => {
                write!(formatter, "{number} is not a value of {}", of.rsplit("::").next().unwrap_or(of))
            }
            Problem::StrayBits(bits) => write!(formatter, "the bits {bits:#x} are set, but no bit field holds them"),
            Problem::DoesNotFit { number, mask } => match mask.count_ones() {
                1 if mask == 1 => write!(formatter, "{number} does not fit in 1 bit"),
                width if width == mask.trailing_ones() => write!(formatter, "{number} does not fit in {width} bits"),
                _ => write!(formatter, "{number:#x} does not fit in the bits {mask:#x}"),
            },
        }
    }
}

impl fmt::Debug for PackedError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "PackedError({self})")
    }
}

impl core::error::Error for PackedError {}

/// Stops compilation if a declared size is wrong.
#[track_caller]
pub const fn check_size(declared: usize, actual: usize) {
    if declared != actual {
        let message = Message::new("the declared size is wrong: the size in bytes is ").number(actual as u64);
        panic!("{}", message.as_str());
    }
}
