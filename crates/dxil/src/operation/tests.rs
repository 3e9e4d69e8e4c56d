use std::collections::BTreeSet;

use dxschema_runtime::Container;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;

use super::*;
use crate::{Printer, Type, TypeId};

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
