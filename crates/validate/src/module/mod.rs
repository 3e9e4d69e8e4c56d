//! The rules about what a module declares. Those about its function bodies are in `code`.
//!
//! A rule that looks at one record is a row of `tables/*_rules.toml`, and the file here only fills that record in.

mod annotations;
mod calls;
mod cbuffers;
mod data_layout;
mod elements;
mod entries;
mod globals;
mod resources;
mod signatures;
mod spans;
mod versions;

use std::cell::OnceCell;

use dxschema_dxil::analysis::CallGraph;
use dxschema_dxil::dx::{self, Reader};
use dxschema_dxil::{DataLayout, FunctionId, Module, Printer, TypeId};

use super::Report;
use crate::generated::module_rules as rules;
use dxschema_reflect::analysed::{Analysed, Survey};
use dxschema_reflect::interface::Binding;
use dxschema_reflect::metadata::annotations::Annotations;
use dxschema_reflect::metadata::{Entry, Metadata};

/// What the rules of this folder share.
struct Declarations<'a> {
    module: &'a Module,
    metadata: &'a Metadata,
    survey: &'a Survey,
    calls: &'a CallGraph,
    layout: OnceCell<DataLayout<'a>>,
    /// The bindings as reflection has them, with the names that DXC moves out of the module.
    named: &'a dyn Fn() -> &'a [Binding],
}

/// Checks all but the bodies. `named` gives the bindings with their names, and is only called for a finding.
pub(super) fn check<'a>(analysed: &'a Analysed<'a>, named: &'a dyn Fn() -> &'a [Binding], report: &mut Report) {
    let Analysed { module, metadata, survey, calls, .. } = analysed;
    let subject = Declarations { module, metadata, survey, calls, layout: OnceCell::new(), named };
    let reader = Reader::new(module);
    let annotations = Annotations::read(&reader).and_then(|all| annotations::check(&all, metadata).map(|()| all));
    let flaws = [&metadata.flaws[..], &reader.take_flaws(), annotations.as_ref().err().cloned().as_slice()].concat();
    report_flaws(module, &flaws, report);

    data_layout::check(&module.data_layout, report);
    subject.versions(&reader, report);
    for (function, entry) in subject.entries(report) {
        subject.entry(function, entry, report);
        subject.signatures(function, entry, report);
        subject.compatibility(function, entry, report);
    }
    report.extend(None, metadata.stray_wave_sizes.iter().flat_map(|tags| subject.wave_size_tags(tags)));
    subject.globals(report);
    subject.resources(report);
    subject.cbuffers(annotations.as_ref().ok(), report);
}

/// Reports what keeps DXC from loading the metadata, each with its node as the listing prints it.
pub(super) fn report_flaws(module: &Module, flaws: &[dx::Error], report: &mut Report) {
    let mut printer = None;
    for flaw in flaws {
        let rule = if flaw.is_unknown_tag() { rules::METADATA_UNKNOWN_TAG } else { rules::METADATA_SHAPE };
        let node = flaw.node().map(|node| printer.get_or_insert_with(|| Printer::new(module)).metadata(node));
        report.module(rule, node.map_or_else(|| flaw.to_string(), |node| format!("{flaw}: `{node:.200}`")));
    }
}

impl<'a> Declarations<'a> {
    fn size_of(&self, ty: TypeId) -> u64 {
        self.layout.get_or_init(|| DataLayout::new(self.module)).size_of(ty)
    }

    /// The entry points with their functions. Of several records for one function, DXC keeps the last.
    fn entries(&self, report: &mut Report) -> Vec<(FunctionId, &'a Entry)> {
        let own = |(index, entry): (usize, &'a Entry)| {
            let Some(function) = entry.function else {
                report.module(crate::generated::entry_rules::ENTRY_WITHOUT_FUNCTION, "the entry point has no function");
                return None;
            };
            (self.survey.functions[function.index()].entry == Some(index)).then_some((function, entry))
        };
        self.metadata.entries.iter().enumerate().filter_map(own).collect()
    }
}
