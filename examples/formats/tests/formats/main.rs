//! Round trips and edits of files that other programs wrote, and read again.

mod modules;
mod textures;

use dxschema::Record;

/// Whatever a cut or a flipped bit makes of `bytes` is refused, or else kept whole.
fn damage_is_refused_or_kept<T: Record>(bytes: &[u8]) {
    let mut kept = 0;
    for at in (0..bytes.len()).step_by(bytes.len() / 400 + 1) {
        let mut flipped = bytes.to_vec();
        flipped[at] ^= 1 << (at % 8);
        for damaged in [&flipped[..], &bytes[..at]] {
            if let Ok(model) = T::decode(damaged) {
                assert_eq!(model.encode().unwrap(), damaged, "at {at}");
                kept += 1;
            }
        }
    }
    assert!(kept > 0 && T::decode(&bytes[1..]).is_err());
}
