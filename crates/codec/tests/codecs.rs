//! The ready-made codecs and checksums, against the values in their specifications.

use dxschema_codec::*;
use dxschema_runtime::ErrorKind;

#[track_caller]
fn both_ways<C: NumberCodec<T>, T: Copy + PartialEq + std::fmt::Debug>(number: T, stored: &[u8]) {
    assert_eq!(C::decode(&[stored, b"rest"].concat()).unwrap(), (number, stored.len()));
    assert_eq!(C::encode(number).unwrap(), stored);
    assert_eq!(C::decode(&stored[..stored.len() - 1]).unwrap_err().kind(), ErrorKind::Truncated);
}

#[test]
fn leb128() {
    both_ways::<Leb128, u32>(624_485, &[0xE5, 0x8E, 0x26]);
    both_ways::<Leb128, i32>(-123_456, &[0xC0, 0xBB, 0x78]);
    both_ways::<Leb128, i32>(64, &[0xC0, 0x00]);
    both_ways::<Leb128, u64>(u64::MAX, &[0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0x01]);
    both_ways::<Leb128, i64>(i64::MIN, &[0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x7F]);
    let read = <Leb128 as NumberCodec<u32>>::decode;
    assert_eq!(read(&[0x81, 0x80, 0x80, 0x80, 0x00]).unwrap(), (1, 5));
    assert!(read(&[0x80, 0x80, 0x80, 0x80, 0x10]).is_err() && read(&[0x80, 0x80, 0x80, 0x80, 0x80, 0x00]).is_err());
}

#[test]
fn three_bytes() {
    both_ways::<Int24<true>, u32>(0xFF_0102, &[0xFF, 1, 2]);
    both_ways::<Int24<false>, i32>(-2, &[0xFE, 0xFF, 0xFF]);
    assert!(Int24::<true>::encode(1_u32 << 24).is_err() && Int24::<true>::encode(1_i32 << 23).is_err());
}

#[test]
fn every_half_comes_back_and_others_round_to_even() {
    for stored in (0..=u16::MAX).map(u16::to_le_bytes) {
        assert_eq!(Half::<false>::encode(Half::<false>::decode(&stored).unwrap().0).unwrap(), stored);
    }
    both_ways::<Half<true>, f32>(-2.0, &[0xC0, 0x00]);
    both_ways::<Half<true>, f32>(65504.0, &[0x7B, 0xFF]);
    both_ways::<Half<true>, f32>(2.0_f32.powi(-24), &[0x00, 0x01]);
    let rounded = |number: f32| Half::<true>::decode(&Half::<true>::encode(number).unwrap()).unwrap().0;
    assert_eq!([2049.0, 2051.0, 65519.0, 1e-9].map(rounded), [2048.0, 2052.0, 65504.0, 0.0]);
    assert!(Half::<true>::encode(65520.0).is_err());
}

#[test]
fn utf16_keeps_half_a_pair() {
    let stored = [0x00, 0xE9, 0xD8, 0x3D, 0xDE, 0x00, 0xD8, 0x00, 0x00, 0x21];
    let text = Utf16::<true>::decode(&stored, 99).unwrap();
    assert_eq!(text, ["é😀".as_bytes(), &[0xED, 0xA0, 0x80, b'!']].concat());
    assert_eq!(Utf16::<true>::encode(&text).unwrap(), stored);
    assert!(Utf16::<false>::decode(&[1], 99).is_err() && Utf16::<false>::encode(&[0xFF]).is_err());
}

#[test]
fn streams_stop_at_their_limit() {
    let stored = Deflate::encode(&[7; 1000]).unwrap();
    assert_eq!(Deflate::decode(&stored, 1000).unwrap(), [7; 1000]);
    assert_eq!(Deflate::decode(&stored, 999).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(Zlib::decode(&stored, 1000).unwrap_err().kind(), ErrorKind::Malformed);
}

#[test]
fn checksums() {
    let text = b"123456789";
    assert_eq!([Crc32::of(text), Adler32::of(text), Sum8::of(text)], [0xCBF4_3926, 0x091E_01DE, 477]);
    assert_eq!(Sum32Be::of(&[0xFF, 0, 0, 1, 2, 3]), 0x0103_0001);
}
