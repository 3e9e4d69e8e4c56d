use std::collections::BTreeSet;

use dxschema_runtime::Container;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;

use super::*;
use crate::{Printer, Type, TypeId, op};

#[test]
fn each_function_that_dxc_declares_follows_from_its_row() {
    let mut seen = BTreeSet::new();
    for path in corpus::case_files("operations", &["dxil"]) {
        let bytes = std::fs::read(&path).unwrap();
        let program = Container::parse(&bytes).unwrap().part(PartType::DXIL).unwrap().view::<Program>().unwrap();
        let module = Module::read(program.bitcode).unwrap();
        let used: BTreeSet<_> = calls(&module).map(|(.., call)| (call.operation, call.function)).collect();
        let mut copy = module.clone();
        for (operation, function) in used {
            let overloads = operation.overloads_of(&module, function).unwrap();
            assert!(operation.fits(&module, function, &overloads, Precision::of(&module)), "{operation}");
            copy.remove_function(function);
            let again = operation.declare(&mut copy, &overloads).unwrap();
            assert_eq!((copy.name(again), copy[again].ty()), (module.name(function), module[function].ty()));
            assert_eq!(copy[copy[again].attributes], module[module[function].attributes], "{operation}");
            seen.insert(operation);
        }
    }
    assert!(seen.len() > 50);
}

#[test]
fn declaring_adds_the_structs_that_a_module_lacks() {
    let mut module = Module::default();
    let load = Operation::CBUFFER_LOAD_LEGACY.declare(&mut module, &[TypeId::HALF]).unwrap();
    assert_eq!(Printer::new(&module).ty(module[load].ty()), "%dx.types.CBufRet.f16.8 (i32, %dx.types.Handle, i32)");
    assert!(matches!(&module[module.signature(load).0], Type::Struct { members, .. } if members == &[TypeId::HALF; 8]));
    assert_eq!(Operation::CBUFFER_LOAD_LEGACY.declare(&mut module, &[TypeId::HALF]), Ok(load));
}

#[test]
fn a_function_that_was_removed_or_renamed_is_declared_again() {
    let mut module = Module::default();
    let declare = |module: &mut Module, operation: Operation| operation.declare(module, &[TypeId::FLOAT]).unwrap();
    let [sin, max] = [Operation::SIN, Operation::FMAX].map(|operation| declare(&mut module, operation));
    assert_eq!(declare(&mut module, Operation::COS), sin);
    module.remove_function(sin);
    assert_eq!(declare(&mut module, Operation::FMAX), max);
    module.set_name(max, "mine");
    let again = [Operation::SIN, Operation::FMAX].map(|operation| declare(&mut module, operation));
    assert_eq!(module.functions().collect::<Vec<_>>(), [max, again[0], again[1]]);
    assert_eq!(again.map(|id| module.name(id).to_string()), ["dx.op.unary.f32", "dx.op.binary.f32"]);
}

#[test]
fn a_call_through_a_misdeclared_function_is_refused() {
    let mut module = Module::parse("declare float @dx.op.unary.f32(i32, float, float)").unwrap();
    let error = module.call_operation(op::Sin::new(1.0)).unwrap_err();
    assert_eq!(error.to_string(), "`Sin` is declared wrongly as `dx.op.unary.f32`");
}

#[test]
fn the_wanted_calls_are_those_that_a_filter_leaves() {
    let is_odd = |operation: Operation| operation.0 % 2 == 1;
    for path in corpus::case_files("operations", &["dxil"]) {
        let bytes = std::fs::read(&path).unwrap();
        let program = Container::parse(&bytes).unwrap().part(PartType::DXIL).unwrap().view::<Program>().unwrap();
        let module = Module::read(program.bitcode).unwrap();
        let filtered: Vec<_> = calls(&module).filter(|(.., call)| is_odd(call.operation)).collect();
        assert_eq!(calls_where(&module, is_odd), filtered, "{}", path.display());
    }
}

#[test]
fn a_wrong_overload_is_told_the_right_ones() {
    let error = Operation::SIN.declare(&mut Module::default(), &[TypeId::DOUBLE]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "`Sin` is not overloaded on these types, but on one of f16, f32, <n x f16>, <n x f32>"
    );
}

/// Validation checks a function's type for one operation, and trusts it for the others of its class with as many
/// type parameters.
#[test]
fn the_operations_of_a_class_have_one_signature() {
    let family = |row: &Operation| (row.class(), row.overloads().len());
    let shape = |row: &Operation| (row.result(), Vec::from_iter(row.operands().iter().map(|operand| operand.ty)));
    for row in Operation::values() {
        let first = Operation::values().iter().find(|other| family(other) == family(row)).unwrap();
        assert_eq!(shape(row), shape(first), "{row}");
    }
}

/// Which operands are given, which are left out, and the overload, all as DXC has them.
#[test]
fn each_call_that_dxc_makes_can_be_requested() {
    let mut seen = BTreeSet::new();
    for path in corpus::case_files("operations", &["dxil"]) {
        let bytes = std::fs::read(&path).unwrap();
        let program = Container::parse(&bytes).unwrap().part(PartType::DXIL).unwrap().view::<Program>().unwrap();
        let module = Module::read(program.bitcode).unwrap();
        let mut copy = module.clone();
        for (_, id, call) in calls(&module).filter(|(.., call)| seen.insert(call.operation)) {
            let input = |&value: &Value| match (module.signed(value), module.is_undef(value)) {
                (Some(number), _) if [TypeId::I8, TypeId::I32].contains(&module.type_of(value)) => {
                    Input::Integer(number)
                }
                (_, true) => Input::Undef,
                _ => Input::Value(value),
            };
            let mut request = Request::new(call.operation, call.arguments.iter().map(input));
            if let Some(&ty) = call.operation.overloads_of(&module, call.function).unwrap().first() {
                request = request.of(ty);
            }
            assert_eq!(copy.call_operation(request).unwrap().as_call(), module[id].as_call(), "{}", call.operation);
        }
    }
    assert!(seen.len() > 50);
}

#[derive(Default)]
struct Listed(Module, Vec<String>);

impl op::Emit for Listed {
    type Error = CallError;

    fn emit(&mut self, call: impl Into<Request>) -> Result<Value, CallError> {
        let call = self.0.call_operation(call)?;
        let (function, arguments) = call.as_call().unwrap();
        let shown = |&value: &Value| Printer::new(&self.0).value(None, value);
        let arguments: Vec<String> = arguments.iter().filter(|value| value.is_constant()).map(shown).collect();
        self.1.push(format!("{}({})", self.0.name(function), arguments.join(", ")));
        Ok(self.0.add_instruction(call).unwrap().into())
    }
}

#[test]
fn overloads_follow_from_operands_and_literals_take_their_types() -> Result<(), CallError> {
    use op::Emit;
    let mut code = Listed::default();
    let half = code.load_input(TypeId::HALF, 1, 0, 255)?;
    code.fmax(0.1, half)?;
    code.sin(0.5)?;
    code.flattened_thread_id_in_group()?;
    let buffer = code.create_handle(1, 0, 3, false)?;
    code.emit(op::BufferStore::new(buffer, 4, 7, 3).value1(8))?;
    assert_eq!(
        code.1,
        [
            "dx.op.loadInput.f16(i32 4, i32 1, i32 0, i8 -1, i32 undef)",
            "dx.op.binary.f16(i32 35, half 0xH2E66)",
            "dx.op.unary.f32(i32 13, float 5.000000e-01)",
            "dx.op.flattenedThreadIdInGroup.i32(i32 96)",
            "dx.op.createHandle(i32 57, i8 1, i32 0, i32 3, i1 false)",
            "dx.op.bufferStore.i32(i32 69, i32 4, i32 undef, i32 7, i32 8, i32 undef, i32 undef, i8 3)",
        ]
    );
    Ok(())
}

#[test]
fn a_type_mistake_names_its_operand_and_declares_nothing() {
    let mut module = Module::default();
    let (word, real) = (module.add_integer(TypeId::I32, 1), module.add_float(1.0));
    for (request, message) in [
        (op::FMax::new(real, word).into(), "`b` of `FMax` is i32, but must be f32"),
        (op::Dot2::new(1.0, 1.0, word, 1.0).into(), "`bx` of `Dot2` is i32, but must be one of f16, f32"),
        (op::ThreadId::new(0.5).into(), "`component` of `ThreadId` is the float 0.5, but must be i32"),
        (op::EmitStream::new(256).into(), "`streamId` of `EmitStream` is the integer 256, but must be i8"),
        (op::GetDimensions::new(word).into(), "`handle` of `GetDimensions` is i32, but must be %dx.types.Handle"),
        (op::LoadInput::new(0, 0, 0).into(), "`LoadInput` needs a type, which is one of f16, f32, i16, i32"),
        (op::Coverage.of(TypeId::FLOAT), "`Coverage` is overloaded on f32, but must be one of i32"),
        (Request::new(Operation::SIN, []), "`Sin` takes 1 operands, not 0"),
    ] {
        assert_eq!(module.call_operation(request).unwrap_err().to_string(), message);
    }
    assert_eq!(module.functions().len(), 0);
}
