//! The path of the shader, as `include_bytes!` would take it.

use std::path::PathBuf;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Error, LitStr, Result, Token};

/// A string literal, or `concat!` and `env!` of them. A procedural macro gets those two unexpanded.
pub struct ShaderPath {
    pub text: String,
    pub span: Span,
    /// As it was written. Expanding it tells Cargo which variables it reads.
    pub tokens: TokenStream,
}

const EXPECTED: &str = "expected the path of a compiled shader: a string, or `concat!` and `env!` of strings";

impl Parse for ShaderPath {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        if input.peek(LitStr) {
            let literal: LitStr = input.parse()?;
            return Ok(Self { text: literal.value(), span: literal.span(), tokens: literal.into_token_stream() });
        }
        let start = input.span();
        let call: syn::Macro = input.parse().map_err(|_| Error::new(start, EXPECTED))?;
        let parts = || call.parse_body_with(Punctuated::<Self, Token![,]>::parse_terminated);
        let text = match call.path.segments.last() {
            Some(name) if name.ident == "concat" => parts()?.into_iter().map(|part| part.text).collect(),
            Some(name) if name.ident == "env" => {
                let variable = parts()?.into_iter().next().ok_or_else(|| Error::new(start, EXPECTED))?;
                std::env::var(&variable.text)
                    .map_err(|error| Error::new(variable.span, format!("`{}`: {error}", variable.text)))?
            }
            _ => return Err(Error::new(start, EXPECTED)),
        };
        Ok(Self { text, span: start, tokens: call.into_token_stream() })
    }
}

impl ShaderPath {
    /// The absolute path. A relative one starts at the source file in which it is written.
    pub fn resolve(&self) -> std::io::Result<PathBuf> {
        let is_relative = std::path::Path::new(&self.text).is_relative();
        let source = is_relative.then(|| self.span.unwrap().local_file()).flatten().unwrap_or_default();
        std::path::absolute(source.parent().unwrap_or(&source).join(&self.text))
    }
}
