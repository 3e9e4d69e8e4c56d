//! Parses one instruction.

use std::ops::Range;

use dxschema_diagnostic::{did_you_mean, quoted};
use dxschema_runtime::Version;
use dxschema_runtime::components::ComponentMask;
use dxschema_runtime::definition_values::ResourceReturnType;
use dxschema_runtime::operand::Piece;

use super::ParseError;
use super::cursor::{Cursor, Result};
use super::number::{Literals, Style, integer};
use super::parse_operand::Context;
use super::print::{ESCAPES, Printer};
use super::template::pieces;
use crate::binary::{Fault, decode, encode};
use crate::generated::opcodes::{Opcode, Operation};
use crate::generated::slots::{Slot, SlotKind, Usage};
use crate::generated::values::Dimension;
use crate::model::field::{FieldMut, Vocabulary};
use crate::model::{Instruction, Message, Shape, has_ranges};

/// Comes before the words that a line was printed from.
pub(super) const STORED: &str = "@";

/// No mnemonic is longer, so that no more of a long word is looked up.
const LONGEST_MNEMONIC: usize = 64;

/// An instruction, and where a listing has it.
pub(super) struct Line {
    pub instruction: Instruction,
    /// Its text, up to any stored words.
    pub span: Range<usize>,
    pub has_words: bool,
}

impl Cursor<'_> {
    /// An instruction up to the end of its line, as it would be read from its words.
    pub(super) fn line(&mut self, shader_model: Version) -> Result<Line> {
        let start = self.skip();
        let opcode = self.mnemonic()?;
        let mut instruction = Instruction::from(Operation::new(opcode).expect("the opcode has a row"));
        self.operands(&mut instruction, shader_model).map_err(|error| {
            let help = error.help().map(str::to_owned).or_else(|| usage(opcode, shader_model));
            error.with_help(help)
        })?;
        let span = start..self.at;
        let has_words = self.eat(STORED);
        if has_words {
            // The words count only while the line says what they do, so that an edit of the line wins.
            let print = |own: &Instruction| Printer::line(own, shader_model, Style::Exact);
            let stored = decode(self.words()?.into(), shader_model).ok();
            instruction = stored.filter(|stored| print(stored) == print(&instruction)).unwrap_or(instruction);
        }
        self.end_of_line().map_err(|error| error.with_help(usage(opcode, shader_model)))?;
        let refused = |fault: Fault| ParseError::new(span.clone(), format!("the instruction {}", fault.0));
        let words = encode(&instruction, shader_model).map_err(refused)?;
        // Raw words may well be those of a known instruction.
        Ok(Line { instruction: decode(words.into(), shader_model).map_err(refused)?, span, has_words })
    }

    pub(super) fn end_of_line(&mut self) -> Result<()> {
        self.eat(";");
        if self.is_at_line_end() { Ok(()) } else { Err(self.unexpected("the end of the line")) }
    }

    /// The longest mnemonic that the next word starts with, up to an underscore.
    fn mnemonic(&mut self) -> Result<Opcode> {
        let before = *self;
        let word = self.identifier();
        let ends =
            word.match_indices('_').map(|(at, _)| at).chain([word.len()]).take_while(|&end| end <= LONGEST_MNEMONIC);
        let known = ends.filter_map(|end| Some((Opcode::from_mnemonic_name(&word[..end])?, end))).last();
        let Some((opcode, end)) = known else {
            let mnemonics = Opcode::values().iter().filter_map(|opcode| opcode.mnemonic_name());
            return Err(before.unexpected("an instruction").with_help(did_you_mean(word, mnemonics)));
        };
        self.at -= word.len() - end;
        Ok(opcode)
    }

    fn operands(&mut self, instruction: &mut Instruction, shader_model: Version) -> Result<()> {
        let opcode = instruction.opcode();
        let literals = Literals::of(opcode);
        let context = Context { usage: Usage::READ, literals, has_ranges: has_ranges(shader_model), depth: 0 };
        let mut has_options = opcode.takes_options();
        for piece in pieces(opcode) {
            // FXC puts the options before a row's own suffixes, but people also put them after.
            if has_options {
                self.options(instruction)?;
            }
            match piece {
                Piece::Text(text) => {
                    has_options = false;
                    if text == " " && self.rest().starts_with('_') {
                        return Err(
                            self.unexpected(&format!("a suffix of `{}`", opcode.mnemonic_name().unwrap_or_default()))
                        );
                    }
                    self.expect(text)?;
                }
                Piece::Operand(position, _) => {
                    let slot = &opcode.slots()[position];
                    if slot.kind.is_stored_in(shader_model) {
                        self.slot(slot, instruction.field_mut(position), context)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn options(&mut self, instruction: &mut Instruction) -> Result<()> {
        loop {
            if self.eat("_sat") {
                instruction.saturate = true;
            } else if self.eat("[precise") {
                instruction.precise = ComponentMask::all();
                if self.eat("(") {
                    instruction.precise = self.mask()?;
                    self.expect(")")?;
                }
                self.expect("]")?;
            } else if self.peek() == Some('(') {
                self.extension(instruction)?;
            } else if !(self.eat("_aoffimmi") || self.eat("_indexable")) {
                // Those two only announce parentheses, and FXC 9 leaves out the first.
                return Ok(());
            }
        }
    }

    fn extension(&mut self, instruction: &mut Instruction) -> Result<()> {
        let mut inside = *self;
        inside.expect("(")?;
        if inside.peek().is_some_and(|next| next.is_ascii_digit() || next == '-') {
            *self = inside;
            let texels =
                |text: &str| i8::try_from(integer(text)?.cast_signed()).ok().filter(|own| (-8..8).contains(own));
            instruction.texel_offset = Some(self.array(|cursor| cursor.number("a texel offset from -8 to 7", texels))?);
        } else if instruction.shape.is_some() || { inside }.word(Vocabulary::RETURN_TYPES).is_some() {
            instruction.return_types = Some(self.return_types()?);
        } else {
            *self = inside;
            let dimension = Dimension(self.expect_word(Vocabulary::DIMENSIONS, "the shape of a resource")?);
            let stride = |text: &str| integer(text)?.try_into().ok();
            let stride = if self.eat(", stride=") { self.number("a stride", stride)? } else { 0 };
            instruction.shape = Some(Shape { dimension, stride });
            self.expect(")")?;
        }
        Ok(())
    }

    /// Items with commas between, and a closing parenthesis.
    fn array<T: Copy + Default, const N: usize>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<[T; N]> {
        let mut items = [T::default(); N];
        for (position, own) in items.iter_mut().enumerate() {
            *own = item(self)?;
            self.expect(if position + 1 < N { "," } else { ")" })?;
        }
        Ok(items)
    }

    fn return_types(&mut self) -> Result<[ResourceReturnType; 4]> {
        self.expect("(")?;
        self.array(|cursor| cursor.expect_word(Vocabulary::RETURN_TYPES, "a return type").map(ResourceReturnType))
    }

    fn slot(&mut self, slot: &Slot, field: FieldMut<'_>, context: Context) -> Result<()> {
        let (kind, mut ahead) = (slot.kind, *self);
        let before = kind.before().unwrap_or_default();
        let is_there = match before {
            // A word that stands alone has the register after it.
            " " => !ahead.identifier().is_empty() && ahead.peek().is_some_and(char::is_alphabetic),
            // Return types, which may follow, start with a parenthesis too.
            "(" => ahead.eat(before) && ahead.integer().is_ok(),
            _ => ahead.eat(before),
        };
        if kind.is_optional() && !is_there {
            return Ok(());
        }
        // Where only a literal can stand, published listings also have the number alone.
        let is_bare =
            [SlotKind::CASE, SlotKind::FACTOR].contains(&kind) && self.peek().is_some_and(|next| !next.is_alphabetic());
        let (before, after) = if is_bare { ("", "") } else { (before, kind.after().unwrap_or_default()) };
        self.expect(before)?;
        match field {
            FieldMut::Operand(own) if is_bare => *own = self.bare_literal(context.literals)?,
            FieldMut::Operand(own) => {
                *own = self.operand(Context { usage: kind.usage().unwrap_or_default(), ..context })?
            }
            FieldMut::Number(number) => number.set(self.slot_number(slot)?),
            FieldMut::ReturnTypes(types) => *types = self.return_types()?,
            FieldMut::List(list) => *list = self.list(kind)?,
            FieldMut::Message(message) => *message = self.message(context)?,
        }
        self.expect(after)
    }

    fn slot_number(&mut self, slot: &Slot) -> Result<u32> {
        let kind = slot.kind;
        if let Some(on) = kind.on() {
            return match kind.off() {
                _ if self.eat(on) => Ok(1),
                Some(off) if !self.eat(off) => Err(self.unexpected(&format!("`{on}` or `{off}`"))),
                _ => Ok(0),
            };
        }
        match kind.vocabulary() {
            Some(vocabulary) => self.expect_word(vocabulary, &format!("the {}", slot.name)),
            None if kind == SlotKind::FACTOR => self.literal_number(Literals::Floats),
            None if kind == SlotKind::GLOBAL_FLAGS => {
                let mut flags = 0;
                let mut has_more = !self.is_at_line_end() && !self.rest().starts_with(STORED);
                while has_more {
                    flags |= self.expect_word(Vocabulary::GLOBAL_FLAGS, "a flag")?;
                    has_more = self.eat("|");
                }
                Ok(flags)
            }
            None => self.integer(),
        }
    }

    fn list(&mut self, kind: SlotKind) -> Result<Vec<u32>> {
        if kind == SlotKind::WORDS {
            return self.words();
        }
        self.skip_lines();
        self.expect("{")?;
        if let [file] = kind.files() {
            return self
                .items("}", |cursor| cursor.expect(file.prefix().unwrap_or_default()).and_then(|()| cursor.integer()));
        }
        let rows = self.items("}", |cursor| {
            let start = cursor.skip();
            cursor.expect("{")?;
            let row = cursor.items("}", |cursor| cursor.literal_number(Literals::Guessed))?;
            let message = |row: Vec<u32>| format!("a row has four numbers, but this has {}", row.len());
            <[u32; 4]>::try_from(row).map_err(|row| ParseError::new(start..cursor.at, message(row)))
        });
        Ok(rows?.into_flattened())
    }

    /// Any number of integers, with commas between.
    pub(super) fn words(&mut self) -> Result<Vec<u32>> {
        let mut words = Vec::new();
        let mut has_more = !self.is_at_line_end() && !self.rest().starts_with(STORED);
        while has_more {
            words.push(self.integer()?);
            has_more = self.eat(",");
        }
        Ok(words)
    }

    /// FXC escapes no quotation mark, so the text runs to the last one on the line.
    fn message(&mut self, context: Context) -> Result<Message> {
        self.expect("\"")?;
        let (start, line) = (self.at, self.rest_of_line());
        let Some(length) = line.rfind('"') else {
            return Err(ParseError::new(start - 1..start + line.len(), "the text has no closing quotation mark"));
        };
        let mut message = Message::default();
        let mut rest = &line[..length];
        while let Some((plain, escaped)) = rest.split_once('\\') {
            let named = ESCAPES.iter().chain(&[(b'"', '"')]).find(|(_, letter)| escaped.starts_with(*letter));
            let numbered = || Some((u8::from_str_radix(escaped.strip_prefix('x')?.get(..2)?, 16).ok()?, 3));
            let Some((byte, taken)) = named.map(|&(byte, _)| (byte, 1)).or_else(numbered) else {
                let at = start + length - escaped.len();
                let found = quoted(format!("\\{escaped:.1}"));
                return Err(ParseError::new(at - 1..at, format!("{found} is no escape"))
                    .with_help(r"the escapes are `\\`, `\n`, `\r`, `\t`, `\b` and such as `\x7f`".to_owned()));
            };
            message.text.extend(plain.bytes().chain([byte]));
            rest = &escaped[taken..];
        }
        message.text.extend(rest.bytes());
        self.at += length + 1;
        while message.arguments.len() <= Message::MAX_ARGUMENTS && self.eat(",") {
            message.arguments.push(self.operand(context)?);
        }
        Ok(message)
    }
}

/// The form of an instruction, with the name of each slot in its place.
fn usage(opcode: Opcode, shader_model: Version) -> Option<String> {
    let mut form = opcode.mnemonic_name()?.to_owned();
    for piece in pieces(opcode) {
        match piece {
            Piece::Text(text) => form += text,
            Piece::Operand(position, _) => {
                let Slot { name, kind, .. } = opcode.slots()[position];
                let (before, after) = (kind.before().unwrap_or_default(), kind.after().unwrap_or_default());
                form += &match (kind.on(), kind.off()) {
                    _ if !kind.is_stored_in(shader_model) => continue,
                    (Some(on), Some(off)) => format!("{on}|{off}"),
                    (Some(on), None) => format!("[{on}]"),
                    _ if kind.is_optional() => format!("[{before}{}{after}]", name.to_uppercase()),
                    _ => format!("{before}{}{after}", name.to_uppercase()),
                };
            }
        }
    }
    Some(format!("its form is `{}`", form.trim_end()))
}
