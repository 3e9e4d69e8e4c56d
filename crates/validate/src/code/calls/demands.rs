//! The rules that the table of operations states as bounds or as a [`Demand`] on one operand.

use dxschema_diagnostic::one_of;
use dxschema_dxil::Value;
use dxschema_dxil::operation::{
    Check, Demand, MatrixScope, MatrixUse, NamedValue, OperandType, Purpose, ResourceProperties, ResourceTraits,
};
use dxschema_runtime::Rule;
use dxschema_runtime::resources::ResourceKind;

use super::Invocation;
use super::handles::{self, Handles};
use super::matrices::Matrices;
use crate::generated::RULES;
use crate::generated::code_calls::OPERAND_OUT_OF_RANGE;

/// Checks every operand and the result. Gives the resource that the call works on, if that is known.
#[inline]
pub(super) fn check(
    it: Invocation<'_, '_>,
    handles: &mut Handles,
    matrices: &Matrices<'_>,
) -> Option<ResourceProperties> {
    let operation = it.call.operation;
    let applies = |demand: &&Demand| {
        demand.since().is_none_or(|model| it.has(model)) && demand.before().is_none_or(|model| !it.has(model))
    };
    let mut worked_on = None;
    let is_handle = |ty| matches!(ty, OperandType::HANDLE | OperandType::NODE_HANDLE | OperandType::RECORD_HANDLE);
    let has_rules = |it: &NamedValue| is_handle(it.ty) || !it.demands.is_empty() || it.least.or(it.most).is_some();
    for operand in it.call.all_operands().filter(has_rules) {
        let value = operand.value;
        if is_handle(operand.ty) && operation.check() != Some(Check::ANNOTATION) {
            let Some(resource) = handles.operand(it, operand) else { continue };
            worked_on = worked_on.or(Some(resource).filter(|_| operand.purpose == Some(Purpose::RESOURCE)));
            for &demand in operand.demands.iter().filter(applies) {
                if let Err(problem) = of_resource(demand, resource) {
                    it.fault(rule(demand), operand, problem);
                }
            }
        } else {
            if (operand.least.is_some() || operand.most.is_some())
                && let Some(Err(problem)) =
                    it.number(operand).map(|it| of_integer(it, operand.least, operand.most, None))
            {
                it.fault(OPERAND_OUT_OF_RANGE, operand, problem);
            }
            for &demand in operand.demands.iter().filter(applies) {
                if let Err(problem) = of_value(it, demand, value).and_then(|()| of_matrix(it, demand, value, matrices))
                {
                    it.fault(rule(demand), operand, problem);
                }
            }
        }
    }
    for &demand in operation.result_demands() {
        if let Err(problem) = of_matrix(it, demand, it.id.into(), matrices) {
            it.report(rule(demand), format!("the result {problem}"));
        }
    }
    worked_on
}

#[cold]
fn rule(demand: Demand) -> Rule {
    *RULES.iter().find(|rule| rule.id == demand.rule()).expect("a test finds the rule of each demand")
}

fn of_value(it: Invocation<'_, '_>, demand: Demand, value: Value) -> Result<(), String> {
    let module = it.module;
    if let Some(number) = module.unsigned(value) {
        return of_integer(number, demand.least(), demand.most(), demand.multiple_of());
    }
    if demand.defined() && module.is_undef(value) {
        return Err("is `undef`, but must have a value".into());
    }
    if demand.integer() || demand.constant() && !value.is_constant() {
        return Err(format!("is {}, but must be a constant", it.findings.value(it.at(), value)));
    }
    let Some(number) = module.float(value) else { return Ok(()) };
    let bound = |hundredths: Option<i16>| hundredths.map(|hundredths| f32::from(hundredths) / 100.0);
    match (bound(demand.least_hundredths()), bound(demand.most_hundredths())) {
        _ if demand.finite() && number.is_infinite() => Err("is infinite, but must be finite".into()),
        (Some(least), _) if number < f64::from(least) => {
            Err(format!("is {}, but must be at least {least}", number as f32))
        }
        (_, Some(most)) if number > f64::from(most) => Err(format!("is {}, but must be at most {most}", number as f32)),
        _ => Ok(()),
    }
}

fn of_integer(number: u64, least: Option<u32>, most: Option<u32>, step: Option<u32>) -> Result<(), String> {
    let expected = match (least, most, step) {
        (Some(least), _, _) if number < u64::from(least) => format!("at least {least}"),
        (_, Some(most), _) if number > u64::from(most) => format!("at most {most}"),
        (_, _, Some(step)) if !number.is_multiple_of(step.into()) => format!("a multiple of {step}"),
        _ => return Ok(()),
    };
    Err(format!("is {number}, but must be {expected}"))
}

fn of_resource(demand: Demand, resource: ResourceProperties) -> Result<(), String> {
    let (kind, traits) = (resource.kind(), resource.traits());
    let element =
        Some(resource.component_type()).filter(|_| kind != ResourceKind::STRUCTURED_BUFFER).unwrap_or_default();
    let phrase = |traits: ResourceTraits| match (traits, kind) {
        (ResourceTraits::WRITABLE, _) => "be a UAV",
        (_, ResourceKind::SAMPLER) => "compare",
        _ => "have a counter",
    };
    let expected = if !resource.class().is_some_and(|class| allows(demand.classes(), class)) {
        format!("have the class {}", one_of(demand.classes()))
    } else if !allows(demand.kinds(), kind) {
        format!("be a {}", one_of(demand.kinds()))
    } else if !allows(demand.elements(), element) {
        format!("hold {}, not {element}", one_of(demand.elements()))
    } else if !traits.contains(demand.has()) {
        phrase(demand.has()).into()
    } else if traits.intersects(demand.lacks()) {
        format!("not {}", phrase(demand.lacks()))
    } else {
        return Ok(());
    };
    Err(format!("is {}, but must {expected}", handles::describe(resource)))
}

#[inline]
fn of_matrix(it: Invocation<'_, '_>, demand: Demand, value: Value, matrices: &Matrices<'_>) -> Result<(), String> {
    let Some(matrix) = matrices.of(it.module.type_of(value)) else { return Ok(()) };
    let (scope, usage) = (MatrixScope(matrix.scope), MatrixUse(matrix.usage));
    if !allows(demand.scopes(), scope) {
        Err(format!("has the scope {scope}, but needs {}", one_of(demand.scopes())))
    } else if !allows(demand.uses(), usage) {
        Err(format!("has the use {usage}, but needs {}", one_of(demand.uses())))
    } else {
        Ok(())
    }
}

/// An empty column demands nothing.
fn allows<T: PartialEq>(choices: &[T], found: T) -> bool {
    choices.is_empty() || choices.contains(&found)
}

#[cfg(test)]
mod tests {
    use dxschema_dxil::operation::Operation;

    use super::*;

    #[test]
    fn each_demand_has_a_rule_and_an_operation() {
        let of_operation = |operation: &Operation| {
            operation.operands().iter().flat_map(|operand| operand.demands).chain(operation.result_demands())
        };
        let used: Vec<_> = Operation::values().iter().flat_map(of_operation).collect();
        for demand in Demand::values() {
            assert!(rule(*demand).dxv.is_some() && used.contains(&demand), "{demand}");
        }
    }
}
