//! What the compiler is told.

use std::str::FromStr;

use dxschema_layout::cbuffer::Rules;
use dxschema_runtime::Version;
use dxschema_runtime::program::ShaderKind;

use crate::{Error, Span};

/// The compiler options that change what a declaration means.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// `-enable-16bit-types` and `-Zpr`.
    pub rules: Rules,
    /// Macros that are defined before the first line, each with its replacement text.
    pub defines: Vec<(String, String)>,
    /// Macros that are known not to be defined.
    pub undefines: Vec<String>,
    /// `-T`, which sets `__SHADER_TARGET_STAGE`, `__SHADER_TARGET_MAJOR` and `__SHADER_TARGET_MINOR`.
    pub target: Option<Target>,
    /// Types as source spells them, such as `Ring<int, 4>`, that [`Declarations::element`](crate::Declarations::element)
    /// is to know even if the file does not use them.
    pub types: Vec<String>,
    /// Calls structs what a compiled shader does: `scene::Ring<vector<float, 2>, 3>` for `Ring<float2, 3>`.
    pub compiled_names: bool,
}

/// A profile. It parses from text such as `ps_6_6`, and its default is what `dxc -P` assumes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    /// The stage.
    pub stage: ShaderKind,
    /// The shader model.
    pub shader_model: Version,
}

impl Default for Target {
    fn default() -> Self {
        Self { stage: ShaderKind::INVALID, shader_model: Version::new(0, 0) }
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let read = || {
            let [stage, major, minor] = text.split('_').collect::<Vec<_>>()[..] else { return None };
            let shader_model = Version::new(major.parse().ok()?, minor.parse().ok()?);
            Some(Self { stage: ShaderKind::from_profile_name(stage)?, shader_model })
        };
        read().ok_or_else(|| Error::new(Span::default(), "expected a profile such as `ps_6_6` or `lib_6_8`"))
    }
}
