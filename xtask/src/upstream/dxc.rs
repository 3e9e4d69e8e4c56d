//! What DXC knows. Its database is a Python program, so this reads the C++ that is generated from it and checked in.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};
use dxschema_codegen::project::Row;

use super::Ours;
use super::enums::List;
use super::operations::{Operation, listed, quoted};
use super::text::{self, after, number, until, word};

pub const CONSTANTS: &str = "include/dxc/DXIL/DxilConstants.h";
pub const OPERATIONS: &str = "lib/DXIL/DxilOperations.cpp";
pub const OPERANDS: &str = "include/dxc/DXIL/DxilInstructions.h";
pub const METADATA: &str = "include/dxc/DXIL/DxilMetadataHelper.h";
pub const CONTAINER: &str = "include/dxc/DxilContainer/DxilContainer.h";
pub const DATABASE: &str = "utils/hct/hctdb.py";
pub const VALIDATOR: &str = "lib/DxilValidation";

/// Our tables, each with DXC's enum.
pub const ENUMS: [(&str, &str); 28] = [
    ("BarrierMemory", "MemoryTypeFlag"),
    ("BarrierMode", "BarrierMode"),
    ("BarrierSemantics", "BarrierSemanticFlag"),
    ("ComponentType", "ComponentType"),
    ("HitGroupType", "HitGroupType"),
    ("InputPrimitive", "InputPrimitive"),
    ("InterpolationMode", "InterpolationMode"),
    ("Interpretation", "SemanticInterpretationKind"),
    ("MatrixLayout", "MatrixLayout"),
    ("MatrixScope", "MatrixScope"),
    ("MatrixUse", "MatrixUse"),
    ("MeshOutputTopology", "MeshOutputTopology"),
    ("NodeIoFlags", "NodeIOFlags"),
    ("NodeLaunchType", "NodeLaunchType"),
    ("PrimitiveTopology", "PrimitiveTopology"),
    ("RaytracingPipelineFlags", "RaytracingPipelineFlags"),
    ("ResourceClass", "ResourceClass"),
    ("ResourceKind", "ResourceKind"),
    ("SamplerFeedbackType", "SamplerFeedbackType"),
    ("SamplerKind", "SamplerKind"),
    ("SemanticKind", "SemanticKind"),
    ("ShaderKind", "ShaderKind"),
    ("SignaturePoint", "SigPointKind"),
    ("StateObjectFlags", "StateObjectFlags"),
    ("SubobjectKind", "SubobjectKind"),
    ("TessellatorDomain", "TessellatorDomain"),
    ("TessellatorOutputPrimitive", "TessellatorOutputPrimitive"),
    ("TessellatorPartitioning", "TessellatorPartitioning"),
];

/// Our tables of metadata tags, each with the first of DXC's constants. The others follow it, with rising numbers.
pub const TAGS: [(&str, &str); 6] = [
    ("ElementTagCode", "kDxilSignatureElementOutputStreamTag"),
    ("FieldTagCode", "kDxilFieldAnnotationMatrixTag"),
    ("NodeIoTagCode", "kDxilNodeOutputIDTag"),
    ("NodeRecordTagCode", "kDxilNodeRecordSizeTag"),
    ("PropertyCode", "kDxilShaderFlagsTag"),
    ("ViewTagCode", "kDxilTypedBufferElementTypeTag"),
];

/// How DXC adds a type to a signature, or names an attribute, and our row for that.
#[rustfmt::skip]
const SPELLINGS: [(&str, &str); 41] = [
    ("A(pV)", "Void"), ("A(pI1)", "I1"), ("A(pI8)", "I8"), ("A(pI16)", "I16"), ("A(pI32)", "I32"), ("A(pI64)", "I64"),
    ("A(pF16)", "F16"), ("A(pF32)", "F32"), ("A(pF64)", "F64"), ("A(pPF32)", "FloatPointer"), ("VEC2(pI32)", "IntPair"),
    ("A(pRes)", "Handle"), ("A(pNodeHandle)", "NodeHandle"), ("A(pNodeRecordHandle)", "RecordHandle"),
    ("A(pHit)", "HitObject"), ("A(resProperty)", "Properties"), ("A(resBind)", "Binding"),
    ("A(nodeProperty)", "NodeInfo"), ("A(nodeRecordProperty)", "RecordInfo"), ("A(pDim)", "Dimensions"),
    ("A(pPos)", "SamplePosition"), ("A(pI32C)", "WithCarry"), ("A(p2I32)", "TwoInts"), ("A(pSDT)", "SplitDouble"),
    ("A(p4I32)", "FourInts"), ("A(pETy)", "T"), ("A(udt)", "T"), ("A(obj)", "T"), ("A(EXT(0))", "T"),
    ("A(EXT(1))", "U"), ("A(EXT(2))", "V"), ("A(EXT(3))", "W"), ("A(pOlTplI1)", "BoolsOfT"),
    ("A(pOlTplI32)", "IntsOfT"), ("A(pVecElt)", "ComponentOfT"), ("RRT(pETy)", "LoadedT"), ("CBRT(pETy)", "RowOfT"),
    ("VEC4(pETy)", "FourOfT"), ("VEC9(pETy)", "NineOfT"), ("TGSM(EXT(1))", "SharedU"),
    ("ArgMemOnly", "ArgumentMemoryOnly"),
];

/// In a mask of overloads, the bit which says that the next mask has vectors. The others are our `TypeClasses`.
const HAS_VECTORS: u64 = 1 << 10;

/// The bits of DXC's `NodeIOFlags` that are one enum here, `NodeIoKind`.
const NODE_IO_KIND: u64 = 0x7F;

pub fn lists(checkout: &Path) -> Result<Vec<List>> {
    let [constants, metadata, container] = [CONSTANTS, METADATA, CONTAINER].map(|it| text::read(checkout, it));
    let (constants, metadata, container) = (text::code(&constants?), text::code(&metadata?), text::code(&container?));
    let defined = |rest: &str| Some((word(rest).to_owned(), number(until(rest, ";").split_once('=')?.1)?));
    let enums = ENUMS.map(|(table, source)| {
        let mut rows = text::enumeration(&constants, source);
        rows.retain(|(_, value)| table != "NodeIoFlags" || value & NODE_IO_KIND == 0);
        List { table, source, rows }
    });
    let tags = TAGS.map(|(table, source)| {
        let all = after(&metadata, "const unsigned ").into_iter().filter_map(defined);
        let mut least = 0;
        let rises =
            |(name, value): &(String, u64)| name.ends_with("Tag") && *value >= std::mem::replace(&mut least, value + 1);
        List { table, source, rows: all.skip_while(|(name, _)| name != source).take_while(rises).collect() }
    });
    let (features, parts) = ("ShaderFeatureInfo_", "DXIL_FOURCC(");
    let part = |call: &str| {
        let letters: String = until(call, ")").split('\'').skip(1).step_by(2).collect();
        // The container's own tag is among them.
        text::tag(&letters).filter(|_| letters != "DXBC").map(|value| (letters, value))
    };
    let others = [
        List {
            table: "FeatureFlags",
            source: features,
            rows: after(&constants, features).into_iter().filter_map(defined).collect(),
        },
        List {
            table: "PartType",
            source: parts,
            rows: after(&container, parts).into_iter().filter_map(part).collect(),
        },
    ];
    Ok(enums.into_iter().chain(tags).chain(others).collect())
}

/// The names of the rules that the validator's code mentions. The database has some more, which nothing reports.
pub fn rules(checkout: &Path) -> Result<BTreeSet<String>> {
    let mut code = String::new();
    for entry in std::fs::read_dir(checkout.join(VALIDATOR)).with_context(|| format!("cannot read {VALIDATOR}"))? {
        let path = entry?.path();
        if path.is_file() {
            code += &text::code(&String::from_utf8_lossy(&std::fs::read(path)?));
        }
    }
    let mentioned: BTreeSet<&str> = after(&code, "ValidationRule::").into_iter().map(word).collect();
    let database = text::read(checkout, DATABASE)?;
    let names = after(&database, "self.add_valrule").into_iter().filter_map(|call| until(call, ",").split('"').nth(1));
    Ok(names.filter(|name| mentioned.contains(name.replace('.', "").as_str())).map(str::to_owned).collect())
}

pub fn operations(checkout: &Path, ours: &Ours) -> Result<Vec<Operation>> {
    let source = text::read(checkout, OPERATIONS)?;
    let (code, structs) = (text::code(&source), text::code(&text::read(checkout, OPERANDS)?));
    let signatures: BTreeMap<&str, &str> =
        sections(text_between(&code, "#define A(", "#undef A"), "case OpCode::", "break;");
    let (operands, limits) = (sections(&structs, "struct DxilInst_", "};"), limits(&source, ours)?);
    let overloads = ours.rows("Overload")?;
    // The tables of properties list the operations by number, and an opcode's high half chooses its table.
    let mut numbers = BTreeMap::new();
    let tables = code.split("OpCodeProps[] =").skip(1);
    for (table, first) in tables.map(|rest| until(rest, "};")).zip([0, 1 << 31]) {
        numbers.extend((first..).zip(table.split("{OC::").skip(1)));
    }
    let operation = |(value, row): (u64, &str)| {
        let name = word(row);
        let types: Vec<&str> = signatures
            .get(name)
            .map_or(Vec::new(), |it| it.split([':', ';']).skip(1).map(|it| renamed(it.trim())).collect());
        let names = after(operands.get(name).unwrap_or(&""), "arg_").into_iter().map(word);
        let attribute = renamed(after(row, "Attribute::").first().map_or("", |rest| word(rest)));
        let mut cells = vec![
            ("name", quoted(name)),
            ("class", row.split('"').nth(3).and_then(quoted)),
            ("overloads", listed(type_parameters(row, &overloads))),
            ("result", types.first().and_then(|ty| quoted(ty))),
            ("attribute", quoted(attribute).filter(|_| attribute != "None")),
        ];
        cells.extend(
            ["model", "linked_model", "stages"].into_iter().zip(limits.get(&value).cloned().unwrap_or_default()),
        );
        // The result and the opcode come first.
        cells.push(("operands", listed(names.zip(types.iter().skip(2)).map(|(name, ty)| format!("{name}: {ty}")))));
        Operation { value, name: name.to_owned(), cells }
    };
    Ok(numbers.into_iter().map(operation).collect())
}

fn text_between<'t>(text: &'t str, start: &str, end: &str) -> &'t str {
    until(text.split_once(start).map_or("", |(_, rest)| rest), end)
}

/// Each piece of text from a `start` to an `end`, by the name that it begins with.
fn sections<'t>(text: &'t str, start: &str, end: &str) -> BTreeMap<&'t str, &'t str> {
    after(text, start).into_iter().map(|rest| (word(rest), until(rest, end))).collect()
}

/// What we do not know stays as DXC spells it.
fn renamed(theirs: &str) -> &str {
    SPELLINGS.iter().find(|(known, _)| *known == theirs).map_or(theirs, |(_, ours)| ours)
}

/// A row ends in a mask of scalars for each type parameter, and then one of vectors for each.
fn type_parameters(row: &str, known: &[Row<'_>]) -> Vec<String> {
    let masks: Vec<u64> = row.split('{').skip(1).filter_map(|rest| number(word(rest))).collect();
    let (scalars, vectors) = masks.split_at(masks.len() / 2);
    let name = |(&scalars, &vectors): (&u64, &u64)| {
        let mask = |row: &Row<'_>, column| row.list(column).into_iter().fold(0, |all, class| all | class.value());
        let own =
            known.iter().find(|row| (mask(row, "types"), mask(row, "vectors")) == (scalars & !HAS_VECTORS, vectors));
        own.map_or_else(
            || format!("types {:#x}, vectors {vectors:#x}", scalars & !HAS_VECTORS),
            |row| row.name().to_owned(),
        )
    };
    scalars.iter().zip(vectors).map(name).collect()
}

/// The cells `model`, `linked_model` and `stages`, by opcode. A comment lists the opcodes that each `if` is for.
fn limits(source: &str, ours: &Ours) -> Result<BTreeMap<u64, [Option<String>; 3]>> {
    let (stages, mut limits) = (ours.rows("ShaderKind")?, BTreeMap::new());
    for group in after(text_between(source, "OPCODE-SMMASK:BEGIN", "OPCODE-SMMASK:END"), "// Instructions:") {
        let (comment, body) = until(group, "return;").split_once("if (").unwrap_or_default();
        let parts = |part: &str| after(body, part).into_iter().map(word).collect::<Vec<_>>();
        let mut models = parts("major =")
            .into_iter()
            .zip(parts("minor ="))
            .map(|(major, minor)| quoted(&format!("{major}.{minor}")));
        let (model, linked) = (models.next_back().flatten(), models.next().flatten());
        let named = parts("SFLAG(");
        let (mut known, is_known) =
            (stages.iter().map(|row| row.name()), |name: &&str| stages.iter().any(|row| row.name() == *name));
        // Our cell is empty if every stage may call it.
        let is_limited = known.clone().any(|name| name != "Invalid" && !named.contains(&name));
        let sorted =
            known.by_ref().filter(|name| named.contains(name)).chain(named.iter().copied().filter(|it| !is_known(it)));
        let cells = [model, linked, listed(sorted).filter(|_| is_limited)];
        limits.extend(comment.split('=').skip(1).filter_map(|rest| Some((number(word(rest))?, cells.clone()))));
    }
    Ok(limits)
}
