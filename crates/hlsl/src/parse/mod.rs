//! Reads declarations and resolves their names in one pass.
//!
//! A fault does not stop the pass. It becomes the meaning of the name being declared, or the fault of the struct or
//! buffer around it, so it is reported only if something needs that declaration.

mod aggregate;
mod annotations;
mod constant;
mod cursor;
mod declarator;
mod function;
mod initializer;
mod resource;
mod specialization;
mod specifier;
mod template;

use std::collections::{BTreeSet, HashMap, HashSet};

use cursor::{Cursor, Path};
use dxschema_layout::cbuffer::{Packing, Rules};
use dxschema_runtime::resources::{ResourceClass, ResourceKind};
use function::Attributes;
use template::Template;

use crate::declarations::{Constant, Declarations, Enumeration, ThreadGroup};
use crate::layout::{self, Layouts};
use crate::preprocess::Preprocessed;
use crate::scopes::{self, ScopeId, Scopes, Symbol};
use crate::syntax::{BufferDeclaration, ResourceDeclaration};
use crate::{Error, Field, MAX_NESTING, Options, Result, RootSignatureText, Span, Type};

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

    /// As in a compiled shader, a member goes without the namespaces around its buffer, which are `prefix`.
    fn into_buffer(self, name: &str, prefix: &str, is_texture: bool) -> Result<BufferDeclaration> {
        let (mut fields, assumption) = self.finish()?;
        for field in &mut fields {
            field.name = field.name.strip_prefix(prefix).unwrap_or(&field.name).to_owned();
        }
        Ok(BufferDeclaration { name: name.to_owned(), fields, is_texture, assumption })
    }
}

struct Parser<'a> {
    source: &'a Preprocessed<'a>,
    rules: Rules,
    options: &'a Options,
    scopes: Scopes,
    scope: ScopeId,
    /// The names of the enclosing scopes, each followed by `::`.
    prefix: String,
    depth: usize,
    struct_names: Vec<String>,
    buffers: Vec<Result<BufferDeclaration>>,
    resources: Vec<Result<ResourceDeclaration>>,
    /// Those that await their function.
    attributes: Attributes,
    thread_groups: Vec<ThreadGroup>,
    /// Whether a function has the name that the options give the entry point.
    has_entry_point: bool,
    /// Whether a function has the attribute `shader`.
    has_exports: bool,
    records: Vec<(Span, Result<Type>)>,
    constants: Vec<Constant>,
    unknown_constants: BTreeSet<String>,
    enumerations: Vec<Enumeration>,
    templates: Vec<Template<'a>>,
    /// Those of the instances that are being read.
    parameter_scopes: Vec<ScopeId>,
    /// The tokens that templates have cost.
    reread: usize,
    /// For `sizeof`.
    sizes: Layouts,
    /// The type of each `static` or `groupshared` variable, if that is known.
    variable_types: HashMap<&'a str, Option<Type>>,
}

pub fn parse<'a>(mut source: Preprocessed<'a>, options: &'a Options) -> Result<Declarations> {
    let (file, mut root_signatures) = (0..source.items.len(), RootSignatureText::compiled_with(&mut source, options));
    let has_root_macro = options.root_signature_macro.as_ref().is_some_and(|name| source.macros.is_defined(name));
    let asked: Vec<_> = options.types.iter().filter_map(|text| Some((text, source.append_type(text)?))).collect();
    let (source, rules) = (&source, options.rules);
    let closers = cursor::match_brackets(&source.items)?;
    let over = |range| Cursor::new(&source.items, &closers, range);
    let mut parser = Parser {
        source,
        rules,
        options,
        scopes: Scopes::new(),
        scope: scopes::FILE,
        prefix: String::new(),
        depth: 0,
        struct_names: Vec::new(),
        buffers: Vec::new(),
        resources: Vec::new(),
        attributes: Attributes::default(),
        thread_groups: Vec::new(),
        has_entry_point: false,
        has_exports: false,
        records: Vec::new(),
        constants: Vec::new(),
        unknown_constants: BTreeSet::new(),
        enumerations: Vec::new(),
        templates: Vec::new(),
        parameter_scopes: Vec::new(),
        reread: 0,
        sizes: Layouts::new(rules, Packing::Structured),
        variable_types: HashMap::new(),
    };
    let mut globals = Body::new(Owner::Globals);
    parser.declarations(over(file), &mut globals);
    let globals = globals.into_buffer(layout::GLOBALS, "", false);
    parser.bind_globals(&globals);
    parser.assign_spaces();
    if let Some(entry_point) = options.entry_point.as_ref().filter(|_| parser.has_entry_point && !parser.is_library()) {
        parser.thread_groups.retain(|group| group.entry_point == *entry_point);
        if let Ok(all) = &mut root_signatures {
            all.retain(|text| has_root_macro || text.name() == entry_point);
        }
    }
    let asked = asked.into_iter().map(|(text, range)| (text.clone(), parser.type_argument(over(range))));
    Ok(Declarations {
        // A fault in the text itself only means that there is no such type.
        asked: asked.filter(|(_, ty)| !matches!(ty, Err(error) if error.span() == Span::default())).collect(),
        rules,
        scopes: parser.scopes,
        struct_names: parser.struct_names,
        buffers: [globals].into_iter().chain(parser.buffers).collect(),
        resources: parser.resources,
        thread_groups: parser.thread_groups,
        records: parser.records,
        constants: parser.constants,
        unknown_constants: parser.unknown_constants,
        enumerations: parser.enumerations,
        root_signatures,
    })
}

impl<'a> Parser<'a> {
    fn declarations(&mut self, mut cursor: Cursor<'a>, body: &mut Body) {
        while !cursor.is_done() {
            self.between_members(cursor.at, body);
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
            let all = &self.source.assumptions;
            let assumed = all.get(all.partition_point(|(at, _)| *at < position)).filter(|(at, _)| *at == position);
            body.assumption = body.assumption.take().or_else(|| assumed.map(|(_, warning)| warning.clone()));
        }
    }

    fn declaration(&mut self, cursor: &mut Cursor<'a>, body: &mut Body) -> Result<()> {
        match (cursor.peek(), cursor.ahead(1)) {
            ("[", _) => cursor.enter("[")?.list().for_each(|attribute| self.attribute(attribute)),
            // Effect files can share a buffer.
            (";", _) | ("shared", "cbuffer" | "tbuffer") => cursor.skip(),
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
            return Err(Error::limit(span, format!("this name is longer than the limit of {MAX_PREFIX_LENGTH} bytes")));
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
        let is_texture = cursor.word()?.text == "tbuffer";
        let name = cursor.word()?;
        cursor.check_certain(start..cursor.at)?;
        let mut heading = cursor.until(&["{", ";"]);
        let annotations = self.annotations(&mut heading, Owner::Buffer);
        let is_certain = cursor.check_certain(start..cursor.at);
        let resource = annotations.and_then(|annotations| {
            ResourceDeclaration::new(&name.text, name.span, constants_view(is_texture)).at(&annotations)
        });
        // A register that is in doubt does not change the layout, and DXC lays nothing out after a wrong one.
        self.buffers.extend(resource.clone().err().filter(|_| is_certain.is_ok()).map(Err));
        self.resources.push(is_certain.and(resource));
        let (content, mut body) = (cursor.enter("{")?, Body::new(Owner::Buffer));
        self.inside(self.scope, "", name.span, |parser| parser.declarations(content, &mut body))?;
        self.buffers.push(body.into_buffer(&name.text, &self.prefix, is_texture));
        Ok(())
    }

    fn using(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let start = cursor.at;
        cursor.skip();
        let is_directive = cursor.take("namespace");
        let Path { words, span } = cursor.path()?;
        // It names a member of a base, and those are all in scope already.
        if cursor.peek() == "<" {
            cursor.skip_declaration();
            return Ok(());
        }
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
}

fn undeclared(what: &str, words: &[&str], span: Span) -> Error {
    Error::new(span, format!("the {what} `{}` is not declared", words.join("::")))
}

/// What a `cbuffer` or a `tbuffer` is bound as.
fn constants_view(is_texture: bool) -> (ResourceClass, ResourceKind) {
    if is_texture { (ResourceClass::SRV, ResourceKind::TBUFFER) } else { (ResourceClass::CBV, ResourceKind::CBUFFER) }
}
