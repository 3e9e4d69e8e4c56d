//! Runs directives and expands macros.
//!
//! A condition may depend on what the options leave open, such as the target. Then all its branches are kept, and their
//! tokens carry a *doubt*: the error to report if a declaration that matters uses one of them.

mod bodies;
mod conditions;
mod definition;
mod include;
mod macros;
mod predefined;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use conditions::Conditional;
use definition::Definition;
use dxschema_layout::cbuffer::Order;
use include::Files;
use macros::Macro;
pub use macros::Macros;
use typed_arena::Arena;

use crate::item::{Doubt, Item};
use crate::lexer::{self, Kind, MAX_TOKENS, Token};
use crate::{Error, MAX_WARNINGS, Options, Result, Sources, Span};

/// Keeps the texts that tokens borrow, while more are being read.
pub type Texts = Arena<Arc<str>>;

#[derive(Default)]
pub struct Preprocessed<'a> {
    pub items: Vec<Item<'a>>,
    /// The macros as they are after the last line.
    pub macros: Macros<'a>,
    /// Each `#pragma pack_matrix`, with the number of items before it.
    pub matrix_orders: Vec<(usize, Result<Order>)>,
    /// A warning for each condition on a macro that nothing mentions, with the number of items before it.
    pub assumptions: Vec<(usize, Error)>,
}

struct Preprocessor<'a, 's> {
    output: Preprocessed<'a>,
    texts: &'a Texts,
    sources: &'s mut Sources,
    files: Files<'a>,
    conditionals: Vec<Conditional>,
    /// Live text that has not been expanded yet.
    pending: Vec<Item<'a>>,
    /// The parentheses that are open in `pending` since the start of a macro call.
    open_in_call: usize,
    open_brackets: isize,
    doubt_for_next_item: Doubt,
    /// What `#pragma push_macro` has saved.
    pushed: HashMap<String, Vec<Option<Macro<'a>>>>,
}

pub fn preprocess<'a>(sources: &mut Sources, options: &Options, texts: &'a Texts) -> Result<Preprocessed<'a>> {
    sources.warnings.clear();
    sources.file(0).check_size(Span::default())?;
    let mut preprocessor = Preprocessor {
        output: Preprocessed { macros: predefined::macros(options, texts)?, ..Preprocessed::default() },
        texts,
        sources,
        files: Files::default(),
        conditionals: Vec::new(),
        pending: Vec::new(),
        open_in_call: 0,
        open_brackets: 0,
        doubt_for_next_item: None,
        pushed: HashMap::new(),
    };
    preprocessor.enter(0, Span::default())?;
    Ok(preprocessor.output)
}

impl<'a> Preprocessed<'a> {
    /// Adds the tokens of a type that stands in no file, unless it cannot be one. They have an empty span.
    pub fn append_type(&mut self, text: &'a str) -> Option<Range<usize>> {
        let tokens = lexer::tokens(text).ok().filter(|_| !text.contains(['(', ')', '[', ']', '{', '}']))?;
        let start = self.items.len();
        self.items.extend(tokens.into_iter().map(|token| Item::new(Token { span: Span::default(), ..token }, None)));
        Some(start..self.items.len())
    }
}

impl<'a> Preprocessor<'a, '_> {
    /// Runs the lines of one file.
    fn lines(&mut self, tokens: &[Token<'a>]) -> Result<()> {
        let outer = self.conditionals.len();
        let mut lines = tokens.chunk_by(|_, next| !next.starts_line).peekable();
        while let Some(line) = lines.next() {
            if line[0].text == "#" {
                self.directive(line, lines.peek().copied().unwrap_or_default(), outer)?;
            } else if self.is_live() {
                line.iter().for_each(|token| self.hold(token));
            }
        }
        self.emit()?;
        self.check_closed(outer)
    }

    fn hold(&mut self, token: &Token<'a>) {
        let follows_macro = || self.pending.last().is_some_and(|name| self.output.macros.is_defined(&name.text));
        match &*token.text {
            "(" if self.open_in_call > 0 || follows_macro() => self.open_in_call += 1,
            ")" => self.open_in_call = self.open_in_call.saturating_sub(1),
            _ => {}
        }
        self.pending.push(Item::new(token.clone(), self.doubt()));
    }

    /// Expands the pending text into the output.
    fn emit(&mut self) -> Result<()> {
        self.open_in_call = 0;
        for mut item in self.output.macros.expand_text(std::mem::take(&mut self.pending))? {
            item.doubt = item.doubt.or(self.doubt_for_next_item.take());
            match &*item.text {
                "" => {
                    self.doubt_for_next_item = item.doubt;
                    continue;
                }
                "(" | "[" | "{" => self.open_brackets += 1,
                ")" | "]" | "}" => self.open_brackets -= 1,
                _ if self.output.items.len() >= 2 * MAX_TOKENS => return Err(lexer::too_many_tokens(item.span)),
                _ => {}
            }
            self.output.items.push(item);
            self.pragma_operator()?;
        }
        Ok(())
    }

    /// `outer` is the number of conditionals that other files have opened.
    fn directive(&mut self, line: &[Token<'a>], next_line: &[Token<'a>], outer: usize) -> Result<()> {
        let [hash, name, operands @ ..] = line else { return Ok(()) };
        let span = hash.span.to(line[line.len() - 1].span);
        let is_conditional = matches!(&*name.text, "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif");
        // A condition may stand among the arguments of a macro.
        if self.open_in_call == 0 || !is_conditional && self.is_live() {
            self.emit()?;
        }
        match &*name.text {
            _ if is_conditional => self.conditional(name, operands, span, next_line, outer)?,
            _ if !self.is_live() => {}
            "define" | "undef" => {
                let (defined, rest) = macro_name(operands, span)?;
                let definition = (name.text == "define").then(|| Definition::read(defined, rest)).transpose()?;
                let known = Macro::new(definition, self.doubt());
                self.output.macros.set(&defined.text, Some(known));
            }
            "include" => self.include(operands, span)?,
            "pragma" => self.pragma(operands, span, self.doubt()),
            "error" if self.doubt().is_none() => return Err(Error::new(span, "the file stops at this `#error`")),
            "warning" if self.doubt().is_none() && self.sources.warnings.len() < MAX_WARNINGS => {
                self.sources.warnings.push(Error::new(span, "the file reaches this `#warning`"));
            }
            "error" | "warning" => {}
            // Preprocessed output leaves the word out.
            word if word == "line" || name.kind == Kind::Number => self.output.macros.has_lost_lines = true,
            other => return Err(Error::new(span, format!("`#{other}` is not a directive"))),
        }
        Ok(())
    }

    fn pragma(&mut self, words: &[Token<'a>], span: Span, doubt: Doubt) {
        let word = |at: usize| words.get(at).map_or("", |word| &word.text);
        let (macros, name) = (&mut self.output.macros, word(2).trim_matches('"'));
        match word(0) {
            "once" => self.files.read_once(),
            "pack_matrix" => {
                let order = [Order::RowMajor, Order::ColumnMajor].into_iter().find(|order| word(2) == order.name());
                let order = order.ok_or_else(|| Error::new(span, "expected `(row_major)` or `(column_major)`"));
                let order = doubt.map_or(order, |doubt| Err(Error::clone(&doubt)));
                self.output.matrix_orders.push((self.output.items.len(), order));
            }
            "push_macro" => self.pushed.entry(name.to_owned()).or_default().push(macros.known.get(name).cloned()),
            "pop_macro" => match self.pushed.get_mut(name).and_then(Vec::pop) {
                Some(_) if doubt.is_some() => macros.set(name, Some(Macro::new(None, doubt))),
                Some(saved) => macros.set(name, saved),
                None => {}
            },
            _ => {}
        }
    }

    /// Runs and removes a `_Pragma("...")` at the end of the output.
    fn pragma_operator(&mut self) -> Result<()> {
        let [earlier @ .., operator, _, string, close] = self.output.items.as_slice() else { return Ok(()) };
        if close.text != ")" || operator.text != "_Pragma" || string.kind != Kind::Quoted {
            return Ok(());
        }
        let (span, doubt) = (operator.span, operator.doubt.clone());
        let content = string.text.replace("\\\"", "\"");
        let content = self.texts.alloc(content.trim_matches('"').into());
        self.truncate(earlier.len());
        self.pragma(&lexer::tokens(content).map_err(|error| error.at(span))?, span, doubt);
        Ok(())
    }

    /// Drops the items from `length` on.
    fn truncate(&mut self, length: usize) {
        fn move_back<T>(marks: &mut [(usize, T)], length: usize) {
            marks.iter_mut().rev().take_while(|(position, _)| *position > length).for_each(|mark| mark.0 = length);
        }
        self.output.items.truncate(length);
        move_back(&mut self.output.matrix_orders, length);
        move_back(&mut self.output.assumptions, length);
    }
}

fn macro_name<'t, 'a>(operands: &'t [Token<'a>], directive: Span) -> Result<(&'t Token<'a>, &'t [Token<'a>])> {
    let found = operands.split_first().filter(|(name, _)| name.kind == Kind::Word);
    found.ok_or_else(|| Error::new(directive, "expected the name of a macro"))
}
