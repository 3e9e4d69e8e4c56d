//! The text of single values, both ways.

use dxschema_runtime::root_signature_values::RootSignatureVersion;

use super::Result;
use super::cursor::Cursor;
use dxschema_hlsl::{Error, Span};

type Spellings = fn() -> Vec<(&'static str, u32)>;

/// A field of a model, and how it is spelled.
pub enum Value<'a> {
    Number(&'a mut u32),
    /// A number, or this word for `None`.
    NumberOr(&'a mut Option<u32>, &'static str),
    Float(&'a mut f32),
    Choice(&'a mut u32, Spellings),
    Flags(&'a mut u32, Spellings),
    /// The version at hand does not have the field.
    NeedsVersion(RootSignatureVersion),
}

impl Value<'_> {
    pub fn text(&self) -> Option<String> {
        Some(match self {
            Self::Number(number) => number.to_string(),
            Self::NumberOr(number, word) => number.map_or_else(|| word.to_string(), |number| number.to_string()),
            Self::Float(float) => float_text(**float),
            Self::Choice(number, spellings) => {
                let row = spellings().into_iter().find(|row| row.1 == **number);
                row.map_or_else(|| number.to_string(), |row| row.0.to_owned())
            }
            Self::Flags(0, _) => "0".to_owned(),
            Self::Flags(bits, spellings) => {
                let named = spellings().into_iter().filter(|row| **bits & row.1 != 0);
                let unnamed = named.clone().fold(**bits, |rest, row| rest & !row.1);
                let words = named.map(|row| row.0.to_owned()).chain((unnamed != 0).then(|| format!("{unnamed:#X}")));
                words.collect::<Vec<_>>().join(" | ")
            }
            Self::NeedsVersion(_) => return None,
        })
    }

    /// Reads the value of the argument at `key`.
    pub fn read(&mut self, cursor: &mut Cursor<'_>, key: Span) -> Result<()> {
        match self {
            Self::Number(number) => **number = read_number(cursor, &[])?,
            Self::NumberOr(number, word) => {
                **number = Some(read_number(cursor, &[(word, u32::MAX)])?).filter(|number| *number != u32::MAX);
            }
            Self::Float(float) => **float = read_float(cursor)?,
            Self::Choice(number, spellings) => **number = read_number(cursor, &spellings())?,
            Self::Flags(bits, spellings) => {
                let spellings = spellings();
                **bits = read_number(cursor, &spellings)?;
                while cursor.eat("|") {
                    **bits |= read_number(cursor, &spellings)?;
                }
            }
            Self::NeedsVersion(version) => {
                let message =
                    format!("this needs root signature version {}", version.number_name().unwrap_or_default());
                let help = format!("remove it, or start the text with the comment `// {}`", version_text(*version));
                return Err(Error::new(key, message).with_help(help));
            }
        }
        Ok(())
    }
}

/// Reads a number, or one of the words in `spellings`.
fn read_number(cursor: &mut Cursor<'_>, spellings: &[(&str, u32)]) -> Result<u32> {
    if let Some(row) = spellings.iter().find(|row| cursor.eat(row.0)) {
        return Ok(row.1);
    }
    let text = cursor.peek();
    if !spellings.is_empty() && !text.starts_with(|first: char| first.is_ascii_digit() || first == '+') {
        return Err(cursor.expected_one_of(spellings.iter().map(|row| row.0)));
    }
    cursor.eat("+");
    let text = cursor.peek();
    // Leading zeros do not make a number octal in DXC.
    let number = match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => text.parse(),
    };
    let number = number.map_err(|_| cursor.expected("a whole number from 0 to 4294967295"))?;
    cursor.advance();
    Ok(number)
}

fn read_float(cursor: &mut Cursor<'_>) -> Result<f32> {
    if cursor.eat("asfloat") {
        cursor.expect("(")?;
        let bits = read_number(cursor, &[])?;
        cursor.expect(")")?;
        return Ok(f32::from_bits(bits));
    }
    let is_negative = !cursor.eat("+") && cursor.eat("-");
    let text = cursor.peek();
    // DXC rounds twice, first to a double.
    let float = text.strip_suffix(['f', 'F']).unwrap_or(text).parse::<f64>().map(|double| double as f32);
    let float =
        float.ok().filter(|float| float.is_finite()).ok_or_else(|| cursor.expected("a number that fits a float"))?;
    cursor.advance();
    // For DXC, `-0` is an integer, which has no negative zero.
    Ok(if is_negative && text.bytes().any(|digit| digit != b'0') { -float } else { float })
}

fn float_text(float: f32) -> String {
    if !float.is_finite() {
        return format!("asfloat({:#010X})", float.to_bits());
    }
    // DXC refuses the shortest form of the largest float, which is above it as a double. Ten digits always work.
    let shortest = format!("{float:?}");
    let suits_dxc = |double: f64| double.abs() <= f32::MAX.into() && double as f32 == float;
    if shortest.parse().is_ok_and(suits_dxc) { shortest } else { format!("{float:.9e}") }
}

const VERSION_PREFIX: &str = "rootsig_";
/// The options of DXC and FXC that take a version, in lower case.
const VERSION_OPTIONS: [&str; 4] = ["-t", "/t", "force-rootsig-ver", "force_rootsig_ver"];

/// DXC's name for a version, such as `rootsig_1_0`. An unknown version is its stored number.
pub fn version_text(version: RootSignatureVersion) -> String {
    match version.number_name() {
        Some(number) => format!("{VERSION_PREFIX}{}", number.replace('.', "_")),
        None => format!("{VERSION_PREFIX}{:#X}", version.0),
    }
}

/// The version that the comments at the top of a text choose, or DXC's default.
///
/// A version counts if it has a line to itself, or is the value of one of DXC's options. In prose it does not.
pub fn read_version(comments: &str) -> Result<RootSignatureVersion> {
    let comments = comments.to_ascii_lowercase();
    let is_filler = |next: char| next.is_whitespace() || "/*=\u{feff}".contains(next);
    let mut found = None;
    for (start, _) in comments.match_indices(VERSION_PREFIX) {
        let (before, rest) = (comments[..start].trim_end_matches(|it| is_filler(it) && it != '\n'), &comments[start..]);
        let is_option = VERSION_OPTIONS.iter().any(|option| before.ends_with(option));
        if !(is_option || before.is_empty() || before.ends_with('\n')) {
            continue;
        }
        let end = rest.find(|next: char| !next.is_ascii_alphanumeric() && next != '_').unwrap_or(rest.len());
        let is_alone = rest[end..].chars().take_while(|&next| next != '\n').all(is_filler);
        let number = &rest[VERSION_PREFIX.len()..end];
        let version = match number.strip_prefix("0x") {
            _ if !is_alone && !is_option => continue,
            Some(digits) => u32::from_str_radix(digits, 16).ok().map(RootSignatureVersion),
            None => RootSignatureVersion::from_number_name(&number.replace('_', ".")),
        };
        let span = Span { start, end: start + end };
        match version {
            None if number.starts_with(|first: char| first.is_ascii_digit()) => {
                return Err(Error::new(span, "there is no such version of root signatures"));
            }
            // Any other word, such as the name of a file, is just part of the comment.
            None => {}
            Some(version) if found.replace(version).is_some_and(|earlier| earlier != version) => {
                return Err(Error::new(span, "the comments at the top name two versions; keep one"));
            }
            Some(_) => {}
        }
    }
    Ok(found.unwrap_or(RootSignatureVersion::V1_1))
}
