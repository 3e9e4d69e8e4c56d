//! Flag analysis against what DXC stored.

use dxschema_reflect::flags::{Analysis, Source};
use dxschema_runtime::Container;
use dxschema_runtime::program::Program;
use dxschema_runtime::runtime_data::RuntimeData;
use dxschema_runtime::shader_flags::{FeatureFlags, FeatureInfo, ModuleFlags};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(corpus::fixtures().join(format!("dxc/{name}.dxil"))).unwrap()
}

fn analyse(name: &str) -> Analysis {
    Analysis::of(&Container::parse(&fixture(name)).unwrap()).unwrap().unwrap()
}

#[test]
fn computed_flags_equal_the_stored_ones() {
    let mut count = 0;
    for (path, bytes) in corpus::containers() {
        let container = Container::parse(&bytes).unwrap();
        let Some(analysis) = Analysis::of(&container).unwrap() else { continue };
        let Some(info) = container.view::<FeatureInfo>().unwrap() else { continue };
        // A preview of validator 1.8 gave this library a flag that the release leaves out.
        let stale = if path.ends_with("LibRayMarch-7195cda.dxil") {
            ModuleFlags::UAVS_AT_EVERY_STAGE
        } else {
            ModuleFlags::empty()
        };
        assert_eq!(analysis.computed, analysis.stored.difference(stale), "{path:?}");
        assert_eq!(analysis.features(), info.flags.difference(stale.to_feature()), "{path:?}");
        assert_eq!(analysis.mismatches.is_empty(), stale.is_empty(), "{path:?}");
        let explained: Vec<ModuleFlags> = analysis.causes.iter().map(|cause| cause.flag).collect();
        assert!(explained.iter().all(|&flag| analysis.computed.contains(flag)), "{path:?}");
        assert_eq!(explained.len() as u32, analysis.computed.0.count_ones(), "{path:?}");
        assert!(analysis.features().iter().all(|feature| analysis.cause_of(feature).is_some()), "{path:?}");
        count += 1;
    }
    assert!(count > 20);
}

#[test]
fn each_function_has_the_flags_in_rdat() {
    let mut count = 0;
    for (path, bytes) in corpus::containers() {
        let container = Container::parse(&bytes).unwrap();
        let Some(data) = container.decode::<RuntimeData>().unwrap() else { continue };
        let Some(analysis) = Analysis::of(&container).unwrap() else { continue };
        let computed: Vec<_> =
            analysis.functions.iter().map(|it| (it.name.clone(), it.combined.to_feature())).collect();
        let stored: Vec<_> = data.functions.iter().map(|it| (it.unmangled_name.to_string(), it.features)).collect();
        assert_eq!(computed, stored, "{path:?}");
        count += stored.len();
    }
    assert!(count > 10);
}

/// A value of `dxa -dumprdat`, such as `0` or `(Doubles | Opt_RequiresGroup)`.
fn listed_flags(text: &str) -> FeatureFlags {
    let flag = |name: &str| {
        let name = name.strip_prefix("Opt_").unwrap_or(name);
        let name = if name == "_11_1_DoubleExtensions" { "DX11_1_DoubleExtensions" } else { name };
        FeatureFlags::from_name(name).unwrap_or_else(|| panic!("{name} is no feature"))
    };
    let names = text.split(['(', ')', '|', ' ']).filter(|name| !matches!(*name, "" | "0"));
    names.map(flag).fold(FeatureFlags::empty(), FeatureFlags::union)
}

#[test]
fn each_function_has_the_flags_in_the_listing() {
    let listings = corpus::corpus_files("dxc", &["txt"]);
    let mut count = 0;
    for (path, stem) in listings.iter().filter_map(|path| Some((path, path.to_str()?.strip_suffix(".rdat.txt")?))) {
        let mut listed: Vec<(String, FeatureFlags)> = Vec::new();
        for line in std::fs::read_to_string(path).unwrap().lines() {
            match line.trim().split_once(": ") {
                Some(("UnmangledName", name)) => {
                    listed.push((name.trim_matches('"').to_owned(), FeatureFlags::empty()))
                }
                Some(("FeatureInfo1" | "FeatureInfo2", flags)) => listed.last_mut().unwrap().1 |= listed_flags(flags),
                _ => {}
            }
        }
        let bytes = std::fs::read(format!("{stem}.dxil")).unwrap();
        let functions = Analysis::of(&Container::parse(&bytes).unwrap()).unwrap().unwrap().functions;
        let computed: Vec<_> = functions.into_iter().map(|it| (it.name, it.combined.to_feature())).collect();
        assert_eq!(computed, listed, "{path:?}");
        count += listed.len();
    }
    assert!(count > 10);
}

#[test]
fn callers_inherit_flags_from_validator_1_8_on() {
    let inherits = |name| analyse(name).functions.iter().any(|function| function.combined != function.own);
    assert!(!inherits("flags/lib_noinline_callee_val1_7"));
    assert!(inherits("flags/lib_noinline_callee_val1_8"));
}

#[test]
fn more_than_eight_uavs_need_64_slots() {
    let needs = |name: &str| analyse(&format!("flags/uav64_{name}")).features().contains(FeatureFlags::MAX_64_UAVS);
    assert!(needs("nine_sm6_6"));
    assert!(!needs("array8_high_register"));
    assert!(!needs("one_plus_array8_sm6_5_val1_5"), "an array counts as one before validator 1.6");
    assert!(needs("one_plus_array8_sm6_6_val1_6"), "and by its size from then on");
    assert!(needs("one_plus_array8_sm6_5_val1_6"), "whatever the shader model");
    assert!(needs("unbounded_plus_one_sm6_6"), "the count does not wrap");
    let nine = analyse("flags/uav64_nine_sm6_6");
    assert!(
        !nine.functions[0].combined.contains(ModuleFlags::MAX_64_UAVS),
        "it is the module's flag, not a function's"
    );
}

#[test]
fn a_cause_is_the_first_instruction_or_declaration() {
    let doubles = analyse("flags/doubles_divide");
    let cause = doubles.cause_of(FeatureFlags::DOUBLE_EXTENSIONS).unwrap();
    assert!(matches!(cause.source, Source::Instruction { name: "fdiv", .. }));
    assert_eq!(cause.function.as_deref(), Some("main"));
    assert_eq!(doubles.cause_of(FeatureFlags::WAVE_OPS), None);

    let cause = |name, feature| analyse(name).cause_of(feature).unwrap().to_string();
    assert_eq!(cause("flags/uav64_nine_sm6_6", FeatureFlags::MAX_64_UAVS), "UAV `i` at u8, space0");
    assert_eq!(cause("flags/lib_tier_1_1_subobject_val1_7", FeatureFlags::RAYTRACING_TIER_1_1), "subobject `growable`");
    assert_eq!(
        cause("flags/array_index_from_vs", FeatureFlags::VIEWPORT_AND_RT_ARRAY_INDEX),
        "output SV_RenderTargetArrayIndex of `main`"
    );
}

/// Some of the flips land in the stored flags, and the rest are damage.
#[test]
fn no_flipped_bit_panics_and_false_stored_flags_change_nothing() {
    let bytes = fixture("flags/doubles_divide");
    let mut bitcode = Container::parse(&bytes).unwrap().decode::<Program>().unwrap().unwrap().bitcode;
    let right = Analysis::of_bitcode(&bitcode).unwrap();
    let (mut falsified, mut refused) = (ModuleFlags::empty(), 0);
    for bit in 0..bitcode.len() * 8 {
        bitcode[bit / 8] ^= 1 << (bit % 8);
        match Analysis::of_bitcode(&bitcode) {
            Ok(analysis) => {
                let changed = ModuleFlags(analysis.stored.0 ^ right.stored.0);
                if changed.0.is_power_of_two() && !changed.is_option() {
                    assert_eq!(analysis.computed, right.computed, "bit {bit}");
                    falsified |= changed;
                }
            }
            Err(error) => {
                assert!(error.bit() <= bitcode.len() as u64 * 8 + 64, "{error}");
                refused += 1;
            }
        }
        bitcode[bit / 8] ^= 1 << (bit % 8);
    }
    assert!(
        falsified.contains(ModuleFlags::DOUBLES | ModuleFlags::DOUBLE_EXTENSIONS | ModuleFlags::LOW_PRECISION_PRESENT)
    );
    assert!(refused > bitcode.len());
}
