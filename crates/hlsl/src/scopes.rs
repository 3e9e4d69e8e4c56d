//! The names that a file declares, by namespace.

use std::collections::HashMap;
use std::sync::Arc;

use super::number::Number;
use super::{Error, MAX_NESTING, Result, Span, Type};

/// The file, a namespace, or the inside of a struct or enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScopeId(usize);

pub const FILE: ScopeId = ScopeId(0);

/// What a name stands for. A faulty declaration leaves its error here, for whatever uses the name.
#[derive(Clone, Debug)]
pub enum Symbol {
    Namespace,
    Type(Result<Type>),
    Constant(Result<Number>),
    /// The components of a `static const` vector.
    Vector(Arc<[Number]>),
    /// Its position among the parser's templates.
    Template(usize),
}

#[derive(Debug)]
pub struct Entry {
    pub symbol: Symbol,
    /// Where `NAME::` leads.
    pub inside: Option<ScopeId>,
    span: Span,
}

#[derive(Debug, Default)]
struct Scope {
    parent: Option<ScopeId>,
    entries: HashMap<String, Entry>,
    /// Bases, and the targets of `using namespace`.
    imports: Vec<ScopeId>,
}

#[derive(Debug)]
pub struct Scopes(Vec<Scope>);

impl Scopes {
    pub fn new() -> Self {
        Self(vec![Scope::default()])
    }

    pub fn open(&mut self, parent: ScopeId) -> ScopeId {
        self.0.push(Scope { parent: Some(parent), ..Scope::default() });
        ScopeId(self.0.len() - 1)
    }

    /// The namespace `name` of `scope`, which may have been opened before.
    pub fn namespace(&mut self, scope: ScopeId, name: &str, span: Span) -> ScopeId {
        self.0[scope.0].entries.get(name).and_then(|entry| entry.inside).unwrap_or_else(|| {
            let inside = self.open(scope);
            self.declare(scope, name, span, Symbol::Namespace, Some(inside));
            inside
        })
    }

    /// Makes the names of `source` visible in `scope`.
    pub fn import(&mut self, scope: ScopeId, source: ScopeId, span: Span) -> Result<()> {
        for import in [&[source][..], &self.0[source.0].imports].concat() {
            let imports = &mut self.0[scope.0].imports;
            if !imports.contains(&import) {
                if imports.len() == MAX_NESTING {
                    return Err(Error::too_deep(span, "bases and `using` directives"));
                }
                imports.push(import);
            }
        }
        Ok(())
    }

    pub fn declare(&mut self, scope: ScopeId, name: &str, span: Span, symbol: Symbol, inside: Option<ScopeId>) {
        let entries = &mut self.0[scope.0].entries;
        let twice = || Error::new(span, format!("`{name}` is defined twice, in different ways"));
        let symbol = match (entries.get(name).map(|entry| &entry.symbol), symbol) {
            (None, symbol) => symbol,
            (Some(Symbol::Type(Err(_)) | Symbol::Constant(Err(_))), _) => return,
            // As in `typedef struct Light { ... } Light;`.
            (Some(Symbol::Type(Ok(old))), Symbol::Type(Ok(new))) if old.is_same(&new) => return,
            (_, Symbol::Type(new)) => Symbol::Type(new.and_then(|_| Err(twice()))),
            (_, Symbol::Constant(new)) => Symbol::Constant(new.and_then(|_| Err(twice()))),
            (_, Symbol::Vector(_)) => Symbol::Constant(Err(twice())),
            (_, Symbol::Namespace) => return,
            (_, Symbol::Template(_)) => Symbol::Type(Err(twice())),
        };
        entries.insert(name.to_owned(), Entry { symbol, inside, span });
    }

    /// Gives a value to a static member that `scope` has declared without one.
    pub fn define(&mut self, scope: ScopeId, name: &str, symbol: Symbol) {
        let entry = self.0[scope.0].entries.get_mut(name);
        if let Some(entry @ Entry { symbol: Symbol::Constant(Err(_)), .. }) = entry {
            entry.symbol = symbol;
        }
    }

    /// Looks up a name that `scope` itself declares.
    pub fn own(&self, scope: ScopeId, name: &str) -> Option<&Entry> {
        self.0[scope.0].entries.get(name)
    }

    /// Looks up what follows `scope::`.
    pub fn member(&self, scope: ScopeId, name: &str) -> Option<&Entry> {
        [scope].iter().chain(&self.0[scope.0].imports).find_map(|scope| self.0[scope.0].entries.get(name))
    }

    /// Looks up a name as it is written in `scope`. A path that starts with `::` has an empty first word.
    pub fn find(&self, scope: ScopeId, path: &[&str]) -> Option<&Entry> {
        let (scope, path) = path.strip_prefix(&[""]).map_or((scope, path), |rest| (FILE, rest));
        let (first, rest) = path.split_first()?;
        let mut outwards = std::iter::successors(Some(scope), |scope| self.0[scope.0].parent);
        let entry = outwards.find_map(|scope| self.member(scope, first))?;
        rest.iter().try_fold(entry, |entry, name| self.member(entry.inside?, name))
    }

    /// Looks up a type by a name that comes from outside the file.
    pub fn find_type(&self, name: &str) -> Option<(Span, &Result<Type>)> {
        match self.find(FILE, &name.replace(' ', "").split("::").collect::<Vec<_>>())? {
            Entry { symbol: Symbol::Type(ty), span, .. } => Some((*span, ty)),
            _ => None,
        }
    }
}
