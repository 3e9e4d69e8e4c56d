//! The parts that neither a driver nor dxv reads, but tools do.

use dxschema_dxil::{BitcodeError, Module};
use dxschema_runtime::container::PartType;

use super::{Checker, Content, rules};

impl Checker<'_> {
    pub(super) fn debug_parts(&mut self, content: Content) {
        for tag in [PartType::SRCI, PartType::PDBI] {
            if let Some(Err(error)) = self.container.part(tag).map(|part| part.decode_any()) {
                self.warn_of(tag, "the sources", error.reason());
            }
        }
        // Beside a DXIL program dxv reads it too, so there it is an error.
        if content == Content::Pdb
            && let Some(Err(error)) = self.bitcode(PartType::ILDB).map(Module::read)
        {
            self.warn_of(PartType::ILDB, "the program", error);
        }
        let has_reflection = match content {
            Content::Dxil => self.has(PartType::STAT) || self.has(PartType::ILDB),
            content => content == Content::Pdb,
        };
        if has_reflection
            && let Err(error) = self.reflection()
            && let (Some(tag), Some(fault)) = (error.part(), error.cause::<BitcodeError>())
        {
            self.warn_of(tag.into(), "the reflection", fault.to_string());
        }
    }

    fn warn_of(&mut self, tag: PartType, what: &str, reason: impl std::fmt::Display) {
        if !self.unreadable.contains(&tag.into()) {
            self.add(rules::DEBUG_PART_UNREADABLE.finding(format!("{what} cannot be read: {reason}")).in_part(tag));
            self.unreadable.push(tag.into());
        }
    }
}
