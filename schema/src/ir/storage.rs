//! How a field is stored, where that is more than its plain bytes in its place.

use super::{Expr, Extent};
use crate::mistakes::Span;

/// How a number, or some content, becomes bytes.
#[derive(Clone, PartialEq)]
pub enum Codec {
    Leb128,
    Int24,
    Half,
    Zlib,
    Deflate,
    Utf16,
    /// The path of a Rust type, and the bytes that each of its numbers takes, if that is stated.
    Own(String, Option<usize>),
}

impl Codec {
    /// The bytes that each number takes, unless that varies.
    pub fn width(&self) -> Option<usize> {
        match self {
            Self::Int24 => Some(3),
            Self::Half => Some(2),
            Self::Own(_, width) => *width,
            _ => None,
        }
    }

    pub fn has_byte_order(&self) -> bool {
        matches!(self, Self::Int24 | Self::Half | Self::Utf16)
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Leb128 => "leb128",
            Self::Int24 => "24 bits",
            Self::Half => "f16",
            Self::Zlib => "zlib",
            Self::Deflate => "deflate",
            Self::Utf16 => "utf16",
            Self::Own(path, _) => path,
        }
    }
}

/// A codec of a field's whole content.
#[derive(Clone)]
pub struct Packing {
    pub codec: Codec,
    pub condition: Option<Expr>,
    pub plain_size: Extent,
}

#[derive(Clone)]
pub struct Offset {
    /// Nothing if it is found from the end.
    pub stored: Extent,
    pub pool: Option<(String, Span)>,
    pub anchor: Anchor,
    pub base: Option<Expr>,
    /// If `stored` is solved: the bytes that one step of its field stands for, and what it gives for 0.
    pub steps: (u32, i128),
    pub is_shared: bool,
    pub order: i32,
    pub align: Option<Expr>,
}

/// What an offset outside any pool counts from.
#[derive(Clone, PartialEq)]
pub enum Anchor {
    Start,
    Record,
    /// It is the last place that starts with `marker` and has at least `size` bytes.
    End {
        marker: Vec<u8>,
        size: usize,
    },
}

/// A number that the writer computes from other bytes.
#[derive(Clone)]
pub struct Checksum {
    pub sum: Sum,
    /// What it covers, as the schema writes that.
    pub written: (String, Span),
    pub over: Covered,
}

#[derive(Clone, PartialEq)]
pub enum Sum {
    Crc32,
    Adler32,
    Sum8,
    Sum32Be,
    /// The path of a Rust type.
    Own(String),
    Copied,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Covered {
    File,
    /// What the fields from `first` to `last` store in place, or else what the one field points to. Of that, it is the
    /// bytes after the first `skipped`, and at most `size`.
    Stored {
        first: usize,
        last: usize,
        is_behind: bool,
        skipped: usize,
        size: Option<usize>,
    },
    /// The content of this field, before its codec.
    Content(usize),
}
