//! One entry of `Parts`.

use dxschema_runtime::container::{PartType, ShaderHash};
use dxschema_runtime::shader_flags::FeatureInfo;
use dxschema_runtime::signature::SignaturePart;
use dxschema_runtime::{Name, RawPart, Tag};

use super::body::{Body, Refusal};
use super::debug_info;
use super::keys::Keys;
use super::pipeline_state::PipelineState;
use super::program::Program;
use super::root_signature::RootSignature;
use crate::yaml::mistake::{Mistake, Result};

#[derive(Default)]
pub struct Part<'a> {
    name: Name,
    pub size: u32,
    /// What yaml2obj writes for it, before it fills the rest of `size` with zeros.
    pub data: Vec<u8>,
    /// The part that is being described.
    pub source: Option<RawPart<'a>>,
    /// Whether a warning has said what describing it loses.
    pub has_warning: bool,
}

impl<'a> Part<'a> {
    pub fn new(raw: RawPart<'a>) -> Self {
        Self { name: Name(raw.tag().0.to_vec()), size: raw.data().len() as u32, source: Some(raw), ..Self::default() }
    }

    pub fn tag(&self) -> Tag {
        Tag(std::array::from_fn(|position| self.name.0.get(position).copied().unwrap_or_default()))
    }

    pub fn is(&self, types: &[PartType]) -> bool {
        types.iter().any(|&part| Tag::from(part).0 == self.name.as_bytes())
    }

    pub fn keys(&mut self, keys: &mut Keys<'_>) -> Result<()> {
        let warnings_before = keys.warnings.list.len();
        keys.required("Name", &mut self.name)?;
        keys.warnings.prefix = format!("part {}: ", self.tag());
        if self.name.len() != 4 {
            keys.warnings.add("its name is not four characters long");
        }
        keys.required("Size", &mut self.size)?;
        if self.is(SignaturePart::PARTS) {
            self.data = Body::encode(&SignaturePart::default()).unwrap_or_default();
        }
        self.body::<Program>(keys)?;
        self.body::<FeatureInfo>(keys)?;
        self.body::<ShaderHash>(keys)?;
        self.body::<PipelineState>(keys)?;
        self.body::<SignaturePart>(keys)?;
        self.body::<RootSignature>(keys)?;
        for (key, part, read) in debug_info::PARTS {
            if keys.has(key) {
                let data = read(keys, key, self.size as usize)?;
                // The stated size is that of another compressor, and a part that is cut short could not be read.
                if self.is(&[part]) && data.len() > self.size as usize && debug_info::is_compressed_under(keys, key) {
                    keys.warnings.add(format_args!("its Size becomes {}, which its zlib data needs", data.len()));
                    self.size = data.len() as u32;
                }
                self.store(keys, key, self.is(&[part]), data);
            }
        }
        self.has_warning = keys.warnings.list.len() > warnings_before;
        keys.warnings.prefix.clear();
        Ok(())
    }

    fn body<B: Body>(&mut self, keys: &mut Keys<'_>) -> Result<()> {
        let body = match self.source.filter(|_| self.is(B::PARTS)) {
            Some(raw) => B::decode(raw, keys.warnings).unwrap_or_else(|error| {
                keys.warnings.add(format_args!("it cannot be read ({}), so only its size is written", error.reason()));
                None
            }),
            None => keys.has(B::KEY).then(B::default),
        };
        let Some(mut body) = body else { return Ok(()) };
        keys.mapping(B::KEY, |keys| body.keys(keys))?;
        match (body.encode(), keys.node()) {
            (Ok(data), _) => self.store(keys, B::KEY, self.is(B::PARTS) || self.is(B::LATER_PARTS), data),
            (Err(Refusal { path, reason }), Some(node)) => {
                return Err(Mistake::new(node.place_of(&format!("{}.{path}", B::KEY)), reason));
            }
            (Err(refusal), None) => keys.warnings.add(refusal.reason),
        }
        Ok(())
    }

    fn store(&mut self, keys: &mut Keys<'_>, key: &str, belongs: bool, data: Vec<u8>) {
        if belongs {
            self.data = data;
        } else {
            keys.warnings.add(format_args!("`{key}` belongs to another part, and is ignored"));
        }
    }
}
