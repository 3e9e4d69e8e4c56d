//! `#include`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Preprocessor;
use crate::item::Item;
use crate::lexer::{self, MAX_TOKENS, Token};
use crate::{Error, MAX_INCLUDE_DEPTH, Result, Span};

/// How many tokens may be passed over in all, since a guarded header is passed over each time that it is included.
const MAX_VISITED: usize = 16 * MAX_TOKENS;

/// How many paths may be tried in all.
const MAX_LOOKUPS: usize = 1 << 17;

/// Further missing files get no warning of their own.
const MAX_WARNINGS: usize = 20;

/// The headers that DXC carries inside itself start like this. They declare functions and traits, and no data.
const BUILT_IN_HEADERS: [&str; 5] = ["dx/", "vk/", "enable_if", "type_traits", "vector_utils"];

/// What the preprocessor knows about files, which it names by their position in the sources.
#[derive(Default)]
pub struct Files<'a> {
    /// Those being read, outermost first, each with the `#include` that led to it.
    open: Vec<(usize, Span)>,
    tokens: HashMap<usize, Rc<[Token<'a>]>>,
    read_once: HashSet<usize>,
    lexed: usize,
    visited: usize,
    lookups: usize,
}

impl Files<'_> {
    /// `#pragma once`.
    pub fn read_once(&mut self) {
        self.read_once.extend(self.open.last().map(|&(file, _)| file));
    }
}

/// What an `#include` asks for.
struct Header {
    name: String,
    is_quoted: bool,
}

impl Header {
    fn read(spelled: &str, span: Span) -> Result<Self> {
        let between = |open, close| spelled.strip_prefix(open)?.split_once(close).map(|(name, _)| name);
        let name = between('"', '"').or_else(|| between('<', '>')).filter(|name| !name.is_empty());
        let name = name.ok_or_else(|| Error::new(span, "expected the name of a file, as `\"name\"` or `<name>`"))?;
        Ok(Self { name: name.replace('\\', "/"), is_quoted: spelled.starts_with('"') })
    }

    fn is_built_in(&self) -> bool {
        !self.is_quoted && BUILT_IN_HEADERS.iter().any(|start| self.name.starts_with(start))
    }
}

impl<'a> Preprocessor<'a, '_> {
    /// Runs the file at `index`, which `include` names.
    pub(super) fn enter(&mut self, index: usize, include: Span) -> Result<()> {
        if self.files.open.len() > MAX_INCLUDE_DEPTH {
            let message = format!("includes nest more deeply than the limit of {MAX_INCLUDE_DEPTH}");
            return Err(Error::new(include, message).with_help("a file that includes itself needs `#pragma once`"));
        }
        if !self.files.tokens.contains_key(&index) {
            let file = self.sources.file(index);
            let tokens = lexer::tokens_from(self.texts.alloc(file.text.clone()), file.start)?;
            self.files.lexed += tokens.len();
            self.files.tokens.insert(index, tokens.into());
        }
        let tokens = self.files.tokens[&index].clone();
        self.files.visited += tokens.len();
        if self.files.lexed > MAX_TOKENS || self.files.visited > MAX_VISITED {
            return Err(lexer::too_many_tokens(include));
        }
        self.files.open.push((index, include));
        self.lines(&tokens)?;
        self.files.open.pop();
        Ok(())
    }

    pub(super) fn include(&mut self, operands: &[Token<'a>], span: Span) -> Result<()> {
        if !self.sources.follows_includes() {
            self.output.unread_includes.push((self.output.items.len(), span));
            return Ok(());
        }
        let header = match self.header(operands, span) {
            // Its name may come from a file that is missing.
            Err(error) if !self.output.unread_includes.is_empty() => {
                self.leave_unread(span, |_| error);
                return Ok(());
            }
            header => header?,
        };
        match self.search(&header, span)? {
            Some(index) if self.files.read_once.contains(&index) => {}
            Some(index) => self.enter(index, span)?,
            None if header.is_built_in() => {}
            None => self.leave_unread(span, |this| this.not_found(&header, span)),
        }
        Ok(())
    }

    /// `__has_include(...)`.
    pub(super) fn has_include(&mut self, operands: &[Item<'a>], span: Span) -> Result<bool> {
        if !self.sources.follows_includes() {
            return Err(Error::new(span, "a declaration depends on this condition, and includes are not read"));
        }
        let header = Header::read(&lexer::spell(operands.iter().map(|item| &item.token)), span)?;
        Ok(self.search(&header, span)?.is_some() || header.is_built_in())
    }

    fn header(&mut self, operands: &[Token<'a>], span: Span) -> Result<Header> {
        if let Some(first) = operands.first().filter(|first| first.text.starts_with(['"', '<'])) {
            // A name is not made of tokens: `//` starts no comment in it, and a backslash escapes nothing.
            let location = self.sources.locate(first.span);
            return Header::read(location.text[location.range.start..].lines().next().unwrap_or_default(), span);
        }
        let items = self.output.macros.expand(operands.iter().map(|token| Item::new(token.clone(), None)).collect())?;
        match items.iter().find_map(|item| item.doubt.as_deref()) {
            Some(doubt) => Err(doubt.clone()),
            None => Header::read(&lexer::spell(items.iter().map(|item| &item.token)), span),
        }
    }

    /// As in DXC, a quoted name is sought beside each open file, innermost first, and then any name in each `-I`.
    fn folders(&self, header: &Header) -> Vec<PathBuf> {
        let includers = self.files.open.iter().rev().filter(|_| header.is_quoted);
        let beside = includers.map(|&(index, _)| self.sources.file(index).path.parent().unwrap_or(Path::new("")));
        let mut seen = HashSet::new();
        let all = beside.chain(self.sources.folders().iter().map(PathBuf::as_path));
        all.filter(|folder| seen.insert(*folder)).map(Path::to_owned).collect()
    }

    fn search(&mut self, header: &Header, span: Span) -> Result<Option<usize>> {
        let is_absolute = Path::new(&header.name).is_absolute();
        for folder in if is_absolute { vec![PathBuf::new()] } else { self.folders(header) } {
            self.files.lookups += 1;
            if self.files.lookups > MAX_LOOKUPS {
                return Err(Error::new(span, format!("includes try more than the limit of {MAX_LOOKUPS} paths")));
            }
            if let Some(index) = self.sources.load(folder.join(&header.name).components().collect(), span)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn leave_unread(&mut self, span: Span, warning: impl FnOnce(&Self) -> Error) {
        self.output.unread_includes.push((self.output.items.len(), span));
        let warnings = &self.sources.warnings;
        // Where it is in doubt whether this line is reached, an earlier warning has given the reason.
        if self.doubt().is_none() && warnings.len() < MAX_WARNINGS && warnings.iter().all(|old| old.span() != span) {
            let warning = warning(self);
            self.sources.warnings.push(warning);
        }
    }

    fn not_found(&self, header: &Header, span: Span) -> Error {
        let mut message = format!("this `#include` is not read, because `{}` is not found", header.name);
        for (&(_, include), link) in self.files.open[1..].iter().rev().zip(0..) {
            let lead = if link == 0 { "; included from" } else { ", from" };
            message += &format!("{lead} {}", self.sources.locate(include));
        }
        let show = |folder: &PathBuf| match folder.as_os_str().is_empty() {
            true => "`.`".to_owned(),
            false => format!("`{}`", folder.display()),
        };
        let tried = match self.folders(header).iter().map(show).collect::<Vec<_>>() {
            _ if Path::new(&header.name).is_absolute() => return Error::new(span, message),
            folders if folders.is_empty() => "a name in angle brackets is sought only in the folders given".to_owned(),
            folders => format!("looked in {}", folders.join(", ")),
        };
        Error::new(span, message).with_help(format!("{tried}; add a folder with `-I`"))
    }
}
