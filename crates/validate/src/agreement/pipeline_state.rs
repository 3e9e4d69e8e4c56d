//! `PSV0`, which is compared by content: its strings and indices may be in any order.

use dxschema_runtime::container::PartType;
use dxschema_runtime::pipeline_state::{PipelineState, PsvElement};
use dxschema_runtime::semantics::SemanticKind;
use dxschema_runtime::{Finding, NameRef, Part};

use super::Comparison;
use crate::generated::agreement as rules;
use dxschema_reflect::analysed::Analysed;
use dxschema_reflect::derived::pipeline_state::{context, pipeline_state, revision_for, revision_of};
use dxschema_reflect::derived::signature::indices;
use dxschema_reflect::derived::{Error, Shader};
use dxschema_reflect::elements::Element;

/// Tables are padded to a multiple of this.
const ALIGNMENT: usize = 4;

pub(super) fn check(stored: &[u8], analysed: &Analysed<'_>, shader: &Shader<'_>) -> Result<Vec<Finding>, Error> {
    let comparison = Comparison { rule: rules::PSV_MISMATCH, context: context(shader) };
    let expected_revision = revision_for(shader.validator);
    let elements = shader.entry.signatures.iter().flatten().filter(|_| expected_revision > 0);
    let miscounted: Vec<Finding> = elements.filter_map(index_count).collect();
    if !miscounted.is_empty() {
        return Ok(miscounted);
    }
    let (expected, flaw) = pipeline_state(analysed, shader, expected_revision)?;
    let flaw = flaw.map(|flaw| rules::VIEW_ID_STATE_UNFIT.finding(flaw).in_part(PartType::DXIL));
    let mut findings = Vec::from_iter(flaw);
    if expected.encode_for(comparison.context)? == stored {
        return Ok(findings);
    }
    let stored = match PipelineState::decode(stored, comparison.context) {
        Ok(stored) => stored,
        Err(error) => return Ok(vec![comparison.unreadable(&error)]),
    };

    let revision = revision_of(&stored);
    // The part's own rules warn of a revision past the known ones.
    let is_future = stored.group_shared_bytes.is_some() && !stored.info_tail.is_empty();
    if revision != expected_revision && !is_future {
        let version = shader.validator.0;
        let message =
            format!("it has revision {revision}, but validator {version} calls for revision {expected_revision}");
        findings.push(Comparison { rule: rules::PSV_REVISION_MISMATCH, ..comparison }.finding(message));
    }
    // Decoding gives the implied model the same padding that the stored one has.
    let encoded = pipeline_state(analysed, shader, revision)?.0.encode_for(comparison.context)?;
    let mut expected = PipelineState::decode(&encoded, comparison.context)?;
    if is_future {
        expected.info_tail.clone_from(&stored.info_tail);
        for (expected, stored) in expected.bindings.iter_mut().zip(&stored.bindings) {
            expected.tail.clone_from(&stored.tail);
        }
    }
    let expected_lists = [&mut expected.inputs, &mut expected.outputs, &mut expected.patch_or_primitive];
    for (expected, stored) in expected_lists.into_iter().zip(lists(&stored)) {
        for (expected, stored) in expected.iter_mut().zip(stored) {
            // A system value goes by its kind, and may have any name.
            if expected.kind != SemanticKind::ARBITRARY {
                expected.name.clone_from(&stored.name);
            }
            if is_future {
                expected.tail.clone_from(&stored.tail);
            }
        }
    }
    findings.extend(comparison.by_content(&stored, &expected, |list, row| subject(analysed, shader, list, row)));
    findings.extend(
        unused_entries(&stored)
            .map(|message| Comparison { rule: rules::PSV_UNUSED_ENTRY, ..comparison }.finding(message)),
    );
    Ok(findings)
}

/// `PSV0` stores one count for both, so no part can agree with an element in which they differ.
fn index_count(element: &Element) -> Option<Finding> {
    let (name, count, rows) = (&element.name, indices(element).len(), element.rows);
    (count != rows as usize).then(|| {
        let message = format!("`{name:.64}` has {count} semantic indices for {rows} rows, but needs one for each");
        rules::SIGNATURE_INDEX_COUNT.finding(message).in_part(PartType::DXIL)
    })
}

fn lists(state: &PipelineState) -> [&[PsvElement]; 3] {
    [&state.inputs, &state.outputs, &state.patch_or_primitive]
}

fn subject(analysed: &Analysed<'_>, shader: &Shader<'_>, list: &str, row: usize) -> Option<String> {
    let signature = match list {
        "inputs" => 0,
        "outputs" => 1,
        "patch_or_primitive" => 2,
        "bindings" => {
            let binding = &analysed.metadata.resources.get(row)?.binding;
            return Some(format!(
                "the binding {}{}, space{}",
                binding.class.register_name()?,
                binding.register,
                binding.space
            ));
        }
        _ => return None,
    };
    let element = shader.entry.signatures[signature].get(row)?;
    Some(format!("{}{}", element.name, element.indices.first().unwrap_or(&0)))
}

/// Bytes that no field claims can only be in the two tables. The empty string and the padding after the last may be.
fn unused_entries(state: &PipelineState) -> impl Iterator<Item = String> {
    let layout = &state.layout;
    let uses_no_string = state.entry_name.is_none() && lists(state).iter().all(|list| list.is_empty());
    let strings_size = layout.pools.iter().find(|pool| pool.name == "strings").map_or(0, |pool| pool.size as usize);
    let is_aligned = strings_size % ALIGNMENT == 0;
    let misaligned =
        (!is_aligned).then(|| format!("the string table has {strings_size} bytes, which is no multiple of four"));
    let unused = layout.filler.iter().enumerate().filter(move |(position, filler)| {
        let is_whole_table = uses_no_string && *position == 0 && strings_size == ALIGNMENT;
        filler.bytes.iter().any(|&byte| byte != 0) || (filler.bytes.len() >= ALIGNMENT && !is_whole_table)
    });
    let describe = |(_, filler): (_, &dxschema_runtime::part::Filler)| {
        let first = filler.bytes.split(|&byte| byte == 0).find(|text| !text.is_empty());
        let text = first
            .filter(|text| text.iter().all(u8::is_ascii_graphic))
            .map(|text| format!(", such as `{}`", NameRef(text)));
        format!(
            "nothing uses the {} bytes of strings or indices at offset {}{}",
            filler.bytes.len(),
            filler.at,
            text.unwrap_or_default()
        )
    };
    misaligned.into_iter().chain(unused.map(describe))
}
