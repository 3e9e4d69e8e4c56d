//! LLVM's form, on its own and beside LLVM's tools.

use std::io::{Seek, Write};
use std::process::Command;

use dxschema_runtime::Container;
use dxschema_runtime::container::PartType;
use dxschema_runtime::debug_info::{
    CompilerVersion, CompilerVersionFlags, DebugName, SourceInfo, SourceSectionContent,
};
use dxschema_runtime::pipeline_state::PipelineState;
use dxschema_runtime::program::Program;
use dxschema_runtime::signature::SignaturePart;
use dxschema_text::yaml;

use super::{build, edited, try_build};
use corpus::{cases, containers, corpus_files, fixtures, whole_corpus};

pub const SAMPLE: &str = include_str!("llvm_form.yaml");

/// What one of LLVM's tools makes of `input`, unless it refuses.
fn llvm(tool: &str, input: &[u8]) -> Option<Vec<u8>> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input).and_then(|()| file.rewind()).unwrap();
    let output = Command::new(format!("{tool}-22")).stdin(file).output().unwrap();
    output.status.success().then_some(output.stdout)
}

/// Says why a test cannot run.
fn is_skipped(lacks: bool, what: &str) -> bool {
    if lacks {
        corpus::skipped(what);
    }
    lacks
}

fn lacks_tools() -> bool {
    let is_missing = |tool| Command::new(tool).arg("--version").output().is_err();
    is_skipped(is_missing("yaml2obj-22") || is_missing("obj2yaml-22"), "yaml2obj-22 and obj2yaml-22")
}

fn lacks_documents() -> bool {
    is_skipped(!whole_corpus().is_some_and(|corpus| corpus.join("llvm-yaml").exists()), "llvm-yaml in DXSCHEMA_CORPUS")
}

fn with_parts(parts: &[&str]) -> String {
    let header = edited(SAMPLE.split_once("Parts:\n").unwrap().0, "Count: 5", &format!("Count: {}", parts.len()));
    format!("{header}Parts:\n{}", parts.iter().map(|part| format!("  - {{ {part} }}\n")).collect::<String>())
}

#[test]
fn the_sample_is_built_as_llvm_lays_it_out() {
    let built = try_build(SAMPLE).unwrap();
    assert_eq!(built.warnings, [""; 0]);
    let container = Container::parse(&built.output).unwrap();
    let inputs: SignaturePart = container.decode().unwrap().unwrap();
    assert_eq!((inputs.elements[0].name.to_str(), &inputs.layout.offsets[..]), (Some("SV_Position"), &[8, 77, 72][..]));
    let state: PipelineState = container.decode().unwrap().unwrap();
    assert_eq!((state.outputs[0].name.to_str(), &state.input_to_patch[..]), (Some("COLOR"), &[5, 6, 7, 8][..]));
    assert_eq!(state.layout.pools.iter().map(|pool| pool.size).collect::<Vec<_>>(), [12, 12]);
    // Bytes, where the format wants words.
    assert_eq!(container.view::<Program>().unwrap().unwrap().size_in_words, 28);

    let described = yaml::from_container_as_llvm(&built.output).unwrap();
    assert!(described.output.contains("\n                NumDescriptors:  -1\n"));
    // The names come back in the order of the sorted elements.
    assert_eq!(described.warnings, ["LLVM's form does not keep the layout, padding or reserved bits of ISG1"]);
    let again = yaml::from_container_as_llvm(&build(&described.output)).unwrap();
    assert_eq!((again.output, again.warnings), (described.output, Vec::new()));
    assert_eq!(build(&edited(SAMPLE, "DXILMajorVersion", "DXIMMajorVersion")), built.output);
}

#[test]
fn sizes_and_offsets_are_written_as_given() {
    let program = "MajorVersion: 6, MinorVersion: 0, ShaderKind: 0, DXILMajorVersion: 1, DXILMinorVersion: 0";
    let text = with_parts(&[
        &format!("Name: DXIL, Size: 24, Program: {{ {program}, Size: 9, DXILSize: 77 }}"),
        "Name: SFI0, Size: 8",
    ]);
    let file = build(&edited(&text, "  PartCount", "  FileSize: 200\n  PartOffsets: [ 44, 100 ]\n  PartCount"));
    let word = |at: usize| u32::from_le_bytes(file[at..][..4].try_into().unwrap());
    assert_eq!((file.len(), word(24), word(56), word(72)), (200, 200, 9, 77));
    assert_eq!((&file[44..48], &file[100..104]), (&b"DXIL"[..], &b"SFI0"[..]));
    let overrun = try_build(&edited(SAMPLE, "Size: 28", "Size: 24")).unwrap();
    assert_eq!(overrun.warnings, ["part DXIL: its content takes 28 bytes, but its Size is 24"]);
}

#[test]
fn the_keys_of_later_versions_are_read() {
    let sources = "Names: { Entries: [ { FileName: a.hlsl } ] }, Args: { Args: [ { Arg: T, Value: cs_6_0 } ] }, \
                   Contents: { Header: { Type: Zlib, EntriesSizeInBytes: 1 }, Entries: [ { FileContent: void } ] }";
    let file = build(&with_parts(&[
        "Name: ILDN, Size: 12, DebugName: { DebugName: a.pdb }",
        "Name: VERS, Size: 24, CompilerVersion: { Major: 1, Minor: 9, IsDebugBuild: true, CommitSha: abc, CustomVersionString: 1.9 }",
        &format!("Name: SRCI, Size: 160, SourceInfo: {{ {sources} }}"),
        "Name: PRIV, Size: 2, PrivateData: [ 1, 0xFF ]",
    ]));
    let container = Container::parse(&file).unwrap();
    let name: DebugName = container.decode().unwrap().unwrap();
    assert_eq!((name.name.to_str(), name.name_length), (Some("a.pdb"), None));
    let version: CompilerVersion = container.decode().unwrap().unwrap();
    assert_eq!((version.minor_version, version.flags), (9, CompilerVersionFlags::DEBUG));
    assert_eq!(version.strings, ["abc", "1.9"]);
    let sources: SourceInfo = container.decode().unwrap().unwrap();
    let contents: Vec<_> = sources.sections.iter().map(|section| &section.content).collect();
    use SourceSectionContent::{Arguments, Contents, Names};
    let [Names(names), Contents(contents), Arguments(arguments)] = contents[..] else { panic!("{sources:?}") };
    assert_eq!((names.files[0].name.to_str(), names.files[0].content_size), (Some("a.hlsl"), 5));
    assert_eq!(
        (contents.files[0].text.to_str(), arguments.arguments[0].value.to_str()),
        (Some("void"), Some("cs_6_0"))
    );
    assert_eq!(container.part(PartType::PRIV).unwrap().data(), [1, 0xFF]);
}

#[test]
fn a_debug_name_is_cut_to_its_stated_length() {
    let file = build(&std::fs::read_to_string(cases().join("reports/files/ildn_short.yaml")).unwrap());
    assert_eq!(
        Container::parse(&file).unwrap().part(PartType::ILDN).unwrap().data(),
        b"\0\0\x03\0abc\0\0\0\0\0\0\0\0\0"
    );
}

#[test]
fn compressed_sources_fit_the_size_that_zlib_needs_or_get_a_larger_one() {
    /// With the 70 bytes that zlib makes of the entry at level 9.
    const ZLIB_FITS: usize = 148;
    let source = "float4 main(float4 color : COLOR) : SV_Target { return color * color; }";
    let contents = format!("Contents: {{ Header: {{ Type: Zlib }}, Entries: [ {{ FileContent: '{source}' }} ] }}");
    for size in [ZLIB_FITS, 100] {
        let built =
            try_build(&with_parts(&[&format!("Name: SRCI, Size: {size}, SourceInfo: {{ {contents} }}")])).unwrap();
        let part = Container::parse(&built.output).unwrap().part(PartType::SRCI).unwrap();
        let sources: SourceInfo = part.decode().unwrap();
        assert_eq!(sources.sections[1].content.as_contents().unwrap().files[0].text, source);
        assert_eq!((part.data().len() == size, built.warnings.is_empty()), (size == ZLIB_FITS, size == ZLIB_FITS));
    }
}

#[test]
fn every_stage_and_version_of_the_pipeline_state_agrees_with_llvms_tools() {
    if lacks_tools() {
        return;
    }
    let stages = [
        ("DepthOutput: 1, SampleFrequency: 2", "", ""),
        ("OutputPositionPresent: 3", "", ""),
        (
            "InputPrimitive: 99, OutputTopology: 2, OutputStreamMask: 3, OutputPositionPresent: 4",
            "MaxVertexCount: 999,",
            "",
        ),
        (
            "InputControlPointCount: 1, OutputControlPointCount: 2, TessellatorDomain: 3, TessellatorOutputPrimitive: 4",
            "SigPatchConstOrPrimVectors: 255,",
            "InputPatchMap: [ 1 ],",
        ),
        (
            "InputControlPointCount: 1, OutputPositionPresent: 2, TessellatorDomain: 3",
            "SigPatchConstOrPrimVectors: 255,",
            "PatchOutputMap: [ 2 ],",
        ),
    ];
    let element = |name: &str, indices: &str| {
        format!(
            "{{ Name: '{name}', Indices: [ {indices} ], StartRow: 1, Cols: 2, StartCol: 1, Allocated: true, \
             Kind: Arbitrary, ComponentType: Float32, Interpolation: Linear, DynamicMask: 0x3, Stream: 2 }}"
        )
    };
    let (color, or, nameless) = (element("COLOR", "0, 1, 2"), element("OR", "1, 2"), element("", "7"));
    for (stage, (first, later, masks)) in stages.into_iter().enumerate() {
        let lists = [String::new(), format!("{color}, {nameless}"), format!("{or}, {color}")];
        for version in 0..=3 {
            let [inputs, outputs, third] = [0, 1, 2].map(|at| &lists[(at + stage + version) % 3]);
            let keys = [
                format!("Version: {version}, ShaderStage: {stage}, {first}, ResourceStride: 0, Resources: [],"),
                format!(
                    "UsesViewID: 0, {later} SigInputVectors: 255, SigOutputVectors: [ 255, 1 ], {masks} \
                     SigInputElements: [ {inputs} ], SigOutputElements: [ {outputs} ], \
                     SigPatchOrPrimElements: [ {third} ], InputOutputMap: [ [ 5 ], [], [], [ 6, 7 ] ],"
                ),
                "NumThreadsX: 1, NumThreadsY: 2, NumThreadsZ: 3,".to_owned(),
                "EntryName: R,".to_owned(),
            ];
            let info = keys[..=version].join(" ") + " MinimumWaveLaneCount: 4, MaximumWaveLaneCount: 8";
            let text = with_parts(&[&format!("Name: PSV0, Size: 300, PSVInfo: {{ {info} }}")]);
            assert_eq!(build(&text), llvm("yaml2obj", text.as_bytes()).unwrap(), "{text}");
        }
    }
}

#[test]
fn text_that_looks_like_bitcode_stays_text() {
    let name = "a\n DXIL: [ 0x1 ]\n";
    let part = "  - Name: ILDN\n    Size: 24\n    DebugName:\n      DebugName: |\n        a\n         DXIL: [ 0x1 ]\n";
    let file = build(&(edited(&with_parts(&[]), "Count: 0", "Count: 1") + part));
    assert_eq!(Container::parse(&file).unwrap().decode::<DebugName>().unwrap().unwrap().name, name);
}

#[test]
fn what_the_form_cannot_hold_is_named() {
    let warnings = |name: &str| {
        let file = std::fs::read(fixtures().join("dxc").join(name)).unwrap();
        yaml::from_container_as_llvm(&file).unwrap().warnings.join("\n")
    };
    let lit = warnings("pipelines/lit_ps.dxil");
    assert!(
        ["the data of STAT", "MaxLOD 3.4028235e38 is rounded", "--sign"].iter().all(|it| lit.contains(it)),
        "{lit}"
    );
    assert!(warnings("stages/cs_preview_model.dxil").contains("revision 4"));
    let odd = build(
        "parts:\n- {tag: SFI0, content: {flags: [Doubles, RequiresGroup]}}\n\
         - {tag: RTS0, content: {static_samplers: [{comparison_func: None}]}}",
    );
    let warnings = yaml::from_container_as_llvm(&odd).unwrap().warnings.join("\n");
    assert!(warnings.contains("SFI0: LLVM 22 has no key for the flag RequiresGroup,"), "{warnings}");
    assert!(warnings.contains("no name for the ComparisonFunc None, so Never is written"), "{warnings}");
}

/// Both directions on one document. yaml2obj stops after the last part, where we go on to the stated file size.
#[track_caller]
fn assert_agrees_with_llvm(text: &str, label: &str) {
    let (ours, theirs) = (build(text), llvm("yaml2obj", text.as_bytes()).unwrap());
    assert!(ours.strip_prefix(&theirs[..]).is_some_and(|rest| rest.iter().all(|&byte| byte == 0)), "{label}");
    let printed = llvm("obj2yaml", &theirs);
    assert!(llvm("obj2yaml", &ours) == printed, "{label}");
    if let Some(printed) = printed {
        assert_eq!(
            yaml::from_container_as_llvm(&theirs).unwrap().output,
            String::from_utf8(printed).unwrap(),
            "{label}"
        );
    }
}

#[test]
fn the_sample_agrees_with_llvms_tools() {
    if !lacks_tools() {
        assert_agrees_with_llvm(SAMPLE, "the sample");
    }
}

#[test]
fn llvms_accepted_documents_agree_with_its_tools() {
    if lacks_tools() || lacks_documents() {
        return;
    }
    for path in corpus_files("llvm-yaml/accepted", &["yaml"]) {
        assert_agrees_with_llvm(&std::fs::read_to_string(&path).unwrap(), &path.to_string_lossy());
    }
}

#[test]
fn llvms_rejected_documents_are_refused_unless_they_are_newer() {
    if lacks_documents() {
        return;
    }
    for path in corpus_files("llvm-yaml/rejected", &["yaml"]) {
        let text = std::fs::read_to_string(&path).unwrap();
        if ["DebugName:", "PrivateData:", "SourceInfo:", "CompilerVersion:"].iter().any(|key| text.contains(key)) {
            let file = build(&text);
            assert!(
                Container::parse(&file).unwrap().parts().all(|part| part.decode_any().is_ok()),
                "{}",
                path.display()
            );
        } else {
            assert!(try_build(&text).is_err(), "{}", path.display());
        }
    }
}

#[test]
fn yaml2obj_builds_from_our_text_what_it_builds_from_its_own() {
    if lacks_tools() {
        return;
    }
    let mut compared = 0;
    for (path, file) in containers().into_iter().filter(|(path, _)| path.extension().is_some_and(|it| it == "dxil")) {
        let ours = yaml::from_container_as_llvm(&file).unwrap().output;
        let built = llvm("yaml2obj", ours.as_bytes()).unwrap_or_else(|| panic!("{} is refused", path.display()));
        assert!(build(&ours).starts_with(&built), "{}", path.display());
        // obj2yaml fails on a part that is not aligned.
        if let Some(theirs) = llvm("obj2yaml", &file) {
            let is_same = theirs == ours.as_bytes() || llvm("yaml2obj", &theirs).is_none_or(|theirs| theirs == built);
            assert!(is_same, "{}", path.display());
            compared += 1;
        }
    }
    assert!(compared > 30);
}
