//! Calls to DXIL operations.
//!
//! A call must fit its row in the table of operations, be in a stage and model that have it, and meet the row's
//! demands on each operand. The row's `check` then names the rules that relate operands to each other.

mod barriers;
mod buffers;
mod demands;
mod dimensions;
mod handles;
mod matrices;
mod mesh;
mod opcodes;
mod records;
mod signatures;
mod textures;

use std::ops::Deref;

use dxschema_dxil::operation::{Call, Check, Operation, ResourceProperties};
use dxschema_dxil::{FunctionId, InstructionId, TypeId, Value};
use dxschema_runtime::Rule;

use self::buffers::Counters;
use self::dimensions::Dimensions;
use self::handles::Handles;
use self::matrices::Matrices;
use self::mesh::MeshCalls;
use self::opcodes::Opcodes;
use self::signatures::Signatures;
use super::context::{Code, Site, since};
use crate::generated::code_calls as rules;

/// `RAY_FLAG_FORCE_OMM_2_STATE` and `RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS`.
const FORCE_TWO_STATES: u64 = 0x400;
const ALLOW_MICROMAPS: u64 = 1;

/// What the rules remember from call to call.
pub(super) struct Calls<'c, 'm> {
    code: &'c Code<'m>,
    opcodes: Opcodes,
    handles: Handles,
    matrices: Matrices<'m>,
    counters: Counters,
    dimensions: Dimensions,
    signatures: Signatures,
    /// Of the current function.
    mesh: MeshCalls,
    /// The calls to `OutputComplete` in the current function, with their handles.
    completions: Vec<(Value, InstructionId)>,
}

/// A call that has the signature of its operation, at the [`Site`] that it derefs to.
#[derive(Clone, Copy)]
struct Invocation<'c, 'm> {
    site: Site<'c, 'm>,
    call: Call<'m>,
    /// What its first operand refers to, if that is a handle with a known origin.
    resource: Option<ResourceProperties>,
}

impl<'c, 'm> Calls<'c, 'm> {
    pub fn new(code: &'c Code<'m>) -> Self {
        Self {
            code,
            opcodes: Opcodes::new(code),
            handles: Handles::new(code),
            matrices: Matrices::new(code),
            counters: Counters::default(),
            dimensions: Dimensions::default(),
            signatures: Signatures::new(code),
            mesh: MeshCalls::default(),
            completions: Vec::new(),
        }
    }

    /// Any direct call. One to another function than an operation's has no rules.
    pub fn check(&mut self, site: Site<'c, 'm>, callee: FunctionId) {
        let Some(call) = self.opcodes.recognise(site, callee) else { return };
        let mut it = Invocation { site, call, resource: None };
        self.mesh.note(it);
        if !opcodes::is_available(it) {
            return;
        }
        it.resource = demands::check(it, &self.handles, &self.matrices);
        if let Some(check) = call.operation.check() {
            self.check_family(it, check);
        }
        if let (Operation::OUTPUT_COMPLETE, &[handle]) = (call.operation, call.arguments) {
            self.completions.push((handle, site.id));
        }
    }

    pub fn end_function(&mut self, function: FunctionId) {
        std::mem::take(&mut self.mesh).check(self.code, function);
        records::check(self.code, function, std::mem::take(&mut self.completions));
    }

    pub fn finish(self) {
        self.signatures.check_outputs(self.code);
    }

    fn check_family(&mut self, it: Invocation<'_, '_>, check: Check) {
        let (module, arguments) = (it.module, it.call.arguments);
        match check {
            Check::HANDLE | Check::ANNOTATION => handles::creation(it),
            Check::SAMPLE => textures::sample(it),
            Check::GATHER => textures::gather(it),
            Check::LEVEL => textures::level(it),
            Check::TEXTURE_LOAD => textures::load(it),
            Check::TEXTURE_STORE => buffers::mask(it, true),
            Check::BUFFER_LOAD => buffers::access(it, module[module.type_of(it.id)].member(0)),
            Check::BUFFER_STORE => buffers::store(it),
            Check::CONSTANT_LOAD => buffers::constants(it),
            Check::STATUS => buffers::status(it),
            Check::COUNTER => self.counters.check(it),
            Check::DIMENSIONS => self.dimensions.check(it),
            Check::BARRIER => barriers::check(it),
            Check::SIGNATURE => self.signatures.access(it),
            Check::MATRIX => self.matrices.check(it),
            Check::ATOMIC if module.type_of(it.id) == TypeId::I64 => {
                it.needs(since::WIDE_ATOMICS, rules::OPERATION_MISPLACED, "a 64-bit atomic");
            }
            Check::CLASSIFICATION if module.scalar_type(module.type_of(arguments[0])) == TypeId::HALF => {
                it.needs(since::HALF_CLASSES, rules::HALF_CLASSIFIED_TOO_EARLY, "classifying a `half`");
            }
            Check::RAY_QUERY => {
                if let (Some(ray), Some(query)) = (it.number(0), it.number(1))
                    && ray & FORCE_TWO_STATES != 0
                    && query & ALLOW_MICROMAPS == 0
                {
                    it.fault(
                        rules::QUERY_WITHOUT_MICROMAPS,
                        1,
                        "must allow opacity micromaps, which the ray flags force to two states",
                    );
                }
            }
            Check::REORDER if it.is_undef(1) && it.number(2).is_some_and(|bits| bits != 0) => {
                it.fault(rules::COHERENCE_HINT_UNDEFINED, 1, "is `undef`, although some of its bits count");
            }
            _ => {}
        }
    }
}

impl<'c, 'm> Deref for Invocation<'c, 'm> {
    type Target = Site<'c, 'm>;

    fn deref(&self) -> &Site<'c, 'm> {
        &self.site
    }
}

/// Operands are counted after the opcode, as in the table.
impl Invocation<'_, '_> {
    fn number(self, operand: usize) -> Option<u64> {
        self.module.unsigned(self.call.arguments[operand])
    }

    fn is_undef(self, operand: usize) -> bool {
        self.module.is_undef(self.call.arguments[operand])
    }

    /// Where the operand with this name is. Only names that the operation has may be asked for.
    fn place_of(self, name: &str) -> usize {
        self.call.operation.operands().iter().position(|operand| operand.name == name).expect("the table lists it")
    }

    /// Reports a problem as a sentence that starts with the operand's name.
    #[cold]
    fn fault(self, rule: Rule, operand: usize, problem: impl AsRef<str>) {
        self.report(rule, format!("`{}` {}", self.call.operation.operands()[operand].name, problem.as_ref()));
    }
}
