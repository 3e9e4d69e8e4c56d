//! The initializer of a constant, as the numbers that the source gave.

use dxschema_runtime::Result;
use dxschema_shader::buffer::{Element, Member, Numeric, Order, Scalar, Shape, Type};
use serde_json::{Value, json};

use super::Budget;
use crate::Json;

/// A member's default, if it has one: a number, a list for a vector or an array, a list of rows for a matrix, or an
/// object for a struct. What lies past the stored bytes is null.
pub fn default_value(member: &Member, budget: &mut Budget) -> Result<Option<Value>> {
    member.default.as_ref().map(|bytes| value(&member.ty, bytes, budget)).transpose()
}

pub(super) fn value(ty: &Type, bytes: &[u8], budget: &mut Budget) -> Result<Value> {
    if ty.dimensions.is_empty() {
        return element(&ty.element, bytes, budget);
    }
    let starts = (0..ty.element_count()).map(|index| index.saturating_mul(ty.element_stride()));
    starts.map(|start| element(&ty.element, from(bytes, start), budget)).collect()
}

fn element(element: &Element, bytes: &[u8], budget: &mut Budget) -> Result<Value> {
    budget.spend(0, 0)?;
    let structure = match element {
        &Element::Numeric(numeric) => return Ok(components(numeric, bytes)),
        Element::Struct(structure) => structure,
    };
    let members = structure.members().iter().map(|member| {
        budget.spend(member.name.len(), 0)?;
        Ok((member.name.clone(), value(&member.ty, from(bytes, member.offset.into()), budget)?))
    });
    members.collect()
}

fn components(numeric: Numeric, bytes: &[u8]) -> Value {
    let [rows, columns] = numeric.rows_and_columns().map(u32::from);
    let component = |row: u32, column: u32| {
        let (vector, step) = if numeric.order() == Some(Order::ColumnMajor) { (column, row) } else { (row, column) };
        let start = vector * numeric.vector_stride() + step * numeric.scalar.size();
        scalar(numeric.scalar, from(bytes, start.into())).unwrap_or_default()
    };
    let row = |row| (0..columns).map(|column| component(row, column)).collect::<Value>();
    match numeric.shape {
        Shape::Scalar => component(0, 0),
        Shape::Vector(_) => row(0),
        Shape::Matrix { .. } => (0..rows).map(row).collect(),
    }
}

/// FXC has no integer but those of 32 bits, in which it stores the `min16` types too.
fn scalar(scalar: Scalar, bytes: &[u8]) -> Option<Value> {
    let word = *bytes.first_chunk()?;
    Some(match scalar {
        Scalar::Bool => (word != [0; 4]).into(),
        Scalar::Double => json!(Json(&f64::from_le_bytes(*bytes.first_chunk()?))),
        Scalar::Int | Scalar::Min16Int | Scalar::Min12Int => i32::from_le_bytes(word).into(),
        _ if scalar.is_float() => json!(Json(&f32::from_le_bytes(word))),
        _ => u32::from_le_bytes(word).into(),
    })
}

fn from(bytes: &[u8], start: u64) -> &[u8] {
    usize::try_from(start).ok().and_then(|start| bytes.get(start..)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use dxschema_shader::buffer::Struct;

    use super::*;

    fn read(element: Element, dimensions: &[u32], words: &[u32]) -> Value {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        value(&Type::new(element, dimensions.to_vec()), &bytes, &mut Budget::default()).unwrap()
    }

    #[test]
    fn a_matrix_is_given_by_rows_in_either_order() {
        let matrix = |order| Element::Numeric(Numeric::matrix(Scalar::Int, 2, 2, order));
        assert_eq!(read(matrix(Order::RowMajor), &[], &[1, 2, 0, 0, 3, 4]), json!([[1, 2], [3, 4]]));
        assert_eq!(read(matrix(Order::ColumnMajor), &[], &[1, 2, 0, 0, 3, 4]), json!([[1, 3], [2, 4]]));
    }

    #[test]
    fn arrays_and_structs_step_over_padding() {
        let scalar = |scalar| Type::new(Element::Numeric(Numeric::scalar(scalar)), Vec::new());
        let members =
            vec![Member::new("on", 0, 4, scalar(Scalar::Bool)), Member::new("gain", 4, 4, scalar(Scalar::Float))];
        let lamp = Element::Struct(Arc::new(Struct::new("Lamp", 8, members)));
        let lamps = read(lamp, &[2], &[u32::MAX, 0.1_f32.to_bits(), 9, 9, 0]);
        assert_eq!(lamps, json!([{"on": true, "gain": 0.1}, {"on": false, "gain": null}]));
    }
}
