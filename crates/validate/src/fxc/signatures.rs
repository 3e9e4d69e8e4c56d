//! The signatures, on their own and against the program's declarations.

use std::collections::BTreeMap;

use dxschema_fxc::tables::{SlotKind, SystemName};
use dxschema_fxc::{Operation, Program};
use dxschema_runtime::Finding;
use dxschema_runtime::semantics::{SignatureKind, SystemValue};

use crate::generated::fxc_rules::{TOKENS_SIGNATURE_MISMATCH, TOKENS_SIGNATURE_MISSING};
use crate::generated::signature_rules::SIGNATURE_OVERLAP;
use dxschema_reflect::fxc::{DeclaredColumns, declared_columns};
use dxschema_reflect::reflect::{EntryPoint, Parameter};

pub(super) fn overlaps(rows: &[Parameter]) -> impl Iterator<Item = Finding> {
    let mut owners = BTreeMap::new();
    rows.iter().filter_map(move |row| {
        let register = row.register?;
        let claims = row.mask.iter().filter_map(|column| owners.insert((row.stream, register, column.0), row));
        let earlier = claims.last()?;
        Some(SIGNATURE_OVERLAP.finding(format!(
            "`{:.64}{}` and `{:.64}{}` share a component of register {register}",
            earlier.semantic, earlier.index, row.semantic, row.index
        )))
    })
}

/// The rows of a signature, by where they are.
struct Rows<'a> {
    title: &'static str,
    by_component: BTreeMap<(u32, u32, u8), &'a Parameter>,
    without_register: BTreeMap<SystemValue, &'a Parameter>,
}

impl<'a> Rows<'a> {
    fn new(title: &'static str, rows: &'a [Parameter]) -> Self {
        let mut own = Self { title, by_component: BTreeMap::new(), without_register: BTreeMap::new() };
        for row in rows {
            match row.register {
                Some(register) => {
                    own.by_component.extend(row.mask.iter().map(|bit| ((row.stream, register, bit.0), row)))
                }
                None => _ = own.without_register.insert(row.system_value, row),
            }
        }
        own
    }
}

pub(super) fn check_declarations(program: &Program, point: &EntryPoint) -> Vec<Finding> {
    let (inputs, outputs) = (Rows::new("input", &point.inputs), Rows::new("output", &point.outputs));
    let constants = Rows::new("patch constant", &point.patch_or_primitive);
    let lacking =
        |index, title| program.finding(TOKENS_SIGNATURE_MISSING, index, format!("the {title} signature lacks it"));
    let in_registers =
        declared_columns(program).filter_map(|DeclaredColumns { index, signature, stream, register, mask }| {
            let rows = match signature {
                SignatureKind::INPUT => &inputs,
                SignatureKind::OUTPUT => &outputs,
                _ => &constants,
            };
            let declared = program.instructions[index]
                .number(SlotKind::SYSTEM_NAME)
                .and_then(|name| SystemName(name).system_value());
            mask.iter().find_map(|bit| match rows.by_component.get(&(stream, register, bit.0)) {
                None => Some(lacking(index, rows.title)),
                Some(row) => declared.filter(|&declared| declared != row.system_value).map(|_| {
                    let Parameter { semantic, system_value, .. } = row;
                    let message = format!(
                        "the {} signature has `{semantic:.64}` there, with the system value {system_value}",
                        rows.title
                    );
                    program.finding(TOKENS_SIGNATURE_MISMATCH, index, message)
                }),
            })
        });
    let without_register = program.instructions.iter().enumerate().filter_map(|(index, instruction)| {
        let Operation::DclOutput { register } = &instruction.operation else { return None };
        (!outputs.without_register.contains_key(&register.file.system_value()?)).then(|| lacking(index, outputs.title))
    });
    in_registers.chain(without_register).collect()
}
