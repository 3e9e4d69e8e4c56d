//! Makes one edit to many files.

use std::collections::HashMap;
use std::path::{Path, PathBuf, is_separator};

use anyhow::{Result, bail};
use dxschema_shader::{Shader, Strictness};

use super::report;
use crate::batch::{self, Batch, Outcome, Said, Tally};
use crate::files::{self, Output};
use crate::folders::{self, Candidate};
use crate::text::{counted, printable};
use crate::{Answer, CannotRun, containers, note};

/// Writes what `edit` makes of one file to `output`, or of several files and folders into the folder `output`.
///
/// `after` may say more about each input whose result was written.
pub fn each(
    paths: &[PathBuf],
    output: &Output,
    strictness: Strictness,
    edit: impl Fn(&Shader) -> dxschema_runtime::Result<Shader> + Sync,
    after: impl Fn(&Path, &Shader),
) -> Result<Answer> {
    let finish = |path: &Path, output: &Output, input: &Shader, edited: dxschema_runtime::Result<Shader>| {
        report::write(output, path, edited).inspect(|_| after(path, input))
    };
    let names_folder = folders::is_folder(output.path()) || output.path().to_string_lossy().ends_with(is_separator);
    if let Some(path) = batch::single(paths).filter(|_| !names_folder) {
        let input = containers::open(path)?.with_strictness(strictness);
        return finish(path, output, &input, edit(&input));
    }
    let work = |(candidate, target): &(Candidate, PathBuf)| {
        let input =
            candidate.read().transpose()?.and_then(|file| Ok(Shader::from_vec(file)?.with_strictness(strictness)));
        Some((candidate.path.clone(), target.clone(), input.map(|input| (edit(&input), input))))
    };
    let (listing, mut tally) = (Output::from(PathBuf::from("-")), Tally::default());
    let mut batch = Batch::new(&listing, false);
    batch.run(&targets(paths, output.path())?, None, work, |(path, target, result), text| {
        let label = files::label(&path);
        let written = result.and_then(|(edited, input)| {
            if let Ok(edited) = &edited {
                target.parent().into_iter().try_for_each(files::create_folder)?;
                edited.notes().findings.first().into_iter().for_each(|_| note(&format!("{}:", printable(&label))));
            }
            finish(&path, &target.into(), &input, edited)
        });
        tally.add(Outcome::new(&label, &label, written.map(|answer| (Said::Text(String::new()), answer)), false), text);
    })?;
    tally.finish(batch, &format!("wrote {} of {}\n", tally.files - tally.noes, counted(tally.files, "file")))
}

/// Each input with its output: a named file goes into `folder`, and one from a folder keeps its path below that.
fn targets(paths: &[PathBuf], folder: &Path) -> Result<Vec<(Candidate, PathBuf)>> {
    if files::is_stream(folder) || folder.is_file() || paths.iter().any(|path| files::is_stream(path)) {
        bail!(CannotRun("several files or a folder need a folder for their outputs; name one with -o".to_owned()));
    }
    let real = |path: &Path| path.canonicalize().ok();
    let (mut targets, mut sources) = (Vec::new(), HashMap::new());
    for path in paths {
        let root = if folders::is_folder(path) { path } else { path.parent().unwrap_or(path) };
        // What an earlier run wrote into a folder inside this one is no input.
        let inner =
            real(folder).zip(real(root)).and_then(|(folder, root)| Some(folder.strip_prefix(root).ok()?.to_owned()));
        let inner = inner.filter(|inner| !inner.as_os_str().is_empty());
        for candidate in folders::candidates(std::slice::from_ref(path)) {
            let below = candidate.path.strip_prefix(root).unwrap_or(&candidate.path).to_owned();
            if inner.as_ref().is_some_and(|inner| below.starts_with(inner)) || !candidate.may_be_container() {
                continue;
            }
            let target = folder.join(below);
            if let Some(other) = sources.insert(target.clone(), candidate.path.clone()) {
                let [first, second, target] = [&other, &candidate.path, &target].map(|path| files::label(path));
                bail!(CannotRun(format!("{first} and {second} would both be written to {target}")));
            }
            targets.push((candidate, target));
        }
    }
    // In place is fine, but not in the place of another input.
    let inputs: HashMap<_, _> = targets.iter().filter_map(|(it, _)| Some((real(&it.path)?, &it.path))).collect();
    for (candidate, target) in &targets {
        if let Some(other) =
            real(target).filter(|it| Some(it) != real(&candidate.path).as_ref()).and_then(|it| inputs.get(&it))
        {
            bail!(CannotRun(format!(
                "the output of {} would replace the input {}",
                files::label(&candidate.path),
                files::label(other)
            )));
        }
    }
    Ok(targets)
}
