//! Which file is made from what.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use dxschema_codegen::Options;
use dxschema_codegen::project::Tables;

use crate::tree::{self, Wanted};
use crate::{header, lock, views};

/// The folders of `schema/tables` that users cannot import: each with its crate, and the title of its reference.
const OWN_TABLES: [(&str, &str, Option<&str>); 6] = [
    ("rules", "validate", None),
    ("root_signature", "root-signature", None),
    ("reflect", "reflect", Some("What follows from a program")),
    ("hlsl", "hlsl", Some("Reading HLSL")),
    ("dxil", "dxil", Some("DXIL modules")),
    ("fxc", "fxc", Some("FXC's programs")),
];

const INTRODUCTION: &str = "Integers are little-endian, and offsets and sizes are bytes. A field's offset counts from the \
                            start of its record or block. [Rules](rules.md) lists every check. The programs inside have \
                            pages of their own: [DXIL](dxil/README.md) and [FXC's](fxc/README.md). So do \
                            [reading HLSL](hlsl/README.md) and [what follows from a program](reflect/README.md).";

/// Every generated file, as it should be.
pub fn generate(root: &Path) -> Result<Wanted> {
    let builtin = Tables::builtin()?;
    let mut wanted = Wanted::default();
    wanted.folder("runtime/src/generated", builtin.modules(&Options::default().runtime("crate")?));
    wanted.folder("docs/reference", builtin.reference("Format reference", INTRODUCTION));
    wanted.file("generated-tests/tests/downstream/tables.rs", builtin.tests());
    wanted.file(header::PATH, header::generate(root, &builtin)?);
    for (name, text) in builtin.python() {
        wanted.file(Path::new("crates/python/dxschema").join(name), text);
    }
    let (mut sets, mut facts) = (Vec::new(), lock::facts(&builtin, ""));
    for (name, home, title) in OWN_TABLES {
        let tables = Tables::load(&table_files(&root.join("schema/tables").join(name))?)?;
        wanted.folder(
            &format!("crates/{home}/src/generated"),
            tables.modules(&Options::default().runtime("dxschema_runtime")?),
        );
        if let Some(title) = title {
            let pages = tables.reference(title, &format!("A page for each table in `schema/tables/{name}`."));
            wanted.folder(&format!("docs/reference/{name}"), pages);
        }
        if name == "dxil" {
            wanted.file(views::PATH, views::text(&tables)?);
        }
        facts.extend(lock::facts(&tables, &format!("{name} ")));
        sets.push(tables);
    }
    sets.push(builtin);
    wanted.file("docs/reference/rules.md", Tables::rules_page(&sets));
    let locked = tree::read(&root.join(lock::PATH))?.unwrap_or_default();
    wanted.file(lock::PATH, lock::update(&locked, &facts)?);
    Ok(wanted)
}

/// The built-in tables, and those of each folder.
pub fn all_tables(root: &Path) -> Result<Vec<Tables>> {
    let own =
        OWN_TABLES.iter().map(|(name, ..)| Ok(Tables::load(&table_files(&root.join("schema/tables").join(name))?)?));
    std::iter::once(Ok(Tables::builtin()?)).chain(own).collect()
}

fn table_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files: Vec<PathBuf> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    files.sort();
    Ok(files)
}
