//! Finds and reads a schema's files, following imports.

pub mod node;

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use toml::de::DeTable;

use crate::mistakes::{Error, Mistakes, Span};
use crate::source::Source;
use node::{Node, Value};

/// The built-in tables, by file name without `.toml`.
const BUILTIN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/tables.rs"));

/// Of a schema's text, with all that it imports but the built-in tables.
const MAX_SIZE: usize = 16 << 20;
const MAX_IMPORT_DEPTH: usize = 32;
const MAX_FILES: usize = 1024;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity {
    Builtin(&'static str),
    File(PathBuf),
}

/// Reads files, each once.
#[derive(Default)]
pub struct Loader {
    pub sources: Vec<Source>,
    /// The parsed TOML of each source.
    pub documents: Vec<Value>,
    pub mistakes: Mistakes,
    loaded: HashMap<Identity, usize>,
    importing: Vec<usize>,
    /// The bytes of text that count towards the limit.
    size: usize,
}

impl Loader {
    /// A loader that has read these files from disk.
    pub fn with_files(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let mut loader = Self::default();
        for path in paths.iter().map(AsRef::as_ref) {
            loader.read(path).map_err(|error| Error::plain(&unreadable(path, &error)))?;
        }
        Ok(loader)
    }

    /// Loads every built-in table.
    pub fn all_builtin(&mut self) -> Vec<usize> {
        BUILTIN.iter().map(|&(stem, text)| self.builtin(stem, text)).collect()
    }

    fn builtin(&mut self, stem: &'static str, text: &str) -> usize {
        let identity = Identity::Builtin(stem);
        match self.loaded.get(&identity) {
            Some(&file) => file,
            None => self.add(Some(identity), Path::new(&format!("tables/{stem}.toml")), text),
        }
    }

    fn read(&mut self, path: &Path) -> io::Result<usize> {
        let identity = Identity::File(fs::canonicalize(path)?);
        if let Some(&file) = self.loaded.get(&identity) {
            return Ok(file);
        }
        let mut bytes = Vec::new();
        File::open(path)?.take((MAX_SIZE - self.size) as u64 + 1).read_to_end(&mut bytes)?;
        self.count(bytes.len())?;
        Ok(self.add(Some(identity), path, &dxschema_diagnostic::decode(&bytes).map_err(io::Error::other)?))
    }

    /// Loads text as if it were the file at `path`.
    pub fn text(&mut self, path: &Path, text: &str) -> Result<usize, Error> {
        self.count(text.len()).map_err(|error| Error::plain(&unreadable(path, &error)))?;
        Ok(self.add(None, path, text))
    }

    fn count(&mut self, bytes: usize) -> io::Result<()> {
        let what = if self.size == 0 { "it is" } else { "it makes the schema" };
        if self.size + bytes > MAX_SIZE {
            // No further file is worth reading.
            self.size = MAX_SIZE;
            return Err(io::Error::other(format!("{what} larger than the limit of {} MiB", MAX_SIZE >> 20)));
        }
        self.size += bytes;
        Ok(())
    }

    fn add(&mut self, identity: Option<Identity>, path: &Path, text: &str) -> usize {
        let file = self.sources.len();
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        self.sources.push(Source {
            label: path.display().to_string(),
            named: path.to_owned(),
            stem: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            path: if let Some(Identity::File(path)) = &identity { Some(path.clone()) } else { None },
            builtin: matches!(identity, Some(Identity::Builtin(_))),
            text: text.to_owned(),
            visible: BTreeSet::from([file]),
        });
        self.loaded.extend(identity.map(|identity| (identity, file)));
        let document = self.parse(file, text);
        let root = Node::root(&document, file, &self.mistakes);
        let names = root.get("import").map(Node::elements).unwrap_or_default();
        let imports: Vec<(String, Span)> =
            names.iter().filter_map(|name| Some((name.string()?.to_owned(), name.span))).collect();
        self.documents.push(document);

        self.importing.push(file);
        for (name, span) in imports {
            for imported in self.import(&name, span, path) {
                if let Some(first) = self.importing.iter().position(|&open| open == imported) {
                    let cycle = self.importing[first..].iter().chain([&imported]);
                    let labels: Vec<&str> = cycle.map(|&open| self.sources[open].label.as_str()).collect();
                    self.mistakes
                        .report(span, format!("the imports form a cycle: {}", labels.join(" -> ")))
                        .help("move what the files share into a file of its own");
                }
                let visible = self.sources[imported].visible.clone();
                self.sources[file].visible.extend(visible);
            }
        }
        self.importing.pop();
        file
    }

    fn parse(&self, file: usize, text: &str) -> Value {
        let (table, errors) = DeTable::parse_recoverable(text);
        let mut reported_to = 0;
        for error in errors {
            let range = error.span().unwrap_or_default();
            // The parser complains several times about one broken line.
            if range.start >= reported_to {
                let span = Span { file, start: range.start, end: range.end };
                let (before, rest) = text.split_at_checked(range.start).unwrap_or((text, ""));
                let line_length = rest.find('\n');
                let line_start = before.rfind('\n').map_or(0, |at| at + 1);
                let line = &text[line_start..line_length.map_or(text.len(), |length| range.start + length)];
                let mistake = self.mistakes.report(span, format!("invalid TOML: {}", error.message()));
                if line.contains('\u{a0}') {
                    mistake.help("this line has a no-break space, which is no space to TOML");
                }
                reported_to = line_length.map_or(usize::MAX, |length| range.start + length + 1);
            }
        }
        Value::table(table.get_ref(), file)
    }

    fn import(&mut self, name: &str, span: Span, importer: &Path) -> Vec<usize> {
        let builtin_stem = match name.strip_prefix("builtin:") {
            None if self.sources[span.file].builtin => name.strip_suffix(".toml"),
            stem => stem,
        };
        let file = if name == "builtin" {
            return self.all_builtin();
        } else if let Some(stem) = builtin_stem {
            match BUILTIN.iter().find(|(known, _)| *known == stem) {
                Some(&(stem, text)) => Some(self.builtin(stem, text)),
                None => self.mistakes.unknown(span, "built-in table", stem, BUILTIN.iter().map(|table| table.0)).none(),
            }
        } else if self.importing.len() >= MAX_IMPORT_DEPTH {
            self.mistakes.report(span, format!("imports nest deeper than the limit of {MAX_IMPORT_DEPTH}")).none()
        } else if self.sources.len() >= MAX_FILES {
            self.mistakes.report(span, format!("the schema has more than the limit of {MAX_FILES} files")).none()
        } else {
            let path = importer.with_file_name(name);
            match self.read(&path) {
                Ok(file) => Some(file),
                Err(error) => self.mistakes.report(span, unreadable(&path, &error)).none(),
            }
        };
        file.into_iter().collect()
    }
}

pub fn unreadable(path: &Path, error: &io::Error) -> String {
    format!("cannot read {}: {error}", path.display())
}
