//! Changes to a module, and what the writer makes of them.

use dxschema_dxil::{Attribute, AttributeKind, Instruction, Module, Place, Position, TypeId};

use crate::support::{EVERY_CONSTRUCT, rewritten};

const LISTING: &str = "
%struct.SecretType = type { i32 }
@SecretGlobal = external global %struct.SecretType
define i32 @main(i32 %SecretArgument) {
  %a = add i32 %SecretArgument, 1, !SecretKind !0
  %b = mul i32 %a, %a
  ret i32 %b
}
!kept = !{!1}
!dropped = !{!0}
!0 = !{!\"SecretString\"}
!1 = !{%struct.SecretType* @SecretGlobal, i32 1}
";

/// The operands of all records, as text.
fn stored_text(bitcode: &[u8]) -> String {
    use dxschema_dxil::records::{Entry, Stream};
    let operands = |entry| if let Entry::Record { operands, .. } = entry { operands } else { Vec::new() };
    Stream::read(bitcode)
        .unwrap()
        .entries
        .into_iter()
        .flat_map(operands)
        .map(|operand| char::from(operand as u8))
        .collect()
}

#[test]
fn what_is_removed_leaves_the_file() {
    let mut module = Module::parse(LISTING).unwrap();
    assert_eq!(stored_text(&module.write().unwrap()).matches("Secret").count(), 5);
    let main = module.function("main").unwrap();
    let (add, kind) = (module[main].blocks[0].instructions[0], module.attachment_kind("SecretKind"));
    module.attach(add, kind, None);
    module.remove_named("dropped");
    module.remove_global(module.global("SecretGlobal").unwrap());
    module.set_name(module[main].arguments().next().unwrap(), "");
    assert!(!stored_text(&module.write().unwrap()).contains("Secret"));
    let listing = rewritten(&module);
    assert!(listing.ends_with("!0 = !{null, i32 1}\n") && !listing.contains("Secret"), "{listing}");
}

#[test]
fn a_copy_without_bodies_keeps_the_declarations_and_the_roots() {
    let listing = rewritten(&Module::parse(LISTING).unwrap().without_bodies());
    assert!(listing.contains("declare i32 @main(i32)\n") && listing.contains("!dropped = "), "{listing}");
    assert!(!listing.contains("define") && !listing.contains("SecretKind"), "{listing}");
}

#[test]
fn every_walk_over_an_instruction_meets_the_values_of_its_row() {
    let module = Module::parse(EVERY_CONSTRUCT).unwrap();
    for id in module.functions().flat_map(|function| module[function].instructions()) {
        let (listed, mut read, mut changed) = (Vec::from_iter(module[id].values()), Vec::new(), Vec::new());
        module[id].for_each_value(|value| read.push(value));
        module[id].clone().for_each_value_mut(|value| changed.push(*value));
        assert_eq!([&read, &changed], [&listed; 2], "{:?}", module[id]);
    }
}

#[test]
fn an_instruction_is_replaced_by_a_call() {
    let mut module = Module::parse(LISTING).unwrap();
    let main = module.function("main").unwrap();
    let [add, mul, _] = module[main].blocks[0].instructions[..] else { panic!() };
    let ty = module.function_type(TypeId::I32, [TypeId::I32]);
    let attributes =
        module.add_attributes([(Place::FUNCTION, Attribute::from(AttributeKind::READ_NONE))].into_iter().collect());
    let square = module.declare_function("square", ty, attributes);
    assert_eq!(module.declare_function("square", ty, attributes), square);
    let at = module.position(main, mul).unwrap();
    let call = module.insert(at, Instruction::call(square, [add.into()])).unwrap();
    assert_eq!(module.remove(at.next()), mul);
    assert_eq!(
        module.write().unwrap_err().to_string(),
        "in `main`, `ret i32 %b`: it uses an instruction that was removed, or is in another function"
    );
    module.replace_uses(mul, call);
    let listing = rewritten(&module);
    assert!(listing.contains("  %1 = call i32 @square(i32 %a)\n  ret i32 %1\n"), "{listing}");
    assert!(listing.contains("; Function Attrs: readnone\ndeclare i32 @square(i32) #0\n"), "{listing}");
}

#[test]
fn a_function_is_built_from_nothing() {
    let mut module = Module::default();
    let ty = module.function_type(TypeId::FLOAT, [TypeId::FLOAT]);
    let function = module.declare_function("same", ty, Default::default());
    let (entry, exit) = (module.add_block(function), module.add_block(function));
    let value = module[function].arguments().next().map(Into::into);
    module.insert(Position { function, block: exit, index: 0 }, Instruction::Return { value }).unwrap();
    assert_eq!(module.write().unwrap_err().to_string(), "in `same`: block 0 must end in a branch or a return");
    module.insert(Position { function, block: entry, index: 0 }, Instruction::Jump { target: exit }).unwrap();
    assert!(rewritten(&module).ends_with("; preds = %1\n  ret float %0\n}\n"));
    let error = module.add_instruction(Instruction::call(function, [])).unwrap_err();
    assert_eq!(error.to_string(), "a call needs one argument for each parameter");
}

#[test]
fn metadata_and_names_change_in_place() {
    let mut module = Module::parse(LISTING).unwrap();
    let (node, number) = (module.named("kept").unwrap().nodes[0], module.add_integer(TypeId::I8, 300));
    let number = module.wrap_value(number);
    module.tuple_mut(node).unwrap()[1] = Some(number);
    module.set_struct_name(module.struct_type("struct.SecretType").unwrap(), "");
    assert!(rewritten(&module).contains("!0 = !{%0* @SecretGlobal, i8 44}"));
}

#[test]
fn debug_information_is_found_and_stripped() {
    let mut module = Module::parse(EVERY_CONSTRUCT).unwrap();
    let last = module[module.function("shared").unwrap()].instructions().rev().nth(1).unwrap();
    let location = module.location(last).unwrap();
    assert_eq!((location.file.0, location.line), (&b"a.hlsl"[..], 9));
    assert!(module.strip_debug_information());
    assert!(!rewritten(&module).contains("dbg") && !module.strip_debug_information());
}
