//! What generated code calls. Users commit generated code, so all of this is stable, but none of it is meant to be
//! called by hand.
//!
//! A field is read and written by the same chain: find its place (`follow` and `link`), bound it (`sized`), then take
//! its content. Loops and bounds checks live here, once.

mod check;
mod codec;
mod decode;
mod measure;
mod names;
mod number;
pub(crate) mod read;
mod visit;
pub(crate) mod write;

pub use alloc::boxed::Box;
pub use alloc::vec::Vec;
pub use core::marker::PhantomData;

pub use check::Checker;
pub use codec::{As, BigEndian, Codec, Plain};
pub use decode::Decoder;
pub use measure::{Measure, Slot};
pub use names::{any_case, fmt_flags, same_case};
pub use number::{Integer, Num, Shown, bits, element, is_any, max, min, named, num, revision, revision_at};
pub use read::{Compressed, Directory, Lazy, List, Pool, Reader, Source};
pub use write::{Opened, PoolShape, Target, Writer, widest};

pub use crate::part::{Context, Layout, Part, PartSchema, Probe, Record, Section};
pub use crate::visit::{Field, Fields, Names, Symbolic, Value, ValueMut, Variants, Visit};
pub use crate::{__enumeration as enumeration, __find as find, __flag_set as flag_set, __symbolic as symbolic};
pub use crate::{__visit_record as visit_record, __visit_union as visit_union};
pub use crate::{Name, NameRef, Result, Rule, Tag, Version};

/// How deep offsets may lead, in reading and in writing.
const MAX_DEPTH: usize = 64;
pub use crate::operand::Piece;
