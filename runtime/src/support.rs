//! What generated code calls, and the interpreter of schemas. None of it is meant to be called by hand.

pub use crate::coding::*;
pub use crate::operand::Piece;
pub use crate::part::{Context, Part, PartSchema, Probe};
pub use crate::visit::{Field, Fields, Names, Symbolic, Value, ValueMut, Variants, Visit};
pub use crate::{__enumeration as enumeration, __find as find, __flag_set as flag_set, __symbolic as symbolic};
pub use crate::{__visit_record as visit_record, __visit_union as visit_union};
pub use crate::{Name, NameRef, Result, Rule, Tag, Version};
pub use alloc::boxed::Box;
pub use alloc::vec::Vec;
pub use core::marker::PhantomData;
