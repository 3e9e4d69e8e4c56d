//! Runs the `dxschema` command as a user does.

mod arguments;
mod assemble;
mod bindings;
mod build_systems;
mod builds;
mod checks;
mod containers;
mod costs;
mod damage;
mod files;
mod flags;
mod fxc;
mod generate;
mod harness;
mod layout;
mod manual;
mod programs;
mod reflection;
mod root_signatures;
mod schemas;
mod signature;
mod source_cases;
mod specialize;
mod yaml;
