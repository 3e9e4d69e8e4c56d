//! What debug information tells about a shader: its source files, its compiler's arguments, and each instruction's line.
//!
//! It may be in the shader, in a PDB in its `PRIV` part, or in a PDB given to [`Shader::with_pdb`].

mod code;
mod export;
mod fxc_pdb;
mod origins;
mod sources;

use dxschema_runtime::container::{PartType, ShaderHash};
use dxschema_runtime::debug_info::DebugName;
use dxschema_runtime::{ContainerBuf, Error, Result, pdb};

pub use self::code::{Block, Function, Line};
pub use self::export::Export;
pub use self::origins::SourceLine;
pub use self::sources::{SourceFile, Sources};
use crate::shader::Shader;

impl Shader {
    /// The digest in its `HASH` part, which its PDB has too.
    pub fn hash(&self) -> Option<[u8; 16]> {
        Some(self.container().ok()?.view::<ShaderHash>().ok()??.digest)
    }

    /// The name that the compiler gave its PDB.
    pub fn pdb_name(&self) -> Option<String> {
        Some(String::from_utf8_lossy(self.container().ok()?.view::<DebugName>().ok()??.name.0).into_owned())
    }

    /// Whether `pdb` was written with this shader: whether they share their hash, or else the PDB's name.
    pub fn matches_pdb(&self, pdb: &Self) -> bool {
        match self.hash() {
            Some(hash) => pdb.hash() == Some(hash),
            None => self.pdb_name().is_some_and(|name| pdb.pdb_name() == Some(name)),
        }
    }

    /// The same shader, whose findings, listing, costs and sources draw on its PDB. Its bytes stay as they are.
    pub fn with_pdb(&self, pdb: &Self) -> Result<Self> {
        if !self.matches_pdb(pdb) {
            return Err(Error::invalid("the PDB is that of another shader: their hashes differ"));
        }
        Ok(self.beside(pdb.clone()))
    }

    /// The PDB that it was given, or else the one in its private data.
    fn pdb(&self) -> Option<Self> {
        let private = || self.container().ok()?.part(PartType::PRIV).filter(|part| pdb::has_magic(part.data()));
        self.given_pdb().cloned().or_else(|| Self::parse(private()?.data()).ok())
    }

    /// A copy with the debug program of the PDB that it was given, as if that had been embedded. It is only ever read.
    pub(crate) fn with_debug_program(&self) -> Option<Self> {
        let (pdb, container) = (self.given_pdb()?.container().ok()?, self.container().ok()?);
        let program = pdb.part(PartType::ILDB).filter(|_| container.part(PartType::ILDB).is_none())?;
        let mut parts = ContainerBuf::from(container);
        parts.set_data(PartType::ILDB, program.data().to_vec());
        parts.sign_like(&container).and_then(|()| Self::from_vec(parts.to_bytes()?)).ok()
    }
}
