//! `Program`, and the `Flags` and `Hash` that go with one.

use dxschema_runtime::container::{HashFlags, PartType, ShaderHash};
use dxschema_runtime::program::{self, ShaderKind};
use dxschema_runtime::shader_flags::{FeatureFlags, FeatureInfo};
use dxschema_runtime::{Part, RawPart};

use super::body::{Body, Refusal};
use super::keys::Keys;
use super::values::Named;
use super::warnings::Warnings;
use crate::yaml::mistake::Result;

const HEADER_SIZE: u32 = 24;

#[derive(Default)]
pub struct Program {
    major_version: u8,
    minor_version: u8,
    kind: u16,
    size: Option<u32>,
    dxil_major_version: u8,
    dxil_minor_version: u8,
    bitcode_size: Option<u32>,
    bitcode: Option<Vec<u8>>,
}

impl Body for Program {
    const KEY: &'static str = "Program";
    const PARTS: &'static [PartType] = &[PartType::DXIL];
    const LATER_PARTS: &'static [PartType] = &[PartType::ILDB];

    fn keys(&mut self, keys: &mut Keys<'_>) -> Result<()> {
        /// How the change that gave LLVM this part spelt the key.
        const FIRST_SPELLING: &str = "DXIMMajorVersion";
        keys.narrow("MajorVersion", &mut self.major_version, 4)?;
        keys.narrow("MinorVersion", &mut self.minor_version, 4)?;
        keys.required("ShaderKind", &mut self.kind)?;
        keys.optional("Size", &mut self.size)?;
        let is_given = |key| keys.node().is_some_and(|node| node.get(key).is_some());
        let key =
            if is_given(FIRST_SPELLING) && !is_given("DXILMajorVersion") { FIRST_SPELLING } else { "DXILMajorVersion" };
        keys.required(key, &mut self.dxil_major_version)?;
        keys.required("DXILMinorVersion", &mut self.dxil_minor_version)?;
        keys.optional("DXILSize", &mut self.bitcode_size)?;
        keys.optional("DXIL", &mut self.bitcode)
    }

    fn decode(raw: RawPart<'_>, _: &mut Warnings) -> dxschema_runtime::Result<Option<Self>> {
        let view = raw.view::<program::Program>()?;
        Ok(Some(Self {
            major_version: view.major_version,
            minor_version: view.minor_version,
            kind: view.kind.0 as u16,
            size: Some(view.size_in_words),
            dxil_major_version: view.dxil_major_version,
            dxil_minor_version: view.dxil_minor_version,
            bitcode_size: Some(view.bitcode.len() as u32),
            bitcode: Some(view.bitcode.to_vec()),
        }))
    }

    fn encode(&self) -> Result<Vec<u8>, Refusal> {
        let bitcode = self.bitcode.as_deref().unwrap_or_default();
        let bitcode_size = self.bitcode_size.unwrap_or(bitcode.len() as u32);
        let mut header = program::Program::default();
        header.kind = ShaderKind(self.kind.into());
        (header.major_version, header.minor_version) = (self.major_version, self.minor_version);
        (header.dxil_major_version, header.dxil_minor_version) = (self.dxil_major_version, self.dxil_minor_version);
        // The format wants words here, but yaml2obj counts bytes.
        header.size_in_words = Some(self.size.unwrap_or(bitcode_size.wrapping_add(HEADER_SIZE)));
        // The header ends with the bitcode's size, which in a model cannot differ from the truth.
        let header = header.encode()?;
        Ok([&header[..header.len() - size_of::<u32>()], &bitcode_size.to_le_bytes(), bitcode].concat())
    }
}

impl Body for FeatureInfo {
    const KEY: &'static str = "Flags";
    const PARTS: &'static [PartType] = &[PartType::SFI0];

    fn keys(&mut self, keys: &mut Keys<'_>) -> Result<()> {
        let mut rows: Vec<_> = FeatureFlags::llvm_rows().collect();
        rows.sort_by_key(|(_, bit)| *bit);
        keys.all_flags(&mut self.flags, rows.into_iter())
    }

    fn decode(raw: RawPart<'_>, _: &mut Warnings) -> dxschema_runtime::Result<Option<Self>> {
        let mut features: Self = raw.decode()?;
        features.tail.clear();
        Ok(Some(features).filter(|features| !features.flags.is_empty()))
    }

    fn encode(&self) -> Result<Vec<u8>, Refusal> {
        Ok(Part::encode(self)?)
    }
}

impl Body for ShaderHash {
    const KEY: &'static str = "Hash";
    const PARTS: &'static [PartType] = &[PartType::HASH];

    fn keys(&mut self, keys: &mut Keys<'_>) -> Result<()> {
        keys.all_flags(&mut self.flags, HashFlags::llvm_rows())?;
        keys.required("Digest", &mut self.digest)
    }

    fn decode(raw: RawPart<'_>, _: &mut Warnings) -> dxschema_runtime::Result<Option<Self>> {
        let mut hash: Self = raw.decode()?;
        hash.tail.clear();
        Ok(Some(hash).filter(|hash| *hash != Self::default()))
    }

    fn encode(&self) -> Result<Vec<u8>, Refusal> {
        Ok(Part::encode(self)?)
    }
}
