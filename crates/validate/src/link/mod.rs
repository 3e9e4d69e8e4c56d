//! Checks that the stages of a graphics pipeline fit together, as Direct3D 12 does when it builds one.
//!
//! ```
//! use dxschema_reflect::Reflection;
//! use dxschema_validate::link::{self, Options, Stage};
//!
//! # let read = |name| std::fs::read(format!("{}/../../fixtures/dxc/pipelines/{name}", env!("CARGO_MANIFEST_DIR")));
//! let vertex = Reflection::parse(&read("link_vs.dxil")?)?;
//! let pixel = Reflection::parse(&read("link_ps_other_type.dxil")?)?;
//! let findings = link::check(&[Stage::new(&vertex), Stage::new(&pixel)], &Options::default());
//! assert_eq!(findings[0].rule, "link-type");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cause;
mod rows;
mod settings;
mod signatures;

use std::fmt;

use dxschema_runtime::Finding;
use dxschema_runtime::program::ShaderKind;

pub use crate::generated::link::LINK_STAGE;
use crate::generated::link::{self as rules, GraphicsStage};
use dxschema_reflect::reflect::{EntryPoint, Reflection};

/// Four streams of 32 registers hold half as many.
const MAX_ROWS: usize = 1024;

/// One shader of a pipeline.
#[derive(Clone, Copy, Debug)]
pub struct Stage<'a> {
    shader: &'a Reflection,
    name: Option<&'a str>,
}

impl<'a> Stage<'a> {
    /// A shader that messages call by its stage.
    pub const fn new(shader: &'a Reflection) -> Self {
        Self { shader, name: None }
    }

    /// The same shader with a name for messages, such as that of its file.
    #[must_use]
    pub const fn named(self, name: &'a str) -> Self {
        Self { name: Some(name), ..self }
    }
}

/// What the pipeline's description says besides its shaders.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The geometry shader stream that is rasterized.
    pub rasterized_stream: u32,
}

/// Checks each stage against the one before it. The stages are in pipeline order, and need not be a whole pipeline.
pub fn check(stages: &[Stage<'_>], options: &Options) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut shaders = Vec::new();
    for stage in stages {
        shaders.push(Shader::new(stage).map_err(|finding| findings.push(finding)).ok());
    }
    for (at, pair) in shaders.windows(2).enumerate() {
        let [Some(producer), Some(consumer)] = pair else { continue };
        if let Some(finding) = order(producer, consumer) {
            findings.push(finding);
            continue;
        }
        let earlier = at.checked_sub(1).and_then(|before| shaders[before].as_ref());
        findings.extend(bytecode(producer, consumer));
        findings.extend(settings::check(earlier, producer, consumer));
        findings.extend(signatures::check(producer, consumer, options));
    }
    findings
}

/// A shader that can be part of a graphics pipeline.
struct Shader<'a> {
    name: Option<&'a str>,
    point: &'a EntryPoint,
    stage: GraphicsStage,
    is_dxil: Option<bool>,
}

impl<'a> Shader<'a> {
    fn new(&Stage { shader, name }: &Stage<'a>) -> Result<Self, Finding> {
        let refuse = |why: &str| rules::LINK_STAGE.finding(format!("{} {why}", name.unwrap_or("a container")));
        let stage = GraphicsStage::values().iter().copied().find(|stage| stage.kind() == shader.stage);
        let (Some(stage), Some(point)) = (stage, shader.entry_point()) else {
            return Err(match shader.stage {
                None => refuse("holds no shader, so it is not a stage of a pipeline"),
                Some(ShaderKind::LIBRARY) => refuse("is a library; compile each stage for its own profile"),
                Some(kind) => refuse(&format!("is {}, which no graphics pipeline has", a_shader(&[kind]))),
            });
        };
        if point.inputs.len().max(point.outputs.len()).max(point.patch_or_primitive.len()) > MAX_ROWS {
            return Err(refuse(&format!("has a signature of more than {MAX_ROWS} rows")));
        }
        Ok(Self { name, point, stage, is_dxil: shader.shader_model.map(|model| model.major >= 6) })
    }

    fn kind(&self) -> ShaderKind {
        self.stage.kind().unwrap_or(ShaderKind::INVALID)
    }

    /// `the pixel shader`, for a message that has already given the name.
    fn short(&self) -> String {
        format!("the {} shader", stage_name(self.kind()))
    }
}

impl fmt::Display for Shader<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.short())?;
        self.name.map_or(Ok(()), |name| write!(formatter, " {name}"))
    }
}

fn stage_name(kind: ShaderKind) -> &'static str {
    kind.stage_name().unwrap_or("unknown")
}

/// `a hull, geometry or pixel shader`.
fn a_shader(kinds: &[ShaderKind]) -> String {
    let mut names: Vec<&str> = kinds.iter().copied().map(stage_name).collect();
    let last = names.pop().unwrap_or_default();
    let list = if names.is_empty() { last.to_owned() } else { format!("{} or {last}", names.join(", ")) };
    format!("{} {list} shader", if list.starts_with(['a', 'i', 'u']) { "an" } else { "a" })
}

fn order(producer: &Shader<'_>, consumer: &Shader<'_>) -> Option<Finding> {
    let fix = match producer.stage.feeds() {
        next if next.contains(&consumer.kind()) => return None,
        _ if consumer.stage.feeds().contains(&producer.kind()) => "give the two in the other order".to_owned(),
        [] => "nothing comes after a pixel shader".to_owned(),
        next => format!("the next stage must be {}", a_shader(next)),
    };
    Some(rules::LINK_ORDER.finding(format!("{consumer} cannot follow {producer}; {fix}")))
}

fn bytecode(producer: &Shader<'_>, consumer: &Shader<'_>) -> Option<Finding> {
    let (dxil, older) = match (producer.is_dxil?, consumer.is_dxil?) {
        (true, false) => (producer, consumer),
        (false, true) => (consumer, producer),
        _ => return None,
    };
    let message = format!("{dxil} is DXIL but {older} is not; compile every stage with DXC, or every stage with FXC");
    Some(rules::LINK_MIXED_BYTECODE.finding(message))
}
