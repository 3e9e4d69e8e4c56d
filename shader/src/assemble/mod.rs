//! Builds a container around bare DXIL bitcode, with the parts that DXC would write for it.
//!
//! ```no_run
//! let assembly = dxschema_shader::assemble::assemble(&std::fs::read("blur.bc")?)?;
//! std::fs::write("blur.dxil", assembly.bytes)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod agreement;
mod dependencies;
mod error;
mod implied;
mod introsort;
mod pipeline_state;
mod runtime_data;
mod signature;

use dxschema::container::{PartType, ShaderHash};
use dxschema::part::Context;
use dxschema::shader_flags::FeatureInfo;
use dxschema::{ContainerBuf, DigestKind, Finding, Part};
pub use error::Error;
pub(crate) use implied::Implied;

use self::implied::{OFFLINE_MODEL, Shader};
use self::signature::{SIGNATURES, Signature};
use crate::flags::Validator;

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
    let implied = Implied::new(bitcode, None)?;
    let metadata = &implied.metadata;
    let mut container = ContainerBuf::new();
    container.set(&model!(FeatureInfo { flags: implied.flags().to_feature() }))?;
    if let Some(shader) = implied.shader()? {
        for (position, (tag, _)) in SIGNATURES.into_iter().enumerate() {
            if tag != PartType::PSG1 || !shader.entry.signatures[position].is_empty() {
                container.set_data(tag, Signature::new(&shader, position).part().encode_for(Context::new(tag))?);
            }
        }
        let state = pipeline_state::pipeline_state(&implied, &shader, pipeline_state::revision_for(shader.validator))?;
        container.set_data(PartType::PSV0, state.encode_for(pipeline_state::context(&shader))?);
        if !metadata.root_signature.is_empty() {
            container.set_data(PartType::RTS0, metadata.root_signature.clone());
        }
    } else {
        container.set_data(PartType::RDAT, runtime_data::encode(&implied)?);
    }
    if !Validator::of(metadata).is_before(5) {
        container.set(&model!(ShaderHash { digest: dxschema::md5(bitcode) }))?;
    }
    let mut program = implied.program_header()?;
    program.bitcode = bitcode.to_vec();
    container.set(&program)?;
    container.sign(match metadata.shader_model {
        OFFLINE_MODEL => DigestKind::Unsigned,
        _ if implied.is_preview() => DigestKind::PreviewBypass,
        _ => DigestKind::Retail,
    })?;
    Ok(Assembly { bytes: container.to_bytes()?, findings: agreement::module_flags(&implied) })
}

/// `number` in the narrower type of a part's field.
fn narrow<T: TryFrom<u32>>(number: u32, what: &str) -> Result<T, Error> {
    number.try_into().map_err(|_| Error::unfit(format!("{what} is {number}, which is more than a container can hold")))
}

/// A generated model with some fields set, in the order written. Models may grow, so they have no literals.
macro_rules! model {
    ($model:ident { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        let mut model = $model::default();
        $(model.$field = model!(@value $field $($value)?);)*
        model
    }};
    (@value $field:ident) => { $field };
    (@value $field:ident $value:expr) => { $value };
}
use model;
