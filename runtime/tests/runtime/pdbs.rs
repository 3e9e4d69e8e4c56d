//! Containers inside PDB files.

use std::fs;

use dxschema_runtime::pdb;

fn sample() -> Vec<u8> {
    fs::read(corpus::fixtures().join("dxc/stages/debug_slim_pdb.pdb")).unwrap()
}

fn word(file: &[u8], at: usize) -> usize {
    u32::from_le_bytes(file[at..at + 4].try_into().unwrap()) as usize
}

fn with_word(mut file: Vec<u8>, at: usize, word: u32) -> Vec<u8> {
    file[at..at + 4].copy_from_slice(&word.to_le_bytes());
    file
}

#[test]
fn stream_five_is_the_container() {
    for path in corpus::corpus_files("dxc", &["pdb"]) {
        let expected = fs::read(path.with_extension("pdb.dxbc")).unwrap();
        assert_eq!(pdb::container(&expected), Ok(None));
        assert_eq!(pdb::container(&fs::read(&path).unwrap()), Ok(Some(expected)), "{}", path.display());
    }
}

#[test]
fn a_truncated_file_gives_no_container() {
    let file = sample();
    for size in 0..file.len() {
        let result = pdb::container(&file[..size]);
        assert!(if size < 32 { result == Ok(None) } else { result.is_err() }, "{size} bytes");
    }
}

#[test]
fn no_damaged_word_gives_more_than_the_file() {
    let file = sample();
    for at in (32..file.len()).step_by(4) {
        for value in [0, 1, 513, 1 << 31, u32::MAX - 1, u32::MAX] {
            if let Ok(container) = pdb::container(&with_word(file.clone(), at, value)) {
                assert!(container.unwrap().len() <= file.len());
            }
        }
    }
}

#[test]
fn errors_say_what_is_damaged() {
    let file = sample();
    let directory = 512 * word(&file, 512 * word(&file, 52));
    let last_block = directory + word(&file, 44) - 4;
    for (at, value, expected) in [
        (32, 500, "block size at offset 32 is 500"),
        (40, 11, "it has 5120 bytes, but its header states 5632"),
        (44, 8, "directory ends inside its list of streams"),
        (52, 10, "list of blocks for the directory"),
        (directory, 5, "no shader in stream 5"),
        (directory + 24, u32::MAX, "no shader in stream 5"),
        (directory + 24, 1 << 30, "stream 5 of the PDB is said to have 1073741824 bytes"),
        (last_block, 99, "stream 5 of the PDB uses block 99 at offset 50688"),
    ] {
        let message = pdb::container(&with_word(file.clone(), at, value)).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
