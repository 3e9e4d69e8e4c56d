//! `dxschema report`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use dxschema_report::{Entry, Options};
use dxschema_shader::Shader;

use crate::batch::{self, Batch};
use crate::files::{self, Output};
use crate::folders::{self, Candidate};
use crate::pdbs::Pdbs;
use crate::text::listed;
use crate::{Answer, CannotRun, containers};

/// Write one self-contained HTML page about a shader or a build
///
/// The page opens offline. It shows what `validate` finds, but the exit status is 0 whenever it was written.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dxschema report lit_ps.dxil --pdb build/pdbs --source -o lit_ps.html
  dxschema report build/shaders --against yesterday/shaders -o shaders.html")]
pub struct Args {
    /// Containers, PDBs, folders to search for containers, or `-` for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Show what changed since this earlier shader or folder. Files are matched by their paths below the folders
    #[arg(long, value_name = "PATH")]
    against: Option<PathBuf>,
    /// Put the source text into the page, for everyone who gets it to read
    #[arg(long, aliases = ["sources", "embed-source"])]
    source: bool,
    #[command(flatten)]
    pdbs: Pdbs,
    /// Where the page goes, or `-` for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

/// A file of the build, of the earlier one, or of both.
struct Item {
    name: String,
    new: Option<Candidate>,
    old: Option<Candidate>,
}

pub fn run(args: &Args) -> Result<Answer> {
    let mut options = Options::default();
    options.title = listed(args.paths.iter().map(|path| last_name(path)), 3);
    (options.against, options.embed_source) = (args.against.as_deref().map(last_name), args.source);
    let page = match batch::single(&args.paths).filter(|_| !args.against.as_deref().is_some_and(folders::is_folder)) {
        Some(path) => one(args, path, &options)?,
        None => many(args, &options)?,
    };
    files::write(&args.output, page.as_bytes())?;
    Ok(Answer::Yes)
}

/// The page will be passed around, so it names no folder of this machine.
fn last_name(path: &Path) -> String {
    let whole = std::path::absolute(path).unwrap_or_default();
    whole
        .file_name()
        .filter(|_| !files::is_stream(path))
        .map_or_else(|| files::label(path), |name| name.to_string_lossy().into_owned())
}

fn one(args: &Args, path: &Path, options: &Options) -> Result<String> {
    args.against.iter().try_for_each(|against| containers::one_from_standard_input(path, against))?;
    let open = |path: &Path| anyhow::Ok(args.pdbs.attach(path, containers::open(path)?));
    let (shader, name) = (open(path)?, last_name(path));
    let entry = match &args.against {
        Some(against) => Entry::against(&name, &shader, Some(&open(against)?)),
        None => Entry::new(&name, &shader),
    };
    Ok(dxschema_report::page(&[entry], options, |_| Some(shader.clone())))
}

fn many(args: &Args, options: &Options) -> Result<String> {
    if let Some(file) = args.against.as_deref().filter(|path| !folders::is_folder(path)) {
        bail!(CannotRun(format!("several shaders are compared with a folder, but {} is none", files::label(file))));
    }
    let mut earlier: BTreeMap<PathBuf, Candidate> =
        args.against.iter().flat_map(|path| folders::by_inner_path(path)).collect();
    let mut items = Vec::new();
    for path in &args.paths {
        for (inner, new) in folders::by_inner_path(path) {
            let is_named_twice = args.paths.len() > 1 && folders::is_folder(path);
            let name = if is_named_twice { Path::new(&last_name(path)).join(&inner) } else { inner.clone() };
            let old = earlier.remove(&name).or_else(|| earlier.remove(&inner));
            items.push(Item { name: name.to_string_lossy().into_owned(), new: Some(new), old });
        }
    }
    if args.paths.iter().all(|path| folders::is_folder(path)) {
        items.extend(earlier.into_iter().map(|(name, old)| Item {
            name: name.to_string_lossy().into_owned(),
            new: None,
            old: Some(old),
        }));
    }
    let (output, mut done) = (Output::from(args.output.clone()), Vec::new());
    let work = |&at: &usize| Some((at, items[at].entry(args).transpose()?));
    Batch::new(&output, false).run(&Vec::from_iter(0..items.len()), None, work, |result, _| done.push(result))?;
    let (places, entries): (Vec<usize>, Vec<Result<Entry>>) = done.into_iter().unzip();
    let entries = entries.into_iter().collect::<Result<Vec<Entry>>>()?;
    if entries.is_empty() {
        bail!(CannotRun("there is no container in the folders given".to_owned()));
    }
    Ok(dxschema_report::page(&entries, options, |at| open(args, items[places[at]].new.as_ref()).ok()?))
}

impl Item {
    /// `None` if it is no container. A damaged one is an entry, and only one that cannot be read at all an error.
    fn entry(&self, args: &Args) -> Result<Option<Entry>> {
        let old = match open(args, self.old.as_ref()) {
            Err(error) if error.is::<CannotRun>() => return Err(error),
            old => old.unwrap_or_default(),
        };
        Ok(match open(args, self.new.as_ref()) {
            Err(error) if error.is::<CannotRun>() => return Err(error),
            Err(error) => Some(Entry::unreadable(&self.name, &error.to_string())),
            Ok(None) => old.map(|old| Entry::removed(&self.name, &old)),
            Ok(Some(new)) if args.against.is_some() => Some(Entry::against(&self.name, &new, old.as_ref())),
            Ok(Some(new)) => Some(Entry::new(&self.name, &new)),
        })
    }
}

fn open(args: &Args, candidate: Option<&Candidate>) -> Result<Option<Shader>> {
    let Some(candidate) = candidate else { return Ok(None) };
    Ok(candidate.read()?.map(Shader::from_vec).transpose()?.map(|shader| args.pdbs.attach(&candidate.path, shader)))
}
