//! What a conversion has to say about values that it changed or left out.

use std::collections::HashSet;

/// Warnings, each given once.
#[derive(Default)]
pub struct Warnings {
    /// What each new warning starts with, such as the part that it is about.
    pub prefix: String,
    pub list: Vec<String>,
    seen: HashSet<String>,
}

impl Warnings {
    pub fn add(&mut self, message: impl std::fmt::Display) {
        let warning = format!("{}{message}", self.prefix);
        if self.seen.insert(warning.clone()) {
            self.list.push(warning);
        }
    }
}
