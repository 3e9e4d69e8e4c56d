//! `dxschema bindings`.
