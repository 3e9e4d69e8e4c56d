//! Writes blocks, abbreviations and records as bits.

use super::abbreviation::char6;
use super::bits::MAX_WIDTH;
use super::cursor::{FIRST_ABBREVIATION, OUTER_WIDTH};
use super::wrapper::MAGIC;
use super::{Abbreviation, Scalar, Tail};
use crate::generated::bitcode::{AbbreviationId, BlockCode, Encoding};

/// The bits that do not yet fill a word.
#[derive(Clone, Copy, Default)]
struct Pending {
    bits: u64,
    count: u32,
}

/// Packs numbers of any width into bytes. It lives for one record, so that its bits stay in registers.
struct Packer<'b> {
    bytes: &'b mut Vec<u8>,
    pending: Pending,
}

struct OpenBlock {
    /// The byte after its length.
    start: usize,
    outer_width: u32,
    outer_abbreviations: Vec<Abbreviation>,
}

pub(crate) struct Emitter {
    bytes: Vec<u8>,
    pending: Pending,
    width: u32,
    abbreviations: Vec<Abbreviation>,
    /// The [codes](Abbreviation::codes) of them all, so that most records need no search.
    codes: u64,
    blocks: Vec<OpenBlock>,
}

impl Packer<'_> {
    #[inline(always)]
    fn fixed(&mut self, value: u64, width: u32) {
        let Pending { bits, count } = &mut self.pending;
        *bits |= value << *count;
        *count += width;
        if *count >= 32 {
            self.bytes.extend_from_slice(&(*bits as u32).to_le_bytes());
            *bits >>= 32;
            *count -= 32;
        }
    }

    #[inline(always)]
    fn vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            let (first, rest) = (value & (more - 1) | more, value >> (width - 1));
            // Two chunks at once, which is all that most numbers have.
            if width <= MAX_WIDTH / 2 && rest < more {
                return self.fixed(first | rest << width, 2 * width);
            }
            self.fixed(first, width);
            value = rest;
        }
        self.fixed(value, width);
    }

    #[inline(always)]
    fn array(&mut self, values: &[u64], width: u32, encode: impl Fn(u64) -> u64) {
        for &value in values {
            self.fixed(encode(value), width);
        }
    }

    #[inline(always)]
    fn align(&mut self) {
        self.fixed(0, (32 - self.pending.count) % 32);
    }

    #[inline(always)]
    fn scalar(&mut self, scalar: Scalar, value: u64) {
        match scalar {
            Scalar::Literal(_) | Scalar::Empty(_) => {}
            Scalar::Fixed(width) => self.fixed(value, width),
            Scalar::Vbr(width) => self.vbr(value, width),
            Scalar::Char6 => self.fixed(char6(value), 6),
            Scalar::Wide(width) => {
                self.fixed(value & u64::from(u32::MAX), MAX_WIDTH);
                self.fixed(value >> MAX_WIDTH, width - MAX_WIDTH);
            }
        }
    }

    fn encoding(&mut self, encoding: Encoding) {
        self.fixed(u64::from(encoding.0) << 1, 4);
    }

    fn define_scalar(&mut self, scalar: Scalar) {
        let (encoding, width) = match scalar {
            Scalar::Literal(value) => {
                self.fixed(1, 1);
                return self.vbr(value, 8);
            }
            Scalar::Char6 => return self.encoding(Encoding::CHAR6),
            Scalar::Fixed(width) | Scalar::Wide(width) => (Encoding::FIXED, width),
            Scalar::Vbr(width) => (Encoding::VBR, width),
            Scalar::Empty(encoding) => (encoding, 0),
        };
        self.encoding(encoding);
        self.vbr(width.into(), 5);
    }

    /// The abbreviation must hold the record.
    #[inline(always)]
    fn abbreviated(&mut self, abbreviation: &Abbreviation, code: u32, operands: &[u64]) {
        self.scalar(abbreviation.code, code.into());
        let (first, rest) = operands.split_at(abbreviation.scalars.len());
        for (&scalar, &value) in abbreviation.scalars.iter().zip(first) {
            self.scalar(scalar, value);
        }
        match abbreviation.tail {
            Tail::None | Tail::Faulty => {}
            Tail::Array(element) => {
                self.vbr(rest.len() as u64, 6);
                match element {
                    Scalar::Fixed(width) => self.array(rest, width, |value| value),
                    Scalar::Char6 => self.array(rest, 6, char6),
                    _ => rest.iter().for_each(|&value| self.scalar(element, value)),
                }
            }
            Tail::Blob => {
                self.vbr(rest.len() as u64, 6);
                self.align();
                self.array(rest, 8, |byte| byte);
                self.align();
            }
        }
    }
}

impl Emitter {
    pub fn new(capacity: usize) -> Self {
        let mut bytes = Vec::with_capacity(capacity);
        bytes.extend_from_slice(MAGIC);
        Self {
            bytes,
            pending: Pending::default(),
            width: OUTER_WIDTH,
            abbreviations: Vec::new(),
            codes: 0,
            blocks: Vec::new(),
        }
    }

    /// Writes an entry of the open block: its id, and then what `rest` does, which is given the block's abbreviations.
    #[inline(always)]
    fn entry(&mut self, id: u32, rest: impl FnOnce(&mut Packer<'_>, &[Abbreviation])) {
        let mut packer = Packer { bytes: &mut self.bytes, pending: self.pending };
        packer.fixed(id.into(), self.width);
        rest(&mut packer, &self.abbreviations);
        self.pending = packer.pending;
    }

    /// Opens a block whose abbreviation ids are `width` bits wide, and which starts with `inherited`.
    pub fn enter(&mut self, block: BlockCode, width: u32, inherited: &[Abbreviation]) {
        self.entry(AbbreviationId::ENTER_BLOCK.0, |packer, _| {
            packer.vbr(block.0.into(), 8);
            packer.vbr(width.into(), 4);
            packer.align();
            packer.fixed(0, 32);
        });
        let (outer_width, outer_abbreviations) = self.switch(width, inherited.to_vec());
        self.blocks.push(OpenBlock { start: self.bytes.len(), outer_width, outer_abbreviations });
    }

    /// Changes the block that it writes, and gives what the one before had.
    fn switch(&mut self, width: u32, abbreviations: Vec<Abbreviation>) -> (u32, Vec<Abbreviation>) {
        self.codes = abbreviations.iter().fold(0, |codes, abbreviation| codes | abbreviation.codes());
        (std::mem::replace(&mut self.width, width), std::mem::replace(&mut self.abbreviations, abbreviations))
    }

    /// Closes the innermost block. False if none is open.
    pub fn end(&mut self) -> bool {
        let Some(block) = self.blocks.pop() else { return false };
        self.entry(AbbreviationId::END_BLOCK.0, |packer, _| packer.align());
        let words = (self.bytes.len() - block.start) as u32 / 4;
        self.bytes[block.start - 4..block.start].copy_from_slice(&words.to_le_bytes());
        self.switch(block.outer_width, block.outer_abbreviations);
        true
    }

    /// Writes an abbreviation that the open block will not use itself, as the block info does.
    pub fn describe(&mut self, abbreviation: &Abbreviation) {
        self.entry(AbbreviationId::DEFINE.0, |packer, _| {
            let tail = match abbreviation.tail {
                Tail::None | Tail::Faulty => 0,
                Tail::Blob => 1,
                Tail::Array(_) => 2,
            };
            packer.vbr(1 + abbreviation.scalars.len() as u64 + tail, 5);
            packer.define_scalar(abbreviation.code);
            abbreviation.scalars.iter().for_each(|&scalar| packer.define_scalar(scalar));
            match abbreviation.tail {
                Tail::None | Tail::Faulty => {}
                Tail::Blob => packer.encoding(Encoding::BLOB),
                Tail::Array(element) => {
                    packer.encoding(Encoding::ARRAY);
                    packer.define_scalar(element);
                }
            }
        });
    }

    pub fn define(&mut self, abbreviation: Abbreviation) {
        self.describe(&abbreviation);
        self.codes |= abbreviation.codes();
        self.abbreviations.push(abbreviation);
    }

    /// Writes a record with the first of the block's abbreviations that holds it, or else with none.
    #[inline]
    pub fn record(&mut self, code: u32, operands: &[u64]) {
        if self.codes >> (code % 64) & 1 == 0 {
            self.unabbreviated(code, operands)
        } else {
            self.search(code, operands)
        }
    }

    fn search(&mut self, code: u32, operands: &[u64]) {
        let found = self.abbreviations.iter().position(|abbreviation| abbreviation.holds(code, operands));
        self.record_with(found, code, operands);
    }

    /// Writes a record with the abbreviation that has this id, if there is one that holds it, or else with none.
    pub fn record_as(&mut self, id: u32, code: u32, operands: &[u64]) {
        let holds = |&index: &usize| self.abbreviations.get(index).is_some_and(|own| own.holds(code, operands));
        let index = id.checked_sub(FIRST_ABBREVIATION).filter(|_| u64::from(id) >> self.width == 0);
        self.record_with(index.map(|index| index as usize).filter(holds), code, operands);
    }

    #[inline(always)]
    fn record_with(&mut self, abbreviation: Option<usize>, code: u32, operands: &[u64]) {
        match abbreviation {
            Some(index) => self.entry(FIRST_ABBREVIATION + index as u32, |packer, abbreviations| {
                packer.abbreviated(&abbreviations[index], code, operands);
            }),
            None => self.unabbreviated(code, operands),
        }
    }

    #[inline(never)]
    fn unabbreviated(&mut self, code: u32, operands: &[u64]) {
        self.entry(AbbreviationId::UNABBREVIATED.0, |packer, _| {
            packer.vbr(code.into(), 6);
            packer.vbr(operands.len() as u64, 6);
            for &operand in operands {
                packer.vbr(operand, 6);
            }
        });
    }

    /// Closes the blocks that are still open.
    pub fn finish(mut self) -> Vec<u8> {
        while self.end() {}
        Packer { bytes: &mut self.bytes, pending: self.pending }.align();
        self.bytes
    }
}
