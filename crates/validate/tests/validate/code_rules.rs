//! The rules about code, on what `tests/rules` cannot say: modules that no listing parses to, and very large ones.

use dxschema_dxil::{CastOperator, Instruction, Module, Predicate};
use dxschema_shader::{Shader, Strictness, validate};

use crate::rules::listing;

/// A compute shader with this body, in which `%start` points into group-shared memory.
fn shader(body: &str) -> Module {
    let start = "%start = getelementptr [4 x i32], [4 x i32] addrspace(3)* @shared, i32 0, i32 0";
    let text = listing("listings/compute.ll").replacen("ret void", &format!("{start}\n{body}\nret void"), 1);
    Module::parse(&text.replacen("define", "@shared = external addrspace(3) global [4 x i32]\ndefine", 1)).unwrap()
}

fn findings(module: &Module) -> Vec<String> {
    let bytes = Shader::assemble_with(&module.write().unwrap(), Strictness::AllowInvalid).unwrap().into_bytes();
    let findings = validate::check(&bytes, &validate::Options::default());
    findings.into_iter().map(|finding| format!("{}: {}", finding.rule, finding.message)).collect()
}

fn after_edit(edit: impl Fn(&mut Instruction)) -> Vec<String> {
    let mut module = shader(
        "%word = load i32, i32 addrspace(3)* %start
         %real = sitofp i32 %word to float
         %less = icmp slt i32 %word, 3
         switch i32 %word, label %end [ i32 1, label %end  i32 2, label %end ]
         end:",
    );
    let instructions: Vec<_> = module[module.function("main").unwrap()].instructions().collect();
    instructions.into_iter().for_each(|id| edit(&mut module[id]));
    findings(&module)
}

#[test]
fn what_only_bitcode_can_hold_is_refused() {
    assert_eq!(after_edit(|_| {}), [""; 0]);
    let cast = after_edit(|it| {
        if let Instruction::Cast { operator, .. } = it {
            *operator = CastOperator::ZERO_EXTEND;
        }
    });
    assert_eq!(cast, ["llvm-operand-type: `zext` cannot turn `i32` into `float`"]);
    let comparison = after_edit(|it| {
        if let Instruction::Compare { predicate, .. } = it {
            *predicate = Predicate::ORDERED_LESS;
        }
    });
    assert_eq!(
        comparison,
        ["llvm-operand-type: what it compares is `i32`, but must be a type that has this predicate"]
    );
    let switch = after_edit(|it| {
        if let Instruction::Switch { cases, .. } = it {
            cases[1] = cases[0];
        }
    });
    assert_eq!(switch, ["llvm-block-invalid: it has the case `i32 1` twice"]);
}

#[test]
fn every_finding_is_reported() {
    let found = findings(&shader("%a = sdiv i32 1, 0\n%b = udiv i32 %a, 0\n%c = sdiv i32 %b, 0"));
    let signed = "signed-division-by-zero: the divisor must not be 0";
    assert_eq!(found, [signed, "unsigned-division-by-zero: the divisor must not be 0", signed]);
}

/// Following each pointer to its global would take five billion steps.
#[test]
fn a_chain_of_100_000_pointers_is_traced_once() {
    let step = |n| format!("%p{} = getelementptr i32, i32 addrspace(3)* %p{n}, i32 0\n", n + 1);
    let steps: String = (0..100_000).map(step).collect();
    assert_eq!(
        findings(&shader(&format!("%p0 = getelementptr i32, i32 addrspace(3)* %start, i32 0\n{steps}"))),
        [""; 0]
    );
}

#[test]
fn ten_thousand_blocks_of_nested_loops_need_no_stack() {
    let depth = 5_000;
    let heads: String = (0..depth).map(|n| format!("br label %head{n}\nhead{n}:\n%n{n} = add i32 1, 1\n")).collect();
    let tail = |n| format!("%c{n} = icmp eq i32 %n{n}, 0\nbr i1 %c{n}, label %head{n}, label %tail{n}\ntail{n}:\n");
    let tails: String = (0..depth).rev().map(tail).collect();
    assert_eq!(findings(&shader(&format!("{heads}{tails}"))), [""; 0]);
    let endless = findings(&shader(&format!("{heads}{}", tails.replace("label %tail0", "label %head0"))));
    assert_eq!(endless, ["flow-endless-loop: no branch leaves the loop that starts at `%head0`"]);
}
