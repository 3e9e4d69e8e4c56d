//! Prints a whole program.

use dxschema_runtime::Version;

use super::cursor::Cursor;
use super::number::Style;
use super::parse::STORED;
use super::parse_program::TRAILING;
use super::print::Printer;
use crate::binary::encode;
use crate::generated::opcodes::Operation;
use crate::model::{Instruction, Program};

/// Two spaces for each block, up to the 64 that Direct3D allows. So the text stays in step with the program.
pub(crate) fn indentation(depth: usize) -> String {
    "  ".repeat(depth.min(64))
}

/// Such as `ps_5_0`.
pub(crate) fn profile(program: &Program) -> String {
    let Version { major, minor, .. } = program.shader_model;
    let stage = program.stage.profile_name().map_or_else(|| format!("<{}>", program.stage.0), str::to_owned);
    format!("{stage}_{major}_{minor}")
}

impl Program {
    /// The profile and the instructions, as in FXC's listing, but without its header.
    pub fn listing(&self, style: Style) -> String {
        let mut text = profile(self);
        if style == Style::Exact && self.reserved != 0 {
            text += &format!(" {STORED} {}", Printer::words(&[self.reserved]));
        }
        text.push('\n');
        for line in self.lines(style) {
            text += &line;
            text.push('\n');
        }
        if style == Style::Exact && !self.trailing.is_empty() {
            text += &format!("{TRAILING} {}\n", Printer::words(&self.trailing));
        }
        text
    }

    /// The text of each instruction, indented by its blocks. That of the program's own constants has several lines.
    pub fn lines(&self, style: Style) -> impl Iterator<Item = String> {
        let mut depth = 0usize;
        self.instructions.iter().map(move |instruction| {
            let opcode = instruction.opcode();
            depth = depth.saturating_sub(usize::from(!opcode.closes().is_empty()));
            let mut line = indentation(depth);
            depth += usize::from(opcode.opens().is_some());
            line += &match style {
                Style::Fxc => Printer::line(instruction, self.shader_model, style),
                Style::Exact => exactly(instruction, self.shader_model),
            };
            line
        })
    }
}

/// The first of these that assembles to the instruction's own words: its line, its line with those words after it, and
/// those words alone.
fn exactly(instruction: &Instruction, shader_model: Version) -> String {
    let line = Printer::line(instruction, shader_model, Style::Exact);
    let Ok(words) = encode(instruction, shader_model) else { return line };
    let gives_words = |text: &str| {
        let parsed = Cursor::new(text).line(shader_model);
        parsed.is_ok_and(|parsed| encode(&parsed.instruction, shader_model).is_ok_and(|own| own == words))
    };
    if gives_words(&line) {
        return line;
    }
    let with_words = format!("{} {STORED} {}", line.trim_end(), Printer::words(&words));
    if gives_words(&with_words) {
        return with_words;
    }
    let alone = Printer::line(&Operation::Unknown { words }.into(), shader_model, Style::Exact);
    format!("{alone} // {}", line.lines().next().unwrap_or_default())
}
