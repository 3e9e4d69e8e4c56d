//! The one way in: a file, with all that has been worked out from it. The edits are in `edit` and `assemble`.

use std::fmt;
use std::sync::{Arc, OnceLock};

use dxschema_dxil::Module;
use dxschema_reflect::analysed::Analysed;
use dxschema_reflect::flags::Analysis;
use dxschema_reflect::fxc::Bundle;
use dxschema_reflect::{Reflection, listing};
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Container, Error, Finding, RawPart, Result, pdb};
use dxschema_validate as validate;

use crate::blame::{EditNotes, Strictness};
use crate::form::{self, Form};

/// A compiled shader, library, effect or root signature, from DXC or FXC.
///
/// It owns its bytes and never changes. Each answer is worked out when it is first asked for, and shared with all
/// clones, also between threads.
///
/// An edit returns a new `Shader`. The parts that depend on what changed are derived again, the result is validated,
/// and only then does it get its digest. An error that the input did not have refuses the edit, with the kind
/// [`Invalid`](dxschema_runtime::ErrorKind::Invalid) and the [findings](Error::findings).
///
/// ```
/// use dxschema_shader::Shader;
///
/// # let bytes = std::fs::read(corpus::fixtures().join("dxc/stages/cs_cbuffer_layouts.dxil"))?;
/// let shader = Shader::parse(&bytes)?;
/// assert!(shader.validate().is_empty());
///
/// let moved = shader.rebind(&["Packed=b7,space2".parse()?])?;
/// assert_eq!(moved.reflect()?.binding("Packed").map(|it| (it.register, it.space)), Some((7, 2)));
///
/// let refusal = shader.set_part(b"PSV0", Vec::new()).unwrap_err();
/// assert_eq!(refusal.findings()[0].rule, "part-unreadable");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Shader {
    contents: Arc<Contents>,
    strictness: Strictness,
    pdb: Option<Arc<Shader>>,
}

struct Contents {
    bytes: Vec<u8>,
    form: Form,
    /// The container around a bare piece.
    wrapper: Option<Vec<u8>>,
    notes: EditNotes,
    reflection: OnceLock<Result<Arc<Reflection>>>,
    module: OnceLock<Result<Arc<Module>>>,
    analysed: OnceLock<Result<AnalysedModule>>,
    findings: OnceLock<Vec<Finding>>,
}

self_cell::self_cell!(
    struct AnalysedModule {
        owner: Arc<Module>,
        #[covariant]
        dependent: Analysed,
    }
);

impl Shader {
    /// Takes a copy of a file of any [`Form`], and locates its parts. Their content is read only when it is needed.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::from_vec(bytes.to_vec())
    }

    /// Like [`parse`](Self::parse), without the copy.
    pub fn from_vec(file: Vec<u8>) -> Result<Self> {
        let form = match Form::of(&file) {
            Some(form) => form,
            None => form::foreign(&file).map_or(Ok(Form::Container), Err)?,
        };
        let bytes = pdb::container(&file)?.unwrap_or(file);
        let wrapper = form.wrap(&bytes)?;
        Bundle::parse(wrapper.as_ref().unwrap_or(&bytes))?;
        let (notes, reflection, module, analysed, findings) = Default::default();
        let contents = Contents { bytes, form, wrapper, notes, reflection, module, analysed, findings };
        Ok(Self { contents: Arc::new(contents), strictness: Strictness::default(), pdb: None })
    }

    /// The file. For a PDB, that is the container inside it.
    pub fn bytes(&self) -> &[u8] {
        &self.contents.bytes
    }

    /// The same, owned.
    pub fn into_bytes(self) -> Vec<u8> {
        Arc::try_unwrap(self.contents).map_or_else(|shared| shared.bytes.clone(), |contents| contents.bytes)
    }

    /// What kind of file held it.
    pub fn form(&self) -> Form {
        self.contents.form
    }

    /// Its parts. A bare piece is given a container; an `fx_5_0` effect has none.
    pub fn container(&self) -> Result<Container<'_>> {
        if self.form() == Form::Effect {
            return Err(Error::unsupported("this is an `fx_5_0` effect, which holds containers but is none"));
        }
        Container::parse(self.contents.wrapper.as_ref().unwrap_or(&self.contents.bytes))
    }

    /// Whether it has a DXIL program, and so a [`module`](Self::module) and [`flags`](Self::flags).
    pub fn is_dxil(&self) -> bool {
        self.program().is_ok()
    }

    /// Its stage, bindings, buffers and signatures. No function body is decoded.
    pub fn reflect(&self) -> Result<Arc<Reflection>> {
        self.shared_reflection().cloned()
    }

    /// All that is wrong with it. It is valid if no finding [is an error](Finding::is_error).
    pub fn validate(&self) -> Vec<Finding> {
        if self.pdb.is_some() {
            return self.validate_with(&validate::Options::default());
        }
        self.contents.findings.get_or_init(|| self.validate_with(&validate::Options::default())).clone()
    }

    /// The same under a project's policy.
    pub fn validate_with(&self, options: &validate::Options) -> Vec<Finding> {
        if let Some(whole) = self.with_debug_program() {
            return whole.validate_with(options);
        }
        let container = self.container().ok().filter(|it| !self.form().is_bare() && it.part(PartType::DXIL).is_some());
        match container.and_then(|container| Some((container, self.analysed().ok()?))) {
            Some((container, analysed)) => validate::check_analysed(container, analysed, options),
            None => validate::check(self.bytes(), options),
        }
    }

    /// The listing that `dxc -dumpbin` or `fxc /dumpbin` prints.
    pub fn disassemble(&self) -> Result<String> {
        self.disassemble_with(&listing::Options::default())
    }

    /// The same for one function, or without FXC's rounding.
    pub fn disassemble_with(&self, options: &listing::Options) -> Result<String> {
        if let Some(whole) = self.with_debug_program() {
            return whole.disassemble_with(options);
        }
        match (self.form(), self.container()) {
            // DXC lists the program with debug information, where there are two.
            (Form::Container, Ok(container)) if self.is_dxil() && container.part(PartType::ILDB).is_none() => {
                listing::of_module(self.module()?, &container, options)
            }
            (Form::Reflection, Ok(container)) => listing::disassemble(container.bytes(), options),
            _ => listing::disassemble(self.bytes(), options),
        }
    }

    /// The flags that its DXIL calls for, each with its cause, beside those that it stores.
    pub fn flags(&self) -> Result<Analysis> {
        let container = self.container().ok().filter(|_| !self.form().is_bare());
        Analysis::of_analysed(self.analysed()?, container.as_ref())
    }

    /// The module of its `DXIL` part or, in a PDB, of its `ILDB` part.
    pub fn module(&self) -> Result<&Module> {
        self.shared_module().map(Arc::as_ref)
    }

    /// The module with its metadata and analyses.
    #[doc(hidden)]
    pub fn analysed(&self) -> Result<&Analysed<'_>> {
        let analyse = || {
            let (container, tag) = (self.container()?, self.program()?.tag());
            AnalysedModule::try_new(self.shared_module()?.clone(), |module| Analysed::new(module, Some(&container)))
                .map_err(|error| Error::from(dxschema_dxil::BitcodeError::from(error)).in_part(tag))
        };
        Ok(self.contents.analysed.get_or_init(analyse).as_ref().map_err(Clone::clone)?.borrow_dependent())
    }

    /// The same shader, whose edits are stopped by more or by less. Their results keep the setting.
    #[must_use]
    pub fn with_strictness(&self, strictness: Strictness) -> Self {
        Self { strictness, ..self.clone() }
    }

    /// What stops its edits.
    pub fn strictness(&self) -> Strictness {
        self.strictness
    }

    /// What there is to say about the edit that made it. All is empty for one that was parsed.
    pub fn notes(&self) -> &EditNotes {
        &self.contents.notes
    }

    pub(crate) fn beside(&self, pdb: Self) -> Self {
        Self { pdb: Some(Arc::new(pdb)), ..self.clone() }
    }

    pub(crate) fn given_pdb(&self) -> Option<&Self> {
        self.pdb.as_deref()
    }

    /// A draft with its final digest. What was worked out for validating it still holds.
    pub(crate) fn sealed(self, bytes: Vec<u8>, notes: EditNotes) -> Self {
        let draft = Arc::into_inner(self.contents).expect("nobody else has seen a draft");
        Self { contents: Arc::new(Contents { bytes, notes, findings: OnceLock::new(), ..draft }), ..self }
    }

    fn program(&self) -> Result<RawPart<'_>> {
        let container = self.container()?;
        let part = container.part(PartType::DXIL).or_else(|| container.part(PartType::ILDB));
        part.ok_or_else(|| Error::unsupported("there is no DXIL program: it has neither a DXIL nor an ILDB part"))
    }

    pub(crate) fn shared_reflection(&self) -> Result<&Arc<Reflection>> {
        let read = || Reflection::parse(self.contents.wrapper.as_ref().unwrap_or(&self.contents.bytes));
        self.contents.reflection.get_or_init(|| read().map(Arc::new)).as_ref().map_err(Clone::clone)
    }

    fn shared_module(&self) -> Result<&Arc<Module>> {
        let read = || {
            let part = self.program()?;
            let module = Module::read(part.view::<Program>()?.bitcode);
            module.map(Arc::new).map_err(|error| Error::from(error).in_part(part.tag()))
        };
        self.contents.module.get_or_init(read).as_ref().map_err(Clone::clone)
    }
}

impl AsRef<[u8]> for Shader {
    fn as_ref(&self) -> &[u8] {
        self.bytes()
    }
}

impl fmt::Debug for Shader {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Shader")
            .field("form", &self.form())
            .field("size", &self.bytes().len())
            .finish_non_exhaustive()
    }
}
