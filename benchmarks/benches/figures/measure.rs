//! Time, instructions and memory.

use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

/// How long `work` takes once.
pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The fewest seconds that each contender took. They take turns, so that a busy moment falls on all alike. A turn is two
/// runs, so that none pays for what the one before did to the caches.
pub fn race<const N: usize>(rounds: usize, mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            *best = best.min(seconds(&mut *contender)).min(seconds(contender));
        }
    }
    best
}

/// A command line whose output is thrown away.
pub struct Process {
    words: Vec<std::ffi::OsString>,
    /// The highest exit code that means that it did its work.
    highest_code: i32,
}

impl Process {
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        Self { words: vec![program.as_ref().into()], highest_code: 0 }
    }

    /// This program again, with the argument that chooses the work for callgrind to count.
    pub fn itself(work: &str) -> Self {
        Self::new(env::current_exe().unwrap()).arg(work)
    }

    /// `dxschema` with some words.
    pub fn dxschema(words: &str) -> Self {
        let process = Self::new(env!("CARGO_BIN_EXE_dxschema")).words(words);
        // Findings are `validate`'s work, not its failure.
        Self { highest_code: words.starts_with("validate").into(), ..process }
    }

    pub fn arg(mut self, word: impl AsRef<OsStr>) -> Self {
        self.words.push(word.as_ref().into());
        self
    }

    /// Adds the arguments that spaces separate.
    pub fn words(self, words: &str) -> Self {
        words.split(' ').fold(self, Self::arg)
    }

    /// Runs it under the tool that `prefix` names, if any.
    fn execute(&self, prefix: &[&str], stdout: Stdio) -> Vec<u8> {
        let mut words = prefix.iter().map(OsStr::new).chain(self.words.iter().map(AsRef::as_ref));
        let program = words.next().unwrap();
        let output = Command::new(program).args(words).stdout(stdout).output();
        let output = output.unwrap_or_else(|error| panic!("cannot run {}: {error}", program.display()));
        let has_worked = output.status.code().is_some_and(|code| code <= self.highest_code);
        assert!(has_worked, "{:?} failed: {}", self.words, String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    pub fn run(&self) {
        self.execute(&[], Stdio::null());
    }

    pub fn succeeds(&self) -> bool {
        Command::new(&self.words[0]).args(&self.words[1..]).output().is_ok_and(|output| output.status.success())
    }

    pub fn output(&self) -> Vec<u8> {
        self.execute(&[], Stdio::piped())
    }

    /// The report that a tool writes to the file named after `file_option`.
    fn report(&self, tool: &[&str], file_option: &str) -> String {
        let file = tempfile::NamedTempFile::new().unwrap();
        self.execute(&[tool, &[&format!("{file_option}={}", file.path().display())]].concat(), Stdio::null());
        fs::read_to_string(file).unwrap()
    }

    /// Callgrind's count, for the whole process unless `options` say otherwise.
    pub fn instructions(&self, options: &[&str]) -> f64 {
        let report = self.report(&[&["valgrind", "--tool=callgrind"], options].concat(), "--callgrind-out-file");
        report.lines().find_map(|line| line.strip_prefix("totals: ")?.parse().ok()).expect("callgrind gives a total")
    }

    /// Callgrind's count inside one function, which must not be inlined.
    pub fn instructions_in(&self, function: &str) -> f64 {
        let count = self.instructions(&[&format!("--toggle-collect=*{function}")]);
        assert!(count > 0.0, "callgrind has not found `{function}`");
        count
    }

    /// The seconds that it and its children kept a processor busy, from GNU `time`. Other load changes them little.
    pub fn processor_seconds(&self) -> f64 {
        let report = self.report(&["time", "--quiet", "--format=%U %S"], "--output");
        report.split_whitespace().map(|part| part.parse::<f64>().expect("`time` gives numbers")).sum()
    }

    /// The peak of resident memory in MB, from GNU `time`.
    pub fn megabytes(&self) -> f64 {
        let report = self.report(&["time", "--quiet", "--format=%M"], "--output");
        report.trim().parse::<f64>().expect("`time` gives a number") * 1024.0 / 1e6
    }
}
