//! Puts together what the functions and the declarations of a module need.

use dxschema_dxil::analysis::CallGraph;
use dxschema_dxil::{FunctionId, GlobalId, Module};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::shader_flags::ModuleFlags;
use dxschema_runtime::shader_models::Capability;

use super::cause::Evidence;
use super::scan::{Scan, Scanner};
use super::target::Target;
use super::{Cause, declarations, flags_where};
use crate::mangling::unmangled;
use crate::metadata::{Entry, Metadata};
use crate::propagation::propagate;
use crate::validator::Behaviour;

/// All that the analysis learns, part of which only `RDAT` and `PSV0` record.
#[derive(Clone)]
pub struct Survey {
    pub flags: ModuleFlags,
    /// In the order of their bits.
    pub causes: Vec<Cause>,
    /// One for each function, at the index of its id. Those without a body need nothing.
    pub functions: Vec<FunctionSurvey>,
    /// For each of the module's resources, whether a 64-bit atomic acts on it.
    pub used_by_atomic64: Vec<bool>,
}

#[derive(Clone, Default)]
pub struct FunctionSurvey {
    /// An index into the metadata's entries.
    pub entry: Option<usize>,
    pub own: ModuleFlags,
    pub combined: ModuleFlags,
    pub target: Target,
    /// Sorted.
    pub globals: Vec<GlobalId>,
}

impl Survey {
    /// `tier_1_1_subobject` names a subobject that needs ray tracing tier 1.1, if the library has one.
    pub fn new(module: &Module, metadata: &Metadata, calls: &CallGraph, tier_1_1_subobject: Option<&str>) -> Self {
        let validator = metadata.validator;
        let mut scanner = Scanner::new(module, metadata);
        let mut functions = vec![FunctionSurvey::default(); module.function_count()];
        for (index, entry) in metadata.entries.iter().enumerate() {
            if let Some(function) = entry.function {
                functions[function.index()].entry = Some(index);
            }
        }

        let shared = declarations::of_every_function(metadata, tier_1_1_subobject);
        let mut unset = flags_where(|flag| flag.validator().is_some_and(|first| !validator.reaches(first)));
        if !declarations::may_promise_no_aliasing(metadata) {
            unset |= ModuleFlags::RES_MAY_NOT_ALIAS;
        }
        let mut evidence = Evidence::default();
        let defined = || module.functions().filter(|&function| module[function].is_defined());
        for function in defined() {
            let entry = functions[function.index()].entry;
            let Scan { evidence: mut own, globals, target } = scanner.scan(function);
            if let Some(entry) = entry {
                add_entry(&mut own, &metadata.entries[entry], metadata);
            }
            own.remove(unset);
            evidence.absorb(&own, || unmangled(module.name(function)).to_string());
            let own = own.flags() | shared.flags();
            functions[function.index()] = FunctionSurvey { entry, own, combined: own, target, globals };
        }
        if validator.has(Behaviour::CALLERS_INHERIT) && defined().nth(1).is_some() {
            combine(&mut functions, calls);
        }

        let mut derives_in_mesh = is_mesh_stage(metadata.kind);
        for function in defined() {
            let function = &mut functions[function.index()];
            let point = function.entry.map(|entry| &metadata.entries[entry].point);
            let kind = point.map_or(ShaderKind::LIBRARY, |point| point.stage);
            if is_mesh_stage(kind) && function.combined.contains(ModuleFlags::USES_DERIVATIVES) {
                function.combined |= ModuleFlags::DERIVATIVES_IN_MESH_AND_AMP_SHADERS;
                derives_in_mesh = true;
            }
            function.target.finish(kind, function.combined, validator);
            if let Some(size) =
                point.and_then(|point| point.wave_size).filter(|_| validator.has(Behaviour::MODEL_BY_EVERYTHING))
            {
                function.target.raise(if size.max > size.min {
                    Capability::WAVE_SIZE_RANGE
                } else {
                    Capability::WAVE_SIZE
                });
            }
        }
        if derives_in_mesh {
            evidence.follow(ModuleFlags::USES_DERIVATIVES, ModuleFlags::DERIVATIVES_IN_MESH_AND_AMP_SHADERS);
        }
        evidence.remove(flags_where(ModuleFlags::per_function));
        // A library of subobjects alone has no function to take flags from.
        let has_function = defined().next().is_some();
        evidence.absorb(&shared, String::new);
        if !has_function {
            evidence.remove(flags_where(|flag| !flag.is_option()));
        }
        declarations::add_resources(&mut evidence, metadata);

        let used_by_atomic64 = scanner.used_by_atomic64;
        Self { flags: evidence.flags(), causes: evidence.into_causes(), functions, used_by_atomic64 }
    }
}

fn is_mesh_stage(kind: ShaderKind) -> bool {
    matches!(kind, ShaderKind::MESH | ShaderKind::AMPLIFICATION)
}

fn add_entry(evidence: &mut Evidence, entry: &Entry, metadata: &Metadata) {
    let validator = metadata.validator;
    declarations::add_signatures(evidence, entry, validator);
    // Before 1.8 DXC went by the module's profile, and so missed the entry points of a library.
    if is_mesh_stage(if validator.has(Behaviour::DERIVATIVES_BY_ENTRY_POINT) {
        entry.point.stage
    } else {
        metadata.kind
    }) {
        evidence.follow(ModuleFlags::USES_DERIVATIVES, ModuleFlags::DERIVATIVES_IN_MESH_AND_AMP_SHADERS);
    }
}

fn combine(functions: &mut [FunctionSurvey], calls: &CallGraph) {
    let callers = |callee| calls.callers(FunctionId::new(callee)).map(FunctionId::index);
    let mut needs: Vec<_> = functions.iter().map(|function| (function.own, function.target)).collect();
    propagate(&mut needs, callers, |caller, callee| (caller.0 | callee.0, caller.1.and(callee.1)));
    for (function, needs) in functions.iter_mut().zip(needs) {
        (function.combined, function.target) = needs;
    }
}
