//! The passes: what each folds or removes, what it must leave, and that a program computes what it did.

use std::fmt::Write;

use dxschema_dxil::{BlockId, Module, Position, pass};
use fastrand::Rng;

use crate::support::{programs, rewritten, shaders};

const DECLARATIONS: &str = "
@table = internal constant [2 x i32] [i32 7, i32 9]
@dx.break.cond = internal constant [1 x i32] zeroinitializer
declare float @dx.op.unary.f32(i32, float)
declare float @dx.op.binary.f32(i32, float, float)
declare float @dx.op.tertiary.f32(i32, float, float, float)
declare float @dx.op.dot2.f32(i32, float, float, float, float)
declare double @dx.op.makeDouble.f64(i32, i32, i32)
declare i32 @dx.op.unary.i32(i32, i32)
declare i32 @dx.op.unaryBits.i32(i32, i32)
declare i32 @dx.op.binary.i32(i32, i32, i32)
declare i32 @dx.op.tertiary.i32(i32, i32, i32, i32)
declare i32 @dx.op.quaternary.i32(i32, i32, i32, i32, i32)
declare i32 @dx.op.waveReadLaneFirst.i32(i32, i32)
declare void @use(i32)
!0 = !{i32 1}
";

/// The body of `@f` after a pass, which leaves it well-formed.
fn after(pass: fn(&mut Module) -> bool, result: &str, body: &str) -> String {
    let listing = format!("define {result} @f(i32 %i, float %x) {{\n{body}\n}}{DECLARATIONS}");
    let mut module = Module::parse(&listing).unwrap_or_else(|error| panic!("{body}: {error}"));
    let before = module.listing().unwrap();
    let is_changed = pass(&mut module);
    assert_eq!(module.verify(), Ok(()), "{body}");
    let listing = rewritten(&module);
    assert_eq!(is_changed, listing != before, "{body}");
    let lines = listing.lines().skip_while(|line| !line.starts_with("define")).skip(1).take_while(|&line| line != "}");
    let code = lines.map(|line| line.split(';').next().unwrap().trim()).filter(|line| !line.is_empty());
    code.collect::<Vec<_>>().join("; ")
}

/// Each case is an instruction and what it folds to, or only a type if it must stay.
#[track_caller]
fn folds(cases: &[(&str, &str)]) {
    for &(instruction, wanted) in cases {
        let (ty, value) = wanted.split_once(' ').unwrap_or((wanted, "%r"));
        let body = after(pass::fold_constants, ty, &format!("%r = {instruction}\nret {ty} %r"));
        assert_eq!(body.rsplit("; ").next(), Some(&*format!("ret {ty} {value}")), "{instruction}");
    }
}

#[test]
fn integers_fold_as_on_a_gpu() {
    folds(&[
        ("mul i32 65536, 65537", "i32 65536"),
        ("and i32 0, %i", "i32 0"),
        ("or i32 %i, 0", "i32 %i"),
        ("sub i32 0, %i", "i32"),
        ("udiv i32 %i, 0", "i32 -1"),
        ("urem i32 %i, 1", "i32 0"),
        ("shl i32 1, 32", "i32"),
        ("icmp ult i32 %i, 0", "i1 false"),
        ("icmp slt i32 %i, 0", "i1"),
        ("select i1 false, i32 1, i32 %i", "i32 %i"),
        ("load i32, i32* getelementptr ([2 x i32], [2 x i32]* @table, i32 0, i32 1)", "i32 9"),
        ("load i32, i32* getelementptr ([2 x i32], [2 x i32]* @table, i32 0, i32 2)", "i32"),
        ("load i32, i32* getelementptr ([1 x i32], [1 x i32]* @dx.break.cond, i32 0, i32 0)", "i32"),
        ("call i32 @dx.op.unary.i32(i32 30, i32 305419896)", "i32 510274632"),
        ("call i32 @dx.op.unaryBits.i32(i32 31, i32 -2)", "i32 31"),
        ("call i32 @dx.op.unaryBits.i32(i32 32, i32 0)", "i32 -1"),
        ("call i32 @dx.op.unaryBits.i32(i32 33, i32 268435456)", "i32 3"),
        ("call i32 @dx.op.unaryBits.i32(i32 34, i32 -2)", "i32 31"),
        ("call i32 @dx.op.binary.i32(i32 37, i32 -1, i32 2)", "i32 2"),
        ("call i32 @dx.op.binary.i32(i32 39, i32 -1, i32 2)", "i32 -1"),
        ("call i32 @dx.op.binary.i32(i32 39, i32 %i, i32 0)", "i32 %i"),
        ("call i32 @dx.op.tertiary.i32(i32 48, i32 %i, i32 0, i32 5)", "i32 5"),
        ("call i32 @dx.op.tertiary.i32(i32 51, i32 4, i32 4, i32 240)", "i32 -1"),
        ("call i32 @dx.op.tertiary.i32(i32 51, i32 8, i32 28, i32 -2147483648)", "i32 -8"),
        ("call i32 @dx.op.tertiary.i32(i32 52, i32 36, i32 4, i32 -16)", "i32 15"),
        ("call i32 @dx.op.quaternary.i32(i32 53, i32 4, i32 4, i32 -1, i32 257)", "i32 497"),
        ("call i32 @dx.op.waveReadLaneFirst.i32(i32 118, i32 1)", "i32"),
    ]);
}

#[test]
fn floats_fold_only_where_nothing_is_rounded() {
    folds(&[
        ("fmul float 0.5, 3.0", "float 1.500000e+00"),
        ("fmul fast float 0x3FB99999A0000000, 3.0", "float"),
        ("fadd float 16777216.0, 1.0", "float"),
        ("fadd double 1.0, 1.0e-30", "double"),
        ("fadd half 0xH3C00, 0xH3C00", "half 0xH4000"),
        ("fmul float 0x3810000000000000, 0.5", "float"),
        ("fdiv float 3.0, 4.0", "float 7.500000e-01"),
        ("fdiv fast float 6.0, 3.0", "float"),
        ("fcmp olt float 1.0, 2.0", "i1 true"),
        ("fcmp ogt float 0x36A0000000000000, 0.0", "i1"),
        ("sitofp i32 -3 to float", "float -3.000000e+00"),
        ("uitofp i32 16777217 to float", "float"),
        ("fptosi float -2.5 to i32", "i32 -2"),
        ("fptoui float -2.5 to i32", "i32"),
        ("fptrunc double 0.1 to float", "float"),
        ("bitcast float 1.0 to i32", "i32 1065353216"),
        ("call float @dx.op.unary.f32(i32 13, float 0.5)", "float"),
        ("call float @dx.op.unary.f32(i32 12, float 0.0)", "float 1.000000e+00"),
        ("call float @dx.op.unary.f32(i32 7, float 1.5)", "float 1.000000e+00"),
        ("call float @dx.op.unary.f32(i32 21, float -2.0)", "float 2.500000e-01"),
        ("call float @dx.op.unary.f32(i32 22, float -0.25)", "float 7.500000e-01"),
        ("call float @dx.op.unary.f32(i32 23, float 8.0)", "float 3.000000e+00"),
        ("call float @dx.op.unary.f32(i32 24, float 4.0)", "float 2.000000e+00"),
        ("call float @dx.op.unary.f32(i32 24, float 2.0)", "float"),
        ("call float @dx.op.unary.f32(i32 26, float 2.5)", "float 2.000000e+00"),
        ("call float @dx.op.binary.f32(i32 35, float 1.0, float -2.0)", "float 1.000000e+00"),
        ("call float @dx.op.binary.f32(i32 35, float 0.0, float -0.0)", "float"),
        ("call float @dx.op.tertiary.f32(i32 46, float 2.0, float 3.0, float 0.5)", "float 6.500000e+00"),
        ("call float @dx.op.tertiary.f32(i32 46, float 4097.0, float 4097.0, float -1.0)", "float"),
        ("call float @dx.op.dot2.f32(i32 54, float 1.0, float 2.0, float 3.0, float 4.0)", "float 1.100000e+01"),
        ("call double @dx.op.makeDouble.f64(i32 101, i32 0, i32 1072693248)", "double 1.000000e+00"),
    ]);
}

#[test]
fn what_is_precise_keeps_its_nans_and_signs() {
    folds(&[
        ("fmul fast float 0.0, %x", "float 0.000000e+00"),
        ("fmul float 0.0, %x", "float"),
        ("fadd fast float %x, 0.0", "float %x"),
        ("fadd float %x, 0.0", "float"),
        ("fsub fast float 0.0, %x", "float"),
        ("call float @dx.op.tertiary.f32(i32 46, float %x, float 0.0, float 2.0)", "float 2.000000e+00"),
        ("call float @dx.op.tertiary.f32(i32 46, float %x, float 0.0, float 2.0), !dx.precise !0", "float"),
    ]);
}

#[test]
fn a_loop_that_runs_once_is_no_loop() {
    let body = "br label %top
        top: %n = phi i32 [ 0, %0 ], [ %next, %top ]
        call void @use(i32 %n)
        %next = add i32 %n, 1
        %again = icmp ult i32 %next, 1
        br i1 %again, label %top, label %end
        end: ret i32 %next";
    assert_eq!(after(pass::simplify, "i32", body), "call void @use(i32 0); ret i32 1");
    assert!(after(pass::simplify, "i32", &body.replace("%next, 1", "%next, 2")).contains("phi"));
}

#[test]
fn a_switch_keeps_one_input_for_the_edge_that_stays() {
    let body = "switch i32 2, label %other [ i32 1, label %end i32 2, label %end ]
        other: br label %end
        end: %r = phi i32 [ %i, %0 ], [ %i, %0 ], [ 5, %other ]
        ret i32 %r";
    assert_eq!(after(pass::fold_branches, "i32", body), "br label %end; end:; %r = phi i32 [ %i, %0 ]; ret i32 %r");
}

#[test]
fn dead_code_takes_its_loop_and_its_variable_along() {
    let body = "%local = alloca i32
        %shared = call i32 @dx.op.waveReadLaneFirst.i32(i32 118, i32 %i)
        br label %top
        top: %n = phi i32 [ 0, %0 ], [ %next, %top ]
        %next = call i32 @dx.op.unary.i32(i32 30, i32 %n)
        store i32 %next, i32* %local
        %again = icmp ult i32 %next, %i
        br i1 %again, label %top, label %end
        end: ret i32 1";
    assert_eq!(
        after(pass::remove_dead_code, "i32", body),
        "%shared = call i32 @dx.op.waveReadLaneFirst.i32(i32 118, i32 %i); br label %top; top:; br label %end; end:; ret i32 1"
    );
    let read = body.replace("ret i32 1", "%r = load i32, i32* %local ret i32 %r");
    assert!(after(pass::remove_dead_code, "i32", &read).contains("store i32 %next, i32* %local; %again"));
}

#[test]
fn only_what_is_used_stays_declared() {
    let own = "@shared = addrspace(3) global i32 undef define void @f() { call void @use(i32 1) ret void }";
    let mut module = Module::parse(&format!("{own}{DECLARATIONS}")).unwrap();
    assert!(pass::remove_unused_declarations(&mut module));
    assert_eq!(Vec::from_iter(module.functions().map(|id| module.name(id).to_string())), ["f", "use"]);
    assert_eq!(module.globals().len(), 0);
}

#[test]
fn a_split_block_hands_its_edges_on() {
    let split = |module: &mut Module| {
        let function = module.function("f").unwrap();
        let rest = module.split_block(Position { function, block: BlockId::new(1), index: 0 });
        module[function][rest].name = module.add_name("rest");
        true
    };
    let body = "br label %top
        top: %n = phi i32 [ 0, %0 ], [ %next, %top ]
        %next = add i32 %n, 1
        br label %top";
    assert_eq!(
        after(split, "void", body),
        "br label %top; top:; %n = phi i32 [ 0, %0 ], [ %next, %rest ]; br label %rest; rest:; %next = add i32 %n, 1; br label %top"
    );
}

#[test]
fn compiled_modules_stay_well_formed() {
    for path in shaders().into_iter().filter(|path| path.components().any(|step| step.as_os_str() == "operations")) {
        for (part, bitcode) in programs(&path).into_iter().filter(|(part, _)| part != "STAT") {
            let mut module = Module::read(&bitcode).unwrap();
            let was_well_formed = module.verify().is_ok();
            pass::simplify(&mut module);
            assert!(
                module.write().is_ok() && module.verify().is_ok() == was_well_formed,
                "{part} of {}",
                path.display()
            );
        }
    }
}

/// Each step can only fold once the one before has, so passes that took turns would need a round for each.
#[test]
fn a_long_chain_of_branches_folds_in_one_round() {
    const STEPS: usize = 2000;
    let mut body = "br label %b0\nb0: %v0 = add i32 0, 0\n".to_owned();
    for (n, next) in (0..STEPS).zip(1..) {
        writeln!(
            body,
            "%c{n} = icmp eq i32 %v{n}, {n}  br i1 %c{n}, label %b{next}, label %o{n}
             o{n}: br label %b{next}
             b{next}: %v{next} = phi i32 [ {next}, %b{n} ], [ %i, %o{n} ]"
        )
        .unwrap();
    }
    assert_eq!(after(pass::simplify, "i32", &format!("{body} ret i32 %v{STEPS}")), format!("ret i32 {STEPS}"));
}

/// Writes structured code on three variables, and works out what that passes to `@use` for some arguments.
struct Program {
    random: Rng,
    text: String,
    names: usize,
    block: String,
    variables: [String; 3],
}

impl Program {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("%n{}", self.names)
    }

    fn operand(&mut self) -> String {
        match self.random.usize(..6) {
            index @ 0..3 => self.variables[index].clone(),
            _ => self.random.i32(-1..3).to_string(),
        }
    }

    fn compute(&mut self, operators: &[&str]) -> String {
        let (name, left, right) = (self.name(), self.operand(), self.operand());
        writeln!(self.text, "{name} = {} i32 {left}, {right}", self.random.choice(operators).unwrap()).unwrap();
        name
    }

    fn start(&mut self, block: &str) {
        writeln!(self.text, "{}:", &block[1..]).unwrap();
        self.block = block.to_owned();
    }

    /// Gives each variable a phi. The other input comes from `block`.
    fn join(&mut self, others: &[String; 3], block: &str, own_block: &str) {
        for (index, other) in others.iter().enumerate() {
            let (name, own) = (self.name(), &self.variables[index]);
            writeln!(self.text, "{name} = phi i32 [ {own}, {own_block} ], [ {other}, {block} ]").unwrap();
            self.variables[index] = name;
        }
    }

    fn statements(&mut self, depth: u32) {
        for _ in 0..self.random.u8(1..4) {
            match self.random.u8(..if depth < 3 { 8 } else { 5 }) {
                0 => {
                    let value = self.operand();
                    writeln!(self.text, "call void @use(i32 {value})").unwrap();
                }
                1..5 => {
                    self.variables[self.random.usize(..3)] = self.compute(&["add", "sub", "mul", "and", "or", "xor"])
                }
                5 | 6 => {
                    let (condition, inside, end) = (self.compute(&["icmp eq", "icmp ult"]), self.name(), self.name());
                    let (before, head) = (self.variables.clone(), self.block.clone());
                    writeln!(self.text, "br i1 {condition}, label {inside}, label {end}").unwrap();
                    self.start(&inside);
                    self.statements(depth + 1);
                    self.jump_and_join(&end, &before, &head);
                }
                _ => self.repeat(depth),
            }
        }
    }

    fn jump_and_join(&mut self, target: &str, others: &[String; 3], other_block: &str) {
        let from = self.block.clone();
        writeln!(self.text, "br label {target}").unwrap();
        self.start(target);
        self.join(others, other_block, &from);
    }

    /// A loop that runs one to four times.
    fn repeat(&mut self, depth: u32) {
        let [top, latch, end, counter, next, limit, again] = std::array::from_fn(|_| self.name());
        let (carried, from, count) = (std::array::from_fn(|_| self.name()), self.block.clone(), self.operand());
        writeln!(self.text, "{limit} = and i32 {count}, 3").unwrap();
        self.jump_and_join(&top, &carried, &latch);
        writeln!(self.text, "{counter} = phi i32 [ 0, {from} ], [ {next}, {latch} ]").unwrap();
        self.statements(depth + 1);
        writeln!(self.text, "br label {latch}").unwrap();
        self.start(&latch);
        for (name, value) in carried.iter().zip(&self.variables) {
            writeln!(self.text, "{name} = add i32 {value}, 0").unwrap();
        }
        writeln!(self.text, "{next} = add i32 {counter}, 1  {again} = icmp ult i32 {counter}, {limit}").unwrap();
        writeln!(self.text, "br i1 {again}, label {top}, label {end}").unwrap();
        self.start(&end);
    }
}

/// What `@f` passes to `@use`.
fn run(module: &Module, argument: u32) -> Vec<u32> {
    use dxschema_dxil::{Instruction as I, Predicate, Value};
    let function = &module[module.function("f").unwrap()];
    let (mut values, mut used) = (vec![0; module.instruction_count()], Vec::new());
    let (mut before, mut block) = (BlockId::default(), BlockId::default());
    loop {
        let at_entry = values.clone();
        for &id in &function[block].instructions {
            let read = |values: &[u32], value| match value {
                Value::Instruction(id) => values[id.index()],
                _ => module.unsigned(value).map_or(argument, |number| number as u32),
            };
            let get = |value| read(&values, value);
            values[id.index()] = match module[id] {
                I::Phi { ref incoming, .. } => {
                    read(&at_entry, incoming.iter().find(|it| it.block == before).unwrap().value)
                }
                I::Compare { left, right, predicate: Predicate::EQUAL, .. } => (get(left) == get(right)).into(),
                I::Compare { left, right, .. } => (get(left) < get(right)).into(),
                I::Binary { left, right, .. } => match (module[id].mnemonic(), get(left), get(right)) {
                    ("add", a, b) => a.wrapping_add(b),
                    ("sub", a, b) => a.wrapping_sub(b),
                    ("mul", a, b) => a.wrapping_mul(b),
                    ("and", a, b) => a & b,
                    ("or", a, b) => a | b,
                    (_, a, b) => a ^ b,
                },
                I::Call { ref arguments, .. } => {
                    used.push(get(arguments[0]));
                    continue;
                }
                I::Jump { target: yes } | I::Branch { yes, .. } => {
                    let no = if let I::Branch { no, condition, .. } = module[id] {
                        Some(no).filter(|_| get(condition) == 0)
                    } else {
                        None
                    };
                    (before, block) = (block, no.unwrap_or(yes));
                    break;
                }
                _ => return used,
            };
        }
    }
}

#[test]
fn random_programs_do_what_they_did() {
    let passes = [pass::fold_constants, pass::fold_branches, pass::remove_dead_code, pass::merge_blocks];
    let (mut before, mut left) = (0, 0);
    for seed in 0..if corpus::whole_corpus().is_some() { 3000 } else { 150 } {
        let variables = ["%i", "0", "1"].map(str::to_owned);
        let mut program =
            Program { random: Rng::with_seed(seed), text: String::new(), names: 0, block: "%0".into(), variables };
        (0..2).for_each(|_| program.statements(0));
        let (text, last) = (&program.text, &program.variables[2]);
        let listing =
            format!("declare void @use(i32) define void @f(i32 %i) {{ {text} call void @use(i32 {last}) ret void }}");
        let mut module = Module::parse(&listing).unwrap();
        let size = |module: &Module| module[module.function("f").unwrap()].instructions().count();
        let results = |module: &Module| [0, 1, 2, 7, u32::MAX].map(|argument| run(module, argument));
        let wanted = results(&module);
        before += size(&module);
        for pass in [program.random.choice(passes).unwrap(), program.random.choice(passes).unwrap(), pass::simplify] {
            pass(&mut module);
            assert_eq!(module.verify(), Ok(()), "seed {seed}");
            assert_eq!(results(&module), wanted, "seed {seed}");
        }
        left += size(&module);
    }
    assert!(left * 2 < before, "{left} of {before} instructions are left");
}
