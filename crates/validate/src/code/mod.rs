//! The rules that look into functions. They are declared in `tables/code_*.toml`.
//!
//! | Folder or file | Its subject |
//! | --- | --- |
//! | `llvm` | What makes any LLVM module well-formed. All the rest may rely on it |
//! | `functions`, `types`, `flow` | Declarations and signatures, the types in memory, loops and recursion |
//! | `instructions`, `attachments` | LLVM's own instructions, and the metadata on them |
//! | `calls` | DXIL operations. Most of those rules are `Demand`s in the table of operations |

mod attachments;
mod calls;
mod chains;
mod context;
mod findings;
mod flow;
mod functions;
mod instructions;
mod llvm;
mod types;

use dxschema_dxil::analysis::Analyses;

use self::attachments::Attachments;
use self::calls::Calls;
use self::context::{Code, Site};
use self::findings::Findings;
use self::instructions::Instructions;
use self::types::Types;
use super::report::Report;
use dxschema_reflect::analysed::Analysed;

/// Checks that a module is well-formed LLVM. If it is not, nothing else should look into its bodies.
pub(super) fn verify(analyses: &Analyses<'_>, report: &mut Report) -> bool {
    let findings = Findings::new(analyses.module());
    llvm::verify(analyses, &findings);
    findings.finish(report)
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
    code.findings.finish(report);
}
