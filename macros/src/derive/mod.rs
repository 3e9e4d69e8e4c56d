//! The derive macros, as functions over tokens.

mod blame;
pub mod buffer;
pub mod packed;
pub mod signature;

use proc_macro2::TokenStream;
use quote::quote;
use syn::meta::ParseNestedMeta;
use syn::{Ident, parse_quote};

/// The path to the runtime: `#[dxschema(crate = path)]` among `attributes`, or `::dxschema`.
pub fn runtime_path(attributes: &[syn::Attribute]) -> syn::Result<syn::Path> {
    let mut path: syn::Path = parse_quote!(::dxschema);
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("dxschema")) {
        attribute.parse_nested_meta(|meta| {
            if !meta.path.is_ident("crate") {
                return Err(meta.error("expected `crate = path`"));
            }
            path = meta.value()?.parse()?;
            Ok(())
        })?;
    }
    Ok(path)
}

/// Reads each key of the attributes that have one of `names`. A key may be given only once.
fn for_each_key(
    attributes: &[syn::Attribute],
    names: &[&str],
    mut read: impl FnMut(&Ident, &ParseNestedMeta<'_>) -> syn::Result<()>,
) -> syn::Result<()> {
    let mut seen = Vec::new();
    for attribute in attributes.iter().filter(|attribute| names.iter().any(|name| attribute.path().is_ident(name))) {
        attribute.parse_nested_meta(|meta| {
            let key = meta.path.require_ident()?;
            if seen.contains(key) {
                return Err(meta.error(format!("`{key}` is given twice")));
            }
            seen.push(key.clone());
            read(key, &meta)
        })?;
    }
    Ok(())
}

fn option(value: Option<u32>) -> TokenStream {
    value.map_or(quote!(::core::option::Option::None), |value| quote!(::core::option::Option::Some(#value)))
}
