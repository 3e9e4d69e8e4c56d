//! Why members cannot be laid out.

use core::fmt;

use super::{MAX_ELEMENT_SIZE, MAX_SIZE, ROW_SIZE};
use dxschema_runtime::message::Message;

/// A member that cannot be placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LayoutError<'a> {
    /// Its position among the declarations.
    pub index: usize,
    /// Its name.
    pub name: &'a str,
    /// Where it starts, or would.
    pub offset: u32,
    /// What is wrong.
    pub problem: Problem<'a>,
}

/// What is wrong with a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem<'a> {
    /// It shares bytes with a member that is declared earlier.
    #[non_exhaustive]
    Overlap {
        /// The other member's name.
        other: &'a str,
        /// Where the other member starts.
        other_offset: u32,
        /// Where the member that starts first ends.
        end: u32,
    },
    /// It has more components than are left in the row.
    #[non_exhaustive]
    CrossesRow {
        /// How many it has.
        components: u32,
    },
    /// It is a matrix, array or struct inside a row, or its offset is no multiple of four.
    Misaligned,
    /// It ends past [`MAX_SIZE`].
    TooLarge,
    /// It is a bit field that is wider than its type, or whose type is no scalar.
    BadBitField,
    /// It has a `packoffset` in a struct.
    PackOffsetInStruct,
    /// It is a base or a bit field in a `cbuffer`.
    OnlyInStruct,
    /// It ends past [`MAX_ELEMENT_SIZE`].
    ElementTooLarge,
}

impl LayoutError<'_> {
    /// The text that this error displays.
    #[doc(hidden)]
    pub const fn message(&self) -> Message {
        let name = Message::new("").name(self.name);
        let placed = register(name.text(" at "), self.offset);
        match self.problem {
            Problem::Overlap { other, other_offset, end } => {
                let first = if other_offset <= self.offset { other } else { self.name };
                let both = register(placed.text(" overlaps ").name(other).text(" at "), other_offset);
                register(both.text(": the first free place after ").name(first).text(" is "), super::round_up(end, 4))
            }
            Problem::CrossesRow { components } => placed
                .text(" crosses into the next row: it has ")
                .number(components as u64)
                .text(" components, and the row has room for ")
                .number((ROW_SIZE - self.offset % ROW_SIZE) as u64 / 4),
            Problem::Misaligned if !self.offset.is_multiple_of(4) => {
                name.text(" is misaligned: `packoffset` cannot name byte ").number(self.offset as u64)
            }
            Problem::Misaligned => placed.text(" is misaligned: a matrix, array or struct must start a row"),
            Problem::TooLarge => {
                name.text(" ends past the ").number(MAX_SIZE as u64).text(" bytes that a constant buffer can hold")
            }
            Problem::ElementTooLarge => {
                name.text(" ends past the limit of ").number(MAX_ELEMENT_SIZE as u64 >> 20).text(" MiB")
            }
            Problem::BadBitField => name.text(" must be a scalar at least as wide as its bit field"),
            Problem::PackOffsetInStruct => name.text(" has a `packoffset`, which only members of a `cbuffer` may have"),
            Problem::OnlyInStruct => name.text(" is a base or a bit field, which only a struct may have"),
        }
    }
}

/// Appends an offset as `packoffset` spells it.
pub(super) const fn register(message: Message, offset: u32) -> Message {
    message.text("c").number((offset / ROW_SIZE) as u64).text(["", ".y", ".z", ".w"][(offset % ROW_SIZE / 4) as usize])
}

impl fmt::Display for LayoutError<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message().fmt(formatter)
    }
}

impl core::error::Error for LayoutError<'_> {}
