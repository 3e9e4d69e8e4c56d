//! Shows bytes beside the fields that own them.

use std::fmt::Write;
use std::ops::Range;

use dxschema_interpret::Claim;
use serde_json::{Value, json};

use crate::text::{FAINT, NAME, WARNING, counted, paint, printable};

const BYTES_PER_LINE: usize = 16;

/// A run of bytes, and the field that owns it if any does.
pub struct Run<'c> {
    bytes: Range<usize>,
    claim: Option<&'c Claim>,
    /// Whether earlier runs have all its bytes, as with a string that two offsets share.
    is_shared: bool,
}

/// The runs that cover the `shown` bytes. The `claims` lie within those, in the order of their starts.
pub fn runs(shown: Range<usize>, claims: &[Claim]) -> Vec<Run<'_>> {
    let unclaimed = |bytes: Range<usize>| (!bytes.is_empty()).then_some(Run { bytes, claim: None, is_shared: false });
    let (mut runs, mut end) = (Vec::new(), shown.start);
    for claim in claims {
        runs.extend(unclaimed(end..claim.bytes.start));
        runs.push(Run { bytes: claim.bytes.clone(), claim: Some(claim), is_shared: claim.bytes.end <= end });
        end = end.max(claim.bytes.end);
    }
    runs.extend(unclaimed(end..shown.end));
    runs
}

/// A line for each 16 bytes of a run: its offset, the bytes, and on the first line the field and its value.
pub fn lines(file: &[u8], runs: &[Run<'_>]) -> String {
    let mut out = String::new();
    for Run { bytes, claim, is_shared } in runs {
        let mut label = match claim {
            Some(claim) if claim.value.is_empty() => paint(NAME, &claim.field),
            Some(claim) => format!("{} = {}", paint(NAME, &claim.field), printable(&claim.value)),
            None => paint(WARNING, format_args!("unclaimed: {} in no field", counted(bytes.len(), "byte"))),
        };
        let most = if *is_shared { 1 } else { usize::MAX };
        label.extend(is_shared.then(|| paint(FAINT, " (shared)")));
        for (index, line) in file[bytes.clone()].chunks(BYTES_PER_LINE).take(most).enumerate() {
            let _ = write!(out, "{FAINT}{:08x}{FAINT:#} ", bytes.start + index * BYTES_PER_LINE);
            line.iter().for_each(|byte| _ = write!(out, " {byte:02x}"));
            if index == 0 {
                let _ = write!(out, "{:1$}  {label}", "", 3 * (BYTES_PER_LINE - line.len()));
            }
            out.push('\n');
        }
    }
    out
}

/// A list of objects. Bytes that no field claims have `null` for their field.
pub fn json(runs: &[Run<'_>]) -> Value {
    let object = |Run { bytes, claim, .. }: &Run<'_>| {
        let (field, value) = claim.map(|claim| (&claim.field, &claim.value)).unzip();
        json!({ "offset": bytes.start, "size": bytes.len(), "field": field, "value": value })
    };
    runs.iter().map(object).collect()
}
