//! What the instructions of one function need.

use dxschema_dxil::operation::{Call, Handle, HandleSource, Purpose, Role, is_operation};
use dxschema_dxil::{FunctionId, GlobalId, Instruction, InstructionId, Module, Type, TypeId, Value, op};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::shader_flags::ModuleFlags;

use super::GROUP_SHARED;
use super::cause::{Evidence, Source};
use super::handles::Handles;
use super::target::Target;
use crate::metadata::Metadata;
use crate::validator::{Behaviour, Validator};

/// What one function needs, apart from its callees.
#[derive(Debug, Default)]
pub(super) struct Scan {
    pub evidence: Evidence,
    /// The global variables that it uses. Sorted, without repeats, and only in a library.
    pub globals: Vec<GlobalId>,
    pub target: Target,
}

/// Reads one function after another.
pub(super) struct Scanner<'m> {
    module: &'m Module,
    validator: Validator,
    is_library: bool,
    /// For each type, the flag that a value of it sets.
    type_flags: Vec<ModuleFlags>,
    /// For each function with a fixed list of parameters, the flags that the types of a call to it set.
    call_flags: Vec<Option<ModuleFlags>>,
    /// For each constant, the caller and callee of the latest call that had it as its opcode, if another such call
    /// would add nothing.
    settled: Vec<Option<[FunctionId; 2]>>,
    handles: Handles<'m>,
    /// For each of the module's resources, whether a 64-bit atomic acts on it.
    pub used_by_atomic64: Vec<bool>,
}

impl<'m> Scanner<'m> {
    pub fn new(module: &'m Module, metadata: &'m Metadata) -> Self {
        // DXC looks at scalars only, so a vector of doubles sets nothing until it is taken apart.
        let flag = |ty: TypeId| match module[ty] {
            Type::Double => ModuleFlags::DOUBLES,
            Type::Integer { bits: 64 } => ModuleFlags::INT64_OPS,
            Type::Half | Type::Integer { bits: 16 } => ModuleFlags::LOW_PRECISION_PRESENT,
            Type::Pointer { address_space: GROUP_SHARED, .. } => ModuleFlags::REQUIRES_GROUP,
            _ => ModuleFlags::empty(),
        };
        let mut call_flags = vec![None; module.function_count()];
        for function in module.functions() {
            if let Type::Function { variadic: false, result, parameters } = &module[module[function].ty()] {
                call_flags[function.index()] = Some(parameters.iter().fold(flag(*result), |all, &ty| all | flag(ty)));
            }
        }
        Self {
            module,
            call_flags,
            settled: vec![None; module.constant_count()],
            validator: metadata.validator,
            is_library: metadata.kind == ShaderKind::LIBRARY,
            type_flags: module.types().map(flag).collect(),
            handles: Handles::new(module, &metadata.resources),
            used_by_atomic64: metadata.resources.iter().map(|resource| resource.binding.used_by_atomic64).collect(),
        }
    }

    pub fn scan(&mut self, function: FunctionId) -> Scan {
        let (module, mut scan) = (self.module, Scan::default());
        for (index, id) in module[function].instructions().enumerate() {
            let instruction = &module[id];
            if module.global_count() > 0 {
                instruction.for_each_value(|value| scan.globals.extend(global_behind(module, value)));
            }
            if opcode_and_callee(instruction).is_some_and(|(at, callee)| self.settled[at] == Some([function, callee])) {
                continue;
            }
            let (flags, name) = match Call::of(module, instruction) {
                Some(call) => (self.call(function, id, call, &mut scan), call.operation.name()),
                None if is_passed_over(module, instruction) => continue,
                None => (self.flags_of_types(id), None),
            };
            let source =
                || Source::Instruction { index, name: name.unwrap_or_else(|| instruction.mnemonic()), text: None };
            scan.evidence.add_at(flags, Some((function, id)), source);
        }
        scan.globals.sort_unstable();
        scan.globals.dedup();
        scan
    }

    /// The flags that a call sets. What else it needs goes into `scan`.
    fn call(&mut self, caller: FunctionId, id: InstructionId, call: Call<'_>, scan: &mut Scan) -> ModuleFlags {
        let (operation, fixed) = (call.operation, self.call_flags[call.function.index()]);
        let (types, barrier) =
            (fixed.unwrap_or_else(|| self.flags_of_types(id)), call.barrier(self.module).unwrap_or_default());
        scan.evidence.remove(operation.clears());
        let flags = types
            | operation.implies()
            | self.flags_of_arguments(id, call, types)
            | when(barrier.needs_group, ModuleFlags::REQUIRES_GROUP);
        let is_64_bit = flags.contains(ModuleFlags::INT64_OPS);
        scan.target = scan.target.and(Target::of_call(operation, barrier, is_64_bit, self.is_library, self.validator));
        // Only an operation with a role depends on its arguments. Without flags, nothing that it sets can be cleared.
        let is_settled = fixed.is_some() && operation.role().is_none() && (flags | operation.clears()).is_empty();
        if let Some((at, callee)) = opcode_and_callee(&self.module[id]).filter(|_| is_settled) {
            self.settled[at] = Some([caller, callee]);
        }
        flags
    }

    #[inline(always)]
    fn flags_of_types(&self, id: InstructionId) -> ModuleFlags {
        let flag = |value: Value| self.type_flags[self.module.type_of(value).index()];
        let (instruction, mut flags) = (&self.module[id], flag(id.into()));
        // The operands of these have the result's type, or that of an aggregate.
        if !matches!(instruction, Instruction::Binary { .. } | Instruction::ExtractValue { .. }) {
            instruction.for_each_value(|value| flags |= flag(value));
        }
        match instruction {
            _ if flags.is_empty() => flags,
            Instruction::Binary { operator, .. } if operator.extends_doubles() => flags | double_extensions(flags),
            Instruction::Cast { operator, .. } if operator.extends_doubles() => flags | double_extensions(flags),
            // DXC takes every atomic instruction to be on group-shared memory, even one on a node's record.
            Instruction::AtomicUpdate { .. } | Instruction::CompareExchange { .. } => {
                flags | when(flags.contains(ModuleFlags::INT64_OPS), ModuleFlags::ATOMIC_INT64_ON_GROUP_SHARED)
            }
            _ => flags,
        }
    }

    /// `types` holds the flags that the call's types set.
    fn flags_of_arguments(&mut self, id: InstructionId, call: Call<'_>, types: ModuleFlags) -> ModuleFlags {
        let Some(role) = call.operation.role() else { return ModuleFlags::empty() };
        let (module, validator) = (self.module, self.validator);
        let varies = match (role, call.view::<op::TextureLoad>()) {
            // DXC overlooks the second offset of a load.
            (_, Some(op::TextureLoad { offset0, offset2, .. })) => !(offset0.is_constant() && offset2.is_constant()),
            (Role::CLAMPED_SAMPLE | Role::LEVEL_SAMPLE, _) => {
                call.operands(Purpose::TEXEL_OFFSET).any(|offset| !offset.value.is_constant())
            }
            _ => false,
        };
        let specific = match role {
            Role::CLAMPED_SAMPLE => {
                let has_effect = |clamp: Value| !module.is_undef(clamp) && module.float(clamp) != Some(0.0);
                let is_clamped = call.operand(Purpose::CLAMP).is_some_and(|clamp| has_effect(clamp.value));
                when(is_clamped && validator.has(Behaviour::CLAMP_NEEDS_TILING), ModuleFlags::TILED_RESOURCES)
            }
            Role::TEXTURE_LOAD | Role::BUFFER_LOAD => {
                let needs_formats = self.handles.uav_taken_by(call).is_some_and(|uav| {
                    !validator.has(Behaviour::TYPED_LOADS_BY_WIDTH) || (uav.kind.is_typed() && uav.components > 1)
                });
                when(needs_formats, ModuleFlags::TYPED_UAV_LOAD_ADDITIONAL_FORMATS)
            }
            Role::FUSED => double_extensions(types),
            Role::ATOMIC if types.contains(ModuleFlags::INT64_OPS) => {
                let is_typed = self.handles.uav_taken_by(call).is_some_and(|uav| uav.kind.is_typed());
                let declared = self.handles.declaration_of(call).inspect(|&at| self.used_by_atomic64[at] = true);
                when(is_typed, ModuleFlags::ATOMIC_INT64_ON_TYPED_RESOURCE)
                    | when(declared.is_none(), ModuleFlags::ATOMIC_INT64_ON_HEAP_RESOURCE)
            }
            Role::HANDLE_FROM_HEAP => match Handle::of(module, id.into()).source {
                HandleSource::Heap { is_sampler: true, .. } => ModuleFlags::SAMPLER_DESCRIPTOR_HEAP_INDEXING,
                _ => ModuleFlags::RESOURCE_DESCRIPTOR_HEAP_INDEXING,
            },
            Role::HANDLE_FROM_ID | Role::HANDLE_FROM_GLOBAL | Role::ANNOTATION => {
                match self.handles.uav(id.into()) {
                    // Otherwise only a declaration counts as multisampled, and a UAV from the heap has none.
                    Some(uav) if uav.kind.is_multisampled() && validator.has(Behaviour::UAV_FLAGS_FROM_HANDLES) => {
                        ModuleFlags::RES_MAY_NOT_ALIAS | ModuleFlags::WRITEABLE_MSAA_TEXTURES
                    }
                    uav => when(uav.is_some(), ModuleFlags::RES_MAY_NOT_ALIAS),
                }
            }
            _ => ModuleFlags::empty(),
        };
        specific | when(varies, ModuleFlags::ADVANCED_TEXTURE_OPS)
    }
}

/// Of a direct call, the index of the constant that is its first argument, and what it calls.
#[inline]
fn opcode_and_callee(instruction: &Instruction) -> Option<(usize, FunctionId)> {
    let (callee, [Value::Constant(opcode), ..]) = instruction.as_call()? else { return None };
    Some((opcode.index(), callee))
}

/// Whether DXC ignores the types of an instruction.
#[inline]
fn is_passed_over(module: &Module, instruction: &Instruction) -> bool {
    match instruction {
        Instruction::Call { .. } => !instruction.as_call().is_some_and(|(callee, _)| is_operation(module, callee)),
        Instruction::ExtractElement { .. } | Instruction::InsertElement { .. } => true,
        _ => false,
    }
}

/// The global variable that a constant points into, through casts and offsets.
#[inline]
fn global_behind(module: &Module, value: Value) -> Option<GlobalId> {
    match value.is_constant().then(|| module.pointer_base(value))? {
        Value::Global(global) => Some(global),
        _ => None,
    }
}

#[inline]
fn double_extensions(types: ModuleFlags) -> ModuleFlags {
    when(types.contains(ModuleFlags::DOUBLES), ModuleFlags::DOUBLE_EXTENSIONS)
}

#[inline]
fn when(condition: bool, flag: ModuleFlags) -> ModuleFlags {
    if condition { flag } else { ModuleFlags::empty() }
}
