//! Finds a root signature among the string literals of HLSL source.

use std::collections::HashSet;

use crate::item::Item;
use crate::lexer::{self, Kind};
use crate::preprocess::{Macros, Preprocessed, Texts, preprocess};
use crate::{Error, Options, Result, Sources, Span};

/// The longest text that string literals may be joined to.
const MAX_JOINED_SIZE: usize = 1 << 20;

/// The text of a root signature, joined from the string literals that hold it.
#[derive(Clone, Debug)]
pub struct RootSignatureText {
    name: String,
    text: String,
    is_local: bool,
    /// For each byte, and for the end, where it is in the sources.
    origins: Vec<usize>,
}

/// Adjacent string literals that may be the root signature.
struct Candidate<'a> {
    /// The macro, subobject or entry point.
    name: &'a str,
    strings: &'a [Item<'a>],
    is_local: bool,
}

impl RootSignatureText {
    /// Finds the root signature of the macro, subobject or entry point `name`. Without a name the sources must have
    /// only one: in attributes and subobjects or, failing that, in macros, where the first file's come before others.
    pub fn find(sources: &mut Sources, options: &Options, name: Option<&str>) -> Result<Self> {
        let texts = Texts::new();
        let mut source = preprocess(sources, options, &texts)?;
        let mut candidates = declared(&source.items);
        // DXC takes `-E` for the name of a macro when the target is a root signature.
        let is_known = |name: &&str| source.macros.is_defined(name) || candidates.iter().any(|own| own.name == *name);
        let entry_point = options.entry_point.as_deref().filter(is_known);
        let name = name.or(options.root_signature_macro.as_deref()).or(entry_point);
        candidates.retain(|candidate| name.is_none_or(|name| name == candidate.name));

        let mut expansions;
        if candidates.is_empty() {
            expansions = string_macros(&mut source.macros, name)?;
            let is_own = |(name, _): &(Item<'_>, _)| name.span.start < sources.text().len();
            if expansions.iter().any(is_own) {
                expansions.retain(is_own);
            }
            let each = expansions.iter();
            candidates.extend(each.map(|(name, strings)| Candidate { name: &name.text, strings, is_local: false }));
        }
        let Some((first, others)) = candidates.split_first() else {
            let named = name.map(|name| format!(" named `{name}`")).unwrap_or_default();
            return Err(Error::new(Span::default(), format!("the source has no root signature{named}"))
                .with_help("it must be string literals in a `#define`, a `[RootSignature(...)]` or a subobject"));
        };
        let joined = Self::join(first)?;
        for other in others {
            let differs = Self::join(other)?;
            if (&differs.text, differs.is_local) != (&joined.text, joined.is_local) {
                let message =
                    format!("the source has several root signatures, such as `{}` and `{}`", first.name, other.name);
                return Err(differs.locate(Error::new(Span::default(), message).with_help("choose one by its name")));
            }
        }
        Ok(joined)
    }

    /// Those that DXC compiles with the source: that of `-rootsig-define`, or else those of attributes and subobjects.
    pub(crate) fn compiled_with(source: &mut Preprocessed<'_>, options: &Options) -> Result<Vec<Self>> {
        if let Some(name) = options.root_signature_macro.as_deref().filter(|name| source.macros.is_defined(name)) {
            let no_text = || Error::new(Span::default(), format!("the macro `{name}` holds no string"));
            let (_, strings) = string_macros(&mut source.macros, Some(name))?.pop().ok_or_else(no_text)?;
            return Ok(vec![Self::join(&Candidate { name, strings: &strings, is_local: false })?]);
        }
        declared(&source.items).iter().map(Self::join).collect()
    }

    /// The macro, subobject or entry point that has it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, without quotes.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it is declared as a `LocalRootSignature`.
    pub fn is_local(&self) -> bool {
        self.is_local
    }

    /// Turns an error in [`text`](Self::text) into one in the sources.
    pub fn locate(&self, error: Error) -> Error {
        let Span { start, end } = error.span();
        let Some(marked) = self.text.get(start..end) else { return error };
        // A token that runs on into another literal is marked at its start.
        let (origin, last) = (self.origins[start], marked.char_indices().last().map_or(0, |(at, _)| at));
        let is_whole = self.origins[start + last] == origin + last;
        error.at(Span { start: origin, end: if is_whole { origin + marked.len() } else { origin } })
    }

    fn join(candidate: &Candidate<'_>) -> Result<Self> {
        let (name, is_local, mut end) = (candidate.name.to_owned(), candidate.is_local, 0);
        let mut joined = Self { name, text: String::new(), is_local, origins: Vec::new() };
        for string in candidate.strings {
            if let Some(doubt) = &string.doubt {
                return Err(Error::clone(doubt));
            }
            let start = string.written_at.map(|start| start as usize);
            let span = start.map_or(string.span, |start| Span { start, end: start + string.text.len() });
            let Some(opened) = string.text.strip_prefix('"') else {
                return Err(Error::new(span, format!("expected a string, found `{:.80}`", string.text))
                    .with_help("if it is a macro, its `#define` is missing"));
            };
            let content = opened.strip_suffix('"').ok_or_else(|| Error::new(span, "this string is never closed"))?;
            if joined.text.len() + content.len() > MAX_JOINED_SIZE {
                let message = format!("the strings are longer than the limit of {} MiB", MAX_JOINED_SIZE >> 20);
                return Err(Error::limit(span, message));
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
        let mut at = 0;
        while let Some(next) = content[at..].chars().next() {
            let (character, length) = match (lexer::continuation(&content[at..]), &content.as_bytes()[at..]) {
                (Some(length), _) => (None, length),
                (None, [b'\\', b'n' | b'r' | b't', ..]) => (Some('\n'), 2),
                (None, _) => (Some(next), next.len_utf8()),
            };
            self.text.extend(character);
            self.origins.resize(self.text.len(), origin(at));
            at += length;
        }
    }
}

/// The macro `name`, or else each that no other macro uses, with its expansion if that starts with a string. As in
/// DXC, a macro is expanded after the end of the file.
fn string_macros<'a>(macros: &mut Macros<'a>, name: Option<&str>) -> Result<Vec<(Item<'a>, Vec<Item<'a>>)>> {
    let mut definitions: Vec<_> = macros.known.values().filter_map(|known| known.definition.clone()).collect();
    definitions
        .sort_by(|left, right| (left.name.span.start, &left.name.text).cmp(&(right.name.span.start, &right.name.text)));
    let used: HashSet<&str> = definitions.iter().flat_map(|each| &each.body).map(|token| &*token.text).collect();
    let mut found = Vec::new();
    for definition in &definitions {
        let may_be_text = definition.body.first().is_some_and(|first| matches!(first.kind, Kind::Quoted | Kind::Word));
        let is_wanted = name.map_or(!used.contains(&*definition.name.text), |name| name == definition.name.text);
        if is_wanted && may_be_text && definition.parameters.is_none() {
            let call = Item::new(definition.name.clone(), None);
            match macros.expand(vec![call.clone()]) {
                Ok(strings) if !leading_strings(&strings).is_empty() => found.push((call, strings)),
                Err(error) if name.is_some() => return Err(error),
                // A macro that nobody has asked for need not make sense alone.
                _ => {}
            }
        }
    }
    Ok(found)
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
