//! Reads `#[packed(...)]` and `#[repr(...)]`.

use std::ops::Range;

use proc_macro2::{Span, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Ident, LitInt, LitStr, Token};

/// What an attribute is on.
#[derive(Clone, Copy)]
pub enum Position {
    Type,
    Field,
    Variant,
    VariantField,
}

/// The contents of all `#[packed(...)]` on one thing.
#[derive(Default)]
pub struct Keys {
    pub size: Option<syn::Expr>,
    pub word: Option<Word>,
    pub bits: Option<Bits>,
    pub other: Option<Span>,
}

impl Keys {
    pub fn parse(attributes: &[Attribute], position: Position) -> syn::Result<Self> {
        let mut keys = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("packed")) {
            attribute.parse_nested_meta(|meta| {
                let key = meta.path.require_ident()?;
                let repeated = match (position, key.unraw().to_string().as_str()) {
                    (Position::Type, "size") => keys.size.replace(meta.value()?.parse()?).is_some(),
                    (Position::Field, "type") => keys.word.replace(meta.value()?.parse()?).is_some(),
                    (Position::Field, "bits") => keys.bits.replace(meta.value()?.parse()?).is_some(),
                    (Position::Variant, "other") => keys.other.replace(key.span()).is_some(),
                    (Position::Type, _) => return Err(meta.error("a struct or enum takes only `size = N`")),
                    (Position::Field, _) => return Err(meta.error("a field takes only `type = u8` and `bits = 0..4`")),
                    (Position::Variant, _) => return Err(meta.error("a variant takes only `other`")),
                    (Position::VariantField, _) => return Err(meta.error("the field of a variant takes no keys")),
                };
                if repeated { Err(syn::Error::new(key.span(), format!("`{key}` is given twice"))) } else { Ok(()) }
            })?;
        }
        Ok(keys)
    }
}

/// Parses what `bare` does, also between quotes, as a schema has it.
fn quoted_or_bare<T>(input: ParseStream<'_>, bare: fn(ParseStream<'_>) -> syn::Result<T>) -> syn::Result<T> {
    if input.peek(LitStr) { input.parse::<LitStr>()?.parse_with(bare) } else { bare(input) }
}

/// The number that holds bit fields.
pub struct Word {
    pub name: Ident,
    pub width: u32,
}

impl Parse for Word {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let name = quoted_or_bare(input, Ident::parse)?;
        match [8, 16, 32, 64].into_iter().find(|width| name == format!("u{width}")) {
            Some(width) => Ok(Self { name, width }),
            None => Err(syn::Error::new(name.span(), "`type` must be `u8`, `u16`, `u32` or `u64`")),
        }
    }
}

/// The value of `bits`.
pub struct Bits {
    /// `None` for `rest`.
    pub range: Option<Range<u32>>,
    pub span: Span,
}

impl Parse for Bits {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let span = input.span();
        let expected = |_| syn::Error::new(span, "expected a bit such as `7`, a range such as `0..4`, or `rest`");
        Ok(Self { range: quoted_or_bare(input, bit_range).map_err(expected)?, span })
    }
}

fn bit_range(input: ParseStream<'_>) -> syn::Result<Option<Range<u32>>> {
    syn::custom_keyword!(rest);
    let number = || input.parse::<LitInt>()?.base10_parse::<u16>().map(u32::from);
    if input.parse::<Option<rest>>()?.is_some() {
        return Ok(None);
    }
    let start = number()?;
    let end = if input.parse::<Option<Token![..=]>>()?.is_some() {
        number()? + 1
    } else if input.parse::<Option<Token![..]>>()?.is_some() {
        number()?
    } else {
        start + 1
    };
    Ok(Some(start..end))
}

/// The words of all `#[repr(...)]`, such as `C`, `packed` and `u8`.
pub fn repr_words(attributes: &[Attribute]) -> impl Iterator<Item = Ident> {
    let reprs = attributes.iter().filter(|attribute| attribute.path().is_ident("repr"));
    let tokens = reprs.filter_map(|repr| repr.meta.require_list().ok()).flat_map(|list| list.tokens.clone());
    tokens.filter_map(|token| if let TokenTree::Ident(word) = token { Some(word) } else { None })
}
