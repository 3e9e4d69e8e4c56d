//! The container around the parts.

mod buf;
mod search;

use alloc::format;
use alloc::vec::Vec;

pub use buf::{ContainerBuf, PartBuf};

use crate::coding::Codec;
use crate::container::{ContainerHeader, ContainerHeaderView, PartHeader, PartType};
use crate::part::{AnyPart, Context, Part, PartSchema, Record};
use crate::program::Program;
use crate::{DigestKind, Error, ErrorKind, Finding, Result, Tag};

const MAGIC: &[u8; 4] = b"DXBC";
/// The digest covers all that follows it.
const DIGEST_END: usize = 20;
const OFFSET_SIZE: usize = 4;
/// More parts than this share the limits that so many have, or else splitting a file up would multiply them.
const USUAL_PARTS: u32 = 16;

/// A compiled shader or root signature, read in place.
///
/// Parsing checks only that the header and each part can be located. A part's content is read when it is asked for, so
/// a damaged part never hides the others.
#[derive(Clone, Copy, Debug)]
pub struct Container<'a> {
    /// All that was given, which may go on past the stated size.
    bytes: &'a [u8],
    header: ContainerHeaderView<'a>,
    offsets: &'a [u8],
    program_kind: Option<u32>,
}

/// One part of a [`Container`], not yet read.
#[derive(Clone, Copy, Debug)]
pub struct RawPart<'a> {
    context: Context,
    offset: usize,
    data: &'a [u8],
}

impl<'a> Container<'a> {
    /// The most parts that a container may have. Compilers write about a dozen.
    pub const MAX_PARTS: usize = 1 << 16;

    /// Whether `bytes` start as a container does.
    #[inline]
    pub fn has_magic(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// Locates the header and the parts.
    #[inline]
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        if !Self::has_magic(bytes) {
            let kind = if MAGIC.starts_with(bytes) { ErrorKind::Truncated } else { ErrorKind::Malformed };
            return Err(Error::malformed("this is not a DXContainer: it does not start with `DXBC`").of_kind(kind));
        }
        let header = <ContainerHeader as Record>::view(bytes)?;
        let (size, count) = (header.file_size as usize, header.part_count as usize);
        let in_header =
            |field: &str, from_end: usize, error: Error| error.within(field).at(ContainerHeader::MIN_SIZE - from_end);
        if count > Self::MAX_PARTS {
            let reason = Error::limit(format_args!("{count} parts are more than the limit of {}", Self::MAX_PARTS));
            return Err(in_header("part_count", 4, reason));
        }
        let table_end = ContainerHeader::MIN_SIZE + count * OFFSET_SIZE;
        let cut_short = |error: Error| if size > bytes.len() { error.of_kind(ErrorKind::Truncated) } else { error };
        let stated = &bytes[..size.min(bytes.len())];
        let Some(offsets) = stated.get(ContainerHeader::MIN_SIZE..table_end) else {
            let reason =
                Error::new(format_args!("the header and {count} offsets do not fit in {} bytes", stated.len()));
            return Err(in_header("part_count", 4, cut_short(reason)));
        };
        let mut container = Self { bytes, header, offsets, program_kind: None };
        container.locate_parts(stated, table_end).map_err(cut_short)?;
        if size > bytes.len() {
            let reason =
                Error::truncated(format_args!("the file is cut short: it has {} of {size} bytes", bytes.len()));
            return Err(in_header("file_size", 8, reason));
        }
        Ok(container)
    }

    #[inline]
    fn locate_parts(&mut self, stated: &'a [u8], table_end: usize) -> Result<()> {
        let (mut end, mut is_in_order, mut has_program) = (table_end, true, false);
        for (index, offset) in self.offsets().enumerate() {
            let (true, Some((tag, data))) = (offset >= table_end, tag_and_data(stated, offset)) else {
                return Err(self.misplaced(stated, index, offset, table_end));
            };
            if tag == PartType::DXIL.into() {
                if core::mem::replace(&mut has_program, true) {
                    let reason = format_args!("the container has a second DXIL part, at file offset {offset}");
                    return Err(Error::new(reason).within_element("parts", index).at(offset));
                }
                self.program_kind = Program::view(data, Context::new(tag)).ok().map(|program| program.kind.0);
            }
            is_in_order &= offset >= end;
            end = offset + PartHeader::MIN_SIZE + data.len();
        }
        if is_in_order { Ok(()) } else { self.refuse_overlaps() }
    }

    /// Parts that shared bytes would make work and output grow faster than the file.
    #[cold]
    fn refuse_overlaps(self) -> Result<()> {
        let mut parts: Vec<(usize, RawPart<'_>)> = self.parts().enumerate().collect();
        parts.sort_by_key(|(_, part)| part.offset);
        let Some([(_, first), (index, second)]) = parts.windows(2).find(|pair| pair[1].1.offset < pair[0].1.end())
        else {
            return Ok(());
        };
        let reason = format_args!("the part {} starts inside the part {}", second.tag(), first.tag());
        Err(Error::new(reason).within_element("parts", *index).at(second.offset))
    }

    #[cold]
    fn misplaced(self, stated: &[u8], index: usize, offset: usize, table_end: usize) -> Error {
        let (size, stated_size) = (stated.len(), self.header.file_size);
        let end = match size < stated_size as usize {
            true => format!("the file is cut short at {size} of {stated_size} bytes"),
            false => format!("the file ends at {size}"),
        };
        let entry = |error: Error| {
            error.within_element("part_offsets", index).at(ContainerHeader::MIN_SIZE + index * OFFSET_SIZE)
        };
        match stated.get(offset..).and_then(|rest| <PartHeader as Record>::view(rest).ok()) {
            _ if offset < table_end => {
                entry(Error::new(format_args!("it points to offset {offset}, inside the header")))
            }
            None => entry(Error::new(format_args!("it points to offset {offset}, but {end}"))),
            Some(header) => {
                let reason = format_args!("the part {} needs {} bytes, but {end}", header.tag, header.size);
                Error::new(reason).within("size").within_element("parts", index).at(offset + 4)
            }
        }
    }

    #[inline]
    fn offsets(&self) -> impl ExactSizeIterator<Item = usize> + Clone + use<'a> {
        self.offsets.as_chunks::<OFFSET_SIZE>().0.iter().map(|entry| u32::from_le_bytes(*entry) as usize)
    }

    #[inline]
    fn part_at(&self, offset: usize) -> RawPart<'a> {
        let (tag, data) = tag_and_data(self.bytes, offset).expect("parsing has located every part");
        let crowding = self.header.part_count.div_ceil(USUAL_PARTS) as u16;
        let context = Context { tag, program_kind: self.program_kind, crowding };
        RawPart { context, offset, data }
    }

    /// The header.
    pub fn header(&self) -> ContainerHeaderView<'a> {
        self.header
    }

    /// The bytes up to the size that the header states.
    pub fn bytes(&self) -> &'a [u8] {
        &self.bytes[..self.header.file_size as usize]
    }

    /// Whatever was given past the size that the header states.
    pub fn trailing_bytes(&self) -> &'a [u8] {
        &self.bytes[self.header.file_size as usize..]
    }

    /// Computes the digest, and says which kind the stored one is.
    pub fn digest_kind(&self) -> DigestKind {
        DigestKind::of(self.header.digest, &self.bytes()[DIGEST_END..])
    }

    /// Every part, in the order of the header's table.
    #[inline]
    pub fn parts(&self) -> impl Iterator<Item = RawPart<'a>> + Clone + use<'a> {
        let container = *self;
        self.offsets().map(move |offset| container.part_at(offset))
    }

    /// The first part with a tag, which is a [`PartType`], a [`Tag`] or `b"DXIL"`.
    #[inline]
    pub fn part(&self, tag: impl Into<Tag>) -> Option<RawPart<'a>> {
        let tag = tag.into();
        self.parts().find(|part| part.tag() == tag)
    }

    /// The first part of a type. If the type has several tags, the earlier in [`Part::TAGS`] wins.
    #[inline]
    pub fn find<T: Part>(&self) -> Option<RawPart<'a>> {
        T::TAGS.iter().find_map(|&tag| self.parts().find(|part| part.tag() == tag && part.is::<T>()))
    }

    /// Reads the part that [`find`](Self::find) gives in place, without allocating.
    #[inline]
    pub fn view<T: Part>(&self) -> Result<Option<T::View<'a>>> {
        self.find::<T>().map(|part| part.view::<T>()).transpose()
    }

    /// Reads the part that [`find`](Self::find) gives into a model.
    pub fn decode<T: Part>(&self) -> Result<Option<T>> {
        self.find::<T>().map(|part| part.decode()).transpose()
    }
}

/// Locates the part whose header is at `offset`.
#[inline]
fn tag_and_data(bytes: &[u8], offset: usize) -> Option<(Tag, &[u8])> {
    let (header, rest) = bytes.get(offset..)?.split_at_checked(PartHeader::MIN_SIZE)?;
    let header = <PartHeader as Record>::view(header).ok()?;
    Some((header.tag, rest.get(..header.size as usize)?))
}

impl<'a> RawPart<'a> {
    /// Its tag.
    #[inline]
    pub fn tag(&self) -> Tag {
        self.context.tag
    }

    /// The offset in the file of its 8-byte header.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The offset in the file just past its data.
    #[inline]
    pub fn end(&self) -> usize {
        self.offset + PartHeader::MIN_SIZE + self.data.len()
    }

    /// Its data, without the header.
    #[inline]
    pub fn data(&self) -> &'a [u8] {
        self.data
    }

    /// What reading it depends on besides its data.
    pub fn context(&self) -> Context {
        self.context
    }

    /// Whether it is a part of a type.
    #[inline]
    pub fn is<T: Part>(&self) -> bool {
        T::accepts(self.tag(), self.data)
    }

    /// Reads it as a `T` in place, without allocating.
    #[inline]
    pub fn view<T: Part>(&self) -> Result<T::View<'a>> {
        T::view(self.data, self.context)
    }

    /// Reads it as a `T` into a model.
    pub fn decode<T: Part>(&self) -> Result<T> {
        T::decode(self.data, self.context)
    }

    /// Like [`decode`](Self::decode), but faster. See [`Part::decode_content`].
    pub fn decode_content<T: Part>(&self) -> Result<T> {
        T::decode_content(self.data, self.context)
    }

    /// Its type, if the built-in tables describe it.
    pub fn schema(&self) -> Option<&'static PartSchema> {
        PartSchema::builtin().iter().find(|schema| schema.accepts(self.tag(), self.data))
    }

    /// Reads it into a model, if the built-in tables describe it.
    pub fn decode_any(&self) -> Result<Option<AnyPart>> {
        self.schema().map(|schema| schema.decode(self.data, self.context)).transpose()
    }

    /// Reads it and applies the rules that the built-in tables have for it.
    pub fn check(&self) -> Result<Vec<Finding>> {
        self.schema().map_or(Ok(Vec::new()), |schema| schema.check(self.data, self.context))
    }
}
