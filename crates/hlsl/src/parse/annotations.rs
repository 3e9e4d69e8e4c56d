//! Reads what follows the colons after a name: semantics, bit widths, `packoffset` and `register`.

use dxschema_layout::cbuffer::ROW_SIZE;
use dxschema_runtime::resources::ResourceClass;

use super::cursor::Cursor;
use super::{Owner, Parser};
use crate::syntax::Placement;
use crate::{Error, Result, Semantic};

#[derive(Default)]
pub struct Annotations {
    pub semantic: Option<Semantic>,
    pub bit_width: Option<Result<u32>>,
    /// It counts only if the variable is a constant.
    pub placement: Option<Result<Placement>>,
    /// The letter, in lower case, and the number of each register.
    registers: Vec<(u8, u32)>,
    pub space: u32,
}

/// The letter of each class's registers.
const LETTERS: [(ResourceClass, u8); 4] = [
    (ResourceClass::SRV, b't'),
    (ResourceClass::UAV, b'u'),
    (ResourceClass::CBV, b'b'),
    (ResourceClass::SAMPLER, b's'),
];

impl Annotations {
    /// The register that is stated for a resource of this class.
    pub fn register(&self, class: ResourceClass) -> Option<u32> {
        self.registers.iter().rfind(|&&(letter, _)| LETTERS.contains(&(class, letter))).map(|&(_, number)| number)
    }

    /// Whether a register shows the variable to be a texture, buffer or sampler.
    pub fn has_object_register(&self) -> bool {
        self.registers.iter().any(|(letter, _)| b"tus".contains(letter))
    }

    /// Reads the content of `register(...)`. As in DXC, a profile such as `ps_5_0` before the register is ignored.
    fn read_register(&mut self, content: Cursor<'_>, owner: Owner) {
        for part in content.list() {
            let word = part.peek().to_ascii_lowercase();
            if let Some(space) = word.strip_prefix("space").and_then(number) {
                self.space = space;
            } else if let Some(register) = word.get(1..).and_then(number) {
                self.registers.push((word.as_bytes()[0], register));
                // Whatever its letter, the number is a row of `$Globals`.
                if owner == Owner::Globals {
                    self.placement = Some(Ok(Placement::Register(register.saturating_mul(ROW_SIZE))));
                }
            }
        }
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
                    ("register", _) => found.read_register(content, owner),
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
    let component = ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|known| *known == component);
    let (Some(row), Some(component)) = (row, component) else {
        return Err(Error::new(content.span(), "expected a register such as `c2` or `c2.z`"));
    };
    Ok(Placement::PackOffset(row.saturating_mul(ROW_SIZE).saturating_add(component as u32 % 4 * 4)))
}

/// Decimal digits. A row too large to count is refused later, as past the end of the buffer.
fn number(digits: &str) -> Option<u32> {
    let is_number = !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(u32::MAX))
}
