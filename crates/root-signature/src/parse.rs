//! Parses the bare text of a root signature. The grammar is that of DXC's `HLSLRootSignature.cpp`.

use dxschema_runtime::resources::ResourceClass;
use dxschema_runtime::root_signature::{DescriptorRange, RootParameter, RootPayload, RootSignature, StaticSampler};
use dxschema_runtime::root_signature_values::{RootParameterType, RootSignatureVersion};

use super::Result;
use super::cursor::Cursor;
use super::fields::{self, Field, Key, ROOT_FLAGS, STATIC_SAMPLER, UNKNOWN_PARAMETER, UNKNOWN_RANGE};
use super::values::Value;
use dxschema_hlsl::lexer::Token;
use dxschema_hlsl::{Error, Span};

/// Stands for the type of an unknown parameter or range until its `type` has been read.
const UNKNOWN: u32 = u32::MAX;

/// Parses `tokens`, whose text ends at the offset `end`.
pub fn root_signature(tokens: &[Token<'_>], end: usize, version: RootSignatureVersion) -> Result<RootSignature> {
    let cursor = &mut Cursor::new(tokens, end);
    let (mut signature, mut has_flags) = (RootSignature::default(), false);
    signature.version = version;
    while !cursor.is_at_end() {
        let span = cursor.span();
        if cursor.eat(ROOT_FLAGS) {
            if std::mem::replace(&mut has_flags, true) {
                return Err(Error::new(span, "`RootFlags` is given twice").with_help("join the flags with `|`"));
            }
            cursor.expect("(")?;
            fields::of_root_flags(&mut signature.flags).read(cursor, span)?;
            cursor.expect(")")?;
        } else if cursor.eat(STATIC_SAMPLER) {
            let mut sampler = StaticSampler::default();
            arguments(cursor, span, fields::of_sampler(&mut sampler, version), None)?;
            signature.static_samplers.push(sampler);
        } else {
            signature.parameters.push(parameter(cursor, version)?);
        }
        if !cursor.is_at_end() {
            cursor.expect(",")?;
        }
    }
    Ok(signature)
}

/// Parses the parentheses of one `StaticSampler`, and nothing after them.
pub fn lone_sampler(tokens: &[Token<'_>], end: usize, version: RootSignatureVersion) -> Result<StaticSampler> {
    let (cursor, mut sampler) = (&mut Cursor::new(tokens, end), StaticSampler::default());
    arguments(cursor, cursor.span(), fields::of_sampler(&mut sampler, version), None)?;
    if cursor.is_at_end() { Ok(sampler) } else { Err(cursor.expected("the end")) }
}

fn parameter(cursor: &mut Cursor<'_>, version: RootSignatureVersion) -> Result<RootParameter> {
    let (span, mut parameter) = (cursor.span(), RootParameter::default());
    let known = RootParameterType::from_hlsl_name(cursor.peek());
    if known.is_some() {
        cursor.advance();
    } else if !cursor.eat(UNKNOWN_PARAMETER) {
        let types = RootParameterType::values().iter().filter_map(|known| known.hlsl_name());
        return Err(cursor.expected_one_of(types.chain([STATIC_SAMPLER, ROOT_FLAGS])));
    }
    parameter.parameter_type = known.unwrap_or(RootParameterType(UNKNOWN));
    parameter.payload = match known {
        Some(RootParameterType::DESCRIPTOR_TABLE) => RootPayload::Table(Default::default()),
        Some(RootParameterType::CONSTANTS) => RootPayload::Constants(Default::default()),
        Some(_) => RootPayload::Descriptor(Default::default()),
        None => RootPayload::Unknown(Default::default()),
    };
    let mut ranges = Vec::new();
    let table = (known == Some(RootParameterType::DESCRIPTOR_TABLE)).then_some((&mut ranges, version));
    arguments(cursor, span, fields::of_parameter(&mut parameter, version), table)?;
    if let RootPayload::Table(table) = &mut parameter.payload {
        table.ranges = ranges;
    }
    match parameter.parameter_type.hlsl_name() {
        Some(name) if known.is_none() => Err(Error::new(span, format!("this type has a name: write `{name}`"))),
        _ => Ok(parameter),
    }
}

/// Reads a range, if one comes next.
fn range(cursor: &mut Cursor<'_>, version: RootSignatureVersion) -> Result<Option<DescriptorRange>> {
    let (span, mut range) = (cursor.span(), DescriptorRange::default());
    range.class = match ResourceClass::from_hlsl_name(cursor.peek()) {
        Some(class) => class,
        None if cursor.peek().eq_ignore_ascii_case(UNKNOWN_RANGE) => ResourceClass(UNKNOWN),
        None => return Ok(None),
    };
    cursor.advance();
    arguments(cursor, span, fields::of_range(&mut range, version), None)?;
    Ok(Some(range))
}

/// Reads the parentheses after the name of a clause. Only a table has ranges among its arguments.
fn arguments(
    cursor: &mut Cursor<'_>,
    clause: Span,
    mut fields: Vec<Field<'_>>,
    mut table: Option<(&mut Vec<DescriptorRange>, RootSignatureVersion)>,
) -> Result<()> {
    let mut is_given = vec![false; fields.len()];
    cursor.expect("(")?;
    while !cursor.eat(")") {
        let (span, word) = (cursor.span(), cursor.peek());
        if let Some((ranges, version)) = &mut table
            && let Some(range) = range(cursor, *version)?
        {
            ranges.push(range);
        } else if let Some(position) = fields.iter().position(|field| introduces(word, field.key)) {
            if std::mem::replace(&mut is_given[position], true) {
                return Err(Error::new(span, format!("`{}` is given twice", label(fields[position].key))));
            }
            argument(cursor, &mut fields[position])?;
        } else {
            let classes =
                ResourceClass::values().iter().filter(|_| table.is_some()).filter_map(|class| class.hlsl_name());
            let labels: Vec<String> = fields.iter().map(|field| label(field.key)).collect();
            return Err(
                cursor.expected_one_of(labels.iter().map(String::as_str).chain(classes.map(|name| name as &str)))
            );
        }
        if !cursor.eat(",") && cursor.peek() != ")" {
            return Err(cursor.expected("`,` or `)`"));
        }
    }
    match fields.iter().zip(is_given).find(|(field, is_given)| field.is_required && !is_given) {
        Some((missing, _)) => Err(Error::new(clause, format!("this clause needs `{}`", label(missing.key)))),
        None => Ok(()),
    }
}

fn introduces(word: &str, key: Key) -> bool {
    match key {
        Key::Name(name) => word.eq_ignore_ascii_case(name),
        Key::Register(letter) => word.split_at_checked(letter.len()).is_some_and(|(first, digits)| {
            first.eq_ignore_ascii_case(letter) && digits.starts_with(|digit: char| digit.is_ascii_digit())
        }),
    }
}

fn label(key: Key) -> String {
    match key {
        Key::Name(name) => name.to_owned(),
        Key::Register(letter) => format!("{letter}<register>"),
    }
}

fn argument(cursor: &mut Cursor<'_>, field: &mut Field<'_>) -> Result<()> {
    let span = cursor.span();
    if let (Key::Register(letter), Value::Number(number)) = (field.key, &mut field.value) {
        let digits = &cursor.peek()[letter.len()..];
        **number =
            digits.parse().map_err(|_| cursor.expected(&format!("a register from {letter}0 to {letter}4294967295")))?;
        cursor.advance();
        return Ok(());
    }
    cursor.advance();
    cursor.expect("=")?;
    field.value.read(cursor, span)
}
