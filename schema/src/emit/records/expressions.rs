//! Emits expressions.
//!
//! An optional value is an `Option` of the value if that is `Copy`, and of a reference to it if not.

use proc_macro2::TokenStream;
use quote::quote;

use super::body::{Body, Side};
use crate::emit::Module;
use crate::emit::code::{Code, Level};
use crate::emit::tokens::{byte_string, doc, float, integer, tag};
use crate::ir::{Expr, Function, Operation, Record, Type};
use crate::names::ident;

/// More comparisons than this are put in an array, since a chain of `||` nests.
const MAX_CHAIN: usize = 8;

/// An integer literal for a place that takes any integer type.
pub fn any_integer(value: i128) -> Code {
    let suffix = if i32::try_from(value).is_ok() { "" } else { "_i128" };
    let tokens = format!("{}{suffix}", integer(value)).parse().unwrap_or_default();
    Code::new(if value < 0 { Level::Prefix } else { Level::Atom }, tokens)
}

impl Module<'_> {
    /// Formulas are private, so each module has its own copy of those that it uses.
    fn formula_name(&self, position: usize) -> proc_macro2::Ident {
        let declared = &self.items.formulas[position].declared;
        let is_foreign = self.runtime.is_some() && self.items.sources[declared.span.file].builtin;
        ident(&if is_foreign {
            format!("{}_builtin_", declared.rust.trim_end_matches('_'))
        } else {
            declared.rust.clone()
        })
    }

    pub(in crate::emit) fn formula(&self, position: usize) -> Option<TokenStream> {
        let (formula, no_record) = (&self.items.formulas[position], Record::default());
        let (body, expr) = (
            Body::with_params(self, &no_record, Side::Reading, formula.params.iter().collect()),
            formula.body.as_ref()?,
        );
        let code = body.expression(expr, false);
        let (result, code) = match expr.result {
            Type::Bool => (quote!(bool), code.tokens),
            _ => (quote!(support::Num), code.number(expr).tokens),
        };
        let (name, attribute, params) = (self.formula_name(position), doc(&formula.declared), body.param_patterns());
        Some(quote!(#attribute #[inline] fn #name(#(#params: impl support::Integer),*) -> #result { #code }))
    }
}

impl Body<'_> {
    /// `is_in_value` says that `expr` is part of a `value`.
    pub fn expression(&self, expr: &Expr, is_in_value: bool) -> Code {
        let inner = |expr: &Expr| self.expression(expr, is_in_value);
        match &expr.operation {
            Operation::Written(_) => unreachable!("a checked schema has only typed expressions"),
            Operation::Integer(value) => any_integer(*value),
            Operation::Float(value) => float(*value, 8),
            Operation::Bool(value) => Code::atom(quote!(#value)),
            Operation::Text(text) => Code::atom(tag(text.as_bytes())),
            Operation::Row(row) => Code::atom(self.row(expr, *row)),
            Operation::Field(position) => borrowed(Code::atom(self.field(*position, is_in_value)), expr),
            Operation::Param(position) => Code::atom(self.param(*position)),
            Operation::Revision(block) => Code::atom(self.revision(*block)),
            Operation::Index => Code::atom(quote!(index)),
            Operation::Latest => Code::atom(quote!(latest)),
            Operation::Sought => Code::atom(quote!(sought)),
            Operation::Member(base, position) => self.member(inner(base), base, *position, expr),
            Operation::Flag(base, row) => {
                let flag = self.row(base, *row);
                test(inner(base), base, quote!(.contains(#flag)))
            }
            Operation::Column(base, position) => self.column(inner(base), base, *position),
            Operation::Element(base, index) => {
                let (array, at) = (inner(base), inner(index).tokens);
                let tokens = array.at(Level::Atom);
                match (index.literal(), base.is_optional) {
                    (Some(_), false) => array.then(quote!([#at])),
                    (Some(_), true) => array.then(quote!(.map(|it| it[#at]))),
                    (None, false) => Code::atom(quote!(support::element(&#tokens, #at))),
                    (None, true) => array.then(quote!(.and_then(|it| support::element(&it, #at)))),
                }
            }
            Operation::Function(function, argument) => self.function(*function, argument, is_in_value),
            Operation::Formula(position, arguments) => {
                self.module.formulas.borrow_mut().insert(*position);
                let (name, arguments) =
                    (self.module.formula_name(*position), arguments.iter().map(|argument| inner(argument).tokens));
                Code::atom(quote!(self::#name(#(#arguments),*))).known_as_num(expr.result != Type::Bool)
            }
            Operation::Not(operand) => match &operand.operation {
                Operation::Function(Function::Has, value) if value.is_optional => inner(value).then(quote!(.is_none())),
                _ => inner(operand).plain(operand).not(),
            },
            Operation::Binary(operator @ ("&&" | "||"), left, right) => {
                Code::binary(inner(left).plain(left), operator, inner(right).plain(right))
            }
            Operation::Binary("??", left, right) => {
                let first = inner(left).converted(left, &expr.result);
                let second = inner(right).converted(right, &expr.result).tokens;
                let either = if expr.is_optional { quote!(.or(#second)) } else { quote!(.unwrap_or(#second)) };
                first.optional(left).then(either).known_as_num(matches!(expr.result, Type::Int(_)))
            }
            Operation::Binary(function @ ("min" | "max"), left, right) => {
                let (function, left, right) = (ident(function), inner(left).tokens, inner(right).tokens);
                Code::atom(quote!(support::#function(#left, #right))).known_as_num(true)
            }
            Operation::Binary(operator, left, right) if expr.result == Type::Bool => {
                self.comparison(operator, left, right, is_in_value)
            }
            Operation::Binary(operator, left, right) => {
                Code::binary(inner(left).number(left), operator, inner(right)).known_as_num(true)
            }
            Operation::AnyOf(value, comparisons) => self.any_of(value, comparisons, is_in_value),
            Operation::Choice(operands) => {
                let [condition, yes, no] = &**operands;
                let branch = |branch: &Expr| {
                    let code = inner(branch).converted(branch, &expr.result);
                    if expr.is_optional { code.optional(branch).tokens } else { code.tokens }
                };
                let (condition, yes, no) = (inner(condition).plain(condition).tokens, branch(yes), branch(no));
                Code::new(Level::Choice, quote!(if #condition { #yes } else { #no }))
                    .known_as_num(matches!(expr.result, Type::Int(_)))
            }
        }
    }

    /// A row of the enum that is the type of `beside`.
    fn row(&self, beside: &Expr, row: usize) -> TokenStream {
        let Type::Enum(of) = beside.result else { unreachable!("only enums have rows") };
        self.module.row(of, row)
    }

    fn column(&self, code: Code, base: &Expr, position: usize) -> Code {
        let Type::Enum(of) = base.result else { unreachable!("only enums have columns") };
        let column = &self.module.items.enums[of].columns[position];
        let method = ident(&column.declared.rust);
        code.then(match (base.is_optional, column.is_optional()) {
            (false, _) => quote!(.#method()),
            (true, true) => quote!(.and_then(|it| it.#method())),
            (true, false) => quote!(.map(|it| it.#method())),
        })
    }

    fn member(&self, code: Code, base: &Expr, position: usize, expr: &Expr) -> Code {
        let Type::Record(of) = base.result else { unreachable!("only records have members") };
        let record = &self.module.items.records[of];
        let (field, is_copied) = (&record.fields[position], expr.result.is_copied());
        let name = ident(&field.declared.rust);
        let access = match (record.is_union(), is_copied, field.is_optional()) {
            (true, ..) => {
                let method = super::types::variant_accessor(field);
                let (copied, flattened) =
                    (is_copied.then(|| quote!(.copied())), field.is_optional().then(|| quote!(.flatten())));
                quote!(.#method() #copied #flattened)
            }
            (false, false, true) => quote!(.#name.as_ref()),
            (false, ..) => quote!(.#name),
        };
        code.then(match (base.is_optional, record.is_union() || field.is_optional(), is_copied) {
            (false, ..) => access,
            (true, true, _) => quote!(.and_then(|it| it #access)),
            (true, false, true) => quote!(.map(|it| it #access)),
            (true, false, false) => quote!(.map(|it| &it #access)),
        })
    }

    fn function(&self, function: Function, argument: &Expr, is_in_value: bool) -> Code {
        let code = || self.expression(argument, is_in_value);
        match (function, &argument.operation) {
            (Function::Has, _) => code().optional_reference(argument).then(quote!(.is_some())),
            (Function::Known, _) => test(code(), argument, quote!(.is_known())),
            (Function::Number, _) => code().number(argument),
            (Function::Len, _) if argument.is_optional => code().then(quote!(.map_or(0, |it| it.len()))),
            (Function::Len, _) => code().then(quote!(.len())),
            (Function::Stride, Operation::Field(list)) if self.side != Side::Reading => {
                Code::atom(self.stride(&self.record.fields[*list]))
            }
            (Function::Stride, _) => code().then(quote!(.stride())),
        }
    }

    fn comparison(&self, operator: &str, left: &Expr, right: &Expr, is_in_value: bool) -> Code {
        let code = |expr: &Expr| self.expression(expr, is_in_value);
        let is_constant = |expr: &Expr| matches!(expr.operation, Operation::Row(_) | Operation::Text(_));
        match (&left.result, &right.result) {
            (Type::Bool, _) => Code::binary(code(left).plain(left), operator, code(right).plain(right)),
            (Type::Float { .. }, _) | (_, Type::Float { .. }) => {
                let widths = [left, right].map(|side| match (&side.operation, &side.result) {
                    (Operation::Float(value), _) if (*value as f32).is_finite() => 4,
                    (_, Type::Float { bytes }) => *bytes,
                    _ => 4,
                });
                let bytes = widths[0].max(widths[1]);
                let side = |side: &Expr| match side.operation {
                    Operation::Float(value) => float(value, bytes),
                    Operation::Integer(value) => float(value as f64, bytes),
                    _ => code(side).converted(side, &Type::Float { bytes }).plain(side),
                };
                Code::binary(side(left), operator, side(right))
            }
            (Type::Text, _) if !is_constant(left) && !is_constant(right) => {
                Code::binary(code(left).then(quote!(.as_bytes())), operator, code(right).then(quote!(.as_bytes())))
            }
            (Type::Text, _) => {
                let ((Operation::Text(text), name) | (_, name @ Expr { operation: Operation::Text(text), .. })) =
                    (&left.operation, right)
                else {
                    unreachable!("a string is compared only with a literal")
                };
                let (name, text) = (if is_constant(name) { left } else { name }, byte_string(text.as_bytes()));
                let is_equal = test(code(name), name, quote!(.as_bytes().eq(#text)));
                if operator == "==" { is_equal } else { is_equal.not() }
            }
            (Type::Enum(_) | Type::Tag, Type::Enum(_) | Type::Tag) if !left.is_optional && !right.is_optional => {
                Code::binary(code(left), operator, code(right))
            }
            (Type::Enum(_) | Type::Tag, _) if is_constant(right) && matches!(operator, "==" | "!=") => {
                Code::binary(code(left), operator, code(right).optional(right))
            }
            (Type::Int(Some(int)), _)
                if !left.is_optional && right.literal().is_some_and(|value| is_telling(*int, operator, value)) =>
            {
                Code::binary(code(left), operator, Code::atom(integer(right.literal().unwrap_or(0))))
            }
            _ => {
                let compared = Code::binary(code(left).number(left), operator, code(right));
                // An absent enum equals nothing.
                let absent =
                    [left, right].into_iter().filter(|side| side.is_optional && !matches!(side.result, Type::Int(_)));
                absent.fold(compared, |compared, side| match operator {
                    "!=" => Code::binary(code(side).then(quote!(.is_none())), "||", compared),
                    _ => Code::binary(code(side).then(quote!(.is_some())), "&&", compared),
                })
            }
        }
    }

    fn any_of(&self, value: &Expr, comparisons: &[Expr], is_in_value: bool) -> Code {
        let pattern = |comparison: &Expr| {
            let Operation::Binary(_, _, choice) = &comparison.operation else { return None };
            match (&choice.operation, &choice.result) {
                (Operation::Row(row), _) => Some(self.row(choice, *row)),
                (Operation::Text(text), Type::Tag) => {
                    Some(quote::ToTokens::into_token_stream(byte_string(text.as_bytes())))
                }
                _ => None,
            }
        };
        let patterns: Vec<TokenStream> = comparisons.iter().filter_map(pattern).collect();
        let distinct: std::collections::BTreeSet<String> = patterns.iter().map(TokenStream::to_string).collect();
        let code = self.expression(value, is_in_value);
        let can_match = matches!(value.result, Type::Enum(_)) || !value.is_optional;
        if can_match && distinct.len() == comparisons.len() && distinct.len() < 256 {
            let code = code.at(Level::Atom);
            return Code::atom(match (&value.result, value.is_optional) {
                (Type::Tag, _) => quote!(support::is_any(#code, [#(#patterns),*])),
                (_, true) => quote!(matches!(#code, Some(#(#patterns)|*))),
                (_, false) => quote!(matches!(#code, #(#patterns)|*)),
            });
        }
        let each = comparisons.iter().map(|comparison| self.expression(comparison, is_in_value));
        let any = if comparisons.len() > MAX_CHAIN {
            let each = each.map(|comparison| comparison.tokens);
            Code::atom(quote!([#(#each),*].contains(&true)))
        } else {
            each.reduce(|any, next| Code::binary(any, "||", next)).unwrap_or_else(|| Code::atom(quote!(false)))
        };
        if value.is_leaf() {
            return any;
        }
        let borrow = (!value.result.is_copied() && !value.is_optional).then(|| quote!(&));
        let (code, any) = (code.tokens, any.tokens);
        Code::new(Level::Choice, quote!({ let sought = #borrow #code; #any }))
    }
}

impl Code {
    fn optional_reference(self, expr: &Expr) -> Self {
        let tokens = self.at(Level::Prefix);
        if expr.is_optional { self } else { Self::atom(quote!(Some(&#tokens))) }
    }
}

fn borrowed(code: Code, expr: &Expr) -> Code {
    if expr.is_optional && !expr.result.is_copied() { code.then(quote!(.as_ref())) } else { code }
}

/// Asks `question` of a value. For an absent one the answer is no.
fn test(code: Code, expr: &Expr, question: TokenStream) -> Code {
    code.then(if expr.is_optional { quote!(.is_some_and(|it| it #question)) } else { question })
}

/// Whether Rust can compare an `int` with `value` directly, and will not warn that the answer is always the same.
fn is_telling(int: crate::ir::Int, operator: &str, value: i128) -> bool {
    let (min, max) = int.range().into_inner();
    value >= 0
        && (min..=max).contains(&value)
        && !(value == min && matches!(operator, "<" | ">="))
        && !(value == max && matches!(operator, ">" | "<="))
}
