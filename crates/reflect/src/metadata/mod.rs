//! A module's `dx.*` metadata in the shape that reflection, flags, derived parts and rules all use.
//!
//! [`dxschema_dxil::dx`] reads the records. This puts them together as DXC's loader does.

pub mod annotations;
mod elements;
mod entries;
mod index;
mod nodes;
mod resources;
mod subobjects;

use dxschema_dxil::Module;
use dxschema_dxil::dx::records::{self, NamedNode, TargetType};
use dxschema_dxil::dx::{self, Link, Reader, Result};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::ResourceClass;
use dxschema_runtime::shader_flags::ModuleFlags;
use dxschema_runtime::shader_models::ShaderModel;
use dxschema_runtime::subobjects::Subobject;
use dxschema_runtime::{Name, Version};
pub use entries::Entry;
pub use index::ResourceIndex;
pub use resources::Resource;

use crate::validator::Validator;

#[derive(Clone, Debug, Default)]
pub struct Metadata {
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
    /// The [`Entry::wave_sizes`] of a library's records that are no entry points.
    pub stray_wave_sizes: Vec<Vec<(bool, Vec<u32>)>>,
    /// Serialized, or empty. DXC moves it to `RTS0`.
    pub root_signature: Vec<u8>,
    /// `dx.viewIdState`, or empty if it is absent or all zeros.
    pub view_id_state: Vec<u32>,
    /// DXC moves them to `RDAT`.
    pub subobjects: Vec<Subobject>,
    /// The matrix types of linear algebra.
    pub target_types: Vec<TargetType>,
    /// What was stepped over, although DXC would not load the module. Annotations are not looked at.
    pub flaws: Vec<dx::Error>,
}

impl Metadata {
    /// Fails when an operand is missing or of the wrong kind. Works on a module that was read without bodies.
    pub fn read(module: &Module) -> Result<Self> {
        let reader = &Reader::new(module);
        let mut metadata = Self::read_versions(reader)?;
        let mut resources = Link::default();
        let points = reader.named(NamedNode::ENTRY_POINTS);
        let (count, is_library) = (points.len(), metadata.kind == ShaderKind::LIBRARY);
        if count == 0 || (count > 1 && !is_library) {
            reader.note(Link::default(), format_args!("`dx.entryPoints` has {count} operands, but needs one"));
            resources = reader.named(NamedNode::RESOURCES).next().unwrap_or_default();
        }
        for (index, link) in points.enumerate() {
            let mut record: records::EntryPoint = reader.record(link)?;
            if index == 0 {
                resources = record.resources;
                record.signatures = if is_library { Link::default() } else { record.signatures };
            }
            let entry = Entry::read(reader, record, &metadata)?;
            if index == 0 {
                metadata.flags = entry.flags;
            }
            if !is_library || (index > 0 && entry.function.is_some()) {
                metadata.entries.push(entry);
            } else if !entry.wave_sizes.is_empty() {
                metadata.stray_wave_sizes.push(entry.wave_sizes);
            }
        }
        metadata.resources = resources::read(reader, resources)?;
        if let Some(records::RootSignature { bytes, .. }) = reader.single(NamedNode::ROOT_SIGNATURE)? {
            metadata.root_signature = bytes;
        }
        if let Some(records::ViewIdState { words, .. }) = reader.single(NamedNode::VIEW_ID_STATE)?
            && words.iter().any(|&word| word != 0)
        {
            metadata.view_id_state = words;
        }
        for link in reader.named(NamedNode::SUBOBJECTS) {
            metadata.subobjects.extend(subobjects::read(reader, link)?);
        }
        metadata.flaws = reader.take_flaws();
        // DXC ignores a target type of any other shape.
        let types = reader.named(NamedNode::TARGET_TYPES).filter_map(|link| {
            let ty = reader.record(link).ok();
            ty.filter(|_| reader.take_flaws().is_empty())
        });
        metadata.target_types = types.collect();
        Ok(metadata)
    }

    /// Whether it is a `lib_6_x` library as DXC writes one: only for linking, and bound to no validator.
    pub fn is_offline(&self) -> bool {
        (self.kind, self.shader_model) == (ShaderKind::LIBRARY, ShaderModel::OFFLINE.version())
            && self.validator.is_unbound()
    }

    /// The resources of one class, in the order of their ids.
    pub fn resources_of(&self, class: ResourceClass) -> &[Resource] {
        let rank = |class| resources::CLASSES.iter().position(|&own| own == class);
        let start = self.resources.partition_point(|resource| rank(resource.binding.class) < rank(class));
        let end = self.resources.partition_point(|resource| rank(resource.binding.class) <= rank(class));
        &self.resources[start..end]
    }

    fn read_versions(reader: &Reader<'_>) -> Result<Self> {
        let Some(link) = reader.named(NamedNode::SHADER_MODEL).next() else {
            return Err(reader.error(Link::default(), "the module has no `dx.shaderModel`, so it is not DXIL"));
        };
        let records::ShaderModel { profile, major, minor, .. } = reader.record(link)?;
        let Some(kind) = profile.to_str().and_then(ShaderKind::from_profile_name) else {
            return Err(reader.error(link, format_args!("{:?} is not a known profile", string(profile))));
        };
        if kind.profile_name() != profile.to_str() {
            reader.note(link, format_args!("the profile `{profile}` must be in lower case"));
        }
        // dxv compares all 64 bits of these.
        let narrow = |number: u64| number.try_into().unwrap_or(u32::MAX);
        let version = |name| -> Result<_> {
            Ok(reader
                .single(name)?
                .map(|records::Version { major, minor, .. }| Version::new(narrow(major), narrow(minor))))
        };
        let dxil_version = version(NamedNode::VERSION)?;
        if dxil_version.is_none() {
            reader.note(Link::default(), "the module has no `dx.version`");
        }
        let first = Version::new(1, 0);
        Ok(Self {
            kind,
            shader_model: Version::new(major, minor),
            dxil_version: dxil_version.unwrap_or(first),
            validator: Validator(version(NamedNode::VALIDATOR_VERSION)?.unwrap_or(first)),
            ..Self::default()
        })
    }
}

fn string(name: Name) -> String {
    String::from_utf8(name.0).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// -1 is none.
fn given(number: u32) -> Option<u32> {
    Some(number).filter(|&number| number != u32::MAX)
}

/// Reads each node of a list.
fn each<T>(reader: &Reader<'_>, list: Link, mut read: impl FnMut(Link) -> Result<T>) -> Result<Vec<T>> {
    let links = reader.list(list);
    reader.charge(links.len().saturating_mul(size_of::<T>()))?;
    let mut items = Vec::with_capacity(links.len());
    for link in links {
        items.push(read(link?)?);
    }
    Ok(items)
}
