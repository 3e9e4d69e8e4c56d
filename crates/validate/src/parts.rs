//! Each part on its own.

use std::collections::BTreeSet;

use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Error, RawPart};

use super::policy::as_warning;
use super::{Checker, Content, rules};

/// The parts that only repeat what a DXIL module says. It is an error if they differ from it, and the module's own rules
/// judge the values. So an odd value in one of them, such as a geometry shader's missing input, is only a warning.
const ECHOES: [PartType; 4] = [PartType::PSV0, PartType::ISG1, PartType::OSG1, PartType::PSG1];

impl Checker<'_> {
    pub(super) fn parts(&mut self, content: Content) {
        let mut seen = BTreeSet::new();
        for part in self.container.parts() {
            let (tag, ty) = (part.tag(), PartType::from(part.tag()));
            // An FXC library has a part per function, and a function has one per stage of feature level 9.
            let may_repeat = ty == PartType::LIBF || (ty == PartType::AON9 && self.has(PartType::LFS0));
            if !seen.insert(tag) && !may_repeat {
                let message = format!("the tag occurs again at offset {}; keep one such part", part.offset());
                self.add(rules::PART_REPEATED.finding(message).in_part(tag));
                continue;
            }
            if !ty.is_known() && content != Content::Dxil {
                self.add(rules::PART_UNKNOWN.finding("the tag is unknown, so the part is not checked").in_part(tag));
            }
            match part.check() {
                Ok(findings) if content == Content::Dxil && ECHOES.contains(&ty) => {
                    self.findings.extend(findings.into_iter().map(as_warning));
                }
                // Its findings come with those that span its records.
                Ok(_) if ty == PartType::RTS0 => {}
                Ok(findings) => self.findings.extend(findings),
                Err(error) => self.unreadable_part(part, &error),
            }
            if [PartType::DXIL, PartType::ILDB].contains(&ty) {
                self.program_size(part);
            }
        }
    }

    fn unreadable_part(&mut self, part: RawPart<'_>, error: &Error) {
        let place = error.offset().map(|offset| format!(" (at offset {offset})")).unwrap_or_default();
        let finding = rules::PART_UNREADABLE.finding(format!("{}{place}", error.reason()));
        self.add(finding.in_part(part.tag()).at(error.field()));
        self.unreadable.push(part.tag());
    }

    fn program_size(&mut self, part: RawPart<'_>) {
        let Ok(program) = part.view::<Program>() else { return };
        let (stated, size) = (u64::from(program.size_in_words) * 4, part.data().len() as u64);
        if stated > size {
            let message = format!("the program states a size of {stated} bytes, but its part has {size}");
            self.add(rules::PROGRAM_SIZE_TOO_LARGE.finding(message).in_part(part.tag()).at("size_in_words"));
        }
    }

    pub(super) fn missing(&mut self, ty: PartType, owner: &str) {
        let description = ty.description().unwrap_or_default().to_lowercase();
        self.add(rules::PART_MISSING.finding(format!("{owner} needs the part {ty} ({description})")));
    }
}
