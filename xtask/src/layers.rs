//! Tests that the modules of every crate stand in layers: none imports itself by way of its siblings.
//!
//! A folder's own file and the modules inside it may use each other, and so may generated code and what it calls.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// A module's path from its crate's root.
type Module = Vec<String>;
type Imports = BTreeMap<Module, BTreeSet<Module>>;

/// A generic reader calls the two traits that records implement, and their methods take the reader. The same holds
/// for the writer, the decoder and the checker.
const MUTUAL_BY_DESIGN: (&str, [&str; 2]) = ("runtime", ["coding::codec", "coding::record"]);

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Adds each path in the `use` tree at the start of `text` to `found`, and returns what follows the tree.
fn read_tree<'t>(text: &'t str, mut path: Vec<&'t str>, found: &mut Vec<Vec<&'t str>>) -> &'t str {
    let mut rest = text.trim_start();
    while !rest.starts_with('{') {
        let (name, after) = rest.split_at(rest.find(|letter| !is_in_name(letter)).unwrap_or(rest.len()));
        path.push(name);
        let Some(inner) = after.strip_prefix("::") else {
            found.push(path);
            return after;
        };
        rest = inner;
    }
    while !rest.starts_with('}') {
        rest = read_tree(&rest[1..], path.clone(), found).trim_start_matches(|letter| letter != ',' && letter != '}');
    }
    &rest[1..]
}

/// The paths in `code` that start with `start`.
fn paths<'c>(code: &'c str, start: &str) -> Vec<Vec<&'c str>> {
    let mut found = Vec::new();
    for (at, _) in code.match_indices(&format!("{start}::")) {
        if !code[..at].ends_with(|letter| is_in_name(letter) || letter == ':' || letter == '$') {
            read_tree(&code[at..], Vec::new(), &mut found);
        }
    }
    found
}

/// The code of each module below `folder`, without comments and tests.
fn sources(folder: &Path) -> BTreeMap<Module, String> {
    let mut sources: BTreeMap<Module, String> = BTreeMap::new();
    for path in WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path()) {
        let inner = path.strip_prefix(folder).unwrap().with_extension("");
        let steps = inner.iter().filter_map(|step| step.to_str()).filter(|step| !["mod", "lib", "main"].contains(step));
        let module: Module = steps.map(str::to_owned).collect();
        if path.extension().is_some_and(|it| it == "rs") && !module.iter().any(|it| it == "generated" || it == "tests")
        {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            sources
                .entry(module)
                .or_default()
                .extend(lines.filter(|it| !it.trim().starts_with("//")).flat_map(|it| [it, "\n"]));
        }
    }
    sources
}

/// The module that `path`, written in `module`, leads to. A name that a folder hands on belongs to where it comes from.
fn home(sources: &BTreeMap<Module, String>, module: &Module, path: &[&str]) -> Module {
    let mut here = module.clone();
    for &step in path {
        let inner = [&here[..], &[step.to_owned()]].concat();
        match step {
            "crate" => here.clear(),
            "super" => drop(here.pop()),
            _ if sources.contains_key(&inner) => here = inner,
            _ => {
                let own = sources.get(&here).map_or("", String::as_str).replace("use self::", "use ");
                let hands_on = |child: &&Module| {
                    child.split_last().is_some_and(|(name, parent)| {
                        parent == here && paths(&own, name).iter().any(|path| path.last() == Some(&step))
                    })
                };
                return sources.keys().find(hands_on).cloned().unwrap_or(here);
            }
        }
    }
    here
}

/// For each module, the siblings that it or a module inside it uses.
fn imports(sources: &BTreeMap<Module, String>) -> Imports {
    let mut imports = Imports::new();
    for (module, code) in sources {
        for path in [paths(code, "crate"), paths(code, "super")].concat() {
            let target = home(sources, module, &path);
            if let Some(fork) = module.iter().zip(&target).position(|(own, other)| own != other) {
                imports.entry(module[..=fork].to_vec()).or_default().insert(target[..=fork].to_vec());
            }
        }
    }
    imports
}

/// The modules that are left when those that import none of the rest, or that none imports, are taken away again and again.
fn tangled(mut imports: Imports) -> Vec<String> {
    loop {
        let is_outside = |(module, used): &(&Module, &BTreeSet<Module>)| {
            !used.iter().any(|it| imports.contains_key(it)) || !imports.values().any(|others| others.contains(*module))
        };
        let Some((module, _)) = imports.iter().find(is_outside) else { break };
        imports.remove(&module.clone());
    }
    imports.keys().map(|module| module.join("::")).collect()
}

#[test]
fn no_two_modules_import_each_other() {
    let workspace = Path::new(&std::env::var("CARGO_MANIFEST_DIR").unwrap()).join("..");
    let folders = ["", "crates", "examples"].map(|parent| std::fs::read_dir(workspace.join(parent)).unwrap());
    let crates: Vec<PathBuf> =
        folders.into_iter().flatten().map(|it| it.unwrap().path()).filter(|it| it.join("src").is_dir()).collect();
    assert!(crates.len() > 20);
    let mut cycles: Vec<String> = Vec::new();
    for folder in crates {
        let mut imports = imports(&sources(&folder.join("src")));
        imports.retain(|module, _| {
            !(folder.ends_with(MUTUAL_BY_DESIGN.0) && MUTUAL_BY_DESIGN.1.contains(&module.join("::").as_str()))
        });
        cycles.extend(
            tangled(imports).iter().map(|module| format!("{}: {module}", folder.file_name().unwrap().display())),
        );
    }
    assert_eq!(cycles, [""; 0]);
}

#[test]
fn a_cycle_is_noticed_at_any_depth_and_through_a_re_export() {
    let cycles = |last: &str| {
        let files = [
            ("", "pub use low::{Base, other};"),
            ("high", "use crate::{low::inner::{A, B as C}, Base};"),
            ("low", "pub use self::inner::Thing;"),
            ("low::inner", "fn f() { super::leaf::g() }"),
            ("low::leaf", last),
        ];
        let module = |path: &str| path.split("::").filter(|step| !step.is_empty()).map(str::to_owned).collect();
        tangled(imports(&files.into_iter().map(|(path, code)| (module(path), code.to_owned())).collect()))
    };
    assert_eq!(cycles("use crate::Base;"), [""; 0]);
    assert_eq!(cycles("use super::Thing;"), ["low::inner", "low::leaf"]);
    assert_eq!(cycles("use super::super::high::Top;"), ["high", "low"]);
}
