//! `#[derive(Signature)]`. It only describes the struct; the runtime's `const fn`s pack it and word the errors.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::spanned::Spanned;
use syn::{Ident, LitStr};

/// Expands the derive.
pub fn expand(input: &syn::DeriveInput) -> syn::Result<TokenStream> {
    let syn::Data::Struct(data) = &input.data else {
        return Err(syn::Error::new_spanned(&input.ident, "only a struct can be a signature"));
    };
    if !input.generics.params.is_empty() {
        return Err(syn::Error::new_spanned(&input.generics, "a signature cannot be generic"));
    }
    let (runtime, name) = (super::runtime_path(&input.attrs)?, &input.ident);
    let settings = Settings::parse(&input.attrs)?;
    let mut fields = Vec::new();
    for (field, member) in data.fields.iter().zip(data.fields.members()) {
        fields.extend(Field::parse(field, member)?);
    }

    let members = fields.iter().map(|field| field.describe(&runtime, name));
    let signature = settings.point.as_ref().map(|point| signature(&runtime, name, point, &settings, &fields));
    Ok(quote! {
        #[automatically_derived]
        impl #runtime::varyings::Varying for #name {
            const TYPE: #runtime::varyings::Type<'static> =
                #runtime::varyings::Type::structure(const { &[#(#members),*] }).sized(::core::mem::size_of::<#name>());
        }
        #signature
    })
}

fn signature(
    runtime: &syn::Path,
    name: &Ident,
    point: &Ident,
    settings: &Settings,
    fields: &[Field<'_>],
) -> TokenStream {
    let varyings = quote!(#runtime::varyings);
    let (optimized, native_16bit) = (settings.optimized, settings.native_16bit);
    let known_point = look_up(
        quote!(#runtime::semantics::SignaturePoint::from_name),
        point,
        "a signature point, such as `VSIn`, `VSOut`, `PSIn` or `PSOut`",
    );
    let shader_model = settings
        .shader_model
        .map(|(major, minor)| quote!(__dxschema_options.shader_model = #runtime::Version::new(#major, #minor);));
    let checks = fields.iter().enumerate().map(|(at, field)| {
        let fail = fail_at(field.span);
        quote! {
            const _: () = if let ::core::option::Option::Some(__dxschema_fault) = __DXSCHEMA_OUTCOME.fault(#at) {
                #fail
            };
        }
    });
    let vertex = (point == "VSIn").then(|| {
        quote! {
            #[automatically_derived]
            impl #varyings::VertexInput for #name {
                const ATTRIBUTES: &'static [#varyings::Attribute<'static>] =
                    &const { __DXSCHEMA_OUTCOME.attributes::<{ __DXSCHEMA_OUTCOME.packed.attributes().len() }>() };
                const STRIDE: ::core::primitive::u32 = ::core::mem::size_of::<#name>() as ::core::primitive::u32;
            }
        }
    });
    let spans = fields.iter().map(|field| field.span);
    let blame = super::blame::implement(runtime, quote!(SignatureFields), name, &syn::Generics::default(), spans);
    quote! {
        #blame
        const _: () = {
            const __DXSCHEMA_OUTCOME: &#varyings::derived::Outcome = &#varyings::derived::Outcome::new(
                <#name as #varyings::Varying>::TYPE,
                <#name as #varyings::Signature>::OPTIONS,
            );
            #(#checks)*

            #[automatically_derived]
            impl #varyings::Signature for #name {
                const OPTIONS: #varyings::Options = {
                    let mut __dxschema_options = #varyings::Options::new(#known_point);
                    __dxschema_options.optimized = #optimized;
                    __dxschema_options.native_16bit = #native_16bit;
                    #shader_model
                    __dxschema_options
                };
                const ELEMENTS: &'static [#varyings::Element<'static>] =
                    &const { __DXSCHEMA_OUTCOME.elements::<{ __DXSCHEMA_OUTCOME.packed.elements().len() }>() };
            }
            #vertex
        };
    }
}

/// The row of a table that `word` names, or an error at the word. The tables are the only list of such words.
fn look_up(function: TokenStream, word: &Ident, expected: &str) -> TokenStream {
    let (text, message) = (word.to_string(), format!("`{word}` is not {expected}"));
    let fail = quote_spanned!(word.span()=> ::core::panic!(#message));
    quote! {
        match #function(#text) {
            ::core::option::Option::Some(__dxschema_row) => __dxschema_row,
            ::core::option::Option::None => #fail,
        }
    }
}

fn each_key(
    attributes: &[syn::Attribute],
    mut visit: impl FnMut(&Ident, &ParseNestedMeta<'_>) -> syn::Result<()>,
) -> syn::Result<()> {
    let mut seen = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("signature")) {
        attribute.parse_nested_meta(|meta| {
            let key = meta.path.require_ident()?;
            if seen.contains(key) {
                return Err(meta.error(format!("`{key}` is given twice")));
            }
            seen.push(key.clone());
            visit(key, &meta)
        })?;
    }
    Ok(())
}

/// A name after `=`, with or without quotes.
fn word(meta: &ParseNestedMeta<'_>) -> syn::Result<Ident> {
    let value = meta.value()?;
    if value.peek(LitStr) { value.parse::<LitStr>()?.parse() } else { value.parse() }
}

/// The attributes of the struct.
#[derive(Default)]
struct Settings {
    point: Option<Ident>,
    shader_model: Option<(u32, u32)>,
    optimized: bool,
    native_16bit: bool,
}

impl Settings {
    fn parse(attributes: &[syn::Attribute]) -> syn::Result<Self> {
        let (mut settings, mut last_key) = (Self::default(), None);
        each_key(attributes, |key, meta| {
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
struct Field<'a> {
    member: syn::Member,
    ty: &'a syn::Type,
    span: Span,
    semantic: Option<LitStr>,
    modifiers: Vec<Ident>,
    array: Option<Span>,
    format: Option<Ident>,
    component: Option<Ident>,
}

impl<'a> Field<'a> {
    fn parse(field: &'a syn::Field, member: syn::Member) -> syn::Result<Option<Self>> {
        let span = field.ident.as_ref().map_or_else(|| field.ty.span(), Ident::span);
        let (semantic, modifiers, array, format, component) = Default::default();
        let mut parsed = Self { member, ty: &field.ty, span, semantic, modifiers, array, format, component };
        let mut is_skipped = false;
        each_key(&field.attrs, |key, meta| {
            match key.to_string().as_str() {
                "semantic" => parsed.semantic = Some(LitStr::new(&word(meta)?.to_string(), key.span())),
                "format" => parsed.format = Some(word(meta)?),
                "component" => parsed.component = Some(word(meta)?),
                "array" => parsed.array = Some(key.span()),
                "skip" => is_skipped = true,
                _ if meta.input.peek(syn::Token![=]) => {
                    return Err(meta.error("expected `semantic`, `format` or `component`"));
                }
                _ => parsed.modifiers.push(key.clone()),
            }
            Ok(())
        })?;
        Ok((!is_skipped).then_some(parsed))
    }

    /// An expression for its `Member`.
    fn describe(&self, runtime: &syn::Path, owner: &Ident) -> TokenStream {
        let (member, rust_type, derived) = (&self.member, self.ty, quote!(#runtime::varyings::derived));
        let mut ty = quote!(<#rust_type as #runtime::varyings::Varying>::TYPE);
        if let Some(span) = self.array {
            ty = or_fail(quote!(#derived::as_array(#ty)), span);
        }
        if let Some(format) = &self.format {
            ty =
                or_fail(quote!(#derived::with_format(#ty, #runtime::components::VertexFormat::#format)), format.span());
        }
        if let Some(component) = &self.component {
            let changed = quote!(#derived::with_component(#ty, #runtime::components::ComponentType::#component));
            ty = or_fail(changed, component.span());
        }
        let name = match member {
            syn::Member::Named(name) => name.unraw().to_string(),
            syn::Member::Unnamed(index) => index.to_token_stream().to_string(),
        };
        let semantic = self.semantic.iter();
        let modifiers = self.modifiers.iter().map(|word| {
            let function = quote!(#runtime::semantics::InterpolationModifiers::from_hlsl_name);
            look_up(function, word, "an interpolation modifier, `array` or `skip`")
        });
        quote! {
            #runtime::varyings::Member::new(#name, #ty)
                .offset(::core::mem::offset_of!(#owner, #member))
                #(.semantic(#semantic))*
                #(.modifiers(#modifiers))*
        }
    }
}

fn or_fail(result: TokenStream, span: Span) -> TokenStream {
    let fail = fail_at(span);
    quote! {
        match #result {
            ::core::result::Result::Ok(__dxschema_type) => __dxschema_type,
            ::core::result::Result::Err(__dxschema_fault) => #fail,
        }
    }
}

/// Reports `__dxschema_fault` at `span`. The name keeps the derive's own span, as the field may come from a macro.
fn fail_at(span: Span) -> TokenStream {
    let fault = quote!(__dxschema_fault);
    quote_spanned!(span=> ::core::panic!("{}", #fault))
}
