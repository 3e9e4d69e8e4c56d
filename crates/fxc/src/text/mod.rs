//! Programs as listings.

mod cursor;
mod header;
mod listing;
mod number;
mod parse;
mod parse_operand;
mod parse_program;
mod print;
mod restore;
mod template;

pub use dxschema_diagnostic::ParseError;
pub use header::compare_headers;
pub(crate) use listing::{indentation, profile};
pub use number::Style;
pub(crate) use number::not_finite;
pub use parse_program::is_listing;
pub(crate) use print::{COMPONENTS, Printer, mask_letters};
