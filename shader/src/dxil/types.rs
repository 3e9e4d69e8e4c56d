//! The type table.

use dxschema::NameRef;

use super::Span;
use crate::bitstream::{Block, Record, Result, malformed};
use crate::generated::bitcode::TypeCode;

/// A row of [`Types`]. Those that it hands out are in range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TypeId(pub u32);

/// Every type refers only to earlier ones, except that a pointer may refer to a later structure. So no type contains
/// itself, but one may be deep or widely shared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Void,
    Half,
    Float,
    Double,
    Label,
    Metadata,
    Integer {
        bits: u32,
    },
    Pointer {
        pointee: TypeId,
        address_space: u32,
    },
    Array {
        element: TypeId,
        length: u64,
    },
    Vector {
        element: TypeId,
        length: u64,
    },
    /// See [`Types::list`] and [`Types::name`]. An opaque structure has no fields.
    Struct {
        name: Span,
        fields: Span,
    },
    Function {
        result: TypeId,
        parameters: Span,
    },
    /// A type of other targets.
    Other,
}

#[derive(Default)]
pub(crate) struct Types {
    types: Vec<Type>,
    lists: Vec<TypeId>,
    names: Vec<u8>,
    /// Pointee, address space and pointer, sorted.
    pointers: Vec<(TypeId, u32, TypeId)>,
    /// The structures without padding, sorted.
    packed: Vec<TypeId>,
    int32: Option<TypeId>,
}

impl std::ops::Index<TypeId> for Types {
    type Output = Type;

    #[inline]
    fn index(&self, id: TypeId) -> &Type {
        &self.types[id.0 as usize]
    }
}

impl Types {
    pub fn read(mut block: Block<'_>, record: &mut Record) -> Result<Self> {
        let mut table = Self {
            types: Vec::with_capacity(32),
            lists: Vec::with_capacity(64),
            names: Vec::with_capacity(256),
            pointers: Vec::with_capacity(16),
            packed: Vec::new(),
            int32: None,
        };
        let mut name = Span::default();
        let mut forward = Vec::new();
        while block.next_record(record)? {
            let own = TypeId(table.types.len() as u32);
            let ty = match TypeCode(record.code) {
                TypeCode::COUNT => continue,
                TypeCode::STRUCT_NAME => {
                    name = Span::push_text(&mut table.names, &record.operands);
                    continue;
                }
                TypeCode::VOID => Type::Void,
                TypeCode::HALF => Type::Half,
                TypeCode::FLOAT => Type::Float,
                TypeCode::DOUBLE => Type::Double,
                TypeCode::LABEL => Type::Label,
                TypeCode::METADATA => Type::Metadata,
                TypeCode::INTEGER => match record.first("an integer type")? {
                    [bits @ 1..0x80_0000] => Type::Integer { bits: bits as u32 },
                    [bits] => return Err(malformed!(record.bit, "an integer type cannot have {bits} bits")),
                },
                TypeCode::POINTER => {
                    let [pointee] = record.first("a pointer type")?;
                    if pointee >= own.0.into() {
                        forward.push((pointee, record.bit));
                    }
                    let pointee = TypeId(pointee as u32);
                    let address_space = record.operands.get(1).map_or(0, |&space| space as u32);
                    table.pointers.push((pointee, address_space, own));
                    Type::Pointer { pointee, address_space }
                }
                TypeCode::ARRAY => {
                    let [length, element] = record.first("an array type")?;
                    Type::Array { element: table.id(element, record.bit)?, length }
                }
                TypeCode::VECTOR => {
                    let [length, element] = record.first("a vector type")?;
                    Type::Vector { element: table.id(element, record.bit)?, length }
                }
                TypeCode::ANONYMOUS_STRUCT => Type::Struct { name: Span::default(), fields: table.push(record, 1)? },
                TypeCode::NAMED_STRUCT | TypeCode::OPAQUE => {
                    Type::Struct { name: std::mem::take(&mut name), fields: table.push(record, 1)? }
                }
                TypeCode::FUNCTION => {
                    let [_, result] = record.first("a function type")?;
                    Type::Function { result: table.id(result, record.bit)?, parameters: table.push(record, 2)? }
                }
                TypeCode::OLD_FUNCTION => {
                    let [_, _, result] = record.first("a function type")?;
                    Type::Function { result: table.id(result, record.bit)?, parameters: table.push(record, 3)? }
                }
                code if code.is_known() => Type::Other,
                TypeCode(code) => return Err(malformed!(record.bit, "LLVM 3.7 has no type with code {code}")),
            };
            if matches!((ty, record.operands.first()), (Type::Struct { .. }, Some(1))) {
                table.packed.push(own);
            }
            table.types.push(ty);
        }
        for (pointee, bit) in forward {
            if !matches!(table[table.id(pointee, bit)?], Type::Struct { .. }) {
                return Err(malformed!(bit, "a pointer refers to the later type {pointee}, which is no structure"));
            }
        }
        table.pointers.sort_unstable();
        table.int32 = table.types.iter().position(|&ty| ty == Type::Integer { bits: 32 }).map(|id| TypeId(id as u32));
        Ok(table)
    }

    fn push(&mut self, record: &Record, skip: usize) -> Result<Span> {
        let ids = record.operands.get(skip..).unwrap_or_default();
        if let Some(&highest) = ids.iter().max() {
            self.id(highest, record.bit)?;
        }
        Ok(Span::push(&mut self.lists, ids.iter().map(|&id| TypeId(id as u32))))
    }

    /// Checks an operand of the record at `bit`.
    #[inline]
    pub fn id(&self, operand: u64, bit: usize) -> Result<TypeId> {
        let count = self.types.len();
        if operand >= count as u64 {
            return Err(malformed!(bit, "type {operand} is used, but only {count} are defined"));
        }
        Ok(TypeId(operand as u32))
    }

    /// The type of the constants in a block that has not yet named one.
    pub fn int32(&self) -> Option<TypeId> {
        self.int32
    }

    /// Every type, in the order of their ids.
    pub fn all(&self) -> &[Type] {
        &self.types
    }

    /// A structure's fields or a function's parameters.
    #[inline]
    pub fn list(&self, span: Span) -> &[TypeId] {
        span.of(&self.lists)
    }

    pub fn name(&self, span: Span) -> NameRef<'_> {
        NameRef(span.of(&self.names))
    }

    /// Whether a structure's fields follow each other without padding.
    pub fn is_packed(&self, id: TypeId) -> bool {
        self.packed.binary_search(&id).is_ok()
    }

    /// The type of a pointer. DXC lists that of every global value, but Mesa does not, so it may have to be added.
    pub fn add_pointer(&mut self, pointee: TypeId, address_space: u32) -> TypeId {
        self.pointer_to(pointee, address_space).unwrap_or_else(|| {
            self.types.push(Type::Pointer { pointee, address_space });
            TypeId(self.types.len() as u32 - 1)
        })
    }

    /// The pointer type, if the table has it.
    pub fn pointer_to(&self, pointee: TypeId, address_space: u32) -> Option<TypeId> {
        let found = self.pointers.binary_search_by_key(&(pointee, address_space), |&(to, space, _)| (to, space));
        found.ok().map(|index| self.pointers[index].2)
    }
}
