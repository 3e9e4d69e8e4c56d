//! `#include`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Preprocessor;
use crate::generated::language::Names;
use crate::item::Item;
use crate::lexer::{self, MAX_TOKENS, Token};
use crate::{Error, MAX_INCLUDE_DEPTH, Result, Span};

/// How many tokens may be passed over in all, since a guarded header is passed over each time that it is included.
const MAX_VISITED: usize = 16 * MAX_TOKENS;

/// How many paths may be tried in all.
const MAX_LOOKUPS: usize = 1 << 17;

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
        !self.is_quoted && Names::HEADERS.has(&self.name)
    }
}

impl<'a> Preprocessor<'a, '_> {
    /// Runs the file at `index`, which `include` names.
    pub(super) fn enter(&mut self, index: usize, include: Span) -> Result<()> {
        if self.files.open.len() > MAX_INCLUDE_DEPTH {
            let message = format!("includes nest more deeply than the limit of {MAX_INCLUDE_DEPTH}");
            return Err(Error::limit(include, message).with_help("a file that includes itself needs `#pragma once`"));
        }
        if !self.files.tokens.contains_key(&index) {
            let file = self.sources.file(index);
            let tokens = lexer::tokens_from(self.texts.alloc(file.text.clone()), file.start)?;
            self.files.lexed += tokens.len();
            self.files.tokens.insert(index, tokens.into());
        }
        let tokens = self.files.tokens[&index].clone();
        self.files.visited += tokens.len();
        if self.files.lexed > MAX_TOKENS {
            return Err(lexer::too_many_tokens(include));
        }
        if self.files.visited > MAX_VISITED {
            let message = format!("files are included so often that they pass the limit of {MAX_VISITED} tokens");
            return Err(Error::limit(include, message).with_help("a file with `#pragma once` counts only once"));
        }
        self.files.open.push((index, include));
        self.lines(&tokens)?;
        self.files.open.pop();
        Ok(())
    }

    pub(super) fn include(&mut self, operands: &[Token<'a>], span: Span) -> Result<()> {
        let header = self.header(operands, span)?;
        match self.search(&header, span)? {
            Some(index) if self.files.read_once.contains(&index) => {}
            Some(index) => self.enter(index, span)?,
            None if header.is_built_in() => {}
            None => return Err(self.doubt().as_deref().cloned().unwrap_or_else(|| self.not_found(&header, span))),
        }
        Ok(())
    }

    /// `__has_include(...)`.
    pub(super) fn has_include(&mut self, operands: &[Item<'a>], span: Span) -> Result<bool> {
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

    /// A name in another case counts only if no folder has the name as it is written.
    fn search(&mut self, header: &Header, span: Span) -> Result<Option<usize>> {
        let name = Path::new(&header.name);
        let folders = if name.is_absolute() { vec![PathBuf::new()] } else { self.folders(header) };
        for folder in &folders {
            self.files.lookups += 1;
            if self.files.lookups > MAX_LOOKUPS {
                return Err(Error::limit(span, format!("includes try more than the limit of {MAX_LOOKUPS} paths")));
            }
            if let Some(index) = self.sources.load(folder.join(name).components().collect(), span)? {
                return Ok(Some(index));
            }
        }
        for folder in folders.iter().filter(|_| !header.is_built_in()) {
            match &self.sources.in_any_case(folder, name)[..] {
                [] => {}
                [only] => return self.sources.load(only.components().collect(), span),
                [first, second, ..] => {
                    let [first, second] = [first, second].map(|path| path.display());
                    let message = format!("this may mean `{first}` or `{second}`, which differ only in case");
                    return Err(Error::new(span, message).with_help("spell the name as the file does"));
                }
            }
        }
        Ok(None)
    }

    fn not_found(&self, header: &Header, span: Span) -> Error {
        let mut message = format!("`{}` is not found", header.name);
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
