//! The source lines and variables of a Direct3D 9 program that was compiled for debugging.

use std::collections::BTreeMap;

use dxschema_diagnostic::printable;
use dxschema_runtime::part::Context;
use dxschema_runtime::{Name, Part};

use crate::generated::level9::Level9Debug;

/// A component of a result that is no part of the variable.
const UNUSED: u16 = 0xFFFF;

/// FXC gives no line that is this near to that of the instruction before.
const NEAR: u16 = 2;

/// Names and paths are cut here, since any number of lines can repeat one.
const LONGEST_NAME: usize = 260;

#[derive(Default)]
pub(super) struct Notes {
    files: Vec<String>,
    /// By the offset of the instruction.
    notes: BTreeMap<usize, Note>,
    /// The file and line of the last instruction that had them.
    previous: Option<(u16, u16)>,
}

#[derive(Default)]
struct Note {
    place: Option<(u16, u16)>,
    variables: Vec<String>,
}

impl Notes {
    /// What cannot be read is left out, as any other comment is.
    pub fn read(data: &[u8]) -> Self {
        let Ok(debug) = Level9Debug::decode(data, Context::nested(Level9Debug::TAGS[0])) else {
            return Self::default();
        };
        let note = |file: Option<u16>, line| Note { place: file.map(|file| (file, line)), variables: Vec::new() };
        let mut notes: Vec<Note> = debug.lines.iter().map(|own| note(own.file, own.line)).collect();
        for variable in &debug.variables {
            let scope = match &variable.scope {
                Some(scope) if *scope == debug.entry_point => String::new(),
                scope => scope.as_ref().map(shown).unwrap_or_default() + "::",
            };
            for write in &variable.writes {
                let scalars: Vec<String> =
                    write.components.iter().filter(|&&own| own != UNUSED).map(u16::to_string).collect();
                if let Some(note) = notes.get_mut(write.instruction as usize) {
                    note.variables.push(format!("{scope}{}<{}>", shown(&variable.name), scalars.join(",")));
                }
            }
        }
        Self {
            files: debug.files.iter().map(|file| shown(&file.path)).collect(),
            notes: debug.lines.iter().map(|line| line.offset as usize).zip(notes).collect(),
            previous: None,
        }
    }

    /// The lines before the instruction at an offset, and the comment after it.
    pub fn around(&mut self, offset: usize) -> (String, String) {
        let Note { place, variables } = self.notes.remove(&offset).unwrap_or_default();
        let mut before = String::new();
        if let Some((file, line)) = place {
            match self.previous.replace((file, line)).filter(|&(previous, _)| previous == file) {
                Some((_, previous)) if previous.abs_diff(line) <= NEAR => {}
                Some(_) => before = format!("\n#line {line}\n"),
                None => {
                    before =
                        format!("\n#line {line} \"{}\"\n", self.files.get(usize::from(file)).map_or("", String::as_str))
                }
            }
        }
        (before, if variables.is_empty() { String::new() } else { format!("  // {}", variables.join(", ")) })
    }
}

fn shown(name: &Name) -> String {
    printable(&format!("{:.LONGEST_NAME$}", String::from_utf8_lossy(name.as_bytes())))
}
