//! Linear algebra: how the shapes, scopes and layouts of an operation's matrices must agree.

use std::collections::BTreeMap;

use dxschema_dxil::TypeId;
use dxschema_dxil::dx::records::TargetType;
use dxschema_dxil::operation::{MATRIX_PREFIX, MatrixLayout, MatrixScope, MatrixUse, Operation};
use dxschema_runtime::components::ComponentType;
use dxschema_runtime::resources::{ResourceClass, ResourceKind};

use super::Invocation;
use super::handles::describe;
use crate::code::context::Code;
use crate::code::findings::one_of;
use crate::generated::code_calls::OPERAND_NOT_CONSTANT;
use crate::generated::code_instructions::VALUE_UNDEFINED;
use crate::generated::code_matrices::{self as rules, MatrixComponent};

/// The declared matrix types. Of several records for one type, the first counts.
pub(super) struct Matrices<'m>(BTreeMap<TypeId, &'m TargetType>);

impl<'m> Matrices<'m> {
    pub fn new(code: &Code<'m>) -> Self {
        Self(code.metadata.target_types.iter().rev().map(|matrix| (matrix.ty, matrix)).collect())
    }

    #[inline]
    pub fn of(&self, ty: TypeId) -> Option<&'m TargetType> {
        self.0.get(&ty).copied()
    }

    pub fn check(&self, it: Invocation<'_, '_>) {
        let (module, operation) = (it.module, it.call.operation);
        let type_of = |index: usize| module.type_of(it.call.arguments[index]);
        for (index, operand) in operation.operands().iter().enumerate() {
            if it.is_undef(index) {
                it.fault(VALUE_UNDEFINED, index, "is `undef`, but must have a value");
            }
            if it.type_name(type_of(index)).starts_with(MATRIX_PREFIX.as_bytes()) {
                self.declaration(it, type_of(index), || format!("`{}`", operand.name));
            }
        }
        let result = module.type_of(it.id);
        if module[result].name().is_some() {
            self.declaration(it, result, || "the result".into());
        }

        let operands = (0..it.call.arguments.len()).map_while(|index| self.of(type_of(index)));
        match (operation, self.of(result), &operands.collect::<Vec<_>>()[..]) {
            (Operation::LIN_ALG_MATRIX_MULTIPLY, Some(result), [left, right]) => product(it, result, left, right, None),
            (Operation::LIN_ALG_MATRIX_MULTIPLY_ACCUMULATE, Some(result), [left, right, addend]) => {
                product(it, result, left, right, Some(addend));
            }
            (Operation::LIN_ALG_MATRIX_ACCUMULATE, Some(result), [sum, addend]) => {
                if sum.ty != result.ty {
                    it.fault(
                        rules::MATRIX_SUM_TYPE,
                        0,
                        format!("must have the result's type, {}", it.findings.ty(result.ty)),
                    );
                }
                pair(it, result, 1, addend, false);
            }
            (Operation::LIN_ALG_COPY_CONVERT_MATRIX, Some(result), [source]) => {
                pair(it, result, 0, source, it.number(1) == Some(1))
            }
            (Operation::LIN_ALG_MAT_VEC_MUL | Operation::LIN_ALG_MAT_VEC_MUL_ADD, _, [matrix]) => {
                vector_product(it, matrix)
            }
            (Operation::LIN_ALG_MATRIX_LOAD_FROM_DESCRIPTOR, Some(result), _) => {
                layout(it, result);
                let is_plain = |class, kind| (class, kind) == (Some(ResourceClass::SRV), ResourceKind::RAW_BUFFER);
                if let Some(resource) = it.resource.filter(|resource| !is_plain(resource.class(), resource.kind()))
                    && MatrixScope(result.scope) == MatrixScope::THREAD
                {
                    it.fault(
                        rules::MATRIX_BUFFER_NOT_READ_ONLY,
                        0,
                        format!("is {}, but must be a `ByteAddressBuffer`", describe(resource)),
                    );
                }
            }
            (Operation::LIN_ALG_MATRIX_ACCUMULATE_TO_DESCRIPTOR, _, [matrix]) => layout(it, matrix),
            _ => {}
        }
    }

    fn declaration(&self, it: Invocation<'_, '_>, ty: TypeId, name: impl Fn() -> String) {
        let Some(matrix) = self.of(ty) else {
            return it.report(
                rules::MATRIX_UNDECLARED,
                format!("{} is {}, which `dx.targetTypes` lacks", name(), it.findings.ty(ty)),
            );
        };
        component(it, matrix.component_type, &name);
        let depth = match MatrixUse(matrix.usage) {
            MatrixUse::ACCUMULATOR => return,
            MatrixUse::A => matrix.columns,
            _ => matrix.rows,
        };
        let (least, most) = if MatrixScope(matrix.scope) == MatrixScope::THREAD_GROUP { (1, 1024) } else { (4, 128) };
        if !(least..=most).contains(&depth) {
            it.report(
                rules::MATRIX_DEPTH_OUT_OF_RANGE,
                format!("a product with {} sums over {depth}, but the limits are {least} and {most}", name()),
            );
        }
    }
}

fn component(it: Invocation<'_, '_>, ty: ComponentType, name: impl Fn() -> String) -> Option<MatrixComponent> {
    let component = Some(MatrixComponent(ty.0)).filter(|row| row.is_known());
    if component.is_none() {
        it.report(
            rules::MATRIX_COMPONENT_INVALID,
            format!("{} holds {ty}, but must hold {}", name(), one_of(MatrixComponent::values())),
        );
    }
    component
}

fn product(
    it: Invocation<'_, '_>,
    result: &TargetType,
    left: &TargetType,
    right: &TargetType,
    addend: Option<&TargetType>,
) {
    if let Some(other) = [left, right].into_iter().chain(addend).find(|other| other.scope != result.scope) {
        let rule = if addend.is_some() { rules::MATRIX_PRODUCT_SUM_SCOPES } else { rules::MATRIX_PRODUCT_SCOPES };
        it.report(
            rule,
            format!(
                "an operand has the scope {}, but the result {}",
                MatrixScope(other.scope),
                MatrixScope(result.scope)
            ),
        );
    }
    if left.columns != right.rows {
        it.fault(
            rules::MATRIX_PRODUCT_DEPTH,
            0,
            format!("has {} columns, but `matrixB` has {} rows", left.columns, right.rows),
        );
    }
    for (name, matrix) in [("the result", result)].into_iter().chain(addend.map(|addend| ("`matrixC`", addend))) {
        if (matrix.rows, matrix.columns) != (left.rows, right.columns) {
            let message = format!(
                "{name} is {}x{}, but the product is {}x{}",
                matrix.rows, matrix.columns, left.rows, right.columns
            );
            it.report(rules::MATRIX_PRODUCT_SHAPE, message);
        }
    }
}

/// An operand that goes into the result element by element.
fn pair(it: Invocation<'_, '_>, result: &TargetType, operand: usize, matrix: &TargetType, is_transposed: bool) {
    let describe = |(rows, columns, scope)| format!("{rows}x{columns} with the scope {}", MatrixScope(scope));
    let (rows, columns) = if is_transposed { (matrix.columns, matrix.rows) } else { (matrix.rows, matrix.columns) };
    let (given, wanted) = ((rows, columns, matrix.scope), (result.rows, result.columns, result.scope));
    if given != wanted {
        it.fault(
            rules::MATRIX_PAIR_MISMATCH,
            operand,
            format!("gives {}, but the result is {}", describe(given), describe(wanted)),
        );
    }
}

/// The operands are the matrix, whether the result is signed, the vector, its component type, and perhaps a bias.
fn vector_product(it: Invocation<'_, '_>, matrix: &TargetType) {
    let module = it.module;
    let (result, rows, columns) = (module.type_of(it.id), matrix.rows, matrix.columns);
    let length = |ty: TypeId| module[ty].length().unwrap_or(0);
    if let Some(packed) = it.number(3).and_then(|ty| component(it, ComponentType(ty as u32), || "`inputVector`".into()))
    {
        let (given, wanted) = (length(module.type_of(it.call.arguments[2])), columns.div_ceil(packed.packed()));
        if given != u64::from(wanted) {
            it.fault(
                rules::MATRIX_INPUT_LENGTH,
                2,
                format!("has {given} components, but {columns} columns of {packed} take {wanted}"),
            );
        }
    }
    let bias = it.call.arguments.get(4).map(|&bias| module.type_of(bias));
    for (name, ty) in [("the result", result)].into_iter().chain(bias.map(|bias| ("`biasVector`", bias))) {
        if length(ty) != u64::from(rows) {
            it.report(
                rules::MATRIX_OUTPUT_LENGTH,
                format!("{name} has {} components, but the matrix has {rows} rows", length(ty)),
            );
        }
    }
    let scalar = module.scalar_type(result);
    if module[scalar].is_float() && it.number(1) == Some(0) {
        it.fault(rules::MATRIX_OUTPUT_UNSIGNED, 1, format!("must be true for a result of {}", it.findings.ty(scalar)));
    }
    if bias.is_some_and(|bias| module.scalar_type(bias) != scalar) {
        it.fault(rules::MATRIX_BIAS_TYPE, 4, format!("must hold {}, as the result does", it.findings.ty(scalar)));
    }
}

/// Of a matrix that is loaded from a buffer, or added to one.
fn layout(it: Invocation<'_, '_>, matrix: &TargetType) {
    let (operand, stride, scope) = (it.place_of("layout"), it.place_of("stride"), MatrixScope(matrix.scope));
    let Some(layout) = it.number(operand).map(|number| MatrixLayout(number as u32)) else { return };
    let suits = |layout: &&MatrixLayout| match scope {
        MatrixScope::WAVE | MatrixScope::THREAD_GROUP => layout.has_stride(),
        MatrixScope::THREAD if it.call.operation == Operation::LIN_ALG_MATRIX_ACCUMULATE_TO_DESCRIPTOR => {
            layout.for_outer_product()
        }
        _ => true,
    };
    if !suits(&&layout) {
        let choices = one_of(MatrixLayout::values().iter().filter(suits));
        it.fault(rules::MATRIX_LAYOUT_SCOPE, operand, format!("is {layout}, but the scope {scope} needs {choices}"));
    }
    if !layout.has_stride() && it.number(stride) != Some(0) {
        let rule = if it.number(stride).is_some() { rules::MATRIX_STRIDE_UNEXPECTED } else { OPERAND_NOT_CONSTANT };
        it.fault(rule, stride, format!("must be a constant 0 for the layout {layout}"));
    }
}
