//! What a finding says, and the warnings that go by a shader's instructions.

use dxschema_dxil::Module;
use dxschema_root_signature as root_signature;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::{ContainerBuf, DigestKind, Finding, Part};
use dxschema_validate::{self as validate, Options};

use crate::rules::{container, listing};

pub fn edited(file: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(listing(file), |text, (old, new)| {
        assert!(text.contains(old), "{file} lacks `{old}`");
        text.replacen(old, new, 1)
    })
}

fn check(mut container: ContainerBuf, options: &Options) -> Vec<Finding> {
    container.sign(DigestKind::Retail).unwrap();
    validate::check(&container.to_bytes().unwrap(), options)
}

fn findings(listing: &str) -> Vec<Finding> {
    check(container(listing, listing).unwrap(), &Options::default())
}

#[test]
fn every_fault_is_reported_and_not_only_the_first() {
    let edits = [
        ("dxil-ms-dx", "x86"),
        ("i32 8, i32 8, i32 1", "i32 64, i32 1, i32 65"),
        ("!{i32 1, i32 4}", "!{i32 1, i32 2050}"),
    ];
    let rules: Vec<_> = findings(&edited("listings/resources.ll", &edits)).iter().map(|finding| finding.rule).collect();
    let expected =
        ["target-triple", "thread-group-axis", "thread-group-size", "view-stride-alignment", "view-stride-size"];
    assert_eq!(rules, expected);
}

#[test]
fn a_finding_in_metadata_shows_its_node() {
    let found = findings(&edited("listings/compute.ll", &[("i32 4, !{", "i32 99, i1 true, i32 4, !{")]));
    let message = &found[0].message;
    assert!(
        message.contains("the tag 99 is unknown") && message.contains("= !{i32 99, i1 true, i32 4, !"),
        "{message}"
    );
}

#[test]
fn a_finding_in_code_shows_its_function_instruction_and_line() {
    const STORE: &str = "store i32 1, i32* @outside";
    let with_store = |debug: &str| {
        let (body, globals) = (format!("{STORE}{debug}\n  ret void"), "@outside = external global i32\ndefine void");
        edited("listings/compute.ll", &[("ret void", &body), ("define void", globals)])
    };
    let stripped = with_store("");
    let place = findings(&stripped).remove(0).place.unwrap();
    assert_eq!(
        (place.function.as_deref(), place.instruction.as_deref(), place.file),
        (Some("main"), Some(STORE), None)
    );

    let debug = with_store(", !dbg !20")
        + "!20 = !DILocation(line: 12, column: 5, scope: !21)\n"
        + "!21 = !DISubprogram(name: \"main\", scope: !22, file: !22, line: 10)\n"
        + "!22 = !DIFile(filename: \"blur.hlsl\", directory: \"\")\n"
        + "!llvm.module.flags = !{!23}\n!23 = !{i32 2, !\"Debug Info Version\", i32 3}\n";
    let mut file = container(&stripped, &stripped).unwrap();
    let mut program = Program::decode(file.part(PartType::DXIL).unwrap(), file.context(PartType::DXIL)).unwrap();
    program.bitcode = Module::parse(&debug).unwrap().write().unwrap();
    file.set_as(PartType::ILDB, &program).unwrap();
    let place = check(file, &Options::default()).remove(0).place.unwrap();
    assert_eq!((place.file.as_deref(), place.line, place.column), (Some("blur.hlsl"), Some(12), Some(5)));
}

#[test]
fn root_constants_must_reach_as_far_as_the_shader_reads() {
    let rules = |row: &str, component: u32, words: u32| {
        let body = format!(
            "%buffer = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)
             %any = call i32 @dx.op.groupId.i32(i32 94, i32 0)
             %row = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %buffer, i32 {row})
             %value = extractvalue %dx.types.CBufRet.f32 %row, {component}
             ret void"
        );
        let declarations = "%dx.types.Handle = type { i8* }
            %dx.types.CBufRet.f32 = type { float, float, float, float }
            declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
            declare i32 @dx.op.groupId.i32(i32, i32)
            declare %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32, %dx.types.Handle, i32)
            define void";
        let text = edited("listings/resources.ll", &[("ret void", &body), ("define void", declarations)]);
        let mut options = Options::default();
        let root = format!("RootConstants(num32BitConstants={words}, b0)");
        options.root_signature = Some(root_signature::parse(&root, &Default::default()).unwrap());
        crate::rule_ids(&check(container(&text, &text).unwrap(), &options))
    };
    let warns = |row, component, words| rules(row, component, words).contains("root-constants-too-few");
    assert_eq!(["%any", "1"].map(|row| rules(row, 0, 13).contains("root-constants-indexed")), [true, false]);
    // The buffer has 13 words.
    assert_eq!([warns("0", 1, 2), warns("0", 2, 2), warns("1", 0, 5), warns("1", 0, 4)], [false, true, false, true]);
    assert_eq!([warns("%any", 0, 13), warns("%any", 0, 12)], [false, true]);
}

#[test]
fn metadata_that_is_shared_without_end_is_refused() {
    let many = |item: &str, count| vec![item; count].join(", ");
    let name = "A".repeat(10_000);
    let element =
        format!("!20 = !{{i32 0, !\"{name}\", i8 9, i8 0, !{{i32 0}}, i8 2, i32 1, i8 4, i32 0, i8 0, null}}\n");
    let inputs = format!("!5 = !{{{}}}", many("!20", 10_000));
    let text = edited("listings/pixel.ll", &[("!5 = !{}", &inputs)]) + &element;
    let found = check(container(&text, &listing("listings/pixel.ll")).unwrap(), &Options::default());
    assert!(matches!(&found[..], [only] if only.message.contains("would expand")), "{found:#?}");
}

#[test]
fn an_unknown_tag_survives_an_edit() {
    use dxschema_dxil::dx::Reader;
    use dxschema_dxil::dx::records::{EntryPoint, NamedNode};
    use dxschema_dxil::dx::tags::Property;

    let text = edited("listings/library.ll", &[("i32 8, i32 11,", "i32 99, !\"later\", i32 8, i32 11,")]);
    let mut module = Module::parse(&text).unwrap();
    let reader = Reader::new(&module);
    let miss: EntryPoint = reader.record(reader.named(NamedNode::ENTRY_POINTS).nth(1).unwrap()).unwrap();
    let (place, size) = reader.placed_tags::<Property>(miss.properties).last().unwrap().unwrap();
    assert_eq!(size, Property::PayloadSize { bytes: 16 });
    assert!(matches!(&reader.take_flaws()[..], [flaw] if flaw.is_unknown_tag()));

    let larger = module.add_integer(dxschema_dxil::TypeId::I32, 32);
    let larger = module.wrap_value(larger);
    module.tuple_mut(miss.properties.node().unwrap()).unwrap()[place] = Some(larger);
    let listed = Module::read(&module.write().unwrap()).unwrap().listing().unwrap();
    assert!(listed.contains("!{i32 99, !\"later\", i32 8, i32 11, i32 6, i32 32}"), "{listed}");
}
