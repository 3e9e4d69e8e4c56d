//! Parses LLVM 3.7's text into the model. It takes what DXC's assembler takes.

mod attributes;
mod body;
mod checks;
mod error;
mod globals;
mod instructions;
mod lexer;
mod metadata;
mod tokens;
mod types;
mod values;

use dxschema_diagnostic::did_you_mean;

pub use self::error::ParseError;
use self::error::{Result, mistake};
use self::lexer::{Kind, Lexer, Token};
use crate::{MAX_LISTING, MAX_NESTING, Module};

impl Module {
    /// Parses a listing: ours or DXC's, with or without its header, edited or not.
    ///
    /// # Errors
    /// At the first mistake, or past [`MAX_LISTING`] or [`MAX_NESTING`].
    pub fn parse(listing: &str) -> std::result::Result<Self, ParseError> {
        if listing.len() > MAX_LISTING {
            return Err(mistake!(Limit: 0..0, "the listing is longer than the limit of {} MiB", MAX_LISTING >> 20));
        }
        let mut parser = Parser::new(listing);
        while parser.token.kind != Kind::End {
            parser.definition()?;
        }
        parser.finish()
    }
}

struct Parser<'t> {
    source: &'t str,
    lexer: Lexer<'t>,
    /// The next token.
    token: Token<'t>,
    /// Where the token before it ends.
    end: usize,
    /// How many types, constants and nodes are open.
    depth: usize,
    module: Module,
    types: types::TypeNames<'t>,
    globals: globals::GlobalNames<'t>,
    locals: body::LocalNames<'t>,
    metadata: metadata::MetadataNames<'t>,
    groups: attributes::Groups,
}

impl<'t> Parser<'t> {
    fn new(source: &'t str) -> Self {
        let (mut lexer, mut module) = (Lexer::new(source), Module::default());
        // Room for a typical listing of this size, so that most arenas never grow.
        let room = (source.len() / 64).min(1 << 16);
        module.text.reserve(1024);
        module.instructions.reserve(room / 2);
        module.constants.reserve(room.min(112));
        module.metadata.reserve(room.min(1024));
        Self {
            source,
            token: lexer.next(),
            lexer,
            end: 0,
            depth: 0,
            module,
            types: Default::default(),
            globals: Default::default(),
            locals: Default::default(),
            metadata: Default::default(),
            groups: Default::default(),
        }
    }

    fn definition(&mut self) -> Result<()> {
        const WORDS: [&str; 6] = ["define", "declare", "target", "attributes", "module", "deplibs"];
        match (self.token.kind, self.token.text) {
            (Kind::Punctuation(b'!'), _) => self.node_definition(),
            (Kind::MetadataName, _) => self.root_definition(),
            (Kind::Local, _) => self.type_definition(),
            (Kind::Global, _) => {
                let name = self.advance();
                self.expect(b'=')?;
                self.global_definition(Some(name))
            }
            (Kind::Comdat, _) => self.comdat_definition(),
            (Kind::Word, "define" | "declare") => self.function(),
            (Kind::Word, "attributes") => self.group_definition(),
            (Kind::Word, "target" | "module" | "deplibs") => self.property(),
            (Kind::Word, "uselistorder" | "uselistorder_bb") => self.skip_use_list_order(),
            (Kind::Word, word) if globals::starts_global(word) => self.global_definition(None),
            (_, text) => Err(self.unexpected("a definition").with_help(did_you_mean(text, WORDS))),
        }
    }

    /// What is said about the module as a whole.
    fn property(&mut self) -> Result<()> {
        match self.advance().text {
            "target" => {
                let is_triple = self.accept_word("triple");
                if !is_triple && !self.accept_word("datalayout") {
                    return Err(self.unexpected("`triple` or `datalayout`"));
                }
                self.expect(b'=')?;
                let text = self.string()?.into_owned();
                *(if is_triple { &mut self.module.triple } else { &mut self.module.data_layout }) = text;
            }
            "module" => {
                self.expect_word("asm")?;
                let line = self.string()?;
                self.module.assembly.extend(line.iter().chain((!line.ends_with(b"\n")).then_some(&b'\n')));
            }
            // LLVM reads the list of libraries, and forgets it.
            _ => {
                self.expect(b'=')?;
                self.expect(b'[')?;
                self.list(b']', |parser| parser.string().map(drop))?;
            }
        }
        Ok(())
    }

    /// The order of a value's uses changes nothing about a shader, and DXC's assembler drops it too.
    fn skip_use_list_order(&mut self) -> Result<()> {
        while !(self.token.kind == Kind::Punctuation(b'{') && self.peek().kind == Kind::Integer) {
            if self.advance().kind == Kind::End {
                return Err(self.unexpected("the order of the uses in braces"));
            }
        }
        self.advance();
        self.list(b'}', |parser| parser.integer::<u32>("the place of a use").map(drop))
    }

    fn finish(mut self) -> Result<Module> {
        self.finish_types()?;
        self.finish_globals()?;
        self.finish_block_addresses()?;
        self.finish_metadata()?;
        self.finish_groups()?;
        if self.module.has_too_deep_constant() {
            return Err(mistake!(Limit: self.token.span(), "constants nest deeper than the limit of {MAX_NESTING}"));
        }
        self.module.upgrade();
        Ok(self.module)
    }
}
