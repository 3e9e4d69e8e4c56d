//! Signature elements as metadata describes them.
//!
//! [`Element::read`] fails only when the operands have the wrong shape, so that a module which breaks the rules can
//! still be reflected. [`Element::check`] judges the values.
//!
//! ```
//! use dxschema_reflect::elements::{Element, Form};
//!
//! let mut element = Element::default();
//! (element.name, element.indices, element.rows, element.columns) = ("COLOR".into(), vec![0], 1, 5);
//! let read = Element::read(&element.write(Form::Dxil), Form::Dxil)?;
//! assert_eq!(read, element);
//! assert_eq!(read.check()[0].rule, "metadata-element-columns");
//! # Ok::<(), dxschema_reflect::elements::ReadError>(())
//! ```

mod operand;
mod read;
#[cfg(test)]
mod tests;
mod write;

use dxschema_runtime::components::{ComponentMask, ComponentType};
use dxschema_runtime::semantics::{InterpolationMode, SemanticKind, SystemValue};
use dxschema_runtime::stages::TessellatorDomain;
use dxschema_runtime::{Finding, Name, Record};
pub use operand::{Metadata, Operand};
pub use read::ReadError;

use crate::generated::elements as table;

/// The two ways to store an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// Eleven operands, the last a list of tags and values. Compiled shaders hold this.
    Dxil,
    /// Thirteen flat operands, which LLVM's HLSL front end hands to its back end.
    Llvm,
}

/// One input or output of a stage: a block of rows and columns with a semantic.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Element {
    /// The number by which instructions refer to it.
    pub id: u32,
    /// The semantic, without its index.
    pub name: Name,
    /// The type of each component.
    pub component_type: ComponentType,
    /// What it means. An `SV_` name is `Arbitrary` at a point that gives it no meaning.
    pub kind: SemanticKind,
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    /// How it is interpolated.
    pub interpolation: InterpolationMode,
    /// How many rows it takes.
    pub rows: u32,
    /// How many columns it takes.
    pub columns: u8,
    /// Its first row, unless it is unallocated.
    pub start_row: Option<u32>,
    /// Its first column, unless it is unallocated.
    pub start_column: Option<u8>,
    /// The components that the shader uses, counted from the element's first. DXC stores it from validator 1.5.
    pub usage_mask: ComponentMask,
    /// The components whose row the shader chooses at run time.
    pub dynamic_index_mask: ComponentMask,
    /// The geometry shader stream that it belongs to.
    pub stream: u32,
}

impl Element {
    /// What a signature part calls one of its rows. The names of tessellation factors depend on the domain.
    pub(crate) fn system_value(&self, domain: TessellatorDomain, row: u32) -> SystemValue {
        if (self.kind, domain, row) == (SemanticKind::TESS_FACTOR, TessellatorDomain::ISOLINE, 0) {
            return SystemValue::LINE_DENSITY_TESS_FACTOR;
        }
        let of_domain =
            |value: &SystemValue| value.semantic_kind() == Some(self.kind) && value.domain() == Some(domain);
        self.kind.system_value().or_else(|| SystemValue::values().iter().copied().find(of_domain)).unwrap_or_default()
    }

    /// What is wrong with its values, whatever signature it is in.
    pub fn check(&self) -> Vec<Finding> {
        let values = table::ElementValues {
            name: self.name.clone(),
            component_type: self.component_type,
            kind: self.kind,
            interpolation: self.interpolation,
            indices: self.indices.clone(),
            rows: self.rows,
            columns: self.columns,
            start_row: self.start_row,
            start_column: self.start_column,
            usage_mask: self.usage_mask,
            dynamic_index_mask: self.dynamic_index_mask,
            stream: self.stream,
        };
        values.check()
    }
}
