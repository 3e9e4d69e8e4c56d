//! Loops and recursion. A GPU must be able to see how each ends.

use dxschema_dxil::verify::At;
use dxschema_dxil::{FunctionId, Value};

use super::context::Code;
use crate::generated::code_functions as rules;

pub(super) fn check(code: &Code<'_>) {
    let (module, findings) = (code.module, &code.findings);
    let bodies = module.functions().filter(|&function| module[function].is_defined());
    let last = bodies.clone().next_back();
    for function in bodies.filter(|&function| module[function].blocks.len() > 1) {
        let (at, name) = (At::Function(function), |block| findings.block(function, block));
        if let Some((from, to)) = code.analyses.irreducible_edge(function) {
            let rule = if Some(function) == last { rules::FLOW_IRREDUCIBLE } else { rules::FLOW_IRREDUCIBLE_UNCHECKED };
            findings.add(
                rule,
                at,
                format!("{} goes back to {}, which is not the only way into their cycle", name(from), name(to)),
            );
        }
        for endless in code.analyses.outermost_loops(function).iter().filter(|found| !found.has_exit) {
            findings.add(
                rules::FLOW_ENDLESS_LOOP,
                at,
                format!("no branch leaves the loop that starts at {}", name(endless.header)),
            );
        }
    }

    let patch_constants = code.metadata.entries.iter().filter_map(|entry| entry.patch_constant_function);
    let roots = roots(code).into_iter().chain(patch_constants.filter(|_| !code.is_library));
    if let Some((caller, callee)) = code.analysed.calls.recursion(roots) {
        let message = format!(
            "it calls `{}`, which leads back to it",
            dxschema_reflect::mangling::unmangled(module.name(callee))
        );
        findings.add(rules::FLOW_RECURSION, At::Function(caller), message);
    }
}

/// Where running starts: in a shader's entry point, or in all that can be called from outside a library.
pub(super) fn roots(code: &Code<'_>) -> Vec<FunctionId> {
    let module = code.module;
    if let Some(entry) = code.metadata.entries.first().and_then(|entry| entry.function).filter(|_| !code.is_library) {
        return vec![entry];
    }
    let is_exposed = |function: FunctionId| {
        let calls_it = |user| {
            module
                .definition(user)
                .and_then(|user| user.as_call())
                .is_some_and(|(_, arguments)| !arguments.contains(&Value::Function(function)))
        };
        !module[function].symbol.linkage.is_local() || !code.analyses.uses().users(function).all(calls_it)
    };
    module.functions().filter(|&function| module[function].is_defined() && is_exposed(function)).collect()
}
