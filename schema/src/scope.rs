//! Which item a name means in a file.

use std::collections::BTreeMap;

use crate::ir::{Declared, Int};
use crate::mistakes::{Mistakes, Span};
use crate::names::Namespace;
use crate::source::Source;

/// The names that no item may have, besides those of the integers.
const BUILT_IN_TYPES: [&str; 9] = ["f32", "f64", "tag", "cstr", "text", "bytes", "bool", "name", "version"];

/// An item, by its position among those of its kind.
#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    Enum(usize),
    Operand(usize),
    Matrix,
    Extension,
    Record(usize),
    Formula(usize),
}

/// Built-in items and a user's are kept apart, and the user's win, so that a new built-in item breaks no schema.
pub struct Scope<'t> {
    sources: &'t [Source],
    mistakes: &'t Mistakes,
    /// The user's, then the built-in.
    layers: [Layer; 2],
}

#[derive(Default)]
struct Layer {
    items: BTreeMap<String, (Item, Span)>,
    rust_names: Namespace,
}

impl<'t> Scope<'t> {
    pub fn new(sources: &'t [Source], mistakes: &'t Mistakes) -> Self {
        Self { sources, mistakes, layers: Default::default() }
    }

    fn layer(&mut self, span: Span) -> &mut Layer {
        &mut self.layers[usize::from(self.sources[span.file].builtin)]
    }

    /// Takes a name in the generated module for `declared`.
    pub fn claim(&mut self, rust: &str, declared: &Declared) -> bool {
        let mistakes = self.mistakes;
        self.layer(declared.span).rust_names.claim(rust, &declared.name, declared.span, mistakes)
    }

    /// Takes a second Rust name for an item that has just been declared, unless that was refused.
    pub fn claim_beside(&mut self, rust: &str, declared: &Declared) {
        if self.layer(declared.span).items.get(&declared.name).is_some_and(|(_, span)| *span == declared.span) {
            self.claim(rust, declared);
        }
    }

    /// Makes `item` known by its name.
    pub fn declare(&mut self, declared: &Declared, item: Item) {
        let Declared { name, span, .. } = declared;
        if Int::named(name).is_some() || BUILT_IN_TYPES.contains(&name.as_str()) {
            self.mistakes.report(*span, format!("`{name}` is a type of the language")).help("choose another name");
        } else if let Some(&(_, first)) = self.layer(*span).items.get(name) {
            self.mistakes.report(*span, format!("`{name}` is declared twice")).earlier(first);
        } else {
            self.claim(&declared.rust, declared);
            self.layer(*span).items.insert(name.clone(), (item, *span));
        }
    }

    /// The item that has this name, whether or not it is imported.
    pub fn peek(&self, name: &str) -> Option<Item> {
        self.layers.iter().find_map(|layer| layer.items.get(name)).map(|(item, _)| *item)
    }

    /// The item that `name` means at `span`. The items that `fit`, and `also`, are what could have stood there.
    pub fn find(&self, name: &str, span: Span, what: &str, fit: fn(&Item) -> bool, also: &[&str]) -> Option<Item> {
        let is_visible = |declared: &Span| self.sources[span.file].visible.contains(&declared.file);
        let layers = &self.layers[usize::from(self.sources[span.file].builtin)..];
        let mut candidates = layers.iter().filter_map(|layer| layer.items.get(name));
        if let Some((item, _)) = candidates.clone().find(|(_, declared)| is_visible(declared)) {
            return Some(*item);
        }
        if let Some((_, declared)) = candidates.next() {
            let help = format!("it is declared in {}; add that file to `import`", self.sources[declared.file].label);
            return self.mistakes.report(span, format!("`{name}` is not imported here")).help(help).none();
        }
        let known = layers.iter().flat_map(|layer| &layer.items);
        let known = known.filter(|(_, (item, declared))| fit(item) && is_visible(declared));
        self.mistakes.unknown(span, what, name, known.map(|(name, _)| name.as_str()).chain(also.iter().copied())).none()
    }

    /// The item that the type `name` means at `span`. A near miss among the language's `own` types would be another
    /// format, so they are all listed and none is suggested.
    pub fn find_type(&self, name: &str, span: Span, own: &[&str]) -> Option<Item> {
        let (before, is_declared) = (self.mistakes.count(), self.peek(name).is_some());
        let item = self.find(name, span, "type", |item| matches!(item, Item::Record(_) | Item::Enum(_)), &[]);
        if self.mistakes.count() > before && !is_declared {
            let own = own.join("`, `");
            let codec = "for any other, name a codec of your own in `with`";
            self.mistakes.latest().also(format!("the types of the language are `{own}`; {codec}"));
        }
        item
    }

    /// The enum or flag set that `name` means at `span`.
    pub fn find_enum(&self, name: &str, span: Span, what: &str, also: &[&str]) -> Option<usize> {
        match self.find(name, span, what, |item| matches!(item, Item::Enum(_)), also)? {
            Item::Enum(position) => Some(position),
            _ => self.mistakes.report(span, format!("`{name}` is no enum or flag set")).none(),
        }
    }
}
