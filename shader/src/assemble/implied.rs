//! A module with all that its container's parts are derived from.

use dxschema::program::{Program, ShaderKind};
use dxschema::runtime_data::RuntimeData;
use dxschema::shader_flags::ModuleFlags;
use dxschema::{Container, Version};

use super::runtime_data::subobjects;
use super::{Error, model, narrow};
use crate::bitstream::Result;
use crate::dxil::metadata::{Entry, Metadata};
use crate::dxil::module::Module;
use crate::flags::{Survey, Validator};

/// The newest shader model that DXC signs for. A later one gets the preview marker.
const RELEASED_MODEL: Version = Version::new(6, 9);

/// The shader model of `lib_6_x`, which is only ever linked.
pub(super) const OFFLINE_MODEL: Version = Version::new(6, 15);

/// A module that has been read and analysed.
pub(crate) struct Implied<'a> {
    pub module: Module<'a>,
    pub metadata: Metadata,
    pub survey: Survey,
}

/// The one entry point of a module that is no library.
pub(super) struct Shader<'a> {
    pub stage: ShaderKind,
    pub entry: &'a Entry,
    pub flags: ModuleFlags,
    pub validator: Validator,
}

impl<'a> Implied<'a> {
    /// `container` is the one that holds `bitcode`, if any. Only its `RDAT` still has a library's subobjects.
    pub fn new(bitcode: &'a [u8], container: Option<&Container<'_>>) -> Result<Self> {
        let module = Module::parse(bitcode)?;
        let mut metadata = Metadata::read(&module)?;
        if let Some(container) =
            container.filter(|_| metadata.kind == ShaderKind::LIBRARY && metadata.subobjects.is_empty())
        {
            // A damaged `RDAT` is reported where it is compared.
            let data = container
                .find::<RuntimeData>()
                .filter(|part| part.view::<RuntimeData>().is_ok_and(|it| !it.subobjects.is_empty()));
            metadata.subobjects =
                data.and_then(|part| part.decode::<RuntimeData>().ok()).unwrap_or_default().subobjects;
        }
        let tier_1_1 =
            metadata.subobjects.iter().find(|it| subobjects::needs_tier_1_1(it)).map(|it| it.name.to_string());
        let survey = Survey::new(&module, &metadata, tier_1_1.as_deref())?;
        Ok(Self { module, metadata, survey })
    }

    /// The module's flags as a validator accepts them.
    pub(super) fn flags(&self) -> ModuleFlags {
        // In these versions a subobject can set the flag, and may since have been stripped.
        let validator = Validator::of(&self.metadata);
        let is_trusted = !validator.is_before(5) && validator.is_before(8);
        self.survey.flags
            | if is_trusted { self.metadata.flags & ModuleFlags::RAYTRACING_TIER_1_1 } else { ModuleFlags::empty() }
    }

    /// `None` for a library.
    pub(super) fn shader(&self) -> std::result::Result<Option<Shader<'_>>, Error> {
        match (self.metadata.kind, &self.metadata.entries[..]) {
            (ShaderKind::LIBRARY, _) => Ok(None),
            (stage, [entry]) => {
                Ok(Some(Shader { stage, entry, flags: self.flags(), validator: Validator::of(&self.metadata) }))
            }
            (_, entries) => {
                Err(Error::unfit(format!("a shader has one entry point, but this module has {}", entries.len())))
            }
        }
    }

    pub(super) fn is_preview(&self) -> bool {
        self.metadata.shader_model > RELEASED_MODEL && self.metadata.shader_model != OFFLINE_MODEL
    }

    /// The header of the `DXIL` part, without the bitcode.
    pub(super) fn program_header(&self) -> std::result::Result<Program, Error> {
        let Metadata { kind, shader_model, dxil_version, .. } = self.metadata;
        let dxil_minor = if shader_model == OFFLINE_MODEL { dxil_version.minor } else { shader_model.minor };
        Ok(model!(Program {
            kind,
            major_version: narrow(shader_model.major, "the shader model")?,
            minor_version: narrow(shader_model.minor, "the shader model")?,
            dxil_minor_version: narrow(dxil_minor, "the DXIL version")?,
        }))
    }
}
