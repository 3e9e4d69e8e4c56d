//! Tests of root signatures. One binary, because linking it is the slow part.

mod checks;
mod derive;
mod text;
