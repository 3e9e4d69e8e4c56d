//! Finds the programs in a listing.

use dxschema_runtime::Version;
use dxschema_runtime::program::ShaderKind;

use super::ParseError;
use super::cursor::{Cursor, Result};
use super::parse::{Line, STORED};
use super::restore::restore;
use crate::model::Program;

/// Starts the line of the words after a program's end.
pub(super) const TRAILING: &str = "trailing";

/// The bits of a program's first word that `TokenProgram` has no field for.
const RESERVED: u32 = 0xFF00;

/// A line that starts a program.
pub(super) enum Profile {
    Tokens(ShaderKind, Version),
    /// That of Direct3D 9, which a listing for feature level 9 has first.
    Level9,
}

/// Whether some text starts as FXC's listings do: with a `//` comment, or a profile such as `ps_5_0`.
pub fn is_listing(text: &str) -> bool {
    let mut cursor = Cursor::new(text);
    cursor.skip_lines();
    text.trim_start().starts_with("//") || cursor.profile().is_some()
}

impl Program {
    /// The most bytes that a listing may have.
    pub const MAX_LISTING_SIZE: usize = 64 << 20;

    /// Assembles the listing of one program. Comments, and so the header, are ignored, as is a Direct3D 9 program.
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self::parse_exactly(text, 1)?.swap_remove(0))
    }

    /// Assembles a listing that has `count` programs, as that of a library or an effect does.
    pub fn parse_exactly(text: &str, count: usize) -> Result<Vec<Self>> {
        Self::parse_each(text, count, |_, program, lines| {
            program.instructions = lines.into_iter().map(|line| line.instruction).collect();
            Ok(())
        })
    }

    /// Assembles an edited listing of `originals`, so that what was not edited keeps its bits.
    ///
    /// FXC's listing rounds floats to six decimals and leaves out padding. Here a line that is still as it was listed
    /// gets its old words, and so does a rounded number in a line that changed. It is an error if that leaves a choice.
    ///
    /// ```
    /// use dxschema_fxc::{Program, Style};
    ///
    /// let original = Program::parse("ps_5_0\n max r0.x, r0.x, l(1e-7)\n ret")?;
    /// let listing = original.listing(Style::Fxc).replace("max r0.x, r0.x, l(0.000000)", "min r0.x, r0.x, l(0.000000)");
    /// let edited = Program::parse_edited(&listing, &[original])?;
    /// assert!(edited[0].listing(Style::Exact).contains("min r0.x, r0.x, l(1e-7)"));
    /// # Ok::<(), dxschema_fxc::ParseError>(())
    /// ```
    pub fn parse_edited(text: &str, originals: &[Self]) -> Result<Vec<Self>> {
        Self::parse_each(text, originals.len(), |index, program, lines| {
            restore(text, lines, &originals[index], program)
        })
    }

    /// `fill` gives each program its instructions.
    fn parse_each(
        text: &str,
        count: usize,
        fill: impl Fn(usize, &mut Self, Vec<Line>) -> Result<()>,
    ) -> Result<Vec<Self>> {
        if text.len() > Self::MAX_LISTING_SIZE {
            let most = Self::MAX_LISTING_SIZE >> 20;
            return Err(ParseError::limit(0..0, format!("the listing is larger than the limit of {most} MiB")));
        }
        let (mut cursor, mut programs) = (Cursor::new(text), Vec::new());
        let mut room = Self::MAX_INSTRUCTIONS;
        while programs.len() < count {
            let (mut program, lines) = cursor.program(room)?;
            room -= lines.len();
            fill(programs.len(), &mut program, lines)?;
            programs.push(program);
        }
        cursor.skip_lines();
        if cursor.peek().is_some() {
            let help = format!("the listing should have {count} {}", if count == 1 { "program" } else { "programs" });
            return Err(cursor.unexpected("the end of the listing").with_help(help));
        }
        Ok(programs)
    }
}

impl Cursor<'_> {
    pub(super) fn profile(&mut self) -> Option<Profile> {
        let mut ahead = *self;
        let (stage, version) = ahead.identifier().split_once('_')?;
        let stage = ShaderKind::from_profile_name(stage)?;
        let digit = |byte: u8| char::from(byte).to_digit(10);
        let profile = match *version.as_bytes() {
            [.., b'1'..=b'3', b'_', _] => Profile::Level9,
            [major, b'_', minor] => Profile::Tokens(stage, Version::new(digit(major)?, digit(minor)?)),
            _ => return None,
        };
        *self = ahead;
        Some(profile)
    }

    /// The program that starts at the next profile of shader model 4 or later.
    fn start(&mut self) -> Result<Program> {
        let mut is_in_level_9 = false;
        loop {
            self.skip_lines();
            match self.profile() {
                Some(Profile::Tokens(stage, shader_model)) => return Ok(Program::new(stage, shader_model)),
                Some(Profile::Level9) => is_in_level_9 = true,
                None if self.rest().is_empty() => {
                    let message = "the listing ends where a program of shader model 4 or 5 should start";
                    return Err(ParseError::new(self.at..self.at, message));
                }
                None if is_in_level_9 && !self.rest().starts_with("/*") => self.at += self.rest_of_line().len(),
                None => return Err(self.unexpected("a profile such as `ps_5_0`")),
            }
        }
    }

    fn program(&mut self, room: usize) -> Result<(Program, Vec<Line>)> {
        let (mut program, mut lines) = (self.start()?, Vec::new());
        if self.eat(STORED) {
            program.reserved = self.integer()? & RESERVED;
        }
        self.end_of_line()?;
        loop {
            self.skip_lines();
            if self.rest().is_empty() || { *self }.profile().is_some() {
                return Ok((program, lines));
            }
            // `fxc /Ni /No` numbers the lines.
            while self.peek().is_some_and(|next| next.is_ascii_digit()) {
                self.integer()?;
                self.eat(":");
            }
            if self.eat(TRAILING) {
                program.trailing.extend(self.words()?);
                self.end_of_line()?;
            } else if lines.len() < room {
                lines.push(self.line(program.shader_model)?);
            } else {
                let message =
                    format!("the listing has more than the limit of {} instructions", Program::MAX_INSTRUCTIONS);
                return Err(ParseError::limit(self.at..self.at, message));
            }
        }
    }
}
