//! The kinds of file that hold a shader.

use dxschema_dxil::{Module, is_bitcode, unwrap_bitcode};
use dxschema_reflect::derived::model;
use dxschema_reflect::metadata::Metadata;
use dxschema_reflect::reflect::{container_of_separate, is_separate};
use dxschema_runtime::container::PartType;
use dxschema_runtime::part::Context;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Container, ContainerBuf, Error, Part, Result, pdb};

/// What held a [`Shader`](crate::Shader).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// A container: a shader, a library, a root signature, or an effect before `fx_5_0`.
    Container,
    /// DXC's `.pdb` file, which stands for the container inside it.
    Pdb,
    /// An `fx_5_0` effect, which has containers inside but is none.
    Effect,
    /// The file that DXC's `-Fre` writes: a `STAT` part with no container around it.
    Reflection,
    /// The data of a `DXIL` part.
    Program,
    /// Bare bitcode.
    Bitcode,
}

impl Form {
    /// What a file is, by its first bytes. `None` if it holds no shader that can be read.
    pub fn of(file: &[u8]) -> Option<Self> {
        Some(match file {
            _ if Container::has_magic(file) => Self::Container,
            _ if pdb::has_magic(file) => Self::Pdb,
            _ if dxschema_fxc::is_effect(file) => Self::Effect,
            _ if is_separate(file) => Self::Reflection,
            _ if is_bitcode(file) => Self::Bitcode,
            _ if program_bitcode(file).is_some_and(is_bitcode) => Self::Program,
            _ => return None,
        })
    }

    /// Whether it is a piece of a container, which Direct3D cannot load and an edit cannot complete.
    pub(crate) fn is_bare(self) -> bool {
        matches!(self, Self::Reflection | Self::Program | Self::Bitcode)
    }

    /// A container around a bare piece, so that all else reads one thing.
    pub(crate) fn wrap(self, file: &[u8]) -> Result<Option<Vec<u8>>> {
        let mut container = ContainerBuf::new();
        match self {
            Self::Container | Self::Pdb | Self::Effect => return Ok(None),
            Self::Reflection => return container_of_separate(file).map(Some),
            Self::Program => container.set_data(PartType::DXIL, file.to_vec()),
            Self::Bitcode => {
                let module = Module::read_declarations(file)?;
                // Bitcode that is not DXIL can still be listed.
                let kind = Metadata::read(&module).map(|metadata| metadata.kind).unwrap_or_default();
                container.set(&model!(Program { kind, bitcode: unwrap_bitcode(file)?.to_vec() }))?;
            }
        }
        container.to_bytes().map(Some)
    }
}

fn program_bitcode(data: &[u8]) -> Option<&[u8]> {
    Some(Program::view(data, Context::new(PartType::DXIL)).ok()?.bitcode)
}

/// The error for a file of no [`Form`], if it is something else that people take for a shader of ours.
pub(crate) fn foreign(file: &[u8]) -> Option<Error> {
    let what = match *file.first_chunk()? {
        [minor @ 0..=4, major @ 1..=3, stage @ (0xFE | 0xFF), 0xFF] => {
            let stage = if stage == 0xFE { "vs" } else { "ps" };
            // The profiles `2_a` and `2_b` are both stored as 2.1.
            let minor = if (major, minor) == (2, 1) { "x".to_owned() } else { minor.to_string() };
            format!("a Direct3D 9 shader ({stage}_{major}_{minor})")
        }
        [0x01, 0x09, 0xFF, 0xFE] => "a Direct3D 9 effect (fx_2_0)".to_owned(),
        [0x03, 0x02, 0x23, 0x07] => "a SPIR-V module".to_owned(),
        _ => return None,
    };
    Some(Error::unsupported(format_args!("this is {what}, not a DXContainer of shader model 4 or later")))
}
