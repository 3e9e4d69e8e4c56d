//! Tests of validation and linking. One binary, because linking it is the slow part.

mod code_rules;
mod containers;
mod findings;
mod linking;
mod roots;
mod rules;
mod verdicts;
