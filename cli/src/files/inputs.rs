//! Remembers which files this process has read, so that no output replaces one of them.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use same_file::Handle;

use super::is_stream;

/// The inputs by their size. Comparing two files takes opening both, and a folder has too many to keep open.
static INPUTS: Mutex<BTreeMap<u64, OfOneSize>> = Mutex::new(BTreeMap::new());
static MAY_BE_REPLACED: AtomicBool = AtomicBool::new(false);

/// Each is opened only once an output has its size, and then known by a hash of its identity.
#[derive(Default)]
struct OfOneSize {
    unopened: Vec<PathBuf>,
    by_identity: BTreeMap<u64, Vec<PathBuf>>,
}

/// Keeps outputs off a file that a library has read. [`read`](super::read) does this for its own.
pub fn protect(path: &Path) {
    let metadata =
        if is_stream(path) { Handle::stdin().and_then(|it| it.as_file().metadata()) } else { path.metadata() };
    if let Some(file) = metadata.ok().filter(Metadata::is_file) {
        INPUTS
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(file.len())
            .or_default()
            .unopened
            .push(path.to_owned());
    }
}

/// Lets this command write over what it reads, as an edit or a conversion may.
pub fn allow_replacing_inputs() {
    MAY_BE_REPLACED.store(true, Ordering::Relaxed);
}

/// Lets this command write over the one file that it edits, once that has been read.
pub fn allow_replacing(path: &Path) {
    INPUTS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .values_mut()
        .flat_map(|inputs| inputs.by_identity.values_mut().chain([&mut inputs.unopened]))
        .for_each(|paths| paths.retain(|it| it != path));
}

/// Every protected input.
pub(super) fn all() -> Vec<PathBuf> {
    let inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    inputs
        .values()
        .flat_map(|inputs| inputs.by_identity.values().chain([&inputs.unopened]))
        .flatten()
        .cloned()
        .collect()
}

/// The protected input that is the same file as `output`, under whatever name it was read.
pub(super) fn same_as(output: &Handle) -> Option<PathBuf> {
    if MAY_BE_REPLACED.load(Ordering::Relaxed) {
        return None;
    }
    let size = output.as_file().metadata().ok()?.len();
    let open = |path: &Path| if is_stream(path) { Handle::stdin() } else { Handle::from_path(path) };
    let mut inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    let OfOneSize { unopened, by_identity } = inputs.get_mut(&size)?;
    for path in unopened.drain(..) {
        if let Ok(input) = open(&path) {
            by_identity.entry(identity(&input)).or_default().push(path);
        }
    }
    by_identity.get(&identity(output))?.iter().find(|path| open(path).is_ok_and(|input| input == *output)).cloned()
}

fn identity(file: &Handle) -> u64 {
    let mut hasher = DefaultHasher::new();
    file.hash(&mut hasher);
    hasher.finish()
}
