//! Says which instructions changed, whether DXC or FXC wrote them.

mod align;
mod hunks;
mod listing;
#[cfg(test)]
mod tests;

use dxschema_dxil::Module;
use dxschema_fxc::Style;
use dxschema_runtime::Container;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;

use self::align::Line;
use super::pairing::Pairing;
use super::report::{Change, Topic};
use crate::terminal::counted;

/// Aligning lines costs more than linear time, if nearly all differ. Real programs have up to a tenth of this.
const MAX_LINES: usize = 500_000;

/// The parts that hold a program. A PDB has only the last.
const PROGRAMS: [PartType; 4] = [PartType::DXIL, PartType::SHEX, PartType::SHDR, PartType::ILDB];

/// A function, or other lines that are compared together.
struct Section<'a> {
    /// How a sentence names it.
    title: String,
    /// Its name in full, which is empty unless it is a function.
    name: &'a str,
    lines: Vec<Line<'a>>,
}

/// A change for each function that differs, or `None` unless there are two different programs from one compiler. The
/// error says why one cannot be listed.
pub fn compare(old: &Container<'_>, new: &Container<'_>) -> Result<Option<Vec<Change>>, String> {
    let program = |container| PROGRAMS.into_iter().find_map(|tag| Container::part(container, tag));
    let Some((old, new)) = program(old).zip(program(new)) else { return Ok(None) };
    let is_dxil = old.is::<Program>();
    if old.data() == new.data() || is_dxil != new.is::<Program>() {
        return Ok(None);
    }
    let text = |which: &str, part: dxschema_runtime::RawPart<'_>| {
        let text = if is_dxil { dxil_listing(part) } else { fxc_listing(part.data()) };
        let text = text.map_err(|error| format!("the {which} program: {error}"))?;
        let is_short = text.lines().count() <= MAX_LINES;
        is_short
            .then_some(text)
            .ok_or_else(|| format!("the {which} program has more than the limit of {MAX_LINES} lines"))
    };
    let (old, new) = (text("earlier", old)?, text("later", new)?);
    let sections = if is_dxil { listing::sections } else { plain_sections };
    Ok(Some(changes(&sections(&old), &sections(&new))))
}

type Listed = Result<String, Box<dyn std::error::Error>>;

fn dxil_listing(part: dxschema_runtime::RawPart<'_>) -> Listed {
    Ok(Module::read(part.view::<Program>()?.bitcode)?.listing()?)
}

fn fxc_listing(data: &[u8]) -> Listed {
    Ok(dxschema_fxc::Program::read(data)?.listing(Style::Exact))
}

/// FXC's registers are not renumbered by an edit elsewhere, so its lines are compared as they are, less their indent.
fn plain_sections(listing: &str) -> Vec<Section<'_>> {
    let lines = listing.lines().map(|text| Line { text, shape: align::hash(text.trim()), ..Line::default() });
    vec![Section { title: "the program".to_owned(), name: "", lines: lines.collect() }]
}

fn changes(old: &[Section<'_>], new: &[Section<'_>]) -> Vec<Change> {
    // The only function of a shader is the same one under any name.
    let is_alone = [old, new].iter().all(|all| all.iter().filter(|section| !section.name.is_empty()).count() == 1);
    let pairing =
        Pairing::new(old.len(), new.len())
            .by(old, new, |section| Some(section.name))
            .by(old, new, |section| is_alone.then_some(section.name.is_empty()));
    let change = |message, hunks| Change { topic: Topic::Code, message, hunks };
    let mut changes = Vec::new();
    for (section, partner) in old.iter().zip(pairing.partners()) {
        let Some(other) = partner.map(|at| &new[at]) else {
            changes.push(change(format!("the code of {} was removed", section.title), Vec::new()));
            continue;
        };
        let kept = align::kept(&section.lines, &other.lines);
        let (removed, added) = (section.lines.len() - kept.len(), other.lines.len() - kept.len());
        if removed + added > 0 {
            let message = format!("{}: {} removed, {added} added", other.title, counted(removed, "line"));
            changes.push(change(message, hunks::around_changes(&section.lines, &other.lines, &kept)));
        }
    }
    changes.extend(pairing.added().map(|at| change(format!("the code of {} was added", new[at].title), Vec::new())));
    changes
}
