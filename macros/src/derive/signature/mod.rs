//! `#[derive(Signature)]`. It only describes the struct; the runtime's `const fn`s pack it and word the errors.

mod input;

use std::ffi::CString;

use input::{Field, Settings};
use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Ident;
use syn::ext::IdentExt;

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
    let fields = Field::parse_all(&data.fields, settings.point.as_ref().is_some_and(|point| point == "VSIn"))?;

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
        let mut streams: Vec<_> = fields.iter().filter_map(|field| field.stream(runtime)).collect();
        if streams.is_empty() {
            let stride = quote!(::core::mem::size_of::<#name>() as ::core::primitive::u32);
            streams.push(quote!(#varyings::Stream::new(0, #stride, ::core::option::Option::None)));
        }
        quote! {
            #[automatically_derived]
            impl #varyings::VertexInput for #name {
                const ATTRIBUTES: &'static [#varyings::Attribute<'static>] =
                    &const { __DXSCHEMA_OUTCOME.attributes::<{ __DXSCHEMA_OUTCOME.packed.attributes().len() }>() };
                const STRIDE: ::core::primitive::u32 = <Self as #varyings::VertexInput>::STREAMS[0].stride;
                const STREAMS: &'static [#varyings::Stream] = &[#(#streams),*];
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

impl Field<'_> {
    /// An expression for its `Stream`, if it is a vertex buffer of its own.
    fn stream(&self, runtime: &syn::Path) -> Option<TokenStream> {
        let (slot, ty, step_rate) = (self.slot?, self.ty, super::option(self.step_rate));
        Some(
            quote!(#runtime::varyings::Stream::new(#slot, ::core::mem::size_of::<#ty>() as ::core::primitive::u32, #step_rate)),
        )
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
        let (semantic, stream) = (self.semantic.iter(), self.stream(runtime).into_iter());
        let semantic_name = self.semantic.iter().filter_map(|semantic| {
            let name = CString::new(semantic.value().trim_end_matches(|last: char| last.is_ascii_digit()));
            Some(Literal::c_string(&name.ok()?))
        });
        let modifiers = self.modifiers.iter().map(|word| {
            let function = quote!(#runtime::semantics::InterpolationModifiers::from_hlsl_name);
            look_up(function, word, "an interpolation modifier, `array` or `skip`")
        });
        quote! {
            #runtime::varyings::Member::new(#name, #ty)
                .offset(::core::mem::offset_of!(#owner, #member))
                #(.semantic(#semantic).semantic_name(#semantic_name))*
                #(.stream(#stream))*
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
