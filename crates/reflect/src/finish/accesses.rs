//! The calls that read and write the elements of a shader's signatures.

use dxschema_dxil::Module;
use dxschema_dxil::operation::{Call, Operation, Purpose};
use dxschema_runtime::program::ShaderKind;

use crate::elements::Element;
use crate::metadata::Entry;

/// Places in [`Entry::signatures`].
pub(super) const INPUTS: usize = 0;
pub(super) const OUTPUTS: usize = 1;
pub(super) const PATCH_OR_PRIMITIVE: usize = 2;

/// A load or store of one component of an element that exists.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub signature: usize,
    pub element: usize,
    /// `None` if it is chosen at run time.
    pub row: Option<u32>,
    pub column: u8,
}

impl Access {
    pub fn of(module: &Module, call: Call<'_>, entry: &Entry) -> Option<Self> {
        let signature = match call.operation {
            Operation::LOAD_OUTPUT_CONTROL_POINT if entry.point.stage == ShaderKind::HULL => OUTPUTS,
            Operation::LOAD_INPUT | Operation::LOAD_OUTPUT_CONTROL_POINT => INPUTS,
            Operation::STORE_OUTPUT | Operation::STORE_VERTEX_OUTPUT => OUTPUTS,
            Operation::LOAD_PATCH_CONSTANT | Operation::STORE_PATCH_CONSTANT | Operation::STORE_PRIMITIVE_OUTPUT => {
                PATCH_OR_PRIMITIVE
            }
            _ => return None,
        };
        let number = |purpose| module.unsigned(call.operand(purpose)?.value);
        let element = number(Purpose::ELEMENT)?.try_into().ok().filter(|&at| at < entry.signatures[signature].len())?;
        let column = number(Purpose::COLUMN)?.try_into().ok().filter(|&column| column < 4)?;
        Some(Self { signature, element, row: number(Purpose::ROW).and_then(|row| row.try_into().ok()), column })
    }

    pub fn element(self, entry: &Entry) -> &Element {
        &entry.signatures[self.signature][self.element]
    }
}
