use super::*;
use crate::bitstream::writer::Writer;
use crate::generated::bitcode::{BlockId, ModuleCode, TypeCode};

const DOUBLE: u64 = 1;
const PAIR: u64 = 3;

/// A module with the types `void`, `double`, `i32` and `{i32, double}`, and one function. The function is value 0,
/// and its parameters, a `double` and a pair, are values 1 and 2.
fn bitcode(blocks: u64, records: &[(FunctionCode, &[u64])]) -> Vec<u8> {
    Writer::module(|module| {
        module.record(ModuleCode::VERSION.0, &[1]).block(BlockId::TYPES, |types| {
            types.record(TypeCode::VOID.0, &[]).record(TypeCode::DOUBLE.0, &[]).record(TypeCode::INTEGER.0, &[32]);
            types.record(TypeCode::ANONYMOUS_STRUCT.0, &[0, 2, DOUBLE]);
            types.record(TypeCode::FUNCTION.0, &[0, 0, DOUBLE, PAIR]).record(TypeCode::POINTER.0, &[4, 0]);
        });
        module.record(ModuleCode::FUNCTION.0, &[4, 0, 0, 0]).block(BlockId::FUNCTION, |body| {
            body.record(FunctionCode::DECLARE_BLOCKS.0, &[blocks]);
            for (code, operands) in records {
                body.record(code.0, operands);
            }
        });
    })
}

fn with_body<T>(bitcode: &[u8], look: impl FnOnce(&Body<'_>) -> T) -> Result<T> {
    let module = Module::parse(bitcode)?;
    let mut body = Body::new(&module);
    body.read(&module.functions[0])?;
    Ok(look(&body))
}

const RETURN: (FunctionCode, &[u64]) = (FunctionCode::RETURN, &[]);

#[test]
fn results_are_numbered_and_typed() {
    let next = u64::from(u32::MAX);
    let records: [(FunctionCode, &[u64]); 6] = [
        (FunctionCode::EXTRACT_VALUE, &[1, 1]),
        (FunctionCode::CALL, &[0, 1 << 15, 4, 4, 1, 2]),
        (FunctionCode::LOCATION, &[1, 1, 0, 0]),
        (FunctionCode::BINARY, &[next, DOUBLE, 3, 4]),
        (FunctionCode::PHI, &[DOUBLE, 2 << 1, 0]),
        RETURN,
    ];
    let listing = with_body(&bitcode(1, &records), |body| {
        let line = |it| (body.mnemonic(it), body.operands(it).iter().map(|id| id.0).collect::<Vec<_>>(), it.result);
        body.instructions.iter().map(line).collect::<Vec<_>>()
    });
    let (double, nothing) = (ValueType::Listed(TypeId(DOUBLE as u32)), ValueType::Nothing);
    let expected = [
        ("extractvalue", vec![2], double),
        ("call", vec![3, 2], nothing),
        ("fdiv", vec![5, 1], double),
        ("phi", vec![3], double),
        ("ret", vec![], nothing),
    ];
    assert_eq!(listing.unwrap(), expected);
}

#[test]
fn a_damaged_instruction_is_named_at_its_bit() {
    let first_bit = with_body(&bitcode(1, &[(FunctionCode(99), &[])]), |_| ()).unwrap_err().bit();
    let cases: [(FunctionCode, &[u64], &str); 9] = [
        (FunctionCode(99), &[], "LLVM 3.7 has no instruction with code 99"),
        (FunctionCode::INVOKE, &[], "DXIL does not allow the instruction `invoke`"),
        (FunctionCode::CAST, &[2], "a `cast` instruction needs more than 1 operands"),
        (FunctionCode::CAST, &[2, 77, 0], "type 77 is used, but only 6 are defined"),
        (FunctionCode::BINARY, &[2, 2, 13], "an instruction has an operator that LLVM 3.7 does not know"),
        (FunctionCode::EXTRACT_VALUE, &[1, 2], "an index selects no member of its type"),
        (FunctionCode::LOAD, &[2, DOUBLE, 0, 0], "an instruction needs a pointer, but has none"),
        (FunctionCode::CALL, &[0, 0, 3, 2], "a `call` instruction needs more than 4 operands"),
        (FunctionCode::PHI, &[DOUBLE, 5 << 1 | 1, 0], "value 8 is used, but only 4 are defined"),
    ];
    for (code, operands, message) in cases {
        let error = with_body(&bitcode(1, &[(code, operands), RETURN]), |_| ()).unwrap_err();
        assert_eq!((error.message(), error.bit()), (message, first_bit));
    }
}

#[test]
fn the_blocks_must_be_as_many_as_declared() {
    let message = |blocks, records| with_body(&bitcode(blocks, records), |_| ()).unwrap_err().message().to_owned();
    assert_eq!(message(2, &[RETURN]), "a function declares 2 blocks, but has 1");
    assert_eq!(message(1, &[RETURN, RETURN]), "an instruction follows the last basic block");
}
