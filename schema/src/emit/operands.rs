//! Emits what rows say about their operands, and the models that hold them.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Module;
use super::tokens::{doc, doc_text, integer};
use crate::ir::{Cell, Column, ColumnKind, Enum, Model, Operand, OperandType, Piece, Row};
use crate::names::{self, ident};

impl Module<'_> {
    /// The struct that describes an operand, with the `const fn`s that rows build it with.
    pub(super) fn operand_type(&self, position: usize) -> TokenStream {
        let OperandType { declared, columns } = &self.items.operand_types[position];
        let (name, attribute) = (ident(&declared.rust), doc(declared));
        let fields = columns.iter().map(|column| {
            let (field, attribute, (ty, _)) =
                (ident(&column.declared.rust), doc(&column.declared), self.column_type(column));
            quote!(#attribute pub #field: #ty)
        });
        let typed = |column: &Column| {
            let (field, ty) = (ident(&column.declared.rust), self.cell_type(column.kind));
            quote!(#field: #ty)
        };
        let parameters = columns.iter().filter(|column| column.required).map(typed);
        let values = columns.iter().map(|column| {
            let (field, (_, absent)) = (ident(&column.declared.rust), self.column_type(column));
            if column.required { quote!(#field) } else { quote!(#field: #absent) }
        });
        let operands = || self.items.operands_of_type(position);
        let is_used = |index: usize| operands().any(|operand| operand.cells[index].is_some());
        let setters = columns.iter().enumerate().filter(|(index, column)| !column.required && is_used(*index));
        let setters = setters.map(|(_, column)| {
            let (method, field) = (setter(column), ident(&column.declared.rust));
            let (parameter, value) = match column.kind {
                ColumnKind::Bool => (None, quote!(true)),
                _ => (Some(typed(column)), column.wrap(quote!(#field))),
            };
            quote!(pub(super) const fn #method(mut self, #parameter) -> Self { self.#field = #value; self })
        });
        let builders = operands().next().map(|_| {
            quote! {
                impl #name {
                    pub(super) const fn new(name: &'static str #(, #parameters)*) -> Self { Self { name #(, #values)* } }
                    #(#setters)*
                }
            }
        });
        quote! {
            #attribute
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            #[non_exhaustive]
            pub struct #name {
                /// Its name in the schema.
                pub name: &'static str,
                #(#fields,)*
            }
            #builders
        }
    }

    pub(super) fn operand_list(&self, of: usize, operands: &[Operand]) -> TokenStream {
        let OperandType { declared, columns } = &self.items.operand_types[of];
        let path = self.path(declared);
        let operands = operands.iter().map(|operand| {
            let cells = || columns.iter().zip(&operand.cells);
            let required = cells().filter(|(column, _)| column.required).map(|(column, cell)| match cell {
                Some(cell) => self.cell(column.kind, cell),
                None => self.column_type(column).1,
            });
            let others = cells().filter(|(column, _)| !column.required).filter_map(|(column, cell)| {
                let (method, cell) = (setter(column), cell.as_ref()?);
                let value = (column.kind != ColumnKind::Bool).then(|| self.cell(column.kind, cell));
                Some(quote!(.#method(#value)))
            });
            let name = &operand.declared.name;
            quote!(#path::new(#name #(, #required)*) #(#others)*)
        });
        quote!(const { &[#(#operands),*] })
    }

    pub(super) fn template(&self, pieces: &[Piece], styles: Option<usize>) -> TokenStream {
        self.from_support.borrow_mut().insert("Piece");
        let pieces = pieces.iter().map(|piece| match piece {
            Piece::Text(text) => quote!(Piece::Text(#text)),
            Piece::Operand(position, style) => {
                let position = integer(*position);
                let style = styles.zip(*style).map(|(styles, style)| self.row(styles, style));
                let style = style.map_or(quote!(None), |style| quote!(Some(#style)));
                quote!(Piece::Operand(#position, #style))
            }
        });
        quote!(&[#(#pieces),*])
    }

    /// The enums that borrow an operand of any kind, for an enum that says what each kind holds.
    pub(super) fn borrowed_operands(&self, kinds: &Enum) -> Option<TokenStream> {
        kinds.holds_column()?;
        let [shared, unique] = kinds.borrowed_names().map(|name| ident(&name));
        let variants = |borrow: TokenStream| {
            let variants = kinds.own_rows().map(|row| {
                let (name, attribute) = (variant(row), doc(&row.declared));
                let held = held_type(kinds, row).map(|ty| quote!((#borrow #ty)));
                quote!(#attribute #name #held,)
            });
            variants.collect::<TokenStream>()
        };
        let (shared_variants, unique_variants) = (variants(quote!(&'a)), variants(quote!(&'a mut)));
        let [shared_doc, unique_doc] = ["read", "change"]
            .map(|verb| doc_text(&format!("An operand to {verb}, by its [`{}`].", kinds.declared.rust)));
        Some(quote! {
            #shared_doc
            #[derive(Clone, Copy, Debug, PartialEq)]
            #[non_exhaustive]
            pub enum #shared<'a> { #shared_variants }
            #unique_doc
            #[derive(Debug)]
            #[non_exhaustive]
            pub enum #unique<'a> { #unique_variants }
        })
    }

    pub(super) fn model(&self, of: &Enum, model: &Model) -> TokenStream {
        if model.has_structs { self.model_structs(of, model) } else { self.model_enum(of, model) }
    }

    /// A struct for each row with a field for each operand, and the trait through which one loop reads or writes them all.
    fn model_structs(&self, of: &Enum, model: &Model) -> TokenStream {
        let kinds = &self.items.enums[model.kinds];
        let (name, attribute, code) = (ident(&model.declared.rust), doc(&model.declared), ident(&of.declared.rust));
        let [shared, unique] = kinds.borrowed_names().map(|name| self.path_beside(&kinds.declared, &name));
        let structs = of.own_rows().map(|row| {
            let (own, constant, attribute) = (variant(row), ident(&row.declared.rust), doc(&row.declared));
            let derives = model.derives.iter().map(|name| ident(name));
            let fields = held_operands(row, model, kinds).into_iter().map(|(operand, ty)| {
                let (field, attribute) = (ident(&operand.declared.rust), doc(&operand.declared));
                quote!(#attribute pub #field: #ty)
            });
            let [read, change] = [(&shared, quote!(&)), (&unique, quote!(&mut))].map(|(borrowed, borrow)| {
                let arms = row.operands(model.column).iter().enumerate().map(|(index, operand)| {
                    let (index, field, kind) = (integer(index), ident(&operand.declared.rust), operand.kind(kinds));
                    let (value, kind) = (held_type(kinds, kind).map(|_| quote!((#borrow self.#field))), variant(kind));
                    quote!(#index => Some(#borrowed::#kind #value),)
                });
                arms.collect::<TokenStream>()
            });
            quote! {
                #attribute
                #[derive(Clone, Debug, Default, PartialEq #(, #derives)*)]
                #[non_exhaustive]
                pub struct #own { #(#fields,)* }

                impl #name for #own {
                    const CODE: #code = #code::#constant;
                    #[inline]
                    fn operand(&self, index: usize) -> Option<#shared<'_>> { match index { #read _ => None } }
                    #[inline]
                    fn operand_mut(&mut self, index: usize) -> Option<#unique<'_>> { match index { #change _ => None } }
                }
            }
        });
        quote! {
            #attribute
            pub trait #name: Default {
                /// Its row.
                const CODE: #code;
                /// The operand at this position in its row.
                fn operand(&self, index: usize) -> Option<#shared<'_>>;
                /// The operand at this position in its row, to change.
                fn operand_mut(&mut self, index: usize) -> Option<#unique<'_>>;
            }
            #(#structs)*
        }
    }

    /// The enum with a variant for each row and a field for each operand.
    fn model_enum(&self, of: &Enum, model: &Model) -> TokenStream {
        let kinds = &self.items.enums[model.kinds];
        let (name, attribute, code) = (ident(&model.declared.rust), doc(&model.declared), ident(&of.declared.rust));
        let derives = model.derives.iter().map(|name| ident(name));
        let [shared, unique] = kinds.borrowed_names().map(|name| self.path_beside(&kinds.declared, &name));
        let (mut variants, mut defaults, mut codes) = (Vec::new(), Vec::new(), Vec::new());
        for row in of.own_rows() {
            let (variant, constant, attribute) = (variant(row), ident(&row.declared.rust), doc(&row.declared));
            let held = held_operands(row, model, kinds);
            let fields = held.iter().map(|(operand, ty)| {
                let (field, attribute) = (ident(&operand.declared.rust), doc(&operand.declared));
                quote!(#attribute #field: #ty)
            });
            let names = held.iter().map(|(operand, _)| ident(&operand.declared.rust));
            let braced = |inside: TokenStream| (!held.is_empty()).then(|| quote!({ #inside }));
            let [fields, values, rest] =
                [quote!(#(#fields),*), quote!(#(#names: Default::default()),*), quote!(..)].map(braced);
            variants.push(quote!(#attribute #variant #fields));
            defaults.push(quote!(#code::#constant => Some(Self::#variant #values)));
            codes.push(quote!(Self::#variant #rest => #code::#constant));
        }
        let (read, change) = (operand_arms(of, model, kinds, &shared), operand_arms(of, model, kinds, &unique));
        let list = ident(&of.columns[model.column].declared.rust);
        let operand = self.path(&self.items.operand_types[model.operand_type].declared);
        quote! {
            #attribute
            #[derive(Clone, Debug, PartialEq #(, #derives)*)]
            #[non_exhaustive]
            pub enum #name { #(#variants,)* }

            impl #name {
                /// The variant for a row, with every operand at its default.
                pub fn new(code: #code) -> Option<Self> { match code { #(#defaults,)* _ => None } }
                /// Its row.
                pub const fn code(&self) -> #code { match *self { #(#codes,)* } }
                /// The operand at this position in its row.
                #[inline]
                pub fn operand(&self, index: usize) -> Option<#shared<'_>> { match (self, index) { #read _ => None } }
                /// The operand at this position in its row, to change.
                #[inline]
                pub fn operand_mut(&mut self, index: usize) -> Option<#unique<'_>> {
                    match (self, index) { #change _ => None }
                }
                /// Every operand, with what its row says about it.
                pub fn operands(&self) -> impl Iterator<Item = (&'static #operand, #shared<'_>)> {
                    self.code().#list().iter().zip((0..).map_while(|index| self.operand(index)))
                }
            }
        }
    }
}

/// The operands of `row` that hold something, with their Rust types.
fn held_operands<'r>(row: &'r Row, model: &Model, kinds: &Enum) -> Vec<(&'r Operand, TokenStream)> {
    let typed = |operand: &'r Operand| Some((operand, held_type(kinds, operand.kind(kinds))?));
    row.operands(model.column).iter().filter_map(typed).collect()
}

fn operand_arms(of: &Enum, model: &Model, kinds: &Enum, borrowed: &TokenStream) -> TokenStream {
    let mut arms = TokenStream::new();
    for row in of.own_rows() {
        for (index, operand) in row.operands(model.column).iter().enumerate() {
            let (own, index, field, kind) =
                (variant(row), integer(index), ident(&operand.declared.rust), operand.kind(kinds));
            let (bound, value) = held_type(kinds, kind).map(|_| (quote!(#field,), quote!((#field)))).unzip();
            let kind = variant(kind);
            arms.extend(quote!((Self::#own { #bound .. }, #index) => Some(#borrowed::#kind #value),));
        }
    }
    arms
}

fn variant(row: &Row) -> Ident {
    ident(&names::type_name(&row.declared.name))
}

fn setter(column: &Column) -> Ident {
    format_ident!("with_{}", column.declared.rust)
}

/// The Rust type that operands of the kind `row` hold, if they hold anything.
fn held_type(kinds: &Enum, row: &Row) -> Option<TokenStream> {
    match &row.cells[kinds.holds_column()?] {
        Some(Cell::Text(text)) => text.parse().ok(),
        _ => None,
    }
}
