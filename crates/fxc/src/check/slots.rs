//! Each instruction against its row.

use dxschema_runtime::Rule;
use dxschema_runtime::components::MinPrecision;
use dxschema_runtime::definition_values::ResourceReturnType;
use dxschema_runtime::program::ShaderKind;

use super::report::Report;
use crate::binary::token;
use crate::generated::opcodes::Operation;
use crate::generated::registers::{RegisterFile, VertexIndex};
use crate::generated::rules;
use crate::generated::slots::{Slot, SlotKind, Usage};
use crate::generated::tokens::OpcodeToken;
use crate::generated::values::GlobalFlags;
use crate::model::field::{Field, Vocabulary};
use crate::model::{Components, Instruction, Operand, Program};
use crate::text::profile;

/// FXC leaves one word after `samplepos` and after some instructions for tiled resources.
const MOST_PADDING: usize = 1;

pub(super) fn check(report: &mut Report<'_>) {
    let program = report.program;
    for (index, instruction) in program.instructions.iter().enumerate() {
        Checker { report, program, index }.instruction(instruction);
    }
}

struct Checker<'r, 'a> {
    report: &'r mut Report<'a>,
    program: &'a Program,
    index: usize,
}

impl Checker<'_, '_> {
    fn require(&mut self, holds: bool, rule: Rule, message: impl FnOnce() -> String) {
        if !holds {
            self.report.add(rule, self.index, message);
        }
    }

    /// A library's function is checked for a stage only when it is linked.
    fn require_stage(&mut self, stages: &[ShaderKind], what: impl FnOnce() -> String) {
        let program = self.program;
        let has_it = stages.is_empty() || stages.contains(&program.stage) || program.stage == ShaderKind::LIBRARY;
        self.require(has_it, rules::TOKENS_STAGE, || format!("`{}` does not have {}", profile(program), what()));
    }

    fn instruction(&mut self, instruction: &Instruction) {
        let (opcode, surplus) = (instruction.opcode(), instruction.stored.surplus);
        self.require_stage(opcode.stages(), || "this instruction".to_owned());
        if let Some(since) = opcode.since().filter(|&since| self.program.shader_model < since) {
            self.report.add(rules::TOKENS_SHADER_MODEL, self.index, || format!("it needs shader model {since}"));
        }
        self.require(surplus <= MOST_PADDING, rules::TOKENS_MALFORMED, || {
            format!("{surplus} words follow its operands")
        });
        if let Some(shape) = instruction.shape {
            self.word(Vocabulary::DIMENSIONS, shape.dimension.0, "dimension");
        }
        instruction.return_types.iter().for_each(|types| self.return_types(types));
        for (slot, field) in instruction.fields() {
            match field {
                Field::Operand(operand) => self.operand(operand, slot.kind, slot.name),
                Field::Number(number) => self.number(slot, number),
                Field::ReturnTypes(types) => self.return_types(types),
                Field::Message(message) => {
                    message.arguments.iter().for_each(|argument| self.operand(argument, SlotKind::UNTYPED, "argument"));
                }
                Field::List(_) => {}
            }
        }
        match instruction.operation {
            Operation::Unknown { ref words } => {
                let opcode = words.first().map_or(0, |&first| token::<OpcodeToken>(first).opcode);
                self.report
                    .add(rules::TOKENS_UNKNOWN, self.index, || format!("no row describes it; its opcode is {opcode}"));
            }
            Operation::Sync { group, shared, threads, .. } if group || shared || threads => {
                self.require_stage(&[ShaderKind::COMPUTE], || "thread groups".to_owned());
            }
            Operation::DclImmediateConstantBuffer { ref constants } => {
                self.require(constants.len() % 4 == 0, rules::TOKENS_MALFORMED, || {
                    "its last row is cut short".to_owned()
                });
            }
            Operation::DclThreadGroup { x, y, z } => {
                const MOST_THREADS: u32 = 1024;
                let threads = x.saturating_mul(y).saturating_mul(z);
                let message = || format!("a group has at most {MOST_THREADS} threads");
                self.require(threads <= MOST_THREADS, rules::TOKENS_RANGE, message);
            }
            _ => {}
        }
    }

    fn word(&mut self, vocabulary: Vocabulary, value: u32, name: &str) {
        self.require(vocabulary.word(value).is_some(), rules::TOKENS_UNKNOWN, || {
            format!("the {name} {value} is unknown")
        });
    }

    fn return_types(&mut self, types: &[ResourceReturnType; 4]) {
        if let Some(unknown) = types.iter().find(|ty| Vocabulary::RETURN_TYPES.word(ty.0).is_none()) {
            self.word(Vocabulary::RETURN_TYPES, unknown.0, "return type");
        }
    }

    fn number(&mut self, slot: &Slot, number: u32) {
        let &Slot { name, kind, least, most, multiple_of, .. } = slot;
        if let Some(vocabulary) = kind.vocabulary().filter(|_| number != 0 || !kind.is_optional()) {
            self.word(vocabulary, number, name);
        }
        if kind == SlotKind::GLOBAL_FLAGS {
            self.require(GlobalFlags(number).is_known(), rules::TOKENS_UNKNOWN, || "a flag is unknown".to_owned());
        }
        let (least, most, step) = (least.unwrap_or(0), most.unwrap_or(u32::MAX), multiple_of.unwrap_or(1));
        self.require((least..=most).contains(&number), rules::TOKENS_RANGE, || {
            format!("`{name}` is from {least} to {most}")
        });
        self.require(number.is_multiple_of(step), rules::TOKENS_RANGE, || format!("`{name}` is a multiple of {step}"));
    }

    fn operand(&mut self, operand: &Operand, kind: SlotKind, name: &str) {
        let (program, file, usage) = (self.program, operand.file, kind.usage().unwrap_or_default());
        if !file.is_known() {
            return self
                .report
                .add(rules::TOKENS_UNKNOWN, self.index, || format!("the kind of register {} is unknown", file.0));
        }
        let register = || program.name_of(operand);
        let is_taken = match kind.files() {
            [] if usage == Usage::WRITTEN => file.is_writable(),
            [] => file.is_readable(),
            files => files.contains(&file),
        };
        if !is_taken {
            return self
                .report
                .add(rules::TOKENS_OPERAND, self.index, || format!("{} cannot be its `{name}`", register()));
        }
        self.require_stage(file.stages(), register);
        if let Some(fault) = self.fault(operand, kind) {
            self.report.add(rules::TOKENS_OPERAND, self.index, || format!("{} {fault}", register()));
        }
        if operand.precision != MinPrecision::DEFAULT {
            self.word(Vocabulary::PRECISIONS, operand.precision.0, "precision");
        }
        let slots = file.slots().filter(|_| usage == Usage::BOUND && !(program.has_ranges() && file.class().is_some()));
        if let (Some(slots), Some(number)) = (slots, operand.fixed_index(0)) {
            self.require(number < slots, rules::TOKENS_RANGE, || format!("there are {slots} such registers"));
        }
        for relative in operand.indices.iter().filter_map(|index| index.relative.as_deref()) {
            self.operand(relative, SlotKind::UINT, "index");
            let is_scalar = relative.components.mask().iter().count() <= 1;
            self.require(is_scalar, rules::TOKENS_OPERAND, || {
                format!("an index of {} has several components", register())
            });
        }
    }

    /// What is wrong with the form of an operand.
    fn fault(&self, operand: &Operand, kind: SlotKind) -> Option<String> {
        let (file, usage, count) = (operand.file, kind.usage().unwrap_or_default(), operand.indices.len());
        let is_range = self.program.has_ranges() && file.class().is_some();
        let has_vertex = match file.vertices() {
            Some(VertexIndex::OPTIONAL) => [ShaderKind::GEOMETRY, ShaderKind::HULL].contains(&self.program.stage),
            other => other.is_some(),
        };
        let wanted = match usage {
            Usage::BOUND if is_range => 3,
            _ => usize::from(file.indices().unwrap_or(0)) + usize::from(is_range || has_vertex),
        };
        // The first index of a temporary array or of a range says which is meant.
        let fixed = match file {
            _ if usage.declares() || !file.is_indexable() => count,
            RegisterFile::TEMP_ARRAY | RegisterFile::INTERFACE => 1,
            _ => usize::from(is_range),
        };
        let is_literal = file.words().is_some();
        Some(
            match operand.components {
                _ if count != wanted => {
                    return Some(format!("needs {wanted} {}", if wanted == 1 { "index" } else { "indices" }));
                }
                _ if operand.indices[..fixed].iter().any(|index| index.relative.is_some()) => {
                    "cannot be picked by a register"
                }
                _ if usage == Usage::BOUND && is_range && operand.fixed_index(1) > operand.fixed_index(2) => {
                    "ends before it starts"
                }
                _ if usage != Usage::READ && (operand.negated || operand.absolute) => {
                    "is no source, and so has no sign to change"
                }
                Components::Swizzle(_) | Components::Select(_) if usage.has_mask() => {
                    "has a swizzle where it needs a mask"
                }
                Components::None if is_literal => "has no value",
                _ => return None,
            }
            .to_owned(),
        )
    }
}
