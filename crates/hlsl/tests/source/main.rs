//! Tests of reading HLSL.

mod command_line;
mod constants;
mod declarations;
mod elements;
mod includes;
mod resources;
mod templates;

use dxschema_hlsl::buffer::{Buffer, Member};
use dxschema_hlsl::{CommandLine, Declarations, Error, Options, Sources, read_sources};

fn read(source: &str, options: &Options) -> Result<Declarations, Error> {
    read_sources(&mut Sources::from(source), options)
}

/// Reads with options as DXC spells them.
fn read_with(source: &str, options: &str) -> Declarations {
    read(source, &CommandLine::parse(options.split_whitespace()).unwrap().options).unwrap()
}

fn buffers(source: &str) -> Result<Vec<Buffer>, Error> {
    read(source, &Options::default())?.constant_buffers()
}

fn members(members: &[Member]) -> String {
    let member = |member: &Member| format!("{} {}@{}", member.ty, member.name, member.offset);
    members.iter().map(member).collect::<Vec<_>>().join(", ")
}

fn describe(buffers: &[Buffer]) -> String {
    buffers.iter().map(|buffer| format!("{}: {}", buffer.name, members(&buffer.members))).collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn summary(source: &str) -> String {
    describe(&buffers(source).unwrap_or_else(|error| panic!("{error} at `{}`", &source[error.span().range()])))
}

#[track_caller]
fn assert_refused(source: &str, at: &str, message: &str) {
    let error = buffers(source).unwrap_err();
    assert!(error.message().contains(message), "{error}");
    assert_eq!(&source[error.span().range()], at, "{error}");
}
