//! Emits `apply_rules`, which checks a model.

use proc_macro2::TokenStream;
use quote::quote;

use super::body::{Body, Side};
use super::types::variant_name;
use crate::emit::Module;
use crate::ir::{Content, Field, Operation, Record, Requirement};

impl Module<'_> {
    pub(super) fn rules_function(&self, record: &Record) -> Option<TokenStream> {
        let body = Body::new(self, record, Side::Model);
        let is_table = |field: &&Field| record.is_root() && record.needs.tables.contains(&field.declared.name);
        let tables = record.fields.iter().filter(is_table).map(|table| {
            let (name, stored) = (&table.declared.name, body.in_model(table));
            quote!(c.table(#name, #stored.len());)
        });
        let own = record.requirements.iter().map(|requirement| body.requirement(requirement));
        let held: TokenStream = record.fields.iter().filter_map(|field| body.check_field(field)).collect();
        let checksums = (record.is_root() && record.needs.has_checksums).then(|| quote!(c.checksums(&model.layout);));
        let held = quote!(#checksums #held);
        let statements: TokenStream = tables.chain(own).chain([held.clone()]).collect();
        if statements.is_empty() {
            return None;
        }
        let mut uses_model = !held.is_empty();
        for requirement in &record.requirements {
            for expression in requirement.message.1.iter().chain([&requirement.holds]) {
                expression.walk(&mut |inner| {
                    uses_model |= matches!(inner.operation, Operation::Field(_) | Operation::Revision(_))
                });
            }
        }
        let (model, derived, params) =
            (if uses_model { quote!(model) } else { quote!(_) }, body.derived_locals(), body.params_argument(false));
        record
            .needs
            .has_rules
            .then(|| quote!(fn apply_rules(#model: &Self, c: &mut support::Checker, #params) { #derived #statements }))
    }
}

impl Body<'_> {
    fn requirement(&self, requirement: &Requirement) -> TokenStream {
        let Requirement { rule, at, holds, message: (pieces, shown) } = requirement;
        let rule = self.module.path(&self.module.items.rules[*rule].declared);
        let (holds, at) = (
            self.expression(holds, false).plain(holds).tokens,
            at.map_or("", |at| &self.record.fields[at].declared.rust),
        );
        let pieces: Vec<String> = pieces.iter().map(|piece| piece.replace('{', "{{").replace('}', "}}")).collect();
        let shown = shown.iter().map(|expr| {
            let code = self.expression(expr, false).tokens;
            if expr.is_optional { quote!(support::Shown(#code)) } else { code }
        });
        let format = pieces.join("{}");
        quote!(c.require(#rule, #holds, #at, format_args!(#format #(, #shown)*));)
    }

    /// Checks a field's `index`, or applies the rules of what it holds.
    fn check_field(&self, field: &Field) -> Option<TokenStream> {
        let (label, stored) = (&field.declared.rust, self.in_model(field));
        let value = if self.record.is_union() { quote!(it) } else { quote!(&#stored) };
        let statement = if let Some((table, _)) = &field.index {
            let rows = if field.is_optional() || field.is_collection() { value } else { quote!([#value]) };
            quote!(c.index(#label, #rows, #table);)
        } else {
            field.held_record().filter(|&held| self.module.items.records[held].needs.has_rules)?;
            let (codec, arguments) = (self.module.codec(field), self.arguments(field));
            match field.content {
                Content::List(_) => quote!(c.list::<#codec>(#label, #value, #arguments);),
                Content::Lists(..) => quote!(for it in #value { c.list::<#codec>(#label, it, #arguments); }),
                _ if field.is_optional() => {
                    quote!(if let Some(it) = #value { c.record::<#codec>(#label, it, #arguments); })
                }
                _ => quote!(c.record::<#codec>(#label, #value, #arguments);),
            }
        };
        let variant = variant_name(field);
        Some(if self.record.is_union() { quote!(if let Self::#variant(it) = model { #statement }) } else { statement })
    }
}
