//! Works through many files on all processors, and writes what is said about each in their order.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressFinish};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::files::{self, Output};
use crate::folders::{self, Candidate};
use crate::text::counted;
use crate::{Answer, CannotRun, containers};

/// The files whose results are held at once, to be written in order.
const HELD: usize = 512;

/// That many threads, or one for each processor.
pub fn threads(jobs: Option<NonZero<usize>>) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, NonZero::get).min(HELD)).build();
    Ok(pool.map_err(|error| CannotRun(format!("cannot start threads: {error}")))?)
}

/// An output that is written as the work goes on. A file is still written whole, at the end.
pub struct Batch<'a> {
    output: &'a Output,
    is_json: bool,
    text: String,
}

impl<'a> Batch<'a> {
    /// For lines of JSON, or else for styled text.
    pub fn new(output: &'a Output, is_json: bool) -> Self {
        Self { output, is_json, text: String::new() }
    }

    /// Runs `work` on `jobs` threads, or on one for each processor. `gather` gets its results in order, and appends
    /// their text.
    pub fn run<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        jobs: Option<NonZero<usize>>,
        work: impl Fn(&T) -> Option<R> + Sync,
        mut gather: impl FnMut(R, &mut String),
    ) -> Result<()> {
        let pool = threads(if items.len() > 1 { jobs } else { Some(NonZero::<usize>::MIN) })?;
        // It draws only if standard error is a terminal.
        let bar = ProgressBar::new(items.len() as u64).with_finish(ProgressFinish::AndClear);
        let counted_work = |item| {
            let result = work(item);
            bar.inc(1);
            result
        };
        items.chunks(HELD).try_for_each(|held| {
            let results: Vec<R> = pool.install(|| held.par_iter().with_max_len(4).filter_map(counted_work).collect());
            bar.suspend(|| {
                results.into_iter().for_each(|result| gather(result, &mut self.text));
                if files::is_stream(self.output.path()) { self.flush() } else { Ok(()) }
            })
        })
    }

    /// The text that is still to be written, for results that had to wait for all others.
    pub fn text(&mut self) -> &mut String {
        &mut self.text
    }

    /// Writes what is left and, unless the output is JSON, `summary`.
    pub fn finish(mut self, summary: &str) -> Result<()> {
        self.text.push_str(if self.is_json { "" } else { summary });
        self.flush()
    }

    fn flush(&mut self) -> Result<()> {
        let text = std::mem::take(&mut self.text);
        if self.is_json { self.output.plain(&text) } else { self.output.styled(&text) }
    }
}

/// What a command says about one of many files.
pub enum Said {
    /// Styled lines, which name the file.
    Text(String),
    /// An object, which gets the key `file` and a line of its own.
    Json(Value),
}

/// The one file that `paths` name, unless they name several or a folder.
pub fn single(paths: &[PathBuf]) -> Option<&PathBuf> {
    paths.first().filter(|path| paths.len() == 1 && !folders::is_folder(path))
}

/// Writes what `describe` says about each container that `paths` name or hold, given its label and its bytes.
pub fn describe_each(
    paths: &[PathBuf],
    output: &Output,
    is_json: bool,
    describe: impl Fn(&str, &[u8]) -> Result<(Said, Answer)> + Sync,
) -> Result<Answer> {
    let work = |candidate: &Candidate| {
        let (label, file) = (files::label(&candidate.path), candidate.read().transpose()?);
        let said = file.and_then(|file| describe(&label, &containers::out_of_pdb(file)?));
        Some(Outcome::new(&candidate.path.to_string_lossy(), &label, said, is_json))
    };
    let (mut batch, mut tally) = (Batch::new(output, is_json), Tally::default());
    batch.run(&folders::candidates(paths), None, work, |outcome, text| tally.add(outcome, text))?;
    tally.finish(batch, "")
}

/// How the work on one file ended.
pub struct Outcome {
    text: String,
    answer: Answer,
    /// The message of an error, and whether it says nothing about the file's content.
    failure: Option<(String, bool)>,
}

impl Outcome {
    /// JSON names the file `file`, and messages `label`.
    pub fn new(file: &str, label: &str, said: Result<(Said, Answer)>, is_json: bool) -> Self {
        let line = |mut object: Value| {
            if let Some(keys) = object.as_object_mut() {
                keys.shift_insert(0, "file".to_owned(), file.into());
            }
            crate::json::line(&object)
        };
        match said {
            Ok((Said::Text(text), answer)) => Self { text, answer, failure: None },
            Ok((Said::Json(object), answer)) => Self { text: line(object), answer, failure: None },
            Err(error) => {
                let (reason, is_unreadable) = (crate::describe(&error), error.is::<CannotRun>());
                let text = if is_json { line(json!({"error": reason})) } else { String::new() };
                let message = if reason.contains(label) { reason } else { format!("{label}: {reason}") };
                Self { text, answer: Answer::No, failure: Some((message, is_unreadable)) }
            }
        }
    }
}

/// The outcomes so far.
#[derive(Default)]
pub struct Tally {
    /// How many there are.
    pub files: usize,
    /// How many were a no, or failed.
    pub noes: usize,
    unreadable: usize,
}

impl Tally {
    /// Counts an outcome, appends its text and reports its failure.
    pub fn add(&mut self, outcome: Outcome, text: &mut String) {
        text.push_str(&outcome.text);
        self.files += 1;
        self.noes += usize::from(outcome.answer == Answer::No);
        if let Some((message, is_unreadable)) = outcome.failure {
            self.unreadable += usize::from(is_unreadable);
            crate::fail(&message);
        }
    }

    /// Ends the output with `summary`. The answer is yes if every file's was.
    pub fn finish(&self, batch: Batch<'_>, summary: &str) -> Result<Answer> {
        if self.files == 0 {
            bail!(CannotRun("there is no container in the folders given".to_owned()));
        }
        batch.finish(summary)?;
        if self.unreadable > 0 {
            bail!(CannotRun(format!("{} could not be read", counted(self.unreadable, "file"))));
        }
        Ok((self.noes == 0).into())
    }
}
