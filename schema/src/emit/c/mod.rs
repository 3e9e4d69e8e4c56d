//! Emits a header in C11 that is also C++: a section for each file, behind a guard of its own, so that headers with
//! imports in common can be included together.

mod constants;
mod enums;
mod layout;
mod records;
mod spelling;
mod variants;

use std::collections::{BTreeSet, HashMap};

use super::{header, module_name};
use crate::ir::{Declared, Items};
use crate::mistakes::{Error, Mistakes, Span};
pub use constants::constants;
use layout::Emitted;

const PRELUDE: &str = include_str!("prelude.h");

/// A schema as C.
#[derive(Clone, Debug)]
pub struct CHeader {
    text: String,
    left_out: Vec<String>,
}

impl CHeader {
    /// The header, which needs only the standard library.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// A sentence for each record that no struct covers whole. Built-in records count only in their own header.
    pub fn left_out(&self) -> &[String] {
        &self.left_out
    }
}

/// A header that is being written.
struct Header<'i> {
    items: &'i Items,
    text: String,
    /// Those of the current file.
    left_out: Vec<String>,
    /// What has become of each record so far.
    emitted: HashMap<usize, Option<Emitted>>,
    /// The tags that records are found under.
    tags: HashMap<usize, Vec<[u8; 4]>>,
    /// Who has each name. C has only one scope for them.
    names: HashMap<String, Span>,
    mistakes: Mistakes,
}

/// The items of one file, and of all that it imports.
pub fn for_file(items: &Items, file: usize) -> Result<CHeader, Error> {
    for_files(items, &items.sources[file].visible, &format!("{}.toml", items.sources[file].stem))
}

/// The items of `files`, which include all that they import. It fails if two of them need one name.
pub fn for_files(items: &Items, files: &BTreeSet<usize>, from: &str) -> Result<CHeader, Error> {
    let (left_out, emitted, names, mistakes) = Default::default();
    let text = header(&spelling::comment_text(from)) + PRELUDE;
    let mut header = Header { items, text, left_out, emitted, tags: variants::tags_by_record(items), names, mistakes };
    let mut order: Vec<usize> = files.iter().copied().collect();
    // A file sees more files than any that it imports.
    order.sort_by_key(|&file| (items.sources[file].visible.len(), &items.sources[file].stem));
    let is_all_builtin = order.iter().all(|&file| items.sources[file].builtin);
    let mut left_out: Vec<String> = Vec::new();
    for file in order {
        let own = header.section(file);
        left_out.extend(own.into_iter().filter(|_| is_all_builtin || !items.sources[file].builtin));
    }
    header.mistakes.finish(&items.sources)?;
    Ok(CHeader { text: header.text, left_out })
}

impl Header<'_> {
    /// Writes the items of one file. Returns what it had to leave out.
    fn section(&mut self, file: usize) -> Vec<String> {
        let (items, source) = (self.items, &self.items.sources[file]);
        let owner = if source.builtin { "builtin_" } else { "" };
        let guard = format!("dxschema_{owner}{}_toml", module_name(&source.stem).trim_end_matches('_')).to_uppercase();
        let guard = self.claim(guard, Span { file, start: 0, end: 0 });
        self.text += &format!("\n#ifndef {guard}\n#define {guard}\n");
        self.text += &spelling::comment(&format!("{}.toml. {}", source.stem, items.file_docs[file]), "");
        self.text += "#pragma pack(push, 1)\n";
        let enums = items.enums.iter().filter(|of| of.declared.span.file == file && of.extends.is_none());
        enums.for_each(|of| self.enumeration(of));
        let records = (0..items.records.len()).filter(|&record| items.records[record].declared.span.file == file);
        records.for_each(|record| self.record(record));
        self.text += "\n#pragma pack(pop)\n";
        let left_out = std::mem::take(&mut self.left_out);
        self.text.extend(left_out.iter().map(|sentence| spelling::comment(sentence, "")));
        self.text += &format!("#endif /* {guard} */\n");
        left_out
    }

    /// Takes `name` for what is declared at `span`.
    fn claim(&mut self, name: String, span: Span) -> String {
        if let Some(first) = self.names.insert(name.clone(), span) {
            let reported = self.mistakes.report(span, format!("two things need the C name `{name}`"));
            reported.earlier(first).help("rename one of them");
        }
        name
    }

    /// Writes a macro named after `owner` and `what`.
    fn define(&mut self, owner: &str, what: &str, declared: &Declared, value: &str) -> String {
        let name = self.claim(spelling::joined(owner, what).to_uppercase(), declared.span);
        self.text += &format!("#define {name} {value}\n");
        name
    }

    /// Writes a macro that calls its argument once for each of `rows`.
    fn define_list(&mut self, owner: &str, what: &str, declared: &Declared, rows: impl Iterator<Item = String>) {
        let name = self.claim(spelling::joined(owner, what).to_uppercase(), declared.span);
        let calls: String = rows.map(|row| format!(" \\\n    X({row})")).collect();
        self.text += &format!("#define {name}(X){calls}\n");
    }

    /// Writes a function named after `owner` and `what`. `signature` has a `@` where the name goes.
    fn function(&mut self, owner: &str, what: &str, declared: &Declared, signature: &str, body: &str) {
        let name = self.claim(spelling::joined(owner, what), declared.span);
        let body: String = body.lines().map(|line| format!("    {line}\n")).collect();
        self.text += &format!("DXSCHEMA_INLINE {} {{\n{body}}}\n", signature.replacen('@', &name, 1));
    }
}
