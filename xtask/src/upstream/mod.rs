//! `cargo xtask upstream PATH`: what a checkout of DXC or LLVM has that the tables lack, or have otherwise.
//!
//! Nothing of the checkout is run. Only names and numbers are taken from it, never its wording.

mod dxc;
mod enums;
mod llvm;
mod operations;
#[cfg(test)]
mod tests;
mod text;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail};
use dxschema_codegen::project::{Row, Tables};

use crate::outputs;

/// The project's own tables.
struct Ours(Vec<Tables>);

impl Ours {
    fn rows(&self, name: &str) -> Result<Vec<Row<'_>>> {
        self.0.iter().find_map(|tables| tables.rows(name)).with_context(|| format!("the tables have no `{name}`"))
    }
}

/// A paragraph for each difference between the tables below `root` and a checkout.
pub fn differences(root: &Path, checkout: &Path) -> Result<Vec<String>> {
    let ours = Ours(outputs::all_tables(root)?);
    if checkout.join(dxc::CONSTANTS).exists() {
        let operations = operations::differences(&ours, &dxc::operations(checkout, &ours)?)?;
        let lists = enums::differences(&ours, &dxc::lists(checkout)?)?;
        Ok([operations, lists, rules(&ours, &dxc::rules(checkout)?)].concat())
    } else if checkout.join(llvm::CONSTANTS).exists() {
        let operations = operations::differences(&ours, &llvm::operations(checkout)?)?;
        Ok([operations, enums::differences(&ours, &llvm::lists(checkout)?)?].concat())
    } else {
        bail!("{} has neither DXC's {} nor LLVM's {}", checkout.display(), dxc::CONSTANTS, llvm::CONSTANTS)
    }
}

/// `theirs` are the names of the rules that dxv can report.
fn rules(ours: &Ours, theirs: &BTreeSet<String>) -> Vec<String> {
    let ours: BTreeSet<String> = ours.0.iter().flat_map(Tables::dxv_names).map(str::to_owned).collect();
    let new = theirs.difference(&ours).map(|name| {
        let words = name.rsplit('.').next().unwrap_or(name);
        let id = heck::ToKebabCase::to_kebab_case(words);
        format!("new rule {name}\n  [rule.{id}]\n  dxv = \"{name}\"\n  doc = \"\"")
    });
    new.chain(ours.difference(theirs).map(|name| format!("rule {name} is not reported upstream"))).collect()
}
