//! Decides whether the flags and masks in a module's metadata are derived again.

use dxschema_dxil::Module;
use dxschema_reflect::analysed::Surveyed;
use dxschema_reflect::finish::Stale;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Container, Result};

/// How `llvm.ident` starts in the modules whose masks are the ones that we derive: ours, DXC's and early DXC's.
const ALIKE: [&str; 3] = ["dxschema", "dxc", "clang version 3.7"];

/// Whether assembling corrects a module's flags and masks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Masks {
    Derived,
    AsGiven,
}

/// Corrects a module that may have been edited, and says whether it changed. `old` held it before.
///
/// Other compilers derive other masks, so Mesa's untouched module would look stale. It must keep its bytes.
pub(super) fn finish(module: &mut Module, old: Option<&Container<'_>>) -> Result<(bool, Surveyed)> {
    let (stale, surveyed) = Stale::find(module, old)?;
    if stale.is_empty() || old.map_or_else(|| is_of_another_compiler(module), |old| holds(old, module)) {
        return Ok((false, surveyed));
    }
    Ok((stale.mend(module)?, surveyed))
}

fn is_of_another_compiler(module: &Module) -> bool {
    let producer = || module.string((*module.tuple(*module.named("llvm.ident")?.nodes.first()?)?.first()?)?);
    producer().is_some_and(|name| !ALIKE.iter().any(|start| name.0.starts_with(start.as_bytes())))
}

fn holds(container: &Container<'_>, module: &Module) -> bool {
    let own = || Module::read(container.part(PartType::DXIL)?.view::<Program>().ok()?.bitcode).ok()?.listing().ok();
    own().is_some_and(|own| module.listing().is_ok_and(|listing| listing == own))
}
