//! Evaluates constant expressions with the names that are in scope.

use super::Parser;
use super::cursor::Cursor;
use crate::expression::{self, Integer, Meaning, Width};
use crate::item::Item;
use crate::lexer::Kind;
use crate::scopes::Symbol;
use crate::{Error, Result, builtin};

impl<'a> Parser<'a> {
    /// Evaluates all that is left of `cursor`.
    pub(super) fn constant(&mut self, cursor: Cursor<'a>) -> Result<Integer> {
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
        expression::evaluate(&items, cursor.span(), &|words, span| {
            let evaluated = words[0].parse().ok().and_then(|at: usize| values.get(at));
            let ty = match evaluated.or_else(|| self.scopes.find(self.scope, words).map(|entry| &entry.symbol)) {
                Some(Symbol::Constant(value)) => return value.clone().map(Meaning::Value),
                Some(Symbol::Type(ty)) => Some(ty.clone()),
                _ => builtin::find(words[0], span, self.rules),
            };
            let ty = ty.ok_or_else(|| self.undeclared("constant", words, span))??;
            let width = ty.as_scalar().and_then(Width::of);
            width.map(Meaning::Cast).ok_or_else(|| Error::new(span, "only integers can be evaluated"))
        })
    }

    /// Steps over `sizeof(TYPE)` or `TEMPLATE<...>::NAME`, if one is next.
    fn typed_operand(&mut self, cursor: &mut Cursor<'a>) -> Result<Option<Symbol>> {
        let span = cursor.span();
        if cursor.take("sizeof") {
            let ty = self.type_argument(cursor.enter("(")?);
            let size = ty.and_then(|ty| self.sizes.size_of(&ty, span));
            return Ok(Some(Symbol::Constant(size.map(|size| Width::U32.wrap(size.into())))));
        }
        let is_path_start = cursor.is_word(0) && (cursor.at == 0 || self.source.items[cursor.at - 1].text != "::");
        let mut after = *cursor;
        let Some(path) = is_path_start.then(|| after.path().ok()).flatten() else { return Ok(None) };
        if !matches!(self.scopes.find(self.scope, &path.words).map(|entry| &entry.symbol), Some(Symbol::Template(_))) {
            return Ok(None);
        }
        let arguments = after.angles()?;
        let found = self.symbol(&path, arguments.as_deref(), &mut after)?;
        *cursor = after;
        Ok(found.map(|(symbol, _)| symbol))
    }
}
