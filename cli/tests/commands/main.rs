//! Runs the `dxschema` command as a user does.

mod assemble;
mod checks;
mod containers;
mod damage;
mod flags;
mod harness;
mod layout;
mod reflection;
mod signature;
mod yaml;
