//! What the content of every part has in common.

use dxschema_runtime::RawPart;
use dxschema_runtime::container::PartType;

use super::keys::Keys;
use super::warnings::Warnings;
use crate::yaml::mistake::Result;

/// The content of a part that LLVM 22 knows.
pub trait Body: Default {
    /// The key that it stands under.
    const KEY: &'static str;
    /// The parts that obj2yaml describes with it.
    const PARTS: &'static [PartType];
    /// The parts that only later versions do, which are read but not written.
    const LATER_PARTS: &'static [PartType] = &[];

    fn keys(&mut self, keys: &mut Keys<'_>) -> Result<()>;

    /// What obj2yaml shows of a part, which for some that are all zeros is nothing.
    fn decode(raw: RawPart<'_>, warnings: &mut Warnings) -> dxschema_runtime::Result<Option<Self>>;

    fn encode(&self) -> Result<Vec<u8>, Refusal>;
}

/// Why values that were read make no container.
pub struct Refusal {
    /// The path to the key at fault.
    pub path: String,
    pub reason: String,
}

impl Refusal {
    pub fn new(path: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { path: path.into(), reason: reason.into() }
    }
}

impl From<dxschema_runtime::Error> for Refusal {
    fn from(error: dxschema_runtime::Error) -> Self {
        Self::new("", error.to_string())
    }
}
