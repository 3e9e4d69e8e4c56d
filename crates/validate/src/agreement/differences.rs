//! Finds the fields in which two models of one type differ.

use std::fmt::Write;

use dxschema_runtime::visit::{Fields, Symbolic, Value, Visit};

/// More differences than this in one part tell the reader nothing new.
const MAX_DIFFERENCES: usize = 16;

/// A field whose stored value is not the implied one.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Difference {
    /// Such as `inputs[2].columns`.
    pub path: String,
    pub stored: String,
    pub implied: String,
}

impl Difference {
    /// The list at the start of the path with the position in it, such as `("inputs", 2)`.
    pub fn row(&self) -> Option<(&str, usize)> {
        let (list, rest) = self.path.split_once('[')?;
        Some((list, rest.split_once(']')?.0.parse().ok()?))
    }
}

/// Where `stored` differs from `implied`, in field order. Layouts are not compared.
pub(super) fn differences(stored: &dyn Visit, implied: &dyn Visit) -> Vec<Difference> {
    let mut walk = Walk::default();
    walk.compare(stored, implied);
    walk.found
}

#[derive(Default)]
struct Walk {
    path: String,
    found: Vec<Difference>,
}

impl Walk {
    fn compare(&mut self, stored: &dyn Visit, implied: &dyn Visit) {
        match (stored.value(), implied.value()) {
            _ if self.found.len() >= MAX_DIFFERENCES => {}
            (Value::Record(stored), Value::Record(implied)) => self.records(stored, implied),
            (Value::Optional(Some(stored)), Value::Optional(Some(implied))) => self.compare(stored, implied),
            (Value::Variant(name, stored), Value::Variant(other, implied)) if name == other => {
                self.compare(stored, implied);
            }
            (Value::List(stored), Value::List(implied)) if stored.count() == implied.count() => {
                for at in 0..stored.count() {
                    self.below(format_args!("[{at}]"), stored.element(at), implied.element(at));
                }
            }
            _ if dxschema_runtime::visit::same(stored, implied) => {}
            _ => self.found.push(Difference { path: self.path.clone(), stored: show(stored), implied: show(implied) }),
        }
    }

    fn records(&mut self, stored: &dyn Fields, implied: &dyn Fields) {
        let dot = if self.path.is_empty() { "" } else { "." };
        for (at, field) in stored.fields().iter().enumerate().filter(|(_, field)| field.name != "layout") {
            self.below(format_args!("{dot}{}", field.name), stored.field(at), implied.field(at));
        }
    }

    fn below(&mut self, step: std::fmt::Arguments<'_>, stored: Option<&dyn Visit>, implied: Option<&dyn Visit>) {
        let Some((stored, implied)) = stored.zip(implied) else { return };
        let length = self.path.len();
        let _ = self.path.write_fmt(step);
        self.compare(stored, implied);
        self.path.truncate(length);
    }
}

/// A value in a few words, to follow the name of its field.
fn show(value: &dyn Visit) -> String {
    const MAX_BYTES: usize = 16;
    match value.value() {
        Value::Bool(value) => value.to_string(),
        Value::Integer(value) => value.to_string(),
        Value::Enum(value) => name_of(value, value.number()).unwrap_or_else(|| value.number().to_string()),
        Value::Flags(value) if value.number() == 0 => "none".to_owned(),
        Value::Flags(value) => {
            let bits = (0..u64::BITS).map(|bit| value.number() & (1 << bit)).filter(|&bit| bit != 0);
            bits.map(|bit| name_of(value, bit).unwrap_or_else(|| format!("{bit:#x}"))).collect::<Vec<_>>().join(" | ")
        }
        Value::Name(name) => format!("`{name}`"),
        Value::Bytes(bytes) if (1..=MAX_BYTES).contains(&bytes.len()) => format!("{bytes:02x?}"),
        Value::Bytes(bytes) => format!("of {} bytes", bytes.len()),
        Value::Optional(value) => value.map_or_else(|| "none".to_owned(), show),
        Value::List(list) => format!("of length {}", list.count()),
        Value::Variant(name, _) => format!("`{name}` data"),
        _ => "a value".to_owned(),
    }
}

fn name_of(value: &dyn Symbolic, number: u64) -> Option<String> {
    value.names().name_of(number).map(str::to_owned)
}
