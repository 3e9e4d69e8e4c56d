//! Models and containers as YAML, in our own lossless form and in LLVM's.
//!
//! Counts, sizes and offsets are computed, and whatever a document leaves out takes its default.
//!
//! ```
//! use dxschema_text::yaml;
//!
//! let error = yaml::to_container("parts:\n- tag: RTS0\n  content: {flag: []}", &Default::default()).unwrap_err();
//! assert_eq!(error.to_string(), "3:13: unknown key `flag`; did you mean `flags`?");
//! ```

mod built;
mod byte_lists;
#[cfg(feature = "shader")]
mod checked;
mod limits;
mod llvm;
mod mistake;
mod node;
mod own;
mod parse;
mod writer;

use std::borrow::Cow;

pub use built::Converted;
use built::{Built, Input};
use dxschema_runtime::DigestKind;
use dxschema_runtime::visit::Visit;
pub use mistake::Error;
use mistake::Mistake;
use parse::Documents;

use crate::Schemas;

/// How [`to_container`] reads a text.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Whether to sign the container, whatever the document says of its digest.
    pub sign: bool,
    /// Which findings stop it.
    #[cfg(feature = "shader")]
    pub strictness: dxschema_shader::Strictness,
    /// Which of several documents to read, counted from 1.
    pub document: Option<usize>,
    /// The values of `[[NAME]]` macros in LLVM's form.
    pub macros: Vec<(String, String)>,
    /// The parts whose fields our own form may give.
    pub schemas: Schemas,
}

/// A part or any other model, as it stands under `content` in a container's YAML.
pub fn to_string(model: &dyn Visit) -> String {
    let mut text = String::new();
    writer::write(&mut text, writer::Style::Own, &own::write::item(model));
    text
}

/// The model that [`to_string`] wrote, or that someone has written like it.
pub fn from_str<T: Visit + Default>(text: &str) -> Result<T, Error> {
    let text = unified(text);
    let read = || {
        let (mut model, mut documents) = (T::default(), Documents::new(&text)?);
        own::read::if_given(documents.next()?.as_ref().map(|document| &document.root), &mut model)?;
        documents.next()?.map_or(Ok(model), |second| Err(second.root.mistake("this is a second document")))
    };
    read().map_err(|mistake: Mistake| mistake.in_text(&text))
}

/// A container in our own form. A part that is unknown, damaged or too large to decode is written as bytes.
pub fn from_container(file: &[u8], schemas: &Schemas) -> dxschema_runtime::Result<Converted<String>> {
    own::describe(file, schemas).map(warn_if_too_long)
}

/// A container in the form of LLVM's `obj2yaml`. The warnings name whatever that cannot hold.
pub fn from_container_as_llvm(file: &[u8]) -> dxschema_runtime::Result<Converted<String>> {
    llvm::describe(file)
}

fn warn_if_too_long(mut converted: Converted<String>) -> Converted<String> {
    let refusal = limits::check_text(&converted.output).err();
    converted.warnings.extend(refusal.map(|mistake| format!("it cannot be read back: {}", mistake.message)));
    converted
}

/// The container that a document of either form describes. One tagged `!dxcontainer` is LLVM's.
///
/// With the feature `shader`, one that is to be signed or was made by [`from_container`] is validated as any edit is.
pub fn to_container(text: &str, options: &Options) -> Result<Converted<Vec<u8>>, Error> {
    let text = unified(text);
    let text = llvm::expand_macros(&text, &options.macros);
    let as_it_is = || Documents::new(&text).map(|mut documents| build(&mut documents, options));
    let built = match build_quickly(&text, options) {
        Some(Ok(built)) => Ok(built),
        // Mistakes are found in the text as it is, unless that is too long with its bitcode.
        Some(Err(mistake)) => as_it_is().unwrap_or(Err(mistake)),
        None => as_it_is().and_then(|built| built),
    };
    let built = built.map_err(|mistake| mistake.in_text(&text))?;
    #[cfg(feature = "shader")]
    return checked::release(built, options.sign, options.strictness).map_err(Error::refusal);
    #[cfg(not(feature = "shader"))]
    Ok(built.converted)
}

/// To YAML every line end is a line feed.
fn unified(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}

fn build_quickly(text: &str, options: &Options) -> Option<Result<Built, Mistake>> {
    let (shortened, lists) = byte_lists::take_out(text)?;
    let mut documents = Documents::with_byte_lists(&shortened, lists).ok()?;
    Some(build(&mut documents, options)).filter(|built| built.is_err() || documents.has_met_every_byte_list())
}

fn build(documents: &mut Documents<'_>, options: &Options) -> Result<Built, Mistake> {
    let document = documents.numbered(options.document.unwrap_or(1))?;
    match document.tag.as_deref() {
        // As in yaml2obj, whatever follows the document is not read: in a test, that is its expected output.
        Some(llvm::TAG) => llvm::build(&document.root, options.sign).map(|converted| Built {
            converted,
            digest: DigestKind::Wrong,
            input: Input::None,
        }),
        Some(tag) => Err(document.root.mistake(format!("a document tagged `{tag}` does not describe a DXContainer"))),
        None if document.root.get("Header").is_some() => {
            let mistake = document.root.mistake("this looks like LLVM's YAML, but it has no tag");
            Err(mistake.with_help(format!("put the line `--- {}` before it", llvm::TAG)))
        }
        None => {
            let unread = if options.document.is_none() { documents.next()? } else { None };
            if let Some(second) = unread {
                return Err(second.root.mistake("this is a second document").with_help("choose one with `--docnum`"));
            }
            own::build(&document.root, options)
        }
    }
}
