//! From an element to operands.

use super::operand::all_ones;
use super::table::ElementOperand;
use super::{Element, Form, Operand};

impl Element {
    /// Its node, with the integer widths that the form's producer writes.
    pub fn write(&self, form: Form) -> Operand {
        let mut operands: Vec<_> = form.places().map(|place| self.get(place, form)).collect();
        if form == Form::Dxil {
            operands.push(self.tags());
        }
        Operand::List(operands)
    }

    fn tags(&self) -> Operand {
        let mut tagged: Vec<_> = ElementOperand::values()
            .iter()
            .filter_map(|&place| Some((place.tag()?, self.get(place, Form::Dxil))))
            .filter(|(_, value)| !matches!(value, Operand::Integer { value: 0, .. }))
            .collect();
        if tagged.is_empty() {
            return Operand::Null;
        }
        tagged.sort_by_key(|&(tag, _)| tag);
        let pair = |(tag, value): (u32, _)| [Operand::Integer { bits: 32, value: tag.into() }, value];
        Operand::List(tagged.into_iter().flat_map(pair).collect())
    }

    fn get(&self, place: ElementOperand, form: Form) -> Operand {
        let bits = match form {
            Form::Dxil => place.dxil_bits(),
            Form::Llvm => place.llvm_bits(),
        };
        let bits = bits.map_or(32, u32::from);
        // An unknown enum value may need more bits than usual, and must not be cut down to a known one.
        let integer = |value: u32| {
            let value = u64::from(value);
            Operand::Integer { bits: if value > all_ones(bits) { 32 } else { bits }, value }
        };
        let start = |value: Option<u32>| value.map_or(Operand::Integer { bits, value: all_ones(bits) }, integer);
        match place {
            ElementOperand::ID => integer(self.id),
            ElementOperand::NAME => Operand::String(self.name.as_bytes().to_vec()),
            ElementOperand::COMPONENT_TYPE => integer(self.component_type.0),
            ElementOperand::KIND => integer(self.kind.0),
            ElementOperand::INDICES => Operand::List(self.indices.iter().copied().map(integer).collect()),
            ElementOperand::INTERPOLATION => integer(self.interpolation.0),
            ElementOperand::ROWS => integer(self.rows),
            ElementOperand::COLUMNS => integer(self.columns.into()),
            ElementOperand::START_ROW => start(self.start_row),
            ElementOperand::START_COLUMN => start(self.start_column.map(u32::from)),
            ElementOperand::USAGE_MASK => integer(self.usage_mask.0.into()),
            ElementOperand::DYNAMIC_INDEX_MASK => integer(self.dynamic_index_mask.0.into()),
            ElementOperand::STREAM => integer(self.stream),
            _ => Operand::Null,
        }
    }
}
