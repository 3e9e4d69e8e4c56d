//! Lists `tables/container/*.toml` for embedding, so that a new table file needs no other edit.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=tables/container");
    let mut names: Vec<String> = Vec::new();
    for entry in fs::read_dir("tables/container")? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(".toml").map(str::to_owned));
    }
    names.sort();
    let entry = |name: &String| {
        format!(
            "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/tables/container/\", {name:?}, \".toml\"))),"
        )
    };
    let list = format!("&[{}]", names.iter().map(entry).collect::<String>());
    fs::write(PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("tables.rs"), list)
}
