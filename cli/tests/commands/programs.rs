//! `disassemble`, `rebind` and the other commands that read a program.
