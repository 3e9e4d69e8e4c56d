//! Generates Rust from each example in the language's manual and from random schemas, as a user's build script would.

mod random;

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use dxschema_codegen::{Options, Schema};

const MANUAL: &str = "../docs/schema-language.md";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed={MANUAL}");
    println!("cargo::rerun-if-env-changed=DXSCHEMA_SCHEMA_SEEDS");
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    let manual = fs::read_to_string(MANUAL)?;
    let mut schemas: Vec<(String, String)> = Vec::new();
    for section in manual.split("\n## ").skip(1) {
        let title = section.lines().next().unwrap_or_default().to_lowercase().replace(',', "").replace(' ', "_");
        let examples: String = section.split("```toml").skip(1).filter_map(|rest| rest.split("```").next()).collect();
        schemas.extend((!examples.is_empty()).then_some((title, examples)));
    }
    let seeds = env::var("DXSCHEMA_SCHEMA_SEEDS").unwrap_or_else(|_| "0..8".to_owned());
    let (first, end) = seeds.split_once("..").ok_or("DXSCHEMA_SCHEMA_SEEDS is a range such as 0..100")?;
    schemas.extend((first.parse()?..end.parse()?).map(|seed: u64| (format!("random_{seed}"), random::schema(seed))));

    let (mut modules, mut parts) = (String::new(), String::new());
    for (name, text) in &schemas {
        let source = folder.join(format!("{name}.toml"));
        fs::write(&source, text)?;
        fs::write(folder.join(format!("{name}.rs")), Schema::load(&source)?.rust(&Options::default()))?;
        writeln!(modules, "/// A schema.\npub mod {name} {{ include!(\"{name}.rs\"); }}")?;
        for part in text.lines().filter_map(|line| line.strip_prefix("[part.")?.strip_suffix(']')) {
            writeln!(parts, "({name:?}, PartSchema::of::<{name}::{part}>()),")?;
        }
    }
    let list =
        format!("/// Every part, with the name of its schema.\npub const PARTS: &[(&str, PartSchema)] = &[{parts}];");
    Ok(fs::write(folder.join("schemas.rs"), modules + &list)?)
}
