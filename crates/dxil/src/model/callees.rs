//! The functions of the operations that have been called, so that their names need not be spelled and searched again.

use super::{FunctionId, Module, NameId, TypeId, Value};

/// An opcode with its type parameter, if it has one.
type Overload = (u32, Option<TypeId>);

/// What all calls to one overload share.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Callee {
    pub function: FunctionId,
    pub opcode: Value,
}

/// With each function's place in the module's order and its name, which show whether it has been removed or renamed.
pub(crate) type Callees = foldhash::HashMap<Overload, (Callee, usize, NameId)>;

impl Module {
    #[inline]
    pub(crate) fn known_callee(&self, overload: Overload) -> Option<Callee> {
        let &(callee, place, name) = self.callees.get(&overload)?;
        let is_there = self.function_order.get(place) == Some(&callee.function);
        (is_there && self[callee.function].symbol.name == name).then_some(callee)
    }

    pub(crate) fn remember_callee(&mut self, overload: Overload, callee: Callee) {
        let place = self.functions().rposition(|id| id == callee.function).unwrap_or_default();
        self.callees.insert(overload, (callee, place, self[callee.function].symbol.name));
    }
}
