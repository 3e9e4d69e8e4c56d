//! The inside of the `dxschema` command. It is a library only so that fuzz targets can call it, and is not stable.

#![doc(hidden)]

pub mod buffers;
mod commands;
pub mod containers;
mod decoded;
pub mod excerpt;
pub mod files;
pub mod findings;
pub mod folders;
pub mod hlsl_file;
pub mod text;
pub mod yaml;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;

/// Inspect, edit, reflect and validate compiled Direct3D shaders.
#[derive(Parser)]
#[command(name = "dxschema", version, after_help = EXIT_STATUS)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

const EXIT_STATUS: &str = "Exit status: 0 for yes or done; 1 for no (malformed input, an error finding, a \
                           difference); 2 if the command could not run.";

/// What a command that ran to its end has to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Exit status 0.
    Yes,
    /// Exit status 1. The command has already said why.
    No,
}

impl From<bool> for Answer {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

/// A failure that says nothing about the input, such as bad usage or an unreadable file: exit status 2.
#[derive(Debug)]
pub struct CannotRun(pub String);

impl std::fmt::Display for CannotRun {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for CannotRun {}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let error = match Cli::parse().command.run() {
        Ok(Answer::Yes) => return ExitCode::SUCCESS,
        Ok(Answer::No) => return ExitCode::from(1),
        Err(error) => error,
    };
    let message = match error.downcast_ref::<excerpt::Rendered>() {
        Some(rendered) => rendered.to_string(),
        None => format!("{} {}", text::paint(text::ERROR, "error:"), text::printable(&format!("{error:#}"))),
    };
    note(&message);
    ExitCode::from(if error.is::<CannotRun>() { 2 } else { 1 })
}

/// Writes a line to standard error.
pub fn note(message: &str) {
    // There is nowhere left to report a failure to write here.
    let _ = writeln!(anstream::stderr(), "{message}");
}

/// Writes a warning to standard error.
pub fn warn(message: &str) {
    note(&format!("{} {}", text::paint(text::WARNING, "warning:"), text::printable(message)));
}

/// Treats a reader that has left, as `head` does, as success, so that the exit status stays the command's answer.
fn unless_pipe_closed(result: std::io::Result<()>) -> std::io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}
