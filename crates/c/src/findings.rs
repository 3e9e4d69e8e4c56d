//! Findings

use std::ffi::c_char;

use crate::memory::Arena;

/// A rule that a shader breaks.
#[repr(C)]
pub struct Finding {
    /// The rule's id, such as `digest-wrong`.
    pub rule: *const c_char,
    /// What Microsoft's validator calls the rule, or null.
    pub dxv: *const c_char,
    /// Whether it is an error, and not a warning.
    pub is_error: bool,
    /// Where it is in the container, and what is wrong.
    pub message: *const c_char,
    /// The function that it is in, or null.
    pub function: *const c_char,
    /// The instruction as the listing prints it, or null.
    pub instruction: *const c_char,
    /// The source file, or null if there is no debug information.
    pub file: *const c_char,
    /// The line in that file, or 0.
    pub line: u32,
    /// The column in that line, or 0.
    pub column: u32,
}

/// What a check found.
#[repr(C)]
pub struct Findings {
    /// Whether none of them is an error.
    pub ok: bool,
    /// The findings.
    pub items: *const *const Finding,
    /// How many there are.
    pub count: usize,
}

impl Findings {
    pub(crate) fn new(found: &[dxschema::Finding], arena: &Arena) -> Self {
        let (items, count) = arena.list(found.iter().map(|finding| {
            let place = finding.place.as_deref().cloned().unwrap_or_default();
            Finding {
                rule: arena.text(finding.rule),
                dxv: arena.text_or_null(finding.dxv),
                is_error: finding.is_error(),
                message: arena.text(finding.to_string()),
                function: arena.text_or_null(place.function),
                instruction: arena.text_or_null(place.instruction),
                file: arena.text_or_null(place.file),
                line: place.line.unwrap_or(0),
                column: place.column.unwrap_or(0),
            }
        }));
        Self { ok: !found.iter().any(dxschema::Finding::is_error), items, count }
    }
}
