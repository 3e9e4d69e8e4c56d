//! Compares two trees of named things, and says how they differ.

use std::collections::HashSet;

use dxschema_diagnostic::quoted;

use super::pairing::Pairing;

/// A binding, a member, a signature element or the like.
#[derive(Default)]
pub struct Item {
    /// What it is, such as `binding`.
    pub noun: &'static str,
    /// It may be empty.
    pub name: String,
    /// Where it is, such as `t0`. It may be empty.
    pub place: String,
    /// How a new name is reported, if not as a renaming.
    pub renaming: Option<&'static str>,
    pub properties: Vec<(String, String)>,
    pub children: Vec<Item>,
}

impl Item {
    pub fn new(noun: &'static str, name: impl Into<String>, place: impl Into<String>) -> Self {
        Self { noun, name: name.into(), place: place.into(), ..Self::default() }
    }

    /// Adds a property, if it has a value.
    pub fn with(mut self, key: &str, value: Option<impl ToString>) -> Self {
        self.properties.extend(value.map(|value| (key.to_owned(), value.to_string())));
        self
    }

    /// Adds a property that is either there or not.
    pub fn flag(self, key: &str, is_set: bool) -> Self {
        self.with(key, is_set.then_some(""))
    }

    pub fn keep_children_named_in(&mut self, other: &Self) {
        let keys: HashSet<_> = other.children.iter().map(|child| &child.name).collect();
        self.children.retain(|child| keys.contains(&child.name));
    }

    fn label(&self) -> String {
        if self.name.is_empty() {
            format!("the {}{}", self.noun, self.at("at"))
        } else {
            format!("{} {}", self.noun, quoted(&self.name))
        }
    }

    /// Its place after a preposition, for a sentence whose label does not give it.
    fn located(&self, preposition: &str) -> String {
        if self.name.is_empty() { String::new() } else { self.at(preposition) }
    }

    fn at(&self, preposition: &str) -> String {
        if self.place.is_empty() { String::new() } else { format!(" {preposition} {}", self.place) }
    }
}

/// A sentence for each difference between the properties and the children of two items.
pub fn changes(old: &Item, new: &Item) -> Vec<String> {
    let mut out = Vec::new();
    inside("", old, new, &mut out);
    out
}

fn inside(context: &str, old: &Item, new: &Item, out: &mut Vec<String>) {
    let (before, after) = (&old.properties, &new.properties);
    let pairing = Pairing::new(before.len(), after.len()).by(before, after, |(key, _)| Some(key));
    let spaced = |value: &str| if value.is_empty() { String::new() } else { format!(" {value}") };
    for ((key, value), partner) in before.iter().zip(pairing.partners()) {
        match partner.map(|at| &after[at].1) {
            Some(other) if other == value => {}
            Some(other) => out.push(format!("{context}{key} changed from {value} to {other}")),
            None => out.push(format!("{context}{key}{} was removed", spaced(value))),
        }
    }
    out.extend(pairing.added().map(|at| format!("{context}{}{} was added", after[at].0, spaced(&after[at].1))));
    children(context, &old.children, &new.children, out);
}

fn children(context: &str, old: &[Item], new: &[Item], out: &mut Vec<String>) {
    let pairing = Pairing::new(old.len(), new.len())
        .by(old, new, |item| Some((item.noun, &item.name, &item.place)))
        .by(old, new, |item| (!item.name.is_empty()).then_some((item.noun, &item.name)))
        // Another name in the same place is a renaming only if all else is equal.
        .by(old, new, |item| Some((item.noun, &item.place, &item.properties)).filter(|_| !item.place.is_empty()))
        .by(old, new, |item| item.name.is_empty().then_some((item.noun, &item.properties)));
    for (item, partner) in old.iter().zip(pairing.partners()) {
        let Some(other) = partner.map(|at| &new[at]) else {
            out.push(format!("{context}{} was removed{}", item.label(), item.located("from")));
            continue;
        };
        if item.name != other.name {
            let verb = item.renaming.unwrap_or("was renamed to");
            out.push(format!("{context}{} {verb} {}", item.label(), quoted(&other.name)));
        }
        if item.place != other.place {
            out.push(format!("{context}{} moved{} to {}", item.label(), item.located("from"), other.place));
        }
        inside(&format!("{context}{}: ", other.label()), item, other, out);
    }
    out.extend(pairing.added().map(|at| format!("{context}{} was added{}", new[at].label(), new[at].located("at"))));
}
