//! Starts the command and collects what it did.

use std::ffi::OsStr;
use std::io::Write;
use std::process::{Command, Stdio};

pub use corpus::*;

pub struct Run {
    pub status: i32,
    pub bytes: Vec<u8>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn expect(self, status: i32) -> Self {
        assert_eq!(self.status, status, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).expect("the output is JSON")
    }
}

pub fn run(arguments: &[&dyn AsRef<OsStr>]) -> Run {
    run_with_input(arguments, b"")
}

/// Runs the words of `line` in `folder`.
pub fn run_in(folder: &std::path::Path, line: &str) -> Run {
    finish(Command::new(env!("CARGO_BIN_EXE_dxschema")).current_dir(folder).args(line.split_whitespace()), b"")
}

pub fn run_with_input(arguments: &[&dyn AsRef<OsStr>], input: &[u8]) -> Run {
    finish(Command::new(env!("CARGO_BIN_EXE_dxschema")).args(arguments.iter().map(|argument| argument.as_ref())), input)
}

fn finish(command: &mut Command, input: &[u8]) -> Run {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A command that fails early closes its input.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    Run {
        status: output.status.code().expect("the command was not killed"),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        bytes: output.stdout,
    }
}
