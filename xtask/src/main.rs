//! `cargo xtask regenerate [--check]`: brings all that is made from the tables up to date.
//! `cargo xtask upstream PATH`: compares the tables with a checkout of DXC or LLVM.
//! `cargo xtask dist --out DIR`: packages the C library.

mod dist;
mod header;
#[cfg(test)]
mod layers;
mod lock;
mod outputs;
mod tree;
mod upstream;
mod views;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<&str>>()[..] {
        ["regenerate"] => regenerate(false),
        ["regenerate", "--check"] => regenerate(true),
        ["upstream", checkout] => upstream(Path::new(checkout)),
        ["dist", ref options @ ..] => match dist::Options::parse(options) {
            Some(options) => root().and_then(|root| dist::run(&root, &options)),
            None => return usage(),
        },
        _ => return usage(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error:#}");
            ExitCode::FAILURE
        }
    }
}

fn usage() -> ExitCode {
    eprintln!(
        "usage: cargo xtask regenerate [--check]
       cargo xtask upstream PATH
       cargo xtask dist --out DIR [--profile dev] [--target TRIPLE]"
    );
    ExitCode::from(2)
}

/// Read at run time, so that a copied `target` folder does not write into the checkout that it came from.
fn root() -> Result<PathBuf> {
    let own_folder = std::env::var("CARGO_MANIFEST_DIR")?;
    Ok(Path::new(&own_folder).parent().unwrap_or(Path::new(".")).to_owned())
}

fn upstream(checkout: &Path) -> Result<()> {
    let differences = upstream::differences(&root()?, checkout)?;
    differences.iter().for_each(|difference| println!("{difference}"));
    if !differences.is_empty() {
        bail!("differences from {}: {}", checkout.display(), differences.len());
    }
    eprintln!("the tables agree with {}", checkout.display());
    Ok(())
}

fn regenerate(check: bool) -> Result<()> {
    let root = &root()?;
    let changes = tree::changes(root, &outputs::generate(root)?)?;
    for change in &changes {
        if check {
            eprintln!("{change}\n{}", change.difference());
        } else {
            change.apply(root)?;
            eprintln!("{} {}", change.verb(), change.path.display());
        }
    }
    if check && !changes.is_empty() {
        bail!("generated files disagree with the tables; run `cargo xtask regenerate`");
    }
    Ok(())
}
