//! How the commands' time and memory grow past the largest file of the corpus.

use std::fs;
use std::path::{Path, PathBuf};

use crate::commands::{by_size, size};
use crate::grown;
use crate::measure::{Process, race};

/// A command, and the one that makes its input from the container, if any. `--into` gets the container.
type Job = (&'static str, Option<&'static str>);

const ON_PROGRAMS: [Job; 3] =
    [("disassemble", None), ("assemble -o - --into", Some("disassemble")), ("validate", None)];

const ON_PARTS: [Job; 8] = [
    ("inspect", None),
    ("rebuild -o -", None),
    ("reflect", None),
    ("validate", None),
    ("to-yaml", None),
    ("from-yaml -o -", Some("to-yaml")),
    ("to-yaml --llvm", None),
    ("from-yaml -o -", Some("to-yaml --llvm")),
];

pub fn commands() {
    measure(&grown::PARTS, &ON_PARTS);
    measure(&grown::PROGRAMS, &ON_PROGRAMS);
}

fn measure(shapes: &[(&str, grown::Shape)], jobs: &[Job]) {
    let largest = size(by_size("").last().unwrap()) as usize;
    println!("the largest file has {largest} bytes; each cell is at 1, 10 and 30 times that");
    let folder = tempfile::tempdir().unwrap();
    for (name, shape) in shapes.iter().copied() {
        println!("{name}");
        let files = [1, 10, 30].map(|times| {
            let path = folder.path().join(format!("{times}.dxil"));
            fs::write(&path, grown::of_size(shape, largest * times)).unwrap();
            path
        });
        for &(words, maker) in jobs {
            let processes = files.each_ref().map(|file| {
                let into = words.ends_with("--into").then_some(file);
                into.into_iter().fold(Process::dxschema(words), Process::arg).arg(input(file, maker))
            });
            let [a, b, c] = &processes;
            let times = race(2, [&mut || a.run(), &mut || b.run(), &mut || c.run()]).map(|time| time * 1e3);
            let job = maker.map_or(words.to_owned(), |maker| format!("{maker} | {words}"));
            println!("  {job:32} {} {}", growth(times, "ms"), growth(processes.map(|it| it.megabytes()), "MB"));
        }
    }
}

fn input(file: &Path, maker: Option<&str>) -> PathBuf {
    let Some(maker) = maker else { return file.to_owned() };
    let text = file.with_extension("txt");
    fs::write(&text, Process::dxschema(maker).arg(file).output()).unwrap();
    text
}

fn growth([a, b, c]: [f64; 3], unit: &str) -> String {
    format!("{a:6.1} {b:6.1} {c:6.1} {unit} (x{:4.1}, x{:3.1})", b / a, c / b)
}
