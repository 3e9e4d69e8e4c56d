//! The layouts that make common records short. A record that fits none is written without one.

use crate::bitstream::Scalar::{Char6, Fixed, Vbr};
use crate::bitstream::{Abbreviation, Emitter, Scalar, Tail};
use crate::generated::bitcode::{BlockCode, BlockInfoCode, MetadataCode, SymbolCode};
use crate::generated::constants::{ConstantAside, ConstantCode};
use crate::generated::instructions::Opcode;
use crate::generated::types::{TypeAside, TypeCode};

pub(super) struct Abbreviations {
    /// Wide enough for the number of any type.
    ty: Scalar,
    /// For the blocks that occur in every function.
    shared: [(BlockCode, Vec<Abbreviation>); 3],
}

fn plain(code: u32, scalars: &[Scalar]) -> Abbreviation {
    Abbreviation::new(code, scalars, Tail::None)
}

fn array(code: u32, scalars: &[Scalar], element: Scalar) -> Abbreviation {
    Abbreviation::new(code, scalars, Tail::Array(element))
}

impl Abbreviations {
    pub fn new(type_count: usize) -> Self {
        let ty = Fixed((usize::BITS - type_count.leading_zeros()).max(1));
        let symbols = vec![
            array(SymbolCode::VALUE.0, &[Vbr(8)], Char6),
            array(SymbolCode::VALUE.0, &[Vbr(8)], Fixed(8)),
            array(SymbolCode::BASIC_BLOCK.0, &[Vbr(8)], Char6),
            array(SymbolCode::BASIC_BLOCK.0, &[Vbr(8)], Fixed(8)),
        ];
        let constants = vec![
            plain(ConstantCode::INTEGER.0, &[Vbr(8)]),
            plain(ConstantAside::SET_TYPE.0, &[ty]),
            plain(ConstantCode::NULL.0, &[]),
        ];
        let instructions = vec![
            plain(Opcode::BINARY.0, &[Vbr(6), Vbr(6), Fixed(4)]),
            plain(Opcode::BINARY.0, &[Vbr(6), Vbr(6), Fixed(4), Fixed(8)]),
            plain(Opcode::CAST.0, &[Vbr(6), ty, Fixed(4)]),
            plain(Opcode::LOAD.0, &[Vbr(6), ty, Vbr(4), Fixed(1)]),
        ];
        Self {
            ty,
            shared: [
                (BlockCode::SYMBOL_TABLE, symbols),
                (BlockCode::CONSTANTS, constants),
                (BlockCode::FUNCTION, instructions),
            ],
        }
    }

    pub fn write_block_info(&self, emitter: &mut Emitter) {
        emitter.enter(BlockCode::BLOCK_INFO, 2, &[]);
        for (block, abbreviations) in &self.shared {
            emitter.record(BlockInfoCode::SET_BLOCK.0, &[block.0.into()]);
            abbreviations.iter().for_each(|abbreviation| emitter.describe(abbreviation));
        }
        emitter.end();
    }

    /// Opens a block, with the abbreviations that it inherits or defines.
    pub fn enter(&self, emitter: &mut Emitter, block: BlockCode) {
        let inherited = self.shared.iter().find(|(own, _)| *own == block);
        emitter.enter(block, if block == BlockCode::TYPES { 4 } else { 3 }, inherited.map_or(&[], |(_, list)| list));
        if block == BlockCode::TYPES {
            emitter.define(array(TypeAside::NAME.0, &[], Char6));
            emitter.define(array(TypeAside::NAME.0, &[], Fixed(8)));
            emitter.define(plain(TypeCode::POINTER.0, &[self.ty, Scalar::Literal(0)]));
            emitter.define(array(TypeCode::FUNCTION.0, &[Fixed(1)], self.ty));
            emitter.define(array(TypeCode::STRUCT.0, &[Fixed(1)], self.ty));
        }
    }

    /// For the module's block of metadata.
    pub fn define_metadata_text(emitter: &mut Emitter) {
        emitter.define(array(MetadataCode::STRING.0, &[], Fixed(8)));
        emitter.define(array(MetadataCode::NAME.0, &[], Fixed(8)));
    }
}
