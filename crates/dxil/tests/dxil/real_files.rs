//! What DXC and Mesa wrote, against what DXC prints for it.

use dxschema_dxil::records::Stream;
use dxschema_dxil::{Metadata, Module, Printer};

use crate::support::{assert_same, programs, rewritten, shaders};

/// Each listing from `target datalayout` on, with the bitcode that DXC printed it from.
fn listings() -> impl Iterator<Item = (std::path::PathBuf, String, Vec<u8>)> {
    corpus::case_files("listings", &["ll"]).into_iter().map(|path| {
        let container = path.strip_prefix(corpus::cases().join("listings")).unwrap().with_extension("dxil");
        let roots = [corpus::cases(), corpus::corpus()].map(|root| root.join(&container));
        let mut programs = programs(roots.iter().find(|path| path.exists()).unwrap());
        programs.sort_by_key(|(part, _)| ["ILDB", "DXIL", "STAT"].iter().position(|name| name == part));
        let text = std::fs::read_to_string(&path).unwrap();
        (path, text, programs.remove(0).1)
    })
}

fn without_header(listing: &str) -> &str {
    &listing[listing.find("target datalayout").unwrap()..]
}

#[test]
fn records_come_back_bit_for_bit() {
    for path in shaders().into_iter().chain(corpus::case_files("verdicts", &["dxil"])) {
        for (part, bitcode) in programs(&path) {
            assert!(Stream::read(&bitcode).unwrap().write() == bitcode, "{part} of {path:?}");
        }
    }
}

#[test]
fn modules_print_as_dxc_prints_them() {
    for (path, listing, bitcode) in listings() {
        assert_same(&Module::read(&bitcode).unwrap().listing().unwrap(), without_header(&listing), path);
    }
}

#[test]
fn listings_assemble_to_the_same_module() {
    for (path, listing, _) in listings() {
        assert_same(&rewritten(&Module::parse(&listing).unwrap()), without_header(&listing), path);
    }
}

#[test]
fn every_module_survives_the_writer_and_is_regular() {
    for (_, bitcode) in shaders().iter().flat_map(|path| programs(path)) {
        let module = Module::read(&bitcode).unwrap();
        assert_eq!(module.irregularities(), []);
        rewritten(&module);
    }
}

#[test]
fn text_as_people_save_it_gives_the_same_bitcode() {
    for (path, listing, _) in listings().step_by(4) {
        let saved = format!("\u{FEFF}; mine\r\n{}", listing.replace('\n', " \t; note\r\n\r\n"));
        let bare: String = without_header(&listing).lines().flat_map(|line| [line.trim_start(), "\n"]).collect();
        let bitcode = Module::parse(&listing).unwrap().write();
        assert!([saved, bare].iter().all(|text| Module::parse(text).unwrap().write() == bitcode), "{path:?}");
    }
}

#[test]
fn declarations_alone_agree_with_the_whole_module() {
    fn outline(module: &Module) -> Vec<String> {
        let functions = module.functions().map(|id| format!("{} {}", module.name(id), module[id].is_defined()));
        let metadata = module.named_metadata.iter().flat_map(|root| &root.nodes).filter_map(|&node| module.tuple(node));
        let leaves = metadata.flatten().flatten().filter_map(|&id| match module.metadata(id) {
            Metadata::String(text) => Some(text.to_string()),
            Metadata::Value(value) => Some(format!("{} {:?}", module.name(value), module.unsigned(value))),
            _ => None,
        });
        functions.chain(leaves).collect()
    }
    for (_, bitcode) in shaders().iter().flat_map(|path| programs(path)) {
        let declarations = Module::read_declarations(&bitcode).unwrap();
        assert_eq!(outline(&declarations), outline(&Module::read(&bitcode).unwrap()));
        assert_eq!(declarations.instruction_count(), 0);
        assert!(declarations.write().is_err());
    }
}

#[test]
fn pieces_print_as_they_stand_in_the_listing() {
    for (path, listing, bitcode) in listings().step_by(8) {
        let module = Module::read(&bitcode).unwrap();
        let printer = Printer::new(&module);
        for function in module.functions() {
            let text = printer.function(function).unwrap();
            assert!(listing.contains(&text), "{path:?}");
            for instruction in module[function].instructions().take(50) {
                let line = printer.instruction(function, instruction);
                assert!(line.ends_with("...") || text.contains(&format!("\n  {line}\n")), "{path:?}: {line}");
            }
        }
        let node = printer.metadata(module.named("dx.version").unwrap().nodes[0]);
        assert!(listing.contains(&format!("\n{node}\n")), "{path:?}: {node}");
    }
}

#[test]
fn wrapped_bitcode_is_read_and_kept() {
    let wrapped = std::fs::read(corpus::cases().join("reports/files/wrapped.bc")).unwrap();
    let bare = dxschema_dxil::unwrap_bitcode(&wrapped).unwrap();
    assert!(bare.len() < wrapped.len());
    assert_eq!(Module::read(&wrapped).unwrap().listing(), Module::read(bare).unwrap().listing());
    assert!(Stream::read(&wrapped).unwrap().write() == wrapped);
    assert!(Module::read(&wrapped[..wrapped.len() / 8 * 4]).unwrap_err().message().contains("the wrapper puts"));
}
