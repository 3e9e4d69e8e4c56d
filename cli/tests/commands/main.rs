//! Runs the `dxschema` command as a user does.

mod assemble;
mod bindings;
mod builds;
mod checks;
mod containers;
mod damage;
mod files;
mod flags;
mod fxc;
mod generate;
mod harness;
mod layout;
mod programs;
mod reflection;
mod root_signatures;
mod signature;
mod yaml;
