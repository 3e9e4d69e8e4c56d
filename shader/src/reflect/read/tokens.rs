//! Reflection from the declarations of a shader model 4 or 5 program. They survive the stripping of `RDEF`.

use dxschema::cbuffer::ROW_SIZE;
use dxschema::container::PartType;
use dxschema::definition_values::ResourceReturnType;
use dxschema::legacy::TokenProgram;
use dxschema::program::ShaderKind;
use dxschema::resources::{ResourceClass, ResourceKind, SamplerKind};
use dxschema::semantics::InterpolationMode;
use dxschema::stages::{
    InputPrimitive, PrimitiveTopology, StreamMask, TessellatorDomain, TessellatorOutputPrimitive,
    TessellatorPartitioning,
};
use dxschema::{Container, Version};

use super::signatures::Modes;
use super::{Result, add_buffer};
use crate::generated::tokens::{Dimension, Opcode, TokenFlags};
use crate::reflect::{Binding, EntryPoint, Error, Geometry, Reflection};

/// What FXC stores as the kind of a library's function.
const LIBRARY_FUNCTION: ShaderKind = ShaderKind(0xFFF0);

/// An instruction: its first token and the rest.
struct Instruction<'a> {
    token: u32,
    operands: &'a [u32],
}

pub(super) fn read(container: &Container<'_>, reflection: &mut Reflection, modes: &mut Modes) -> Result<()> {
    let Some(program) = container.decode::<TokenProgram>()? else { return Ok(()) };
    let part = if container.part(PartType::SHEX).is_some() { PartType::SHEX } else { PartType::SHDR };
    let stage = if program.kind == LIBRARY_FUNCTION { ShaderKind::LIBRARY } else { program.kind };
    let version = Version::new(program.major_version.into(), program.minor_version.into());
    let mut point = EntryPoint { stage, ..EntryPoint::default() };
    *reflection =
        Reflection { source: Some(part), stage: Some(stage), shader_model: Some(version), ..Reflection::default() };

    let mut rest = program.tokens.as_slice();
    while !rest.is_empty() {
        let at = program.tokens.len() - rest.len();
        let fault = |what| Error::Part(part, format!("the instruction at token {at} {what}"));
        let instruction = Instruction::take(&mut rest).ok_or_else(|| fault("has an impossible length"))?;
        let declared = match instruction.opcode().class() {
            Some(class) => instruction.add_binding(class, version >= Version::new(5, 1), reflection),
            None => instruction.set_property(&mut point, modes),
        };
        declared.ok_or_else(|| fault("lacks an operand"))?;
    }
    if let Some(geometry) = point.geometry.as_mut().filter(|geometry| geometry.streams.is_empty()) {
        geometry.streams = StreamMask::STREAM_0;
    }
    reflection.entry_points = vec![point];
    Ok(())
}

impl<'a> Instruction<'a> {
    fn take(tokens: &mut &'a [u32]) -> Option<Self> {
        let token = *tokens.first()?;
        // Custom data and long declarations have their length in the next token.
        let length = match token >> 24 & 0x7F {
            0 => *tokens.get(1).filter(|&&length| length >= 2)?,
            length => length,
        };
        let operands = &tokens.split_off(..length as usize)?[1..];
        Some(Self { token, operands: past_extensions(token, operands) })
    }

    fn opcode(&self) -> Opcode {
        Opcode(self.token & 0x7FF)
    }

    fn control(&self) -> u32 {
        self.token >> 11 & ((1 << self.opcode().control_bits().unwrap_or(0)) - 1)
    }

    /// The indices of the register that is its first operand, and the tokens after that.
    fn register(&self) -> Option<(&'a [u32], &'a [u32])> {
        let (&operand, rest) = self.operands.split_first()?;
        past_extensions(operand, rest).split_at_checked(operand as usize >> 20 & 3)
    }

    fn set_property(&self, point: &mut EntryPoint, modes: &mut Modes) -> Option<()> {
        let (control, first) = (self.control(), self.operands.first().copied());
        let new_geometry = || Geometry { instances: Some(1), ..Geometry::default() };
        let (geometry, tessellation) = (&mut point.geometry, &mut point.tessellation);
        match self.opcode() {
            Opcode::THREAD_GROUP => point.thread_group = Some(*self.operands.first_chunk()?),
            Opcode::GLOBAL_FLAGS => {
                point.early_depth_stencil = TokenFlags(self.token).contains(TokenFlags::EARLY_DEPTH_STENCIL);
            }
            Opcode::PIXEL_INPUT | Opcode::PIXEL_INPUT_GENERATED | Opcode::PIXEL_INPUT_SYSTEM => {
                self.register()?.0.iter().for_each(|&register| modes.add_input(register, InterpolationMode(control)));
            }
            Opcode::INPUT_PRIMITIVE => geometry.get_or_insert_with(new_geometry).input = InputPrimitive(control),
            Opcode::OUTPUT_TOPOLOGY => geometry.get_or_insert_with(new_geometry).output = PrimitiveTopology(control),
            Opcode::MAX_OUTPUT_VERTICES => geometry.get_or_insert_with(new_geometry).max_vertices = Some(first?),
            Opcode::GEOMETRY_INSTANCES => geometry.get_or_insert_with(new_geometry).instances = Some(first?),
            Opcode::STREAM => {
                let stream = 1u32.checked_shl(*self.register()?.0.first()?).unwrap_or(0);
                geometry.get_or_insert_with(new_geometry).streams |= StreamMask(stream);
            }
            Opcode::DOMAIN => tessellation.get_or_insert_default().domain = TessellatorDomain(control),
            Opcode::INPUT_CONTROL_POINTS => tessellation.get_or_insert_default().input_control_points = control,
            Opcode::OUTPUT_CONTROL_POINTS => tessellation.get_or_insert_default().output_control_points = Some(control),
            Opcode::PARTITIONING => {
                tessellation.get_or_insert_default().partitioning = Some(TessellatorPartitioning(control));
            }
            Opcode::OUTPUT_PRIMITIVE => {
                tessellation.get_or_insert_default().output_primitive = Some(TessellatorOutputPrimitive(control));
            }
            Opcode::MAX_TESSELLATION_FACTOR => {
                tessellation.get_or_insert_default().max_factor = Some(f32::from_bits(first?));
            }
            _ => {}
        }
        Some(())
    }

    /// From shader model 5.1 a declaration is of a range: an id and two bounds, with a space at the end.
    fn add_binding(&self, class: ResourceClass, has_ranges: bool, reflection: &mut Reflection) -> Option<()> {
        let kind = self.opcode().kind().or(Dimension(self.control()).kind()).unwrap_or_default();
        let (mut binding, detail) = match self.register()? {
            (&[_, first, last], &[ref detail @ .., space]) if has_ranges => {
                (Binding::between(class, kind, space, first, last), detail.first())
            }
            (&[register, ref rows @ ..], detail) => {
                let binding = Binding { class, kind, register, count: Some(1), ..Binding::default() };
                (binding, rows.first().or(detail.first()))
            }
            _ => return None,
        };
        match kind {
            ResourceKind::CBUFFER => {
                add_buffer(&mut reflection.buffers, &mut binding, detail?.saturating_mul(ROW_SIZE), Vec::new());
            }
            ResourceKind::SAMPLER => binding.sampler = Some(SamplerKind(self.control())),
            ResourceKind::STRUCTURED_BUFFER => binding.stride = Some(*detail?),
            ResourceKind::RAW_BUFFER => {}
            _ => binding.component_type = ResourceReturnType(detail? & 0xF).component_type(),
        }
        if class == ResourceClass::UAV {
            let flags = TokenFlags(self.token);
            binding.globally_coherent = flags.contains(TokenFlags::GLOBALLY_COHERENT);
            binding.rasterizer_ordered = flags.contains(TokenFlags::RASTERIZER_ORDERED);
            binding.has_counter = flags.contains(TokenFlags::HAS_COUNTER);
        } else if kind.is_multisampled() {
            binding.samples = Some(self.token >> 16 & 0x7F).filter(|&samples| samples != 0);
        }
        reflection.bindings.push(binding);
        Some(())
    }
}

/// The top bit of a token says that another extends it.
fn past_extensions(mut token: u32, mut rest: &[u32]) -> &[u32] {
    while let (1, [next, after @ ..]) = (token >> 31, rest) {
        (token, rest) = (*next, after);
    }
    rest
}
