//! Root signatures
//!
//! A root signature is a `dxschema_shader` too, whose bytes `CreateRootSignature` takes.

use std::ffi::c_char;

use dxschema::Shader;
use dxschema::shader::root_signature;

use crate::arguments;
use crate::error::{Error, Out, answer, required};
use crate::memory::Text;

/// Compiles a root signature in HLSL's syntax. It fails if Direct3D would refuse it.
///
/// # Safety
///
/// `text` is a string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxschema_root_signature_compile(text: *const c_char, result: Out<Shader>) -> *mut Error {
    answer(result, |_| {
        // SAFETY: that is the caller's promise.
        let text = unsafe { arguments::text(text, "text") }?;
        Ok(Shader::compile_root_signature(text, &root_signature::Options::default())?)
    })
}

/// A root signature that covers the bindings of these shaders.
///
/// # Safety
///
/// `shaders` has `count` items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxschema_root_signature_derive(
    shaders: *const Option<&Shader>,
    count: usize,
    result: Out<Shader>,
) -> *mut Error {
    answer(result, |_| {
        // SAFETY: that is the caller's promise.
        let shaders = unsafe { arguments::each(shaders, count, "shaders") }?;
        Ok(Shader::derive_root_signature(&shaders, &root_signature::DeriveOptions::default())?)
    })
}

/// The root signature that a shader is or holds, in HLSL's syntax.
#[unsafe(no_mangle)]
pub extern "C" fn dxschema_root_signature_text(shader: Option<&Shader>, text: Out<Text>) -> *mut Error {
    answer(text, |arena| Ok(Text::new(&root_signature::to_text(&required(shader, "shader")?.root_signature()?), arena)))
}
