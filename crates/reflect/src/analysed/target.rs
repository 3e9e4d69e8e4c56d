//! The shader model and the stages that a library function can be linked for.

use dxschema_dxil::operation::{Barrier, Operation, Role};
use dxschema_runtime::Version;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::shader_flags::ModuleFlags;
use dxschema_runtime::shader_models::{Capability, ShaderModel};

use crate::validator::{Behaviour, Validator};

/// The least that a function needs from whatever it is linked into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub model: Version,
    /// One bit for each [`ShaderKind`] that may call it.
    pub stages: u32,
}

impl Default for Target {
    fn default() -> Self {
        Self { model: ShaderModel::MODEL_6_0.version(), stages: before(ShaderKind::INVALID) }
    }
}

/// Every kind with a lower number.
fn before(kind: ShaderKind) -> u32 {
    (1 << kind.0) - 1
}

fn mask(kinds: impl IntoIterator<Item = ShaderKind>) -> u32 {
    kinds.into_iter().fold(0, |mask, kind| mask | 1_u32.checked_shl(kind.0).unwrap_or(0))
}

impl Target {
    /// What one call demands. In a library, which `is_linked`, the linker can translate some operations.
    pub(super) fn of_call(
        operation: Operation,
        barrier: Barrier,
        is_64_bit: bool,
        is_linked: bool,
        validator: Validator,
    ) -> Self {
        let mut target = Self::default();
        target.model = operation.linked_model().filter(|_| is_linked).or(operation.model()).unwrap_or(target.model);
        if !operation.stages().is_empty() {
            target.stages = mask(operation.stages().iter().copied());
        }
        if !validator.has(Behaviour::DERIVATIVES_IN_GROUPS)
            && operation.implies().contains(ModuleFlags::USES_DERIVATIVES)
        {
            target.stages &= !mask([ShaderKind::COMPUTE, ShaderKind::AMPLIFICATION, ShaderKind::MESH]);
        }
        if !validator.has(Behaviour::MESH_STAGES) && operation.implies().contains(ModuleFlags::WAVE_OPS) {
            target.stages = before(ShaderKind::MESH);
        }
        if !validator.has(Behaviour::TARGET_BY_ARGUMENTS) {
            return target;
        }
        match operation.role() {
            Some(Role::ATOMIC) if is_64_bit => target.raise(Capability::WIDE_ATOMICS),
            Some(Role::ANNOTATION | Role::HANDLE_FROM_BINDING)
                if validator.has(Behaviour::HANDLES_NEED_THEIR_MODEL) =>
            {
                target.raise(Capability::ANNOTATED_HANDLES)
            }
            Some(Role::TYPE_BARRIER) if !barrier.has_mode => target.raise(Capability::TYPED_BARRIERS),
            _ => {}
        }
        let library = mask([ShaderKind::LIBRARY]);
        if barrier.needs_reordering {
            target.raise(Capability::REORDERING);
            target.stages &= library | mask([ShaderKind::RAY_GENERATION]);
        } else if barrier.needs_node {
            target.stages &= library | mask([ShaderKind::NODE]);
        } else if barrier.needs_group {
            target.stages &=
                library | mask(ShaderKind::values().iter().copied().filter(|kind| kind.has_thread_group()));
        }
        target
    }

    /// What satisfies both.
    pub(super) fn and(self, other: Self) -> Self {
        Self { model: self.model.max(other.model), stages: self.stages & other.stages }
    }

    /// Demands at least the shader model that brought `capability`.
    pub(super) fn raise(&mut self, capability: Capability) {
        self.model = self.model.max(capability.since());
    }

    /// Adds what the function's own kind demands, and its flags once those of its callees are among them.
    pub(super) fn finish(&mut self, kind: ShaderKind, flags: ModuleFlags, validator: Validator) {
        self.stages &= match kind {
            ShaderKind::LIBRARY if !validator.has(Behaviour::MESH_STAGES) => before(ShaderKind::MESH),
            ShaderKind::LIBRARY if !validator.has(Behaviour::NODE_STAGE) => before(ShaderKind::NODE),
            ShaderKind::LIBRARY => u32::MAX,
            _ => mask([kind]),
        };
        let models = flags.to_feature().iter().filter_map(|feature| feature.shader_model());
        // Before 1.8, DXC looked at no feature that came after shader model 6.2.
        let models = models.filter(|&model| {
            validator.has(Behaviour::MODEL_BY_EVERYTHING) || model <= Capability::LOW_PRECISION.since()
        });
        self.model = models.fold(self.model, Version::max);
        if validator.has(Behaviour::MODEL_BY_EVERYTHING) && kind != ShaderKind::LIBRARY {
            self.model = self.model.max(kind.first_model().unwrap_or_default());
            if kind.has_thread_group() && flags.contains(ModuleFlags::USES_DERIVATIVES) {
                self.raise(Capability::GROUP_DERIVATIVES);
            }
        }
    }
}
