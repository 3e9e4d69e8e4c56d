//! Reads declarations and resolves their names in one pass.
//!
//! A fault does not stop the pass. It becomes the meaning of the name being declared, or the fault of the struct or
//! buffer around it, so it is reported only if something needs that declaration.

mod aggregate;
mod annotations;
mod constant;
mod cursor;
mod declarator;
mod initializer;
mod specifier;
mod template;

use std::collections::{HashMap, HashSet};

use cursor::{Cursor, Path};
use dxschema_layout::cbuffer::{Packing, Rules};
use dxschema_runtime::resources::ResourceClass;
use template::Template;

use crate::declarations::{Declarations, ThreadGroup};
use crate::layout::{self, Layouts};
use crate::preprocess::Preprocessed;
use crate::scopes::{self, ScopeId, Scopes, Symbol};
use crate::syntax::{BufferDeclaration, ResourceDeclaration};
use crate::{Error, Field, MAX_NESTING, Options, Result, Span};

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
    assumption: Option<Error>,
}

impl Body {
    fn new(owner: Owner) -> Self {
        Self { owner, fields: Vec::new(), first_fault: None, assumption: None }
    }

    fn note(&mut self, result: Result<()>) {
        self.first_fault = self.first_fault.take().or(result.err());
    }

    /// The fields, and the warning about a condition among them.
    fn finish(self) -> Result<(Vec<Field>, Option<Error>)> {
        let mut names = HashSet::new();
        let repeated = self.fields.iter().find(|field| !field.name.is_empty() && !names.insert(&field.name));
        let repeated = repeated.map(|field| Error::new(field.span, format!("`{}` is declared twice", field.name)));
        self.first_fault.or(repeated).map_or(Ok((self.fields, self.assumption)), Err)
    }

    fn into_buffer(self, name: &str) -> Result<BufferDeclaration> {
        self.finish().map(|(fields, assumption)| BufferDeclaration { name: name.to_owned(), fields, assumption })
    }
}

struct Parser<'a> {
    source: &'a Preprocessed<'a>,
    rules: Rules,
    has_compiled_names: bool,
    scopes: Scopes,
    scope: ScopeId,
    /// The names of the enclosing scopes, each followed by `::`.
    prefix: String,
    depth: usize,
    /// The start of the furthest declaration so far.
    position: usize,
    struct_names: Vec<String>,
    buffers: Vec<Result<BufferDeclaration>>,
    resources: Vec<Result<ResourceDeclaration>>,
    thread_groups: Vec<Result<ThreadGroup>>,
    templates: Vec<Template<'a>>,
    /// Those of the instances that are being read.
    parameter_scopes: Vec<ScopeId>,
    /// The tokens that templates have cost.
    reread: usize,
    /// For `sizeof`.
    sizes: Layouts,
    /// The scalars in each `static` variable, if that is known.
    scalar_counts: HashMap<&'a str, Option<u64>>,
}

pub fn parse<'a>(mut source: Preprocessed<'a>, options: &'a Options) -> Result<Declarations> {
    let file = 0..source.items.len();
    let asked: Vec<_> = options.types.iter().filter_map(|text| Some((text, source.append_type(text)?))).collect();
    let (source, rules) = (&source, options.rules);
    let closers = cursor::match_brackets(&source.items)?;
    let over = |range| Cursor::new(&source.items, &closers, range);
    let mut parser = Parser {
        source,
        rules,
        has_compiled_names: options.compiled_names,
        scopes: Scopes::new(),
        scope: scopes::FILE,
        prefix: String::new(),
        depth: 0,
        position: 0,
        struct_names: Vec::new(),
        buffers: Vec::new(),
        resources: Vec::new(),
        thread_groups: Vec::new(),
        templates: Vec::new(),
        parameter_scopes: Vec::new(),
        reread: 0,
        sizes: Layouts::new(rules, Packing::Structured),
        scalar_counts: HashMap::new(),
    };
    let mut globals = Body::new(Owner::Globals);
    parser.declarations(over(file), &mut globals);
    let asked = asked.into_iter().map(|(text, range)| (text.clone(), parser.type_argument(over(range))));
    Ok(Declarations {
        // A fault in the text itself only means that there is no such type.
        asked: asked.filter(|(_, ty)| !matches!(ty, Err(error) if error.span() == Span::default())).collect(),
        rules,
        scopes: parser.scopes,
        struct_names: parser.struct_names,
        buffers: [globals.into_buffer(layout::GLOBALS)].into_iter().chain(parser.buffers).collect(),
        resources: parser.resources,
        thread_groups: parser.thread_groups,
        includes: source.unread_includes.iter().map(|&(_, span)| span).collect(),
    })
}

impl<'a> Parser<'a> {
    fn declarations(&mut self, mut cursor: Cursor<'a>, body: &mut Body) {
        while !cursor.is_done() {
            self.between_members(cursor.at, body);
            self.position = self.position.max(cursor.at);
            let start = cursor;
            if let Err(error) = self.declaration(&mut cursor, body) {
                if cursor.at == start.at || !matches!(self.source.items[cursor.at - 1].text.as_ref(), ";" | "}") {
                    cursor.skip_declaration();
                }
                body.note(start.check_certain(start.at..cursor.at).and(Err(error)));
            }
        }
        self.between_members(cursor.at, body);
    }

    /// Looks at the directives before the token at `position`.
    fn between_members(&self, position: usize, body: &mut Body) {
        if body.owner != Owner::Globals {
            body.note(self.check_no_include(position, position));
            let assumed = first_between(&self.source.assumptions, position, position);
            body.assumption = body.assumption.take().or_else(|| assumed.cloned());
        }
    }

    fn declaration(&mut self, cursor: &mut Cursor<'a>, body: &mut Body) -> Result<()> {
        match (cursor.peek(), cursor.ahead(1)) {
            ("[", name) if name.eq_ignore_ascii_case("numthreads") => {
                let thread_group = self.thread_group(cursor);
                self.thread_groups.push(thread_group);
            }
            // Any other attribute is skipped like an empty declaration.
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
        let class = if cursor.word()?.text == "tbuffer" { ResourceClass::SRV } else { ResourceClass::CBV };
        let name = cursor.word()?;
        cursor.check_certain(start..cursor.at)?;
        let annotations = self.annotations(&mut cursor.until(&["{", ";"]), Owner::Buffer);
        self.resources.push(cursor.check_certain(start..cursor.at).and(annotations).map(|annotations| {
            ResourceDeclaration {
                name: name.text.to_string(),
                span: name.span,
                class,
                register: annotations.register(class),
                space: annotations.space,
                count: Some(1),
                content: None,
            }
        }));
        let (content, mut body) = (cursor.enter("{")?, Body::new(Owner::Buffer));
        self.inside(self.scope, "", name.span, |parser| parser.declarations(content, &mut body))?;
        self.buffers.push(body.into_buffer(&name.text));
        Ok(())
    }

    /// Reads `[numthreads(X, Y, Z)]`, and looks ahead for the name of its function.
    fn thread_group(&mut self, cursor: &mut Cursor<'a>) -> Result<ThreadGroup> {
        let (mut attribute, span) = (cursor.enter("[")?, cursor.span());
        attribute.skip();
        let side = |side: Cursor<'a>| {
            let value = self.constant(side)?.value;
            u32::try_from(value).map_err(|_| Error::new(side.span(), format!("a group cannot have {value} threads")))
        };
        let sides = attribute.enter("(")?.list().map(side).collect::<Result<Vec<_>>>()?;
        let size = sides.try_into().map_err(|_| attribute.expected("three sizes before this"))?;
        // No function has more attributes, and a limit keeps the search short.
        let mut ahead = std::iter::successors(Some(*cursor), |&before| Some(before.skipped())).take(MAX_NESTING);
        let name = ahead.find(|here| here.is_word(0) && here.ahead(1) == "(").map(|here| here.peek());
        let name = name.ok_or_else(|| Error::new(span, "expected a function after `[numthreads]`"))?;
        Ok(ThreadGroup { entry_point: name.to_owned(), size })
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

    /// Fails if an `#include` that was not read stands before one of the tokens from `first` to `last`.
    fn check_no_include(&self, first: usize, last: usize) -> Result<()> {
        let error = |&span| Error::new(span, "this `#include` is part of a declaration, and is not read");
        first_between(&self.source.unread_includes, first, last).map(error).map_or(Ok(()), Err)
    }

    fn undeclared(&self, what: &str, words: &[&str], span: Span) -> Error {
        let message = format!("the {what} `{}` is not declared", words.join("::"));
        match self.source.unread_includes.first() {
            Some(&(at, _)) if at <= self.position => {
                Error::new(span, format!("{message}; it may come from an `#include` that is not read"))
            }
            _ => Error::new(span, message),
        }
    }
}

/// The first mark that stands before one of the tokens from `first` to `last`.
fn first_between<T>(marks: &[(usize, T)], first: usize, last: usize) -> Option<&T> {
    marks.get(marks.partition_point(|(at, _)| *at < first)).filter(|(at, _)| *at <= last).map(|(_, mark)| mark)
}
