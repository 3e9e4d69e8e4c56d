//! Checkouts that are made up, in the shape of DXC's and LLVM's.

use super::{differences, dxc, llvm};

fn compared(files: &[(&str, &str)]) -> anyhow::Result<Vec<String>> {
    let checkout = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = checkout.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text.replace('\n', "\r\n")).unwrap();
    }
    differences(&crate::root()?, checkout.path())
}

const OPERATIONS: &str = r#"
static const Property Core_OpCodeProps[] = {
    {OC::TempRegLoad, "TempRegLoad", OCC::X, "tempRegLoad", Attribute::ReadOnly, 1, {{0x63}}, {{0x0}}}, // the same
    {OC::TempRegStore, "TempRegStore", OCC::X, "tempRegStore", Attribute::None, 1, {{0x3}}, {{0x0}}},
};
static const Property Later_OpCodeProps[] = {
    {OC::ExperimentalNop, "ExperimentalNop", OCC::X, "nop", Attribute::ReadNone, 0, {}, {}},
    {OC::GetGroupWaveIndex, "GetGroupWaveIndex", OCC::X, "getGroupWaveIndex", Attribute::ReadNone, 0, {}, {}},
    MORE
};
// OPCODE-SMMASK:BEGIN
// Instructions: ExperimentalNop=2147483648
if (op == 2147483648) { major = 6; minor = 10; return; }
// Instructions: GetGroupWaveIndex=2147483649,
// Sparkle=2147483775
if (either) {
  if (linked) { major = 6; minor = 0; } else { major = 6; minor = 11; }
  mask = SFLAG(Node) | SFLAG(Compute) | SFLAG(Mesh) | SFLAG(Amplification);
  return;
}
// OPCODE-SMMASK:END
#define A(x) add(x)
case OpCode::TempRegLoad: A(pETy); A(pI32); A(pI32); break;
case OpCode::TempRegStore: A(pV); A(pI32); A(pI32); A(pETy); break;
case OpCode::ExperimentalNop: A(pV); A(pI32); break;
case OpCode::GetGroupWaveIndex: A(pI32); A(pI32); break;
case OpCode::Sparkle: RRT(pETy); A(pI32); A(pRes); A(pGlitter); break;
#undef A
"#;

const OPERANDS: &str = "
struct DxilInst_TempRegLoad { enum OperandIdx { arg_index = 1, }; };
struct DxilInst_TempRegStore { enum OperandIdx { arg_index = 1, arg_value = 2, }; };
struct DxilInst_Sparkle { enum OperandIdx { arg_srv = 1, arg_glitter = 2, }; };";

#[test]
fn new_and_changed_things_in_dxc_are_reported_with_rows_to_start_from() {
    let mut constants = "
        enum class ResourceKind : unsigned { Invalid = 0, Texture1D, /* moved */ Texture2D = 7, Texture4D = 40, Texture5D, NumEntries };
        enum class BarrierMode { SyncThreadGroup = 0x1, Quad = 1 << 6, Both = SyncThreadGroup | Quad, ValidMask = 0x80 };
        const uint64_t ShaderFeatureInfo_Doubles = 0x0001;
        const uint64_t
            ShaderFeatureInfo_Triples = 0x8000000000000000;"
        .to_owned();
    constants.extend(dxc::ENUMS.map(|(_, name)| format!("enum class {name} {{ Invalid }};")));
    let mut tags: String = dxc::TAGS.map(|(_, name)| format!("static const unsigned {name} = 0;\n")).concat();
    tags = tags.replace("MatrixTag = 0", "MatrixTag = 2");
    tags += "static const unsigned kDxilShinyTag = 9;\nstatic const unsigned kDxilOfAnotherListTag = 8;";
    // Rows that are not whole take up the numbers before the new operation.
    let sparkle = r#"{OC::Sparkle, "Sparkle", OCC::X, "sparkle", Attribute::ReadOnly, 1, {{0x403}}, {{0x3}}},"#;
    let filler = r#"{OC::Filler, "Filler", OCC::X, "filler", Attribute::None, 0, {}, {}},"#.repeat(125);
    let found = compared(&[
        (dxc::CONSTANTS, &constants),
        (dxc::METADATA, &tags),
        (dxc::CONTAINER, "A = DXIL_FOURCC('D', 'X', 'I', 'L'), B = DXIL_FOURCC(\n'S', 'H', 'N', 'Y'),"),
        (dxc::OPERATIONS, &OPERATIONS.replace("MORE", &(filler + sparkle))),
        (dxc::OPERANDS, OPERANDS),
        (dxc::DATABASE, "self.add_valrule(\"Sm.TooShiny\", \"a\")\nself.add_valrule_msg(\n\"Bitcode.Valid\", \"b\")\nself.add_valrule(\"Sm.Idle\", \"c\")"),
        (&format!("{}/Checks.cpp", dxc::VALIDATOR), "f(ValidationRule::SmTooShiny, ValidationRule::BitcodeValid); // ValidationRule::SmIdle"),
    ])
    .unwrap();
    let (gone, found): (Vec<&str>, Vec<&str>) =
        found.iter().map(String::as_str).partition(|it| it.ends_with("not reported upstream"));
    assert!(gone.contains(&"rule Sm.Opcode is not reported upstream") && !gone.concat().contains("Bitcode.Valid"));
    assert_eq!(
        Vec::from_iter(found.into_iter().filter(|it| !it.contains("Filler"))),
        [
            "changed operation 1 TempRegStore\n  overloads: [\"Texel\"] here, [\"Real\"] upstream",
            "changed operation 2147483649 GetGroupWaveIndex\n  model: \"6.10\" here, \"6.11\" upstream\n  \
             linked_model: nothing here, \"6.0\" upstream",
            "new operation 2147483775 Sparkle\n  { value = 0x8000007F, name = \"Sparkle\", class = \"sparkle\", \
             overloads = [\"Reals\"], result = \"LoadedT\", attribute = \"ReadOnly\", model = \"6.11\", \
             linked_model = \"6.0\", stages = [\"Compute\", \"Mesh\", \"Amplification\", \"Node\"], \
             operands = [\"srv: Handle\", \"glitter: A(pGlitter)\"], doc = \"\" },",
            "new row BarrierMode Quad\n  { bit = 6, name = \"Quad\", doc = \"\" },",
            "changed row ResourceKind Texture2D: 2 here, 7 upstream",
            "new row ResourceKind Texture4D\n  { value = 40, name = \"Texture4D\", doc = \"\" },",
            "new row ResourceKind Texture5D\n  { value = 41, name = \"Texture5D\", doc = \"\" },",
            "new row ViewTagCode kDxilShinyTag\n  { value = 9, name = \"kDxilShinyTag\", doc = \"\" },",
            "new row FeatureFlags Triples\n  { bit = 63, name = \"Triples\", doc = \"\" },",
            "new row PartType SHNY\n  { value = \"SHNY\", name = \"SHNY\", doc = \"\" },",
            "new rule Sm.TooShiny\n  [rule.too-shiny]\n  dxv = \"Sm.TooShiny\"\n  doc = \"\"",
        ]
    );
}

#[test]
fn so_are_those_in_llvm() {
    let constants = "#ifdef CONTAINER_PART\nCONTAINER_PART(DXIL)\n#endif\nFILTER(0x55, Anisotropic)\nFILTER(0x99, Cubic)\n\
                     SHADER_FEATURE_FLAG(62, -1, Triples, \"a, b\")";
    let operations = "def Abs : DXILOp<6, unary> { let Doc = \"a\"; }\ndef Sin :  DXILOp<13, binary> {}\n\
                      def Sparkle : DXILOp<226, sparkle> {}\ndef other : Class;";
    assert_eq!(
        compared(&[(llvm::CONSTANTS, constants), (llvm::OPERATIONS, operations)]).unwrap(),
        [
            "changed operation 13 Sin\n  class: \"unary\" here, \"binary\" upstream",
            "new operation 226 Sparkle\n  { value = 226, name = \"Sparkle\", class = \"sparkle\", doc = \"\" },",
            "new row FeatureFlags Triples\n  { bit = 62, name = \"Triples\", doc = \"\" },",
            "new row SamplerFilter Cubic\n  { value = 153, name = \"Cubic\", doc = \"\" },",
        ]
    );
}

#[test]
fn a_checkout_that_cannot_be_understood_is_an_error_and_not_agreement() {
    let error = |files| compared(files).unwrap_err().to_string();
    assert!(error(&[("README.md", "")]).contains("has neither"));
    assert!(error(&[(llvm::CONSTANTS, ""), (llvm::OPERATIONS, "")]).starts_with("cannot find the operations"));
    assert!(
        error(&[(llvm::CONSTANTS, ""), (llvm::OPERATIONS, "def A : DXILOp<6, unary>")])
            .starts_with("cannot find `CONTAINER_PART")
    );
}
