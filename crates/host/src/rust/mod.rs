//! The pieces of [`Bindings::rust`](crate::Bindings::rust), for `dxschema layout --rust` and `include_shader!`.

mod arrange;
mod constants;
mod structs;

pub use constants::constants;
use constants::indented;
use dxschema_runtime::root_signature::RootSignature;
use dxschema_shader::buffer::Buffer;

use crate::Result;
use crate::names::{Names, Style};
use crate::shader::Shader;
use crate::types::Types;

/// A program seldom uses all that its shaders declare.
const ALLOW: &str = "#[allow(dead_code, missing_docs, unused_imports)]\n";

/// What a module must not hide from the code around it.
const IN_USE: [&str; 12] = ["dxschema", "core", "std", "bool", "f32", "f64", "i16", "i32", "i64", "u16", "u32", "u64"];

/// A struct for each constant buffer or element, after the structs that it uses.
pub fn structs(buffers: &[Buffer]) -> Result<String> {
    Ok(structs::items(&Types::of_buffers(buffers))?.join("\n"))
}

/// The module for a file with this stem, unless that has no ASCII letter or digit.
pub fn module_name(stem: &str) -> Option<String> {
    Style::RustModule.identifier(stem)
}

pub(crate) fn file(types: &Types<'_>, shaders: &[Shader], root: Option<&RootSignature>) -> Result<String> {
    let (mut items, mut names) = (structs::items(types)?, Names::without(IN_USE));
    for shader in shaders {
        let name = names.add(shader.stem(), Style::RustModule);
        let content = indented(&constants(&shader.reflection, root, "::dxschema")?);
        items.push(format!("pub mod {name} {{\n{content}}}\n"));
    }
    let heading = "// Written by `dxschema bindings`. Edits are lost when it runs again.\n".to_owned();
    Ok(items.iter().fold(heading, |text, item| text + "\n" + ALLOW + item))
}
