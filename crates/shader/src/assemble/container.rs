//! Puts a module, the parts that follow from it and those that stay into one container.

use std::borrow::Cow;

use dxschema_dxil::Module;
use dxschema_dxil::dx::records::NamedNode;
use dxschema_reflect::analysed::Surveyed;
use dxschema_reflect::debug_info;
use dxschema_reflect::finish::Stale;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Container, ContainerBuf, Part, Result};

use super::finishing::{self, Masks};
use super::{kept, parts, statistics};
use crate::exit::Draft;

/// `bitcode` is what `module` was read from, if it has not changed since.
pub(super) fn build(
    mut module: Module,
    bitcode: Option<&[u8]>,
    old: Option<&Container<'_>>,
    masks: Masks,
) -> Result<Draft> {
    let (is_corrected, surveyed) =
        (masks == Masks::Derived).then(|| finishing::finish(&mut module, old)).transpose()?.unzip();
    if bitcode.is_none() {
        statistics::mark_reads(&mut module)?;
    }
    fill(ContainerBuf::new(), module, surveyed, bitcode.filter(|_| is_corrected != Some(true)), old)
}

/// Like [`build`], but the module's names and members go into a new `STAT`.
pub(super) fn build_with_statistics(mut module: Module) -> Result<Draft> {
    let (stale, surveyed) = Stale::find(&module, None)?;
    stale.mend(&mut module)?;
    let (statistics, surveyed) = statistics::split_off(&mut module, surveyed)?;
    let mut container = ContainerBuf::new();
    container.set_as(PartType::STAT, &statistics)?;
    fill(container, module, Some(surveyed), None, None)
}

fn fill(
    mut container: ContainerBuf,
    mut module: Module,
    surveyed: Option<Surveyed>,
    bitcode: Option<&[u8]>,
    old: Option<&Container<'_>>,
) -> Result<Draft> {
    let for_debuggers = debug_info::is_in(&module).then(|| debug_bitcode(&module, bitcode)).transpose()?;
    let is_stripped = for_debuggers.is_some() && debug_info::strip(&mut module);
    let (surveyed, bitcode) = if is_stripped { (None, None) } else { (surveyed, bitcode) };
    let stored = parts::write(&mut container, &mut module, surveyed, bitcode, old)?;
    if let (Some(bitcode), Some(program)) = (for_debuggers, container.part(PartType::DXIL)) {
        let mut program = Program::decode(program, container.context(PartType::DXIL))?;
        program.bitcode = bitcode;
        container.set_as(PartType::ILDB, &program)?;
    }
    let dropped = old.map(|old| kept::carry_over(old, &module, &stored, &mut container)).unwrap_or_default();
    // Parts that DXC does not write go before the private one, which it demands last.
    let private = PartType::PRIV.dxc_order();
    container.parts.sort_by_key(|part| PartType::from(part.tag).dxc_order().map_or((private, 0), |it| (Some(it), 1)));
    Ok(Draft { findings: stored.findings, dropped, ..Draft::new(container.to_bytes()?) })
}

/// What moves into a part leaves `ILDB` too, as in DXC. A second copy would not follow later edits of that part.
fn debug_bitcode(module: &Module, bitcode: Option<&[u8]>) -> Result<Vec<u8>> {
    let moved = [NamedNode::ROOT_SIGNATURE, NamedNode::SUBOBJECTS].into_iter().filter_map(NamedNode::key_name);
    let mut module = Cow::Borrowed(module);
    for key in moved {
        if module.named(key).is_some() {
            module.to_mut().remove_named(key);
        }
    }
    match (module, bitcode) {
        (Cow::Borrowed(_), Some(bitcode)) => Ok(bitcode.to_vec()),
        (module, _) => Ok(module.write()?),
    }
}
