//! An edit that bitcode cannot hold is an error that names its place, for `write` and for `verify`.

use dxschema_dxil::{ArithmeticFlags, AttachmentKind, BlockId, CastOperator, Constant, DebugNode, Instruction};
use dxschema_dxil::{InstructionId, Module, Type, TypeId, Value};

use crate::support::{programs, rewritten, shaders};

const LISTING: &str = "
@table = global [2 x i32] [i32 1, i32 2]
@pair = global [2 x [2 x i32]*] [[2 x i32]* @table, [2 x i32]* null]
define i32 @main(i32 %n, float %f, [2 x i32]* %p) {
entry:
  %sum = add i32 %n, 1
  store [2 x i32] zeroinitializer, [2 x i32]* %p, align 4
  br label %end
end:
  %last = phi i32 [ %sum, %entry ]
  ret i32 %last
}
!root = !{!0}
!0 = !{i32 7}
";

struct Sample {
    module: Module,
    sum: InstructionId,
    store: InstructionId,
    jump: InstructionId,
    phi: InstructionId,
    n: Value,
    f: Value,
}

fn sample() -> Sample {
    let module = Module::parse(LISTING).unwrap();
    let main = &module[module.function("main").unwrap()];
    let [sum, store, jump, phi, _] = main.instructions().collect::<Vec<_>>()[..] else { panic!() };
    let [n, f, _] = main.arguments().map(Value::from).collect::<Vec<_>>()[..] else { panic!() };
    Sample { module, sum, store, jump, phi, n, f }
}

#[track_caller]
fn refusal(edit: impl FnOnce(&mut Sample)) -> String {
    let mut sample = sample();
    edit(&mut sample);
    let error = sample.module.write().unwrap_err();
    assert_eq!(sample.module.verify().as_ref(), Err(error.fault()));
    error.to_string()
}

fn stored(constant: impl FnOnce(&mut Module) -> Constant) -> String {
    refusal(|it| {
        let Instruction::Store { value, .. } = it.module[it.store] else { panic!() };
        let constant = constant(&mut it.module);
        let new = it.module.add_constant(it.module.type_of(value), constant);
        it.module.replace_uses(value, new);
    })
}

#[test]
fn types_that_do_not_fit() {
    assert_eq!(
        refusal(|it| it.module.replace_uses(it.n, it.f)),
        "in `main`, `%sum = add float %f, 1`: the operands must have one type: `float`, not `i32`"
    );
    assert_eq!(
        refusal(|it| it.module.replace_uses(it.sum, it.f)),
        "in `main`, `%last = phi i32 [ %f, %entry ]`: a phi's inputs must have its type: `i32`, not `float`"
    );
    assert_eq!(
        refusal(|it| it.module[it.sum] =
            Instruction::Cast { value: it.n, to: TypeId::FLOAT, operator: CastOperator::BITCAST }),
        "in `main`, `%sum = bitcast i32 %n to float`: its result must keep its type: `i32`, not `float`"
    );
}

#[test]
fn constants_that_do_not_fit() {
    let cast = refusal(|it| {
        let value = it.module.add_integer(TypeId::FLOAT, 3);
        it.module[it.sum] = Instruction::Cast { value, to: TypeId::I32, operator: CastOperator::BITCAST };
    });
    assert_eq!(
        cast,
        "in `main`, `%sum = bitcast float 3 to i32`: an integer constant needs an integer type, and the type is `float`"
    );
    for (message, problem) in [
        (stored(|_| Constant::Data { elements: vec![5] }), "one value for each element"),
        (stored(|_| Constant::Data { elements: vec![0] }), "one value for each element"),
        (stored(|_| Constant::Float { bits: 1, high: 0 }), "needs a float type"),
        (stored(|module| Constant::Aggregate { elements: vec![module.add_float(1.0); 2] }), "`i32`, not `float`"),
    ] {
        assert!(message.starts_with("in `main`, `store [2 x i32] ") && message.contains(problem), "{message}");
    }
}

#[test]
fn qualifiers_and_blocks() {
    let aligned = refusal(|it| {
        let Instruction::Store { alignment, .. } = &mut it.module[it.store] else { panic!() };
        *alignment = 12;
    });
    assert!(aligned.ends_with("%p, align 12`: an alignment must be a power of two, up to 2^29"), "{aligned}");
    let fast = refusal(|it| {
        let Instruction::Binary { flags, .. } = &mut it.module[it.sum] else { panic!() };
        *flags = ArithmeticFlags::FAST_MATH;
    });
    assert!(fast.ends_with("it does not take these flags"), "{fast}");
    let jump = refusal(|it| it.module[it.jump] = Instruction::Jump { target: BlockId::new(9) });
    assert!(jump.starts_with("in `main`, `br label ") && jump.ends_with("that the function does not have"), "{jump}");
}

#[test]
fn names_and_metadata() {
    assert!(refusal(|it| it.module.set_name(it.phi, "sum")).ends_with("something else in the function has its name"));
    assert!(refusal(|it| it.module.set_name(it.store, "x")).ends_with("it has a name, but gives no value"));
    assert_eq!(refusal(|it| _ = it.module.add_global("main", TypeId::I32, 0)), "`@main`: two globals have this name");
    let local = refusal(|it| {
        let (node, value) = (it.module.named("root").unwrap().nodes[0], it.module.wrap_value(it.sum));
        it.module.set_tuple(node, [Some(value)]);
    });
    assert_eq!(local, "`!root`: it holds a value that belongs to a function");
    let located = refusal(|it| {
        let scope = Some(it.module.add_tuple([]));
        let location = it.module.add_debug_node(DebugNode::Location { line: 1, column: 1, scope, inlined_at: None });
        it.module.attach(it.sum, AttachmentKind::DEBUG, Some(location));
    });
    assert!(located.starts_with("the module flag `Debug Info Version` must be 3"), "{located}");
}

#[test]
fn what_nothing_uses_may_be_anything() {
    let Sample { mut module, .. } = sample();
    module.add_integer(TypeId::FLOAT, 3);
    module.add_type(Type::Vector { length: 0, element: TypeId::VOID });
    assert_eq!(rewritten(&module), sample().module.listing().unwrap());
}

#[test]
fn a_constant_whose_part_is_replaced_takes_its_usual_form() {
    let Sample { mut module, .. } = sample();
    let table = module.global("table").unwrap();
    let null = module.add_constant(module.type_of(table), Constant::Null);
    module.replace_uses(table, null);
    assert!(rewritten(&module).contains("@pair = global [2 x [2 x i32]*] zeroinitializer\n"));
}

#[test]
fn what_only_the_verifier_refuses_is_written() {
    let Sample { mut module, sum, phi, n, .. } = sample();
    module.verify().unwrap();
    module.replace_uses(n, phi);
    rewritten(&module);
    let error = module.verify().unwrap_err();
    assert_eq!(error.rule().id, "llvm-use-before-definition");
    assert_eq!(error.at(), dxschema_dxil::verify::At::Instruction(module.function("main").unwrap(), sum));
}

#[test]
fn compiled_programs_are_well_formed() {
    for path in shaders().into_iter().filter(|path| path.components().any(|step| step.as_os_str() == "operations")) {
        for (part, bitcode) in programs(&path).into_iter().filter(|(part, _)| part == "DXIL") {
            assert_eq!(Module::read(&bitcode).unwrap().verify(), Ok(()), "{part} of {}", path.display());
        }
    }
}
