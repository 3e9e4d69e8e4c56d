//! Bitcode as blocks, abbreviations and records, which give the same bits back.
//!
//! Use this to study an encoding, or to change one record and leave every other bit alone. To work with what the
//! records mean, use [`Module`](crate::Module).
//!
//! ```
//! use dxschema_dxil::records::{Entry, Stream};
//!
//! let bitcode = dxschema_dxil::Module::default().write()?;
//! let stream = Stream::read(&bitcode)?;
//! assert!(matches!(stream.entries[1], Entry::Record { code: 1, .. })); // the module's version
//! assert_eq!(stream.write(), bitcode);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use super::abbreviation::Abbreviation;
use super::bits::MAX_WIDTH;
use super::cursor::{OUTER_WIDTH, Step};
use super::wrapper::stream_range;
use super::{BitcodeError, BlockInfo, Cursor, Emitter, Record, Tail, malformed};
pub use crate::generated::bitcode::BlockCode;

/// Each block starts with a copy of its abbreviations from the block info, so their number must be bounded.
const MAX_INHERITED: usize = 1024;

/// How deep blocks may nest. A module needs three levels.
const MAX_DEPTH: usize = 64;

/// One step of a bitstream. Blocks nest as their `Enter` and `End` pair up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A block starts.
    Enter {
        /// What it holds.
        block: BlockCode,
        /// The width of its abbreviation ids, from 2 to 32.
        width: u32,
    },
    /// The innermost block ends.
    End,
    /// A layout for later records of this block, or inside the block info for those of another.
    Define(Abbreviation),
    /// A record.
    Record {
        /// The id of its abbreviation, from 4, or 3 for none. If that does not hold the record, it is written with none.
        abbreviation: u32,
        /// What kind of record it is, within its kind of block.
        code: u32,
        /// Its numbers. A blob has one for each byte.
        operands: Vec<u64>,
    },
}

/// A file of bitcode.
///
/// It is written as it was read if its writer was as tidy as DXC, LLVM and Mesa are: true block lengths, zeros for
/// padding, and no number in more chunks than it needs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stream {
    /// LLVM's wrapper, up to the start of the bitcode. Its size field follows the entries.
    pub wrapper: Vec<u8>,
    /// Everything after the magic number.
    pub entries: Vec<Entry>,
    /// The bytes after the last block.
    pub padding: Vec<u8>,
    /// The bytes after the size that the wrapper gives.
    pub trailer: Vec<u8>,
}

/// Follows the block info while entries go by. Only the first counts.
#[derive(Default)]
struct Inheritance {
    info: BlockInfo,
    blocks: Vec<BlockCode>,
    infos_seen: usize,
    target: Option<u32>,
}

impl Inheritance {
    fn enter(&mut self, block: BlockCode) -> &[Abbreviation] {
        self.infos_seen += usize::from(block == BlockCode::BLOCK_INFO);
        self.blocks.push(block);
        self.info.of(block)
    }

    fn is_in_info(&self) -> bool {
        self.blocks.last() == Some(&BlockCode::BLOCK_INFO)
    }

    fn define(&mut self, abbreviation: &Abbreviation, bit: usize) -> Result<(), BitcodeError> {
        let inherited = self.target.map_or(0, |block| self.info.of(BlockCode(block)).len());
        if inherited >= MAX_INHERITED || abbreviation.scalars.len() > MAX_INHERITED {
            return Err(malformed!(Limit: bit, "block info has more than {MAX_INHERITED} abbreviations or operands"));
        }
        if self.infos_seen == 1 { self.info.define(self.target, abbreviation.clone(), bit) } else { Ok(()) }
    }
}

impl Stream {
    /// Reads a file of bitcode, wrapped or not.
    ///
    /// # Errors
    /// If its bits are not blocks of records.
    pub fn read(file: &[u8]) -> Result<Self, BitcodeError> {
        let range = stream_range(file)?;
        let bitcode = &file[range.clone()];
        let mut stream =
            Self { wrapper: file[..range.start].into(), trailer: file[range.end..].into(), ..Self::default() };
        let (mut cursor, mut record) = (Cursor::outer(bitcode), Record::default());
        let (mut outer, mut inheritance) = (Vec::new(), Inheritance::default());
        loop {
            let rest = bitcode.get(cursor.position() / 8..).unwrap_or_default();
            let starts_block = rest.first().is_some_and(|byte| byte % (1 << OUTER_WIDTH) == 1);
            if outer.is_empty() && !starts_block {
                stream.padding = rest.into();
                return Ok(stream);
            }
            stream.entries.push(match cursor.step(&mut record)? {
                Step::Block(_) if outer.len() == MAX_DEPTH => {
                    return Err(malformed!(Limit: record.bit, "blocks nest deeper than the limit of {MAX_DEPTH}"));
                }
                Step::Block(extent) => {
                    outer.push(cursor.switch(extent.width, inheritance.enter(extent.code).to_vec()));
                    Entry::Enter { block: extent.code, width: extent.width }
                }
                Step::End => {
                    inheritance.blocks.pop();
                    if let Some((width, abbreviations)) = outer.pop() {
                        cursor.switch(width, abbreviations);
                    }
                    Entry::End
                }
                Step::Abbreviation(Abbreviation { tail: Tail::Faulty, .. }) => {
                    return Err(malformed!(record.bit, "an abbreviation is malformed"));
                }
                Step::Abbreviation(abbreviation) => {
                    if inheritance.is_in_info() {
                        inheritance.define(&abbreviation, record.bit)?;
                    } else {
                        cursor.own.push(abbreviation.clone());
                    }
                    Entry::Define(abbreviation)
                }
                // It stands for every larger code too, which could not be written again.
                Step::Record { .. } if record.code == u32::MAX => {
                    return Err(malformed!(Limit: record.bit, "a record's code is past the limit of {}", u32::MAX - 1));
                }
                Step::Record { abbreviation } => {
                    if inheritance.is_in_info() {
                        inheritance.target = BlockInfo::target(&record)?.or(inheritance.target);
                    }
                    Entry::Record { abbreviation, code: record.code, operands: record.operands.clone() }
                }
            });
        }
    }

    /// Writes the file. The lengths of blocks, and the size in the wrapper, follow from the entries.
    pub fn write(&self) -> Vec<u8> {
        let (mut emitter, mut inheritance) = (Emitter::new(self.entries.len() * 8), Inheritance::default());
        for entry in &self.entries {
            match entry {
                Entry::Enter { block, width } => {
                    emitter.enter(*block, (*width).clamp(2, MAX_WIDTH), inheritance.enter(*block));
                }
                Entry::End => {
                    inheritance.blocks.pop();
                    emitter.end();
                }
                Entry::Define(abbreviation) if inheritance.is_in_info() => {
                    // One that no block inherits is still written, so that a test can make such a fault.
                    inheritance.define(abbreviation, 0).ok();
                    emitter.describe(abbreviation);
                }
                Entry::Define(abbreviation) => emitter.define(abbreviation.clone()),
                Entry::Record { abbreviation, code, operands } => {
                    if inheritance.is_in_info() {
                        let record = Record { code: *code, operands: operands.clone(), ..Record::default() };
                        inheritance.target = BlockInfo::target(&record).ok().flatten().or(inheritance.target);
                    }
                    emitter.record_as(*abbreviation, *code, operands);
                }
            }
        }
        let bitcode = emitter.finish();
        let mut file = [&self.wrapper[..], &bitcode, &self.padding, &self.trailer].concat();
        if let Some(size) = file[..self.wrapper.len()].get_mut(12..16) {
            size.copy_from_slice(&((bitcode.len() + self.padding.len()) as u32).to_le_bytes());
        }
        file
    }
}
