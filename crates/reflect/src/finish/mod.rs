//! Brings the metadata that follows from a module's code up to date.
//!
//! Every built or edited shader takes the step of [`finish`] on its way into a container, so few callers need this module.

mod accesses;
mod influence;
mod masks;
mod resources;
mod view_id;

use dxschema_dxil::Module;
use dxschema_dxil::dx::records::{EntryPoint, NamedNode, Uav, ViewIdState};
use dxschema_dxil::dx::tags::{Property, ViewTag};
use dxschema_dxil::dx::{Link, Result, Writer};
use dxschema_runtime::Container;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::shader_flags::ModuleFlags;

use self::masks::StaleMasks;
pub use self::resources::remove_unused_resources;
use crate::analysed::{Analysed, Surveyed, flags_where};
use crate::validator::Behaviour;

/// Derives a module's flags, its elements' usage and dynamic index masks, `dx.viewIdState`, and which UAVs 64-bit
/// atomics use, as DXC does for its validator version. Only what is wrong is written. Says whether anything was.
pub fn finish(module: &mut Module) -> Result<bool> {
    Stale::find(module, None)?.0.mend(module)
}

/// The right value of whatever a module's metadata has wrong.
#[doc(hidden)]
#[derive(Default)]
pub struct Stale {
    flags: Option<ModuleFlags>,
    masks: StaleMasks,
    view_id_state: Option<Vec<u32>>,
    used_by_atomic64: Vec<Link>,
}

impl Stale {
    /// Analyses a module, which `container` held. What that finds in the code still holds after [`mend`](Self::mend).
    pub fn find(module: &Module, container: Option<&Container<'_>>) -> Result<(Self, Surveyed)> {
        let analysed = Analysed::new(module, container)?;
        Ok((Self::of(&analysed), analysed.suspend().1))
    }

    fn of(analysed: &Analysed<'_>) -> Self {
        let Analysed { module, metadata, survey, .. } = analysed;
        let unknown = metadata.flags.difference(flags_where(|_| true));
        let flags = Some(analysed.flags() | unknown).filter(|&flags| flags != metadata.flags);
        let mut stale = Self { flags, ..Self::default() };
        if metadata.validator.has(Behaviour::ATOMIC_USE_TAGS) {
            let resources = metadata.resources.iter().zip(&survey.used_by_atomic64);
            let untagged = resources.filter(|&(resource, &is_used)| is_used && !resource.binding.used_by_atomic64);
            stale.used_by_atomic64 = untagged.map(|(resource, _)| resource.link).collect();
        }
        // The linker works out the masks of a library's entry points.
        let ([entry], false) = (&metadata.entries[..], metadata.kind == ShaderKind::LIBRARY) else { return stale };
        let mut functions = analysed.calls.reachable(entry.function.into_iter().chain(entry.patch_constant_function));
        functions.retain(|&function| module[function].is_defined());
        if entry.signatures.iter().any(|elements| !elements.is_empty()) {
            stale.masks = StaleMasks::of(module, &functions, entry, metadata.validator);
        }
        if metadata.validator.has(Behaviour::VIEW_ID_STATE) {
            let state = view_id::state(analysed, &functions, entry);
            stale.view_id_state = state.filter(|state| *state != metadata.view_id_state);
        }
        stale
    }

    pub fn is_empty(&self) -> bool {
        self.flags.is_none()
            && self.masks.is_empty()
            && self.view_id_state.is_none()
            && self.used_by_atomic64.is_empty()
    }

    /// Writes the right values into the module that was analysed, and says whether there were any.
    pub fn mend(self, module: &mut Module) -> Result<bool> {
        let writer = &mut Writer::new(module);
        let first = writer.reader().named(NamedNode::ENTRY_POINTS).next();
        let Some(entry) = first.filter(|_| !self.is_empty()) else { return Ok(false) };
        if let Some(flags) = self.flags {
            let (old, tag) = (writer.reader().record::<EntryPoint>(entry)?.properties, Property::Flags { flags });
            let new = if flags.is_empty() { writer.without_tag(old, &tag) } else { writer.with_tag(old, &tag) };
            writer.update(entry, |entry: &mut EntryPoint| entry.properties = new)?;
        }
        self.masks.mend(writer, entry)?;
        if let Some(words) = self.view_id_state {
            let mut state = ViewIdState::default();
            state.words = words;
            let link = (!state.words.is_empty()).then(|| writer.record(&state));
            writer.set_named(NamedNode::VIEW_ID_STATE, link);
        }
        for uav in self.used_by_atomic64 {
            let old = writer.reader().record::<Uav>(uav)?.tags;
            let new = writer.with_tag(old, &ViewTag::UsedByAtomic { used: true });
            writer.update(uav, |uav: &mut Uav| uav.tags = new)?;
        }
        Ok(true)
    }
}
