//! Prints one instruction.

use std::fmt::{Display, Write};

use dxschema_runtime::Version;
use dxschema_runtime::components::{ComponentMask, MinPrecision};
use dxschema_runtime::definition_values::ResourceReturnType;
use dxschema_runtime::operand::Piece;

use super::number::{Literals, Style, print_double};
use super::template::pieces;
use crate::generated::opcodes::Operation;
use crate::generated::registers::RegisterFile;
use crate::generated::slots::{SlotKind, Usage};
use crate::generated::values::{Dimension, GlobalFlags};
use crate::model::field::{Field, Vocabulary};
use crate::model::{Components, Index, Instruction, Message, Operand, has_ranges};

pub(crate) const COMPONENTS: [char; 4] = ['x', 'y', 'z', 'w'];

/// The characters of a message that have an escape of their own. FXC gives a quotation mark none.
pub(super) const ESCAPES: [(u8, char); 5] = [(b'\\', '\\'), (b'\n', 'n'), (b'\r', 'r'), (b'\t', 't'), (8, 'b')];

/// Under the first row of `dcl_immediateConstantBuffer`.
const NEXT_ROW: &str = ",\n                              ";

pub(crate) fn mask_letters(mask: ComponentMask) -> impl Iterator<Item = char> {
    COMPONENTS.into_iter().enumerate().filter(move |(bit, _)| mask.0 >> bit & 1 == 1).map(|(_, letter)| letter)
}

pub(crate) struct Printer {
    out: String,
    shader_model: Version,
    style: Style,
    literals: Literals,
}

impl Printer {
    fn new(shader_model: Version, style: Style, literals: Literals) -> Self {
        Self { out: String::new(), shader_model, style, literals }
    }

    /// An instruction, without indentation or the end of its line.
    pub fn line(instruction: &Instruction, shader_model: Version, style: Style) -> String {
        let mut printer = Self::new(shader_model, style, Literals::of(instruction.opcode()));
        printer.text(instruction.opcode().mnemonic_name().unwrap_or_default());
        printer.options(instruction);
        for piece in pieces(instruction.opcode()) {
            match piece {
                Piece::Text(text) => printer.text(text),
                Piece::Operand(position, _) => printer.slot(instruction, position),
            }
        }
        printer.out
    }

    /// The register that an operand names, for a message.
    pub fn register_name(operand: &Operand, shader_model: Version) -> String {
        let mut printer = Self::new(shader_model, Style::Fxc, Literals::Guessed);
        match operand.file.words() {
            Some(_) => printer.literal(operand),
            None => printer.register(operand, Usage::READ),
        }
        printer.out
    }

    /// Words in hexadecimal, with commas between.
    pub fn words(words: &[u32]) -> String {
        words.iter().map(|word| format!("{word:#010x}")).collect::<Vec<_>>().join(", ")
    }

    fn text(&mut self, text: &str) {
        self.out.push_str(text);
    }

    fn show(&mut self, value: impl Display) {
        let _ = write!(self.out, "{value}");
    }

    fn each<T>(&mut self, items: impl IntoIterator<Item = T>, between: &str, mut print: impl FnMut(&mut Self, T)) {
        for (count, item) in items.into_iter().enumerate() {
            self.text(if count == 0 { "" } else { between });
            print(self, item);
        }
    }

    /// A value with no word is its number.
    fn word(&mut self, vocabulary: Vocabulary, value: u32) {
        match vocabulary.word(value) {
            Some(word) => self.text(word),
            None => self.show(value),
        }
    }

    fn options(&mut self, instruction: &Instruction) {
        let Instruction { texel_offset, shape, return_types, saturate, precise, .. } = *instruction;
        for (is_set, suffix) in
            [(texel_offset.is_some(), "_aoffimmi"), (shape.is_some(), "_indexable"), (saturate, "_sat")]
        {
            self.text(if is_set { suffix } else { "" });
        }
        if precise == ComponentMask::all() {
            self.text(" [precise]");
        } else if !precise.is_empty() {
            self.show(format_args!(" [precise({})]", String::from_iter(mask_letters(precise))));
        }
        if let Some([u, v, w]) = texel_offset {
            self.show(format_args!("({u},{v},{w})"));
        }
        if let Some(shape) = shape {
            self.text("(");
            self.word(Vocabulary::DIMENSIONS, shape.dimension.0);
            if shape.dimension == Dimension::STRUCTURED_BUFFER {
                self.show(format_args!(", stride={}", shape.stride));
            }
            self.text(")");
        }
        if let Some(types) = &return_types {
            self.return_types(types);
        }
    }

    fn slot(&mut self, instruction: &Instruction, position: usize) {
        let (kind, field) = (instruction.opcode().slots()[position].kind, instruction.field(position));
        let has_samples = matches!(instruction.operation, Operation::DclResource { dimension, .. }
            if dimension.kind().is_some_and(|kind| kind.is_multisampled()));
        let is_left_out = match kind {
            SlotKind::SAMPLES => !has_samples,
            _ => !kind.is_stored_in(self.shader_model) || kind.is_optional() && matches!(field, Field::Number(0)),
        };
        if is_left_out {
            return;
        }
        self.text(kind.before().unwrap_or_default());
        match field {
            Field::Operand(operand) => {
                self.operand(operand, kind.usage().unwrap_or_default(), converted_to(instruction, kind));
            }
            Field::Number(number) => self.number(kind, number),
            Field::ReturnTypes(types) => self.return_types(types),
            Field::List(list) => self.list(kind, list),
            Field::Message(message) => self.message(message),
        }
        self.text(kind.after().unwrap_or_default());
    }

    fn number(&mut self, kind: SlotKind, number: u32) {
        if let Some(on) = kind.on() {
            self.text(if number == 0 { kind.off().unwrap_or_default() } else { on });
        } else if let Some(vocabulary) = kind.vocabulary() {
            self.word(vocabulary, number);
        } else if kind == SlotKind::GLOBAL_FLAGS {
            self.each(GlobalFlags(number).iter(), " | ", |own, flag| own.word(Vocabulary::GLOBAL_FLAGS, flag.0));
        } else if kind == SlotKind::FACTOR {
            Literals::Floats.print(&mut self.out, number, self.style);
        } else {
            self.show(number);
        }
    }

    fn return_types(&mut self, types: &[ResourceReturnType; 4]) {
        self.text("(");
        self.each(types, ",", |own, ty| own.word(Vocabulary::RETURN_TYPES, ty.0));
        self.text(")");
    }

    fn list(&mut self, kind: SlotKind, list: &[u32]) {
        if let [file] = kind.files() {
            self.text("{");
            self.each(list, ", ", |own, id| own.show(format_args!("{}{id}", file.prefix().unwrap_or_default())));
            self.text("}");
        } else if kind == SlotKind::CONSTANTS {
            self.text("{ ");
            self.each(list.chunks(4), NEXT_ROW, |own, row| {
                own.text("{ ");
                own.each(row, ", ", |own, &bits| own.literals.print(&mut own.out, bits, own.style));
                own.text("}");
            });
            self.text(" }");
        } else {
            self.text(&Self::words(list));
        }
    }

    fn message(&mut self, message: &Message) {
        self.text("\"");
        for &byte in &message.text {
            match ESCAPES.iter().find(|&&(own, _)| own == byte) {
                Some((_, letter)) => self.show(format_args!("\\{letter}")),
                None if matches!(byte, b' '..=b'~') => self.out.push(byte.into()),
                None => self.show(format_args!("\\x{byte:02x}")),
            }
        }
        self.text("\"");
        for argument in &message.arguments {
            self.text(", ");
            self.operand(argument, Usage::READ, None);
        }
    }

    /// `target` is the precision that the instruction converts it to.
    fn operand(&mut self, operand: &Operand, usage: Usage, target: Option<MinPrecision>) {
        let bar = if operand.absolute { "|" } else { "" };
        self.text(if operand.negated { "-" } else { "" });
        self.text(bar);
        if operand.file.words().is_some() {
            self.literal(operand);
        } else {
            self.register(operand, usage);
            self.components(if usage == Usage::BOUND { Components::None } else { operand.components });
        }
        let target = target.filter(|&target| target != operand.precision);
        if target.is_some() || operand.precision != MinPrecision::DEFAULT {
            self.text(" {");
            self.each([operand.precision].into_iter().chain(target), " as ", |own, precision| {
                own.word(Vocabulary::PRECISIONS, precision.0);
            });
            self.text("}");
        }
        self.text(if operand.non_uniform { " { nonuniform }" } else { "" });
        self.text(bar);
    }

    fn literal(&mut self, operand: &Operand) {
        self.text(operand.file.prefix().unwrap_or_default());
        self.text("(");
        if operand.file == RegisterFile::DOUBLE_LITERAL {
            self.each(operand.literal.as_chunks().0, ", ", |own, &[low, high]| {
                print_double(&mut own.out, u64::from(high) << 32 | u64::from(low), own.style);
            });
        } else {
            let between = if self.literals == Literals::Guessed { "," } else { ", " };
            self.each(&operand.literal, between, |own, &bits| own.literals.print(&mut own.out, bits, own.style));
        }
        self.text(")");
    }

    fn register(&mut self, operand: &Operand, usage: Usage) {
        let (file, is_bound) = (operand.file, usage == Usage::BOUND);
        let is_range = file.class().is_some() && has_ranges(self.shader_model);
        match file.prefix() {
            Some(prefix) if is_range || is_bound && file == RegisterFile::CONSTANT_BUFFER => {
                self.text(&prefix.to_ascii_uppercase());
            }
            Some(prefix) => self.text(prefix),
            None => self.show(format_args!("<{}>", file.0)),
        }
        if let (true, [Some(id), Some(first), Some(last)]) =
            (is_range && is_bound, [0, 1, 2].map(|at| operand.fixed_index(at)))
        {
            let last: &dyn Display = if last == u32::MAX { &"*" } else { &last };
            return self.show(format_args!("{id}[{first}:{last}]"));
        }
        let has_vertex = file.vertices().is_some() && operand.indices.len() > 1;
        let number = operand.fixed_index(0).filter(|_| !has_vertex && !file.is_unnumbered());
        number.into_iter().for_each(|number| self.show(number));
        operand.indices[usize::from(number.is_some())..].iter().for_each(|index| self.index(index));
    }

    fn index(&mut self, index: &Index) {
        self.text("[");
        if let Some(relative) = &index.relative {
            self.operand(relative, Usage::READ, None);
            self.text(" + ");
        }
        self.show(format_args!("{}]", index.offset));
    }

    fn components(&mut self, components: Components) {
        let letter = |component: u8| COMPONENTS[usize::from(component & 3)];
        let letters: String = match components {
            Components::None | Components::One => return,
            Components::Mask(mask) => mask_letters(mask).collect(),
            Components::Swizzle(components) => components.into_iter().map(letter).collect(),
            Components::Select(component) => letter(component).into(),
        };
        self.text(if letters.is_empty() { "" } else { "." });
        self.text(&letters);
    }
}

/// The precision of the result, if a source of this kind is converted to it: if their numbers are of one type.
fn converted_to(instruction: &Instruction, source: SlotKind) -> Option<MinPrecision> {
    let numbers = source.numbers().filter(|_| source.usage() == Some(Usage::READ))?;
    let mut results = instruction.operands().filter(|(slot, result)| {
        slot.kind.usage() == Some(Usage::WRITTEN)
            && slot.kind.numbers() == Some(numbers)
            && result.file != RegisterFile::NULL
    });
    results.next().map(|(_, result)| result.precision)
}
