//! The derive macros, as functions over tokens.

mod blame;
pub mod constant_buffer;
pub mod packed;
pub mod signature;

use syn::parse_quote;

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
