//! A file and the files that it includes.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use dxschema_diagnostic::decode_lossy;

use crate::{Error, MAX_SOURCE_SIZE, Resolver, Result, Span};

/// The text of one file and, once it has been read, of all that it includes.
///
/// A [`Span`] counts bytes through these texts one after another, starting with the first file's.
/// [`locate`](Self::locate) turns it into a file and a place there.
///
/// ```
/// use std::collections::HashMap;
/// use dxschema_hlsl::{self as hlsl, Options, Sources};
///
/// let files = HashMap::from([("common/frame.hlsli".into(), "cbuffer Frame { flaot time; };")]);
/// let mut sources = Sources::new("lit.hlsl", b"#include <frame.hlsli>").with_includes(files, ["common"]);
/// let error = hlsl::read_sources(&mut sources, &Options::default())?.constant_buffers().unwrap_err();
/// assert_eq!(sources.locate(error.span()).to_string(), "common/frame.hlsli:1:17");
/// # Ok::<(), hlsl::Error>(())
/// ```
pub struct Sources {
    files: Vec<SourceFile>,
    resolver: Option<Box<dyn Resolver>>,
    folders: Vec<PathBuf>,
    /// The position in `files` of each name that the resolver has given.
    known: HashMap<PathBuf, usize>,
    /// The names in each folder that was listed, by their spelling in lower case.
    listings: HashMap<PathBuf, HashMap<String, BTreeSet<OsString>>>,
    pub(crate) warnings: Vec<Error>,
}

pub(crate) struct SourceFile {
    pub path: PathBuf,
    pub text: Arc<str>,
    /// Where its spans start.
    pub start: usize,
}

impl Sources {
    /// The file that was read from `path`, which need not exist. Like the files that it includes, it is UTF-8 or
    /// UTF-16, and stray bytes are replaced.
    pub fn new(path: impl Into<PathBuf>, bytes: &[u8]) -> Self {
        Self::of_text(path.into(), decode_lossy(bytes).into())
    }

    fn of_text(path: PathBuf, text: Arc<str>) -> Self {
        let files = vec![SourceFile { path, text, start: 0 }];
        let (folders, known, listings, warnings) = Default::default();
        Self { files, resolver: None, folders, known, listings, warnings }
    }

    /// Follows `#include` through `resolver`. `folders` are those of DXC's `-I`.
    #[must_use]
    pub fn with_includes(
        mut self,
        resolver: impl Resolver + 'static,
        folders: impl IntoIterator<Item = impl Into<PathBuf>>,
    ) -> Self {
        self.known.extend(resolver.find(&self.files[0].path).map(|name| (name, 0)));
        Self { resolver: Some(Box::new(resolver)), folders: folders.into_iter().map(Into::into).collect(), ..self }
    }

    /// The text of the first file.
    pub fn text(&self) -> &str {
        &self.files[0].text
    }

    /// The path of each file, starting with the first.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| &*file.path)
    }

    /// The first few `#warning` directives that the last reading met.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// An error or a warning with its file, line and column, for a caller that shows no excerpt.
    pub fn explain(&self, error: &Error) -> dxschema_runtime::Error {
        let help = error.help().map(|help| format!("; {help}")).unwrap_or_default();
        let said = format!("{}: {error}{help}", self.locate(error.span()));
        dxschema_runtime::Error::malformed(said).of_kind(error.kind()).caused_by(error.clone())
    }

    /// Where `span` is. One that runs on into another file is cut short.
    pub fn locate(&self, span: Span) -> Location<'_> {
        let file = &self.files[self.files.partition_point(|file| file.start <= span.start) - 1];
        let inside = |at: usize| (at.max(span.start) - file.start).min(file.text.len());
        Location { path: &file.path, text: &file.text, range: inside(span.start)..inside(span.end) }
    }

    pub(crate) fn file(&self, index: usize) -> &SourceFile {
        &self.files[index]
    }

    pub(crate) fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    /// The path of each file that `name` would mean in `folder` if letter case did not count, as on Windows.
    pub(crate) fn in_any_case(&mut self, folder: &Path, name: &Path) -> Vec<PathBuf> {
        /// Links could multiply the paths at every step.
        const MOST_PATHS: usize = 16;
        let Some(resolver) = &self.resolver else { return Vec::new() };
        let lower = |name: &OsStr| name.to_string_lossy().to_lowercase();
        let list = |folder: &PathBuf| {
            let mut listing = HashMap::<_, BTreeSet<_>>::new();
            for name in resolver.list(folder) {
                listing.entry(lower(&name)).or_default().insert(name);
            }
            listing
        };
        let mut paths = vec![folder.to_owned()];
        for step in name.components() {
            let onwards = |path: PathBuf| {
                let Component::Normal(wanted) = step else { return vec![path.join(step)] };
                let found = self.listings.entry(path.clone()).or_insert_with_key(list).get(&lower(wanted));
                found.into_iter().flatten().map(|name| path.join(name)).collect()
            };
            paths = paths.into_iter().flat_map(onwards).take(MOST_PATHS).collect();
        }
        let mut seen = HashSet::new();
        paths.retain(|path| resolver.find(path).is_some_and(|name| seen.insert(name)));
        paths
    }

    /// The position of the file at `path`, if there is one. It is read once. `include` is blamed for a failure.
    pub(crate) fn load(&mut self, path: PathBuf, include: Span) -> Result<Option<usize>> {
        let Some(resolver) = &self.resolver else { return Ok(None) };
        let Some(name) = resolver.find(&path) else { return Ok(None) };
        if let Some(&index) = self.known.get(&name) {
            return Ok(Some(index));
        }
        let unreadable = |error| Error::new(include, format!("cannot read {}: {error}", path.display()));
        let text = decode_lossy(&resolver.read(&name).map_err(unreadable)?).into();
        // One spare position keeps the end of a file apart from the start of the next.
        let start = self.files.last().map_or(0, |last| last.start + last.text.len() + 1);
        let file = SourceFile { path, text, start };
        file.check_size(include)?;
        self.known.insert(name, self.files.len());
        self.files.push(file);
        Ok(Some(self.files.len() - 1))
    }
}

/// Text without a path, which can include nothing.
impl From<&str> for Sources {
    fn from(text: &str) -> Self {
        Self::of_text(PathBuf::new(), text.into())
    }
}

impl fmt::Debug for Sources {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.paths()).finish()
    }
}

impl SourceFile {
    /// Fails if this file and those before it are too large together.
    pub fn check_size(&self, blamed: Span) -> Result<()> {
        if self.start + self.text.len() <= MAX_SOURCE_SIZE {
            return Ok(());
        }
        let what = if self.start == 0 { "the source is" } else { "the source and its includes are" };
        Err(Error::limit(blamed, format!("{what} larger than the limit of {} MiB", MAX_SOURCE_SIZE >> 20)))
    }
}

/// A place in one file. It displays as `path:line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location<'a> {
    /// The path by which the file was first reached.
    pub path: &'a Path,
    /// The file's whole text.
    pub text: &'a str,
    /// The bytes in that text.
    pub range: Range<usize>,
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let before = self.text.get(..self.range.start).unwrap_or_default();
        let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
        let line = dxschema_diagnostic::line_at(self.text, self.range.start);
        match self.path.as_os_str().is_empty() {
            true => write!(formatter, "line {line}, column {column}"),
            false => write!(formatter, "{}:{line}:{column}", self.path.display()),
        }
    }
}
