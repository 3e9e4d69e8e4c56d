//! The library's errors and findings, as the package's classes take them.

use std::fmt::Display;
use std::str::FromStr;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// The fields of `dxschema.Finding`.
#[derive(IntoPyObject)]
pub struct Finding {
    rule: &'static str,
    severity: String,
    message: String,
    dxv: Option<&'static str>,
    part: Option<String>,
    function: Option<String>,
    instruction: Option<String>,
    file: Option<String>,
    line: Option<u32>,
    column: Option<u32>,
}

pub fn findings(found: &[dxschema::Finding]) -> Vec<Finding> {
    let finding = |finding: &dxschema::Finding| {
        let place = finding.place.as_deref().cloned().unwrap_or_default();
        Finding {
            rule: finding.rule,
            severity: finding.severity.to_string(),
            message: finding.to_string(),
            dxv: finding.dxv,
            part: finding.part.map(|tag| tag.to_string()),
            function: place.function,
            instruction: place.instruction,
            file: place.file,
            line: place.line,
            column: place.column,
        }
    };
    found.iter().map(finding).collect()
}

/// Works without the interpreter's lock, and raises `dxschema.Error` for a failure.
pub fn unlocked<T: Send>(py: Python<'_>, work: impl FnOnce() -> dxschema::Result<T> + Send) -> PyResult<T> {
    py.detach(work).map_err(|error| raised(py, &error))
}

pub fn raised(py: Python<'_>, error: &dxschema::Error) -> PyErr {
    let arguments = (error.to_string(), format!("{:?}", error.kind()), findings(error.findings()));
    let made = py.import("dxschema._findings").and_then(|module| module.call_method1("error", arguments));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

/// An argument in the spelling of the command's options.
pub fn parsed<T: FromStr<Err: Display>>(text: &str) -> PyResult<T> {
    read(text, str::parse)
}

/// The same, for a value that a function looks up.
pub fn read<T, E: Display>(text: &str, reader: impl FnOnce(&str) -> Result<T, E>) -> PyResult<T> {
    reader(text).map_err(|error| PyValueError::new_err(format!("{text:?}: {error}")))
}
