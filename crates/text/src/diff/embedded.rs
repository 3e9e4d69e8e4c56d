//! Compares the shaders inside FXC's effects and libraries.

use dxschema_runtime::Container;
use dxschema_runtime::container::PartType;

use super::pairing::Pairing;
use super::report::{Change, Report, Topic};
use super::{Options, outermost};

/// The sound containers among `bytes`. A damaged one shows as a change of the bytes around it.
pub fn within(bytes: &[u8]) -> impl Iterator<Item = Container<'_>> {
    Container::search(bytes).filter_map(|(_, found)| found.ok())
}

pub fn in_parts<'a>(container: &Container<'a>) -> Vec<Container<'a>> {
    let holders = container.parts().filter(|part| [PartType::FX10, PartType::LIBF].contains(&part.tag().into()));
    holders.flat_map(|part| within(part.data())).collect()
}

/// They have no names, so those that changed are matched in their order.
pub fn compare(old: &[Container<'_>], new: &[Container<'_>], options: &Options, report: &mut Report) {
    let pairing = Pairing::new(old.len(), new.len()).by(old, new, |it| Some(it.bytes())).by(old, new, |_| Some(()));
    for (index, (shader, partner)) in old.iter().zip(pairing.partners()).enumerate() {
        let Some(at) = *partner else {
            report.add(Topic::Parts, [format!("embedded container {index} was removed")]);
            continue;
        };
        let (inner, inside) = (outermost(shader, &new[at], options), |text| format!("embedded container {at}: {text}"));
        report.warnings.extend(inner.warnings.into_iter().map(inside));
        report
            .changes
            .extend(inner.changes.into_iter().map(|change| Change { message: inside(change.message), ..change }));
    }
    report.add(Topic::Parts, pairing.added().map(|at| format!("embedded container {at} was added")));
}
