//! Shaders

use std::ffi::{c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use dxschema::Shader;

use crate::arguments;
use crate::error::{Error, Out, answer, required};
use crate::memory::Text;

/// The version of the library that is loaded, such as `0.1.0`. Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn dxschema_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Opens a copy of whatever holds a shader: a container, a PDB, an FXC effect, a file from `-Fre` or bare bitcode.
///
/// # Safety
///
/// `data` has `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxschema_shader_parse(data: *const c_void, size: usize, shader: Out<Shader>) -> *mut Error {
    // SAFETY: that is the caller's promise.
    answer(shader, |_| Ok(Shader::parse(unsafe { arguments::slice(data.cast(), size, "data") }?)?))
}

/// The bytes of a shader, which live as long as it does. It is null for null.
#[unsafe(no_mangle)]
pub extern "C" fn dxschema_shader_bytes(shader: Option<&Shader>) -> *const u8 {
    shader.map_or(ptr::null(), |shader| shader.bytes().as_ptr())
}

/// How many bytes it has. It is 0 for null.
#[unsafe(no_mangle)]
pub extern "C" fn dxschema_shader_size(shader: Option<&Shader>) -> usize {
    shader.map_or(0, |shader| shader.bytes().len())
}

/// Whether it is a library of functions. It is false for null.
#[unsafe(no_mangle)]
pub extern "C" fn dxschema_shader_is_library(shader: Option<&Shader>) -> bool {
    catch_unwind(AssertUnwindSafe(|| shader.is_some_and(Shader::is_library))).unwrap_or(false)
}

/// The listing that `dxc -dumpbin` or `fxc /dumpbin` prints.
#[unsafe(no_mangle)]
pub extern "C" fn dxschema_shader_disassemble(shader: Option<&Shader>, listing: Out<Text>) -> *mut Error {
    answer(listing, |arena| Ok(Text::new(&required(shader, "shader")?.disassemble()?, arena)))
}
