//! Which file is made from what.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use dxschema_codegen::Options;
use dxschema_codegen::project::Tables;

use crate::lock;
use crate::tree::{self, Wanted};

/// The crates with a folder `tables` of their own, which users cannot import.
const CRATES_WITH_TABLES: [&str; 4] = ["dxil", "fxc", "host", "text"];

/// Every generated file, as it should be.
pub fn generate(root: &Path) -> Result<Wanted> {
    let builtin = Tables::builtin()?;
    let shader = Tables::load(&table_files(&root.join("shader/tables"))?)?;
    let mut wanted = Wanted::default();
    wanted.folder("runtime/src/generated", builtin.modules(&Options::default().runtime("crate")?));
    wanted.folder("shader/src/generated", shader.modules(&Options::default().runtime("dxschema")?));
    for name in CRATES_WITH_TABLES.into_iter().filter(|name| root.join(name).join("tables").is_dir()) {
        let tables = Tables::load(&table_files(&root.join(name).join("tables"))?)?;
        wanted.folder(&format!("{name}/src/generated"), tables.modules(&Options::default().runtime("dxschema")?));
    }
    wanted.folder("docs/reference", builtin.reference(&shader));
    wanted.file("generated-tests/tests/downstream/tables.rs", builtin.tests());
    let locked = tree::read(&root.join(lock::PATH))?.unwrap_or_default();
    wanted.file(lock::PATH, lock::update(&locked, [builtin.promises(), shader.promises()].concat())?);
    Ok(wanted)
}

fn table_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files: Vec<PathBuf> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    files.sort();
    Ok(files)
}
