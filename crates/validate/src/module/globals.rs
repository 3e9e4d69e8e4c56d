//! Global variables: which may be used, which must be, and how much group-shared memory an entry point takes.

use std::collections::BTreeSet;

use dxschema_dxil::{ConstantId, FunctionId, GlobalId, InstructionId, Linkage, TypeId, Value};
use dxschema_runtime::program::ShaderKind;

use super::entries::is_node;
use super::{Declarations, Report};
use crate::generated::module_rules as rules;
use dxschema_reflect::analysed::GROUP_SHARED;
use dxschema_reflect::mangling::unmangled;
use dxschema_reflect::metadata::Entry;

const GROUP_SHARED_BYTES: u64 = 32 << 10;
const MESH_GROUP_SHARED_BYTES: u64 = 28 << 10;

/// The global through which a library asks whether it runs in a helper lane.
const IS_HELPER: &[u8] = b"dx.ishelper";

impl Declarations<'_> {
    pub(super) fn globals(&self, report: &mut Report) {
        let module = self.module;
        if module.globals().len() == 0 {
            return;
        }
        let is_library = self.metadata.kind == ShaderKind::LIBRARY;
        let mut is_own = vec![false; module.global_count()];
        for id in module.globals() {
            let global = &module[id];
            is_own[id.index()] = global.address_space() == GROUP_SHARED
                || (global.address_space(), global.symbol.linkage) == (0, Linkage::INTERNAL)
                || (is_library && module.name(id).0 == IS_HELPER && global.ty() == TypeId::I32);
        }
        for resource in self.metadata.resources.iter().filter(|_| is_library) {
            if let Value::Global(id) = resource.symbol {
                is_own[id.index()] = true;
            }
        }
        self.external_uses(&is_own, report);
        self.unused_globals(is_own, report);
        self.group_shared(report);
    }

    /// As in DXC, a use inside a constant expression does not count.
    fn external_uses(&self, is_own: &[bool], report: &mut Report) {
        for function in self.module.functions() {
            if self.survey.functions[function.index()].globals.iter().all(|global| is_own[global.index()]) {
                continue;
            }
            for id in self.module[function].instructions() {
                self.module[id].for_each_value(|value| match value {
                    Value::Global(global) if !is_own[global.index()] => {
                        let message = format!("{} must be internal or group-shared to be used", self.global(global));
                        report.instruction(rules::GLOBAL_EXTERNAL, function, id, message);
                    }
                    _ => {}
                });
            }
        }
    }

    /// Any constant counts as a use, even one that nothing uses in turn.
    fn unused_globals(&self, mut is_unused: Vec<bool>, report: &mut Report) {
        let module = self.module;
        for global in self.survey.functions.iter().flat_map(|function| &function.globals) {
            is_unused[global.index()] = false;
        }
        if !is_unused.contains(&true) {
            return;
        }
        let mut mark = |value| {
            if let Value::Global(global) = value {
                is_unused[global.index()] = false;
            }
        };
        (0..module.constant_count()).for_each(|index| module[ConstantId::new(index)].for_each_value(&mut mark));
        module.globals().filter_map(|id| module[id].initializer).for_each(&mut mark);
        module.aliases().for_each(|id| mark(module[id].target));
        for id in module.globals().filter(|id| is_unused[id.index()]) {
            report.module(rules::GLOBAL_UNUSED, format!("nothing uses {}; remove it", self.global(id)));
        }
    }

    fn group_shared(&self, report: &mut Report) {
        let in_module = self.module.globals().map(|id| self.shared_size(id)).fold(0, u64::saturating_add);
        let mut patch_functions = BTreeSet::new();
        for entry in &self.metadata.entries {
            patch_functions.extend(entry.patch_constant_function.filter(|_| entry.point.stage == ShaderKind::HULL));
            if let Some(function) = entry.function.filter(|_| in_module > limit(entry).0) {
                self.within_limit(function, Some(entry), report);
            }
        }
        for function in patch_functions.into_iter().filter(|_| in_module > 0) {
            self.within_limit(function, None, report);
        }
    }

    /// Adds up the variables that an entry point or patch constant function reaches, and blames the one too many.
    fn within_limit(&self, root: FunctionId, entry: Option<&Entry>, report: &mut Report) {
        let (limit, is_declared) = entry.map_or((0, false), limit);
        let (mut functions, mut pending, mut globals) = (BTreeSet::from([root]), vec![root], BTreeSet::new());
        let (mut total, mut culprit) = (0_u64, None);
        while let Some(function) = pending.pop() {
            let needs = &self.survey.functions[function.index()];
            pending.extend(self.calls.callees(function).filter(|&callee| functions.insert(callee)));
            for &global in needs.globals.iter().filter(|&&global| globals.insert(global)) {
                total = total.saturating_add(self.shared_size(global));
                culprit = culprit.or(Some((function, global)).filter(|_| total > limit));
            }
        }
        let Some((function, global)) = culprit else { return };
        let (name, variable) = (unmangled(self.module.name(root)), self.global(global));
        let (rule, message) = if entry.is_some_and(|entry| entry.point.stage.has_thread_group()) {
            let rule = if is_declared { rules::GROUP_SHARED_LIMIT } else { rules::GROUP_SHARED_SIZE };
            let whose = if is_declared { "its own" } else { "the" };
            let uses = format!("`{name:.256}` uses {total} bytes of group-shared memory");
            (rule, format!("{uses}, but {whose} limit is {limit}; {variable} is the first that does not fit"))
        } else {
            (rules::GROUP_SHARED_STAGE, format!("{variable} is group-shared, but `{name:.256}` has no thread group"))
        };
        match self.first_use(function, global) {
            Some(id) => report.instruction(rule, function, id, message),
            None => report.function(rule, function, message),
        }
    }

    fn shared_size(&self, id: GlobalId) -> u64 {
        let global = &self.module[id];
        if global.address_space() == GROUP_SHARED { self.size_of(global.ty()) } else { 0 }
    }

    /// The first instruction with the global, or an address computed from it, as an operand.
    fn first_use(&self, function: FunctionId, global: GlobalId) -> Option<InstructionId> {
        let base = |value: &Value| self.module.definition(*value).filter(|_| value.is_constant())?.values().next();
        let reaches = |value| std::iter::successors(Some(value), base).any(|value| value == Value::Global(global));
        self.module[function].instructions().find(|&id| self.module[id].values().any(reaches))
    }

    fn global(&self, id: GlobalId) -> String {
        format!("the global `{:.256}`", unmangled(self.module.name(id)))
    }
}

/// The group-shared bytes that an entry point may use, and whether it says so itself. DXC reads that as signed.
fn limit(entry: &Entry) -> (u64, bool) {
    let point = &entry.point;
    match point.group_shared_limit.filter(|&bytes| i32::try_from(bytes).is_ok()) {
        Some(bytes) => (bytes.into(), true),
        None if point.stage == ShaderKind::MESH && !is_node(point) => (MESH_GROUP_SHARED_BYTES, false),
        None if point.stage.has_thread_group() || is_node(point) => (GROUP_SHARED_BYTES, false),
        None => (0, false),
    }
}
