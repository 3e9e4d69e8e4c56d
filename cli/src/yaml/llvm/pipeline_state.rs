//! `PSVInfo`.
//!
//! The part is put together here and not by its model, which cannot hold what LLVM's documents do: masks whose lengths
//! disagree with the vector counts.

use std::collections::BTreeMap;

use dxschema::container::PartType;
use dxschema::pipeline_state::{self, PsvBinding, PsvElement};
use dxschema::program::ShaderKind;
use dxschema::resources::ResourceFlags;
use dxschema::{Name, RawPart, Record};

use super::keys::{Keys, Warnings};
use super::part::{Body, Refusal};
use super::values::{Hex, Mask, Named};
use crate::yaml::mistake::Result;

/// The size of the runtime info in each version that LLVM 22 knows.
const INFO_SIZES: [usize; 4] = [24, 36, 48, 52];
const ELEMENT_SIZE: u32 = 16;
const ELEMENT_KEYS: [&str; 3] = ["SigInputElements", "SigOutputElements", "SigPatchOrPrimElements"];
/// What obj2yaml shows when there are no resources, and so no stride.
const UNSTATED_STRIDE: u32 = 24;

// Offsets in the runtime info.
const STAGE: usize = 24;
const USES_VIEW_ID: usize = 25;
const PATCH_VECTORS: usize = 26;
const ELEMENT_COUNTS: usize = 28;
const INPUT_VECTORS: usize = 31;
const OUTPUT_VECTORS: usize = 32;
const ENTRY_NAME: usize = 48;

/// A number in the runtime info: its key, offset and size.
type Slot = (&'static str, usize, usize);

const WAVE_LANES: &[Slot] = &[("MinimumWaveLaneCount", 16, 4), ("MaximumWaveLaneCount", 20, 4)];
const THREADS: &[Slot] = &[("NumThreadsX", 36, 4), ("NumThreadsY", 40, 4), ("NumThreadsZ", 44, 4)];

/// What a stage has in version 0, and what version 1 adds for it.
fn stage_slots(stage: ShaderKind) -> (&'static [Slot], &'static [Slot]) {
    const PATCH: &[Slot] = &[("SigPatchConstOrPrimVectors", PATCH_VECTORS, 1)];
    match stage {
        ShaderKind::PIXEL => (&[("DepthOutput", 0, 1), ("SampleFrequency", 1, 1)], &[]),
        ShaderKind::VERTEX => (&[("OutputPositionPresent", 0, 1)], &[]),
        ShaderKind::GEOMETRY => (
            &[
                ("InputPrimitive", 0, 4),
                ("OutputTopology", 4, 4),
                ("OutputStreamMask", 8, 4),
                ("OutputPositionPresent", 12, 1),
            ],
            &[("MaxVertexCount", 26, 2)],
        ),
        ShaderKind::HULL => (
            &[
                ("InputControlPointCount", 0, 4),
                ("OutputControlPointCount", 4, 4),
                ("TessellatorDomain", 8, 4),
                ("TessellatorOutputPrimitive", 12, 4),
            ],
            PATCH,
        ),
        ShaderKind::DOMAIN => {
            (&[("InputControlPointCount", 0, 4), ("OutputPositionPresent", 4, 1), ("TessellatorDomain", 8, 4)], PATCH)
        }
        ShaderKind::MESH => (
            &[
                ("GroupSharedBytesUsed", 0, 4),
                ("GroupSharedBytesDependentOnViewID", 4, 4),
                ("PayloadSizeInBytes", 8, 4),
                ("MaxOutputVertices", 12, 2),
                ("MaxOutputPrimitives", 14, 2),
            ],
            &[("SigPrimVectors", 26, 1), ("MeshOutputTopology", 27, 1)],
        ),
        ShaderKind::AMPLIFICATION => (&[("PayloadSizeInBytes", 0, 4)], &[]),
        _ => (&[], &[]),
    }
}

/// The runtime info. Only what has a key passes from `found` to `kept`.
struct Info {
    found: [u8; INFO_SIZES[3]],
    kept: [u8; INFO_SIZES[3]],
}

impl Default for Info {
    fn default() -> Self {
        Self { found: [0; INFO_SIZES[3]], kept: [0; INFO_SIZES[3]] }
    }
}

impl Info {
    fn slots(&mut self, keys: &mut Keys<'_>, slots: &[Slot]) -> Result<()> {
        for &(key, at, size) in slots {
            let mut bytes = [0; 4];
            bytes[..size].copy_from_slice(&self.found[at..][..size]);
            let number = u32::from_le_bytes(bytes);
            let (mut byte, mut half, mut word) = (number as u8, number as u16, number);
            let number = match size {
                1 => keys.required(key, &mut byte).map(|()| byte.into()),
                2 => keys.required(key, &mut half).map(|()| half.into()),
                _ => keys.required(key, &mut word).map(|()| word),
            }?;
            self.kept[at..][..size].copy_from_slice(&number.to_le_bytes()[..size]);
        }
        Ok(())
    }

    fn output_vectors(&self) -> [u8; 4] {
        std::array::from_fn(|stream| self.found[OUTPUT_VECTORS + stream])
    }
}

#[derive(Default)]
pub struct PipelineState {
    version: u32,
    info: Info,
    entry_name: Name,
    /// yaml2obj demands this and then ignores it.
    stride: u32,
    bindings: Vec<PsvBinding>,
    elements: [Vec<PsvElement>; 3],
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
        self.info.slots(keys, &[("ShaderStage", STAGE, 1)])?;
        let (version, stage) = (self.version, ShaderKind(self.info.kept[STAGE].into()));
        let (first_slots, later_slots) = stage_slots(stage);
        self.info.slots(keys, first_slots)?;
        self.info.slots(keys, WAVE_LANES)?;
        if version >= 1 {
            self.info.slots(keys, &[("UsesViewID", USES_VIEW_ID, 1)])?;
            self.info.slots(keys, later_slots)?;
            self.info.slots(keys, &[("SigInputVectors", INPUT_VECTORS, 1)])?;
            let mut vectors = self.info.output_vectors();
            keys.required("SigOutputVectors", &mut vectors)?;
            self.info.kept[OUTPUT_VECTORS..][..4].copy_from_slice(&vectors);
        }
        if version >= 2 {
            self.info.slots(keys, THREADS)?;
        }
        if version >= 3 {
            keys.required("EntryName", &mut self.entry_name)?;
        }
        if version > 3 {
            keys.warnings.add(format_args!("version {version} is stored as 3, as by yaml2obj"));
        }
        keys.required("ResourceStride", &mut self.stride)?;
        keys.mappings("Resources", &mut self.bindings, |keys, it| binding(keys, it, version))?;
        if version == 0 {
            return Ok(());
        }
        for (key, elements) in ELEMENT_KEYS.into_iter().zip(&mut self.elements) {
            keys.mappings(key, elements, element)?;
        }
        if self.info.kept[USES_VIEW_ID] != 0 {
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

    fn decode(raw: RawPart<'_>, warnings: &mut Warnings) -> dxschema::Result<Option<Self>> {
        let model: pipeline_state::PipelineState = raw.decode()?;
        let Some(stage) = model.stage.map(|stage| stage.0).or(raw.context().program_kind) else {
            warnings.add("version 0 takes its stage from a DXIL part, and there is none; only its size is written");
            return Ok(None);
        };
        let word_at =
            |at: usize| raw.data().get(at..).and_then(<[u8]>::first_chunk).map_or(0, |word| u32::from_le_bytes(*word));
        let info_size = word_at(0) as usize;
        let version = INFO_SIZES.iter().rposition(|&size| size <= info_size).unwrap_or(0);
        if model.group_shared_bytes.is_some() {
            warnings.add("LLVM 22 does not know revision 4, so it is written as 3, without group_shared_bytes");
        }
        let mut this = Self {
            version: version as u32,
            stride: if model.bindings.is_empty() { UNSTATED_STRIDE } else { word_at(4 + info_size + 4) },
            ..Self::default()
        };
        this.info.found.iter_mut().zip(&raw.data()[4..][..info_size]).for_each(|(found, byte)| *found = *byte);
        this.info.found[STAGE] = stage as u8;
        if version >= 1 {
            this.share_out_masks(&model);
        }
        if model.stage == Some(ShaderKind::MESH) && !model.view_id_patch_or_primitive.is_empty() {
            warnings
                .add("LLVM 22 has no key for the primitive outputs that depend on ViewID, so their mask is dropped");
        }
        this.entry_name = model.entry_name.unwrap_or_default();
        this.bindings = model.bindings;
        this.elements = [model.inputs, model.outputs, model.patch_or_primitive];
        Ok(Some(this))
    }

    fn encode(&self) -> Result<Vec<u8>, Refusal> {
        let names = self.elements.iter().flatten().map(|element| &element.name).chain([&self.entry_name]);
        let (strings, name_offsets) = string_table(names);
        let mut info = self.info.kept;
        info[ENTRY_NAME..].copy_from_slice(&name_offsets[&self.entry_name].to_le_bytes());
        let (mut indices, mut elements) = (Vec::new(), Vec::new());
        for (position, (key, list)) in ELEMENT_KEYS.into_iter().zip(&self.elements).enumerate() {
            info[ELEMENT_COUNTS + position] = count_in_byte(list.len(), || key.to_owned())?;
            for (index, element) in list.iter().enumerate() {
                let rows = count_in_byte(element.semantic_indices.len(), || format!("{key}[{index}].Indices"))?;
                push_words(
                    &mut elements,
                    &[name_offsets[&element.name], place_run(&mut indices, &element.semantic_indices)],
                );
                elements.extend(element_bytes(element, rows));
            }
        }

        let (mut data, info_size) = (Vec::new(), INFO_SIZES[self.version.min(3) as usize]);
        push_words(&mut data, &[info_size as u32]);
        data.extend(&info[..info_size]);
        push_words(&mut data, &[self.bindings.len() as u32]);
        let bindings = self.bindings.iter().map(Record::encode).collect::<dxschema::Result<Vec<_>>>()?;
        push_words(&mut data, bindings.first().map(|first| first.len() as u32).as_slice());
        data.extend(bindings.concat());
        if self.version == 0 {
            return Ok(data);
        }
        push_words(&mut data, &[strings.len() as u32]);
        data.extend(strings);
        push_words(&mut data, &[indices.len() as u32]);
        push_words(&mut data, &indices);
        push_words(&mut data, (!elements.is_empty()).then_some(ELEMENT_SIZE).as_slice());
        data.extend(elements);
        let masks = self.view_id_outputs.iter().chain([&self.view_id_patch]).chain(&self.input_to_outputs);
        masks.chain([&self.input_to_patch, &self.patch_to_outputs]).for_each(|mask| push_words(&mut data, &mask.0));
        Ok(data)
    }
}

impl PipelineState {
    /// Divides the words after the elements as LLVM does. Unlike DXC, it lets every stage have four streams.
    fn share_out_masks(&mut self, model: &pipeline_state::PipelineState) {
        let masks =
            model.view_id_outputs.iter().chain([&model.view_id_patch_or_primitive]).chain(&model.input_to_outputs);
        let masks = masks.chain([&model.input_to_patch, &model.patch_to_outputs]).flatten().copied();
        let mut words = masks.chain(model.tail.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)));
        let mut take =
            |masks: usize, vectors: u8| Mask(words.by_ref().take(masks * usize::from(vectors).div_ceil(8)).collect());

        let (info, outputs) = (&self.info.found, self.info.output_vectors());
        let patch_if = |stage| if model.stage == Some(stage) { info[PATCH_VECTORS] } else { 0 };
        let (view_ids, inputs) = (usize::from(info[USES_VIEW_ID] != 0), 4 * usize::from(info[INPUT_VECTORS]));
        self.view_id_outputs = outputs.map(|vectors| take(view_ids, vectors));
        self.view_id_patch = take(view_ids, patch_if(ShaderKind::HULL));
        self.input_to_outputs = outputs.map(|vectors| take(inputs, vectors));
        self.input_to_patch = take(inputs, patch_if(ShaderKind::HULL));
        self.patch_to_outputs = take(4 * usize::from(patch_if(ShaderKind::DOMAIN)), outputs[0]);
    }
}

fn binding(keys: &mut Keys<'_>, binding: &mut PsvBinding, version: u32) -> Result<()> {
    keys.required("Type", &mut binding.resource_type)?;
    keys.required("Space", &mut binding.space)?;
    keys.required("LowerBound", &mut binding.lower_bound)?;
    keys.required("UpperBound", &mut binding.upper_bound)?;
    binding.tail.clear();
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

/// What follows an element's two offsets.
fn element_bytes(element: &PsvElement, rows: u8) -> [u8; 8] {
    let place = element.columns | element.start_column << 4 | u8::from(element.allocated) << 6;
    let [kind, component_type, interpolation] =
        [element.kind.0, element.component_type.0, element.interpolation.0].map(|it| it as u8);
    [
        rows,
        element.start_row,
        place,
        kind,
        component_type,
        interpolation,
        element.dynamic_mask.0 | element.stream << 4,
        0,
    ]
}

fn count_in_byte(count: usize, path: impl FnOnce() -> String) -> Result<u8, Refusal> {
    count.try_into().map_err(|_| Refusal::new(path(), format!("this list has room for 255 elements, not {count}")))
}

fn push_words(data: &mut Vec<u8>, words: &[u32]) {
    data.extend(words.iter().flat_map(|word| word.to_le_bytes()));
}

/// The position of the first `run` in `pool`, where it is appended if there is none.
fn place_run(pool: &mut Vec<u32>, run: &[u32]) -> u32 {
    let position = (0..=pool.len()).find(|&start| pool[start..].starts_with(run)).unwrap_or_else(|| {
        pool.extend(run);
        pool.len() - run.len()
    });
    position as u32
}

/// LLVM's string table with the offset of each name. Names are sorted by their endings, last first, so that one that
/// ends another follows it and shares its bytes.
fn string_table<'a>(names: impl Iterator<Item = &'a Name>) -> (Vec<u8>, BTreeMap<&'a Name, u32>) {
    let mut names: Vec<&Name> = names.collect();
    names.sort_by(|left, right| right.0.iter().rev().cmp(left.0.iter().rev()));
    let (mut table, mut offsets) = (vec![0], BTreeMap::new());
    for name in names {
        if !table[..table.len() - 1].ends_with(name.as_bytes()) {
            table.extend(name.as_bytes());
            table.push(0);
        }
        offsets.insert(name, (table.len() - 1 - name.len()) as u32);
    }
    table.resize(table.len().next_multiple_of(4), 0);
    (table, offsets)
}
