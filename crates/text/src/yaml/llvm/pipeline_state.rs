//! `PSVInfo`.
//!
//! The model reads and writes the part. What LLVM does otherwise is kept beside it: its masks may have any length, and
//! its names share their endings.

use std::collections::BTreeMap;
use std::mem::{discriminant, take};

use dxschema_runtime::container::PartType;
use dxschema_runtime::part::{Context, Filler};
use dxschema_runtime::pipeline_state::{PipelineState as Model, PsvBinding, PsvElement};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::ResourceFlags;
use dxschema_runtime::stage_info::{StageExtra, StageInfo};
use dxschema_runtime::{Name, Part, RawPart, Record};

use super::body::{Body, Refusal};
use super::keys::Keys;
use super::stage_info;
use super::values::{Hex, Mask, Named};
use super::warnings::Warnings;
use crate::model::clear_quiet_fields;
use crate::yaml::mistake::Result;

/// The last revision that LLVM 22 knows.
const LAST_VERSION: u32 = 3;
const ELEMENT_KEYS: [&str; 3] = ["SigInputElements", "SigOutputElements", "SigPatchOrPrimElements"];
/// What obj2yaml shows when there are no resources, and so no stride.
const UNSTATED_STRIDE: u32 = 24;

#[derive(Default)]
pub struct PipelineState {
    version: u32,
    stage: u8,
    /// yaml2obj demands this and then ignores it.
    stride: u32,
    /// Its own masks are empty.
    model: Model,
    masks: Masks,
}

#[derive(Default)]
struct Masks {
    view_id_outputs: [Mask; 4],
    view_id_patch: Mask,
    input_to_outputs: [Mask; 4],
    input_to_patch: Mask,
    patch_to_outputs: Mask,
}

impl Body for PipelineState {
    const KEY: &'static str = "PSVInfo";
    const PARTS: &'static [PartType] = &[PartType::PSV0];

    fn keys(&mut self, keys: &mut Keys<'_>) -> Result<()> {
        keys.required("Version", &mut self.version)?;
        keys.required("ShaderStage", &mut self.stage)?;
        let (version, stage, model) = (self.version, ShaderKind(self.stage.into()), &mut self.model);
        let (info, extra) = blank_for(stage);
        if discriminant(&model.stage_info) != discriminant(&info) || matches!(info, StageInfo::Unknown(_)) {
            model.stage_info = info;
        }
        stage_info::info(keys, &mut model.stage_info)?;
        keys.required("MinimumWaveLaneCount", &mut model.min_wave_lanes)?;
        keys.required("MaximumWaveLaneCount", &mut model.max_wave_lanes)?;
        if version >= 1 {
            model.stage = Some(stage);
            keys.required("UsesViewID", model.uses_view_id.get_or_insert_default())?;
            let has_keys = |extra: &StageExtra| !matches!(extra, StageExtra::Unused(_) | StageExtra::Unknown(_));
            let extra = model.stage_extra.take().filter(has_keys).unwrap_or(extra);
            stage_info::extra(keys, model.stage_extra.insert(extra))?;
            keys.required("SigInputVectors", model.input_vectors.get_or_insert_default())?;
            keys.required("SigOutputVectors", model.output_vectors.get_or_insert_default())?;
        }
        if version >= 2 {
            let threads = model.num_threads.get_or_insert_default();
            for (key, count) in ["NumThreadsX", "NumThreadsY", "NumThreadsZ"].into_iter().zip(threads) {
                keys.required(key, count)?;
            }
        }
        if version >= 3 {
            keys.required("EntryName", model.entry_name.get_or_insert_default())?;
        }
        if version > LAST_VERSION {
            keys.warnings.add(format_args!("version {version} is stored as {LAST_VERSION}, as by yaml2obj"));
        }
        keys.required("ResourceStride", &mut self.stride)?;
        keys.mappings("Resources", &mut model.bindings, |keys, it| binding(keys, it, version))?;
        if version == 0 {
            return Ok(());
        }
        let signatures = [&mut model.inputs, &mut model.outputs, &mut model.patch_or_primitive];
        for (key, elements) in ELEMENT_KEYS.into_iter().zip(signatures) {
            keys.mappings(key, elements, element)?;
        }
        self.masks.keys(keys, stage, model.uses_view_id != Some(0))
    }

    fn decode(raw: RawPart<'_>, warnings: &mut Warnings) -> dxschema_runtime::Result<Option<Self>> {
        let mut model: Model = raw.decode()?;
        let Some(stage) = model.stage.map(|stage| stage.0).or(raw.context().program_kind) else {
            warnings.add("version 0 takes its stage from a DXIL part, and there is none; only its size is written");
            return Ok(None);
        };
        if model.group_shared_bytes.take().is_some() {
            warnings.add("LLVM 22 does not know revision 4, so it is written as 3, without group_shared_bytes");
        }
        if model.stage == Some(ShaderKind::MESH) && !model.view_id_patch_or_primitive.is_empty() {
            warnings
                .add("LLVM 22 has no key for the primitive outputs that depend on ViewID, so their mask is dropped");
        }
        let revisions = [model.stage.is_some(), model.num_threads.is_some(), model.entry_name.is_some()];
        let version = revisions.into_iter().map(u32::from).sum();
        let first = model.bindings.first().map(Record::encode).transpose()?;
        let stride = first.map_or(UNSTATED_STRIDE, |first| first.len() as u32);
        let masks = Masks::take_from(&mut model);
        clear_quiet_fields(&mut model);
        Ok(Some(Self { version, stage: stage as u8, stride, model, masks }))
    }

    fn encode(&self) -> Result<Vec<u8>, Refusal> {
        let mut context = Context::new(PartType::PSV0);
        context.program_kind = Some(self.stage.into());
        if self.version == 0 {
            return Ok(self.model.encode_for(context)?);
        }
        let mut model = laid_out_as_llvm(&self.model, context).map_err(refusal)?;
        // The masks come last, and the model has filled those that the counts call for with zeros.
        let mut data = model.encode()?;
        data.truncate(data.len() - size_of_val(&take_words(&mut model)[..]));
        data.extend(self.masks.in_order().flat_map(|mask| &mask.0).flat_map(|word| word.to_le_bytes()));
        Ok(data)
    }
}

/// The variants that the tables select for a stage.
fn blank_for(stage: ShaderKind) -> (StageInfo, StageExtra) {
    let mut model = Model::default();
    model.stage = Some(stage);
    let blank = model.encode().and_then(|data| Model::decode(&data, Context::new(PartType::PSV0))).unwrap_or(model);
    (blank.stage_info, blank.stage_extra.unwrap_or_default())
}

/// The encoder's refusal, at LLVM's key for its field.
fn refusal(error: dxschema_runtime::Error) -> Refusal {
    let mut keys = ["inputs", "outputs", "patch_or_primitive"].into_iter().zip(ELEMENT_KEYS);
    let path = keys.find_map(|(field, key)| Some(key.to_owned() + error.field().strip_prefix(field)?));
    Refusal::new(path.unwrap_or_default().replace("semantic_indices", "Indices"), error.to_string())
}

/// `model` with a layout that has LLVM's table of strings.
fn laid_out_as_llvm(model: &Model, context: Context) -> dxschema_runtime::Result<Model> {
    fn names(model: &mut Model) -> impl Iterator<Item = &mut Name> {
        let elements = [&mut model.inputs, &mut model.outputs, &mut model.patch_or_primitive].into_iter().flatten();
        model.entry_name.iter_mut().chain(elements.map(|element| &mut element.name))
    }
    // This refuses the names that no table can hold.
    model.encode_for(context)?;
    // No name points to the NUL that starts the table once none is empty, so the first filler shows where it is.
    let mut draft = model.clone();
    let given: Vec<Name> = names(&mut draft).map(|name| std::mem::replace(name, "?".into())).collect();
    let mut model = Model::decode(&draft.encode_for(context)?, context)?;
    names(&mut model).zip(&given).for_each(|(name, given)| name.clone_from(given));

    let (table, places) = string_table(&given);
    // The entry point's name comes first. Then each element has the offset of its name and that of its indices.
    let layout = &mut model.layout;
    let (entry, elements) = layout.offsets.split_at_mut(model.entry_name.iter().len());
    let offsets = entry.iter_mut().chain(elements.iter_mut().step_by(2));
    offsets.zip(&given).for_each(|(offset, name)| *offset = places[name]);
    layout.size = layout.size - layout.pools[0].size + table.len() as u32;
    layout.pools[0].size = table.len() as u32;
    layout.filler = vec![Filler::new(layout.filler[0].at, table)];
    Ok(model)
}

/// LLVM's string table with the offset of each name. Names are sorted by their endings, last first, so that one that
/// ends another follows it and shares its bytes.
fn string_table(names: &[Name]) -> (Vec<u8>, BTreeMap<&Name, u64>) {
    let mut names: Vec<&Name> = names.iter().collect();
    names.sort_by(|left, right| right.0.iter().rev().cmp(left.0.iter().rev()));
    let (mut table, mut offsets) = (vec![0], BTreeMap::new());
    for name in names {
        if !table[..table.len() - 1].ends_with(name.as_bytes()) {
            table.extend(name.as_bytes());
            table.push(0);
        }
        offsets.insert(name, (table.len() - 1 - name.len()) as u64);
    }
    table.resize(table.len().next_multiple_of(4), 0);
    (table, offsets)
}

/// Empties the model's masks, and gives their words in the order of the part.
fn take_words(model: &mut Model) -> Vec<u32> {
    let masks = model.view_id_outputs.iter_mut().chain([&mut model.view_id_patch_or_primitive]);
    let masks = masks.chain(&mut model.input_to_outputs);
    masks.chain([&mut model.input_to_patch, &mut model.patch_to_outputs]).flat_map(take).collect()
}

impl Masks {
    /// Divides the words after the elements as LLVM does. Unlike DXC, it lets every stage have four streams.
    fn take_from(model: &mut Model) -> Self {
        let words = take_words(model).into_iter();
        let mut words = words.chain(model.tail.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)));
        let mut take =
            |masks: usize, vectors: u8| Mask(words.by_ref().take(masks * usize::from(vectors).div_ceil(8)).collect());

        let patch = model.stage_extra.as_ref().and_then(StageExtra::as_patch).map_or(0, |patch| patch.vectors);
        let patch_if = |stage| if model.stage == Some(stage) { patch } else { 0 };
        let view_ids = usize::from(model.uses_view_id.unwrap_or(0) != 0);
        let inputs = 4 * usize::from(model.input_vectors.unwrap_or(0));
        let outputs = model.output_vectors.unwrap_or_default();
        Self {
            view_id_outputs: outputs.map(|vectors| take(view_ids, vectors)),
            view_id_patch: take(view_ids, patch_if(ShaderKind::HULL)),
            input_to_outputs: outputs.map(|vectors| take(inputs, vectors)),
            input_to_patch: take(inputs, patch_if(ShaderKind::HULL)),
            patch_to_outputs: take(4 * usize::from(patch_if(ShaderKind::DOMAIN)), outputs[0]),
        }
    }

    fn in_order(&self) -> impl Iterator<Item = &Mask> {
        let masks = self.view_id_outputs.iter().chain([&self.view_id_patch]).chain(&self.input_to_outputs);
        masks.chain([&self.input_to_patch, &self.patch_to_outputs])
    }

    fn keys(&mut self, keys: &mut Keys<'_>, stage: ShaderKind, uses_view_id: bool) -> Result<()> {
        if uses_view_id {
            keys.required("OutputVectorMasks", &mut self.view_id_outputs)?;
            if stage == ShaderKind::HULL {
                keys.required("PatchOrPrimMasks", &mut self.view_id_patch)?;
            }
        }
        keys.required("InputOutputMap", &mut self.input_to_outputs)?;
        match stage {
            ShaderKind::HULL => keys.required("InputPatchMap", &mut self.input_to_patch),
            ShaderKind::DOMAIN => keys.required("PatchOutputMap", &mut self.patch_to_outputs),
            _ => Ok(()),
        }
    }
}

fn binding(keys: &mut Keys<'_>, binding: &mut PsvBinding, version: u32) -> Result<()> {
    keys.required("Type", &mut binding.resource_type)?;
    keys.required("Space", &mut binding.space)?;
    keys.required("LowerBound", &mut binding.lower_bound)?;
    keys.required("UpperBound", &mut binding.upper_bound)?;
    if version < 2 {
        (binding.kind, binding.flags) = (None, None);
        return Ok(());
    }
    keys.required("Kind", binding.kind.get_or_insert_default())?;
    keys.mapping("Flags", |keys| keys.all_flags(binding.flags.get_or_insert_default(), ResourceFlags::llvm_rows()))
}

fn element(keys: &mut Keys<'_>, element: &mut PsvElement) -> Result<()> {
    let mut dynamic_mask = Hex(element.dynamic_mask.0);
    keys.required("Name", &mut element.name)?;
    keys.required("Indices", &mut element.semantic_indices)?;
    keys.required("StartRow", &mut element.start_row)?;
    keys.narrow("Cols", &mut element.columns, 4)?;
    keys.narrow("StartCol", &mut element.start_column, 2)?;
    keys.required("Allocated", &mut element.allocated)?;
    keys.required("Kind", &mut element.kind)?;
    keys.required("ComponentType", &mut element.component_type)?;
    keys.required("Interpolation", &mut element.interpolation)?;
    keys.required("DynamicMask", &mut dynamic_mask)?;
    element.dynamic_mask.0 = keys.low_bits("DynamicMask", dynamic_mask.0, 4);
    keys.narrow("Stream", &mut element.stream, 2)
}
