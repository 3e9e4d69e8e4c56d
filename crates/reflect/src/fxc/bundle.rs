//! The shaders in a file: itself, the functions of a library, or those of an effect.

use dxschema_fxc::Program;
use dxschema_runtime::container::PartType;
use dxschema_runtime::legacy::TokenProgram;
use dxschema_runtime::{Container, ContainerBuf, Error, Result};

#[derive(Clone, Copy)]
pub enum Bundle<'a> {
    Shader(Container<'a>),
    Library(Container<'a>),
    /// An effect keeps its shaders in a heap of strings and values, which is a part until `fx_5_0`.
    Effect(Container<'a>, &'a [u8]),
    BareEffect {
        file: &'a [u8],
        heap: &'a [u8],
    },
}

/// The program of a shader or function.
pub fn program_of(container: &Container<'_>) -> Result<Program> {
    let part =
        container.find::<TokenProgram>().ok_or_else(|| Error::unsupported("the container has no SHEX or SHDR part"))?;
    Program::read(part.data()).map_err(|error| Error::from(error).in_part(part.tag()))
}

impl<'a> Bundle<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self> {
        if dxschema_fxc::is_effect(file) {
            return Ok(Self::BareEffect { file, heap: dxschema_fxc::effect_heap(file)? });
        }
        Container::parse(file).map(Self::of)
    }

    pub fn of(container: Container<'a>) -> Self {
        match container.part(PartType::FX10) {
            _ if container.part(PartType::LIBH).is_some() => Self::Library(container),
            Some(effect) => Self::Effect(container, effect.data()),
            None => Self::Shader(container),
        }
    }

    /// The containers inside it. Those of an effect include expressions, which it evaluates on the CPU.
    pub fn inner(self) -> Box<dyn Iterator<Item = Result<Container<'a>>> + 'a> {
        match self {
            Self::Shader(_) => Box::new(std::iter::empty()),
            Self::Library(library) => {
                let functions = library.parts().filter(|part| part.tag() == PartType::LIBF.into());
                Box::new(functions.map(|part| Container::parse(part.data())))
            }
            Self::Effect(_, heap) | Self::BareEffect { heap, .. } => {
                Box::new(Container::search(heap).map(|found| found.1))
            }
        }
    }

    /// The containers that should each have a program, in order.
    pub fn shaders(self) -> Result<Vec<Container<'a>>> {
        let mut shaders = Vec::new();
        for inner in self.inner() {
            let inner = inner.map_err(|error| self.in_shader(shaders.len(), error))?;
            if matches!(self, Self::Library(_)) || inner.find::<TokenProgram>().is_some() {
                shaders.push(inner);
            }
        }
        Ok(if let Self::Shader(only) = self { vec![only] } else { shaders })
    }

    /// Says which of several shaders an error is about.
    pub fn in_shader(self, index: usize, error: Error) -> Error {
        if let Self::Shader(_) = self { error } else { error.context(format_args!("in shader {index}")) }
    }

    /// The file, after `edit` has had each of its [`shaders`](Self::shaders). Every digest keeps its kind.
    pub fn edit(self, mut edit: impl FnMut(&Container<'a>, &mut ContainerBuf) -> Result<()>) -> Result<Vec<u8>> {
        let shaders = self.shaders()?;
        let edited = shaders.iter().enumerate().map(|(index, shader)| {
            rewrite(*shader, |parts| edit(shader, parts)).map_err(|error| self.in_shader(index, error))
        });
        let mut edited = edited.collect::<Result<Vec<_>>>()?;
        match self {
            Self::Shader(_) => Ok(edited.swap_remove(0)),
            Self::Library(library) => rewrite(library, |parts| {
                let functions = parts.parts.iter_mut().filter(|part| part.tag == PartType::LIBF.into());
                functions.zip(edited).for_each(|(part, function)| part.data = function);
                Ok(())
            }),
            Self::Effect(effect, heap) => rewrite(effect, |parts| {
                parts.set_data(PartType::FX10, self.overwrite(heap, &shaders, &edited)?);
                Ok(())
            }),
            Self::BareEffect { file, .. } => self.overwrite(file, &shaders, &edited),
        }
    }

    /// An effect's records point into its heap, and are not read. So nothing there may move.
    fn overwrite(self, around: &[u8], shaders: &[Container<'_>], edited: &[Vec<u8>]) -> Result<Vec<u8>> {
        let mut bytes = around.to_vec();
        for (index, (old, new)) in shaders.iter().map(Container::bytes).zip(edited).enumerate() {
            let start = old.as_ptr().addr() - around.as_ptr().addr();
            // A shader follows its size, so it can shrink and leave zeros.
            let has_size = around[..start].ends_with(&(old.len() as u32).to_le_bytes());
            if new.len() > old.len() || (new.len() < old.len() && !has_size) {
                let message =
                    format!("it would have {} bytes, but its place in the effect has {}", new.len(), old.len());
                return Err(self.in_shader(index, Error::unsupported(message)));
            }
            bytes[start..][..old.len()].fill(0);
            bytes[start..][..new.len()].copy_from_slice(new);
            if has_size {
                bytes[start - 4..start].copy_from_slice(&(new.len() as u32).to_le_bytes());
            }
        }
        Ok(bytes)
    }
}

fn rewrite(container: Container<'_>, edit: impl FnOnce(&mut ContainerBuf) -> Result<()>) -> Result<Vec<u8>> {
    let mut parts = ContainerBuf::from(container);
    edit(&mut parts)?;
    parts.sign_like(&container)?;
    parts.to_bytes()
}
