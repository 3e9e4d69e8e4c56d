//! The calls that a mesh or amplification shader makes exactly once, and the payload between the two.

use dxschema_dxil::analysis::Dominators;
use dxschema_dxil::operation::Operation;
use dxschema_dxil::verify::At;
use dxschema_dxil::{BlockId, FunctionId, InstructionId, TypeId, op};
use dxschema_runtime::program::ShaderKind;

use super::Invocation;
use crate::code::context::Code;
use crate::generated::code_calls as rules;

const MAX_PAYLOAD: u64 = 16 << 10;

/// The calls in one function. Of those that may not be repeated, the last counts.
#[derive(Default)]
pub(super) struct MeshCalls {
    counts: Option<InstructionId>,
    outputs: Vec<InstructionId>,
    payload: Option<InstructionId>,
    /// With the type of its pointer to the payload.
    dispatch: Option<(InstructionId, TypeId)>,
}

impl MeshCalls {
    #[inline]
    pub fn note(&mut self, it: Invocation<'_, '_>) {
        let (is_repeated, rule) = match it.call.operation {
            Operation::SET_MESH_OUTPUT_COUNTS => (self.counts.replace(it.id).is_some(), rules::MESH_COUNTS_REPEATED),
            Operation::GET_MESH_PAYLOAD => (self.payload.replace(it.id).is_some(), rules::MESH_PAYLOAD_REPEATED),
            Operation::DISPATCH_MESH => {
                let Some(op::DispatchMesh { payload, .. }) = it.call.view() else { return };
                (self.dispatch.replace((it.id, it.module.type_of(payload))).is_some(), rules::DISPATCH_NOT_ONCE)
            }
            Operation::STORE_VERTEX_OUTPUT | Operation::STORE_PRIMITIVE_OUTPUT | Operation::EMIT_INDICES => {
                return self.outputs.push(it.id);
            }
            _ => return,
        };
        if is_repeated {
            it.report(rule, format!("the function has another call to `{}`, but may have only one", it.call.operation));
        }
    }

    pub fn check(self, code: &Code<'_>, function: FunctionId) {
        let Some(point) = code.entry(function).map(|entry| &entry.point) else { return };
        let declared = point.payload_size.unwrap_or(0).into();
        match point.stage {
            ShaderKind::MESH => self.mesh(code, function, declared),
            ShaderKind::AMPLIFICATION => self.amplification(code, function, declared),
            _ => {}
        }
    }

    /// DXC compares blocks, so an output may precede the counts within one.
    fn mesh(self, code: &Code<'_>, function: FunctionId, declared: u64) {
        let report = |rule, id, message: &str| code.findings.add(rule, At::Instruction(function, id), message);
        for output in self.outputs {
            match self.counts {
                None => report(
                    rules::MESH_COUNTS_MISSING,
                    output,
                    "it writes an output, but nothing calls `SetMeshOutputCounts`",
                ),
                Some(counts)
                    if !code.analyses.dominators(function).dominates(block(code, counts), block(code, output)) =>
                {
                    report(
                        rules::MESH_COUNTS_TOO_LATE,
                        output,
                        "it can be reached without passing `SetMeshOutputCounts`",
                    );
                }
                Some(_) => {}
            }
        }
        let Some(call) = self.payload else { return };
        let size = payload_size(code, code.module.type_of(call));
        if declared < size {
            report(
                rules::MESH_PAYLOAD_UNDERDECLARED,
                call,
                &format!("the payload has {size} bytes, but the entry point declares {declared}"),
            );
        }
        if declared > MAX_PAYLOAD {
            report(
                rules::MESH_PAYLOAD_TOO_LARGE,
                call,
                &format!("the entry point declares a payload of {declared} bytes, but the limit is {MAX_PAYLOAD}"),
            );
        }
    }

    fn amplification(self, code: &Code<'_>, function: FunctionId, declared: u64) {
        let Some((call, pointer)) = self.dispatch else {
            return code.findings.add(rules::DISPATCH_NOT_ONCE, At::Function(function), "it must call `DispatchMesh`");
        };
        let report = |rule, message: String| code.findings.add(rule, At::Instruction(function, call), message);
        if !Dominators::post(code.analyses.flow(function)).dominates(block(code, call), BlockId::default()) {
            report(rules::DISPATCH_CONDITIONAL, "the function can return without passing this call".into());
        }
        let size = payload_size(code, pointer);
        let rule = if declared < code.layout().size_of(pointer) {
            Some(rules::DISPATCH_PAYLOAD_UNDERDECLARED)
        } else {
            (declared < size).then_some(rules::DISPATCH_PAYLOAD_UNDERDECLARED_UNCHECKED)
        };
        if let Some(rule) = rule {
            report(rule, format!("the payload has {size} bytes, but the entry point declares {declared}"));
        }
        if size.max(declared) > MAX_PAYLOAD {
            report(
                rules::DISPATCH_PAYLOAD_TOO_LARGE,
                format!("the payload has {size} bytes and is declared with {declared}, but the limit is {MAX_PAYLOAD}"),
            );
        }
    }
}

fn block(code: &Code<'_>, instruction: InstructionId) -> BlockId {
    code.analyses.position(instruction).map(|position| position.block).unwrap_or_default()
}

fn payload_size(code: &Code<'_>, pointer: TypeId) -> u64 {
    code.module[pointer].pointee().map_or(0, |payload| code.layout().size_of(payload))
}
