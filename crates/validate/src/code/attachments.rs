//! The metadata on instructions.

use std::collections::BTreeMap;

use dxschema_dxil::analysis::Chains;
use dxschema_dxil::operation::Precision;
use dxschema_dxil::{Instruction, MetadataId, Module, TypeId};
use dxschema_runtime::shader_flags::ModuleFlags;

use super::context::Site;
use crate::generated::code_instructions as rules;

/// The numbers of the hints that can be in a module.
const BRANCH: u32 = 1;
const FLATTEN: u32 = 2;
const FORCE_CASE: u32 = 5;
const HINTS: [u32; 3] = [BRANCH, FLATTEN, FORCE_CASE];

type Operands<'m> = &'m [Option<MetadataId>];

#[derive(Default)]
pub(super) struct Attachments {
    aliasing: Chains<MetadataId>,
    loops: Chains<MetadataId>,
    /// What each node of hints says, since it may be long and shared. `None` if it holds anything else.
    hints: BTreeMap<MetadataId, Option<Vec<u32>>>,
}

impl Attachments {
    pub fn check(&mut self, site: Site<'_, '_>) {
        let module = site.module;
        for attachment in module.attachments(site.id) {
            let (name, node) = (module.attachment_name(attachment.kind), attachment.node);
            let operands = module.tuple(node).unwrap_or_default();
            let outcome = match name.0 {
                b"dx.precise" => precise(site, operands),
                b"dx.controlflow.hints" => {
                    hints(site, self.hints.entry(node).or_insert_with(|| hint_numbers(module, operands)).as_deref())
                }
                b"dx.nonuniform" if site.is_library => non_uniform(site, operands),
                b"llvm.loop" => self.unrolling(module, node),
                b"tbaa" => self.access_type(module, node),
                b"range" | b"noalias" | b"alias.scope" => Ok(()),
                _ => {
                    site.report(
                        rules::ATTACHMENT_UNKNOWN,
                        format!("`!{name}` has no meaning in a module of this kind"),
                    );
                    Ok(())
                }
            };
            if let Err(expected) = outcome {
                site.report(rules::ATTACHMENT_MALFORMED, format!("`!{name}` must {expected}"));
            }
        }
    }

    /// A node that names itself, and then perhaps another such node or one instruction for the unroller.
    fn unrolling(&self, module: &Module, node: MetadataId) -> Result<(), &'static str> {
        let is_loop = |node| matches!(module.tuple(node), Some(&[own] | &[own, _]) if own == Some(node));
        let inner = |node| module.tuple(node).filter(|_| is_loop(node))?.get(1).copied()?;
        let last = self.loops.end(node, inner);
        let text = |id: &Option<MetadataId>| Some(module.string((*id)?)?.0);
        let is_valid = match module.tuple(last).unwrap_or_default() {
            [_] if is_loop(last) => true,
            [name, count] if text(name) == Some(b"llvm.loop.unroll.count") => number(module, *count).is_some(),
            [name] | [name, _] => matches!(text(name), Some(b"llvm.loop.unroll.full" | b"llvm.loop.unroll.disable")),
            _ => false,
        };
        let expected = "name itself, and then at most `llvm.loop.unroll.full`, `.disable` or `.count` with its number";
        if is_loop(node) && is_valid { Ok(()) } else { Err(expected) }
    }

    /// The second operands lead from type to type, and end in a root that has only a name.
    fn access_type(&self, module: &Module, node: MetadataId) -> Result<(), &'static str> {
        let parent = |node| match *module.tuple(node)? {
            [_, parent] => parent,
            [_, parent, offset] => parent.filter(|_| number(module, offset).is_some_and(|offset| offset <= 1)),
            _ => None,
        };
        // LLVM's reader turns an old tag of three operands into one of four, which DXC refuses.
        let is_old =
            matches!(module.tuple(node), Some(&[first, _, _]) if !first.is_some_and(|first| module.is_node(first)));
        match module.tuple(self.aliasing.end(node, parent)) {
            Some(&[Some(name)]) if !is_old && module.string(name).is_some() => Ok(()),
            _ => Err("lead through nodes of a type, a parent and 0 or 1, to a root that has only a name"),
        }
    }
}

fn number(module: &Module, operand: Option<MetadataId>) -> Option<u64> {
    module.unsigned(module.wrapped_value(operand?)?)
}

fn only_number(module: &Module, operands: Operands<'_>) -> Result<u64, &'static str> {
    match *operands {
        [operand] => number(module, operand),
        _ => None,
    }
    .ok_or("hold one integer")
}

/// DXC reads it only in a module that uses minimum precision.
fn precise(site: Site<'_, '_>, operands: Operands<'_>) -> Result<(), &'static str> {
    let module = site.module;
    if site.precision == Precision::Native || !site.metadata.flags.contains(ModuleFlags::LOW_PRECISION_PRESENT) {
        return Ok(());
    }
    let is_narrow = |value| [TypeId::HALF, TypeId::I16].contains(&module.type_of(value));
    match only_number(module, operands)? {
        1 if module[site.id].values().any(is_narrow) => {
            site.report(
                rules::MINIMUM_PRECISION_PRECISE,
                "it is precise, but an operand has a precision of the device's choice",
            );
        }
        0 | 1 => {}
        other => site.report(rules::ATTACHMENT_OUT_OF_RANGE, format!("`!dx.precise` is {other}, but must be 0 or 1")),
    }
    Ok(())
}

fn non_uniform(site: Site<'_, '_>, operands: Operands<'_>) -> Result<(), &'static str> {
    let value = only_number(site.module, operands)?;
    if value != 1 {
        site.report(rules::ATTACHMENT_OUT_OF_RANGE, format!("`!dx.nonuniform` is {value}, but must be 1"));
    }
    if matches!(site.module[site.id], Instruction::ElementPointer { .. }) {
        Ok(())
    } else {
        Err("be on a `getelementptr`")
    }
}

/// The hints follow the node itself and a name. Of those that are unknown, one is enough to report.
fn hint_numbers(module: &Module, operands: Operands<'_>) -> Option<Vec<u32>> {
    let mut hints = Vec::new();
    for &operand in operands.iter().skip(2) {
        let hint = number(module, operand)? as u32;
        if !hints.contains(&hint) && (HINTS.contains(&hint) || hints.iter().all(|other| HINTS.contains(other))) {
            hints.push(hint);
        }
    }
    Some(hints)
}

fn hints(site: Site<'_, '_>, hints: Option<&[u32]>) -> Result<(), &'static str> {
    let instruction = &site.module[site.id];
    if !instruction.ends_block() {
        site.report(rules::HINT_NOT_ON_BRANCH, "it has a control flow hint, but does not end its block");
        return Ok(());
    }
    let hints = hints.ok_or("hold only integers after its name")?;
    if let Some(hint) = hints.iter().find(|hint| !HINTS.contains(hint)) {
        let message = format!(
            "the hint is {hint}, but must be {BRANCH} (branch), {FLATTEN} (flatten) or {FORCE_CASE} (forcecase)"
        );
        site.report(rules::HINT_UNKNOWN, message);
    }
    if hints.contains(&BRANCH) && hints.contains(&FLATTEN) {
        site.report(rules::HINT_BRANCH_AND_FLATTEN, "it has both `branch` and `flatten`, but can follow only one");
    }
    if hints.contains(&FORCE_CASE) && !matches!(instruction, Instruction::Switch { .. }) {
        site.report(rules::HINT_CASE_NOT_ON_SWITCH, "it has `forcecase`, but is no `switch`");
    }
    Ok(())
}
