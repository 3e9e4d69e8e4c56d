//! Reads a root signature from bare text or from HLSL source.

use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::root_signature_values::RootSignatureFlags;

use super::parse::root_signature as read_tokens;
use super::{Options, Result, values};
use dxschema_hlsl::{self as hlsl, Error, RootSignatureText, Sources, Span, lexer};

/// Reads a root signature from its bare text, or from HLSL source that has it in string literals. An `#include` is an
/// error here; [`parse_sources`] follows it.
///
/// This checks only the syntax. [`check_whole`](super::check_whole) says whether the result is valid.
pub fn parse(text: &str, options: &Options) -> Result<RootSignature> {
    read(&mut Sources::from(text), options, true)
}

/// Like [`parse()`], for a file that may include others. `sources` then locates an error, and has the warnings.
///
/// An empty file is an error, since it is more likely a failed step of a build than an empty root signature.
pub fn parse_sources(sources: &mut Sources, options: &Options) -> Result<RootSignature> {
    read(sources, options, false)
}

fn read(sources: &mut Sources, options: &Options, may_be_empty: bool) -> Result<RootSignature> {
    let text = sources.text();
    if text.len() > hlsl::MAX_SOURCE_SIZE {
        let message = format!("the text is larger than the limit of {} MiB", hlsl::MAX_SOURCE_SIZE >> 20);
        return Err(Error::new(Span::default(), message));
    }
    let tokens = lexer::tokens(text)?;
    if tokens.is_empty() && !may_be_empty {
        let error = Error::new(Span::default(), "there is no root signature in this file");
        return Err(error.with_help("for an empty one, write `RootFlags(0)`"));
    }
    let version = match options.version.or(options.source.root_signature_version) {
        Some(version) => version,
        None => values::read_version(&text[..tokens.first().map_or(text.len(), |first| first.span.start)])?,
    };
    if !tokens.iter().any(|token| token.text == "#" || token.text.starts_with('"')) {
        return read_tokens(&tokens, text.len(), version);
    }
    drop(tokens);
    let found = RootSignatureText::find(sources, &options.source, options.name.as_deref())?;
    let parsed = lexer::tokens(found.text()).and_then(|tokens| read_tokens(&tokens, found.text().len(), version));
    let mut signature = parsed.map_err(|error| found.locate(error))?;
    if found.is_local() {
        signature.flags |= RootSignatureFlags::LOCAL_ROOT_SIGNATURE;
    }
    Ok(signature)
}
