//! The macros that exist before the first line.

use dxschema_runtime::program::ShaderKind;

use super::Texts;
use super::definition::Definition;
use super::macros::{Macro, Macros};
use crate::generated::language::Names;
use crate::lexer::{self, Token};
use crate::{Error, Options, Result, Span};

/// The values of `__SHADER_STAGE_*`.
const STAGES: [(&str, ShaderKind); 9] = [
    ("VERTEX", ShaderKind::VERTEX),
    ("PIXEL", ShaderKind::PIXEL),
    ("GEOMETRY", ShaderKind::GEOMETRY),
    ("HULL", ShaderKind::HULL),
    ("DOMAIN", ShaderKind::DOMAIN),
    ("COMPUTE", ShaderKind::COMPUTE),
    ("AMPLIFICATION", ShaderKind::AMPLIFICATION),
    ("MESH", ShaderKind::MESH),
    ("LIBRARY", ShaderKind::LIBRARY),
];

/// Whether `defined(name)` holds although no `#define` could say what the name does.
pub fn is_built_in(name: &str) -> bool {
    let sets = [Names::QUESTIONS, Names::TARGET_MACROS, Names::BUILD_MACROS, Names::OTHER_MACROS];
    sets.iter().any(|set| set.has(name))
}

pub fn macros<'a>(options: &Options, texts: &'a Texts) -> Result<Macros<'a>> {
    let mut macros = Macros::new(options.legacy_macro_expansion);
    let mut define = |name: &str, value: &str| {
        let in_value = |error| Error::new(Span::default(), format!("in the value of `{name}`: {error}"));
        let tokens = lexer::tokens(texts.alloc(format!("{name} {value}").into())).map_err(in_value)?;
        let nowhere = |token| Token { span: Span::default(), written_at: None, ..token };
        if let [name, rest @ ..] = &tokens.into_iter().map(nowhere).collect::<Vec<_>>()[..] {
            let definition = Definition::read(name, rest).map_err(in_value)?;
            macros.set(&name.text, Some(Macro::new(Some(definition), None)));
        }
        Ok(())
    };
    Names::MACROS.iter().filter_map(|pair| pair.split_once('=')).try_for_each(|(name, value)| define(name, value))?;
    STAGES.iter().try_for_each(|(name, stage)| define(&format!("__SHADER_STAGE_{name}"), &stage.0.to_string()))?;
    define("__HLSL_VERSION", &options.language().to_string())?;
    if let Some(target) = options.target {
        define("__SHADER_TARGET_STAGE", &target.stage.0.to_string())?;
        define("__SHADER_TARGET_MAJOR", &target.shader_model.major.to_string())?;
        define("__SHADER_TARGET_MINOR", &target.shader_model.minor.to_string())?;
    }
    if options.rules.native_16bit {
        define("__HLSL_ENABLE_16_BIT", "1")?;
    }
    options.defines.iter().try_for_each(|(name, value)| define(name, value))?;

    options.undefines.iter().for_each(|name| macros.set(name, Some(Macro::new(None, None))));
    Ok(macros)
}
