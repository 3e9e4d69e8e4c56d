//! The directory of a part that has sections.

use super::{Bound, Reader, Source};
use crate::Result;
use crate::coding::measure::little_endian;
use crate::coding::{Integer, Measure, num};

/// A list of offsets, at each of which stand a kind, a size and content.
#[derive(Clone, Copy, Debug)]
pub struct Directory<'a>(Reader<'a>);

impl<'a> Reader<'a> {
    /// Reads a directory, and checks that every section lies within the part.
    pub fn directory(&mut self) -> Result<Directory<'a>> {
        let count = self.field("sections").plain::<u32>()?;
        let directory = Directory(self.split(num(count) * 4, Bound::Size)?);
        directory.sections().try_for_each(|section| section.map(drop))?;
        Ok(directory)
    }
}

impl<'a> Directory<'a> {
    /// The kind and content of each section.
    pub fn sections(self) -> impl Iterator<Item = Result<(u32, Reader<'a>)>> {
        self.0.rest.chunks_exact(4).enumerate().map(move |(index, entry)| {
            let section = || {
                let mut entry_reader = Reader { rest: entry, field: "", ..self.0 };
                let mut section = entry_reader.follow(Measure::is(little_endian(entry)), Source::PART)?;
                Ok((section.plain::<u32>()?, section.sized(Measure::U32)?))
            };
            section().map_err(|error: crate::Error| error.within_element("sections", index))
        })
    }

    /// A reader for the first section of a kind, which is empty if there is none.
    pub fn section(&self, kind: impl Integer) -> Reader<'a> {
        self.sections().flatten().find(|section| num(kind) == section.0).map_or(self.0.absent(), |section| section.1)
    }
}
