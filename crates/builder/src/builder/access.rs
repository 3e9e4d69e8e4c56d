//! Loads and stores, for every kind of memory.

use std::borrow::Borrow;

use dxschema_dxil::operation::Input;
use dxschema_dxil::{CastOperator, Predicate, TypeId, Value};
use dxschema_runtime::{Error, Result};
use dxschema_shader::buffer::Scalar;

use super::Builder;
use super::address::{Memory, Offset};
use super::transfer::{Group, Values};
use crate::place::{Place, Root};
use crate::types::{is_run, stored};

impl Builder {
    /// Loads a scalar.
    pub fn load(&mut self, place: impl Borrow<Place>) -> Result<Value> {
        self.load_vector(place).map(|[value]| value)
    }

    /// Loads all that has `N` scalars, such as a vector: `let [x, y, z] = b.load_vector(&position)?`.
    pub fn load_vector<const N: usize>(&mut self, place: impl Borrow<Place>) -> Result<[Value; N]> {
        let values = self.load_scalars(place.borrow())?;
        values[..].try_into().map_err(|_| wrong_count(values.len(), N).context(about(place.borrow())))
    }

    /// Loads every scalar of a place, in the order of HLSL's initializers: a matrix comes row by row.
    pub fn load_all(&mut self, place: impl Borrow<Place>) -> Result<Vec<Value>> {
        self.load_scalars(place.borrow()).map(Values::into_vec)
    }

    fn load_scalars(&mut self, place: &Place) -> Result<Values> {
        self.access(place, false, |own, memory, scalars| {
            let (mut values, mut rows) = (Values::new(), Vec::new());
            for group in groups(memory, scalars) {
                own.load_group(memory, group, &mut rows, &mut values)?;
            }
            for (value, _) in values.iter_mut().zip(scalars).filter(|(_, (scalar, _))| *scalar == Scalar::Bool) {
                *value = own.compare(Predicate::NOT_EQUAL, *value, 0)?;
            }
            Ok(values)
        })
    }

    /// Stores a scalar.
    pub fn store(&mut self, place: impl Borrow<Place>, value: impl Into<Input>) -> Result<()> {
        self.store_all(place, [value])
    }

    /// Stores every scalar of a place, in the order of [`load_all`](Self::load_all).
    pub fn store_all(
        &mut self,
        place: impl Borrow<Place>,
        values: impl IntoIterator<Item = impl Into<Input>>,
    ) -> Result<()> {
        let inputs: Vec<Input> = values.into_iter().map(Into::into).collect();
        self.access(place.borrow(), true, |own, memory, scalars| {
            if inputs.len() != scalars.len() {
                return Err(wrong_count(scalars.len(), inputs.len()));
            }
            let values = inputs.iter().zip(scalars).map(|(&input, &(scalar, _))| own.stored_value(input, scalar));
            let mut values = &values.collect::<Result<Vec<Value>>>()?[..];
            groups(memory, scalars).try_for_each(|group| {
                own.store_group(memory, &group[0], values.split_off(..group.len()).unwrap_or_default())
            })
        })
    }

    /// The handle of a resource, for an operation such as `Sample`, or that of a node's output or records.
    pub fn handle(&mut self, place: impl Borrow<Place>) -> Result<Value> {
        self.whole_handle(place.borrow()).map_err(|error| error.context(about(place.borrow())))
    }

    /// The address of group-shared or local memory, such as the payload that `dispatch_mesh` or `trace_ray` takes.
    pub fn pointer(&mut self, place: impl Borrow<Place>) -> Result<Value> {
        let pointer = self.locate(place.borrow(), false).and_then(|(memory, mut part)| {
            let Memory::Pointer(base) = memory else { return Err(Error::invalid("it has no address")) };
            // A whole array is not its first element.
            part.in_run &= !is_run(&part.ty) || part.offset != Offset::default();
            self.element_pointer(base, &part)
        });
        pointer.map_err(|error| error.context(about(place.borrow())))
    }

    pub(super) fn access<T>(
        &mut self,
        place: &Place,
        writes: bool,
        then: impl FnOnce(&mut Self, &Memory<'_>, &Group) -> Result<T>,
    ) -> Result<T> {
        let result = self.locate(place, writes).and_then(|(memory, part)| {
            match part.scalar().filter(|scalar| !scalar.is_min_precision()) {
                Some(scalar) => then(self, &memory, &[(scalar, part)]),
                None => self.scalars(&memory, part).and_then(|scalars| then(self, &memory, &scalars)),
            }
        });
        result.map_err(|error| error.context(about(place)))
    }

    pub(super) fn whole_handle(&mut self, place: &Place) -> Result<Value> {
        let mut steps = &place.steps[..];
        let handle = match &*place.root {
            Root::Resource(resource) => Some(self.take_handle(resource, &mut steps)?),
            Root::Node(port) => Some(self.take_port(port, &mut steps)?),
            _ => None,
        };
        let handle = handle.filter(|_| steps.is_empty());
        handle.ok_or_else(|| Error::invalid("only a whole resource, output or set of records has a handle"))
    }

    fn stored_value(&mut self, input: Input, scalar: Scalar) -> Result<Value> {
        if scalar != Scalar::Bool {
            return self.operand("value", "store", input, stored(scalar).1);
        }
        let bit = self.operand("value", "store", input, TypeId::I1)?;
        self.cast(CastOperator::ZERO_EXTEND, bit, TypeId::I32)
    }
}

/// A buffer moves up to four neighbours of one type at once, and a texel is one piece.
fn groups<'s>(memory: &'s Memory<'_>, scalars: &'s Group) -> impl Iterator<Item = &'s Group> {
    let runs = scalars.chunk_by(move |(scalar, part), (next_scalar, next)| match memory {
        Memory::Bytes { .. } => {
            scalar == next_scalar && part.offset.fixed.wrapping_add(scalar.size()) == next.offset.fixed
        }
        other => matches!(other, Memory::Texel { .. }),
    });
    runs.flat_map(|run| run.chunks(4))
}

fn wrong_count(held: usize, wanted: usize) -> Error {
    Error::invalid(format_args!("it has {held} scalars, not {wanted}"))
}

pub(super) fn about(place: &Place) -> String {
    format!("`{place}`")
}
