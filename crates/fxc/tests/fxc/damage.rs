//! Whatever can be read survives, and nothing panics.

use dxschema_fxc::{Program, Style, level9_listing};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::programs_in;

fn programs() -> impl Strategy<Value = Vec<u8>> {
    let programs = programs_in(corpus::files_below(&corpus::fixtures().join("fxc"), &["dxbc"]));
    select(programs.into_iter().map(|(_, data)| data).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_program_with_flipped_bits_is_refused_or_survives(mut data in programs(), bits in any::<[Index; 3]>()) {
        for bit in bits.map(|bit| bit.index(8 * data.len())) {
            data[bit / 8] ^= 1 << (bit % 8);
        }
        if let Ok(program) = Program::read(&data) {
            let findings = program.check();
            prop_assert_eq!(&program.to_bytes().unwrap(), &data);
            if !findings.iter().any(|finding| finding.rule == "tokens-profile") {
                prop_assert_eq!(&Program::parse(&program.listing(Style::Exact)).unwrap().to_bytes().unwrap(), &data);
            }
        }
    }

    #[test]
    fn a_mistake_points_into_its_listing(data in programs(), at: Index, cut in 0..4usize, text in "[ -~é\n]{0,3}") {
        let mut listing = Program::read(&data).unwrap().listing(Style::Exact);
        let at = at.index(listing.len() - cut);
        listing.replace_range(at..at + cut, &text);
        match Program::parse(&listing) {
            Ok(program) => prop_assert!(Program::read(&program.to_bytes().unwrap()).is_ok()),
            Err(error) => prop_assert!(listing.get(error.span()).is_some()),
        }
    }

    #[test]
    fn any_direct3d_9_program_is_listed_or_refused(words in any::<[u32; 8]>(), opcode in 0..97u32) {
        let words = [&[0xFFFF_0200, words[0] & 0x17FF_0000 | opcode], &words[1..]].concat();
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        prop_assert!(level9_listing(&bytes).is_err_and(|error| error.to_string().contains("at token"))
            || level9_listing(&bytes).is_ok_and(|listing| listing.starts_with("    ps_2_0\n")));
    }
}
