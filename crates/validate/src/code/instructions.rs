//! LLVM's own instructions: which of them DXIL has, and what it forbids them.

use dxschema_dxil::analysis::Chains;
use dxschema_dxil::operation::Precision;
use dxschema_dxil::{AttributeKind, BinaryOperator, CastOperator, Constant, Instruction, Module, Place};
use dxschema_dxil::{Type, TypeId, Value};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::shader_models::Capability;

use super::context::Site;
use super::functions::{is_lifetime_marker, takes_opcode};
use super::types::{Types, is_result, without_arrays};
use crate::generated::code_calls::OPERATION_MISPLACED;
use crate::generated::code_functions::TYPE_BYTE;
use crate::generated::code_instructions as rules;
use dxschema_reflect::analysed::{GROUP_SHARED, NODE_RECORD};

/// The address space of a pointer that may lead into any memory.
const GENERIC: u32 = 4;

pub(super) struct Instructions<'c, 'm> {
    types: Types<'c, 'm>,
    /// The last struct that `extractvalue` was found to read rightly.
    last_result: Option<TypeId>,
    /// What pointers are derived from.
    origins: Chains<Value>,
    /// The same for atomics, where DXC stops at the cast of a constant.
    atomic_origins: Chains<Value>,
}

impl<'c, 'm> Instructions<'c, 'm> {
    pub fn new(types: Types<'c, 'm>) -> Self {
        Self { types, last_result: None, origins: Chains::default(), atomic_origins: Chains::default() }
    }

    /// Any instruction but a direct call.
    pub fn check(&mut self, site: Site<'_, '_>) {
        use Instruction as I;
        let module = site.module;
        let (instruction, result) = (&module[site.id], module.type_of(site.id));
        // The bulk of most shaders, which no rule below concerns.
        if let I::Binary { left, right, .. } = *instruction
            && matches!(result, TypeId::FLOAT | TypeId::I32)
            && [left, right].into_iter().all(|value| is_plain(module, value))
        {
            return;
        }
        if let Some(reason) = prohibition(site, instruction) {
            return site.report(rules::INSTRUCTION_FORBIDDEN, reason);
        }
        self.operands(site, instruction);
        self.result(site, instruction, result);
        match *instruction {
            I::Binary { operator: BinaryOperator::SIGNED_DIV, right, .. } if module.signed(right) == Some(0) => {
                site.report(rules::SIGNED_DIVISION_BY_ZERO, "the divisor must not be 0");
            }
            I::Binary { operator: BinaryOperator::UNSIGNED_DIV, right, .. } if module.signed(right) == Some(0) => {
                site.report(rules::UNSIGNED_DIVISION_BY_ZERO, "the divisor must not be 0");
            }
            I::ExtractValue { aggregate, .. } => self.extraction(site, aggregate),
            I::Allocate { ty, .. } | I::Load { ty, .. } | I::AtomicLoad { ty, .. } => self.types.check(site.at(), ty),
            I::Store { value, .. } | I::AtomicStore { value, .. } => self.types.check(site.at(), module.type_of(value)),
            I::ElementPointer { ty, ref indices, .. } => {
                let element = module[result].pointee().unwrap_or(module.scalar_type(result));
                self.types.check(site.at(), element);
                bounds(site, ty, indices, element);
            }
            I::Cast { operator: CastOperator::BITCAST, value, to } => bitcast(site, module.type_of(value), to),
            I::Cast { operator: CastOperator::ADDRESS_SPACE, value, to } => {
                let [from, to] =
                    [module.type_of(value), to].map(|ty| address_space(site, module.scalar_type(ty)).unwrap_or(0));
                if from != GENERIC && to != GENERIC {
                    let message =
                        format!("it casts from address space {from} to {to}, but one of them must be {GENERIC}");
                    site.report(rules::ADDRESS_SPACE_CAST_INVALID, message);
                }
            }
            I::AtomicUpdate { pointer, value, .. } | I::CompareExchange { pointer, value, .. } => {
                self.atomic(site, pointer, value)
            }
            _ => {}
        }
        if address_space(site, result) == Some(GROUP_SHARED) {
            let origin = self.origins.end(site.id.into(), |pointer| base(site, pointer));
            if !matches!(origin, Value::Global(_)) {
                let message = format!(
                    "the pointer comes from {}, but must come from a global",
                    site.findings.value(site.at(), origin)
                );
                site.report(rules::SHARED_POINTER_UNTRACEABLE, message);
            }
        }
    }

    #[inline]
    fn operands(&mut self, site: Site<'_, '_>, instruction: &Instruction) {
        use Instruction as I;
        let module = site.module;
        let (mut is_undefined, mut has_byte) = (false, false);
        instruction.for_each_value(|value| {
            match (module.constant(value), instruction) {
                (Some(Constant::Undef), I::Phi { .. }) => {}
                (
                    Some(Constant::Undef),
                    I::InsertElement { vector: free, .. }
                    | I::Shuffle { right: free, .. }
                    | I::Store { value: free, .. }
                    | I::AtomicStore { value: free, .. },
                ) => is_undefined |= value != *free,
                (Some(Constant::Undef), _) => is_undefined = true,
                (Some(Constant::Expression { instruction }), _) => {
                    instruction.for_each_value(|part| is_undefined |= module.is_undef(part));
                }
                _ => {}
            }
            match module.type_of(value) {
                TypeId::I32 | TypeId::FLOAT => {}
                TypeId::I8 => has_byte = true,
                ty if module[ty].is_integer() => self.types.check(site.at(), ty),
                _ => {}
            }
        });
        if is_undefined {
            site.report(
                rules::VALUE_UNDEFINED,
                "it computes with `undef`, as if a variable were read before it is set",
            );
        }
        if has_byte {
            site.report(TYPE_BYTE, "an operand is an `i8`, but only a call can take one");
        }
    }

    #[inline]
    fn result(&mut self, site: Site<'_, '_>, instruction: &Instruction, result: TypeId) {
        let module = site.module;
        let ty = without_arrays(&site, module[result].pointee().unwrap_or(result));
        if ty == TypeId::I8 {
            let is_marker = |user| {
                module
                    .definition(user)
                    .and_then(Instruction::as_call)
                    .is_some_and(|(callee, _)| is_lifetime_marker(module, callee))
            };
            let is_for_markers = site.has(Capability::LIFETIME_MARKERS.since())
                && matches!(instruction, Instruction::Cast { operator: CastOperator::BITCAST, .. })
                && site.analyses.uses().users(site.id).all(is_marker);
            if !is_for_markers {
                site.report(
                    TYPE_BYTE,
                    format!(
                        "it gives {}, but only a cast for a lifetime marker can give bytes",
                        site.findings.ty(result)
                    ),
                );
            }
        } else if module[ty].is_integer() {
            self.types.check(site.at(), ty);
        }
    }

    #[inline]
    fn extraction(&mut self, site: Site<'_, '_>, aggregate: Value) {
        let ty = site.module.type_of(aggregate);
        if self.last_result == Some(ty) || is_result(&site, ty) {
            self.last_result = Some(ty);
        } else if !matches!(site.module.definition(aggregate), Some(Instruction::CompareExchange { .. })) {
            let message = format!(
                "{} is not the result of an operation, so its members need loads of their own",
                site.findings.ty(ty)
            );
            site.report(rules::EXTRACT_FROM_OWN_AGGREGATE, message);
        }
    }

    fn atomic(&self, site: Site<'_, '_>, pointer: Value, value: Value) {
        let module = site.module;
        if module.type_of(value) == TypeId::I64 {
            site.needs(Capability::WIDE_ATOMICS.since(), OPERATION_MISPLACED, "a 64-bit atomic");
        }
        if let Some(space) =
            address_space(site, module.type_of(pointer)).filter(|space| ![GROUP_SHARED, NODE_RECORD].contains(space))
        {
            let message = format!(
                "the address space is {space}, but must be {GROUP_SHARED} (group-shared) or {NODE_RECORD} (records)"
            );
            site.report(rules::ATOMIC_ADDRESS_SPACE, message);
        }
        let is_constant_cast = |pointer: Value| {
            pointer.is_constant() && matches!(module.definition(pointer), Some(Instruction::Cast { .. }))
        };
        if let Value::Global(global) =
            self.atomic_origins.end(pointer, |pointer| base(site, pointer).filter(|_| !is_constant_cast(pointer)))
            && module[global].is_constant
        {
            site.report(
                rules::ATOMIC_ON_CONSTANT,
                format!("`@{}` is a constant, but must be writable", module.name(global)),
            );
        }
    }
}

/// Whether a value is computed at run time, or is a number that can divide.
#[inline]
fn is_plain(module: &Module, value: Value) -> bool {
    match module.constant(value) {
        None | Some(Constant::Float { .. }) => true,
        Some(constant) => matches!(*constant, Constant::Integer { value } if value != 0),
    }
}

/// Why an instruction cannot be in this module.
#[inline]
fn prohibition(site: Site<'_, '_>, instruction: &Instruction) -> Option<String> {
    use Instruction as I;
    let is_lenient =
        || [ShaderKind::LIBRARY, ShaderKind::MESH, ShaderKind::AMPLIFICATION].contains(&site.metadata.kind);
    match instruction {
        I::ExtractElement { .. } | I::InsertElement { .. } | I::Shuffle { .. } => {
            (!site.has(Capability::VECTORS.since()) && !is_lenient()).then(|| {
                format!("in this stage `{}` needs shader model {}", instruction.mnemonic(), Capability::VECTORS.since())
            })
        }
        I::Unreachable => (!is_lenient() || !follows_end(site))
            .then(|| "`unreachable` can only follow an operation that never returns, such as `IgnoreHit`".into()),
        I::Call { .. } => Some("a call must name its function".into()),
        I::Cast { operator: CastOperator::POINTER_TO_INTEGER | CastOperator::INTEGER_TO_POINTER, .. }
        | I::InsertValue { .. }
        | I::Fence { .. }
        | I::IndirectBranch { .. }
        | I::Invoke { .. }
        | I::LandingPad { .. }
        | I::Resume { .. }
        | I::VariableArgument { .. } => {
            Some(format!("`{}` is not among the instructions of DXIL", instruction.mnemonic()))
        }
        _ => None,
    }
}

fn follows_end(site: Site<'_, '_>) -> bool {
    let module = site.module;
    let previous =
        site.analyses.position(site.id).and_then(|at| module[at.function][at.block].instructions[..at.index].last());
    previous.and_then(|&id| module[id].as_call()).is_some_and(|(callee, _)| {
        takes_opcode(module, callee) && module[module[callee].attributes].has(Place::FUNCTION, AttributeKind::NO_RETURN)
    })
}

#[inline]
fn address_space(site: Site<'_, '_>, ty: TypeId) -> Option<u32> {
    if let Type::Pointer { address_space, .. } = site.module[ty] { Some(address_space) } else { None }
}

/// The pointer that another is computed or cast from.
fn base(site: Site<'_, '_>, pointer: Value) -> Option<Value> {
    match *site.module.definition(pointer)? {
        Instruction::ElementPointer { pointer, .. }
        | Instruction::Cast { operator: CastOperator::BITCAST, value: pointer, .. } => Some(pointer),
        _ => None,
    }
}

/// An index may leave its own array, as long as the address stays inside `whole`. Sums wrap at 32 bits, as in DXC.
fn bounds(site: Site<'_, '_>, whole: TypeId, indices: &[Value], element: TypeId) {
    let module = site.module;
    let Some(indices) = indices.iter().map(|&index| module.signed(index)).collect::<Option<Vec<i64>>>() else { return };
    let Some((&first, inner)) = indices.split_first() else { return };
    let step =
        |ty: TypeId, &index: &i64| module[ty].member(index as u64).filter(|_| module[ty].length() > Some(index as u64));
    if first == 0 && inner.iter().try_fold(whole, step).is_some() {
        return;
    }
    let layout = site.layout();
    let (mut ty, mut offset) = (whole, layout.size_of(whole).wrapping_mul(first as u64));
    for &index in inner {
        let Some(member) = module[ty].member(index as u64) else { return };
        let start =
            layout.offsets(ty).nth(index as usize).unwrap_or_else(|| layout.size_of(member).wrapping_mul(index as u64));
        (ty, offset) = (member, offset.wrapping_add(start));
    }
    let [offset, width, size] = [offset, layout.size_of(element), layout.size_of(whole)].map(|bytes| bytes as u32);
    if offset.wrapping_add(width) > size {
        let (offset, whole) = (offset as i32, site.findings.ty(whole));
        site.report(
            rules::ADDRESS_OUT_OF_BOUNDS,
            format!("it addresses {width} bytes at offset {offset}, but {whole} has {size}"),
        );
    }
}

fn bitcast(site: Site<'_, '_>, from: TypeId, to: TypeId) {
    let module = site.module;
    if site.has(Capability::LIFETIME_MARKERS.since())
        && module[to] == (Type::Pointer { pointee: TypeId::I8, address_space: 0 })
    {
        return;
    }
    let mut types = [from, to];
    if let (Some(from), Some(to)) = (module[from].pointee(), module[to].pointee()) {
        let [before, after] = [from, to].map(|ty| site.layout().size_of(ty) as u32);
        if before != after {
            return site.report(
                rules::POINTER_CAST_CHANGES_SIZE,
                format!("the result points to {after} bytes, but must point to {before} as the operand does"),
            );
        }
        types = [from, to].map(|ty| without_arrays(&site, ty));
    }
    let is_narrow =
        |ty: &&TypeId| module[**ty].bits().map_or_else(|| site.layout().size_of(**ty) < 4, |bits| bits <= 24);
    if let Some(&ty) = types.iter().find(|&&ty| !site.is_library && module[ty].is_aggregate()) {
        site.report(rules::STRUCT_CAST, format!("{} is a struct, which only a library can cast", site.findings.ty(ty)));
    } else if let Some(&ty) = types.iter().filter(|_| site.precision == Precision::Minimum).find(is_narrow) {
        let message =
            format!("{} has no fixed width, since the module does not use native 16-bit types", site.findings.ty(ty));
        site.report(rules::MINIMUM_PRECISION_CAST, message);
    }
}
