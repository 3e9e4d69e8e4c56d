//! Tests of reading HLSL.

mod declarations;
mod elements;
mod includes;
mod templates;

use dxschema_hlsl::buffer::{Buffer, Member};
use dxschema_hlsl::{Error, Options, read};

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
