//! What the reader and the writer need to know of a table's rows.

use super::operands::{DxKindMut, DxKindRef, DxOperand, DxShape};
use super::records::RecordCode;
use super::tags::*;

/// The enum of one family of [tags](super::tags), with a variant for each.
pub trait Tag: Sized {
    /// What messages call a list of them.
    const NOUN: &'static str;

    /// The tag with this number and its operands at their defaults, with its row, if it is known.
    #[doc(hidden)]
    fn blank(number: u32) -> Option<(Self, DxShape, &'static [DxOperand])>;

    /// Its number and its row.
    #[doc(hidden)]
    fn row(&self) -> (u32, DxShape, &'static [DxOperand]);

    #[doc(hidden)]
    fn get(&self, index: usize) -> Option<DxKindRef<'_>>;

    #[doc(hidden)]
    fn slot(&mut self, index: usize) -> Option<DxKindMut<'_>>;
}

macro_rules! families {
    ($($model:ident, $code:ident, $noun:literal;)*) => {$(
        impl Tag for $model {
            const NOUN: &'static str = $noun;

            #[inline]
            fn blank(number: u32) -> Option<(Self, DxShape, &'static [DxOperand])> {
                let code = $code(number);
                Some((Self::new(code)?, code.shape().unwrap_or(DxShape::BARE), code.operands()))
            }

            fn row(&self) -> (u32, DxShape, &'static [DxOperand]) {
                let code = self.code();
                (code.0, code.shape().unwrap_or(DxShape::BARE), code.operands())
            }

            fn get(&self, index: usize) -> Option<DxKindRef<'_>> {
                self.operand(index)
            }

            #[inline]
            fn slot(&mut self, index: usize) -> Option<DxKindMut<'_>> {
                self.operand_mut(index)
            }
        }
    )*};
}

families! {
    Property, PropertyCode, "an entry point's properties";
    NodeIoTag, NodeIoTagCode, "a node's input or output";
    NodeRecordTag, NodeRecordTagCode, "a node's record";
    ElementTag, ElementTagCode, "a signature element's tags";
    ViewTag, ViewTagCode, "a resource's tags";
    CbvTag, CbvTagCode, "a constant buffer's tags";
    FieldTag, FieldTagCode, "a field's annotation";
    StructTag, StructTagCode, "a struct's tags";
    TemplateArgument, TemplateArgumentCode, "a template's argument";
    PayloadTag, PayloadTagCode, "a payload field's annotation";
    SubobjectTag, SubobjectTagCode, "a subobject";
}

impl RecordCode {
    /// The place of the operand with this name among those of the record, such as 3 for a resource's `space`.
    pub fn place(self, operand: &str) -> Option<usize> {
        self.operands().iter().position(|own| own.name == operand)
    }
}
