//! Emits what names a codec, a checksum or a byte order.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::body::{Body, local, suffixed_local};
use crate::emit::Module;
use crate::emit::tokens::integer;
use crate::ir::{Codec, Content, Covered, Field, Sum, Type};

impl Module<'_> {
    /// The module of the ready-made codecs. No built-in table uses it.
    pub(super) fn codecs(&self) -> TokenStream {
        let runtime = self.runtime;
        quote!(#runtime::codec)
    }

    fn codec_type(&self, codec: &Codec, is_big_endian: bool) -> TokenStream {
        let codecs = self.codecs();
        match codec {
            Codec::Leb128 => quote!(#codecs::Leb128),
            Codec::Int24 => quote!(#codecs::Int24<#is_big_endian>),
            Codec::Half => quote!(#codecs::Half<#is_big_endian>),
            Codec::Zlib => quote!(#codecs::Zlib),
            Codec::Deflate => quote!(#codecs::Deflate),
            Codec::Utf16 => quote!(#codecs::Utf16<#is_big_endian>),
            Codec::Own(path, _) => path.parse().unwrap_or_default(),
        }
    }

    /// The type that reads and writes a number through a codec.
    pub(super) fn coded(&self, number: &Type, codec: &Codec, is_big_endian: bool) -> TokenStream {
        let (codecs, own) = (self.codecs(), self.codec_type(codec, is_big_endian));
        let (number, width) = (self.value_type(number), integer(codec.width().unwrap_or(0)));
        quote!(#codecs::support::Coded<#own, #number, #width>)
    }

    fn sum_type(&self, sum: &Sum) -> TokenStream {
        let codecs = self.codecs();
        match sum {
            Sum::Crc32 => quote!(#codecs::Crc32),
            Sum::Adler32 => quote!(#codecs::Adler32),
            Sum::Sum8 => quote!(#codecs::Sum8),
            Sum::Sum32Be => quote!(#codecs::Sum32Be),
            Sum::Own(path) => path.parse().unwrap_or_default(),
            Sum::Copied => unreachable!("a copy needs no code"),
        }
    }
}

impl Body<'_> {
    /// The `code` for a field, or for each byte order if the file chooses that.
    pub fn in_order(&self, field: &Field, code: impl Fn(&Field) -> TokenStream) -> TokenStream {
        let Some(order) = &field.order else { return code(field) };
        let (is_big_endian, big, little) =
            (self.expression(order, false).plain(order).tokens, code(field), code(&field.little_endian()));
        quote!(if #is_big_endian { #big } else { #little })
    }

    /// The codec of a field's whole content, as the runtime takes it.
    pub fn packer(&self, field: &Field) -> TokenStream {
        let Some(packing) = &field.packing else { return TokenStream::new() };
        let condition = packing.condition.as_ref();
        let applies = condition.map_or(quote!(true), |it| self.expression(it, false).plain(it).tokens);
        let (codecs, codec) = (self.module.codecs(), self.module.codec_type(&packing.codec, field.is_big_endian));
        if packing.codec == Codec::Zlib { applies } else { quote!(#codecs::support::packer::<#codec>(#applies)) }
    }

    fn mark(&self, position: usize, suffix: &str) -> Ident {
        let field = &self.record.fields[position];
        // A word has the name of its first field.
        let is_word = matches!(field.content, Content::Word(_));
        suffixed_local(&field.declared, &format!("{}{suffix}_mark", if is_word { "bits_" } else { "" }))
    }

    /// The `statement` that writes the field at `position`, between the marks that checksums need.
    pub fn marked(&self, position: usize, statement: TokenStream) -> TokenStream {
        let runs = self.record.fields.iter().filter_map(|field| match field.checksum.as_ref()?.over {
            Covered::Stored { first, last, .. } => Some((first, last)),
            _ => None,
        });
        let start = runs.clone().any(|(first, _)| first == position).then(|| self.mark(position, "start"));
        let end = runs.into_iter().any(|(_, last)| last == position).then(|| self.mark(position, "end"));
        let [start, end] = [start, end].map(|mark| mark.map(|mark| quote!(let #mark = w.mark();)));
        quote!(#start #statement #end)
    }

    /// Tells the writer what a checksum covers. This comes after all fields.
    pub fn write_checksum(&self, field: &Field) -> Option<TokenStream> {
        let (checksum, codecs) = (field.checksum.as_ref()?, self.module.codecs());
        let over = match checksum.over {
            Covered::File => quote!(support::Span::ALL),
            Covered::Content(_) => quote!(support::Span::default()),
            Covered::Stored { first, last, is_behind, skipped, size } => {
                let (start, end) = (self.mark(first, "start"), self.mark(last, "end"));
                let part = (skipped > 0 || size.is_some()).then(|| {
                    let (skipped, size) = (integer(skipped), size.map_or(quote!(usize::MAX), integer));
                    quote!(.part(#skipped, #size))
                });
                let span = if is_behind { quote!(behind) } else { quote!(between) };
                quote!(support::Span::#span(#start, #end) #part)
            }
        };
        let sum = match (&checksum.sum, checksum.over) {
            (Sum::Copied, _) => quote!(support::Sum::Copied),
            (sum, Covered::Content(position)) => {
                let content = &self.record.fields[position];
                let (sum, stored) = (self.module.sum_type(sum), self.in_model(content));
                let bytes =
                    if let Content::Text = content.content { quote!(#stored.as_bytes()) } else { quote!(&#stored) };
                quote!(#codecs::support::sum_of::<#sum>(#bytes))
            }
            (sum, _) => {
                let sum = self.module.sum_type(sum);
                quote!(#codecs::support::sum::<#sum>())
            }
        };
        let (label, slot) = (&field.declared.rust, local(&field.declared));
        Some(quote!(w.field(#label).checksum(#slot, #over, #sum);))
    }
}
