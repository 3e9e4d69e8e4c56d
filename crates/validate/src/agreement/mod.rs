//! Compares a container's parts with those that its module implies.
//!
//! Each part is first derived as for `assemble`. Only if the bytes differ are both decoded, to name the field.

mod differences;
mod flags;
mod pipeline_state;
#[cfg(test)]
mod tests;

use dxschema_runtime::container::PartType;
use dxschema_runtime::part::Context;
use dxschema_runtime::program::Program;
use dxschema_runtime::runtime_data::RuntimeData;
use dxschema_runtime::signature::SignaturePart;
use dxschema_runtime::{Container, Finding, Part, Rule, Version};
use flags::module_flags;

use self::differences::{Difference, differences};
use crate::generated::agreement as rules;
use dxschema_reflect::analysed::Analysed;
use dxschema_reflect::derived::signature::{SIGNATURES, Signature};
use dxschema_reflect::derived::{Error, Shader, runtime_data};

/// Where the module's own flags, the program headers, `SFI0`, the signatures, `PSV0` and `RDAT` are not what `analysed`
/// calls for. A part that is missing, or does not belong in such a container, is not looked at.
pub(crate) fn check(container: &Container<'_>, analysed: &Analysed<'_>) -> Vec<Finding> {
    let mut findings = module_flags(analysed);
    if let Err(error) = check_parts(container, analysed, &mut findings) {
        findings.push(rules::MODULE_UNFIT.finding(error.to_string()).in_part(PartType::DXIL));
    }
    findings
}

fn check_parts(container: &Container<'_>, analysed: &Analysed<'_>, findings: &mut Vec<Finding>) -> Result<(), Error> {
    let data = |tag: PartType| container.part(tag).map(|part| part.data());
    for tag in [PartType::DXIL, PartType::ILDB] {
        if let Some(stored) = data(tag) {
            findings.extend(program(tag, stored, analysed)?);
        }
    }
    if let Some(stored) = data(PartType::SFI0) {
        findings.extend(flags::features(stored, analysed));
    }
    if let Some(shader) = analysed.shader()? {
        for (position, (tag, _)) in SIGNATURES.into_iter().enumerate() {
            if let Some(stored) = data(tag) {
                findings.extend(signature(stored, &shader, position)?);
            }
        }
        if let Some(stored) = data(PartType::PSV0) {
            findings.extend(pipeline_state::check(stored, analysed, &shader)?);
        }
    } else if let Some(stored) = data(PartType::RDAT) {
        let comparison = Comparison { rule: rules::RDAT_MISMATCH, context: Context::new(PartType::RDAT) };
        findings.extend(comparison.exactly(stored, &runtime_data::encode(analysed)?, runtime_subject)?);
    }
    Ok(())
}

fn program(tag: PartType, stored: &[u8], analysed: &Analysed<'_>) -> Result<Vec<Finding>, Error> {
    let comparison = Comparison { rule: rules::PROGRAM_MISMATCH, context: Context::new(tag) };
    let stored = match Program::view(stored, comparison.context) {
        Ok(stored) => stored,
        Err(error) => return Ok(vec![comparison.unreadable(&error)]),
    };
    let header = analysed.program_header()?;
    let version = |major: u8, minor: u8| Version::new(major.into(), minor.into());
    let mut findings = Vec::new();
    let mut differ = |rule: Rule, what: &str, stored: &dyn std::fmt::Display, implied: &dyn std::fmt::Display| {
        findings
            .push(rule.finding(format!("the header has {what} {stored}, but the module has {implied}")).in_part(tag));
    };
    if stored.kind != header.kind {
        differ(rules::PROGRAM_MISMATCH, "the shader kind", &stored.kind, &header.kind);
    }
    let model = version(stored.major_version, stored.minor_version);
    if model != analysed.metadata.shader_model {
        differ(rules::PROGRAM_MISMATCH, "shader model", &model, &analysed.metadata.shader_model);
    }
    let dxil = version(stored.dxil_major_version, stored.dxil_minor_version);
    let expected = version(header.dxil_major_version, header.dxil_minor_version);
    // Mesa writes 1.0 for every shader model.
    if dxil != expected && dxil != Version::new(1, 0) {
        differ(rules::PROGRAM_DXIL_VERSION_MISMATCH, "DXIL version", &dxil, &expected);
    }
    Ok(findings)
}

fn signature(stored: &[u8], shader: &Shader<'_>, position: usize) -> Result<Vec<Finding>, Error> {
    let comparison = Comparison { rule: rules::SIGNATURE_MISMATCH, context: Context::new(SIGNATURES[position].0) };
    let mut signature = Signature::new(shader, position);
    if signature.part().encode_for(comparison.context)? == stored {
        return Ok(Vec::new());
    }
    // DXC on Windows has another `std::sort`.
    if let Ok(stored) = SignaturePart::decode(stored, comparison.context) {
        signature.break_ties_like(&stored);
    }
    comparison.exactly(stored, &signature.part().encode_for(comparison.context)?, |implied: &SignaturePart, _, row| {
        implied.elements.get(row).map(|element| format!("{}{}", element.name, element.semantic_index))
    })
}

fn runtime_subject(implied: &RuntimeData, list: &str, row: usize) -> Option<String> {
    Some(match list {
        "resources" => format!("resource `{}`", implied.resources.get(row)?.name),
        "functions" => format!("function `{}`", implied.functions.get(row)?.unmangled_name),
        "subobjects" => format!("subobject `{}`", implied.subobjects.get(row)?.name),
        _ => return None,
    })
}

/// How the differences in one part are reported.
#[derive(Clone, Copy)]
struct Comparison {
    rule: Rule,
    context: Context,
}

impl Comparison {
    fn finding(self, message: String) -> Finding {
        self.rule.finding(message).in_part(self.context.tag)
    }

    fn unreadable(self, error: &dxschema_runtime::Error) -> Finding {
        self.finding(format!("it cannot be compared with the module: {}", error.reason())).at(error.field())
    }

    /// Demands the same bytes. `subject` names a row of one of the implied model's lists.
    fn exactly<T: Part>(
        self,
        stored: &[u8],
        implied: &[u8],
        subject: impl Fn(&T, &str, usize) -> Option<String>,
    ) -> Result<Vec<Finding>, Error> {
        if stored == implied {
            return Ok(Vec::new());
        }
        let implied_model = T::decode(implied, self.context)?;
        let mut findings = match T::decode(stored, self.context) {
            Ok(model) => self.by_content(&model, &implied_model, |list, row| subject(&implied_model, list, row)),
            Err(error) => vec![self.unreadable(&error)],
        };
        if findings.is_empty() {
            let difference =
                match stored.iter().zip(implied).enumerate().find(|(_, (stored, implied))| stored != implied) {
                    Some((at, (stored, implied))) => {
                        format!("byte {at} is {stored:#04x} where DXC writes {implied:#04x}")
                    }
                    None => format!("it has {} bytes where DXC writes {}", stored.len(), implied.len()),
                };
            findings.push(self.finding(format!("the content is right, but not the layout: {difference}")));
        }
        Ok(findings)
    }

    fn by_content<T: Part>(
        self,
        stored: &T,
        implied: &T,
        subject: impl Fn(&str, usize) -> Option<String>,
    ) -> Vec<Finding> {
        let finding = |difference: Difference| {
            let subject = difference.row().and_then(|(list, row)| subject(list, row));
            let Difference { path, stored, implied } = &difference;
            let field = path.rsplit('.').next().unwrap_or_default().replace('_', " ");
            let subject = subject.as_deref().unwrap_or("it");
            self.finding(format!("{subject} has {field} {stored}, but the module implies {implied}"))
                .at(difference.path)
        };
        differences(stored, implied).into_iter().map(finding).collect()
    }
}
