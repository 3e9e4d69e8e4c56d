//! The types that memory may hold: in globals, in `alloca`s, and behind loads, stores and addresses.

use dxschema_dxil::operation::{MATRIX_PREFIX, OperandType};
use dxschema_dxil::verify::At;
use dxschema_dxil::{Linkage, Type, TypeId};
use dxschema_runtime::Rule;
use dxschema_runtime::shader_models::Capability;

use super::context::Code;
use crate::generated::code_functions as rules;
use dxschema_reflect::analysed::GROUP_SHARED;

/// Each type is looked at, and so reported, only where it first occurs.
pub(super) struct Types<'c, 'm> {
    code: &'c Code<'m>,
    /// For each type, whether it was seen on its own, and as a member.
    seen: Vec<[bool; 2]>,
}

impl<'c, 'm> Types<'c, 'm> {
    pub fn new(code: &'c Code<'m>) -> Self {
        Self { code, seen: vec![[false; 2]; code.module.types().len()] }
    }

    /// Those of the module's own variables. A resource's type describes it, and is never in memory.
    pub fn globals(&mut self) {
        let module = self.code.module;
        for global in module.globals().map(|id| &module[id]) {
            if global.address_space() == GROUP_SHARED
                || (global.address_space(), global.symbol.linkage) == (0, Linkage::INTERNAL)
            {
                self.check(At::Module, global.ty());
            }
        }
    }

    #[inline]
    pub fn check(&mut self, at: At, ty: TypeId) {
        if !self.seen[ty.index()][0] {
            self.visit(at, ty, false);
        }
    }

    fn visit(&mut self, at: At, whole: TypeId, is_member: bool) {
        if std::mem::replace(&mut self.seen[whole.index()][usize::from(is_member)], true) {
            return;
        }
        let (code, module) = (self.code, self.code.module);
        let report =
            |rule: Rule, problem: &str| code.findings.add(rule, at, format!("{} {problem}", code.findings.ty(whole)));
        let outer = module[whole].pointee().unwrap_or(whole);
        if outer != whole && (is_member || module[outer].is_pointer()) {
            return report(
                rules::TYPE_NESTED_POINTER,
                if is_member {
                    "is a pointer, which no struct can hold"
                } else {
                    "points to a pointer, but must point to data"
                },
            );
        }
        let ty = without_arrays(code, outer);
        if !is_member && ty != outer && module[outer].member(0) != Some(ty) {
            return report(rules::TYPE_NESTED_ARRAY, "must be flattened to one dimension");
        }
        match &module[ty] {
            Type::Struct { .. } | Type::Opaque { .. } if code.type_name(ty).starts_with(b"dx.") => {
                let name = code.type_name(ty);
                let is = |listed: OperandType| listed.struct_name().is_some_and(|own| own.as_bytes() == name);
                if !is(OperandType::HANDLE)
                    && !is(OperandType::HIT_OBJECT)
                    && !name.starts_with(MATRIX_PREFIX.as_bytes())
                {
                    if is_result(code, ty) {
                        report(
                            rules::RESULT_STRUCT_MISUSED,
                            "is the result of an operation, so only its fields can be kept",
                        );
                    }
                    report(rules::TYPE_NAME_RESERVED, "must have a name that does not start with `dx.`");
                }
            }
            Type::Struct { members, .. } => members.iter().for_each(|&member| self.visit(at, member, true)),
            Type::Opaque { .. }
            | Type::Half
            | Type::Float
            | Type::Double
            | Type::Integer { bits: 1 | 8 | 16 | 32 | 64 } => {}
            Type::Integer { .. } => report(rules::TYPE_INTEGER_WIDTH, "must have 1, 8, 16, 32 or 64 bits"),
            _ if code.is_library => {}
            Type::Vector { length: 2.., .. } if code.has(Capability::VECTORS.since()) => {}
            Type::Vector { length: 2.., .. } => {
                report(rules::TYPE_VECTOR, &format!("needs shader model {}", Capability::VECTORS.since()))
            }
            Type::Vector { .. } => report(rules::TYPE_VECTOR, "must be a scalar instead"),
            _ => report(rules::TYPE_UNSUPPORTED, "is not made of integers, halves, floats or doubles"),
        }
    }
}

/// The element of an array of any number of dimensions, or else the type itself.
#[inline]
pub(super) fn without_arrays(code: &Code<'_>, mut ty: TypeId) -> TypeId {
    while let Type::Array { element, .. } = code.module[ty] {
        ty = element;
    }
    ty
}

/// Whether a type is one of the structs that operations return.
pub(super) fn is_result(code: &Code<'_>, ty: TypeId) -> bool {
    let Type::Struct { members, .. } = &code.module[ty] else { return false };
    let holds_first = |family: OperandType| family.matches(code.module, ty, &members[..1], code.precision);
    let is_in_family = match members[..] {
        [first, _] if code.module.scalar_type(first) != first => holds_first(OperandType::LOADED_T),
        [_, _, _, _, _] => holds_first(OperandType::LOADED_T),
        _ => [2, 4, 8].contains(&members.len()) && holds_first(OperandType::ROW_OF_T),
    };
    is_in_family
        || str::from_utf8(code.type_name(ty))
            .ok()
            .and_then(OperandType::from_struct_name)
            .is_some_and(OperandType::is_result)
}
