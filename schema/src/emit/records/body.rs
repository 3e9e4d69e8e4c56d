//! The state of one generated function: which locals it has bound, and which parameters it has used.

use std::cell::RefCell;
use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::emit::Module;
use crate::emit::code::{Code, Level};
use crate::emit::tokens::integer;
use crate::ir::{Content, Declared, Field, Record, Role, Sizes};
use crate::names::ident;

/// The names that generated functions use for themselves.
const OWN_NAMES: [&str; 13] =
    ["r", "w", "c", "d", "it", "latest", "sought", "model", "view", "context", "selector", "revision", "index"];
const OWN_SUFFIXES: [&str; 5] = ["_bits", "_mark", "_pool", "_revision", "_widest"];

/// What a function has in hand.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    /// A local per field read so far.
    Reading,
    /// The model.
    Model,
    /// The model and the writer.
    Writing,
}

pub struct Body<'m> {
    pub module: &'m Module<'m>,
    pub record: &'m Record,
    pub side: Side,
    /// Those of the record or formula.
    params: Vec<&'m Declared>,
    used_params: RefCell<BTreeSet<usize>>,
    /// Locals that are derived from the model, each after those that it needs.
    derived: RefCell<Vec<(Ident, TokenStream)>>,
}

/// The local variable for a field or parameter.
pub fn local(declared: &Declared) -> Ident {
    let name = &declared.rust;
    let is_taken = OWN_NAMES.contains(&name.as_str()) || OWN_SUFFIXES.iter().any(|suffix| name.ends_with(suffix));
    ident(&if is_taken { format!("{name}_") } else { name.clone() })
}

pub fn pool_local(name: &str) -> Ident {
    ident(&format!("{}_pool", crate::names::field_name(name).trim_end_matches('_')))
}

pub fn suffixed_local(declared: &Declared, suffix: &str) -> Ident {
    ident(&format!("{}_{suffix}", declared.rust.trim_end_matches('_')))
}

pub fn tuple(elements: impl IntoIterator<Item = impl quote::ToTokens>) -> TokenStream {
    let elements: Vec<_> = elements.into_iter().collect();
    if let [only] = &elements[..] { quote!((#only,)) } else { quote!((#(#elements),*)) }
}

pub fn size_list(sizes: &Sizes) -> TokenStream {
    let sizes = sizes.bytes.iter().copied().map(integer);
    quote!(&[#(#sizes),*])
}

impl<'m> Body<'m> {
    pub fn new(module: &'m Module<'m>, record: &'m Record, side: Side) -> Self {
        Self::with_params(module, record, side, record.params.iter().map(|param| &param.declared).collect())
    }

    pub fn with_params(module: &'m Module<'m>, record: &'m Record, side: Side, params: Vec<&'m Declared>) -> Self {
        Self { module, record, side, params, used_params: RefCell::default(), derived: RefCell::default() }
    }

    pub fn param(&self, position: usize) -> TokenStream {
        self.used_params.borrow_mut().insert(position);
        let name = local(self.params[position]);
        if self.record.part().is_some() { quote!(context.#name) } else { quote!(#name) }
    }

    /// A pattern per parameter, which binds it only if the function has used it.
    pub fn param_patterns(&self) -> Vec<TokenStream> {
        let pattern = |(position, declared): (usize, &&Declared)| {
            let name = local(declared);
            if self.used_params.borrow().contains(&position) { quote!(#name) } else { quote!(_) }
        };
        self.params.iter().enumerate().map(pattern).collect()
    }

    /// The function's parameter that holds the record's. Call this last.
    pub fn params_argument(&self, uses_selector: bool) -> TokenStream {
        let all = self.module.params_type(self.record);
        let selector = self.record.is_union().then(|| if uses_selector { quote!(selector) } else { quote!(_) });
        match self.record.part() {
            _ if self.used_params.borrow().is_empty() && !(uses_selector && selector.is_some()) => quote!(_: #all),
            Some(_) => quote!(context: #all),
            None => {
                let pattern = tuple(selector.into_iter().chain(self.param_patterns()));
                quote!(#pattern: #all)
            }
        }
    }

    /// The statements that bind the derived locals. Call this once the rest of the function is made.
    pub fn derived_locals(&self) -> TokenStream {
        self.derived.borrow().iter().map(|(name, value)| quote!(let #name = #value;)).collect()
    }

    fn derive(&self, name: Ident, value: impl FnOnce() -> TokenStream) -> TokenStream {
        if !self.derived.borrow().iter().any(|(bound, _)| *bound == name) {
            let value = value();
            self.derived.borrow_mut().push((name.clone(), value));
        }
        quote!(#name)
    }

    pub fn in_model(&self, field: &Field) -> TokenStream {
        let name = ident(&field.declared.rust);
        quote!(model.#name)
    }

    /// A field's value as a reader of the stored bytes sees it. With `is_in_value`, it depends on no `value`.
    pub fn field(&self, position: usize, is_in_value: bool) -> TokenStream {
        let field = &self.record.fields[position];
        let (name, stored) = (local(&field.declared), self.in_model(field));
        let when_stored = |value: TokenStream| match self.condition(field).map(|condition| condition.at(Level::Atom)) {
            Some(condition) => quote!(#condition.then_some(#value)),
            None => value,
        };
        match (&field.role, &field.value) {
            _ if self.side == Side::Reading => quote!(#name),
            (Role::Length(users), _) => self.derive(name, || self.largest(users, |user| self.length(user))),
            (Role::Stride(users), _) => self.derive(name, || self.largest(users, |user| self.widest(user))),
            (Role::Presence(user), _) => self.derive(name, || self.is_set(*user).unwrap_or_default()),
            (_, Some(value)) => self.derive(name, || {
                let value = self.expression(value, true).number(value).tokens;
                when_stored(quote!(#stored.map_or(#value, support::num)))
            }),
            // A field that is left out is stored as its default, and later fields must see that.
            _ if self.side == Side::Writing
                && !is_in_value
                && field.is_optional()
                && field.null.is_none()
                && field.is_copied() =>
            {
                self.derive(name, || when_stored(self.or_default(field)))
            }
            _ => stored,
        }
    }

    /// The value to store for a number or the like that may be left out.
    pub fn or_default(&self, field: &Field) -> TokenStream {
        let stored = self.in_model(field);
        match self.module.default_value(field) {
            Some(default) => quote!(#stored.unwrap_or(#default)),
            None => quote!(#stored.unwrap_or_default()),
        }
    }

    fn largest(&self, users: &[usize], measure: impl Fn(&Field) -> TokenStream) -> TokenStream {
        let measures = users.iter().map(|&user| measure(&self.record.fields[user]));
        measures.reduce(|largest, next| quote!(#largest.max(#next))).unwrap_or_default()
    }

    /// The count or size that `user` needs stored.
    fn length(&self, user: &Field) -> TokenStream {
        let stored = self.in_model(user);
        match (&user.content, user.is_optional()) {
            (Content::Cstr, false) => quote!(#stored.len().saturating_add(1)),
            (Content::Cstr, true) => quote!(#stored.as_ref().map_or(0, |it| it.len() + 1)),
            (_, false) => quote!(#stored.len()),
            (_, true) => quote!(#stored.as_ref().map_or(0, |it| it.len())),
        }
    }

    fn widest(&self, list: &Field) -> TokenStream {
        let (stored, codec, arguments) = (self.in_model(list), self.module.codec(list), self.arguments(list));
        quote!(support::widest::<#codec>(&#stored, #arguments))
    }

    /// The stride that a list will be written with. Measuring it writes every element, so that is done once.
    pub fn stride(&self, list: &Field) -> TokenStream {
        self.derive(suffixed_local(&list.declared, "widest"), || {
            let widest = self.widest(list);
            quote!(#widest.unwrap_or(0))
        })
    }

    /// The revision of a block, or else of the record.
    pub fn revision(&self, block: Option<usize>) -> TokenStream {
        let owner = block.map(|block| &self.record.fields[block]);
        let name = owner.map_or_else(|| ident("revision"), |block| suffixed_local(&block.declared, "revision"));
        let sizes = match owner.map(|block| &block.content) {
            Some(Content::Block(sizes)) => sizes.clone(),
            _ => self.record.growth.clone().unwrap_or_default(),
        };
        if self.side == Side::Reading {
            // Reading binds it where the block starts.
            return self.derive(name, TokenStream::new);
        }
        self.derive(name, || {
            let is_used = (1..sizes.bytes.len()).map(|revision| {
                let fields = self
                    .record
                    .fields
                    .iter()
                    .enumerate()
                    .filter(|(_, field)| field.block == block && field.since == revision);
                let signs = fields.filter_map(|(position, _)| self.is_set(position));
                quote!(#(#signs)||*)
            });
            let (needed, sizes) = (quote!(support::revision(&[#(#is_used),*])), size_list(&sizes));
            if block.is_none() && self.side == Side::Writing { quote!(#needed.max(w.revision(#sizes))) } else { needed }
        })
    }

    /// Whether a function that reads has used the local `name`.
    pub fn has_used(&self, name: &Ident) -> bool {
        self.derived.borrow().iter().any(|(bound, _)| bound == name)
    }

    /// Whether the model has a value for a field that is not always stored.
    pub fn is_set(&self, position: usize) -> Option<TokenStream> {
        let field = &self.record.fields[position];
        let stored = self.in_model(field);
        Some(match (&field.role, &field.content) {
            (Role::Length(_), _) => {
                let length = self.field(position, true);
                quote!(#length != 0)
            }
            (Role::Stored, Content::Lists(..)) => quote!(#stored.iter().any(|it| !it.is_empty())),
            (Role::Stored, Content::OtherBits { .. }) => quote!(#stored != 0),
            (Role::Stored, _) if field.is_collection() => quote!(!#stored.is_empty()),
            (Role::Stored, _) => quote!(#stored.is_some()),
            _ => return None,
        })
    }

    /// When a field is stored, unless it always is.
    pub fn condition(&self, field: &Field) -> Option<Code> {
        let since = (field.since > 0).then(|| {
            let (revision, since) = (self.revision(field.block), integer(field.since));
            Code::new(Level::Comparison, quote!(#revision >= #since))
        });
        let conditions =
            field.conditions.iter().map(|(condition, _)| self.expression(condition, false).plain(condition));
        conditions.chain(since).reduce(|all, next| Code::binary(all, "&&", next))
    }
}
