//! Runs directives and expands macros.
//!
//! A condition may depend on a macro that only the command line or an `#include` could define. Then all its branches
//! are kept, and their tokens carry a *doubt*: the error to report if a declaration that matters uses one of them.

mod macros;

use std::ops::Deref;
use std::rc::Rc;

use dxschema::cbuffer::Order;
use macros::{Definition, Macro, Macros};

use super::expression::{self, Meaning, Width};
use super::lexer::{self, Kind, Token};
use super::{Error, Options, Result, Span};

pub type Doubt = Option<Rc<Error>>;

/// A token after preprocessing.
#[derive(Clone, Debug)]
pub struct Item<'a> {
    token: Token<'a>,
    pub doubt: Doubt,
    /// It names a macro that was being expanded when it was met, so it is never expanded.
    is_final: bool,
}

impl<'a> Item<'a> {
    fn new(token: Token<'a>, doubt: Doubt) -> Self {
        Self { token, doubt, is_final: false }
    }

    /// Stands for text that may be missing, until its doubt is passed to the next token.
    fn placeholder(&self) -> Self {
        self.respelled(Kind::Symbol, "")
    }

    fn respelled(&self, kind: Kind, text: &'static str) -> Self {
        Self::new(Token { kind, text: text.into(), ..self.token }, self.doubt.clone())
    }
}

impl<'a> Deref for Item<'a> {
    type Target = Token<'a>;

    fn deref(&self) -> &Token<'a> {
        &self.token
    }
}

#[derive(Default)]
pub struct Preprocessed<'a> {
    pub items: Vec<Item<'a>>,
    /// Each `#pragma pack_matrix`, with the number of items before it.
    pub matrix_orders: Vec<(usize, Result<Order>)>,
    /// Each `#include`, with the number of items before it.
    pub includes: Vec<(usize, Span)>,
}

/// An `#if` that has not ended yet.
struct Conditional {
    span: Span,
    /// No later branch can be taken.
    is_settled: bool,
    /// The current branch is or may be taken.
    is_live: bool,
    doubt: Doubt,
    /// The number of items and of open brackets at the start of the current branch.
    branch_start: (usize, isize),
    /// An earlier branch that may be taken opens or closes brackets.
    has_moved_brackets: bool,
}

#[derive(Default)]
struct Preprocessor<'a> {
    output: Preprocessed<'a>,
    macros: Macros<'a>,
    conditionals: Vec<Conditional>,
    open_brackets: isize,
    doubt_for_next_item: Doubt,
}

pub fn preprocess<'a>(source: &'a str, options: &'a Options) -> Result<Preprocessed<'a>> {
    let mut preprocessor = Preprocessor::default();
    preprocessor.predefine(options)?;
    let tokens = lexer::tokens(source)?;
    let is_directive = |line: &[Token<'_>]| line[0].text == "#";
    let mut lines = tokens.chunk_by(|_, next| !next.starts_line).peekable();
    let mut text = Vec::new();
    while let Some(line) = lines.next() {
        if is_directive(line) {
            preprocessor.emit(std::mem::take(&mut text))?;
            preprocessor.directive(line, lines.peek().copied().unwrap_or_default())?;
        } else if preprocessor.is_live() {
            text.extend(preprocessor.items(line));
        }
    }
    preprocessor.emit(text)?;
    match preprocessor.conditionals.last() {
        Some(open) => Err(Error::new(open.span, "this condition has no `#endif`")),
        None => Ok(preprocessor.output),
    }
}

impl<'a> Preprocessor<'a> {
    fn predefine(&mut self, options: &'a Options) -> Result<()> {
        let by_dxc = [
            ("__hlsl_dx_compiler", Some("1")),
            ("__HLSL_VERSION", Some("2021")),
            ("__HLSL_ENABLE_16_BIT", options.rules.native_16bit.then_some("1")),
            ("__cplusplus", None),
            ("__spirv__", None),
        ];
        let defines = options.defines.iter().map(|(name, text)| (name.as_str(), Some(text.as_str())));
        for (name, text) in
            by_dxc.into_iter().chain(defines).chain(options.undefines.iter().map(|name| (&**name, None)))
        {
            let body = text.map(lexer::tokens).transpose();
            let body =
                body.map_err(|error| Error::new(Span::default(), format!("in the value of `{name}`: {error}")))?;
            self.macros.known.insert(name.to_owned(), Macro::new(body.map(Definition::plain), None));
        }
        Ok(())
    }

    fn is_live(&self) -> bool {
        self.conditionals.last().is_none_or(|innermost| innermost.is_live)
    }

    fn doubt(&self) -> Doubt {
        self.conditionals.last().and_then(|innermost| innermost.doubt.clone())
    }

    fn items(&self, tokens: &[Token<'a>]) -> impl Iterator<Item = Item<'a>> {
        tokens.iter().map(|token| Item::new(token.clone(), self.doubt()))
    }

    fn emit(&mut self, text: Vec<Item<'a>>) -> Result<()> {
        for mut item in self.macros.expand(text)? {
            item.doubt = item.doubt.or(self.doubt_for_next_item.take());
            match &*item.text {
                "" => {
                    self.doubt_for_next_item = item.doubt;
                    continue;
                }
                "(" | "[" | "{" => self.open_brackets += 1,
                ")" | "]" | "}" => self.open_brackets -= 1,
                _ => {}
            }
            self.output.items.push(item);
        }
        Ok(())
    }

    fn directive(&mut self, line: &[Token<'a>], next_line: &[Token<'a>]) -> Result<()> {
        let [hash, name, operands @ ..] = line else { return Ok(()) };
        let span = hash.span.to(line[line.len() - 1].span);
        let unmatched = || Error::new(span, format!("this `#{}` has no `#if`", name.text));
        let position = self.output.items.len();
        match &*name.text {
            "if" | "ifdef" | "ifndef" => {
                if self.conditionals.len() == super::MAX_NESTING {
                    return Err(Error::too_deep(span, "conditions"));
                }
                let outer = Conditional {
                    span,
                    is_settled: !self.is_live(),
                    is_live: false,
                    doubt: self.doubt(),
                    branch_start: (position, self.open_brackets),
                    has_moved_brackets: false,
                };
                self.begin_branch(outer, name, operands, next_line);
            }
            "elif" | "else" | "endif" => {
                let mut conditional = self.conditionals.pop().ok_or_else(unmatched)?;
                self.end_branch(&mut conditional)?;
                if name.text != "endif" {
                    self.begin_branch(conditional, name, operands, next_line);
                }
            }
            _ if !self.is_live() => {}
            "define" | "undef" => {
                let (defined, rest) = macro_name(operands, span)?;
                let definition = (name.text == "define").then(|| Definition::read(defined, rest)).transpose()?;
                self.macros.known.insert(defined.text.to_string(), Macro::new(definition, self.doubt()));
            }
            "include" => self.output.includes.push((position, span)),
            "pragma" if operands.first().is_some_and(|pragma| pragma.text == "pack_matrix") => {
                let mut orders = [Order::RowMajor, Order::ColumnMajor].into_iter();
                let order = orders.find(|order| operands.get(2).is_some_and(|word| word.text == order.name()));
                let order = order.ok_or_else(|| Error::new(span, "expected `(row_major)` or `(column_major)`"));
                let order = self.doubt().map_or(order, |doubt| Err(Error::clone(&doubt)));
                self.output.matrix_orders.push((position, order));
            }
            "error" if self.doubt().is_none() => return Err(Error::new(span, "the file stops at this `#error`")),
            "error" | "warning" | "pragma" | "line" => {}
            // A line marker, as in preprocessed output.
            _ if name.kind == Kind::Number => {}
            other => return Err(Error::new(span, format!("`#{other}` is not a directive"))),
        }
        Ok(())
    }

    fn begin_branch(
        &mut self,
        mut conditional: Conditional,
        name: &Token<'a>,
        operands: &[Token<'a>],
        next_line: &[Token<'a>],
    ) {
        let is_taken = if conditional.is_settled { Ok(false) } else { self.condition(name, operands, next_line) };
        conditional.is_live = is_taken != Ok(false);
        conditional.is_settled |= is_taken == Ok(true);
        conditional.doubt = conditional.doubt.or(is_taken.err().map(Rc::new));
        conditional.branch_start = (self.output.items.len(), self.open_brackets);
        self.conditionals.push(conditional);
    }

    /// Alternatives that each open a block, as two versions of an `if (...) {` do, must count once.
    fn end_branch(&mut self, conditional: &mut Conditional) -> Result<()> {
        let (start, open_brackets) = conditional.branch_start;
        if self.open_brackets == open_brackets || !std::mem::replace(&mut conditional.has_moved_brackets, true) {
            return Ok(());
        }
        let may_matter =
            |item: &Item<'_>| matches!(&*item.text, "cbuffer" | "tbuffer" | "ConstantBuffer" | "TextureBuffer");
        if let (true, Some(doubt)) = (self.output.items[start..].iter().any(may_matter), &conditional.doubt) {
            return Err(Error::clone(doubt));
        }
        self.output.items.truncate(start);
        self.open_brackets = open_brackets;
        let includes = self.output.includes.iter_mut().rev().map(|(position, _)| position);
        includes.take_while(|position| **position > start).for_each(|position| *position = start);
        let orders = self.output.matrix_orders.iter_mut().rev().map(|(position, _)| position);
        orders.take_while(|position| **position > start).for_each(|position| *position = start);
        Ok(())
    }

    fn condition(&mut self, name: &Token<'a>, operands: &[Token<'a>], next_line: &[Token<'a>]) -> Result<bool> {
        if name.text == "else" {
            return Ok(true);
        }
        if let Some(tested) = guarded_name(name, operands, next_line)
            && !self.macros.known.contains_key(tested)
            // An earlier include may override a default value, but is not expected to define this file's guard.
            && (self.output.includes.is_empty() || next_line.len() == 3)
        {
            return Ok(true);
        }
        if let "ifdef" | "ifndef" = &*name.text {
            return Ok(self.is_defined(macro_name(operands, name.span)?.0)? == (name.text == "ifdef"));
        }
        let items = self.resolve_defined(operands)?;
        let items = self.macros.expand(items)?;
        if let Some(doubt) = items.iter().find_map(|item| item.doubt.as_deref()) {
            return Err(doubt.clone());
        }
        let lookup = |path: &[&str], span| match self.macros.known.get(path[0]) {
            Some(_) => Ok(Meaning::Value(Width::Literal.wrap(0))),
            None => Err(unknown_macro(path[0], span)),
        };
        Ok(expression::evaluate(&items, name.span, &lookup)?.value != 0)
    }

    fn is_defined(&self, name: &Token<'_>) -> Result<bool> {
        let known = self.macros.known.get(&*name.text).ok_or_else(|| unknown_macro(&name.text, name.span))?;
        known.doubt.as_deref().cloned().map_or(Ok(known.is_defined()), Err)
    }

    /// Replaces each `defined NAME` by its value, or by the bare name if that is as unknown as the answer.
    fn resolve_defined(&self, mut tokens: &[Token<'a>]) -> Result<Vec<Item<'a>>> {
        let mut items = Vec::new();
        loop {
            let (name, rest) = match tokens {
                [] => return Ok(items),
                [word, open, name, close, rest @ ..]
                    if word.text == "defined" && open.text == "(" && close.text == ")" =>
                {
                    (name, rest)
                }
                [word, name, rest @ ..] if word.text == "defined" => (name, rest),
                [other, rest @ ..] => {
                    items.push(Item::new(other.clone(), None));
                    tokens = rest;
                    continue;
                }
            };
            let item = Item::new(name.clone(), None);
            items.push(if self.macros.known.contains_key(&*name.text) {
                item.respelled(Kind::Number, if self.is_defined(name)? { "1" } else { "0" })
            } else {
                item
            });
            tokens = rest;
        }
    }
}

/// The macro of an include guard or a default value: `#ifndef NAME` directly before `#define NAME`.
fn guarded_name<'t>(directive: &Token<'_>, operands: &'t [Token<'_>], next_line: &[Token<'_>]) -> Option<&'t str> {
    let words: Vec<&str> = operands.iter().map(|token| &*token.text).collect();
    let (("ifndef", &[tested]) | ("if", &["!", "defined", tested] | &["!", "defined", "(", tested, ")"])) =
        (&*directive.text, words.as_slice())
    else {
        return None;
    };
    next_line.iter().map(|token| &*token.text).take(3).eq(["#", "define", tested]).then_some(tested)
}

fn macro_name<'t, 'a>(operands: &'t [Token<'a>], directive: Span) -> Result<(&'t Token<'a>, &'t [Token<'a>])> {
    let found = operands.split_first().filter(|(name, _)| name.kind == Kind::Word);
    found.ok_or_else(|| Error::new(directive, "expected the name of a macro"))
}

fn unknown_macro(name: &str, span: Span) -> Error {
    Error::new(
        span,
        format!("a declaration depends on this condition, and the file does not say whether `{name}` is defined"),
    )
    .with_help(format!("pass `-D {name}`, `-D {name}=VALUE` or `-U {name}`"))
}
