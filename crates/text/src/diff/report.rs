//! The result of comparing two containers.

use std::fmt;

use anstyle::{AnsiColor, Style};

use crate::terminal::{FAINT, GOOD, listed, paint, printable, unstyled};

/// How many parts a footnote names.
const MOST_NAMED: usize = 24;
const REMOVED: Style = AnsiColor::Red.on_default();

/// What a change is about. It is displayed as a word such as `root-signature`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Topic {
    /// The stage, the shader model or the entry point's name.
    Target,
    /// The settings of an entry point, such as its thread group.
    Settings,
    /// The optional features that a device needs.
    Features,
    /// Resources, and the members of buffers.
    Bindings,
    /// Inputs and outputs.
    Signatures,
    /// A library's functions, subobjects and records.
    Library,
    /// The root signature.
    RootSignature,
    /// The program's instructions.
    Code,
    /// Any other field of a part, a whole part, or the container around them.
    Parts,
    /// The kind of digest.
    Digest,
}

impl fmt::Display for Topic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Target => "target",
            Self::Settings => "settings",
            Self::Features => "features",
            Self::Bindings => "bindings",
            Self::Signatures => "signatures",
            Self::Library => "library",
            Self::RootSignature => "root-signature",
            Self::Code => "code",
            Self::Parts => "parts",
            Self::Digest => "digest",
        })
    }
}

/// One difference.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// What it is about.
    pub topic: Topic,
    /// A sentence. Names in it are as the files have them, so escape it for a terminal.
    pub message: String,
    /// For changed code, each run of lines of the listing. A line starts with `-` if it was removed, `+` if it was
    /// added, and otherwise a space.
    pub hunks: Vec<Vec<String>>,
}

impl Change {
    fn styled(&self) -> String {
        let line = |line: &String| match line.as_bytes().first() {
            Some(b'-') => format!("  {}\n", paint(REMOVED, printable(line))),
            Some(b'+') => format!("  {}\n", paint(GOOD, printable(line))),
            _ => format!("  {}\n", printable(line)),
        };
        let hunks: Vec<String> = self.hunks.iter().map(|hunk| hunk.iter().map(line).collect()).collect();
        format!("{}\n{}", printable(&self.message), hunks.join(&format!("  {}\n", paint(FAINT, "…"))))
    }
}

/// What changed between two containers. It is displayed as `dxschema diff` prints it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Whether the two have the same bytes.
    pub is_identical: bool,
    /// The differences in meaning.
    pub changes: Vec<Change>,
    /// The parts with fields that were left out, because they only repeat a change.
    pub echoes: Vec<String>,
    /// What is only laid out in another way.
    pub layouts: Vec<String>,
    /// What could not be compared by meaning, and why.
    pub warnings: Vec<String>,
    /// The topics whose changes are listed by meaning.
    explained: Vec<Topic>,
}

impl Report {
    /// Whether the two mean the same, however they are laid out.
    pub fn is_same(&self) -> bool {
        self.changes.is_empty()
    }

    /// The text with a terminal's colours.
    pub fn styled(&self) -> String {
        let mut out: String = self.changes.iter().map(Change::styled).collect();
        let (echoes, layouts) = (listed(&self.echoes, MOST_NAMED), listed(&self.layouts, MOST_NAMED));
        let footnotes = [
            (!echoes.is_empty()).then(|| format!("These changes also show in {echoes}; --all lists the fields.")),
            match (self.is_same(), layouts.is_empty()) {
                _ if self.is_identical => Some("The containers are identical.".to_owned()),
                (true, true) => Some("The meaning is the same. Only the bytes of two wrong digests differ.".to_owned()),
                (true, false) => Some(format!("The meaning is the same. Only the layout differs: {layouts}.")),
                (false, false) => Some(format!("The layout differs too: {layouts}.")),
                (false, true) => None,
            },
        ];
        out.extend(footnotes.into_iter().flatten().map(|footnote| paint(FAINT, footnote) + "\n"));
        out
    }

    pub(super) fn add(&mut self, topic: Topic, messages: impl IntoIterator<Item = String>) {
        self.changes.extend(messages.into_iter().map(|message| Change { topic, message, hunks: Vec::new() }));
    }

    /// Adds changes that make the fields which repeat their topic needless.
    pub(super) fn explain(&mut self, topic: Topic, messages: Vec<String>) {
        self.explained.extend((!messages.is_empty() && !self.explains(topic)).then_some(topic));
        self.add(topic, messages);
    }

    /// Adds the changes in a program's listing. If there are none, its bitcode can differ only in metadata or encoding.
    #[cfg(feature = "shader")]
    pub(super) fn add_instructions(&mut self, changes: Option<Vec<Change>>) {
        let code = self.changes.iter_mut().find(|change| change.topic == Topic::Code);
        match (changes, code) {
            (Some(none), Some(code)) if none.is_empty() => code.message += "; its instructions are the same",
            (changes, _) => self.changes.extend(changes.into_iter().flatten()),
        }
    }

    pub(super) fn explains(&self, topic: Topic) -> bool {
        self.explained.contains(&topic)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&unstyled(&self.styled()))
    }
}
