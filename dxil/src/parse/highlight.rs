//! Says what each piece of a listing is, so that a caller can colour it.

use super::lexer::{Kind, Lexer, Token};
use crate::TypeCode;

/// What a piece of a listing is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// Space and punctuation.
    Plain,
    /// From `;` to the end of the line.
    Comment,
    /// An instruction's name, or any other word of the language.
    Keyword,
    /// A type of one word, such as `i32`.
    Type,
    /// What starts with `%`: a value, a block or a structure.
    Local,
    /// What starts with `@` or `$`.
    Global,
    /// What starts with `!` or `#`.
    Metadata,
    /// A name before a colon.
    Label,
    /// A number, or a constant of one word such as `undef`.
    Constant,
    /// Text in quotes.
    String,
}

/// The pieces of a listing, which joined are the listing again. Any text will do.
///
/// ```
/// use dxschema_dxil::{Role, highlight};
///
/// let pieces: Vec<_> = highlight("ret i32 0 ; done").filter(|(role, _)| *role != Role::Plain).collect();
/// assert_eq!(pieces, [(Role::Keyword, "ret"), (Role::Type, "i32"), (Role::Constant, "0"), (Role::Comment, "; done")]);
/// ```
pub fn highlight(listing: &str) -> impl Iterator<Item = (Role, &str)> {
    let (mut lexer, mut done, mut is_after_bang) = (Lexer::new(listing), 0, false);
    let pairs = std::iter::from_fn(move || {
        let token = (done < listing.len()).then(|| lexer.next_or_comment())?;
        let space = &listing[std::mem::replace(&mut done, token.span().end)..token.start];
        let role = role(token, is_after_bang);
        is_after_bang = token.kind == Kind::Punctuation(b'!');
        Some([(Role::Plain, space), (role, token.text)])
    });
    pairs.flatten().filter(|(_, text)| !text.is_empty())
}

fn role(token: Token<'_>, is_after_bang: bool) -> Role {
    match token.kind {
        Kind::Integer if is_after_bang => Role::Metadata,
        Kind::MetadataName | Kind::Group | Kind::Punctuation(b'!') => Role::Metadata,
        Kind::Word if super::types::integer_width(token.text).is_some() || TypeCode::from_keyword_name(token.text).is_some() => Role::Type,
        Kind::Word if matches!(token.text, "true" | "false" | "null" | "undef" | "zeroinitializer") => Role::Constant,
        Kind::Word => Role::Keyword,
        Kind::Integer | Kind::Float => Role::Constant,
        Kind::Local => Role::Local,
        Kind::Global | Kind::Comdat => Role::Global,
        Kind::Label => Role::Label,
        Kind::String => Role::String,
        Kind::Comment => Role::Comment,
        Kind::Ellipsis | Kind::Punctuation(_) | Kind::Invalid | Kind::End => Role::Plain,
    }
}
