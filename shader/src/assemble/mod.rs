//! Builds a container around bare DXIL bitcode, with the parts that DXC would write for it.
//!
//! ```no_run
//! let assembly = dxschema_shader::assemble::assemble(&std::fs::read("blur.bc")?)?;
//! std::fs::write("blur.dxil", assembly.bytes)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use dxschema::container::{PartType, ShaderHash};
use dxschema::part::Context;
use dxschema::shader_flags::FeatureInfo;
use dxschema::{ContainerBuf, DigestKind, Finding, Part};

use crate::analysed::Analysed;
pub use crate::derived::Error;
use crate::derived::signature::{SIGNATURES, Signature};
use crate::derived::{OFFLINE_MODEL, model, pipeline_state, runtime_data};
use crate::validate::agreement;
use crate::validator::Behaviour;

/// A container that was built around a module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assembly {
    /// The container.
    pub bytes: Vec<u8>,
    /// Where the flags in the module's metadata are wrong. The other parts have the right flags, but the bitcode is
    /// stored as it is, so a validator will repeat these findings.
    pub findings: Vec<Finding>,
}

/// Derives every part that the module's validator version calls for, and signs the result.
///
/// The instructions are not validated. A shader model in preview gets the preview marker instead of a digest, and the
/// offline profile `lib_6_x` gets none.
pub fn assemble(bitcode: &[u8]) -> Result<Assembly, Error> {
    let module = dxschema_dxil::Module::read(bitcode)?;
    let analysed = Analysed::new(&module, None)?;
    let metadata = &analysed.metadata;
    let mut container = ContainerBuf::new();
    container.set(&model!(FeatureInfo { flags: analysed.flags().to_feature() }))?;
    if let Some(shader) = analysed.shader()? {
        for (position, (tag, _)) in SIGNATURES.into_iter().enumerate() {
            if tag != PartType::PSG1 || !shader.entry.signatures[position].is_empty() {
                container.set_data(tag, Signature::new(&shader, position).part().encode_for(Context::new(tag))?);
            }
        }
        let state = pipeline_state::pipeline_state(&analysed, &shader, pipeline_state::revision_for(shader.validator))?;
        container.set_data(PartType::PSV0, state.encode_for(pipeline_state::context(&shader))?);
        if !metadata.root_signature.is_empty() {
            container.set_data(PartType::RTS0, metadata.root_signature.clone());
        }
    } else {
        container.set_data(PartType::RDAT, runtime_data::encode(&analysed)?);
    }
    if metadata.validator.has(Behaviour::SHADER_HASH) {
        container.set(&model!(ShaderHash { digest: dxschema::md5(bitcode) }))?;
    }
    let mut program = analysed.program_header()?;
    program.bitcode = bitcode.to_vec();
    container.set(&program)?;
    container.parts.sort_by_key(|part| PartType::from(part.tag).dxc_order());
    container.sign(match metadata.shader_model {
        OFFLINE_MODEL => DigestKind::Unsigned,
        _ if analysed.is_preview() => DigestKind::PreviewBypass,
        _ => DigestKind::Retail,
    })?;
    Ok(Assembly { bytes: container.to_bytes()?, findings: agreement::module_flags(&analysed) })
}
