//! Programs as words.

mod decode;
mod read;
mod words;
mod write;

pub(crate) use decode::decode;
pub(crate) use words::{Fault, Words, token};
pub(crate) use write::encode;

pub use self::read::{Encoded, Reader};
pub use self::words::Error;
