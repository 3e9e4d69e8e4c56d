//! What the compiler is told.

use std::str::FromStr;

use dxschema_layout::cbuffer::Rules;
use dxschema_runtime::Version;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::root_signature_values::RootSignatureVersion;

use crate::{Error, Span};

/// `__HLSL_VERSION` without `-HV`.
const DEFAULT_LANGUAGE: u32 = 2021;

/// The compiler options that change what a declaration means. [`CommandLine`](crate::CommandLine) reads them as DXC
/// spells them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// `-enable-16bit-types` and `-Zpr`.
    pub rules: Rules,
    /// Macros that are defined before the first line, each with its replacement text.
    pub defines: Vec<(String, String)>,
    /// Macros that are known not to be defined.
    pub undefines: Vec<String>,
    /// `-T`. Without it, a declaration that depends on `__SHADER_TARGET_STAGE`, `_MAJOR` or `_MINOR` is an error.
    pub target: Option<Target>,
    /// `-E`, which chooses among thread groups and root signatures if the file has such a function.
    pub entry_point: Option<String>,
    /// `-HV`, as `__HLSL_VERSION` has it. The default is 2021.
    pub language: Option<u32>,
    /// `-flegacy-macro-expansion`: the arguments of a macro are expanded before `##` joins them.
    pub legacy_macro_expansion: bool,
    /// `-auto-binding-space`: the space of resources that state neither a register nor a space.
    pub auto_binding_space: Option<u32>,
    /// `-rootsig-define`: the macro that holds the root signature.
    pub root_signature_macro: Option<String>,
    /// `-force-rootsig-ver`.
    pub root_signature_version: Option<RootSignatureVersion>,
    /// Types as source spells them, such as `Ring<int, 4>`, that [`Declarations::element`](crate::Declarations::element)
    /// is to know even if the file does not use them.
    pub types: Vec<String>,
    /// Calls structs what a compiled shader does: `scene::Ring<vector<float, 2>, 3>` for `Ring<float2, 3>`.
    pub compiled_names: bool,
}

impl Options {
    /// Adds a macro as `-D` spells it: `NAME=VALUE`, or `NAME` for the value 1.
    pub fn define(&mut self, definition: &str) {
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        self.defines.push((name.to_owned(), value.to_owned()));
    }

    pub(crate) fn language(&self) -> u32 {
        self.language.unwrap_or(DEFAULT_LANGUAGE)
    }

    /// Whether a literal without a suffix is an `int` or a `float`, as in C, and not of whatever type it meets.
    pub(crate) fn has_typed_literals(&self) -> bool {
        self.language() > DEFAULT_LANGUAGE
    }
}

/// A profile. It parses from text such as `ps_6_6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    /// The stage.
    pub stage: ShaderKind,
    /// The shader model. As in DXC, one of FXC's becomes 6.0.
    pub shader_model: Version,
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let read = || {
            let [stage, major, minor] = text.split('_').collect::<Vec<_>>()[..] else { return None };
            // `lib_6_x` is a library that is yet to be linked.
            let minor = if (stage, minor) == ("lib", "x") { 15 } else { minor.parse().ok()? };
            let shader_model = Version::new(major.parse().ok()?, minor).max(Version::new(6, 0));
            Some(Self { stage: ShaderKind::from_profile_name(stage)?, shader_model })
        };
        read().ok_or_else(|| Error::new(Span::default(), "expected a profile such as `ps_6_6` or `lib_6_8`"))
    }
}
