//! The macros that exist before the first line.

use dxschema_runtime::program::ShaderKind;

use super::Texts;
use super::macros::{Definition, Macro, Macros};
use crate::lexer::{self, Token};
use crate::{Error, Options, Result, Sources, Span};

/// What DXC always defines. The version is that of the release that this crate follows, and the rest comes from Clang.
const ALWAYS: &str = "__hlsl_dx_compiler=1 __HLSL_VERSION=2021 \
    __DXC_VERSION_MAJOR=1 __DXC_VERSION_MINOR=9 __DXC_VERSION_RELEASE=0 __DXC_VERSION_COMMITS=0 \
    __llvm__=1 __clang__=1 __clang_major__=3 __clang_minor__=7 __clang_patchlevel__=0 \
    __GNUC__=4 __GNUC_MINOR__=2 __GNUC_PATCHLEVEL__=1 __GXX_ABI_VERSION=1002 __LITTLE_ENDIAN__=1 \
    __BYTE_ORDER__=1234 __ORDER_LITTLE_ENDIAN__=1234 __ORDER_BIG_ENDIAN__=4321 __ORDER_PDP_ENDIAN__=3412";

/// What shared headers test for, and DXC never defines when it compiles to DXIL.
const NEVER: [&str; 2] = ["__cplusplus", "__spirv__"];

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

/// What a condition can ask the compiler. All but the first are answered with no.
pub const QUESTIONS: [&str; 6] =
    ["__has_include", "__has_feature", "__has_extension", "__has_builtin", "__has_attribute", "__has_warning"];

/// Whether `defined(name)` holds although no `#define` could say what the name does.
pub fn is_built_in(name: &str) -> bool {
    QUESTIONS.contains(&name) || matches!(name, "__LINE__" | "__COUNTER__" | "__FILE__" | "_Pragma")
}

pub fn macros<'a>(options: &Options, sources: &Sources, texts: &'a Texts) -> Result<Macros<'a>> {
    let mut macros = Macros::default();
    let mut define = |name: &str, value: &str| {
        let in_value = |error| Error::new(Span::default(), format!("in the value of `{name}`: {error}"));
        let tokens = lexer::tokens(texts.alloc(format!("{name} {value}").into())).map_err(in_value)?;
        let nowhere = |token| Token { span: Span::default(), written_at: None, ..token };
        if let [name, rest @ ..] = &tokens.into_iter().map(nowhere).collect::<Vec<_>>()[..] {
            let definition = Definition::read(name, rest).map_err(in_value)?;
            macros.known.insert(name.text.to_string(), Macro::new(Some(definition), None));
        }
        Ok(())
    };
    ALWAYS.split(' ').filter_map(|pair| pair.split_once('=')).try_for_each(|(name, value)| define(name, value))?;
    STAGES.iter().try_for_each(|(name, stage)| define(&format!("__SHADER_STAGE_{name}"), &stage.0.to_string()))?;
    // Where nothing is taken for granted, neither is the target.
    if let Some(target) = options.target.or(sources.follows_includes().then(Default::default)) {
        define("__SHADER_TARGET_STAGE", &target.stage.0.to_string())?;
        define("__SHADER_TARGET_MAJOR", &target.shader_model.major.to_string())?;
        define("__SHADER_TARGET_MINOR", &target.shader_model.minor.to_string())?;
    }
    if options.rules.native_16bit {
        define("__HLSL_ENABLE_16_BIT", "1")?;
    }
    options.defines.iter().try_for_each(|(name, value)| define(name, value))?;

    for name in NEVER.into_iter().chain(["__HLSL_ENABLE_16_BIT"]) {
        macros.known.entry(name.to_owned()).or_insert(Macro::new(None, None));
    }
    macros.known.extend(options.undefines.iter().map(|name| (name.clone(), Macro::new(None, None))));
    Ok(macros)
}
