//! Finds a root signature among the string literals of HLSL source.

use std::collections::HashSet;

use dxschema::root_signature::RootSignature;
use dxschema::root_signature_values::{RootSignatureFlags, RootSignatureVersion};

use super::{Options, Result, parse};
use crate::hlsl::lexer::{self, Kind, Token};
use crate::hlsl::preprocess::{Item, preprocess};
use crate::hlsl::{Error, Span};

/// The longest text that string literals may be joined to.
const MAX_JOINED_SIZE: usize = 1 << 20;

/// Adjacent string literals that may be the root signature.
struct Candidate<'a> {
    /// The macro, subobject or entry point.
    name: &'a str,
    strings: &'a [Item<'a>],
    is_local: bool,
}

pub fn root_signature(
    text: &str,
    tokens: &[Token<'_>],
    options: &Options,
    version: RootSignatureVersion,
) -> Result<RootSignature> {
    // As in DXC, a macro is read by expanding it after the end of the file.
    let macros = options.name.as_deref().map_or_else(|| outermost_string_macros(tokens), |name| vec![name]);
    let extended = format!("{text}\n\n{}", macros.join("\n"));
    let inside_text = |error: Error| moved(&error, |at| at.min(text.len()));
    let items = preprocess(&extended, &options.source).map_err(inside_text)?.items;
    let (own, appended) = items.split_at(items.partition_point(|item| item.span.start < text.len()));

    let mut candidates = declared(own);
    candidates.retain(|candidate| options.name.as_deref().is_none_or(|name| name == candidate.name));
    if candidates.is_empty() {
        let expansions = appended.chunk_by(|item, next| item.span == next.span);
        candidates.extend(expansions.filter(|items| !leading_strings(items).is_empty()).map(|strings| Candidate {
            name: &extended[strings[0].span.range()],
            strings,
            is_local: false,
        }));
    }
    let Some((first, others)) = candidates.split_first() else {
        let named = options.name.as_ref().map(|name| format!(" named `{name}`")).unwrap_or_default();
        return Err(Error::new(Span::default(), format!("the source has no root signature{named}"))
            .with_help("it must be string literals in a `#define`, a `[RootSignature(...)]` or a subobject"));
    };
    let joined = Joined::new(first.strings, &extended).map_err(inside_text)?;
    for other in others {
        let differs = Joined::new(other.strings, &extended).map_err(inside_text)?;
        if (&differs.text, other.is_local) != (&joined.text, first.is_local) {
            let message =
                format!("the source has several root signatures, such as `{}` and `{}`", first.name, other.name);
            return Err(inside_text(Error::new(differs.start(), message).with_help("choose one by its name")));
        }
    }

    let parsed =
        lexer::tokens(&joined.text).and_then(|tokens| parse::root_signature(&tokens, joined.text.len(), version));
    let mut signature = parsed.map_err(|error| inside_text(joined.locate(&error)))?;
    if first.is_local {
        signature.flags |= RootSignatureFlags::LOCAL_ROOT_SIGNATURE;
    }
    Ok(signature)
}

/// The macros without parameters that may expand to strings, and that no other macro uses.
fn outermost_string_macros<'a>(tokens: &'a [Token<'_>]) -> Vec<&'a str> {
    let (mut names, mut used) = (Vec::new(), HashSet::new());
    for line in tokens.chunk_by(|_, next| !next.starts_line) {
        if let [hash, define, name, body @ ..] = line
            && (&*hash.text, &*define.text) == ("#", "define")
        {
            used.extend(body.iter().map(|token| &*token.text));
            if body.first().is_some_and(|first| matches!(first.kind, Kind::Quoted | Kind::Word)) {
                names.push(&*name.text);
            }
        }
    }
    names.retain(|name| used.insert(name));
    names
}

fn leading_strings<'a>(items: &'a [Item<'a>]) -> &'a [Item<'a>] {
    &items[..items.iter().take_while(|item| item.text.starts_with('"')).count()]
}

/// The root signatures in attributes and subobjects, or the whole file if it is nothing but strings.
fn declared<'a>(items: &'a [Item<'a>]) -> Vec<Candidate<'a>> {
    if !items.is_empty() && leading_strings(items).len() == items.len() {
        return vec![Candidate { name: "", strings: items, is_local: false }];
    }
    let (mut candidates, mut attributes, mut in_attribute) = (Vec::new(), Vec::new(), false);
    for (at, item) in items.iter().enumerate() {
        let ahead = |count: usize| items.get(at + count).map_or("", |item| &item.text);
        match &*item.text {
            "[" | "]" => in_attribute = item.text == "[",
            word if in_attribute && word.eq_ignore_ascii_case("RootSignature") && ahead(1) == "(" => {
                attributes.push(&items[at + 2..]);
            }
            name if !in_attribute && ahead(1) == "(" => {
                candidates.extend(attributes.drain(..).map(|rest| (name, rest, false)));
            }
            kind @ ("GlobalRootSignature" | "LocalRootSignature") if (ahead(2), ahead(3)) == ("=", "{") => {
                candidates.push((ahead(1), &items[at + 4..], kind == "LocalRootSignature"));
            }
            _ => {}
        }
    }
    candidates.extend(attributes.into_iter().map(|rest| ("", rest, false)));
    // The token after the strings is kept if it does not close them, so that joining reports it.
    let candidate = |(name, rest, is_local): (&'a str, &'a [Item<'a>], bool)| {
        let count = leading_strings(rest).len();
        let is_closed = count > 0 && rest.get(count).is_none_or(|next| matches!(&*next.text, ")" | "}" | ","));
        Some(Candidate { name, strings: rest.get(..count + usize::from(!is_closed))?, is_local })
    };
    candidates.into_iter().filter_map(candidate).collect()
}

/// The content of string literals.
struct Joined {
    text: String,
    /// For each byte, and for the end, where it is in the source.
    origins: Vec<usize>,
}

impl Joined {
    fn new(strings: &[Item<'_>], source: &str) -> Result<Self> {
        let (mut joined, mut end) = (Self { text: String::new(), origins: Vec::new() }, 0);
        for string in strings {
            if let Some(doubt) = &string.doubt {
                return Err(Error::clone(doubt));
            }
            // The span of an expanded token is that of the macro's use, but its text still lies in the definition.
            let start = string.text.as_ptr().addr().checked_sub(source.as_ptr().addr()).filter(|&at| at < source.len());
            let span = start.map_or(string.span, |start| Span { start, end: start + string.text.len() });
            let Some(opened) = string.text.strip_prefix('"') else {
                return Err(Error::new(span, format!("expected a string, found `{:.80}`", string.text))
                    .with_help("a macro must be defined in this file, because `#include` is not followed"));
            };
            let content = opened.strip_suffix('"').ok_or_else(|| Error::new(span, "this string is never closed"))?;
            if joined.text.len() + content.len() > MAX_JOINED_SIZE {
                let message = format!("the strings are longer than the limit of {} MiB", MAX_JOINED_SIZE >> 20);
                return Err(Error::new(span, message));
            }
            let origin = |at: usize| start.map_or(span.start, |start| start + 1 + at);
            joined.push(content, origin);
            end = origin(content.len());
        }
        joined.origins.push(end);
        Ok(joined)
    }

    /// Adds the content of one literal, without its continued lines and with escaped white space as line ends.
    fn push(&mut self, content: &str, origin: impl Fn(usize) -> usize) {
        let mut rest = content;
        while let Some(next) = rest.chars().next() {
            let (at, escaped) = (content.len() - rest.len(), rest.strip_prefix('\\'));
            let line_end =
                escaped.map(|text| text.trim_start_matches([' ', '\t'])).filter(|text| text.starts_with(['\r', '\n']));
            let (character, after) = match (line_end, escaped.and_then(|text| text.strip_prefix(['n', 'r', 't']))) {
                (Some(line_end), _) => (None, line_end.trim_start_matches(['\r', '\n'])),
                (None, Some(after)) => (Some('\n'), after),
                (None, None) => (Some(next), &rest[next.len_utf8()..]),
            };
            self.text.extend(character);
            self.origins.resize(self.text.len(), origin(at));
            rest = after;
        }
    }

    fn start(&self) -> Span {
        Span { start: self.origins[0], end: self.origins[0] }
    }

    /// Turns an error in the joined text into one in the source.
    fn locate(&self, error: &Error) -> Error {
        let Span { start, end } = error.span();
        // A token that runs on into another literal is marked at its start.
        let origin = self.origins[start];
        let last = self.text[start..end].char_indices().last().map_or(0, |(at, _)| at);
        let is_whole = self.origins[start + last] == origin + last;
        moved(error, |at| if is_whole { origin + at - start } else { origin })
    }
}

fn moved(error: &Error, place: impl Fn(usize) -> usize) -> Error {
    let moved = Error::new(Span { start: place(error.span().start), end: place(error.span().end) }, error.message());
    match error.help() {
        Some(help) => moved.with_help(help),
        None => moved,
    }
}
