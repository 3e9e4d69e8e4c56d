//! What a declaration says about a binding, an input or an output.

use dxschema_fxc::tables::{Dimension, SlotKind, Usage};
use dxschema_fxc::{Instruction, Operation, Program, RegisterFile};
use dxschema_layout::cbuffer::ROW_SIZE;
use dxschema_runtime::components::ComponentMask;
use dxschema_runtime::resources::ResourceKind;
use dxschema_runtime::semantics::SignatureKind;

use crate::interface::Binding;

/// The binding that an instruction declares, if any. It has no name. A `tbuffer` looks like a typed buffer.
pub fn declared_binding(instruction: &Instruction) -> Option<Binding> {
    let (_, operand) = instruction.operands().find(|(slot, _)| slot.kind.usage() == Some(Usage::BOUND))?;
    let (class, number) = (operand.file.class()?, |kind| instruction.number(kind).unwrap_or(0));
    let kind = match instruction.operation {
        Operation::DclConstantBuffer { .. } => Some(ResourceKind::CBUFFER),
        Operation::DclSampler { .. } => Some(ResourceKind::SAMPLER),
        _ => instruction.opcode().addressing()?.kind().or(Dimension(number(SlotKind::DIMENSION)).kind()),
    };
    let kind = kind.unwrap_or_default();
    // From shader model 5.1 a declaration is of a range: an id and two bounds.
    let (mut binding, rows) = match [0, 1, 2].map(|position| operand.fixed_index(position)) {
        [_, Some(first), Some(last)] => {
            (Binding::between(class, kind, number(SlotKind::SPACE), first, last), number(SlotKind::ROWS))
        }
        [register, rows, _] => {
            (Binding { class, kind, register: register?, count: Some(1), ..Binding::default() }, rows.unwrap_or(0))
        }
    };
    match instruction.operation {
        Operation::DclConstantBuffer { .. } => binding.size = Some(rows.saturating_mul(ROW_SIZE)),
        Operation::DclSampler { kind, .. } => binding.sampler = Some(kind),
        Operation::DclResource { types, .. } | Operation::DclUavTyped { types, .. } => {
            binding.component_type = types[0].component_type();
        }
        Operation::DclResourceStructured { stride, .. } | Operation::DclUavStructured { stride, .. } => {
            binding.stride = Some(stride);
        }
        _ => {}
    }
    binding.samples = Some(number(SlotKind::SAMPLES)).filter(|&samples| samples != 0 && kind.is_multisampled());
    binding.globally_coherent = number(SlotKind::COHERENT) != 0;
    binding.rasterizer_ordered = number(SlotKind::ORDERED) != 0;
    binding.has_counter = number(SlotKind::COUNTED) != 0;
    Some(binding)
}

/// Columns of a signature's register that an instruction declares.
pub struct DeclaredColumns {
    /// The place of the instruction.
    pub index: usize,
    pub signature: SignatureKind,
    pub stream: u32,
    pub register: u32,
    pub mask: ComponentMask,
}

/// All that a program declares, in order.
pub fn declared_columns(program: &Program) -> impl Iterator<Item = DeclaredColumns> {
    let (mut writes_constants, mut output_stream) = (false, 0);
    program.instructions.iter().enumerate().filter_map(move |(index, instruction)| {
        match &instruction.operation {
            Operation::HsForkPhase | Operation::HsJoinPhase => writes_constants = true,
            Operation::HsControlPointPhase => writes_constants = false,
            Operation::DclStream { stream } => output_stream = stream.fixed_index(0)?,
            _ => {}
        }
        let (_, operand) = instruction.operands().find(|(slot, _)| slot.kind.usage() == Some(Usage::DECLARED))?;
        let (signature, stream) = match operand.file {
            RegisterFile::INPUT | RegisterFile::INPUT_CONTROL_POINT => (SignatureKind::INPUT, 0),
            RegisterFile::OUTPUT if writes_constants => (SignatureKind::PATCH_CONSTANT_OR_PRIMITIVE, 0),
            RegisterFile::OUTPUT | RegisterFile::OUTPUT_CONTROL_POINT => (SignatureKind::OUTPUT, output_stream),
            RegisterFile::PATCH_CONSTANT => (SignatureKind::PATCH_CONSTANT_OR_PRIMITIVE, 0),
            _ => return None,
        };
        Some(DeclaredColumns {
            index,
            signature,
            stream,
            register: operand.indices.last()?.offset,
            mask: operand.components.mask(),
        })
    })
}
