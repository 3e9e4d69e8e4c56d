//! Tests that use the libraries as a downstream crate does. They are all in `tests/`.
