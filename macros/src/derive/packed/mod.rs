//! `#[derive(Packed)]`. Sizes stay symbolic: the expansion adds up trait constants, and rustc checks them.
//!
//! The expansion names everything by its full path and starts its variables with `__`, because a constant in the
//! user's scope would turn a variable of the same name into a pattern.

mod attributes;
mod enums;
mod slots;
mod structs;

use attributes::{Keys, Position};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

/// Expands the derive.
pub fn expand(input: &syn::DeriveInput) -> syn::Result<TokenStream> {
    let runtime = super::runtime_path(&input.attrs)?;
    let paths = Paths { packed: quote!(#runtime::Packed), derived: quote!(#runtime::packed::derived) };
    let keys = Keys::parse(&input.attrs, Position::Type)?;
    let Layout { generics, checks, size, shape, read, write, beside } = match &input.data {
        syn::Data::Struct(data) => structs::layout(input, &data.fields, &paths)?,
        syn::Data::Enum(data) => enums::layout(input, data, &paths)?,
        syn::Data::Union(data) => {
            return Err(syn::Error::new(data.union_token.span, "only structs and enums can be `Packed`"));
        }
    };

    let (name, Paths { packed, derived }) = (&input.ident, &paths);
    let size_check = keys.size.map(|declared| {
        let check = located_at(quote!(#derived::check_size), declared.span());
        quote_spanned!(declared.span()=> #check(#declared, __size);)
    });
    // The checks run when `SIZE` is evaluated. For a generic type, that is where it is first used.
    let evaluate =
        generics.params.is_empty().then(|| quote!(const _: ::core::primitive::usize = <#name as #packed>::SIZE;));
    let (parameters, arguments, bounds) = generics.split_for_impl();
    Ok(quote! {
        #[automatically_derived]
        impl #parameters #packed for #name #arguments #bounds {
            const SIZE: ::core::primitive::usize = {
                let __size = #size;
                #checks
                #size_check
                __size
            };
            const __SHAPE: &'static #derived::Shape = &#shape;

            #[inline]
            fn __read(__reader: &mut #derived::Reader<'_>) -> ::core::result::Result<Self, #derived::Fault> {
                #read
            }

            #[inline]
            fn __write(&self, __writer: &mut #derived::Writer<'_>) -> ::core::result::Result<(), #derived::Fault> {
                #write
            }
        }
        #beside
        #evaluate
    })
}

/// The trait, and the module that expansions call into.
struct Paths {
    packed: TokenStream,
    derived: TokenStream,
}

/// The pieces of an implementation.
struct Layout {
    generics: syn::Generics,
    /// `const` assertions.
    checks: TokenStream,
    size: TokenStream,
    shape: TokenStream,
    read: TokenStream,
    write: TokenStream,
    /// Further items.
    beside: TokenStream,
}

/// Makes errors about `tokens` point to `span`, while their names resolve as before.
fn located_at(tokens: TokenStream, span: proc_macro2::Span) -> TokenStream {
    let locate = |mut token: proc_macro2::TokenTree| {
        token.set_span(token.span().located_at(span));
        token
    };
    tokens.into_iter().map(locate).collect()
}

/// Collects mistakes, so that all are reported together.
#[derive(Default)]
struct Mistakes(Option<syn::Error>);

impl Mistakes {
    fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        let add = |error| match &mut self.0 {
            Some(earlier) => earlier.combine(error),
            None => self.0 = Some(error),
        };
        result.map_err(add).ok()
    }

    fn or<T>(self, value: T) -> syn::Result<T> {
        self.0.map_or(Ok(value), Err)
    }
}
