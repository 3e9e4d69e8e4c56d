//! What generated code calls. Users commit generated code, so all of this is stable, but none of it is meant to be
//! called by hand.

mod names;

pub use names::{any_case, fmt_flags, same_case};

pub use crate::visit::{Names, Symbolic, Value, ValueMut, Visit};
pub use crate::{__enumeration as enumeration, __find as find, __flag_set as flag_set, __symbolic as symbolic};
pub use crate::{Rule, Tag, Version};
