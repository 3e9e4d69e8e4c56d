//! Runs the `dxschema` command as a user does.

mod checks;
mod containers;
mod harness;
mod layout;
mod reflection;
mod signature;
mod yaml;
