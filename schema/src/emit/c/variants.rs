//! Finds the layouts of a record whose `if`s look only at its parameters, such as a signature element under each tag.

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};

use crate::ir::{Expr, Field, Function, Items, Operation, Param, Record, Type};

/// How many sets of arguments are tried, and how many steps each condition may take.
const MAX_TRIED: usize = 256;
const MAX_STEPS: usize = 256;

/// One layout of a record.
pub struct Variant {
    /// What to append to the record's name, for each set of arguments that is worth a name. Empty for the only layout.
    pub names: Vec<String>,
    /// For each field, whether it is stored, if the arguments settle that.
    pub is_stored: Vec<Option<bool>>,
}

/// A value of a parameter, and its name.
type Candidate = (i128, String);

/// For each part, and each record that a part of its own file holds, the tags that it is found under.
pub fn tags_by_record(items: &Items) -> HashMap<usize, Vec<[u8; 4]>> {
    let mut found: HashMap<usize, Vec<[u8; 4]>> = HashMap::new();
    for (position, record) in items.records.iter().enumerate() {
        let Some(part) = record.part() else { continue };
        let is_beside = |held: &usize| items.records[*held].declared.span.file == record.declared.span.file;
        for held in record.fields.iter().filter_map(Field::held_record).filter(is_beside).chain([position]) {
            found.entry(held).or_default().extend(part.tags.iter().take(MAX_TRIED).map(|(tag, _)| tag));
        }
    }
    found
}

/// The layouts of a record that is found under `tags`.
pub fn of(items: &Items, record: &Record, tags: &[[u8; 4]]) -> Vec<Variant> {
    let conditions = || record.fields.iter().flat_map(|field| &field.conditions).map(|(condition, _)| condition);
    let is_used =
        |param: usize| conditions().any(|it| it.has(|inner| matches!(inner, Operation::Param(at) if *at == param)));
    let mut literals = literals(items, conditions().collect());
    literals.tags.extend(tags.iter().map(|tag| &tag[..]));
    let candidates: Vec<Vec<Candidate>> = (0..record.params.len())
        .map(|param| {
            if is_used(param) { candidates(items, &record.params[param], &literals) } else { vec![(0, String::new())] }
        })
        .collect();
    let count = candidates.iter().fold(1, |count: usize, values| count.saturating_mul(values.len()));
    if !(1..=MAX_TRIED).contains(&count) {
        return vec![Variant { names: Vec::new(), is_stored: presence(items, record, &[]) }];
    }
    // Every tag or row gets a name, since one cannot tell its layout from that of another, as one can for a version.
    let names_all =
        (0..record.params.len()).all(|at| !is_used(at) || matches!(record.params[at].value, Type::Tag | Type::Enum(_)));
    let mut variants: Vec<Variant> = Vec::new();
    for mut rest in 0..count {
        let chosen = candidates.iter().map(|values| {
            let value = &values[rest % values.len()];
            rest /= values.len();
            value
        });
        let (arguments, names): (Vec<i128>, Vec<&str>) = chosen.map(|(value, name)| (*value, name.as_str())).unzip();
        let name = names.into_iter().filter(|name| !name.is_empty()).collect::<Vec<&str>>().join("_");
        let (name, is_stored) =
            (if name.is_empty() { "base".to_owned() } else { name }, presence(items, record, &arguments));
        match variants.iter_mut().find(|variant| variant.is_stored == is_stored) {
            Some(variant) => variant.names.extend(names_all.then_some(name)),
            None => variants.push(Variant { names: vec![name], is_stored }),
        }
    }
    if let [only] = &mut variants[..] {
        only.names.clear();
    }
    variants
}

struct Literals<'i> {
    integers: BTreeSet<i128>,
    tags: BTreeSet<&'i [u8]>,
}

/// Those in `expressions` and in the formulas that they call.
fn literals<'i>(items: &'i Items, mut expressions: Vec<&'i Expr>) -> Literals<'i> {
    let (mut integers, mut tags, mut formulas) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    while let Some(expression) = expressions.pop().filter(|_| formulas.len() < MAX_STEPS) {
        expression.walk(&mut |inner| match &inner.operation {
            // A version may be compared whole, as 0x501, and given as its two bytes.
            Operation::Integer(value) => integers.extend([*value, value + 1, value >> 8, value & 0xFF]),
            Operation::Text(text) if inner.result == Type::Tag => drop(tags.insert(text.as_bytes())),
            Operation::Formula(formula, _) if formulas.insert(*formula) => {
                expressions.extend(&items.formulas[*formula].body)
            }
            _ => {}
        });
    }
    Literals { integers, tags }
}

fn tag_number(tag: &[u8]) -> i128 {
    tag.iter().rev().fold(0, |number, &byte| number << 8 | i128::from(byte))
}

/// The values of a parameter that could each give another layout.
fn candidates(items: &Items, param: &Param, literals: &Literals<'_>) -> Vec<Candidate> {
    let (name, base) = (&param.declared.rust, (0, String::new()));
    match param.value {
        Type::Tag => {
            let name = |tag: &[u8]| match tag.iter().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit()) {
                true => tag.escape_ascii().to_string().to_lowercase(),
                false => format!("tag_{:08x}", tag_number(tag)),
            };
            literals.tags.iter().map(|tag| (tag_number(tag), name(tag))).chain([base]).collect()
        }
        Type::Enum(of) => {
            let rows = items.enums[of].own_rows().take(MAX_TRIED + 1);
            rows.map(|row| (row.value.into(), row.declared.rust.to_lowercase())).collect()
        }
        Type::Int(Some(int)) => {
            let values = literals.integers.iter().filter(|value| **value > 0 && int.range().contains(value));
            [base].into_iter().chain(values.map(|&value| (value, format!("{name}_{value}")))).collect()
        }
        _ => vec![base, (1, name.clone())],
    }
}

fn presence(items: &Items, record: &Record, arguments: &[i128]) -> Vec<Option<bool>> {
    let holds = |condition: &Expr| Evaluator { items, steps: Cell::new(0) }.value(condition, arguments, None);
    let all =
        |conditions: &[(Expr, String)]| conditions.iter().try_fold(true, |all, (it, _)| Some(all && holds(it)? != 0));
    record.fields.iter().map(|field| all(&field.conditions)).collect()
}

struct Evaluator<'i> {
    items: &'i Items,
    steps: Cell<usize>,
}

impl Evaluator<'_> {
    /// The value of an expression over parameters alone. `sought` is the value of the `in` around it.
    fn value(&self, expr: &Expr, arguments: &[i128], sought: Option<i128>) -> Option<i128> {
        (self.steps.replace(self.steps.get() + 1) < MAX_STEPS).then_some(())?;
        let value = |expr: &Expr| self.value(expr, arguments, sought);
        let row = |of: &Type, row: usize| match of {
            Type::Enum(of) => Some(i128::from(self.items.enums[*of].rows[row].value)),
            _ => None,
        };
        match &expr.operation {
            Operation::Integer(value) => Some(*value),
            Operation::Bool(value) => Some((*value).into()),
            Operation::Text(text) if expr.result == Type::Tag => Some(tag_number(text.as_bytes())),
            Operation::Row(position) => row(&expr.result, *position),
            Operation::Param(position) if !expr.is_optional => arguments.get(*position).copied(),
            Operation::Sought => sought,
            Operation::Function(Function::Number, operand) => value(operand),
            Operation::Not(operand) => Some((value(operand)? == 0).into()),
            Operation::Binary(operator, left, right) => binary(operator, value(left)?, value(right)?),
            Operation::Choice(operands) => value(&operands[if value(&operands[0])? != 0 { 1 } else { 2 }]),
            Operation::AnyOf(sought, comparisons) => {
                let sought = Some(value(sought)?);
                comparisons.iter().try_fold(0, |any, it| Some(any | self.value(it, arguments, sought)?))
            }
            Operation::Formula(formula, operands) => {
                let operands: Vec<i128> = operands.iter().map(value).collect::<Option<_>>()?;
                self.value(self.items.formulas[*formula].body.as_ref()?, &operands, None)
            }
            _ => None,
        }
    }
}

fn binary(operator: &str, left: i128, right: i128) -> Option<i128> {
    Some(match operator {
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "<" => (left < right).into(),
        "<=" => (left <= right).into(),
        ">" => (left > right).into(),
        ">=" => (left >= right).into(),
        "&&" | "&" => left & right,
        "||" | "|" => left | right,
        "+" => left.checked_add(right)?,
        "-" => left.checked_sub(right)?,
        "*" => left.checked_mul(right)?,
        _ => return None,
    })
}
