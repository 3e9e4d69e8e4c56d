//! `dxschema generate`.
