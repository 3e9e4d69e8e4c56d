//! What a program needs from the device.

use dxschema_runtime::components::MinPrecision;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::shader_flags::FeatureFlags;

use crate::generated::opcodes::{Operation, Work};
use crate::generated::registers::RegisterFile;
use crate::generated::slots::{SlotKind, Usage};
use crate::generated::values::{GlobalFlags, SystemName};
use crate::model::{Instruction, Program};

/// Every device has this many registers for UAVs.
const USUAL_UAVS: u32 = 8;

/// The features that belong in a program's `SFI0` part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Features {
    /// Those that the instructions show.
    pub needed: FeatureFlags,
    /// Those that depend on what only the source says, such as the components in a UAV's texel.
    pub undecided: FeatureFlags,
}

impl Program {
    /// The optional features that it needs.
    pub fn features(&self) -> Features {
        let mut features = Features::default();
        for instruction in &self.instructions {
            features.needed |= instruction.opcode().features() | self.declared_features(instruction);
            for (slot, operand) in instruction.operands() {
                features.needed |= operand.file.features();
                features.needed |= only_if(operand.precision != MinPrecision::DEFAULT, FeatureFlags::MINIMUM_PRECISION);
                features.undecided |=
                    only_if(slot.kind == SlotKind::TYPED_UAV, FeatureFlags::TYPED_UAV_LOAD_ADDITIONAL_FORMATS);
                if operand.file == RegisterFile::UAV && slot.kind.usage() == Some(Usage::BOUND) {
                    let is_high = !self.has_ranges() && operand.fixed_index(0) >= Some(USUAL_UAVS);
                    features.needed |= only_if(is_high, FeatureFlags::MAX_64_UAVS);
                    features.undecided |= only_if(self.has_ranges(), FeatureFlags::MAX_64_UAVS);
                    features.needed |= only_if(self.feeds_rasterizer(), FeatureFlags::UAVS_AT_EVERY_STAGE);
                }
            }
            let compares = instruction.opcode().work() == Some(Work::COMPARISON);
            features.undecided |= only_if(compares, FeatureFlags::LEVEL_9_COMPARISON_FILTERING);
        }
        features
    }

    fn declared_features(&self, instruction: &Instruction) -> FeatureFlags {
        const INDICES: [SystemName; 2] = [SystemName::RENDER_TARGET_ARRAY_INDEX, SystemName::VIEWPORT_ARRAY_INDEX];
        match instruction.operation {
            Operation::DclGlobalFlags { flags } => switched_on(flags),
            Operation::DclOutputSiv { meaning, .. } | Operation::DclInputSiv { meaning, .. }
                if INDICES.contains(&meaning) && self.feeds_rasterizer() && self.stage != ShaderKind::GEOMETRY =>
            {
                FeatureFlags::VIEWPORT_AND_RT_ARRAY_INDEX
            }
            _ if instruction.number(SlotKind::ORDERED) == Some(1) => FeatureFlags::ROVS,
            _ => FeatureFlags::empty(),
        }
    }

    fn feeds_rasterizer(&self) -> bool {
        [ShaderKind::VERTEX, ShaderKind::HULL, ShaderKind::DOMAIN, ShaderKind::GEOMETRY].contains(&self.stage)
    }
}

/// The features that some options switch on.
pub(crate) fn switched_on(flags: GlobalFlags) -> FeatureFlags {
    flags.iter().fold(FeatureFlags::empty(), |all, flag| all | flag.features())
}

fn only_if(holds: bool, feature: FeatureFlags) -> FeatureFlags {
    if holds { feature } else { FeatureFlags::empty() }
}
