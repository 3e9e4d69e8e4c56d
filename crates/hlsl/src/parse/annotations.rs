//! Reads what follows the colons after a name: semantics, bit widths, `packoffset` and `register`.

use dxschema_layout::cbuffer::ROW_SIZE;

use super::cursor::Cursor;
use super::{Owner, Parser};
use crate::syntax::Placement;
use crate::{Error, MAX_NESTING, Result, Semantic, Span};

#[derive(Default)]
pub struct Annotations {
    pub semantic: Option<Semantic>,
    pub bit_width: Option<Result<u32>>,
    /// It counts only if the variable is a constant.
    pub placement: Option<Result<Placement>>,
    pub registers: Vec<Register>,
}

/// What `register(...)` says.
#[derive(Clone, Copy)]
pub struct Register {
    /// The letter as it is written, and the number. Only a space is stated without them.
    pub slot: Option<(char, u32)>,
    pub space: Option<u32>,
    pub has_profile: bool,
    pub span: Span,
}

impl Register {
    /// Reads the content of the parentheses. As in DXC, a profile such as `ps_5_0` before the register is ignored, and
    /// so is a subscript after it.
    fn read(mut content: Cursor<'_>) -> Result<Self> {
        let has_profile = is_profile(content.peek()) && content.ahead(1) == ",";
        content.at += 2 * usize::from(has_profile);
        let mut register = Self { slot: None, space: None, has_profile, span: content.span() };
        if !content.peek().starts_with("space") {
            register.slot = Some(slot(content.peek()).ok_or_else(|| malformed(&content, "a register such as `t3`"))?);
            content.skip();
            content.take("[");
            if content.is_done() {
                return Ok(register);
            }
            content.expect(",")?;
        }
        let space = content.peek().strip_prefix("space").and_then(|digits| digits.parse().ok());
        register.space = Some(space.ok_or_else(|| malformed(&content, "a space such as `space1`"))?);
        content.skipped().finish(")").map(|()| register)
    }

    /// Its letter in lower case.
    pub fn letter(&self) -> Option<char> {
        self.slot.map(|(letter, _)| letter.to_ascii_lowercase())
    }

    fn contradicts(&self, other: &Self) -> bool {
        let differs = self.slot.zip(other.slot).is_some_and(|(own, other)| own.0 == other.0 && own.1 != other.1);
        differs && !self.has_profile && !other.has_profile
    }
}

fn is_profile(word: &str) -> bool {
    word.len() == 2 && word.ends_with('s') || word.contains('_') && !word.contains(char::is_uppercase)
}

/// Reads `t3`, or `t` for `t0`.
fn slot(word: &str) -> Option<(char, u32)> {
    let letter = word.chars().next().filter(|letter| "bcistu".contains(letter.to_ascii_lowercase()))?;
    Some((letter, if word.len() == 1 { 0 } else { word[1..].parse().ok()? }))
}

fn malformed(content: &Cursor<'_>, expected: &str) -> Error {
    let is_pasted = content.rest().first().is_some_and(|word| word.written_at.is_none());
    let error = content.expected(expected);
    if is_pasted { error.with_help("`##` expands a macro first only with `-flegacy-macro-expansion`") } else { error }
}

impl Annotations {
    /// Whether a register shows the variable to be a texture, buffer or sampler.
    pub fn has_object_register(&self) -> bool {
        self.registers.iter().any(|register| matches!(register.letter(), Some('t' | 'u' | 's')))
    }

    fn add(&mut self, register: Register, owner: Owner) -> Result<()> {
        if self.registers.len() == MAX_NESTING {
            return Err(Error::limit(
                register.span,
                format!("this passes the limit of {MAX_NESTING} registers for a name"),
            ));
        }
        if self.registers.iter().any(|earlier| earlier.contradicts(&register)) {
            return Err(Error::new(register.span, "this contradicts an earlier `register`"));
        }
        // Whatever its letter, the number is a row of `$Globals`.
        if let (Owner::Globals, Some((_, row))) = (owner, register.slot) {
            self.placement = Some(Ok(Placement::Register(row.saturating_mul(ROW_SIZE))));
        }
        self.registers.push(register);
        Ok(())
    }
}

impl<'a> Parser<'a> {
    pub(super) fn annotations(&mut self, cursor: &mut Cursor<'a>, owner: Owner) -> Result<Annotations> {
        let mut found = Annotations::default();
        while cursor.take(":") {
            let span = cursor.span();
            if let (keyword @ ("packoffset" | "register" | "read" | "write"), "(") = (cursor.peek(), cursor.ahead(1)) {
                cursor.skip();
                let content = cursor.enter("(")?;
                match (keyword, owner) {
                    ("packoffset", Owner::Buffer) => found.placement = Some(packoffset(content)),
                    ("packoffset", _) => {
                        return Err(Error::new(span, "only a member of a `cbuffer` may have a `packoffset`"));
                    }
                    ("register", Owner::Struct) => {
                        return Err(Error::new(span, "a member of a struct cannot have a `register`"));
                    }
                    ("register", _) => found.add(Register::read(content)?, owner)?,
                    // The stages that may use a member of a ray payload.
                    _ => {}
                }
            } else if is_semantic(cursor) {
                found.semantic = Some(Semantic { text: cursor.word()?.text.to_string(), span });
            } else {
                let width = self.constant(cursor.until(&[":", ",", ";", "="]));
                let invalid = |_| Error::new(span, "this is no width for a bit field");
                found.bit_width = Some(width.and_then(|width| u32::try_from(width.value).map_err(invalid)));
            }
        }
        Ok(found)
    }
}

/// As in DXC, a lone name is a semantic even if a constant has that name; a bit field needs `: (NAME)`.
fn is_semantic(cursor: &Cursor<'_>) -> bool {
    cursor.is_word(0) && (cursor.is_word(1) || matches!(cursor.ahead(1), "" | ":" | "," | ";" | "=" | "<" | "{"))
}

/// Reads `c2.z` as a number of bytes.
fn packoffset(content: Cursor<'_>) -> Result<Placement> {
    let words: Vec<&str> = content.rest().iter().map(|item| &*item.text).collect();
    let (row, component) = match words[..] {
        [row] => (row, "x"),
        [row, ".", component] => (row, component),
        _ => ("", ""),
    };
    let row = row.strip_prefix(['c', 'C']).and_then(|digits| if digits.is_empty() { Some(0) } else { number(digits) });
    let (Some(row), Some(component)) = (row, self::component(component)) else {
        return Err(Error::new(content.span(), "expected a register such as `c2` or `c2.z`"));
    };
    Ok(Placement::PackOffset(row.saturating_mul(ROW_SIZE).saturating_add(component * 4)))
}

/// The position of `x` or `r` and so on.
pub fn component(name: &str) -> Option<u32> {
    ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|known| *known == name).map(|at| at as u32 % 4)
}

/// Decimal digits. A row too large to count is refused later, as past the end of the buffer.
fn number(digits: &str) -> Option<u32> {
    let is_number = !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(u32::MAX))
}
