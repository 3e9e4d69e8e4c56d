//! After any sequence of public edits, a module either cannot be written or reads back the same.

use dxschema_dxil::*;
use fastrand::Rng;

use crate::support::{EVERY_CONSTRUCT, assert_same};

/// Edits a module without any regard for types, though it often happens on the right one.
struct Editor {
    module: Module,
    random: Rng,
}

impl Editor {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// Mostly small, since those have a meaning.
    fn number(&mut self) -> u32 {
        let most = self.pick(&[2, 2, 8, 8, 8, 20, 44, 70_000, u32::MAX]);
        self.random.u32(..most)
    }

    fn several<T>(&mut self, one: fn(&mut Self) -> T) -> Vec<T> {
        (0..self.random.usize(..4)).map(|_| one(self)).collect()
    }

    fn name(&mut self) -> &'static str {
        self.pick(&["", "", "head", "list", "i", "loop", "new", "a\0b", "llvm.dbg.declare", "everything", "dbg"])
    }

    fn block(&mut self) -> BlockId {
        BlockId::new(self.random.usize(..9))
    }

    fn function(&mut self) -> FunctionId {
        FunctionId::new(self.random.usize(..self.module.function_count()))
    }

    fn global(&mut self) -> GlobalId {
        GlobalId::new(self.random.usize(..self.module.global_count()))
    }

    fn instruction(&mut self) -> InstructionId {
        InstructionId::new(self.random.usize(..self.module.instruction_count()))
    }

    fn ty(&mut self) -> TypeId {
        let ty = match self.random.u8(..24) {
            0 => Type::Integer { bits: self.number() },
            1 => Type::Pointer { pointee: self.ty(), address_space: self.number() },
            2 => Type::Vector { length: self.number(), element: self.ty() },
            3 => Type::Array { length: self.number().into(), element: self.ty() },
            4 => Type::Function { variadic: self.random.bool(), result: self.ty(), parameters: self.several(Self::ty) },
            5 => Type::Struct { name: self.struct_name(), packed: self.random.bool(), members: self.several(Self::ty) },
            6 => Type::Opaque { name: self.struct_name() },
            _ => return TypeId::new(self.random.usize(..self.module.types().len())),
        };
        self.module.add_type(ty)
    }

    fn struct_name(&mut self) -> Option<NameId> {
        let name = self.name();
        self.random.bool().then(|| self.module.add_name(name))
    }

    fn constant(&mut self, ty: TypeId) -> Value {
        let constant = match self.random.u8(..10) {
            0 => Constant::Null,
            1 => Constant::Undef,
            2 => Constant::Integer { value: self.number().into() },
            3 => Constant::WideInteger { words: self.several(|it| it.random.u64(..)) },
            4 => Constant::Float { bits: self.random.u64(..), high: self.number().into() },
            5 => Constant::Data { elements: self.several(|it| it.number().into()) },
            6 => Constant::Aggregate { elements: self.several(Self::value) },
            7 => Constant::BlockAddress { function: self.function(), block: self.block() },
            _ => {
                let instruction = self.changed_instruction();
                let ty = self.module.result_type(&instruction).unwrap_or(ty);
                return self.module.add_constant(ty, Constant::Expression { instruction: Box::new(instruction) });
            }
        };
        self.module.add_constant(ty, constant)
    }

    fn value(&mut self) -> Value {
        match self.random.u8(..16) {
            0..4 => self.instruction().into(),
            4..10 => ConstantId::new(self.random.usize(..self.module.constant_count())).into(),
            10 => ArgumentId::new(self.random.usize(..self.module.argument_count())).into(),
            11 => self.global().into(),
            12 => self.function().into(),
            13 => self.metadata().into(),
            14 => Value::Label(self.block()),
            _ => AliasId::new(self.random.usize(..2)).into(),
        }
    }

    fn value_like(&mut self, old: Value) -> Value {
        let ty = self.module.type_of(old);
        match self.random.u8(..6) {
            0 => self.value(),
            1 => self.constant(ty),
            _ => (0..40).find_map(|_| Some(self.value()).filter(|&it| self.module.type_of(it) == ty)).unwrap_or(old),
        }
    }

    fn metadata(&mut self) -> MetadataId {
        match self.random.u8(..12) {
            0 => self.module.add_string("text"),
            1 | 2 => {
                let value = self.value();
                self.module.wrap_value(value)
            }
            3 => {
                let operands = self.several(Self::optional_metadata);
                self.module.add_tuple(operands)
            }
            _ => MetadataId::new(self.random.usize(..self.module.metadata_count())),
        }
    }

    fn optional_metadata(&mut self) -> Option<MetadataId> {
        (self.random.u8(..5) > 0).then(|| self.metadata())
    }

    fn attributes(&mut self) -> AttributesId {
        let attributes = self.several(|it| {
            let attribute = match it.random.bool() {
                true => Attribute::Known(AttributeKind(it.number()), it.pick(&[0, 0, 8])),
                false => Attribute::Text { key: it.name().into(), value: it.name().into() },
            };
            (it.pick(&[Place::FUNCTION, Place::RESULT, Place::parameter(0)]), attribute)
        });
        self.module.add_attributes(attributes.into_iter().collect())
    }

    /// A copy of one of the module's instructions, with another operand.
    fn changed_instruction(&mut self) -> Instruction {
        let id = self.instruction();
        let mut instruction = self.module[id].clone();
        instruction.for_each_value_mut(|value| {
            let ty = self.module.type_of(*value);
            let mut constants = (0..self.module.constant_count()).map(|index| Value::from(ConstantId::new(index)));
            *value = constants.rfind(|&it| self.module.type_of(it) == ty && self.random.bool()).unwrap_or(*value);
        });
        self.change(&mut instruction);
        instruction
    }

    fn change(&mut self, instruction: &mut Instruction) {
        use OperandKindMut as Is;
        match instruction.operand_mut(self.random.usize(..=instruction.code().operands().len())) {
            Some(Is::Value(value) | Is::OptionalValue(Some(value))) => *value = self.value_like(*value),
            Some(Is::Values(values) | Is::Clauses(values)) => match self.random.usize(..=values.len()) {
                at if at < values.len() => values[at] = self.value_like(values[at]),
                _ => values.push(self.value()),
            },
            Some(Is::Type(ty)) => *ty = self.ty(),
            Some(Is::Block(block)) => *block = self.block(),
            Some(Is::Blocks(blocks)) => *blocks = self.several(Self::block),
            Some(Is::Cases(cases)) => cases.push(Case { value: self.value(), target: self.block() }),
            Some(Is::Incoming(inputs)) => inputs.push(Incoming { value: self.value(), block: self.block() }),
            Some(Is::Indices(indices)) => *indices = self.several(Self::number).into(),
            Some(Is::Flag(flag)) => *flag ^= true,
            Some(Is::Alignment(bytes)) => *bytes = self.number(),
            Some(Is::Arithmetic(flags)) => flags.0 = self.random.u8(..) & self.random.u8(..),
            Some(Is::BinaryOperator(operator)) => operator.0 = self.number(),
            Some(Is::CastOperator(operator)) => operator.0 = self.number(),
            Some(Is::AtomicOperator(operator)) => operator.0 = self.number(),
            Some(Is::Predicate(predicate)) => predicate.0 = self.number(),
            Some(Is::Ordering(ordering)) => ordering.0 = self.number(),
            Some(Is::Attributes(attributes)) => *attributes = self.attributes(),
            Some(Is::Convention(convention)) => convention.0 = self.number(),
            Some(Is::Tail(tail)) => tail.0 = self.number(),
            _ => {}
        }
    }

    fn change_symbol(&mut self, mut symbol: Symbol) -> Symbol {
        match self.random.u8(..6) {
            0 => symbol.linkage.0 = self.number(),
            1 => symbol.visibility.0 = self.number(),
            2 => symbol.dll_storage.0 = self.number(),
            3 => symbol.thread_local.0 = self.number(),
            4 => symbol.alignment = self.number(),
            _ => symbol.comdat = Some(self.number()),
        }
        symbol
    }

    fn change_debug_node(&mut self, id: MetadataId) {
        use DebugPartMut as Is;
        let (number, other, index) = (self.number(), self.optional_metadata(), self.random.usize(..8));
        match self.module.debug_node_mut(id).and_then(|node| node.operand_mut(index)) {
            Some(Is::Node(field) | Is::Scope(field) | Is::Text(field)) => *field = other,
            Some(Is::Number(field) | Is::Tag(field) | Is::Flags(field)) => *field = number,
            _ => {}
        }
    }

    fn position(&mut self) -> Option<Position> {
        let id = self.instruction();
        self.module.functions().find_map(|function| self.module.position(function, id))
    }

    fn edit(&mut self) -> Option<()> {
        let (id, function, global, node) = (self.instruction(), self.function(), self.global(), self.metadata());
        let (value, ty, name) = (self.value(), self.ty(), self.name());
        match self.random.u8(..32) {
            0..4 => {
                let new = self.value_like(value);
                self.module.replace_uses(value, new);
            }
            4..10 => {
                let mut instruction = self.module[id].clone();
                self.change(&mut instruction);
                self.module[id] = instruction;
            }
            10 => self.module[id] = self.changed_instruction(),
            11 | 12 => {
                let (at, instruction) = (self.position()?, self.changed_instruction());
                self.module.insert(at, instruction).ok()?;
            }
            13 => _ = self.position().map(|at| self.module.remove(at)),
            14 => self.position().map(|at| self.module[at.function][at.block].instructions.insert(at.index, id))?,
            15 => {
                let block = self.module.add_block(function);
                self.module.insert(Position { function, block, index: 0 }, Instruction::Unreachable).ok()?;
            }
            16 => self.module[function].blocks.truncate(self.random.usize(..9)),
            17 => self.module.remove_function(function),
            18 => self.module.remove_global(global),
            19 => {
                let (global, initializer) = (self.module.add_global(name, ty, 0), self.constant(ty));
                self.module[global].initializer = Some(initializer);
            }
            20 => {
                let attributes = self.attributes();
                self.module.declare_function(name, ty, attributes);
            }
            21 => self.module.set_name(value, name),
            22 => self.module.set_struct_name(ty, name),
            23 => self.module[global].symbol = self.change_symbol(self.module[global].symbol),
            24 => self.module[function].symbol = self.change_symbol(self.module[function].symbol),
            25 => self.module[function].prefix = Some(value),
            26 => {
                let operands = self.several(Self::optional_metadata);
                self.module.set_tuple(node, operands);
            }
            // Bitcode cannot say that an instruction's own location is distinct. That is lost, as it is with DXC.
            27 if matches!(self.module.debug_node(node), Some(DebugNode::Location { .. })) => {}
            27 => self.module.set_distinct(node, self.random.bool()),
            28 => self.change_debug_node(node),
            29 => self.module.set_named(name, [node]),
            30 => _ = self.module.remove_named("llvm.module.flags"),
            _ => {
                let kind = self.module.attachment_kind(name);
                self.module.attach(id, kind, Some(node));
            }
        }
        Some(())
    }
}

#[test]
fn a_module_is_refused_or_reads_back_the_same() {
    let original = Module::parse(EVERY_CONSTRUCT).unwrap();
    let (mut written, mut refused) = (0, 0);
    for seed in 0..if corpus::whole_corpus().is_some() { 1000 } else { 40 } {
        let mut editor = Editor { module: original.clone(), random: Rng::with_seed(seed) };
        for step in 0..25 {
            let before = editor.module.clone();
            (0..editor.random.u8(1..3)).for_each(|_| _ = editor.edit());
            let (listing, verdict) = (editor.module.listing().unwrap(), editor.module.verify());
            match editor.module.write() {
                Ok(bitcode) => {
                    let again = Module::read(&bitcode).unwrap_or_else(|error| panic!("{:?}: {error}", (seed, step)));
                    assert_same(&again.listing().unwrap(), &listing, (seed, step));
                    written += 1;
                }
                Err(error) => {
                    assert_eq!(verdict.as_ref(), Err(error.fault()));
                    // Going back lets edits pile up on a module that can be written.
                    editor.module = before;
                    refused += 1;
                }
            }
        }
    }
    assert!(written * 3 > refused && refused * 4 > written, "{written} were written, and {refused} refused");
}
