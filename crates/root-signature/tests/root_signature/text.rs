//! Root signatures as HLSL text.

use std::fs;

use dxschema_root_signature::{self as root_signature, Options, to_text};
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::root_signature_values::{RootSignatureFlags, RootSignatureVersion};
use dxschema_runtime::{Container, Part, container::PartType};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[track_caller]
pub fn parse(text: &str) -> RootSignature {
    root_signature::parse(text, &Options::default()).unwrap_or_else(|error| panic!("{error} in {text}"))
}

fn named(name: &str) -> Options {
    let mut options = Options::default();
    options.name = Some(name.to_owned());
    options
}

#[test]
fn every_real_root_signature_survives_as_text() {
    let mut count = 0;
    for (path, bytes) in corpus::containers() {
        let container = Container::parse(&bytes).unwrap();
        let Some(part) = container.part(PartType::RTS0) else { continue };
        let text = to_text(&part.decode::<RootSignature>().unwrap());
        assert_eq!(parse(&text).encode().unwrap(), part.data(), "{}", path.display());
        count += 1;
    }
    assert!(count >= 10);
}

#[test]
fn hlsl_sources_give_the_bytes_that_dxc_made() {
    let mut count = 0;
    for path in corpus::corpus_files("dxc", &["hlsl"]) {
        let Ok(bytes) = fs::read(path.with_extension("dxil")) else { continue };
        let Some(part) = Container::parse(&bytes).unwrap().part(PartType::RTS0) else { continue };
        let source = fs::read_to_string(&path).unwrap();
        for source in [format!("\u{feff}{}", source.replace('\n', " \r\n")), source] {
            assert_eq!(parse(&source).encode().unwrap(), part.data(), "{}", path.display());
        }
        count += 1;
    }
    assert!(count >= 10);
}

#[test]
fn every_field_is_printed() {
    let text =
        "// rootsig_1_2\nStaticSampler(s2, flags=UINT_BORDER_COLOR), SRV(t1), RootConstants(b3, num32BitConstants=4),
                DescriptorTable(UAV(u0, numDescriptors=unbounded, offset=8)), RootFlags(ALLOW_STREAM_OUTPUT | 0x1000)";
    let expected = "\
// rootsig_1_2
RootFlags(ALLOW_STREAM_OUTPUT | 0x1000),
SRV(t1, space=0, flags=0, visibility=SHADER_VISIBILITY_ALL),
RootConstants(num32BitConstants=4, b3, space=0, visibility=SHADER_VISIBILITY_ALL),
DescriptorTable(
    UAV(u0, numDescriptors=unbounded, space=0, offset=8, flags=0),
    visibility=SHADER_VISIBILITY_ALL),
StaticSampler(s2, space=0, filter=FILTER_ANISOTROPIC, addressU=TEXTURE_ADDRESS_WRAP,
    addressV=TEXTURE_ADDRESS_WRAP, addressW=TEXTURE_ADDRESS_WRAP, mipLODBias=0.0, maxAnisotropy=16,
    comparisonFunc=COMPARISON_LESS_EQUAL, borderColor=STATIC_BORDER_COLOR_OPAQUE_WHITE, minLOD=0.0,
    maxLOD=3.402823466e38, visibility=SHADER_VISIBILITY_ALL, flags=UINT_BORDER_COLOR)
";
    assert_eq!(to_text(&parse(text)), expected);
}

#[test]
fn unknown_types_and_versions_survive() {
    let signature = parse(
        "// rootsig_0x9\nUnknownParameter(type=7, visibility=9), DescriptorTable(UnknownRange(type=5, register=3))",
    );
    let range = &signature.parameters[1].payload.as_table().unwrap().ranges[0];
    assert_eq!(
        (signature.version.0, signature.parameters[0].parameter_type.0, range.class.0, range.base_register),
        (9, 7, 5, 3)
    );
    assert_eq!(parse(&to_text(&signature)), signature);
}

#[test]
fn text_is_read_as_people_write_it() {
    let clean = parse("CBV(b10), StaticSampler(s0, mipLODBias=-0.5, minLOD=0, maxLOD=20)");
    let sampler = "StaticSampler(s0,mipLODBias=-.5f,minLOD=-0,maxLOD=+2e+1F)";
    for text in [
        format!("\u{feff}// frame \"one\"\r\n\tcbv ( B010 ) , /* # */\r\n{},\r\n", sampler.to_uppercase()),
        format!(
            "#define Q(x) #x\n#define STR(x) Q(x)\n#define SLOT 10\n#define RS \"CBV(b\" STR(SLOT) \"),\" Q({sampler})"
        ),
        format!("\"CBV(b1\" \"0),\\n\"\n\"{sampler}\""),
        format!("#define RS \"CBV(b10), \\\r\n  {sampler}\""),
        format!("#ifndef H\n#define H\n#define FRAME \"CBV(b10),\"\n#define RS FRAME \\\n \"{sampler}\"\n#endif"),
        format!(
            "#define CB(n) \"CBV(b\" n \"),\"\n#if 0\n#define RS \"\"\n#else\n#define RS CB(\"10\") \"{sampler}\"\n#endif"
        ),
        format!(
            "#define RS \"CBV(b10),{sampler}\"\n[RootSignature(RS)] void a() {{}}\n[RootSignature(RS)] void b() {{}}"
        ),
    ] {
        assert_eq!(parse(&text).encode().unwrap(), clean.encode().unwrap(), "{text}");
    }
    assert_eq!(parse(""), RootSignature::default());
}

#[test]
fn options_choose_the_version_and_the_root_signature() {
    let source = r#"// rootsig_1_0
        #define SPARE "CBV(b1)"
        LocalRootSignature perObject = { "CBV(b2)" };
        [RootSignature("CBV(b3)")] [numthreads(1, 1, 1)] void main() {}"#;
    for (name, register) in [("SPARE", 1), ("perObject", 2), ("main", 3)] {
        let signature = root_signature::parse(source, &named(name)).unwrap();
        assert_eq!(signature.parameters[0].payload.as_descriptor().unwrap().register, register);
        assert_eq!(signature.flags == RootSignatureFlags::LOCAL_ROOT_SIGNATURE, name == "perObject");
        assert_eq!(signature.version, RootSignatureVersion::V1_0);
    }
    let mut options = named("main");
    options.version = Some(RootSignatureVersion::V1_2);
    assert_eq!(root_signature::parse(source, &options).unwrap().version, RootSignatureVersion::V1_2);
    let error = root_signature::parse(source, &named("other")).unwrap_err();
    assert_eq!(error.message(), "the source has no root signature named `other`");
}

#[test]
fn a_comment_chooses_the_version_only_where_that_is_all_it_says() {
    use RootSignatureVersion as Version;
    assert_eq!(parse(&crate::case_text("defaults/roots/version_comment.txt")).version, Version::V1_1);
    for (comment, version) in [
        ("\u{feff}//ROOTSIG_1_0 \r\n", Version::V1_0),
        ("/* For old drivers.\n * rootsig_1_0 */", Version::V1_0),
        ("// dxc -T rootsig_1_0 -E ROOT\n", Version::V1_0),
        ("// fxc /Trootsig_1_0\n", Version::V1_0),
        ("// dxc -T ps_6_0 -force-rootsig-ver rootsig_1_0\n", Version::V1_0),
        ("// rootsig_1_0 has no flags.\n", Version::V1_1),
        ("// Unlike rootsig_1_0\n// rootsig_1_2\n", Version::V1_2),
    ] {
        assert_eq!(parse(comment).version, version, "{comment}");
    }
}

#[test]
fn errors_point_at_the_mistake() {
    for (text, marked, expected) in [
        ("CBV(t0)", "t0", "expected `b<register>`, `space`, `flags` or `visibility`, found `t0`"),
        ("CBV(b0, b1)", "b1", "`b<register>` is given twice"),
        ("CBV(b4294967296)", "b4294967296", "a register from b0 to b4294967295"),
        ("CBV(b0, space=-1)", "-", "a whole number"),
        ("CBV(b0) SRV(t0)", "SRV", "expected `,`"),
        ("CBV(b0", "", "ends here"),
        ("Sampler(s0)", "Sampler", "did you mean `StaticSampler`?"),
        ("RootConstants(b0)", "RootConstants", "needs `num32BitConstants`"),
        ("RootFlags(0), rootflags(0)", "rootflags", "given twice"),
        ("DescriptorTable(DescriptorTable(", "DescriptorTable", "expected `visibility`, `SRV`"),
        ("StaticSampler(s0, filter=ANISOTROPIC)", "ANISOTROPIC", "did you mean `FILTER_ANISOTROPIC`?"),
        ("StaticSampler(s0, maxLOD=1e39)", "1e39", "fits a float"),
        ("StaticSampler(s0, flags=0)", "flags", "the comment `// rootsig_1_2`"),
        ("// rootsig_1_0\nCBV(b0, flags=0)", "flags", "needs root signature version 1.1"),
        ("// é -T rootsig_1_0\n// rootsig_1_1\n", "rootsig_1_1", "two versions"),
        ("// rootsig_1_3\n", "rootsig_1_3", "no such version"),
        ("UnknownParameter(type=2)", "UnknownParameter", "write `CBV`"),
        (
            "#define A \"é\"\n#define RS \"CBV(b0),\" \\\n \"SRV(t0, spaec=1)\"\n[RootSignature(RS)]",
            "spaec",
            "found `spaec`",
        ),
        ("#define A \"CBV(b0)\"\n#define B \"CBV(b1)\"", "", "such as `A` and `B`"),
        ("#define RS \"CBV(b0)", "\"CBV(b0)", "never closed"),
        ("[RootSignature(\"CBV(b0),\" MORE)] void f() {}", "MORE", "`#define` is missing"),
        ("#if __SHADER_TARGET_MINOR\n#define RS \"CBV(b0)\"\n#endif", "__SHADER_TARGET_MINOR", "on the target"),
    ] {
        let error = root_signature::parse(text, &Options::default()).unwrap_err();
        let message = format!("{error}: {}", error.help().unwrap_or_default());
        assert!(message.contains(expected), "{text}: {message}");
        assert_eq!(&text[error.span().range()], marked, "{text}: {message}");
    }
}

const MIXED: &str = r#"// rootsig_1_2
#define RS "RootConstants(num32BitConstants=1, b0), CBV(b1), DescriptorTable(SRV(t0), UAV(u0)), " \
           "StaticSampler(s0, minLOD=1.5)""#;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_values_survive_as_text(words: [u32; 12], exponent in prop::sample::select(&[0u32, 0x7F80_0000][..])) {
        let mut signature = parse(MIXED);
        signature.flags.0 = words[0];
        signature.parameters[1].visibility.0 = words[1];
        let sampler = &mut signature.static_samplers[0];
        (sampler.filter.0, sampler.address_v.0, sampler.comparison_func.0) = (words[2], words[3], words[4] % 12);
        (sampler.border_color.0, sampler.register, sampler.space) = (words[5], words[6], words[7]);
        sampler.flags.as_mut().unwrap().0 = words[8];
        sampler.mip_lod_bias = f32::from_bits(words[9]);
        sampler.min_lod = f32::from_bits(words[10] | exponent);
        sampler.max_lod = f32::from_bits((words[11] & 0x8000_0001) | exponent);
        prop_assert_eq!(parse(&to_text(&signature)).encode().unwrap(), signature.encode().unwrap());
    }

    #[test]
    fn damaged_text_gives_errors_within_it(at in 0..MIXED.len(), cut in 0..8usize, junk in r##"[\\"#(), \né/*RS0]{0,4}"##) {
        let text = format!("{}{junk}{}", &MIXED[..at], MIXED.get(at + cut..).unwrap_or(""));
        if let Err(error) = root_signature::parse(&text, &Options::default()) {
            prop_assert!(text.get(error.span().range()).is_some());
        }
    }
}
