//! Signatures, from their parts or from metadata.

use dxschema_runtime::Container;
use dxschema_runtime::components::{ComponentMask, MinPrecision};
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::semantics::{InterpolationMode, SemanticKind, SystemValue};
use dxschema_runtime::signature::{SignatureElement, SignaturePart};
use dxschema_runtime::stages::TessellatorDomain;

use super::{Result, text};
use crate::allowance::{Allowance, EXHAUSTED};
use crate::elements::Element;
use crate::reflect::{EntryPoint, Error, Parameter, Reflection};

/// A stage has 32 registers, so this only keeps a false count from using up memory.
const MAX_ROWS: usize = 1 << 16;

const INPUT: usize = 0;
const OUTPUT: usize = 1;
const PATCH: usize = 2;

const PARTS: [&[PartType]; 3] = [
    &[PartType::ISG1, PartType::ISGN],
    &[PartType::OSG1, PartType::OSG5, PartType::OSGN],
    &[PartType::PSG1, PartType::PCSG],
];

/// What identifies the rows that share an interpolation mode.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Register { stream: u32, register: u32 },
    Unallocated(SystemValue, u32),
}

/// Interpolation modes, which signature parts lack, for each signature.
#[derive(Default)]
pub(super) struct Modes([Vec<(Place, InterpolationMode)>; 3]);

impl Place {
    fn new(stream: u32, register: Option<u32>, system_value: SystemValue, index: u32) -> Self {
        register.map_or(Self::Unallocated(system_value, index), |register| Self::Register { stream, register })
    }
}

impl Modes {
    pub fn add_input(&mut self, register: u32, mode: InterpolationMode) {
        self.0[INPUT].push((Place::Register { stream: 0, register }, mode));
    }

    pub fn add_elements(&mut self, signatures: &[Vec<Element>; 3]) {
        for (modes, elements) in self.0.iter_mut().zip(signatures) {
            for element in elements.iter().filter(|element| element.interpolation != InterpolationMode::UNDEFINED) {
                let system_value = element.kind.system_value().unwrap_or_default();
                let place = |(row, &index)| Place::new(element.stream, register(element, row), system_value, index);
                modes.extend((0..).zip(&element.indices).map(|row| (place(row), element.interpolation)));
            }
        }
    }
}

pub(super) fn are_in(container: &Container<'_>) -> bool {
    PARTS.into_iter().flatten().any(|&tag| container.part(tag).is_some())
}

/// Gives a shader's entry point the signatures in its parts.
pub(super) fn read(container: &Container<'_>, modes: Modes, reflection: &mut Reflection) -> Result<()> {
    if reflection.stage == Some(ShaderKind::LIBRARY) {
        return Ok(());
    }
    for ((which, tags), mut modes) in PARTS.into_iter().enumerate().zip(modes.0) {
        let Some((tag, part)) = tags.iter().find_map(|&tag| Some((tag, container.part(tag)?))) else { continue };
        // Direct3D also passes a signature around in a container without a program.
        if reflection.entry_points.is_empty() {
            reflection.entry_points.push(EntryPoint { stage: ShaderKind::INVALID, ..EntryPoint::default() });
        }
        let point = &mut reflection.entry_points[0];
        let is_input = which == INPUT || (which == PATCH && point.stage == ShaderKind::DOMAIN);
        let is_pixel_output = which == OUTPUT && point.stage == ShaderKind::PIXEL;
        modes.sort_unstable();

        let allowance = Allowance::for_input(part.data());
        let stored = part.view::<SignaturePart>()?.elements;
        if stored.len() > MAX_ROWS {
            return Err(Error::limit(format!("it has {} rows, but the limit is {MAX_ROWS}", stored.len())).in_part(tag));
        }
        let rows = stored.into_iter().map(|row| {
            let row = row?;
            if !allowance.take(row.name.len()) {
                return Err(Error::limit(EXHAUSTED).in_part(tag));
            }
            let semantic = String::from_utf8_lossy(row.name.as_bytes()).into_owned();
            let system_value =
                if is_pixel_output { of_pixel_output(row.system_value, &semantic) } else { row.system_value };
            let stream = row.stream.unwrap_or(0);
            let place = Place::new(stream, row.register, system_value, row.semantic_index);
            let mode = modes.binary_search_by_key(&place, |&(place, _)| place).ok().map(|found| modes[found].1);
            Ok(Parameter {
                semantic,
                index: row.semantic_index,
                system_value,
                component_type: row.component_type,
                min_precision: row.min_precision.unwrap_or_default(),
                register: row.register,
                mask: row.mask,
                used_mask: if is_input {
                    row.mask & row.exclusive_mask
                } else {
                    row.mask.difference(row.exclusive_mask)
                },
                stream,
                interpolation: mode.unwrap_or_default(),
            })
        });
        *[&mut point.inputs, &mut point.outputs, &mut point.patch_or_primitive][which] = rows.collect::<Result<_>>()?;
    }
    Ok(())
}

/// The three signatures as their parts store them, but with the system values of a pixel shader's outputs.
pub(crate) fn stored_signatures(container: &Container<'_>, stage: ShaderKind) -> Result<[Vec<SignatureElement>; 3]> {
    let mut signatures: [Vec<SignatureElement>; 3] = Default::default();
    for (tags, rows) in PARTS.into_iter().zip(&mut signatures) {
        if let Some(part) = tags.iter().find_map(|&tag| container.part(tag)) {
            *rows = part.decode_content::<SignaturePart>()?.elements;
        }
    }
    for row in signatures[OUTPUT].iter_mut().filter(|_| stage == ShaderKind::PIXEL) {
        row.system_value = of_pixel_output(row.system_value, &text(&row.name));
    }
    Ok(signatures)
}

/// FXC leaves it to Direct3D to tell a pixel shader's outputs by their names.
fn of_pixel_output(stored: SystemValue, semantic: &str) -> SystemValue {
    match stored {
        SystemValue::UNDEFINED => SemanticKind::of_name(semantic).system_value().unwrap_or_default(),
        stated => stated,
    }
}

/// The rows that a signature part would have, for a library or a PDB, which have no such parts.
pub(super) fn rows(elements: &[Element], domain: TessellatorDomain, min_precision: bool) -> Vec<Parameter> {
    let mut rows = Vec::new();
    for element in elements {
        let columns = |mask: u32| ComponentMask((mask << element.start_column.unwrap_or(0).min(4)) as u8 & 0xF);
        let least = element.component_type.min_precision().filter(|_| min_precision);
        rows.extend((0..).zip(&element.indices).map(|(row, &index)| Parameter {
            semantic: text(&element.name),
            index,
            system_value: element.system_value(domain, row),
            component_type: element.component_type.register_type().unwrap_or_default(),
            min_precision: least.unwrap_or(MinPrecision::DEFAULT),
            register: register(element, row),
            mask: columns((1 << element.columns.min(4)) - 1),
            used_mask: columns(element.usage_mask.0.into()),
            stream: element.stream,
            interpolation: element.interpolation,
        }));
    }
    rows.sort_by_key(|row| (row.stream, row.register.unwrap_or(u32::MAX)));
    rows
}

fn register(element: &Element, row: u32) -> Option<u32> {
    element.start_row.map(|start| start.saturating_add(row))
}
