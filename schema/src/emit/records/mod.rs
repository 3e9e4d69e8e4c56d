//! Emits records, parts, files and unions: a model, a view, and the functions between them and bytes.

mod arguments;
mod body;
mod codecs;
mod expressions;
mod own;
mod read;
mod rules;
pub(super) mod types;
mod write;

use proc_macro2::TokenStream;
use quote::quote;

use super::Module;
use super::tokens::{byte_string, hexadecimal, integer, tag};
use crate::ir::{Kind, Part, Record};
use crate::names::ident;

impl Module<'_> {
    pub(super) fn record(&self, record: &Record) -> TokenStream {
        let (name, view) = (ident(&record.declared.rust), ident(&record.view_name()));
        let types = if record.is_union() { self.union_types(record) } else { self.record_types(record) };
        let (params, pools) = (self.params_type(record), pools_type(record));
        let (min_size, is_fixed) = (integer(record.footprint.min), record.footprint.is_fixed);
        let functions = [self.read_function(record), self.own_function(record), self.write_function(record)];
        let rules = self.rules_function(record);
        let public_trait = match &record.kind {
            Kind::Part(part) => Some(part_impl(record, part)),
            Kind::File { fill, align } => Some(file_impl(record, *fill, *align)),
            _ => record.stands_alone().then(|| quote!(impl support::Record for #name {})),
        };
        quote! {
            #types
            #public_trait
            impl support::Codec for #name {
                type Model = Self;
                type View<'a> = #view<'a>;
                type Params = #params;
                type Pools = #pools;
                const MIN_SIZE: usize = #min_size;
                const IS_FIXED: bool = #is_fixed;
                #(#functions)*
                #rules
            }
        }
    }
}

fn pools_type(record: &Record) -> TokenStream {
    body::tuple(record.needs.pools.iter().filter(|_| !record.is_root()).map(|_| quote!(support::Pool)))
}

fn file_impl(record: &Record, fill: u8, align: usize) -> TokenStream {
    let name = ident(&record.declared.rust);
    let fill = (fill != 0).then(|| hexadecimal(fill.into())).map(|fill| quote!(const FILL: u8 = #fill;));
    let align = (align > 1).then(|| integer(align)).map(|align| quote!(const ALIGNMENT: usize = #align;));
    quote! {
        impl support::Record for #name {
            #fill
            #align
            fn file_layout(&self) -> Option<&support::Layout> { Some(&self.layout) }
            fn file_layout_mut(&mut self) -> Option<&mut support::Layout> { Some(&mut self.layout) }
        }
    }
}

fn part_impl(record: &Record, part: &Part) -> TokenStream {
    let (name, schema_name, tags) =
        (ident(&record.declared.rust), &record.declared.name, part.tags.iter().map(|(bytes, _)| tag(bytes)));
    let probes = part.probes.iter().map(|(under, (at, bytes), is_wanted)| {
        let (test, under, at, bytes) = (
            if *is_wanted { quote!(has) } else { quote!(lacks) },
            byte_string(under),
            integer(*at),
            byte_string(bytes),
        );
        quote!(support::Probe::#test(#under, #at, #bytes))
    });
    let probes = (!part.probes.is_empty()).then(|| quote!(const PROBES: &'static [support::Probe] = &[#(#probes),*];));
    let fills = part.fills.iter().map(|(under, fill)| {
        let (under, fill) = (tag(under), hexadecimal((*fill).into()));
        quote!((#under, #fill))
    });
    let fill = (!part.fills.is_empty()).then(|| quote!(const FILLS: &'static [(support::Tag, u8)] = &[#(#fills),*];));
    let checksums = record.needs.has_checksums.then(|| {
        quote!(
            const HAS_CHECKSUMS: bool = true;
        )
    });
    quote! {
        impl support::Part for #name {
            const NAME: &'static str = #schema_name;
            const TAGS: &'static [support::Tag] = &[#(#tags),*];
            #probes
            #checksums
            #fill
            fn layout(&self) -> &support::Layout { &self.layout }
            fn layout_mut(&mut self) -> &mut support::Layout { &mut self.layout }
        }
    }
}
