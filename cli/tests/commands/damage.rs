//! Gives truncated and corrupted files to every command that reads one.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use dxschema_runtime::program::Program;
use dxschema_runtime::{Container, ContainerBuf, DigestKind};
use fastrand::Rng;

use crate::harness::*;

/// `BAD` is the damaged file, `GOOD` its original, and `OUT` a place to write.
const CONTAINER_COMMANDS: &[&str] = &[
    "inspect BAD",
    "inspect BAD --json",
    "rebuild BAD -o OUT",
    "rebuild BAD --compact -o OUT",
    "to-yaml BAD",
    "to-yaml BAD --llvm",
    "sign BAD -o OUT",
    "strip BAD --debug --reflection -o OUT",
    "extract BAD --bitcode -o OUT",
    "extract BAD --root-signature -o OUT",
    "set-part BAD PRIV GOOD -o OUT",
    "reflect BAD",
    "reflect BAD --json",
    "layout BAD",
    "flags BAD",
    "validate BAD --allow-unsigned",
    "validate GOOD --allow-unsigned --root-signature BAD",
    "link GOOD BAD",
    "link BAD GOOD",
    "diff GOOD BAD --all",
];

#[derive(Default)]
struct Tally {
    /// The runs that exited with 0, and with 1.
    exits: [usize; 2],
    slowest: Duration,
}

impl Tally {
    fn run(&mut self, command: &str, good: &Path, bad: &[u8]) -> Run {
        let folder = tempfile::tempdir().unwrap();
        let (bad_path, out) = (folder.path().join("bad"), folder.path().join("out"));
        fs::write(&bad_path, bad).unwrap();
        let argument = |word| match word {
            "BAD" => &bad_path,
            "GOOD" => good,
            "OUT" => &out,
            word => Path::new(word),
        };
        let arguments: Vec<&Path> = command.split(' ').map(argument).collect();
        let start = Instant::now();
        let run = run(&arguments.iter().map(|path| path as &dyn AsRef<OsStr>).collect::<Vec<_>>());
        self.slowest = self.slowest.max(start.elapsed());
        let is_explained = run.status == 0 || !(run.stdout.is_empty() && run.stderr.is_empty());
        if !matches!(run.status, 0 | 1) || !is_explained {
            let kept = folder.keep();
            panic!("`{command}` on {}, damaged in {}: {}\n{}", good.display(), kept.display(), run.status, run.stderr);
        }
        self.exits[run.status as usize] += 1;
        run
    }
}

/// Changes up to eight places, to values that readers tend to trust.
fn corrupt(bytes: &mut [u8], rng: &mut Rng) {
    for _ in 0..1 << rng.u8(..4) {
        let (at, size) = (rng.usize(..bytes.len()), bytes.len() as u32);
        let word = rng.choice([0, 1, 0xFFFF, 1 << 31, u32::MAX, size, at as u32]).unwrap();
        match (rng.u8(..3), bytes[at / 4 * 4..].first_chunk_mut()) {
            (0, Some(place)) => *place = word.to_le_bytes(),
            (1, _) => bytes[at] = rng.u8(..),
            _ => bytes[at] ^= 1 << rng.u8(..8),
        }
    }
}

/// Corrupts the header or one part. Bitcode fills most of a file, so each part gets the same chance instead.
fn corrupt_container(container: Container<'_>, rng: &mut Rng) -> Vec<u8> {
    let mut edited = ContainerBuf::from(container);
    let index = rng.usize(..=edited.parts.len());
    if let Some(part) = edited.parts.get_mut(index).filter(|part| !part.data.is_empty()) {
        corrupt(&mut part.data, rng);
        edited.sign(DigestKind::Retail).unwrap();
        return edited.to_bytes().unwrap();
    }
    let mut bytes = container.bytes().to_vec();
    corrupt(&mut bytes[..container.parts().next().unwrap().offset() + 8], rng);
    bytes
}

/// Spoils a few lines, mostly so that the text is still YAML.
fn corrupt_yaml(yaml: &str, rng: &mut Rng) -> Vec<u8> {
    const VALUES: &[&str] = &["0", "1", "255", "65536", "4294967295", "18446744073709551615", "-1", "[]", "null", "*a"];
    let mut lines: Vec<String> = yaml.lines().map(str::to_owned).collect();
    for _ in 0..rng.u8(1..4) {
        let (at, other) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
        lines[at] = match (rng.u8(..5), lines[at].split_once(": ")) {
            (0..3, Some((key, _))) => format!("{key}: {}", rng.choice(VALUES).unwrap()),
            (3, _) => lines[other].clone(),
            _ => String::new(),
        };
    }
    lines.join("\n").into_bytes()
}

/// Damages `count` files, with their bitcode and their YAML. Every third is truncated.
fn experiment(count: usize) -> Tally {
    let (files, mut tally) = (containers(), Tally::default());
    for case in 0..count {
        let rng = &mut Rng::with_seed(case as u64);
        let (path, bytes) = rng.choice(&files).unwrap();
        let (container, is_cut) = (Container::parse(bytes).unwrap(), case % 3 == 0);
        let cut = |bytes: &[u8], rng: &mut Rng| bytes[..rng.usize(..bytes.len())].to_vec();

        let bad = if is_cut { cut(container.bytes(), rng) } else { corrupt_container(container, rng) };
        for command in CONTAINER_COMMANDS {
            let run = tally.run(command, path, &bad);
            // The first few bytes of a container are also text, which these two may read.
            let may_be_text = !bad.contains(&0) && (command.starts_with("layout") || command.contains("ure BAD"));
            assert!(run.status == 1 || !is_cut || may_be_text, "`{command}` took {} bytes of {path:?}", bad.len());
        }

        if let Some(program) = container.find::<Program>() {
            let mut bitcode = program.view::<Program>().unwrap().bitcode.to_vec();
            match is_cut {
                true => bitcode = cut(&bitcode, rng),
                false => corrupt(&mut bitcode, rng),
            }
            let run = tally.run("assemble BAD -o OUT", path, &bitcode);
            assert!(run.status == 1 || !is_cut, "`assemble` took {} bytes of the bitcode of {path:?}", bitcode.len());
        }

        let yaml = if rng.bool() { run(&[&"to-yaml", path]) } else { run(&[&"to-yaml", path, &"--llvm"]) };
        if yaml.status == 0 {
            let bad = if is_cut { cut(&yaml.bytes, rng) } else { corrupt_yaml(&yaml.stdout, rng) };
            tally.run("from-yaml BAD -o OUT", path, &bad);
        }
    }
    tally
}

#[test]
fn damaged_files_get_an_answer_and_truncated_ones_are_refused() {
    let Tally { exits: [accepted, refused], .. } = experiment(12);
    assert!(accepted > 0 && refused > 0, "the damage is too mild or too harsh to test much");
}

#[test]
#[ignore = "starts over 20,000 processes; docs/architecture.md has the command"]
fn a_thousand_damaged_files() {
    let Tally { exits: [accepted, refused], slowest } = experiment(1000);
    println!("{accepted} runs exited with 0 and {refused} with 1; the slowest took {slowest:.2?}");
}
