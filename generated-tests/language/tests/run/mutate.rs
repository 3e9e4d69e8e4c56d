//! Changes one field of any model, through the visitor.

use dxschema::visit::{ValueMut, Visit};
use fastrand::Rng;

/// Walks down from `value` at random and changes what it arrives at. Returns the path.
pub fn mutate(value: &mut dyn Visit, rng: &mut Rng) -> String {
    let bytes = |rng: &mut Rng| (0..rng.usize(..12)).map(|_| rng.u8(1..)).collect::<Vec<u8>>();
    let number = |rng: &mut Rng| if rng.bool() { rng.u64(..4) } else { rng.u64(..) >> rng.u32(..64) };
    match value.value_mut() {
        ValueMut::Bool(bit) => *bit = !*bit,
        ValueMut::Integer(integer) => while !integer.set(number(rng).into()) {},
        ValueMut::Enum(named) | ValueMut::Flags(named) => while !named.set_number(number(rng)) {},
        ValueMut::F32(float) => *float = f32::from_bits(rng.u32(..)),
        ValueMut::F64(float) => *float = f64::from_bits(rng.u64(..)),
        ValueMut::Tag(tag) => rng.fill(&mut tag.0),
        ValueMut::FixedBytes(fixed) => rng.fill(fixed),
        ValueMut::Name(name) => name.0 = bytes(rng),
        ValueMut::Bytes(all) => *all = bytes(rng),
        ValueMut::Optional(optional) if rng.usize(..8) == 0 => optional.clear(),
        ValueMut::Optional(optional) => return mutate(optional.get_or_insert(), rng),
        ValueMut::List(list) if list.count() == 0 || rng.usize(..6) == 0 => {
            _ = list.resize(rng.usize(..list.count() + 3))
        }
        ValueMut::List(list) => {
            let index = rng.usize(..list.count());
            return format!("[{index}]{}", mutate(list.element_mut(index).unwrap(), rng));
        }
        ValueMut::Record(record) => {
            let fields = record.fields().iter().enumerate().filter(|(_, field)| field.name != "layout");
            if let Some((position, field)) = rng.choice(fields.collect::<Vec<_>>()) {
                return format!(".{}{}", field.name, mutate(record.field_mut(position).unwrap(), rng));
            }
        }
        ValueMut::Union(_) => {
            let dxschema::visit::Value::Variant(current, _) = value.value() else { unreachable!() };
            let ValueMut::Union(union) = value.value_mut() else { unreachable!() };
            let current = union.variants().iter().position(|variant| variant.name == current).unwrap();
            let position = if rng.bool() { current } else { rng.usize(..union.variants().len()) };
            return format!(".{}{}", union.variants()[position].name, mutate(union.select(position).unwrap(), rng));
        }
        _ => unreachable!("a new shape needs a case here"),
    }
    String::new()
}
