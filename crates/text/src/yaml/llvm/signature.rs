//! `Signature`.

use std::collections::HashMap;

use dxschema_runtime::container::PartType;
use dxschema_runtime::signature::SignaturePart;
use dxschema_runtime::{Part, RawPart};

use super::body::{Body, Refusal};
use super::keys::Keys;
use super::warnings::Warnings;
use crate::yaml::mistake::Result;

const HEADER_SIZE: usize = 8;
const ELEMENT_SIZE: usize = 32;

impl Body for SignaturePart {
    const KEY: &'static str = "Signature";
    const PARTS: &'static [PartType] = &[PartType::ISG1, PartType::OSG1, PartType::PSG1];

    fn keys(&mut self, keys: &mut Keys<'_>) -> Result<()> {
        keys.mappings("Parameters", &mut self.elements, |keys, element| {
            keys.required("Stream", element.stream.get_or_insert_default())?;
            keys.required("Name", &mut element.name)?;
            keys.required("Index", &mut element.semantic_index)?;
            keys.required("SystemValue", &mut element.system_value)?;
            keys.required("CompType", &mut element.component_type)?;
            keys.nullable("Register", &mut element.register)?;
            keys.required("Mask", &mut element.mask.0)?;
            keys.required("ExclusiveMask", &mut element.exclusive_mask.0)?;
            element.padding = 0;
            keys.required("MinPrecision", element.min_precision.get_or_insert_default())
        })
    }

    fn decode(raw: RawPart<'_>, _: &mut Warnings) -> dxschema_runtime::Result<Option<Self>> {
        raw.decode().map(Some)
    }

    /// LLVM stores each name once, in the order given and without padding, and then sorts the elements.
    fn encode(&self) -> Result<Vec<u8>, Refusal> {
        let (mut offsets, mut end) = (HashMap::new(), HEADER_SIZE + ELEMENT_SIZE * self.elements.len());
        let mut placed = Vec::new();
        for element in &self.elements {
            let offset = *offsets.entry(&element.name).or_insert(end);
            end = end.max(offset + element.name.len() + 1);
            placed.push((element, offset as u64));
        }
        placed.sort_by_key(|(element, offset)| (element.stream, element.register.unwrap_or(u32::MAX), *offset));
        let mut sorted = Self::default();
        sorted.layout.size = end as u32;
        sorted.layout.offsets =
            [HEADER_SIZE as u64].into_iter().chain(placed.iter().map(|(_, offset)| *offset)).collect();
        sorted.elements = placed.into_iter().map(|(element, _)| element.clone()).collect();
        Ok(Part::encode(&sorted)?)
    }
}
