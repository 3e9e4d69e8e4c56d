//! Finds containers among other bytes.

use super::{Container, MAGIC};
use crate::Result;
use crate::container::ContainerHeader;
use crate::part::Record;

impl<'a> Container<'a> {
    /// The containers that lie anywhere in `bytes`, as in an archive or an effect, each with its offset.
    ///
    /// Whatever starts with the magic and has version 1.0 counts. If it cannot be parsed it is an error, and the search
    /// goes on inside it. Otherwise the search goes on after it, so search its parts for those that it holds.
    ///
    /// ```
    /// use dxschema_runtime::{Container, ContainerBuf};
    ///
    /// let shader = ContainerBuf::new().to_bytes()?;
    /// let archive = [b"DXBC, in a name", &shader[..], b"other data"].concat();
    /// let found: Vec<_> = Container::search(&archive).collect();
    /// assert!(matches!(&found[..], [(15, Ok(container))] if container.bytes() == shader));
    /// # Ok::<(), dxschema_runtime::Error>(())
    /// ```
    pub fn search(bytes: &'a [u8]) -> impl Iterator<Item = (usize, Result<Self>)> {
        let usual = ContainerHeader::default();
        let mut next = 0;
        core::iter::from_fn(move || {
            loop {
                let offset = next + bytes[next..].windows(MAGIC.len()).position(Self::has_magic)?;
                let header = <ContainerHeader as Record>::view(&bytes[offset..]).ok()?;
                next = offset + MAGIC.len();
                if (header.major_version, header.minor_version) == (usual.major_version, usual.minor_version) {
                    let found = Self::parse(&bytes[offset..]).map(|whole| Self { bytes: whole.bytes(), ..whole });
                    next = found.as_ref().map_or(next, |container| offset + container.bytes.len());
                    return Some((offset, found));
                }
            }
        })
    }
}
