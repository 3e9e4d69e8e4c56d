//! What a pipeline's description says besides its shaders, and the shaders against it.

mod inputs;
mod targets;

use dxschema_runtime::Finding;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::root_signature::RootSignature;
pub use inputs::InputElement;
pub use targets::Format;

use super::{Stage, a_shader};
use crate::generated::pipelines as rules;

/// The fixed-function state of a whole pipeline. What is `None` is not checked.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Description {
    /// The elements that the vertex buffers give.
    pub input_layout: Option<Vec<InputElement>>,
    /// The format of each render target, with [`Format::UNKNOWN`] for a slot that has none.
    pub render_targets: Option<Vec<Format>>,
    /// The format of the depth buffer, or [`Format::UNKNOWN`] if there is none.
    pub depth_stencil: Option<Format>,
}

impl Description {
    pub(super) fn check(&self, stages: &[Stage<'_>]) -> Vec<Finding> {
        let point = |kind| stages.iter().find(|stage| stage.shader.stage == Some(kind))?.shader.entry_point();
        let mut findings = Vec::from_iter(self.incompleteness(stages).map(|it| rules::PIPELINE_STAGES.finding(it)));
        if let Some((layout, vertex)) = self.input_layout.as_ref().zip(point(ShaderKind::VERTEX)) {
            findings.extend(inputs::check(layout, vertex));
        }
        let outputs = point(ShaderKind::PIXEL).map(|pixel| &*pixel.outputs);
        findings.extend(self.render_targets.iter().flat_map(|formats| targets::colours(formats, outputs)));
        findings.extend(
            self.depth_stencil.into_iter().flat_map(|format| targets::depth(format, outputs.unwrap_or_default())),
        );
        findings
    }

    pub(super) fn reads_vertex_buffers(&self) -> bool {
        self.input_layout.as_ref().is_some_and(|layout| !layout.is_empty())
    }

    fn incompleteness(&self, stages: &[Stage<'_>]) -> Option<String> {
        use ShaderKind as Kind;
        let Some((first, last)) = stages.first().zip(stages.last()) else { return Some("it has no stages".to_owned()) };
        let draws = self.input_layout.is_some() || self.render_targets.is_some() || self.depth_stencil.is_some();
        Some(match (first.shader.stage?, last.shader.stage?) {
            (Kind::COMPUTE | Kind::LIBRARY, _) if !draws => return None,
            (Kind::COMPUTE | Kind::LIBRARY, _) => "only a graphics pipeline has an input layout or targets".to_owned(),
            (Kind::AMPLIFICATION | Kind::MESH, _) if self.reads_vertex_buffers() => {
                "a mesh pipeline has no input layout".to_owned()
            }
            (_, Kind::HULL) => "it has a hull shader, but no domain shader after it".to_owned(),
            (_, Kind::AMPLIFICATION) => "it has an amplification shader, but no mesh shader after it".to_owned(),
            (Kind::VERTEX | Kind::AMPLIFICATION | Kind::MESH, _) => return None,
            (first, _) => {
                format!("it starts with {}, and not with a vertex, amplification or mesh shader", a_shader(&[first]))
            }
        })
    }
}

/// The root signature of a pipeline that is given none: the one that its stages hold.
pub(super) fn embedded_root<'a>(stages: &[Stage<'a>]) -> Result<Option<&'a RootSignature>, Finding> {
    let mut holders = stages.iter().filter_map(|stage| Some((stage, stage.shader.root_signature.as_ref()?)));
    let Some((first, root)) = holders.next() else { return Ok(None) };
    let Some((other, _)) = holders.find(|&(_, other)| other != root) else { return Ok(Some(root)) };
    let message =
        format!("{first} and {other} hold different root signatures; make them alike, or give the pipeline one");
    Err(rules::PIPELINE_ROOT_SIGNATURE.finding(message))
}
