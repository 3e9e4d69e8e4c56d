//! Emits `read`, which makes a view.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::body::{Body, Side, local, pool_local, size_list, suffixed_local, tuple};
use super::expressions::any_integer;
use super::types::{needs_phantom, private_view_fields, variant_name, view_fields};
use crate::emit::Module;
use crate::emit::tokens::{byte_string, integer};
use crate::ir::{Anchor, Content, Extent, Field, Kind, Offset, Place, Record, Role, Selector, Step};
use crate::names::ident;

/// The most fields, with those of the records inside it, that a reader may have to be forced inline.
const MAX_INLINED: usize = 64;

impl Module<'_> {
    pub(super) fn read_function(&self, record: &Record) -> TokenStream {
        let body = Body::new(self, record, Side::Reading);
        let statements = if let Kind::Union { by } = record.kind { body.read_union(by) } else { body.read_record() };
        let reader = if record.fields.is_empty() && !record.is_union() { quote!(_) } else { quote!(r) };
        let pools =
            if record.is_root() { quote!(()) } else { tuple(record.needs.pools.iter().map(|pool| pool_local(pool))) };
        let (view, params, pools_type) =
            (ident(&record.view_name()), body.params_argument(true), super::pools_type(record));
        // Inlined, a view stays in registers and its unused fields cost little. Forcing that on records that hold many
        // others would multiply their code, and one with offsets may hold itself.
        let is_leaf = record.fields.iter().all(|field| field.held_record().is_none());
        let is_small = record.weight <= MAX_INLINED && !record.needs.has_offsets() && !record.is_root();
        let inline = if is_leaf || is_small {
            quote!(#[cfg_attr(not(debug_assertions), inline(always))])
        } else {
            quote!(#[inline])
        };
        quote! {
            #inline
            fn read<'a>(#reader: &mut support::Reader<'a>, #params, #pools: #pools_type) -> support::Result<#view<'a>> {
                #statements
            }
        }
    }
}

impl Body<'_> {
    fn read_record(&self) -> TokenStream {
        let steps: Vec<(Step, TokenStream)> =
            self.record.steps.iter().map(|&step| (step, self.read_step(step))).collect();
        let revision = |name: Ident, reader: TokenStream, sizes| {
            let sizes = size_list(sizes);
            self.has_used(&name).then(|| quote!(let #name = #reader.revision(#sizes);))
        };
        let mut statements: TokenStream =
            self.record.growth.iter().filter_map(|sizes| revision(ident("revision"), quote!(r), sizes)).collect();
        for (step, statement) in steps {
            statements.extend(statement);
            if let Step::Read(position) = step
                && let Field { content: Content::Block(sizes), declared, .. } = &self.record.fields[position]
            {
                statements.extend(revision(suffixed_local(declared, "revision"), self.reader(Some(position)), sizes));
            }
        }
        let public =
            view_fields(self.record).map(|field| match (ident(&field.declared.rust), local(&field.declared)) {
                (name, value) if name == value => quote!(#name),
                (name, value) => quote!(#name: #value),
            });
        let private = private_view_fields(self.record).map(|(name, _)| name);
        let phantom = needs_phantom(self.record).then(|| quote!(_data: support::PhantomData,));
        let view = ident(&self.record.view_name());
        quote!(#statements Ok(#view { #(#public,)* #(#private,)* #phantom }))
    }

    fn read_union(&self, by: Selector) -> TokenStream {
        let view = ident(&self.record.view_name());
        let arms = self.record.fields.iter().map(|field| {
            let (rows, variant) = (field.when.iter().map(|&row| self.module.selecting(by, row)), variant_name(field));
            let value = self.read_value(field, &quote!(r));
            quote!(Some(#(#rows)|*) => #view::#variant(#value),)
        });
        let bounded =
            self.record.stated_size.map(|(size, _)| integer(size)).map(|size| quote!(let mut r = r.union(#size)?;));
        let unknown = match self.record.is_closed {
            true if self.record.fields.is_empty() => return quote!(Err(r.no_variant(selector))),
            true => quote!(return Err(r.no_variant(selector))),
            false => quote!(#view::Unknown(r.tail())),
        };
        quote!(#bounded Ok(match selector { #(#arms)* _ => #unknown, }))
    }

    /// The reader of a block, or else of the record.
    fn reader(&self, block: Option<usize>) -> TokenStream {
        let name = block.map_or_else(|| ident("r"), |block| local(&self.record.fields[block].declared));
        quote!(#name)
    }

    fn read_step(&self, step: Step) -> TokenStream {
        let (Step::Read(position) | Step::Defer(position, _) | Step::Resume(position)) = step;
        let field = &self.record.fields[position];
        let (mut name, label, around) = (local(&field.declared), &field.declared.rust, self.reader(field.block));
        let (is_reader, value) = match step {
            _ if matches!(field.content, Content::Layout | Content::OtherSections) => return TokenStream::new(),
            // The list that holds this record looks at the bit itself.
            _ if field.role == Role::Continuation => return TokenStream::new(),
            Step::Defer(_, size) => {
                let size = integer(size);
                (true, quote!(#around.field(#label).defer(#size)?))
            }
            Step::Resume(_) => (false, self.read_value(field, &quote!(#name))),
            Step::Read(_) => (matches!(field.content, Content::Block(_)), self.read_value(field, &around)),
        };
        match field.content {
            Content::Pool(_) if !is_reader => name = pool_local(&field.declared.name),
            Content::Word(_) => name = suffixed_local(&field.declared, "bits"),
            _ => {}
        }
        if matches!(field.content, Content::Magic(_)) || field.checksum.is_some() && !is_reader {
            let condition = self.condition(field).map(|condition| condition.tokens);
            return condition.map_or(quote!(#value;), |condition| quote!(if #condition { #value; }));
        }
        let mutable = is_reader.then(|| quote!(mut));
        let Some(condition) = self.condition(field).filter(|_| !matches!(field.content, Content::OtherBits { .. }))
        else {
            return quote!(let #mutable #name = #value;);
        };
        let no_list = || {
            let (codec, arguments, pools) = (self.module.codec(field), self.arguments(field), self.pools(field));
            quote!(#around.no_list::<#codec>(#arguments, #pools))
        };
        let is_bare =
            field.is_optional() && field.null.is_none() && !matches!(field.content, Content::Align(..)) && !is_reader;
        let absent = match &field.content {
            _ if is_reader => quote!(#around.absent()),
            _ if field.is_optional() => quote!(None),
            Content::List(_) => no_list(),
            Content::Lists(_, count) => {
                let (list, count) = (no_list(), integer(*count));
                quote!([#list; #count])
            }
            Content::Bytes => quote!(&[]),
            Content::Pool(_) => quote!(support::Pool::default()),
            _ if matches!(field.role, Role::Presence(_)) => quote!(false),
            _ => quote!(0),
        };
        let (condition, value) = (condition.tokens, if is_bare { quote!(Some(#value)) } else { value });
        quote!(let #mutable #name = if #condition { #value } else { #absent };)
    }

    fn pools(&self, field: &Field) -> TokenStream {
        tuple(
            field
                .held_record()
                .into_iter()
                .flat_map(|held| &self.module.items.records[held].needs.pools)
                .map(|pool| pool_local(pool)),
        )
    }

    /// Finds a field, bounds it and takes its content.
    fn read_value(&self, field: &Field, reader: &TokenStream) -> TokenStream {
        self.in_order(field, |field| self.read_in_order(field, reader))
    }

    /// The call that leads to what is behind an offset.
    fn follow(&self, field: &Field, offset: &Offset) -> TokenStream {
        let source = match (&offset.anchor, &offset.pool) {
            (Anchor::End { marker, size }, _) => {
                let (marker, size) = (byte_string(marker), integer(*size));
                return quote!(.last(#marker, #size)?);
            }
            (Anchor::Record, _) => quote!(RECORD),
            (Anchor::Start, None) => quote!(PART),
            (Anchor::Start, Some((pool, _))) => {
                let pool = pool_local(pool);
                quote!(pool(#pool))
            }
        };
        let base =
            offset.base.as_ref().map(|base| self.expression(base, false).tokens).map(|base| quote!(.base(#base)));
        let (stored, null) = (self.measure(&offset.stored), field.null.map(integer).map(|null| quote!(.null(#null))));
        quote!(.follow(#stored, support::Source::#source #base #null)?)
    }

    fn read_in_order(&self, field: &Field, reader: &TokenStream) -> TokenStream {
        let word = |word: usize| suffixed_local(&self.record.fields[word].declared, "bits");
        match &field.content {
            Content::Bits { word: position, range, value } => {
                let (word, value, start, end) =
                    (word(*position), self.module.value_type(value), integer(range.start), integer(range.end));
                return quote!(support::bits::<#value>(#word, #start..#end));
            }
            Content::OtherBits { word: position, mask, .. } => {
                let (word, mask) = (word(*position), crate::emit::tokens::hexadecimal(*mask));
                return quote!(#word & #mask);
            }
            Content::Tail => return quote!(#reader.tail()),
            Content::Directory => return quote!(#reader.directory()?),
            _ => {}
        }
        let label = &field.declared.rust;
        let place = match &field.place {
            Place::Inline => quote!(#reader.field(#label)),
            Place::Section(row) => {
                let kind = self.section_kind(*row);
                quote!(directory.section(#kind).field(#label))
            }
            Place::Offset(offset) => {
                let follow = self.follow(field, offset);
                quote!(#reader.field(#label) #follow)
            }
        };
        let size = (!field.size.is_none()).then(|| self.measure(&field.size)).map(|size| quote!(.sized(#size)?));
        let size = size.or((field.trailer > 0).then(|| integer(field.trailer)).map(|size| quote!(.leaving(#size)?)));
        let content = self.read_content(field);
        if field.offset().is_some() && field.null.is_some() && !field.is_collection() {
            return match size {
                None if field.is_lazy() => quote!(#place.present().map(|it| it #content)),
                _ => quote!(match #place.present() { Some(mut it) => Some(it #size #content), None => None }),
            };
        }
        quote!(#place #size #content)
    }

    pub fn section_kind(&self, row: usize) -> TokenStream {
        self.module.row(self.record.part().and_then(|part| part.sections).unwrap_or_default(), row)
    }

    fn read_content(&self, field: &Field) -> TokenStream {
        let held = || (self.module.codec(field), self.arguments(field), self.pools(field));
        match (&field.content, &field.packing) {
            (_, Some(packing)) => {
                let (codec, arguments, count) =
                    (self.module.codec(field), self.arguments(field), self.measure(&field.count));
                let size = match &packing.plain_size {
                    Extent::Computed(size) => self.field(*size, false),
                    none => self.measure(none),
                };
                let packer = self.packer(field);
                quote!(.compressed::<#codec>(#packer, #size, #count, #arguments))
            }
            (Content::Plain(_) | Content::Word(_), _) => {
                let codec = self.module.codec(field);
                match field.null.map(|null| any_integer(null).tokens) {
                    Some(null) if field.role == Role::Stored => quote!(.nullable::<#codec>(#null)?),
                    _ => quote!(.plain::<#codec>()?),
                }
            }
            (Content::Record(_), _) if field.holds_file => {
                let codec = self.module.codec(field);
                quote!(.file::<#codec>())
            }
            (Content::Record(_), _) => {
                let (codec, arguments, pools) = held();
                if field.is_lazy() {
                    quote!(.lazy::<#codec>(#arguments, #pools))
                } else {
                    quote!(.record::<#codec>(#arguments, #pools)?)
                }
            }
            (Content::Magic(magic), _) => {
                let magic = byte_string(magic);
                quote!(.magic(#magic)?)
            }
            (Content::List(_), _) => {
                if let Some((method, ending)) = field.ending.as_ref().map(|ending| self.ending(ending)) {
                    let (codec, arguments, pools) = held();
                    return quote!(.#method::<#codec>(#ending, #arguments, #pools)?);
                }
                let ((codec, arguments, pools), count, stride) =
                    (held(), self.measure(&field.count), self.measure(&field.stride));
                quote!(.list::<#codec>(#count, #stride, #arguments, #pools)?)
            }
            (Content::Lists(_, length), _) => {
                let ((codec, arguments, pools), length, count) = (held(), integer(*length), self.count_of_each(field));
                quote!(.lists::<#codec, #length>(#count, #arguments, #pools)?)
            }
            (Content::Cstr, _) if field.size.is_none() => quote!(.cstr()?),
            (Content::Cstr, _) => quote!(.whole_cstr()?),
            (Content::Text, _) => quote!(.text()),
            (Content::Bytes, _) => quote!(.bytes()),
            (Content::Align(multiple, fill), _) => {
                let multiple = integer(*multiple);
                fill.map(integer).map_or(quote!(.align(#multiple)?), |fill| quote!(.padding(#multiple, #fill)?))
            }
            (Content::Pool(pool), _) => {
                let (unit, count) = (integer(pool.unit), self.measure(&field.count));
                quote!(.pool(#unit, #count)?)
            }
            _ => TokenStream::new(),
        }
    }
}
