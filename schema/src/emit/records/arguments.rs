//! Emits what both reading and writing pass to the runtime about a field: its extents, its end and its parameters.

use proc_macro2::TokenStream;
use quote::quote;

use super::body::{Body, Side, local, tuple};
use super::types::has_chosen_elements;
use crate::emit::tokens::{byte_string, hexadecimal, integer, one_line};
use crate::ir::{Ending, Extent, Field, Kind, Operation, Role, Type};
use crate::names::ident;

impl Body<'_> {
    /// The method that reads or writes a list with an `ending`, and the arguments that say what that is.
    pub fn ending(&self, ending: &Ending) -> (TokenStream, TokenStream) {
        match ending {
            Ending::Marker(marker) => {
                let marker = byte_string(marker);
                (quote!(list_before), quote!(#marker))
            }
            Ending::Until(until) => {
                let mut is_copied = false;
                until.walk(&mut |it| is_copied |= matches!(it.operation, Operation::Latest) && it.result.is_copied());
                let (copy, until) = (is_copied.then(|| quote!(&)), self.expression(until, false).plain(until).tokens);
                (quote!(list_until), quote!(|#copy latest| #until))
            }
            Ending::Bit { at, mask, .. } => {
                let (at, mask) = (integer(*at), hexadecimal((*mask).into()));
                (quote!(list_while), quote!(#at, #mask))
            }
        }
    }

    /// The parameters of the record or union that `field` holds.
    pub fn arguments(&self, field: &Field) -> TokenStream {
        if let Some(order) = field.order.as_ref().filter(|_| has_chosen_elements(field)) {
            return tuple([self.expression(order, false).plain(order).tokens]);
        }
        let is_own_type = |value: &Type| {
            let kind = field.held_record().map(|held| &self.module.items.records[held].kind);
            matches!(kind, Some(Kind::Union { by }) if by.value() == *value)
        };
        let selector = field.select.iter().map(|select| {
            let code = self.expression(select, false);
            let tokens = &code.tokens;
            match (&select.result, select.is_optional) {
                (value, _) if is_own_type(value) => code.optional(select).tokens,
                (_, true) => code.then(quote!(.and_then(support::named))).tokens,
                (_, false) => quote!(support::named(#tokens)),
            }
        });
        let params = field.held_record().into_iter().flat_map(|held| &self.module.items.records[held].params);
        let arguments = field.arguments.iter().zip(params).map(|(argument, param)| {
            let code = self.expression(argument, false).plain(argument);
            match (&argument.result, &param.value) {
                (from, to) if from == to => code.tokens,
                (Type::Int(None), _) => {
                    let computed = code.tokens;
                    quote!(support::narrow(#computed))
                }
                (Type::Enum(of), Type::Int(Some(to))) if self.module.items.enums[*of].repr == *to => {
                    code.then(quote!(.0)).tokens
                }
                // The field that stores it is narrow enough.
                (Type::Enum(_), _) => code.then(quote!(.0 as _)).tokens,
                _ => code.then(quote!(.into())).tokens,
            }
        });
        tuple(selector.chain(arguments))
    }

    /// A size, count, stride or offset as the runtime's `Measure`.
    pub fn measure(&self, extent: &Extent) -> TokenStream {
        let value = match extent {
            Extent::None => return quote!(support::Measure::NONE),
            Extent::Prefix { int, is_big_endian, codec: Some(codec), .. } => {
                let coded = self.module.coded(&Type::Int(Some(*int)), codec, *is_big_endian);
                return quote!(support::Measure::coded(<#coded>::CODEC));
            }
            Extent::Prefix { int, inclusive, is_big_endian, codec: None } => {
                let (prefix, inclusive) = (ident(&int.name().to_uppercase()), inclusive.then(|| quote!(.inclusive())));
                let endian = is_big_endian.then(|| quote!(.big_endian()));
                return quote!(support::Measure::#prefix #inclusive #endian);
            }
            Extent::Solved { expr, unknown, fills } if self.side == Side::Writing => {
                let (name, text) = (local(&self.record.fields[*unknown].declared), self.module.items.text(expr.span));
                // The closure's parameter stands where a reader has its local.
                let extent = Body::new(self.module, self.record, Side::Reading).expression(expr, false);
                let (extent, fills) = (extent.tokens, fills.then(|| quote!(.filled())));
                let text = one_line(text);
                return quote!(support::Measure::solved(#name, #text, |#name| #extent) #fills);
            }
            Extent::Computed(slot) if self.side == Side::Writing && self.record.fields[*slot].role == Role::Slot => {
                let slot = local(&self.record.fields[*slot].declared);
                return quote!(support::Measure::into_slot(#slot));
            }
            Extent::Computed(field) => self.field(*field, false),
            Extent::Given(expr) | Extent::Solved { expr, .. } => self.expression(expr, false).tokens,
        };
        quote!(support::Measure::is(#value))
    }

    /// The closure that gives the count of each in a row of lists.
    pub fn count_of_each(&self, field: &Field) -> TokenStream {
        let has_index = field.count.given().is_some_and(|count| count.has(|it| matches!(it, Operation::Index)));
        let index = if has_index { quote!(index) } else { quote!(_) };
        let count = self.measure(&field.count);
        quote!(|#index| #count)
    }
}
