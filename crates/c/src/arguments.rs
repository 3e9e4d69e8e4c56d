//! Turns the caller's pointers into Rust's values. Each function trusts a pointer that is not null to be what its C type
//! says, for as long as the call lasts.

use std::ffi::{CStr, c_char};
use std::fmt::Display;
use std::str::FromStr;

use crate::error::{Failure, Result, required};

/// An empty list may be null.
///
/// # Safety
///
/// `items` is null, or points to `count` of them.
pub unsafe fn slice<'a, T>(items: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    required((!items.is_null()).then_some(()), name)?;
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure::Argument(format!("{name} cannot be that long")));
    }
    // SAFETY: it is not null and not too long, and the rest is the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}

/// # Safety
///
/// `text` is null, or ends with a zero.
pub unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str> {
    required((!text.is_null()).then_some(()), name)?;
    // SAFETY: it is not null, and the rest is the caller's promise.
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| Failure::Argument(format!("{name} is not UTF-8")))
}

/// A list of strings in the spelling of the command's options.
///
/// # Safety
///
/// As for [`slice`], and for each item as for [`text`].
pub unsafe fn parsed<T: FromStr<Err: Display>>(
    items: *const *const c_char,
    count: usize,
    name: &str,
) -> Result<Vec<T>> {
    let parse = |&item: &*const c_char| {
        // SAFETY: that is the caller's promise.
        let item = unsafe { text(item, &format!("an item of {name}")) }?;
        item.parse().map_err(|error| Failure::Argument(format!("{item:?} in {name}: {error}")))
    };
    // SAFETY: that is the caller's promise.
    unsafe { slice(items, count, name) }?.iter().map(parse).collect()
}

/// # Safety
///
/// As for [`slice`].
pub unsafe fn each<'a, T>(items: *const Option<&'a T>, count: usize, name: &str) -> Result<Vec<&'a T>> {
    // SAFETY: that is the caller's promise.
    let items = unsafe { slice(items, count, name) }?;
    items.iter().map(|&item| required(item, &format!("an item of {name}"))).collect()
}

/// Options from a caller who may know fewer fields, which are then zero, or more, which must be zero. Null is all zeros.
///
/// # Safety
///
/// `T` starts with a `usize` and may be all zeros. `options` is null, or has as many bytes as that `usize` says.
pub unsafe fn options<T>(options: *const T) -> Result<T> {
    // SAFETY: the caller promises that `T` may be all zeros.
    let mut known: T = unsafe { std::mem::zeroed() };
    if options.is_null() {
        return Ok(known);
    }
    // SAFETY: the caller promises that the options start with their size.
    let size = unsafe { options.cast::<usize>().read() };
    if size == 0 || size % align_of::<T>() != 0 {
        return Err(Failure::Argument("set the options' struct_size to their sizeof".to_owned()));
    }
    let shared = size.min(size_of::<T>());
    // SAFETY: both have at least `shared` bytes, and the options have `size`.
    let rest = unsafe {
        std::ptr::copy_nonoverlapping(options.cast::<u8>(), (&raw mut known).cast(), shared);
        slice(options.cast::<u8>().add(shared), size - shared, "the options")?
    };
    if rest.iter().any(|&byte| byte != 0) {
        return Err(Failure::Argument("the options set a field that needs a newer dxschema".to_owned()));
    }
    Ok(known)
}
