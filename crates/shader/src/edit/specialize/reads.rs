//! Finds what a program reads from its constant buffers.

use dxschema_dxil::analysis::Uses;
use dxschema_dxil::operation::{self, Handle, HandleSource, Operation, Purpose};
use dxschema_dxil::{CastOperator, Instruction, InstructionId, Module, Type, Value};
use dxschema_hlsl::buffer::Scalar;
use dxschema_reflect::metadata::{Resource, ResourceIndex};
use dxschema_runtime::resources::ResourceKind;
use dxschema_runtime::{Error, Result};

use super::members::Slot;

/// The bytes in a row of a constant buffer.
const ROW: u32 = 16;

/// An instruction that gives one scalar of a buffer: `size` bytes at `position * unit + within`.
pub(super) struct Read {
    pub id: InstructionId,
    pub resource: usize,
    /// The register. It is `None` in a library.
    pub register: Option<Value>,
    pub position: Value,
    pub unit: u32,
    within: u32,
    pub size: u32,
    /// Whether the value is a float, or its bits are taken for one.
    is_float: bool,
}

pub(super) struct Reads(pub Vec<Read>);

impl Reads {
    pub fn of(module: &Module, resources: &[Resource]) -> Result<Self> {
        let (index, uses) = (ResourceIndex::new(resources), Uses::of(module));
        let mut reads = Vec::new();
        let untraced = || Err(Error::unsupported("the program reads a constant buffer in a way that cannot be traced"));
        let is_float = |value: Value| module[module.type_of(value)].is_float();
        let makes_float = |user| {
            is_float(user)
                && matches!(module.definition(user), Some(Instruction::Cast { operator: CastOperator::BITCAST, .. }))
        };
        for (_, load, call) in operation::calls(module) {
            let (Some(handle), Some(position)) = (call.operand(Purpose::RESOURCE), call.operand(Purpose::POSITION))
            else {
                continue;
            };
            let (source, ty) = (Handle::of(module, handle.value).source, &module[module.type_of(load)]);
            let resource = index.find(module, source);
            let (unit, size) = match call.operation {
                Operation::CBUFFER_LOAD => (1, ty.bits().unwrap_or(0).max(8) / 8),
                Operation::CBUFFER_LOAD_LEGACY => (ROW, ROW / ty.length().unwrap_or(1).clamp(2, 8) as u32),
                // A `tbuffer` is read like a typed buffer.
                Operation::BUFFER_LOAD
                    if resource.is_some_and(|it| resources[it].binding.kind == ResourceKind::TBUFFER) =>
                {
                    (ROW, 4)
                }
                _ => continue,
            };
            let resource = match (resource, source) {
                (Some(resource), _) => resource,
                (None, HandleSource::Heap { .. }) => continue,
                (None, _) => return untraced(),
            };
            let register = match source {
                HandleSource::Id { index, .. } | HandleSource::Range { index, .. } => Some(index),
                _ => None,
            };
            let read = |id: InstructionId, within| {
                let is_float = is_float(id.into()) || uses.users(id).any(makes_float);
                Read { id, resource, register, position: position.value, unit, within, size, is_float }
            };
            if !matches!(ty, Type::Struct { .. }) {
                reads.push(read(load, 0));
                continue;
            }
            for user in uses.users(load) {
                match (user, module.definition(user)) {
                    (Value::Instruction(id), Some(Instruction::ExtractValue { indices, .. })) => {
                        reads.extend(Some(indices[0] * size).filter(|&within| within < ROW).map(|it| read(id, it)));
                    }
                    _ => return untraced(),
                }
            }
        }
        Ok(Self(reads))
    }

    /// The scalar at an offset, as the program sees it. `None` if nothing can read it.
    pub fn slot_at(&self, module: &Module, resource: usize, offset: u32) -> Result<Option<Slot>> {
        let candidates = self.0.iter().filter(|read| read.resource == resource).filter_map(|read| {
            let position = module.unsigned(read.position);
            let start = read.start(position.unwrap_or((offset / read.unit).into()));
            (start..start + u64::from(read.size)).contains(&offset.into()).then_some((position.is_none(), start, read))
        });
        // A read at a constant place is sure to mean this scalar.
        let Some((_, start, read)) =
            candidates.min_by_key(|&(is_indexed, start, _)| (is_indexed, start != offset.into()))
        else {
            return Ok(None);
        };
        if start != offset.into() {
            return Err(Error::invalid(format_args!("that is inside the value at byte {start}")));
        }
        let is_narrow = module[module.type_of(read.id)].bits() == Some(16);
        let scalar = match (read.is_float, read.size) {
            (true, 2) => Scalar::Float16,
            (true, 8) => Scalar::Double,
            (true, _) => Scalar::Float,
            (false, 2) => Scalar::Uint16,
            (false, 8) => Scalar::Uint64,
            (false, _) if is_narrow => Scalar::Min16Uint,
            (false, _) => Scalar::Uint,
        };
        Ok(Some(Slot { offset, scalar, field: None, may_be_indexed: true, is_inferred: true }))
    }
}

impl Read {
    /// Its first byte, if it has this position.
    pub fn start(&self, position: u64) -> u64 {
        position.saturating_mul(self.unit.into()).min(u32::MAX.into()) + u64::from(self.within)
    }
}
