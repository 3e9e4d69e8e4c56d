//! Reads a project file, and checks its pipelines with shaders of our own.

#![no_main]

use std::path::{Path, PathBuf};

use dxschema_project::{Error, Project};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/renderer/shaders");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut project = match Project::parse(bytes, Project::FILE_NAME) {
        Ok(project) => project,
        Err(Error::Mistake(mistake)) => return assert!(!mistake.to_string().is_empty()),
        Err(other) => panic!("{other} has no place"),
    };
    // A mutated path could name any file on the machine.
    let confine = |path: &mut PathBuf| *path = Path::new(FOLDER).join(path.file_name().unwrap_or("none".as_ref()));
    project.shaders.clear();
    project.hlsl.include_folders.clear();
    for pipeline in &mut project.pipelines {
        pipeline.stages.iter_mut().for_each(confine);
        pipeline.root_signature.iter_mut().for_each(|root| confine(&mut root.path));
    }
    let report = project.check();
    assert_eq!(report.checked.iter().filter(|it| it.pipeline.is_some()).count(), project.pipelines.len());
});
