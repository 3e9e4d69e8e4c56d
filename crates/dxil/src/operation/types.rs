//! The LLVM type that an [`OperandType`] stands for, in one overload.

use smallvec::SmallVec;

use crate::generated::operations_types::{OperandType, Overload, TypeClasses};
use crate::{Module, Type, TypeId};

/// How the names of the matrix types of linear algebra start.
pub const MATRIX_PREFIX: &str = "dx.types.LinAlgMatrix";

const GROUP_SHARED: u32 = 3;

pub(super) type Text = SmallVec<[u8; 64]>;

/// What `half` and `i16` mean in a module. It decides how many of them a row of a constant buffer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// At least 16 bits, which take the room of 32.
    Minimum,
    /// Exactly 16 bits.
    Native,
}

impl Precision {
    /// What a module's data layout says.
    pub fn of(module: &Module) -> Self {
        let is_padded = module.data_layout.split(|&byte| byte == b'-').any(|entry| entry.starts_with(b"f16:32"));
        if is_padded { Self::Minimum } else { Self::Native }
    }
}

/// A type that the module need not have yet.
enum Shape {
    Existing(TypeId),
    Vector {
        length: u32,
        element: TypeId,
    },
    Pointer {
        pointee: TypeId,
        address_space: u32,
    },
    /// A struct whose row has its name and fields.
    Listed(OperandType),
    /// A struct that is named after its element, which it holds `count` times, before a status if it has one.
    Result {
        family: &'static str,
        element: TypeId,
        count: usize,
        has_status: bool,
    },
}

impl OperandType {
    /// Whether `ty` is this type for the given type parameters. As for DXC, a struct is known by its name alone.
    pub fn matches(self, module: &Module, ty: TypeId, overloads: &[TypeId], precision: Precision) -> bool {
        let name = || module[ty].name().map(|name| module.text(name).0);
        match self.shape(module, overloads, precision) {
            Some(Shape::Existing(own)) => ty == own,
            Some(Shape::Vector { length, element }) => module[ty] == Type::Vector { length, element },
            Some(Shape::Pointer { pointee, address_space }) => module[ty] == Type::Pointer { pointee, address_space },
            Some(Shape::Listed(row)) => name() == row.struct_name().map(str::as_bytes),
            Some(Shape::Result { family, element, count, .. }) => {
                name() == Some(&result_name(module, family, element, count))
            }
            None => false,
        }
    }

    /// The type for the given type parameters, which is added if the module lacks it.
    pub(super) fn add_to(self, module: &mut Module, overloads: &[TypeId], precision: Precision) -> Option<TypeId> {
        let (name, members): (Text, Vec<TypeId>) = match self.shape(module, overloads, precision)? {
            Shape::Existing(ty) => return Some(ty),
            Shape::Vector { length, element } => return Some(module.add_type(Type::Vector { length, element })),
            Shape::Pointer { pointee, address_space } => return Some(module.pointer_type(pointee, address_space)),
            Shape::Listed(row) => {
                let members = row.fields().iter().map(|field| field.add_to(module, overloads, precision));
                (row.struct_name()?.as_bytes().into(), members.collect::<Option<_>>()?)
            }
            Shape::Result { family, element, count, has_status } => {
                let members = std::iter::repeat_n(element, count).chain(has_status.then_some(TypeId::I32));
                (result_name(module, family, element, count), members.collect())
            }
        };
        Some(module.struct_type(&name).unwrap_or_else(|| {
            let name = Some(module.add_name(name));
            module.add_type(Type::Struct { name, packed: false, members })
        }))
    }

    /// The type parameter that makes this type `ty`, if `ty` shows it.
    pub(super) fn parameter_in(self, module: &Module, ty: TypeId) -> Option<TypeId> {
        match self {
            Self::T | Self::U | Self::V | Self::W => Some(ty),
            Self::LOADED_T | Self::ROW_OF_T | Self::FOUR_OF_T | Self::NINE_OF_T => module[ty].member(0),
            Self::SHARED_U => module[ty].pointee(),
            _ => None,
        }
    }

    #[inline]
    fn shape(self, module: &Module, overloads: &[TypeId], precision: Precision) -> Option<Shape> {
        let Some(parameter) = self.parameter() else { return Some(self.fixed_shape()) };
        let ty = *overloads.get(usize::from(parameter))?;
        let like_it = |element| match module[ty] {
            Type::Vector { length, .. } => Shape::Vector { length, element },
            _ => Shape::Existing(element),
        };
        Some(match self {
            Self::BOOLS_OF_T => like_it(TypeId::I1),
            Self::INTS_OF_T => like_it(TypeId::I32),
            Self::COMPONENT_OF_T => Shape::Existing(module.scalar_type(ty)),
            Self::LOADED_T => {
                let count = if module.scalar_type(ty) == ty { 4 } else { 1 };
                Shape::Result { family: "dx.types.ResRet.", element: ty, count, has_status: true }
            }
            Self::ROW_OF_T => {
                let count = match (module[ty].bits()?, precision) {
                    (64, _) => 2,
                    (16, Precision::Native) => 8,
                    _ => 4,
                };
                Shape::Result { family: "dx.types.CBufRet.", element: ty, count, has_status: false }
            }
            Self::FOUR_OF_T => Shape::Listed(if ty == TypeId::I16 { Self::FOUR_SHORTS } else { Self::FOUR_INTS }),
            Self::NINE_OF_T => Shape::Vector { length: 9, element: ty },
            Self::SHARED_U => Shape::Pointer { pointee: ty, address_space: GROUP_SHARED },
            _ => Shape::Existing(ty),
        })
    }

    #[inline]
    fn fixed_shape(self) -> Shape {
        Shape::Existing(match self {
            Self::VOID => TypeId::VOID,
            Self::I1 => TypeId::I1,
            Self::I8 => TypeId::I8,
            Self::I16 => TypeId::I16,
            Self::I32 => TypeId::I32,
            Self::I64 => TypeId::I64,
            Self::F16 => TypeId::HALF,
            Self::F32 => TypeId::FLOAT,
            Self::F64 => TypeId::DOUBLE,
            Self::BYTE_POINTER => return Shape::Pointer { pointee: TypeId::I8, address_space: 0 },
            Self::FLOAT_POINTER => return Shape::Pointer { pointee: TypeId::FLOAT, address_space: 0 },
            Self::INT_PAIR => return Shape::Vector { length: 2, element: TypeId::I32 },
            _ => return Shape::Listed(self),
        })
    }
}

/// The scalar types, each with its class.
const SCALARS: [(TypeId, TypeClasses); 8] = [
    (TypeId::FLOAT, TypeClasses::F32),
    (TypeId::I32, TypeClasses::I32),
    (TypeId::HALF, TypeClasses::F16),
    (TypeId::DOUBLE, TypeClasses::F64),
    (TypeId::I1, TypeClasses::I1),
    (TypeId::I8, TypeClasses::I8),
    (TypeId::I16, TypeClasses::I16),
    (TypeId::I64, TypeClasses::I64),
];

impl Overload {
    /// What the type parameter stands for, if it has no choice.
    pub(super) fn only_type(self) -> Option<TypeId> {
        SCALARS.into_iter().find(|&(_, class)| class == self.types() && self.vectors().is_empty()).map(|(ty, _)| ty)
    }

    /// Its types for a message, such as `f16, f32`.
    pub(super) fn choices(self) -> String {
        let scalars = self.types().iter().map(|class| class.to_string());
        let vectors = self.vectors().iter().map(|class| format!("<N x {class}>"));
        scalars.chain(vectors).collect::<Vec<_>>().join(", ").to_lowercase()
    }

    /// Whether the type parameter may stand for `ty`.
    pub fn allows(self, module: &Module, ty: TypeId) -> bool {
        match module[ty] {
            Type::Vector { element, .. } => self.vectors().intersects(class(module, element)),
            _ => self.types().intersects(class(module, ty)),
        }
    }
}

/// DXC takes a pointer to a scalar for that scalar.
fn class(module: &Module, ty: TypeId) -> TypeClasses {
    let inner = module[ty].pointee().unwrap_or(ty);
    if let Some(&(_, class)) = SCALARS.iter().find(|(scalar, _)| *scalar == inner) {
        return class;
    }
    match inner {
        own if own == ty && module[own].name().is_some_and(|name| !name.is_empty()) => TypeClasses::OBJECT,
        pointee if pointee != ty && matches!(module[pointee], Type::Struct { .. } | Type::Opaque { .. }) => {
            TypeClasses::RECORD
        }
        _ => TypeClasses::empty(),
    }
}

/// Appends a type as the names of functions and results spell it: `f32`, `v8i16` or the name of a struct.
pub(super) fn spell(module: &Module, ty: TypeId, text: &mut Text) {
    if let Type::Vector { length, .. } = module[ty] {
        text.extend_from_slice(format!("v{length}").as_bytes());
    }
    let ty = module.scalar_type(ty);
    let name = || module.text(module[module[ty].pointee().unwrap_or(ty)].name().unwrap_or_default()).0;
    match class(module, ty) {
        TypeClasses::OBJECT if name().starts_with(MATRIX_PREFIX.as_bytes()) => {
            text.push(b'm');
            text.extend_from_slice(&name()[MATRIX_PREFIX.len()..]);
        }
        class => text.extend_from_slice(class.suffix().map_or_else(name, str::as_bytes)),
    }
}

/// A type for a message, in the words of [`Overload::choices`].
pub(super) fn describe(module: &Module, ty: TypeId) -> String {
    match module[ty] {
        Type::Pointer { pointee, .. } => format!("a pointer to {}", describe(module, pointee)),
        Type::Vector { length, element } => format!("<{length} x {}>", describe(module, element)),
        Type::Array { length, element } => format!("[{length} x {}]", describe(module, element)),
        Type::Integer { bits } => format!("i{bits}"),
        ref other => match (other.name(), other.bits()) {
            (Some(name), _) => format!("%{}", module.text(name)),
            (_, Some(bits)) => format!("f{bits}"),
            _ => other.code().to_string().to_lowercase(),
        },
    }
}

fn result_name(module: &Module, family: &str, element: TypeId, count: usize) -> Text {
    let mut name = Text::from_slice(family.as_bytes());
    spell(module, element, &mut name);
    if count == 8 {
        name.extend_from_slice(b".8");
    }
    name
}
