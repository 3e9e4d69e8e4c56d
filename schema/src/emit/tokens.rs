//! Literals and doc comments. Text from a schema reaches Rust only through these.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::code::{Code, Level};
use crate::ir::{Declared, Int, Version};
use crate::mistakes::printable;
use crate::names::ident;

const DOC_WIDTH: usize = 100;

/// `text` with its spacing tidied and nothing in it that could start a code block or disturb a reader.
pub fn one_line(text: &str) -> String {
    printable(&text.split_whitespace().collect::<Vec<&str>>().join(" ")).replace("```", "`").replace("~~~", "~")
}

/// The lines of a doc comment that says `text`, or else just `name`.
pub fn doc_lines(text: &str, name: &str) -> Vec<String> {
    let text = if text.trim().is_empty() { format!("`{}`.", one_line(name)) } else { one_line(text) };
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < DOC_WIDTH => line.extend([" ", word]),
            _ => lines.push(format!(" {word}")),
        }
    }
    lines
}

/// A doc comment that says `text`.
pub fn doc_text(text: &str) -> TokenStream {
    let lines = doc_lines(text, "");
    quote!(#(#[doc = #lines])*)
}

/// The doc comment of a named thing.
pub fn doc(declared: &Declared) -> TokenStream {
    doc_with(declared, "")
}

/// The doc comment of a named thing, followed by `note`.
pub fn doc_with(declared: &Declared, note: &str) -> TokenStream {
    let lines = doc_lines(&format!("{} {note}", declared.doc), &declared.name);
    quote!(#(#[doc = #lines])*)
}

/// An integer whose type the context gives: in hexadecimal if it is large.
pub fn integer(value: impl TryInto<i128>) -> TokenStream {
    let value: i128 = value.try_into().unwrap_or(i128::MAX);
    let text = if value > 0xFFFF { format!("{value:#X}") } else { value.to_string() };
    text.parse().unwrap_or_default()
}

pub fn hexadecimal(value: u64) -> TokenStream {
    format!("{value:#X}").parse().unwrap_or_default()
}

/// A literal of the float type that has this many bytes.
pub fn float(value: f64, bytes: usize) -> Code {
    let text = if bytes == 4 { format!("{:?}_f32", value as f32) } else { format!("{value:?}_f64") };
    Code::new(if value.is_sign_negative() { Level::Prefix } else { Level::Atom }, text.parse().unwrap_or_default())
}

pub fn tag(bytes: &[u8]) -> TokenStream {
    let bytes = byte_string(bytes);
    quote!(support::Tag(*#bytes))
}

pub fn int_type(int: Int) -> TokenStream {
    let name = ident(int.name());
    quote!(#name)
}

pub fn byte_string(bytes: &[u8]) -> Literal {
    Literal::byte_string(bytes)
}

pub fn version((major, minor): Version) -> TokenStream {
    let (major, minor) = (integer(major), integer(minor));
    quote!(support::Version::new(#major, #minor))
}
