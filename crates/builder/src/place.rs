//! Names for memory, and for parts of it.

use std::fmt;
use std::sync::Arc;

use dxschema_dxil::operation::Input;
use dxschema_dxil::{FunctionId, Value};
use dxschema_reflect::elements::Element;
use dxschema_runtime::Error;
use dxschema_runtime::semantics::SignatureKind;
use dxschema_shader::buffer;
use smallvec::SmallVec;

use crate::port::Port;
use crate::resource::Bound;
use crate::types::Type;

/// Something to load from or store to: an input, an output, a resource, a node's records or other memory, or a part of one.
///
/// A place is only a path, such as `lamps.at(i).member("colour").at(0)`. It makes no code, and is checked when it is
/// used. It belongs to the builder that declared it.
#[derive(Clone, Debug)]
pub struct Place {
    pub(crate) root: Arc<Root>,
    pub(crate) steps: SmallVec<[Step; 2]>,
}

#[derive(Debug)]
pub(crate) enum Root {
    Resource(Bound),
    Node(Port),
    Element {
        signature: SignatureKind,
        element: Element,
        ty: buffer::Type,
    },
    /// `function` is the only one that may use it, unless it is global.
    Memory {
        name: String,
        pointer: Value,
        ty: buffer::Type,
        is_writable: bool,
        function: Option<FunctionId>,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum Step {
    Index { index: Input, is_uniform: bool },
    Member(String),
    Texel(Vec<Input>),
    Bytes(Input, Type),
}

impl Place {
    pub(crate) fn new(root: Root) -> Self {
        Self { root: root.into(), steps: SmallVec::new() }
    }

    /// An element of an array or buffer, a row of a matrix, a component of a vector, or a struct's member by number.
    ///
    /// An array of resources or nodes takes its index first. So does the vertex or record, where a stage has several.
    #[must_use]
    pub fn at(&self, index: impl Into<Input>) -> Self {
        self.then(Step::Index { index: index.into(), is_uniform: false })
    }

    /// Like [`at`](Self::at), for an index into an array of resources that is the same in all threads of a wave.
    #[must_use]
    pub fn at_uniform(&self, index: impl Into<Input>) -> Self {
        self.then(Step::Index { index: index.into(), is_uniform: true })
    }

    /// A member of a struct or constant buffer.
    #[must_use]
    pub fn member(&self, name: impl Into<String>) -> Self {
        self.then(Step::Member(name.into()))
    }

    /// A texel in a texture's first level, or its first sample. The layer of an array is the last coordinate.
    #[must_use]
    pub fn texel(&self, coordinates: impl IntoIterator<Item = impl Into<Input>>) -> Self {
        self.then(Step::Texel(coordinates.into_iter().map(Into::into).collect()))
    }

    /// A value that starts at this byte of a raw buffer, laid out as in a structured one.
    #[must_use]
    pub fn bytes(&self, offset: impl Into<Input>, ty: Type) -> Self {
        self.then(Step::Bytes(offset.into(), ty))
    }

    pub(crate) fn resource(&self) -> Option<&Bound> {
        if let Root::Resource(resource) = &*self.root { Some(resource) } else { None }
    }

    pub(crate) fn port(&self) -> Option<&Port> {
        if let Root::Node(port) = &*self.root { Some(port) } else { None }
    }

    fn then(&self, step: Step) -> Self {
        let mut longer = self.clone();
        longer.steps.push(step);
        longer
    }
}

/// As in HLSL, with `_` for an index that is no literal: `lamps[_].colour[0]`.
impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.root {
            Root::Resource(resource) => formatter.write_str(&resource.binding.name),
            Root::Element { element, .. } => match element.indices.first() {
                Some(index @ 1..) => write!(formatter, "{}{index}", element.name),
                _ => write!(formatter, "{}", element.name),
            },
            Root::Memory { name, .. } | Root::Node(Port { name, .. }) => formatter.write_str(name),
        }?;
        self.steps.iter().try_for_each(|step| match step {
            Step::Member(name) => write!(formatter, ".{name}"),
            Step::Index { index: Input::Integer(index), .. } => write!(formatter, "[{index}]"),
            _ => formatter.write_str("[_]"),
        })
    }
}

/// The error for a name that is not among the `known` ones.
pub(crate) fn unknown<'n>(problem: &str, name: &str, known: impl Iterator<Item = &'n str>) -> Error {
    let help = dxschema_diagnostic::did_you_mean(name, known).map(|help| format!("; {help}"));
    Error::invalid(format_args!("{problem} `{name}`{}", help.unwrap_or_default()))
}
