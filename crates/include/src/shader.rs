//! Reads and reflects the file.

use dxschema_diagnostic::printable;
use dxschema_runtime::Container;
use dxschema_shader::Reflection;
use syn::{Error, Result};

use crate::path::ShaderPath;

pub struct Shader {
    /// The absolute path, so that the compiler embeds the very file that was reflected.
    pub path: String,
    /// The file's name, for messages.
    pub file: String,
    pub reflection: Reflection,
}

impl Shader {
    pub fn read(written: &ShaderPath) -> Result<Self> {
        let refuse = |message: String| Error::new(written.span, printable(&message));
        let path = written.resolve().map_err(|error| refuse(format!("cannot find `{}`: {error}", written.text)))?;
        let bytes =
            std::fs::read(&path).map_err(|error| refuse(format!("cannot read `{}`: {error}", path.display())))?;
        let file = printable(&path.file_name().unwrap_or_default().to_string_lossy());
        if !Container::has_magic(&bytes) {
            return Err(refuse(format!(
                "`{file}` is not a compiled shader; name a file that DXC or FXC wrote with -Fo"
            )));
        }
        let reflection = Reflection::parse(&bytes).map_err(|error| refuse(format!("`{file}` is damaged: {error}")))?;
        let path = path.to_str().ok_or_else(|| refuse(format!("the path of `{file}` is not UTF-8")))?.to_owned();
        Ok(Self { path, file, reflection })
    }
}
