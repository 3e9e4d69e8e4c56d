//! What DXC's validator refuses in the root signature inside a shader, although the format allows it.

use dxschema_runtime::container::PartType;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::root_signature::{RootParameter, RootSignature};
use dxschema_runtime::root_signature_values::RootSignatureVersion;
use dxschema_runtime::{Finding, Packed, Part, Severity};

use super::entries::Place;
use super::{Binding, check_bindings};
use crate::generated::root_signature_rules as rules;

/// [`check_bindings`] for the root signature inside a DXIL shader, where DXC's validator also refuses version 1.2, the
/// anisotropic filters with point mips, and a table without ranges at the end of the part.
pub fn check_embedded(signature: &RootSignature, stage: ShaderKind, bindings: &[Binding<'_>]) -> Vec<Finding> {
    [check_bindings(signature, stage, bindings), check_embeddable(signature)].concat()
}

/// A finding about a root signature inside a shader, which keeps dxv's verdict: what dxv lets pass is a warning.
pub fn as_embedded(mut finding: Finding) -> Finding {
    if finding.dxv.is_none() {
        finding.severity = Severity::Warning;
    }
    finding
}

/// What [`check_embedded`] adds.
pub fn check_embeddable(signature: &RootSignature) -> Vec<Finding> {
    const KEEP_APART: &str = "keep this root signature in a file of its own";
    let mut findings = Vec::new();
    let mut refuse = |field: String, what: &str, fix: &str| {
        let message = format!("DXC's validator refuses a shader that embeds {what}; {fix}");
        findings.push(rules::ROOT_NOT_EMBEDDABLE.finding(message).in_part(PartType::RTS0).at(field));
    };
    if let Some(number) = signature.version.number_name().filter(|_| signature.version > RootSignatureVersion::V1_1) {
        refuse("version".to_owned(), &format!("version {number}"), KEEP_APART);
    }
    for index in unreadable_tables(signature) {
        refuse(format!("parameters[{index}]"), "a table without ranges at the end of the part", "remove the table");
    }
    for (index, sampler) in signature.static_samplers.iter().enumerate() {
        // DXC and LLVM know the same filters.
        if let Some(filter) = sampler.filter.hlsl_name().filter(|_| sampler.filter.llvm_name().is_none()) {
            refuse(Place::StaticSampler(index).field() + ".filter", filter, KEEP_APART);
        }
    }
    findings
}

/// DXC's reader wants room for one range at a table's offset, whatever its count. Neither model nor view has offsets,
/// so they are looked up in the bytes.
fn unreadable_tables(signature: &RootSignature) -> Vec<usize> {
    let is_empty =
        |parameter: &RootParameter| parameter.payload.as_table().is_some_and(|table| table.ranges.is_empty());
    let mut tables: Vec<usize> =
        (0..signature.parameters.len()).filter(|&index| is_empty(&signature.parameters[index])).collect();
    if !tables.is_empty() {
        let data = signature.encode().unwrap_or_default();
        let offset_at = |at: usize| Some(u32::unpack(data.get(at..)?).ok()? as usize);
        let ranges_of = |index: usize| offset_at(offset_at(offset_at(8)? + 12 * index + 8)? + 4);
        let range_size = if signature.version == RootSignatureVersion::V1_0 { 20 } else { 24 };
        tables.retain(|&index| ranges_of(index).is_some_and(|ranges| data.len().saturating_sub(ranges) < range_size));
    }
    tables
}
