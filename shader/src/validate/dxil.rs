//! A DXIL program against the other parts: DXC's `ValidateDxilContainerParts`, and `HASH`.

use dxschema::container::{HashFlags, PartType, ShaderHash};
use dxschema::program::{Program, ShaderKind};
use dxschema::root_signature::RootSignature;
use dxschema::semantics::{SemanticKind, SignatureKind, SignaturePoint};
use dxschema::{Finding, md5};

use super::{Checker, agreement, rules};
use crate::BitcodeError;
use crate::analysed::Analysed;
use crate::elements::Element;
use crate::metadata::Entry;
use crate::signature::legality;
use dxschema_dxil::Module;

impl<'a> Checker<'a> {
    pub(super) fn dxil(&mut self, embedded: Option<&RootSignature>) {
        if let Some(Err(error)) = self.bitcode(PartType::ILDB).map(Module::read_declarations) {
            self.add(malformed(PartType::ILDB, &error));
            self.unreadable.push(PartType::ILDB.into());
        }
        let Some(bitcode) = self.bitcode(PartType::DXIL) else { return };
        self.hash(bitcode);
        let module = match Module::read(bitcode) {
            Ok(module) => module,
            Err(error) => return self.add(malformed(PartType::DXIL, &error)),
        };
        let analysed = match Analysed::new(&module, Some(&self.container)) {
            Ok(analysed) => analysed,
            Err(error) => return self.add(malformed(PartType::DXIL, &error.into())),
        };
        let metadata = &analysed.metadata;
        self.findings.extend(self.options.judge_model(metadata.shader_model));
        self.part_set(metadata.kind, &metadata.entries);
        for entry in &metadata.entries {
            let [_, outputs, _] = &entry.signatures;
            let partly_written = outputs.iter().filter_map(partly_written);
            for mut finding in legality::check_entry(metadata, entry).into_iter().chain(partly_written) {
                if metadata.kind == ShaderKind::LIBRARY {
                    finding.message = format!("in `{:.256}`, {}", entry.point.name, finding.message);
                }
                self.add(finding.in_part(PartType::DXIL));
            }
        }
        let is_new = |finding: &Finding| finding.part.is_none_or(|tag| !self.unreadable.contains(&tag));
        self.findings.extend(agreement::check(&self.container, &analysed).into_iter().filter(is_new));
        self.dxil_bindings(&analysed, embedded);
        self.dxil_features(&analysed.survey);
    }

    /// `None` if the part is absent, or has been reported as unreadable.
    fn bitcode(&self, tag: PartType) -> Option<&'a [u8]> {
        Some(self.container.part(tag)?.view::<Program>().ok()?.bitcode)
    }

    fn hash(&mut self, bitcode: &[u8]) {
        let Ok(Some(hash)) = self.container.view::<ShaderHash>() else { return };
        if hash.flags.contains(HashFlags::INCLUDES_SOURCE) {
            return;
        }
        let (stored, computed) = (u128::from_be_bytes(hash.digest), u128::from_be_bytes(md5(bitcode)));
        if stored != computed {
            let message = format!("the hash is {stored:032x}, but that of the bitcode is {computed:032x}");
            self.add(rules::HASH_MISMATCH.finding(message).in_part(PartType::HASH).at("digest"));
        }
    }

    fn part_set(&mut self, kind: ShaderKind, entries: &[Entry]) {
        let is_library = kind == ShaderKind::LIBRARY;
        let owner = if is_library { "a library" } else { "a shader" };
        let can_have_patch = SignaturePoint::of(kind, SignatureKind::PATCH_CONSTANT_OR_PRIMITIVE).is_some();
        let has_patch = can_have_patch && entries.iter().any(|entry| !entry.signatures[2].is_empty());
        for &ty in PartType::values() {
            let is_required = if is_library { ty.required_in_library() } else { ty.required_in_shader() };
            if (is_required || (ty == PartType::PSG1 && has_patch)) && !self.has(ty) {
                self.missing(ty, owner);
            }
        }
        for part in self.container.parts() {
            let place = match PartType::from(part.tag()) {
                ty if !ty.is_known() => "with an unknown tag",
                ty if !ty.validator_accepts() => "beside a DXIL program",
                ty if ty.shader_only() && is_library => "in a library",
                ty if ty.library_only() && !is_library => "outside a library",
                PartType::PSG1 if !can_have_patch => "outside a hull, domain or mesh shader",
                _ => continue,
            };
            let message = format!("DXC's validator refuses this part {place}; remove it");
            self.add(rules::PART_FORBIDDEN.finding(message).in_part(part.tag()));
        }
    }
}

fn malformed(tag: PartType, error: &BitcodeError) -> Finding {
    rules::MODULE_MALFORMED.finding(error.to_string()).in_part(tag).at("bitcode")
}

/// An empty mask says nothing: none is stored before validator 1.5.
fn partly_written(output: &Element) -> Option<Finding> {
    let (written, columns) = (output.usage_mask.0.count_ones(), u32::from(output.columns));
    let must_be_whole = ![SemanticKind::ARBITRARY, SemanticKind::TARGET].contains(&output.kind);
    (must_be_whole && (1..columns).contains(&written)).then(|| {
        let message = format!("only {written} of the {columns} components of `{}` are written", output.name);
        rules::OUTPUT_PARTLY_WRITTEN.finding(message)
    })
}
