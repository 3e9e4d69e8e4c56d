//! The rules that look into functions. They are declared in `tables/code_*.toml`.
//!
//! | Folder or file | Its subject |
//! | --- | --- |
//! | `functions`, `types`, `flow` | Declarations and signatures, the types in memory, loops and recursion |
//! | `instructions`, `attachments` | LLVM's own instructions, and the metadata on them |
//! | `calls` | DXIL operations. Most of those rules are `Demand`s in the table of operations |

mod attachments;
mod calls;
mod context;
mod flow;
mod functions;
mod instructions;
mod types;

use dxschema_dxil::analysis::Analyses;
use dxschema_dxil::verify::{self, Findings};

use self::attachments::Attachments;
use self::calls::Calls;
use self::context::{Code, Site};
use self::instructions::Instructions;
use self::types::Types;
use super::report::Report;
use dxschema_reflect::analysed::Analysed;

/// Checks that a module is well-formed LLVM. If it is not, nothing else should look into its bodies.
pub(super) fn verify(analyses: &Analyses<'_>, report: &mut Report) -> bool {
    let findings = Findings::new(analyses.module());
    verify::check(analyses, &findings);
    let is_well_formed = findings.count() == 0;
    report.code(findings);
    is_well_formed
}

/// Checks the functions of a module that has passed [`verify`].
pub(super) fn check(analysed: &Analysed<'_>, report: &mut Report) {
    let code = Code::new(analysed);
    let module = code.module;
    let mut types = Types::new(&code);
    types.globals();
    functions::check(&code);
    flow::check(&code);

    let (mut calls, mut attachments) = (Calls::new(&code), Attachments::default());
    let mut instructions = Instructions::new(types);
    for function in module.functions().filter(|&function| module[function].is_defined()) {
        let stage = code.stage(function);
        for id in module[function].instructions() {
            let site = Site { code: &code, function, id, stage };
            if !module.attachments(id).is_empty() {
                attachments.check(site);
            }
            match module[id].as_call() {
                Some((callee, _)) => calls.check(site, callee),
                None => instructions.check(site),
            }
        }
        calls.end_function(function);
    }
    calls.finish();
    report.code(code.findings);
}
