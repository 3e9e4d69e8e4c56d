//! A container that owns its parts, for building and editing.

use alloc::vec::Vec;

use super::{Container, DIGEST_END, OFFSET_SIZE};
use crate::coding::Codec;
use crate::container::{ContainerHeader, PartHeader, PartType};
use crate::part::{Context, Part, Record};
use crate::program::Program;
use crate::{DigestKind, Error, Result, Tag};

/// A container that can be edited. Made from a [`Container`], it gives back the same bytes until it is changed.
///
/// No edit touches the digest. To keep it true, [`sign`](Self::sign) with the kind that the original had.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContainerBuf {
    /// The digest as it will be stored. All zeros is unsigned.
    pub digest: [u8; 16],
    /// The format's major version, 1.
    pub major_version: u16,
    /// The format's minor version, 0.
    pub minor_version: u16,
    /// The parts, in the order of the header's table.
    pub parts: Vec<PartBuf>,
    /// The positions in `parts` in the order of the file, if that differs. It is ignored unless it names each once.
    pub file_order: Vec<usize>,
    /// Bytes after the last part, within the stated size.
    pub slack: Vec<u8>,
    /// Bytes past the stated size, which the digest does not cover.
    pub trailing: Vec<u8>,
}

/// One part of a [`ContainerBuf`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PartBuf {
    /// Its tag.
    pub tag: Tag,
    /// Its data, without the header.
    pub data: Vec<u8>,
    /// Bytes between it and whatever comes before it in the file. DXC's validator accepts none.
    pub gap: Vec<u8>,
}

impl PartBuf {
    /// A part with no gap before it.
    pub fn new(tag: impl Into<Tag>, data: Vec<u8>) -> Self {
        Self { tag: tag.into(), data, gap: Vec::new() }
    }
}

impl Default for ContainerBuf {
    fn default() -> Self {
        let ContainerHeader { digest, major_version, minor_version, .. } = ContainerHeader::default();
        let (parts, file_order, slack, trailing) = Default::default();
        Self { digest, major_version, minor_version, parts, file_order, slack, trailing }
    }
}

impl From<Container<'_>> for ContainerBuf {
    fn from(container: Container<'_>) -> Self {
        let (header, bytes) = (container.header(), container.bytes());
        let found: Vec<_> = container.parts().collect();
        let mut parts: Vec<PartBuf> = found.iter().map(|part| PartBuf::new(part.tag(), part.data().to_vec())).collect();
        let mut file_order: Vec<usize> = (0..parts.len()).collect();
        file_order.sort_by_key(|&position| found[position].offset());
        let mut end = ContainerHeader::MIN_SIZE + parts.len() * OFFSET_SIZE;
        for &position in &file_order {
            parts[position].gap = bytes[end..found[position].offset()].to_vec();
            end = found[position].end();
        }
        Self {
            digest: header.digest,
            major_version: header.major_version,
            minor_version: header.minor_version,
            parts,
            file_order: if file_order.is_sorted() { Vec::new() } else { file_order },
            slack: bytes[end..].to_vec(),
            trailing: container.trailing_bytes().to_vec(),
        }
    }
}

impl ContainerBuf {
    /// An unsigned container with no parts.
    pub fn new() -> Self {
        Self::default()
    }

    /// The data of the first part with a tag.
    pub fn part(&self, tag: impl Into<Tag>) -> Option<&[u8]> {
        let tag = tag.into();
        self.parts.iter().find(|part| part.tag == tag).map(|part| &part.data[..])
    }

    /// What a part under `tag` would be read with in this container.
    pub fn context(&self, tag: impl Into<Tag>) -> Context {
        let program = self.part(PartType::DXIL).and_then(|data| Program::view(data, Context::new(PartType::DXIL)).ok());
        Context { program_kind: program.map(|program| program.kind.0), ..Context::new(tag) }
    }

    /// Encodes a model and stores it under the first tag of its type. For a signature, use [`set_as`](Self::set_as).
    pub fn set<T: Part>(&mut self, model: &T) -> Result<()> {
        self.set_as(T::TAGS[0], model)
    }

    /// Encodes a model and stores it under `tag`.
    pub fn set_as<T: Part>(&mut self, tag: impl Into<Tag>, model: &T) -> Result<()> {
        let context = self.context(tag);
        if !T::TAGS.contains(&context.tag) {
            return Err(
                Error::invalid(format_args!("a `{}` is not stored under this tag", T::NAME)).in_part(context.tag)
            );
        }
        self.set_data(context.tag, model.encode_for(context)?);
        Ok(())
    }

    /// Replaces the data of the first part with a tag, or else adds a part: beside a DXIL program where DXC would put it,
    /// and otherwise at the end. A `PRIV` part stays last, because its size need not be a multiple of four.
    pub fn set_data(&mut self, tag: impl Into<Tag>, data: Vec<u8>) {
        let tag = tag.into();
        if let Some(part) = self.parts.iter_mut().find(|part| part.tag == tag) {
            part.data = data;
            return;
        }
        let is_private_last = self.parts.last().is_some_and(|last| last.tag == PartType::PRIV.into());
        let order = |tag: Tag| PartType::from(tag).dxc_order();
        let own = order(tag).filter(|_| self.part(PartType::DXIL).is_some());
        let later = own.and_then(|own| self.parts.iter().position(|part| order(part.tag) > Some(own)));
        self.parts.insert(later.unwrap_or(self.parts.len() - usize::from(is_private_last)), PartBuf::new(tag, data));
    }

    /// Removes every part with a tag, and says whether there was one.
    pub fn remove(&mut self, tag: impl Into<Tag>) -> bool {
        let (tag, count) = (tag.into(), self.parts.len());
        self.retain(|part| part.tag != tag);
        self.parts.len() < count
    }

    /// Removes the parts that `keep` refuses. If there are any, the rest are put end to end.
    pub fn retain(&mut self, keep: impl FnMut(&PartBuf) -> bool) {
        let count = self.parts.len();
        self.parts.retain(keep);
        if self.parts.len() < count {
            self.close_gaps();
        }
    }

    /// Puts the parts end to end, in the order of the table.
    pub fn close_gaps(&mut self) {
        self.parts.iter_mut().for_each(|part| part.gap.clear());
        self.file_order.clear();
        self.slack.clear();
    }

    /// Sets the digest to one of a kind, for the parts as they are now. [`DigestKind::Wrong`] leaves it as it is.
    pub fn sign(&mut self, kind: DigestKind) -> Result<()> {
        let bytes = self.to_bytes()?;
        self.digest = kind.digest(&bytes[DIGEST_END..bytes.len() - self.trailing.len()]).unwrap_or(self.digest);
        Ok(())
    }

    /// Gives an edited container the kind of digest that `original` has. One that was wrong stays wrong.
    pub fn sign_like(&mut self, original: &Container<'_>) -> Result<()> {
        let kind = original.digest_kind();
        self.digest = original.header().digest;
        self.sign(kind)?;
        // An edit that undoes the damage would make the old digest true again, and only signing may vouch for a file.
        if kind == DigestKind::Wrong && Container::parse(&self.to_bytes()?)?.digest_kind() != kind {
            self.digest[0] ^= 1;
        }
        Ok(())
    }

    /// The file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let table_end = ContainerHeader::MIN_SIZE + self.parts.len() * OFFSET_SIZE;
        let extents = self.parts.iter().map(|part| part.gap.len() + PartHeader::MIN_SIZE + part.data.len());
        let size = table_end + extents.sum::<usize>() + self.slack.len();
        let Some(file_size) = u32::try_from(size).ok().filter(|_| self.parts.len() <= Container::MAX_PARTS) else {
            return Err(Error::limit(format_args!(
                "a container holds at most 4 GiB and {} parts",
                Container::MAX_PARTS
            )));
        };
        if self.parts.iter().filter(|part| part.tag == PartType::DXIL.into()).count() > 1 {
            return Err(Error::invalid(format_args!("a container cannot have a second DXIL part")));
        }
        let Self { digest, major_version, minor_version, .. } = *self;
        let part_count = self.parts.len() as u32;
        let mut bytes =
            ContainerHeader { digest, major_version, minor_version, file_size, part_count, ..Default::default() }
                .encode()?;
        bytes.reserve_exact(size + self.trailing.len() - bytes.len());
        bytes.resize(table_end, 0);
        for position in self.order_in_file() {
            let PartBuf { tag, data, gap } = &self.parts[position];
            bytes.extend_from_slice(gap);
            let offset = bytes.len() as u32;
            bytes[ContainerHeader::MIN_SIZE + position * OFFSET_SIZE..][..OFFSET_SIZE]
                .copy_from_slice(&offset.to_le_bytes());
            bytes.extend(PartHeader { tag: *tag, size: data.len() as u32 }.encode()?);
            bytes.extend_from_slice(data);
        }
        bytes.extend_from_slice(&self.slack);
        bytes.extend_from_slice(&self.trailing);
        Ok(bytes)
    }

    fn order_in_file(&self) -> Vec<usize> {
        let mut sorted = self.file_order.clone();
        sorted.sort_unstable();
        let in_table_order: Vec<usize> = (0..self.parts.len()).collect();
        if sorted == in_table_order { self.file_order.clone() } else { in_table_order }
    }
}
