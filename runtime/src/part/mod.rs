//! What all parts have in common: the [`Part`] trait, layouts, lazy lists, and parts of a type that is not known until
//! run time.

mod any;
mod unexplained;

use alloc::boxed::Box;
use alloc::vec::Vec;

pub use any::{AnyPart, PartSchema};

pub use crate::coding::read::{Compressed, Iter, Lazy, List};
use crate::coding::write::Encoder;
use crate::coding::{Checker, Codec, Decoder, Reader};
pub use crate::coding::{Filler, Layout, PoolEntries, PoolSize, Record, Section, WrongChecksum};
use crate::visit::Visit;
use crate::{Finding, Result, Tag};

/// What a part's layout depends on besides its own bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Context {
    /// The tag that it is stored under. Signatures have a record size for each.
    pub tag: Tag,
    /// The `ShaderKind` number of the container's DXIL program, which the first revision of `PSV0` does not repeat.
    pub program_kind: Option<u32>,
    /// What the limits of decoding are divided by. It is 1 for a part of a usual container.
    pub(crate) crowding: u16,
}

impl Context {
    /// For a part under `tag` in a container with no program.
    pub fn new(tag: impl Into<Tag>) -> Self {
        Self { tag: tag.into(), program_kind: None, crowding: 1 }
    }

    /// For a part's data that another part holds, as a subobject holds a root signature. Any number of records can
    /// point to such bytes, so they get no room to unfold further.
    pub fn nested(tag: impl Into<Tag>) -> Self {
        Self { crowding: u16::MAX, ..Self::new(tag) }
    }
}

/// Four bytes that tell apart the parts that share a tag.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    tag: Tag,
    at: usize,
    bytes: Tag,
    is_wanted: bool,
}

impl Probe {
    /// Under `tag`, the data has `bytes` at the offset `at`.
    pub const fn has(tag: &[u8; 4], at: usize, bytes: &[u8; 4]) -> Self {
        Self { tag: Tag(*tag), at, bytes: Tag(*bytes), is_wanted: true }
    }

    /// Under `tag`, the data does not have `bytes` at the offset `at`.
    pub const fn lacks(tag: &[u8; 4], at: usize, bytes: &[u8; 4]) -> Self {
        Self { is_wanted: false, ..Self::has(tag, at, bytes) }
    }
}

/// The model of a container part. Each `part` table of a schema implements this.
///
/// Parts are usually read through a [`Container`](crate::Container) and stored through a
/// [`ContainerBuf`](crate::ContainerBuf), which supply the [`Context`].
pub trait Part:
    Codec<Model = Self, Params = Context, Pools = ()> + Visit + Clone + Default + PartialEq + Send + Sync
{
    /// Its name in the schema.
    const NAME: &'static str;
    /// The tags that it is stored under. The first is used where none is given.
    const TAGS: &'static [Tag];
    #[doc(hidden)]
    const PROBES: &'static [Probe] = &[];
    #[doc(hidden)]
    const FILLS: &'static [(Tag, u8)] = &[];
    #[doc(hidden)]
    const HAS_CHECKSUMS: bool = false;

    /// Where its contents were when it was decoded.
    fn layout(&self) -> &Layout;

    /// Its layout, for changing.
    fn layout_mut(&mut self) -> &mut Layout;

    /// Whether `data` under `tag` is a part of this type.
    #[inline]
    fn accepts(tag: Tag, data: &[u8]) -> bool {
        let is_there = |probe: &Probe| data.get(probe.at..).is_some_and(|rest| rest.starts_with(&probe.bytes.0));
        Self::TAGS.contains(&tag)
            && Self::PROBES.iter().all(|probe| probe.tag != tag || is_there(probe) == probe.is_wanted)
    }

    /// Reads a part's data in place, without allocating.
    #[inline]
    fn view(data: &[u8], context: Context) -> Result<Self::View<'_>> {
        Self::read(&mut Reader::new(data, Some(context.tag), fill::<Self>(context)), context, ())
    }

    /// Reads a part's data into a model that encodes to the same bytes.
    fn decode(data: &[u8], context: Context) -> Result<Self> {
        let (mut model, layout) = decode_meaning::<Self>(data, context)?;
        let traced = Encoder { layout: &layout, ..encoder(&model, context) }.trace(data);
        *model.layout_mut() = traced.map_err(|error| error.in_part(context.tag))?;
        Ok(model)
    }

    /// Like [`decode`](Self::decode), but faster: the model has no layout, so encoding would place its contents afresh.
    fn decode_content(data: &[u8], context: Context) -> Result<Self> {
        Ok(decode_meaning::<Self>(data, context)?.0)
    }

    /// The part's data, for its first tag.
    fn encode(&self) -> Result<Vec<u8>> {
        self.encode_for(Context::new(Self::TAGS[0]))
    }

    /// The part's data. Counts, sizes and offsets are filled in.
    fn encode_for(&self, context: Context) -> Result<Vec<u8>> {
        encoder(self, context).encode().map_err(|error| error.in_part(context.tag))
    }

    /// The part's data in a new layout, whose pools start with the given entries. Shared contents use those, so this
    /// reproduces a producer that fills its pools in another order than that of the fields.
    fn encode_with_pools(&self, first_entries: &[PoolEntries<'_>]) -> Result<Vec<u8>> {
        let context = Context::new(Self::TAGS[0]);
        encoder(self, context).encode_with_pools(first_entries).map_err(|error| error.in_part(context.tag))
    }

    /// Applies the schema's rules, for its first tag.
    fn check(&self) -> Vec<Finding> {
        self.check_for(Context::new(Self::TAGS[0]))
    }

    /// Applies the schema's rules.
    fn check_for(&self, context: Context) -> Vec<Finding> {
        Checker::run::<Self>(self, Some(context.tag), context)
    }

    /// Forgets the layout, with any strings and other bytes that nothing points to.
    fn compact(&mut self) {
        *self.layout_mut() = Layout::default();
    }
}

/// The byte that a part is padded with.
#[inline]
fn fill<T: Part>(context: Context) -> u8 {
    T::FILLS.iter().find(|(tag, _)| *tag == context.tag).map_or(0, |(_, fill)| *fill)
}

fn encoder<T: Part>(model: &T, context: Context) -> Encoder<'_> {
    let (fill, layout) = (fill::<T>(context), model.layout());
    Encoder { fields: Box::new(move |w| T::write(model, w, context)), fill, layout, file_alignment: None }
}

/// The model without its layout, and what the views know of that.
// The whole reader is inlined here, so all callers, in any crate, share this copy.
#[inline(never)]
fn decode_meaning<T: Part>(data: &[u8], context: Context) -> Result<(T, Layout)> {
    let mut decoder = Decoder::for_part(data.len(), context.crowding.into());
    let model = T::own(T::view(data, context)?, &mut decoder).map_err(|error| error.in_part(context.tag))?;
    Ok((model, decoder.layout))
}
