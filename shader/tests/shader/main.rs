//! Tests of reflection, flags and assembling on the cases. One binary, because linking is the slow part.

mod mesa;
mod structured;

use std::path::{Path, PathBuf};

use serde_json::Value;

/// Each container in a folder of the cases, with its bytes and its entry in `expected.json`.
fn cases(folder: &str) -> impl Iterator<Item = (PathBuf, Vec<u8>, Value)> {
    let answers: Value = serde_json::from_slice(&case(&format!("{folder}/expected.json"))).unwrap();
    corpus::case_files(folder, &["dxil"]).into_iter().map(move |path| {
        let answer = answers[path.file_name().unwrap().to_str().unwrap()].clone();
        assert!(answer.is_object(), "{path:?} has no answer");
        let bytes = case(&path);
        (path, bytes, answer)
    })
}

fn case(path: &(impl AsRef<Path> + ?Sized)) -> Vec<u8> {
    std::fs::read(corpus::cases().join(path)).unwrap()
}
