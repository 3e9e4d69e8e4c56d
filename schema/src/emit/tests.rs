//! Emits a test per enum, record and part. Each states what the table says, and holds the generated code to it.

use proc_macro2::TokenStream;
use quote::quote;

use super::pretty::pretty;
use super::tokens::integer;
use super::{header, module_name};
use crate::ir::footprints::fixed_offsets;
use crate::ir::{Content, Declared, Enum, Items, Record, Role};
use crate::names::{self, ident};

pub fn file(items: &Items) -> String {
    let enums = items.enums.iter().filter(|of| of.extends.is_none()).map(|of| enum_test(items, of));
    let records = items.records.iter().filter_map(|record| record_test(items, record));
    header("the tables") + &pretty(quote!(use super::expect; #(#enums)* #(#records)*))
}

fn test(items: &Items, declared: &Declared, body: impl FnOnce(&TokenStream) -> TokenStream) -> TokenStream {
    let (module, name) = (ident(&module_name(&items.sources[declared.span.file].stem)), ident(&declared.rust));
    let (function, body) = (ident(&names::field_name(&declared.rust)), body(&quote!(#name)));
    quote!(#[test] fn #function() { use dxschema::#module::#name; #body })
}

fn enum_test(items: &Items, of: &Enum) -> TokenStream {
    test(items, &of.declared, |name| {
        let rows = of.own_rows().map(|row| {
            let (constant, text, value) = (ident(&row.declared.rust), &row.declared.name, integer(row.value));
            quote!((#name::#constant, #text, #value))
        });
        let columns = of.columns.iter().filter(|column| matches!(column.kind, crate::ir::ColumnKind::Name { .. })).map(
            |column| {
                let (to, from) = (ident(&column.declared.rust), ident(&format!("from_{}", column.declared.rust)));
                quote!(expect::names_lead_back(#name::values(), #name::#to, #name::#from);)
            },
        );
        quote!(expect::rows(&[#(#rows),*]); #(#columns)*)
    })
}

fn record_test(items: &Items, record: &Record) -> Option<TokenStream> {
    let function =
        if record.part().is_some() { quote!(part) } else { record.stands_alone().then(|| quote!(record))? };
    let numbers = record.fields.iter().zip(fixed_offsets(items, record)).filter_map(|(field, offset)| {
        let (Content::Plain(_), Role::Stored, None, false) =
            (&field.content, &field.role, field.block, field.is_conditional())
        else {
            return None;
        };
        let (name, offset, size) = (&field.declared.rust, offset?, field.stored_int()?.bytes);
        let (start, end) = (integer(offset), integer(offset + size));
        Some(quote!((#name, #start..#end)))
    });
    Some(test(items, &record.declared, |name| quote!(expect::#function::<#name>(&[#(#numbers),*]);)))
}
