//! Takes what a document builds through the way out of every edit, so that no invalid shader is signed.

use std::collections::BTreeMap;

use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Container, DigestKind, RawPart, Result};
use dxschema_shader::{Shader, Strictness};

use super::built::{Built, Converted, Input};
use super::writer::Item;

/// The size of the magic and one block with nothing in it.
const EMPTY_BITCODE: usize = 16;

/// The value of the key `input`.
pub fn describe_input(file: &[u8], digest: DigestKind) -> Result<Item> {
    let rules = Shader::parse(file)?.broken_rules();
    let findings = Item::Mapping(rules.iter().map(|(&rule, count)| (rule, Item::word(count))).collect());
    let findings = (!rules.is_empty()).then_some(("findings", findings));
    Ok(Item::Mapping([("digest", Item::word(digest))].into_iter().chain(findings).collect()))
}

pub fn release(built: Built, sign: bool, strictness: Strictness) -> Result<Converted<Vec<u8>>> {
    let Built { mut converted, digest, input } = built;
    // LLVM's form can describe a file whose parts cannot be located.
    if strictness == Strictness::AllowInvalid && Container::parse(&converted.output).is_err() {
        return Ok(converted);
    }
    let vouches = !matches!(digest, DigestKind::Unsigned | DigestKind::Wrong);
    let forgiven = match input {
        _ if sign => None,
        Input::Described { digest: before, findings } => {
            Some(if vouches && before != digest { BTreeMap::new() } else { findings })
        }
        _ if !vouches || !is_loadable(&Container::parse(&converted.output)?) => return Ok(converted),
        Input::Stored if strictness == Strictness::Normal => Some(beyond_dxv(&converted.output)?),
        Input::Stored | Input::None => Some(BTreeMap::new()),
    };
    let file = std::mem::take(&mut converted.output);
    let shader = match forgiven {
        Some(rules) => Shader::accept(file, &rules, strictness)?,
        None => Shader::from_vec(file)?.with_strictness(strictness).sign()?,
    };
    let errors = shader.notes().inherited.iter().filter(|finding| finding.is_error());
    converted.warnings.extend(errors.take(1).map(|error| format!("it is still not valid: {error}")));
    Ok(Converted { findings: shader.notes().findings.clone(), output: shader.into_bytes(), ..converted })
}

/// Whether Direct3D could take it for a shader or a root signature. A container of your own parts needs no validation.
fn is_loadable(container: &Container<'_>) -> bool {
    let is_program = |part: RawPart<'_>| match PartType::from(part.tag()) {
        PartType::DXIL => part.view::<Program>().is_ok_and(|program| program.bitcode.len() > EMPTY_BITCODE),
        ty => ty.holds_program() || [PartType::LIBF, PartType::FX10].contains(&ty),
    };
    container.parts().any(is_program) || container.parts().map(|part| part.tag()).eq([PartType::RTS0.into()])
}

/// The findings that a file may have had when a compiler signed it: those of rules that Microsoft's validator lacks.
fn beyond_dxv(file: &[u8]) -> Result<BTreeMap<String, usize>> {
    let findings = Shader::parse(file)?.validate().into_iter().filter(|finding| finding.dxv.is_none());
    Ok(findings.map(|finding| (finding.rule.to_owned(), usize::MAX)).collect())
}
