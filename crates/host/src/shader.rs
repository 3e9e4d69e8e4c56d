//! What the constants of one shader say, in any language.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::Path;

use dxschema_layout::buffer::Buffer;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_shader::Reflection;
use dxschema_shader::hlsl::{Constant, Enumeration};
use dxschema_shader::reflect::EntryPoint;
use dxschema_shader::root_signature::{self, Slot};

use crate::names::{Label, Names, Style};

/// A shader, and the file that it comes from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shader {
    pub file: String,
    pub reflection: Reflection,
    /// The root signature of its pipeline, which takes the place of its own.
    pub root: Option<RootSignature>,
    pub declared: Declared,
}

/// What only source has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declared {
    /// Its records, and the structs that were asked for.
    pub structs: Vec<Buffer>,
    pub constants: Vec<Constant>,
    pub unknown_constants: Vec<String>,
    pub enumerations: Vec<Enumeration>,
}

impl Shader {
    /// The file's name without its extension.
    pub fn stem(&self) -> &str {
        Path::new(&self.file).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    /// Its stem, after so many of its folders, and perhaps before its extension.
    fn label(&self, folders: usize, has_extension: bool) -> String {
        let path = Path::new(&self.file);
        let mut words: Vec<_> = path.iter().rev().skip(1).take(folders).filter_map(OsStr::to_str).collect();
        words.reverse();
        words.push(self.stem());
        words.extend(path.extension().and_then(OsStr::to_str).filter(|_| has_extension));
        words.join("_")
    }
}

/// What each shader is called: its file's stem, with as much of the path as tells files of one stem apart.
pub fn labels(shaders: &[Shader], style: Style) -> Vec<Label> {
    let mut labels: Vec<_> = shaders.iter().map(|shader| Label::new(shader.stem(), style)).collect();
    let mut namesakes = HashMap::<_, Vec<_>>::new();
    labels.iter().enumerate().for_each(|(at, label)| namesakes.entry(label.identifier()).or_default().push(at));
    for group in namesakes.values().filter(|group| group.len() > 1) {
        let deepest = group.iter().map(|&at| Path::new(&shaders[at].file).iter().count()).max().unwrap_or(0);
        let mut attempts = (0..deepest).flat_map(|folders| [false, true].map(|extension| (folders, extension))).map(
            |(folders, extension)| {
                group
                    .iter()
                    .map(|&at| Label::new(shaders[at].label(folders, extension), style).yielding(true))
                    .collect::<Vec<_>>()
            },
        );
        let distinct =
            attempts.find(|all| all.iter().map(Label::identifier).collect::<HashSet<_>>().len() == all.len());
        group.iter().zip(distinct.unwrap_or_default()).for_each(|(&at, label)| labels[at] = label);
    }
    labels
}

/// The thread groups of a shader's entry points.
pub enum ThreadGroups {
    One([u32; 3]),
    /// By identifiers for the entry points. There may be none.
    Named(Vec<(String, [u32; 3])>),
}

pub fn thread_groups(shader: &Reflection, style: Style) -> ThreadGroups {
    if let [EntryPoint { thread_group: Some(size), .. }] = shader.entry_points[..]
        && shader.stage != Some(ShaderKind::LIBRARY)
    {
        return ThreadGroups::One(size);
    }
    let labels: Vec<_> = shader.entry_points.iter().map(|own| Label::new(&own.name, style)).collect();
    let named = Names::default().add_all(&labels).into_iter().zip(&shader.entry_points);
    ThreadGroups::Named(named.filter_map(|(name, own)| Some((name, own.thread_group?))).collect())
}

/// Where each binding is in `root`, or else in the shader's own root signature.
pub fn slots(shader: &Reflection, root: Option<&RootSignature>) -> Vec<Option<Slot>> {
    let Some(root) = root.or(shader.root_signature.as_ref()) else { return vec![None; shader.bindings.len()] };
    let slots = if shader.stage.is_some() { root_signature::slots(root, shader) } else { agreed_slots(shader, root) };
    // In source, a texture that nothing uses may have the register of a buffer that a root descriptor binds.
    let each = slots.into_iter().zip(&shader.bindings);
    each.map(|(slot, own)| {
        slot.filter(|slot| !matches!(slot, Slot::Descriptor { .. }) || own.resource_type().fits_root_descriptor())
    })
    .collect()
}

fn agreed_slots(shader: &Reflection, root: &RootSignature) -> Vec<Option<Slot>> {
    use ShaderKind as Stage;
    // Source does not say what stage it is for, so a binding has a slot if all stages that see one see the same.
    let mut staged = Reflection::default();
    staged.bindings.clone_from(&shader.bindings);
    let stages =
        [Stage::VERTEX, Stage::HULL, Stage::DOMAIN, Stage::GEOMETRY, Stage::PIXEL, Stage::AMPLIFICATION, Stage::MESH];
    let seen = stages.map(|stage| {
        staged.stage = Some(stage);
        root_signature::slots(root, &staged)
    });
    let agreed = |at: usize| {
        let mut slots = seen.iter().filter_map(|slots| slots[at]);
        slots.next().filter(|first| slots.all(|other| other == *first))
    };
    (0..shader.bindings.len()).map(agreed).collect()
}
