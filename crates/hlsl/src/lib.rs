//! Reads the declarations of an HLSL file, and lays out its buffers as DXC does. Functions are skipped.
//!
//! ```
//! use dxschema_hlsl::{self as hlsl, Options};
//!
//! let file = hlsl::read("#define N 2\ncbuffer Box { float3 corners[N]; float radius; };", &Options::default())?;
//! let buffers = file.constant_buffers()?;
//! assert_eq!(buffers[0].members[1].offset, 28);
//! # Ok::<(), hlsl::Error>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | Read a file with all that it includes, as DXC does | [`read_sources`], with [`Sources`] and [`Disk`] or another [`Resolver`] |
//! | Read a text alone, without guessing at what it leaves open | [`read`] |
//! | Find the text of a root signature | [`RootSignatureText`], and [`lexer`] to split it |

pub mod buffer;
mod builtin;
mod declarations;
mod error;
mod expression;
mod item;
mod layout;
pub mod lexer;
mod options;
mod parse;
mod preprocess;
mod resolver;
mod root_signature;
mod scopes;
mod sources;
mod syntax;

pub use declarations::{Declarations, Resource, ThreadGroup};
pub use error::{Error, Span};
pub use options::{Options, Target};
pub use resolver::{Disk, Resolver};
pub use root_signature::RootSignatureText;
pub use sources::{Location, Sources};
pub use syntax::{Base, Element, Field, Modifier, Normalized, Semantic, Struct, Type};

/// The most text that a source and the files that it includes may have together, in bytes.
pub const MAX_SOURCE_SIZE: usize = 16 << 20;

/// How deeply structs, namespaces, conditions, parentheses, macro calls, templates and arrays may nest.
pub const MAX_NESTING: usize = buffer::MAX_DEPTH;

/// How deeply includes may nest, as in DXC.
pub const MAX_INCLUDE_DEPTH: usize = 200;

type Result<T> = std::result::Result<T, Error>;

/// Reads a text alone. `#include` is not followed, and a condition on a macro that neither the text nor the
/// [`Options`] settle is not guessed. Either is an error only for a declaration that depends on it.
///
/// This fails only if the text as a whole is unreadable, as when a bracket is never closed; a fault in one
/// declaration is reported to whoever asks for that declaration.
pub fn read(source: &str, options: &Options) -> Result<Declarations> {
    read_sources(&mut Sources::from(source), options)
}

/// Like [`read`], but follows `#include` if `sources` has a resolver. A macro that nothing defines is then not
/// defined, as in DXC, unless a file that could not be found might have defined it.
pub fn read_sources(sources: &mut Sources, options: &Options) -> Result<Declarations> {
    let texts = preprocess::Texts::new();
    parse::parse(preprocess::preprocess(sources, options, &texts)?, options)
}
