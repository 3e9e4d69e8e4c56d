//! The rows of a signature.

use dxschema_runtime::components::{ComponentMask, MinPrecision, RegisterComponentType};
use dxschema_runtime::semantics::{InterpolationMode, SystemValue};

/// One row of an input or output. An array or matrix has several, with rising indices.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its semantic, without the index. Letter case does not count when stages are matched.
    pub semantic: String,
    /// Its semantic index.
    pub index: u32,
    /// What it means to the pipeline, or `UNDEFINED`.
    pub system_value: SystemValue,
    /// The type of each component.
    pub component_type: RegisterComponentType,
    /// The least precision that a driver may give it.
    pub min_precision: MinPrecision,
    /// Its register. Values such as `SV_Depth` have none.
    pub register: Option<u32>,
    /// The columns that it takes.
    pub mask: ComponentMask,
    /// The columns that the shader reads or writes. DXC records that from validator 1.5; before, it gives none for
    /// an input and all for an output.
    pub used_mask: ComponentMask,
    /// The geometry shader stream that it belongs to.
    pub stream: u32,
    /// How it is interpolated, or `UNDEFINED` if it is not, or the file does not say.
    pub interpolation: InterpolationMode,
}
