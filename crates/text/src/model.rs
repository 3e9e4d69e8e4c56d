//! Walks any model through the visitor, so that a new part needs no code in this crate.

use std::any::Any;

use dxschema_runtime::part::Layout;
use dxschema_runtime::visit::{Field, Fields, Sequence, Value, ValueMut, Visit, same};

/// The fields of a record, without the layout that a part remembers.
pub fn fields(record: &dyn Fields) -> impl Iterator<Item = (Field, &dyn Visit)> {
    let all = record.fields().iter().enumerate().filter_map(|(at, field)| Some((*field, record.field(at)?)));
    all.filter(|(_, value)| !(*value as &dyn Any).is::<Layout>())
}

pub fn elements(list: &dyn Sequence) -> impl DoubleEndedIterator<Item = &dyn Visit> + Clone {
    (0..list.count()).filter_map(|index| list.element(index))
}

/// The fields of a record, but for the quiet ones that have their default.
pub fn telling_fields(record: &dyn Fields) -> Vec<(&'static str, &dyn Visit)> {
    let defaults = record.defaults();
    let pairs = fields(record).zip(fields(&*defaults));
    let telling = pairs.filter(|((field, value), (_, default))| !(field.is_quiet && same(*value, *default)));
    telling.map(|((field, value), _)| (field.name, value)).collect()
}

/// Whether two models are equal but for their layouts. Unlike `==`, it takes a NaN to equal itself.
pub fn mean_the_same(left: &dyn Visit, right: &dyn Visit) -> bool {
    match (left.value(), right.value()) {
        (Value::Record(left), Value::Record(right)) if left.fields() == right.fields() => {
            fields(left).zip(fields(right)).all(|((_, left), (_, right))| same(left, right))
        }
        _ => same(left, right),
    }
}

/// Forgets the layout, and empties or zeros the tails, padding and reserved fields.
pub fn clear_quiet_fields(value: &mut dyn Visit) {
    clear(value, false);
}

fn clear(value: &mut dyn Visit, is_quiet: bool) {
    if let Some(layout) = (value as &mut dyn Any).downcast_mut::<Layout>() {
        return *layout = Layout::default();
    }
    let (variant, is_present) = match value.value() {
        Value::Variant(name, _) => (name, true),
        shape => ("", !matches!(shape, Value::Optional(None))),
    };
    match value.value_mut() {
        ValueMut::Integer(number) if is_quiet => _ = number.set(0),
        ValueMut::Bytes(bytes) if is_quiet => bytes.clear(),
        ValueMut::Optional(optional) if is_present => clear(optional.get_or_insert(), is_quiet),
        ValueMut::List(list) => {
            (0..list.count()).for_each(|at| list.element_mut(at).into_iter().for_each(|it| clear(it, is_quiet)));
        }
        ValueMut::Record(record) => {
            for (at, field) in record.fields().iter().enumerate() {
                record.field_mut(at).into_iter().for_each(|it| clear(it, field.is_quiet));
            }
        }
        ValueMut::Union(union) => {
            let held = union.variants().iter().position(|it| it.name == variant);
            held.and_then(|at| union.select(at)).into_iter().for_each(|it| clear(it, is_quiet));
        }
        _ => {}
    }
}
