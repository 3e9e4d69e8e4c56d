//! What FXC's header says about the stage: the features that it needs, its signatures, and its settings.

use dxschema_fxc::tables::{DomainWord, GlobalFlags, OutputPrimitiveWord, PartitioningWord, SlotKind};
use dxschema_fxc::{Opcode, Program};
use dxschema_runtime::container::PartType;
use dxschema_runtime::legacy::Statistics;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::semantics::SignatureKind;
use dxschema_runtime::semantics::{SemanticKind, SystemValue};
use dxschema_runtime::shader_flags::{FeatureFlags, FeatureInfo};
use dxschema_runtime::signature::{SignatureElementView, SignaturePart};
use dxschema_runtime::{Container, Result};

use crate::generated::listing::FeatureWords;
use crate::listing::comments::{Comments, comment};

/// Direct3D's reflection has the early depth test at the bit of this feature, and so FXC's listing does.
const EARLY_DEPTH_STENCIL: FeatureFlags = FeatureFlags::COMPUTE_SHADERS_PLUS_RAW_AND_STRUCTURED_BUFFERS;

pub(super) struct Signature<'a> {
    pub title: &'static str,
    pub is_input: bool,
    pub elements: Vec<SignatureElementView<'a>>,
}

pub(super) fn features(shader: &Container<'_>) -> Result<FeatureFlags> {
    Ok(shader.view::<FeatureInfo>()?.map(|info| info.flags).unwrap_or_default())
}

pub(super) fn signatures<'a>(shader: &Container<'a>, stage: ShaderKind) -> Result<Vec<Signature<'a>>> {
    let mut signatures = Vec::new();
    for (kind, title, is_input) in [
        (SignatureKind::PATCH_CONSTANT_OR_PRIMITIVE, "Patch Constant", stage == ShaderKind::DOMAIN),
        (SignatureKind::INPUT, "Input", true),
        (SignatureKind::OUTPUT, "Output", false),
    ] {
        let Some(part) = shader.parts().find(|part| PartType::from(part.tag()).signature() == Some(kind)) else {
            continue;
        };
        // Decoding refuses a part whose elements share names far longer than itself.
        part.decode::<SignaturePart>()?;
        let mut elements: Vec<_> = part.view::<SignaturePart>()?.elements.into_iter().collect::<Result<_>>()?;
        // FXC leaves it to Direct3D to tell a pixel shader's outputs by their names.
        for element in elements.iter_mut().filter(|_| stage == ShaderKind::PIXEL && !is_input) {
            let named = element.name.to_str().and_then(|name| SemanticKind::of_name(name).system_value());
            if element.system_value == SystemValue::UNDEFINED {
                element.system_value = named.unwrap_or_default();
            }
        }
        signatures.push(Signature { title, is_input, elements });
    }
    Ok(signatures)
}

impl Comments {
    pub(super) fn notes(&mut self, mut features: FeatureFlags, program: &Program) {
        let flags = program.instructions.iter().find_map(|instruction| instruction.number(SlotKind::GLOBAL_FLAGS));
        features.set(EARLY_DEPTH_STENCIL, GlobalFlags(flags.unwrap_or(0)).contains(GlobalFlags::EARLY_DEPTH_STENCIL));
        if !features.is_empty() {
            comment!(self);
            let words = |feature: FeatureFlags| match feature {
                EARLY_DEPTH_STENCIL => Some("Early depth-stencil"),
                _ => feature.words(),
            };
            self.note("requires additional functionality", features.iter().filter_map(words));
        }
        let needs_debug_layer = |opcode: Opcode| opcode == Opcode::ABORT || opcode.message_id().is_some();
        if program.instructions.iter().any(|instruction| needs_debug_layer(instruction.opcode())) {
            self.heading(format_args!("Note: SHADER WILL ONLY WORK WITH THE DEBUG SDK LAYER ENABLED."));
        }
    }

    pub(super) fn stage_settings(&mut self, stage: ShaderKind, statistics: &Statistics) {
        if stage == ShaderKind::PIXEL && statistics.sample_frequency != 0 {
            comment!(self, " Pixel Shader runs at sample frequency");
            comment!(self);
        }
        if let Some(domain) = statistics.domain.and_then(DomainWord::title) {
            comment!(self, " Tessellation Domain   # of control points");
            comment!(self, " -------------------- --------------------");
            comment!(self, " {domain:20} {:20}", statistics.control_points.unwrap_or(0));
            comment!(self);
        }
        let primitive = statistics.output_primitive.and_then(OutputPrimitiveWord::title);
        let partitioning = statistics.partitioning.and_then(PartitioningWord::title);
        if let Some((primitive, partitioning)) = primitive.zip(partitioning) {
            comment!(self, " Tessellation Output Primitive  Partitioning Type ");
            comment!(self, " ------------------------------ ------------------");
            comment!(self, " {primitive:30} {partitioning:18}");
            comment!(self);
        }
    }
}
