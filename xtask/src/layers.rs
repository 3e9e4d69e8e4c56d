//! Tests that the modules of each crate stand in layers: none imports itself by way of others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

type Imports = BTreeMap<String, BTreeSet<String>>;

fn first_word(text: &str) -> &str {
    text.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default()
}

/// The items of the crate's root that `source` names. `root` is a path that leads there, such as `crate::`.
fn named_in(source: &str, root: &str) -> Vec<String> {
    let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let mut names = Vec::new();
    for rest in code.split(root).skip(1) {
        names.push(first_word(rest));
        let mut depth = 0;
        for (at, letter) in rest.char_indices() {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            match (depth, letter) {
                (..=0, _) => break,
                (1, '{' | ',') => names.push(first_word(&rest[at + 1..])),
                _ => {}
            }
        }
    }
    names.into_iter().filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

fn imports(folder: &Path) -> Imports {
    let read = |path: &Path| std::fs::read_to_string(path).unwrap();
    let root = read(&folder.join("lib.rs"));
    let home = |name: String| {
        let mut exports = root.split("pub use ").skip(1).filter_map(|rest| rest.split(';').next());
        let export = exports.find(|export| export.split([':', '{', '}', ',', ' ', '\n']).any(|word| word == name));
        export.map_or(name, |export| first_word(export).to_owned())
    };
    let mut imports = Imports::new();
    for entry in WalkDir::new(folder).into_iter().map(Result::unwrap) {
        let path = entry.path();
        let inner = path.strip_prefix(folder).unwrap().with_extension("");
        let steps: Vec<&str> = inner.iter().filter_map(|step| step.to_str()).filter(|&step| step != "mod").collect();
        // Generated code and what it calls refer to each other by design.
        if path.extension().is_none_or(|it| it != "rs")
            || steps.contains(&"tests")
            || ["lib", "generated"].contains(&steps[0])
        {
            continue;
        }
        let source = read(path);
        let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let named = [named_in(source, "crate::"), named_in(source, &"super::".repeat(steps.len()))].concat();
        imports.entry(steps[0].to_owned()).or_default().extend(named.into_iter().map(home).filter(|it| it != steps[0]));
    }
    imports
}

/// What is left when every module that imports none of the rest has been taken away, again and again.
fn tangled(mut imports: Imports) -> Imports {
    while let Some((lowest, _)) = imports.iter().find(|(_, used)| !used.iter().any(|it| imports.contains_key(it))) {
        imports.remove(&lowest.clone());
    }
    imports
}

fn workspace() -> PathBuf {
    Path::new(&std::env::var("CARGO_MANIFEST_DIR").unwrap()).join("..")
}

#[test]
fn no_two_modules_import_each_other() {
    for name in ["reflect", "root-signature", "shader", "validate"] {
        assert_eq!(tangled(imports(&workspace().join("crates").join(name).join("src"))), Imports::new(), "in {name}");
    }
}

#[test]
fn a_cycle_is_noticed() {
    let mut imports = imports(&workspace().join("crates/reflect/src"));
    imports.get_mut("analysed").unwrap().extend(named_in("use crate::{validator::{A, B}, listing::C};", "crate::"));
    assert!(tangled(imports).contains_key("listing"));
}
