//! Markup that is built only from literals and escaped text, so that a name from a file stays text.

use std::fmt;

use dxschema_text::terminal::{grouped, printable};

#[derive(Default)]
pub struct Html(String);

/// Like `format!`, but each argument is escaped unless it is [`Html`]. `concat!` keeps a name in braces from compiling.
macro_rules! html {
    ($markup:literal $(, $argument:expr)* $(,)?) => {
        $crate::html::Html::formatted(format_args!(concat!($markup) $(, $crate::html::Escaped(&$argument))*))
    };
}
pub(crate) use html;

impl Html {
    /// Text of this crate's own.
    pub fn own(markup: &'static str) -> Self {
        Self(markup.to_owned())
    }

    /// For [`html!`] alone.
    pub fn formatted(markup: fmt::Arguments<'_>) -> Self {
        Self(markup.to_string())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn push(&mut self, more: Self) {
        self.0.push_str(&more.0);
    }
}

impl FromIterator<Self> for Html {
    fn from_iter<I: IntoIterator<Item = Self>>(pieces: I) -> Self {
        Self(pieces.into_iter().map(|piece| piece.0).collect())
    }
}

/// What can stand in markup.
pub trait Content {
    fn write(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result;
}

pub struct Escaped<'a>(pub &'a dyn Content);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.write(out)
    }
}

impl Content for Html {
    fn write(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl Content for str {
    fn write(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.lines().map(|line| printable(&line.replace('\t', "    "))).collect();
        out.write_str(&html_escape::encode_quoted_attribute(&lines.join("\n")))
    }
}

impl Content for String {
    fn write(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().write(out)
    }
}

impl<T: Content + ?Sized> Content for &T {
    fn write(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::write(self, out)
    }
}

impl<T: Content> Content for Option<T> {
    fn write(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_ref().map_or(Ok(()), |content| content.write(out))
    }
}

macro_rules! numbers {
    ($($number:ty: $format:literal),*) => {$(
        impl Content for $number {
            fn write(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(out, $format, self)
            }
        }
    )*};
}
numbers!(u32: "{}", u64: "{}", usize: "{}", f64: "{:.1}");

/// A cell with a number. Zero is faint.
pub fn figure(number: impl Into<u64>) -> Html {
    let number = number.into();
    html!("<td class=\"n{}\">{}</td>", (number == 0).then_some(" faint"), grouped(number))
}

/// Such as `+1,200`.
pub fn signed(number: i64) -> String {
    format!("{}{}", ["−", "", "+"][(number.signum() + 1) as usize], grouped(number.unsigned_abs()))
}

/// A title that starts with `#` is that of a column of numbers.
pub fn table(titles: &[&str], rows: impl IntoIterator<Item = Html>) -> Html {
    let title = |title: &&str| match title.strip_prefix('#') {
        Some(title) => html!("<th class=\"n\">{}</th>", title),
        None => html!("<th>{}</th>", title),
    };
    let rows: Html = rows.into_iter().map(|cells| html!("<tr>{}</tr>\n", cells)).collect();
    if rows.0.is_empty() {
        return rows;
    }
    html!(
        "<div class=\"scroll\"><table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>",
        titles.iter().map(title).collect::<Html>(),
        rows
    )
}

/// Nothing if there is no content.
pub fn section(title: &str, content: Html) -> Html {
    if content.0.is_empty() { content } else { html!("<section><h2>{}</h2>{}</section>\n", title, content) }
}

/// Figures with their captions.
pub fn tiles(tiles: impl IntoIterator<Item = (String, String)>) -> Html {
    let tile = |(caption, figure)| html!("<div><dt>{}</dt><dd>{}</dd></div>", caption, figure);
    html!("<dl class=\"tiles\">{}</dl>", tiles.into_iter().map(tile).collect::<Html>())
}

/// Says how many things a list leaves out, if any.
pub fn left_out(count: usize, shown: usize, things: &str) -> Option<Html> {
    let more = count.checked_sub(shown).filter(|&more| more > 0)?;
    Some(html!("<p class=\"note\">{} more {} are left out.</p>", grouped(more as u64), things))
}
