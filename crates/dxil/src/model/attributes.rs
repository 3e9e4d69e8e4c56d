//! The attributes of a function or call, its parameters and its result.

use super::{AttributesId, Module};
use crate::generated::qualifiers::AttributeKind;

/// Each list copies its groups, so without a limit a short file could fill memory. It counts about their bytes.
pub(crate) const MAX_COPIED_ATTRIBUTES: usize = 16 << 20;

/// What an attribute is about. Places sort as a listing stores them: result, parameters, function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place(pub(crate) u32);

impl Place {
    /// The result.
    pub const RESULT: Self = Self(0);
    /// The function as a whole.
    pub const FUNCTION: Self = Self(u32::MAX);

    /// A parameter, counted from 0.
    pub const fn parameter(index: usize) -> Self {
        Self(index as u32 + 1)
    }

    /// Which parameter it is, if it is one.
    pub const fn as_parameter(self) -> Option<usize> {
        match self {
            Self::RESULT | Self::FUNCTION => None,
            Self(number) => Some(number as usize - 1),
        }
    }
}

/// One attribute.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    /// One that LLVM knows, such as `nounwind`, with its number of bytes or else 0.
    Known(AttributeKind, u64),
    /// One in quotes, such as `"fp32-denorm-mode"="ftz"`.
    Text {
        /// What is before the `=`.
        key: Vec<u8>,
        /// What is after it, if anything.
        value: Vec<u8>,
    },
}

impl From<AttributeKind> for Attribute {
    fn from(kind: AttributeKind) -> Self {
        Self::Known(kind, 0)
    }
}

impl Attribute {
    /// Sorts attributes as LLVM does, and is equal for two that cannot stand together.
    fn rank(&self) -> (u8, Option<u8>, &[u8]) {
        match self {
            Self::Known(kind, _) => (kind.has_number().into(), kind.rank(), &[]),
            Self::Text { key, .. } => (2, None, key),
        }
    }
}

/// All attributes of one function or call. Collect one from pairs of a [`Place`] and an [`Attribute`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes(Vec<(Place, Attribute)>);

impl FromIterator<(Place, Attribute)> for Attributes {
    /// Of two with one place and kind or key, the later counts.
    fn from_iter<I: IntoIterator<Item = (Place, Attribute)>>(pairs: I) -> Self {
        let mut pairs = Vec::from_iter(pairs);
        if !pairs.is_sorted_by(|a, b| (a.0, a.1.rank()) < (b.0, b.1.rank())) {
            pairs.reverse();
            pairs.sort_by(|a, b| (a.0, a.1.rank()).cmp(&(b.0, b.1.rank())));
            pairs.dedup_by(|a, b| (a.0, a.1.rank()) == (b.0, b.1.rank()));
        }
        Self(pairs)
    }
}

impl Attributes {
    /// Every attribute with its place, sorted.
    pub fn all(&self) -> &[(Place, Attribute)] {
        &self.0
    }

    /// The attributes of one place, sorted.
    pub fn at(&self, place: Place) -> impl ExactSizeIterator<Item = &Attribute> + Clone {
        self.group(place).iter().map(|(_, attribute)| attribute)
    }

    /// Whether a place has an attribute that LLVM knows.
    pub fn has(&self, place: Place, kind: AttributeKind) -> bool {
        self.at(place).any(|attribute| matches!(attribute, Attribute::Known(own, _) if *own == kind))
    }

    /// The value of one of the function's attributes in quotes.
    pub fn text(&self, key: impl AsRef<[u8]>) -> Option<&[u8]> {
        self.at(Place::FUNCTION).find_map(|attribute| match attribute {
            Attribute::Text { key: own, value } if own == key.as_ref() => Some(value.as_slice()),
            _ => None,
        })
    }

    pub(crate) fn group(&self, place: Place) -> &[(Place, Attribute)] {
        let rest = &self.0[self.0.partition_point(|(own, _)| *own < place)..];
        &rest[..rest.partition_point(|(own, _)| *own == place)]
    }
}

impl Module {
    /// The id of a list of attributes, which is added if the module lacks it.
    pub fn add_attributes(&mut self, attributes: Attributes) -> AttributesId {
        AttributesId::new(self.attributes.intern(attributes))
    }
}
