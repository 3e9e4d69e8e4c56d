//! What several tests share.

use std::path::{Path, PathBuf};

use dxschema_dxil::Module;
use dxschema_dxil::records::{BlockCode, Entry, Stream};
use dxschema_runtime::Container;
use dxschema_runtime::program::Program;

/// A module with every construct of the language, spelled as DXC prints it.
pub const EVERY_CONSTRUCT: &str = include_str!("every_construct.ll");

/// The bitcode of each part of a container that holds some, with the part's name.
pub fn programs(path: &Path) -> Vec<(String, Vec<u8>)> {
    let bytes = std::fs::read(path).unwrap();
    let container = Container::parse(&bytes).unwrap();
    let program = |part: dxschema_runtime::RawPart<'_>| {
        Some((part.tag().to_string(), part.view::<Program>().ok()?.bitcode.to_vec()))
    };
    let parts = container.parts().filter(|part| ["DXIL", "ILDB", "STAT"].contains(&&*part.tag().to_string()));
    parts.filter_map(program).filter(|(_, bitcode)| dxschema_dxil::is_bitcode(bitcode)).collect()
}

/// The containers of the corpus and of the cases whose modules are whole.
pub fn shaders() -> Vec<PathBuf> {
    let corpus = corpus::containers().into_iter().map(|(path, _)| path);
    corpus.chain(["operations", "mesa"].into_iter().flat_map(|folder| corpus::case_files(folder, &["dxil"]))).collect()
}

/// The listing of a module, checked to survive being written and read.
pub fn rewritten(module: &Module) -> String {
    let listing = module.listing().unwrap();
    assert_same(&Module::read(&module.write().unwrap()).unwrap().listing().unwrap(), &listing, "the written module");
    listing
}

/// Compares two listings, and shows only the first line that differs.
#[track_caller]
pub fn assert_same(found: &str, wanted: &str, what: impl std::fmt::Debug) {
    let difference = found.lines().zip(wanted.lines()).find(|(found, wanted)| found != wanted);
    assert!(found == wanted, "{what:?} differs: {difference:#?}");
}

/// The bitcode of a listing, after `change` has seen the code and operands of each record in blocks of one kind.
pub fn with_records(listing: &str, kind: BlockCode, mut change: impl FnMut(&mut u32, &mut Vec<u64>)) -> Vec<u8> {
    let mut stream = Stream::read(&Module::parse(listing).unwrap().write().unwrap()).unwrap();
    let mut open = Vec::new();
    for entry in &mut stream.entries {
        match entry {
            Entry::Enter { block, .. } => open.push(*block),
            Entry::End => _ = open.pop(),
            Entry::Record { code, operands, .. } if open.last() == Some(&kind) => change(code, operands),
            _ => {}
        }
    }
    stream.write()
}
