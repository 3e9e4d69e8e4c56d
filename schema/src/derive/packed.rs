//! `#[derive(Packed)]`.

/// Expands the derive.
pub fn expand(input: &syn::DeriveInput) -> syn::Result<proc_macro2::TokenStream> {
    Err(syn::Error::new_spanned(&input.ident, "not implemented yet"))
}
