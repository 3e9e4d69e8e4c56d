//! `cargo xtask regenerate [--check]`: brings all that is made from the tables up to date.

#[cfg(test)]
mod layers;
mod lock;
mod outputs;
mod tree;
mod views;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let check = match arguments.iter().map(String::as_str).collect::<Vec<&str>>()[..] {
        ["regenerate"] => false,
        ["regenerate", "--check"] => true,
        _ => {
            eprintln!("usage: cargo xtask regenerate [--check]");
            return ExitCode::from(2);
        }
    };
    match regenerate(check) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error:#}");
            ExitCode::FAILURE
        }
    }
}

fn regenerate(check: bool) -> Result<()> {
    // Read at run time, so that a copied `target` folder does not write into the checkout that it came from.
    let own_folder = std::env::var("CARGO_MANIFEST_DIR")?;
    let root = Path::new(&own_folder).parent().unwrap_or(Path::new("."));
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
