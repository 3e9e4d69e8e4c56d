//! Emits `write`, which stores a model.

use proc_macro2::TokenStream;
use quote::quote;

use super::body::{Body, Side, local};
use super::expressions::any_integer;
use super::types::{model_fields, variant_name};
use crate::emit::Module;
use crate::emit::tokens::{byte_string, hexadecimal, integer};
use crate::ir::{
    Anchor, Content, Correction, Extent, Field, Int, Kind, Offset, Place, Plain, Pool, Record, Role, Selector,
};

/// How to get at the value that is being written.
struct Value {
    /// For a number or the like, and as the receiver of a method.
    copied: TokenStream,
    borrowed: TokenStream,
}

impl Value {
    fn at(place: TokenStream) -> Self {
        Self { borrowed: quote!(&#place), copied: place }
    }

    fn behind(reference: TokenStream, field: &Field) -> Self {
        Self { copied: if field.is_copied() { quote!(*#reference) } else { reference.clone() }, borrowed: reference }
    }
}

impl Module<'_> {
    pub(super) fn write_function(&self, record: &Record) -> TokenStream {
        let body = Body::new(self, record, Side::Writing);
        let statements = match record.kind {
            Kind::Union { by } => body.write_union(by),
            _ => {
                let fields = (0..record.fields.len()).map(|position| body.marked(position, body.write_field(position)));
                let checksums = record.fields.iter().filter_map(|field| body.write_checksum(field));
                fields.chain(checksums).chain([quote!(Ok(()))]).collect()
            }
        };
        let has_values = model_fields(record).any(|field| !matches!(field.content, Content::Layout));
        let model = if has_values || record.is_union() { quote!(model) } else { quote!(_) };
        let writer = if record.fields.is_empty() && !record.is_union() { quote!(_) } else { quote!(w) };
        let (derived, params) = (body.derived_locals(), body.params_argument(!record.fields.is_empty()));
        quote! {
            fn write(#model: &Self, #writer: &mut support::Writer<'_>, #params) -> support::Result<()> {
                #derived #statements
            }
        }
    }
}

impl Body<'_> {
    fn write_union(&self, by: Selector) -> TokenStream {
        let (mut blanks, mut arms) = (TokenStream::new(), TokenStream::new());
        for field in &self.record.fields {
            let rows: Vec<TokenStream> = field.when.iter().map(|&row| self.module.selecting(by, row)).collect();
            let (variant, label) = (variant_name(field), &field.declared.rust);
            let content = self.in_order(field, |field| {
                let content = self.write_value(field, &Value::behind(quote!(it), field));
                quote!(w.variant(#label, selector, &[#(#rows),*])? #content)
            });
            blanks.extend(
                quote!((Self::Unknown(it), Some(#(#rows)|*)) if it.is_empty() => &Self::#variant(Default::default()),),
            );
            arms.extend(quote!(Self::#variant(it) => #content,));
        }
        let blanks = (!blanks.is_empty()).then(|| quote!(let model = match (model, selector) { #blanks _ => model, };));
        let content = match self.record.is_closed {
            true if arms.is_empty() => quote!(match model {
                Self::Unknown(_) => w.no_variant(),
            }),
            true => {
                quote!(match model { _ if selector.is_none() => w.no_variant(), #arms Self::Unknown(_) => w.no_variant(), })
            }
            false => quote!(match model { #arms Self::Unknown(it) => w.unknown_variant(it), }),
        };
        match self.record.stated_size.map(|(size, _)| integer(size)) {
            Some(size) => quote!(#blanks w.union(#size, |w| #content)),
            None => quote!(#blanks #content),
        }
    }

    /// Binds the local of a field to `value`, or to the default of the type `absent` if the field is not stored.
    fn bind(&self, field: &Field, value: TokenStream, absent: TokenStream) -> TokenStream {
        let name = local(&field.declared);
        match self.condition(field).map(|condition| condition.tokens) {
            Some(condition) => quote!(let #name = if #condition { #value } else { support::#absent::default() };),
            None => quote!(let #name = #value;),
        }
    }

    /// Binds the place of a number that later content settles. `method` gives that of a whole number.
    fn bind_slot(&self, field: &Field, method: TokenStream) -> TokenStream {
        let slot = if let Content::Bits { range, .. } = &field.content {
            let (start, end) = (integer(range.start), integer(range.end));
            quote!(w.bit_slot(#start..#end))
        } else {
            self.in_order(field, |field| {
                let codec = self.module.codec(field);
                quote!(w.#method::<#codec>())
            })
        };
        self.bind(field, slot, quote!(Slot))
    }

    fn write_field(&self, position: usize) -> TokenStream {
        let field = &self.record.fields[position];
        let is_solved = matches!(field.correction, Some(Correction::Extent(_)));
        let (slot, statement) =
            (is_solved.then(|| self.bind_slot(field, quote!(next_slot))), self.store_field(position));
        quote!(#slot #statement)
    }

    fn store_field(&self, position: usize) -> TokenStream {
        let field = &self.record.fields[position];
        let label = &field.declared.rust;
        let w = quote!(w.field(#label));
        let open = |field: &Field| {
            let size = self.measure(&field.size);
            quote!(#w.open(#size))
        };
        let statement = match (&field.role, &field.content) {
            (_, Content::Layout | Content::Directory) | (Role::Continuation, _) => return TokenStream::new(),
            (Role::Slot, _) => return self.bind_slot(field, quote!(slot)),
            (_, Content::Block(_)) => return self.bind(field, self.in_order(field, open), quote!(Opened)),
            _ => self.in_order(field, |field| self.store_in_order(position, field, &w)),
        };
        let Some(condition) = self.condition(field).map(|condition| condition.tokens) else { return statement };
        // A revision is chosen to hold all that is set, so only an `if` can leave a value with no place.
        let texts: Vec<&str> = field.conditions.iter().map(|(_, text)| text.trim()).collect();
        let refusal = (!texts.is_empty()).then(|| self.is_set(position)).flatten().map(|is_set| {
            let text = texts.join("` and `");
            quote!(else { #w.absent(#is_set, #text)?; })
        });
        quote!(if #condition { #statement } #refusal)
    }

    fn store_in_order(&self, position: usize, field: &Field, w: &TokenStream) -> TokenStream {
        let stored = self.in_model(field);
        match (&field.role, &field.content, field.block) {
            (_, Content::Magic(magic), _) => {
                let magic = byte_string(magic);
                quote!(#w.bytes(#magic)?;)
            }
            (_, Content::Tail, Some(block)) => {
                let block = local(&self.record.fields[block].declared);
                quote!(#w.close(#block, &#stored)?;)
            }
            (_, Content::Tail, None) => quote!(w.tail(&#stored)?;),
            (_, Content::OtherSections, _) => quote!(w.directory(&#stored)?;),
            (_, Content::Word(_), _) => {
                let codec = self.module.codec(field);
                quote!(w.word::<#codec>();)
            }
            (Role::Stride(users), ..) => {
                let (codec, widest) = (self.module.codec(field), self.field(position, false));
                let element = self.module.codec(&self.record.fields[users[0]]);
                quote!(#w.stride::<#codec>(#widest, <#element as support::Codec>::MIN_SIZE)?;)
            }
            _ => self.write_statement(position, field, w),
        }
    }

    /// Writes a field that has content.
    fn write_statement(&self, position: usize, field: &Field, w: &TokenStream) -> TokenStream {
        let stored = self.in_model(field);
        let has_own_size = field.size.given().is_some() && matches!(field.content, Content::Bytes);
        if let (Some(offset), Some(null)) = (field.offset(), field.null.filter(|_| field.is_optional() || has_own_size))
        {
            let (measure, null) = (self.measure(&offset.stored), integer(null));
            let nothing = quote!(#w.null(#measure, #null)?);
            if has_own_size {
                let content = self.write_value(field, &Value::at(stored.clone()));
                return quote!(if #stored.is_empty() { #nothing; } else { #w #content?; });
            }
            let content = self.write_value(field, &Value::behind(quote!(it), field));
            return quote!(match &#stored { Some(it) => #w #content?, None => #nothing, });
        }
        let value = match &field.content {
            _ if field.value.is_some() || matches!(field.role, Role::Length(_) | Role::Presence(_)) => {
                Value::at(self.field(position, false))
            }
            _ if !field.is_optional() || field.null.is_some() => Value::at(stored),
            Content::Align(..) => Value::at(stored),
            _ if field.is_copied() => Value::at(self.or_default(field)),
            _ => Value::behind(quote!(#stored.as_ref().unwrap_or(&Default::default())), field),
        };
        let content = self.write_value(field, &value);
        quote!(#w #content?;)
    }

    /// The calls on a writer that place a field, bound it and write its content.
    fn write_value(&self, field: &Field, value: &Value) -> TokenStream {
        let mut calls = self.write_content(field, value);
        if field.is_backwards {
            calls = quote!(.backwards(|w| w #calls));
        }
        if !field.size.is_none() || field.trailer > 0 {
            let size = self.measure(&field.size);
            calls = quote!(.sized(#size, |w| w #calls));
        }
        let copied = &value.copied;
        match (&field.place, &field.content) {
            (Place::Inline, _) => calls,
            (Place::Offset(offset), _) => {
                let stored = match offset.stored {
                    Extent::Solved { unknown, .. } => {
                        let slot = local(&self.record.fields[unknown].declared);
                        quote!(support::Measure::into_slot(#slot))
                    }
                    ref stored => self.measure(stored),
                };
                let target = self.target(field, offset, value);
                quote!(.link(#stored, #target, |w| w #calls))
            }
            (Place::Section(row), Content::Pool(pool)) => {
                let (kind, shape) = (self.section_kind(*row), pool_shape(field, pool));
                quote!(.pool_section(#kind.0, #shape, |w| w #calls))
            }
            (Place::Section(row), _) => {
                let kind = self.section_kind(*row);
                quote!(.section(#kind.0, #copied.is_empty(), |w| w #calls))
            }
        }
    }

    fn target(&self, field: &Field, offset: &Offset, value: &Value) -> TokenStream {
        let mut target = match (&offset.anchor, &offset.pool) {
            (Anchor::End { marker, size }, _) => {
                let (marker, size) = (byte_string(marker), integer(*size));
                quote!(support::Target::last(#marker, #size))
            }
            (Anchor::Record, _) => quote!(support::Target::record()),
            (Anchor::Start, None) => quote!(support::Target::part()),
            (Anchor::Start, Some((pool, _))) => quote!(support::Target::pool(#pool)),
        };
        let (order, copied) = (integer(offset.order), &value.copied);
        let is_empty = if field.is_collection() { quote!(#copied.is_empty()) } else { quote!(false) };
        let is_packed = matches!(field.content, Content::Cstr | Content::Text)
            || !matches!(offset.stored, Extent::Prefix { .. } | Extent::Computed(_));
        let follows = field.held_record().is_some_and(|held| self.module.items.records[held].follows_its_targets);
        target
            .extend(offset.base.as_ref().map(|it| self.expression(it, false).tokens).map(|base| quote!(.base(#base))));
        if let Extent::Solved { unknown, .. } = offset.stored {
            let (scale, base) = (integer(offset.steps.0), any_integer(offset.steps.1).tokens);
            target.extend((offset.steps.0 > 1).then(|| quote!(.scale(#scale))));
            target.extend((offset.steps.1 != 0).then(|| quote!(.base(#base))));
            target.extend((self.record.fields[unknown].role == Role::Stored).then(|| quote!(.preferred())));
        }
        target.extend(field.null.map(integer).map(|null| quote!(.null(#null, #is_empty))));
        target.extend(offset.is_shared.then(|| quote!(.shared())));
        let align = offset.align.as_ref().map(|align| self.expression(align, false).tokens);
        target.extend((is_packed && offset.pool.is_none() && align.is_none()).then(|| quote!(.packed())));
        target.extend(align.map(|align| quote!(.align(#align))));
        target.extend(follows.then(|| quote!(.after())));
        target.extend((offset.order != 0).then(|| quote!(.order(#order))));
        target
    }

    fn write_content(&self, field: &Field, Value { copied, borrowed }: &Value) -> TokenStream {
        let held = || (self.module.codec(field), self.arguments(field));
        match (&field.content, &field.packing) {
            (content, Some(packing)) => {
                let ((codec, arguments), size, count) =
                    (held(), self.measure(&packing.plain_size), self.measure(&field.count));
                let (packer, bytes) = (self.packer(field), quote!(#copied.as_bytes()));
                let content = if let Content::Text = content { &bytes } else { borrowed };
                quote!(.compressed::<#codec>(#content, #packer, #size, #count, #arguments))
            }
            (Content::Plain(_), _) => {
                let int = self.module.plain_codec(&Plain::Int(field.stored_int().unwrap_or(Int::U32), None), field);
                match field.null.map(|null| any_integer(null).tokens) {
                    Some(null) => quote!(.nullable::<#int>(#copied, #null)),
                    None if field.value.is_some() || field.role != Role::Stored => quote!(.integer::<#int>(#copied)),
                    None => {
                        let codec = self.module.codec(field);
                        quote!(.plain::<#codec>(#copied))
                    }
                }
            }
            (Content::Bits { range, .. }, _) => {
                let (start, end) = (integer(range.start), integer(range.end));
                quote!(.bits(#start..#end, #copied))
            }
            (Content::OtherBits { mask, .. }, _) => {
                let mask = hexadecimal(*mask);
                quote!(.other_bits(#mask, #copied))
            }
            (Content::Record(_), _) if field.holds_file => {
                let codec = self.module.codec(field);
                quote!(.file::<#codec>(#borrowed))
            }
            (Content::Record(_), _) => {
                let (codec, arguments) = held();
                quote!(.record::<#codec>(#borrowed, #arguments))
            }
            (Content::List(_), _) => {
                if let Some((method, ending)) = field.ending.as_ref().map(|ending| self.ending(ending)) {
                    let (codec, arguments) = held();
                    return quote!(.#method::<#codec>(#borrowed, #ending, #arguments));
                }
                let ((codec, arguments), count, stride) =
                    (held(), self.measure(&field.count), self.measure(&field.stride));
                quote!(.list::<#codec>(#borrowed, #count, #stride, #arguments))
            }
            (Content::Lists(..), _) => {
                let ((codec, arguments), count) = (held(), self.count_of_each(field));
                quote!(.lists::<#codec>(#borrowed, #count, #arguments))
            }
            (Content::Cstr, _) if field.size.is_none() => quote!(.cstr(#borrowed)),
            (Content::Cstr, _) => quote!(.whole_cstr(#borrowed)),
            (Content::Text, _) => quote!(.text(#borrowed)),
            (Content::Align(multiple, fill), _) => {
                let (multiple, kept) = (integer(*multiple), quote!(#copied.as_deref()));
                fill.map(integer)
                    .map_or(quote!(.align(#multiple, #kept)), |fill| quote!(.padding(#multiple, #fill, #kept)))
            }
            (Content::Pool(pool), _) => {
                let (shape, count) = (pool_shape(field, pool), self.measure(&field.count));
                quote!(.pool(#shape, #count))
            }
            _ => quote!(.bytes(#borrowed)),
        }
    }
}

fn pool_shape(field: &Field, pool: &Pool) -> TokenStream {
    let (name, unit, multiple) = (&field.declared.name, integer(pool.unit), integer(pool.align));
    let align = (pool.align > pool.unit).then(|| quote!(.align(#multiple)));
    let (starts_empty, overlap) =
        (pool.starts_empty.then(|| quote!(.starts_empty())), pool.overlap.then(|| quote!(.overlap())));
    quote!(support::PoolShape::new(#name, #unit) #align #starts_empty #overlap)
}
