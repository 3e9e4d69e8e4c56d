//! Compares two models field by field, through the visitor.

use dxschema_diagnostic::quoted;
use dxschema_runtime::visit::{Sequence, Value, Visit, same};

use crate::model::{elements, fields};
use crate::words::{LONGEST_RUN, words};

/// Appends a sentence for each difference. `path` names the two values.
pub fn changes(path: &str, old: &dyn Visit, new: &dyn Visit, out: &mut Vec<String>) {
    match (old.value(), new.value()) {
        (Value::Optional(Some(old)), Value::Optional(Some(new))) => changes(path, old, new, out),
        (Value::Optional(None), Value::Optional(Some(new))) => out.push(format!("{path}{} was added", aside(new))),
        (Value::Optional(Some(old)), Value::Optional(None)) => out.push(format!("{path}{} was removed", aside(old))),
        (Value::Variant(before, old), Value::Variant(after, new)) if before == after => changes(path, old, new, out),
        (Value::Variant(before, _), Value::Variant(after, _)) => {
            out.push(format!("{path} changed from {before} to {after}"));
        }
        (Value::Record(old), Value::Record(new)) => {
            for ((field, old), (_, new)) in fields(old).zip(fields(new)) {
                let dot = if path.is_empty() { "" } else { "." };
                changes(&format!("{path}{dot}{}", field.name), old, new, out);
            }
        }
        (Value::List(before), Value::List(after)) if words(old).is_none() || words(new).is_none() => {
            lists(path, before, after, out);
        }
        _ if same(old, new) => {}
        (Value::Bytes(old), Value::Bytes(new)) if old.len().max(new.len()) > LONGEST_RUN => {
            out.push(format!("{path} {}", run(old, new)));
        }
        (Value::List(old), Value::List(new)) if old.count().max(new.count()) > LONGEST_RUN => {
            let first = elements(old).zip(elements(new)).take_while(|(old, new)| same(*old, *new)).count();
            out.push(format!("{path} {}", summary(old.count(), new.count(), first, "value")));
        }
        (Value::Name(old), Value::Name(new)) if old.as_bytes().contains(&b'\n') && new.as_bytes().contains(&b'\n') => {
            let common = old.as_bytes().iter().zip(new.as_bytes()).take_while(|(old, new)| old == new);
            out.push(format!(
                "{path} changed, first in line {}",
                1 + common.filter(|(byte, _)| **byte == b'\n').count()
            ));
        }
        _ => out.push(match (shown(old), shown(new)) {
            (Some(old), Some(new)) if old != new => format!("{path} changed from {old} to {new}"),
            _ => format!("{path} changed"),
        }),
    }
}

/// How two runs of bytes differ, as the end of a sentence.
pub fn run(old: &[u8], new: &[u8]) -> String {
    summary(old.len(), new.len(), old.iter().zip(new).take_while(|(old, new)| old == new).count(), "byte")
}

fn summary(old: usize, new: usize, first: usize, unit: &str) -> String {
    match old == new {
        true => format!("changed, first at {unit} {first} of {new}"),
        false => format!("changed, and went from {old} to {new} {unit}s"),
    }
}

/// Equal ends are set aside, so one insertion is one change.
fn lists(path: &str, old: &dyn Sequence, new: &dyn Sequence, out: &mut Vec<String>) {
    let (old, new): (Vec<_>, Vec<_>) = (elements(old).collect(), elements(new).collect());
    let kept = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| same(**old, **new)).count();
    let (old, new) = (&old[..old.len() - kept], &new[..new.len() - kept]);
    for index in 0..old.len().max(new.len()) {
        let path = format!("{path}[{index}]");
        match (old.get(index), new.get(index)) {
            (Some(old), Some(new)) => changes(&path, *old, *new, out),
            (Some(old), None) => out.push(format!("{path}{} was removed", aside(*old))),
            (None, new) => out.extend(new.map(|new| format!("{path}{} was added", aside(*new)))),
        }
    }
}

fn shown(value: &dyn Visit) -> Option<String> {
    match value.value() {
        Value::Name(name) if name.is_empty() => Some("nothing".to_owned()),
        Value::Name(_) => words(value).as_deref().map(quoted),
        _ => words(value).map(|text| if text == "-" { "nothing".to_owned() } else { text }),
    }
}

/// A value, or a record's name, in brackets.
fn aside(value: &dyn Visit) -> String {
    let name = match value.value() {
        Value::Record(record) => fields(record).find(|(field, _)| field.name == "name").map(|(_, name)| name),
        _ => Some(value),
    };
    name.and_then(shown).map(|text| format!(" ({text})")).unwrap_or_default()
}
