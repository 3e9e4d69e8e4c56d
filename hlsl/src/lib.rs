//! Reads the declarations of an HLSL file: structs, constant buffers and what they depend on.
//!
//! Functions are skipped. `#include` is not followed, and a condition on a macro that neither the file nor the
//! [`Options`] settle is not guessed. Either is an error only for a declaration that depends on it.
//!
//! ```
//! use dxschema_hlsl::{self as hlsl, Options};
//!
//! let file = hlsl::read("#define N 2\ncbuffer Box { float3 corners[N]; float radius; };", &Options::default())?;
//! let buffers = file.constant_buffers()?;
//! assert_eq!(buffers[0].members[1].offset, 28);
//! # Ok::<(), hlsl::Error>(())
//! ```

pub mod buffer;
mod builtin;
mod error;
mod expression;
mod layout;
pub mod lexer;
mod parse;
pub mod preprocess;
mod scopes;
mod syntax;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use dxschema::cbuffer::Rules;
pub use error::{Error, Span};
pub use syntax::{Base, Element, Field, Modifier, Normalized, Semantic, Struct, Type};

use crate::buffer::Buffer;

/// The longest source that [`read`] accepts, in bytes.
pub const MAX_SOURCE_SIZE: usize = 16 << 20;

/// How deeply structs, namespaces, conditions, parentheses, macro calls and arrays may nest.
pub const MAX_NESTING: usize = crate::buffer::MAX_DEPTH;

type Result<T> = std::result::Result<T, Error>;

/// The compiler options that change what a declaration means.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// `-enable-16bit-types` and `-Zpr`.
    pub rules: Rules,
    /// Macros that are defined before the first line, each with its replacement text.
    pub defines: Vec<(String, String)>,
    /// Macros that are known not to be defined.
    pub undefines: Vec<String>,
}

/// Reads a file. This fails only if the file as a whole is unreadable, as when a bracket is never closed; a fault in
/// one declaration is reported to whoever asks for that declaration.
pub fn read(source: &str, options: &Options) -> Result<Declarations> {
    if source.len() > MAX_SOURCE_SIZE {
        let message = format!("the source is larger than the limit of {} MiB", MAX_SOURCE_SIZE >> 20);
        return Err(Error::new(Span::default(), message));
    }
    parse::parse(&preprocess::preprocess(source, options)?, options.rules)
}

/// What a file declares.
#[derive(Debug)]
pub struct Declarations {
    rules: Rules,
    scopes: scopes::Scopes,
    struct_names: Vec<String>,
    buffers: Result<Vec<syntax::BufferDeclaration>>,
    includes: Vec<Span>,
}

impl Declarations {
    /// The struct with this name, which may be a `typedef` or qualified as in `Scene::Vertex`. It is `None` if no
    /// type has the name, and an error if the type is no struct or could not be resolved.
    pub fn structure(&self, name: &str) -> Option<Result<Arc<Struct>>> {
        let (span, ty) = self.scopes.find_type(&name.split("::").collect::<Vec<_>>())?;
        Some(ty.clone().and_then(|ty| match ty.element {
            Element::Struct(structure) if ty.dimensions.is_empty() => Ok(structure),
            _ => Err(Error::new(span, format!("`{name}` is not a struct"))),
        }))
    }

    /// The qualified name of each struct, in order.
    pub fn struct_names(&self) -> impl Iterator<Item = &str> {
        self.struct_names.iter().map(String::as_str)
    }

    /// Lays out `$Globals`, if there are loose constants, and then each `cbuffer`, `tbuffer`, `ConstantBuffer<T>` and
    /// `TextureBuffer<T>` in order. Textures and other objects take no room and are left out.
    pub fn constant_buffers(&self) -> Result<Vec<Buffer>> {
        layout::lay_out(self.buffers.as_ref().map_err(Error::clone)?, self.rules)
    }

    /// Each `#include`, none of which was read.
    pub fn includes(&self) -> &[Span] {
        &self.includes
    }
}
