//! What DXIL says in metadata: versions, resources and entry points.
//!
//! Reading fails when an operand has the wrong shape. Unknown tags and further operands are ignored.

pub(crate) mod annotations;
mod entries;
mod field;
mod resources;
mod subobjects;

use dxschema::Version;
use dxschema::program::ShaderKind;
use dxschema::shader_flags::ModuleFlags;
use dxschema::subobjects::Subobject;
pub(crate) use entries::Entry;
pub(crate) use field::{List, Reader};
pub(crate) use resources::Resource;

use super::module::Module;
use crate::bitstream::{Result, malformed};
use crate::validator::Validator;

#[derive(Debug, Default)]
pub(crate) struct Metadata {
    pub kind: ShaderKind,
    /// The offline library profile `lib_6_x` has minor version 15.
    pub shader_model: Version,
    pub dxil_version: Version,
    /// 1.0 if it is not stored. `STAT` has 0.0.
    pub validator: Validator,
    /// As stored.
    pub flags: ModuleFlags,
    /// In the order of `PSV0` and `RDAT`: constant buffers, samplers, SRVs, UAVs.
    pub resources: Vec<Resource>,
    /// One for a shader. A library's first record only holds its flags, and is left out.
    pub entries: Vec<Entry>,
    /// Serialized, or empty. DXC moves it to `RTS0`.
    pub root_signature: Vec<u8>,
    /// `dx.viewIdState`, or empty.
    pub view_id_state: Vec<u32>,
    /// DXC moves them to `RDAT`.
    pub subobjects: Vec<Subobject>,
}

impl Metadata {
    pub fn read(module: &Module<'_>) -> Result<Self> {
        let reader = Reader::new(module);
        let only = |name| reader.named(name).get(0);
        let version = |name| {
            let numbers = only(name).map_or(Ok([1, 0]), |field| field.numbers("a version"));
            numbers.map(|[major, minor]| Version::new(major, minor))
        };

        let Some(model) = only("dx.shaderModel") else {
            return Err(malformed!(0, "the module has no `dx.shaderModel`, so it is not DXIL"));
        };
        let model = model.list("the shader model")?;
        let [profile, major, minor] = model.first()?;
        let profile = profile.text()?;
        let kind = ShaderKind::from_profile_name(&profile)
            .ok_or_else(|| model.error(format_args!("{profile:?} is not a known profile")))?;

        let mut metadata = Self {
            kind,
            shader_model: Version::new(major.u32()?, minor.u32()?),
            dxil_version: version("dx.version")?,
            validator: Validator(version("dx.valver")?),
            ..Self::default()
        };
        if let Some(lists) = only("dx.resources") {
            metadata.resources = resources::read(module, lists)?;
        }
        for (index, record) in reader.named("dx.entryPoints").iter().enumerate() {
            let entry = Entry::read(module, record, kind)?;
            if index == 0 {
                metadata.flags = entry.flags;
            }
            if kind != ShaderKind::LIBRARY || entry.function.is_some() {
                metadata.entries.push(entry);
            }
        }
        if let Some(bytes) = only("dx.rootSignature") {
            metadata.root_signature = bytes.array("a root signature", |byte| byte as u8)?;
        }
        if let Some(words) = only("dx.viewIdState") {
            metadata.view_id_state = words.array("the view ID state", |word| word as u32)?;
        }
        for record in reader.named("dx.subobjects").iter() {
            metadata.subobjects.extend(subobjects::read(record)?);
        }
        Ok(metadata)
    }
}
