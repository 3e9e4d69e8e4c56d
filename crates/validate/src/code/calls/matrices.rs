//! Linear algebra: how the shapes, scopes and layouts of an operation's matrices must agree.

use std::collections::BTreeMap;

use dxschema_diagnostic::one_of;
use dxschema_dxil::dx::records::TargetType;
use dxschema_dxil::operation::{MATRIX_PREFIX, MatrixLayout, MatrixScope, MatrixUse, NamedValue, Operation, Purpose};
use dxschema_dxil::{TypeId, op};
use dxschema_runtime::components::ComponentType;
use dxschema_runtime::resources::{ResourceClass, ResourceKind};

use super::Invocation;
use super::handles::describe;
use crate::code::context::Code;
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
        let type_of = |operand: NamedValue| module.type_of(operand.value);
        for operand in it.call.all_operands() {
            if it.is_undef(operand) {
                it.fault(VALUE_UNDEFINED, operand, "is `undef`, but must have a value");
            }
            if it.type_name(type_of(operand)).starts_with(MATRIX_PREFIX.as_bytes()) {
                self.declaration(it, type_of(operand), || format!("`{}`", operand.name));
            }
        }
        let result = module.type_of(it.id);
        if module[result].name().is_some() {
            self.declaration(it, result, || "the result".into());
        }

        let operands = it.call.all_operands().map_while(|operand| Some((operand, self.of(type_of(operand))?)));
        match (operation, self.of(result), &operands.collect::<Vec<_>>()[..]) {
            (Operation::LIN_ALG_MATRIX_MULTIPLY, Some(result), &[left, (_, right)]) => {
                product(it, result, left, right, None)
            }
            (Operation::LIN_ALG_MATRIX_MULTIPLY_ACCUMULATE, Some(result), &[left, (_, right), (_, addend)]) => {
                product(it, result, left, right, Some(addend));
            }
            (Operation::LIN_ALG_MATRIX_ACCUMULATE, Some(result), &[(operand, sum), addend]) => {
                if sum.ty != result.ty {
                    it.fault(
                        rules::MATRIX_SUM_TYPE,
                        operand,
                        format!("must have the result's type, {}", it.findings.ty(result.ty)),
                    );
                }
                pair(it, result, addend, false);
            }
            (Operation::LIN_ALG_COPY_CONVERT_MATRIX, Some(result), &[source]) => {
                let transpose = it.call.view::<op::LinAlgCopyConvertMatrix>().map(|call| call.transpose);
                pair(it, result, source, transpose.and_then(|flag| module.unsigned(flag)) == Some(1));
            }
            (Operation::LIN_ALG_MAT_VEC_MUL | Operation::LIN_ALG_MAT_VEC_MUL_ADD, _, &[(_, matrix)]) => {
                vector_product(it, matrix)
            }
            (Operation::LIN_ALG_MATRIX_LOAD_FROM_DESCRIPTOR, Some(result), _) => {
                layout(it, result);
                let is_plain = |class, kind| (class, kind) == (Some(ResourceClass::SRV), ResourceKind::RAW_BUFFER);
                if let Some(resource) = it.resource.filter(|resource| !is_plain(resource.class(), resource.kind()))
                    && MatrixScope(result.scope) == MatrixScope::THREAD
                    && let Some(handle) = it.call.operand(Purpose::RESOURCE)
                {
                    it.fault(
                        rules::MATRIX_BUFFER_NOT_READ_ONLY,
                        handle,
                        format!("is {}, but must be a `ByteAddressBuffer`", describe(resource)),
                    );
                }
            }
            (Operation::LIN_ALG_MATRIX_ACCUMULATE_TO_DESCRIPTOR, _, &[(_, matrix)]) => layout(it, matrix),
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

fn component(it: Invocation<'_, '_>, ty: ComponentType, name: impl Fn() -> String) -> Option<ComponentType> {
    let component = Some(ty).filter(|ty| ty.packed().is_some());
    if component.is_none() {
        it.report(
            rules::MATRIX_COMPONENT_INVALID,
            format!("{} holds {ty}, but must hold {}", name(), one_of(ComponentType::ROWS)),
        );
    }
    component
}

fn product(
    it: Invocation<'_, '_>,
    result: &TargetType,
    (operand, left): (NamedValue, &TargetType),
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
            operand,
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
fn pair(
    it: Invocation<'_, '_>,
    result: &TargetType,
    (operand, matrix): (NamedValue, &TargetType),
    is_transposed: bool,
) {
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

fn vector_product(it: Invocation<'_, '_>, matrix: &TargetType) {
    let module = it.module;
    let (result, rows, columns) = (module.type_of(it.id), matrix.rows, matrix.columns);
    let length = |ty: TypeId| module[ty].length().unwrap_or(0);
    if let (Some(vector), Some((_, ty))) = (it.call.operand(Purpose::VECTOR), it.constant(Purpose::INTERPRETATION))
        && let Some(packed) = component(it, ComponentType(ty as u32), || format!("`{}`", vector.name))
    {
        let (given, wanted) = (length(module.type_of(vector.value)), columns.div_ceil(packed.packed().unwrap_or(1)));
        if given != u64::from(wanted) {
            it.fault(
                rules::MATRIX_INPUT_LENGTH,
                vector,
                format!("has {given} components, but {columns} columns of {packed} take {wanted}"),
            );
        }
    }
    let bias = it.call.operand(Purpose::ADDEND).map(|bias| (bias, module.type_of(bias.value)));
    for (name, ty) in [("the result", result)].into_iter().chain(bias.map(|(_, ty)| ("`biasVector`", ty))) {
        if length(ty) != u64::from(rows) {
            it.report(
                rules::MATRIX_OUTPUT_LENGTH,
                format!("{name} has {} components, but the matrix has {rows} rows", length(ty)),
            );
        }
    }
    let scalar = module.scalar_type(result);
    if module[scalar].is_float()
        && let Some((is_signed, 0)) = it.constant(Purpose::SIGNEDNESS)
    {
        it.fault(
            rules::MATRIX_OUTPUT_UNSIGNED,
            is_signed,
            format!("must be true for a result of {}", it.findings.ty(scalar)),
        );
    }
    if let Some((bias, _)) = bias.filter(|&(_, ty)| module.scalar_type(ty) != scalar) {
        it.fault(rules::MATRIX_BIAS_TYPE, bias, format!("must hold {}, as the result does", it.findings.ty(scalar)));
    }
}

/// Of a matrix that is loaded from a buffer, or added to one.
fn layout(it: Invocation<'_, '_>, matrix: &TargetType) {
    let (Some((operand, number)), Some(stride)) = (it.constant(Purpose::LAYOUT), it.call.operand(Purpose::STRIDE))
    else {
        return;
    };
    let (layout, scope) = (MatrixLayout(number as u32), MatrixScope(matrix.scope));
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
