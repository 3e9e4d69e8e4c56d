//! A root signature as a [`Shader`] of its own, whose bytes Direct3D's `CreateRootSignature` takes.

use dxschema_hlsl::Sources;
use dxschema_root_signature::{self as root_signature, DeriveOptions, Options};
use dxschema_runtime::root_signature::RootSignature;
use dxschema_runtime::{Error, Finding, Result};

use crate::shader::Shader;

impl Shader {
    /// The root signature that it is or holds.
    pub fn root_signature(&self) -> Result<RootSignature> {
        root_signature::held_by(&*self.reflect()?, None)
    }

    /// Compiles a root signature in HLSL's syntax, bare or in source. It fails if Direct3D would refuse it.
    pub fn compile_root_signature(text: &str, options: &Options) -> Result<Self> {
        let mut sources = Sources::from(text);
        let root = root_signature::parse_sources(&mut sources, options).map_err(|error| sources.explain(&error))?;
        Self::of_root_signature(&root)
    }

    /// A root signature that covers the bindings of `shaders`.
    pub fn derive_root_signature(shaders: &[&Self], options: &DeriveOptions) -> Result<Self> {
        let reflections = shaders.iter().map(|shader| shader.reflect()).collect::<Result<Vec<_>>>()?;
        Self::of_root_signature(&root_signature::derive_with(reflections.iter().map(AsRef::as_ref), options)?)
    }

    fn of_root_signature(root: &RootSignature) -> Result<Self> {
        let findings = root_signature::check_whole(root);
        match findings.iter().find(|finding| Finding::is_error(finding)) {
            Some(first) => {
                Err(Error::invalid(format!("the root signature is invalid: {first}")).with_findings(findings))
            }
            None => Self::from_vec(root_signature::to_container(root)?),
        }
    }
}
