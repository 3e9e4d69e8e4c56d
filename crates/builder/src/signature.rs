//! Inputs and outputs: their semantics, and the registers that they get.

use dxschema_layout::varyings::{self, Member, Options};
use dxschema_reflect::elements::Element;
use dxschema_reflect::model;
use dxschema_runtime::semantics::{InterpolationModifiers, SemanticKind};
use dxschema_runtime::{Error, Result};
use dxschema_shader::buffer;

use crate::types::stored;

/// What an input or output means, such as `TEXCOORD1` or `SV_Position`. Text converts to one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Semantic {
    text: String,
    modifiers: InterpolationModifiers,
    stream: u32,
}

impl Semantic {
    /// A name with its index, which is 0 if it has none.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), modifiers: InterpolationModifiers::empty(), stream: 0 }
    }

    /// Says how it is interpolated. Without this a float is linear, and an integer flat.
    #[must_use]
    pub fn interpolated(self, modifiers: InterpolationModifiers) -> Self {
        Self { modifiers, ..self }
    }

    /// Puts a geometry shader's output into one of its four streams.
    #[must_use]
    pub fn in_stream(self, stream: u32) -> Self {
        Self { stream, ..self }
    }

    pub(crate) fn stream(&self) -> u32 {
        self.stream
    }
}

impl<T: Into<String>> From<T> for Semantic {
    fn from(text: T) -> Self {
        Self::new(text)
    }
}

/// One of an entry point's three signatures.
#[derive(Debug, Default)]
pub(crate) struct Signature {
    /// Those of the shader that was opened, which keep their registers.
    pub old: Vec<Element>,
    pub new: Vec<Element>,
    /// For each of the new ones, what it was declared as.
    declared: Vec<(Semantic, varyings::Type<'static>)>,
}

impl Signature {
    /// Adds an element, and packs those of its stream again.
    pub fn add(&mut self, semantic: Semantic, ty: &buffer::Type, options: Options) -> Result<&Element> {
        let refuse = |problem: &str| Error::invalid(format_args!("`{}` {problem}", semantic.text));
        let buffer::Element::Numeric(numeric) = ty.element else {
            return Err(refuse("is a struct; declare each of its members"));
        };
        let (rows, columns) = (numeric.vector_count() as u8, numeric.vector_length() as u8);
        let ty = ty
            .dimensions
            .iter()
            .fold(varyings::Type::matrix(stored(numeric.scalar).0, rows, columns), |ty, &n| ty.array(n));
        let stream = semantic.stream;
        let earlier = self.declared.iter().filter(|(other, _)| other.stream == stream).map(|(other, ty)| (other, *ty));
        let members = earlier.chain([(&semantic, ty)]);
        let members: Vec<_> =
            members.map(|(it, ty)| Member::new(&it.text, ty).semantic(&it.text).modifiers(it.modifiers)).collect();
        let packed = varyings::pack(&members, options);
        let packed = packed.as_ref().map_err(Error::invalid)?;
        let last = match &packed.elements()[members.len() - 1..] {
            [last] => last,
            [] => return Err(refuse("is in no signature here; call the operation that gives it")),
            _ => return Err(refuse("is an array of render targets; declare each of them")),
        };
        self.new.push(model!(Element {
            id: (self.old.len() + self.new.len()) as u32,
            name: last.semantic.into(),
            component_type: last.component_type,
            kind: last.kind,
            indices: last.indices().to_vec(),
            interpolation: last.interpolation,
            rows: last.rows(),
            columns: last.columns,
            stream,
        }));
        let old_ends =
            self.old.iter().filter(|old| old.stream == stream).filter_map(|old| old.start_row?.checked_add(old.rows));
        let first_free = old_ends.max().unwrap_or(0);
        for (element, packed) in self.new.iter_mut().filter(|it| it.stream == stream).zip(packed.elements()) {
            // A render target's row is its index.
            let shift = if element.kind == SemanticKind::TARGET { 0 } else { first_free };
            (element.start_row, element.start_column) =
                packed.start.map(|at| (at.row.saturating_add(shift), at.column)).unzip();
        }
        self.declared.push((semantic, ty));
        Ok(&self.new[self.new.len() - 1])
    }
}
