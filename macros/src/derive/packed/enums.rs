//! The implementation for an enum.

use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::attributes::{Keys, Position, repr_words};
use super::{Layout, Mistakes, Paths};

enum Variant<'a> {
    Named(&'a syn::Ident, &'a syn::Expr),
    /// It keeps every other number, in a field of this type.
    Other(&'a syn::Ident, &'a syn::Type),
}

pub fn layout(input: &syn::DeriveInput, data: &syn::DataEnum, paths: &Paths) -> syn::Result<Layout> {
    const REPRS: [&str; 8] = ["u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64"];
    let (name, Paths { packed, derived }) = (&input.ident, paths);
    let Some(repr) = repr_words(&input.attrs).find(|word| REPRS.iter().any(|repr| word == repr)) else {
        return Err(syn::Error::new(
            name.span(),
            "say how wide this enum is: add `#[repr(u8)]`, or up to `u64` or `i64`",
        ));
    };
    let repr = quote!(::core::primitive::#repr);

    let (mut names, mut numbers, mut other, mut mistakes) = (Vec::new(), Vec::new(), None, Mistakes::default());
    for declared in &data.variants {
        match mistakes.keep(variant(declared, other.is_some())) {
            Some(Variant::Named(name, number)) => {
                names.push(name);
                numbers.push(quote!(const { ::core::convert::identity::<#repr>(#number) as ::core::primitive::i128 }));
            }
            Some(Variant::Other(name, ty)) => other = Some((name, ty)),
            None => {}
        }
    }
    let (checks, from_other, other_arm) = match other {
        None => (quote!(), quote!(::core::option::Option::None), quote!()),
        Some((other, ty)) => {
            let marker = quote_spanned!(ty.span()=> ::core::marker::PhantomData::<#ty>);
            (
                quote!(let _: ::core::marker::PhantomData<#repr> = #marker;),
                quote!(<#ty as #derived::BitField>::from_number(__number).map(Self::#other)),
                quote!(Self::#other(__number) => <#ty as #derived::BitField>::to_number(__number),),
            )
        }
    };
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    mistakes.or(Layout {
        generics: input.generics.clone(),
        checks,
        size: quote!(<#repr as #packed>::SIZE),
        shape: quote!(#derived::Shape::Scalar),
        read: quote!(#derived::read_enum::<Self, #repr>(__reader)),
        write: quote!(#derived::write_enum::<Self, #repr>(self, __writer)),
        beside: quote! {
            #[automatically_derived]
            impl #parameters #derived::BitField for #name #arguments #bounds {
                const SIGNED: ::core::primitive::bool = <#repr as #derived::BitField>::SIGNED;
                const MOST_BITS: ::core::primitive::u32 = <#repr as #derived::BitField>::MOST_BITS;
                const FEWEST_BITS: ::core::primitive::u32 =
                    #derived::bits_for(&[#(#numbers),*], <#repr as #derived::BitField>::SIGNED);

                #[inline]
                fn from_number(__number: ::core::primitive::i128) -> ::core::option::Option<Self> {
                    #(if __number == #numbers {
                        return ::core::option::Option::Some(Self::#names {});
                    })*
                    #from_other
                }

                #[inline]
                fn to_number(&self) -> ::core::primitive::i128 {
                    match self {
                        #(Self::#names {} => #numbers,)*
                        #other_arm
                    }
                }
            }
        },
    })
}

fn variant(declared: &syn::Variant, has_other: bool) -> syn::Result<Variant<'_>> {
    let name = &declared.ident;
    let fail = |message: &str| Err(syn::Error::new(name.span(), message));
    let is_other = Keys::parse(&declared.attrs, Position::Variant)?.other.is_some();
    match (is_other, &declared.fields, &declared.discriminant) {
        (true, _, _) if has_other => fail("only one variant can be `other`"),
        (true, syn::Fields::Unnamed(fields), _) if fields.unnamed.len() == 1 => {
            Keys::parse(&fields.unnamed[0].attrs, Position::VariantField)?;
            Ok(Variant::Other(name, &fields.unnamed[0].ty))
        }
        (true, _, _) => {
            fail("the `other` variant keeps the number, so it has one field of the `repr` type: `Other(u8)`")
        }
        (false, fields, _) if !fields.is_empty() => fail("only a variant marked `#[packed(other)]` can have a field"),
        (false, _, None) => fail("give this variant its number, such as `= 1`, so that reordering cannot change it"),
        (false, _, Some((_, number))) => Ok(Variant::Named(name, number)),
    }
}
