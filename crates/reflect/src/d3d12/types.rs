//! Buffers and the types of their variables, as DXC describes them from LLVM's types and its annotations.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;

use dxschema_dxil::dx::tags::MatrixOrder;
use dxschema_dxil::dx::{Link, Reader, Result};
use dxschema_dxil::{self as llvm, DataLayout, Module, TypeId};
use dxschema_layout::buffer::{LONE_ELEMENT, MAX_DEPTH, Scalar};
use dxschema_runtime::components::ComponentType;
use dxschema_runtime::definition_values::{BufferType, VariableClass, VariableFlags, VariableType};
use dxschema_runtime::resources::ResourceClass;

use super::description::{Buffer, Type, Variable, append};
use crate::generated::d3d12::ObjectName;
use crate::metadata::Resource;
use crate::metadata::annotations::{Annotations, FieldAnnotation};
use crate::reflect::scalar;

/// `D3D_SVC_BIT_FIELD`, which no file stores.
const BIT_FIELD: VariableClass = VariableClass(8);

const NO_REGISTERS: [u32; 2] = [u32::MAX, 0];

pub(super) struct Types<'r> {
    pub list: Vec<Type>,
    reader: &'r Reader<'r>,
    module: &'r Module,
    annotations: Annotations<'r>,
    min_precision: bool,
    layout: OnceCell<DataLayout<'r>>,
    /// The members of each struct are listed once for constant buffers and once for elements.
    structs: BTreeMap<(TypeId, bool), Fields>,
}

#[derive(Clone, Default)]
struct Fields {
    places: Range<usize>,
    components: u32,
    /// The end of the last one in a constant buffer.
    size: u32,
    /// How deeply structs nest among them.
    depth: usize,
}

/// A type that is not yet in the list.
struct Described {
    ty: Type,
    /// Its bytes in a constant buffer.
    size: u32,
    depth: usize,
}

#[derive(Clone, Copy)]
struct Parent {
    /// Its annotation, for the position of an error.
    link: Link,
    is_constant: bool,
    depth: usize,
}

impl<'r> Types<'r> {
    pub fn new(reader: &'r Reader<'r>, min_precision: bool) -> Result<Self> {
        let (list, layout, structs) = Default::default();
        let annotations = Annotations::read(reader)?;
        Ok(Self { list, reader, module: reader.module(), annotations, min_precision, layout, structs })
    }

    /// A `cbuffer` or a `tbuffer`.
    pub fn constants(&mut self, resource: &Resource) -> Result<Buffer> {
        let binding = &resource.binding;
        let is_cbuffer = binding.class == ResourceClass::CBV;
        let mut variables = Vec::new();
        if let Some(ty) = resource.ty
            && let Some(own) = self.annotations.of(ty)?
        {
            let (fields, parent) = (self.fields(ty), Parent { link: own.fields, is_constant: true, depth: 0 });
            self.reader.charge(fields.len().saturating_mul(size_of::<Variable>() + size_of::<Type>()))?;
            variables.reserve(fields.len());
            for (index, &field) in fields.iter().enumerate() {
                let Some(annotation) = own.field(index)? else { break };
                let Described { mut ty, size, .. } = self.describe(field, &annotation, parent)?;
                // FXC describes the `T` of an array of `ConstantBuffer<T>` as an array of one, and DXC follows it.
                if is_cbuffer && (resource.pointee != resource.ty || binding.count.is_none_or(|count| count > 1)) {
                    ty.elements = 1;
                }
                let is_used = fields.len() == 1 || annotation.used == Some(true);
                let registers = if is_cbuffer { [0, 0] } else { NO_REGISTERS };
                variables.push(Variable {
                    name: annotation.name.into(),
                    offset: annotation.offset,
                    size,
                    flags: if is_used { VariableFlags::USED } else { VariableFlags::default() },
                    default_value: Vec::new(),
                    textures: registers,
                    samplers: registers,
                    ty: append(&mut self.list, [ty]).start,
                });
            }
        }
        let end = || variables.iter().map(|own| own.offset.wrapping_add(own.size)).max().unwrap_or(0);
        Ok(Buffer {
            name: binding.name.as_str().into(),
            buffer_type: if is_cbuffer { BufferType::CBUFFER } else { BufferType::TBUFFER },
            size: whole_rows(binding.size.unwrap_or_else(end)),
            variables,
            ..Buffer::default()
        })
    }

    /// The element of a structured buffer. An array of buffers has `[0]` after its name for each dimension.
    pub fn element(&mut self, resource: &Resource) -> Result<Buffer> {
        let mut ty = Type::default();
        if let Some(wrapper) = resource.ty
            && let Some(&element) = self.fields(wrapper).first()
            && let Some(own) = self.annotations.of(wrapper)?
            && let Some(annotation) = own.field(0)?
        {
            ty = self.describe(element, &annotation, Parent { link: own.fields, is_constant: false, depth: 0 })?.ty;
        }
        let dimensions = resource.pointee.map_or(0, |ty| self.levels(ty).count() - 1);
        self.reader.charge(dimensions * 3)?;
        let size = self.stride(resource);
        let variable = Variable {
            name: LONE_ELEMENT.into(),
            size,
            flags: VariableFlags::USED,
            textures: NO_REGISTERS,
            samplers: NO_REGISTERS,
            ty: append(&mut self.list, [ty]).start,
            ..Variable::default()
        };
        Ok(Buffer {
            name: (resource.binding.name.clone() + &"[0]".repeat(dimensions)).into(),
            buffer_type: BufferType::RESOURCE_BIND_INFO,
            size,
            variables: vec![variable],
            ..Buffer::default()
        })
    }

    /// The size of a structured buffer's LLVM type, whatever stride its record states.
    pub fn stride(&self, resource: &Resource) -> u32 {
        resource.ty.map_or(0, |ty| self.layout().size_of(ty) as u32)
    }

    fn describe(&mut self, ty: TypeId, annotation: &FieldAnnotation, parent: Parent) -> Result<Described> {
        let mut own = Type::default();
        (own.class, own.rows, own.columns) = match (annotation.matrix, annotation.vector_size) {
            (Some((rows, columns, MatrixOrder::ROW_MAJOR)), _) => (VariableClass::MATRIX_ROWS, rows, columns),
            (Some((rows, columns, _)), _) => (VariableClass::MATRIX_COLUMNS, rows, columns),
            (None, Some(length)) => (VariableClass::VECTOR, 1, length),
            (None, None) => (VariableClass::SCALAR, 1, 1),
        };
        let ty = self.take_dimensions(ty, &mut own);
        let scalar = match annotation.component_type {
            // These are `void` here, although they are a `uint` everywhere else.
            ComponentType::PACKED_S8X32 | ComponentType::PACKED_U8X32 => None,
            other => scalar(other).map(|scalar| if self.min_precision { scalar } else { scalar.native() }),
        };
        own.base_type = scalar.and_then(|scalar| VariableType::from_hlsl_name(scalar.name())).unwrap_or_default();
        match self.module[ty] {
            _ if own.class != VariableClass::SCALAR => {}
            llvm::Type::Vector { length, .. } => (own.class, own.columns) = (VariableClass::VECTOR, length),
            llvm::Type::Struct { .. } | llvm::Type::Opaque { .. } => return self.structure(ty, own, parent),
            _ => {}
        }
        let name = scalar.map_or("", Scalar::name);
        own.name = Some(match own.class {
            VariableClass::SCALAR if own.base_type == VariableType::UINT => "dword".into(),
            VariableClass::SCALAR => name.into(),
            VariableClass::VECTOR => format!("{name}{}", own.columns).into(),
            _ => format!("{name}{}x{}", own.rows, own.columns).into(),
        });
        let (vectors, length) = vectors(&own);
        let width = scalar.map_or(4, Scalar::size);
        let stride: u32 = if width > 4 && length > 2 { 32 } else { 16 };
        let before_last = vectors.wrapping_mul(own.elements.max(1)).wrapping_sub(1).wrapping_mul(stride);
        Ok(Described { ty: own, size: before_last.wrapping_add(width.wrapping_mul(length)), depth: 0 })
    }

    /// Multiplies the dimensions of an array into `own`, up to where the rest is its vector or matrix as an array.
    fn take_dimensions(&self, mut ty: TypeId, own: &mut Type) -> TypeId {
        let (vectors, length) = vectors(own);
        let levels = if vectors == 1 { 1 } else { 2 };
        while let llvm::Type::Array { element, length: elements } = self.module[ty] {
            if own.class != VariableClass::SCALAR && self.holds(ty, u64::from(vectors) * u64::from(length), levels) {
                break;
            }
            own.elements = own.elements.max(1).wrapping_mul(elements as u32);
            ty = element;
        }
        ty
    }

    /// Whether a type has exactly this many components, in at most this many levels of arrays and vectors.
    fn holds(&self, ty: TypeId, components: u64, levels: u8) -> bool {
        match self.module[ty] {
            llvm::Type::Array { element, length } => {
                levels > 0
                    && components.checked_rem(length) == Some(0)
                    && self.holds(element, components / length, levels - 1)
            }
            llvm::Type::Vector { length, .. } => levels > 0 && u64::from(length) == components,
            _ => components == 1,
        }
    }

    fn structure(&mut self, ty: TypeId, mut own: Type, parent: Parent) -> Result<Described> {
        if let Some(base_type) = self.object(ty) {
            (own.class, own.base_type, own.rows, own.columns) = (VariableClass::OBJECT, base_type, 0, 0);
            own.name = Some("".into());
            return Ok(Described { ty: own, size: 0, depth: 0 });
        }
        let reader = self.reader;
        let too_deep = || reader.error(parent.link, format_args!("structs nest deeper than the limit of {MAX_DEPTH}"));
        let fields = match self.structs.get(&(ty, parent.is_constant)) {
            Some(known) => known.clone(),
            None if parent.depth == MAX_DEPTH => return Err(too_deep()),
            None => {
                let fields = self.members(ty, parent)?;
                self.structs.insert((ty, parent.is_constant), fields.clone());
                fields
            }
        };
        if parent.depth + fields.depth >= MAX_DEPTH {
            return Err(too_deep());
        }
        let name = trimmed(self.name_of(ty), &["dx.alignment.legacy.", "hostlayout.", "struct."]);
        reader.charge(name.len())?;
        (own.class, own.columns, own.members) = (VariableClass::STRUCT, fields.components, fields.places);
        own.name = Some(dxschema_runtime::NameRef(name).into());
        let before_last = own.elements.saturating_sub(1).wrapping_mul(whole_rows(fields.size));
        Ok(Described { ty: own, size: before_last.wrapping_add(fields.size), depth: fields.depth + 1 })
    }

    fn members(&mut self, ty: TypeId, outer: Parent) -> Result<Fields> {
        let Some(own) = self.annotations.of(ty)?.filter(|own| own.size > 0) else { return Ok(Fields::default()) };
        let parent = Parent { link: own.fields, depth: outer.depth + 1, ..outer };
        let offsets: Vec<u64> = if parent.is_constant { Vec::new() } else { self.layout().offsets(ty).collect() };
        self.reader.charge(self.fields(ty).len().saturating_mul(size_of::<Type>()))?;
        let (mut fields, mut members) = (Fields::default(), Vec::with_capacity(self.fields(ty).len()));
        for (index, &field) in self.fields(ty).iter().enumerate() {
            let Some(annotation) = own.field(index)? else { break };
            if self.levels(field).last().and_then(|inner| self.object(inner)).is_some() {
                continue;
            }
            let Described { ty: mut member, size, depth } = self.describe(field, &annotation, parent)?;
            member.offset = offsets.get(index).map_or(annotation.offset, |&offset| offset as u32);
            (fields.size, fields.depth) = (member.offset.wrapping_add(size), fields.depth.max(depth));
            // An empty struct has no component, but each element of an array of them counts as one.
            if member.columns > 0 || member.elements > 0 || member.class != VariableClass::STRUCT {
                let factors = [member.rows, member.columns, member.elements].map(|factor| factor.max(1));
                fields.components = fields.components.wrapping_add(factors.into_iter().fold(1, u32::wrapping_mul));
            }
            if !annotation.bit_fields.is_empty() {
                member.members = self.bit_fields(&member, annotation.bit_fields)?;
            }
            member.member_name = annotation.name.into();
            members.push(member);
        }
        fields.places = append(&mut self.list, members);
        Ok(fields)
    }

    fn bit_fields(&mut self, unit: &Type, fields: Vec<FieldAnnotation>) -> Result<Range<usize>> {
        let each = size_of::<Type>() + unit.name.as_ref().map_or(0, |name| name.len());
        self.reader.charge(fields.len().saturating_mul(each))?;
        let mut end = 0_u32;
        let fields = fields.into_iter().map(|field| {
            let offset = end;
            end = end.wrapping_add(field.bit_width);
            Type { member_name: field.name.into(), class: BIT_FIELD, columns: field.bit_width, offset, ..unit.clone() }
        });
        Ok(append(&mut self.list, fields))
    }

    /// DXC goes by the name alone, so a struct called `BufferInfo` is an object too.
    fn object(&self, ty: TypeId) -> Option<VariableType> {
        self.module[ty].name()?;
        let name = trimmed(self.name_of(ty), &["class.", "struct.", "RasterizerOrdered"]);
        let is_named = |row: &&ObjectName| {
            let rest = row.text().and_then(|text| name.strip_prefix(text.as_bytes()));
            rest.is_some_and(|rest| rest.is_empty() || !row.is_whole())
        };
        Some(ObjectName::values().iter().find(is_named)?.base_type().unwrap_or(VariableType::VOID))
    }

    /// A type, and its element for each dimension that it has.
    fn levels(&self, ty: TypeId) -> impl Iterator<Item = TypeId> {
        let inner =
            |&ty: &TypeId| if let llvm::Type::Array { element, .. } = self.module[ty] { Some(element) } else { None };
        std::iter::successors(Some(ty), inner)
    }

    fn fields(&self, ty: TypeId) -> &'r [TypeId] {
        if let llvm::Type::Struct { members, .. } = &self.module[ty] { members } else { &[] }
    }

    fn name_of(&self, ty: TypeId) -> &'r [u8] {
        self.module.text(self.module[ty].name().unwrap_or_default()).0
    }

    fn layout(&self) -> &DataLayout<'r> {
        self.layout.get_or_init(|| DataLayout::new(self.module))
    }
}

/// DXC means to remove prefixes, but removes any of their letters: `struct.camera` becomes `amera`.
fn trimmed<'n>(name: &'n [u8], prefixes: &[&str]) -> &'n [u8] {
    prefixes
        .iter()
        .fold(name, |name, prefix| &name[name.iter().take_while(|letter| prefix.as_bytes().contains(letter)).count()..])
}

/// How many vectors a scalar, vector or matrix is stored as, and their length.
fn vectors(ty: &Type) -> (u32, u32) {
    if ty.class == VariableClass::MATRIX_COLUMNS { (ty.columns, ty.rows) } else { (ty.rows, ty.columns) }
}

fn whole_rows(size: u32) -> u32 {
    size.wrapping_add(15) & !15
}
