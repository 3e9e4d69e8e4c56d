//! Reads the declarations of an HLSL file, and lays out its buffers as DXC does. Functions are skipped.
//!
//! ```
//! use dxschema_hlsl::{self as hlsl, Options, Sources};
//!
//! let mut sources = Sources::from("#define N 2\ncbuffer Box { float3 corners[N]; float radius; };");
//! let buffers = hlsl::read_sources(&mut sources, &Options::default())?.constant_buffers()?;
//! assert_eq!(buffers[0].members[1].offset, 28);
//! # Ok::<(), hlsl::Error>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | Read a file with all that it includes, as DXC does | [`read_sources`], with [`Sources`] and [`Disk`] or another [`Resolver`] |
//! | Take the options from DXC's command line | [`CommandLine`] |
//! | Find the text of a root signature | [`RootSignatureText`] |

#[rustfmt::skip]
#[allow(dead_code)]
mod generated;
mod builtin;
mod command_line;
mod declarations;
mod error;
mod expression;
mod item;
mod layout;
#[doc(hidden)]
pub mod lexer;
mod number;
mod options;
mod parse;
mod preprocess;
mod resolver;
mod root_signature;
mod scopes;
mod sources;
mod syntax;

pub use command_line::CommandLine;
pub use declarations::{Constant, Declarations, Enumeration, Resource, ThreadGroup, Value};
pub use dxschema_layout::buffer;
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
const MAX_INCLUDE_DEPTH: usize = 200;

/// How many warnings of one reading are kept. Showing each costs a pass over its file.
const MAX_WARNINGS: usize = 20;

type Result<T> = std::result::Result<T, Error>;

/// Reads a file with all that it includes.
///
/// This fails if the text as a whole is unreadable, as when an include is missing or a bracket is never closed. A fault
/// in one declaration is reported to whoever asks for that declaration. So is a condition that the options leave open,
/// such as one on the target without [`Options::target`].
pub fn read_sources(sources: &mut Sources, options: &Options) -> Result<Declarations> {
    let texts = preprocess::Texts::new();
    parse::parse(preprocess::preprocess(sources, options, &texts)?, options)
}
