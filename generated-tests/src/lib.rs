//! Tests that use the libraries as a downstream crate does. They are in `tests/`, and in the manual.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/manual/pages.rs"));
