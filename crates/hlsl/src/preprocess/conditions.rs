//! `#if` and its kin.

use std::rc::Rc;

use super::bodies::Place;
use super::macros::unsettled;
use super::{Preprocessor, macro_name, predefined};
use crate::expression::{self, Meaning};
use crate::generated::language::Names;
use crate::item::{Doubt, Item};
use crate::lexer::{Kind, Token};
use crate::number::Width;
use crate::{Error, MAX_NESTING, Result, Span};

/// An `#if` that has not ended yet.
pub struct Conditional {
    span: Span,
    /// No later branch can be taken.
    is_settled: bool,
    /// The current branch is or may be taken.
    is_live: bool,
    doubt: Doubt,
    /// The number of items and of open brackets at the start of the current branch.
    branch_start: (usize, isize),
    place_at_start: Place,
    /// An earlier branch that may be taken opens or closes brackets.
    has_moved_brackets: bool,
}

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn is_live(&self) -> bool {
        self.conditionals.last().is_none_or(|innermost| innermost.is_live)
    }

    pub(super) fn doubt(&self) -> Doubt {
        self.conditionals.last().and_then(|innermost| innermost.doubt.clone())
    }

    /// Fails if a file has left more than the `outer` conditionals open.
    pub(super) fn check_closed(&self, outer: usize) -> Result<()> {
        let open = self.conditionals[outer..].last();
        open.map_or(Ok(()), |open| Err(Error::new(open.span, "this condition has no `#endif`")))
    }

    /// Runs a directive that starts, continues or ends a conditional.
    pub(super) fn conditional(
        &mut self,
        name: &Token<'a>,
        operands: &[Token<'a>],
        span: Span,
        next_line: &[Token<'a>],
        outer: usize,
    ) -> Result<()> {
        let open = self.conditionals.len() - outer;
        let mut conditional = if name.text.starts_with("if") {
            if open == MAX_NESTING {
                return Err(Error::too_deep(span, "conditions"));
            }
            let (is_settled, doubt) = (!self.is_live(), self.doubt());
            let (branch_start, place_at_start) = Default::default();
            Conditional {
                span,
                is_settled,
                is_live: false,
                doubt,
                branch_start,
                place_at_start,
                has_moved_brackets: false,
            }
        } else {
            let unmatched = || Error::new(span, format!("this `#{}` has no `#if`", name.text));
            let mut conditional = self.conditionals.pop_if(|_| open > 0).ok_or_else(unmatched)?;
            self.end_branch(&mut conditional)?;
            if name.text == "endif" {
                return Ok(());
            }
            conditional
        };
        let is_taken = if conditional.is_settled { Ok(false) } else { self.condition(name, operands, next_line) };
        conditional.is_live = is_taken != Ok(false);
        conditional.is_settled |= is_taken == Ok(true);
        conditional.doubt = conditional.doubt.or(is_taken.err().map(Rc::new));
        conditional.branch_start = (self.output.items.len(), self.open_brackets);
        conditional.place_at_start = self.output.macros.place;
        self.conditionals.push(conditional);
        Ok(())
    }

    /// Alternatives that may be taken and each open a block, as two versions of an `if (...) {` do, must count once.
    fn end_branch(&mut self, conditional: &mut Conditional) -> Result<()> {
        let (start, open_brackets) = conditional.branch_start;
        let Some(doubt) = &conditional.doubt else { return Ok(()) };
        if self.open_brackets == open_brackets || !std::mem::replace(&mut conditional.has_moved_brackets, true) {
            return Ok(());
        }
        let may_matter =
            |item: &Item<'_>| matches!(&*item.text, "cbuffer" | "tbuffer" | "ConstantBuffer" | "TextureBuffer");
        if self.output.items.iter().skip(start).any(may_matter) {
            return Err(Error::clone(doubt));
        }
        self.truncate(start);
        (self.open_brackets, self.output.macros.place) = (open_brackets, conditional.place_at_start);
        Ok(())
    }

    fn condition(&mut self, name: &Token<'a>, operands: &[Token<'a>], next_line: &[Token<'a>]) -> Result<bool> {
        if name.text == "else" {
            return Ok(true);
        }
        let as_item = |token: &Token<'a>| Item::new(token.clone(), None);
        let items = if name.text.contains("def") {
            let defined = name.respelled(Kind::Word, "defined");
            vec![as_item(&defined), as_item(macro_name(operands, name.span)?.0)]
        } else {
            self.output.macros.expand_condition(operands.iter().map(as_item).collect())?
        };
        let items = self.answer_questions(&items)?;
        if let Some(doubt) = items.iter().find_map(|item| item.doubt.as_deref()) {
            return Err(doubt.clone());
        }
        if next_line.last().is_some_and(|last| last.text == ";") {
            self.note_assumption(&items);
        }
        let lookup = |path: &[&str], span| {
            unsettled(path[0], span).map_or(Ok(Meaning::Value(Width::Literal.wrap(0).into())), Err)
        };
        Ok(expression::evaluate(&items, name.span, &lookup, false)?.is_true() != (name.text == "ifndef"))
    }

    /// Remembers a macro that the build may well define. Names with two underscores first belong to other compilers.
    fn note_assumption(&mut self, condition: &[Item<'a>]) {
        let is_unknown = |item: &&Item<'_>| {
            let is_reserved = item.text.starts_with("__") || matches!(&*item.text, "true" | "false");
            item.kind == Kind::Word && !is_reserved && !self.output.macros.known.contains_key(&*item.text)
        };
        if let Some(name) = condition.iter().find(is_unknown) {
            let message = format!("a layout depends on this condition, and `{}` is taken as not defined", name.text);
            let help = format!("pass `-D {0}`, `-D {0}=VALUE` or `-U {0}`", name.text);
            let warning = Error::new(name.span, message).with_help(help);
            self.output.assumptions.push((self.output.items.len(), warning));
        }
    }

    /// Replaces each `defined NAME` and `__has_include(...)` by its answer. What is left of one that nothing has
    /// mentioned is the macro's name, and of any other question its own.
    fn answer_questions(&mut self, mut rest: &[Item<'a>]) -> Result<Vec<Item<'a>>> {
        let mut items = Vec::new();
        while let Some(item) = rest.split_off_first() {
            let is_defined = item.text == "defined";
            let is_question = item.text.starts_with("__") && Names::QUESTIONS.has(&item.text);
            let operands = match rest {
                _ if !is_defined && !is_question => None,
                [open, inside @ ..] if open.text == "(" => {
                    let close = inside.iter().position(|item| item.text == ")");
                    close.map(|close| (&inside[..close], &inside[close + 1..]))
                }
                _ => rest.split_at_checked(1),
            };
            let Some((operands @ [name, ..], after)) = operands else {
                items.push(item.clone());
                continue;
            };
            rest = after;
            let answer = match self.output.macros.known.get(&*name.text) {
                _ if item.text == "__has_include" => self.has_include(operands, item.span)?,
                _ if item.text == "__has_attribute" && Names::ATTRIBUTES.has(&name.text) => true,
                _ if !is_defined => {
                    items.push(item.clone());
                    continue;
                }
                Some(known) => known.doubt.as_deref().cloned().map_or(Ok(known.is_defined()), Err)?,
                None if predefined::is_built_in(&name.text) => true,
                None => {
                    items.push(name.clone());
                    continue;
                }
            };
            items.push(item.replaced(Kind::Number, if answer { "1" } else { "0" }));
        }
        Ok(items)
    }
}
