//! What `cargo xtask dist` ships, and a C++ client of it.

use std::path::Path;

use crate::commands::size;
use crate::measure::Process;

pub fn client() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let (libraries, client) = (folder.path().join("lib"), folder.path().join("walk"));
    let xtask = Process::new(env!("CARGO")).words("run --package xtask --manifest-path").arg(root.join("Cargo.toml"));
    xtask.words("-- dist --out").arg(folder.path()).run();
    for file in ["lib/libdxschema.so", "bin/dxschema"] {
        println!("{file}: {:.1} MB", size(&folder.path().join(file)) as f64 / 1e6);
    }

    let package = libraries.join("pkgconfig/dxschema.pc");
    let flags = Process::new("pkg-config").words("--cflags --libs DirectX-Headers").arg(package).output();
    let compiler = Process::new("c++").words("-O2 -std=c++17").arg(root.join("crates/c/tests/walk.cpp"));
    compiler.words(str::from_utf8(&flags).unwrap().trim()).arg("-o").arg(&client).run();

    let files = corpus::case_files("operations", &["dxil"]);
    let bytes: u64 = files.iter().map(|path| size(path)).sum();
    let instructions = files.iter().fold(Process::new(client), Process::arg).instructions(&[]);
    println!("walk.cpp on {} containers: {:.0} instructions a byte", files.len(), instructions / bytes as f64);
}
