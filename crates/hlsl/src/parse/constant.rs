//! Evaluates constant expressions with the names that are in scope.

use dxschema_layout::cbuffer::{Numeric, Shape};

use super::cursor::Cursor;
use super::{Parser, undeclared};
use crate::declarations::{Constant, Value};
use crate::expression::{self, Meaning};
use crate::item::Item;
use crate::lexer::Kind;
use crate::number::{Integer, Number, Width};
use crate::scopes::Symbol;
use crate::{Error, Result, Span, Type, builtin};

impl<'a> Parser<'a> {
    /// Evaluates all that is left of `cursor`, which must be an integer.
    pub(super) fn constant(&mut self, cursor: Cursor<'a>) -> Result<Integer> {
        match self.number(cursor)? {
            Number::Integer(integer) => Ok(integer),
            Number::Float(..) => Err(Error::new(cursor.span(), "expected an integer, found a floating-point value")),
        }
    }

    /// The value of a `static` variable, which has one if it is `const` and so has an `initializer` here.
    pub(super) fn value(
        &mut self,
        name: &str,
        span: Span,
        ty: Result<Type>,
        initializer: Option<Cursor<'a>>,
    ) -> Result<Symbol> {
        let listed = self.constants.len();
        let value = ty.and_then(|ty| self.evaluate(name, span, ty, initializer));
        if initializer.is_some() && self.constants.len() == listed {
            self.leave_out(name);
        }
        value
    }

    fn evaluate(&mut self, name: &str, span: Span, mut ty: Type, initializer: Option<Cursor<'a>>) -> Result<Symbol> {
        let unknown = || Error::new(span, format!("`{name}` is used as a constant, but its value cannot be evaluated"));
        let (length, dimensions) = (ty.scalar_count(), std::mem::take(&mut ty.dimensions));
        let (numeric, initializer) = ty.as_short_vector().zip(initializer).ok_or_else(unknown)?;
        let mut values = self.components(initializer)?;
        if let ([all], []) = (&values[..], &dimensions[..]) {
            values.resize(numeric.vector_length() as usize, *all);
        }
        let converted: Option<Vec<_>> = values.iter().map(|value| value.to(numeric.scalar)).collect();
        let values = converted.filter(|values| values.len() as u64 == length && length > 0).ok_or_else(unknown)?;
        self.publish(name, numeric, &dimensions, &values);
        match numeric.shape {
            _ if !dimensions.is_empty() => Err(unknown()),
            Shape::Scalar => Ok(Symbol::Constant(Ok(values[0]))),
            _ => Ok(Symbol::Vector(values.into())),
        }
    }

    /// Lists a constant for the host, unless it belongs to a template's instance or is not finite.
    pub(super) fn publish(&mut self, name: &str, ty: Numeric, dimensions: &[u32], values: &[Number]) {
        let values = values.iter().map(|value| match *value {
            Number::Integer(integer) => Some(Value::Integer(integer.value)),
            Number::Float(value, _) => value.is_finite().then_some(Value::Float(value)),
        });
        if let Some(values) = values.collect::<Option<_>>().filter(|_| self.parameter_scopes.is_empty()) {
            let name = format!("{}{name}", self.prefix);
            self.constants.push(Constant { name, ty, dimensions: dimensions.to_vec(), values });
        }
    }

    /// Notes a constant whose value the host does not get.
    pub(super) fn leave_out(&mut self, name: &str) {
        self.unknown_constants.insert(format!("{}{name}", self.prefix));
    }

    /// The values of a list in braces, of a vector's constructor or name, or of an expression.
    fn components(&mut self, cursor: Cursor<'a>) -> Result<Vec<Number>> {
        cursor.check_certain(cursor.at..cursor.at + cursor.rest().len())?;
        let (mut list, mut name) = (cursor, cursor);
        if let Ok(path) = name.path()
            && let Some(Symbol::Vector(values)) = self.scopes.find(self.scope, &path.words).map(|entry| &entry.symbol)
            && name.is_done()
        {
            return Ok(values.to_vec());
        }
        let made = self.named_type(&mut list).ok().and_then(|(ty, _)| ty.ok()?.as_short_vector());
        let (opener, mut list) = if made.is_some() { ("(", list) } else { ("{", cursor) };
        if list.peek() != opener || !list.skipped().is_done() {
            return Ok(vec![self.number(cursor)?]);
        }
        let (parts, mut values) = (list.enter(opener)?.list(), Vec::new());
        for part in parts {
            values.extend(self.inside(self.scope, "", part.span(), |parser| parser.components(part))??);
        }
        let converted = values.into_iter().map(|value| made.map_or(Some(value), |made| value.to(made.scalar)));
        converted.collect::<Option<_>>().ok_or_else(|| Error::new(cursor.span(), "this cannot be evaluated"))
    }

    fn number(&mut self, cursor: Cursor<'a>) -> Result<Number> {
        cursor.check_certain(cursor.at..cursor.at + cursor.rest().len())?;
        // What needs a type to be read is evaluated first, and stands in the expression as a number of that value.
        let (mut items, mut values, mut rest) = (Vec::<Item<'a>>::new(), Vec::new(), cursor);
        while let Some(item) = rest.rest().first() {
            match self.typed_operand(&mut rest)? {
                Some(value) => {
                    items.push(item.replaced(Kind::Word, values.len().to_string()));
                    values.push(value);
                }
                None => {
                    items.push(item.clone());
                    rest.at += 1;
                }
            }
        }
        let lookup = |words: &[&str], span| {
            let evaluated = words[0].parse().ok().and_then(|at: usize| values.get(at));
            let ty = match evaluated.or_else(|| self.scopes.find(self.scope, words).map(|entry| &entry.symbol)) {
                Some(Symbol::Constant(value)) => return value.clone().map(Meaning::Value),
                Some(Symbol::Type(ty)) => Some(ty.clone()),
                Some(Symbol::Vector(_)) => return Err(Error::new(span, "only one component of this can be evaluated")),
                _ => builtin::find(words[0], span, self.rules),
            };
            let ty = ty.ok_or_else(|| undeclared("constant", words, span))??;
            ty.as_scalar().map(Meaning::Cast).ok_or_else(|| Error::new(span, "only scalars can be evaluated"))
        };
        expression::evaluate(&items, cursor.span(), &lookup, self.options.has_typed_literals())
    }

    /// Steps over `sizeof(TYPE)`, `VECTOR.x` or `TEMPLATE<...>::NAME`, if one is next.
    fn typed_operand(&mut self, cursor: &mut Cursor<'a>) -> Result<Option<Symbol>> {
        let span = cursor.span();
        if cursor.take("sizeof") {
            let ty = self.type_argument(cursor.enter("(")?);
            let size = ty.and_then(|ty| self.sizes.size_of(&ty, span));
            return Ok(Some(Symbol::Constant(size.map(|size| Width::U32.wrap(size.into()).into()))));
        }
        let is_path_start = cursor.is_word(0) && cursor.behind() != "::";
        let mut after = *cursor;
        let Some(path) = is_path_start.then(|| after.path().ok()).flatten() else { return Ok(None) };
        match self.scopes.find(self.scope, &path.words).map(|entry| &entry.symbol) {
            Some(Symbol::Template(_)) => {}
            Some(Symbol::Vector(values)) if after.take(".") => {
                let value = super::annotations::component(after.peek()).and_then(|at| values.get(at as usize));
                let value = value.copied().ok_or_else(|| after.expected("one component"));
                *cursor = after.skipped();
                return Ok(Some(Symbol::Constant(value)));
            }
            _ => return Ok(None),
        }
        let arguments = after.angles()?;
        let found = self.symbol(&path, arguments.as_deref(), &mut after)?;
        *cursor = after;
        Ok(found.map(|(symbol, _)| symbol))
    }
}
