//! `#[derive(ConstantBuffer)]` and `#[derive(Structured)]`.
//!
//! The expansion lists the fields and hands them to the runtime's `const fn`s, which make a *plan* of them for each
//! way in which the type may be laid out.

mod input;

use input::{Field, Input, Reading};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse_quote;

use super::option;

/// Expands `ConstantBuffer`, with a plan as a `cbuffer` and one as a struct, since DXC's rules for the two differ.
pub fn constant_buffer(item: &syn::DeriveInput) -> syn::Result<TokenStream> {
    let (input, list) = (input::read(item, input::CONSTANT_BUFFER)?, format_ident!("__DXSCHEMA_FIELDS"));
    let own = if input.as_struct { "Struct" } else { "Buffer" };
    let nested = input.fields.iter().all(|field| field.packoffset.is_none()).then_some("Struct");
    let expansion = Expansion::new(item, input, quote!(Value), list)?;
    let (plan, bytes, cbuffer) = (plan_name(own), bytes(), &expansion.cbuffer);
    let (store, load) = (expansion.store(&plan), expansion.load(&plan));
    let items = quote! {
        const LAYOUT: #cbuffer::Layout = Self::#plan.layout();
        #[inline(always)]
        fn store_buffer(&self, #bytes: &mut [::core::primitive::u8]) { #store }
        #[inline(always)]
        fn load_buffer(#bytes: &[::core::primitive::u8]) -> Self { #load }
    };
    Ok(expansion.finish(own, nested, quote!(BufferFields), quote!(ConstantBuffer), items))
}

/// Expands `Structured`.
pub fn structured(item: &syn::DeriveInput) -> syn::Result<TokenStream> {
    let (input, list) = (input::read(item, input::ELEMENT)?, format_ident!("__DXSCHEMA_ELEMENT_FIELDS"));
    let expansion = Expansion::new(item, input, quote!(support::ElementValue), list)?;
    let (plan, bytes, cbuffer) = (plan_name("Element"), bytes(), &expansion.cbuffer);
    let (store, load) = (expansion.store(&plan), expansion.load(&plan));
    let items = quote! {
        const ELEMENT_LAYOUT: #cbuffer::Layout = Self::#plan.layout();
        #[inline(always)]
        fn store_element(&self, #bytes: &mut [::core::primitive::u8]) { #store }
        #[inline(always)]
        fn load_element(#bytes: &[::core::primitive::u8]) -> Self { #load }
    };
    Ok(expansion.finish("Element", Some("Element"), quote!(ElementFields), quote!(Structured), items))
}

/// The constant that holds the plan for a variant of the runtime's `Form`.
fn plan_name(form: &str) -> Ident {
    format_ident!("__DXSCHEMA_{}", form.to_uppercase())
}

/// A constant of the same name would turn a parameter into a pattern, which hygiene does not prevent.
fn bytes() -> Ident {
    Ident::new("__dxschema_bytes", Span::mixed_site())
}

struct Expansion<'a> {
    ident: &'a Ident,
    /// With a bound on the type of each field.
    generics: syn::Generics,
    input: Input<'a>,
    runtime: syn::Path,
    /// The path to the runtime's module.
    cbuffer: TokenStream,
    /// The path to the trait that the fields implement.
    value: TokenStream,
    /// The constant that lists the fields.
    list: Ident,
}

impl<'a> Expansion<'a> {
    fn new(item: &'a syn::DeriveInput, input: Input<'a>, value: TokenStream, list: Ident) -> syn::Result<Self> {
        let (runtime, mut generics) = (super::runtime_path(&item.attrs)?, item.generics.clone());
        let (cbuffer, value) = (quote!(#runtime::cbuffer), quote!(#runtime::cbuffer::#value));
        if !generics.params.is_empty() {
            let bounds =
                input.fields.iter().map(|Field { ty, .. }| -> syn::WherePredicate { parse_quote!(#ty: #value) });
            generics.make_where_clause().predicates.extend(bounds);
        }
        Ok(Self { ident: &item.ident, generics, input, runtime, cbuffer, value, list })
    }

    fn is_generic(&self) -> bool {
        !self.generics.params.is_empty()
    }

    /// Implements the trait `derived` with `items`, for a type that has the form `own` alone and `nested` as a field.
    fn finish(
        &self,
        own: &str,
        nested: Option<&str>,
        fields_trait: TokenStream,
        derived: TokenStream,
        items: TokenStream,
    ) -> TokenStream {
        let Self { ident, generics, input, runtime, cbuffer, list, .. } = self;
        let (parameters, arguments, bounds) = generics.split_for_impl();
        let forms: Vec<&str> = [own].into_iter().chain(nested.filter(|nested| *nested != own)).collect();
        let (count, fields) = (input.fields.len(), input.fields.iter().map(|field| self.field(field)));
        let plans = forms.iter().map(|form| self.plan(form));
        let checks = input.fields.iter().enumerate().filter(|_| !self.is_generic()).map(|(index, field)| {
            let span = field.ident.span();
            let checks = forms.iter().map(|form| {
                let plan = plan_name(form);
                quote_spanned! {span=>
                    if let ::core::option::Option::Some(__dxschema_fault) = #ident::#plan.fault(#index) {
                        ::core::panic!("{}", __dxschema_fault);
                    }
                }
            });
            quote_spanned!(span=> const _: () = { #(#checks)* };)
        });
        let as_field = nested.map(|form| self.as_field(&plan_name(form)));
        let spans = input.fields.iter().map(|field| field.ident.span());
        let blame = super::blame::implement(runtime, fields_trait, ident, generics, spans);
        quote! {
            impl #parameters #ident #arguments #bounds {
                const #list: [#cbuffer::support::Field; #count] = [#(#fields),*];
                #(#plans)*
            }
            #(#checks)*
            #as_field
            #blame
            #[automatically_derived]
            impl #parameters #cbuffer::#derived for #ident #arguments #bounds { #items }
        }
    }

    /// Lets the type be a field of another.
    fn as_field(&self, plan: &Ident) -> TokenStream {
        let Self { ident, cbuffer, value, .. } = self;
        let (parameters, arguments, bounds) = self.generics.split_for_impl();
        let (bytes, store, load) = (bytes(), self.store(plan), self.load(plan));
        quote! {
            #[automatically_derived]
            impl #parameters #value for #ident #arguments #bounds {
                const TYPE: #cbuffer::Type = Self::#plan.ty();
                #[inline(always)]
                fn store(&self, _: #cbuffer::support::Steps<'_>, #bytes: &mut [::core::primitive::u8]) { #store }
                #[inline(always)]
                fn load(_: #cbuffer::support::Steps<'_>, #bytes: &[::core::primitive::u8]) -> Self { #load }
            }
        }
    }

    fn field(&self, field: &Field<'_>) -> TokenStream {
        let (Self { cbuffer, value, .. }, Field { ty, name, is_min16, is_base, may_misalign, .. }) = (self, field);
        let reading = match field.reading {
            None => quote!(Natural),
            Some(Reading::Array) => quote!(Array),
            Some(Reading::Vector) => quote!(Vector),
            Some(Reading::RowMajor) => quote!(Matrix(#cbuffer::Order::RowMajor)),
            Some(Reading::ColumnMajor) => quote!(Matrix(#cbuffer::Order::ColumnMajor)),
        };
        let (rust_name, packoffset, bit_width) =
            (field.ident.unraw().to_string(), option(field.packoffset), option(field.bit_width));
        quote! {
            #cbuffer::support::Field {
                name: #name,
                field: #rust_name,
                ty: <#ty as #value>::TYPE,
                reading: #cbuffer::support::Reading::#reading,
                is_min16: #is_min16,
                is_base: #is_base,
                packoffset: #packoffset,
                may_misalign: #may_misalign,
                bit_width: #bit_width,
            }
        }
    }

    fn plan(&self, form: &str) -> TokenStream {
        let (cbuffer, Input { name, has_16bit_types, .. }) = (&self.cbuffer, &self.input);
        let order = if self.input.is_row_major { quote!(RowMajor) } else { quote!(ColumnMajor) };
        let (constant, form, list) = (plan_name(form), format_ident!("{form}"), &self.list);
        let (count, checked) = (self.input.fields.len(), self.is_generic().then(|| quote!(.checked())));
        quote! {
            const #constant: &'static #cbuffer::support::Plan<#count> = &#cbuffer::support::Plan::new(
                #name,
                #cbuffer::Rules::new(#has_16bit_types, #cbuffer::Order::#order),
                #cbuffer::support::Form::#form,
                &Self::#list,
            ) #checked;
        }
    }

    fn store(&self, plan: &Ident) -> TokenStream {
        let (value, bytes) = (&self.value, bytes());
        let fields =
            self.input.fields.iter().enumerate().map(|(index, Field { ident, ty, bit_width, .. })| match bit_width {
                Some(_) => quote!(Self::#plan.store_bits::<#ty>(#index, self.#ident, #bytes);),
                None => quote! {
                    <#ty as #value>::store(&self.#ident, Self::#plan.steps(#index), Self::#plan.target(#index, #bytes));
                },
            });
        quote!(Self::#plan.clear_front(#bytes); #(#fields)*)
    }

    fn load(&self, plan: &Ident) -> TokenStream {
        let (value, bytes) = (&self.value, bytes());
        let fields =
            self.input.fields.iter().enumerate().map(|(index, Field { ident, ty, bit_width, .. })| match bit_width {
                Some(_) => quote!(#ident: Self::#plan.load_bits::<#ty>(#index, #bytes)),
                None => {
                    quote!(#ident: <#ty as #value>::load(Self::#plan.steps(#index), Self::#plan.source(#index, #bytes)))
                }
            });
        quote!(Self { #(#fields),* })
    }
}
