//! Defines and expands macros.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Doubt, Item};
use crate::lexer::{self, Kind, Token};
use crate::{Error, MAX_NESTING, Result, Span};

/// How many tokens all expansions together may handle. Each 16 bytes of a long token count once more.
const MAX_EXPANSION: usize = 2 << 20;

/// What is known about a name.
#[derive(Clone)]
pub struct Macro<'a> {
    /// `None` after `#undef`.
    definition: Option<Rc<Definition<'a>>>,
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
    /// The position of each parameter, if there are parentheses. A final `...` is `__VA_ARGS__`.
    parameters: Option<HashMap<String, usize>>,
    body: Vec<Token<'a>>,
}

const VARIADIC: &str = "__VA_ARGS__";

impl<'a> Definition<'a> {
    pub fn plain(body: Vec<Token<'a>>) -> Self {
        Self { parameters: None, body }
    }

    /// Reads what follows `name` in a `#define`.
    pub fn read(name: &Token<'a>, rest: &[Token<'a>]) -> Result<Self> {
        if !rest.first().is_some_and(|open| open.text == "(" && open.span.start == name.span.end) {
            return Ok(Self::plain(rest.to_vec()));
        }
        let close = rest.iter().position(|token| token.text == ")");
        let close = close.ok_or_else(|| Error::new(rest[0].span, "this parameter list is never closed"))?;
        let mut parameters = HashMap::new();
        for parameter in rest[1..close].iter().filter(|token| token.text != ",") {
            let name = if parameter.text == "..." { VARIADIC } else { &parameter.text };
            if parameters.insert(name.to_owned(), parameters.len()).is_some() {
                return Err(Error::new(parameter.span, format!("the parameter `{name}` is repeated")));
            }
        }
        Ok(Self { parameters: Some(parameters), body: rest[close + 1..].to_vec() })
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
}

impl<'a> Macros<'a> {
    pub fn expand(&mut self, items: Vec<Item<'a>>) -> Result<Vec<Item<'a>>> {
        self.expand_nested(items, 0)
    }

    fn expand_nested(&mut self, items: Vec<Item<'a>>, depth: usize) -> Result<Vec<Item<'a>>> {
        let mut output = Vec::with_capacity(items.len());
        let mut work: Vec<Work<'a>> = items.into_iter().rev().map(Work::Scan).collect();
        while let Some(mut item) = self.next(&mut work) {
            let found = self.known.get(&*item.text).filter(|_| item.kind == Kind::Word && !item.is_final);
            let Some(Macro { definition, doubt, is_expanding }) = found.cloned() else {
                output.push(item);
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
        parameters: &HashMap<String, usize>,
        work: &mut Vec<Work<'a>>,
    ) -> Result<Vec<Vec<Item<'a>>>> {
        let (name, wanted, is_variadic) = (&call.text, parameters.len(), parameters.contains_key(VARIADIC));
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
        let argument = |token: &Token<'_>| Some(&arguments[*definition.parameters.as_ref()?.get(&*token.text)?]);
        let at_call = |token: Token<'a>| Item::new(Token { span: call.span, ..token }, None);
        let mut output: Vec<Item<'a>> = Vec::new();
        let (mut body, mut pastes, mut operand_start) = (definition.body.iter().peekable(), false, 0);
        while let Some(token) = body.next() {
            self.spend(call.span, "")?;
            if token.text == "##" {
                pastes = true;
                continue;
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
                        let string =
                            at_call(Token { kind: Kind::Quoted, text: quoted(argument).into(), ..token.clone() });
                        vec![Item { doubt: argument.iter().find_map(|item| item.doubt.clone()), ..string }]
                    }
                    None => vec![at_call(token.clone())],
                },
            };
            if !std::mem::take(&mut pastes) {
                operand_start = output.len();
            } else if let (Some(left), Some(right)) = (output[operand_start..].last(), items.first_mut())
                && let Some(joined) = paste(left, right)
            {
                *right = Item { doubt: left.doubt.clone().or(right.doubt.take()), ..at_call(joined) };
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
    let mut text = String::new();
    for (position, item) in argument.iter().enumerate() {
        let is_apart = position > 0 && argument[position - 1].span.end < item.span.start;
        text.extend([if is_apart { " " } else { "" }, &item.text]);
    }
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// The one token that two make together, if they do.
fn paste<'a>(left: &Token<'_>, right: &Token<'_>) -> Option<Token<'a>> {
    let text = format!("{}{}", left.text, right.text);
    let [Token { kind, .. }] = *lexer::tokens(&text).ok()? else { return None };
    Some(Token { kind, text: text.into(), span: left.span, starts_line: false })
}
