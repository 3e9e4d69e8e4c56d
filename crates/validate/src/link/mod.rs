//! Checks that the stages of a pipeline, or the libraries of a state object, fit together, as Direct3D 12 does.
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

mod description;
mod payload;
mod rows;
mod settings;
mod signatures;
mod state_object;
mod work_graph;

use std::fmt;

pub use description::{Description, Format, InputElement};
use dxschema_reflect::analysed::Analysed;
use dxschema_reflect::reflect::{EntryPoint, Reflection};
use dxschema_root_signature::check_whole;
use dxschema_root_signature::generated::root_signature_rules::ROOT_INPUT_FLAG_MISSING;
use dxschema_root_signature::pieces::{self, Needs, about};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::{Finding, Severity};

use crate::constants_read;
pub use crate::generated::link::LINK_STAGE;
use crate::generated::link::{self as rules, GraphicsStage};
pub use crate::generated::pipelines::PIPELINE_ROOT_SIGNATURE;

/// Four streams of 32 registers hold half as many.
const MAX_ROWS: usize = 1024;

/// One shader or library of a pipeline.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    shader: &'a Reflection,
    name: Option<&'a str>,
    code: Option<&'a Analysed<'a>>,
}

impl<'a> Stage<'a> {
    /// A shader that messages call by its stage. `Shader::as_stage` gives one whose code is checked too.
    pub const fn new(shader: &'a Reflection) -> Self {
        Self { shader, name: None, code: None }
    }

    /// The same shader with a name for messages, such as that of its file.
    #[must_use]
    pub const fn named(self, name: &'a str) -> Self {
        Self { name: Some(name), ..self }
    }

    /// The same shader with its module, which tells what it traces, sends and reads.
    #[doc(hidden)]
    #[must_use]
    pub const fn with_code(self, code: &'a Analysed<'a>) -> Self {
        Self { code: Some(code), ..self }
    }
}

/// `the pixel shader lit.dxil`.
impl fmt::Display for Stage<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the {} shader", stage_name(self.shader.stage.unwrap_or(ShaderKind::INVALID)))?;
        self.name.map_or(Ok(()), |name| write!(formatter, " {name}"))
    }
}

impl fmt::Debug for Stage<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Stage").field("shader", self.shader).field("name", &self.name).finish_non_exhaustive()
    }
}

/// What is known of a pipeline besides its shaders.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The geometry shader stream that is rasterized.
    pub rasterized_stream: u32,
    /// A root signature that must serve every stage. For libraries it takes the place of their global or local ones.
    pub root_signature: Option<RootSignature>,
    /// With this, the stages must be a whole pipeline, which may also be one compute shader.
    pub description: Option<Description>,
}

/// Checks graphics stages, in pipeline order, each against the one before it. They need not be a whole pipeline.
///
/// Libraries are checked as one whole state object: a ray tracing pipeline, a work graph, or both.
pub fn check(stages: &[Stage<'_>], options: &Options) -> Vec<Finding> {
    let given = options.root_signature.as_ref();
    let mut findings: Vec<_> =
        given.into_iter().flat_map(check_whole).map(|it| about("the given root signature", it)).collect();
    findings.extend(options.description.iter().flat_map(|description| description.check(stages)));
    if stages.iter().all(|stage| stage.shader.stage == Some(ShaderKind::LIBRARY)) {
        findings.extend(check_libraries(stages, given).into_iter().chain(state_object::undefined_functions(stages)));
        return findings;
    }
    let is_compute = matches!(stages, [only] if only.shader.stage == Some(ShaderKind::COMPUTE));
    if !(is_compute && options.description.is_some()) {
        findings.extend(graphics(stages, options));
    }
    findings.extend(root_signature(stages, options));
    findings
}

/// All that libraries say about their state object.
pub(crate) fn check_libraries(libraries: &[Stage<'_>], given: Option<&RootSignature>) -> Vec<Finding> {
    let shaders: Vec<_> = libraries.iter().map(|library| library.shader).collect();
    [pieces::check_libraries(&shaders, given), state_object::check(libraries), work_graph::check(libraries)].concat()
}

/// Each stage against the given root signature or, in a whole pipeline, against the one that the stages hold.
fn root_signature(stages: &[Stage<'_>], options: &Options) -> Vec<Finding> {
    let root = match (&options.root_signature, description::embedded_root(stages)) {
        (Some(given), _) => given,
        (None, Ok(Some(embedded))) if options.description.is_some() => embedded,
        (None, Err(finding)) if options.description.is_some() => return vec![finding],
        _ => return Vec::new(),
    };
    let has_layout = options.description.as_ref().is_some_and(Description::reads_vertex_buffers);
    let mut findings = Vec::new();
    for stage in stages {
        let Some(mut needs) = Needs::of(stage.shader) else { continue };
        if let Some(code) = stage.code {
            needs.reading = constants_read::when_asked(code);
        }
        for mut finding in needs.check(root) {
            if has_layout && finding.rule == ROOT_INPUT_FLAG_MISSING.id {
                finding.severity = Severity::Error;
            }
            // Validating a stage has warned of these for the root signature that it holds.
            if finding.is_error()
                || stage.shader.root_signature.as_ref() != Some(root)
                || options.root_signature.is_some()
            {
                findings.push(about(stage.name.unwrap_or(&stage.to_string()), finding));
            }
        }
    }
    findings
}

fn graphics(stages: &[Stage<'_>], options: &Options) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut shaders = Vec::new();
    for &stage in stages {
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
    given: Stage<'a>,
    point: &'a EntryPoint,
    stage: GraphicsStage,
    is_dxil: Option<bool>,
}

impl<'a> Shader<'a> {
    fn new(given @ Stage { shader, name, .. }: Stage<'a>) -> Result<Self, Finding> {
        let refuse = |why: &str| rules::LINK_STAGE.finding(format!("{} {why}", name.unwrap_or("a container")));
        let stage = GraphicsStage::values().iter().copied().find(|stage| stage.kind() == shader.stage);
        let (Some(stage), Some(point)) = (stage, shader.entry_point()) else {
            return Err(match shader.stage {
                None => refuse("holds no shader, so it is not a stage of a pipeline"),
                Some(ShaderKind::LIBRARY) => {
                    refuse("is a library, which links only with libraries; compile each stage for its own profile")
                }
                Some(kind) => refuse(&format!("is {}, which no graphics pipeline has", a_shader(&[kind]))),
            });
        };
        if point.inputs.len().max(point.outputs.len()).max(point.patch_or_primitive.len()) > MAX_ROWS {
            return Err(refuse(&format!("has a signature of more than {MAX_ROWS} rows")));
        }
        Ok(Self { given, point, stage, is_dxil: shader.shader_model.map(|model| model.major >= 6) })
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
        self.given.fmt(formatter)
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
