//! Constant buffers: their size, and where their annotations put the members.

use dxschema_dxil::dx::Result;
use dxschema_dxil::dx::tags::MatrixOrder;
use dxschema_dxil::{Module, Type, TypeId};
use dxschema_runtime::Finding;
use dxschema_runtime::resources::ResourceClass;
use dxschema_runtime::shader_flags::ModuleFlags;

use super::spans::Spans;
use super::{Declarations, Report};
use crate::generated::resource_rules as rules;
use dxschema_reflect::allowance::ITEM;
use dxschema_reflect::metadata::Resource;
use dxschema_reflect::metadata::annotations::{Annotations, FieldAnnotation};

const MAX_BYTES: u32 = 65536;
const ROW: u64 = 16;

impl Declarations<'_> {
    pub(super) fn cbuffers(&self, annotations: Option<&Annotations<'_>>, report: &mut Report) {
        // They come first among the resources.
        for (at, resource) in self.metadata.resources_of(ResourceClass::CBV).iter().enumerate() {
            let findings = match (self.content(resource), annotations) {
                (Err(finding), _) => vec![finding],
                (Ok(_), None) => continue,
                (Ok(ty), Some(annotations)) => {
                    let has_16_bits = self.metadata.flags.contains(ModuleFlags::NATIVE_LOW_PRECISION_MODE);
                    let (module, taken, findings) = (self.module, Spans::default(), Vec::new());
                    let mut walk = Members { module, annotations, has_16_bits, taken, findings };
                    if let Err(error) = walk.of_struct(ty, 0) {
                        super::report_flaws(module, &[error], report);
                    }
                    walk.findings
                }
            };
            self.report_resource(at, findings, report);
        }
    }

    /// The struct in one buffer.
    fn content(&self, resource: &Resource) -> std::result::Result<TypeId, Finding> {
        let ty = match resource.pointee.map(|ty| (ty, &self.module[ty])) {
            Some((_, &Type::Array { element, .. })) => element,
            Some((ty, _)) if resource.binding.count == Some(1) => ty,
            Some(_) => return Err(rules::RESOURCE_SYMBOL.finding("has several registers, but its type is no array")),
            None => return Err(rules::RESOURCE_SYMBOL.finding("has a symbol that is no pointer")),
        };
        match (&self.module[ty], resource.binding.size.unwrap_or(0)) {
            (Type::Struct { .. } | Type::Opaque { .. }, ..=MAX_BYTES) => Ok(ty),
            (Type::Struct { .. } | Type::Opaque { .. }, size) => {
                Err(rules::CBUFFER_SIZE.finding(format!("takes {size} bytes, but the limit is {MAX_BYTES}")))
            }
            _ => Err(rules::CBUFFER_TYPE.finding("must hold a struct")),
        }
    }
}

/// A walk over the members of one buffer.
struct Members<'a> {
    module: &'a Module,
    annotations: &'a Annotations<'a>,
    has_16_bits: bool,
    taken: Spans<u64>,
    findings: Vec<Finding>,
}

impl Members<'_> {
    fn of_struct(&mut self, ty: TypeId, base: u64) -> Result<()> {
        let (Type::Struct { members, .. }, Some(own)) = (&self.module[ty], self.annotations.of(ty)?) else {
            return Ok(());
        };
        // DXC takes a struct of no bytes for one without members.
        for (index, &member) in members.iter().enumerate().filter(|_| own.size != 0) {
            let Some(field) = own.field(index)? else { break };
            self.annotations.reader.charge(ITEM)?;
            self.of_member(member, &field, base, own.size)?;
        }
        Ok(())
    }

    fn of_member(&mut self, ty: TypeId, field: &FieldAnnotation, base: u64, struct_size: u32) -> Result<()> {
        let (mut element, mut count) = (ty, 1_u64);
        while let Type::Array { element: inner, length } = self.module[element] {
            (element, count) = (inner, count.saturating_mul(length));
        }
        let (name, offset, size) = (&field.name, u64::from(field.offset), self.size_of(element, field)?);
        let (start, stride) = (base + offset, size.next_multiple_of(ROW));
        let extent = count.saturating_sub(1).saturating_mul(stride).saturating_add(size);
        if element != ty && offset % ROW != 0 {
            let message = format!("has the array `{name:.256}` at offset {offset}, which is no multiple of {ROW}");
            self.findings.push(rules::CBUFFER_ARRAY_ALIGNMENT.finding(message));
        } else if count == 0 && offset + size < stride {
            // An array ends where its last element does, which is then before the start.
            let message = format!("has the empty array `{name:.256}` in its first row");
            self.findings.push(rules::CBUFFER_MEMBER_OUTSIDE.finding(message));
        } else if offset.saturating_add(extent) > struct_size.into() {
            let message =
                format!("has `{name:.256}` of {extent} bytes at offset {offset} of a struct of {struct_size}");
            self.findings.push(rules::CBUFFER_MEMBER_OUTSIDE.finding(message));
        } else if size == 0 {
        } else if self.annotations.of(element)?.is_some() {
            (0..count).try_for_each(|index| self.of_struct(element, start + index * stride))?;
        } else if let Err(other) = self.taken.claim(start, start + extent - 1, start) {
            let message = format!("has `{name:.256}` at byte {start}, where it overlaps the member at byte {other}");
            self.findings.push(rules::CBUFFER_MEMBER_OVERLAP.finding(message));
        }
        Ok(())
    }

    /// The bytes of a member, or of one element of an array.
    fn size_of(&self, ty: TypeId, field: &FieldAnnotation) -> Result<u64> {
        let scalar = match field.component_type.bits() {
            Some(64) => 8,
            Some(16) if self.has_16_bits => 2,
            _ => 4,
        };
        Ok(match (&self.module[ty], self.annotations.of(ty)?, field.matrix) {
            (&Type::Vector { length, .. }, ..) => scalar * u64::from(length),
            (_, Some(own), _) => own.size.into(),
            // DXC counts four bytes for a matrix's components, whatever their type.
            (Type::Struct { .. } | Type::Opaque { .. }, _, Some((rows, columns, order))) => {
                let (vectors, length) =
                    if order == MatrixOrder::COLUMN_MAJOR { (columns, rows) } else { (rows, columns) };
                vectors.wrapping_sub(1).wrapping_mul(16).wrapping_add(length.wrapping_mul(4)).into()
            }
            (Type::Struct { .. } | Type::Opaque { .. }, ..) => 0,
            _ => scalar,
        })
    }
}
