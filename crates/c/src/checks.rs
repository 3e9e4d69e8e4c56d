//! Checks

use std::ffi::c_char;

use dxschema::shader::{link, validate};
use dxschema::{Shader, Version};

use crate::arguments;
use crate::enums::FeatureFlags;
use crate::error::{Error, Failure, Out, answer, required};
use crate::findings::Findings;

/// A project's policy. Start from `{sizeof(dxschema_validate_options)}`, since zero is each field's default.
#[repr(C)]
pub struct ValidateOptions {
    /// The size of this struct as you know it.
    pub struct_size: usize,
    /// What holds a root signature that must cover the shader's bindings, or null.
    pub root_signature: Option<&'static Shader>,
    /// The features that the shader must not need.
    pub denied_features: FeatureFlags,
    /// The two numbers of the latest shader model that it may have, or zeros.
    pub max_shader_model: [u32; 2],
    /// The rules that are not reported, by their ids or by dxv's names.
    pub allowed_rules: *const *const c_char,
    /// How many there are.
    pub allowed_rule_count: usize,
    /// Nonzero if the digest may be absent or a bypass marker.
    pub allow_unsigned: u32,
    /// Nonzero if warnings become errors.
    pub deny_warnings: u32,
}

/// Finds all that is wrong with a shader. A shader with errors is a result, not a failure.
///
/// # Safety
///
/// `options` is null, or is filled in as its comments say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxschema_shader_validate(
    shader: Option<&Shader>,
    options: *const ValidateOptions,
    findings: Out<Findings>,
) -> *mut Error {
    answer(findings, |arena| {
        // SAFETY: the options start with their size, zero is a value of each field, and the rest is the caller's promise.
        let given = unsafe { arguments::options(options) }?;
        let mut options = validate::Options::default();
        // SAFETY: that is the caller's promise.
        let rules: Vec<String> =
            unsafe { arguments::parsed(given.allowed_rules, given.allowed_rule_count, "allowed_rules") }?;
        for rule in rules {
            let unknown = |error| Failure::Argument(format!("{rule:?} in allowed_rules: {error}"));
            options.allowed_rules.push(validate::rule_named(&rule).map_err(unknown)?.to_owned());
        }
        options.root_signature = given.root_signature.map(Shader::root_signature).transpose()?;
        options.denied_features.0 = given.denied_features;
        let [major, minor] = given.max_shader_model;
        options.max_shader_model = (major != 0).then(|| Version::new(major, minor));
        (options.allow_unsigned, options.deny_warnings) = (given.allow_unsigned != 0, given.deny_warnings != 0);
        Ok(Findings::new(&required(shader, "shader")?.validate_with(&options), arena))
    })
}

/// Checks that stages in pipeline order, or the libraries of a state object, fit together. `stream` is the geometry
/// shader's that is rasterized, usually 0.
///
/// # Safety
///
/// `shaders` has `count` items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxschema_shader_link(
    shaders: *const Option<&Shader>,
    count: usize,
    stream: u32,
    findings: Out<Findings>,
) -> *mut Error {
    answer(findings, |arena| {
        // SAFETY: that is the caller's promise.
        let shaders = unsafe { arguments::each(shaders, count, "shaders") }?;
        let mut options = link::Options::default();
        options.rasterized_stream = stream;
        Ok(Findings::new(&Shader::link(&shaders, &options), arena))
    })
}
