//! The members of a layout in address order, with the gaps between them spelled out.

use super::{Place, larger};

/// An entry of the padded member list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slot {
    /// Where it starts.
    pub offset: u32,
    /// How many bytes it has.
    pub size: u32,
    /// The member's position among the declarations, or `None` for padding.
    pub member: Option<usize>,
}

impl Slot {
    /// A value to fill an array with beforehand.
    pub const EMPTY: Self = Self { offset: 0, size: 0, member: None };
}

/// Lists members and padding in address order, as the fields of a packed struct with this layout, and returns the
/// part of `slots` that it filled. `indices[n]` becomes the position in that list of the member declared `n`th.
///
/// Bit fields that share a storage unit each get a slot at its offset.
///
/// # Panics
///
/// If `indices` is shorter than `places`, or `slots` is too short. Twice the length of `places` is always enough.
pub const fn padded_members<'a>(places: &[Place], slots: &'a mut [Slot], indices: &mut [usize]) -> &'a [Slot] {
    let indices = indices.split_at_mut(places.len()).0;
    sort_by_address(places, indices);
    let (mut count, mut end, mut rank) = (0, 0, 0);
    while rank < places.len() {
        let place = places[indices[rank]];
        if place.offset > end {
            slots[count] = Slot { offset: end, size: place.offset - end, member: None };
            count += 1;
        }
        slots[count] = Slot { offset: place.offset, size: place.size, member: Some(indices[rank]) };
        end = larger(end, place.end());
        count += 1;
        rank += 1;
    }
    let mut position = 0;
    while position < count {
        if let Some(member) = slots[position].member {
            indices[member] = position;
        }
        position += 1;
    }
    slots.split_at(count).0
}

/// A heap sort, since the standard library has no `const` one.
const fn sort_by_address(places: &[Place], order: &mut [usize]) {
    let mut length = 0;
    while length < order.len() {
        order[length] = length;
        length += 1;
    }
    let mut root = length / 2;
    while length > 1 {
        if root > 0 {
            root -= 1;
        } else {
            length -= 1;
            order.swap(0, length);
        }
        let mut parent = root;
        while 2 * parent + 1 < length {
            let mut child = 2 * parent + 1;
            if child + 1 < length && precedes(places, order[child], order[child + 1]) {
                child += 1;
            }
            if !precedes(places, order[parent], order[child]) {
                break;
            }
            order.swap(parent, child);
            parent = child;
        }
    }
}

const fn precedes(places: &[Place], left: usize, right: usize) -> bool {
    places[left].offset < places[right].offset || places[left].offset == places[right].offset && left < right
}
