//! `Shader`, and the jobs that take several.

use dxschema::part::PartSchema;
use dxschema::shader::assemble::Source;
use dxschema::shader::edit::{Move, Specialization, Strip};
use dxschema::shader::{listing, root_signature, validate};
use dxschema::{ContainerBuf, Error, Strictness};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::error::{Finding, findings, parsed, raised, read, unlocked};
use crate::parts;

#[pyclass(frozen, from_py_object)]
#[derive(Clone)]
pub struct Shader(pub dxschema::Shader);

/// The arguments of `Shader.validate`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Policy {
    root_signature: Option<Shader>,
    deny_features: u64,
    deny_feature_names: Vec<String>,
    max_shader_model: Option<String>,
    allow: Vec<String>,
    allow_unsigned: bool,
    deny_warnings: bool,
}

#[pymethods]
impl Shader {
    #[new]
    fn parse(py: Python<'_>, data: &[u8]) -> PyResult<Self> {
        unlocked(py, || dxschema::Shader::parse(data)).map(Self)
    }

    fn bytes(&self) -> &[u8] {
        self.0.bytes()
    }

    fn reflect(&self, py: Python<'_>) -> PyResult<String> {
        unlocked(py, || Ok(dxschema::text::reflection::json(&self.0)?.to_string()))
    }

    fn stats(&self, py: Python<'_>) -> PyResult<String> {
        unlocked(py, || Ok(dxschema::text::stats::json(&self.0.stats()?).to_string()))
    }

    fn validate(&self, py: Python<'_>, policy: Policy) -> PyResult<Vec<Finding>> {
        let mut options = validate::Options::default();
        options.denied_features.0 = policy.deny_features;
        for name in &policy.deny_feature_names {
            options.denied_features |= read(name, validate::find_features)?;
        }
        for name in &policy.allow {
            options.allowed_rules.push(read(name, validate::rule_named)?.to_owned());
        }
        options.max_shader_model = policy.max_shader_model.as_deref().map(parsed).transpose()?;
        (options.allow_unsigned, options.deny_warnings) = (policy.allow_unsigned, policy.deny_warnings);
        unlocked(py, || {
            options.root_signature = policy.root_signature.map(|root| root.0.root_signature()).transpose()?;
            Ok(findings(&self.0.validate_with(&options)))
        })
    }

    fn disassemble(&self, py: Python<'_>, exact: bool) -> PyResult<String> {
        let mut options = listing::Options::default();
        options.exact = exact;
        unlocked(py, || self.0.disassemble_with(&options))
    }

    fn notes(&self) -> Vec<Finding> {
        findings(&self.0.notes().findings)
    }

    fn with_strictness(&self, name: &str) -> PyResult<Self> {
        Ok(Self(self.0.with_strictness(strictness(name)?)))
    }

    fn sign(&self, py: Python<'_>) -> PyResult<Self> {
        unlocked(py, || self.0.sign()).map(Self)
    }

    /// `chosen` is in the order of the keywords of `Shader.strip`.
    fn strip(&self, py: Python<'_>, chosen: [bool; 5], tags: Vec<String>) -> PyResult<Self> {
        let all = [Strip::Debug, Strip::Reflection, Strip::Names, Strip::Private, Strip::RootSignature];
        let chosen = all.into_iter().zip(chosen).filter_map(|(what, is_chosen)| is_chosen.then_some(Ok(what)));
        let what = chosen.chain(tags.iter().map(|tag| parts::tag(tag.as_bytes()).map(Strip::Part)));
        let what = what.collect::<PyResult<Vec<_>>>()?;
        unlocked(py, || self.0.strip(what)).map(Self)
    }

    fn rebind(&self, py: Python<'_>, moves: Vec<String>) -> PyResult<Self> {
        let moves = moves.iter().map(|text| parsed::<Move>(text)).collect::<PyResult<Vec<_>>>()?;
        unlocked(py, || self.0.rebind(&moves)).map(Self)
    }

    fn specialize(&self, py: Python<'_>, constants: Vec<String>, thread_group: Option<[u32; 3]>) -> PyResult<Self> {
        let constants = constants.iter().map(|text| parsed(text)).collect::<PyResult<_>>()?;
        unlocked(py, || self.0.specialize(&Specialization { constants, thread_group })).map(Self)
    }

    fn with_program(&self, py: Python<'_>, source: &[u8]) -> PyResult<Self> {
        unlocked(py, || self.0.with_program(Source::of(source)?)).map(Self)
    }

    fn tags(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        unlocked(py, || Ok(self.0.container()?.parts().map(|part| part.tag().to_string()).collect()))
    }

    fn part_bytes(&self, py: Python<'_>, tag: &str) -> PyResult<Option<&[u8]>> {
        let tag = parts::tag(tag.as_bytes())?;
        unlocked(py, || Ok(self.0.container()?.part(tag).map(|part| part.data())))
    }

    /// The name of the part's class, and its fields.
    fn part<'py>(&self, py: Python<'py>, tag: &str) -> PyResult<Option<(&'static str, Bound<'py, PyAny>)>> {
        let tag = parts::tag(tag.as_bytes())?;
        let decode = || {
            let Some(part) = self.0.container()?.part(tag) else { return Ok(None) };
            let schema =
                part.schema().ok_or_else(|| Error::unsupported(format!("no table describes the part {tag}")))?;
            schema.decode(part.data(), part.context()).map(Some)
        };
        let part = decode().map_err(|error| raised(py, &error))?;
        part.map(|part| Ok((part.schema().name(), parts::to_python(py, part.model())?))).transpose()
    }

    fn encode_part(&self, tag: &str, class: &str, fields: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
        let (py, tag) = (fields.py(), parts::tag(tag.as_bytes())?);
        let schema = PartSchema::builtin().iter().find(|schema| schema.name() == class && schema.tags().contains(&tag));
        let schema = schema.ok_or_else(|| PyValueError::new_err(format!("a {class} cannot have the tag {tag}")))?;
        let mut part = schema.blank(unlocked(py, || Ok(ContainerBuf::from(self.0.container()?).context(tag)))?);
        parts::fill(part.model_mut(), fields, class)?;
        part.encode().map_err(|error| raised(py, &error))
    }

    fn set_part(&self, py: Python<'_>, tag: &str, data: &[u8]) -> PyResult<Self> {
        let tag = parts::tag(tag.as_bytes())?;
        unlocked(py, || self.0.set_part(tag, data)).map(Self)
    }
}

fn strictness(name: &str) -> PyResult<Strictness> {
    match name {
        "allow_invalid" => Ok(Strictness::AllowInvalid),
        "normal" => Ok(Strictness::Normal),
        "strict" => Ok(Strictness::Strict),
        _ => Err(PyValueError::new_err(format!("{name:?} is none of allow_invalid, normal and strict"))),
    }
}

#[pyfunction]
pub fn assemble(py: Python<'_>, source: &[u8], name: &str) -> PyResult<Shader> {
    let strictness = strictness(name)?;
    unlocked(py, || dxschema::Shader::assemble_with(Source::of(source)?, strictness)).map(Shader)
}

#[pyfunction]
pub fn link(py: Python<'_>, shaders: Vec<Shader>, stream: u32) -> PyResult<Vec<Finding>> {
    let mut options = dxschema::shader::link::Options::default();
    options.rasterized_stream = stream;
    unlocked(py, || Ok(findings(&dxschema::Shader::link(&inner(&shaders), &options))))
}

#[pyfunction]
pub fn derive_root_signature(py: Python<'_>, shaders: Vec<Shader>) -> PyResult<Shader> {
    let options = root_signature::DeriveOptions::default();
    unlocked(py, || dxschema::Shader::derive_root_signature(&inner(&shaders), &options)).map(Shader)
}

#[pyfunction]
pub fn compile_root_signature(py: Python<'_>, text: &str, name: Option<String>) -> PyResult<Shader> {
    let mut options = root_signature::Options::default();
    options.name = name;
    unlocked(py, || dxschema::Shader::compile_root_signature(text, &options)).map(Shader)
}

fn inner(shaders: &[Shader]) -> Vec<&dxschema::Shader> {
    shaders.iter().map(|shader| &shader.0).collect()
}
