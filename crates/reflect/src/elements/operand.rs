//! As much of metadata as an element needs, whoever holds it.

/// A handle to a metadata operand. Implement it to read elements straight from your own nodes.
pub trait Metadata: Sized {
    /// Whether the operand is absent.
    fn is_null(&self) -> bool;
    /// The width in bits and the value of an integer constant. Bits above the width are ignored.
    fn as_integer(&self) -> Option<(u32, u64)>;
    /// The bytes of a string.
    fn as_string(&self) -> Option<&[u8]>;
    /// The operands of a node.
    fn as_list(&self) -> Option<impl ExactSizeIterator<Item = Self>>;
}

/// A metadata operand that owns its contents. A reference to one is [`Metadata`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operand {
    /// `null`.
    Null,
    /// A constant such as `i8 3`.
    Integer {
        /// The width of its type.
        bits: u32,
        /// Its value, extended with zeros.
        value: u64,
    },
    /// `!"text"`.
    String(Vec<u8>),
    /// `!{...}`.
    List(Vec<Operand>),
}

impl Metadata for &Operand {
    fn is_null(&self) -> bool {
        matches!(self, Operand::Null)
    }

    fn as_integer(&self) -> Option<(u32, u64)> {
        if let Operand::Integer { bits, value } = **self { Some((bits, value)) } else { None }
    }

    fn as_string(&self) -> Option<&[u8]> {
        if let Operand::String(bytes) = self { Some(bytes) } else { None }
    }

    fn as_list(&self) -> Option<impl ExactSizeIterator<Item = Self>> {
        if let Operand::List(operands) = *self { Some(operands.iter()) } else { None }
    }
}

/// The integer of a width whose bits are all set: -1, which marks an unallocated row or column.
pub(super) fn all_ones(bits: u32) -> u64 {
    u64::MAX.checked_shr(64u32.saturating_sub(bits)).unwrap_or(0)
}
