//! Splits a DXIL module's listing into functions, and takes the numbers out of their lines.

use std::collections::{HashMap, HashSet};

use dxschema_diagnostic::quoted;

use super::Section;
use super::align::{Line, hash};

const UNNAMED_LABEL: &str = "; <label>:";

/// What the rest of a listing says about the names in a line.
#[derive(Default)]
struct Names<'a> {
    /// These start with `%`, as values do.
    types: HashSet<&'a str>,
    /// A hash of what each `!7` and `#2` stands for.
    numbered: HashMap<&'a str, u64>,
}

/// The global variables, and each function that has a body.
pub fn sections(listing: &str) -> Vec<Section<'_>> {
    let names = Names::of(listing);
    let globals = listing.lines().filter(|line| line.starts_with('@')).map(|text| names.line(text));
    let mut sections = vec![Section { title: "the global variables".to_owned(), name: "", lines: globals.collect() }];
    let mut lines = listing.lines();
    while let Some(heading) = lines.find(|line| line.starts_with("define ")) {
        let name = words(heading).find(|word| word.starts_with('@')).unwrap_or(heading);
        // Debug information moves with every edit of the source.
        let is_code = |line: &&str| !line.is_empty() && !line.contains("call void @llvm.dbg.");
        let body = lines.by_ref().take_while(|line| *line != "}").filter(is_code);
        let mut lines = std::iter::once(heading).chain(body).map(|text| names.line(text)).collect();
        fold_entry_label(&mut lines);
        sections.push(Section { title: format!("function {}", quoted(source_name(name))), name, lines });
    }
    sections
}

/// The first block has a label only if it has a name. So the heading defines it instead, before the arguments.
fn fold_entry_label(lines: &mut Vec<Line<'_>>) {
    let entry = if lines.get(1).is_some_and(|line| line.is_label) {
        lines.remove(1).defines[0]
    } else {
        // Nothing can branch to it, so only a phi names it.
        let defined: HashSet<&str> = lines.iter().flat_map(|line| &line.defines).copied().collect();
        let phis = lines.iter().filter(|line| line.text.contains(" = phi "));
        let mut blocks =
            phis.flat_map(|line| line.text.split(" ]").filter_map(|input| Some(input.rsplit_once(", %")?.1)));
        blocks.find(|block| !defined.contains(block)).unwrap_or_default()
    };
    lines[0].defines.insert(0, entry);
}

/// Whether a line of a function is the first of an instruction. The cases of a `switch` have lines of their own.
pub fn starts_instruction(text: &str) -> bool {
    text.strip_prefix("  ").is_some_and(|rest| !rest.starts_with([' ', ']']))
}

/// `shade` for `@shade`, and for a library's `@"\01?shade@@YAXXZ"`.
fn source_name(symbol: &str) -> &str {
    let name = symbol.trim_start_matches('@').trim_matches('"');
    name.strip_prefix("\\01?").and_then(|mangled| mangled.split('@').next()).unwrap_or(name)
}

impl<'a> Names<'a> {
    fn of(listing: &'a str) -> Self {
        let mut names = Self::default();
        for line in listing.lines().filter(|line| !line.starts_with(' ')) {
            let mut words = words(line.strip_prefix("attributes ").unwrap_or(line));
            match words.next() {
                Some(name) if name.starts_with('%') && line.contains(" = type ") => _ = names.types.insert(name),
                Some(name) if is_numbered(name) => {
                    names.numbered.insert(name, hash(words.filter(|word| !is_numbered(word)).collect::<Vec<_>>()));
                }
                _ => {}
            }
        }
        names
    }

    fn line(&self, text: &'a str) -> Line<'a> {
        let mut all: Vec<&str> = words(text).collect();
        let label = match (text.strip_prefix(UNNAMED_LABEL), &all[..]) {
            (Some(rest), _) => rest.split(' ').next(),
            (None, &[name, ":"]) => Some(name),
            _ => None,
        };
        if let Some(name) = label {
            return Line { text, is_label: true, defines: vec![name], ..Line::default() };
        }
        if let Some(at) = all.windows(2).position(|pair| pair == [",", "!dbg"]) {
            all.drain(at..all.len().min(at + 3));
        }
        let (is_heading, has_result) = (all.first() == Some(&"define"), all.get(1) == Some(&"="));
        let (mut line, mut shape) = (Line { text, ..Line::default() }, Vec::new());
        for (at, word) in all.iter().copied().enumerate() {
            let local = word.strip_prefix('%').filter(|_| !self.types.contains(word));
            if is_heading || (has_result && at == 0) { &mut line.defines } else { &mut line.uses }.extend(local);
            let meaning = || self.numbered.get(word).copied().unwrap_or_else(|| hash(word));
            shape.push(local.is_none().then(meaning));
        }
        let callee = all.iter().find(|word| word.starts_with('@'));
        Line { shape: hash(shape), operation: hash((all.get(if has_result { 2 } else { 0 }), callee)), ..line }
    }
}

fn is_numbered(word: &str) -> bool {
    matches!(word.as_bytes(), [b'!' | b'#', b'0'..=b'9', ..])
}

/// The words and marks of a line, up to its comment. What is in quotes is part of a word.
fn words(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        line = line.trim_start();
        let mut is_quoted = false;
        let ends_word = |character: char| {
            is_quoted ^= character == '"';
            !is_quoted && " ,()[]{}<>*=:;".contains(character)
        };
        let (word, rest) = line.split_at_checked(line.find(ends_word).unwrap_or(line.len()).max(1))?;
        line = rest;
        (word != ";").then_some(word)
    })
    .fuse()
}
