//! `dxschema completions`.

use anyhow::Result;
use clap::CommandFactory;

use crate::files::Output;
use crate::{Answer, Cli};

/// Write a script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema completions bash -o ~/.local/share/bash-completion/completions/dxschema
  dxschema completions powershell >> $PROFILE")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Answer> {
    let mut script: Vec<u8> = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "dxschema", &mut script);
    crate::files::write(args.output.path(), &script)?;
    Ok(Answer::Yes)
}
