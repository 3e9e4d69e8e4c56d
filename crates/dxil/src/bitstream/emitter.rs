//! Writes blocks, abbreviations and records as bits.

use super::abbreviation::char6;
use super::bits::MAX_WIDTH;
use super::cursor::{FIRST_ABBREVIATION, OUTER_WIDTH};
use super::wrapper::MAGIC;
use super::{Abbreviation, Scalar, Tail};
use crate::generated::bitcode::{AbbreviationId, BlockCode, Encoding};

/// Numbers of any width, packed into bytes.
struct Packer {
    bytes: Vec<u8>,
    /// The bits that do not yet fill a word.
    pending: u64,
    used: u32,
}

struct OpenBlock {
    /// The byte after its length.
    start: usize,
    outer_width: u32,
    outer_abbreviations: Vec<Abbreviation>,
}

pub(crate) struct Emitter {
    packer: Packer,
    width: u32,
    abbreviations: Vec<Abbreviation>,
    blocks: Vec<OpenBlock>,
}

impl Packer {
    #[inline(always)]
    fn fixed(&mut self, value: u64, width: u32) {
        self.pending |= value << self.used;
        self.used += width;
        if self.used >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.used -= 32;
        }
    }

    #[inline(always)]
    fn vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(value, width);
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.used) % 32);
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
    fn abbreviated(&mut self, abbreviation: &Abbreviation, code: u32, operands: &[u64]) {
        self.scalar(abbreviation.code, code.into());
        let (first, rest) = operands.split_at(abbreviation.scalars.len());
        abbreviation.scalars.iter().zip(first).for_each(|(&scalar, &value)| self.scalar(scalar, value));
        match abbreviation.tail {
            Tail::None | Tail::Faulty => {}
            Tail::Array(element) => {
                self.vbr(rest.len() as u64, 6);
                rest.iter().for_each(|&value| self.scalar(element, value));
            }
            Tail::Blob => {
                self.vbr(rest.len() as u64, 6);
                self.align();
                rest.iter().for_each(|&byte| self.fixed(byte, 8));
                self.align();
            }
        }
    }
}

impl Emitter {
    pub fn new(capacity: usize) -> Self {
        let mut bytes = Vec::with_capacity(capacity);
        bytes.extend_from_slice(MAGIC);
        let packer = Packer { bytes, pending: 0, used: 0 };
        Self { packer, width: OUTER_WIDTH, abbreviations: Vec::new(), blocks: Vec::new() }
    }

    /// Opens a block whose abbreviation ids are `width` bits wide, and which starts with `inherited`.
    pub fn enter(&mut self, block: BlockCode, width: u32, inherited: &[Abbreviation]) {
        self.packer.fixed(AbbreviationId::ENTER_BLOCK.0.into(), self.width);
        self.packer.vbr(block.0.into(), 8);
        self.packer.vbr(width.into(), 4);
        self.packer.align();
        self.packer.fixed(0, 32);
        self.blocks.push(OpenBlock {
            start: self.packer.bytes.len(),
            outer_width: std::mem::replace(&mut self.width, width),
            outer_abbreviations: std::mem::replace(&mut self.abbreviations, inherited.to_vec()),
        });
    }

    /// Closes the innermost block. False if none is open.
    pub fn end(&mut self) -> bool {
        let Some(block) = self.blocks.pop() else { return false };
        self.packer.fixed(AbbreviationId::END_BLOCK.0.into(), self.width);
        self.packer.align();
        let words = (self.packer.bytes.len() - block.start) as u32 / 4;
        self.packer.bytes[block.start - 4..block.start].copy_from_slice(&words.to_le_bytes());
        (self.width, self.abbreviations) = (block.outer_width, block.outer_abbreviations);
        true
    }

    /// Writes an abbreviation that the open block will not use itself, as the block info does.
    pub fn describe(&mut self, abbreviation: &Abbreviation) {
        let packer = &mut self.packer;
        packer.fixed(AbbreviationId::DEFINE.0.into(), self.width);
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
    }

    pub fn define(&mut self, abbreviation: Abbreviation) {
        self.describe(&abbreviation);
        self.abbreviations.push(abbreviation);
    }

    /// Writes a record with the first of the block's abbreviations that holds it, or else with none.
    pub fn record(&mut self, code: u32, operands: &[u64]) {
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
        let packer = &mut self.packer;
        if let Some(index) = abbreviation {
            packer.fixed(u64::from(FIRST_ABBREVIATION) + index as u64, self.width);
            return packer.abbreviated(&self.abbreviations[index], code, operands);
        }
        packer.fixed(AbbreviationId::UNABBREVIATED.0.into(), self.width);
        packer.vbr(code.into(), 6);
        packer.vbr(operands.len() as u64, 6);
        operands.iter().for_each(|&operand| packer.vbr(operand, 6));
    }

    /// Closes the blocks that are still open.
    pub fn finish(mut self) -> Vec<u8> {
        while self.end() {}
        self.packer.align();
        self.packer.bytes
    }
}
