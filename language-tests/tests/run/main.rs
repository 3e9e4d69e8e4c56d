//! Runs generated code: the manual's examples on known bytes, and every part on random edits and damage.

mod edits;
mod examples;
mod mutate;
mod operands;
