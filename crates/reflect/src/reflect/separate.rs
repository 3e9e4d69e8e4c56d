//! The file that DXC's `-Fre` writes: a `STAT` part, and for a library `RDAT`, with no container around them.

use dxschema_runtime::container::{PartHeader, PartType};
use dxschema_runtime::{ContainerBuf, Error, Record, Tag};

/// Whether `bytes` start as a file from DXC's `-Fre` does. [`Reflection::parse`](super::Reflection::parse) reads those.
pub fn is_separate(bytes: &[u8]) -> bool {
    bytes.starts_with(&Tag::from(PartType::STAT).0)
}

/// A container with the same parts.
#[doc(hidden)]
pub fn container(mut bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let mut container = ContainerBuf::new();
    let header_size = PartHeader::default().encode()?.len();
    for tag in [PartType::STAT, PartType::RDAT] {
        if !bytes.starts_with(&Tag::from(tag).0) {
            break;
        }
        let cut_short = || Error::truncated("the file ends within this part").in_part(tag);
        let header = PartHeader::decode(bytes.split_off(..header_size).ok_or_else(cut_short)?)?;
        container.set_data(tag, bytes.split_off(..header.size as usize).ok_or_else(cut_short)?.to_vec());
    }
    container.to_bytes()
}
