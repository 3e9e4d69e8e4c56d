//! Visits the types that fields are made of.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;

use super::{Optional, Sequence, Value, ValueMut, Visit, Whole};
use crate::{Name, Tag};

/// A byte array this long is a digest or the like, and a shorter one is a few small numbers.
const SHORTEST_BYTE_STRING: usize = 16;

macro_rules! visit_scalars {
    ($($shape:ident: $type:ty),*) => {$(
        impl Visit for $type {
            fn value(&self) -> Value<'_> {
                Value::$shape((*self).into())
            }

            fn value_mut(&mut self) -> ValueMut<'_> {
                ValueMut::$shape(self)
            }
        }
    )*};
}

macro_rules! visit_integers {
    ($($type:ty),*) => {$(
        visit_scalars!(Integer: $type);

        impl Whole for $type {
            fn range(&self) -> core::ops::RangeInclusive<i128> {
                Self::MIN.into()..=Self::MAX.into()
            }

            fn set(&mut self, value: i128) -> bool {
                value.try_into().map(|value| *self = value).is_ok()
            }
        }
    )*};
}

visit_scalars!(Bool: bool, F32: f32, F64: f64, Tag: Tag);
visit_integers!(u8, u16, u32, u64, i8, i16, i32, i64);

impl Visit for Name {
    fn value(&self) -> Value<'_> {
        Value::Name(self)
    }

    fn value_mut(&mut self) -> ValueMut<'_> {
        ValueMut::Name(self)
    }
}

impl<T: Visit> Visit for Box<T> {
    fn value(&self) -> Value<'_> {
        T::value(self)
    }

    fn value_mut(&mut self) -> ValueMut<'_> {
        T::value_mut(self)
    }
}

impl<T: Visit + Default> Visit for Option<T> {
    fn value(&self) -> Value<'_> {
        Value::Optional(self.as_ref().map(|value| value as &dyn Visit))
    }

    fn value_mut(&mut self) -> ValueMut<'_> {
        ValueMut::Optional(self)
    }
}

impl<T: Visit + Default> Optional for Option<T> {
    fn clear(&mut self) {
        *self = None;
    }

    fn get_or_insert(&mut self) -> &mut dyn Visit {
        self.get_or_insert_default()
    }
}

macro_rules! sequence_access {
    () => {
        fn count(&self) -> usize {
            self.len()
        }

        fn element(&self, index: usize) -> Option<&dyn Visit> {
            Some(self.get(index)?)
        }

        fn element_mut(&mut self, index: usize) -> Option<&mut dyn Visit> {
            Some(self.get_mut(index)?)
        }
    };
}

/// `value` as a `U` if it is one, or else as it was.
fn narrow<U: Any, T: Any>(value: &mut T) -> Result<&mut U, &mut T> {
    if !(value as &dyn Any).is::<U>() {
        return Err(value);
    }
    Ok((value as &mut dyn Any).downcast_mut().expect("the type was just compared"))
}

impl<T: Visit + Default> Visit for Vec<T> {
    fn value(&self) -> Value<'_> {
        (self as &dyn Any).downcast_ref::<Vec<u8>>().map_or(Value::List(self), |bytes| Value::Bytes(bytes))
    }

    fn value_mut(&mut self) -> ValueMut<'_> {
        narrow::<Vec<u8>, Self>(self).map_or_else(|list| ValueMut::List(list), ValueMut::Bytes)
    }
}

impl<T: Visit + Default> Sequence for Vec<T> {
    sequence_access!();

    fn resize(&mut self, count: usize) -> bool {
        self.resize_with(count, T::default);
        true
    }
}

impl<T: Visit, const N: usize> Visit for [T; N] {
    fn value(&self) -> Value<'_> {
        let bytes = (self as &dyn Any).downcast_ref::<[u8; N]>().filter(|_| N >= SHORTEST_BYTE_STRING);
        bytes.map_or(Value::List(self), |bytes| Value::Bytes(bytes))
    }

    fn value_mut(&mut self) -> ValueMut<'_> {
        if N < SHORTEST_BYTE_STRING {
            return ValueMut::List(self);
        }
        narrow::<[u8; N], Self>(self).map_or_else(|list| ValueMut::List(list), |bytes| ValueMut::FixedBytes(bytes))
    }
}

impl<T: Visit, const N: usize> Sequence for [T; N] {
    sequence_access!();

    fn resize(&mut self, count: usize) -> bool {
        count == N
    }
}
