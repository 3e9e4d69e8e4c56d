//! What the parts that stay may still hold.

use dxschema_diagnostic::quoted;
use dxschema_reflect::Residue;
use dxschema_reflect::generated::edits::STRIP_REMAINDER;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Container, Error, Finding, PartBuf, RawPart, Result, pdb};

use super::request::{Request, Strip};

/// Refuses a part of the application's that holds some of what is to go. Only its owner can rewrite it.
pub(super) fn refuse_hidden(part: &PartBuf, request: &Request) -> Result<()> {
    let (kind, data) = (PartType::from(part.tag), &part.data[..]);
    if kind.is_known() && !kind.is_private() {
        return Ok(());
    }
    let has_pdb = request.has(Strip::Debug) && (0..data.len()).any(|at| pdb::has_magic(&data[at..]));
    let holds_any = |inner: Container<'_>| {
        request.has(Strip::Names)
            || inner.parts().any(|own| request.removes(own.tag()) && !request.has(Strip::Part(own.tag())))
    };
    let what = match Container::search(data).filter_map(|found| found.1.ok()).any(holds_any) {
        _ if has_pdb => "a PDB",
        true => "a container with what was to be removed",
        false => return Ok(()),
    };
    Err(Error::unsupported(format_args!("the {} part holds {what} among other data; remove that part too", part.tag)))
}

/// Removing the parts for reflection is all that [`Strip::Reflection`] promises, but one may well expect more of it.
pub(super) fn warnings(stripped: &Container<'_>, request: &Request) -> Vec<Finding> {
    let warning = |part: RawPart<'_>| {
        let message = format!("it still holds {}; stripping the names removes them", names_in(part)?);
        Some(STRIP_REMAINDER.finding(message).in_part(part.tag()))
    };
    let applies = request.has(Strip::Reflection) && !request.has(Strip::Names);
    stripped.parts().filter(|_| applies).filter_map(warning).collect()
}

fn names_in(part: RawPart<'_>) -> Option<String> {
    let kind = PartType::from(part.tag());
    if kind.is_debug() {
        return (kind != PartType::ILDN).then(|| "the source's identifiers".to_owned());
    }
    let residue = Residue::of(part.is::<Program>().then(|| part.view::<Program>().ok())??.bitcode).ok()?;
    match residue.resource_names.iter().chain(&residue.other_names).next() {
        Some(name) => Some(format!("names such as {}", quoted(name))),
        None => residue.has_members.then(|| "the names of members".to_owned()),
    }
}
