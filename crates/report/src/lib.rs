//! One self-contained HTML page about a shader or a build. It opens offline, and asks the network for nothing.
//!
//! ```
//! use dxschema_report::{Entry, Options};
//! use dxschema_shader::Shader;
//!
//! # let bytes = std::fs::read(corpus::fixtures().join("dxc/pipelines/lit_ps.dxil"))?;
//! let shaders = [Shader::parse(&bytes)?];
//! let entries = [Entry::new("lit_ps.dxil", &shaders[0])];
//! let page = dxschema_report::page(&entries, &Options::default(), |at| shaders.get(at).cloned());
//! assert!(page.contains("shadowMap"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod buffers;
mod charts;
mod code;
mod entry;
mod graph;
mod html;
mod interface;
mod options;
mod overview;
mod shader;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use dxschema_shader::Shader;

pub use self::entry::Entry;
use self::html::{Html, html};
pub use self::options::Options;

/// The most shaders of a build that get a view of their own.
const MOST_VIEWS: usize = 100;

/// No further view is started once they have this many bytes.
const VIEW_BYTES: usize = 4 << 20;

/// The page about some entries.
///
/// A build's shaders need not be in memory at once. `open` gives that of an entry, by its place, if it is one of the
/// hundred that get a view of their own: those with errors, then those that grew most, then the longest.
pub fn page(entries: &[Entry], options: &Options, mut open: impl FnMut(usize) -> Option<Shader>) -> String {
    let mut order: Vec<usize> = (0..entries.len()).filter(|&at| !entries[at].is_removed).collect();
    order.sort_by_key(|&at| Reverse((entries[at].errors() > 0, entries[at].growth(), entries[at].instructions())));
    let (mut views, mut size) = (BTreeMap::new(), 0);
    for at in order.into_iter().take(MOST_VIEWS) {
        if let Some(shader) = (size < VIEW_BYTES).then(|| open(at)).flatten() {
            let view = shader::view(&format!("s{at}"), &entries[at], &shader, options, entries.len() > 1);
            size += view.as_str().len();
            views.insert(at, view);
        }
    }
    let (title, overview) = match entries {
        [only] if !views.is_empty() => (&only.name, None),
        _ => (&options.title, Some(overview::view(entries, options, &|at| views.contains_key(&at)))),
    };
    let page = html!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <meta http-equiv=\"Content-Security-Policy\" \
         content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\
         <title>{}</title><style>\n{}</style></head>\n<body><main>{}{}</main>\
         <footer>The figures describe the compiler's output, and not what a driver makes of it.</footer>\
         <script>\n{}</script></body></html>\n",
        title,
        Html::own(include_str!("page.css")),
        overview,
        views.into_values().collect::<Html>(),
        Html::own(include_str!("page.js"))
    );
    page.as_str().to_owned()
}
