//! yaml2obj's macros, `[[NAME]]` and `[[NAME=default]]`.

use std::borrow::Cow;

/// `text` with its macros replaced, if it is in LLVM's form. One with no value stays as it is.
pub fn expand_macros<'a>(text: &'a str, values: &[(String, String)]) -> Cow<'a, str> {
    let is_tagged =
        |line: &str| line.trim_start_matches("---").trim_start().starts_with(super::TAG) && !line.starts_with(' ');
    if !text.contains("[[") || !text.lines().any(is_tagged) {
        return text.into();
    }
    let (mut expanded, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(start) = rest.find("[[") {
        let inside = &rest[start + 2..];
        let (content, after) = inside.split_at(inside.find(['[', ']']).unwrap_or(inside.len()));
        let (name, default) = content.split_once('=').map_or((content, None), |(name, default)| (name, Some(default)));
        let value = values.iter().find(|(defined, _)| defined == name).map(|(_, value)| &**value).or(default);
        let (kept, value, after) = match value.zip(after.strip_prefix("]]")) {
            Some((value, after)) => (start, value, after),
            None => (start + 1, "", &rest[start + 1..]),
        };
        expanded.extend([&rest[..kept], value]);
        rest = after;
    }
    (expanded + rest).into()
}
