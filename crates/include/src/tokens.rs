//! Pieces of the expansion that several parts share.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;

pub fn option(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or(quote!(::core::option::Option::None), |value| quote!(::core::option::Option::Some(#value)))
}

/// A number that fits whichever integer type a table gives it.
pub fn number(value: impl Into<u64>) -> Literal {
    Literal::u64_unsuffixed(value.into())
}

/// Raises the mismatch in `outcome` at a field of `ty`, through the trait `fields_trait`, or else at `ty` itself.
pub fn assertion(runtime: &syn::Path, ty: &syn::Type, fields_trait: TokenStream, outcome: TokenStream) -> TokenStream {
    let (check, fault) = (quote!(#runtime::included::check), quote!(__dxschema_fault));
    let fail = quote_spanned!(ty.span()=> ::core::panic!("{}", #fault));
    let at_field = quote!(<#ty as #check::#fields_trait<__Shader>>::MATCH);
    quote! {
        const _: () = {
            struct __Shader;
            impl #check::Verdict for __Shader {
                // The time is bounded, but grows with the square of a struct's members.
                #[allow(long_running_const_eval)]
                const OUTCOME: &'static #check::Outcome = &#outcome;
            }
            if let ::core::option::Option::Some(#fault) =
                <__Shader as #check::Verdict>::OUTCOME.fault(::core::option::Option::None)
            {
                #fail
            }
            #at_field
        };
    }
}
