//! Finds the instructions of a program.

use dxschema_runtime::container::PartType;
use dxschema_runtime::legacy::TokenProgram;
use dxschema_runtime::part::{Context, Part};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::{ErrorKind, Version};

use super::decode::{decode, frame};
use super::words::Error;
use crate::generated::opcodes::Opcode;
use crate::model::{Instruction, Program, swap_library};

/// The version and the size.
pub(super) const HEADER_WORDS: usize = 2;

/// Walks a program without decoding it, for a caller that wants only some instructions. It ends at the first error.
///
/// ```
/// use dxschema_fxc::{Operation, Program, Reader};
///
/// let bytes = Program::parse("cs_5_0\n dcl_thread_group 8, 4, 1\n ret")?.to_bytes()?;
/// for encoded in Reader::new(&bytes)? {
///     let encoded = encoded?;
///     if encoded.opcode().is_declaration() {
///         assert_eq!(encoded.decode()?.operation, Operation::DclThreadGroup { x: 8, y: 4, z: 1 });
///     }
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    stage: ShaderKind,
    shader_model: Version,
    reserved: u32,
    stated_words: usize,
    rest: &'a [[u8; 4]],
    position: usize,
}

/// An instruction that a [`Reader`] has found.
#[derive(Clone, Copy, Debug)]
pub struct Encoded<'a> {
    opcode: Opcode,
    words: &'a [[u8; 4]],
    position: usize,
    shader_model: Version,
}

impl<'a> Reader<'a> {
    /// Starts at the data of a `SHDR` or `SHEX` part. If that states an impossible size, all of it is read.
    pub fn new(data: &'a [u8]) -> Result<Self, Error> {
        let header = TokenProgram::view(data, Context::new(PartType::SHEX));
        let header = header.map_err(|error| {
            Error::in_program(format_args!("the program is cut short: {}", error.reason()))
                .of_kind(ErrorKind::Truncated)
        })?;
        let (words, stated_words) = (data.as_chunks().0, header.size_in_words as usize);
        Ok(Self {
            stage: swap_library(header.kind),
            shader_model: Version::new(header.major_version.into(), header.minor_version.into()),
            reserved: header.kind_reserved,
            stated_words,
            rest: words.get(HEADER_WORDS..stated_words).unwrap_or(&words[HEADER_WORDS..]),
            position: 0,
        })
    }

    /// The program's stage, or `LIBRARY`.
    pub fn stage(&self) -> ShaderKind {
        self.stage
    }

    /// The program's shader model.
    pub fn shader_model(&self) -> Version {
        self.shader_model
    }
}

impl<'a> Iterator for Reader<'a> {
    type Item = Result<Encoded<'a>, Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (rest, position) = (std::mem::take(&mut self.rest), self.position);
        if rest.is_empty() {
            return None;
        }
        Some(match frame(rest.len(), |at| u32::from_le_bytes(rest[at])) {
            Ok(frame) => {
                (self.rest, self.position) = (&rest[frame.length..], position + frame.length);
                let words = &rest[..frame.length];
                Ok(Encoded { opcode: frame.opcode, words, position, shader_model: self.shader_model })
            }
            Err(fault) => Err(Error::at_token(position, fault)),
        })
    }
}

impl Encoded<'_> {
    /// Its row of the table, which is `UNKNOWN` if it has none of its own.
    pub fn opcode(&self) -> Opcode {
        self.opcode
    }

    /// Reads its operands.
    pub fn decode(&self) -> Result<Instruction, Error> {
        decode(numbers(self.words).collect(), self.shader_model).map_err(|fault| Error::at_token(self.position, fault))
    }
}

impl Program {
    /// Reads the data of a `SHDR` or `SHEX` part. [`to_bytes`](Self::to_bytes) gives it back bit for bit.
    pub fn read(data: &[u8]) -> Result<Self, Error> {
        let reader = Reader::new(data)?;
        let Reader { stage, shader_model, reserved, stated_words, .. } = reader;
        let words = data.as_chunks().0;
        let Some(trailing) = words.get(stated_words..).filter(|_| stated_words >= HEADER_WORDS) else {
            let size = words.len();
            return Err(Error::in_program(format_args!(
                "the program states a size of {stated_words} words, but has {size}"
            )));
        };
        if reader.clone().nth(Self::MAX_INSTRUCTIONS).is_some() {
            let most = Self::MAX_INSTRUCTIONS;
            return Err(Error::in_program(format_args!("the program has more than the limit of {most} instructions"))
                .of_kind(ErrorKind::Limit));
        }
        let instructions = reader.map(|encoded| encoded?.decode()).collect::<Result<_, _>>()?;
        Ok(Self { stage, shader_model, instructions, reserved, trailing: numbers(trailing).collect() })
    }
}

fn numbers(words: &[[u8; 4]]) -> impl Iterator<Item = u32> {
    words.iter().map(|&word| u32::from_le_bytes(word))
}
