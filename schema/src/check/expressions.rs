//! Types every expression of the formulas and records, and finds the argument for each parameter.

use crate::draft::Draft;
use crate::expression::typing::{Owner, Typer, Usage};
use crate::ir::{
    Content, Ending, Expr, Extent, Field, Kind, Operation, Param, Place, Record, Requirement, Selector, Type,
};
use crate::syntax::Syntax;

/// Types each formula in turn, so that one can use only those before it.
pub fn type_formulas(draft: &mut Draft<'_>) {
    let mut order: Vec<usize> = (0..draft.items.formulas.len()).collect();
    // A file sees more files than any that it imports.
    order.sort_by_key(|&position| draft.sources[draft.items.formulas[position].declared.span.file].visible.len());
    for position in order {
        let formula = &draft.items.formulas[position];
        let typer = Typer { draft, owner: Owner::Formula(&formula.params) };
        let is_result = |result: &Type| matches!(result, Type::Int(_) | Type::Bool);
        let mut body = formula.body.clone();
        let typed = body.as_mut().and_then(|body| {
            replace(body, |it| typer.expect(typer.any(it, None)?, "an integer or a condition", is_result))
        });
        draft.items.formulas[position].body = typed.and(body);
    }
}

/// Replaces a written expression with its typed form.
fn replace(expr: &mut Expr, typed: impl FnOnce(&Syntax) -> Option<Expr>) -> Option<()> {
    if let Operation::Written(syntax) = &expr.operation {
        *expr = typed(syntax)?;
    }
    Some(())
}

/// Returns whether all went well.
pub fn type_record(draft: &mut Draft<'_>, position: usize) -> bool {
    let mut requirements = std::mem::take(&mut draft.items.records[position].requirements);
    let record = &draft.items.records[position];
    let mut fields = record.fields.clone();
    let typed_fields =
        fields.iter_mut().enumerate().filter_map(|(at, field)| type_field(draft, record, at, field)).count();
    let typer = Typer { draft, owner: Owner::Record(record, Usage::Rule) };
    requirements.iter_mut().for_each(|requirement| type_requirement(&typer, requirement));
    let record = &mut draft.items.records[position];
    (record.fields, record.requirements) = (fields, requirements);
    typed_fields == record.fields.len()
}

fn type_requirement(typer: &Typer<'_, '_>, requirement: &mut Requirement) {
    replace(&mut requirement.holds, |syntax| typer.condition(syntax));
    let can_be_shown = |value: &Type| !matches!(value, Type::Array(..) | Type::List | Type::Record(_));
    for shown in &mut requirement.message.1 {
        replace(shown, |syntax| typer.expect(typer.any(syntax, None)?, "a single value to show", can_be_shown));
    }
}

fn type_field(draft: &Draft<'_>, record: &Record, position: usize, field: &mut Field) -> Option<()> {
    let typer = |usage: Usage| Typer { draft, owner: Owner::Record(record, usage) };
    let layout = typer(Usage::Layout);
    let mut results: Vec<Option<()>> = Vec::new();
    let packing = field.packing.as_mut().and_then(|packing| packing.condition.as_mut());
    for condition in field.conditions.iter_mut().map(|(condition, _)| condition).chain(packing).chain(&mut field.order)
    {
        results.push(replace(condition, |syntax| layout.condition(syntax)));
    }
    let count_usage = if let Content::Lists(..) = field.content { Usage::EachList } else { Usage::Layout };
    for (extent, usage) in
        [(&mut field.size, Usage::Layout), (&mut field.count, count_usage), (&mut field.stride, Usage::Layout)]
    {
        if let Extent::Given(given) = extent {
            results.push(replace(given, |syntax| typer(usage).integer(syntax)));
        }
    }
    if let Some(Ending::Until(until)) = &mut field.ending {
        results.push(replace(until, |syntax| match typer(Usage::Until(position)).condition(syntax)? {
            until if until.has(|operation| matches!(operation, Operation::Latest)) => Some(until),
            until => layout.refuse(until.span, "an `until` must look at `it`, the element just read"),
        }));
    }
    if let Place::Offset(offset) = &mut field.place {
        let given = if let Extent::Given(given) = &mut offset.stored { Some(given) } else { None };
        let numbers = given.into_iter().chain(&mut offset.align).chain(&mut offset.base);
        results.extend(numbers.map(|number| replace(number, |syntax| layout.integer(syntax))));
    }
    results.extend(field.value.as_mut().map(|value| replace(value, |syntax| typer(Usage::Value).integer(syntax))));
    if let Some(held) = field.held_record().map(|held| &draft.items.records[held]) {
        if let (Some(select), Kind::Union { by }) = (&mut field.select, &held.kind) {
            let (by, has_tags) = (by.value(), matches!(*by, Selector::Enum(of) if draft.items.enums[of].has_tags()));
            let accepts = |value: &Type| {
                *value == by || by != Type::Tag && matches!(value, Type::Int(_)) || has_tags && *value == Type::Tag
            };
            results.push(replace(select, |syntax| {
                let select = layout.expect(layout.any(syntax, Some(&by))?, &layout.describe(&by), accepts)?;
                let is_swapped =
                    |it: &Operation| matches!(*it, Operation::Field(at) if record.fields[at].is_big_endian);
                if has_tags && matches!(select.result, Type::Int(_)) && select.has(is_swapped) {
                    return layout
                        .refuse(select.span, "a big-endian number holds four characters backwards; use a `tag`");
                }
                Some(select)
            }));
        }
        field.arguments =
            held.params.iter().map(|param| argument(&layout, record, field, param)).collect::<Option<_>>()?;
    }
    results.into_iter().collect()
}

/// What `record` passes for a parameter of the record that `field` holds.
fn argument(typer: &Typer<'_, '_>, record: &Record, field: &Field, param: &Param) -> Option<Expr> {
    let (rust, name, span) = (&param.declared.rust, &param.declared.name, field.declared.span);
    let mistakes = typer.draft.mistakes;
    let is_provider =
        |own: &Field| own.declared.rust == *rust && !matches!(own.content, Content::Word(_)) && !record.is_union();
    let argument = match (
        record.fields.iter().position(is_provider),
        record.params.iter().position(|own| own.declared.rust == *rust),
    ) {
        (Some(position), _) => typer.own_field(record, position, span)?,
        (None, Some(position)) => typer.param(record, position, span)?,
        (None, None) => {
            let message = format!(
                "`{}` needs the parameter `{name}`, and `{}` has no such field",
                field.declared.name, record.declared.name
            );
            return mistakes.report(span, message).earlier(param.declared.span).none();
        }
    };
    let stored = match &argument.result {
        Type::Int(int) => int.or(match argument.operation {
            Operation::Field(position) => record.fields[position].stored_int(),
            _ => None,
        }),
        // An enum is passed as its number if the field's own width fits.
        Type::Enum(of) => match argument.operation {
            Operation::Field(position) => record.fields[position].stored_int(),
            _ => None,
        }
        .or(Some(typer.draft.items.enums[*of].repr)),
        _ => None,
    };
    let fits = match (stored, &param.value) {
        (Some(from), Type::Int(Some(to))) => {
            to.range().contains(from.range().start()) && to.range().contains(from.range().end())
        }
        _ => argument.result == param.value,
    };
    if fits {
        return Some(argument);
    }
    let message = format!(
        "the parameter `{name}` is {}, and cannot take {}",
        typer.describe(&param.value),
        typer.describe(&argument.result)
    );
    let reported = mistakes.report(span, message).earlier(param.declared.span);
    if argument.result == Type::Int(None) { reported.help("give the field `computed = false`") } else { reported }
        .none()
}
