//! What tables whose rows list operands share.

/// A piece of a row's template, such as `select {condition:Typed}, {yes}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<Style = ()> {
    /// Text that stands as it is.
    Text(&'static str),
    /// The operand at this position in the row, and the style that follows its name.
    Operand(usize, Option<Style>),
}
