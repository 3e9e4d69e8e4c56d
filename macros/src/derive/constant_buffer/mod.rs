//! `#[derive(ConstantBuffer)]`.
//!
//! The expansion lists the fields and hands them to the runtime's `const fn`s, which lay them out once as a
//! `cbuffer` and once as a struct. DXC's rules for the two differ.

mod input;

use input::{Field, Input, Reading};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse_quote;

/// Expands the derive.
pub fn expand(item: &syn::DeriveInput) -> syn::Result<TokenStream> {
    let runtime = super::runtime_path(&item.attrs)?;
    let expansion = Expansion { input: input::read(item)?, cbuffer: quote!(#runtime::cbuffer) };
    let Expansion { input, cbuffer } = &expansion;

    let (ident, is_generic) = (&item.ident, !item.generics.params.is_empty());
    let mut generics = item.generics.clone();
    if is_generic {
        let bounds =
            input.fields.iter().map(|Field { ty, .. }| -> syn::WherePredicate { parse_quote!(#ty: #cbuffer::Value) });
        generics.make_where_clause().predicates.extend(bounds);
    }
    let (parameters, arguments, bounds) = generics.split_for_impl();

    let as_struct = format_ident!("__DXSCHEMA_STRUCT");
    let as_buffer = if input.as_struct { as_struct.clone() } else { format_ident!("__DXSCHEMA_BUFFER") };
    let can_nest = input.fields.iter().all(|field| field.packoffset.is_none());
    let mut plans = vec![(&as_buffer, input.as_struct)];
    plans.extend((can_nest && !input.as_struct).then_some((&as_struct, true)));

    let (count, fields) = (input.fields.len(), input.fields.iter().map(|field| expansion.field(field)));
    let plan_constants = plans.iter().map(|&(name, as_struct)| expansion.plan(name, as_struct, is_generic));
    let checks = input.fields.iter().enumerate().filter(|_| !is_generic).map(|(index, field)| {
        let span = field.ident.span();
        let checks = plans.iter().map(|(plan, _)| {
            quote_spanned! {span=>
                if let ::core::option::Option::Some(__dxschema_fault) = #ident::#plan.fault(#index) {
                    ::core::panic!("{}", __dxschema_fault);
                }
            }
        });
        quote_spanned!(span=> const _: () = { #(#checks)* };)
    });

    let (bytes, slice) = (bytes(), quote!([::core::primitive::u8]));
    let value = can_nest.then(|| {
        let (store, load) = (expansion.store(&as_struct), expansion.load(&as_struct));
        quote! {
            #[automatically_derived]
            impl #parameters #cbuffer::Value for #ident #arguments #bounds {
                const TYPE: #cbuffer::Type = Self::#as_struct.ty();
                #[inline(always)]
                fn store(&self, _: #cbuffer::support::Steps<'_>, #bytes: &mut #slice) { #store }
                #[inline(always)]
                fn load(_: #cbuffer::support::Steps<'_>, #bytes: &#slice) -> Self { #load }
            }
        }
    });
    let (store, load) = (expansion.store(&as_buffer), expansion.load(&as_buffer));
    let spans = input.fields.iter().map(|field| field.ident.span());
    let blame = super::blame::implement(&runtime, quote!(BufferFields), ident, &generics, spans);
    Ok(quote! {
        impl #parameters #ident #arguments #bounds {
            const __DXSCHEMA_FIELDS: [#cbuffer::support::Field; #count] = [#(#fields),*];
            #(#plan_constants)*
        }
        #(#checks)*
        #value
        #blame
        #[automatically_derived]
        impl #parameters #cbuffer::ConstantBuffer for #ident #arguments #bounds {
            const LAYOUT: #cbuffer::Layout = Self::#as_buffer.layout();
            #[inline(always)]
            fn store_buffer(&self, #bytes: &mut #slice) { #store }
            #[inline(always)]
            fn load_buffer(#bytes: &#slice) -> Self { #load }
        }
    })
}

/// A constant of the same name would turn a parameter into a pattern, which hygiene does not prevent.
fn bytes() -> Ident {
    Ident::new("__dxschema_bytes", Span::mixed_site())
}

fn option(value: Option<u32>) -> TokenStream {
    value.map_or(quote!(::core::option::Option::None), |value| quote!(::core::option::Option::Some(#value)))
}

struct Expansion<'a> {
    input: Input<'a>,
    /// The path to the runtime's module.
    cbuffer: TokenStream,
}

impl Expansion<'_> {
    fn field(&self, field: &Field<'_>) -> TokenStream {
        let (cbuffer, Field { ty, name, is_min16, is_base, may_misalign, .. }) = (&self.cbuffer, field);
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
                ty: <#ty as #cbuffer::Value>::TYPE,
                reading: #cbuffer::support::Reading::#reading,
                is_min16: #is_min16,
                is_base: #is_base,
                packoffset: #packoffset,
                may_misalign: #may_misalign,
                bit_width: #bit_width,
            }
        }
    }

    fn plan(&self, constant: &Ident, as_struct: bool, is_generic: bool) -> TokenStream {
        let (cbuffer, Input { name, has_16bit_types, .. }) = (&self.cbuffer, &self.input);
        let order = if self.input.is_row_major { quote!(RowMajor) } else { quote!(ColumnMajor) };
        let (count, checked) = (self.input.fields.len(), is_generic.then(|| quote!(.checked())));
        quote! {
            const #constant: &'static #cbuffer::support::Plan<#count> = &#cbuffer::support::Plan::new(
                #name,
                #cbuffer::Rules::new(#has_16bit_types, #cbuffer::Order::#order),
                #as_struct,
                &Self::__DXSCHEMA_FIELDS,
            ) #checked;
        }
    }

    fn store(&self, plan: &Ident) -> TokenStream {
        let (cbuffer, bytes) = (&self.cbuffer, bytes());
        let fields = self.input.fields.iter().enumerate().map(|(index, Field { ident, ty, bit_width, .. })| match bit_width {
            Some(_) => quote!(Self::#plan.store_bits::<#ty>(#index, self.#ident, #bytes);),
            None => quote! {
                <#ty as #cbuffer::Value>::store(&self.#ident, Self::#plan.steps(#index), Self::#plan.target(#index, #bytes));
            },
        });
        quote!(Self::#plan.clear_front(#bytes); #(#fields)*)
    }

    fn load(&self, plan: &Ident) -> TokenStream {
        let (cbuffer, bytes) = (&self.cbuffer, bytes());
        let fields = self.input.fields.iter().enumerate().map(|(index, Field { ident, ty, bit_width, .. })| match bit_width {
            Some(_) => quote!(#ident: Self::#plan.load_bits::<#ty>(#index, #bytes)),
            None => quote!(#ident: <#ty as #cbuffer::Value>::load(Self::#plan.steps(#index), Self::#plan.source(#index, #bytes))),
        });
        quote!(Self { #(#fields),* })
    }
}
