//! Signature elements as metadata describes them.
//!
//! [`Element::read`] fails only when the operands have the wrong shape, so that a module which breaks the rules can
//! still be reflected. [`Element::check`] judges the values.
//!
//! ```
//! use dxschema_dxil::{Module, dx};
//! use dxschema_reflect::elements::{Element, Form};
//!
//! let (mut module, mut element) = (Module::default(), Element::default());
//! (element.name, element.indices, element.rows, element.columns) = ("COLOR".into(), vec![0], 1, 5);
//! let node = element.write(&mut dx::Writer::new(&mut module), Form::Dxil);
//! let read = Element::read(&dx::Reader::new(&module), node, Form::Dxil)?;
//! assert_eq!(read, element);
//! assert_eq!(read.check()[0].rule, "metadata-element-columns");
//! # Ok::<(), dx::Error>(())
//! ```

use dxschema_dxil::dx::records::{LlvmSignatureElement, SignatureElement};
use dxschema_dxil::dx::tags::ElementTag;
use dxschema_dxil::dx::{Link, Reader, Result, Writer};
use dxschema_runtime::components::{ComponentMask, ComponentType};
use dxschema_runtime::semantics::{InterpolationMode, SemanticKind, SystemValue};
use dxschema_runtime::stages::TessellatorDomain;
use dxschema_runtime::{Finding, Name, Record};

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

/// The element in a record of either form, but for its masks and stream.
macro_rules! from_record {
    ($record:ident, $component_type:expr, $kind:expr, $interpolation:expr) => {
        Element {
            id: $record.id,
            name: $record.name,
            component_type: $component_type,
            kind: SemanticKind($kind),
            indices: $record.indices,
            interpolation: InterpolationMode($interpolation),
            rows: $record.rows,
            columns: $record.columns,
            start_row: Some($record.start_row).filter(|&row| row != u32::MAX),
            start_column: Some($record.start_column).filter(|&column| column != u8::MAX),
            ..Element::default()
        }
    };
}

/// A record of either form, with the operands that both hold alike.
macro_rules! to_record {
    ($record:ident, $element:ident) => {{
        let mut record = $record::default();
        (record.id, record.name, record.indices) = ($element.id, $element.name.clone(), $element.indices.clone());
        (record.rows, record.start_row) = ($element.rows, $element.start_row.unwrap_or(u32::MAX));
        (record.columns, record.start_column) = ($element.columns, $element.start_column.unwrap_or(u8::MAX));
        record
    }};
}

impl Element {
    /// Reads an element, whatever its values. Tags that DXIL does not define are skipped.
    #[inline]
    pub fn read(reader: &Reader<'_>, node: Link, form: Form) -> Result<Self> {
        if form == Form::Llvm {
            let record: LlvmSignatureElement = reader.record(node)?;
            return Ok(Self {
                usage_mask: ComponentMask(record.usage_mask),
                dynamic_index_mask: ComponentMask(record.dynamic_index_mask),
                stream: record.stream,
                ..from_record!(record, record.component_type, record.kind, record.interpolation)
            });
        }
        let record: SignatureElement = reader.record(node)?;
        let component_type = ComponentType(record.component_type.into());
        let mut element = from_record!(record, component_type, record.kind.into(), record.interpolation.into());
        for tag in reader.tags(record.tags) {
            match tag? {
                ElementTag::Stream { stream } => element.stream = stream,
                ElementTag::DynamicIndexMask { mask } => element.dynamic_index_mask.0 = mask,
                ElementTag::UsageMask { mask } => element.usage_mask.0 = mask,
                _ => {}
            }
        }
        Ok(element)
    }

    /// Reads an element, and refuses it at the first finding of [`check`](Self::check).
    pub fn read_checked(reader: &Reader<'_>, node: Link, form: Form) -> Result<Self> {
        let element = Self::read(reader, node, form)?;
        element.check().first().map_or(Ok(element), |finding| Err(reader.error(node, &finding.message)))
    }

    /// Adds its node to a module.
    pub fn write(&self, writer: &mut Writer<'_>, form: Form) -> Link {
        if form == Form::Llvm {
            let mut record = to_record!(LlvmSignatureElement, self);
            (record.component_type, record.kind) = (self.component_type, self.kind.0);
            (record.interpolation, record.stream) = (self.interpolation.0, self.stream);
            (record.usage_mask, record.dynamic_index_mask) = (self.usage_mask.0, self.dynamic_index_mask.0);
            return writer.record(&record);
        }
        // A number that is too large for its operand must not turn into a known one.
        let byte = |number: u32| u8::try_from(number).unwrap_or(u8::MAX);
        let mut record = to_record!(SignatureElement, self);
        (record.component_type, record.kind) = (byte(self.component_type.0), byte(self.kind.0));
        record.interpolation = byte(self.interpolation.0);
        let tags = [
            (self.stream != 0).then_some(ElementTag::Stream { stream: self.stream }),
            (self.dynamic_index_mask.0 != 0)
                .then_some(ElementTag::DynamicIndexMask { mask: self.dynamic_index_mask.0 }),
            (self.usage_mask.0 != 0).then_some(ElementTag::UsageMask { mask: self.usage_mask.0 }),
        ];
        record.tags = writer.tags(tags.into_iter().flatten());
        writer.record(&record)
    }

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
