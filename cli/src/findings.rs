//! Shows what checks have found, in the form that the user chose.

use anyhow::Result;
use dxschema_runtime::Finding;
use dxschema_text::findings as forms;
use serde_json::{Value, json};

use crate::batch::Batch;
use crate::files::Output;
use crate::text::{ERROR, GOOD, counted, paint};

/// Whether none is an error.
pub fn are_ok(findings: &[Finding]) -> bool {
    !findings.iter().any(Finding::is_error)
}

/// A finding for people, where the file that it is about goes without saying.
pub fn line(finding: &Finding) -> String {
    forms::styled(None, finding)
}

const JSON: &str = r#"Print JSON: the same as `--format json`

{"file", "ok", "findings": [{"rule", "severity", "message", "dxv": its name for the rule, "part", "field",
                            "function", "instruction", "source": {"file", "line", "column"}}]}

The keys after `message` may be null. `link` has no `file`, and `check` adds `pipeline` to a pipeline's line."#;

/// How findings are written.
#[derive(clap::Args)]
pub struct Style {
    /// Print JSON: the same as `--format json`
    #[arg(long, conflicts_with = "format", long_help = JSON)]
    json: bool,
    /// The form of the findings
    #[arg(long, value_name = "FORM", default_value = "plain")]
    format: Format,
    /// Where they go.
    #[command(flatten)]
    pub output: Output,
}

/// A form of findings.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For people
    Plain,
    /// An object for each thing that is checked
    Json,
    /// One SARIF 2.1.0 log, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// Lines that MSBuild and Visual Studio list as errors and warnings
    Msbuild,
}

impl Style {
    /// The form that was chosen.
    pub fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }

    /// An output that takes what a [`Report`] writes.
    pub fn batch(&self) -> Batch<'_> {
        Batch::new(&self.output, matches!(self.format(), Format::Json | Format::Sarif))
    }
}

/// The findings so far, of a command that checks one thing after another.
pub struct Report {
    format: Format,
    /// How many things were checked.
    pub checked: usize,
    /// How many of them have an error.
    pub failed: usize,
    warnings: usize,
    /// SARIF is one document, so its findings wait until the end.
    held: Vec<(String, Finding)>,
}

impl Report {
    /// One with nothing in it.
    pub fn new(style: &Style) -> Self {
        Self { format: style.format(), checked: 0, failed: 0, warnings: 0, held: Vec::new() }
    }

    /// Counts what was found in `file`, and appends its lines to `text`. In JSON they follow the keys of `subject`.
    pub fn add(&mut self, file: &str, mut subject: Value, findings: Vec<Finding>, text: &mut String) {
        self.checked += 1;
        self.failed += usize::from(!are_ok(&findings));
        self.warnings += findings.iter().filter(|finding| !finding.is_error()).count();
        let form = match self.format {
            Format::Json => {
                (subject["ok"], subject["findings"]) = (json!(are_ok(&findings)), forms::json(&findings));
                return text.push_str(&crate::json::line(&subject));
            }
            Format::Sarif => return self.held.extend(findings.into_iter().map(|finding| (file.to_owned(), finding))),
            Format::Plain => forms::styled,
            Format::Github => forms::github,
            Format::Msbuild => forms::msbuild,
        };
        text.extend(findings.iter().map(|finding| form(Some(file), finding) + "\n"));
    }

    /// Ends the output. For people, that is a line about what was checked: each kind's noun, its failures and its count.
    pub fn finish(&self, style: &Style, batch: Batch<'_>, kinds: &[(&str, usize, usize)]) -> Result<()> {
        let describe = |&(noun, failed, all): &(&str, usize, usize)| match self.failed {
            0 => counted(all, noun),
            _ => format!("{failed} of {}", counted(all, noun)),
        };
        let all = kinds.iter().map(describe).collect::<Vec<_>>().join(" and ");
        let warnings =
            if self.warnings > 0 { format!(", {}", counted(self.warnings, "warning")) } else { String::new() };
        match (self.format, self.failed) {
            (Format::Sarif, _) => style.output.json(&forms::sarif(self.held.iter().map(|(file, it)| (&**file, it)))),
            (Format::Plain, 0) => batch.finish(&format!("{} {all} checked{warnings}\n", paint(GOOD, "ok:"))),
            (Format::Plain, _) => batch.finish(&format!("{} {all}{warnings}\n", paint(ERROR, "failed:"))),
            _ => batch.finish(""),
        }
    }
}
