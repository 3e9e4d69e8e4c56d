//! The registers that instructions use, against their declarations.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

use dxschema_runtime::components::ComponentMask;
use dxschema_runtime::resources::SamplerKind;

use super::report::Report;
use crate::generated::opcodes::{Operation, Section};
use crate::generated::registers::{RegisterFile, Scope};
use crate::generated::rules;
use crate::generated::slots::{Addressing, SlotKind, Usage};
use crate::model::field::Field;
use crate::model::{Components, Instruction, Operand};
use crate::text::mask_letters;

/// A register by its number, if its kind has several.
type Key = (RegisterFile, Option<u32>);

/// What a declaration allows. What it does not limit is `None`.
#[derive(Default)]
struct Declared {
    /// The components of an input or output.
    mask: Option<ComponentMask>,
    /// How many the last index picks among.
    rows: Option<u32>,
    /// The registers of a range of bindings.
    range: Option<Range<u64>>,
    addressing: Option<Addressing>,
    sampler_mode: Option<SamplerKind>,
}

pub(super) fn check(report: &mut Report<'_>) {
    let instructions = &report.program.instructions;
    let mut checker = Checker { report, index: 0, of_program: BTreeMap::new(), of_phase: BTreeMap::new(), temps: 0 };
    // A call may come before its label, and a function body is declared apart from it.
    for (index, instruction) in instructions.iter().enumerate() {
        match &instruction.operation {
            Operation::Label { label } if label.file == RegisterFile::LABEL => {
                checker.index = index;
                checker.declare_once((label.file, label.fixed_index(0)), Declared::default());
            }
            _ => {}
        }
    }
    for (index, instruction) in instructions.iter().enumerate() {
        checker.index = index;
        if instruction.opcode().starts() == Some(Section::PHASE) {
            (checker.of_phase, checker.temps) = Default::default();
        }
        checker.instruction(instruction);
    }
}

struct Checker<'r, 'a> {
    report: &'r mut Report<'a>,
    index: usize,
    of_program: BTreeMap<Key, Declared>,
    of_phase: BTreeMap<Key, Declared>,
    temps: u32,
}

impl Checker<'_, '_> {
    fn scope(&mut self, file: RegisterFile) -> &mut BTreeMap<Key, Declared> {
        if file.scope() == Some(Scope::PHASE) { &mut self.of_phase } else { &mut self.of_program }
    }

    fn declare_once(&mut self, key: Key, declared: Declared) {
        match self.scope(key.0).entry(key) {
            Entry::Vacant(entry) => _ = entry.insert(declared),
            Entry::Occupied(_) => {
                self.report.add(rules::TOKENS_DECLARATION_REPEATED, self.index, || {
                    format!("{} is declared already", name(key))
                });
            }
        }
    }

    fn instruction(&mut self, instruction: &Instruction) {
        let with_rows = |rows| Declared { rows: Some(rows), ..Declared::default() };
        match instruction.operation {
            Operation::DclTemps { count } => self.temps = count,
            Operation::DclIndexableTemp { id, rows, .. } => {
                self.declare_once((RegisterFile::TEMP_ARRAY, Some(id)), with_rows(rows))
            }
            Operation::DclImmediateConstantBuffer { ref constants } => {
                self.declare_once((RegisterFile::CONSTANTS, None), with_rows(constants.len().div_ceil(4) as u32));
            }
            Operation::DclFunctionBody { id } => {
                self.declare_once((RegisterFile::FUNCTION_BODY, Some(id)), Declared::default())
            }
            Operation::DclFunctionTable { id, .. } => {
                self.declare_once((RegisterFile::FUNCTION_TABLE, Some(id)), Declared::default())
            }
            Operation::DclInterface { id, objects, .. } => {
                self.declare_once((RegisterFile::INTERFACE, Some(id)), with_rows(objects))
            }
            _ => {}
        }
        for (slot, field) in instruction.fields() {
            match (field, slot.kind.usage().unwrap_or_default()) {
                (Field::Operand(operand), Usage::DECLARED) => self.declare_components(operand),
                (Field::Operand(operand), Usage::BOUND) => self.bind(instruction, operand),
                // FXC declares the range of an array whether or not it uses the first element.
                (Field::Operand(_), Usage::RANGED) => {}
                (Field::Operand(operand), _) => {
                    self.operand(operand, slot.kind);
                    self.sampler(instruction, operand);
                }
                (Field::Message(message), _) => {
                    message.arguments.iter().for_each(|own| self.operand(own, SlotKind::UNTYPED))
                }
                (Field::List(ids), _) => {
                    for key in slot.kind.files().iter().flat_map(|&file| ids.iter().map(move |&id| (file, Some(id)))) {
                        if !self.of_program.contains_key(&key) {
                            self.undeclared(key);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn declare_components(&mut self, operand: &Operand) {
        let Some(key) = key(operand) else { return };
        let declared = self.scope(key.0).entry(key).or_default();
        if key.1.is_some() {
            *declared.mask.get_or_insert_default() |= operand.components.mask();
        }
    }

    fn bind(&mut self, instruction: &Instruction, operand: &Operand) {
        let Some(key) = key(operand) else { return };
        let mut declared = Declared { addressing: instruction.opcode().addressing(), ..Declared::default() };
        declared.sampler_mode = instruction.number(SlotKind::SAMPLER_KIND).map(SamplerKind);
        let mut rows = operand.fixed_index(1);
        if self.report.program.has_ranges() {
            let range = operand.fixed_index(1).zip(operand.fixed_index(2));
            declared.range = range.map(|(first, last)| first.into()..u64::from(last) + 1);
            rows = instruction.number(SlotKind::ROWS);
        }
        // A constant buffer of no rows may have any size.
        declared.rows = rows.filter(|&rows| rows > 0);
        self.declare_once(key, declared);
    }

    fn sampler(&mut self, instruction: &Instruction, operand: &Operand) {
        let Some((needed, key)) = instruction.opcode().sampler_mode().zip(key(operand)) else { return };
        let Some(declared) = self.of_program.get(&key).and_then(|declared| declared.sampler_mode) else { return };
        let compares = needed == SamplerKind::COMPARISON;
        if compares != (declared == SamplerKind::COMPARISON) {
            let mode = if compares { "mode_comparison" } else { "mode_default" };
            self.report
                .add(rules::TOKENS_SAMPLER_MODE, self.index, || format!("{} must be declared as `{mode}`", name(key)));
        }
    }

    fn undeclared(&mut self, key: Key) {
        self.report.add(rules::TOKENS_UNDECLARED, self.index, || format!("{} is not declared", name(key)));
    }

    fn operand(&mut self, operand: &Operand, kind: SlotKind) {
        for relative in operand.indices.iter().filter_map(|index| index.relative.as_deref()) {
            self.operand(relative, SlotKind::UINT);
        }
        let Some(key) = key(operand).filter(|(file, _)| file.scope().is_some()) else { return };
        if key.0 == RegisterFile::TEMP && key.1.is_some_and(|number| number < self.temps) {
            return;
        }
        let Some(declared) = self.of_phase.get(&key).or_else(|| self.of_program.get(&key)) else {
            return self.undeclared(key);
        };
        let mut add = |rule, message: &dyn Fn() -> String| self.report.add(rule, self.index, message);
        // A swizzle names four components, however few of them the instruction needs.
        let mask = declared.mask.filter(|_| !matches!(operand.components, Components::Swizzle(_)));
        if let Some(extra) = mask.map(|mask| operand.components.mask().difference(mask)).filter(|own| !own.is_empty()) {
            add(rules::TOKENS_UNDECLARED, &|| {
                format!("{}.{} is not declared", name(key), String::from_iter(mask_letters(extra)))
            });
        }
        let row = operand.fixed_index(operand.indices.len().saturating_sub(1));
        if let Some((row, rows)) = row.zip(declared.rows).filter(|(row, rows)| row >= rows) {
            add(rules::TOKENS_OUT_OF_BOUNDS, &|| {
                format!("{} is declared with {rows} rows, so it has no row {row}", name(key))
            });
        }
        if let Some((register, _)) =
            operand.fixed_index(1).zip(declared.range.as_ref()).filter(|(own, range)| !range.contains(&(*own).into()))
        {
            add(rules::TOKENS_OUTSIDE_RANGE, &|| {
                format!("register {register} is outside the range {}", name(key).to_uppercase())
            });
        }
        if let Some((_, own)) = kind.addressing().zip(declared.addressing).filter(|(wanted, own)| wanted != own) {
            add(rules::TOKENS_ADDRESSING, &|| {
                format!("{} is declared as {}", name(key), own.to_string().to_lowercase())
            });
        }
    }
}

/// `None` if a register picks it, as for the resources of an interface's object or an array of inputs.
fn key(operand: &Operand) -> Option<Key> {
    let file = operand.file;
    if file.indices().is_none() || file.is_unnumbered() {
        return Some((file, None));
    }
    let position = if file.vertices().is_some() { operand.indices.len().saturating_sub(1) } else { 0 };
    Some((file, Some(operand.fixed_index(position)?)))
}

fn name((file, number): Key) -> String {
    file.prefix().unwrap_or_default().to_owned() + &number.map(|number| number.to_string()).unwrap_or_default()
}
