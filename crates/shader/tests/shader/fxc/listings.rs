//! Listings against FXC's own, and back.

use dxschema_runtime::resource_definitions::ResourceDefinitions;
use dxschema_shader::Shader;

use super::{broken_rules, files, fixture, listed, with_part};

/// The lines that are instructions, without comments, spacing and case. A float keeps four decimals.
fn instructions(listing: &str) -> Vec<String> {
    let is_code = |line: &&str| !line.is_empty() && !line.starts_with(['#', '/']);
    let lines = listing.lines().map(|line| line.split("  //").next().unwrap().trim()).filter(is_code);
    let short = |piece: &str| match piece.bytes().take_while(u8::is_ascii_digit).count() {
        digits @ 5.. => [&piece[..4], &piece[digits..]].concat(),
        _ => piece.to_owned(),
    };
    lines.map(|line| line.to_lowercase().replace(' ', "").split('.').map(short).collect()).collect()
}

#[test]
fn listings_are_those_of_fxc() {
    // docs/differences.md gives the reasons.
    let other_spelling = ["generic-idPS", "ps4-HDAO", "ps5-twoSideDepthWrite"];
    let with_debug_comments = ["DebugTest", "ps_debug", "ps_level9_debug"];
    let other_digits = ["PBREffect_PSTexturedEmissiveVelocity", "indexabletemp6", "ps_small_numbers"];
    for (path, file, expected) in files() {
        let Some(expected) = expected else { continue };
        let (ours, name) = (listed(&file, false), path.file_stem().unwrap().to_str().unwrap());
        assert_eq!(instructions(&ours) != instructions(&expected), other_spelling.contains(&name), "{path:?}");
        if !expected.contains("Compiler 9.") && !expected.contains("Compiler 6.") {
            // Some projects drop the spaces at the ends of lines.
            let is_same = ours == expected || ours.lines().map(str::trim_end).eq(expected.lines());
            assert_eq!(!is_same, with_debug_comments.contains(&name) || other_digits.contains(&name), "{path:?}");
        }
    }
}

#[test]
fn every_listing_gives_its_file_back_and_no_file_has_an_error() {
    for (path, file, from_fxc) in files() {
        let shader = Shader::parse(&file).unwrap();
        // Someone has edited the header of this one.
        let from_fxc = from_fxc.filter(|_| !path.ends_with("indexabletemp6.dxbc"));
        for listing in [listed(&file, true), listed(&file, false)].into_iter().chain(from_fxc) {
            let again = shader.with_program(&listing).unwrap_or_else(|error| panic!("{path:?}: {error}"));
            assert!(again.bytes() == file, "{path:?}");
        }
        let findings = shader.validate();
        let is_wrong = |finding: &dxschema_runtime::Finding| finding.is_error() || finding.rule.starts_with("tokens-f");
        assert!(!findings.iter().any(is_wrong), "{path:?}: {findings:?}");
        assert!(!path.starts_with(corpus::fixtures()) || broken_rules(&file).is_empty(), "{path:?}: {findings:?}");
    }
}

#[test]
fn a_count_of_samples_is_signed() {
    let any =
        with_part(&fixture("ps_any_sample_count"), |own: &mut ResourceDefinitions| own.bindings[0].samples = u32::MAX);
    assert!(listed(&any, false).contains(" 2dMS-1 "));
}
