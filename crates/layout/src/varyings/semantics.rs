//! A semantic's name and index.

use dxschema_runtime::semantics::SemanticKind;

/// A semantic such as `TEXCOORD3`, split into its name and index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Semantic<'a> {
    /// The name without its trailing digits.
    pub name: &'a str,
    /// The number that those digits spell, or 0.
    pub index: u32,
}

impl<'a> Semantic<'a> {
    /// Splits off the index. `None` if it does not fit in 32 bits.
    ///
    /// ```
    /// use dxschema::{semantics::SemanticKind, varyings::Semantic};
    ///
    /// let target = Semantic::parse("sv_target3").unwrap();
    /// assert_eq!((target.name, target.index, target.kind()), ("sv_target", 3, SemanticKind::TARGET));
    /// ```
    pub const fn parse(text: &'a str) -> Option<Self> {
        let mut before = text.as_bytes();
        while let [rest @ .., b'0'..=b'9'] = before {
            before = rest;
        }
        let (name, digits) = text.split_at(before.len());
        match u32::from_str_radix(digits, 10) {
            Ok(index) => Some(Self { name, index }),
            Err(_) if digits.is_empty() => Some(Self { name, index: 0 }),
            Err(_) => None,
        }
    }

    /// The kind that its name stands for.
    pub const fn kind(self) -> SemanticKind {
        SemanticKind::of_name(self.name)
    }
}
