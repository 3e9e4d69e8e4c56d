//! Defines and expands macros.

use std::collections::HashMap;
use std::rc::Rc;

use crate::item::{Doubt, Item};
use crate::lexer::{self, Kind, Token};
use crate::{Error, MAX_NESTING, Result, Span};

/// How many tokens all expansions together may handle. Each 16 bytes of a long token count once more.
const MAX_EXPANSION: usize = 2 << 20;

/// What is known about a name.
#[derive(Clone)]
pub struct Macro<'a> {
    /// `None` after `#undef`.
    pub definition: Option<Rc<Definition<'a>>>,
    /// Set if it was defined or undefined under a condition that cannot be resolved.
    pub doubt: Doubt,
    /// A macro does not expand inside its own expansion.
    is_expanding: bool,
}

impl<'a> Macro<'a> {
    pub fn new(definition: Option<Definition<'a>>, doubt: Doubt) -> Self {
        Self { definition: definition.map(Rc::new), doubt, is_expanding: false }
    }

    pub fn is_defined(&self) -> bool {
        self.definition.is_some()
    }
}

pub struct Definition<'a> {
    pub name: Token<'a>,
    /// They are present if there are parentheses.
    pub parameters: Option<Parameters>,
    pub body: Vec<Token<'a>>,
}

#[derive(Default)]
pub struct Parameters {
    positions: HashMap<String, usize>,
    /// The last one takes all that is left. It is `__VA_ARGS__` unless a name comes before its `...`.
    is_variadic: bool,
}

impl<'a> Definition<'a> {
    /// Reads what follows `name` in a `#define`.
    pub fn read(name: &Token<'a>, rest: &[Token<'a>]) -> Result<Self> {
        if !rest.first().is_some_and(|open| open.text == "(" && !open.follows_space) {
            return Ok(Self { name: name.clone(), parameters: None, body: rest.to_vec() });
        }
        let close = rest.iter().position(|token| token.text == ")");
        let close = close.ok_or_else(|| Error::new(rest[0].span, "this parameter list is never closed"))?;
        let mut parameters = Parameters::default();
        for words in rest[1..close].split(|token| token.text == ",") {
            let [first, ..] = words else { continue };
            parameters.is_variadic = words.iter().any(|token| token.text == "...");
            let name = if first.text == "..." { "__VA_ARGS__" } else { &first.text };
            if parameters.positions.insert(name.to_owned(), parameters.positions.len()).is_some() {
                return Err(Error::new(first.span, format!("the parameter `{name}` is repeated")));
            }
        }
        Ok(Self { name: name.clone(), parameters: Some(parameters), body: rest[close + 1..].to_vec() })
    }

    fn position_of(&self, token: &Token<'_>) -> Option<usize> {
        self.parameters.as_ref()?.positions.get(&*token.text).copied()
    }

    fn is_variadic_parameter(&self, token: &Token<'_>) -> bool {
        let is_last = |all: &Parameters| self.position_of(token).map(|at| at + 1) == Some(all.positions.len());
        self.parameters.as_ref().is_some_and(|all| all.is_variadic && is_last(all))
    }
}

enum Work<'a> {
    Scan(Item<'a>),
    /// The expansion of this macro ends here.
    Leave(String),
}

#[derive(Default)]
pub struct Macros<'a> {
    pub known: HashMap<String, Macro<'a>>,
    spent: usize,
    /// The next value of `__COUNTER__`.
    counter: u32,
    /// In a condition, the operand of `defined` is not expanded.
    is_in_condition: bool,
}

impl<'a> Macros<'a> {
    pub fn expand(&mut self, items: Vec<Item<'a>>) -> Result<Vec<Item<'a>>> {
        self.expand_nested(items, 0)
    }

    pub fn expand_condition(&mut self, items: Vec<Item<'a>>) -> Result<Vec<Item<'a>>> {
        self.is_in_condition = true;
        let expanded = self.expand(items);
        self.is_in_condition = false;
        expanded
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.known.get(name).is_some_and(Macro::is_defined)
    }

    /// The value of a macro that changes from one use to the next.
    fn running_number(&mut self, item: &Item<'a>) -> Option<Item<'a>> {
        let number = match &*item.text {
            "__LINE__" => item.line,
            "__COUNTER__" => {
                self.counter += 1;
                self.counter - 1
            }
            _ => return None,
        };
        Some(item.replaced(Kind::Number, number.to_string()))
    }

    fn expand_nested(&mut self, items: Vec<Item<'a>>, depth: usize) -> Result<Vec<Item<'a>>> {
        let mut output = Vec::with_capacity(items.len());
        let mut work: Vec<Work<'a>> = items.into_iter().rev().map(Work::Scan).collect();
        while let Some(mut item) = self.next(&mut work) {
            if item.kind != Kind::Word || item.is_final || self.is_in_condition && awaits_operand(&output) {
                output.push(item);
                continue;
            }
            let Some(Macro { definition, doubt, is_expanding }) = self.known.get(&*item.text).cloned() else {
                output.push(self.running_number(&item).unwrap_or(item));
                continue;
            };
            item.doubt = item.doubt.take().or(doubt);
            item.is_final = is_expanding;
            let is_used =
                |definition: &Rc<Definition<'_>>| definition.parameters.is_none() || self.opens_call(&mut work);
            let Some(definition) = definition.filter(|_| !is_expanding).filter(is_used) else {
                output.push(item);
                continue;
            };
            if depth == MAX_NESTING {
                return Err(Error::too_deep(item.span, "macro calls"));
            }
            let arguments = match &definition.parameters {
                Some(parameters) => self.arguments(&item, parameters, &mut work)?,
                None => Vec::new(),
            };
            let mut expansion = self.substitute(&item, &definition, &arguments, depth)?;
            if expansion.is_empty() && item.doubt.is_some() {
                expansion.push(item.placeholder());
            }
            if let Some(first) = expansion.first_mut() {
                first.token.follows_space = item.follows_space;
            }
            self.mark(&item.text, true);
            work.push(Work::Leave(item.text.to_string()));
            work.extend(expansion.into_iter().rev().map(Work::Scan));
        }
        Ok(output)
    }

    fn mark(&mut self, name: &str, is_expanding: bool) {
        if let Some(found) = self.known.get_mut(name) {
            found.is_expanding = is_expanding;
        }
    }

    fn next(&mut self, work: &mut Vec<Work<'a>>) -> Option<Item<'a>> {
        loop {
            match work.pop()? {
                Work::Scan(item) => return Some(item),
                Work::Leave(name) => self.mark(&name, false),
            }
        }
    }

    /// Takes the next token if it is an opening parenthesis.
    fn opens_call(&mut self, work: &mut Vec<Work<'a>>) -> bool {
        let Some(next) = self.next(work) else { return false };
        let opens = next.text == "(";
        work.extend((!opens).then_some(Work::Scan(next)));
        opens
    }

    fn spend(&mut self, call: Span, text: &str) -> Result<()> {
        self.spent += 1 + text.len() / 16;
        if self.spent > MAX_EXPANSION {
            return Err(Error::new(call, format!("macros expand to more than the limit of {MAX_EXPANSION} tokens")));
        }
        Ok(())
    }

    fn arguments(
        &mut self,
        call: &Item<'a>,
        parameters: &Parameters,
        work: &mut Vec<Work<'a>>,
    ) -> Result<Vec<Vec<Item<'a>>>> {
        let (name, wanted, is_variadic) = (&call.text, parameters.positions.len(), parameters.is_variadic);
        let (mut arguments, mut current, mut open) = (Vec::new(), Vec::new(), 0);
        loop {
            let unclosed =
                || Error::new(call.span, format!("this call of `{name}` is not closed before the next directive"));
            let item = self.next(work).ok_or_else(unclosed)?;
            self.spend(call.span, &item.text)?;
            match &*item.text {
                ")" if open == 0 => break,
                "," if open == 0 && !(is_variadic && arguments.len() + 1 == wanted) => {
                    arguments.push(std::mem::take(&mut current));
                }
                text => {
                    open += i32::from(text == "(") - i32::from(text == ")");
                    current.push(item);
                }
            }
        }
        if wanted > 0 || !current.is_empty() || !arguments.is_empty() {
            arguments.push(current);
        }
        if is_variadic && arguments.len() + 1 == wanted {
            arguments.push(Vec::new());
        }
        if arguments.len() != wanted {
            let wrong = || format!("`{name}` takes {wanted} arguments, but is given {}", arguments.len());
            return Err(call.doubt.as_deref().cloned().unwrap_or_else(|| Error::new(call.span, wrong())));
        }
        Ok(arguments)
    }

    fn substitute(
        &mut self,
        call: &Item<'a>,
        definition: &Definition<'a>,
        arguments: &[Vec<Item<'a>>],
        depth: usize,
    ) -> Result<Vec<Item<'a>>> {
        let argument = |token: &Token<'_>| Some(&arguments[definition.position_of(token)?]);
        let at_call = |token: &Token<'a>| Item::new(token.expanded_at(call), None);
        let mut output: Vec<Item<'a>> = Vec::new();
        let (mut body, mut pastes, mut operand_start) = (definition.body.iter().peekable(), false, 0);
        while let Some(token) = body.next() {
            self.spend(call.span, "")?;
            if token.text == "##" {
                pastes = true;
                continue;
            }
            // `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are no arguments.
            if pastes && definition.is_variadic_parameter(token) && output.last().is_some_and(|last| last.text == ",") {
                output.truncate(output.len() - usize::from(argument(token).is_some_and(Vec::is_empty)));
                pastes = false;
            }
            let is_pasted = pastes || body.peek().is_some_and(|next| next.text == "##");
            let mut items = match argument(token) {
                Some(argument) if is_pasted => argument.clone(),
                Some(argument) => {
                    argument.iter().try_for_each(|item| self.spend(call.span, &item.text))?;
                    self.expand_nested(argument.clone(), depth + 1)?
                }
                None => match body.next_if(|next| token.text == "#" && argument(next).is_some()).and_then(argument) {
                    Some(argument) => {
                        argument.iter().try_for_each(|item| self.spend(call.span, &item.text))?;
                        let string = at_call(&token.respelled(Kind::Quoted, quoted(argument)));
                        vec![Item { doubt: argument.iter().find_map(|item| item.doubt.clone()), ..string }]
                    }
                    None => vec![at_call(token)],
                },
            };
            if let Some(first) = items.first_mut() {
                first.token.follows_space = token.follows_space;
            }
            if !std::mem::take(&mut pastes) {
                operand_start = output.len();
            } else if let (Some(left), Some(right)) = (output[operand_start..].last(), items.first_mut())
                && let Some(joined) = paste(left, right)
            {
                *right = Item { doubt: left.doubt.clone().or(right.doubt.take()), ..at_call(&joined) };
                output.pop();
            }
            for mut item in items {
                self.spend(call.span, &item.text)?;
                item.doubt = item.doubt.or_else(|| call.doubt.clone());
                output.push(item);
            }
        }
        Ok(output)
    }
}

/// The string literal that `#` makes of an argument.
fn quoted(argument: &[Item<'_>]) -> String {
    let text = lexer::spell(argument.iter().map(|item| &item.token));
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Whether the next word is the operand of `defined`.
fn awaits_operand(before: &[Item<'_>]) -> bool {
    before.iter().rev().take(2).find(|item| item.text != "(").is_some_and(|item| item.text == "defined")
}

/// The one token that two make together, if they do.
fn paste<'a>(left: &Token<'_>, right: &Token<'_>) -> Option<Token<'a>> {
    let text = format!("{}{}", left.text, right.text);
    let [Token { kind, .. }] = *lexer::tokens(&text).ok()? else { return None };
    Some(left.respelled(kind, text))
}
