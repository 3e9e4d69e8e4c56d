//! The rows of the tables that records refer to. DXC stores equal rows once.

use std::any::TypeId;
use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, Hasher};

use dxschema::visit::{Value, Visit};

/// The positions of the rows that have one type and hash, so that a row is compared with few others.
#[derive(Default)]
pub(super) struct Rows(HashMap<(TypeId, u64), Vec<u32>>);

impl Rows {
    /// The position of `row` in `table`, to which it is added if it is new. Each type has one table.
    pub fn add<T: PartialEq + Visit>(&mut self, table: &mut Vec<T>, row: T) -> u32 {
        let key = (TypeId::of::<T>(), self.0.hasher().hash_one(Content(&row)));
        let alike = self.0.entry(key).or_default();
        alike.iter().copied().find(|&position| table[position as usize] == row).unwrap_or_else(|| {
            alike.push(table.len() as u32);
            table.push(row);
            table.len() as u32 - 1
        })
    }
}

/// Hashes a model, which cannot derive that because a table may give it a float.
struct Content<'a>(&'a dyn Visit);

impl Hash for Content<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.0.value() {
            Value::Bool(value) => value.hash(state),
            Value::Integer(value) => value.hash(state),
            Value::Enum(value) | Value::Flags(value) => value.number().hash(state),
            Value::Name(name) => name.as_bytes().hash(state),
            Value::Optional(value) => value.map(Content).hash(state),
            Value::Variant(name, value) => (name, Content(value)).hash(state),
            Value::List(list) => (0..list.count()).for_each(|at| list.element(at).map(Content).hash(state)),
            Value::Record(record) => {
                (0..record.fields().len()).for_each(|at| record.field(at).map(Content).hash(state))
            }
            _ => {}
        }
    }
}
