//! Turns dxschema's TOML tables into Rust readers, writers and validators, and into C headers.
//!
//! The `schema!` macro of `dxschema` and the command `dxschema generate` both call this crate. Call it yourself from a
//! build script:
//!
//! ```
//! use dxschema_codegen::{Options, Schema};
//!
//! let text = r#"enum.Quality.rows = [{ value = 0, name = "Low" }, { value = 1, name = "High" }]"#;
//! let schema = Schema::from_text("engine.toml", text)?; // or `Schema::load("engine.toml")`
//! for file in schema.files() {
//!     println!("cargo::rerun-if-changed={}", file.display());
//! }
//! let rust: String = schema.rust(&Options::default());
//! assert!(rust.contains("pub struct Quality(pub u32);"));
//! # Ok::<(), dxschema_codegen::Error>(())
//! ```

mod check;
mod draft;
mod emit;
mod expression;
mod folder;
pub mod inline;
#[doc(hidden)]
pub mod ir;
mod keys;
mod load;
mod lower;
mod mistakes;
mod names;
mod options;
mod passes;
pub mod project;
mod rows;
mod scope;
mod source;
mod syntax;

use std::path::Path;

pub use emit::c::CHeader;
pub use folder::Folder;
pub use keys::json::json_schema;
use load::Loader;
pub use mistakes::Error;
pub use options::Options;

/// A schema that has been checked. The Rust made from it compiles without warnings.
pub struct Schema(ir::Items);

impl Schema {
    /// Reads and checks a schema file and all that it imports.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        passes::run(Loader::with_files(&[path])?).map(Self)
    }

    /// Checks `text` as if it were the file at `path`, which is used in messages and to find imports.
    pub fn from_text(path: impl AsRef<Path>, text: &str) -> Result<Self, Error> {
        let mut loader = Loader::default();
        loader.text(path.as_ref(), text)?;
        passes::run(loader).map(Self)
    }

    /// The files that were read from disk.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.sources.iter().filter_map(|source| source.path.as_deref())
    }

    /// The Rust for its items and those of the files it imports, fit for `include!` or a module file of its own.
    pub fn rust(&self, options: &Options) -> String {
        emit::standalone_text(&self.0, &options.runtime_path())
    }

    /// Its checked items, for the interpreter.
    #[doc(hidden)]
    pub fn into_items(self) -> ir::Items {
        self.0
    }

    /// The C for its items and those of all that it imports. It fails if two of them need the same name in C.
    pub fn c(&self) -> Result<CHeader, Error> {
        emit::c::for_file(&self.0, 0)
    }
}

impl std::fmt::Debug for Schema {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Schema").field(&self.0.sources[0].label).finish()
    }
}
