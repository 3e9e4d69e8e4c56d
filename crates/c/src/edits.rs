//! Edits
//!
//! Each gives a new shader: the parts that depend on the change are derived again, the result is validated, and only
//! then does it get its digest. An error that the input did not have refuses the edit, and is among the findings of the
//! `dxschema_error`.

use std::ffi::{c_char, c_void};

use dxschema::shader::assemble::Source;
use dxschema::shader::edit;
use dxschema::{Shader, Tag};

use crate::arguments;
use crate::error::{Error, Failure, Out, Result, answer, required};
use crate::findings::Findings;

/// What stops an edit.
#[derive(PartialEq)]
#[repr(transparent)]
pub struct Strictness(u32);

impl Strictness {
    /// An error that the edit brought.
    pub const NORMAL: Self = Self(0);
    /// A warning too.
    pub const STRICT: Self = Self(1);
    /// Nothing.
    pub const ALLOW_INVALID: Self = Self(2);

    fn own(self) -> Result<dxschema::shader::Strictness> {
        match self {
            Self::NORMAL => Ok(dxschema::shader::Strictness::Normal),
            Self::STRICT => Ok(dxschema::shader::Strictness::Strict),
            Self::ALLOW_INVALID => Ok(dxschema::shader::Strictness::AllowInvalid),
            Self(other) => Err(Failure::Argument(format!("{other} is no strictness"))),
        }
    }
}

/// What to remove. Join several with `|`.
#[repr(transparent)]
pub struct Strip(u32);

impl Strip {
    /// What only debuggers use.
    pub const DEBUG: Self = Self(1);
    /// What only reflection uses.
    pub const REFLECTION: Self = Self(2);
    /// Both of those, and the source's identifiers in the program.
    pub const NAMES: Self = Self(4);
    /// The application's private data.
    pub const PRIVATE: Self = Self(8);
    /// The root signature.
    pub const ROOT_SIGNATURE: Self = Self(16);

    fn own(self) -> Result<Vec<edit::Strip>> {
        let all = [
            (Self::DEBUG, edit::Strip::Debug),
            (Self::REFLECTION, edit::Strip::Reflection),
            (Self::NAMES, edit::Strip::Names),
            (Self::PRIVATE, edit::Strip::Private),
            (Self::ROOT_SIGNATURE, edit::Strip::RootSignature),
        ];
        let chosen: Vec<_> = all.into_iter().filter(|(bit, _)| self.0 & bit.0 != 0).map(|(_, own)| own).collect();
        if chosen.len() != self.0.count_ones() as usize {
            return Err(Failure::Argument(format!("{:#x} has a bit that names nothing to strip", self.0)));
        }
        Ok(chosen)
    }
}

/// The same shader, whose edits are stopped by more or by less. Their results keep the setting.
#[unsafe(no_mangle)]
pub extern "C" fn dxschema_shader_with_strictness(
    shader: Option<&Shader>,
    strictness: Strictness,
    result: Out<Shader>,
) -> *mut Error {
    answer(result, |_| Ok(required(shader, "shader")?.with_strictness(strictness.own()?)))
}

/// What the edit that made a shader brought, and did not stop it.
#[unsafe(no_mangle)]
pub extern "C" fn dxschema_shader_notes(shader: Option<&Shader>, findings: Out<Findings>) -> *mut Error {
    answer(findings, |arena| Ok(Findings::new(&required(shader, "shader")?.notes().findings, arena)))
}

/// Builds a signed container from a DXIL listing or from bitcode.
///
/// # Safety
///
/// `source` has `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxschema_shader_assemble(
    source: *const c_void,
    size: usize,
    strictness: Strictness,
    result: Out<Shader>,
) -> *mut Error {
    answer(result, |_| {
        // SAFETY: that is the caller's promise.
        let source = unsafe { arguments::slice(source.cast(), size, "source") }?;
        Ok(Shader::assemble_with(Source::of(source)?, strictness.own()?)?)
    })
}

/// Replaces the program by a listing, DXIL's or FXC's, or by bitcode. The other parts stay as far as they still apply.
///
/// # Safety
///
/// `source` has `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxschema_shader_with_program(
    shader: Option<&Shader>,
    source: *const c_void,
    size: usize,
    result: Out<Shader>,
) -> *mut Error {
    answer(result, |_| {
        // SAFETY: that is the caller's promise.
        let source = unsafe { arguments::slice(source.cast(), size, "source") }?;
        Ok(required(shader, "shader")?.with_program(Source::of(source)?)?)
    })
}

/// Validates a shader and writes its digest, as `dxv -o` does.
#[unsafe(no_mangle)]
pub extern "C" fn dxschema_shader_sign(shader: Option<&Shader>, result: Out<Shader>) -> *mut Error {
    answer(result, |_| Ok(required(shader, "shader")?.sign()?))
}

/// Removes debug information, names or other things. It fails rather than leave any of them.
#[unsafe(no_mangle)]
pub extern "C" fn dxschema_shader_strip(shader: Option<&Shader>, what: Strip, result: Out<Shader>) -> *mut Error {
    answer(result, |_| Ok(required(shader, "shader")?.strip(what.own()?)?))
}

/// Moves bindings, all at once. A move is spelled `albedo=t3` or `b0=b1,space2`.
///
/// # Safety
///
/// `moves` has `count` strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxschema_shader_rebind(
    shader: Option<&Shader>,
    moves: *const *const c_char,
    count: usize,
    result: Out<Shader>,
) -> *mut Error {
    // SAFETY: that is the caller's promise.
    answer(result, |_| Ok(required(shader, "shader")?.rebind(&unsafe { arguments::parsed(moves, count, "moves") }?)?))
}

/// Fixes constants, each spelled `fancy=0` or `Look.tint=1,0,0,1`, and removes the code that is then dead.
///
/// # Safety
///
/// `constants` has `count` strings. `thread_group` is null, or has the three numbers of a new `numthreads`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxschema_shader_specialize(
    shader: Option<&Shader>,
    constants: *const *const c_char,
    count: usize,
    thread_group: *const u32,
    result: Out<Shader>,
) -> *mut Error {
    answer(result, |_| {
        // SAFETY: that is the caller's promise.
        let (constants, thread_group) = unsafe {
            (arguments::parsed(constants, count, "constants")?, thread_group.cast::<[u32; 3]>().as_ref().copied())
        };
        Ok(required(shader, "shader")?.specialize(&edit::Specialization { constants, thread_group })?)
    })
}

/// Adds or replaces the part with a tag of four characters, such as `PRIV`.
///
/// # Safety
///
/// `tag` is a string, and `data` has `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxschema_shader_set_part(
    shader: Option<&Shader>,
    tag: *const c_char,
    data: *const c_void,
    size: usize,
    result: Out<Shader>,
) -> *mut Error {
    answer(result, |_| {
        // SAFETY: that is the caller's promise.
        let (tag, data) = unsafe { (arguments::text(tag, "tag")?, arguments::slice::<u8>(data.cast(), size, "data")?) };
        let tag =
            tag.as_bytes().try_into().map_err(|_| Failure::Argument(format!("{tag:?} is not four characters")))?;
        Ok(required(shader, "shader")?.set_part(Tag(tag), data)?)
    })
}
