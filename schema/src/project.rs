//! Sets of table files that become a module each, with their reference pages and their snapshot.

use std::path::PathBuf;

use crate::emit::c::CHeader;
pub use crate::emit::lock::Fact;
use crate::ir::Items;
use crate::load::Loader;
use crate::mistakes::Error;
use crate::options::Options;
pub use crate::rows::Row;
use crate::{emit, passes};

/// A file name and its text.
pub type Output = (String, String);

/// A set of table files that become a module each.
pub struct Tables {
    items: Items,
    builtin: bool,
}

impl Tables {
    /// The tables embedded in this crate.
    pub fn builtin() -> Result<Self, Error> {
        let mut loader = Loader::default();
        loader.all_builtin();
        Ok(Self { items: passes::run(loader)?, builtin: true })
    }

    /// Table files that are not embedded.
    pub fn load(paths: &[PathBuf]) -> Result<Self, Error> {
        Ok(Self { items: passes::run(Loader::with_files(paths)?)?, builtin: false })
    }

    /// Their checked items, for the interpreter.
    #[doc(hidden)]
    pub fn into_items(self) -> Items {
        self.items
    }

    /// A Rust module per file, and their `mod.rs`.
    pub fn modules(&self, options: &Options) -> Vec<Output> {
        emit::modules(&self.items, self.builtin, &options.runtime_path())
    }

    /// The rows of the enum or flag set with this name, if there is one.
    pub fn rows(&self, name: &str) -> Option<Vec<Row<'_>>> {
        Row::all(&self.items, name)
    }

    /// What Microsoft's validator calls their rules.
    pub fn dxv_names(&self) -> impl Iterator<Item = &str> {
        self.items.rules.iter().filter_map(|rule| rule.dxv.as_deref())
    }

    /// One C header for all the files.
    pub fn c(&self) -> Result<CHeader, Error> {
        emit::c::for_files(&self.items, &(0..self.items.sources.len()).collect(), "the tables")
    }

    /// The enum or flag set with this name in C, under names that start with `prefix`.
    pub fn c_constants(&self, name: &str, prefix: &str) -> Option<String> {
        self.items.enums.iter().find(|of| of.declared.name == name).map(|of| emit::c::constants(of, prefix))
    }

    /// The modules `enums` and `parts` of the Python package.
    pub fn python(&self) -> Vec<Output> {
        vec![
            ("enums.py".into(), emit::python::enums(&self.items)),
            ("parts.py".into(), emit::python::parts(&self.items)),
        ]
    }

    /// Tests of every enum, record and part, which call the functions of a sibling module `expect`.
    pub fn tests(&self) -> String {
        emit::tests::file(&self.items)
    }

    /// A Markdown page per file, and their index under this title and introduction.
    pub fn reference(&self, title: &str, introduction: &str) -> Vec<Output> {
        emit::reference::pages(&self.items, self.builtin, title, introduction)
    }

    /// The Markdown page of all the rules in `sets`.
    pub fn rules_page<'t>(sets: impl IntoIterator<Item = &'t Self>) -> String {
        emit::reference::rules_page(sets.into_iter().map(|set| (&set.items, set.builtin)))
    }

    /// A snapshot for review. Of tables that are not embedded it has only the rules and the `instruction_sets`: each the
    /// name of an enum, and of the column that spells its rows in a listing.
    pub fn facts(&self, instruction_sets: &[(&str, &str)]) -> Vec<Fact> {
        emit::lock::facts(&self.items, self.builtin, instruction_sets)
    }
}
