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

use dxschema_dxil::operation::{Call, Check, NamedValue, Purpose, ResourceProperties};
use dxschema_dxil::{FunctionId, InstructionId, TypeId, Value, op};
use dxschema_runtime::Rule;
use dxschema_runtime::shader_models::Capability;

use self::buffers::Counters;
use self::dimensions::Dimensions;
use self::handles::Handles;
use self::matrices::Matrices;
use self::mesh::MeshCalls;
use self::opcodes::Opcodes;
use self::signatures::Signatures;
use super::context::{Code, Site};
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
    /// The resource that it works on, if the origin of that handle is known.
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
        it.resource = demands::check(it, &mut self.handles, &self.matrices);
        if let Some(check) = call.operation.check() {
            self.check_family(it, check);
        }
        if let Some(op::OutputComplete { output }) = call.view() {
            self.completions.push((output, site.id));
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
        let module = it.module;
        let is_half = |operand: NamedValue| module.scalar_type(module.type_of(operand.value)) == TypeId::HALF;
        if matches!(check, Check::BUFFER_LOAD | Check::BUFFER_STORE | Check::CONSTANT_LOAD | Check::ATOMIC) {
            buffers::address(it);
        }
        match check {
            Check::HANDLE | Check::ANNOTATION => self.handles.creation(it),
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
                it.needs(Capability::WIDE_ATOMICS.since(), rules::OPERATION_MISPLACED, "a 64-bit atomic");
            }
            Check::CLASSIFICATION if it.call.all_operands().any(is_half) => {
                it.needs(Capability::HALF_CLASSES.since(), rules::HALF_CLASSIFIED_TOO_EARLY, "classifying a `half`");
            }
            Check::RAY_QUERY => ray_query(it),
            Check::REORDER => reorder(it),
            _ => {}
        }
    }
}

fn ray_query(it: Invocation<'_, '_>) {
    if let Some(op::AllocateRayQuery2 { const_ray_flags, const_ray_query_flags }) = it.call.named_view()
        && it.number(const_ray_flags).is_some_and(|flags| flags & FORCE_TWO_STATES != 0)
        && it.number(const_ray_query_flags).is_some_and(|flags| flags & ALLOW_MICROMAPS == 0)
    {
        let problem = "must allow opacity micromaps, which the ray flags force to two states";
        it.fault(rules::QUERY_WITHOUT_MICROMAPS, const_ray_query_flags, problem);
    }
}

fn reorder(it: Invocation<'_, '_>) {
    if let Some(op::MaybeReorderThread { coherence_hint, num_coherence_hint_bits_from_lsb, .. }) = it.call.named_view()
        && it.is_undef(coherence_hint)
        && it.number(num_coherence_hint_bits_from_lsb).is_some_and(|bits| bits != 0)
    {
        it.fault(rules::COHERENCE_HINT_UNDEFINED, coherence_hint, "is `undef`, although some of its bits count");
    }
}

impl<'c, 'm> Deref for Invocation<'c, 'm> {
    type Target = Site<'c, 'm>;

    fn deref(&self) -> &Site<'c, 'm> {
        &self.site
    }
}

impl Invocation<'_, '_> {
    fn number(self, operand: NamedValue) -> Option<u64> {
        self.module.unsigned(operand.value)
    }

    fn is_undef(self, operand: NamedValue) -> bool {
        self.module.is_undef(operand.value)
    }

    /// The operand with this purpose and its number, if it is an integer constant.
    fn constant(self, purpose: Purpose) -> Option<(NamedValue, u64)> {
        let operand = self.call.operand(purpose)?;
        Some((operand, self.number(operand)?))
    }

    /// Reports a problem as a sentence that starts with the operand's name.
    #[cold]
    fn fault(self, rule: Rule, operand: NamedValue, problem: impl AsRef<str>) {
        self.report(rule, format!("`{}` {}", operand.name, problem.as_ref()));
    }
}
