//! The manual's examples of what other formats need, against bytes worked out by hand.

use std::collections::HashSet;

use dxschema::Record;
use language_tests::*;

use crate::hex::bytes;

/// The model of `hex`, which must encode to it again.
#[track_caller]
fn kept<T: Record>(hex: &str) -> T {
    let model = T::decode(&bytes(hex)).unwrap();
    assert_eq!(model.encode().unwrap(), bytes(hex));
    model
}

#[track_caller]
fn refusal(model: &impl Record) -> String {
    model.encode().unwrap_err().to_string()
}

#[test]
fn big_endian_numbers_have_their_highest_byte_first() {
    use byte_order_and_magic_values::Chunk;
    let chunk: Chunk = kept("'CHNK 0002 'de 9234 01000000 0002 fffe 0100");
    assert_eq!((chunk.level, chunk.packed, chunk.level_reserved), (0x234, true, 0x1000));
    assert_eq!((chunk.checksum, &chunk.samples[..]), (1, &[-2, 256][..]));
    assert_eq!(Chunk::default().encode().unwrap(), bytes("'CHNK 0002 'en 0000 00000000 0000"));
}

#[test]
fn a_magic_value_must_be_there() {
    let error = |hex: &str| byte_order_and_magic_values::Chunk::view(&bytes(hex)).unwrap_err().to_string();
    assert_eq!(error("'CHNK 0200"), "field version, offset 4: it must hold the bytes [00, 02], and holds [02, 00]");
    assert_eq!(error("'CH"), "field signature, offset 0: it needs 4 bytes, and only 2 are left");
}

#[test]
fn a_size_in_a_bit_field_is_solved() {
    let mut command: solved_sizes::Command = kept("050c 'abc 00");
    command.label = "a".into();
    assert_eq!(command.encode().unwrap(), bytes("0508 'a 00"));
    command.label = "abcd".into();
    assert_eq!(command.encode().unwrap(), bytes("0510 'abcd 0000"));
    command.label = "a".repeat(123).into();
    assert_eq!(command.encode().unwrap()[..2], bytes("05fc"));
    command.label = "a".repeat(124).into();
    assert_eq!(refusal(&command), "field body: its size is 126, which `(words - 1) * 2` cannot give");
}

#[test]
fn a_field_that_stays_in_the_model_is_corrected() {
    let mut palette: solved_sizes::Palette = kept("00 07000000");
    palette.colours.push(8);
    assert_eq!(palette.encode().unwrap(), bytes("01 07000000 08000000"));
    palette.colours.push(9);
    assert_eq!(refusal(&palette), "field colours: its count is 3, which `1 << depth` cannot give");
    (palette.depth, palette.colours) = (1, Vec::new());
    assert_eq!(palette.encode().unwrap(), bytes("01 00000000 00000000"));
}

#[test]
fn lists_end_at_a_marker_a_condition_or_a_clear_bit() {
    use lists_that_end_themselves::Script;
    let mut script: Script = kept("83 81 02  'a 00 'b 00 00  ff00 ffff  0109 0007");
    assert_eq!(script.extensions.iter().map(|it| it.payload).collect::<Vec<u8>>(), [1, 2]);
    assert_eq!((script.kind, script.labels.len(), &script.targets[..], script.steps.len()), (3, 2, &[255][..], 2));

    script.extensions.reverse();
    script.labels.clear();
    assert_eq!(script.encode().unwrap(), bytes("83 82 01  00  ff00 ffff  0109 0007"));
    script.extensions.clear();
    assert_eq!(script.encode().unwrap(), bytes("03  00  ff00 ffff  0109 0007"));

    script.steps.reverse();
    assert_eq!(refusal(&script), "field steps: its element 0 ends it, but more follow");
    script.steps.remove(0);
    assert_eq!(refusal(&script), "field steps: it has no element that ends it");
    script.targets.push(0xFFFF);
    assert_eq!(refusal(&script), "field targets: its element 1 would be read as the marker that ends it");

    let error = |hex: &str| Script::view(&bytes(hex)).unwrap_err().to_string();
    assert_eq!(error("03 00 0100 ff"), "field targets, offset 4: the list has no marker to end it");
    assert_eq!(error("83 81"), "field extensions[1].payload, offset 2: it needs 1 bytes, and only 0 are left");
}

#[test]
fn a_new_file_is_aligned_and_ordered_as_its_schema_says() {
    use whole_files::{Atlas, Image};
    let mut atlas = Atlas::default();
    atlas.images = vec![Image::default(); 2];
    (atlas.images[0].texels, atlas.images[1].texels) = (vec![1, 1], vec![2]);
    let stored = "'ATLS 08 0000 02 18000000 10000000  0100 02 eeeeeeeeee  0200 0101";
    assert_eq!(atlas.encode().unwrap(), bytes(stored));
    assert_eq!(kept::<Atlas>(stored), atlas);
}

#[test]
fn a_file_keeps_its_layout_and_through_an_edit_its_order() {
    let mut atlas: whole_files::Atlas = kept("'ATLS 04 1302 01 0f000000 000000 0200 0707 'hi");
    atlas.note = b"ho".to_vec();
    assert_eq!(atlas.encode().unwrap(), bytes("'ATLS 04 1302 01 0f000000 000000 0200 0707 'ho"));
    atlas.images[0].texels.push(7);
    assert_eq!(atlas.encode().unwrap(), bytes("'ATLS 04 1102 01 0c000000 0300 070707 'ho"));
    atlas.layout = Default::default();
    assert_eq!(atlas.encode().unwrap(), bytes("'ATLS 04 0c02 01 10000000 'ho eeee 0300 070707"));

    let error = whole_files::Atlas::decode(&bytes("'ATLS 04 6302 00")).unwrap_err();
    assert_eq!(error.reason(), "it points to offset 99, outside the 8 bytes of the file");
}

#[test]
fn models_without_floats_are_keys_whatever_their_layout() {
    let stored = ["'ATLS 04 0801 00 'a", "'ATLS 04 0901 00 00 'a", "'ATLS 04 0801 00 'b"];
    assert_eq!(stored.map(kept::<whole_files::Atlas>).into_iter().collect::<HashSet<_>>().len(), 2);
}
