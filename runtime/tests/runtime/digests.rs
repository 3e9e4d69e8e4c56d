//! The container digest.

use dxschema_runtime::DigestKind;

#[test]
fn compilers_write_the_digest_that_we_compute() {
    let mut final_blocks = [0; 2];
    for (path, bytes) in corpus::containers() {
        let size = u32::from_le_bytes(bytes[24..28].try_into().unwrap()) as usize;
        let (stored, covered) = (bytes[4..20].try_into().unwrap(), &bytes[20..size]);
        let kind = DigestKind::of(stored, covered);
        assert_eq!(kind.digest(covered), Some(stored), "{}", path.display());
        if kind == DigestKind::Retail {
            final_blocks[usize::from(covered.len() % 64 >= 56)] += 1;
        }
    }
    assert!(!final_blocks.contains(&0), "both ways to pad are seen: {final_blocks:?}");
}

#[test]
fn each_kind_is_told_apart_at_every_length() {
    use DigestKind::{Bypass, Debug, PreviewBypass, Retail, Unsigned, Wrong};
    for length in 1..=130 {
        let covered: Vec<u8> = (0..length).collect();
        for kind in [Retail, Debug, Bypass, PreviewBypass, Unsigned] {
            let stored = kind.digest(&covered).unwrap();
            assert_eq!(DigestKind::of(stored, &covered), kind);
            let mut changed = covered.clone();
            *changed.last_mut().unwrap() ^= 1;
            assert_eq!(DigestKind::of(stored, &changed), if matches!(kind, Retail | Debug) { Wrong } else { kind });
        }
    }
    assert_eq!(Wrong.digest(&[]), None);
}

#[test]
fn the_hash_part_uses_ordinary_md5() {
    assert_eq!(u128::from_be_bytes(dxschema_runtime::md5(b"abc")), 0x9001_5098_3cd2_4fb0_d696_3f7d_28e1_7f72);
}

/// No file of the corpus has this variant. The values are those of DXC's `ComputeHashDebug`.
#[test]
fn the_debug_variant_is_that_of_dxc() {
    for (length, expected) in
        [(119, 0xaa8c_c879_2bdb_90dc_15f8_3509_54b0_d416), (120, 0x52e5_8d83_e55d_8110_7fcd_df5c_0f4c_41a6)]
    {
        let covered: Vec<u8> = (0..length).collect();
        assert_eq!(DigestKind::Debug.digest(&covered).map(u128::from_be_bytes), Some(expected));
    }
}
