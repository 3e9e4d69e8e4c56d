//! The expansion of `schema!`, for a procedural macro of your own that wraps a schema.

use std::path::Path;

use proc_macro2::{Span, TokenStream};
use quote::quote;

use crate::{Schema, emit};

/// The Rust for the schema at `path`, which reaches the `dxschema` crate as `runtime`, or an error at `span` for each
/// mistake in it.
pub fn expand(path: &Path, runtime: &syn::Path, span: Span) -> syn::Result<TokenStream> {
    let schema = Schema::load(path).map_err(|error| {
        // A compiler's span cannot point into TOML, so each message brings its own excerpt.
        let mut errors =
            error.messages().iter().map(|message| syn::Error::new(span, message.trim_start_matches("error: ")));
        let mut all = errors.next().unwrap_or_else(|| syn::Error::new(span, "the schema was refused"));
        all.extend(errors);
        all
    })?;
    let (code, files) = (emit::standalone(&schema.0, runtime), schema.files().map(Path::to_string_lossy));
    // Including the files makes the compiler watch them.
    Ok(quote!(#(const _: &[::core::primitive::u8] = ::core::include_bytes!(#files);)* #code))
}
