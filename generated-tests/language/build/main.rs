//! Generates Rust as a user's build script would: from the manual's examples, from schemas that were written for other
//! formats, and from random ones.

mod random;

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use dxschema_codegen::{Folder, Options, Schema};

const MANUAL: &str = "../../docs/schema-language.md";
const TOUR: &str = "../../docs/architecture.md";
const FOLDER: &str = "folder";
const REPORTED: &str = "../../fixtures/cases/reports/schemas";
const ATTEMPTS: &str = "../../fixtures/cases/formats";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    [MANUAL, TOUR, FOLDER, REPORTED, ATTEMPTS].iter().for_each(|path| println!("cargo::rerun-if-changed={path}"));
    println!("cargo::rerun-if-env-changed=DXSCHEMA_SCHEMA_SEEDS");
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    let manual = fs::read_to_string(MANUAL)?;
    let mut schemas: Vec<(String, String)> = Vec::new();
    for section in manual.split("\n## ").skip(1) {
        let title = section.lines().next().unwrap_or_default().to_lowercase().replace(',', "").replace(' ', "_");
        let examples: String = blocks(section, "toml").collect();
        schemas.extend((!examples.is_empty()).then_some((title, examples)));
    }
    let tour = fs::read_to_string(TOUR)?;
    schemas.push(("tour".to_owned(), blocks(&tour, "toml").collect()));
    for entry in fs::read_dir(REPORTED)?.chain(fs::read_dir(ATTEMPTS)?) {
        let path = entry?.path();
        schemas
            .push((format!("reported_{}", path.file_stem().unwrap_or_default().display()), fs::read_to_string(path)?));
    }
    schemas.sort();
    let seeds = env::var("DXSCHEMA_SCHEMA_SEEDS").unwrap_or_else(|_| "0..10".to_owned());
    let (first, end) = seeds.split_once("..").ok_or("DXSCHEMA_SCHEMA_SEEDS is a range such as 0..100")?;
    schemas.extend((first.parse()?..end.parse()?).map(|seed: u64| (format!("random_{seed}"), random::schema(seed))));

    let [mut modules, mut parts, mut records, mut corrected, mut includes, mut sources]: [String; 6] =
        Default::default();
    for (name, text) in &schemas {
        let source = folder.join(format!("{name}.toml"));
        fs::write(&source, text)?;
        writeln!(sources, "({name:?}, include_str!({source:?})),")?;
        let schema = Schema::load(&source)?;
        let rust = schema.rust(&Options::default());
        fs::write(folder.join(format!("{name}.h")), schema.c()?.text())?;
        writeln!(includes, "#include \"{name}.h\"")?;
        fs::write(folder.join(format!("{name}.rs")), &rust)?;
        for record in words_after(&rust, "impl support::Record for ") {
            writeln!(records, "each.record::<{name}::{record}>({name:?});")?;
        }
        for after_note in rust.replace("\n        ///", "").split("Writing corrects it").skip(1) {
            writeln!(corrected, "({name:?}, {:?}),", words_after(after_note, "pub ").next().unwrap_or_default())?;
        }
        writeln!(modules, "/// A schema.\npub mod {name} {{ include!(\"{name}.rs\"); }}")?;
        for part in text.lines().filter_map(|line| line.strip_prefix("[part.")?.strip_suffix(']')) {
            writeln!(parts, "({name:?}, PartSchema::of::<{name}::{part}>()),")?;
        }
    }
    fs::write(folder.join("all.h"), includes)?;
    fs::create_dir_all(folder.join(FOLDER))?;
    for (name, rust) in Folder::load(FOLDER)?.rust(&Options::default()) {
        fs::write(folder.join(FOLDER).join(name), rust)?;
    }
    writeln!(modules, "#[path = {:?}]\npub mod folder;", folder.join(FOLDER).join("mod.rs"))?;
    let lists = format!(
        "/// Every part, with the name of its schema.
        pub const PARTS: &[(&str, PartSchema)] = &[{parts}];
        /// The name and the text of every schema.
        pub const SOURCES: &[(&str, &str)] = &[{sources}];
        /// Every field that writing may correct, with the name of its schema.
        pub const CORRECTED: &[(&str, &str)] = &[{corrected}];
        /// Hands `each` every file, and every record that stands on its own.
        pub fn each_record(each: &mut impl EachRecord) {{ {records} }}"
    );
    Ok(fs::write(folder.join("schemas.rs"), modules + &lists)?)
}

/// The code blocks of a page that are in `language`.
fn blocks<'p>(page: &'p str, language: &'p str) -> impl Iterator<Item = &'p str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

/// The name that follows each `prefix` in `rust`.
fn words_after<'r>(rust: &'r str, prefix: &'r str) -> impl Iterator<Item = &'r str> {
    rust.split(prefix).skip(1).filter_map(|rest| rest.trim_start_matches("r#").split([' ', ':']).next())
}
