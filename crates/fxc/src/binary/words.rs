//! A cursor over words, and what can go wrong there.

use std::fmt;

use dxschema_runtime::{ErrorKind, Record};

/// Why a program cannot be read or written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    place: Place,
    reason: String,
    kind: ErrorKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    Program,
    Token(usize),
    Instruction(usize),
}

impl Error {
    pub(crate) fn in_program(reason: impl fmt::Display) -> Self {
        Self { place: Place::Program, reason: reason.to_string(), kind: ErrorKind::Malformed }
    }

    pub(crate) fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// `position` counts the words after the program's header, as the list `tokens` of its part does.
    pub(crate) fn at_token(position: usize, fault: Fault) -> Self {
        Self { place: Place::Token(position), reason: fault.0, kind: ErrorKind::Malformed }
    }

    pub(crate) fn in_instruction(index: usize, fault: Fault) -> Self {
        Self { place: Place::Instruction(index), reason: fault.0, kind: ErrorKind::Invalid }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Place::Program => Ok(()),
            Place::Token(position) => write!(formatter, "the instruction at token {position} "),
            Place::Instruction(index) => write!(formatter, "instruction {index} "),
        }?;
        formatter.write_str(&self.reason)
    }
}

impl std::error::Error for Error {}

impl From<Error> for dxschema_runtime::Error {
    fn from(error: Error) -> Self {
        Self::wrap(error.kind, error)
    }
}

/// What is wrong with an instruction, as the rest of a sentence about it.
pub(crate) struct Fault(pub String);

impl From<&str> for Fault {
    fn from(reason: &str) -> Self {
        Self(reason.to_owned())
    }
}

/// The fields of a word.
pub(crate) fn token<T: Record>(word: u32) -> T {
    T::decode(&word.to_le_bytes()).expect("a token is one word, and takes any bits")
}

/// The words that are left of an instruction.
pub(crate) struct Words<'a>(pub &'a [u32]);

impl<'a> Words<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u32], Fault> {
        self.0.split_off(..count).ok_or_else(|| "lacks an operand".into())
    }

    pub fn next(&mut self) -> Result<u32, Fault> {
        Ok(self.take(1)?[0])
    }

    pub fn token<T: Record>(&mut self) -> Result<T, Fault> {
        self.next().map(token)
    }

    pub fn rest(&mut self) -> &'a [u32] {
        std::mem::take(&mut self.0)
    }
}
