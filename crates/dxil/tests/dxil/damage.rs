//! Damaged bitcode and text are refused or held, and whatever is held can be printed and written.

use dxschema_dxil::Module;
use dxschema_dxil::records::Stream;

use crate::support::{EVERY_CONSTRUCT, assert_same};

fn survives(module: &Module, what: impl std::fmt::Debug) {
    let listing = module.listing().unwrap();
    if let Ok(bitcode) = module.write() {
        let again = Module::read(&bitcode).unwrap_or_else(|error| panic!("{what:?}: {error}"));
        assert_same(&again.listing().unwrap(), &listing, what);
    }
}

/// The whole corpus asks for every place, and the fixtures for a sample.
fn step(sample: usize) -> usize {
    if corpus::whole_corpus().is_some() { sample.div_ceil(8) } else { sample }
}

#[test]
fn flipped_bits_and_cut_files() {
    let bitcode = Module::parse(EVERY_CONSTRUCT).unwrap().write().unwrap();
    for bit in (0..bitcode.len() * 8).step_by(step(37)) {
        let mut damaged = bitcode.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        if let Ok(stream) = Stream::read(&damaged) {
            assert_eq!(Stream::read(&stream.write()).as_ref(), Ok(&stream), "bit {bit}");
        }
        Module::read_declarations(&damaged).ok();
        Module::read(&damaged).iter().for_each(|module| survives(module, bit));
    }
    for length in (0..bitcode.len()).step_by(step(28)) {
        assert!(Module::read(&bitcode[..length]).is_err(), "{length} bytes");
    }
}

#[test]
fn dropped_and_swapped_words() {
    let words: Vec<_> = EVERY_CONSTRUCT.split_inclusive([' ', '\n', '(', ',']).collect();
    for index in (0..words.len()).step_by(step(7)) {
        for replacement in ["", words[index * 31 % words.len()]] {
            let text = [&words[..index], &[replacement], &words[index + 1..]].concat().concat();
            match Module::parse(&text) {
                Ok(module) => survives(&module, index),
                Err(error) => assert!(text.get(error.span()).is_some(), "word {index}"),
            }
        }
    }
}
