//! The grammar of LLVM's data layout string.

use dxschema_runtime::NameRef;

use super::Report;
use crate::generated::module_rules::DATA_LAYOUT;

pub(super) fn check(layout: &[u8], report: &mut Report) {
    let mut entries = layout.split(|&byte| byte == b'-').filter(|_| !layout.is_empty());
    if let Some(entry) = entries.find(|entry| is_entry(entry) != Some(true)) {
        report
            .module(DATA_LAYOUT, format!("the data layout has the entry `{:.64}`, which LLVM refuses", NameRef(entry)));
    }
}

/// An entry is a letter, perhaps a number, and further numbers after colons. Sizes and alignments are in bits.
fn is_entry(entry: &[u8]) -> Option<bool> {
    let (&letter, rest) = entry.split_first().filter(|&(&first, rest)| first != b':' && !rest.ends_with(b":"))?;
    let mut fields = rest.split(|&byte| byte == b':');
    let number = |text: &[u8]| str::from_utf8(text).ok().filter(|text| !text.starts_with('+'))?.parse::<u32>().ok();
    let bytes = |text: &[u8]| number(text).filter(|bits| bits % 8 == 0).map(|bits| bits / 8);
    let first = fields.next()?;
    let width = || if first.is_empty() { Some(0) } else { number(first).filter(|&width| width < 1 << 24) };
    Some(match letter {
        b'e' | b'E' | b's' => true,
        b'm' => matches!(rest, [b':', b'e' | b'o' | b'm' | b'w' | b'x']),
        b'S' => bytes(first).is_some(),
        b'n' => std::iter::once(first).chain(fields).all(|text| number(text).is_some_and(|width| width != 0)),
        b'p' | b'i' | b'v' | b'f' | b'a' => {
            let (width, has_size) = (width()?, letter != b'p' || bytes(fields.next()?)? != 0);
            let least = bytes(fields.next()?)?;
            let preferred = fields.next().map_or(Some(least), bytes)?;
            let is_alignment = |bytes: u32| match bytes {
                0 => letter == b'a',
                _ => bytes.is_power_of_two() && (letter == b'p' || bytes < 1 << 16),
            };
            has_size
                && (letter != b'a' || width == 0)
                && is_alignment(least)
                && is_alignment(preferred)
                && preferred >= least
        }
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_follow_llvms_grammar() {
        for entry in ["e", "m:e", "p:32:32", "p3:64:32:64", "i1:32", "f16:16:32", "a:0:64", "n8:16:32", "S128"] {
            assert_eq!(is_entry(entry.as_bytes()), Some(true), "{entry}");
        }
        for entry in
            ["", "x", "e:", "m:q", "p:0:32", "p:32", "i32", "i32:0", "i32:24", "i32:33", "i32:64:32", "a8:8", "n0"]
        {
            assert_ne!(is_entry(entry.as_bytes()), Some(true), "{entry}");
        }
    }
}
