//! The implementation for a struct.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse_quote;
use syn::spanned::Spanned;

use super::attributes::repr_words;
use super::slots::{BitField, Extent, Field, Slot, slots};
use super::{Layout, Paths};

pub fn layout(input: &syn::DeriveInput, fields: &syn::Fields, paths: &Paths) -> syn::Result<Layout> {
    let Paths { packed, derived } = paths;
    let mut generics = input.generics.clone();
    let mut require = |ty: &syn::Type, bound: &TokenStream| {
        if mentions_parameter(ty.to_token_stream(), &input.generics) {
            generics.make_where_clause().predicates.push(parse_quote!(#ty: #bound));
        }
    };
    // A field of a `repr(packed)` struct may be unaligned, so it is copied before it is borrowed.
    let is_unaligned = repr_words(&input.attrs).any(|word| word == "packed");
    let borrow =
        |Field { member, .. }: &Field<'_>| if is_unaligned { quote!(&{ self.#member }) } else { quote!(&self.#member) };

    let (mut sizes, mut members, mut values) = (Vec::new(), Vec::new(), Vec::new());
    let (mut checks, mut read, mut write) = (quote!(), quote!(), quote!());
    for slot in slots(fields)? {
        let mut bind = |Field { member, .. }: &Field<'_>| {
            let variable = format_ident!("__field{}", values.len());
            values.push(quote!(#member: #variable));
            variable
        };
        let (name, stored) = match &slot {
            Slot::Whole(field) => {
                let (ty, variable, value) = (field.ty, bind(field), borrow(field));
                require(ty, packed);
                read.extend(quote!(let #variable = <#ty as #packed>::__read(__reader)?;));
                write.extend(quote!(<#ty as #packed>::__write(#value, __writer)?;));
                (&field.name, ty.to_token_stream())
            }
            Slot::Unit(unit) => {
                let (word, used) = (&unit.word.name, unit.used());
                let word = quote!(::core::primitive::#word);
                read.extend(quote!(let __unit = __reader.unit::<#word>(#used)?;));
                write.extend(quote!(let mut __unit = __writer.new_unit();));
                for bit_field @ BitField { field, shift, mask, .. } in &unit.fields {
                    let (name, ty, variable, value) = (&field.name, field.ty, bind(field), borrow(field));
                    let place = quote!(#derived::Place { name: #name, shift: #shift, mask: #mask });
                    require(ty, &quote!(#derived::BitField));
                    checks.extend(width_checks(bit_field, derived));
                    read.extend(quote!(let #variable = __unit.get::<#ty>(#place)?;));
                    write.extend(quote!(__unit.set::<#ty>(#place, #value)?;));
                }
                write.extend(quote!(__writer.unit::<#word>(__unit)?;));
                (&unit.fields[0].field.name, word)
            }
        };
        sizes.push(quote!(<#stored as #packed>::SIZE));
        members.push(quote!(#derived::Member(#name, <#stored as #packed>::SIZE, <#stored as #packed>::__SHAPE)));
    }
    Ok(Layout {
        generics,
        checks,
        size: quote!(0 #(+ #sizes)*),
        shape: quote!(#derived::Shape::Struct(&[#(#members),*])),
        read: quote!(#read ::core::result::Result::Ok(Self { #(#values),* })),
        write: quote!(#write ::core::result::Result::Ok(())),
        beside: quote!(),
    })
}

fn width_checks(bit_field: &BitField<'_>, derived: &TokenStream) -> TokenStream {
    let (Field { name, ty, .. }, width) = (&bit_field.field, bit_field.width());
    let refuse = |condition: TokenStream, message: String| {
        let panic = quote_spanned!(ty.span()=> ::core::panic!(#message));
        quote!(if #condition { #panic })
    };
    let mut checks = refuse(
        quote!(<#ty as #derived::BitField>::FEWEST_BITS > #width),
        format!("`{name}` has too few bits for the variants of its type"),
    );
    // A whole number may be wider than its type, as HLSL's four-byte `bool` is.
    if bit_field.extent != Extent::WholeWord {
        checks.extend(refuse(
            quote!(<#ty as #derived::BitField>::MOST_BITS < #width),
            format!("the type of `{name}` is too narrow for {width} bits"),
        ));
    }
    checks
}

/// Only such types need a bound. Any other is checked where it is used, which gives an error at the field.
fn mentions_parameter(tokens: TokenStream, generics: &syn::Generics) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(name) => generics.type_params().any(|parameter| parameter.ident == name),
        TokenTree::Group(group) => mentions_parameter(group.stream(), generics),
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}
