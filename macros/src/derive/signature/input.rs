//! Reads the `#[signature(...)]` attributes of a struct and its fields.

use proc_macro2::Span;
use syn::meta::ParseNestedMeta;
use syn::spanned::Spanned;
use syn::{Ident, LitInt, LitStr};

use crate::derive::for_each_key;

/// Direct3D 12 has this many slots for vertex buffers.
const SLOTS: u32 = 32;

/// A name after `=`, with or without quotes.
fn word(meta: &ParseNestedMeta<'_>) -> syn::Result<Ident> {
    let value = meta.value()?;
    if value.peek(LitStr) { value.parse::<LitStr>()?.parse() } else { value.parse() }
}

/// The attributes of the struct.
#[derive(Default)]
pub struct Settings {
    pub point: Option<Ident>,
    pub shader_model: Option<(u32, u32)>,
    pub optimized: bool,
    pub native_16bit: bool,
}

impl Settings {
    pub fn parse(attributes: &[syn::Attribute]) -> syn::Result<Self> {
        let (mut settings, mut last_key) = (Self::default(), None);
        for_each_key(attributes, &["signature"], |key, meta| {
            last_key = Some(key.span());
            match key.to_string().as_str() {
                "point" => settings.point = Some(word(meta)?),
                "shader_model" => settings.shader_model = Some(version(&meta.value()?.parse()?)?),
                "pack_optimized" => settings.optimized = true,
                "enable_16bit_types" => settings.native_16bit = true,
                _ => {
                    return Err(
                        meta.error("expected `point`, `shader_model`, `pack_optimized` or `enable_16bit_types`")
                    );
                }
            }
            Ok(())
        })?;
        match (&settings.point, last_key) {
            (None, Some(span)) => {
                Err(syn::Error::new(span, "this has no effect without a `point`, such as `point = VSIn`"))
            }
            _ => Ok(settings),
        }
    }
}

fn version(text: &LitStr) -> syn::Result<(u32, u32)> {
    let numbers = text.value().split_once('.').and_then(|(major, minor)| major.parse().ok().zip(minor.parse().ok()));
    numbers.ok_or_else(|| syn::Error::new(text.span(), "expected a shader model such as \"6.6\""))
}

/// A field that the shader sees.
pub struct Field<'a> {
    pub member: syn::Member,
    pub ty: &'a syn::Type,
    pub span: Span,
    pub semantic: Option<LitStr>,
    pub modifiers: Vec<Ident>,
    pub array: Option<Span>,
    pub format: Option<Ident>,
    pub component: Option<Ident>,
    pub slot: Option<u32>,
    pub step_rate: Option<u32>,
}

impl<'a> Field<'a> {
    /// The fields that are not skipped.
    pub fn parse_all(fields: &'a syn::Fields, is_vertex: bool) -> syn::Result<Vec<Self>> {
        let parsed =
            fields.iter().zip(fields.members()).filter_map(|(field, member)| Self::parse(field, member).transpose());
        let fields = parsed.collect::<syn::Result<Vec<_>>>()?;
        let has_streams = fields.iter().any(|field| field.slot.is_some());
        for (at, field) in fields.iter().enumerate() {
            let fault = match field.slot {
                Some(_) if !is_vertex => "only a field of a struct with `point = VSIn` can have a `slot`",
                Some(SLOTS..) => "the slots are 0 to 31",
                Some(_) if fields[..at].iter().any(|earlier| earlier.slot == field.slot) => {
                    "an earlier field has this slot; put what shares a buffer into one struct"
                }
                None if has_streams => "this field needs a `slot`, as others have one",
                None if field.step_rate.is_some() => {
                    "`per_instance` is for a whole vertex buffer, so it needs a `slot`"
                }
                _ => continue,
            };
            return Err(syn::Error::new(field.span, fault));
        }
        Ok(fields)
    }

    fn parse(field: &'a syn::Field, member: syn::Member) -> syn::Result<Option<Self>> {
        let span = field.ident.as_ref().map_or_else(|| field.ty.span(), Ident::span);
        let (semantic, modifiers, array, format, component, slot, step_rate) = Default::default();
        let mut parsed =
            Self { member, ty: &field.ty, span, semantic, modifiers, array, format, component, slot, step_rate };
        let mut is_skipped = false;
        for_each_key(&field.attrs, &["signature"], |key, meta| {
            let (has_value, number) =
                (meta.input.peek(syn::Token![=]), || meta.value()?.parse::<LitInt>()?.base10_parse());
            match key.to_string().as_str() {
                "semantic" => parsed.semantic = Some(LitStr::new(&word(meta)?.to_string(), key.span())),
                "format" => parsed.format = Some(word(meta)?),
                "component" => parsed.component = Some(word(meta)?),
                "slot" => parsed.slot = Some(number()?),
                "per_instance" => parsed.step_rate = Some(if has_value { number()? } else { 1 }),
                "array" => parsed.array = Some(key.span()),
                "skip" => is_skipped = true,
                _ if has_value => {
                    return Err(meta.error("expected `semantic`, `format`, `component`, `slot` or `per_instance`"));
                }
                _ => parsed.modifiers.push(key.clone()),
            }
            Ok(())
        })?;
        Ok((!is_skipped).then_some(parsed))
    }
}
