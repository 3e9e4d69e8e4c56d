//! Runs generated code: the manual's examples on known bytes, and every part on random edits and damage.

mod attempts;
mod c;
mod edits;
mod examples;
mod folder;
mod hex;
mod interpreter;
mod mutate;
mod operands;
mod other_formats;
mod reported;
mod tour;
