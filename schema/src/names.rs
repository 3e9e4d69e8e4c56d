//! How the names in a schema are spelt in Rust.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use proc_macro2::Ident;

use crate::mistakes::{Mistakes, Span};

/// Strict and reserved keywords of every edition, less those that cannot be raw.
const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false final fn \
                        for gen if impl in let loop macro match mod move mut override priv pub ref return static \
                        struct trait true try type typeof unsafe unsized use virtual where while yield";

/// What generated code says without a path, and so no generated type may hide.
const PRELUDE: &str = "Self Box Vec Option Some None Result Ok Err Clone Copy Debug Default Eq PartialEq Ord \
                       PartialOrd Hash From Into Iterator String";

fn is_among(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == name)
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

pub fn type_name(name: &str) -> String {
    let name = name.to_upper_camel_case();
    if is_among(PRELUDE, &name) { name + "_" } else { name }
}

pub fn field_name(name: &str) -> String {
    let name = name.to_snake_case();
    if is_among("self super crate", &name) { name + "_" } else { name }
}

pub fn constant_name(name: &str) -> String {
    name.to_shouty_snake_case()
}

/// The identifier for a name that one of the functions above has spelt.
pub fn ident(name: &str) -> Ident {
    let span = proc_macro2::Span::call_site();
    // Every name in the output passes through here.
    static RAW: LazyLock<BTreeSet<&str>> = LazyLock::new(|| KEYWORDS.split(' ').collect());
    if RAW.contains(name) { Ident::new_raw(name, span) } else { Ident::new(name, span) }
}

/// A set of Rust names that must differ.
#[derive(Default)]
pub struct Namespace(HashMap<String, Claim>);

enum Claim {
    Generated,
    Declared { written: String, span: Span },
}

impl Namespace {
    /// A namespace in which generated code already uses `names`.
    pub fn reserving(names: &[&str]) -> Self {
        Self(names.iter().map(|name| (name.to_string(), Claim::Generated)).collect())
    }

    /// Takes the Rust name `rust` for what the schema calls `written`, or reports who has it.
    pub fn claim(&mut self, rust: &str, written: &str, span: Span, mistakes: &Mistakes) -> bool {
        match self.0.get(rust) {
            None => {
                self.0.insert(rust.to_owned(), Claim::Declared { written: written.to_owned(), span });
                return true;
            }
            Some(Claim::Generated) => mistakes
                .report(span, format!("`{written}` needs the name `{rust}`, which generated code uses here"))
                .help("choose another name"),
            Some(Claim::Declared { written: other, span: first }) if other == written => {
                mistakes.report(span, format!("`{written}` is declared twice")).earlier(*first)
            }
            Some(Claim::Declared { written: other, span: first }) => mistakes
                .report(span, format!("`{written}` and `{other}` both need the Rust name `{rust}`"))
                .earlier(*first)
                .help("rename one of them"),
        };
        false
    }
}
