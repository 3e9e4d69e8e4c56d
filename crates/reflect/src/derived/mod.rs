//! The parts that follow from a module. Assembling writes them, and validation compares them with the stored ones.

mod dependencies;
pub mod group_shared;
mod introsort;
pub mod pipeline_state;
pub mod runtime_data;
pub mod signature;

pub use dxschema_runtime::Error;
use dxschema_runtime::program::{Program, ShaderKind};
use dxschema_runtime::shader_flags::ModuleFlags;
use dxschema_runtime::shader_models::ShaderModel;

use crate::analysed::Analysed;
use crate::metadata::{Entry, Metadata};
use crate::validator::Validator;

/// The one entry point of a module that is no library.
pub struct Shader<'a> {
    pub stage: ShaderKind,
    pub entry: &'a Entry,
    pub flags: ModuleFlags,
    pub validator: Validator,
}

impl Analysed<'_> {
    /// `None` for a library.
    pub fn shader(&self) -> Result<Option<Shader<'_>>, Error> {
        match (self.metadata.kind, &self.metadata.entries[..]) {
            (ShaderKind::LIBRARY, _) => Ok(None),
            (stage, [entry]) => {
                Ok(Some(Shader { stage, entry, flags: self.flags(), validator: self.metadata.validator }))
            }
            (_, entries) => {
                Err(Error::invalid(format!("a shader has one entry point, but this module has {}", entries.len())))
            }
        }
    }

    /// Whether its shader model is a preview, or later than all that the tables know.
    pub fn is_preview(&self) -> bool {
        let model = self.metadata.shader_model;
        ShaderModel::of(model).map_or(model > ShaderModel::NEWEST.version(), ShaderModel::is_preview)
    }

    /// The header of the `DXIL` part, without the bitcode.
    pub fn program_header(&self) -> Result<Program, Error> {
        let Metadata { kind, shader_model, dxil_version, .. } = self.metadata;
        let dxil_minor =
            if shader_model == ShaderModel::OFFLINE.version() { dxil_version.minor } else { shader_model.minor };
        Ok(model!(Program {
            kind,
            major_version: narrow(shader_model.major, "the shader model")?,
            minor_version: narrow(shader_model.minor, "the shader model")?,
            dxil_minor_version: narrow(dxil_minor, "the DXIL version")?,
        }))
    }
}

/// `number` in the narrower type of a part's field.
fn narrow<T: TryFrom<u32>>(number: u32, what: &str) -> Result<T, Error> {
    number
        .try_into()
        .map_err(|_| Error::invalid(format!("{what} is {number}, which is more than a container can hold")))
}

/// A generated model with some fields set, in the order written. Models may grow, so they have no literals.
#[doc(hidden)]
#[macro_export]
macro_rules! model {
    ($model:ident { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        let mut model = $model::default();
        $(model.$field = $crate::model!(@value $field $($value)?);)*
        model
    }};
    (@value $field:ident) => { $field };
    (@value $field:ident $value:expr) => { $value };
}
pub use model;
