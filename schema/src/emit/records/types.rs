//! Emits the model and the view of a record, part or union.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::body::{pool_local, tuple};
use crate::emit::Module;
use crate::emit::tokens::{self, doc, doc_text, int_type, integer};
use crate::ir::{Codec, Constant, Content, Correction, Element, Field, Kind, Plain, Record, Role, Selector, Type};
use crate::names::{self, ident};

pub fn variant_name(variant: &Field) -> Ident {
    ident(&names::type_name(&variant.declared.name))
}

pub fn variant_accessor(variant: &Field) -> Ident {
    ident(&format!("as_{}", variant.declared.rust.trim_end_matches('_')))
}

/// Whether it is a list of numbers whose byte order the file chooses.
pub fn has_chosen_elements(field: &Field) -> bool {
    field.has_chosen_numbers && field.is_collection()
}

/// The fields that a model has.
pub fn model_fields(record: &Record) -> impl Iterator<Item = &Field> + Clone {
    record.fields.iter().filter(|field| field.role == Role::Stored)
}

/// The public fields that a view has.
pub fn view_fields(record: &Record) -> impl Iterator<Item = &Field> + Clone {
    model_fields(record).filter(|field| !matches!(field.content, Content::Layout | Content::OtherSections))
}

/// The private fields of a view, which decoding needs, with their types.
pub fn private_view_fields(record: &Record) -> impl Iterator<Item = (Ident, TokenStream)> {
    record.fields.iter().filter_map(|field| match field.content {
        Content::Pool(_) => Some((pool_local(&field.declared.name), quote!(support::Pool))),
        Content::Directory => Some((ident("directory"), quote!(support::Directory<'a>))),
        _ => None,
    })
}

/// Whether a view has no field that uses its lifetime.
pub fn needs_phantom(record: &Record) -> bool {
    !record.fields.iter().any(|field| matches!(field.content, Content::Directory))
        && view_fields(record).all(Field::is_copied)
}

impl Module<'_> {
    pub(super) fn value_type(&self, value: &Type) -> TokenStream {
        match value {
            Type::Int(int) => int_type(int.unwrap_or(crate::ir::Int::U32)),
            Type::Float { bytes: 4 } => quote!(f32),
            Type::Float { .. } => quote!(f64),
            Type::Bool => quote!(bool),
            Type::Tag => quote!(support::Tag),
            Type::Enum(of) => self.path(&self.items.enums[*of].declared),
            Type::Array(element, count) => {
                let (element, count) = (self.value_type(element), integer(*count));
                quote!([#element; #count])
            }
            Type::Text => quote!(support::Name),
            Type::List => self.vector(quote!(u8)),
            Type::Record(of) => self.path(&self.items.records[*of].declared),
        }
    }

    fn vector(&self, element: TokenStream) -> TokenStream {
        self.from_support.borrow_mut().insert("Vec");
        quote!(Vec<#element>)
    }

    /// The type that reads and writes `plain` in the byte order and with the codec of `field`.
    pub(super) fn plain_codec(&self, plain: &Plain, field: &Field) -> TokenStream {
        match (plain, &field.codec) {
            (Plain::Int(int, Some(of)), _) => {
                let stored = self.plain_codec(&Plain::Int(*int, None), field);
                let of = self.path(&self.items.enums[*of].declared);
                quote!(support::As<#stored, #of>)
            }
            (Plain::Array(element, count), _) => {
                let (element, count) = (self.plain_codec(element, field), integer(*count));
                quote!([#element; #count])
            }
            (_, Some(codec)) => self.coded(&plain.value(), codec, field.is_big_endian),
            (Plain::Int(..) | Plain::Float { .. }, _) if field.is_big_endian && plain.size() > 1 => {
                let number = self.value_type(&plain.value());
                quote!(support::BigEndian<#number>)
            }
            _ => self.value_type(&plain.value()),
        }
    }

    /// The type that reads and writes a field, or each of its elements.
    pub(super) fn codec(&self, field: &Field) -> TokenStream {
        match (field.plain(), &field.content) {
            // The view of a list has one type, whichever order the file chooses.
            (Some(plain), _) if has_chosen_elements(field) => {
                let in_order = |is_big_endian| self.plain_codec(plain, &Field { is_big_endian, ..field.clone() });
                let (codecs, little, big) = (self.codecs(), in_order(false), in_order(true));
                quote!(#codecs::support::Chosen<#little, #big>)
            }
            (Some(plain), _) => self.plain_codec(plain, field),
            (_, Content::Word(int)) => self.plain_codec(&Plain::Int(*int, None), field),
            (_, Content::Text) => quote!(u8),
            _ => self.value_type(&field.held_record().map_or(Type::Text, Type::Record)),
        }
    }

    /// A value that selects a variant, as both a pattern and an expression.
    pub(super) fn selecting(&self, by: Selector, when: usize) -> TokenStream {
        let Selector::Enum(of) = by else {
            let letters = (when as u32).to_le_bytes().map(proc_macro2::Literal::byte_character);
            return quote!(support::Tag([#(#letters),*]));
        };
        self.row(of, when)
    }

    pub(super) fn params_type(&self, record: &Record) -> TokenStream {
        let params = record.params.iter().map(|param| self.value_type(&param.value));
        match record.kind {
            Kind::Part(_) => quote!(support::Context),
            Kind::Record | Kind::File { .. } => tuple(params),
            Kind::Union { by } => {
                let by = self.value_type(&by.value());
                tuple([quote!(Option<#by>)].into_iter().chain(params))
            }
        }
    }

    pub(in crate::emit) fn model_type(&self, field: &Field) -> TokenStream {
        let list = |element: &Element| match element {
            Element::Plain(plain) => self.vector(self.value_type(&plain.value())),
            _ => self.vector(self.codec(field)),
        };
        let bare = match &field.content {
            Content::List(element) => list(element),
            Content::Lists(element, count) => {
                let (list, count) = (list(element), integer(*count));
                quote!([#list; #count])
            }
            Content::OtherSections => self.vector(quote!(support::Section)),
            Content::Layout => quote!(support::Layout),
            _ => self.value_type(&field.value_type().unwrap_or(Type::List)),
        };
        if field.is_lazy() && field.is_optional() {
            self.from_support.borrow_mut().insert("Box");
            return quote!(Option<Box<#bare>>);
        }
        if field.is_optional() || field.value.is_some() { quote!(Option<#bare>) } else { bare }
    }

    fn view_type(&self, field: &Field) -> TokenStream {
        let codec = || self.codec(field);
        let handle = |name: &str| {
            let (name, codec) = (ident(name), codec());
            quote!(support::#name<'a, #codec>)
        };
        let bare = match (&field.content, field.value_type()) {
            _ if field.packing.is_some() => handle("Compressed"),
            _ if field.is_lazy() => handle("Lazy"),
            (Content::List(_), _) => handle("List"),
            (Content::Lists(_, count), _) => {
                let (list, count) = (handle("List"), integer(*count));
                quote!([#list; #count])
            }
            (Content::Record(of), _) => {
                let of = &self.items.records[*of];
                let view = self.path_beside(&of.declared, &of.view_name());
                quote!(#view<'a>)
            }
            (_, Some(Type::Text)) => quote!(support::NameRef<'a>),
            (_, Some(value)) if value.is_copied() => self.value_type(&value),
            _ => quote!(&'a [u8]),
        };
        if field.is_optional() { quote!(Option<#bare>) } else { bare }
    }

    /// The field's `default`, or what stands for `Default::default()` where Rust has none.
    pub(in crate::emit) fn default_value(&self, field: &Field) -> Option<TokenStream> {
        fn zeros(value: &Type) -> TokenStream {
            let Type::Array(element, count) = value else { return quote!(Default::default()) };
            let (element, count) = (zeros(element), integer(*count));
            quote!([#element; #count])
        }
        let is_long_array = matches!(&field.content, Content::Plain(plain) if plain.is_long_array());
        match (&field.default, field.value_type()?) {
            (Some(default), value) => Some(self.constant(default, &value)),
            (None, value) => is_long_array.then(|| zeros(&value)),
        }
    }

    fn constant(&self, constant: &Constant, value: &Type) -> TokenStream {
        match (constant, value) {
            (Constant::Rows(rows), Type::Enum(of)) => self.flags(*of, rows),
            (Constant::Integer(number), Type::Enum(_)) => {
                let (of, number) = (self.value_type(value), integer(*number));
                quote!(#of(#number))
            }
            (Constant::Integer(number), _) => integer(*number),
            (Constant::Float(number), Type::Float { bytes }) => tokens::float(*number, *bytes).tokens,
            (Constant::Tag(tag), _) => tokens::tag(tag),
            (Constant::Array(elements), Type::Array(element, count)) => {
                let each = elements.iter().map(|it| self.constant(it, element));
                let repeated = (elements.len() != *count).then(|| integer(*count)).map(|count| quote!(; #count));
                quote!([#(#each),* #repeated])
            }
            (Constant::True, _) => quote!(true),
            _ => unreachable!("a constant has the shape of its type"),
        }
    }

    pub(super) fn record_types(&self, record: &Record) -> TokenStream {
        let (name, view, attribute) = (ident(&record.declared.rust), ident(&record.view_name()), doc(&record.declared));
        let declare = |field: &Field, value: TokenStream, note: &str| {
            let name = ident(&field.declared.rust);
            let attribute = tokens::doc_with(&field.declared, note);
            quote!(#attribute pub #name: #value,)
        };
        let model =
            model_fields(record).map(|field| declare(field, self.model_type(field), &model_note(record, field)));
        let public = view_fields(record).map(|field| declare(field, self.view_type(field), ""));
        let private = private_view_fields(record).map(|(name, value)| quote!(#name: #value,));
        let phantom = needs_phantom(record).then(|| quote!(_data: support::PhantomData<&'a [u8]>,));
        let default = self.default_impl(record);
        let derived_default = default.is_none().then(|| quote!(Default,));
        let comparisons = comparisons(record);
        let visited = model_fields(record).map(|field| {
            let (quiet, name) = (field.is_quiet.then(|| quote!(#[quiet])), ident(&field.declared.rust));
            quote!(#quiet #name)
        });
        let view_doc = doc_text(&format!("A [`{}`] that borrows the stored bytes.", record.declared.rust));
        quote! {
            #attribute
            #[derive(Clone, Debug, #derived_default #comparisons)]
            #[non_exhaustive]
            pub struct #name { #(#model)* }
            #default
            support::visit_record!(#name: #(#visited),*);

            #view_doc
            #[derive(Clone, Copy, Debug)]
            #[non_exhaustive]
            pub struct #view<'a> { #(#public)* #(#private)* #phantom }
        }
    }

    /// The `Default` of a model, unless it can be derived.
    fn default_impl(&self, record: &Record) -> Option<TokenStream> {
        let own = |field: &Field| self.default_value(field).filter(|_| !field.is_conditional());
        model_fields(record).find_map(own)?;
        let fields = model_fields(record).map(|field| {
            let name = ident(&field.declared.rust);
            match own(field) {
                Some(value) if field.is_optional() => quote!(#name: Some(#value)),
                Some(value) => quote!(#name: #value),
                None => quote!(#name: Default::default()),
            }
        });
        let name = ident(&record.declared.rust);
        Some(quote!(impl Default for #name { fn default() -> Self { Self { #(#fields),* } } }))
    }

    pub(super) fn union_types(&self, union: &Record) -> TokenStream {
        let (name, view, attribute) = (ident(&union.declared.rust), ident(&union.view_name()), doc(&union.declared));
        let body = |type_of: &dyn Fn(&Field) -> TokenStream| {
            let (mut variants, mut accessors) = (TokenStream::new(), TokenStream::new());
            for field in &union.fields {
                let (variant, accessor, content, attribute) =
                    (variant_name(field), variant_accessor(field), type_of(field), doc(&field.declared));
                let accessor_doc = doc_text(&format!("The content, if this is `{variant}`."));
                variants.extend(quote!(#attribute #variant(#content),));
                accessors.extend(quote! {
                    #accessor_doc
                    pub fn #accessor(&self) -> Option<&#content> { if let Self::#variant(it) = self { Some(it) } else { None } }
                });
            }
            (variants, accessors)
        };
        let (variants, accessors) = body(&|field| self.model_type(field));
        let (view_variants, view_accessors) = body(&|field| self.view_type(field));
        let comparisons = comparisons(union);
        let (labels, names) =
            (union.fields.iter().map(|field| ident(&field.declared.rust)), union.fields.iter().map(variant_name));
        let (bytes, view_doc) = (
            self.vector(quote!(u8)),
            doc_text(&format!("A [`{}`] that borrows the stored bytes.", union.declared.rust)),
        );
        quote! {
            #attribute
            #[derive(Clone, Debug, #comparisons)]
            #[non_exhaustive]
            pub enum #name {
                #variants
                /// The bytes, when the selector names no variant. Empty bytes are written as the selected variant's default.
                Unknown(#bytes),
            }
            impl #name { #accessors }
            support::visit_union!(#name: #(#labels = #names,)* unknown = Unknown);

            #view_doc
            #[derive(Clone, Copy, Debug)]
            #[non_exhaustive]
            pub enum #view<'a> {
                #view_variants
                /// The bytes, when the selector names no variant.
                Unknown(&'a [u8]),
            }
            impl<'a> #view<'a> { #view_accessors }
        }
    }
}

fn comparisons(record: &Record) -> TokenStream {
    if record.needs.has_floats { quote!(PartialEq) } else { quote!(PartialEq, Eq, Hash) }
}

/// What a field of a model does on writing, where that is not plain.
fn model_note(record: &Record, field: &Field) -> String {
    let correction = field.correction.map(|correction| match correction {
        Correction::Extent(user) => format!("Writing corrects it to fit `{}`.", record.fields[user].declared.rust),
        Correction::Continuation => "Writing corrects it to say whether another element follows.".to_owned(),
    });
    let since = (field.since > 0).then(|| format!("Stored from revision {} on.", field.since));
    let conditions = field.conditions.iter().map(|(_, text)| format!("Stored only if `{text}`."));
    let value = field.value.as_ref().map(|_| "`None` writes the right value.".to_owned());
    let padding = matches!(field.content, Content::Align(..)).then(|| "`None` is the usual padding.".to_owned());
    let rounding =
        (field.codec == Some(Codec::Half)).then(|| "Writing corrects it to the nearest 16-bit float.".to_owned());
    since
        .into_iter()
        .chain(conditions)
        .chain(value)
        .chain(padding)
        .chain(correction)
        .chain(rounding)
        .collect::<Vec<String>>()
        .join(" ")
}
