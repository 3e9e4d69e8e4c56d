//! Memory

use std::ffi::{c_char, c_void};
use std::ptr;

use bumpalo::Bump;

/// Frees a shader, a result or an error, with all that it points to. Null is allowed.
///
/// # Safety
///
/// `owned` came from this library as a result or an error, and nobody uses it any more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxschema_free(owned: *const c_void) {
    if !owned.is_null() {
        // SAFETY: the caller got it from `Arena::into_owned`, where a header stands right before it.
        unsafe {
            let header = owned.cast::<Header>().sub(1).cast_mut();
            ((*header).release)(header);
        }
    }
}

/// A string that the library made.
#[repr(C)]
pub struct Text {
    /// The characters.
    pub data: *const c_char,
    /// How many bytes they take, without the zero.
    pub size: usize,
}

/// What stands before each value that the caller owns, so that one function can free any of them.
#[repr(C, align(16))]
struct Header {
    release: unsafe fn(*mut Header),
    arena: Arena,
}

#[repr(C)]
struct Owned<T> {
    header: Header,
    value: T,
}

/// # Safety
///
/// `header` starts a boxed `Owned<T>` that nobody uses any more.
unsafe fn release<T>(header: *mut Header) {
    // SAFETY: that is the caller's promise.
    drop(unsafe { Box::from_raw(header.cast::<Owned<T>>()) });
}

/// Holds all that one result points to. Nothing in it ever moves.
#[derive(Default)]
pub(crate) struct Arena(Bump);

/// A list as C gets it: pointers to its items, and how many there are.
pub(crate) type List<T> = (*const *const T, usize);

impl Arena {
    /// Hands `value` to the caller, with this arena.
    pub fn into_owned<T>(self, value: T) -> *mut T {
        const { assert!(std::mem::offset_of!(Owned<T>, value) == size_of::<Header>()) };
        let owned = Box::into_raw(Box::new(Owned { header: Header { release: release::<T>, arena: self }, value }));
        owned.wrapping_byte_add(size_of::<Header>()).cast()
    }

    pub fn value<T>(&self, value: T) -> *const T {
        self.0.alloc(value)
    }

    pub fn list<T>(&self, items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> List<T> {
        let pointers = self.0.alloc_slice_fill_iter(items.into_iter().map(|item| self.value(item)));
        (pointers.as_ptr(), pointers.len())
    }

    /// A plain array, or null if it is empty.
    pub fn array<T: Copy>(&self, items: &[T]) -> *const T {
        if items.is_empty() { ptr::null() } else { self.0.alloc_slice_copy(items).as_ptr() }
    }

    pub fn text(&self, text: impl AsRef<[u8]>) -> *const c_char {
        let text = text.as_ref();
        let copy = self.0.alloc_slice_fill_copy(text.len() + 1, 0);
        copy[..text.len()].copy_from_slice(text);
        copy.as_ptr().cast()
    }

    pub fn text_or_null(&self, text: Option<impl AsRef<[u8]>>) -> *const c_char {
        text.map_or(ptr::null(), |text| self.text(text))
    }
}

impl Text {
    pub(crate) fn new(text: &str, arena: &Arena) -> Self {
        Self { data: arena.text(text), size: text.len() }
    }
}
