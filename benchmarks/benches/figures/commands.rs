//! The command, as a whole process.

use std::fs;
use std::path::{Path, PathBuf};

use crate::measure::{Process, race, seconds};

const OBJ2YAML: &str = "obj2yaml-22";
const YAML2OBJ: &str = "yaml2obj-22";

pub fn size(path: &Path) -> u64 {
    fs::metadata(path).unwrap().len()
}

/// The containers of the corpus, from the smallest to the largest.
pub fn by_size(folder: &str) -> Vec<PathBuf> {
    let mut files = corpus::corpus_files(folder, &["dxil", "dxbc"]);
    files.sort_by_key(|path| size(path));
    files
}

fn lines(output: &[u8]) -> impl Iterator<Item = &str> {
    str::from_utf8(output).unwrap().lines()
}

pub fn validate() {
    let folder = corpus::corpus().join("dxc");
    let report = Process::dxschema("validate --json").arg(&folder).output();
    let file = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["file"].as_str().unwrap().into();
    let files: Vec<PathBuf> = lines(&report).map(file).collect();
    let bytes: u64 = files.iter().map(|path| size(path)).sum();
    let instructions = Process::dxschema("validate").arg(&folder).instructions(&[]);
    println!("{} files, {bytes} bytes: {:.1} instructions a byte", files.len(), instructions / bytes as f64);
}

pub fn folder() {
    const FILES: usize = 10_000;
    let peer = |path: &PathBuf| Process::new(OBJ2YAML).arg(path);
    let mut shaders = corpus::corpus_files("dxc", &["dxil"]);
    shaders.retain(|path| peer(path).succeeds());
    let folder = tempfile::tempdir().unwrap();
    let copy = |(index, shader)| {
        let path = folder.path().join(format!("{index}.dxil"));
        fs::copy(shader, &path).unwrap();
        path
    };
    let files: Vec<PathBuf> = shaders.iter().cycle().take(FILES).enumerate().map(copy).collect();
    let megabytes = files.iter().map(|path| size(path)).sum::<u64>() as f64 / 1e6;
    println!("{FILES} copies of {} shaders, {megabytes:.1} MB", shaders.len());
    assert_eq!(lines(&Process::dxschema("validate --json").arg(folder.path()).output()).count(), FILES);

    let [one, two] =
        ["validate --jobs 1", "validate --jobs 2"].map(|words| Process::dxschema(words).arg(folder.path()));
    let memory = two.megabytes();
    let [one, two] = race(10, [&mut || one.run(), &mut || two.run()]);
    // The peer's best time on each shader stands for all its copies, which favours the peer and saves minutes.
    let best = |path| (0..5).map(|_| seconds(|| peer(path).run())).fold(f64::INFINITY, f64::min);
    let peer: f64 = shaders.iter().map(best).collect::<Vec<f64>>().iter().cycle().take(FILES).sum();
    println!("{OBJ2YAML} once per file: {peer:.1} s");
    println!("one thread: {one:.3} s, {:.0} times faster", peer / one);
    println!(
        "two threads: {two:.3} s, {:.0} times faster, {:.2} times one thread, {memory:.1} MB",
        peer / two,
        one / two
    );
}

pub fn yaml() {
    let folder = tempfile::tempdir().unwrap();
    let text = folder.path().join("shader.yaml");
    // LLVM's tools refuse some files, and some of their own output.
    let peers_cope = |path: &&PathBuf| {
        Process::new(OBJ2YAML).arg(path).arg("-o").arg(&text).succeeds() && Process::new(YAML2OBJ).arg(&text).succeeds()
    };
    let (dxc, all) = (by_size("dxc"), by_size(""));
    let (median, largest) = (dxc[dxc.len() / 2..].iter().find(peers_cope), all.iter().rfind(peers_cope));
    for path in [median, largest].map(|path| path.expect("LLVM's tools are installed")) {
        println!("{}, {} bytes", path.file_name().unwrap().display(), size(path));
        fs::write(&text, Process::new(OBJ2YAML).arg(path).output()).unwrap();
        for (words, peer, input) in [("to-yaml --llvm", OBJ2YAML, path), ("from-yaml -o -", YAML2OBJ, &text)] {
            let (ours, theirs) = (Process::dxschema(words).arg(input), Process::new(peer).arg(input));
            let [theirs, ours] = race(100, [&mut || theirs.run(), &mut || ours.run()]).map(|time| time * 1e3);
            println!("  {words}: {ours:.2} ms, {:.1} times as fast as {peer}", theirs / ours);
        }
    }
}
