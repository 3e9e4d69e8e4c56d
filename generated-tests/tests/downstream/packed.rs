//! `#[derive(Packed)]`.

use std::fmt::Debug;
use std::marker::PhantomData;

use dxschema::Packed;
use dxschema::Tag;
use dxschema::program::ShaderKind;
use dxschema::shader_flags::FeatureFlags;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[derive(Packed, Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
enum Kind {
    Point = 1,
    Spot = 1 << 1,
}

#[derive(Packed, Clone, Copy, Debug, PartialEq)]
#[repr(i16)]
enum Bias {
    Back = -2,
    Front = 1,
    #[packed(other)]
    Other(i16),
}

#[derive(Packed, Clone, Copy, Debug, PartialEq)]
#[packed(size = 6)]
struct Light {
    kind: Kind,
    #[packed(type = u8, bits = 0..4)]
    lod: u8,
    #[packed(bits = "4..6")]
    r#type: Kind,
    #[packed(bits = 7)]
    shadows: bool,
    range: f32,
}

#[derive(Packed, Debug, PartialEq)]
struct Scene {
    magic: Tag,
    #[packed(type = u8)]
    stage: ShaderKind,
    needs: FeatureFlags,
    lights: [Light; 2],
}

/// Every bit pattern is a value of this.
#[derive(Packed, Debug, PartialEq)]
struct Total(
    #[packed(type = u16, bits = 12..=15)] i8,
    #[packed(bits = 1..4)] Bias,
    #[packed(bits = rest)] u16,
    #[packed(type = u64, bits = 0..64)] i64,
    Bias,
    [[i16; 2]; 2],
);

const LIGHT: Light = Light { kind: Kind::Spot, lod: 9, r#type: Kind::Point, shadows: true, range: 1.0 };
const SCENE: Scene =
    Scene { magic: Tag(*b"SCNE"), stage: ShaderKind::MESH, needs: FeatureFlags::WAVE_OPS, lights: [LIGHT; 2] };
const SCENE_BYTES: &[u8] = b"SCNE\x0D\0\x40\0\0\0\0\0\0\x02\x99\0\0\x80\x3F\x02\x99\0\0\x80\x3F";

#[track_caller]
fn assert_layout<T: Packed + Debug + PartialEq>(value: T, bytes: &[u8]) {
    assert_eq!(T::SIZE, bytes.len());
    for offset in 0..4 {
        let mut buffer = vec![0xAA; offset + bytes.len() + 1];
        value.pack(&mut buffer[offset..]).unwrap();
        assert_eq!(buffer[offset..], [bytes, &[0xAA]].concat());
        assert_eq!(T::unpack(&buffer[offset..]).unwrap(), value);
    }
}

#[test]
fn fields_follow_each_other_at_any_alignment() {
    assert_layout(SCENE, SCENE_BYTES);
}

#[test]
fn signed_and_unnamed_bits_are_kept() {
    let bytes = b"\x1D\x80\xFE\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x07\0\x01\0\x02\0\x03\0\xFF\xFF";
    assert_layout(Total(-8, Bias::Back, 0x11, -2, Bias::Other(7), [[1, 2], [3, -1]]), bytes);
}

#[test]
fn generic_empty_and_unaligned_structs_work() {
    #[derive(Packed, Debug, PartialEq)]
    struct Run<'a, T, B, M, const COUNT: usize>([T; COUNT], #[packed(type = u32)] B, PhantomData<&'a M>)
    where
        T: Copy;
    #[derive(Packed, Debug, PartialEq)]
    #[packed(size = 0)]
    struct Nothing;
    #[derive(Packed, Debug, PartialEq)]
    #[repr(C, packed)]
    struct Unaligned(u8, u32);

    assert_layout(Run::<u16, bool, String, 2>([1, 2], true, PhantomData), &[1, 0, 2, 0, 1, 0, 0, 0]);
    assert_layout(Nothing, &[]);
    assert_layout(Unaligned(1, 2), &[1, 2, 0, 0, 0]);
}

#[test]
fn reading_errors_name_the_field_and_offset() {
    for (at, byte, expected) in [
        (19, 3, "lights[1].kind at offset 19: 3 is not a value of Kind"),
        (14, 0x30, "lights[0].type at offset 14: 3 is not a value of Kind"),
        (20, 0x50, "lights[1].lod at offset 20: the bits 0x40 are set, but no bit field holds them"),
    ] {
        let mut bytes = SCENE_BYTES.to_vec();
        bytes[at] = byte;
        let error = Scene::unpack(&bytes).unwrap_err();
        assert_eq!((error.offset(), error.to_string().as_str()), (at, expected));
    }
    let error = Scene::unpack(&SCENE_BYTES[..17]).unwrap_err();
    assert_eq!(error.field().to_string(), "lights[0].range");
    assert_eq!(error.to_string(), "lights[0].range at offset 15: the buffer has only 17 of 25 bytes");
    assert_eq!(bool::unpack(&[2]).unwrap_err().to_string(), "2 is not a value of bool");
}

#[test]
fn a_value_is_never_cut_to_fit() {
    fn message(value: impl Packed) -> String {
        value.pack_to_vec().unwrap_err().to_string()
    }
    let total = |narrow, rest| Total(narrow, Bias::Front, rest, 0, Bias::Front, [[0; 2]; 2]);
    assert_eq!(message([LIGHT, Light { lod: 16, ..LIGHT }]), "[1].lod at offset 7: 16 does not fit in 4 bits");
    assert_eq!(message(Scene { stage: ShaderKind(256), ..SCENE }), "stage at offset 4: 256 does not fit in 8 bits");
    assert_eq!(message(total(8, 0)), "0 at offset 0: 8 does not fit in 4 bits");
    assert_eq!(message(total(-9, 0)), "0 at offset 0: -9 does not fit in 4 bits");
    assert_eq!(message(total(0, 2)), "2 at offset 0: 0x2 does not fit in the bits 0xff1");
    assert_eq!(LIGHT.pack(&mut [0; 5]).unwrap_err().to_string(), "range at offset 2: the buffer has only 5 of 6 bytes");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn what_is_unpacked_packs_to_the_same_bytes(bytes: [u8; Total::SIZE]) {
        prop_assert_eq!(Total::unpack(&bytes).unwrap().pack_to_vec().unwrap(), bytes);
    }
}

#[allow(dead_code, non_camel_case_types, non_upper_case_globals, unused_macros, clippy::upper_case_acronyms)]
#[no_implicit_prelude]
mod hostile {
    pub use ::dxschema as renamed;

    mod core {}
    mod dxschema {}
    macro_rules! panic {
        () => {};
    }
    struct Result;
    struct Option;
    struct Ok;
    struct Some;
    struct None;
    struct usize;
    struct u32;
    struct i128;
    struct bool;
    trait Packed {}
    const reader: () = ();
    const writer: () = ();
    const number: () = ();
    const size: () = ();

    #[derive(renamed::Packed)]
    #[dxschema(crate = renamed)]
    #[repr(u8)]
    pub enum Choice {
        SIZE = 1,
        #[packed(other)]
        SIGNED(u8),
    }

    #[derive(renamed::Packed)]
    #[dxschema(crate = self::renamed)]
    #[packed(size = 5)]
    pub struct Names {
        #[packed(type = u32, bits = 0..8)]
        pub reader: Choice,
        pub __unit: u8,
    }
}

#[test]
fn the_crate_may_be_renamed_and_common_names_shadowed() {
    let names = hostile::Names::unpack(&[9, 0, 0, 0, 7]).unwrap();
    assert!(matches!(names, hostile::Names { reader: hostile::Choice::SIGNED(9), __unit: 7 }));
}
