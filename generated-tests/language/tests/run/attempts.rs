//! What authors of formats tried to say, each against bytes worked out by hand.

use dxschema::Record;
use language_tests::*;

use crate::hex::bytes;

/// The model of `hex`, which must encode to the same bytes.
#[track_caller]
pub fn both_ways<T: Record>(hex: &str) -> T {
    let model = T::decode(&bytes(hex)).unwrap();
    assert_eq!(model.encode().unwrap(), bytes(hex));
    model
}

#[test]
fn four_characters_match_their_row_in_a_big_endian_file() {
    use reported_png_big_endian_kinds::{Kind, Png};
    let png: Png = both_ways("89504e470d0a1a0a 00000003 'tEXt 'a 00 'b 00000000 00000000 'IEND 00000000");
    assert_eq!(png.chunks.iter().map(|chunk| chunk.kind).collect::<Vec<Kind>>(), [Kind::TEXT, Kind::END]);
    assert_eq!(png.chunks[0].body.as_text().unwrap().text, "b");
    assert_eq!(both_ways::<reported_tag_as::F>("'IHDR").kind, reported_tag_as::Kind::HEADER);
}

#[test]
fn a_sized_union_behind_an_offset_keeps_an_unknown_kind() {
    use reported_sized_union_behind_offset::{Body, Entry};
    let mut entry: Entry = both_ways("01 03 01 07");
    assert_eq!(entry.body, Body::Unknown(vec![7]));
    (entry.body, entry.layout) = (Body::Unknown(vec![7, 8]), Default::default());
    assert_eq!(Entry::decode(&entry.encode().unwrap()).unwrap().body, entry.body);
}
