//! Uses the crate as its users do.

mod checks;
mod damage;
mod edits;
mod flow;
mod listings;
mod mistakes;
mod rows;
mod words;

use dxschema_fxc::Program;
use dxschema_runtime::Container;
use dxschema_runtime::legacy::TokenProgram;

fn parse(text: &str) -> Program {
    Program::parse(text).unwrap_or_else(|error| panic!("{error} at {:?} of\n{text}", error.span()))
}

/// The data of a part, from its first word and its instructions.
fn part(version: u32, tokens: &[u32]) -> Vec<u8> {
    [version, 2 + tokens.len() as u32].iter().chain(tokens).flat_map(|word| word.to_le_bytes()).collect()
}

/// The words of a listing's instructions.
fn tokens(text: &str) -> Vec<u32> {
    parse(text).to_bytes().unwrap().as_chunks().0[2..].iter().map(|&word| u32::from_le_bytes(word)).collect()
}

/// The programs in some files, also inside libraries and effects.
fn programs_in(files: impl IntoIterator<Item = std::path::PathBuf>) -> Vec<(String, Vec<u8>)> {
    fn collect(name: &str, bytes: &[u8], programs: &mut Vec<(String, Vec<u8>)>) {
        for part in Container::search(bytes).flat_map(|(_, container)| container.unwrap().parts()) {
            if part.is::<TokenProgram>() {
                programs.push((name.to_owned(), part.data().to_vec()));
            } else {
                collect(name, part.data(), programs);
            }
        }
    }
    let mut programs = Vec::new();
    for path in files {
        collect(&path.display().to_string(), &std::fs::read(&path).unwrap(), &mut programs);
    }
    assert!(!programs.is_empty());
    programs
}
