//! Which subobjects apply to each function of the libraries in a state object.

use std::collections::{HashMap, HashSet};

use dxschema_runtime::Name;
use dxschema_runtime::subobjects::{HitGroup, Subobject, SubobjectContent, SubobjectKind};

use crate::reflect::{Function, Reflection};

/// A subobject that can be associated with functions.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub subobject: &'a Subobject,
    /// Settings that say the same have the same number.
    pub meaning: usize,
}

/// What applies to a function.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub setting: Setting<'a>,
    /// Another that applies as well, and says something else.
    pub rival: Option<Setting<'a>>,
}

impl<'a> Choice<'a> {
    fn of(setting: Setting<'a>) -> Self {
        Self { setting, rival: None }
    }

    fn add(&mut self, other: Self) {
        let differing = Some(other.setting).filter(|it| it.meaning != self.setting.meaning);
        self.rival = self.rival.or(differing).or(other.rival);
    }
}

/// The explicit and the default associations, resolved as Direct3D's ray tracing specification describes.
#[derive(Default)]
pub struct Associations<'a> {
    /// Every root signature and configuration, in the order of the libraries.
    pub settings: Vec<Setting<'a>>,
    explicit: HashMap<(SubobjectKind, &'a [u8]), Choice<'a>>,
    /// By library. `None` has those of all libraries.
    defaults: HashMap<(SubobjectKind, Option<usize>), Choice<'a>>,
}

impl<'a> Associations<'a> {
    pub fn of(libraries: &[&'a Reflection]) -> Self {
        let (mut all, mut meanings) = (Self::default(), HashMap::new());
        let (mut by_name, mut groups) = (HashMap::new(), HashMap::new());
        for (library, reflection) in libraries.iter().enumerate() {
            let associations = reflection.subobjects.iter().filter_map(|it| it.content.as_association());
            let associated: HashSet<&Name> = associations.map(|association| &association.subobject).collect();
            for subobject in &reflection.subobjects {
                groups.extend(subobject.content.as_hit_group().map(|group| (&subobject.name, group)));
                let Some(content) = content(subobject) else { continue };
                let next = meanings.len();
                let setting =
                    Setting { subobject, meaning: *meanings.entry((class(subobject), content)).or_insert(next) };
                all.settings.push(setting);
                by_name.entry(&subobject.name).or_insert(setting);
                if !associated.contains(&subobject.name) {
                    all.add_default(library, setting);
                }
            }
        }
        for (library, reflection) in libraries.iter().enumerate() {
            for association in reflection.subobjects.iter().filter_map(|it| it.content.as_association()) {
                let Some(&setting) = by_name.get(&association.subobject) else { continue };
                let exports = association.exports.iter().map(|export| &export.name).filter(|name| !name.is_empty());
                if exports.clone().next().is_none() {
                    all.add_default(library, setting);
                }
                for export in exports {
                    for name in groups.get(export).into_iter().flat_map(|group| members(group)).chain([export]) {
                        add(&mut all.explicit, (class(setting.subobject), name.as_bytes()), setting);
                    }
                }
            }
        }
        all
    }

    fn add_default(&mut self, library: usize, setting: Setting<'a>) {
        for scope in [Some(library), None] {
            add(&mut self.defaults, (class(setting.subobject), scope), setting);
        }
    }

    /// The subobject of a [`class`] that applies to a function of the library at `library`.
    ///
    /// Shaders that run together must agree on all but their local root signatures. So where a library says nothing,
    /// it gets the default that the others agree on.
    pub fn applied(&self, class: SubobjectKind, library: usize, function: &Function) -> Option<Choice<'a>> {
        let names = [&function.name, &function.mangled_name];
        let explicit = names.into_iter().filter_map(|name| self.explicit.get(&(class, name.as_bytes())).copied());
        let explicit = explicit.reduce(|mut choice, other| {
            choice.add(other);
            choice
        });
        let default = |scope| self.defaults.get(&(class, scope)).copied();
        let agreed = || default(None).filter(|it| it.rival.is_none() && class != SubobjectKind::LOCAL_ROOT_SIGNATURE);
        explicit.or_else(|| default(Some(library))).or_else(agreed)
    }
}

fn add<'a, K: Eq + std::hash::Hash>(choices: &mut HashMap<K, Choice<'a>>, key: K, setting: Setting<'a>) {
    choices.entry(key).or_insert(Choice::of(setting)).add(Choice::of(setting));
}

/// A subobject's kind, with the two forms of a pipeline configuration as one.
pub fn class(subobject: &Subobject) -> SubobjectKind {
    match subobject.kind {
        SubobjectKind::RAYTRACING_PIPELINE_CONFIG1 => SubobjectKind::RAYTRACING_PIPELINE_CONFIG,
        kind => kind,
    }
}

/// The names of the shaders that a hit group has.
pub fn members(group: &HitGroup) -> impl Iterator<Item = &Name> {
    [&group.any_hit, &group.closest_hit, &group.intersection].into_iter().filter(|name| !name.is_empty())
}

/// What a setting says, or `None` for any other subobject.
fn content(subobject: &Subobject) -> Option<(&[u8], [u32; 2])> {
    Some(match &subobject.content {
        SubobjectContent::RootSignature(root) => (&root.data, [0; 2]),
        SubobjectContent::StateObjectConfig(config) => (&[], [config.flags.0, 0]),
        SubobjectContent::ShaderConfig(config) => (&[], [config.max_payload_size, config.max_attribute_size]),
        SubobjectContent::PipelineConfig(config) => (&[], [config.max_recursion_depth, 0]),
        SubobjectContent::PipelineConfig1(config) => (&[], [config.max_recursion_depth, config.flags.0]),
        _ => return None,
    })
}
