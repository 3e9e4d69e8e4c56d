//! Lets `include_shader!`, which sees only a type's name, raise its errors at the type's fields.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse_quote;

/// Implements the trait `fields_trait` of the runtime's `included::check`, with a panic at each of `spans`.
pub fn implement(
    runtime: &syn::Path,
    fields_trait: TokenStream,
    name: &Ident,
    generics: &syn::Generics,
    spans: impl Iterator<Item = Span>,
) -> TokenStream {
    let (check, mut extended) = (quote!(#runtime::included::check), generics.clone());
    extended.params.push(parse_quote!(__Shader: #check::Verdict));
    let ((parameters, _, bounds), (_, arguments, _)) = (extended.split_for_impl(), generics.split_for_impl());
    let (some, fault) = (quote!(::core::option::Option::Some), Ident::new("__dxschema_fault", Span::call_site()));
    let checks = spans.enumerate().map(|(index, span)| {
        let fail = quote_spanned!(span=> ::core::panic!("{}", #fault));
        quote!(if let #some(#fault) = <__Shader as #check::Verdict>::OUTCOME.fault(#some(#index)) { #fail })
    });
    quote! {
        #[automatically_derived]
        impl #parameters #check::#fields_trait<__Shader> for #name #arguments #bounds {
            const MATCH: () = { #(#checks)* };
        }
    }
}
