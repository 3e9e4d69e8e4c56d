//! Containers as YAML, in our own lossless form and in LLVM's.

mod byte_lists;
mod llvm;
mod mistake;
mod node;
mod own;
mod parse;
mod writer;

use crate::excerpt::Rendered;
use mistake::Mistake;
use parse::Documents;

/// The result of a conversion.
pub struct Converted<T> {
    /// The text or the container.
    pub output: T,
    /// What was lost or looks unintended.
    pub warnings: Vec<String>,
}

/// How [`to_container`] reads a text.
#[derive(Default)]
pub struct Options {
    /// Whether to write a retail digest, whatever the document says.
    pub sign: bool,
    /// Which of several documents to read, counted from 1.
    pub document: Option<usize>,
    /// The values of `[[NAME]]` macros in LLVM's form.
    pub macros: Vec<(String, String)>,
}

/// A container in our own form.
pub fn from_container(file: &[u8]) -> dxschema::Result<Converted<String>> {
    own::describe(file)
}

/// A container in LLVM's form.
pub fn from_container_as_llvm(file: &[u8]) -> dxschema::Result<Converted<String>> {
    llvm::describe(file)
}

/// The container that a document of either form describes. `label` names the text in an error.
pub fn to_container(label: &str, text: &str, options: &Options) -> Result<Converted<Vec<u8>>, Rendered> {
    let text = text.trim_start_matches('\u{feff}');
    // To YAML every line end is a line feed.
    let unified = text.contains('\r').then(|| text.replace("\r\n", "\n").replace('\r', "\n"));
    let text = llvm::expand_macros(unified.as_deref().unwrap_or(text), &options.macros);
    // Mistakes are always found in the text as it is.
    let built = build_quickly(&text, options).map_or_else(|| build(&mut Documents::new(&text), options), Ok);
    built.map_err(|mistake| mistake.render(label, &text))
}

fn build_quickly(text: &str, options: &Options) -> Option<Converted<Vec<u8>>> {
    let (shortened, lists) = byte_lists::take_out(text)?;
    let mut documents = Documents::with_byte_lists(&shortened, lists);
    build(&mut documents, options).ok().filter(|_| documents.has_met_every_byte_list())
}

fn build(documents: &mut Documents<'_>, options: &Options) -> Result<Converted<Vec<u8>>, Mistake> {
    let document = documents.numbered(options.document.unwrap_or(1))?;
    match document.tag.as_deref() {
        // As in yaml2obj, whatever follows the document is not read: in a test, that is its expected output.
        Some(llvm::TAG) => llvm::build(&document.root, options.sign),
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
            own::build(&document.root, options.sign)
        }
    }
}

fn too_large() -> String {
    format!("the container would be larger than the limit of {} MiB", crate::files::MAX_FILE_SIZE >> 20)
}
