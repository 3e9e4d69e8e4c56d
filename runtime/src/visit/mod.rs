//! Walks and edits any model without knowing its type. Printing, JSON, YAML and comparison are built on this, so a
//! new part needs no code for them.

mod standard;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;

use crate::{Name, Tag};

/// A model, or any field of one.
pub trait Visit: Any {
    /// What it holds.
    fn value(&self) -> Value<'_>;

    /// What it holds, for changing.
    fn value_mut(&mut self) -> ValueMut<'_>;
}

/// The shape and content of a value.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Value<'a> {
    /// A single bit.
    Bool(bool),
    /// An integer of any width.
    Integer(i128),
    /// A single-precision number.
    F32(f32),
    /// A double-precision number.
    F64(f64),
    /// Four characters.
    Tag(Tag),
    /// A value of an enum.
    Enum(&'a dyn Symbolic),
    /// A set of flags.
    Flags(&'a dyn Symbolic),
    /// A string.
    Name(&'a Name),
    /// Bytes with no further meaning.
    Bytes(&'a [u8]),
    /// A value that may be absent.
    Optional(Option<&'a dyn Visit>),
    /// A list or an array.
    List(&'a dyn Sequence),
    /// A record or a part.
    Record(&'a dyn Fields),
    /// The variant that a union holds, with its name.
    Variant(&'static str, &'a dyn Visit),
}

/// The shape of a value, and the means to change it.
#[non_exhaustive]
pub enum ValueMut<'a> {
    /// A single bit.
    Bool(&'a mut bool),
    /// An integer of any width.
    Integer(&'a mut dyn Whole),
    /// A single-precision number.
    F32(&'a mut f32),
    /// A double-precision number.
    F64(&'a mut f64),
    /// Four characters.
    Tag(&'a mut Tag),
    /// A value of an enum.
    Enum(&'a mut dyn Symbolic),
    /// A set of flags.
    Flags(&'a mut dyn Symbolic),
    /// A string.
    Name(&'a mut Name),
    /// Any number of bytes.
    Bytes(&'a mut Vec<u8>),
    /// A fixed number of bytes, such as a digest.
    FixedBytes(&'a mut [u8]),
    /// A value that may be absent.
    Optional(&'a mut dyn Optional),
    /// A list or an array.
    List(&'a mut dyn Sequence),
    /// A record or a part.
    Record(&'a mut dyn Fields),
    /// A union.
    Union(&'a mut dyn Variants),
}

/// An integer of some width.
pub trait Whole {
    /// The values that it can hold.
    fn range(&self) -> core::ops::RangeInclusive<i128>;

    /// Sets it, unless `value` is out of range.
    fn set(&mut self, value: i128) -> bool;
}

/// An enum or a flag set.
pub trait Symbolic {
    /// Its number.
    fn number(&self) -> u64;

    /// Sets it, unless `number` is too wide.
    fn set_number(&mut self, number: u64) -> bool;

    /// The names of its type.
    fn names(&self) -> Names;
}

/// The names of an enum or a flag set.
#[derive(Clone, Copy, Debug)]
pub struct Names {
    row: fn(usize) -> Option<(&'static str, u64)>,
    parse: fn(&str) -> Option<u64>,
    /// The rows of a type that was not compiled.
    listed: &'static [(&'static str, u64)],
}

impl Names {
    #[doc(hidden)]
    pub const fn new(row: fn(usize) -> Option<(&'static str, u64)>, parse: fn(&str) -> Option<u64>) -> Self {
        Self { row, parse, listed: &[] }
    }

    #[doc(hidden)]
    pub const fn listed(listed: &'static [(&'static str, u64)]) -> Self {
        Self { row: |_| None, parse: |_| None, listed }
    }

    /// Each name with its number, without aliases.
    pub fn iter(self) -> impl Iterator<Item = (&'static str, u64)> {
        (0..).map_while(self.row).chain(self.listed.iter().copied())
    }

    /// The name of a number.
    pub fn name_of(self, number: u64) -> Option<&'static str> {
        self.iter().find(|row| row.1 == number).map(|row| row.0)
    }

    /// The number of a name or an alias.
    pub fn number_of(self, name: &str) -> Option<u64> {
        (self.parse)(name).or_else(|| Some(self.listed.iter().find(|row| row.0 == name)?.1))
    }
}

/// A value that may be absent.
pub trait Optional {
    /// Makes it absent.
    fn clear(&mut self);

    /// The value, which is set to its default if it was absent.
    fn get_or_insert(&mut self) -> &mut dyn Visit;
}

/// A list or an array.
pub trait Sequence {
    /// The number of elements.
    fn count(&self) -> usize;

    /// An element.
    fn element(&self, index: usize) -> Option<&dyn Visit>;

    /// An element, for changing.
    fn element_mut(&mut self, index: usize) -> Option<&mut dyn Visit>;

    /// Drops elements or adds default ones. An array refuses any count but its own.
    fn resize(&mut self, count: usize) -> bool;
}

/// A record or a part.
pub trait Fields {
    /// Its fields, in the order of the schema.
    fn fields(&self) -> &'static [Field];

    /// The field at a position in [`fields`](Self::fields).
    fn field(&self, position: usize) -> Option<&dyn Visit>;

    /// The field at a position in [`fields`](Self::fields), for changing.
    fn field_mut(&mut self, position: usize) -> Option<&mut dyn Visit>;

    /// A record of the same type in which every field has its default.
    fn defaults(&self) -> Box<dyn Fields>;
}

/// A field of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// Its name in Rust, without `r#`.
    pub name: &'static str,
    /// Whether it is worth showing only when it differs from its default: reserved fields, padding, tails, layout, and
    /// numbers that the writer can work out.
    pub is_quiet: bool,
}

impl Field {
    #[doc(hidden)]
    pub const fn new(name: &'static str, is_quiet: bool) -> Self {
        // `stringify!` keeps the prefix of a raw identifier.
        let name = if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name };
        Self { name, is_quiet }
    }
}

/// A union.
pub trait Variants {
    /// The names of its variants. The last is `unknown`, which holds bytes.
    fn variants(&self) -> &'static [Field];

    /// The content of the variant at a position in [`variants`](Self::variants). If the union held another, it now
    /// holds this one's default.
    fn select(&mut self, position: usize) -> Option<&mut dyn Visit>;
}

/// Whether two values have the same shape and content. Unlike `==` it compares floats by their bits, and layouts too.
pub fn same(left: &dyn Visit, right: &dyn Visit) -> bool {
    let both = |left: Option<&dyn Visit>, right: Option<&dyn Visit>| match (left, right) {
        (Some(left), Some(right)) => same(left, right),
        (left, right) => left.is_none() && right.is_none(),
    };
    match (left.value(), right.value()) {
        (Value::Bool(left), Value::Bool(right)) => left == right,
        (Value::Integer(left), Value::Integer(right)) => left == right,
        (Value::F32(left), Value::F32(right)) => left.to_bits() == right.to_bits(),
        (Value::F64(left), Value::F64(right)) => left.to_bits() == right.to_bits(),
        (Value::Tag(left), Value::Tag(right)) => left == right,
        (Value::Enum(left), Value::Enum(right)) | (Value::Flags(left), Value::Flags(right)) => {
            left.number() == right.number()
        }
        (Value::Name(left), Value::Name(right)) => left == right,
        (Value::Bytes(left), Value::Bytes(right)) => left == right,
        (Value::Optional(left), Value::Optional(right)) => both(left, right),
        (Value::List(left), Value::List(right)) => {
            left.count() == right.count() && (0..left.count()).all(|at| both(left.element(at), right.element(at)))
        }
        (Value::Record(left), Value::Record(right)) => {
            left.fields() == right.fields() && (0..left.fields().len()).all(|at| both(left.field(at), right.field(at)))
        }
        (Value::Variant(name, left), Value::Variant(other, right)) => name == other && same(left, right),
        _ => false,
    }
}
