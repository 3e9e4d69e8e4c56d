//! Integers of more than 64 bits in decimal. They are words in two's complement, lowest first.

/// Converting is quadratic, and DXIL has no integer wider than one word.
pub(crate) const MAX_WORDS: usize = 64;

const CHUNK_DIGITS: usize = 19;
const CHUNK: u128 = 10u128.pow(CHUNK_DIGITS as u32);

fn negate(words: &mut [u64]) {
    let mut carry = true;
    for word in words {
        (*word, carry) = (!*word).overflowing_add(carry.into());
    }
}

pub(crate) fn to_decimal(words: &[u64]) -> String {
    let (mut words, mut chunks) = (words.to_vec(), Vec::new());
    let is_negative = words.last().is_some_and(|&last| (last as i64) < 0);
    if is_negative {
        negate(&mut words);
    }
    while words.iter().any(|&word| word != 0) {
        chunks.push(words.iter_mut().rev().fold(0, |remainder, word| {
            let both = remainder << 64 | u128::from(*word);
            *word = (both / CHUNK) as u64;
            both % CHUNK
        }));
    }
    let first = format!("{}{}", if is_negative { "-" } else { "" }, chunks.pop().unwrap_or(0));
    chunks.iter().rev().fold(first, |text, chunk| text + &format!("{chunk:0CHUNK_DIGITS$}"))
}

/// The number with these digits, unless it needs more than [`MAX_WORDS`].
pub(crate) fn from_digits(digits: &str, radix: u32, is_negative: bool) -> Option<Vec<u64>> {
    let mut words = vec![0];
    for digit in digits.chars() {
        let carry = words.iter_mut().fold(u128::from(digit.to_digit(radix)?), |carry, word| {
            let both = u128::from(*word) * u128::from(radix) + carry;
            *word = both as u64;
            both >> 64
        });
        words.extend((carry > 0).then_some(carry as u64));
        if words.len() > MAX_WORDS {
            return None;
        }
    }
    words.push(0);
    if is_negative {
        negate(&mut words);
    }
    Some(words)
}
