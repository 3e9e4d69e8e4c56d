//! Turns the manual's Rust into doctests, so that its pages need no hidden lines.

use std::path::Path;
use std::{fs, io};

use corpus::manual;

/// Each doctest is a process of its own, so it can have its own working folder.
const ENTER_SCRATCH: &str = "let scratch = tempfile::tempdir().unwrap();
corpus::manual::lay_out(scratch.path()).unwrap();
std::env::set_current_dir(&scratch).unwrap();
";

/// Writes `pages.rs` with a module for each page, and beside it the files that macros in the examples name.
pub fn write_doctests(folder: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-changed=../README.md\ncargo::rerun-if-changed=../docs");
    manual::lay_out(folder)?;
    let mut modules = String::new();
    for (path, page) in manual::pages() {
        let mut tests = String::new();
        for (language, code) in manual::blocks(&page) {
            if language.starts_with("rust") {
                tests += &doctest(language, code);
            } else if let Some(name) = manual::file_name(code) {
                fs::write(folder.join(name), code)?;
            }
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace('-', "_");
        fs::write(folder.join(format!("{name}.md")), tests)?;
        modules += &format!("#[doc = include_str!(\"{name}.md\")]\nmod {name} {{}}\n");
    }
    fs::write(folder.join("pages.rs"), modules)
}

fn doctest(language: &str, code: &str) -> String {
    match code.lines().find(|line| line.starts_with("fn main(")) {
        _ if language == "rust,ignore" => String::new(),
        // A whole program has a macro with a relative path, which would be lost if it were merged with other tests.
        Some(main) => {
            format!("```{language},standalone_crate\n{}```\n", code.replace(main, &format!("{main}\n{ENTER_SCRATCH}")))
        }
        None => format!("```{language}\n{ENTER_SCRATCH}{code}Ok::<(), Box<dyn std::error::Error>>(())\n```\n"),
    }
}
