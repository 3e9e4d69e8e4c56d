//! The inside of the `dxschema` command. It is a library only so that the benchmarks can build it, and is not stable.

#![doc(hidden)]

mod arguments;
pub mod batch;
pub mod buffers;
mod commands;
pub mod containers;
pub mod edits;
pub mod excerpt;
pub mod files;
pub mod findings;
pub mod folders;
mod help;
pub mod hlsl_file;
mod json;
mod pdbs;
mod policy;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
pub use dxschema_text::terminal as text;

/// Inspect, edit, reflect and validate compiled Direct3D shaders.
#[derive(Parser)]
#[command(name = "dxschema", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

const AFTER_HELP: &str = "`dxschema help COMMAND` shows a command's options, with examples. `@FILE` takes arguments from a file.

Exit status: 0 for yes or done; 1 for no (malformed input, an error finding, a difference); 2 if the command could not run.";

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
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct CannotRun(pub String);

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let command = help::grouped(Cli::command());
    let parse = |words| Cli::from_arg_matches(&command.clone().get_matches_from(words)).unwrap_or_else(|it| it.exit());
    let error = match arguments::expand(std::env::args_os(), &command).and_then(|words| parse(words).command.run()) {
        Ok(Answer::Yes) => return ExitCode::SUCCESS,
        Ok(Answer::No) => return ExitCode::from(1),
        Err(error) => error,
    };
    match error.downcast_ref::<excerpt::Rendered>() {
        Some(rendered) => note(&rendered.0),
        None => fail(&describe(&error)),
    }
    ExitCode::from(if error.is::<CannotRun>() { 2 } else { 1 })
}

/// An error with its causes. One of the library's already says what its own cause does.
pub fn describe(error: &anyhow::Error) -> String {
    let shown = error.chain().position(|cause| cause.is::<dxschema_runtime::Error>()).map_or(usize::MAX, |at| at + 1);
    error.chain().take(shown).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

/// Writes a line to standard error.
pub fn note(message: &str) {
    // There is nowhere left to report a failure to write here.
    let _ = writeln!(anstream::stderr(), "{message}");
}

/// Writes an error to standard error.
pub fn fail(message: &str) {
    note(&format!("{} {}", text::paint(text::ERROR, "error:"), text::printable(message)));
}

/// Writes a warning to standard error.
pub fn warn(message: &str) {
    note(&format!("{} {}", text::paint(text::WARNING, "warning:"), text::printable(message)));
}

/// Treats a reader that has left, as `head` does, as success, so that the exit status stays the command's answer.
fn unless_pipe_closed(result: std::io::Result<()>) -> std::io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}
