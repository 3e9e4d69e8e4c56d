//! The container around the parts: DXC's `IsValidDxilContainer`, and the digest.

use dxschema_runtime::container::{ContainerHeader, PartType};
use dxschema_runtime::{Container, DigestKind, Record, Tag};

use super::{Checker, rules};

/// The header and its table of offsets have these sizes.
const HEADER_SIZE: usize = 32;
const OFFSET_SIZE: usize = 4;

/// The code of an expression that an effect evaluates on the CPU.
const EFFECT_EXPRESSION: Tag = Tag(*b"FXLC");

/// What a container is for, which decides the checks that apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Dxil,
    /// A shader, library or effect.
    Fxc,
    /// A root signature, or signatures as `D3DGetBlobPart` gives them.
    Interface,
    Pdb,
    /// Parts that describe a program, without it.
    Nothing,
}

impl Content {
    pub fn of(container: &Container<'_>) -> Self {
        let types = || container.parts().map(|part| PartType::from(part.tag()));
        let is_fxc = |ty: PartType| {
            ty.holds_program() || [PartType::FX10, PartType::LIBH, EFFECT_EXPRESSION.into()].contains(&ty)
        };
        let is_interface = |ty: PartType| ty == PartType::RTS0 || ty.signature().is_some();
        let needs_program = |ty: PartType| ty.required_in_shader() || ty.required_in_library() || is_interface(ty);
        if container.part(PartType::DXIL).is_some() {
            Self::Dxil
        } else if types().any(is_fxc) {
            Self::Fxc
        } else if types().any(is_interface) && types().all(|ty| is_interface(ty) || ty.is_private()) {
            Self::Interface
        } else if types().any(PartType::is_debug) && !types().any(needs_program) {
            Self::Pdb
        } else {
            Self::Nothing
        }
    }
}

/// Whether a container holds debug information and no shader, as that of a PDB does.
pub fn is_debug_only(container: &Container<'_>) -> bool {
    Content::of(container) == Content::Pdb
}

impl Checker<'_> {
    pub(super) fn structure(&mut self, content: Content) {
        let container = self.container;
        if let Ok(header) = <ContainerHeader as Record>::decode(&container.bytes()[..HEADER_SIZE]) {
            self.findings.extend(header.check());
        }

        let mut end = HEADER_SIZE + OFFSET_SIZE * container.header().part_count as usize;
        for part in container.parts() {
            if part.offset() != end {
                let message = format!("it starts at offset {}, but what precedes it ends at {end}", part.offset());
                self.add(rules::CONTAINER_NOT_CONTIGUOUS.finding(message).in_part(part.tag()));
            }
            end = part.end();
        }
        let size = container.bytes().len();
        if end != size {
            let message = format!("the last part ends at offset {end}, but the header states a size of {size}");
            self.add(rules::CONTAINER_NOT_CONTIGUOUS.finding(message));
        }
        if let extra @ 1.. = container.trailing_bytes().len() {
            let message = format!("the file has {} bytes, but the header states {size}", size + extra);
            self.add(rules::CONTAINER_TRAILING_BYTES.finding(message));
        }
        if content == Content::Nothing {
            self.add(rules::CONTAINER_NO_PROGRAM.finding("the container has no DXIL, SHEX or SHDR part"));
        }
    }

    pub(super) fn digest(&mut self, content: Content) {
        let what = match self.container.digest_kind() {
            DigestKind::Retail | DigestKind::Debug => return,
            DigestKind::Wrong => {
                let message = "the digest does not match: the container was damaged, or edited and not signed again";
                return self.add(rules::DIGEST_WRONG.finding(message));
            }
            // DXC does not sign the container in a PDB.
            _ if self.options.allow_unsigned || content == Content::Pdb => return,
            DigestKind::Unsigned => "no digest",
            DigestKind::PreviewBypass => "the marker of a preview shader model in place of a digest",
            _ => "the bypass marker in place of a digest",
        };
        let message = format!("the container has {what}; sign it, or allow unsigned containers");
        self.add(rules::DIGEST_UNSIGNED.finding(message));
    }
}
