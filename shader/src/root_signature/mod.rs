//! Root signatures: as HLSL text, [derived](derive()) from shaders, and the checks that span their records or involve a shader.
//!
//! ```
//! use dxschema::{program::ShaderKind, resources::ResourceType};
//! use dxschema_shader::root_signature::{self, Binding, Options};
//!
//! let root = root_signature::parse("CBV(b0), DescriptorTable(SRV(t0, numDescriptors = 2))", &Options::default())?;
//! assert_eq!(root_signature::parse(&root_signature::to_text(&root), &Options::default())?, root);
//!
//! let albedo = Binding::new(ResourceType::SRV_TYPED, 0, 2, 2).named("albedo");
//! let findings = root_signature::check_bindings(&root, ShaderKind::PIXEL, &[albedo]);
//! assert!(findings[0].message.starts_with("`albedo` (t2, space 0) is not in the root signature"));
//! # Ok::<(), dxschema_shader::hlsl::Error>(())
//! ```

mod bindings;
mod check;
mod derive;
mod embedded;
mod entries;
mod fields;
mod parse;
mod print;
mod slots;
mod source;
mod values;

pub use bindings::{Binding, check_bindings};
pub use check::check;
pub use derive::{DeriveError, derive};
use dxschema::root_signature::RootSignature;
use dxschema::root_signature_values::RootSignatureVersion;
pub use embedded::check_embedded;
pub use print::to_text;
pub use slots::{Slot, slots};

use crate::hlsl::{self, Error, Span, lexer};

type Result<T> = std::result::Result<T, Error>;

/// How text is read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The version to make. Without it, a comment at the top such as `// rootsig_1_0` decides, or else it is 1.1.
    pub version: Option<RootSignatureVersion>,
    /// In HLSL source with several root signatures, the macro, subobject or entry point to take.
    pub name: Option<String>,
    /// The macros that HLSL source is read with.
    pub source: hlsl::Options,
}

/// Reads a root signature from its bare text, or from HLSL source that has it in string literals.
///
/// This checks only the syntax. The model's own `check` and [`check`] say whether the result is valid.
pub fn parse(text: &str, options: &Options) -> Result<RootSignature> {
    if text.len() > hlsl::MAX_SOURCE_SIZE {
        let message = format!("the text is larger than the limit of {} MiB", hlsl::MAX_SOURCE_SIZE >> 20);
        return Err(Error::new(Span::default(), message));
    }
    let tokens = lexer::tokens(text)?;
    let version = match options.version {
        Some(version) => version,
        None => values::read_version(&text[..tokens.first().map_or(text.len(), |first| first.span.start)])?,
    };
    if tokens.iter().any(|token| token.text == "#" || token.text.starts_with('"')) {
        source::root_signature(text, &tokens, options, version)
    } else {
        parse::root_signature(&tokens, text.len(), version)
    }
}

/// A signed container that holds only the root signature, as `CreateRootSignature` takes it.
pub fn to_container(signature: &RootSignature) -> dxschema::Result<Vec<u8>> {
    let mut container = dxschema::ContainerBuf::new();
    container.set(signature)?;
    container.sign(dxschema::DigestKind::Retail)?;
    container.to_bytes()
}
