//! Registers and literals.

use dxschema_runtime::components::{ComponentMask, MinPrecision};

use crate::generated::registers::{RegisterFile, Width};

/// A register or a literal, as an instruction uses it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Operand {
    /// The kind of register.
    pub file: RegisterFile,
    /// Which register it is: `cb2[5]` has the indices 2 and 5.
    pub indices: Vec<Index>,
    /// The components that are used.
    pub components: Components,
    /// The words of a literal. A double has two, with the low one first.
    pub literal: Vec<u32>,
    /// Whether the value's sign is dropped.
    pub absolute: bool,
    /// Whether its sign is then flipped.
    pub negated: bool,
    /// The least precision that the driver may use.
    pub precision: MinPrecision,
    /// Whether the index of a binding may differ between threads.
    pub non_uniform: bool,
}

/// A number, to which a register may be added.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Index {
    /// The number.
    pub offset: u32,
    /// The component that is added to it.
    pub relative: Option<Box<Operand>>,
}

/// The components that an operand uses. They are numbered from 0 for `x` to 3 for `w`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Components {
    /// It has none, as a sampler does.
    #[default]
    None,
    /// It has just one.
    One,
    /// Some of four, in their order. A literal of four has an empty mask.
    Mask(ComponentMask),
    /// One of four for each component of the result.
    Swizzle([u8; 4]),
    /// One of four.
    Select(u8),
}

/// What `printf` and `errorf` send to the debug layer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// The format, without a NUL.
    pub text: Vec<u8>,
    /// The values that it formats.
    pub arguments: Vec<Operand>,
}

impl Message {
    /// As many as an ordinary instruction has words.
    pub(crate) const MAX_ARGUMENTS: usize = 127;
}

impl Operand {
    /// How deep registers may nest in indices. Direct3D takes two levels.
    pub(crate) const MAX_DEPTH: usize = 8;

    /// A register with fixed indices.
    pub fn register(file: RegisterFile, indices: impl IntoIterator<Item = u32>, components: Components) -> Self {
        Self { file, indices: indices.into_iter().map(Index::from).collect(), components, ..Self::default() }
    }

    /// The index at a position, unless a register is added to it.
    pub fn fixed_index(&self, position: usize) -> Option<u32> {
        self.indices.get(position).filter(|index| index.relative.is_none()).map(|index| index.offset)
    }

    /// Calls `visit` for this operand, and then for each register inside its indices.
    pub fn visit_mut(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        visit(self);
        self.indices.iter_mut().filter_map(|index| index.relative.as_mut()).for_each(|inner| inner.visit_mut(visit));
    }

    /// The words that a literal of this width has.
    pub(crate) fn literal_words(&self) -> usize {
        match (self.file.words(), self.components.width()) {
            (None, _) | (_, Width::NONE) => 0,
            (Some(words), Width::ONE) => words.into(),
            _ => 4,
        }
    }
}

impl From<u32> for Index {
    fn from(offset: u32) -> Self {
        Self { offset, relative: None }
    }
}

impl Components {
    /// `.xyzw`, of a source.
    pub const IN_ORDER: Self = Self::Swizzle([0, 1, 2, 3]);

    /// The components that occur. That of an operand with just one is `x`.
    pub fn mask(self) -> ComponentMask {
        let bit = |component: u8| 1 << (component & 3);
        match self {
            Self::None => ComponentMask::empty(),
            Self::One => ComponentMask::X,
            Self::Mask(mask) => mask,
            Self::Swizzle(components) => ComponentMask(components.into_iter().fold(0, |all, own| all | bit(own))),
            Self::Select(component) => ComponentMask(bit(component)),
        }
    }

    pub(crate) fn width(self) -> Width {
        match self {
            Self::None => Width::NONE,
            Self::One => Width::ONE,
            _ => Width::FOUR,
        }
    }
}
