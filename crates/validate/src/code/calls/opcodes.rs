//! Whether a call is the operation that its opcode says, and whether its function may use that.

use std::collections::HashMap;

use dxschema_diagnostic::one_of;
use dxschema_dxil::FunctionId;
use dxschema_dxil::operation::{Call, Operation, Overloads, TypeClasses};
use dxschema_runtime::NameRef;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::shader_flags::ModuleFlags;
use dxschema_runtime::shader_models::Capability;

use super::Invocation;
use crate::code::context::{Code, Site};
use crate::code::functions::takes_opcode;
use crate::generated::code_calls as rules;

#[derive(Clone)]
enum Callee {
    Ordinary,
    /// It is named like the function of an operation, and no call has fitted it yet.
    Unchecked,
    /// It is the function of this operation's class for these types.
    Checked(Operation, Overloads),
}

pub(super) struct Opcodes {
    callees: Vec<Callee>,
    /// Who has each name. It is filled only once a function needs renaming.
    names: HashMap<Vec<u8>, FunctionId>,
}

impl Opcodes {
    pub fn new(code: &Code<'_>) -> Self {
        let callee = |index| {
            if takes_opcode(code.module, FunctionId::new(index)) { Callee::Unchecked } else { Callee::Ordinary }
        };
        Self { callees: (0..code.module.function_count()).map(callee).collect(), names: HashMap::new() }
    }

    /// The call, if it is to a known operation and has that operation's signature.
    #[inline]
    pub fn recognise<'m>(&mut self, site: Site<'_, 'm>, callee: FunctionId) -> Option<Call<'m>> {
        let (module, known) = (site.module, &self.callees[callee.index()]);
        if let Callee::Ordinary = known {
            return None;
        }
        let Some(call) = Call::of(module, &module[site.id]) else {
            site.report(rules::OPERAND_NOT_CONSTANT, "the opcode must be an integer constant");
            return None;
        };
        let operation = call.operation;
        let fits = match known {
            Callee::Checked(first, _) if *first == operation => true,
            Callee::Checked(first, types) if first.class() == operation.class() && !operation.is_experimental() => {
                types.len() == operation.overloads().len()
                    && operation.overloads().iter().zip(types).all(|(overload, &ty)| overload.allows(module, ty))
            }
            _ => false,
        };
        if !fits {
            self.callees[callee.index()] = Callee::Checked(operation, self.declaration(site, call)?);
        }
        Some(call)
    }

    /// The overload that the callee is, if it is declared as that must be.
    fn declaration(&mut self, site: Site<'_, '_>, Call { operation, function, .. }: Call<'_>) -> Option<Overloads> {
        let module = site.module;
        let refuse = |rule, message: String| {
            site.report(rule, message);
            None
        };
        if !operation.is_known() {
            return refuse(rules::OPCODE_UNKNOWN, format!("there is no operation {}", operation.0));
        }
        if operation.is_experimental() && !site.analysed.is_preview() {
            let model = site.metadata.shader_model;
            return refuse(
                rules::OPCODE_EXPERIMENTAL,
                format!("`{operation}` is experimental, but shader model {model} is not in preview"),
            );
        }
        let types = match operation.overloads_of(module, function) {
            Ok(types) => types,
            Err(error) => {
                let class = operation.function_name(module, &[]);
                if !matches!(module.name(function).0.strip_prefix(class.as_ref()), Some([] | [b'.', ..])) {
                    let message =
                        format!("`{operation}` must be called through an overload of `{}`", NameRef(class.as_ref()));
                    site.report(rules::OPCODE_IN_WRONG_FUNCTION, message);
                }
                return refuse(rules::OVERLOAD_UNKNOWN, error.to_string());
            }
        };
        let name = operation.function_name(module, &types);
        let name = NameRef(name.as_ref());
        let has_name = module.name(function) == name || self.may_rename(&site, operation, function, name);
        match (has_name, operation.fits(module, function, &types, site.precision)) {
            (true, true) => Some(types),
            (false, true) => {
                refuse(rules::OPCODE_IN_WRONG_FUNCTION, format!("`{operation}` must be called through `{name}`"))
            }
            (true, false) => {
                refuse(rules::OVERLOAD_MISDECLARED, format!("the function must be {}", signature(operation)))
            }
            (false, false) => refuse(
                rules::OPCODE_SIGNATURE_MISMATCH,
                format!("the opcode needs `{name}`, which is {}", signature(operation)),
            ),
        }
    }

    /// Linking renames structs. So DXC corrects a name that depends on one, unless another function has it.
    fn may_rename(&mut self, code: &Code<'_>, operation: Operation, function: FunctionId, name: NameRef<'_>) -> bool {
        let structs = TypeClasses::RECORD | TypeClasses::OBJECT;
        if !operation.overloads().iter().any(|overload| overload.types().intersects(structs)) {
            return false;
        }
        if self.names.is_empty() {
            self.names.extend(code.module.functions().map(|id| (code.module.name(id).0.to_vec(), id)));
        }
        *self.names.entry(name.0.to_vec()).or_insert(function) == function
    }
}

/// As the table has it, such as `` `Sin(opcode: I32, value: T) -> T` ``.
fn signature(operation: Operation) -> String {
    let operands: String =
        operation.operands().iter().map(|operand| format!(", {}: {}", operand.name, operand.ty)).collect();
    format!("`{operation}(opcode: I32{operands}) -> {}`", operation.result())
}

/// Whether the shader model and the stage have the operation. What only some of their functions lack is reported too.
#[inline]
pub(super) fn is_available(it: Invocation<'_, '_>) -> bool {
    let (operation, stages) = (it.call.operation, it.call.operation.stages());
    if let Some(model) = operation.model().filter(|&model| !it.has(model)) {
        it.needs(model, rules::OPERATION_UNAVAILABLE, &format!("`{operation}`"));
        return false;
    }
    if stages.is_empty() {
        return true;
    }
    if !stages.contains(&it.stage) {
        let name = |stage: &ShaderKind| stage.stage_name().unwrap_or("unknown");
        let (own, others) = (name(&it.stage), one_of(stages.iter().map(name)));
        it.report(rules::OPERATION_UNAVAILABLE, format!("`{operation}` is for {others} functions, not for {own} ones"));
        return false;
    }
    if it.metadata.kind.has_thread_group() && operation.implies().contains(ModuleFlags::USES_DERIVATIVES) {
        it.needs(Capability::GROUP_DERIVATIVES.since(), rules::OPERATION_MISPLACED, "a derivative in a thread group");
    }
    if it.stage == ShaderKind::NODE && !operation.launches().is_empty() {
        let launch = it
            .entry(it.function)
            .and_then(|entry| entry.point.node.as_ref())
            .map(|node| node.launch)
            .unwrap_or_default();
        if !operation.launches().contains(&launch) {
            let message =
                format!("`{operation}` needs a {} launch, but the node's is {launch}", one_of(operation.launches()));
            it.report(rules::OPERATION_LAUNCH_MISMATCH, message);
        }
    }
    true
}
