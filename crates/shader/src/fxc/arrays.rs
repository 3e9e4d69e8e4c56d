//! Arrays of resources, of which FXC lists each used element as a binding of its own before shader model 5.1.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use dxschema_reflect::interface::Binding;

use crate::relocation::Relocation;

/// `bindings`, with such as `layers[0]` and `layers[2]` joined into `layers`, which then has three registers.
pub(crate) fn whole_arrays(bindings: &[Binding]) -> Vec<Binding> {
    let (mut whole, mut places): (Vec<Binding>, _) = (Vec::new(), HashMap::new());
    for binding in bindings {
        let Some((name, index)) = element(binding) else {
            whole.push(binding.clone());
            continue;
        };
        let mut array = binding.clone();
        (array.name, array.register) =
            (name.to_owned(), binding.register.checked_sub(index).unwrap_or(binding.register));
        let array = match places.entry((binding.class, name)) {
            Entry::Occupied(place) => &mut whole[*place.get()],
            Entry::Vacant(place) => {
                let at = *place.insert(whole.len());
                whole.push(array);
                &mut whole[at]
            }
        };
        let last = array.last_register().max(binding.register);
        array.register = array.register.min(binding.register);
        array.count = Some((last - array.register).saturating_add(1));
    }
    whole
}

/// The array that a binding is an element of, and its last index.
fn element(binding: &Binding) -> Option<(&str, u32)> {
    fn split(name: &str) -> Option<(&str, u32)> {
        let (array, index) = name.strip_suffix(']')?.rsplit_once('[')?;
        Some((array, index.parse().ok()?))
    }
    let (mut array, index) = split(&binding.name).filter(|_| binding.count == Some(1))?;
    while let Some((outer, _)) = split(array) {
        array = outer;
    }
    Some((array, index))
}

/// `relocations` of whole arrays, for each element. FXC may give an unused element's register to another resource.
pub(super) fn by_element(bindings: &[Binding], relocations: &[Relocation]) -> Vec<Relocation> {
    let moved: HashMap<_, _> =
        relocations.iter().map(|own| ((own.class, own.from_space, own.from_register, own.count), own)).collect();
    let key = |binding: &Binding| (binding.class, binding.space, binding.register, binding.count);
    let whole = whole_arrays(bindings);
    let arrays: HashMap<_, _> = whole.iter().map(|array| ((array.class, array.name.as_str()), array)).collect();
    let relocation = |binding: &Binding| {
        let owner = element(binding).map_or(binding, |(name, _)| arrays[&(binding.class, name)]);
        let whole = **moved.get(&key(owner))?;
        let to_register = whole.to_register + (binding.register - owner.register);
        Some(Relocation { from_register: binding.register, count: binding.count, to_register, ..whole })
    };
    bindings.iter().filter_map(relocation).collect()
}
