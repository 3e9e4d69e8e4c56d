//! Resolves the names in an expression.

use super::typing::{Owner, Typer, Usage};
use crate::ir::{ColumnKind, Content, Expr, Field, Int, Operation, Plain, Record, Role, Type};
use crate::mistakes::Span;
use crate::syntax::{Form, Syntax};

impl Typer<'_, '_> {
    /// Whether `syntax` is a name that can only be a row, or a literal: something that takes its type from beside it.
    pub(super) fn needs_context(&self, syntax: &Syntax) -> bool {
        match &syntax.form {
            Form::Name(name) => !self.names().any(|known| known == name),
            form => matches!(form, Form::Text(_)),
        }
    }

    fn names(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        match self.owner {
            Owner::Formula(params) => Box::new(params.iter().map(|param| param.name.as_str())),
            Owner::Record(record, usage) => {
                let fields =
                    record.fields.iter().filter(|_| !record.is_union()).map(|field| field.declared.name.as_str());
                let params = record.params.iter().map(|param| param.declared.name.as_str());
                let special = [
                    (usage == Usage::EachList).then_some("index"),
                    matches!(usage, Usage::Until(_)).then_some("it"),
                    record.growth.as_ref().map(|_| "revision"),
                ];
                Box::new(fields.chain(params).chain(special.into_iter().flatten()))
            }
        }
    }

    pub(super) fn name(&self, name: &str, span: Span, beside: Option<&Type>) -> Option<Expr> {
        let number = |operation: Operation, int: Option<Int>| Some(Expr::new(operation, Type::Int(int), span));
        match self.owner {
            Owner::Formula(params) => {
                if let Some(position) = params.iter().position(|param| param.name == name) {
                    return number(Operation::Param(position), None);
                }
            }
            Owner::Record(_, Usage::EachList) if name == "index" => return number(Operation::Index, None),
            Owner::Record(record, Usage::Until(list)) if name == "it" => {
                let list = &record.fields[list];
                let element = list.plain().map(Plain::value).or(list.held_record().map(Type::Record));
                return Some(Expr::new(Operation::Latest, element.unwrap_or(Type::Text), span));
            }
            Owner::Record(record, _) => {
                if let Some(&position) = record.field_positions.get(name).filter(|_| !record.is_union()) {
                    return self.own_field(record, position, span);
                } else if let Some(position) = record.params.iter().position(|param| param.declared.name == name) {
                    return self.param(record, position, span);
                } else if name == "revision" && record.growth.as_ref().is_some_and(|sizes| !sizes.bytes.is_empty()) {
                    return number(Operation::Revision(None), Some(Int::U32));
                }
            }
        }
        let mistakes = self.draft.mistakes;
        let Some(&Type::Enum(of)) = beside else { return mistakes.unknown(span, "name", name, self.names()).none() };
        Some(Expr::new(Operation::Row(self.draft.row(of, name, span)?), Type::Enum(of), span))
    }

    pub fn param(&self, record: &Record, position: usize, span: Span) -> Option<Expr> {
        if let Owner::Record(_, Usage::Value) = self.owner {
            return self.refuse(span, "a `value` can use only fields");
        }
        let param = &record.params[position];
        Some(Expr {
            operation: Operation::Param(position),
            result: param.value.clone(),
            is_optional: param.is_optional,
            span,
        })
    }

    pub fn own_field(&self, record: &Record, position: usize, span: Span) -> Option<Expr> {
        let field = &record.fields[position];
        let result = match field.role {
            Role::Length(_) => Type::Int(None),
            _ if field.value.is_none() => self.visible_type(field, span)?,
            _ if matches!(self.owner, Owner::Record(_, Usage::Value)) => {
                return self.refuse(span, "a `value` cannot use another");
            }
            _ => Type::Int(None),
        };
        Some(Expr { operation: Operation::Field(position), result, is_optional: field.is_optional(), span })
    }

    /// The type of a field whose value is in both view and model, where this expression needs it.
    fn visible_type(&self, field: &Field, span: Span) -> Option<Type> {
        let name = &field.declared.name;
        let is_read = matches!(self.owner, Owner::Record(_, Usage::Layout | Usage::EachList | Usage::Until(_)));
        match field.value_type() {
            Some(_) if field.role != Role::Stored || field.value.is_some() => {
                let reported =
                    self.draft.mistakes.report(span, format!("`{name}` is computed by the writer, and not known here"));
                reported.help("for a length, use `len(..)`").none()
            }
            Some(_) if is_read && (field.is_lazy() || field.packing.is_some()) => {
                self.refuse(span, format!("`{name}` is read only on demand, so no layout can depend on it"))
            }
            None => self.refuse(span, format!("`{name}` has no value that an expression can use")),
            value => value,
        }
    }

    pub(super) fn member(&self, base: &Syntax, name: &str, span: Span) -> Option<Expr> {
        if let (Form::Name(block), Owner::Record(record, _), "revision") = (&base.form, self.owner, name) {
            let has_sizes = |&position: &usize| matches!(&record.fields[position].content, Content::Block(sizes) if !sizes.bytes.is_empty());
            if let Some(block) = record.field_positions.get(block).copied().filter(has_sizes) {
                return Some(Expr::new(Operation::Revision(Some(block)), Type::Int(Some(Int::U32)), span));
            }
        }
        let base = self.any(base, None)?;
        let items = &self.draft.items;
        match base.result {
            Type::Enum(of) if items.enums[of].is_flags => {
                Some(Expr::new(Operation::Flag(Box::new(base), self.draft.row(of, name, span)?), Type::Bool, span))
            }
            Type::Enum(of) => self.column(base, of, name, span),
            Type::Record(of) => {
                let record = &items.records[of];
                let Some(&position) = record.field_positions.get(name) else {
                    let known = record.fields.iter().map(|field| field.declared.name.as_str());
                    return self
                        .draft
                        .mistakes
                        .unknown(span, &format!("`{}` field", record.declared.name), name, known)
                        .none();
                };
                let field = &record.fields[position];
                let is_optional = base.is_optional || record.is_union() || field.is_optional();
                Some(Expr {
                    result: self.visible_type(field, span)?,
                    operation: Operation::Member(Box::new(base), position),
                    is_optional,
                    span,
                })
            }
            _ => self.expect(base, "a record, a union, an enum or flags", |_| false),
        }
    }

    fn column(&self, base: Expr, of: usize, name: &str, span: Span) -> Option<Expr> {
        let of = &self.draft.items.enums[of];
        let usable = of.columns.iter().enumerate().filter_map(|(position, column)| match column.kind {
            ColumnKind::Bool => Some((position, column, Type::Bool)),
            ColumnKind::Int(int) => Some((position, column, Type::Int(Some(int)))),
            ColumnKind::Enum(of) | ColumnKind::Flags(of) => Some((position, column, Type::Enum(of))),
            _ => None,
        });
        let Some((position, column, result)) = usable.clone().find(|(_, column, _)| column.declared.name == name)
        else {
            let known = usable.map(|(_, column, _)| column.declared.name.as_str());
            return self.draft.mistakes.unknown(span, &format!("`{}` column", of.declared.name), name, known).none();
        };
        let is_optional = base.is_optional || column.is_optional();
        Some(Expr { operation: Operation::Column(Box::new(base), position), result, is_optional, span })
    }
}
