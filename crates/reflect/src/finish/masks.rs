//! Which components of each signature element a shader uses, and which it indexes at run time.

use dxschema_dxil::dx::records::{EntryPoint, SignatureElement, Signatures};
use dxschema_dxil::dx::tags::ElementTag;
use dxschema_dxil::dx::{Link, Result, Writer};
use dxschema_dxil::operation::{Call, Operation};
use dxschema_dxil::{FunctionId, Module};
use dxschema_runtime::program::ShaderKind;

use super::accesses::Access;
use crate::metadata::Entry;
use crate::validator::{Behaviour, Validator};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Masks {
    used: u8,
    dynamic: u8,
}

/// The elements whose stored masks are wrong: for each signature, their places with the right masks.
#[derive(Default)]
pub(super) struct StaleMasks([Vec<(usize, Masks)>; 3]);

impl StaleMasks {
    pub fn of(module: &Module, functions: &[FunctionId], entry: &Entry, validator: Validator) -> Self {
        let mut masks = entry.signatures.each_ref().map(|elements| vec![Masks::default(); elements.len()]);
        for id in functions.iter().flat_map(|&function| module[function].instructions()) {
            let Some(call) = Call::of(module, &module[id]) else { continue };
            let Some(access) = Access::of(module, call, entry) else { continue };
            // Reading a control point back is no use of it, and in a hull shader no indexing either.
            let reads_back = call.operation == Operation::LOAD_OUTPUT_CONTROL_POINT;
            let (masks, bit) = (&mut masks[access.signature][access.element], 1 << access.column);
            if !reads_back && validator.has(Behaviour::USAGE_MASKS) {
                masks.used |= bit;
            }
            if access.row.is_none() && !(reads_back && entry.point.stage == ShaderKind::HULL) {
                masks.dynamic |= bit;
            }
        }
        Self(std::array::from_fn(|signature| {
            let is_stale = |&(at, masks): &(usize, Masks)| {
                let element = &entry.signatures[signature][at];
                masks != Masks { used: element.usage_mask.0, dynamic: element.dynamic_index_mask.0 }
            };
            masks[signature].iter().copied().enumerate().filter(is_stale).collect()
        }))
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Vec::is_empty)
    }

    /// Each element gets a node of its own, since equal inputs and outputs share theirs.
    pub fn mend(self, writer: &mut Writer<'_>, entry: Link) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let signatures = writer.reader().record::<EntryPoint>(entry)?.signatures;
        let Signatures { inputs, outputs, patch_or_primitive, .. } = writer.reader().record(signatures)?;
        let mut lists = [inputs, outputs, patch_or_primitive];
        for (list, stale) in lists.iter_mut().zip(self.0).filter(|(_, stale)| !stale.is_empty()) {
            let mut elements = writer.reader().list(*list).collect::<Result<Vec<_>>>()?;
            for (at, masks) in stale {
                elements[at] = with_masks(writer, elements[at], masks)?;
            }
            *list = writer.list(elements);
        }
        writer.update(signatures, |it: &mut Signatures| [it.inputs, it.outputs, it.patch_or_primitive] = lists)
    }
}

fn with_masks(writer: &mut Writer<'_>, element: Link, Masks { used, dynamic }: Masks) -> Result<Link> {
    let mut tags = writer.reader().record::<SignatureElement>(element)?.tags;
    for (mask, tag) in
        [(dynamic, ElementTag::DynamicIndexMask { mask: dynamic }), (used, ElementTag::UsageMask { mask: used })]
    {
        tags = if mask == 0 { writer.without_tag(tags, &tag) } else { writer.with_tag(tags, &tag) };
    }
    let copy = writer.copy(element);
    writer.update(copy, |element: &mut SignatureElement| element.tags = tags)?;
    Ok(copy)
}
