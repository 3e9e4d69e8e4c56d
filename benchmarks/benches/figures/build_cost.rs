//! What depending on `dxschema` adds to a clean build.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::measure::Process;

const FEATURES: [&str; 15] = [
    "", "layout", "codec", "macros", "dxil", "fxc", "hlsl", "text", "host", "shader", "builder", "project", "report",
    "include", "full",
];

pub fn clean_builds() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    for features in FEATURES.map(|feature| if feature.is_empty() { "[]".to_owned() } else { format!("['{feature}']") })
    {
        let folder = tempfile::tempdir().unwrap();
        let manifest = folder.path().join("Cargo.toml");
        let dependency = format!(
            "dxschema = {{ path = '{}', default-features = false, features = {features} }}",
            root.join("crates/dxschema").display()
        );
        let package = "package = { name = 'user', edition = '2024' }\nlib.path = 'lib.rs'";
        fs::write(&manifest, format!("{package}\n[workspace]\n[dependencies]\n{dependency}\n")).unwrap();
        fs::write(folder.path().join("lib.rs"), "").unwrap();
        fs::copy(root.join("Cargo.lock"), folder.path().join("Cargo.lock")).unwrap();
        let cargo = |words: &str| Process::new(env!("CARGO")).words(words).arg("--manifest-path").arg(&manifest);

        let tree = String::from_utf8(cargo("tree --prefix none --edges normal,build").output()).unwrap();
        let crates: BTreeSet<Vec<&str>> = tree.lines().skip(1).map(|line| line.split(' ').take(2).collect()).collect();
        let seconds = cargo("build").arg("--target-dir").arg(folder.path().join("target")).processor_seconds();
        println!("features = {features}: {} crates, {seconds:.0} s of one core", crates.len());
    }
}
