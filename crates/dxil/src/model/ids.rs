//! Typed indices into a module's arenas.

use std::fmt;
use std::num::NonZeroU32;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(NonZeroU32);

        impl $name {
            /// The id with this index. Looking up an id that the module does not have panics.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(NonZeroU32::MIN.saturating_add(index as u32))
            }

            /// A small number that is unique among ids of its kind, for indexing a table of your own.
            #[inline]
            pub const fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl Default for $name {
            #[inline]
            fn default() -> Self {
                Self::new(0)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(formatter, "{}({})", stringify!($name), self.index())
            }
        }
    )*};
}

ids! {
    /// A [`Type`](crate::Type). Equal types have one id.
    TypeId,
    /// A [`Constant`](crate::Constant) of some type. Equal constants have one id.
    ConstantId,
    /// A [`Global`](crate::Global) variable.
    GlobalId,
    /// A [`Function`](crate::Function).
    FunctionId,
    /// An [`Alias`](crate::Alias).
    AliasId,
    /// An [`Argument`](crate::Argument) of a function that has a body.
    ArgumentId,
    /// An [`Instruction`](crate::Instruction). It is unique in the module, and survives edits around it.
    InstructionId,
    /// A [`Block`](crate::Block): its index in its function. The default is the entry block.
    BlockId,
    /// A piece of [`Metadata`](crate::Metadata).
    MetadataId,
    /// A list of [`Attributes`](crate::Attributes). The default is the empty list.
    AttributesId,
}

/// The text of a name, which [`Module::text`](crate::Module::text) gives. The default is empty: no name.
///
/// Two ids may differ and have equal text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NameId(pub(crate) Span);

impl NameId {
    /// Whether there is no name.
    pub const fn is_empty(self) -> bool {
        self.0.length == 0
    }
}

/// A run of items in an arena.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    start: u32,
    length: u32,
}

impl Span {
    #[inline]
    pub fn push<T>(arena: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = arena.len();
        arena.extend(items);
        Self { start: start as u32, length: (arena.len() - start) as u32 }
    }

    #[inline]
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.length as usize
    }
}
