//! The lines of comment that a listing starts with.

use std::borrow::Cow;
use std::fmt::{self, Write};

/// Text whose every line starts with `;`.
#[derive(Default)]
pub(super) struct Comments(pub String);

/// Adds a line to some [`Comments`]. What it formats follows the `;` directly.
macro_rules! comment {
    ($comments:expr) => { $comments.0.push_str(";\n") };
    ($comments:expr, $($format:tt)+) => { $comments.line(format_args!($($format)+)) };
}
pub(super) use comment;

impl Comments {
    pub fn line(&mut self, text: fmt::Arguments<'_>) {
        self.0.push(';');
        self.0.write_fmt(text).expect("a string takes any text");
        self.0.push('\n');
    }

    /// A title between empty lines.
    pub fn heading(&mut self, title: fmt::Arguments<'_>) {
        comment!(self);
        comment!(self, " {title}");
        comment!(self);
    }

    /// A note on some features of the shader, each in a few words.
    pub fn note<'a>(&mut self, title: &str, features: impl IntoIterator<Item = &'a str>) {
        comment!(self, " Note: shader {title}:");
        features.into_iter().for_each(|words| comment!(self, "       {words}"));
        comment!(self);
    }
}

/// A name from a file. It cannot leave its line, and as in DXC a width counts its bytes.
pub(super) struct Shown<'a>(Cow<'a, str>);

pub(super) fn shown(name: &(impl AsRef<[u8]> + ?Sized)) -> Shown<'_> {
    let name = String::from_utf8_lossy(name.as_ref());
    let is_plain = name.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    Shown(if is_plain { name } else { dxschema_diagnostic::printable(&name).into() })
}

impl fmt::Display for Shown<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)?;
        spaces(formatter.width().unwrap_or(0).saturating_sub(self.0.len())).fmt(formatter)
    }
}

pub(super) fn spaces(count: usize) -> impl fmt::Display {
    struct Spaces(usize);
    impl fmt::Display for Spaces {
        fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            const RUN: &str = "                                ";
            (0..self.0)
                .step_by(RUN.len())
                .try_for_each(|done| formatter.write_str(&RUN[..RUN.len().min(self.0 - done)]))
        }
    }
    Spaces(count)
}
