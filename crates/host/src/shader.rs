//! What the constants of one shader say, in any language.

use std::path::Path;

use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_shader::Reflection;
use dxschema_shader::root_signature::{self, Slot};

/// A shader, and the file that it comes from.
#[derive(Clone, Debug)]
pub struct Shader {
    pub file: String,
    pub reflection: Reflection,
}

impl Shader {
    /// The file's name without its extension.
    pub fn stem(&self) -> &str {
        Path::new(&self.file).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }
}

/// The thread groups of a shader's entry points.
pub enum ThreadGroups<'a> {
    One([u32; 3]),
    /// By the names of the entry points. There may be none.
    Named(Vec<(&'a str, [u32; 3])>),
}

pub fn thread_groups(shader: &Reflection) -> ThreadGroups<'_> {
    let all: Vec<_> = shader.entry_points.iter().filter_map(|own| Some((&*own.name, own.thread_group?))).collect();
    match all[..] {
        [(_, size)] if shader.stage != Some(ShaderKind::LIBRARY) => ThreadGroups::One(size),
        _ => ThreadGroups::Named(all),
    }
}

/// Where each binding is in `root`, or else in the shader's own root signature.
pub fn slots(shader: &Reflection, root: Option<&RootSignature>) -> Vec<Option<Slot>> {
    use ShaderKind as Stage;
    let Some(root) = root.or(shader.root_signature.as_ref()) else { return vec![None; shader.bindings.len()] };
    if shader.stage.is_some() {
        return root_signature::slots(root, shader);
    }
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
