//! What authors of formats tried to say, each against bytes worked out by hand.

use dxschema::{ErrorKind, Record};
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

#[test]
fn a_union_is_as_long_as_its_variant() {
    use reported_tagged_union::{F, U};
    let mut file: F = both_ways("02 00 07 01 04030201");
    assert_eq!([&file.items[0].u, &file.items[1].u], [&U::Byte(7), &U::Word(0x0102_0304)]);
    let error = F::decode(&bytes("02 00 07 05 04030201")).unwrap_err();
    assert_eq!(error.to_string(), "field items[1].u, offset 4: 5 selects no variant, so its length is unknown");
    (file.items[0].k.0, file.items[0].u) = (5, U::Unknown(vec![1]));
    assert_eq!(file.encode().unwrap_err().field(), "items[0].u");
    assert_eq!(both_ways::<unions::Preset>("'name 'ab 00 09").slot, 9);
}

#[test]
fn a_trailer_follows_the_rest() {
    let file: reported_trailer::F = both_ways("0102 07000000");
    assert_eq!((&file.data[..], file.crc), (&[1, 2][..], 7));
    assert_eq!(reported_trailer::F::decode(&[0; 3]).unwrap_err().kind(), ErrorKind::Truncated);
}

#[test]
fn records_nest_64_levels_deep() {
    use reported_nested::Box_;
    let nested = |levels| {
        (0..levels).fold(Box_::default(), |inner, _| {
            let mut outer = Box_::default();
            outer.children.push(inner);
            outer
        })
    };
    assert_eq!(both_ways::<Box_>("'moov 10000000 'trak 08000000 'mdia 00000000").children[0].children.len(), 1);
    let deepest = nested(64).encode().unwrap();
    assert_eq!(Box_::decode(&deepest).unwrap(), nested(64));
    assert_eq!(nested(65).encode().unwrap_err().kind(), ErrorKind::Limit);
    let deeper = [b"more", &(deepest.len() as u32).to_le_bytes(), &deepest[..]].concat();
    assert_eq!(Box_::decode(&deeper).unwrap_err().kind(), ErrorKind::Limit);
    let root = crate::interpreter::root("reported_nested", "Box");
    assert_eq!(
        [&deepest, &deeper].map(|it| root.read(it, None).error.map(|it| it.kind())),
        [None, Some(ErrorKind::Limit)]
    );
}

#[test]
fn an_offset_counts_sectors_or_from_its_record() {
    use reported_offset_expression::F;
    let mut file = F::default();
    file.s = b"boot".to_vec();
    assert_eq!(file.encode().unwrap(), [&[1][..], &[0; 511], b"boot"].concat());
    file = F::decode(&file.encode().unwrap()).unwrap();
    file.sector = 2;
    assert_eq!(file.encode().unwrap(), [&[2][..], &[0; 1023], b"boot"].concat());

    let mut record: reported_relative_offset::R = both_ways("0400 0200 0800 'a 00 'b 00");
    record.s = "abc".into();
    assert_eq!(record.encode().unwrap(), bytes("0400 0200 0a00 'abc 00 'b 00"));
}

#[test]
fn a_file_holds_a_file_and_is_found_from_its_end() {
    let mut disk = whole_files::Disk::default();
    (disk.boot, disk.atlas.note, disk.footer.label) = (vec![9], vec![7], "x".into());
    let stored = "01 1400 00000000000000000000000000 0109 0000 0900 'ATLS 08 08 01 00 07 'END!x 00";
    assert_eq!(disk.encode().unwrap(), bytes(stored));
    assert_eq!(both_ways::<whole_files::Disk>(stored).atlas, disk.atlas);
}

#[test]
fn the_file_chooses_its_byte_order() {
    use byte_order_and_magic_values::Tiff;
    let mut tiff: Tiff = both_ways("4d 00000102 0001 0304");
    assert_eq!((tiff.width, &tiff.strips.sizes[..]), (0x102, &[0x304][..]));
    tiff.order = 0x49;
    assert_eq!(tiff.encode().unwrap(), bytes("49 02010000 0100 0403"));
    assert_eq!(both_ways::<reported_endian::F>("01 02000000").n, 2);
}

#[test]
fn padding_has_its_own_fill_and_zlib_needs_no_size() {
    let mut file = reported_fill::F::default();
    file.json = "{}".into();
    assert_eq!(file.encode().unwrap(), bytes("02000000 '{} 2020"));
    // A stored block, which our compressor would not choose.
    assert_eq!(both_ways::<reported_zlib_without_size::F>("7801 01 0100 feff 61 00620062").data, b"a");
}

#[test]
fn codecs_store_numbers_and_text() {
    let sample: codecs::Sample = both_ways("e58e26 003c00c0 '17 00 02 e900 080000 789c030000000001 00 01000000 07");
    assert_eq!((sample.time, sample.levels, sample.mode, sample.title.to_str()), (624_485, [1.0, -2.0], 15, Some("é")));
}

#[test]
fn checksums_cover_each_other_and_copies_follow() {
    let mut capture: checksums::Capture = both_ways("01 01 00 be23c258 fd");
    assert_eq!(capture.check(), []);
    capture.first.kind = 0;
    assert_eq!(capture.encode().unwrap(), bytes("00 00 00 ff12d941 2b"));
    let wrong: checksums::Capture = both_ways("02 01 00 be23c258 fe");
    let findings: Vec<String> = wrong.check().iter().map(ToString::to_string).collect();
    assert_eq!(findings, ["first_kind: it is 0x2, but should be 0x1"]);
}
