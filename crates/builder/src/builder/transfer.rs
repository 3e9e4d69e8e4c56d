//! Chooses the instruction that moves a few scalars to or from each kind of memory.

use dxschema_dxil::op::{self, Emit};
use dxschema_dxil::operation::{Input, Operation, Request};
use dxschema_dxil::{Instruction, TypeId, Value};
use dxschema_layout::cbuffer::ROW_SIZE;
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::resources::{ResourceClass, ResourceKind};
use dxschema_runtime::semantics::{SemanticKind, SignatureKind};
use dxschema_runtime::{Error, Result};
use dxschema_shader::buffer::Scalar;

use super::Builder;
use super::address::{Memory, Offset, Part};
use crate::types::stored;

/// Scalars that one instruction loads or stores.
pub(super) type Group = [(Scalar, Part)];

/// What a load gives, which is mostly a scalar or a vector.
pub(super) type Values = smallvec::SmallVec<[Value; 4]>;

impl Builder {
    /// `rows` has the rows of a constant buffer that were loaded last.
    pub(super) fn load_group(
        &mut self,
        memory: &Memory<'_>,
        group: &Group,
        rows: &mut Vec<(u32, TypeId, Value)>,
        values: &mut Values,
    ) -> Result<()> {
        let (scalar, part) = &group[0];
        let (ty, Offset { fixed, .. }, size) = (stored(*scalar).1, part.offset, scalar.size());
        let (loaded, first) = match *memory {
            Memory::Pointer(base) => {
                let pointer = self.element_pointer(base, part)?;
                values.push(self.insert(Instruction::Load { pointer, ty, alignment: size, volatile: false })?);
                return Ok(());
            }
            Memory::Element { signature, element, vertex } => {
                let (id, row, column) = (element.id, self.total(part.offset, ROW_SIZE)?, fixed % ROW_SIZE / 4);
                let vertex = vertex.map_or(Input::Undef, Input::from);
                values.push(self.emit(match signature {
                    _ if element.kind == SemanticKind::SAMPLE_INDEX => op::SampleIndex.into(),
                    SignatureKind::INPUT => op::LoadInput::new(id, row, column).gs_vertex_axis(vertex).of(ty),
                    SignatureKind::OUTPUT => op::LoadOutputControlPoint::new(id, row, column, vertex).of(ty),
                    _ => op::LoadPatchConstant::new(id, row, column).of(ty),
                })?);
                return Ok(());
            }
            Memory::Constants { handle } => {
                let known = rows.iter().rev().take(8).find(|&&(row, own, _)| (row, own) == (fixed / ROW_SIZE, ty));
                let loaded = match known {
                    Some(&(.., loaded)) => loaded,
                    None => {
                        self.total(part.offset, ROW_SIZE).and_then(|row| self.cbuffer_load_legacy(ty, handle, row))?
                    }
                };
                rows.push((fixed / ROW_SIZE, ty, loaded));
                (loaded, fixed % ROW_SIZE / size)
            }
            Memory::Bytes { handle, element } => {
                let [index, offset] = self.byte_address(element, part.offset)?;
                let load = match self.has_raw_accesses() {
                    true => {
                        op::RawBufferLoad::new(handle, index, mask(group.len()), size).element_offset(offset).of(ty)
                    }
                    false => op::BufferLoad::new(handle, index).wot(offset).of(ty),
                };
                (self.emit(load)?, 0)
            }
            Memory::Texel { handle, ref coordinates, resource } => {
                let ([x, y, z], binding) = (padded(coordinates)?, &resource.binding);
                let has_level = binding.class == ResourceClass::SRV || binding.kind.is_multisampled();
                let level = if has_level { Input::Integer(0) } else { Input::Undef };
                let load = match binding.kind {
                    ResourceKind::TYPED_BUFFER => op::BufferLoad::new(handle, x).of(ty),
                    _ => op::TextureLoad::new(handle, x).coord1(y).coord2(z).mip_level_or_sample_count(level).of(ty),
                };
                (self.emit(load)?, fixed)
            }
        };
        for number in first..first + group.len() as u32 {
            values.push(self.member(loaded, number)?);
        }
        Ok(())
    }

    pub(super) fn store_group(
        &mut self,
        memory: &Memory<'_>,
        (scalar, part): &(Scalar, Part),
        values: &[Value],
    ) -> Result<()> {
        let (value, size) = (values[0], scalar.size());
        let request: Request = match *memory {
            Memory::Pointer(base) => {
                let pointer = self.element_pointer(base, part)?;
                return self.insert(Instruction::Store { pointer, value, alignment: size, volatile: false }).map(drop);
            }
            Memory::Element { signature, element, vertex } => {
                let (id, row, column) =
                    (element.id, self.total(part.offset, ROW_SIZE)?, part.offset.fixed % ROW_SIZE / 4);
                match (signature, vertex.filter(|_| self.stage == ShaderKind::MESH)) {
                    (SignatureKind::OUTPUT, None) => op::StoreOutput::new(id, row, column, value).into(),
                    (SignatureKind::OUTPUT, Some(vertex)) => {
                        op::StoreVertexOutput::new(id, row, column, value, vertex).into()
                    }
                    (_, None) => op::StorePatchConstant::new(id, row, column, value).into(),
                    (_, Some(primitive)) => op::StorePrimitiveOutput::new(id, row, column, value, primitive).into(),
                }
            }
            Memory::Bytes { handle, element } => {
                let ([index, offset], [_, y, z, w]) = (self.byte_address(element, part.offset)?, padded(values)?);
                let mask = mask(values.len());
                if self.has_raw_accesses() {
                    op::RawBufferStore::new(handle, index, value, mask, size)
                        .element_offset(offset)
                        .value1(y)
                        .value2(z)
                        .value3(w)
                        .into()
                } else {
                    op::BufferStore::new(handle, index, value, mask).coord1(offset).value1(y).value2(z).value3(w).into()
                }
            }
            Memory::Texel { handle, ref coordinates, resource } => {
                if values.len() != usize::from(resource.properties().components()) {
                    return Err(Error::invalid("a texel is written whole"));
                }
                // DXIL demands four components, whatever the format has.
                let ([x, y, z], [g, b, a]) =
                    (padded(coordinates)?, [1, 2, 3].map(|at| *values.get(at).unwrap_or(&value)));
                match resource.binding.kind {
                    ResourceKind::TYPED_BUFFER => {
                        op::BufferStore::new(handle, x, value, mask(4)).value1(g).value2(b).value3(a).into()
                    }
                    _ => op::TextureStore::new(handle, x, value, mask(4))
                        .coord1(y)
                        .coord2(z)
                        .value1(g)
                        .value2(b)
                        .value3(a)
                        .into(),
                }
            }
            Memory::Constants { .. } => return Err(Error::invalid("it cannot be written")),
        };
        self.emit(request).map(drop)
    }

    fn has_raw_accesses(&self) -> bool {
        Operation::RAW_BUFFER_LOAD.model().is_some_and(|first| self.model >= first)
    }

    /// A structured buffer takes an element and an offset, and a raw one only the offset.
    pub(super) fn byte_address(&mut self, element: Option<Value>, offset: Offset) -> Result<[Input; 2]> {
        let offset = self.total(offset, 1)?.into();
        Ok(element.map_or([offset, Input::Undef], |element| [element.into(), offset]))
    }

    pub(super) fn element_pointer(&mut self, pointer: Value, part: &Part) -> Result<Value> {
        let path =
            [Offset::default()].into_iter().chain(part.path.iter().copied()).chain(part.in_run.then_some(part.offset));
        let indices = path.map(|offset| self.total(offset, 1)).collect::<Result<Vec<Value>>>()?;
        match self.module[self.module.type_of(pointer)].pointee().filter(|_| indices.len() > 1) {
            Some(ty) => self.insert(Instruction::ElementPointer { in_bounds: true, ty, pointer, indices }),
            None => Ok(pointer),
        }
    }
}

pub(super) fn padded<const N: usize>(values: &[Value]) -> Result<[Input; N]> {
    if !(1..=N).contains(&values.len()) {
        return Err(Error::invalid(format_args!("a texel has 1 to {N} coordinates")));
    }
    Ok(std::array::from_fn(|at| values.get(at).map_or(Input::Undef, |&value| value.into())))
}

fn mask(components: usize) -> u8 {
    (1 << components) - 1
}
