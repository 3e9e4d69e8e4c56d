//! Round trips and edits of files that other programs wrote, and read again.

mod edits;
mod modules;
mod textures;

use std::process::Command;

use dxschema::Record;

/// What a `command` prints about `bytes`, in a file whose path stands for `@`, unless it is not installed.
#[track_caller]
fn ask(command: &[&str], name: &str, bytes: &[u8]) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    let arguments = command[1..].iter().map(|&argument| if argument == "@" { name } else { argument });
    let output = Command::new(command[0]).args(arguments).current_dir(&folder).output();
    let output = output.inspect_err(|_| corpus::skipped(command[0])).ok()?;
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{printed}");
    Some(printed)
}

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
