//! From the words of one instruction to its model.

use dxschema_runtime::components::{ComponentMask, MinPrecision};
use dxschema_runtime::definition_values::ResourceReturnType;
use dxschema_runtime::{Record, Version};

use super::words::{Fault, Words, token};
use crate::generated::opcodes::{Opcode, Operation};
use crate::generated::registers::Width;
use crate::generated::slots::SlotKind;
use crate::generated::tokens::{
    ExtensionKind, IndexForm, InterfaceCounts, MessageHeader, OffsetExtension, OpcodeExtension, OpcodeToken,
    OperandExtension, OperandToken, ReturnTypesExtension, ReturnTypesToken, Selection, ShapeExtension,
};
use crate::model::field::FieldMut;
use crate::model::{Components, Index, Instruction, Message, Operand, Shape, Stored};

type Result<T> = std::result::Result<T, Fault>;

/// All blocks of data have this in their low bits.
const DATA: Opcode = Opcode::DCL_COMMENT;
const MESSAGE_HEADER_WORDS: usize = 5;

/// What an instruction is, and where it ends.
pub(super) struct Frame {
    pub opcode: Opcode,
    pub length: usize,
    /// Whether its second word is its length.
    is_long: bool,
}

/// Frames the instruction that starts some words, of which there is at least one.
#[inline]
pub(super) fn frame(available: usize, word: impl Fn(usize) -> u32) -> Result<Frame> {
    let first: OpcodeToken = token(word(0));
    let own = Opcode(first.opcode.into());
    let is_long = own == DATA || first.length == 0 || (first.extended && own.may_be_long());
    let length = if is_long && available > 1 { word(1) as usize } else { first.length.into() };
    if !(1 + usize::from(is_long)..=available).contains(&length) {
        return Err("has an impossible length".into());
    }
    let opcode = match (own, Opcode(word(0))) {
        (DATA, Opcode::PRINTF) => [Opcode::PRINTF, Opcode::ERRORF]
            .into_iter()
            .find(|message| length > 2 && message.message_id() == Some(word(2))),
        (DATA, whole) => Some(whole).filter(|whole| whole.is_data() && whole.message_id().is_none()),
        _ => Some(own).filter(|own| own.is_known()),
    };
    Ok(Frame { opcode: opcode.unwrap_or(Opcode::UNKNOWN), length, is_long })
}

/// Decodes exactly one instruction.
pub(crate) fn decode(stored: Box<[u32]>, shader_model: Version) -> Result<Instruction> {
    let Some(&first) = stored.first() else { return Err("has no words".into()) };
    let Frame { opcode, length, is_long } = frame(stored.len(), |at| stored[at])?;
    if length != stored.len() {
        return Err(Fault(format!("states a length of {length} words, but has {}", stored.len())));
    }
    if opcode == Opcode::UNKNOWN {
        return Ok(Operation::Unknown { words: stored.into() }.into());
    }
    let mut instruction = Instruction::from(Operation::new(opcode).expect("the opcode has a row"));
    let mut words = Words(&stored[1 + usize::from(is_long)..]);
    let OpcodeToken { saturate, precise, extended, .. } = token(first);
    if opcode.takes_options() {
        (instruction.saturate, instruction.precise) = (saturate, precise);
    }
    if extended && !is_long {
        extensions(&mut words, &mut instruction)?;
    }
    for (position, slot) in opcode.slots().iter().enumerate() {
        if slot.kind.is_stored_in(shader_model) {
            field(&mut words, first, slot.kind, instruction.field_mut(position))?;
        }
    }
    instruction.stored = Stored { surplus: words.0.len(), words: stored };
    Ok(instruction)
}

fn extensions(words: &mut Words<'_>, instruction: &mut Instruction) -> Result<()> {
    loop {
        let word = words.next()?;
        let OpcodeExtension { kind, extended, .. } = token(word);
        match kind {
            _ if !instruction.opcode().takes_options() => {}
            ExtensionKind::TEXEL_OFFSET => {
                let OffsetExtension { u, v, w, .. } = token(word);
                instruction.texel_offset = Some([u, v, w].map(|bits| (bits << 4).cast_signed() >> 4));
            }
            ExtensionKind::SHAPE => {
                let ShapeExtension { dimension, stride, .. } = token(word);
                instruction.shape = Some(Shape { dimension, stride });
            }
            ExtensionKind::RETURN_TYPES => {
                instruction.return_types = Some(return_types(token::<ReturnTypesExtension>(word).types.into()));
            }
            _ => {}
        }
        if !extended {
            return Ok(());
        }
    }
}

fn field(words: &mut Words<'_>, first: u32, kind: SlotKind, field: FieldMut<'_>) -> Result<()> {
    match field {
        FieldMut::Operand(own) => *own = operand(words, 0)?,
        FieldMut::Number(number) => number.set(match kind.shift() {
            Some(shift) => first >> shift & kind.most(),
            // The word is left for the tables, whose count is its other half.
            None if kind == SlotKind::OBJECTS => Words(words.0).token::<InterfaceCounts>()?.objects.into(),
            None => words.next()?,
        }),
        FieldMut::ReturnTypes(types) => *types = return_types(words.next()?),
        FieldMut::List(list) => {
            let count = match kind {
                SlotKind::BODIES => words.next()? as usize,
                SlotKind::TABLES => words.token::<InterfaceCounts>()?.tables.into(),
                _ => words.0.len(),
            };
            *list = words.take(count)?.to_vec();
        }
        FieldMut::Message(own) => *own = message(words)?,
    }
    Ok(())
}

fn return_types(word: u32) -> [ResourceReturnType; 4] {
    let ReturnTypesToken { x, y, z, w, .. } = token(word);
    [x, y, z, w]
}

fn operand(words: &mut Words<'_>, depth: usize) -> Result<Operand> {
    if depth > Operand::MAX_DEPTH {
        return Err(Fault(format!("nests indices deeper than the limit of {}", Operand::MAX_DEPTH)));
    }
    let first: OperandToken = words.token()?;
    let component = |position: u8| first.selector >> (2 * position) & 3;
    let components = match (first.width, first.selection) {
        (Width::NONE, _) => Components::None,
        (Width::ONE, _) => Components::One,
        (Width::FOUR, Selection::MASK) => Components::Mask(ComponentMask(first.selector) & ComponentMask::all()),
        (Width::FOUR, Selection::SWIZZLE) => Components::Swizzle([0, 1, 2, 3].map(component)),
        (Width::FOUR, Selection::SELECT) => Components::Select(component(0)),
        _ => return Err("has an operand that picks its components in no known way".into()),
    };
    let mut operand = Operand { file: first.file, components, ..Operand::default() };
    let mut is_extended = first.extended;
    while is_extended {
        let extension: OperandExtension = words.token()?;
        if extension.kind == OperandExtension::default().kind {
            (operand.negated, operand.absolute) = (extension.negated, extension.absolute);
            (operand.precision, operand.non_uniform) =
                (MinPrecision(extension.precision.into()), extension.non_uniform);
        }
        is_extended = extension.extended;
    }
    for &form in &[first.first, first.second, first.third][..first.index_count.into()] {
        operand.indices.push(index(words, form, depth)?);
    }
    operand.literal = words.take(operand.literal_words())?.to_vec();
    Ok(operand)
}

fn index(words: &mut Words<'_>, form: IndexForm, depth: usize) -> Result<Index> {
    if !form.is_known() {
        return Err("has an index that is stored in no known way".into());
    }
    let offset = match *words.take(form.words().into())? {
        [] => 0,
        [low] | [0, low] => low,
        _ => return Err("has an index of more than 32 bits".into()),
    };
    let relative = form.is_relative().then(|| operand(words, depth + 1)).transpose()?;
    Ok(Index { offset, relative: relative.map(Box::new) })
}

fn message(words: &mut Words<'_>) -> Result<Message> {
    let bytes = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let header = MessageHeader::decode(&bytes(words.take(MESSAGE_HEADER_WORDS)?)).expect("the header has that size");
    let mut own = Words(words.take(header.argument_words as usize)?);
    if header.arguments as usize > Message::MAX_ARGUMENTS {
        return Err(Fault(format!("has more than the limit of {} arguments", Message::MAX_ARGUMENTS)));
    }
    let arguments = (0..header.arguments).map(|_| operand(&mut own, 0)).collect::<Result<_>>()?;
    let mut text = bytes(words.rest());
    if text.len() <= header.characters as usize {
        return Err("ends inside its text".into());
    }
    text.truncate(header.characters as usize);
    Ok(Message { text, arguments })
}
