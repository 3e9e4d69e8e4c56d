//! Prints the figures of `docs/performance.md`. Arguments choose sections by name.

mod build_cost;
mod building;
mod commands;
mod constant_buffers;
mod formats;
mod generator;
mod grown;
mod library;
mod measure;
mod package;
mod programs;
mod scaling;

use std::{env, fs};

const SECTIONS: [(&str, fn()); 14] = [
    ("views", library::views),
    ("digest", library::digest),
    ("reflection", library::reflection),
    ("constant-buffers", constant_buffers::writing),
    ("validate", commands::validate),
    ("programs", programs::instructions),
    ("builder", building::instructions),
    ("folder", commands::folder),
    ("yaml", commands::yaml),
    ("generator", generator::generating),
    ("spirv", formats::reading),
    ("scaling", scaling::commands),
    ("package", package::client),
    ("build", build_cost::clean_builds),
];

fn main() {
    // Cargo adds `--bench`.
    let chosen: Vec<String> = env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match chosen.first().map(String::as_str) {
        Some(library::UNDER_CALLGRIND) => return library::under_callgrind(),
        Some(programs::UNDER_CALLGRIND) => return programs::under_callgrind(),
        Some(building::UNDER_CALLGRIND) => return building::under_callgrind(&chosen[1]),
        Some(generator::UNDER_CALLGRIND) => return generator::under_callgrind(&chosen[1..]),
        _ => {}
    }
    let names = SECTIONS.map(|(name, _)| name);
    assert!(chosen.iter().all(|name| names.contains(&name.as_str())), "the sections are {names:?}");
    for (name, section) in SECTIONS {
        if chosen.is_empty() || chosen.iter().any(|chosen| chosen == name) {
            let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
            println!("\n## {name} (load {})", load.split(' ').next().unwrap_or_default());
            section();
        }
    }
}
