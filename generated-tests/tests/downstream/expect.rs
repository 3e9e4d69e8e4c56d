//! What the generated tests expect of every enum, record and part.

use std::fmt::Debug;
use std::ops::Range;

use dxschema::part::Context;
use dxschema::visit::{Symbolic, ValueMut, Visit};
use dxschema::{Part, Record};

/// Each constant has the name and number that its row gives, and there are no others.
pub fn rows<T: Symbolic + Default + PartialEq + Debug + ToString>(rows: &[(T, &'static str, u64)]) {
    let names = T::default().names();
    assert!(names.iter().eq(rows.iter().map(|(_, name, number)| (*name, *number))));
    for (constant, name, number) in rows {
        assert_eq!((constant.number(), constant.to_string().as_str()), (*number, *name));
        assert_eq!(names.number_of(name), Some(*number));
    }
}

pub fn names_lead_back<T: Copy + PartialEq + Debug>(
    values: &[T],
    name: fn(T) -> Option<&'static str>,
    from_name: fn(&str) -> Option<T>,
) {
    for &value in values {
        assert_eq!(name(value).map(from_name), name(value).map(|_| Some(value)));
    }
    assert_eq!(from_name("no such name"), None);
}

/// A new part is written and read back, with each of `numbers` at its place.
pub fn part<T: Part>(numbers: &[(&str, Range<usize>)]) {
    round_trip(numbers, T::encode, |bytes| T::decode(bytes, Context::new(T::TAGS[0])));
}

/// The same for a record.
pub fn record<T: Record + Visit + Default>(numbers: &[(&str, Range<usize>)]) {
    round_trip(numbers, T::encode, T::decode);
}

fn round_trip<T: Visit + Default>(
    numbers: &[(&str, Range<usize>)],
    encode: impl Fn(&T) -> dxschema::Result<Vec<u8>>,
    decode: impl Fn(&[u8]) -> dxschema::Result<T>,
) {
    let blank = encode(&T::default()).unwrap();
    assert_eq!(encode(&decode(&blank).unwrap()).unwrap(), blank);
    for (name, place) in numbers {
        let pattern = &[0x11, 0x22, 0x33, 0x44, 0x55, 0x66, 0x77, 0x08][..place.len()];
        let mut model = T::default();
        let ValueMut::Record(record) = model.value_mut() else { panic!("not a record") };
        let position = record.fields().iter().position(|field| field.name == *name).unwrap();
        set(record.field_mut(position).unwrap(), pattern.iter().rev().fold(0, |number, byte| number << 8 | byte));
        let bytes = encode(&model).unwrap();
        assert!(bytes[place.clone()].iter().map(|&byte| u64::from(byte)).eq(pattern.iter().copied()), "{name}");
        assert_eq!(encode(&decode(&bytes).unwrap()).unwrap(), bytes, "{name}");
    }
}

fn set(field: &mut dyn Visit, number: u64) {
    match field.value_mut() {
        ValueMut::Integer(integer) => assert!(integer.set(number.into())),
        ValueMut::Enum(named) | ValueMut::Flags(named) => assert!(named.set_number(number)),
        ValueMut::Optional(optional) => set(optional.get_or_insert(), number),
        _ => panic!("not a number"),
    }
}
