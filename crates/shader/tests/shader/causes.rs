//! What the flag analysis says about instructions.

use dxschema_runtime::Container;
use dxschema_runtime::shader_flags::{FeatureFlags, ModuleFlags};
use dxschema_shader::dxil::Module;
use dxschema_shader::flags::{Analysis, Flag};

use crate::{bitcode_of, cases, edited, fixture, forced};

#[test]
fn an_instruction_is_quoted_as_the_listing_has_it() {
    let mut count = 0;
    for (path, bytes, _) in cases("operations") {
        let listing = Module::read(bitcode_of(&bytes)).unwrap().listing().unwrap();
        let analysis = Analysis::of_bitcode(bitcode_of(&bytes)).unwrap();
        for text in analysis.causes.iter().filter_map(|cause| cause.instruction()) {
            assert!(listing.contains(&format!("\n  {text}")), "{path:?}: {text}");
            count += 1;
        }
    }
    assert!(count > 10);
}

#[test]
fn a_flag_that_an_edit_makes_needless_is_a_mismatch_in_the_metadata_only() {
    let assembly = forced(edited(&fixture("flags/doubles_divide"), "fdiv", "fmul"));
    let analysis = Analysis::of(&Container::parse(&assembly.bytes).unwrap()).unwrap().unwrap();
    assert_eq!(analysis.stored_features, Some(FeatureFlags::DOUBLES));
    let [mismatch] = &analysis.mismatches[..] else { panic!("{:?}", analysis.mismatches) };
    assert_eq!(mismatch.flag, Flag::Module(ModuleFlags::DOUBLE_EXTENSIONS));
    assert_eq!(mismatch.to_string(), "the module's metadata has DX11_1_DoubleExtensions, which nothing calls for");
    assert_eq!(assembly.findings[0].rule, "module-flags-mismatch");
}
