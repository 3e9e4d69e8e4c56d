//! The root signatures of libraries, where each function has a global and a local one.

use std::collections::{BTreeMap, BTreeSet};

use dxschema_diagnostic::quoted;
use dxschema_reflect::associations::Associations;
use dxschema_reflect::reflect::{Function, Reflection};
use dxschema_runtime::container::PartType;
use dxschema_runtime::part::Context;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::subobjects::{Subobject, SubobjectKind};
use dxschema_runtime::{Finding, Part};

use super::bindings::{Binding, Coverage};
use super::check::{about, check_whole};
use super::direct3d::sampler_settings;
use super::entries::{Entry, entries, is_local};
use super::needs::{heap_flags, used_members};
use crate::generated::root_signature_rules as rules;

/// The root signature in a subobject, if it is of that kind.
pub fn decode(subobject: &Subobject) -> Option<dxschema_runtime::Result<RootSignature>> {
    let data = &subobject.content.as_root_signature()?.data;
    Some(RootSignature::decode(data, Context::nested(PartType::RTS0)))
}

pub struct Root {
    /// What messages call it.
    label: String,
    pub model: RootSignature,
}

/// A function, and the places of its root signatures in [`Libraries::roots`].
pub struct Export<'a> {
    pub library: usize,
    pub function: &'a Function,
    global: Option<usize>,
    pub local: Option<usize>,
}

/// The libraries of one state object.
pub struct Libraries<'a> {
    libraries: &'a [&'a Reflection],
    /// Each once, however many subobjects repeat it.
    pub roots: Vec<Root>,
    pub exports: Vec<Export<'a>>,
    /// What is wrong with the libraries' own root signatures, each on its own.
    flaws: Vec<Finding>,
}

impl<'a> Libraries<'a> {
    /// `named` is one that the host gives, which takes the place of the libraries' global or local ones.
    pub fn new(libraries: &'a [&'a Reflection], named: Option<&RootSignature>) -> Self {
        let mut all = Self { libraries, roots: Vec::new(), exports: Vec::new(), flaws: Vec::new() };
        let (associations, mut places) = (Associations::of(libraries), BTreeMap::new());
        for setting in &associations.settings {
            places.entry(setting.meaning).or_insert_with(|| all.add_subobject(setting.subobject));
        }
        let named = named.map(|root| {
            all.roots.push(Root { label: "the given root signature".to_owned(), model: root.clone() });
            (is_local(root), all.roots.len() - 1)
        });
        let named = |local| named.filter(|&(is_local, _)| is_local == local).map(|(_, place)| place);
        for (library, reflection) in libraries.iter().enumerate() {
            let mut of_entries = BTreeMap::new();
            for point in &reflection.entry_points {
                let label = || format!("the root signature of {}", quoted(&point.name));
                of_entries
                    .extend(point.root_signature.clone().map(|root| (&point.name, all.add(label(), root, false))));
            }
            for function in &reflection.functions {
                let stage = function.stage;
                let is_in_state_object = stage.is_ray_tracing() || stage == ShaderKind::NODE;
                let associated = |kind| places[&associations.applied(kind, library, function)?.setting.meaning];
                let own = || of_entries.get(&function.name).copied();
                let global = || associated(SubobjectKind::GLOBAL_ROOT_SIGNATURE).filter(|_| is_in_state_object);
                let local = named(true).or_else(|| associated(SubobjectKind::LOCAL_ROOT_SIGNATURE));
                let local = local.filter(|_| is_in_state_object || stage == ShaderKind::LIBRARY);
                all.exports.push(Export {
                    library,
                    function,
                    global: named(false).or_else(own).or_else(global),
                    local,
                });
            }
        }
        all
    }

    fn add_subobject(&mut self, subobject: &Subobject) -> Option<usize> {
        let label = format!("the root signature {}", quoted(subobject.name.as_bytes()));
        match decode(subobject)? {
            Ok(root) => Some(self.add(label, root, subobject.kind == SubobjectKind::LOCAL_ROOT_SIGNATURE)),
            Err(error) => {
                self.flaws.push(rules::ROOT_SUBOBJECT_UNREADABLE.finding(format!("{label} cannot be read: {error}")));
                None
            }
        }
    }

    fn add(&mut self, label: String, model: RootSignature, is_used_as_local: bool) -> usize {
        self.flaws.extend(check_whole(&model).into_iter().map(|finding| about(&label, finding)));
        if is_local(&model) != is_used_as_local {
            let problem = if is_used_as_local { "is local, but lacks" } else { "is global, but has" };
            self.flaws.push(rules::ROOT_LOCAL_MISUSED.finding(format!("{label} {problem} LOCAL_ROOT_SIGNATURE")));
        }
        self.roots.push(Root { label, model });
        self.roots.len() - 1
    }

    /// What is wrong with their own root signatures, and between each function and those that apply to it.
    pub fn check(&self) -> Vec<Finding> {
        [self.flaws.clone(), self.local_samplers(), self.check_exports()].concat()
    }

    /// Only what is wrong between each function and its root signatures.
    pub fn check_exports(&self) -> Vec<Finding> {
        let (mut findings, mut coverages) = (Vec::new(), BTreeMap::new());
        // Functions share most of their bindings and root signatures, and each fault is reported once.
        let (mut pairs, mut uses) = (BTreeSet::new(), BTreeSet::new());
        for &Export { library, function, global, local } in &self.exports {
            let stage = if function.stage.is_ray_tracing() { ShaderKind::LIBRARY } else { function.stage };
            for root in global.into_iter().chain(local) {
                coverages.entry((root, stage)).or_insert_with(|| Coverage::new(&self.roots[root].model, stage));
            }
            let [global_coverage, local_coverage] = [global, local].map(|root| coverages.get(&(root?, stage)));
            let of_function = |finding| about(&quoted(&function.name), finding);
            if let (Some(global), Some(local), Some(coverage)) = (global, local, global_coverage)
                && pairs.insert((global, local))
            {
                findings.extend(self.overlaps(global, coverage, local).into_iter().map(of_function));
            }
            if let Some(global) = global {
                findings.extend(heap_flags(&self.roots[global].model, function.features).map(of_function));
            }
            let shader = self.libraries[library];
            for &at in function.bindings.iter().filter(|&&at| uses.insert((library, at, global, local, stage))) {
                let Some(binding) = shader.bindings.get(at).and_then(Binding::of) else { continue };
                // Without a global root signature, the host has yet to give one.
                let Some(coverage) = local_coverage.filter(|it| it.touches(&binding)).or(global_coverage) else {
                    continue;
                };
                let uncovered = coverage.check(&binding).or_else(|| coverage.check_denial(&binding));
                let uncovered = uncovered.map(|finding| rules::ROOT_LIBRARY_BINDING_UNCOVERED.finding(finding.message));
                let too_few = || coverage.check_constants(&binding, || used_members(shader, &shader.bindings[at]));
                findings.extend(uncovered.or_else(too_few).map(of_function));
            }
        }
        findings
    }

    fn overlaps(&self, global: usize, coverage: &Coverage<'_>, local: usize) -> Vec<Finding> {
        let (global, local) = (&self.roots[global], &self.roots[local]);
        let overlap = |Entry { registers, place, .. }| {
            let other = coverage.overlapping(registers)?;
            Some(rules::ROOT_LOCAL_OVERLAP.finding(format!(
                "{place} of {} ({registers}) overlaps {} of {} ({}); bind each register in only one of the two",
                local.label, other.place, global.label, other.registers
            )))
        };
        entries(&local.model).into_iter().filter_map(overlap).collect()
    }

    fn local_samplers(&self) -> Vec<Finding> {
        let (mut findings, mut first) = (Vec::new(), BTreeMap::new());
        for root in self.roots.iter().filter(|root| is_local(&root.model)) {
            for sampler in &root.model.static_samplers {
                let (register, space) = (sampler.register, sampler.space);
                let &mut (earlier, own) = first.entry((space, register)).or_insert((root, sampler));
                if sampler_settings(own) != sampler_settings(sampler) {
                    findings.push(rules::ROOT_LOCAL_SAMPLERS_DIFFER.finding(format!(
                        "{} and {} define the static sampler s{register} in space {space} differently; make them alike, \
                         or use two registers",
                        earlier.label, root.label
                    )));
                }
            }
        }
        findings
    }
}
