//! Asking about types, and making them.

use super::{MAX_NESTING, Module, Type, TypeId};

/// The types that every module has, at the ids below.
pub(super) const COMMON: [Type; 11] = [
    Type::Void,
    Type::Label,
    Type::Metadata,
    Type::Half,
    Type::Float,
    Type::Double,
    Type::Integer { bits: 1 },
    Type::Integer { bits: 8 },
    Type::Integer { bits: 16 },
    Type::Integer { bits: 32 },
    Type::Integer { bits: 64 },
];

impl TypeId {
    /// `void`, in every module.
    pub const VOID: Self = Self::new(0);
    /// `label`, in every module.
    pub const LABEL: Self = Self::new(1);
    /// `metadata`, in every module.
    pub const METADATA: Self = Self::new(2);
    /// `half`, in every module.
    pub const HALF: Self = Self::new(3);
    /// `float`, in every module.
    pub const FLOAT: Self = Self::new(4);
    /// `double`, in every module.
    pub const DOUBLE: Self = Self::new(5);
    /// `i1`, in every module.
    pub const I1: Self = Self::new(6);
    /// `i8`, in every module.
    pub const I8: Self = Self::new(7);
    /// `i16`, in every module.
    pub const I16: Self = Self::new(8);
    /// `i32`, in every module.
    pub const I32: Self = Self::new(9);
    /// `i64`, in every module.
    pub const I64: Self = Self::new(10);
}

impl Type {
    /// The widest integer that LLVM allows.
    pub(crate) const MAX_BITS: u32 = (1 << 23) - 1;

    /// Whether it is an integer.
    pub const fn is_integer(&self) -> bool {
        matches!(self, Self::Integer { .. })
    }

    /// Whether it is a float of any width.
    pub const fn is_float(&self) -> bool {
        self.code().float_bits().is_some()
    }

    /// Whether it is a pointer.
    pub const fn is_pointer(&self) -> bool {
        matches!(self, Self::Pointer { .. })
    }

    /// Whether it is a structure or an array.
    pub const fn is_aggregate(&self) -> bool {
        matches!(self, Self::Struct { .. } | Self::Opaque { .. } | Self::Array { .. })
    }

    /// Whether a value can have it.
    pub const fn is_first_class(&self) -> bool {
        !matches!(self, Self::Void | Self::Function { .. })
    }

    /// Whether memory can hold it: as a member, an element or what is loaded.
    pub const fn is_storable(&self) -> bool {
        self.is_first_class() && !matches!(self, Self::Label | Self::Metadata)
    }

    /// Whether a pointer can point to it.
    pub const fn is_pointee(&self) -> bool {
        !matches!(self, Self::Void | Self::Label | Self::Metadata)
    }

    /// The width of an integer or a float.
    pub const fn bits(&self) -> Option<u32> {
        match *self {
            Self::Integer { bits } => Some(bits),
            _ => self.code().float_bits(),
        }
    }

    /// What a pointer points to.
    pub const fn pointee(&self) -> Option<TypeId> {
        match *self {
            Self::Pointer { pointee, .. } => Some(pointee),
            _ => None,
        }
    }

    /// How many elements or members an array, vector or structure has.
    pub fn length(&self) -> Option<u64> {
        match self {
            Self::Array { length, .. } => Some(*length),
            Self::Vector { length, .. } => Some((*length).into()),
            Self::Struct { members, .. } => Some(members.len() as u64),
            _ => None,
        }
    }

    /// The type of a structure's member, or of any element of an array or vector.
    pub fn member(&self, index: u64) -> Option<TypeId> {
        match self {
            Self::Array { element, .. } | Self::Vector { element, .. } => Some(*element),
            Self::Struct { members, .. } => members.get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }

    /// The name of a structure that has one. It may be empty.
    pub const fn name(&self) -> Option<super::NameId> {
        match *self {
            Self::Struct { name, .. } | Self::Opaque { name } => name,
            _ => None,
        }
    }

    /// The types that it is made of.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = TypeId> {
        let (first, rest) = match self {
            Self::Pointer { pointee: one, .. }
            | Self::Array { element: one, .. }
            | Self::Vector { element: one, .. } => (Some(*one), &[][..]),
            Self::Struct { members, .. } => (None, &members[..]),
            Self::Function { result, parameters, .. } => (Some(*result), &parameters[..]),
            _ => (None, &[][..]),
        };
        first.into_iter().chain(rest.iter().copied())
    }

    #[inline]
    const fn common_id(&self) -> Option<TypeId> {
        Some(match self {
            Self::Void => TypeId::VOID,
            Self::Label => TypeId::LABEL,
            Self::Metadata => TypeId::METADATA,
            Self::Half => TypeId::HALF,
            Self::Float => TypeId::FLOAT,
            Self::Double => TypeId::DOUBLE,
            Self::Integer { bits: 1 } => TypeId::I1,
            Self::Integer { bits: 8 } => TypeId::I8,
            Self::Integer { bits: 16 } => TypeId::I16,
            Self::Integer { bits: 32 } => TypeId::I32,
            Self::Integer { bits: 64 } => TypeId::I64,
            _ => return None,
        })
    }
}

impl Module {
    /// Every type in the arena, whether or not anything uses it. See also [`Module::used_structs`].
    pub fn types(&self) -> impl ExactSizeIterator<Item = TypeId> + Clone + use<> {
        (0..self.types.len()).map(TypeId::new)
    }

    /// The id of a type, which is added if the module lacks it. A structure with a name is always added.
    #[inline]
    pub fn add_type(&mut self, ty: Type) -> TypeId {
        if let Some(id) = ty.common_id() {
            return id;
        }
        TypeId::new(if ty.name().is_some() || self.is_partial { self.types.push(ty) } else { self.types.intern(ty) })
    }

    /// The type of a pointer to `pointee`.
    pub fn pointer_type(&mut self, pointee: TypeId, address_space: u32) -> TypeId {
        self.add_type(Type::Pointer { pointee, address_space })
    }

    /// The type of a function.
    pub fn function_type(&mut self, result: TypeId, parameters: impl Into<Vec<TypeId>>) -> TypeId {
        self.add_type(Type::Function { variadic: false, result, parameters: parameters.into() })
    }

    /// Searches for the structure with this name, such as `dx.types.Handle`.
    pub fn struct_type(&self, name: impl AsRef<[u8]>) -> Option<TypeId> {
        self.types().find(|&id| self[id].name().is_some_and(|own| self.text(own).0 == name.as_ref()))
    }

    /// Renames a structure that has a name. With an empty one, a listing numbers it.
    pub fn set_struct_name(&mut self, ty: TypeId, text: impl AsRef<[u8]>) {
        let new = self.add_name(text);
        if let Type::Struct { name: Some(name), .. } | Type::Opaque { name: Some(name) } =
            self.types.unshared_mut(ty.index())
        {
            *name = new;
        }
    }

    /// The element of a vector, or else the type itself.
    #[inline]
    pub fn scalar_type(&self, ty: TypeId) -> TypeId {
        match self[ty] {
            Type::Vector { element, .. } => element,
            _ => ty,
        }
    }

    /// The length of a vector.
    #[inline]
    pub(crate) fn lanes(&self, ty: TypeId) -> Option<u32> {
        if let Type::Vector { length, .. } = self[ty] { Some(length) } else { None }
    }

    /// Why LLVM has no such type.
    #[inline]
    pub(crate) fn type_problem(&self, ty: &Type) -> Option<&'static str> {
        Some(match ty {
            Type::Integer { bits } if !(1..=Type::MAX_BITS).contains(bits) => "an integer cannot have this width",
            Type::Pointer { pointee, .. } if !self[*pointee].is_pointee() => "nothing can point to this type",
            Type::Vector { length: 0, .. } => "a vector needs at least one element",
            Type::Array { element, .. } | Type::Vector { element, .. } if !self[*element].is_storable() => {
                "an array or vector cannot have elements of this type"
            }
            Type::Function { parameters, .. } if parameters.iter().any(|&ty| !self[ty].is_first_class()) => {
                "a parameter cannot have this type"
            }
            Type::Opaque { name: None } => "an opaque type needs a name, even an empty one",
            _ => return None,
        })
    }

    /// `scalar`, or a vector of it if `like` is a vector.
    #[inline]
    pub(crate) fn shaped_like(&mut self, like: TypeId, scalar: TypeId) -> TypeId {
        match self[like] {
            Type::Vector { length, .. } => self.add_type(Type::Vector { length, element: scalar }),
            _ => scalar,
        }
    }

    /// A type that contains itself, or nests deeper than [`MAX_NESTING`].
    ///
    /// A pointer to a named structure ends the count, since that is how a structure may refer to itself.
    pub(crate) fn too_deep_type(&self) -> Option<TypeId> {
        let mut depths = vec![0; self.types.len()];
        self.types().skip(COMMON.len()).find(|&ty| self.depth(ty, MAX_NESTING, &mut depths).is_none())
    }

    fn depth(&self, ty: TypeId, room: usize, depths: &mut [u8]) -> Option<usize> {
        if ty.index() < COMMON.len() {
            return Some(0);
        }
        if depths[ty.index()] == 0 {
            let room = room.checked_sub(1)?;
            let deepest = match &self[ty] {
                Type::Pointer { pointee, .. } if self[*pointee].name().is_some() => 0,
                ty => ty.parts().try_fold(0, |deepest, part| Some(self.depth(part, room, depths)?.max(deepest)))?,
            };
            depths[ty.index()] = deepest as u8 + 1;
        }
        Some(usize::from(depths[ty.index()])).filter(|&depth| depth <= room)
    }
}
