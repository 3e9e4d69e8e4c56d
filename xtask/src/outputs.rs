//! Which file is made from what.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use dxschema_codegen::Options;
use dxschema_codegen::project::Tables;

use crate::lock;
use crate::tree::{self, Wanted};

/// Tables about the inside of DXIL, which only the shader crate uses.
const SHADER_TABLES: &str = "shader/tables";

/// Every generated file, as it should be.
pub fn generate(root: &Path) -> Result<Wanted> {
    let builtin = Tables::builtin()?;
    let shader = Tables::load(&table_files(&root.join(SHADER_TABLES))?)?;
    let mut wanted = Wanted::default();
    wanted.folder("runtime/src/generated", builtin.modules(&Options::default().runtime("crate")?));
    wanted.folder("shader/src/generated", shader.modules(&Options::default().runtime("dxschema")?));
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
