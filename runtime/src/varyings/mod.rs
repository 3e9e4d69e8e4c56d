//! Signature packing.
