//! Modules that no compiler writes, and types that the test files lack.

use dxschema::container::PartType;

use super::signatures::Modes;
use super::{Result, module};
use crate::bitstream::writer::Writer;
use crate::generated::bitcode::{BlockId, ConstantCode, MetadataCode, TypeCode};
use crate::generated::metadata::FieldTag;
use crate::reflect::Reflection;

const I32: u64 = 0;
const NULL: u64 = 0;
const FLOAT: u64 = 9;
const UINT: u64 = 5;

/// Methods that add metadata return it as an operand.
#[derive(Default)]
struct Builder {
    types: Vec<(Vec<u64>, TypeCode, Vec<u64>)>,
    constants: Vec<(u64, ConstantCode, Vec<u64>)>,
    metadata: Vec<(MetadataCode, Vec<u64>)>,
    named: Vec<(&'static str, Vec<u64>)>,
    annotations: Vec<u64>,
}

fn characters(text: &str) -> Vec<u64> {
    text.bytes().map(u64::from).collect()
}

impl Builder {
    fn new() -> Self {
        let mut builder = Self::default();
        builder.ty("", TypeCode::INTEGER, &[32]);
        let model = [builder.text("cs"), builder.int(6), builder.int(0)];
        builder.name("dx.shaderModel", &model);
        builder.annotations = vec![builder.int(0)];
        builder
    }

    fn ty(&mut self, name: &str, code: TypeCode, operands: &[u64]) -> u64 {
        self.types.push((characters(name), code, operands.to_vec()));
        self.types.len() as u64 - 1
    }

    fn add(&mut self, code: MetadataCode, operands: Vec<u64>) -> u64 {
        self.metadata.push((code, operands));
        self.metadata.len() as u64
    }

    fn constant(&mut self, ty: u64, code: ConstantCode, operands: Vec<u64>) -> u64 {
        self.constants.push((ty, code, operands));
        self.add(MetadataCode::VALUE, vec![ty, self.constants.len() as u64 - 1])
    }

    fn int(&mut self, value: u64) -> u64 {
        self.constant(I32, ConstantCode::INTEGER, vec![value << 1])
    }

    fn text(&mut self, text: &str) -> u64 {
        self.add(MetadataCode::STRING, characters(text))
    }

    fn node(&mut self, operands: &[u64]) -> u64 {
        self.add(MetadataCode::NODE, operands.to_vec())
    }

    fn numbers(&mut self, numbers: &[u64]) -> u64 {
        let operands: Vec<u64> = numbers.iter().map(|&number| self.int(number)).collect();
        self.node(&operands)
    }

    fn name(&mut self, name: &'static str, operands: &[u64]) {
        let node = self.node(operands);
        self.named.push((name, vec![node - 1]));
    }

    fn field(&mut self, name: &str, offset: u64, component_type: u64, more: &[(FieldTag, u64)]) -> u64 {
        let own = [
            (FieldTag::NAME, self.text(name)),
            (FieldTag::OFFSET, self.int(offset)),
            (FieldTag::COMPONENT_TYPE, self.int(component_type)),
        ];
        let operands: Vec<u64> =
            own.iter().chain(more).flat_map(|&(tag, value)| [self.int(tag.0.into()), value]).collect();
        self.node(&operands)
    }

    /// Each field is a type and its annotation.
    fn structure(&mut self, name: &str, size: u64, fields: &[(u64, u64)]) -> u64 {
        let (types, annotation): (Vec<u64>, Vec<u64>) = [(0, self.int(size))].iter().chain(fields).copied().unzip();
        let ty = self.ty(name, TypeCode::NAMED_STRUCT, &types);
        let pair = [self.constant(ty, ConstantCode::UNDEF, Vec::new()), self.node(&annotation)];
        self.annotations.extend(pair);
        ty
    }

    /// Declares `copies` constant buffers that share one record.
    fn buffers(&mut self, name: &str, ty: u64, copies: usize) {
        let pointer = self.ty("", TypeCode::POINTER, &[ty, 0]);
        let (symbol, one) = (self.constant(pointer, ConstantCode::UNDEF, Vec::new()), self.int(1));
        let record = [one, symbol, self.text(name), one, one, one, one, NULL];
        let record = self.node(&record);
        let list = self.node(&vec![record; copies]);
        self.name("dx.resources", &[NULL, NULL, list, NULL]);
    }

    fn reflect(mut self) -> Result<Reflection> {
        self.name("dx.typeAnnotations", &self.annotations.clone());
        let bitcode = Writer::module(|module| {
            module.block(BlockId::TYPES, |block| {
                for (name, code, operands) in &self.types {
                    block.record(TypeCode::STRUCT_NAME.0, name).record(code.0, operands);
                }
            });
            module.block(BlockId::CONSTANTS, |block| {
                for (ty, code, operands) in &self.constants {
                    block.record(ConstantCode::SET_TYPE.0, &[*ty]).record(code.0, operands);
                }
            });
            module.block(BlockId::METADATA, |block| {
                self.metadata.iter().for_each(|(code, operands)| _ = block.record(code.0, operands));
                for (name, operands) in &self.named {
                    block.record(MetadataCode::NAME.0, &characters(name)).record(MetadataCode::NAMED_NODE.0, operands);
                }
            });
        });
        let mut reflection = Reflection::default();
        module::read(PartType::STAT, &bitcode, false, &mut reflection, &mut Modes::default()).map(|_| reflection)
    }

    #[track_caller]
    fn fails_with(self, message: &str) {
        let error = self.reflect().unwrap_err().to_string();
        assert!(error.starts_with("STAT: bit ") && error.contains(message), "{error}");
    }
}

/// A buffer whose struct holds two of the struct before, `levels` times.
fn doubling(levels: usize) -> Builder {
    let mut builder = Builder::new();
    let field = builder.field("half", 0, UINT, &[]);
    let ty = (0..=levels).fold(I32, |inner, _| builder.structure("struct.Pair", 4, &[(inner, field); 2]));
    builder.buffers("Pairs", ty, 1);
    builder
}

#[test]
fn a_shared_struct_is_described_once() {
    assert_eq!(doubling(60).reflect().unwrap().buffers[0].nested_member_count(), (1 << 62) - 2);
}

#[test]
fn nesting_is_bounded() {
    assert!(doubling(64).reflect().is_ok());
    doubling(65).fails_with("deeper than the limit of 64");
    doubling(20_000).fails_with("deeper than the limit of 64");
}

#[test]
fn a_type_cannot_contain_itself() {
    for (code, operands) in [(TypeCode::NAMED_STRUCT, [0, 1]), (TypeCode::ARRAY, [2, 1])] {
        let mut builder = Builder::new();
        builder.ty("", code, &operands);
        builder.fails_with("type 1 is used, but only 1 are defined");
    }
    let mut builder = Builder::new();
    builder.ty("", TypeCode::POINTER, &[1, 0]);
    builder.fails_with("no structure");
}

#[test]
fn a_node_that_holds_itself_fails_with() {
    let mut builder = Builder::new();
    let itself = builder.metadata.len() as u64 + 1;
    builder.name("dx.resources", &[itself; 12]);
    builder.fails_with("in a resource: operand 2 is not a string");
}

#[test]
fn a_shared_name_cannot_multiply_memory() {
    let mut builder = Builder::new();
    builder.buffers(&"n".repeat(10_000), I32, 10_000);
    builder.fails_with("would expand");
}

#[test]
fn an_array_of_zeros_is_not_trusted_for_its_length() {
    let mut builder = Builder::new();
    let array = builder.ty("", TypeCode::ARRAY, &[1 << 50, I32]);
    let zeros = builder.constant(array, ConstantCode::NULL, Vec::new());
    builder.name("dx.viewIdState", &[zeros]);
    builder.fails_with("would expand");
}

#[test]
fn members_get_back_their_hlsl_types() {
    let mut builder = Builder::new();
    let vector = builder.ty("", TypeCode::VECTOR, &[3, I32]);
    let two_vectors = builder.ty("", TypeCode::ARRAY, &[2, vector]);
    let four_matrices = builder.ty("", TypeCode::ARRAY, &[4, two_vectors]);
    let three_scalars = builder.ty("", TypeCode::ARRAY, &[3, I32]);
    let texture = builder.ty("class.RWTexture2D<float>", TypeCode::NAMED_STRUCT, &[0, I32]);
    let template_arguments = [builder.int(0), builder.node(&[])];
    let template_arguments = builder.node(&template_arguments);
    let light = builder.structure("hostlayout.struct.Light.12", 0, &[(I32, template_arguments)]);
    let (rows, row, three) = (builder.numbers(&[2, 3, 1]), builder.numbers(&[1, 3, 1]), builder.int(3));
    let bit_fields =
        [("low", 0), ("high", 3)].map(|(name, at)| builder.field(name, at, UINT, &[(FieldTag::BIT_WIDTH, three)]));
    let bit_fields = builder.node(&bit_fields);
    let fields = [
        (four_matrices, builder.field("bones", 0, FLOAT, &[(FieldTag::MATRIX, rows)])),
        (two_vectors, builder.field("lines", 128, FLOAT, &[(FieldTag::MATRIX, row)])),
        (three_scalars, builder.field("cell", 160, UINT, &[(FieldTag::VECTOR_SIZE, three)])),
        (texture, builder.field("image", 172, 0, &[])),
        (I32, builder.field("", 172, UINT, &[(FieldTag::BIT_FIELDS, bit_fields)])),
        (light, builder.field("light", 176, 0, &[])),
    ];
    let ty = builder.structure("Frame", 176, &fields);
    builder.buffers("Frame", ty, 1);

    let members = builder.reflect().unwrap().buffers.remove(0).members;
    let describe = |own: &crate::buffer::Member| format!("{} {} {}+{}", own.ty, own.name, own.offset, own.size);
    let expected = [
        "row_major float2x3[4] bones 0+124",
        "row_major float1x3[2] lines 128+28",
        "uint3 cell 160+12",
        "uint low 172+4",
        "uint high 172+4",
        "Light light 176+0",
    ];
    assert_eq!(members.iter().map(describe).collect::<Vec<_>>(), expected);
    assert_eq!(members[4].bits.map(|bits| (bits.offset, bits.width)), Some((3, 3)));
}
