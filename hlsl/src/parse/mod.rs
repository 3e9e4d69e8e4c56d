//! Reads declarations and resolves their names in one pass.
//!
//! A fault does not stop the pass. It becomes the meaning of the name being declared, or the fault of the struct or
//! buffer around it, so it is reported only if something needs that declaration.

mod aggregate;
mod cursor;
mod declarator;
mod specifier;

use cursor::{Cursor, Path};
use dxschema::cbuffer::Rules;

use super::expression::{self, Integer, Meaning, Width};
use super::preprocess::Preprocessed;
use super::scopes::{self, ScopeId, Scopes, Symbol};
use super::syntax::BufferDeclaration;
use super::{Declarations, Error, Field, MAX_NESTING, Result, Span, builtin};

/// The longest that the namespaces around a name may be together, since each name repeats them.
const MAX_PREFIX_LENGTH: usize = 1024;

/// What holds the variables being declared.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Globals,
    Buffer,
    Struct,
}

/// The variables of a struct, a buffer or `$Globals`.
struct Body {
    owner: Owner,
    fields: Vec<Field>,
    first_fault: Option<Error>,
}

impl Body {
    fn new(owner: Owner) -> Self {
        Self { owner, fields: Vec::new(), first_fault: None }
    }

    fn note(&mut self, result: Result<()>) {
        self.first_fault = self.first_fault.take().or(result.err());
    }

    fn finish(self) -> Result<Vec<Field>> {
        let mut names = std::collections::HashSet::new();
        let repeated = self.fields.iter().find(|field| !field.name.is_empty() && !names.insert(&field.name));
        let repeated = repeated.map(|field| Error::new(field.span, format!("`{}` is declared twice", field.name)));
        self.first_fault.or(repeated).map_or(Ok(self.fields), Err)
    }
}

struct Parser<'a> {
    source: &'a Preprocessed<'a>,
    rules: Rules,
    scopes: Scopes,
    scope: ScopeId,
    /// The names of the enclosing scopes, each followed by `::`.
    prefix: String,
    depth: usize,
    struct_names: Vec<String>,
    buffers: Vec<Result<BufferDeclaration>>,
}

pub fn parse(source: &Preprocessed<'_>, rules: Rules) -> Result<Declarations> {
    let closers = cursor::match_brackets(&source.items)?;
    let mut parser = Parser {
        source,
        rules,
        scopes: Scopes::new(),
        scope: scopes::FILE,
        prefix: String::new(),
        depth: 0,
        struct_names: Vec::new(),
        buffers: Vec::new(),
    };
    let mut globals = Body::new(Owner::Globals);
    parser.declarations(Cursor::new(&source.items, &closers), &mut globals);
    let globals = globals.finish().map(|fields| BufferDeclaration { name: super::layout::GLOBALS.to_owned(), fields });
    Ok(Declarations {
        rules,
        scopes: parser.scopes,
        struct_names: parser.struct_names,
        buffers: [globals].into_iter().chain(parser.buffers).collect(),
        includes: source.includes.iter().map(|&(_, span)| span).collect(),
    })
}

impl<'a> Parser<'a> {
    fn declarations(&mut self, mut cursor: Cursor<'a>, body: &mut Body) {
        while !cursor.is_done() {
            if body.owner != Owner::Globals {
                body.note(self.check_no_include(cursor.at, cursor.at));
            }
            let start = cursor;
            if let Err(error) = self.declaration(&mut cursor, body) {
                if cursor.at == start.at || !matches!(self.source.items[cursor.at - 1].text.as_ref(), ";" | "}") {
                    cursor.skip_declaration();
                }
                body.note(start.check_certain(start.at..cursor.at).and(Err(error)));
            }
        }
        if body.owner != Owner::Globals {
            body.note(self.check_no_include(cursor.at, cursor.at));
        }
    }

    fn declaration(&mut self, cursor: &mut Cursor<'a>, body: &mut Body) -> Result<()> {
        match (cursor.peek(), cursor.ahead(1)) {
            // An attribute is skipped like an empty declaration.
            (";" | "[", _) => cursor.skip(),
            ("public" | "protected" | "private", ":") => cursor.at += 2,
            ("static_assert" | "_Static_assert" | "technique" | "technique10" | "technique11", _) => {
                cursor.skip_declaration();
            }
            ("namespace", _) => self.namespace(cursor, body)?,
            ("cbuffer" | "tbuffer", _) if body.owner != Owner::Struct => self.buffer(cursor)?,
            ("template", _) => self.template(cursor)?,
            ("using", _) => self.using(cursor)?,
            _ => self.variables(cursor, body)?,
        }
        Ok(())
    }

    /// Runs `read` with `scope`, which is called `name`, as the current scope.
    fn inside<T>(&mut self, scope: ScopeId, name: &str, span: Span, read: impl FnOnce(&mut Self) -> T) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(Error::too_deep(span, "declarations"));
        }
        if self.prefix.len() + name.len() > MAX_PREFIX_LENGTH {
            return Err(Error::new(span, format!("this name is longer than the limit of {MAX_PREFIX_LENGTH} bytes")));
        }
        let outer = (self.scope, self.prefix.len());
        if !name.is_empty() {
            self.prefix.extend([name, "::"]);
        }
        (self.scope, self.depth) = (scope, self.depth + 1);
        let result = read(self);
        (self.scope, self.depth) = (outer.0, self.depth - 1);
        self.prefix.truncate(outer.1);
        Ok(result)
    }

    fn namespace(&mut self, cursor: &mut Cursor<'a>, body: &mut Body) -> Result<()> {
        let span = cursor.span();
        cursor.skip();
        let words = if cursor.peek() == "{" { Vec::new() } else { cursor.path()?.words };
        let content = cursor.enter("{")?;
        self.namespaces(&words, span, content, body)
    }

    /// Each word of `namespace A::B` is a level of nesting, since every lookup walks through it.
    fn namespaces(&mut self, words: &[&str], span: Span, content: Cursor<'a>, body: &mut Body) -> Result<()> {
        let (name, inner) = words.split_first().unwrap_or((&"", &[]));
        let scope = if name.is_empty() { self.scope } else { self.scopes.namespace(self.scope, name, span) };
        self.inside(scope, name, span, |parser| {
            if !inner.is_empty() {
                return parser.namespaces(inner, span, content, body);
            }
            parser.declarations(content, body);
            Ok(())
        })?
    }

    fn buffer(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let start = cursor.at;
        cursor.skip();
        let name = cursor.word()?;
        cursor.check_certain(start..cursor.at)?;
        cursor.until(&["{", ";"]);
        let (content, mut body) = (cursor.enter("{")?, Body::new(Owner::Buffer));
        self.inside(self.scope, "", name.span, |parser| parser.declarations(content, &mut body))?;
        self.buffers.push(body.finish().map(|fields| BufferDeclaration { name: name.text.to_string(), fields }));
        Ok(())
    }

    fn template(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        cursor.skip();
        cursor.skip_angles()?;
        if matches!(cursor.peek(), "struct" | "class" | "using") && cursor.is_word(1) {
            let name = &cursor.rest()[1];
            let error =
                Error::new(name.span, format!("`{}` is a template, and templates are not instantiated", name.text));
            let error = error.with_help("declare a plain struct with the arguments filled in");
            self.scopes.declare(self.scope, &name.text, name.span, Symbol::Type(Err(error)), None);
        }
        cursor.skip_declaration();
        Ok(())
    }

    fn using(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let start = cursor.at;
        cursor.skip();
        let is_directive = cursor.take("namespace");
        let Path { words, span } = cursor.path()?;
        let (name, found) = (words[words.len() - 1], self.scopes.find(self.scope, &words));
        let (symbol, inside) = (found.map(|entry| entry.symbol.clone()), found.and_then(|entry| entry.inside));
        if cursor.take("=") {
            let specifier = self.specifier(cursor)?;
            let ty = self.with_dimensions(specifier.ty, cursor);
            let ty = cursor.check_certain(start..cursor.at).and(ty);
            self.scopes.declare(self.scope, name, span, Symbol::Type(ty), specifier.inside);
        } else if let Some(symbol) = symbol {
            cursor.check_certain(start..cursor.at)?;
            match inside.filter(|_| is_directive) {
                Some(namespace) => self.scopes.import(self.scope, namespace, span)?,
                None => self.scopes.declare(self.scope, name, span, symbol, inside),
            }
        }
        cursor.expect(";")
    }

    /// Fails if an `#include` stands before one of the tokens from `first` to `last`.
    fn check_no_include(&self, first: usize, last: usize) -> Result<()> {
        let includes = &self.source.includes;
        match includes.get(includes.partition_point(|&(at, _)| at < first)) {
            Some(&(at, span)) if at <= last => {
                Err(Error::new(span, "this `#include` is part of a declaration, and includes are not read")
                    .with_help(INCLUDE_HELP))
            }
            _ => Ok(()),
        }
    }

    fn undeclared(&self, what: &str, words: &[&str], span: Span) -> Error {
        let message = format!("the {what} `{}` is not declared in this file", words.join("::"));
        match self.source.includes.first() {
            Some((_, include)) if include.start < span.start => {
                Error::new(span, format!("{message}; it may come from an `#include`, and includes are not read"))
                    .with_help(INCLUDE_HELP)
            }
            _ => Error::new(span, message),
        }
    }

    /// Evaluates all that is left of `cursor`.
    fn constant(&self, cursor: Cursor<'a>) -> Result<Integer> {
        cursor.check_certain(cursor.at..cursor.at + cursor.rest().len())?;
        expression::evaluate(cursor.rest(), cursor.span(), &|words, span| {
            let ty = match self.scopes.find(self.scope, words).map(|entry| &entry.symbol) {
                Some(Symbol::Constant(value)) => return value.clone().map(Meaning::Value),
                Some(Symbol::Type(ty)) => Some(ty.clone()),
                _ => builtin::find(words[0], span, self.rules),
            };
            let ty = ty.ok_or_else(|| self.undeclared("constant", words, span))??;
            let width = ty.as_scalar().and_then(Width::of);
            width.map(Meaning::Cast).ok_or_else(|| Error::new(span, "only integers can be evaluated"))
        })
    }
}

const INCLUDE_HELP: &str = "run the preprocessor first, with `dxc -P`, and read its output";
