//! Says which instructions changed, whether DXC or FXC wrote them.

mod align;
mod hunks;
mod listing;
mod lockstep;
#[cfg(test)]
mod tests;

use dxschema_fxc::Style;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_shader::Shader;

use self::align::Line;
use super::pairing::Pairing;
use super::report::{Change, Topic};
use crate::terminal::counted;

/// Aligning lines costs more than linear time if nearly all differ. Real programs have up to a tenth of this.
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
pub fn compare(shaders: &[Shader; 2]) -> Result<Option<Vec<Change>>, String> {
    let program = |at: usize| PROGRAMS.into_iter().find_map(|tag| shaders[at].container().ok()?.part(tag));
    let Some((old, new)) = program(0).zip(program(1)) else { return Ok(None) };
    let is_dxil = old.is::<Program>();
    if old.data() == new.data() || is_dxil != new.is::<Program>() {
        return Ok(None);
    }
    let text = |which: &str, shader: &Shader, data: &[u8]| {
        let text = if is_dxil { dxil_listing(shader) } else { fxc_listing(data) };
        let text = text.map_err(|error| format!("the {which} program: {error}"))?;
        let is_short = text.lines().count() <= MAX_LINES;
        is_short
            .then_some(text)
            .ok_or_else(|| format!("the {which} program has more than the limit of {MAX_LINES} lines"))
    };
    let (old, new) = (text("earlier", &shaders[0], old.data())?, text("later", &shaders[1], new.data())?);
    let [mut old, mut new] =
        [&old, &new].map(|text| if is_dxil { listing::sections(text) } else { plain_sections(text) });
    add_sources(&shaders[0], &mut old);
    add_sources(&shaders[1], &mut new);
    Ok(Some(changes(&old, &new)))
}

/// Gives each instruction its line of the source, if the shader knows those.
fn add_sources(shader: &Shader, sections: &mut [Section<'_>]) {
    let Some(code) = shader.source_costs().ok().flatten().and_then(|_| shader.code().ok()) else { return };
    let sources = shader.sources().ok().flatten().unwrap_or_default();
    let text = sources.lines();
    for (section, function) in sections.iter_mut().filter(|section| !section.name.is_empty()).zip(code) {
        let instructions = section.lines.iter_mut().filter(|line| listing::starts_instruction(line.text));
        for (line, own) in instructions.zip(function.blocks.into_iter().flat_map(|block| block.lines)) {
            line.source = own
                .source
                .map(|source| text(&source).map_or_else(|| source.to_string(), |text| format!("{source}: {text}")));
        }
    }
}

type Listed = Result<String, Box<dyn std::error::Error>>;

fn dxil_listing(shader: &Shader) -> Listed {
    Ok(shader.module()?.listing()?)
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
        let kept = lockstep::kept(&section.lines, &other.lines);
        let (removed, added) = (section.lines.len() - kept.len(), other.lines.len() - kept.len());
        if removed + added > 0 {
            let message = format!("{}: {} removed, {added} added", other.title, counted(removed, "line"));
            changes.push(change(message, hunks::around_changes(&section.lines, &other.lines, &kept)));
        }
    }
    changes.extend(pairing.added().map(|at| change(format!("the code of {} was added", new[at].title), Vec::new())));
    changes
}
