//! Models that are read and written outside any container.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::Layout;
use crate::coding::write::Encoder;
use crate::coding::{Checker, Codec, Decoder, Reader};
use crate::{Error, Finding, Result};

/// The model of a whole file, or of a record that stands on its own because it has no parameters and no offsets.
///
/// A file remembers its `layout` as a part does, so what `decode` gives encodes to the same bytes.
pub trait Record: Codec<Model = Self, Params = (), Pools = ()> {
    #[doc(hidden)]
    const FILL: u8 = 0;
    #[doc(hidden)]
    const ALIGNMENT: usize = 1;

    /// Where its contents were when it was decoded, if it is a file.
    fn file_layout(&self) -> Option<&Layout> {
        None
    }

    /// Its layout, for changing, if it is a file.
    fn file_layout_mut(&mut self) -> Option<&mut Layout> {
        None
    }

    /// Reads the file, or the record at the start of `bytes`, in place and without allocating.
    #[inline]
    fn view(bytes: &[u8]) -> Result<Self::View<'_>> {
        Self::read(&mut Reader::new(bytes, None, Self::FILL), (), ())
    }

    /// Reads the file, or the record at the start of `bytes`.
    fn decode(bytes: &[u8]) -> Result<Self> {
        let mut decoder = Decoder::for_file(bytes.len());
        let model = Self::own(<Self as Record>::view(bytes)?, &mut decoder)?;
        with_layout(model, &decoder.layout, bytes)
    }

    /// Its bytes. Counts, sizes and offsets are filled in.
    fn encode(&self) -> Result<Vec<u8>> {
        encoder(self, self.file_layout().unwrap_or(&Layout::default())).encode()
    }

    /// Applies the schema's rules.
    fn check(&self) -> Vec<Finding> {
        Checker::run::<Self>(self, None, ())
    }
}

/// Gives the model of a file the layout of its `bytes`. `known` is what its views knew of that.
pub(crate) fn with_layout<T: Record>(mut model: T, known: &Layout, bytes: &[u8]) -> Result<T> {
    if model.file_layout().is_some() && u32::try_from(bytes.len()).is_err() {
        return Err(Error::limit("the file is larger than the limit of 4 GiB"));
    }
    let traced = model.file_layout().map(|_| encoder(&model, known).trace(bytes)).transpose()?;
    if let Some((layout, traced)) = model.file_layout_mut().zip(traced) {
        *layout = traced;
    }
    Ok(model)
}

fn encoder<'m, T: Record>(model: &'m T, layout: &'m Layout) -> Encoder<'m> {
    Encoder { fields: Box::new(|w| T::write(model, w, ())), fill: T::FILL, layout, file_alignment: Some(T::ALIGNMENT) }
}
