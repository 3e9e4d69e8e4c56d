//! From the model to words.

use dxschema_runtime::components::MinPrecision;
use dxschema_runtime::definition_values::ResourceReturnType;
use dxschema_runtime::legacy::TokenProgram;
use dxschema_runtime::{Part, Record, Version};

use super::decode::decode;
use super::read::HEADER_WORDS;
use super::words::{Error, Fault};
use crate::generated::opcodes::{Opcode, Operation};
use crate::generated::slots::SlotKind;
use crate::generated::tokens::{
    ExtensionKind, IndexForm, InterfaceCounts, MessageHeader, OffsetExtension, OpcodeExtension, OpcodeToken,
    OperandExtension, OperandToken, ReturnTypesExtension, ReturnTypesToken, Selection, ShapeExtension,
};
use crate::model::field::Field;
use crate::model::{Components, Index, Instruction, Message, Operand, Program, Shape, swap_library};

type Result<T> = std::result::Result<T, Fault>;

/// The most that the length in an opcode token can be.
const LONGEST: usize = 127;

impl Program {
    /// The data of a `SHDR` or `SHEX` part. It fails for a value that its token has no room for.
    pub fn to_bytes(&self) -> std::result::Result<Vec<u8>, Error> {
        let mut part = TokenProgram::default();
        for (index, instruction) in self.instructions.iter().enumerate() {
            let words = encode(instruction, self.shader_model).map_err(|fault| Error::in_instruction(index, fault))?;
            part.tokens.extend(words);
        }
        let nibble = |number: u32| u8::try_from(number).unwrap_or(u8::MAX);
        (part.major_version, part.minor_version) = (nibble(self.shader_model.major), nibble(self.shader_model.minor));
        (part.kind, part.kind_reserved) = (swap_library(self.stage), self.reserved);
        part.size_in_words = u32::try_from(HEADER_WORDS + part.tokens.len()).ok();
        part.tokens.extend(&self.trailing);
        part.encode().map_err(Error::in_program)
    }
}

/// The words that it was read from as far as it still means the same, and otherwise those that FXC would write.
pub(crate) fn encode(instruction: &Instruction, shader_model: Version) -> Result<Vec<u32>> {
    if let Operation::Unknown { words } = &instruction.operation {
        return decode(words.as_slice().into(), shader_model).map(|_| words.clone());
    }
    let stored = &instruction.stored.words;
    let read = || decode(stored.clone(), shader_model).ok();
    match (!stored.is_empty()).then(read).flatten() {
        Some(old) if old == *instruction => Ok(stored.to_vec()),
        Some(old) if old.opcode() == instruction.opcode() => changed(&old, instruction, shader_model),
        _ => afresh(instruction, &[], shader_model),
    }
}

/// The words of `old`, with just the bits flipped in which `new` differs. If they do not line up, its padding stays.
fn changed(old: &Instruction, new: &Instruction, shader_model: Version) -> Result<Vec<u32>> {
    let stored = &old.stored.words;
    let padding = &stored[stored.len() - old.stored.surplus..];
    let after = afresh(new, padding, shader_model)?;
    let before = afresh(old, padding, shader_model).unwrap_or_default();
    if [before.len(), after.len()] != [stored.len(); 2] {
        return Ok(after);
    }
    let flipped: Vec<u32> = (0..stored.len()).map(|at| stored[at] ^ before[at] ^ after[at]).collect();
    let is_right = decode(flipped.as_slice().into(), shader_model).is_ok_and(|read| read == *new);
    Ok(if is_right { flipped } else { after })
}

fn afresh(instruction: &Instruction, padding: &[u32], shader_model: Version) -> Result<Vec<u32>> {
    let opcode = instruction.opcode();
    let mut writer = Writer { opcode, controls: 0, words: vec![0] };
    let extended = writer.extensions(instruction)?;
    for (slot, field) in instruction.fields() {
        match field {
            _ if slot.kind.is_stored_in(shader_model) => writer.field(slot.kind, field)?,
            Field::Number(0) => {}
            _ => return Err(Fault(format!("has a {}, which shader model {shader_model} lacks", slot.name))),
        }
    }
    let Writer { controls, mut words, .. } = writer;
    words.extend(padding);
    let is_long = opcode.is_data() || words.len() > LONGEST;
    if is_long {
        if !opcode.is_data() && !opcode.may_be_long() {
            return Err(Fault(format!("takes {} words, but an instruction has at most {LONGEST}", words.len())));
        }
        words.insert(1, narrow(words.len() + 1, "a length")?);
    }
    words[0] = if opcode.is_data() {
        opcode.message_id().map_or(opcode, |_| Opcode::PRINTF).0
    } else {
        controls
            | word(&OpcodeToken {
                opcode: narrow(opcode.0, "an opcode")?,
                saturate: instruction.saturate,
                precise: instruction.precise,
                length: if is_long { 0 } else { words.len() as u8 },
                extended: extended || is_long,
                ..OpcodeToken::default()
            })?
    };
    Ok(words)
}

struct Writer {
    opcode: Opcode,
    /// The slots that are stored in the opcode token, in their places.
    controls: u32,
    /// The first is left for the opcode token.
    words: Vec<u32>,
}

impl Writer {
    /// Says whether there are any.
    fn extensions(&mut self, instruction: &Instruction) -> Result<bool> {
        let mut extensions = Vec::new();
        if let Some(offset) = instruction.texel_offset {
            if offset.iter().any(|texels| !(-8..8).contains(texels)) {
                return Err("has a texel offset that is not from -8 to 7".into());
            }
            let [u, v, w] = offset.map(|texels| texels.cast_unsigned() & 0xF);
            extensions.push((ExtensionKind::TEXEL_OFFSET, word(&OffsetExtension { u, v, w, ..Default::default() })?));
        }
        if let Some(Shape { dimension, stride }) = instruction.shape {
            extensions.push((ExtensionKind::SHAPE, word(&ShapeExtension { dimension, stride, ..Default::default() })?));
        }
        if let Some(types) = &instruction.return_types {
            let types = narrow(return_types(types)?, "return types")?;
            extensions
                .push((ExtensionKind::RETURN_TYPES, word(&ReturnTypesExtension { types, ..Default::default() })?));
        }
        let has_options = instruction.saturate || !instruction.precise.is_empty() || !extensions.is_empty();
        if has_options && !self.opcode.takes_options() {
            return Err("cannot be saturated, precise or extended".into());
        }
        for (position, &(kind, kind_reserved)) in extensions.iter().enumerate() {
            self.words.push(word(&OpcodeExtension { kind, extended: position + 1 < extensions.len(), kind_reserved })?);
        }
        Ok(!extensions.is_empty())
    }

    fn field(&mut self, kind: SlotKind, field: Field<'_>) -> Result<()> {
        match field {
            Field::Operand(operand) => self.operand(operand, 0)?,
            Field::Number(number) if number > kind.most() => {
                return Err(Fault(format!("has the number {number} where at most {} fits", kind.most())));
            }
            Field::Number(number) => match kind.shift() {
                Some(shift) => self.controls |= number << shift,
                None => self.words.push(number),
            },
            Field::ReturnTypes(types) => self.words.push(return_types(types)?),
            Field::List(list) => {
                if kind == SlotKind::BODIES {
                    self.words.push(narrow(list.len(), "a number of bodies")?);
                } else if kind == SlotKind::TABLES {
                    // The slot before this one has the other half of the word.
                    let objects = narrow(self.words.pop().unwrap_or(0), "a number of objects")?;
                    self.words
                        .push(word(&InterfaceCounts { tables: narrow(list.len(), "a number of tables")?, objects })?);
                }
                self.words.extend(list);
            }
            Field::Message(message) => self.message(message)?,
        }
        Ok(())
    }

    fn operand(&mut self, operand: &Operand, depth: usize) -> Result<()> {
        if depth > Operand::MAX_DEPTH || operand.indices.len() > 3 {
            return Err("has an operand with more indices than can be stored".into());
        }
        if operand.literal.len() != operand.literal_words() {
            return Err("has a literal whose numbers do not match its components".into());
        }
        let (selection, selector) = match operand.components {
            Components::None | Components::One => Default::default(),
            Components::Mask(mask) if mask.is_known() => (Selection::MASK, mask.0),
            Components::Swizzle(own @ [x, y, z, w]) if own.iter().all(|&own| own < 4) => {
                (Selection::SWIZZLE, x | y << 2 | z << 4 | w << 6)
            }
            Components::Select(component @ 0..4) => (Selection::SELECT, component),
            _ => return Err("has an operand with a component past `w`".into()),
        };
        let [first, second, third] = [0, 1, 2].map(|at| operand.indices.get(at).map(form).unwrap_or_default());
        let &Operand { file, negated, absolute, precision, non_uniform, .. } = operand;
        let extended = negated || absolute || non_uniform || precision != MinPrecision::DEFAULT;
        let (width, index_count) = (operand.components.width(), operand.indices.len() as u8);
        self.words.push(word(&OperandToken {
            width,
            selection,
            selector,
            file,
            index_count,
            first,
            second,
            third,
            extended,
        })?);
        if extended {
            let precision = narrow(precision.0, "a precision")?;
            self.words.push(word(&OperandExtension {
                negated,
                absolute,
                precision,
                non_uniform,
                ..Default::default()
            })?);
        }
        for index in &operand.indices {
            self.words.extend((form(index).words() > 0).then_some(index.offset));
            if let Some(relative) = &index.relative {
                self.operand(relative, depth + 1)?;
            }
        }
        self.words.extend(&operand.literal);
        Ok(())
    }

    fn message(&mut self, message: &Message) -> Result<()> {
        if message.arguments.len() > Message::MAX_ARGUMENTS {
            return Err(Fault(format!("has more than the limit of {} arguments", Message::MAX_ARGUMENTS)));
        }
        let start = self.words.len();
        message.arguments.iter().try_for_each(|argument| self.operand(argument, 0))?;
        let header = MessageHeader {
            id: self.opcode.message_id().unwrap_or_default(),
            characters: narrow(message.text.len(), "a text")?,
            arguments: narrow(message.arguments.len(), "a number of arguments")?,
            argument_words: narrow(self.words.len() - start, "arguments")?,
            ..MessageHeader::default()
        };
        self.words.splice(start..start, padded(&bytes(&header)?));
        self.words.extend(padded(&[message.text.as_slice(), b"\0"].concat()));
        Ok(())
    }
}

fn form(index: &Index) -> IndexForm {
    match (index.offset, &index.relative) {
        (_, None) => IndexForm::NUMBER,
        (0, Some(_)) => IndexForm::REGISTER,
        (_, Some(_)) => IndexForm::SUM,
    }
}

fn return_types(&[x, y, z, w]: &[ResourceReturnType; 4]) -> Result<u32> {
    word(&ReturnTypesToken { x, y, z, w, ..ReturnTypesToken::default() })
}

fn bytes(record: &impl Record) -> Result<Vec<u8>> {
    record.encode().map_err(|error| Fault(format!("cannot be stored: {error}")))
}

fn word(token: &impl Record) -> Result<u32> {
    Ok(padded(&bytes(token)?).next().expect("a token is one word"))
}

/// Bytes as words, with zeros at the end of the last.
fn padded(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.chunks(4).map(|word| word.iter().rev().fold(0, |all, &byte| all << 8 | u32::from(byte)))
}

fn narrow<T: TryInto<U>, U>(number: T, what: &str) -> Result<U> {
    number.try_into().map_err(|_| Fault(format!("has {what} too large to be stored")))
}
