//! Starts the command and collects what it did.

use std::ffi::OsStr;
use std::io::Write;
use std::process::{Command, Stdio};

pub use corpus::*;
use snapbox::{IntoData, assert_data_eq};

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

/// Compares a whole output with what the test has stored. With `SNAPSHOTS=overwrite` in the environment, it stores it.
#[track_caller]
pub fn snapshot(output: &str, stored: impl IntoData) {
    assert_data_eq!(without_folders(output), stored.raw());
}

/// `output` with only the names of files, since their folders differ between machines.
fn without_folders(output: &str) -> String {
    let roots = [cases(), corpus(), fixtures(), std::env::temp_dir()].map(|root| root.display().to_string());
    let shorten = |word: &str| match roots.iter().find_map(|root| word.find(root)) {
        Some(at) => {
            let name = word[at..].rsplit(['/', '\\']).next().unwrap_or_default();
            // A temporary file has six random letters.
            let rest = name.strip_prefix(".tmp").and_then(|rest| rest.get(6..));
            format!("{}{}", &word[..at], rest.map_or_else(|| name.to_owned(), |rest| format!("temporary{rest}")))
        }
        None => word.to_owned(),
    };
    output.split_inclusive(char::is_whitespace).map(shorten).collect()
}
