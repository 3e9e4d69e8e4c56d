//! Expands macros.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::bodies::Place;
use super::definition::{Definition, Parameters};
use crate::generated::language::Names;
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

enum Work<'a> {
    Scan(Item<'a>),
    /// The expansion of this macro ends here.
    Leave(String),
}

/// What is being expanded.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Context {
    /// A directive's operand, or a macro that is asked for by name.
    #[default]
    Operand,
    /// A condition, where the operand of `defined` is not expanded.
    Condition,
    /// The text of a file.
    Text,
}

#[derive(Default)]
pub struct Macros<'a> {
    /// Change it through [`set`](Self::set).
    pub known: HashMap<String, Macro<'a>>,
    pub place: Place,
    /// After a `#line`, which is not followed.
    pub has_lost_lines: bool,
    /// `-flegacy-macro-expansion`.
    expands_before_pasting: bool,
    context: Context,
    spent: usize,
    /// The next value of `__COUNTER__`.
    counter: u32,
    has_passed_over: bool,
    /// A `__COUNTER__` may have been the argument of a macro that was passed over.
    has_lost_count: bool,
    /// Whether any definition so far reaches out of a function, so that a pasted name may.
    any_reaches_out: bool,
    /// What [`can_pass_over`](Self::can_pass_over) has answered since the last definition.
    passable: HashMap<String, bool>,
}

/// Why `name` has no value here, if it is a macro or a question that only DXC can settle.
pub fn unsettled(name: &str, span: Span) -> Option<Error> {
    let (subject, help) = match name {
        _ if !name.starts_with("__") => return None,
        _ if Names::TARGET_MACROS.has(name) => {
            ("the target", "pass the profile with `-T`, as in `-T ps_6_6`".to_owned())
        }
        _ if Names::BUILD_MACROS.has(name) => ("what only DXC knows", format!("pass `-D {name}=VALUE`")),
        _ if Names::QUESTIONS.has(name) => ("what only DXC knows", "use the compiled shader".to_owned()),
        _ => return None,
    };
    Some(Error::new(span, format!("a declaration depends on {subject}, through `{name}`")).with_help(help))
}

impl<'a> Macros<'a> {
    pub fn new(expands_before_pasting: bool) -> Self {
        Self { expands_before_pasting, ..Self::default() }
    }

    /// Defines, undefines or forgets a name.
    pub fn set(&mut self, name: &str, meaning: Option<Macro<'a>>) {
        self.passable = HashMap::new();
        let Some(meaning) = meaning else { return drop(self.known.remove(name)) };
        self.any_reaches_out |= meaning.definition.as_ref().is_some_and(|definition| definition.reaches_out);
        self.known.insert(name.to_owned(), meaning);
    }

    pub fn expand(&mut self, items: Vec<Item<'a>>) -> Result<Vec<Item<'a>>> {
        self.context = Context::Operand;
        self.expand_nested(items, 0)
    }

    pub fn expand_condition(&mut self, items: Vec<Item<'a>>) -> Result<Vec<Item<'a>>> {
        self.context = Context::Condition;
        self.expand_nested(items, 0)
    }

    /// Expands the next piece of a file, but for the calls in functions that change nothing outside.
    pub fn expand_text(&mut self, items: Vec<Item<'a>>) -> Result<Vec<Item<'a>>> {
        self.context = Context::Text;
        self.expand_nested(items, 0)
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.known.get(name).is_some_and(Macro::is_defined)
    }

    /// What a word stands for that nothing defines.
    fn built_in(&mut self, item: Item<'a>, depth: usize) -> Item<'a> {
        let lost = |is_lost: bool| {
            is_lost.then(|| {
                Error::new(item.span, format!("a declaration depends on `{}`, whose value is lost here", item.text))
            })
        };
        let (number, doubt) = match &*item.text {
            "__LINE__" => (item.line, lost(self.has_lost_lines)),
            "__COUNTER__" => {
                self.has_lost_count |= self.has_passed_over && self.place.is_in_function();
                self.counter += 1;
                (self.counter - 1, lost(self.has_lost_count))
            }
            // A condition may hold whatever the value is, and answers questions itself.
            name if self.context == Context::Condition && (depth == 0 || Names::QUESTIONS.has(name)) => return item,
            name => match unsettled(name, item.span) {
                None => return item,
                doubt => (0, doubt),
            },
        };
        Item { doubt: item.doubt.clone().or(doubt.map(Rc::new)), ..item.replaced(Kind::Number, number.to_string()) }
    }

    /// Whether neither this macro nor any that it uses reaches out of a function.
    fn can_pass_over(&mut self, call: &Item<'a>) -> Result<bool> {
        if let Some(&answer) = self.passable.get(&*call.text) {
            return Ok(answer);
        }
        let (mut waiting, mut seen, mut answer) = (vec![call.text.clone()], HashSet::new(), true);
        while let Some(name) = waiting.pop().filter(|_| answer) {
            let Some(Macro { definition, doubt, .. }) = self.known.get(&*name).cloned() else { continue };
            // Under a doubt, another branch may have given it another body.
            let mut may_be_any = doubt.is_some();
            for token in definition.iter().flat_map(|definition| &definition.body) {
                self.spend(call.span, "")?;
                may_be_any |= token.text == "##";
                waiting
                    .extend((token.kind == Kind::Word && seen.insert(token.text.clone())).then(|| token.text.clone()));
            }
            answer = !(may_be_any && self.any_reaches_out || definition.is_some_and(|it| it.reaches_out));
        }
        self.passable.insert(call.text.to_string(), answer);
        Ok(answer)
    }

    fn expand_nested(&mut self, items: Vec<Item<'a>>, depth: usize) -> Result<Vec<Item<'a>>> {
        let mut output = Vec::with_capacity(items.len());
        let mut work: Vec<Work<'a>> = items.into_iter().rev().map(Work::Scan).collect();
        while let Some(item) = self.next(&mut work) {
            let is_operand = self.context == Context::Condition && awaits_operand(&output);
            let is_inert = item.kind != Kind::Word || item.is_final || is_operand;
            let Some(item) = (if is_inert { Some(item) } else { self.replace(item, &mut work, depth)? }) else {
                continue;
            };
            if self.context == Context::Text && depth == 0 {
                self.place.step(&item.text);
            }
            output.push(item);
        }
        Ok(output)
    }

    /// Puts the expansion of a word on `work`, or else gives what stands in its place.
    fn replace(&mut self, mut item: Item<'a>, work: &mut Vec<Work<'a>>, depth: usize) -> Result<Option<Item<'a>>> {
        let Some(Macro { definition, doubt, is_expanding }) = self.known.get(&*item.text).cloned() else {
            return Ok(Some(self.built_in(item, depth)));
        };
        if self.context == Context::Text && depth == 0 && self.place.is_in_function() && self.can_pass_over(&item)? {
            self.has_passed_over = true;
            return Ok(Some(item));
        }
        item.doubt = item.doubt.take().or(doubt);
        item.is_final = is_expanding;
        let is_used = |definition: &Rc<Definition<'_>>| definition.parameters.is_none() || self.opens_call(work);
        let Some(definition) = definition.filter(|_| !is_expanding).filter(is_used) else { return Ok(Some(item)) };
        if depth == MAX_NESTING {
            return Err(Error::too_deep(item.span, "macro calls"));
        }
        let arguments = match &definition.parameters {
            Some(parameters) => self.arguments(&item, parameters, work)?,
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
        Ok(None)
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
            return Err(Error::limit(call, format!("macros expand to more than the limit of {MAX_EXPANSION} tokens")));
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
                Some(argument) if is_pasted && !self.expands_before_pasting => argument.clone(),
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
