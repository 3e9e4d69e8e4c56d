//! Schemas that were written for other formats without the manual at hand do what their author meant.

use dxschema::{Part, Record};
use language_tests::*;

use crate::hex::bytes;

#[test]
fn a_target_is_aligned() {
    let mut part = reported_aligned_target::M::default();
    part.d = vec![1, 2, 3, 4];
    assert_eq!(part.encode().unwrap(), bytes("10000000 04000000 0000000000000000 01020304"));
}

#[test]
fn an_array_has_its_default() {
    assert_eq!(reported_array_default::M::default().encode().unwrap(), bytes("ab 'KTX"));
}

#[test]
fn each_mip_level_is_a_quarter_of_the_one_before() {
    let stored = [bytes("08000000 08000000 04000000"), vec![7; 85]].concat();
    let mips = reported_mips::M::decode(&stored).unwrap();
    assert_eq!(mips.levels.each_ref().map(Vec::len), [64, 16, 4, 1]);
    assert_eq!(mips.encode().unwrap(), stored);
}

#[test]
fn a_spirv_name_can_grow_and_shrink() {
    use reported_spirv::{Inst, Operands, Spirv};
    let module = |name: &str| bytes(&format!("03022307 00000100 00000000 02000000 00000000 {name} 11000200 01000000"));
    let mut spirv = Spirv::decode(&module("05000400 01000000 'main 00000000")).unwrap();
    assert_eq!(spirv.code[0].words, 4);
    for (name, stored) in [("fragment", "05000500 01000000 'fragment 00000000"), ("f", "05000300 01000000 'f 000000")] {
        let Operands::Name(operands) = &mut spirv.code[0].operands else { panic!("{spirv:?}") };
        operands.name = name.into();
        assert_eq!(spirv.encode().unwrap(), module(stored));
    }
    let mut raw = Inst::decode(&bytes("11000200 01000000")).unwrap();
    raw.operands.push(2);
    assert_eq!(raw.encode().unwrap(), bytes("11000300 01000000 02000000"));
}

#[test]
fn a_ktx2_record_is_a_whole_file() {
    let file = |level_count: &str, level_offset: &str, pair_size: &str, pair: &str| {
        bytes(&format!(
            "ab 'KTX 20 '20 bb 0d0a1a0a  25000000 01000000  01000000 01000000 00000000  00000000 01000000 {level_count} 00000000
             68000000 04000000 6c000000 {pair_size} 0000000000000000 0000000000000000
             {level_offset}00000000 0400000000000000 0400000000000000  04000000 {pair} ff8000ff"
        ))
    };
    let stored = file("00000000", "74000000", "08000000", "04000000 'k 00 'v 00");
    let mut texture = reported_ktx2::Ktx2::decode(&stored).unwrap();
    assert_eq!((texture.encode().unwrap(), texture.check()), (stored, Vec::new()));
    assert_eq!(texture.levels[0].data, [0xff, 0x80, 0, 0xff]);

    texture.kvd[0].key = "key".into();
    assert_eq!(texture.encode().unwrap(), file("00000000", "78000000", "0c000000", "06000000 'key 00 'v 00 0000"));
    texture.levels.push(texture.levels[0].clone());
    assert_eq!(reported_ktx2::Ktx2::decode(&texture.encode().unwrap()).unwrap().level_count, 2);
}
