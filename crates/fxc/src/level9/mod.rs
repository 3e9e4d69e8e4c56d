//! Prints the Direct3D 9 program that a shader for feature level 9 also holds.

mod debug;
mod instruction;

use std::ops::Range;

use dxschema_runtime::Part;

use self::debug::Notes;
use crate::binary::{Error, Words, token};
use crate::generated::level9::{Level9Comment, Level9Debug, Level9Opcode, Level9Token, Level9Version};
use crate::text::indentation;

/// FXC indents these programs, to set them apart from the one that follows.
const MARGIN: &str = "    ";

/// FXC's listing of the `program` of an `Aon9`, `XNAS` or `XNAP` part, with source lines and variables if it has them.
pub fn level9_listing(program: &[u8]) -> Result<String, Error> {
    let all: Vec<u32> = program.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let mut words = Words(&all);
    let version = words.token::<Level9Version>().ok().filter(|version| version.major == 2);
    let Some((version, profile)) = version.and_then(|own| own.stage.profile().map(|profile| (own, profile))) else {
        return Err(Error::in_program("the program is not one of shader model 2"));
    };
    let is_vertex = version.stage.is_vertex();
    let mut text = format!("{MARGIN}{profile}_2_{}\n", if version.minor == 0 { '0' } else { 'x' });
    let (mut notes, mut depth) = (Notes::default(), 0usize);
    let (mut textures, mut others) = (0, 0);
    while let Ok(first) = words.next() {
        let position = all.len() - words.0.len() - 1;
        let at_fault = |fault| Error::at_token(position, fault);
        let own: Level9Token = token(first);
        match own.opcode {
            Level9Opcode::END => break,
            Level9Opcode::COMMENT => {
                let length = words.take(token::<Level9Comment>(first).words.into()).map_err(at_fault)?.len();
                if let Some(data) = program[4 * (position + 1)..][..4 * length].strip_prefix(&Level9Debug::TAGS[0].0) {
                    notes = Notes::read(data);
                }
            }
            opcode => {
                let operands = Words(words.take(own.operand_words.into()).map_err(at_fault)?);
                let line = instruction::line(&own, operands, is_vertex).map_err(at_fault)?;
                let (before, after) = notes.around(4 * position);
                depth = depth.saturating_sub(opcode.closes().into());
                text += &format!("{before}{MARGIN}{}{line}{after}\n", indentation(depth));
                depth += usize::from(opcode.opens());
                let slots = opcode.slots().unwrap_or(0);
                *if opcode.is_texture() { &mut textures } else { &mut others } += usize::from(slots);
            }
        }
    }
    let slots = textures + others;
    text += &format!("\n// approximately {slots} instruction {} used", if slots == 1 { "slot" } else { "slots" });
    if textures > 0 {
        text += &format!(" ({textures} texture, {others} arithmetic)");
    }
    Ok(text + "\n")
}

/// The bytes of each comment in such a program. One starts with a word of its own, and then mostly with a tag: `DBUG`
/// has source paths and variables, and `CTAB` the names of constants.
pub fn level9_comments(program: &[u8]) -> Result<Vec<Range<usize>>, Error> {
    let all: Vec<u32> = program.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let (mut words, mut comments) = (Words(all.get(1..).unwrap_or_default()), Vec::new());
    while let Ok(first) = words.next() {
        let (position, own) = (all.len() - words.0.len() - 1, token::<Level9Token>(first));
        let length = match own.opcode {
            Level9Opcode::COMMENT => token::<Level9Comment>(first).words.into(),
            _ => own.operand_words.into(),
        };
        words.take(length).map_err(|fault| Error::at_token(position, fault))?;
        comments.extend((own.opcode == Level9Opcode::COMMENT).then_some(4 * position..4 * (position + 1 + length)));
    }
    Ok(comments)
}
