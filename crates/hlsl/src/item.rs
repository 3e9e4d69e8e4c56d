//! Tokens after preprocessing.

use std::borrow::Cow;
use std::ops::Deref;
use std::rc::Rc;

use crate::Error;
use crate::lexer::{Kind, Token};

/// Set where something depends on a condition that cannot be resolved: the error to report if it turns out to matter.
pub type Doubt = Option<Rc<Error>>;

/// A token after preprocessing.
#[derive(Clone, Debug)]
pub struct Item<'a> {
    pub token: Token<'a>,
    pub doubt: Doubt,
    /// It names a macro that was being expanded when it was met, so it is never expanded.
    pub is_final: bool,
}

impl<'a> Item<'a> {
    pub fn new(token: Token<'a>, doubt: Doubt) -> Self {
        Self { token, doubt, is_final: false }
    }

    /// Stands for text that may be missing, until its doubt is passed to the next token.
    pub fn placeholder(&self) -> Self {
        self.replaced(Kind::Symbol, "")
    }

    pub fn replaced(&self, kind: Kind, text: impl Into<Cow<'a, str>>) -> Self {
        Self::new(self.token.respelled(kind, text), self.doubt.clone())
    }
}

impl<'a> Deref for Item<'a> {
    type Target = Token<'a>;

    fn deref(&self) -> &Token<'a> {
        &self.token
    }
}
