//! Places for source files inside one folder, and the command that compiles them there.

use std::collections::BTreeMap;
use std::path::PathBuf;

use dxschema_diagnostic::quoted;
use dxschema_runtime::{Error, Result};

use super::Sources;

/// Stands for a folder above the compiler's own, whose name is not stored.
const UNKNOWN_FOLDER: &str = "_";

/// The most `..` that a path may start with.
const MOST_PARENTS: usize = 64;

/// Names that Windows takes for devices, whatever their extension. The last two take a digit.
const DEVICES: [&str; 8] = ["con", "prn", "aux", "nul", "conin$", "conout$", "com", "lpt"];

/// The options of DXC that name a file to write.
const OUTPUTS: [&str; 9] = ["Fo", "Fd", "Fc", "Fh", "Fe", "Fi", "Fre", "Frs", "Fsh"];

/// How to write a shader's sources into a folder, and compile them again.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Export {
    /// For each of [`Sources::files`], a relative path that cannot lead out of the folder on any system.
    pub paths: Vec<PathBuf>,
    /// The arguments for the compiler when it runs in that folder, with the main file last.
    pub arguments: Vec<String>,
}

impl Sources {
    /// Gives each file a place, so that includes are still found. Paths that already stay inside the folder are kept.
    ///
    /// It fails if two files would have the same place.
    pub fn export(&self) -> Result<Export> {
        let folders = self.arguments.windows(2).filter(|pair| option(&pair[0]) == Some("I")).map(|pair| &pair[1]);
        let paths = self.files.iter().map(|file| &file.path).chain(folders);
        let depth = paths.map(|path| steps(path).0.unwrap_or(0)).max().unwrap_or(0);
        if depth > MOST_PARENTS {
            return Err(Error::limit(format_args!(
                "a source path goes up more than the limit of {MOST_PARENTS} folders"
            )));
        }
        let (mut paths, mut taken) = (Vec::new(), BTreeMap::new());
        for file in &self.files {
            let mut place = place(&file.path, depth);
            place.extend(place.is_empty().then(|| UNKNOWN_FOLDER.to_owned()));
            let earlier = *taken.entry(place.clone()).or_insert(file);
            if earlier.contents != file.contents {
                return Err(Error::invalid(format_args!(
                    "{} and {} would be one file",
                    quoted(&earlier.path),
                    quoted(&file.path)
                )));
            }
            paths.push(PathBuf::from_iter(place));
        }
        let places: Vec<&Vec<String>> = taken.keys().collect();
        if let Some(pair) = places.windows(2).find(|pair| pair[1].starts_with(pair[0])) {
            return Err(Error::invalid(format_args!(
                "{} would be both a file and a folder",
                quoted(pair[0].join("/"))
            )));
        }
        let before = std::iter::once("").chain(self.arguments.iter().map(String::as_str));
        let argument = |(before, argument): (&str, &String)| match option(before) {
            Some("I") => moved(argument, depth),
            Some(name) if OUTPUTS.contains(&name) => output(argument),
            _ => argument.clone(),
        };
        let main = self.files.first().map(|main| moved(&main.path, depth));
        Ok(Export { paths, arguments: before.zip(&self.arguments).map(argument).chain(main).collect() })
    }
}

fn option(argument: &str) -> Option<&str> {
    argument.strip_prefix(['-', '/'])
}

/// How many folders a path first goes up, unless it is absolute, and where it then goes down.
fn steps(path: &str) -> (Option<usize>, Vec<&str>) {
    let is_absolute = path.starts_with(['/', '\\']) || path.as_bytes().get(1) == Some(&b':');
    let (mut parents, mut steps) = (0, Vec::new());
    for step in path.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." => parents += usize::from(steps.pop().is_none()),
            _ => steps.push(step),
        }
    }
    ((!is_absolute).then_some(parents), steps)
}

/// The compiler's own folder lies `depth` below the one that is written, and the root of every drive in it.
fn place(path: &str, depth: usize) -> Vec<String> {
    let (parents, steps) = steps(path);
    let unknown = std::iter::repeat_n(UNKNOWN_FOLDER, parents.map_or(0, |parents| depth.saturating_sub(parents)));
    unknown.chain(steps).map(harmless).collect()
}

/// A name that means only itself, on Windows too.
fn harmless(name: &str) -> String {
    let name = name.strip_suffix(':').filter(|drive| drive.len() == 1).unwrap_or(name);
    let name = name.replace(|letter: char| letter.is_control() || "<>:\"|?*".contains(letter), "_");
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let is_numbered = |device: &&str| stem.strip_prefix(device).is_some_and(|rest| rest.parse::<u8>().is_ok());
    let is_device = DEVICES[..6].contains(&stem.as_str()) || DEVICES[6..].iter().any(is_numbered);
    format!("{}{name}{}", if is_device { "_" } else { "" }, if name.ends_with(['.', ' ']) { "_" } else { "" })
}

/// A path that needs no change keeps its spelling, since the hash may cover it.
fn moved(path: &str, depth: usize) -> String {
    let place = place(path, depth).join("/");
    match path.trim_start_matches("./").trim_end_matches('/') {
        plain if plain == place && !path.starts_with('/') => path.to_owned(),
        _ if place.is_empty() => ".".to_owned(),
        _ => place,
    }
}

/// The folders of an output do not exist here. A folder alone tells DXC to choose the name.
fn output(path: &str) -> String {
    match path.rsplit(['/', '\\']).next().unwrap_or_default() {
        "" => "./".to_owned(),
        name => harmless(name),
    }
}
