//! The procedural macros of `dxschema`. Use them through that crate's `macros` feature, where they are documented.

mod derive;

use proc_macro::TokenStream;
use syn::DeriveInput;

/// Expands `schema!`, which supplies the path to the runtime: `schema_from!(path, "file.toml")`.
#[doc(hidden)]
#[proc_macro]
pub fn schema_from(input: TokenStream) -> TokenStream {
    let expand = |input: syn::parse::ParseStream<'_>| {
        let (runtime, _, file): (syn::Path, syn::Token![,], syn::LitStr) =
            (input.parse()?, input.parse()?, input.parse()?);
        let caller = file.span().unwrap().local_file().unwrap_or_default();
        dxschema_codegen::inline::expand(&caller.with_file_name(file.value()), &runtime, file.span())
    };
    syn::parse::Parser::parse(expand, input).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Implements the `Packed` trait: a fixed little-endian layout with no padding.
#[proc_macro_derive(Packed, attributes(packed, dxschema))]
pub fn packed(input: TokenStream) -> TokenStream {
    run_derive(input, derive::packed::expand)
}

/// Implements the `ConstantBuffer` trait: HLSL's constant buffer layout.
#[proc_macro_derive(ConstantBuffer, attributes(cbuffer, dxschema))]
pub fn constant_buffer(input: TokenStream) -> TokenStream {
    run_derive(input, derive::buffer::constant_buffer)
}

/// Implements the `Structured` trait: the layout of a structured buffer's element.
#[proc_macro_derive(Structured, attributes(structured, cbuffer, dxschema))]
pub fn structured(input: TokenStream) -> TokenStream {
    run_derive(input, derive::buffer::structured)
}

/// Implements the `Signature` trait: the inputs or outputs of a shader stage.
#[proc_macro_derive(Signature, attributes(signature, dxschema))]
pub fn signature(input: TokenStream) -> TokenStream {
    run_derive(input, derive::signature::expand)
}

fn run_derive(input: TokenStream, expand: fn(&DeriveInput) -> syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    syn::parse(input).and_then(|input| expand(&input)).unwrap_or_else(syn::Error::into_compile_error).into()
}
