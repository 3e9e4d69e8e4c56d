//! Bytes as tests spell them.

/// The bytes of words that are pairs of hexadecimal digits, or text after a `'`.
pub fn bytes(hex: &str) -> Vec<u8> {
    let word = |word: &str| match word.strip_prefix('\'') {
        Some(text) => text.as_bytes().to_vec(),
        None => (0..word.len()).step_by(2).map(|at| u8::from_str_radix(&word[at..at + 2], 16).unwrap()).collect(),
    };
    hex.split_whitespace().flat_map(word).collect()
}
