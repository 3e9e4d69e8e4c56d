//! Refuses a text that would fill the memory, and a container that could not be read again.

use dxschema_runtime::{Container, ErrorKind};

use super::mistake::{Mistake, Place, Result};
use crate::Schemas;
use crate::schemas::Budget;

/// The largest container that is built.
pub const MAX_CONTAINER_SIZE: u64 = 256 << 20;
/// The most punctuation marks in a text, and the most values that its aliases may unfold it into.
pub const MAX_VALUES: usize = 2_000_000;

pub fn too_large() -> String {
    format!("the container would be larger than the limit of {} MiB", MAX_CONTAINER_SIZE >> 20)
}

/// The parser may hold all of a list in brackets before it gives out the first element, at some 300 bytes for each. So
/// the values are counted beforehand, by the marks that each needs.
pub fn check_text(text: &str) -> Result<()> {
    let bytes = text.as_bytes();
    let is_mark = |&(at, byte): &(usize, &u8)| match byte {
        b',' | b':' | b'[' | b'{' | b'?' | b'&' | b'*' | b'!' | b'#' | b'\'' | b'"' => true,
        b'-' => bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace),
        _ => false,
    };
    let Some((at, _)) = bytes.iter().enumerate().filter(is_mark).nth(MAX_VALUES) else { return Ok(()) };
    Err(Mistake::new(Place::at(text, at), format!("the text has more than the limit of {MAX_VALUES} values"))
        .with_help("bytes take no values as a string of hexadecimal digits"))
}

/// Refuses a part that passes a limit of reading. `place_of` gives the place of each part that was built from fields.
/// One that is only damaged may be meant so.
pub fn check_parts(file: &[u8], schemas: &Schemas, place_of: impl Fn(usize) -> Option<Place>) -> Result<()> {
    let Ok(container) = Container::parse(file) else { return Ok(()) };
    let mut budget = Budget::new(schemas);
    for (place, part) in container.parts().enumerate().filter_map(|(index, part)| Some((place_of(index)?, part))) {
        if let Some(error) = budget.decode(&part).err().filter(|error| error.kind() == ErrorKind::Limit) {
            return Err(Mistake::new(place, format!("the container could not be read again: {error}")));
        }
    }
    Ok(())
}
