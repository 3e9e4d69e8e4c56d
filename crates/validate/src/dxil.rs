//! The checks of a container with a DXIL program: its module, and the other parts against that.

use dxschema_dxil::{BitcodeError, Module};
use dxschema_runtime::container::{HashFlags, PartType, ShaderHash};
use dxschema_runtime::md5;
use dxschema_runtime::program::{Program, ShaderKind};
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::semantics::{SignatureKind, SignaturePoint};

use super::{Checker, Report, agreement, code, module, rules};
use dxschema_reflect::analysed::Analysed;
use dxschema_reflect::metadata::Entry;

impl<'a> Checker<'a> {
    pub(super) fn dxil(&mut self, embedded: Option<&RootSignature>) {
        if let Some(bitcode) = self.bitcode(PartType::DXIL) {
            self.hash(bitcode);
        }
        let debug = self.module(PartType::ILDB);
        if let Some(analysed) = self.analysed {
            self.faults(PartType::DXIL, analysed.module.irregularities());
            return self.with_module(analysed, debug.as_ref(), embedded);
        }
        let Some(module) = self.module(PartType::DXIL) else { return };
        match Analysed::new(&module, Some(&self.container)) {
            Ok(analysed) => self.with_module(&analysed, debug.as_ref(), embedded),
            Err(error) => {
                let mut report = Report::default();
                module::report_flaws(&module, &[error], &mut report);
                self.findings.extend(report.finish(&module, debug.as_ref()));
                self.unreadable.push(PartType::DXIL.into());
            }
        }
    }

    fn with_module(&mut self, analysed: &Analysed<'_>, debug: Option<&Module>, embedded: Option<&RootSignature>) {
        let mut report = Report::default();
        self.program(analysed, &mut report);
        self.findings.extend(report.finish(analysed.module, debug));

        let metadata = &analysed.metadata;
        self.findings.extend(self.options.judge_model(metadata.shader_model));
        self.part_set(metadata.kind, &metadata.entries);
        let differences = agreement::check(&self.container, analysed).into_iter();
        self.findings.extend(differences.filter(|it| it.part.is_none_or(|tag| !self.unreadable.contains(&tag))));
        self.dxil_bindings(analysed, embedded);
        self.dxil_features(&analysed.survey);
    }

    fn program(&self, analysed: &Analysed<'_>, report: &mut Report) {
        let (metadata, is_well_formed) = (&analysed.metadata, code::verify(&analysed.analyses, report));
        let named = || self.reflection().as_ref().map_or(&[][..], |reflection| &reflection.bindings);
        module::check(analysed, &named, report);
        if is_well_formed && !metadata.is_offline() {
            code::check(analysed, report);
        }
    }

    /// Reads the module in a part, and reports what keeps DXC from reading it.
    fn module(&mut self, tag: PartType) -> Option<Module> {
        let module = Module::read(self.bitcode(tag)?);
        self.faults(tag, module.as_ref().map_or_else(std::slice::from_ref, Module::irregularities));
        module.inspect_err(|_| self.unreadable.push(tag.into())).ok()
    }

    fn faults(&mut self, tag: PartType, faults: &[BitcodeError]) {
        for fault in faults {
            self.add(rules::MODULE_MALFORMED.finding(fault.to_string()).in_part(tag).at("bitcode"));
        }
    }

    /// `None` if the part is absent, or has been reported as unreadable.
    pub(super) fn bitcode(&self, tag: PartType) -> Option<&'a [u8]> {
        Some(self.container.part(tag)?.view::<Program>().ok()?.bitcode)
    }

    fn hash(&mut self, bitcode: &[u8]) {
        let Ok(Some(hash)) = self.container.view::<ShaderHash>() else { return };
        if hash.flags.contains(HashFlags::INCLUDES_SOURCE) {
            return;
        }
        let (stored, computed) = (u128::from_be_bytes(hash.digest), u128::from_be_bytes(md5(bitcode)));
        if stored != computed && !dxschema_reflect::debug_info::has_origin(bitcode, hash.digest) {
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
