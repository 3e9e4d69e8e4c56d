//! Moves over tokens, stepping over whole brackets where their content does not matter.

use std::ops::Range;

use crate::item::Item;
use crate::lexer::Kind;
use crate::{Error, Result, Span};

/// A position among the tokens of the file or of one pair of brackets.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    items: &'a [Item<'a>],
    /// For each opening bracket, the position of the one that closes it, and for other tokens their own.
    closers: &'a [usize],
    pub at: usize,
    end: usize,
}

/// A name that may be qualified.
pub struct Path<'a> {
    pub words: Vec<&'a str>,
    pub span: Span,
}

pub fn match_brackets(items: &[Item<'_>]) -> Result<Vec<usize>> {
    let (mut closers, mut open): (Vec<usize>, Vec<usize>) = ((0..items.len()).collect(), Vec::new());
    let blame = |item: &Item<'_>, fault: &str| {
        item.doubt.as_deref().cloned().unwrap_or_else(|| Error::new(item.span, format!("this `{}` {fault}", item.text)))
    };
    for (at, item) in items.iter().enumerate() {
        let opener = match &*item.text {
            "(" | "[" | "{" => {
                open.push(at);
                continue;
            }
            ")" => "(",
            "]" => "[",
            "}" => "{",
            _ => continue,
        };
        match open.pop() {
            Some(start) if items[start].text == opener => closers[start] = at,
            Some(start) => return Err(blame(&items[start], &format!("is closed by a `{}`", item.text))),
            None => return Err(blame(item, "closes nothing")),
        }
    }
    open.pop().map_or(Ok(closers), |start| Err(blame(&items[start], "is never closed")))
}

impl<'a> Cursor<'a> {
    pub fn new(items: &'a [Item<'a>], closers: &'a [usize], range: Range<usize>) -> Self {
        Self { items, closers, at: range.start, end: range.end }
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.end
    }

    pub fn rest(&self) -> &'a [Item<'a>] {
        &self.items[self.at..self.end]
    }

    /// The text of the token `distance` ahead, which is empty past the end.
    pub fn ahead(&self, distance: usize) -> &'a str {
        self.rest().get(distance).map_or("", |item| &item.text)
    }

    /// The text of the token before the next.
    pub fn behind(&self) -> &'a str {
        self.at.checked_sub(1).map_or("", |before| &self.items[before].text)
    }

    /// This cursor at another of its tokens.
    pub fn at(self, at: usize) -> Self {
        Self { at, ..self }
    }

    pub fn peek(&self) -> &'a str {
        self.ahead(0)
    }

    pub fn is_word(&self, distance: usize) -> bool {
        self.rest().get(distance).is_some_and(|item| item.kind == Kind::Word)
    }

    /// Where the next token is, or else the closing bracket or the file's last token.
    pub fn span(&self) -> Span {
        self.items.get(self.at).or(self.items.last()).map_or(Span::default(), |item| item.span)
    }

    /// Steps over one token, or over a pair of brackets.
    pub fn skip(&mut self) {
        if !self.is_done() {
            self.at = self.closers[self.at] + 1;
        }
    }

    /// This cursor after [`skip`](Self::skip).
    pub fn skipped(mut self) -> Self {
        self.skip();
        self
    }

    pub fn take(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        if is_next {
            self.skip();
        }
        is_next
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = self.items.get(self.at).map_or("the end of the file".to_owned(), |item| format!("`{}`", item.text));
        Error::new(self.span(), format!("expected {what}, found {found}"))
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.take(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn word(&mut self) -> Result<&'a Item<'a>> {
        let word = self.rest().first().filter(|_| self.is_word(0)).ok_or_else(|| self.expected("a name"))?;
        self.skip();
        Ok(word)
    }

    pub fn path(&mut self) -> Result<Path<'a>> {
        let mut path = Path { span: self.span(), words: if self.take("::") { vec![""] } else { Vec::new() } };
        loop {
            let word = self.word()?;
            path.words.push(&word.text);
            path.span = path.span.to(word.span);
            if !self.take("::") {
                return Ok(path);
            }
        }
    }

    /// Steps over the brackets that `opener` starts, and returns a cursor over their content.
    pub fn enter(&mut self, opener: &str) -> Result<Self> {
        let start = self.at;
        self.expect(opener)?;
        Ok(Self { at: start + 1, end: self.at - 1, ..*self })
    }

    /// Steps up to one of `stops` or to the end, and returns a cursor over what it passed.
    pub fn until(&mut self, stops: &[&str]) -> Self {
        let start = self.at;
        while !self.is_done() && !stops.contains(&self.peek()) {
            self.skip();
        }
        Self { at: start, end: self.at, ..*self }
    }

    /// Steps over `<...>` if it is next, and returns a cursor over each argument. A `>>` that also closes the last
    /// argument's own brackets is part of that argument.
    pub fn angles(&mut self) -> Result<Option<Vec<Self>>> {
        let span = self.span();
        if !self.take("<") {
            return Ok(None);
        }
        let (mut arguments, mut start, mut depth) = (Vec::new(), self.at, 1);
        while depth > 0 {
            let (before, text) = (self.at, self.peek());
            let is_outermost = depth == 1;
            match text {
                "" => return Err(Error::new(span, "this `<` is never closed")),
                "<" => depth += 1,
                ">" => depth -= 1,
                ">>" => depth -= 2,
                _ => {}
            }
            self.skip();
            let end = if is_outermost { before } else { self.at };
            if (depth <= 0 || is_outermost && text == ",") && start < end {
                arguments.push(Self { at: start, end, ..*self });
                start = self.at;
            }
        }
        Ok(Some(arguments))
    }

    /// A cursor over each part that commas separate.
    pub fn list(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let part = (!self.is_done()).then(|| self.until(&[","]));
            self.skip();
            part
        })
    }

    /// A cursor over what lies between this one and `later`.
    pub fn up_to(self, later: &Self) -> Self {
        Self { end: later.at, ..self }
    }

    /// Fails unless nothing is left.
    pub fn finish(&self, closer: &str) -> Result<()> {
        if self.is_done() { Ok(()) } else { Err(self.expected(&format!("`{closer}`"))) }
    }

    /// Steps past the end of a declaration: a semicolon or a block.
    pub fn skip_declaration(&mut self) {
        self.until(&[";", "{"]);
        self.skip();
    }

    /// Fails if a token in `range` depends on a condition that could not be resolved.
    pub fn check_certain(&self, range: Range<usize>) -> Result<()> {
        self.items[range].iter().find_map(|item| item.doubt.as_deref()).cloned().map_or(Ok(()), Err)
    }
}
