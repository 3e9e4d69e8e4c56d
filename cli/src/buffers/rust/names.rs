//! Makes Rust identifiers from names in a file, which may be any text.

use std::collections::{HashMap, HashSet};

use heck::{ToSnakeCase, ToUpperCamelCase};

const KEYWORDS: &str = "Self abstract as async await become box break const continue crate do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static \
    struct super trait true try type typeof unsafe unsized use virtual where while yield";

/// A type's name is repeated at each use, so it must not be as long as the input allows.
const MAX_LENGTH: usize = 100;

/// The identifiers in use in one scope.
#[derive(Default)]
pub struct Names {
    taken: HashSet<String>,
    last_suffix: HashMap<String, usize>,
}

impl Names {
    pub fn field(&mut self, name: &str) -> String {
        self.unique(plain(name).to_snake_case(), "field_", "_")
    }

    pub fn structure(&mut self, name: &str) -> String {
        self.unique(plain(name).to_upper_camel_case(), "Struct", "")
    }

    fn unique(&mut self, mut stem: String, prefix: &str, separator: &str) -> String {
        if !stem.starts_with(|first: char| first.is_ascii_alphabetic()) {
            stem.insert_str(0, prefix);
        } else if KEYWORDS.split(' ').any(|keyword| keyword == stem) {
            stem.push('_');
        }
        let (mut candidate, suffix) = (stem.clone(), self.last_suffix.entry(stem.clone()).or_insert(1));
        while !self.taken.insert(candidate.clone()) {
            *suffix += 1;
            candidate = format!("{}{separator}{suffix}", stem.trim_end_matches('_'));
        }
        candidate
    }
}

fn plain(name: &str) -> String {
    name.chars().take(MAX_LENGTH).map(|next| if next.is_ascii_alphanumeric() { next } else { '_' }).collect()
}
