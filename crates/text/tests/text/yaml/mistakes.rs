//! What is said about a document that cannot be built.

use super::llvm::SAMPLE;
use super::{build, edited, try_build};

/// Builds `text`, in which `§` marks where the error must point.
#[track_caller]
fn refused(text: &str, expected: &str) {
    let before = text.split_once('§').unwrap().0;
    let (line, column) = (before.matches('\n').count() + 1, before.rsplit('\n').next().unwrap().chars().count() + 1);
    for line_end in ["\n", "\r\n", "\r"] {
        let error = try_build(&text.replace('§', "").replace('\n', line_end)).expect_err("it is refused");
        assert!(error.starts_with(&format!("{line}:{column}: ")) && error.contains(expected), "{error}");
    }
}

#[test]
fn the_container_around_the_parts() {
    refused("# é\nparts: []\n§parts: []", "first given on line 2");
    refused("§part: []", "did you mean `parts`?");
    refused("§digest: retail", "`parts` is missing");
    refused("new_key: 1\nformat_version: §2", "has format version 2");
    refused("digest: §retial\nparts: []", "did you mean `retail`?");
    refused("digest: §'0011'\nparts: []", "expected 16 bytes, found 2");
    refused("parts: [{tag: HASH}]\nfile_order: §[1]", "each of the 1 parts once");
    refused("parts:\n- tag: DXIL\n- §tag: DXIL", "second DXIL part");
    refused("parts:\n- tag: §PVS0", "did you mean `PSV0`?");
    refused("parts:\n- tag: §TOOLONG", "four characters");
    refused("parts:\n- {tag: STAT, type: §Programme}", "did you mean `Program`?");
    refused("parts:\n- {tag: ABCD, raw: §'0g'}", "hexadecimal digits");
    refused("parts:\n- {tag: HASH, content: {}, raw: §'00'}", "no `type` or `content`");
    refused("parts: []\n---\n§parts: []", "second document");
    refused("§Header: {}\nParts: []", "--- !dxcontainer");
    refused("parts:\n  - tag: A\n §- tag: B", "this is not YAML");
}

#[test]
fn the_fields_of_a_part() {
    let element = |fields: &str| {
        format!("parts:\n- tag: ISGN\n  content:\n    elements:\n    - name: A\n    - {{name: é, {fields}}}")
    };
    refused(&element("§semantic_indx: 1"), "did you mean `semantic_index`?");
    refused(&element("system_value: §position"), "did you mean `Position`?");
    refused(&element("mask: [X, §Q]"), "`X`, `Y`, `Z`, `W`");
    refused(&element("mask: §xyq"), "`X`, `Y`, `Z`, `W`");
    refused(&element("mask: §[0x100]"), "too large");
    refused(&element("register: §-1"), "from 0 to 4294967295");
    refused(&element("register: §010"), "leading zero");
    refused(&element("semantic_index: §[1]"), "found a list");
    refused("parts:\n- {tag: PSV0, content: {num_threads: §[1, 2]}}", "expected 3 elements, found 2");
    refused("parts:\n- {tag: PSV0, content: {stage_info: {§pixl: {}}}}", "did you mean `pixel`?");
}

#[test]
fn what_the_encoder_refuses_is_traced_to_its_key() {
    refused("parts:\n- tag: ISGN\n  content:\n    elements:\n    - name: A\n    - stream: §1", "elements[1].stream");
    refused("parts:\n- tag: DXIL\n  content:\n    major_version: §16", "major_version");
    refused(
        "parts:\n- tag: PSV0\n  content:\n    stage: Pixel\n    inputs:\n    - {name: A, columns: §16}",
        "inputs[0].columns",
    );
    let layout = "{size: 48, offsets: [8, 40], filler: [{at: 42, bytes: '010203040506'}]}";
    let unexplained = format!("parts:\n- tag: ISG1\n  content:\n    §layout: {layout}\n    elements: [{{name: A}}]");
    build(&unexplained.replace('§', ""));
    refused(&edited(&unexplained, "name: A", "name: LONGER"), "drop the part's layout");
}

#[test]
fn llvms_form() {
    refused(&edited(SAMPLE, "PartCount", "§PartCuont"), "did you mean `PartCount`?");
    refused(&edited(SAMPLE, "{ Major: 1, Minor: 0 }", "{ §Major: 1 }"), "`Minor` is missing");
    refused(&edited(SAMPLE, "Kind: Position", "Kind: §Positon"), "did you mean `Position`?");
    refused(&edited(SAMPLE, "  PartCount", "  FileSize: §40\n  PartCount"), "too small");
    refused(&edited(SAMPLE, "  PartCount", "  FileSize: §4000000000\n  PartCount"), "limit of 256 MiB");
    refused(
        &edited(SAMPLE, "  PartCount", "  PartOffsets: [52, §60, 900, 2000, 3000]\n  PartCount"),
        "cannot start at 60",
    );
    refused(&edited(SAMPLE, "      NumRoot", "      StaticSamplersOffset: §4\n      NumRoot"), "must be 116");
    refused(&edited(SAMPLE, "      UsesViewID", "      §EntryName: main\n      UsesViewID"), "unknown key `EntryName`");
}

#[test]
fn text_that_gives_no_tree() {
    let error = |text: &str| try_build(text).err().unwrap();
    assert!(error(&"- ".repeat(100_000)).contains("nests deeper than the limit"));
    let doubled = |level: usize| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
    assert!(error(&format!("a0: &a0 x\n{}", (1..60).map(doubled).collect::<String>())).contains("aliases repeat more"));
    assert!(error("parts: &a [*a]").contains("inside its own anchor"));
    assert!(error("digest:\u{a0}debug\nparts: []").contains("line 1 has a no-break space"));
    assert!(error("# nothing\n").contains("no YAML document"));
    assert_eq!(build("parts: [&a {tag: HASH}, *a]"), build("parts: [{tag: HASH}, {tag: HASH}]"));
}

#[test]
fn zeros_that_are_left_out_count_towards_the_largest_container() {
    let resources = format!("{{ tail: {} }}{}", "ff".repeat(8000), ", {}".repeat(2000));
    let text =
        format!("parts: [&wide {{ tag: RDAT, content: {{ resources: [{resources}] }} }}{}]", ", *wide".repeat(20));
    assert!(try_build(&text).err().unwrap().contains("larger than the limit of 256 MiB"));
}

#[test]
fn a_long_list_is_refused_before_it_is_parsed() {
    for (open, element) in [("[", "0,"), ("[{a: [", "'',"), ("\n", "- 0\n")] {
        let error = try_build(&format!("parts: []\nslack: {open}{}", element.repeat(2_000_000))).unwrap_err();
        assert!(error.contains("more than the limit of 2000000 values"), "{error}");
    }
}

#[test]
fn nothing_is_built_that_passes_the_limits_of_reading() {
    let shared = format!("&a {{name: {}}}{}", "n".repeat(1000), ", *a".repeat(1000));
    let parts =
        format!("parts: [{}{{§tag: ISGN, content: {{elements: [{shared}]}}}}]", "{tag: PRIV, raw: ''}, ".repeat(800));
    refused(&parts, "could not be read again: part ISGN");
}
