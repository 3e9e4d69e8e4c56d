//! Gives expressions their types. Names are resolved in `names`, and operators typed in `operators`.

use crate::draft::Draft;
use crate::ir::{Content, Declared, Expr, Function, Operation, Record, Type};
use crate::mistakes::Span;
use crate::scope::Item;
use crate::syntax::{Form, Syntax};

pub const FUNCTIONS: [(&str, Function); 5] = [
    ("has", Function::Has),
    ("len", Function::Len),
    ("known", Function::Known),
    ("number", Function::Number),
    ("stride", Function::Stride),
];

/// The functions of two integers. A formula may have one of these names, and wins.
const EXTREMES: [&str; 2] = ["min", "max"];

/// Where an expression stands, which decides what it can see.
#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    /// It is evaluated in reading too, when only views exist.
    Layout,
    /// The same, in the `count` of a row of lists.
    EachList,
    /// The same, in the `until` of the list at this position.
    Until(usize),
    /// A `value`, which sees the model and no parameters.
    Value,
    Rule,
}

#[derive(Clone, Copy)]
pub enum Owner<'i> {
    Record(&'i Record, Usage),
    Formula(&'i [Declared]),
}

/// Types the expressions of one record or formula. A method that returns `None` has reported why.
pub struct Typer<'i, 't> {
    pub draft: &'i Draft<'t>,
    pub owner: Owner<'i>,
}

impl Typer<'_, '_> {
    pub fn refuse<T>(&self, span: Span, message: impl Into<String>) -> Option<T> {
        self.draft.mistakes.report(span, message).none()
    }

    pub fn describe(&self, value: &Type) -> String {
        let items = &self.draft.items;
        match value {
            Type::Int(Some(int)) => format!("a `{}`", int.name()),
            Type::Int(None) => "an integer".to_owned(),
            Type::Float { .. } => "a fraction".to_owned(),
            Type::Bool => "a condition".to_owned(),
            Type::Tag => "a tag".to_owned(),
            Type::Enum(of) => format!("a `{}`", items.enums[*of].declared.name),
            Type::Array(..) => "an array".to_owned(),
            Type::Text => "a string".to_owned(),
            Type::List => "a list".to_owned(),
            Type::Record(of) => format!("a `{}`", items.records[*of].declared.name),
        }
    }

    pub fn expect(&self, expr: Expr, what: &str, accepts: impl Fn(&Type) -> bool) -> Option<Expr> {
        if accepts(&expr.result) {
            return Some(expr);
        }
        let reported =
            self.draft.mistakes.report(expr.span, format!("expected {what}, found {}", self.describe(&expr.result)));
        match (what, &expr.result) {
            ("an integer", Type::Enum(_) | Type::Bool) => reported.help("convert it with `number(..)`"),
            ("an integer", Type::List | Type::Text) => reported.help("take its length with `len(..)`"),
            ("a condition", Type::Int(_)) => reported.help("compare it, as in `x != 0`"),
            _ => reported,
        }
        .none()
    }

    pub fn integer(&self, syntax: &Syntax) -> Option<Expr> {
        self.expect(self.any(syntax, None)?, "an integer", |value| matches!(value, Type::Int(_)))
    }

    pub fn condition(&self, syntax: &Syntax) -> Option<Expr> {
        self.expect(self.any(syntax, None)?, "a condition", |value| *value == Type::Bool)
    }

    /// Types `syntax`. `beside` is the type that a row's name or four characters would have.
    pub fn any(&self, syntax: &Syntax, beside: Option<&Type>) -> Option<Expr> {
        let span = syntax.span;
        let plain = |operation: Operation, result: Type| Some(Expr::new(operation, result, span));
        match &syntax.form {
            &Form::Integer(value) if value.unsigned_abs() > u64::MAX.into() => {
                self.refuse(span, "this is no number of 64 bits")
            }
            &Form::Integer(value) => plain(Operation::Integer(value), Type::Int(None)),
            &Form::Float(value) => plain(Operation::Float(value), Type::Float { bytes: 8 }),
            &Form::Bool(value) => plain(Operation::Bool(value), Type::Bool),
            Form::Text(text) => match beside {
                Some(Type::Text) => plain(Operation::Text(text.clone()), Type::Text),
                _ if text.len() == 4 => plain(Operation::Text(text.clone()), Type::Tag),
                _ => self.refuse(span, format!("`{text}` is not four characters")),
            },
            Form::Name(name) => self.name(name, span, beside),
            Form::Member(base, name) => self.member(base, name, span),
            Form::Element(base, index) => self.element(base, index, span),
            Form::Call(name, arguments) => self.call(name, arguments, span),
            Form::Not(operand) => plain(Operation::Not(Box::new(self.condition(operand)?)), Type::Bool),
            Form::Binary(operator, left, right) => self.binary(operator, left, right, beside, span),
            Form::In(value, choices) => self.any_of(value, choices, span),
            Form::Choice(operands) => self.choice(operands, beside, span),
        }
    }

    fn any_of(&self, value: &Syntax, choices: &[Syntax], span: Span) -> Option<Expr> {
        let value = self.any(value, None)?;
        let sought =
            if value.is_leaf() { value.clone() } else { Expr { operation: Operation::Sought, ..value.clone() } };
        let compare =
            |choice: &Syntax| self.compare("==", sought.clone(), self.any(choice, Some(&value.result))?, choice.span);
        let comparisons: Vec<Expr> = choices.iter().map(compare).collect::<Option<_>>()?;
        let operation =
            if choices.is_empty() { Operation::Bool(false) } else { Operation::AnyOf(Box::new(value), comparisons) };
        Some(Expr::new(operation, Type::Bool, span))
    }

    fn element(&self, base: &Syntax, index: &Syntax, span: Span) -> Option<Expr> {
        let (base, index) = (self.any(base, None)?, self.integer(index)?);
        let Type::Array(element, count) = base.result.clone() else { return self.expect(base, "an array", |_| false) };
        if index.literal().is_some_and(|index| !(0..count as i128).contains(&index)) {
            return self.refuse(index.span, format!("the array has only {count} elements"));
        }
        let is_optional = base.is_optional || index.literal().is_none();
        Some(Expr {
            operation: Operation::Element(Box::new(base), Box::new(index)),
            result: *element,
            is_optional,
            span,
        })
    }

    fn call(&self, name: &str, arguments: &[Syntax], span: Span) -> Option<Expr> {
        let is_formula = matches!(self.draft.scope.peek(name), Some(Item::Formula(_)));
        if let Some(extreme) = EXTREMES.into_iter().find(|known| *known == name && !is_formula) {
            let [left, right] = arguments else { return self.refuse(span, format!("`{name}` takes two arguments")) };
            return self.binary(extreme, left, right, None, span);
        }
        let Some(&(_, function)) = FUNCTIONS.iter().find(|(known, _)| *known == name) else {
            return self.formula(name, arguments, span);
        };
        let [argument] = arguments else { return self.refuse(span, format!("`{name}` takes one argument")) };
        let argument = self.any(argument, None)?;
        let (argument, result) = match function {
            Function::Has => (argument, Type::Bool),
            Function::Known => {
                (self.expect(argument, "an enum or flags", |it| matches!(it, Type::Enum(_)))?, Type::Bool)
            }
            Function::Len => (
                self.expect(argument, "a list, bytes or a string", |it| matches!(it, Type::List | Type::Text))?,
                Type::Int(None),
            ),
            Function::Number => {
                (self.expect(argument, "an enum, flags, a tag or a condition", is_numbered)?, Type::Int(None))
            }
            Function::Stride if self.has_stride(&argument) => (argument, Type::Int(None)),
            Function::Stride => {
                return self.refuse(argument.span, "expected a list with a stride, whose elements have no parameters");
            }
        };
        Some(Expr::new(Operation::Function(function, Box::new(argument)), result, span))
    }

    fn has_stride(&self, list: &Expr) -> bool {
        let (Operation::Field(position), Owner::Record(record, _)) = (&list.operation, self.owner) else {
            return false;
        };
        let field = &record.fields[*position];
        let takes_nothing = |of: usize| self.draft.items.records[of].params.is_empty();
        matches!(field.content, Content::List(_))
            && !field.stride.is_none()
            && field.held_record().is_some_and(takes_nothing)
    }

    fn formula(&self, name: &str, arguments: &[Syntax], span: Span) -> Option<Expr> {
        let functions = [&FUNCTIONS.map(|function| function.0)[..], &EXTREMES].concat();
        let fit = |item: &Item| matches!(item, Item::Formula(_));
        let Item::Formula(position) = self.draft.scope.find(name, span, "function", fit, &functions)? else {
            return self.refuse(span, format!("`{name}` is no formula"));
        };
        let formula = &self.draft.items.formulas[position];
        if formula.params.len() != arguments.len() {
            return self
                .refuse(span, format!("`{name}` takes {} arguments, not {}", formula.params.len(), arguments.len()));
        }
        let body = formula.body.as_ref()?;
        if let Operation::Written(_) = body.operation {
            return self.refuse(span, format!("a formula can use only those above it, and `{name}` is not"));
        }
        let argument = |argument: &Syntax| self.expect(self.any(argument, None)?, "a number", is_numbered);
        let arguments = arguments.iter().map(argument).collect::<Option<_>>()?;
        let result = if body.result == Type::Bool { Type::Bool } else { Type::Int(None) };
        Some(Expr::new(Operation::Formula(position, arguments), result, span))
    }
}

/// Whether a value of this type can be taken as an integer.
pub fn is_numbered(value: &Type) -> bool {
    matches!(value, Type::Int(_) | Type::Enum(_) | Type::Bool | Type::Tag)
}
