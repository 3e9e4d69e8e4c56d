//! Constant buffer layout.
