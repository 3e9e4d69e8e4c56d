//! What the header says about the parts beside the program.

use dxschema_runtime::container::{HashFlags, PartType, ShaderHash};
use dxschema_runtime::debug_info::DebugName;
use dxschema_runtime::pipeline_state::{PipelineState, PipelineStateView};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::shader_flags::{FeatureFlags, FeatureInfo};
use dxschema_runtime::signature::SignaturePart;
use dxschema_runtime::stage_info::StageInfoView;
use dxschema_runtime::stages::InputPrimitive;
use dxschema_runtime::{Container, Result};

use super::comments::{Comments, comment, shown};
use super::signatures::Compiler;
use crate::generated::listing::{DomainWord, FeatureWords, MeshTopologyWord, TessellatedWord, TopologyWord};

const INVALID: &str = "invalid";

impl Comments {
    /// `kind` is that of the program, for a `PSV0` too old to say.
    pub(super) fn parts(&mut self, container: &Container<'_>, kind: ShaderKind) -> Result<()> {
        if let Some(info) = container.view::<FeatureInfo>()? {
            self.features(info.flags);
        }
        for (tag, title) in [(PartType::ISG1, "Input"), (PartType::OSG1, "Output"), (PartType::PSG1, "Patch Constant")]
        {
            if let Some(part) = container.part(tag) {
                let elements: Vec<_> = part.view::<SignaturePart>()?.elements.into_iter().collect::<Result<_>>()?;
                self.signature_part(title, &elements, tag == PartType::ISG1, Compiler::Dxc);
            }
        }
        match container.view::<DebugName>() {
            Ok(Some(debug)) if !debug.name.is_empty() => {
                comment!(self, " shader debug name: {}", shown(debug.name.as_bytes()));
            }
            Ok(_) => {}
            Err(_) => comment!(self, " shader debug name present; corruption detected"),
        }
        if let Some(hash) = container.view::<ShaderHash>()? {
            let source = if hash.flags.contains(HashFlags::INCLUDES_SOURCE) { " (includes source)" } else { "" };
            comment!(self, " shader hash: {:032x}{source}", u128::from_be_bytes(hash.digest));
        }
        if let Some(state) = container.view::<PipelineState>()? {
            self.heading(format_args!("Pipeline Runtime Information: "));
            comment!(self, "PSVRuntimeInfo:");
            self.stage(&state, state.stage.unwrap_or(kind));
            self.pipeline_state(&state);
            comment!(self);
        }
        Ok(())
    }

    fn features(&mut self, flags: FeatureFlags) {
        let words = |bits: u64| FeatureFlags(bits).iter().filter_map(FeatureWords::words);
        let required = flags.0 % FeatureFlags::USES_DERIVATIVES.0;
        if !flags.is_empty() {
            comment!(self);
            self.note("requires additional functionality", words(required));
        }
        if flags.0 != required {
            self.note("has optional feature flags set", words(flags.0 - required));
        }
    }

    fn stage(&mut self, state: &PipelineStateView<'_>, kind: ShaderKind) {
        let position = |present: u8| format!(" OutputPositionPresent={}", present.min(1));
        if !matches!(state.stage_info, StageInfoView::Unknown(_)) {
            comment!(self, " {kind} Shader");
        }
        match &state.stage_info {
            StageInfoView::Pixel(info) => {
                comment!(self, " DepthOutput={}", info.depth_output.min(1));
                comment!(self, " SampleFrequency={}", info.sample_frequency.min(1));
            }
            StageInfoView::Vertex(info) => comment!(self, "{}", position(info.output_position_present)),
            StageInfoView::Geometry(info) => {
                comment!(self, " InputPrimitive={}", input_primitive(info.input_primitive));
                comment!(self, " OutputTopology={}", info.output_topology.word().unwrap_or(INVALID));
                comment!(self, " OutputStreamMask={}", info.output_streams.0);
                comment!(self, "{}", position(info.output_position_present));
            }
            StageInfoView::Hull(info) => {
                comment!(self, " InputControlPointCount={}", info.input_control_points);
                comment!(self, " OutputControlPointCount={}", info.output_control_points);
                comment!(self, " Domain={}", info.domain.word().unwrap_or(INVALID));
                comment!(self, " OutputPrimitive={}", info.output_primitive.word().unwrap_or(INVALID));
            }
            StageInfoView::Domain(info) => {
                comment!(self, " InputControlPointCount={}", info.input_control_points);
                comment!(self, "{}", position(info.output_position_present));
            }
            StageInfoView::Compute(_) | StageInfoView::Mesh(_) | StageInfoView::Amplification(_) => self.group(state),
            _ => {}
        }
    }

    fn group(&mut self, state: &PipelineStateView<'_>) {
        if let Some(mesh) = state.stage_extra.as_ref().and_then(|extra| extra.as_mesh()) {
            comment!(self, " MeshOutputTopology={}", mesh.output_topology.word().unwrap_or(INVALID));
        }
        if let Some([x, y, z]) = state.num_threads {
            comment!(self, " NumThreads=({x},{y},{z})");
        }
        if let Some(bytes) = state.group_shared_bytes {
            comment!(self, " NumBytesGroupSharedMemory: {bytes}");
        }
    }

    fn pipeline_state(&mut self, state: &PipelineStateView<'_>) {
        if state.min_wave_lanes == state.max_wave_lanes {
            comment!(self, " WaveSize={}", state.min_wave_lanes);
        } else {
            comment!(self, " MinimumExpectedWaveLaneCount: {}", state.min_wave_lanes);
            comment!(self, " MaximumExpectedWaveLaneCount: {}", state.max_wave_lanes);
        }
        if let Some(uses_view_id) = state.uses_view_id {
            comment!(self, " UsesViewID: {}", uses_view_id != 0);
            comment!(self, " SigInputElements: {}", state.inputs.len());
            comment!(self, " SigOutputElements: {}", state.outputs.len());
            comment!(self, " SigPatchConstOrPrimElements: {}", state.patch_or_primitive.len());
            comment!(self, " SigInputVectors: {}", state.input_vectors.unwrap_or(0));
            for (stream, vectors) in state.output_vectors.unwrap_or_default().into_iter().enumerate() {
                comment!(self, " SigOutputVectors[{stream}]: {vectors}");
            }
        }
        if let Some(name) = state.entry_name {
            comment!(self, " EntryFunctionName: {}", shown(name.as_bytes()));
        }
    }
}

fn input_primitive(primitive: InputPrimitive) -> String {
    match (primitive.hlsl_name(), primitive.vertices()) {
        (Some(name), _) => name.to_owned(),
        (None, Some(points)) => format!("patch{points}"),
        (None, None) => INVALID.to_owned(),
    }
}
