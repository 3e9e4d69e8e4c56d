//! Reads a struct and its `#[cbuffer(...)]` or `#[structured(...)]` attributes.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Error, Ident, LitInt, LitStr, Result, Token};

use crate::derive::for_each_key;

/// What a derive calls its subject, and the attributes that it reads.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub noun: &'static str,
    pub attributes: &'static [&'static str],
}

pub const CONSTANT_BUFFER: Dialect = Dialect { noun: "a constant buffer", attributes: &["cbuffer"] };
pub const ELEMENT: Dialect = Dialect { noun: "a structured buffer's element", attributes: &["structured", "cbuffer"] };

pub struct Input<'a> {
    pub name: String,
    pub as_struct: bool,
    pub is_row_major: bool,
    pub has_16bit_types: bool,
    pub fields: Vec<Field<'a>>,
}

pub struct Field<'a> {
    pub ident: &'a Ident,
    pub ty: &'a syn::Type,
    pub name: String,
    pub reading: Option<Reading>,
    pub is_min16: bool,
    pub is_base: bool,
    pub may_misalign: bool,
    /// In bytes.
    pub packoffset: Option<u32>,
    pub bit_width: Option<u32>,
}

#[derive(Clone, Copy)]
pub enum Reading {
    Array,
    Vector,
    RowMajor,
    ColumnMajor,
}

pub fn read(item: &syn::DeriveInput, dialect: Dialect) -> Result<Input<'_>> {
    let syn::Data::Struct(syn::DataStruct { fields, .. }) = &item.data else {
        return Err(Error::new_spanned(&item.ident, format!("only a struct can be {}", dialect.noun)));
    };
    let (name, fields) =
        (item.ident.unraw().to_string(), fields.iter().map(|item| field(item, dialect)).collect::<Result<_>>()?);
    let mut input = Input { name, as_struct: false, is_row_major: false, has_16bit_types: false, fields };
    for_each_key(&item.attrs, dialect.attributes, |key, meta| {
        match key.to_string().as_str() {
            "name" => input.name = meta.value()?.parse::<LitStr>()?.value(),
            "as_struct" => input.as_struct = true,
            "row_major" => input.is_row_major = true,
            "enable_16bit_types" => input.has_16bit_types = true,
            _ => return Err(meta.error("expected `name`, `as_struct`, `row_major` or `enable_16bit_types`")),
        }
        Ok(())
    })?;
    input.as_struct |= input.fields.iter().any(|field| field.is_base || field.bit_width.is_some());
    let mut names = std::collections::HashSet::new();
    let mut late_bases = input.fields.iter().skip_while(|field| field.is_base).filter(|field| field.is_base);
    if let Some(base) = late_bases.next() {
        return Err(Error::new_spanned(base.ident, "a base must come before the other fields"));
    }
    match input.fields.iter().find(|field| !field.name.is_empty() && !names.insert(&field.name)) {
        Some(field) => Err(Error::new_spanned(field.ident, format!("two members are named `{}`", field.name))),
        None => Ok(input),
    }
}

fn field(item: &syn::Field, dialect: Dialect) -> Result<Field<'_>> {
    let ident = item
        .ident
        .as_ref()
        .ok_or_else(|| Error::new_spanned(item, format!("a member of {} needs a name", dialect.noun)))?;
    let mut field = Field {
        ident,
        ty: &item.ty,
        name: ident.unraw().to_string(),
        reading: None,
        is_min16: false,
        is_base: false,
        may_misalign: false,
        packoffset: None,
        bit_width: None,
    };
    for_each_key(&item.attrs, dialect.attributes, |key, meta| {
        let mut read_as = |reading| match field.reading.replace(reading) {
            Some(_) => Err(meta.error("a field has only one of `array`, `vector`, `row_major` and `column_major`")),
            None => Ok(()),
        };
        match key.to_string().as_str() {
            "array" => read_as(Reading::Array)?,
            "vector" => read_as(Reading::Vector)?,
            "row_major" => read_as(Reading::RowMajor)?,
            "column_major" => read_as(Reading::ColumnMajor)?,
            "name" => field.name = meta.value()?.parse::<LitStr>()?.value(),
            "min16" => field.is_min16 = true,
            "base" => field.is_base = true,
            "misaligned" => field.may_misalign = true,
            "bits" => {
                field.bit_width = Some(meta.value()?.parse::<LitInt>()?.base10_parse::<std::num::NonZeroU32>()?.get())
            }
            "packoffset" => field.packoffset = Some(packoffset(meta.input)?),
            _ => {
                let keys = "`packoffset`, `misaligned`, `row_major`, `column_major`, `array`, `vector`, `min16`, \
                            `bits`, `base` or `name`";
                return Err(meta.error(format!("expected {keys}")));
            }
        }
        Ok(())
    })?;
    Ok(field)
}

/// Reads `(c2.z)` as a number of bytes.
fn packoffset(input: ParseStream<'_>) -> Result<u32> {
    let invalid = |span: Span| Error::new(span, "expected a register, as in `packoffset(c2)` or `packoffset(c2.z)`");
    if !input.peek(syn::token::Paren) {
        return Err(invalid(input.span()));
    }
    let content;
    syn::parenthesized!(content in input);
    let register: Ident = content.parse().map_err(|error| invalid(error.span()))?;
    let row = register.to_string().strip_prefix('c').and_then(|digits| digits.parse::<u32>().ok());
    let mut offset = row.ok_or_else(|| invalid(register.span()))?.saturating_mul(16);
    if content.parse::<Option<Token![.]>>()?.is_some() {
        let component: Ident = content.parse()?;
        let position = (0..).zip(["x", "y", "z", "w"]).find(|(_, name)| component == name);
        offset = offset.saturating_add(4 * position.ok_or_else(|| invalid(component.span()))?.0);
    }
    Ok(offset)
}

#[cfg(test)]
mod tests {
    fn refusal(source: &str) -> String {
        super::read(&syn::parse_str(source).unwrap(), super::CONSTANT_BUFFER)
            .err()
            .expect("the struct is refused")
            .to_string()
    }

    #[test]
    fn bad_attributes_are_refused() {
        for (fields, message) in [
            ("#[cbuffer(packoffset(b1))] a: f32", "expected a register"),
            ("#[cbuffer(packoffset(c1.q))] a: f32", "expected a register"),
            ("#[cbuffer(packoffset = 4)] a: f32", "expected a register"),
            ("#[cbuffer(array, row_major)] a: f32", "only one of"),
            ("#[cbuffer(min16)] #[cbuffer(min16)] a: f32", "given twice"),
            ("#[cbuffer(rowmajor)] a: f32", "expected `packoffset`"),
            ("#[cbuffer(bits = 0)] a: u32", "zero"),
            ("a: f32, #[cbuffer(base)] b: B", "must come before"),
            ("a: f32, #[cbuffer(name = \"a\")] b: f32", "two members"),
        ] {
            assert!(refusal(&format!("struct S {{ {fields} }}")).contains(message), "{fields}");
        }
        assert!(refusal("struct S(f32);").contains("needs a name"));
        assert!(refusal("enum E {}").contains("only a struct"));
    }
}
