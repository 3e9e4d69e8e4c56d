//! What a caller chooses about the page.

/// What the page shows.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Its heading, if it is about several shaders.
    pub title: String,
    /// What the entries were compared with, if they were.
    pub against: Option<String>,
    /// Whether it holds the source text of shaders with debug information. Anyone who gets the page can then read it.
    pub embed_source: bool,
}
