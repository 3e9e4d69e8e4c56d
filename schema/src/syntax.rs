//! Parses an expression into a tree.

use crate::load::node::{Node, Value};
use crate::mistakes::{Mistakes, Span};
use crate::source::Source;

/// Bounds the depth of the tree, and so the recursion of every later pass.
const MAX_DEPTH: usize = 64;

#[derive(Clone)]
pub struct Syntax {
    pub form: Form,
    pub span: Span,
    depth: usize,
}

#[derive(Clone)]
pub enum Form {
    Integer(i128),
    Float(f64),
    Bool(bool),
    Text(String),
    Name(String),
    Member(Box<Syntax>, String),
    Element(Box<Syntax>, Box<Syntax>),
    Call(String, Vec<Syntax>),
    Not(Box<Syntax>),
    Binary(&'static str, Box<Syntax>, Box<Syntax>),
    In(Box<Syntax>, Vec<Syntax>),
    Choice(Box<[Syntax; 3]>),
}

impl Syntax {
    /// The opposite of a condition.
    pub fn negated(self) -> Self {
        Self { span: self.span, depth: self.depth + 1, form: Form::Not(Box::new(self)) }
    }
}

impl Form {
    fn operands(&self) -> Vec<&Syntax> {
        match self {
            Self::Integer(_) | Self::Float(_) | Self::Bool(_) | Self::Text(_) | Self::Name(_) => Vec::new(),
            Self::Member(operand, _) | Self::Not(operand) => vec![operand],
            Self::Element(left, right) | Self::Binary(_, left, right) => vec![left, right],
            Self::Call(_, arguments) => arguments.iter().collect(),
            Self::In(value, choices) => choices.iter().chain([&**value]).collect(),
            Self::Choice(operands) => operands.iter().collect(),
        }
    }
}

/// Binary operators and how tightly they bind. A longer one stands before any that it starts with.
const OPERATORS: [(&str, u8); 19] = [
    ("||", 1),
    ("&&", 2),
    ("<<", 6),
    (">>", 6),
    ("==", 3),
    ("!=", 3),
    ("<=", 3),
    (">=", 3),
    ("<", 3),
    (">", 3),
    ("in", 3),
    ("|", 4),
    ("&", 5),
    ("+", 7),
    ("-", 7),
    ("*", 8),
    ("/", 8),
    ("%", 8),
    ("??", 9),
];

/// The expression that a key holds: a string, or a bare integer.
pub fn of_node(node: Node<'_>, sources: &[Source]) -> Option<Syntax> {
    if let &Value::Integer(value) = node.value {
        return Some(Syntax { form: Form::Integer(value), span: node.span, depth: 0 });
    }
    let text = node.string()?;
    parse(node, text, 0..text.len(), sources)
}

/// The expression in `range` of `text`, which is the string that `node` holds.
pub fn parse(node: Node<'_>, text: &str, range: std::ops::Range<usize>, sources: &[Source]) -> Option<Syntax> {
    let written = sources[node.span.file].text.get(node.span.start..node.span.end).unwrap_or_default();
    // With escapes in the string, positions in it are not positions in the file.
    let opening =
        ["\"\"\"\n", "'''\n", "\"\"\"", "'''", "\"", "'"].into_iter().find(|quotes| written.starts_with(quotes));
    let is_verbatim = |opening: &&str| opening.len() + text.len() + opening.trim_end().len() == written.len();
    let origin = opening.filter(is_verbatim).map(|opening| node.span.start + opening.len());
    let mut parser = Parser {
        text: &text[..range.end],
        at: range.start,
        nesting: 0,
        origin,
        whole: node.span,
        mistakes: node.mistakes,
    };
    let syntax = parser.expression()?;
    if parser.rest().is_empty() { Some(syntax) } else { parser.expected("an operator") }
}

struct Parser<'t> {
    text: &'t str,
    at: usize,
    nesting: usize,
    origin: Option<usize>,
    whole: Span,
    mistakes: &'t Mistakes,
}

impl<'t> Parser<'t> {
    /// Skips spaces and returns what is left.
    fn rest(&mut self) -> &'t str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn position(&mut self) -> usize {
        self.rest();
        self.at
    }

    fn span(&self, start: usize, end: usize) -> Span {
        self.origin.map_or(self.whole, |origin| Span { start: origin + start, end: origin + end, ..self.whole })
    }

    fn expected<T>(&mut self, what: &str) -> Option<T> {
        let found = self.rest().chars().next().map_or("the end".to_owned(), |next| format!("`{next}`"));
        let message = format!("expected {what} in this expression, found {found}");
        self.mistakes.report(self.span(self.at, self.at + 1), message).none()
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.rest().starts_with(symbol);
        self.at += if found { symbol.len() } else { 0 };
        found
    }

    fn expect(&mut self, symbol: &str) -> Option<()> {
        if self.eat(symbol) { Some(()) } else { self.expected(&format!("`{symbol}`")) }
    }

    fn too_deep<T>(&self) -> Option<T> {
        self.mistakes.report(self.whole, format!("the expression nests deeper than the limit of {MAX_DEPTH}")).none()
    }

    fn finish(&self, start: usize, form: Form) -> Option<Syntax> {
        let depth = form.operands().iter().map(|operand| operand.depth + 1).max().unwrap_or(0);
        let span = self.span(start, self.text[..self.at].trim_end().len());
        if depth > MAX_DEPTH { self.too_deep() } else { Some(Syntax { form, span, depth }) }
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Option<Syntax>) -> Option<Syntax> {
        self.nesting += 1;
        let syntax = if self.nesting > MAX_DEPTH { self.too_deep() } else { parse(self) };
        self.nesting -= 1;
        syntax
    }

    fn expression(&mut self) -> Option<Syntax> {
        let start = self.position();
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Some(condition);
        }
        let yes = self.nested(Self::expression)?;
        self.expect(":")?;
        let no = self.nested(Self::expression)?;
        self.finish(start, Form::Choice(Box::new([condition, yes, no])))
    }

    fn binary(&mut self, tighter_than: u8) -> Option<Syntax> {
        let start = self.position();
        let mut left = self.unary()?;
        loop {
            let rest = self.rest();
            let next = OPERATORS.iter().find(|(symbol, _)| rest.starts_with(symbol));
            let Some(&(symbol, level)) = next.filter(|(_, level)| *level > tighter_than) else { return Some(left) };
            self.at += symbol.len();
            let form = if symbol == "in" {
                self.expect("[")?;
                Form::In(Box::new(left), self.list("]")?)
            } else {
                Form::Binary(symbol, Box::new(left), Box::new(self.binary(level)?))
            };
            left = self.finish(start, form)?;
        }
    }

    fn list(&mut self, close: &str) -> Option<Vec<Syntax>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(self.nested(Self::expression)?);
            if !self.eat(",") {
                return self.expect(close).map(|()| items);
            }
        }
        Some(items)
    }

    fn unary(&mut self) -> Option<Syntax> {
        let start = self.position();
        if self.eat("!") {
            let operand = self.nested(Self::unary)?;
            return self.finish(start, Form::Not(Box::new(operand)));
        }
        let mut value = self.atom()?;
        loop {
            let form = if self.eat(".") {
                Form::Member(Box::new(value), self.name()?)
            } else if self.eat("[") {
                let index = self.nested(Self::expression)?;
                self.expect("]")?;
                Form::Element(Box::new(value), Box::new(index))
            } else {
                return Some(value);
            };
            value = self.finish(start, form)?;
        }
    }

    fn word(&mut self, also: &str) -> &'t str {
        let rest = self.rest();
        let length =
            rest.find(|next: char| !next.is_ascii_alphanumeric() && !also.contains(next)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn name(&mut self) -> Option<String> {
        if !self.rest().starts_with(|first: char| first.is_ascii_alphabetic()) {
            return self.expected("a name or a number");
        }
        Some(self.word("_").to_owned())
    }

    fn atom(&mut self) -> Option<Syntax> {
        let start = self.position();
        let form = if self.eat("(") {
            let inner = self.nested(Self::expression)?;
            return self.expect(")").map(|()| inner);
        } else if self.eat("'") {
            let text = self.text[self.at..].split('\'').next().unwrap_or_default();
            self.at += text.len();
            self.expect("'")?;
            Form::Text(text.to_owned())
        } else if self.rest().starts_with(|first: char| first.is_ascii_digit() || first == '-') {
            self.number(start)?
        } else {
            match self.name()? {
                name if name == "true" || name == "false" => Form::Bool(name == "true"),
                name if self.eat("(") => Form::Call(name, self.list(")")?),
                name => Form::Name(name),
            }
        };
        self.finish(start, form)
    }

    fn number(&mut self, start: usize) -> Option<Form> {
        let sign: i8 = if self.eat("-") { -1 } else { 1 };
        let digits = self.word("_.").replace('_', "");
        let integer = match digits.strip_prefix("0x") {
            Some(hex) => u64::from_str_radix(hex, 16).ok(),
            None => digits.parse().ok(),
        };
        let float = digits.parse().ok().filter(|float: &f64| digits.contains('.') && float.is_finite());
        match (integer, float) {
            (Some(integer), _) => Some(Form::Integer(i128::from(sign) * i128::from(integer))),
            (None, Some(float)) => Some(Form::Float(f64::from(sign) * float)),
            (None, None) => self.mistakes.report(self.span(start, self.at), "this is no number of 64 bits").none(),
        }
    }
}
