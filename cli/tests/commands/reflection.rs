//! reflection.
