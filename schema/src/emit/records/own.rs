//! Emits `own`, which copies a view into a model.

use proc_macro2::TokenStream;
use quote::quote;

use super::body::{Body, Side, pool_local};
use super::types::{model_fields, variant_name, view_fields};
use crate::emit::Module;
use crate::emit::code::Code;
use crate::ir::{Content, Field, Place, Record};
use crate::names::ident;

impl Module<'_> {
    pub(super) fn own_function(&self, record: &Record) -> TokenStream {
        let (body, view_type) = (Body::new(self, record, Side::Model), ident(&record.view_name()));
        let statements = if record.is_union() {
            let arms = record.fields.iter().map(|field| {
                let (variant, value) = (variant_name(field), body.own_value(field, &quote!(it)));
                quote!(#view_type::#variant(it) => Self::#variant(#value),)
            });
            quote!(Ok(match view { #(#arms)* #view_type::Unknown(it) => Self::Unknown(d.bytes(it)?), }))
        } else {
            body.own_record()
        };
        let has_private = record.is_union()
            || record.fields.iter().any(|field| matches!(field.content, Content::Pool(_) | Content::Directory));
        let copies = |field: &Field| !field.is_copied() && !matches!(field.content, Content::Align(..));
        let view = if has_private || view_fields(record).next().is_some() { quote!(view) } else { quote!(_) };
        let decoder = if has_private || view_fields(record).any(copies) { quote!(d) } else { quote!(_) };
        quote!(fn own(#view: #view_type<'_>, #decoder: &mut support::Decoder) -> support::Result<Self> { #statements })
    }
}

impl Body<'_> {
    fn own_record(&self) -> TokenStream {
        let in_view = |field: &Field| {
            let name = ident(&field.declared.rust);
            quote!(view.#name)
        };
        let pools = self.record.fields.iter().filter(|field| matches!(field.content, Content::Pool(_))).map(|pool| {
            let (name, place) = (&pool.declared.name, pool_local(&pool.declared.name));
            quote!(d.pool(#name, view.#place);)
        });
        let fields = model_fields(self.record).map(|field| {
            let (name, value) = (ident(&field.declared.rust), self.own_value(field, &in_view(field)));
            quote!(#name: #value)
        });
        let model = quote!(Self { #(#fields),* });
        let values = self.record.fields.iter().filter_map(|field| {
            let (place, stored, value) = (self.in_model(field), in_view(field), field.value.as_ref()?);
            let (stored, right) =
                (if field.is_optional() { stored } else { quote!(Some(#stored)) }, self.expression(value, true));
            let differs = Code::binary(Code::atom(quote!(support::num(it))), "!=", right).tokens;
            Some(quote!(#place = #stored.filter(|&it| #differs);))
        });
        let (values, derived) = (values.collect::<TokenStream>(), self.derived_locals());
        if values.is_empty() {
            return quote!(#(#pools)* Ok(#model));
        }
        quote!(#(#pools)* let mut model = #model; #derived #values Ok(model))
    }

    fn own_value(&self, field: &Field, view: &TokenStream) -> TokenStream {
        let copy = |view: &TokenStream| match &field.content {
            Content::Text if field.packing.is_some() => quote!(d.compressed(#view).map(support::Name)),
            _ if field.packing.is_some() => quote!(d.compressed(#view)),
            _ if field.holds_file && field.is_optional() => quote!(d.file(#view).map(Box::new)),
            _ if field.holds_file => quote!(d.file(#view)),
            _ if field.is_lazy() && field.is_optional() => quote!(d.lazy(#view).map(Box::new)),
            _ if field.is_lazy() => quote!(d.lazy(#view)),
            Content::Record(_) => {
                let (codec, label) = (self.module.codec(field), &field.declared.rust);
                quote!(d.record::<#codec>(#label, #view))
            }
            Content::Cstr | Content::Text => quote!(d.name(#view)),
            Content::List(_) => quote!(d.list(#view)),
            Content::Lists(..) => quote!(d.lists(#view)),
            _ => quote!(d.bytes(#view)),
        };
        match field.content {
            _ if field.value.is_some() => quote!(None),
            _ if field.is_copied() => view.clone(),
            Content::Align(..) => quote!(#view.map(<[u8]>::to_vec)),
            Content::Layout => quote!(Default::default()),
            Content::OtherSections => {
                let known = self.record.fields.iter().filter_map(|field| {
                    let Place::Section(row) = field.place else { return None };
                    let (kind, name) = (self.section_kind(row), ident(&field.declared.rust));
                    Some(if field.is_conditional() {
                        quote!(view.#name.is_stored().then_some(#kind.0))
                    } else {
                        quote!(Some(#kind.0))
                    })
                });
                quote!(d.other_sections(view.directory, &[#(#known),*])?)
            }
            _ if field.is_optional() => {
                let copy = copy(&quote!(it));
                quote!(#view.map(|it| #copy).transpose()?)
            }
            _ => {
                let copy = copy(view);
                quote!(#copy?)
            }
        }
    }
}
