//! What the instructions of one function need.

use dxschema::shader_flags::ModuleFlags;

use super::cause::{Evidence, Source};
use super::handles::{Handles, Uavs};
use super::target::{Barrier, Target};
use crate::bitstream::Result;
use crate::dxil::body::{Body, Detail, Instruction, ValueType};
use crate::dxil::module::{Function, Module};
use crate::dxil::sizes::GROUP_SHARED;
use crate::dxil::types::Type;
use crate::dxil::values::{ValueId, ValueKind};
use crate::generated::instructions::FunctionCode;
use crate::generated::operations::{Operation, Role};
use crate::validator::{Behaviour, Validator};

/// How the names of the functions behind DXIL operations start.
const OPERATION_PREFIX: &[u8] = b"dx.op.";

/// What one function needs, apart from its callees.
#[derive(Debug, Default)]
pub(super) struct Scan {
    pub evidence: Evidence,
    /// The functions that it calls, other than DXIL operations. Sorted, without repeats.
    pub callees: Vec<usize>,
    /// The global variables that it uses, likewise. Only in a library.
    pub globals: Vec<usize>,
    /// Only in a library.
    pub target: Target,
}

/// Reads one function after another.
pub(super) struct Scanner<'m> {
    body: Body<'m>,
    validator: Validator,
    is_library: bool,
    /// For each type, the flag that a value of it sets.
    type_flags: Vec<ModuleFlags>,
    /// For each function, whether it is behind DXIL operations.
    is_operation: Vec<bool>,
    uavs: &'m Uavs,
    /// The UAVs that a 64-bit atomic was traced to, by their place among the module's resources. It may repeat them.
    pub atomic_uavs: Vec<usize>,
}

impl<'m> Scanner<'m> {
    pub fn new(module: &'m Module<'m>, uavs: &'m Uavs, validator: Validator, is_library: bool) -> Self {
        // DXC looks at scalars only, so a vector of doubles sets nothing until it is taken apart.
        let flag = |ty: &Type| match ty {
            Type::Double => ModuleFlags::DOUBLES,
            Type::Integer { bits: 64 } => ModuleFlags::INT64_OPS,
            Type::Half | Type::Integer { bits: 16 } => ModuleFlags::LOW_PRECISION_PRESENT,
            Type::Pointer { address_space: GROUP_SHARED, .. } => ModuleFlags::REQUIRES_GROUP,
            _ => ModuleFlags::empty(),
        };
        let is_operation = |function: &Function| module.name(function.name).as_bytes().starts_with(OPERATION_PREFIX);
        Self {
            body: Body::new(module),
            validator,
            is_library,
            type_flags: module.types.all().iter().map(flag).collect(),
            is_operation: module.functions.iter().map(is_operation).collect(),
            uavs,
            atomic_uavs: Vec::new(),
        }
    }

    pub fn scan(&mut self, function: &Function) -> Result<Scan> {
        self.body.read(function)?;
        let body = &self.body;
        let mut scan = Scan::default();
        let mut handles = Handles::new(body, &self.is_operation, self.uavs);
        for (index, instruction) in body.instructions.iter().enumerate() {
            if self.is_library {
                let bases = body.operands(instruction).iter().filter_map(|&operand| body.base(operand));
                scan.globals.extend(bases.filter_map(|base| match base {
                    ValueKind::Global(global) => Some(global as usize),
                    _ => None,
                }));
            }
            let operation = handles.operation(instruction);
            let mut flags = match instruction.detail {
                Detail::Call(_) if operation.is_none() => {
                    scan.callees.extend(body.callee(instruction));
                    continue;
                }
                _ if matches!(instruction.code, FunctionCode::EXTRACT_ELEMENT | FunctionCode::INSERT_ELEMENT) => {
                    continue;
                }
                _ => self.flags_of_types(instruction),
            };
            if let Some(operation) = operation {
                scan.evidence.remove(operation.clears());
                flags |= operation.implies();
                let mut barrier = Barrier::default();
                if let Some(role) = operation.role() {
                    let arguments = body.operands(instruction);
                    barrier = Barrier::of_call(role, |at| Some(body.integer(*arguments.get(at)?)? as u32));
                    flags |= self.flags_of_arguments(role, instruction, flags, &mut handles);
                    flags |= when(barrier.needs_group, ModuleFlags::REQUIRES_GROUP);
                }
                if self.is_library {
                    let is_64_bit = flags.contains(ModuleFlags::INT64_OPS);
                    scan.target = scan.target.and(Target::of_call(operation, barrier, is_64_bit, self.validator));
                }
            }
            let name = || operation.and_then(Operation::name).unwrap_or_else(|| body.mnemonic(instruction));
            scan.evidence.add(flags, || Source::Instruction { index, name: name() });
        }
        self.atomic_uavs.extend(handles.into_atomic_uavs());
        for list in [&mut scan.callees, &mut scan.globals] {
            list.sort_unstable();
            list.dedup();
        }
        Ok(scan)
    }

    #[inline]
    fn flags_of_types(&self, instruction: &Instruction) -> ModuleFlags {
        let flag = |ty| match ty {
            ValueType::Listed(id) => self.type_flags[id.0 as usize],
            ValueType::Pointer { address_space: GROUP_SHARED, .. } => ModuleFlags::REQUIRES_GROUP,
            _ => ModuleFlags::empty(),
        };
        let operands = self.body.operands(instruction).iter();
        let flags = operands.fold(flag(instruction.result), |flags, &operand| flags | flag(self.body.type_of(operand)));
        if flags.is_empty() {
            return flags;
        }
        let extends_doubles = match instruction.detail {
            Detail::Binary(operator) => operator.extends_doubles(),
            Detail::Cast(operator) => operator.extends_doubles(),
            _ => false,
        };
        // DXC takes every atomic instruction to be on group-shared memory, even one on a node's record.
        let is_atomic = instruction.code.is_atomic_update();
        flags
            | when(extends_doubles && flags.contains(ModuleFlags::DOUBLES), ModuleFlags::DOUBLE_EXTENSIONS)
            | when(is_atomic && flags.contains(ModuleFlags::INT64_OPS), ModuleFlags::ATOMIC_INT64_ON_GROUP_SHARED)
    }

    /// `types` holds the flags that the call's types set.
    fn flags_of_arguments(
        &self,
        role: Role,
        call: &Instruction,
        types: ModuleFlags,
        handles: &mut Handles<'_>,
    ) -> ModuleFlags {
        let (body, validator) = (&self.body, self.validator);
        let arguments = body.operands(call);
        let varies = role.offsets().is_some_and(|offsets| {
            let mut candidates = arguments.iter().zip(0..u16::BITS);
            candidates.any(|(&argument, at)| offsets >> at & 1 != 0 && body.constant(argument).is_none())
        });
        let specific = match role {
            Role::CLAMPED_SAMPLE => {
                let is_clamped = arguments.last().is_some_and(|&clamp| self.is_clamp(clamp));
                when(is_clamped && validator.has(Behaviour::CLAMP_NEEDS_TILING), ModuleFlags::TILED_RESOURCES)
            }
            Role::TEXTURE_LOAD | Role::BUFFER_LOAD => {
                // Validator 1.0 took every load from a UAV to need the formats.
                let uav = handles.uav_in_argument(call);
                let is_wide = uav.is_some_and(|uav| {
                    !validator.has(Behaviour::TYPED_LOADS_BY_WIDTH) || (uav.kind.is_typed() && uav.components > 1)
                });
                when(is_wide, ModuleFlags::TYPED_UAV_LOAD_ADDITIONAL_FORMATS)
            }
            Role::FUSED => when(types.contains(ModuleFlags::DOUBLES), ModuleFlags::DOUBLE_EXTENSIONS),
            Role::ATOMIC if types.contains(ModuleFlags::INT64_OPS) => {
                let is_typed = handles.uav_in_argument(call).is_some_and(|uav| uav.kind.is_typed());
                when(is_typed, ModuleFlags::ATOMIC_INT64_ON_TYPED_RESOURCE)
                    | when(!handles.mark_atomic(call), ModuleFlags::ATOMIC_INT64_ON_HEAP_RESOURCE)
            }
            Role::HANDLE_FROM_HEAP => match arguments.get(2).and_then(|&is_sampler| body.integer(is_sampler)) {
                Some(1..) => ModuleFlags::SAMPLER_DESCRIPTOR_HEAP_INDEXING,
                _ => ModuleFlags::RESOURCE_DESCRIPTOR_HEAP_INDEXING,
            },
            Role::HANDLE_FROM_ID | Role::HANDLE_FROM_GLOBAL | Role::ANNOTATION => match handles.uav_made_by(call) {
                // Before 1.8 only a declaration counts as multisampled, and a UAV from the heap has none.
                Some(uav) if uav.kind.is_multisampled() && validator.has(Behaviour::UAV_FLAGS_FROM_HANDLES) => {
                    ModuleFlags::RES_MAY_NOT_ALIAS | ModuleFlags::WRITEABLE_MSAA_TEXTURES
                }
                uav => when(uav.is_some(), ModuleFlags::RES_MAY_NOT_ALIAS),
            },
            _ => ModuleFlags::empty(),
        };
        specific | when(varies, ModuleFlags::ADVANCED_TEXTURE_OPS)
    }

    /// Whether a clamp on the level of detail may have an effect.
    fn is_clamp(&self, clamp: ValueId) -> bool {
        match self.body.constant(clamp).map(|constant| constant.kind) {
            Some(ValueKind::Float(bits)) => f32::from_bits(bits as u32) != 0.0,
            kind => kind != Some(ValueKind::Undef),
        }
    }
}

#[inline]
fn when(condition: bool, flag: ModuleFlags) -> ModuleFlags {
    if condition { flag } else { ModuleFlags::empty() }
}
