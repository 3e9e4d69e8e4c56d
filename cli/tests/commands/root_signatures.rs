//! `dxschema root-signature`.
