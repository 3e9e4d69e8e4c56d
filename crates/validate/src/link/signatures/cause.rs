//! Why an input is not in its output's register.
//!
//! Compilers give out registers in the order of declaration, so the cause is a difference earlier in the two lists.

use dxschema_runtime::semantics::InterpolationMode;

use super::Interface;
use crate::link::rows::{first_column, have_one_type, name, start, width};
use dxschema_reflect::reflect::Parameter;

/// The likeliest cause, and its cure.
pub(super) fn of_misplacement(interface: &Interface<'_>, input: &Parameter, output: &Parameter) -> String {
    let (producer, consumer) = (interface.producer.short(), interface.consumer.short());
    let is_before = |row: &Parameter, other: &Parameter| row.register.is_some() && start(row) < start(other);
    let pairs = || interface.inputs.iter().filter_map(|&(input, output)| Some((input, output?)));

    let is_early = start(input) < start(output);
    if let Some(dropped) = interface.unread.iter().find(|row| is_early && is_before(row, output)) {
        return format!(
            "{consumer} leaves out {}, which comes earlier; declare it there too, or move it to the end of \
             {producer}'s outputs",
            name(dropped)
        );
    }
    let extra = interface.inputs.iter().find(|(row, output)| output.is_none() && is_before(row, input));
    if let Some((extra, _)) = extra {
        return format!(
            "{consumer} declares {} earlier, which {producer} does not write; move it to the end of the inputs",
            name(extra)
        );
    }
    // Only rows with the same interpolation share a register.
    let is_stated = |row: &Parameter| row.interpolation != InterpolationMode::UNDEFINED;
    let repacked = pairs().find(|&(read, written)| {
        let shares = |row: &Parameter| first_column(row) > 0;
        is_stated(read)
            && is_stated(written)
            && read.interpolation != written.interpolation
            && (shares(read) != shares(written) || shares(input) != shares(output))
    });
    if let Some((row, _)) = repacked {
        return format!("{} is interpolated differently, which changes the packing; use the same modifiers", name(row));
    }
    let resized = pairs().find(|&(read, written)| {
        let can_move_it = is_before(read, input) && is_before(written, output);
        let changes_sharing = std::ptr::eq(read, input) && first_column(read) != first_column(written);
        (can_move_it || changes_sharing) && (width(read) != width(written) || !have_one_type(read, written))
    });
    let swapped = pairs().find(|&(read, written)| is_before(read, input) != is_before(written, output));
    match (swapped, resized) {
        (Some((other, _)), None) => {
            format!("it and {} are declared in a different order; use the same order in both", name(other))
        }
        (_, Some((other, _))) => {
            format!("{} has another type in each, which changes the packing; use the same type", name(other))
        }
        (None, None) => "declare the same members in the same order, and pack both stages alike".to_owned(),
    }
}
