//! Declarations, with every name, `typedef` and array size resolved.

use std::sync::Arc;

use dxschema_layout::cbuffer::{Numeric, Scalar, Shape};
use dxschema_runtime::resources::{ResourceClass, ResourceKind};

use super::{Error, Result, Span};

/// A struct or class. One value is shared by all its uses, so a walk over the whole tree can take exponential time
/// unless it stops at a limit. It is at most [`MAX_NESTING`](super::MAX_NESTING) levels deep.
#[derive(Debug)]
#[non_exhaustive]
pub struct Struct {
    /// Its name without any namespace, which is empty if it has none. That of a template's instance has the
    /// arguments: `Ring<float2, 3>`. See also [`Options::compiled_names`](crate::Options::compiled_names).
    pub name: String,
    /// Where it is defined.
    pub span: Span,
    /// What it inherits from.
    pub bases: Vec<Base>,
    /// Its own data members. Methods and static members are left out.
    pub fields: Vec<Field>,
    pub(super) depth: usize,
    /// The scalars in it, at all levels.
    pub(super) scalar_count: u64,
    /// Whether something in it, at any level, takes a register.
    pub(super) has_resources: bool,
    /// Whether something in it, at any level, is a number.
    pub(super) has_data: bool,
    /// The warning about a condition among its members.
    pub(super) assumption: Option<Error>,
}

impl Struct {
    /// Its name without any template arguments or namespace, as reflection calls a base.
    pub(super) fn short_name(&self) -> &str {
        self.name.split('<').next().and_then(|name| name.rsplit("::").next()).unwrap_or_default()
    }
}

/// A base of a struct.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Base {
    /// The base's type.
    pub structure: Arc<Struct>,
    /// Where the derived struct names it.
    pub span: Span,
}

/// A member of a struct or buffer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// Its name, which is empty for an unnamed bit field.
    pub name: String,
    /// Where its name is.
    pub span: Span,
    /// Its type.
    pub ty: Type,
    /// The words before its type that matter to a signature, each once.
    pub modifiers: Vec<(Modifier, Span)>,
    /// Its semantic, or the last if it has several.
    pub semantic: Option<Semantic>,
    /// The width of a bit field.
    pub bit_width: Option<u32>,
    pub(super) placement: Option<Placement>,
}

/// An offset that the source states, in bytes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Placement {
    /// `packoffset` in a `cbuffer`.
    PackOffset(u32),
    /// `register` on a loose constant.
    Register(u32),
}

impl Field {
    pub(super) fn new(name: &str, span: Span, ty: Type) -> Self {
        Self {
            name: name.to_owned(),
            span,
            ty,
            modifiers: Vec::new(),
            semantic: None,
            bit_width: None,
            placement: None,
        }
    }

    /// Whether it is declared with `modifier`.
    pub fn has(&self, modifier: Modifier) -> bool {
        self.modifiers.iter().any(|(found, _)| *found == modifier)
    }
}

/// A word that says how a value is interpolated or computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Modifier {
    /// `linear`.
    Linear,
    /// `nointerpolation`.
    NoInterpolation,
    /// `noperspective`.
    NoPerspective,
    /// `centroid`.
    Centroid,
    /// `sample`.
    Sample,
    /// `center`.
    Center,
    /// `precise`.
    Precise,
}

/// What follows a colon, as in `: TEXCOORD3`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Semantic {
    /// The name as it is written, with its index.
    pub text: String,
    /// Where it is.
    pub span: Span,
}

/// A type.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Type {
    /// The type without its array dimensions.
    pub element: Element,
    /// The lengths of an array, outermost first, or none.
    pub dimensions: Vec<u32>,
    /// `snorm` or `unorm`.
    pub normalized: Option<Normalized>,
    /// Whether a keyword or `#pragma pack_matrix` has fixed a matrix's order.
    pub(super) has_order: bool,
    /// Whether this is a `ConstantBuffer` or `TextureBuffer` of `element`.
    pub(super) is_view: bool,
    /// What it is bound as, if it takes a register.
    pub(super) resource: Option<(ResourceClass, ResourceKind)>,
    /// The element of a structured buffer.
    pub(super) content: Option<Arc<Result<Type>>>,
    /// Why only a structured buffer can hold it.
    pub(super) only_structured: Option<Error>,
    pub(super) is_long_vector: bool,
}

impl Type {
    /// Whether it is a vector of more than four components, or an array of them. One of more than 255 is described
    /// as an array of scalars.
    pub fn is_long_vector(&self) -> bool {
        self.is_long_vector
    }

    /// The struct that this is, is an array of, or is a structured buffer of.
    pub(super) fn inner_struct(&self) -> Option<&Arc<Struct>> {
        match (&self.element, self.content.as_deref()) {
            (Element::Struct(inner), _) => Some(inner),
            (_, Some(Ok(content))) => content.inner_struct(),
            _ => None,
        }
    }

    /// The scalars in it, at all levels, where an object counts as one.
    pub(super) fn scalar_count(&self) -> u64 {
        let each = match &self.element {
            Element::Numeric(numeric) => (numeric.vector_count() * numeric.vector_length()).into(),
            Element::Struct(structure) => structure.scalar_count,
            Element::Object => 1,
        };
        self.dimensions.iter().fold(each, |count, &length| count.saturating_mul(length.into()))
    }

    /// Whether it is or holds something that takes a register.
    pub(super) fn has_resources(&self) -> bool {
        let holds = matches!(&self.element, Element::Struct(inner) if inner.has_resources);
        (holds || self.resource.is_some()) && !self.dimensions.contains(&0)
    }

    /// Whether it is or holds a number.
    pub(super) fn has_data(&self) -> bool {
        let holds = matches!(&self.element, Element::Struct(inner) if inner.has_data);
        (holds || matches!(self.element, Element::Numeric(_))) && !self.dimensions.contains(&0)
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        let is_same_element = match (&self.element, &other.element) {
            (Element::Numeric(left), Element::Numeric(right)) => left == right,
            (Element::Struct(left), Element::Struct(right)) => Arc::ptr_eq(left, right),
            (left, right) => matches!((left, right), (Element::Object, Element::Object)),
        };
        is_same_element && self.dimensions == other.dimensions && self.normalized == other.normalized
    }

    /// The scalar, or the vector of up to four, that this type is.
    pub(super) fn as_short_vector(&self) -> Option<Numeric> {
        match self.element {
            Element::Numeric(numeric @ Numeric { shape: Shape::Scalar | Shape::Vector(..=4), .. }) => {
                self.dimensions.is_empty().then_some(numeric)
            }
            _ => None,
        }
    }

    /// The scalar that this type is, if it is one.
    pub(super) fn as_scalar(&self) -> Option<Scalar> {
        match self.element {
            Element::Numeric(Numeric { scalar, shape: Shape::Scalar, .. }) if self.dimensions.is_empty() => {
                Some(scalar)
            }
            _ => None,
        }
    }
}

impl From<Element> for Type {
    fn from(element: Element) -> Self {
        Self {
            element,
            dimensions: Vec::new(),
            normalized: None,
            has_order: false,
            is_view: false,
            resource: None,
            content: None,
            only_structured: None,
            is_long_vector: false,
        }
    }
}

/// A type that is not an array.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Element {
    /// A scalar, vector or matrix. An enum is its underlying type, and `half` is `float` or `float16_t`. A `min`
    /// type stays as written; see [`Scalar::native`].
    Numeric(Numeric),
    /// A struct.
    Struct(Arc<Struct>),
    /// A texture, buffer, sampler or other object.
    Object,
}

/// The range of a normalized floating-point type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Normalized {
    /// `snorm`.
    Signed,
    /// `unorm`.
    Unsigned,
}

#[derive(Debug)]
pub(super) struct BufferDeclaration {
    pub name: String,
    pub fields: Vec<Field>,
    /// Whether it is a `tbuffer` or `TextureBuffer`, which may be larger.
    pub is_texture: bool,
    /// The warning about a condition among its members.
    pub assumption: Option<Error>,
}

/// A buffer, texture or sampler, or an array of them.
#[derive(Clone, Debug)]
pub(super) struct ResourceDeclaration {
    pub name: String,
    pub span: Span,
    pub class: ResourceClass,
    pub kind: ResourceKind,
    pub register: Option<u32>,
    pub space: Option<u32>,
    /// `None` if it is unbounded.
    pub count: Option<u32>,
    pub content: Option<Arc<Result<Type>>>,
}
