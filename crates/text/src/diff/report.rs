//! The result of comparing two containers.

use std::fmt;

use anstyle::{AnsiColor, Style};

use crate::terminal::{FAINT, GOOD, HEADING, grouped, listed, paint, printable, unstyled};

/// How many parts a footnote names.
const MOST_NAMED: usize = 24;
/// How many lines of the source lead the text.
const MOST_LINES: usize = 5;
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
    /// added, and otherwise a space. One that starts with ` ; ` names the line of the source that the next changes come from.
    pub hunks: Vec<Vec<String>>,
}

impl Change {
    fn styled(&self) -> String {
        let line = |line: &String| match line.as_bytes().first() {
            Some(b'-') => format!("  {}\n", paint(REMOVED, printable(line))),
            Some(b'+') => format!("  {}\n", paint(GOOD, printable(line))),
            _ if line.starts_with(" ; ") => format!("  {}\n", paint(FAINT, printable(line))),
            _ => format!("  {}\n", printable(line)),
        };
        let hunks: Vec<String> = self.hunks.iter().map(|hunk| hunk.iter().map(line).collect()).collect();
        format!("{}\n{}", printable(&self.message), hunks.join(&format!("  {}\n", paint(FAINT, "…"))))
    }
}

/// A cost that differs. It is displayed as `samples 11 → 19`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CostChange {
    /// What JSON calls it, such as `tex_norm`.
    pub key: &'static str,
    /// What people call it, such as `samples`.
    pub name: String,
    /// The earlier figure.
    pub old: u64,
    /// The later figure.
    pub new: u64,
}

impl fmt::Display for CostChange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {} → {}", self.name, grouped(self.old), grouped(self.new))
    }
}

/// A line of the source that has become more instructions, or fewer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LineChange {
    /// Such as `blur.hlsl:12`: where the later source has it, or else the earlier.
    pub place: String,
    /// What it says, if both shaders have their source.
    pub text: Option<String>,
    /// Its instructions in the earlier shader.
    pub old: u64,
    /// Those in the later one.
    pub new: u64,
}

impl LineChange {
    /// How many instructions it has become more.
    pub fn growth(&self) -> i64 {
        self.new.cast_signed() - self.old.cast_signed()
    }
}

/// What changed between two containers. It is displayed as `dxschema diff` prints it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Whether the two have the same bytes.
    pub is_identical: bool,
    /// The costs that differ, instructions first.
    pub costs: Vec<CostChange>,
    /// The lines of the source that account for them, the greatest change first. Both shaders need debug information.
    pub lines: Vec<LineChange>,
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

    /// How many instructions the later shader has more.
    pub fn growth(&self) -> i64 {
        let instructions = self.costs.iter().find(|cost| cost.key == "instructions");
        instructions.map_or(0, |cost| cost.new.cast_signed() - cost.old.cast_signed())
    }

    /// The text with a terminal's colours.
    pub fn styled(&self) -> String {
        let mut out = String::new();
        out.extend((!self.costs.is_empty()).then(|| paint(HEADING, listed(&self.costs, usize::MAX)) + "\n"));
        for line in self.lines.iter().take(MOST_LINES) {
            let text = line.text.as_deref().map(|text| format!("  {}", paint(FAINT, printable(text))));
            out += &format!("  {:+6} from {}{}\n", line.growth(), printable(&line.place), text.unwrap_or_default());
        }
        out.extend(self.changes.iter().map(Change::styled));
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
