//! Errors

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use crate::findings::Findings;
use crate::memory::Arena;

/// What went wrong. Later versions may add kinds.
#[repr(transparent)]
pub struct ErrorKind(u32);

impl ErrorKind {
    /// The input ends too early.
    pub const TRUNCATED: Self = Self(1);
    /// The input does not follow its format.
    pub const MALFORMED: Self = Self(2);
    /// The input passes a limit of size or nesting.
    pub const LIMIT: Self = Self(3);
    /// This cannot be done with such a shader.
    pub const UNSUPPORTED: Self = Self(4);
    /// The request cannot be met, or its result would break a rule.
    pub const INVALID: Self = Self(5);
    /// An argument is null, is not UTF-8 or has no meaning.
    pub const ARGUMENT: Self = Self(6);
    /// The library has a bug.
    pub const INTERNAL: Self = Self(7);
}

/// Why a call failed.
#[repr(C)]
pub struct Error {
    /// The kind of failure.
    pub kind: ErrorKind,
    /// Where and why, for people.
    pub message: *const c_char,
    /// The rules that a refused edit would have broken. It is never null.
    pub findings: *const Findings,
}

/// Where a function puts its result.
pub(crate) type Out<'a, T> = Option<&'a mut MaybeUninit<*mut T>>;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

pub(crate) enum Failure {
    Library(dxschema::Error),
    Argument(String),
    Panic(String),
}

impl<E: Into<dxschema::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Library(error.into())
    }
}

/// The body of every function that has a result. It lets no panic out.
pub(crate) fn answer<T>(out: Out<'_, T>, work: impl FnOnce(&Arena) -> Result<T>) -> *mut Error {
    let attempt = || {
        let out = required(out, "the place for the result")?.write(ptr::null_mut());
        let arena = Arena::default();
        let value = work(&arena)?;
        *out = arena.into_owned(value);
        Ok(())
    };
    // The library's values never change, so a panic cannot leave one half changed.
    let outcome = catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure::Panic(format!("dxschema has a bug: {}", text.unwrap_or("it panicked"))))
    });
    outcome.map_or_else(Failure::into_owned, |()| ptr::null_mut())
}

pub(crate) fn required<T>(argument: Option<T>, name: &str) -> Result<T> {
    argument.ok_or_else(|| Failure::Argument(format!("{name} is null")))
}

impl Failure {
    fn into_owned(self) -> *mut Error {
        let (kind, message, findings) = match &self {
            Self::Library(error) => (kind(error.kind()), error.to_string(), error.findings()),
            Self::Argument(message) => (ErrorKind::ARGUMENT, message.clone(), &[][..]),
            Self::Panic(message) => (ErrorKind::INTERNAL, message.clone(), &[][..]),
        };
        let arena = Arena::default();
        let error =
            Error { kind, message: arena.text(message), findings: arena.value(Findings::new(findings, &arena)) };
        arena.into_owned(error)
    }
}

fn kind(kind: dxschema::ErrorKind) -> ErrorKind {
    match kind {
        dxschema::ErrorKind::Truncated => ErrorKind::TRUNCATED,
        dxschema::ErrorKind::Malformed => ErrorKind::MALFORMED,
        dxschema::ErrorKind::Limit => ErrorKind::LIMIT,
        dxschema::ErrorKind::Unsupported => ErrorKind::UNSUPPORTED,
        _ => ErrorKind::INVALID,
    }
}
