//! What follows the name of an instruction in a listing.

use dxschema_runtime::operand::Piece;

use crate::generated::opcodes::Opcode;

/// The row's template, or else the usual one: the slots in the opcode token that are a suffix, a space, and the others
/// with commas between.
pub(super) fn pieces(opcode: Opcode) -> Vec<Piece> {
    if !opcode.listing().is_empty() {
        return opcode.listing().to_vec();
    }
    let is_suffix = |position: &usize| {
        let kind = opcode.slots()[*position].kind;
        kind.before().or(kind.on()).is_some_and(|text| text.starts_with('_'))
    };
    let positions = 0..opcode.slots().len();
    let mut pieces: Vec<Piece> = positions.clone().filter(is_suffix).map(|own| Piece::Operand(own, None)).collect();
    pieces.push(Piece::Text(" "));
    for (count, position) in positions.filter(|position| !is_suffix(position)).enumerate() {
        pieces.extend((count > 0).then_some(Piece::Text(", ")));
        pieces.push(Piece::Operand(position, None));
    }
    pieces
}
