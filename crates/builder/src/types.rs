//! The types of what a shader declares, before and after they are laid out.

use std::sync::Arc;

use dxschema_dxil::{Module, TypeId};
use dxschema_layout::cbuffer::{self, Declaration, Footprint, Rules};
use dxschema_runtime::components::ComponentType;
use dxschema_runtime::{Error, Result};
use dxschema_shader::buffer::{self, MAX_DEPTH, Member, Numeric, Order, Packing, Scalar, Shape, Struct};

/// The most members that one declaration may have, at all levels together.
const MAX_MEMBERS: usize = 1 << 16;

/// The type of an input, a constant or other memory, as HLSL has it.
///
/// ```
/// use dxschema_builder::Type;
///
/// let lamp = Type::structure("Lamp", [("position", Type::FLOAT.vector(3)), ("shadow", Type::FLOAT.matrix(4, 4))]);
/// let lamps = lamp.array(8);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Type(Form);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Form {
    Scalar(Scalar),
    Shaped(Arc<Type>, Shape),
    Array(Arc<Type>, u32),
    Struct(String, Arc<[Field]>),
}

/// A member of a struct or constant buffer. A pair of a name and a type converts to one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    name: String,
    ty: Type,
    offset: Option<u32>,
}

impl Field {
    /// A member that follows the one before it.
    pub fn new(name: impl Into<String>, ty: Type) -> Self {
        Self { name: name.into(), ty, offset: None }
    }

    /// Puts a member of a constant buffer at this byte, as `packoffset` does.
    #[must_use]
    pub fn at(self, offset: u32) -> Self {
        Self { offset: Some(offset), ..self }
    }
}

impl<N: Into<String>> From<(N, Type)> for Field {
    fn from((name, ty): (N, Type)) -> Self {
        Self::new(name, ty)
    }
}

impl Type {
    /// `bool`, which is an `i1` as a value and takes four bytes in memory.
    pub const BOOL: Self = Self(Form::Scalar(Scalar::Bool));
    /// `int`.
    pub const INT: Self = Self(Form::Scalar(Scalar::Int));
    /// `uint`.
    pub const UINT: Self = Self(Form::Scalar(Scalar::Uint));
    /// `float`.
    pub const FLOAT: Self = Self(Form::Scalar(Scalar::Float));
    /// `double`.
    pub const DOUBLE: Self = Self(Form::Scalar(Scalar::Double));
    /// `int64_t`.
    pub const INT64: Self = Self(Form::Scalar(Scalar::Int64));
    /// `uint64_t`.
    pub const UINT64: Self = Self(Form::Scalar(Scalar::Uint64));
    /// `int16_t`, from shader model 6.2.
    pub const INT16: Self = Self(Form::Scalar(Scalar::Int16));
    /// `uint16_t`, from shader model 6.2.
    pub const UINT16: Self = Self(Form::Scalar(Scalar::Uint16));
    /// `float16_t`, from shader model 6.2.
    pub const HALF: Self = Self(Form::Scalar(Scalar::Float16));

    /// A struct with these members.
    pub fn structure(name: impl Into<String>, fields: impl IntoIterator<Item = impl Into<Field>>) -> Self {
        Self(Form::Struct(name.into(), fields.into_iter().map(Into::into).collect()))
    }

    /// A vector of one to four of this scalar.
    #[must_use]
    pub fn vector(self, length: u8) -> Self {
        Self(Form::Shaped(self.into(), Shape::Vector(length)))
    }

    /// A matrix of this scalar that is stored column by column, as is HLSL's default.
    #[must_use]
    pub fn matrix(self, rows: u8, columns: u8) -> Self {
        Self(Form::Shaped(self.into(), Shape::Matrix { rows, columns, order: Order::ColumnMajor }))
    }

    /// A matrix of this scalar that is stored row by row.
    #[must_use]
    pub fn row_major_matrix(self, rows: u8, columns: u8) -> Self {
        Self(Form::Shaped(self.into(), Shape::Matrix { rows, columns, order: Order::RowMajor }))
    }

    /// An array of this type.
    #[must_use]
    pub fn array(self, length: u32) -> Self {
        Self(Form::Array(self.into(), length))
    }
}

/// Gives the members of one declaration their offsets.
pub(crate) struct Placer {
    packing: Packing,
    native_16bit: bool,
    members: usize,
}

impl Placer {
    pub fn new(packing: Packing, native_16bit: bool) -> Self {
        Self { packing, native_16bit, members: 0 }
    }

    pub fn place(mut self, ty: &Type) -> Result<buffer::Type> {
        Ok(self.ty(ty, 0)?.0)
    }

    /// A struct that pointers address. `what` names it in an error.
    pub fn place_struct(ty: &Type, native_16bit: bool, what: &str) -> Result<buffer::Type> {
        match Self::new(Packing::Structured, native_16bit).place(ty)? {
            ty if ty.as_struct().is_some() && ty.dimensions.is_empty() => Ok(ty),
            ty => Err(Error::invalid(format_args!("{what} must be a struct, not a `{ty}`"))),
        }
    }

    /// The members of a `cbuffer`, whose rules differ a little from a struct's.
    pub fn place_buffer(mut self, name: &str, fields: &[Field]) -> Result<buffer::Type> {
        let (structure, _) = self.structure(name, fields, None)?;
        Ok(buffer::Type::new(buffer::Element::Struct(structure), Vec::new()))
    }

    fn ty(&mut self, ty: &Type, depth: usize) -> Result<(buffer::Type, Footprint)> {
        if depth > MAX_DEPTH {
            return Err(Error::limit(format_args!("types nest deeper than the limit of {MAX_DEPTH}")));
        }
        let (element, footprint) = match &ty.0 {
            &Form::Scalar(scalar) => self.numeric(Numeric::scalar(scalar))?,
            Form::Shaped(inner, shape) => match inner.0 {
                Form::Scalar(scalar) => self.numeric(Numeric::new(scalar, *shape))?,
                _ => return Err(Error::invalid("a vector or matrix is made of scalars")),
            },
            Form::Array(_, 0) => return Err(Error::invalid("an array needs at least one element")),
            Form::Array(inner, length) => {
                let (mut array, footprint) = self.ty(inner, depth + 1)?;
                array.dimensions.insert(0, *length);
                if array.structured_size() > cbuffer::MAX_ELEMENT_SIZE {
                    return Err(Error::limit(format_args!("`{array}` is larger than the limit of 1 GiB")));
                }
                return Ok((array, footprint.array(*length)));
            }
            Form::Struct(name, fields) => {
                let (structure, footprint) = self.structure(name, fields, Some(depth + 1))?;
                (buffer::Element::Struct(structure), footprint)
            }
        };
        let mut ty = buffer::Type::new(element, Vec::new());
        ty.packing = self.packing;
        Ok((ty, footprint))
    }

    fn numeric(&self, numeric: Numeric) -> Result<(buffer::Element, Footprint)> {
        if ![numeric.vector_count(), numeric.vector_length()].iter().all(|length| (1..=4).contains(length)) {
            return Err(Error::invalid(format_args!("`{numeric}` must have one to four rows and columns")));
        }
        if numeric.scalar.size() == 2 && !self.native_16bit {
            return Err(Error::invalid(format_args!(
                "`{numeric}` needs 16-bit types, which start at shader model 6.2"
            )));
        }
        let rules = Rules::new(self.native_16bit, Order::ColumnMajor);
        Ok((buffer::Element::Numeric(numeric), Footprint::numeric(numeric, rules)))
    }

    /// `depth` is `None` for a constant buffer itself.
    fn structure(&mut self, name: &str, fields: &[Field], depth: Option<usize>) -> Result<(Arc<Struct>, Footprint)> {
        self.members += fields.len();
        if self.members > MAX_MEMBERS {
            return Err(Error::limit(format_args!("a declaration has more than the limit of {MAX_MEMBERS} members")));
        }
        if fields.is_empty() || fields.iter().any(|field| field.name.is_empty()) {
            return Err(Error::invalid(format_args!("`{name}` needs at least one member, and each needs a name")));
        }
        let (mut types, mut declarations) = (Vec::new(), Vec::new());
        for field in fields {
            let (ty, footprint) = self.ty(&field.ty, depth.unwrap_or(0))?;
            let declaration = Declaration::new(&field.name, footprint);
            declarations.push(field.offset.map_or(declaration, |offset| declaration.at(offset)));
            types.push(ty);
        }
        let mut places = vec![cbuffer::Place::EMPTY; fields.len()];
        let footprint = match (depth, self.packing) {
            (None, _) => cbuffer::lay_out_buffer(&declarations, &mut places).map(|size| Footprint::element(size, 1)),
            (_, Packing::Constant) => cbuffer::lay_out_struct(&declarations, &mut places),
            _ => cbuffer::lay_out_element(&declarations, &mut places),
        };
        let footprint = footprint.map_err(|error| Error::invalid(format_args!("in `{name}`: {error}")))?;
        let members = fields.iter().zip(types).zip(places);
        let members = members.map(|((field, ty), place)| Member::new(&field.name, place.offset, place.size, ty));
        Ok((Arc::new(Struct::new(name, footprint.size(), members.collect())), footprint))
    }
}

/// How metadata names a scalar, and the type that memory holds it as.
pub(crate) fn stored(scalar: Scalar) -> (ComponentType, TypeId) {
    match scalar.native() {
        Scalar::Bool => (ComponentType::I1, TypeId::I32),
        Scalar::Int => (ComponentType::I32, TypeId::I32),
        Scalar::Float => (ComponentType::F32, TypeId::FLOAT),
        Scalar::Double => (ComponentType::F64, TypeId::DOUBLE),
        Scalar::Int64 => (ComponentType::I64, TypeId::I64),
        Scalar::Uint64 => (ComponentType::U64, TypeId::I64),
        Scalar::Int16 => (ComponentType::I16, TypeId::I16),
        Scalar::Uint16 => (ComponentType::U16, TypeId::I16),
        Scalar::Float16 => (ComponentType::F16, TypeId::HALF),
        _ => (ComponentType::U32, TypeId::I32),
    }
}

/// Whether memory that pointers address holds a type as an array. DXIL has neither vectors nor arrays of arrays there.
pub(crate) fn is_run(ty: &buffer::Type) -> bool {
    !ty.dimensions.is_empty() || matches!(ty.element, buffer::Element::Numeric(it) if it.shape != Shape::Scalar)
}

/// As in LLVM, a name that is taken gets a number. They are tried from `first` on.
pub(crate) fn unique(name: &str, first: usize, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (first..).map(|number| format!("{name}.{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

pub(crate) fn add_struct(module: &mut Module, name: &str, members: Vec<TypeId>) -> TypeId {
    let name = unique(name, module.types().len(), |name| module.struct_type(name).is_some());
    let name = Some(module.add_name(name));
    module.add_type(dxschema_dxil::Type::Struct { name, packed: false, members })
}

/// The LLVM type of group-shared or local memory, or of a payload.
pub(crate) fn add_addressable(module: &mut Module, ty: &buffer::Type) -> TypeId {
    let (element, scalars) = match &ty.element {
        buffer::Element::Numeric(numeric) => {
            (stored(numeric.scalar).1, numeric.vector_count() * numeric.vector_length())
        }
        buffer::Element::Struct(structure) => {
            let members = structure.members().iter().map(|member| add_addressable(module, &member.ty)).collect();
            (add_struct(module, &format!("struct.{}", structure.name()), members), 1)
        }
    };
    let length = ty.element_count() * u64::from(scalars);
    if is_run(ty) { module.add_type(dxschema_dxil::Type::Array { length, element }) } else { element }
}
