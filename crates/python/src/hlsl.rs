//! The layout of HLSL source.

use std::path::PathBuf;

use dxschema::Error;
use dxschema::hlsl::{self, CommandLine, Disk, Sources};
use dxschema::text::reflection::buffers;
use pyo3::prelude::*;

use crate::error::unlocked;

/// The JSON of the constant buffers and of the elements, and the warnings.
#[pyfunction]
pub fn layout(
    py: Python<'_>,
    path: PathBuf,
    source: &[u8],
    options: Vec<String>,
    structs: Vec<String>,
) -> PyResult<(String, String, Vec<String>)> {
    unlocked(py, || {
        let mut line = CommandLine::parse(&options).map_err(Error::invalid)?;
        // A whole command line names the source too. Any other word is an option that would be lost.
        if let Some(word) = line.files.iter().find(|word| word.file_name() != path.file_name()) {
            return Err(Error::invalid(format!("{word:?} is neither an option of DXC nor the source")));
        }
        if dxschema::shader::Form::of(source).is_some() && source.contains(&0) {
            return Err(Error::unsupported("this is a compiled shader; `Shader.reflect` gives its buffers"));
        }
        line.options.types.clone_from(&structs);
        let mut sources = Sources::new(path, source).with_includes(Disk, &line.include_folders);
        let declarations = hlsl::read_sources(&mut sources, &line.options);
        let explain = |error: hlsl::Error| sources.explain(&error);
        let declarations = declarations.map_err(explain)?;
        let element = |name: &String| {
            let missing = || Error::invalid(format!("the source declares no struct `{name}`"));
            declarations.element(name).ok_or_else(missing)?.map_err(explain)
        };
        let elements = structs.iter().map(element).collect::<Result<Vec<_>, _>>()?;
        let constants = declarations.constant_buffers().map_err(explain)?;
        let warnings = sources.warnings().iter().cloned().chain(declarations.warnings());
        let warnings = warnings.map(|warning| explain(warning).to_string()).collect();
        Ok((buffers(&constants)?.to_string(), buffers(&elements)?.to_string(), warnings))
    })
}
