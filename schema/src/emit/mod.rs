//! Turns checked items into text: Rust, C, tests and reference pages.

pub mod c;
mod code;
mod enums;
pub mod lock;
mod matrices;
mod operands;
mod pretty;
pub mod python;
mod records;
pub mod reference;
pub mod tests;
mod tokens;

use std::cell::RefCell;
use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;

use crate::ir::{Declared, Items, LANGUAGE_VERSION, Rule};
use crate::mistakes::printable;
use crate::names::{self, ident};
use crate::source::Source;
use pretty::{dense, dense_in_module, pretty, spaced};
use tokens::doc;

/// One generated Rust module.
pub struct Module<'s> {
    items: &'s Items,
    /// The files whose items it holds.
    files: BTreeSet<usize>,
    /// The path to the runtime, if the built-in items are there and not in sibling modules.
    runtime: Option<&'s syn::Path>,
    /// Items of sibling modules that the code names, as module and item.
    siblings: RefCell<BTreeSet<(String, String)>>,
    /// What the code takes from `support` because `no_std` has it in no prelude.
    from_support: RefCell<BTreeSet<&'static str>>,
    /// The formulas that the code calls, until they are emitted.
    formulas: RefCell<BTreeSet<usize>>,
}

impl<'s> Module<'s> {
    fn new(items: &'s Items, files: BTreeSet<usize>, runtime: Option<&'s syn::Path>) -> Self {
        let (siblings, from_support, formulas) = Default::default();
        Self { items, files, runtime, siblings, from_support, formulas }
    }

    fn holds(&self, declared: &Declared) -> bool {
        self.files.contains(&declared.span.file)
    }

    /// How this module names the item `rust` that stands beside `declared`.
    fn path_beside(&self, declared: &Declared, rust: &str) -> TokenStream {
        let name = ident(rust);
        let source = &self.items.sources[declared.span.file];
        let module = module_name(&source.stem);
        match self.runtime {
            _ if self.holds(declared) => {}
            // A full path, because the user's items may have the names of built-in ones.
            Some(runtime) if source.builtin => {
                let module = ident(&module);
                return quote!(#runtime::#module::#name);
            }
            _ => drop(self.siblings.borrow_mut().insert((module, rust.to_owned()))),
        }
        quote!(#name)
    }

    fn path(&self, declared: &Declared) -> TokenStream {
        self.path_beside(declared, &declared.rust)
    }

    /// The module's items, one at a time.
    fn each_item(&self) -> impl Iterator<Item = TokenStream> {
        let items = self.items;
        let enums = items.enums.iter().filter(|it| self.holds(&it.declared)).map(|it| self.enumeration(it));
        let operand_types = (0..items.operand_types.len()).filter(|&it| self.holds(&items.operand_types[it].declared));
        let matrices = items.matrices.iter().filter(|it| self.holds(&it.declared)).map(|it| self.matrix(it));
        let records = items.records.iter().filter(|it| self.holds(&it.declared)).map(|it| self.record(it));
        let mut emitted: BTreeSet<usize> = BTreeSet::new();
        // A formula may call further ones.
        let called = std::iter::from_fn(|| self.formulas.borrow_mut().pop_first());
        let formulas = called.filter(move |&it| emitted.insert(it)).filter_map(|it| self.formula(it));
        let rules = items.rules.iter().filter(|it| self.holds(&it.declared)).map(rule);
        let types = enums.chain(operand_types.map(|it| self.operand_type(it))).chain(matrices).chain(records);
        types.chain(formulas).chain(rules)
    }

    /// The module's items as `format` gives them, after the imports that they need. `support` is the path of that module.
    fn text(&self, support: &TokenStream, format: fn(TokenStream) -> String) -> String {
        let items: String = self.each_item().map(format).collect();
        if items.is_empty() { items } else { format(self.imports(support, &items)) + &items }
    }

    /// What the items that have been made, whose text is `code`, need to import.
    fn imports(&self, support: &TokenStream, code: &str) -> TokenStream {
        let siblings = self.siblings.take();
        let siblings = siblings.iter().map(|(module, item)| {
            let (module, item) = (ident(module), ident(item));
            quote!(use super::#module::#item;)
        });
        let from_support = self.from_support.take().into_iter().map(ident);
        let module = (code.contains("support::") || code.contains("support ::")).then(|| quote!(use #support;));
        quote!(#(#siblings)* #module #(use #support::#from_support;)*)
    }
}

fn rule(rule: &Rule) -> TokenStream {
    let Declared { name: id, rust, .. } = &rule.declared;
    let (name, attribute, summary) = (ident(rust), doc(&rule.declared), tokens::one_line(&rule.declared.doc));
    let constructor = if rule.is_warning { quote!(warning) } else { quote!(error) };
    let dxv = rule.dxv.as_ref().map(|name| quote!(.with_dxv(#name)));
    let unreachable = rule.unreachable.as_deref().map(tokens::one_line).map(|why| quote!(.with_unreachable(#why)));
    quote!(#attribute pub const #name: support::Rule = support::Rule::#constructor(#id, #summary) #dxv #unreachable;)
}

/// The name of the module made from the file `stem`.
pub fn module_name(stem: &str) -> String {
    let plain: String = stem.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' }).collect();
    names::field_name(&if names::is_identifier(&plain) { plain } else { format!("schema_{plain}") })
}

fn header(from: &str) -> String {
    format!("// @generated by dxschema from {} (schema version {LANGUAGE_VERSION}). Do not edit.\n\n", printable(from))
}

/// All of a user's items as Rust that can stand anywhere: in a file of its own, in `include!`, or in a macro's place.
pub fn standalone(items: &Items, runtime: &syn::Path) -> TokenStream {
    let module = Module::new(items, items.files(false).into_iter().collect(), Some(runtime));
    let code: TokenStream = module.each_item().collect();
    let imports = (!code.is_empty()).then(|| module.imports(&quote!(#runtime::support), &code.to_string()));
    enclosed(items, &quote!(#imports #code))
}

fn enclosed(items: &Items, body: &TokenStream) -> TokenStream {
    let stem = &items.sources[0].stem;
    // A module of its own keeps the user's names out, and lets the code go partly unused.
    let name = ident(&module_name(&format!("{stem}_schema")));
    quote! {
        #[allow(dead_code, clippy::all, clippy::pedantic)]
        mod #name { #body }
        #[allow(unused_imports)]
        pub use self::#name::*;
    }
}

/// The same as text.
pub fn standalone_text(items: &Items, runtime: &syn::Path) -> String {
    let module = Module::new(items, items.files(false).into_iter().collect(), Some(runtime));
    let body = module.text(&quote!(#runtime::support), dense_in_module);
    let text = dense(enclosed(items, &TokenStream::new())).replacen("{}", &format!("{{\n{body}}}"), 1);
    header(&format!("{}.toml", items.sources[0].stem)) + &spaced(&text)
}

/// The name and text of the module for one file, which takes `support` and its siblings from its parent.
pub fn module(items: &Items, file: usize, runtime: &syn::Path) -> (String, String) {
    let Source { stem, builtin, .. } = &items.sources[file];
    let module = Module::new(items, BTreeSet::from([file]), (!builtin).then_some(runtime));
    let (lines, body) = (tokens::doc_lines(&items.file_docs[file], stem), module.text(&quote!(super::support), dense));
    let text = header(&format!("{stem}.toml")) + &spaced(&(dense(quote!(#(#![doc = #lines])*)) + &body));
    (format!("{}.rs", module_name(stem)), text)
}

/// The `mod.rs` of a user's folder of schemas, which has these modules.
pub fn folder_root<'n>(modules: impl Iterator<Item = &'n str>, runtime: &syn::Path) -> (String, String) {
    let modules = modules.map(ident);
    let root = quote! {
        #![doc = " A module per schema."]
        #![allow(dead_code, unused_imports, clippy::all, clippy::pedantic)]
        #(pub mod #modules;)*
        use #runtime::support;
    };
    ("mod.rs".to_owned(), header("a folder of schemas") + &pretty(root))
}

/// A file per built-in table, or per file of the user's, and the `mod.rs` that lists them.
pub fn modules(items: &Items, builtin: bool, runtime: &syn::Path) -> Vec<(String, String)> {
    let files = items.files(builtin);
    let mut outputs: Vec<(String, String)> = files.iter().map(|&file| module(items, file, runtime)).collect();
    let names = files.iter().map(|&file| ident(&module_name(&items.sources[file].stem)));
    let list = quote!(#(pub mod #names;)*);
    let parts = items.records.iter().filter(|record| record.part().is_some()).map(|part| {
        let (module, name) =
            (ident(&module_name(&items.sources[part.declared.span.file].stem)), ident(&part.declared.rust));
        quote!(support::PartSchema::of::<#module::#name>())
    });
    let parts = builtin.then(|| quote!(#[doc(hidden)] pub const PARTS: &[support::PartSchema] = &[#(#parts),*];));
    let rules = items.rules.iter().filter(|rule| files.contains(&rule.declared.span.file)).map(|rule| {
        let (module, name) =
            (ident(&module_name(&items.sources[rule.declared.span.file].stem)), ident(&rule.declared.rust));
        quote!(#module::#name)
    });
    let root = quote! {
            #![doc = " A module per table file."]
            #list
            use #runtime::support;
    #parts
            /// Every rule of these tables.
            pub const RULES: &[support::Rule] = &[#(#rules),*];
        };
    outputs.push(("mod.rs".to_owned(), header("the tables") + &pretty(root)));
    outputs
}
