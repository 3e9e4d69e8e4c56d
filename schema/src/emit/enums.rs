//! Emits enums and flag sets.

use proc_macro2::TokenStream;
use quote::quote;

use super::Module;
use super::tokens::{self, doc, doc_text, int_type, integer};
use crate::ir::{Cell, Column, ColumnKind, Conversion, Enum, FlagTest, Row};
use crate::names::ident;

struct Method {
    attribute: TokenStream,
    signature: TokenStream,
    body: TokenStream,
}

impl Module<'_> {
    pub(super) fn enumeration(&self, of: &Enum) -> TokenStream {
        if let Some(base) = of.extends {
            return self.extension(of, base);
        }
        let (name, attribute, repr) = (ident(&of.declared.rust), doc(&of.declared), int_type(of.repr));
        let constants = of.rows.iter().map(|row| constant(of, row));
        let values = of.own_rows().map(own_constant);
        let names = of.own_rows().map(|row| (row, &row.declared.name)).map(|(row, name)| (row, quote!(Some(#name))));
        let name_body = lookup(of, names.collect(), quote!(None));
        let aliases = of.rows.iter().filter(|row| row.alias_of.is_some()).map(|row| (&row.declared.name, row));
        let from_name = reverse_lookup("name", false, aliases.collect());
        let (borrowed, model) = (self.borrowed_operands(of), of.model.as_ref().map(|model| self.model(of, model)));
        let columns = of
            .columns
            .iter()
            .enumerate()
            .filter(|(_, column)| column.kind != ColumnKind::Rust)
            .flat_map(|(position, column)| self.column(of, position, column))
            .map(|Method { attribute, signature, body }| quote!(#attribute pub const #signature { #body }));
        let numbering = of.numbered_as.filter(|_| !of.is_flags).map(|base| {
            let base = self.path(&self.items.enums[base].declared);
            quote!(impl From<#name> for #base { fn from(value: #name) -> Self { Self(value.0) } })
        });
        let conversions = of.conversions.iter().map(|conversion| self.conversion(of, conversion));
        let shared = if of.is_flags { quote!(flag_set) } else { quote!(enumeration) };
        let tag = of.has_tags().then(|| {
            quote! {
                impl From<#name> for support::Tag {
                    fn from(value: #name) -> Self { Self(value.0.to_le_bytes()) }
                }
                impl From<support::Tag> for #name {
                    fn from(tag: support::Tag) -> Self { Self(u32::from_le_bytes(tag.0)) }
                }
            }
        });
        quote! {
            #attribute
            #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub struct #name(pub #repr);

            impl #name {
                #(#constants)*
                /// Every value that has a name.
                pub const fn values() -> &'static [Self] { &[#(#values),*] }
                /// Its name in the schema.
                pub const fn name(self) -> Option<&'static str> { #name_body }
                /// The value that has this name in the schema.
                pub const fn from_name(name: &str) -> Option<Self> { #from_name }
                #(#columns)*
                #(#conversions)*
            }
            support::#shared!(#name, #repr);
            #tag
            #numbering
            #borrowed
            #model
        }
    }

    /// The trait that gives the enum `base` further columns.
    fn extension(&self, of: &Enum, base: usize) -> TokenStream {
        let (name, attribute) = (ident(&of.declared.rust), doc(&of.declared));
        let (base, rows) = (self.path(&self.items.enums[base].declared), of.rows.iter().map(own_constant));
        let methods: Vec<Method> =
            of.columns.iter().enumerate().flat_map(|(position, column)| self.column(of, position, column)).collect();
        let declared = methods.iter().map(|Method { attribute, signature, .. }| quote!(#attribute #signature;));
        let defined = methods.iter().map(|Method { signature, body, .. }| quote!(#signature { #body }));
        quote! {
            #attribute
            #[allow(dead_code)]
            pub trait #name: Copy + 'static {
                /// The values that have a row in this table.
                const ROWS: &'static [Self];
                #(#declared)*
            }

            impl #name for #base {
                const ROWS: &'static [Self] = &[#(#rows),*];
                #(#defined)*
            }
        }
    }

    /// The constant for a row of any enum or flag set.
    pub(super) fn row(&self, of: usize, row: usize) -> TokenStream {
        let of = &self.items.enums[of];
        let (path, name) = (self.path(&of.declared), ident(&of.rows[row].declared.rust));
        quote!(#path::#name)
    }

    /// The union of some rows of a flag set, usable in `const` code.
    pub(super) fn flags(&self, of: usize, rows: &[usize]) -> TokenStream {
        let path = self.path(&self.items.enums[of].declared);
        let rows = rows.iter().map(|&row| self.row(of, row));
        rows.reduce(|all, row| quote!(#all.union(#row))).unwrap_or_else(|| quote!(#path::empty()))
    }

    /// The type of a cell that is filled in.
    pub(super) fn cell_type(&self, kind: ColumnKind) -> TokenStream {
        let path = |of: usize| self.path(&self.items.enums[of].declared);
        let list = |element: TokenStream| quote!(&'static [#element]);
        match kind {
            ColumnKind::Name { .. } | ColumnKind::Text | ColumnKind::Rust => quote!(&'static str),
            ColumnKind::Int(int) => int_type(int),
            ColumnKind::Version => quote!(support::Version),
            ColumnKind::Rule => quote!(support::Rule),
            ColumnKind::Bool => quote!(bool),
            ColumnKind::Enum(of) | ColumnKind::Flags(of) => path(of),
            ColumnKind::EnumList(of) => list(path(of)),
            ColumnKind::Operands(of) => list(self.path(&self.items.operand_types[of].declared)),
            ColumnKind::Template { styles, .. } => {
                let style = styles.map(path).map(|style| quote!(<#style>));
                list(quote!(support::Piece #style))
            }
        }
    }

    /// The type that a column gives, and its value where nothing is filled in.
    pub(super) fn column_type(&self, column: &Column) -> (TokenStream, TokenStream) {
        let ty = self.cell_type(column.kind);
        let absent = match column.kind {
            _ if column.is_optional() => return (quote!(Option<#ty>), quote!(None)),
            ColumnKind::Bool => quote!(false),
            ColumnKind::Flags(of) => self.flags(of, &[]),
            ColumnKind::Text => quote!(""),
            ColumnKind::Int(_) => quote!(0),
            ColumnKind::Version => tokens::version((0, 0)),
            ColumnKind::Enum(_) => quote!(#ty(0)),
            _ => quote!(&[]),
        };
        (ty, absent)
    }

    /// The method that reads a column, and for a name the one that finds its row.
    fn column(&self, of: &Enum, position: usize, column: &Column) -> Vec<Method> {
        let (method, attribute) = (ident(&column.declared.rust), doc(&column.declared));
        let (result, mut fallback) = self.column_type(column);
        let value = |row: &Row| row.cells[position].as_ref().map(|cell| column.wrap(self.cell(column.kind, cell)));
        let mut arms: Vec<(&Row, TokenStream)> = of.own_rows().filter_map(|row| Some((row, value(row)?))).collect();
        if let ColumnKind::Name { inherits: true, .. } = column.kind {
            let differs =
                |row: &&Row| !matches!(&row.cells[position], Some(Cell::Text(name)) if *name == row.declared.name);
            let name = |row: &Row| value(row).unwrap_or(quote!(None));
            arms = of.own_rows().filter(differs).map(|row| (row, name(row))).collect();
            fallback = quote!(self.name());
        }
        let body = if column.kind == ColumnKind::Bool && !arms.is_empty() && !covers_all(of, arms.len()) {
            let rows = arms.iter().map(|(row, _)| own_constant(row));
            quote!(matches!(self, #(#rows)|*))
        } else {
            lookup(of, arms, fallback)
        };
        let reverse = if let ColumnKind::Name { ignore_case, .. } = column.kind {
            let aliases =
                of.rows.iter().filter(|row| row.alias_of.is_some()).filter_map(|row| match &row.cells[position] {
                    Some(Cell::Text(name)) => Some((name, row)),
                    _ => None,
                });
            let (rust, owner) = (&column.declared.rust, ident(&of.declared.rust));
            let body = match of.extends {
                // Another trait may have a method of the same name.
                Some(_) => {
                    let same = if ignore_case { quote!(any_case) } else { quote!(same_case) };
                    let is_named = quote!(<Self as #owner>::#method(row).is_some_and(|own| support::#same(own, name)));
                    quote!(<Self as #owner>::ROWS.iter().copied().find(|&row| #is_named))
                }
                None => reverse_lookup(rust, ignore_case, aliases.collect()),
            };
            let case = if ignore_case { ", in any letter case" } else { "" };
            let (attribute, method) =
                (doc_text(&format!("The value that has this `{rust}`{case}.")), ident(&format!("from_{rust}")));
            Some(Method { attribute, signature: quote!(fn #method(name: &str) -> Option<Self>), body })
        } else {
            None
        };
        [Method { attribute, signature: quote!(fn #method(self) -> #result), body }]
            .into_iter()
            .chain(reverse)
            .collect()
    }

    pub(super) fn cell(&self, kind: ColumnKind, cell: &Cell) -> TokenStream {
        match (cell, kind) {
            (Cell::True, _) => quote!(true),
            (Cell::Rows(rows), ColumnKind::Flags(of)) => self.flags(of, rows),
            (Cell::Rows(rows), ColumnKind::EnumList(of)) => {
                let rows = rows.iter().map(|&row| self.row(of, row));
                quote!(&[#(#rows),*])
            }
            (Cell::Rows(rows), ColumnKind::Enum(of)) => self.row(of, rows[0]),
            (Cell::Operands(operands), ColumnKind::Operands(of)) => self.operand_list(of, operands),
            (Cell::Template(pieces), ColumnKind::Template { styles, .. }) => self.template(pieces, styles),
            (Cell::Rows(_) | Cell::Operands(_) | Cell::Template(_), _) => unreachable!("a cell fits its column"),
            (Cell::Rule(rule), _) => self.path(&self.items.rules[*rule].declared),
            (Cell::Text(text), _) => quote!(#text),
            (Cell::Int(value), _) => integer(*value),
            (Cell::Version(version), _) => tokens::version(*version),
        }
    }

    fn conversion(&self, of: &Enum, conversion: &Conversion) -> TokenStream {
        let target = &self.items.enums[conversion.target].declared;
        let attribute =
            doc_text(&format!("The same flags as `{}`. Those that it has no bit for are left out.", target.rust));
        let (method, target) = (ident(&conversion.method), self.path(target));
        let steps = conversion.rows.iter().map(|(row, test)| {
            let (row, test) = (self.row(conversion.target, *row), flag_test(of, test, false));
            quote!(flags.set(#row, #test);)
        });
        let body = match conversion.rows[..] {
            [] => quote!(#target::empty()),
            _ => quote!(let mut flags = #target::empty(); #(#steps)* flags),
        };
        quote!(#attribute pub const fn #method(self) -> #target { #body })
    }
}

impl Column {
    /// A filled cell as the column gives it.
    pub(super) fn wrap(&self, value: TokenStream) -> TokenStream {
        if self.is_optional() { quote!(Some(#value)) } else { value }
    }
}

fn own_constant(row: &Row) -> TokenStream {
    let name = ident(&row.declared.rust);
    quote!(Self::#name)
}

fn constant(of: &Enum, row: &Row) -> TokenStream {
    let value = if let Some(target) = row.alias_of {
        own_constant(&of.rows[target])
    } else if of.is_flags {
        let bit = integer(row.value.trailing_zeros());
        quote!(Self(1 << #bit))
    } else if row.is_tag {
        let tag = tokens::byte_string(&row.value.to_le_bytes()[..4]);
        quote!(Self(u32::from_le_bytes(*#tag)))
    } else {
        let value = integer(row.value);
        quote!(Self(#value))
    };
    let (name, attribute) = (ident(&row.declared.rust), doc(&row.declared));
    quote!(#attribute pub const #name: Self = #value;)
}

/// Whether a match with this many rows needs no wildcard, and would be warned about one.
pub fn covers_all(of: &Enum, rows: usize) -> bool {
    rows as i128 > *of.repr.range().end()
}

/// A match on `self`, in which neighbouring rows with one answer share an arm.
fn lookup(of: &Enum, arms: Vec<(&Row, TokenStream)>, fallback: TokenStream) -> TokenStream {
    if arms.is_empty() {
        return fallback;
    }
    let wildcard = (!covers_all(of, arms.len())).then(|| quote!(_ => #fallback,));
    let arms = arms.chunk_by(|(_, left), (_, right)| left.to_string() == right.to_string()).map(|run| {
        let (rows, value) = (run.iter().map(|(row, _)| own_constant(row)), &run[0].1);
        quote!(#(#rows)|* => #value,)
    });
    quote!(match self { #(#arms)* #wildcard })
}

/// Finds the value whose `method` gives `name`, or that has it as one of `aliases`.
fn reverse_lookup(method: &str, ignore_case: bool, aliases: Vec<(&String, &Row)>) -> TokenStream {
    let (method, same) = (ident(method), if ignore_case { quote!(any_case) } else { quote!(same_case) });
    let aliases = aliases.into_iter().map(|(name, row)| {
        let row = own_constant(row);
        quote!(, (#name, #row))
    });
    quote!(support::find!(name, #method, #same #(#aliases)*))
}

fn flag_test(of: &Enum, test: &FlagTest, is_operand: bool) -> TokenStream {
    let operand = |test: &FlagTest| flag_test(of, test, true);
    let (left, operator, right) = match test {
        FlagTest::Set(row) => {
            let row = own_constant(&of.rows[*row]);
            return quote!(self.contains(#row));
        }
        FlagTest::Not(inner) => {
            let inner = operand(inner);
            return quote!(!#inner);
        }
        FlagTest::And(left, right) => (operand(left), quote!(&&), operand(right)),
        FlagTest::Or(left, right) => (operand(left), quote!(||), operand(right)),
    };
    if is_operand { quote!((#left #operator #right)) } else { quote!(#left #operator #right) }
}
