//! The inside of the `dxschema` command. It is a library only so that Python and the benchmarks can call it, and is not stable.

#![doc(hidden)]

mod arguments;
mod batch;
pub mod buffers;
mod commands;
mod containers;
mod edits;
mod excerpt;
mod files;
mod findings;
mod folders;
mod help;
mod hlsl_file;
mod json;
mod pdbs;
mod policy;
mod wildcards;

use std::ffi::OsString;
use std::io::{ErrorKind, Write};

use clap::{CommandFactory, FromArgMatches, Parser};
use dxschema_text::terminal as text;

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
pub(crate) enum Answer {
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
pub(crate) struct CannotRun(pub String);

/// Runs a command line, which starts with the program's name, and gives the exit status.
pub fn run(words: impl IntoIterator<Item = OsString>) -> u8 {
    let command = Cli::command();
    let answer = arguments::expand(words, &command).and_then(|words| {
        let words = if cfg!(windows) { wildcards::expand(words) } else { words };
        let names_command = words.get(1).is_some_and(|word| command.find_subcommand(word).is_some());
        let command = if names_command { command } else { help::grouped(command) };
        Cli::from_arg_matches(&command.try_get_matches_from(words)?)?.command.run()
    });
    let error = match answer {
        Ok(Answer::Yes) => return 0,
        Ok(Answer::No) => return 1,
        Err(error) => error,
    };
    // Help and the version come this way too.
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        let is_printed = unless_pipe_closed(usage.print()).is_ok();
        return if is_printed && !usage.use_stderr() { 0 } else { 2 };
    }
    match error.downcast_ref::<excerpt::Rendered>() {
        Some(rendered) => note(&rendered.0),
        None => fail(&describe(&error)),
    }
    if error.is::<CannotRun>() { 2 } else { 1 }
}

/// An error with its causes. One of the library's already says what its own cause does.
fn describe(error: &anyhow::Error) -> String {
    let shown = error.chain().position(|cause| cause.is::<dxschema_runtime::Error>()).map_or(usize::MAX, |at| at + 1);
    error.chain().take(shown).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

/// Writes a line to standard error.
fn note(message: &str) {
    // There is nowhere left to report a failure to write here.
    let _ = writeln!(anstream::stderr(), "{message}");
}

/// Writes an error to standard error.
fn fail(message: &str) {
    note(&format!("{} {}", text::paint(text::ERROR, "error:"), text::printable(message)));
}

/// Writes a warning to standard error.
fn warn(message: &str) {
    note(&format!("{} {}", text::paint(text::WARNING, "warning:"), text::printable(message)));
}

/// Treats a reader that has left, as `head` does, as success, so that the exit status stays the command's answer.
fn unless_pipe_closed(result: std::io::Result<()>) -> std::io::Result<()> {
    const ERROR_PIPE_NOT_CONNECTED: i32 = 233;
    match result {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        Err(error) if cfg!(windows) && error.raw_os_error() == Some(ERROR_PIPE_NOT_CONNECTED) => Ok(()),
        other => other,
    }
}
