//! What a caller asks to have removed.

use dxschema_runtime::Tag;
use dxschema_runtime::container::PartType;

/// What [`Shader::strip`](crate::Shader::strip) removes. It takes one of these, or several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strip {
    /// Source text, paths and debug information, wherever they are.
    Debug,
    /// The parts that only reflection uses.
    Reflection,
    /// Both of those, and the source's identifiers. The names by which an application asks for something stay: entry
    /// points, exports, imports, nodes, subobjects, classes and semantics.
    Names,
    /// The application's private data.
    Private,
    /// Every root signature, also those of a library's entry points and subobjects.
    RootSignature,
    /// The parts with this tag.
    Part(Tag),
}

impl IntoIterator for Strip {
    type Item = Self;
    type IntoIter = std::iter::Once<Self>;

    fn into_iter(self) -> Self::IntoIter {
        std::iter::once(self)
    }
}

/// All that is to go.
pub(super) struct Request(pub Vec<Strip>);

impl Request {
    pub fn has(&self, what: Strip) -> bool {
        self.0.contains(&what) || (matches!(what, Strip::Debug | Strip::Reflection) && self.0.contains(&Strip::Names))
    }

    pub fn removes(&self, tag: Tag) -> bool {
        let kind = PartType::from(tag);
        (kind.is_debug() && self.has(Strip::Debug))
            || (kind.is_reflection() && self.has(Strip::Reflection))
            || (kind.is_private() && self.has(Strip::Private))
            || (kind == PartType::RTS0 && self.has(Strip::RootSignature))
            || self.has(Strip::Part(tag))
    }
}
