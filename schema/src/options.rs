//! How Rust is generated.

use crate::mistakes::Error;

/// How Rust is generated.
#[derive(Clone, Debug, Default)]
pub struct Options {
    runtime: Option<String>,
}

impl Options {
    /// Reaches the `dxschema` crate through `path`, such as `crate::deps::dxschema`, and not as `::dxschema`.
    pub fn runtime(mut self, path: &str) -> Result<Self, Error> {
        syn::parse::Parser::parse_str(syn::Path::parse_mod_style, path)
            .map_err(|_| Error::plain(&format!("`{path}` is not a Rust path")))?;
        self.runtime = Some(path.to_owned());
        Ok(self)
    }

    pub(crate) fn runtime_path(&self) -> syn::Path {
        syn::parse_str(self.runtime.as_deref().unwrap_or("::dxschema")).expect("`runtime` has checked the path")
    }
}
