//! Counts the scalars of an initializer, which decide the length of an array declared with `[]`.

use super::Parser;
use super::cursor::Cursor;
use crate::lexer::Kind;
use crate::{Error, Result, Type};

impl<'a> Parser<'a> {
    /// Remembers the type of a `static` variable, for initializers and calls that name it.
    pub(super) fn note_variable(&mut self, name: &'a str, ty: &Result<Type>) {
        // Namespaces are not told apart, so a name with two types has none.
        let agree =
            |known: &mut Option<Type>| drop(known.take_if(|old| !ty.as_ref().is_ok_and(|new| new.is_same(old))));
        self.variable_types.entry(name).and_modify(agree).or_insert_with(|| ty.clone().ok());
    }

    /// How many values of type `element` an initializer has. HLSL flattens it, so its braces do not matter.
    pub(super) fn initialized_length(&mut self, element: &Type, initializer: Cursor<'a>) -> Result<u32> {
        initializer.check_certain(initializer.at..initializer.at + initializer.rest().len())?;
        let (count, each) = (self.scalars_in(initializer)?, element.scalar_count());
        let length = count.checked_div(each).filter(|length| length * each == count);
        length.and_then(|length| length.try_into().ok()).ok_or_else(|| {
            Error::new(initializer.span(), format!("these {count} values do not fill elements of {each} values each"))
        })
    }

    /// An expression is as wide as its widest operand.
    fn scalars_in(&mut self, mut cursor: Cursor<'a>) -> Result<u64> {
        self.inside(self.scope, "", cursor.span(), |parser| {
            let mut widest = 0;
            while !cursor.is_done() {
                widest = parser.scalars_in_operand(&mut cursor)?.max(widest);
            }
            Ok(widest)
        })?
    }

    fn scalars_in_operand(&mut self, cursor: &mut Cursor<'a>) -> Result<u64> {
        let first = &cursor.rest()[0];
        let unknown = || {
            let error = Error::new(first.span, "the values here cannot be counted, so the array's length is not known");
            error.with_help("state the length between the brackets")
        };
        match (first.kind, &*first.text) {
            (_, "{") => {
                let mut values = cursor.enter("{")?.list();
                values.try_fold(0, |total: u64, value| Ok(total.saturating_add(self.scalars_in(value)?)))
            }
            (_, "(") => {
                let content = cursor.enter("(")?;
                let Ok(cast) = self.type_argument(content) else { return self.scalars_in(content) };
                cursor.until(&[]);
                Ok(cast.scalar_count())
            }
            (_, "." | "[") => Err(unknown()),
            (Kind::Number, _) | (_, "true" | "false") => {
                cursor.skip();
                Ok(1)
            }
            (Kind::Word, _) => {
                let mut after_type = *cursor;
                if let Ok((Ok(ty), _)) = self.named_type(&mut after_type)
                    && after_type.take("(")
                {
                    *cursor = after_type;
                    return Ok(ty.scalar_count());
                }
                let words = cursor.path()?.words;
                let variable = words.last().and_then(|name| self.variable_types.get(name));
                let variable = variable.map(|ty| ty.as_ref().map(Type::scalar_count));
                let enumerator = || self.scopes.find(self.scope, &words).map(|_| 1);
                variable.unwrap_or_else(enumerator).filter(|_| cursor.peek() != "(").ok_or_else(unknown)
            }
            _ => {
                cursor.skip();
                Ok(0)
            }
        }
    }
}
