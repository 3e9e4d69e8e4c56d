//! Tests of containers and their parts. One binary, because linking is the slow part.

mod digests;
mod limits;
mod parts;
mod pdbs;
mod pieces;
